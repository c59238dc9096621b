"""Unexpected errors go to a small rotating log in the data folder, without secrets."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from banyan_desktop.settings.redaction import redacted

MAX_BYTES = 1_000_000
OLDER_FILES = 3


def log_path(home: Path) -> Path:
    return home / "logs" / "banyan.log"


def calm_message(error: BaseException, home: Path) -> str:
    return f"Something unexpected went wrong ({type(error).__name__}). The details are in {log_path(home)}."


class _Log(RotatingFileHandler):
    def __init__(self, path: Path, known_keys: Callable[[], Iterable[str]]) -> None:
        super().__init__(
            path, maxBytes=MAX_BYTES, backupCount=OLDER_FILES, encoding="utf-8", errors="replace", delay=True
        )
        self._known_keys = known_keys
        self.setLevel(logging.ERROR)
        self.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))

    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record), self._known_keys())

    def handleError(self, record: logging.LogRecord) -> None:
        # Logging's own report would print the record with its secrets, and a full disk is said elsewhere.
        pass

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return super()._open()


@contextmanager
def logging_errors(home: Path, known_keys: Callable[[], Iterable[str]]) -> Iterator[None]:
    handler = _Log(log_path(home), known_keys)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        with suppress(OSError):
            handler.close()
