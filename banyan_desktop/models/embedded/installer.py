"""The child process that downloads, converts or copies a model. It may be killed at any moment and loses nothing."""

import asyncio
import errno
import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.models.embedded import download
from banyan_desktop.models.embedded.catalogue import CATALOGUE, CONTEXT_TOKENS
from banyan_desktop.models.embedded.child import Send, run_as_child, to_error_event
from banyan_desktop.models.embedded.conversion.convert import convert
from banyan_desktop.models.embedded.conversion.weights import Tensor, list_tensors
from banyan_desktop.models.embedded.inspection import read_trained_window, try_model
from banyan_desktop.models.embedded.installation import InstallProgress
from banyan_desktop.models.embedded.location import MANIFEST, MODEL_FILE, Location, is_complete, is_gguf, write_manifest

_REPORT_SECONDS = 0.1
_SMALL_FILES = ("config.json", "tokenizer.json")


class _Installer:
    def __init__(self, model_id: str, root: Path, send: Send) -> None:
        self._model_id = model_id
        self._label = CATALOGUE[model_id].label if model_id in CATALOGUE else model_id
        self._location = Location.of(model_id, root)
        self._originals, self._new = self._location.unfinished / "originals", self._location.unfinished / "converted"
        self._send = send
        self._stage = ""
        self._reported_at = 0.0

    def install(self) -> None:
        folder = self._location.folder
        with self._working():
            if not is_complete(folder):
                self._download()
                self._move_into_place(CONTEXT_TOKENS)
            elif not is_gguf(folder):
                self._convert_from_onnx()
            for path in set(folder.iterdir()) - {folder / MODEL_FILE, folder / MANIFEST}:
                path.unlink()

    def add(self, file: Path) -> None:
        self._report(f"Trying {self._label}", 0, 0)
        window = min(read_trained_window(file), CONTEXT_TOKENS)
        asyncio.run(try_model(file, window))
        with self._working():
            self._require_space(file.stat().st_size)
            self._report(f"Copying {self._label}", 0, 0)
            shutil.copyfile(file, self._new / MODEL_FILE)
            self._move_into_place(window)

    @contextmanager
    def _working(self) -> Iterator[None]:
        lock = FileLock(self._location.lock)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            self._report(f"Waiting for another installation of {self._label}", 0, 0)
            lock.acquire()
        try:
            shutil.rmtree(self._new, ignore_errors=True)
            for folder in (self._originals, self._new):
                folder.mkdir(parents=True, exist_ok=True)
            yield
            shutil.rmtree(self._location.unfinished, ignore_errors=True)
        finally:
            lock.release()

    def _download(self) -> None:
        info = CATALOGUE[self._model_id]
        self._report("Contacting Hugging Face", 0, 0)
        if ready := self._find_ready_file():
            (path,) = self._fetch(ready, room=0)
            path.rename(self._new / MODEL_FILE)
            return
        files = download.list_remote_files(self._model_id, (*_SMALL_FILES, *info.weight_files))
        config, tokenizer, *weights = self._fetch(files, room=info.installed_bytes)
        self._convert(config, tokenizer, list_tensors(weights))

    def _find_ready_file(self) -> list[download.RemoteFile]:
        info = CATALOGUE[self._model_id]
        if not info.ready_file:
            return []
        repository, name = info.ready_file
        try:
            return download.list_remote_files(repository, [name])
        except download.NotServedError:
            if not info.weight_files:
                raise
            return []

    def _fetch(self, files: Sequence[download.RemoteFile], *, room: int) -> list[Path]:
        download.discard_others(files, self._originals)
        total = sum(file.size for file in files)

        def downloaded() -> int:
            return sum(file.bytes_in(self._originals) for file in files)

        self._require_space(total - downloaded() + room)
        for file in files:
            download.fetch(
                file, self._originals, lambda: self._report(f"Downloading {self._label}", downloaded(), total)
            )
        checked = 0
        for file in files:
            for size in download.verify(file, self._originals):
                checked += size
                self._report("Checking the download", checked, total)
        return [file.path_in(self._originals) for file in files]

    def _convert(self, config: Path, tokenizer: Path, tensors: Mapping[str, Tensor]) -> None:
        stage = f"Preparing {self._label} for this computer"
        convert(
            config, tokenizer, tensors, self._new / MODEL_FILE, lambda done, total: self._report(stage, done, total)
        )

    def _convert_from_onnx(self) -> None:
        """Puts the new file beside the old ones, which stay valid until the manifest changes."""
        from banyan_desktop.models.embedded.conversion.onnx_weights import list_onnx_tensors

        folder = self._location.folder
        self._require_space(CATALOGUE[self._model_id].installed_bytes)
        config, tokenizer = (folder / name for name in _SMALL_FILES)
        self._convert(config, tokenizer, list_onnx_tensors(folder))
        (self._new / MODEL_FILE).replace(folder / MODEL_FILE)
        write_manifest(folder)

    def _move_into_place(self, window: int) -> None:
        write_manifest(self._new, window)
        shutil.rmtree(self._location.folder, ignore_errors=True)
        self._location.folder.parent.mkdir(exist_ok=True)
        self._new.rename(self._location.folder)

    def _require_space(self, needed: int) -> None:
        free = shutil.disk_usage(self._location.unfinished).free
        if free < needed:
            raise ConfigurationError(
                f"There is not enough disk space for {self._label}: installing needs {needed / 1e9:,.1f} GB in "
                f"{self._location.folder.parent}, and {free / 1e9:,.1f} GB is free."
            )

    def _report(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage or done == total or time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            self._stage, self._reported_at = stage, time.monotonic()
            self._send(asdict(InstallProgress(stage, done, total)))


def _main(send: Send) -> None:
    root, model_id, *file = sys.argv[1:]
    installer = _Installer(model_id, Path(root), send)
    try:
        if file:
            installer.add(Path(file[0]))
        else:
            installer.install()
    except BanyanError as error:
        send(to_error_event(error))
    except OSError as error:
        cause = "the disk is full. Free some space and try again" if error.errno == errno.ENOSPC else error.strerror
        send(to_error_event(ConfigurationError(f"Could not install the model in {root}: {cause or error}.")))
    else:
        send({"installed": True})


if __name__ == "__main__":
    run_as_child(_main)
