"""Takes a project's goals, memories and settings to the folder where it now is."""

from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.records import ResultState
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.card import ANY_STANDING
from banyan_desktop.memory.governance.unlocking import sealed_namespaces
from banyan_desktop.memory.records import Filters
from banyan_desktop.settings.config import Settings
from banyan_desktop.text import plural

_BATCH = 500


def move_project(banyan: Banyan, old: Path, new: Path) -> str:
    """Says what it did. An empty folder also gets the files as Banyan last saw them. Repeating it is safe."""
    old, new, store = old.expanduser().resolve(), banyan.work.project(new), banyan.store
    if old not in store.projects():
        raise InputError(f"Banyan knows no project at {old}.")
    if old != new:
        if old.exists():
            raise InputError(f"{old} still exists, so it has not moved.")
        if store.goals("path = ?", str(new)):
            raise InputError(f"{new} already has goals of its own. Give the folder another name, and try that.")
        if project_namespace(old) in sealed_namespaces(banyan.database):
            raise InputError(f"Its memories are sealed. Use “banyan unseal {project_namespace(old)}” first.")
    moved = _move_memories(banyan, old, new) if old != new else 0
    banyan.settings.change(lambda settings: _move_settings(settings, str(old), str(new)))
    banyan.extensions.trust.move(old, new)
    store.move_project(old, new)
    goals = store.goals("path = ?", str(new))
    said = f"{plural(len(goals), 'goal')} and {plural(moved, 'memory', 'memories')} now belong to {new}."
    latest = next((goal for goal in goals if goal.snapshot), None)
    if latest and latest.snapshot and not any(new.iterdir()):
        merged = latest.head if latest.result == ResultState.MERGED else None
        store.repository(latest).restore_missing_files(merged or latest.snapshot)
        said += " It was empty, so it got the files as Banyan last saw them: without git's history or ignored files."
    return said if old == new else f"{said} Trust, grants and retention rules do not come along."


def _move_memories(banyan: Banyan, old: Path, new: Path) -> int:
    with banyan.database.transaction(durable=True):
        for table in ("memory_folders", "pack_mounts"):
            renaming = f"UPDATE OR IGNORE {table} SET namespace = ? WHERE namespace = ?"
            banyan.database.execute(renaming, project_namespace(new), project_namespace(old))
    moved, left = 0, Filters(namespaces=(project_namespace(old),), standings=ANY_STANDING, packs=False)
    while batch := banyan.memory.browse(left, limit=_BATCH):
        with banyan.database.transaction(durable=True):
            for memory in batch:
                banyan.memory.edit(memory.id, namespace=project_namespace(new))
        moved += len(batch)
    return moved


def _move_settings(settings: Settings, old: str, new: str) -> None:
    if old in settings.projects:
        settings.projects[new] = settings.projects.pop(old)
    if old in settings.setup_commands:
        settings.setup_commands[new] = settings.setup_commands.pop(old)
    for folders in (settings.learning.without_recall, settings.learning.without_learning):
        folders[:] = [new if folder == old else folder for folder in folders]
