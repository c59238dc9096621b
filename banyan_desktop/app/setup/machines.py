"""Use cases for the user's other computers. Methods block, and most of them reach the machine."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.settings.machines import MACHINE_NAME, MAX_MACHINES, ClusterHost, Machine
from banyan_desktop.store.journal import new_id
from banyan_desktop.text import plural
from banyan_desktop.workspace.machines import installation
from banyan_desktop.workspace.machines.confinement import confine_bridge, confine_coordinator
from banyan_desktop.workspace.machines.installation import Launch, MachineError
from banyan_desktop.workspace.network.proxy import is_loopback
from banyan_desktop.workspace.sandbox.confinement import Sandbox

# In place of a machine's name, it takes a goal's pin away.
HERE = "here"
_CLUSTER = re.compile(r"(tcp|tls)://(\S+):\d{1,5}/?")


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
    def __init__(
        self, store: TaskStore, settings: SettingsFile, sandbox: Sandbox, environment: Callable[[], dict[str, str]]
    ) -> None:
        self._store, self._settings, self._sandbox, self._environment = store, settings, sandbox, environment

    def reach(self, machine: Machine) -> Launch:
        """Returns the command that starts a shell on a machine. Its variables hold no model's key."""
        if machine.cluster:
            return confine_bridge(self._sandbox, self._settings.path.parent, machine.via, machine.cluster)
        return Launch(machine.command, self._environment())

    def add(self, name: str, via: str, slots: int = 0, tls_files: Sequence[str] = ("", "", "")) -> list[MachineView]:
        """Adds a machine, or each host of the cluster at the address `via`. It adds all of them, or none.

        `tls_files` are a cluster's authority, and this user's certificate and key.
        """
        if not re.fullmatch(MACHINE_NAME, name) or name == HERE:
            raise InputError(f"Give the machine a name of letters, digits, dots and dashes, other than “{HERE}”.")
        try:
            machine = Machine(via=via, id=new_id(), slots=slots, cluster=_read_cluster(name, via.strip(), tls_files))
        except ValidationError as error:
            raise InputError(explain(error)) from error
        wanted, known = self._list_hosts(name, machine), self._settings.load().machines
        if taken := next((one for one in (name, *wanted) if _select(known, one)), None):
            raise InputError(f"There is a machine “{taken}” already. Remove it first.")
        if len(known) + len(wanted) > MAX_MACHINES:
            raise InputError(f"You may have {MAX_MACHINES} machines.")
        # Refused now, and not at the first run, if Dask's scheduler could not be confined here.
        confine_coordinator(self._sandbox, self._settings.path.parent)
        try:
            return self._install(wanted)
        except BaseException:
            for one, added in wanted.items():
                with suppress(MachineError):
                    installation.uninstall(one, added, self.reach(added))
            raise

    def update(self, name: str) -> list[MachineView]:
        """Installs this version's worker. The projects and dependencies that it has stay."""
        return self._install(self._find(name))

    def remove(self, name: str, *, leave_files: bool = False) -> None:
        for one, machine in self._find(name).items():
            if not leave_files:
                installation.uninstall(one, machine, self.reach(machine))
            self._settings.change(partial(_forget, name=one))

    def list_names(self) -> list[str]:
        return list(self._settings.load().machines)

    def examine_all(self) -> list[MachineView]:
        machines = self._settings.load().machines
        with ThreadPoolExecutor(MAX_MACHINES) as threads:
            return list(threads.map(self._examine, machines, machines.values()))

    def set_allowed(self, folder: Path, name: str, allowed: bool) -> None:
        """Says whether a project may be sent to a machine."""
        names = list(self._find(name))

        def edit(settings: Settings) -> None:
            for one in names:
                _set_allowed(settings, folder, one, allowed)

        self._settings.change(edit)

    def pin(self, goal_id: str, name: str) -> None:
        """Has a goal's commands run only on one machine. That allows its files to be sent there."""
        machine = self.choose_one(name)
        with self._store.database.transaction(durable=True):
            self._store.database.update("goals", goal_id, machine=machine)
            self._store.journal.record("goal.pinned", goal_id, machine=machine)

    def choose_one(self, name: str) -> str | None:
        """Returns the name if it is that of a single machine, and None for this computer."""
        if name != HERE and name not in (found := self._find(name)):
            raise InputError(f"A goal is pinned to one machine. Name one of: {', '.join(found)}.")
        return None if name == HERE else name

    def _find(self, name: str) -> dict[str, Machine]:
        known = self._settings.load().machines
        if not (found := _select(known, name)):
            there = f"There are: {', '.join(known)}." if known else "Add one with “banyan machine add”."
            raise InputError(f"There is no machine “{name}”. {there}")
        return found

    def _list_hosts(self, name: str, machine: Machine) -> dict[str, Machine]:
        if not (cluster := machine.cluster):
            return {name: machine}
        if not (hosts := installation.list_cluster_hosts(name, machine, self.reach(machine))):
            raise MachineError(f"The cluster at {machine.via} has no workers.")
        found = {}
        for number, (host, threads) in enumerate(sorted(hosts.items()), 1):
            own = {
                "id": new_id(),
                "slots": machine.slots or threads,
                "cluster": cluster.model_copy(update={"host": host}),
            }
            found[name if len(hosts) == 1 else f"{name}-{number}"] = machine.model_copy(update=own)
        return found

    def _install(self, machines: dict[str, Machine]) -> list[MachineView]:
        def install(name: str, machine: Machine) -> MachineView:
            installation.install(name, machine, self.reach(machine))
            facts = installation.examine(name, machine, self.reach(machine))
            machine = machine.model_copy(update={"cores": facts.cores, "system": facts.system})
            return MachineView(name, machine, "ready", toolchains=facts.toolchains)

        with ThreadPoolExecutor(MAX_MACHINES) as threads:
            views = list(threads.map(install, machines, machines.values()))
        self._settings.change(lambda settings: settings.machines.update({view.name: view.machine for view in views}))
        return views

    def _examine(self, name: str, machine: Machine) -> MachineView:
        try:
            facts = installation.examine(name, machine, self.reach(machine))
        except MachineError as error:
            return MachineView(name, machine, error.state, str(error))
        return MachineView(name, machine, "ready", toolchains=facts.toolchains)


def _select(known: dict[str, Machine], name: str) -> dict[str, Machine]:
    """Picks the machine of this name, or those of the cluster."""
    return {one: machine for one, machine in known.items() if name in (one, machine.cluster and machine.cluster.name)}


def _read_cluster(name: str, via: str, tls_files: Sequence[str]) -> ClusterHost | None:
    authority, certificate, key = (path and os.path.abspath(os.path.expanduser(path)) for path in tls_files)
    if not (address := _CLUSTER.fullmatch(via)):
        if any(tls_files) or re.match(r"\w+://", via):
            raise InputError("Give a Dask cluster's address as tls://HOST:PORT. Only a cluster takes TLS files.")
        return None
    if address[1] == "tcp" and not is_loopback(address[2].strip("[]")):
        raise InputError("Your files would cross the network unprotected. Use tls://, or an SSH tunnel to localhost.")
    if address[1] == "tls" and not (authority and certificate):
        raise InputError("Give the cluster's certificate authority, and your certificate and its key.")
    if missing := next((path for path in (authority, certificate, key) if path and not os.path.isfile(path)), None):
        raise InputError(f"{missing} is not a file.")
    return ClusterHost(name=name, authority=authority, certificate=certificate, key=key)


def _forget(settings: Settings, name: str) -> None:
    settings.machines.pop(name, None)
    for folder in settings.projects:
        _set_allowed(settings, Path(folder), name, False)


def _set_allowed(settings: Settings, folder: Path, name: str, allowed: bool) -> None:
    own = settings.of_project(folder)
    names = [one for one in own.machines if one != name] + ([name] if allowed else [])
    settings.projects[str(folder)] = own.model_copy(update={"machines": names})
