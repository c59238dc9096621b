"""What dropping files on the window means."""

from pathlib import Path

from PySide6.QtGui import QDropEvent

from banyan_desktop.ui.memory.transfers import Transfers
from banyan_desktop.ui.session import Session
from banyan_desktop.ui.work.goal_box import load_plan


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def take_drop(session: Session, transfers: Transfers, page: str, paths: list[Path]) -> None:
    """On Memory, anything is imported. Elsewhere a folder is opened, and a JSON file is loaded as a plan."""
    if page == "memory":
        transfers.take(paths)
    elif len(paths) == 1 and paths[0].is_dir():
        session.spawn(session.open_project(paths[0]))
        session.go("work")
    elif len(paths) == 1 and paths[0].suffix.lower() == ".json" and session.project:
        session.spawn(load_plan(session, paths[0]))
    else:
        session.tell(
            "Drop a folder here to work in it, or a plan file to load it.",
            ("Import into memory", lambda: transfers.take(paths)),
        )
