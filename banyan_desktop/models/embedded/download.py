"""Files from the Hugging Face Hub. Each is stored under its checksum, so a resumed download never mixes versions."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models.messages import ModelError

# Seconds before each new try. The count starts again whenever bytes arrive.
_PAUSES = (0.2, 1, 3)
_FINAL_REFUSALS = (401, 403, 404)
_BLOCK = 1 << 22


class NotServedError(ConfigurationError):
    """The hub answers, but does not have a file or will not give it."""


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    # SHA-256 for a large file; git's object id for a small one.
    checksum: str

    def path_in(self, folder: Path) -> Path:
        return folder / self.checksum

    def bytes_in(self, folder: Path) -> int:
        path = self.path_in(folder)
        return path.stat().st_size if path.exists() else 0


def list_remote_files(model_id: str, names: Sequence[str]) -> list[RemoteFile]:
    """Returns the files as they are in the repository's newest commit."""
    files, commit = [], None
    for name in names:
        with _explain_errors(name):
            found = get_hf_file_metadata(
                hf_hub_url(model_id, name, revision=commit), timeout=constants.HF_HUB_ETAG_TIMEOUT
            )
        if not found.size or not found.etag or not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", found.etag):
            raise ModelError(
                f"{constants.ENDPOINT} gave no size or checksum for {name}. A proxy or sign-in page may be in the way."
            )
        commit = commit or found.commit_hash
        files.append(RemoteFile(name, hf_hub_url(model_id, name, revision=commit), found.size, found.etag))
    return files


def discard_others(files: Sequence[RemoteFile], folder: Path) -> None:
    for path in set(folder.iterdir()) - {file.path_in(folder) for file in files}:
        path.unlink()


def fetch(file: RemoteFile, folder: Path, on_bytes: Callable[[], None]) -> None:
    pauses, furthest = iter(_PAUSES), file.bytes_in(folder)
    with _explain_errors(file.name):
        while file.bytes_in(folder) < file.size:
            try:
                _fetch_rest(file, folder, on_bytes)
            except httpx2.HTTPError as error:
                if isinstance(error, httpx2.HTTPStatusError) and error.response.status_code in _FINAL_REFUSALS:
                    raise
                if file.bytes_in(folder) > furthest:
                    pauses, furthest = iter(_PAUSES), file.bytes_in(folder)
                if (pause := next(pauses, None)) is None:
                    raise
                time.sleep(pause)


def _fetch_rest(file: RemoteFile, folder: Path, on_bytes: Callable[[], None]) -> None:
    headers = build_hf_headers() | {"Accept-Encoding": "identity"}
    if start := file.bytes_in(folder):
        headers["Range"] = f"bytes={start}-"
    with get_session().stream("GET", file.url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as response:
        response.raise_for_status()
        # A server that ignores the range sends the whole file again.
        with file.path_in(folder).open("ab" if response.status_code == 206 else "wb") as target:
            for chunk in response.iter_bytes():
                target.write(chunk)
                target.flush()
                on_bytes()
                if target.tell() > file.size:
                    break
    if file.bytes_in(folder) < file.size:
        raise httpx2.ReadError("the file ended early")


def verify(file: RemoteFile, folder: Path) -> Iterator[int]:
    """Checks a file's checksum, yielding the size of each block as it is read. A damaged file is deleted."""
    digest = hashlib.sha256() if len(file.checksum) == 64 else hashlib.sha1(b"blob %d\0" % file.size)
    with file.path_in(folder).open("rb") as source:
        while block := source.read(_BLOCK):
            digest.update(block)
            yield len(block)
    if digest.hexdigest() != file.checksum:
        file.path_in(folder).unlink()
        raise ModelError(f"{file.name} arrived damaged: its checksum is wrong. Try again to download it afresh.")


@contextmanager
def _explain_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OfflineModeIsEnabled:
        raise ConfigurationError("The model cannot be downloaded while HF_HUB_OFFLINE is set.") from None
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        status = error.response.status_code
        kind = NotServedError if status in _FINAL_REFUSALS else ConfigurationError
        raise kind(f"{constants.ENDPOINT} refused to send {name} (HTTP {status}).") from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ConfigurationError(
            f"Could not download from {constants.ENDPOINT}: {str(error) or type(error).__name__}. "
            "Check the network and try again; the download resumes where it stopped."
        ) from error
