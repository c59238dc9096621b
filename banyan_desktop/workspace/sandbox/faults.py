"""Tells when a command failed for want of something in its sandbox, and what would give it that."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from glob import escape, glob
from pathlib import Path

import psutil

from banyan_desktop.settings.redaction import find_secret_values
from banyan_desktop.workspace.commands.shell import CommandResult, in_thread
from banyan_desktop.workspace.environment.manifests import install_command, is_manifest, uses_package_manager
from banyan_desktop.workspace.network.connection import MAX_PORTS
from banyan_desktop.workspace.network.proxy import Traffic, is_loopback
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.paths import home_folder, is_system, is_too_broad, is_within, is_within_any
from banyan_desktop.workspace.sandbox.secrets import is_secret
from banyan_desktop.workspace.task_workspace import TaskWorkspace

LOWEST_PORT = 1024
_MISSING_PROGRAM = re.compile(
    r"(?m)(?:^|: )([\w.+-]+): command not found$|[Cc]ommand not found: ([\w.+-]+)$"
    r"|(?:sh|exec|eval|: \d+|line \d+): ([\w.+-]+): not found$"
    r"|^(?:make(?:\[\d+\])?|(?:/usr/bin/)?env): ['‘]?([\w.+-]+)['’]?: No such file"
)
_MISSING_PACKAGE = re.compile(r"""No module named '?([\w]+)|Cannot find (?:module|package) '(@?[\w][\w./-]*)'""")
_NOT_DOWNLOADED = re.compile(
    r"(Cannot access \S+ \(\S+\)|download it|make a request) in offline mode"
    r"|offline was specified|network was disabled|No cached version of|module lookup disabled"
)
_UNRESOLVED = re.compile(
    r"""(?:Could\ not\ resolve\ host:|getaddrinfo\ E\w+|Failed\ to\ resolve|dial\ tcp:\ lookup|UnknownHostException:
    |unable\ to\ resolve\ host\ address)\ ['‘]?([a-z0-9][a-z0-9.-]+[a-z])""",
    re.VERBOSE,
)
_NO_NAMES = re.compile(r"Temporary failure in name resolution|Name or service not known")
_REFUSED = re.compile(r"(?i)connection refused|ECONNREFUSED|(couldn.t|could not|failed to|unable to|can.t) connect")
_IN_USE = re.compile(r"(?i)already in use|EADDRINUSE")
_NOT_THERE = re.compile(r"(?i)no such file|not found|ENOENT|(cannot|can.t|could not|failed to) (open|find|read|load)")
_UNSET = re.compile(
    r"(?i)KeyError|unbound variable|not (set|defined)|null or not|environment variable|required|missing"
)
_PYTHON_TOOLS = {"pytest", "mypy", "ruff", "tox", "nox", "coverage", "flake8", "black", "pylint", "pip", "build"}
_READ_ONLY = re.compile(r"(?i)read-only file system|EROFS")
_PATH = re.compile(r"""["'‘`]((?:~|\.\.)?/[^"'’`\n]+)["'’`]|((?:~|\$HOME)?[\w./@+-]{2,})""")
_MOST_CANDIDATES = 200


class Remedy(StrEnum):
    """What the project is given. All but the last are options of `banyan project`."""

    READ = "read"
    PORT = "port"
    DOMAIN = "domain"
    SETUP = "setup"
    VARIABLE = "variable"
    # The user has to mend it themselves.
    RETRY = "retry"


@dataclass(frozen=True)
class Fault:
    # The program, package, port, host or path that was wanted.
    subject: str
    cause: str
    remedy: Remedy
    # What to give, or for a retry what to do first.
    value: str

    @property
    def key(self) -> str:
        return f"{self.remedy}/{self.value}"

    @property
    def is_uninstalled(self) -> bool:
        """Tells whether installing a package could mend it."""
        return self.remedy == Remedy.SETUP or self.value.startswith("Install “")

    @property
    def advice(self) -> str:
        match self.remedy:
            case Remedy.READ:
                return f"Let this project's sandbox use {self.value}"
            case Remedy.PORT:
                return f"Let this project's sandbox reach port {self.value} of this computer"
            case Remedy.DOMAIN:
                return f"Let this project's sandbox reach {self.value}"
            case Remedy.SETUP:
                return f"Install the dependencies in the sandbox with “{self.value}”"
            case Remedy.VARIABLE:
                return f"Let this project's sandbox have your {self.value}"
            case Remedy.RETRY:
                return self.value

    @property
    def command(self) -> str:
        """Returns the command that applies the remedy, if there is one."""
        return "" if self.remedy == Remedy.RETRY else f"banyan project --{self.remedy} {shlex.quote(self.value)}"


async def diagnose(
    pool: WorkspacePool, workspace: TaskWorkspace, command: str, done: CommandResult, commit: str
) -> Fault | None:
    """Looks for the cause of a failure. It may reset the workspace and run the command again."""
    refused = list(workspace.shell.traffic.refused)
    if done.machine:
        return await in_thread(lambda: _diagnose_on_machine(pool, command, done, refused))
    fault = await in_thread(
        lambda: _find_missing_tool(pool, command, done) or _find_blocked_host(pool, command, done, refused)
    )
    return (
        fault
        or _find_unset_variable(pool, done)
        or await _find_hidden_path(pool, workspace, command, done)
        or await _find_blocked_port(pool, workspace, command, done, commit)
    )


def needs_network(output: str, traffic: Traffic, command: str = "") -> bool:
    """Tells whether a command failed for lack of the network. `command` is given if it had the registries."""
    if traffic.refused or any(pattern.search(output) for pattern in (_UNRESOLVED, _NO_NAMES, _NOT_DOWNLOADED)):
        return True
    # It asked for the network, and never used the proxy.
    return bool(command) and not traffic.connections and not uses_package_manager(command)


def list_missing(output: str) -> list[str]:
    """Lists the programs and packages that a command did not find."""
    found = [*_MISSING_PROGRAM.findall(output), *_MISSING_PACKAGE.findall(output)]
    return [name for names in found for name in names if name]


def _diagnose_on_machine(pool: WorkspacePool, command: str, done: CommandResult, refused: list[str]) -> Fault | None:
    """Offers only what holds there too. No path, port or variable of this computer does."""
    fault = _find_missing_tool(pool, command, done) or _find_blocked_host(pool, command, done, refused)
    if fault is None or fault.remedy in (Remedy.SETUP, Remedy.DOMAIN):
        return fault
    cause = f"“{fault.subject}” is not available on {done.machine}."
    return Fault(fault.subject, cause, Remedy.RETRY, f"Install “{fault.subject}” on {done.machine}, then try again")


def _find_missing_tool(pool: WorkspacePool, command: str, done: CommandResult) -> Fault | None:
    programs = [name for found in _MISSING_PROGRAM.findall(done.output) for name in found if name]
    packages = [name for found in _MISSING_PACKAGE.findall(done.output) for name in found if name]
    files = pool.files if packages else []
    own = {part for path in files for part in os.path.splitext(path)[0].split("/")}
    started = [name for name in packages if re.search(rf"-m {re.escape(name)}\b", command) and name in _PYTHON_TOOLS]
    for name in packages:
        if fault := _find_hidden_package(pool, name):
            return fault
    declared = _read_manifests(pool) if programs or packages else ""
    for name in (*programs, *started, *(name for name in packages if name not in own)):
        spelling = re.escape({"tsc": "typescript"}.get(name, name)).replace("_", "[-_]")
        is_declared = re.search(rf"""(?im)(^|["'])(py|python-)?{spelling}(["'\[=<>~! ;]|$)""", declared)
        if (is_declared or name == "pytest") and (fault := _offer_install(pool, name)):
            return fault
        if name in programs and (found := shutil.which(name)) and not is_system(os.path.realpath(found)):
            folder = os.path.dirname(os.path.realpath(found))
            return Fault(name, f"The program “{name}” is hidden from the sandbox.", Remedy.READ, folder)
        if name in programs or name in started:
            advice = f"Install “{name}”, then try again"
            return Fault(name, f"The program “{name}” was not found.", Remedy.RETRY, advice)
    return _offer_install(pool, "") if _NOT_DOWNLOADED.search(done.output) else None


def _find_hidden_package(pool: WorkspacePool, name: str) -> Fault | None:
    """Looks for a package that the user has, in an ignored file or behind a link that leads out of the project."""
    project, environment = pool.repository.folder, pool.host().environment
    for path in pool.survey.hidden:
        if Path(path).stem == name.rpartition("/")[2]:
            return Fault(name, f"A check needs {path}, which git ignores.", Remedy.READ, str(project / path))
    places = [os.path.realpath(folder / "node_modules" / name) for folder in (project, *project.parents)]
    for pattern in ("*.pth", "__editable__*.py") if environment else ():
        for file in Path(environment or "").glob(f"lib/*/site-packages/{pattern}"):
            for path in re.findall(r"""(?m)(?:^|': ')(/[^'\n]+)""", file.read_text(errors="replace")):
                if Path(path).name == name or glob(f"{escape(f'{path}/{name}')}*"):
                    places.append(path if os.path.exists(path) else os.path.dirname(path))
    for path in places:
        if "/node_modules/" not in path and _may_offer(pool, path):
            return Fault(name, f"A check needs “{name}” from {path}, which the sandbox hides.", Remedy.READ, path)
    return None


def _find_unset_variable(pool: WorkspacePool, done: CommandResult) -> Fault | None:
    """Looks for a variable of the user's that the failure calls missing. Keys are never offered."""
    lines = [line for line in done.output.splitlines() if _UNSET.search(line)]
    for name in re.findall(r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b", "\n".join(lines)):
        is_key = name.startswith("BANYAN_") or find_secret_values({name: os.environ.get(name, "")})
        if name in os.environ and name not in pool.host().variables and not is_key:
            return Fault(name, f"A check needs the variable {name}, which is not inherited.", Remedy.VARIABLE, name)
    return None


def _offer_install(pool: WorkspacePool, name: str) -> Fault | None:
    environment = pool.host().environment
    if environment and is_within(environment, str(pool.repository.folder)):
        environment = os.path.relpath(environment, pool.repository.folder)
    top_level = [path for path in pool.files if "/" not in path]
    command = install_command(pool.repository.folder, top_level, environment, with_pytest=name == "pytest")
    if not command or pool.access().setup:
        return None
    cause = f"The dependency “{name}” is not installed." if name else "The project's dependencies are not downloaded."
    return Fault(name, cause, Remedy.SETUP, command)


def _read_manifests(pool: WorkspacePool) -> str:
    texts = []
    for path in pool.files:
        if "/" not in path and is_manifest(path) and "lock" not in path:
            with suppress(OSError):
                texts.append((pool.repository.folder / path).read_text(encoding="utf-8", errors="replace"))
    return "\n".join(texts)


def _find_blocked_host(pool: WorkspacePool, command: str, done: CommandResult, refused: list[str]) -> Fault | None:
    hosts = [*refused, *_UNRESOLVED.findall(done.output)]
    if _NO_NAMES.search(done.output):
        hosts += re.findall(r"https?://([a-z0-9][a-z0-9.-]+[a-z])", command)
    for host in hosts:
        if any(host == name for name, _ in pool.host().registries.hosts) and (fault := _offer_install(pool, "")):
            return fault
        if not is_loopback(host) and host not in pool.access().domains:
            return Fault(host, f"A check needs {host}, and checks have no network.", Remedy.DOMAIN, host)
    return None


async def _find_hidden_path(
    pool: WorkspacePool, workspace: TaskWorkspace, command: str, done: CommandResult
) -> Fault | None:
    lines, project = done.output.splitlines(), str(pool.repository.folder)
    for spelled, path in _extract_paths([line for line in lines if _READ_ONLY.search(line)], project):
        if spelled.startswith(("/", "~")):
            return _explain_read_only(pool, spelled, path)
    errors = [line for line in lines if _NOT_THERE.search(line)]
    for spelled, path in _extract_paths(errors, project):
        relative = os.path.relpath(path, project)
        if os.path.exists(path) and is_within_any(relative, pool.survey.hidden):
            return Fault(spelled, f"A check needs {relative}, which git ignores.", Remedy.READ, path)
    outside = {path: spelled for spelled, path in _extract_paths([*errors, command], project) if _may_offer(pool, path)}
    if outside:
        script = f'for p in {shlex.join(outside)}; do [ -e "$p" ] || echo "$p"; done'
        for path in (await workspace.shell.run(script, 30, alone=True)).output.splitlines():
            if path in outside:
                return Fault(outside[path], f"A check needs {path}, which the sandbox hides.", Remedy.READ, path)
    return None


def _explain_read_only(pool: WorkspacePool, spelled: str, path: str) -> Fault:
    folder = next(str(one) for one in (Path(path), *Path(path).parents) if one.is_dir())
    cause = f"A check writes to {path}, which is read-only in the sandbox."
    if pool.sandbox.has_overlays and os.access(folder, os.W_OK) and _may_offer(pool, folder, system_too=True):
        return Fault(spelled, cause, Remedy.READ, folder)
    return Fault(spelled, cause, Remedy.RETRY, "Have the check write inside the project or to $TMPDIR, then try again")


def _extract_paths(lines: list[str], project: str) -> Iterator[tuple[str, str]]:
    """Yields each word that may be a path, with where it leads on this computer."""
    words = dict.fromkeys(
        (quoted or bare).rstrip(".:") for line in lines for quoted, bare in _PATH.findall(line[:2000])
    )
    for word in list(words)[:_MOST_CANDIDATES]:
        if word and "\0" not in word and not word.startswith("/run/banyan"):
            expanded = re.sub(r"^(~|\$HOME)(?=/)", lambda _: home_folder(), word)
            yield word, os.path.realpath(os.path.join(project, expanded))


def _may_offer(pool: WorkspacePool, path: str, *, system_too: bool = False) -> bool:
    """Tells whether the user may be asked for a path. A command chooses what it prints, so keys never are."""
    repository = pool.repository
    is_ours = is_within(path, str(repository.folder)) or is_within(path, str(repository.home))
    is_private = is_secret("/", path[1:]) or is_secret("/", f"{path[1:]}/_")
    is_known = path in pool.access().read or (is_system(path) and not system_too)
    return os.path.exists(path) and not (is_ours or is_private or is_known or is_too_broad(path))


async def _find_blocked_port(
    pool: WorkspacePool, workspace: TaskWorkspace, command: str, done: CommandResult, commit: str
) -> Fault | None:
    """Runs the command again while listening where the user's own servers do. None of them is connected to."""
    numbers = {int(number) for number in re.findall(r"\b\d{4,5}\b", command)}
    if pool.sandbox.kind != "bubblewrap" or not (numbers or _REFUSED.search(done.output)):
        return None
    listening = await in_thread(_listening_ports) - set(pool.access().ports)
    if not _REFUSED.search(done.output):
        listening &= numbers
    if not listening:
        return None
    likeliest = sorted(listening, key=lambda port: (str(port) not in command + done.output, port))[:MAX_PORTS]
    await workspace.update(replace(workspace.dependencies, watched_ports=tuple(likeliest)))
    await workspace.reset(commit)
    again = await workspace.shell.run(command, 2 * done.seconds + 10, alone=True)
    if not workspace.shell.traffic.tried_ports or _IN_USE.search(again.output):
        return None
    port = str(workspace.shell.traffic.tried_ports[0])
    return Fault(port, f"A check needs port {port} of this computer, which the sandbox blocks.", Remedy.PORT, port)


def _listening_ports() -> set[int]:
    ports = set()
    with suppress(psutil.Error):
        for link in psutil.net_connections("tcp"):
            if link.status == psutil.CONN_LISTEN and link.laddr and is_loopback(link.laddr.ip):
                ports.add(link.laddr.port)
    return {port for port in ports if port >= LOWEST_PORT}
