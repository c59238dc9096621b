"""What an import did, and the state of a linked folder."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    source: str
    message: str


@dataclass(frozen=True)
class UnreadFile:
    """A file that gave no memory."""

    source: str
    reason: str


@dataclass(frozen=True)
class ImportReport:
    added: int = 0
    updated: int = 0
    skipped: int = 0
    removed: int = 0
    ignored: int = 0
    """Files in a folder or archive that are of no kind Banyan reads."""
    errors: tuple[Problem, ...] = ()
    cancelled: bool = False
    unread: tuple[UnreadFile, ...] = ()


@dataclass(frozen=True)
class LinkedFolder:
    path: Path
    namespace: str
    problem: str
    """The first thing that went wrong in the last sync, if anything did."""
    expires_at: datetime | None = None
