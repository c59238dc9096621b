"""Handles files that are dropped on the window, or given at launch."""

from contextlib import suppress
from pathlib import Path

from banyan_desktop.store.backups import SUFFIX as BACKUP
from banyan_desktop.ui.memory.operations import backups, packs
from banyan_desktop.ui.memory.operations.transfers import Transfers
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.work.forms.plan_file import load_plan


def handle_drop(session: WindowSession, transfers: Transfers, page: str, paths: list[Path]) -> None:
    """Mounts a pack, restores a backup, or opens or imports what else was dropped.

    On Memory, anything else is imported. Elsewhere a folder is opened and a plan file loaded, and on Work other files
    are attached. `page` is empty for what is given at launch.
    """
    first, single = paths[0], len(paths) == 1
    suffix = first.suffix.lower() if single else ""
    if suffix == packs.SUFFIX:
        session.spawn(packs.mount(session, transfers, first))
    elif suffix == BACKUP:
        session.spawn(backups.restore(session, transfers, first))
    elif page == "memory":
        transfers.take(paths)
    elif single and not first.is_file():
        session.spawn(session.open_project(first))
        session.go("work")
    elif suffix == ".json" and session.project and _may_be_plan(first):
        session.spawn(load_plan(session, first))
    elif page == "work" and all(path.is_file() for path in paths):
        session.files_offered.emit(paths)
    else:
        what = f"“{first.name}”" if single else f"{len(paths):,} items"
        session.go("memory")
        session.notify(f"Import {what} into memory?", ("Import", lambda: transfers.take(paths)))


def _may_be_plan(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        # Without the zeros, UTF-16 reads the same.
        return b'"tasks"' in file.read(100_000).replace(b"\0", b"")
    return True
