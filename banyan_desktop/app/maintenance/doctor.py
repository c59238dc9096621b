"""Checks the installation by trying each part, and names the remedy. It works when the database does not."""

import asyncio
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.awake import try_keeping_awake
from banyan_desktop.app.desktop.notifier import Notifier
from banyan_desktop.app.maintenance.error_log import DAMAGE_REMEDY, FULL_REMEDY, is_damage
from banyan_desktop.app.setup.connection_tests import Diagnosis as Diagnosis
from banyan_desktop.app.setup.connection_tests import Notify, State
from banyan_desktop.app.views import wording
from banyan_desktop.errors import BanyanError, is_disk_full
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.login_path import LoginPath
from banyan_desktop.settings.secrets import check_keyring
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from banyan_desktop.workspace.task_workspace import Dependencies

_CHECK_CONNECTION = "Check the connection in Settings, or with “banyan connection list”."
_IN_DEPTH = "“banyan doctor --live” also tests streaming, usage and caching."
_LOW_SPACE = 1_000_000_000
# For `--pathspec-from-file`.
_OLDEST_GIT = (2, 25)
_Verdict = tuple[State, str, str]


class Doctor:
    def __init__(self, home: Path, login_path: LoginPath, open_banyan: Callable[[], Banyan]) -> None:
        self._home, self._login_path, self._open = home, login_path, open_banyan
        unwritable = f"Make {home} writable and free some space, or point BANYAN_HOME elsewhere."
        self._trials: dict[str, tuple[Callable[[], Awaitable[_Verdict]], str]] = {
            "Tools": (_in_thread(self._check_tools), ""),
            "Settings": (
                _in_thread(self._check_settings),
                "Correct that file, or rename it to start from the defaults.",
            ),
            "Database": (_in_thread(self._check_database), unwritable),
            "Git": (_in_thread(self._check_git), "Install git."),
            "Sandbox": (self._check_sandbox, "Check git and bubblewrap."),
            "Keyring": (_in_thread(_check_keyring), ""),
            "Notifications": (_check_notifications, ""),
            "Keeping awake": (_in_thread(_check_awake), ""),
            "Search model": (
                _in_thread(self._check_search),
                "Run “banyan embedder download”, or choose another in Settings.",
            ),
            "Language model": (self._check_model, _CHECK_CONNECTION),
        }

    @property
    def names(self) -> list[str]:
        return list(self._trials)

    async def examine(self) -> AsyncIterator[Diagnosis]:
        for name, (trial, remedy) in self._trials.items():
            try:
                yield Diagnosis(name, *await trial())
            except (BanyanError, OSError, sqlite3.Error, subprocess.SubprocessError) as error:
                if is_disk_full(error):
                    remedy = FULL_REMEDY
                elif is_damage(error):
                    remedy = DAMAGE_REMEDY
                yield Diagnosis(name, "failed", str(error), remedy)

    async def examine_connection(self, name: str | None, model: str | None, notify: Notify) -> AsyncIterator[Diagnosis]:
        """Tests a connection in depth: by default, the one in use."""
        try:
            connections = (await asyncio.to_thread(self._open)).connections
            async for found in connections.examine(connections.choose(name, model), notify):
                yield found
        except BanyanError as error:
            yield Diagnosis("Connection", "failed", str(error), _CHECK_CONNECTION)

    def _check_tools(self) -> _Verdict:
        problem = self._login_path.adopt()
        detail = f"{problem} Commands and checks are looked for in {os.pathsep.join(os.get_exec_path())}".strip()
        if problem:
            return "warning", detail, "Mend your shell's start-up files, or start Banyan from a terminal."
        return "ok", detail, ""

    def _check_settings(self) -> _Verdict:
        settings = SettingsFile(self._home)
        settings.require_no_problems()
        return "ok", f"Read {settings.path}." if settings.path.exists() else "The defaults are in use.", ""

    def _check_database(self) -> _Verdict:
        database = self._open().database
        if damage := database.find_damage():
            return "failed", f"{database.path} is damaged: {damage}", DAMAGE_REMEDY
        free = shutil.disk_usage(self._home).free
        detail = f"Wrote to {database.path} and found it whole. {wording.size(free)} is free."
        return ("warning", detail, "Free some space.") if free < _LOW_SPACE else ("ok", detail, "")

    def _check_git(self) -> _Verdict:
        with tempfile.TemporaryDirectory() as scratch:
            repository = _trial_project(Path(scratch))
            repository.snapshot()
            version = repository.git("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_GIT:
            remedy = "Install git {}.{} or newer.".format(*_OLDEST_GIT)
            return "failed", f"With {version}, committing and some merges fail.", remedy
        return "ok", f"Took a snapshot of a folder with {version}.", ""

    async def _check_sandbox(self) -> _Verdict:
        sandbox = await asyncio.to_thread(Sandbox.probe)
        if not sandbox.working:
            return "failed", wording.NO_SANDBOX, sandbox.problem
        with tempfile.TemporaryDirectory() as scratch:
            repository = _trial_project(Path(scratch).resolve())
            pool = WorkspacePool(repository, sandbox)
            async with pool.workspace(Dependencies()) as workspace:
                await workspace.reset(await asyncio.to_thread(repository.snapshot))
                done = await workspace.shell.run("cat trial.txt && echo changed > trial.txt", 30, alone=True)
            pool.release_spare()
            if done.exit_code != 0:
                return "failed", f"A command did not run: {done.output.strip()}", f"Reinstall {sandbox.kind}."
            if (repository.folder / "trial.txt").read_text() != "trial":
                return "failed", "A command changed the project itself.", "Do not run goals here, and report this."
        return "ok", f"Ran a command in {sandbox.kind}, and its change stayed in its own copy.", ""

    def _check_search(self) -> _Verdict:
        memory = self._open().memory
        memory.search("a trial", k=1)
        info = memory.embedder_info()
        if info.downloadable:
            return "warning", info.notice, "Download it in Settings, or with “banyan embedder download”."
        return "ok", f"Searched with {info.serving}.", ""

    async def _check_model(self) -> _Verdict:
        connections = (await asyncio.to_thread(self._open)).connections
        chosen = connections.choose()
        if chosen.missing_downloads:
            remedy = "Choose one in Settings, or use “banyan model download” or “banyan connection add”."
            return "warning", "No model is ready, so goals cannot be planned or run.", remedy
        return "ok", f"{await connections.test(chosen)} {_IN_DEPTH}", ""


def _in_thread(trial: Callable[[], _Verdict]) -> Callable[[], Awaitable[_Verdict]]:
    return lambda: asyncio.to_thread(trial)


def _trial_project(scratch: Path) -> Repository:
    (scratch / "project").mkdir()
    (scratch / "project" / "trial.txt").write_text("trial")
    repository = Repository(scratch / "project", scratch / "data", "trial")
    repository.area.mkdir(parents=True)
    return repository


def _check_keyring() -> _Verdict:
    try:
        check_keyring()
    except BanyanError as error:
        return "warning", str(error), "Only API keys need one. Unlock it, or install GNOME Keyring or KWallet."
    return "ok", "Stored, read and removed a trial entry.", ""


async def _check_notifications() -> _Verdict:
    if await Notifier().show("Banyan", "Notifications work."):
        return "ok", "The desktop took a trial notification.", ""
    remedy = "Start a notification service, such as dunst. Requests still wait under Approvals."
    return "warning", "Nothing took a trial notification.", remedy


def _check_awake() -> _Verdict:
    if method := try_keeping_awake():
        return "ok", f"Held off sleep for a moment, through {method}.", ""
    remedy = "Switch off automatic sleep before leaving a goal running."
    return "warning", "This desktop did not let Banyan hold off sleep.", remedy
