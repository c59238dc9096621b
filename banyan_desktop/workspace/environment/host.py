"""Gathers what a project's sandboxes show of this computer, outside the project's own folder."""

import json
import os
import re
import shutil
import sys
import threading
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from glob import escape, glob
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from banyan_desktop.settings.variables import toolchain_variables
from banyan_desktop.workspace.environment.survey import SandboxGrants, Survey, holds_dependencies
from banyan_desktop.workspace.environment.toolchains import (
    Toolchains,
    ask_for_path,
    find_toolchains,
    is_environment,
    search_path,
)
from banyan_desktop.workspace.git.command import SUBMODULE, Git
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.network.registries import Registries, read_registries
from banyan_desktop.workspace.sandbox.confinement import Layout, Mount, Sandbox
from banyan_desktop.workspace.sandbox.git_view import UserHistory
from banyan_desktop.workspace.sandbox.paths import SYSTEM, base_folder, home_folder, is_system, is_within, is_within_any
from banyan_desktop.workspace.sandbox.secrets import find_secrets_below, is_secret

if TYPE_CHECKING:
    from banyan_desktop.workspace.network.certificates import ProxyAuthority

_UNATTENDED = {
    **dict.fromkeys(("EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR"), "true"),
    **dict.fromkeys(("PAGER", "GIT_PAGER"), "cat"),
    **dict.fromkeys(("CI", "NO_COLOR", "PIP_NO_INPUT", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE"), "1"),
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "TERM": "dumb",
    # Seeing `CI`, these would refuse to change a lock file.
    "YARN_ENABLE_IMMUTABLE_INSTALLS": "false",
    "pnpm_config_frozen_lockfile": "false",
}
# These keep a project's environment outside it, and say where.
_ENVIRONMENT_QUERIES = {
    "poetry": ("poetry", "env", "info", "--path"),
    "pipenv": ("pipenv", "--venv"),
    "pdm": ("pdm", "info", "--python"),
    "hatch": ("hatch", "env", "find"),
}
_IDENTITY_KEYS = r"^(user\.(name|email)|init\.defaultbranch)$"
_DRIVES = ("fuse", "nfs", "cifs", "smb", "9p", "ntfs", "vfat", "exfat", "drvfs", "sshfs", "virtiofs")


@dataclass
class Host:
    toolchains: Toolchains
    registries: Registries
    history: UserHistory | None
    # The repository that the project lies in. Its other packages and their dependencies are shown too.
    enclosing: str | None
    # Files and folders inside what is shown, which must not be.
    masks: list[str]
    variables: dict[str, str]
    # The Python environment that commands use, unless a task makes one.
    environment: str | None
    # An overlay cannot be laid over a folder that has one of these below it.
    mount_points: list[str]
    _authority_lock: threading.Lock = field(default_factory=threading.Lock)

    def authority(self) -> "ProxyAuthority":
        with self._authority_lock:
            return self._authority

    @cached_property
    def _authority(self) -> "ProxyAuthority":
        from banyan_desktop.workspace.network.certificates import ProxyAuthority, trusted_certificates

        return ProxyAuthority(trusted_certificates(self.registries.certificates))


def examine_host(repository: Repository, survey: Survey, access: SandboxGrants, sandbox: Sandbox) -> Host:
    project = str(repository.folder)
    enclosing = _find_enclosing_repository(repository, survey)
    above = [str(folder) for folder in repository.folder.parents if enclosing and is_within(str(folder), enclosing)]
    names = {os.path.basename(path) for path in survey.files} | {name for one in above for name in os.listdir(one)}
    manager = _find_manager(repository.folder, names)
    toolchains = find_toolchains(project, names | {manager})
    environments = _find_environments(repository, survey, above)
    if managed := _find_managed_environment(manager, repository.folder, toolchains, sandbox):
        environments.append(managed)
    for environment in environments:
        toolchains.add_environment(environment)
    for link in survey.generated:
        if (repository.folder / link).is_dir() and holds_dependencies((repository.folder / link).resolve()):
            toolchains.add(f"{project}/{link}", writable=True)
    registries = read_registries([*reversed(above), project], environments, names)
    for path in (*registries.certificates, *registries.folders):
        toolchains.add(path)
    for path in registries.caches:
        toolchains.add(path, writable=True)
    _keep_pnpm_store_at_home(registries)
    disks = {one.mountpoint: one.fstype for one in psutil.disk_partitions(all=True)}
    masks = _private_within_system(disks)
    masks += [
        f"{folder}/{path}"
        for folder in toolchains.programs
        for path in find_secrets_below(folder, "", deep=folder in toolchains.searched)
    ]
    masks += _private_in_repository(enclosing, project) if enclosing else []
    for path in access.read:
        toolchains.add(path, writable=os.path.isdir(path) and sandbox.has_overlays)
    masks = [mask for mask in masks if not is_within_any(mask, access.read)] + [str(repository.home)]
    search = [f"{folder}/bin" for folder in (*environments, f"{project}/.venv", f"{project}/venv")]
    search += [f"{folder}/node_modules/.bin" for folder in (project, *above)]
    variables = {"LANG": "C.UTF-8", **registries.variables, **toolchains.variables, **_UNATTENDED}
    variables |= {name: os.environ[name] for name in access.variables if name in os.environ}
    if identity := _read_git_identity(repository):
        registries.files[f"{base_folder('config')}/git/config"] = identity
    variables["PATH"] = os.pathsep.join(dict.fromkeys([*search, *search_path()]))
    history = UserHistory.read(survey.repository, repository.folder) if survey.repository else None
    if history and str(history.root) not in (project, enclosing):
        history = None
    return Host(toolchains, registries, history, enclosing, masks, variables, next(iter(environments), None), [*disks])


def _read_git_identity(repository: Repository) -> str:
    """Returns who the user is as a git configuration file. Suites that make commits need that, and no more."""
    # A run outlives its folder, which may be moved or deleted meanwhile.
    git = Git.of_user(repository.folder if repository.folder.is_dir() else repository.home)
    output = git.query("config", "--global", "--includes", "--get-regexp", _IDENTITY_KEYS)
    settings = re.findall(r"(\w+)\.(\w+) (.*)", output)
    return "".join(f"[{part}]\n{key} = {json.dumps(value, ensure_ascii=False)}\n" for part, key, value in settings)


def _keep_pnpm_store_at_home(registries: Registries) -> None:
    """Names a store for a project that has none yet. pnpm cannot link across mounts, and would make one inside it."""
    path, store = f"{base_folder('config')}/pnpm/rc", "~/.local/share/pnpm/store"
    if shutil.which("pnpm"):
        # Before version 11 it reads only npm's variables, about which npm would warn.
        registries.files[path] = f"store-dir={store}\n{registries.files.get(path, '')}"
        registries.variables.setdefault("pnpm_config_store_dir", store)


def _find_enclosing_repository(repository: Repository, survey: Survey) -> str | None:
    user = survey.repository
    if user is None or user.root == repository.folder or repository.home.is_relative_to(user.root):
        return None
    # A folder that merely lies in someone's repository is no package of it.
    return str(user.root) if Git.of_user(repository.folder).raw("ls-files", "-z") else None


def _find_environments(repository: Repository, survey: Survey, above: list[str]) -> list[str]:
    """Lists the project's Python environments, the one that the user's shell would use first."""
    project = str(repository.folder)
    active = [os.environ.get("VIRTUAL_ENV", "")]
    if os.environ.get("CONDA_DEFAULT_ENV") != "base":
        active.append(os.environ.get("CONDA_PREFIX", ""))
    local = sorted(survey.dependencies + survey.generated, key=lambda path: (path != ".venv", path))
    found = [path for path in active if path and os.path.realpath(path) != os.path.realpath(sys.prefix)]
    found += [f"{project}/{path}" for path in local if "/" not in path]
    found += [f"{folder}/{name}" for folder in above for name in (".venv", "venv")]
    return [path for path in dict.fromkeys(found) if os.path.isabs(path) and is_environment(path)]


def _find_manager(folder: Path, names: set[str]) -> str:
    """Names the tool that keeps the project's Python environment, if one does."""
    manifest = b""
    with suppress(OSError):
        manifest = (folder / "pyproject.toml").read_bytes()
    signs = {
        "poetry": "poetry.lock" in names or b"poetry" in manifest,
        "pipenv": "Pipfile" in names,
        "pdm": "pdm.lock" in names or b"pdm" in manifest,
        "hatch": "hatch.toml" in names or b"hatch" in manifest,
    }
    return next((manager for manager, is_used in signs.items() if is_used), "")


def _find_managed_environment(manager: str, folder: Path, toolchains: Toolchains, sandbox: Sandbox) -> str | None:
    """Asks the manager for its environment. That may run the project's code, so a read-only sandbox holds it."""
    if not manager or sandbox.kind != "bubblewrap" or not shutil.which(manager):
        return None
    with suppress(OSError, ValueError, KeyError, TypeError):
        chosen = tomllib.loads((folder / "poetry.toml").read_text(encoding="utf-8"))["virtualenvs"]["path"]
        for environment in glob(f"{escape(os.path.normpath(folder / os.path.expanduser(chosen)))}/*"):
            toolchains.add_environment(environment)
        toolchains.variables.pop("POETRY_VIRTUALENVS_PATH", None)
    shown = [*toolchains.programs, *toolchains.writable, f"{base_folder('config')}/pypoetry/config.toml", str(folder)]
    mounts = [Mount("/tmp", ()), Mount(home_folder(), ()), *(Mount(path, (path,)) for path in shown)]
    links = {
        link: to for link, to in toolchains.links.items() if not is_system(link) and not is_within_any(link, shown)
    }
    prefix = sandbox.prefix(Layout(str(folder), folder, mounts, links, {}), network=False, writes=False)
    variables = {**toolchain_variables(os.environ), **toolchains.variables}
    # Poetry chooses an environment by the first `python` that it finds, which must not be Banyan's own.
    variables |= {"HOME": home_folder(), "PATH": os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))}
    answer = ask_for_path([*prefix, *_ENVIRONMENT_QUERIES[manager]], variables, "/")
    # PDM names the interpreter.
    answer = re.sub(r"/bin/python[\d.]*$", "", answer)
    return answer if os.path.isabs(answer) and is_environment(answer) else None


def _private_within_system(disks: dict[str, str]) -> list[str]:
    """Lists the homes and drives that lie inside system folders."""
    homes = [os.path.dirname(home_folder()), "/usr/home"]
    with suppress(OSError):
        users = [line.split(":") for line in Path("/etc/passwd").read_text(errors="replace").splitlines()]
        homes += [user[5] for user in users if len(user) > 5 and user[2].isdigit() and int(user[2]) >= 1000]
    drives = [point for point, kind in disks.items() if kind.startswith(_DRIVES)]
    inside = [path for path in (*homes, *drives) if is_system(path) and path not in SYSTEM and os.path.isdir(path)]
    return [path for path in inside if not path.startswith(("/sys/", "/snap/", "/usr/lib/"))]


def _private_in_repository(root: str, project: str) -> list[str]:
    """Lists what the enclosing repository neither tracks nor builds: secrets, other repositories and loose folders."""
    git, masks = Git.of_user(Path(root)), []
    ignored = git.fields("ls-files", "-z", "--others", "--directory", "--ignored", "--exclude-standard")
    for entry in git.fields("ls-files", "-z", "--others", "--directory"):
        path = entry.rstrip("/")
        if is_within(f"{root}/{path}", project) or os.path.islink(f"{root}/{path}"):
            continue
        if not entry.endswith("/"):
            if is_secret(root, path):
                masks.append(path)
        elif holds_dependencies(Path(root, path)):
            continue
        elif entry not in ignored or os.path.lexists(f"{root}/{path}/.git"):
            masks.append(path)
        else:
            masks += find_secrets_below(root, path, deep=True)
    submodules = [path for path, entry in git.read_index().items() if entry.mode == SUBMODULE]
    masks += [f"{path}/.git" for path in submodules if os.path.exists(f"{root}/{path}/.git")]
    return [f"{root}/{path}" for path in (*masks, ".git")]
