"""Use cases for the user's other computers. Methods block, and most of them reach the machine."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.settings.machines import MACHINE_NAME, MAX_MACHINES, Machine
from banyan_desktop.store.journal import new_id
from banyan_desktop.text import plural
from banyan_desktop.workspace.machines import installation
from banyan_desktop.workspace.machines.installation import MachineError

# In place of a machine's name, it takes a goal's pin away.
HERE = "here"


@dataclass(frozen=True)
class MachineView:
    name: str
    machine: Machine
    # “ready”, or that of a `MachineError`.
    state: str
    problem: str = ""
    toolchains: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        machine = self.machine
        size = plural(machine.cores, "core") + (
            f", {plural(machine.slots, 'command')} at once" if machine.slots else ""
        )
        tools = ", ".join(f"{name} {version}" for name, version in self.toolchains.items())
        return self.problem or " · ".join(filter(None, ["Ready", size, machine.system, tools]))


class Machines:
    def __init__(self, store: TaskStore, settings: SettingsFile, key_variables: Callable[[], set[str]]) -> None:
        self._store, self._settings, self._key_variables = store, settings, key_variables

    def environment(self) -> dict[str, str]:
        """Returns the variables for a command that reaches a machine. They hold no model's key."""
        withheld = self._key_variables()
        return {name: value for name, value in os.environ.items() if name not in withheld}

    def add(self, name: str, via: str, slots: int = 0) -> MachineView:
        known = self._settings.load().machines
        if not re.fullmatch(MACHINE_NAME, name) or name == HERE:
            raise InputError(f"Give the machine a name of letters, digits, dots and dashes, other than “{HERE}”.")
        if name in known:
            raise InputError(f"There is a machine “{name}” already. Remove it first.")
        if len(known) >= MAX_MACHINES:
            raise InputError(f"You may have {MAX_MACHINES} machines.")
        try:
            machine = Machine(via=via, id=new_id(), slots=slots)
        except ValidationError as error:
            raise InputError(explain(error)) from error
        try:
            return self._install(name, machine)
        except BaseException:
            with suppress(MachineError):
                installation.uninstall(name, machine, self.environment())
            raise

    def update(self, name: str) -> MachineView:
        """Installs this version's worker. The projects and dependencies that it has stay."""
        return self._install(name, self._find(name))

    def remove(self, name: str, *, leave_files: bool = False) -> None:
        machine = self._find(name)
        if not leave_files:
            installation.uninstall(name, machine, self.environment())

        def edit(settings: Settings) -> None:
            settings.machines.pop(name, None)
            for folder in settings.projects:
                _set_allowed(settings, Path(folder), name, False)

        self._settings.change(edit)

    def list_names(self) -> list[str]:
        return list(self._settings.load().machines)

    def examine_all(self) -> list[MachineView]:
        machines = self._settings.load().machines
        with ThreadPoolExecutor(MAX_MACHINES) as threads:
            return list(threads.map(self._examine, machines, machines.values()))

    def set_allowed(self, folder: Path, name: str, allowed: bool) -> None:
        """Says whether a project may be sent to a machine."""
        self._find(name)
        self._settings.change(lambda settings: _set_allowed(settings, folder, name, allowed))

    def pin(self, goal_id: str, name: str) -> None:
        """Has a goal's commands run only on one machine. That allows its files to be sent there."""
        if name != HERE:
            self._find(name)
        with self._store.database.transaction(durable=True):
            self._store.database.update("goals", goal_id, machine=None if name == HERE else name)
            self._store.journal.record("goal.pinned", goal_id, machine=None if name == HERE else name)

    def _find(self, name: str) -> Machine:
        known = self._settings.load().machines
        if name not in known:
            there = f"There are: {', '.join(known)}." if known else "Add one with “banyan machine add”."
            raise InputError(f"There is no machine “{name}”. {there}")
        return known[name]

    def _install(self, name: str, machine: Machine) -> MachineView:
        installation.install(name, machine, self.environment())
        facts = installation.examine(name, machine, self.environment())
        machine = machine.model_copy(update={"cores": facts.cores, "system": facts.system})
        self._settings.change(lambda settings: settings.machines.update({name: machine}))
        return MachineView(name, machine, "ready", toolchains=facts.toolchains)

    def _examine(self, name: str, machine: Machine) -> MachineView:
        try:
            facts = installation.examine(name, machine, self.environment())
        except MachineError as error:
            return MachineView(name, machine, error.state, str(error))
        return MachineView(name, machine, "ready", toolchains=facts.toolchains)


def _set_allowed(settings: Settings, folder: Path, name: str, allowed: bool) -> None:
    own = settings.of_project(folder)
    names = [one for one in own.machines if one != name] + [name] * allowed
    settings.projects[str(folder)] = own.model_copy(update={"machines": names})
