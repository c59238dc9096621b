"""Unexpected errors go to a small rotating log in the data folder, without secrets."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

MAX_BYTES = 1_000_000
OLDER_FILES = 3
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SECRET_SHAPE = re.compile(
    r"\b(?:sk-|gh[pousr]_|hf_|AIza)[\w-]{8,}|(?<=Bearer )\S+|(?<=://)[^/\s@]+(?=@)|(?<=key=)[^&\s]+"
)
_SHORTEST_SECRET = 8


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
        text = super().format(record)
        inherited = (value for name, value in os.environ.items() if _SECRET_NAME.search(name))
        for secret in (*self._known_keys(), *(value for value in inherited if len(value) >= _SHORTEST_SECRET)):
            text = text.replace(secret, "[secret]")
        return _SECRET_SHAPE.sub("[secret]", text)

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
