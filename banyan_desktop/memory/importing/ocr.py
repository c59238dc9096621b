"""Text recognition, an optional download. It runs in a child process, which takes its memory with it when it ends."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.memory.records import OnProgress, Progress
from banyan_desktop.settings.paths import model_folder

PACKAGE = "rapidocr==3.10.0"
NEEDS_OCR = "A picture needs text recognition (OCR). Get that in Settings, or with “banyan memory get-ocr”."
_POLL_SECONDS = 0.3


def _folder() -> Path:
    return model_folder() / f"{PACKAGE.replace('==', '-')}-{sys.implementation.cache_tag}"


def is_downloaded() -> bool:
    return _folder().is_dir()


def download(progress: OnProgress, cancel: threading.Event) -> None:
    """Installs the recognizer and its models in a folder of their own, which appears whole or not at all."""
    if is_downloaded():
        return
    model_folder().mkdir(parents=True, exist_ok=True)
    progress(Progress("Getting text recognition", 0, 0))
    with tempfile.TemporaryDirectory(dir=model_folder(), prefix="draft-") as draft, tempfile.TemporaryFile() as log:
        target = Path(draft, "packages")
        command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-compile", "--target", str(target)]
        with subprocess.Popen([*command, PACKAGE], stdin=subprocess.DEVNULL, stdout=log, stderr=log) as pip:
            while pip.poll() is None:
                if cancel.wait(_POLL_SECONDS):
                    pip.kill()
                    return
        if pip.returncode:
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise BanyanError(f"Text recognition could not be downloaded. {cause}")
        if not is_downloaded():
            target.rename(_folder())


class Recognizer:
    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def read(self, image: bytes) -> str:
        self._child = child = self._child or subprocess.Popen(
            [sys.executable, "-P", "-m", "banyan_desktop.memory.importing.ocr_child", str(_folder())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"ORT_DISABLE_TELEMETRY": "1"},
        )
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(b"%d\n" % len(image) + image)
            child.stdin.flush()
        if not (line := child.stdout.readline()):
            self.close()
            raise InputError(f"Text recognition stopped on it. If it does on every file, delete {_folder()}.")
        answer: dict[str, str] = json.loads(line)
        if "error" in answer:
            raise InputError(f"It cannot be read as a picture: {answer['error']}")
        return answer["text"]

    def close(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(BrokenPipeError), child:
                child.kill()
