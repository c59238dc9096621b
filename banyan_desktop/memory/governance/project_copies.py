"""Erases purged text from what Banyan keeps of projects: private histories, worktrees and other working copies."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from banyan_desktop.errors import BanyanError
from banyan_desktop.memory.governance.quotations import Quotations, is_short
from banyan_desktop.store.database import Database
from banyan_desktop.workspace.git.command import Git
from banyan_desktop.workspace.git.rewriting import Rewriter
from banyan_desktop.workspace.git.worktree import remove_folder

_HISTORY = "history.git"
_OBJECT_NAME = re.compile(r"(?<![0-9a-f])[0-9a-f]{40}(?:[0-9a-f]{24})?(?![0-9a-f])")
# A check's record names the files that it ran on. The memory and its audit log are none of a project's business.
_NOT_RENAMED = ("check_runs", "memor", "audit", "pack", "sqlite_")


class InUseError(BanyanError):
    def __init__(self, project: str) -> None:
        super().__init__(
            f"Agents are at work in {project}, and their files hold this text. Pause that work, and purge again."
        )


def erase_from_projects(database: Database, quotations: Quotations) -> int:
    """Returns from how many files and commit messages the text went."""
    # Erasing a line such as an import would break code that never came from the memory.
    quotations = quotations.without(quotations.common_code)
    folders = sorted(database.path.parent.glob("projects/*/")) if quotations else []
    return sum(_erase_from_project(database, folder, quotations) for folder in folders)


def _erase_from_project(database: Database, root: Path, quotations: Quotations) -> int:
    count = sum(map(quotations.erase_from_file, root.glob("worktrees/*/scratch/channel/*")))
    rewriter, found = _search_history(root, quotations)
    if rewriter:
        # A short text that the user's own files have too is a word of the project, and erasing it would break code.
        users = rewriter.list_snapshot_objects()
        quotations = quotations.without({one for name in users & found.keys() for one in found[name] if is_short(one)})
    in_history = any(fragment in quotations for fragments in found.values() for fragment in fragments)
    folders = [folder for folder in _working_folders(root) if any(_find_quoting_files(folder, quotations))]
    with ExitStack() as held:
        if not _lock_project(database, root, held):
            if in_history or folders:
                raise InUseError(database.value("SELECT path FROM projects WHERE id = ?", root.name) or root.name)
            return count
        # Files go before the history, so that nothing can take the text from them into it again.
        count += sum(_erase_from_folder(folder, quotations) for folder in folders)
        if in_history:
            # Work that ended during the search may have added to it.
            rewriter, found = _search_history(root, quotations)
            assert rewriter
            renamed = rewriter.rewrite(quotations.redact_bytes)
            _rename_objects(database, root, renamed)
            rewriter.drop(renamed)
            count += len(found.keys() & renamed.keys())
        if rewriter:
            rewriter.drop_unfinished()
    return count


def _erase_from_folder(folder: Path, quotations: Quotations) -> int:
    """Deletes what can be made again, and edits the rest."""
    if folder.parent.name == "dependencies":
        # An unfinished goal needs these, and cannot make them again.
        return sum(map(quotations.sentences().erase_from_file, _find_quoting_files(folder, quotations)))
    if folder.parent.name == "worktrees":
        try:
            with FileLock(folder.with_suffix(".lock"), timeout=0):
                remove_folder(folder)
                remove_folder(folder.parents[1] / _HISTORY / "worktrees" / folder.name)
        except Timeout:
            # A conversation keeps its worktree between turns.
            return sum(map(quotations.erase_from_file, _find_quoting_files(folder, quotations)))
    elif folder.is_dir():
        remove_folder(folder)
    else:
        folder.unlink(missing_ok=True)
    return 1


def _search_history(root: Path, quotations: Quotations) -> tuple[Rewriter | None, dict[str, set[str]]]:
    """Returns the history's rewriter, if it has a history, and the fragments that each object holds."""
    found: dict[str, set[str]] = {}

    def matches(name: str, content: bytes) -> bool:
        if fragments := quotations.found_in(content):
            found[name] = fragments
        return bool(fragments)

    if not (root / _HISTORY / "HEAD").exists():
        return None, found
    rewriter = Rewriter(root / _HISTORY)
    rewriter.search(matches)
    return rewriter, found


def _lock_project(database: Database, root: Path, held: ExitStack) -> bool:
    """Takes the locks of the project's unfinished goals and of its folder. False if work holds any."""
    goals = database.rows(
        "SELECT id FROM goals WHERE project_id = ? AND state NOT IN ('done', 'failed', 'cancelled')", root.name
    )
    locks = [database.path.parent / "locks" / goal_id for (goal_id,) in goals]
    try:
        for lock in (*locks, root / "folder.lock"):
            # Long enough to outlast a process that only tests the lock.
            held.enter_context(FileLock(lock, timeout=0.2))
    except Timeout:
        return False
    return True


def _working_folders(root: Path) -> list[Path]:
    return [one for one in root.glob("*/*") if one.parent.name != _HISTORY and not one.is_symlink()]


def _find_quoting_files(folder: Path, quotations: Quotations) -> Iterator[Path]:
    if folder.parent.name == "dependencies":
        quotations = quotations.sentences()
    files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return filter(quotations.is_in_file, files if folder.is_dir() else [folder])


def _rename_objects(database: Database, root: Path, renamed: dict[str, str]) -> None:
    """Makes the database name the rewritten objects. A result that was changed is no longer verified."""

    def with_new_names(text: str) -> str:
        return _OBJECT_NAME.sub(lambda name: renamed.get(name[0], name[0]), text)

    changed_goals = list(_changed_results(database, root, renamed))
    database.connection.create_function("with_new_names", 1, with_new_names)
    with database.transaction(durable=True):
        for table, column, condition in _list_text_columns(database):
            database.execute(
                f"""UPDATE "{table}" SET "{column}" = with_new_names("{column}")
                WHERE {condition} AND typeof("{column}") = 'text' AND length("{column}") >= 40
                AND "{column}" != with_new_names("{column}")""",
                root.name,
            )
        for goal_id in changed_goals:
            database.execute(
                "UPDATE tasks SET proof = 'none', evidence = NULL WHERE goal_id = ? AND proof NOT NULL", goal_id
            )


def _list_text_columns(database: Database) -> Iterator[tuple[str, str, str]]:
    """Yields each column of text, with a condition for the rows of one project, since equal files have one name."""
    goals = "IN (SELECT id FROM goals WHERE project_id = ?1)"
    tasks = f"IN (SELECT id FROM tasks WHERE goal_id {goals})"
    for (table,) in database.rows("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table.startswith(_NOT_RENAMED):
            continue
        kinds: dict[str, str] = dict(map(tuple, database.rows("SELECT name, type FROM pragma_table_info(?)", table)))
        owners = {"project_id": "= ?1", "goal_id": goals, "task_id": tasks}
        condition = next((f"{name} {rows}" for name, rows in owners.items() if name in kinds), "")
        if table == "conversations":
            condition = f"id {goals}"
        elif table == "texts":
            condition = f"id IN (SELECT data_id FROM steps WHERE task_id {tasks})"
        if condition:
            yield from ((table, column, condition) for column, kind in kinds.items() if kind == "TEXT")


def _changed_results(database: Database, root: Path, renamed: dict[str, str]) -> Iterator[str]:
    """Yields the goals that are yet to be merged, and changed a file that is now rewritten."""
    git = Git.private(root / _HISTORY)
    sql = "SELECT id, snapshot, head FROM goals WHERE project_id = ? AND result IS NOT 'merged'"
    for goal_id, snapshot, head in database.rows(sql, root.name):
        if snapshot and head in renamed:
            fields = git.fields("diff-tree", "-r", "-z", "--no-renames", snapshot, head)
            if any(change.split()[3] in renamed for change in fields[::2]):
                yield goal_id
