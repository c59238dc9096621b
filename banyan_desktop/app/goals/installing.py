"""Offers to install, in the user's own folder, the dependencies that a merged result changed."""

import os
import shutil
import subprocess

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.state.records import Goal, ResultState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings
from banyan_desktop.workspace.environment.manifests import install_command, is_manifest
from banyan_desktop.workspace.environment.toolchains import is_environment
from banyan_desktop.workspace.git.worktree import remove_folder
from banyan_desktop.workspace.task_workspace import SETUP_SECONDS


def offered_command(store: TaskStore, goal: Goal, settings: Settings) -> str:
    """Returns the command to offer, or nothing if the dependencies did not change or have been installed."""
    if goal.result != ResultState.MERGED or not goal.snapshot or not goal.head:
        return ""
    latest = "SELECT kind FROM events WHERE goal_id = ? AND kind IN ('goal.result', 'goal.installed') ORDER BY id DESC"
    done = store.tasks("goal_id = ? AND state = 'done'", goal.id)
    may_install = any(task.contract.changes_dependencies for task in done)
    if not (may_install or goal.dependencies) or store.database.value(latest, goal.id) == "goal.installed":
        return ""
    repository = store.repository(goal)
    # A conversation stays allowed to install, and a download need not be a package.
    is_doubtful = goal.is_conversation or not (may_install and goal.dependencies)
    if is_doubtful and not any(is_manifest(change.path) for change in repository.changes(goal.snapshot, goal.head)):
        return ""
    if command := settings.setup_commands.get(str(goal.folder)):
        return command
    files = [path for path in repository.files(goal.head) if "/" not in path]
    local = [name for name in sorted(os.listdir(goal.folder)) if is_environment(str(goal.folder / name))]
    return install_command(goal.folder, files, next(iter(local), os.environ.get("VIRTUAL_ENV")))


def install(store: TaskStore, goal_id: str, settings: Settings) -> str:
    """Runs the offered command as the user would, outside the sandbox. Returns what it printed."""
    goal = store.goal(goal_id)
    if not (command := offered_command(store, goal, settings)):
        raise InputError("There is nothing to install: this result is not merged, or changed no dependencies.")
    try:
        done = subprocess.run(
            [shutil.which("bash") or "/bin/sh", "-c", command],
            cwd=goal.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SETUP_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise BanyanError(f"“{command}” did not finish within {SETUP_SECONDS // 60} minutes.") from error
    output = done.stdout[-4000:].decode(errors="replace").strip()
    if done.returncode:
        raise BanyanError(f"“{command}” failed with exit code {done.returncode}.\n{output}")
    store.journal.record("goal.installed", goal.id)
    if goal.is_conversation and goal.state.ended:
        # The assistant's own copy would otherwise hide what the user installs from now on.
        remove_folder(store.repository(goal).area / "dependencies" / dependency_layers.own_layer(store.task(goal.id)))
    return output
