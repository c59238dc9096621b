"""Finds the folders that the user's toolchains need, by following the PATH and by asking the tools.

Nothing here runs in the project's folder, whose files could make a tool run the project's code.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from glob import escape, glob

from banyan_desktop.workspace.sandbox.paths import (
    base_folder,
    is_system,
    is_too_broad,
    is_within,
    is_within_any,
    trace_links,
)

_ASKING_SECONDS = 20
# A folder with one of these is an environment, into which packages are installed.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PARTS_OF_A_PREFIX = ("lib", "lib64", "libexec", "include")
_PARTS_FOR_JAVA = ("conf", "boot", "jmods", "release", "init.d")
# Homebrew and Flutter are clones of git, and need more of themselves.
_PARTS_BY_MARK = {
    "Cellar": ("share", "Cellar", "opt", "etc/ca-certificates", "etc/openssl@3/cert.pem", "etc/fonts"),
    "packages/flutter_tools": ("packages", "version", ".git"),
}
# Each names an installation, a cache or a search path.
_INSTALLATIONS = (
    *("JAVA_HOME", "GOROOT", "MAVEN_HOME", "M2_HOME", "GRADLE_HOME", "ANDROID_HOME", "CUDA_HOME", "DOTNET_ROOT"),
    *("PYENV_ROOT", "RBENV_ROOT", "NVM_DIR", "FNM_DIR", "VOLTA_HOME", "PNPM_HOME", "ASDF_DIR", "ASDF_DATA_DIR"),
    *("SDKMAN_DIR", "GEM_HOME", "VCPKG_ROOT", "PYTHONPATH", "NODE_PATH", "CLASSPATH", "LD_LIBRARY_PATH", "CPATH"),
    *("LIBRARY_PATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH"),
)
_PROGRAMS = ("CC", "CXX", "FC", "AR", "CONDA_EXE", "MAMBA_EXE", "UV_PYTHON")
_ENVIRONMENTS = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT")


@dataclass(frozen=True)
class _PathQuery:
    command: tuple[str, ...]
    # Whether the tool writes there even when it only builds.
    is_cache: bool
    # It is asked only for a project with one of these files or managers, since some tools take a second to answer.
    files: tuple[str, ...] = ()
    # Set to the answer inside the sandbox, where the tool would otherwise choose another folder.
    variable: str = ""


_PATH_QUERIES = (
    _PathQuery(("rustup", "show", "home"), False, variable="RUSTUP_HOME"),
    _PathQuery(("go", "env", "GOROOT"), False),
    _PathQuery(("go", "env", "GOMODCACHE"), True, ("go.mod", "go.work"), "GOMODCACHE"),
    _PathQuery(("uv", "python", "dir"), False, variable="UV_PYTHON_INSTALL_DIR"),
    _PathQuery(("uv", "cache", "dir"), True, ("uv.lock", "pyproject.toml"), "UV_CACHE_DIR"),
    _PathQuery(("conda", "info", "--base"), False),
    _PathQuery(("poetry", "config", "virtualenvs.path"), True, ("poetry",), "POETRY_VIRTUALENVS_PATH"),
    _PathQuery(("pnpm", "store", "path"), True, ("pnpm-lock.yaml", "pnpm-workspace.yaml")),
    _PathQuery(("yarn", "cache", "dir"), True, ("yarn.lock",)),
)


@dataclass
class Toolchains:
    """Folders and files by their real paths. None is part of the system, unless tools write to it."""

    programs: set[str] = field(default_factory=set)
    # Environments and caches, which tools write to while they run.
    writable: set[str] = field(default_factory=set)
    # Those on a search path for sources, which may be the user's other projects.
    searched: set[str] = field(default_factory=set)
    # The links by which the user's paths lead to those.
    links: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    # The folders of programs that have been read. /bin is often /usr/bin, with hundreds of links.
    _scanned: set[str] = field(default_factory=set)

    def add(self, path: str, *, writable: bool = False) -> None:
        real = os.path.realpath(path)
        if not os.path.isabs(path) or not os.path.exists(real) or is_too_broad(real):
            return
        self.links |= trace_links(path)
        if writable:
            self.writable.add(real)
        elif not is_system(real):
            self.programs.add(real)

    def add_environment(self, path: str, *, writable: bool = True) -> None:
        """Adds a virtual or conda environment, and the interpreter that it was made from."""
        if is_environment(path):
            self.add(path, writable=writable)
            self.add_interpreter_of(path)

    def add_interpreter_of(self, environment: str) -> None:
        # A project's own files say where this leads, so only a Python is believed.
        interpreters = [f"{environment}/bin/python"]
        with suppress(OSError), open(f"{environment}/pyvenv.cfg", encoding="utf-8", errors="replace") as file:
            for home in re.findall(r"(?m)^home *= *(/.*)", file.read(10_000)):
                interpreters += [f"{home.strip()}/{name}" for name in ("python3", "python")]
        for interpreter in interpreters:
            real = os.path.realpath(interpreter)
            if re.match("python|pypy", os.path.basename(real)) and not is_within(real, environment):
                self.add_program(interpreter)

    def add_program(self, path: str) -> None:
        """Adds the installation that a program belongs to."""
        real = os.path.realpath(path)
        if not os.path.isfile(real) or not os.access(real, os.X_OK):
            return
        self.links |= trace_links(path)
        if is_system(real) or is_within_any(real, self.programs):
            return
        packages, is_package, _ = real.partition("/node_modules/")
        if is_package:
            self.add(f"{packages}/node_modules")
        elif os.path.basename(os.path.dirname(real)) == "bin":
            self.add_search_folder(os.path.dirname(real))
        else:
            self.add(real)

    def add_search_folder(self, folder: str) -> None:
        """Adds a folder of programs, with as much of the folder above as belongs to them."""
        real = os.path.realpath(folder)
        if real in self.programs or not os.path.isdir(real):
            return
        self.links |= trace_links(folder)
        if real in self._scanned:
            return
        self._scanned.add(real)
        prefix, name = os.path.split(real)
        if not is_system(real):
            self.add(real)
            if name == "shims" or is_environment(prefix):
                self.add(prefix)
                self.add_interpreter_of(prefix)
            elif name in ("bin", "sbin"):
                for part in _parts_of(prefix):
                    self.add(f"{prefix}/{part}")
        for link, target in _list_outward_links(real):
            if not is_system(os.path.normpath(os.path.join(real, target))):
                self.add_program(link)


def _parts_of(prefix: str) -> list[str]:
    """Lists what a program in `bin` needs of the folder above. That may be a home or a project, with private files."""
    if known := next((parts for mark, parts in _PARTS_BY_MARK.items() if os.path.exists(f"{prefix}/{mark}")), ()):
        return [*_PARTS_OF_A_PREFIX, *(() if is_too_broad(prefix) else known)]
    if is_too_broad(prefix) or os.path.exists(f"{prefix}/.git"):
        return [*_PARTS_OF_A_PREFIX]
    return [*_PARTS_OF_A_PREFIX, "share", *(_PARTS_FOR_JAVA if glob(f"{escape(prefix)}/lib/*.jar") else ())]


def is_environment(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, mark)) for mark in ENVIRONMENT_MARKS)


def search_path() -> list[str]:
    # Banyan's own Python comes last, for machines that have no other.
    folders = [*os.get_exec_path(), os.path.dirname(sys.executable)]
    return list(dict.fromkeys(os.path.normpath(folder) for folder in folders if os.path.isabs(folder)))


def find_toolchains(project: str, file_names: set[str]) -> Toolchains:
    """Finds the toolchains for a project that has files of these names."""
    found = Toolchains()
    folders = [folder for folder in search_path() if not is_within(os.path.realpath(folder), project)]
    for folder in folders:
        found.add_search_folder(folder)
    found.add(sys.base_prefix)
    found.add_program(sys.executable)
    for name in _INSTALLATIONS:
        for path in os.environ.get(name, "").split(os.pathsep):
            found.add(path)
            if name.endswith("PATH") and name not in ("LD_LIBRARY_PATH", "LIBRARY_PATH", "CMAKE_PREFIX_PATH") and path:
                found.searched.add(os.path.realpath(path))
    for name in _PROGRAMS:
        found.add_program(os.environ.get(name, ""))
    for name in _ENVIRONMENTS:
        found.add_environment(os.environ.get(name, ""))
    queries = [one for one in _PATH_QUERIES if not one.files or file_names.intersection(one.files)]
    path = os.pathsep.join(folders)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda query: _ask_tool(query.command, path, os.path.expanduser("~")), queries))
    for query, answer in zip(queries, answers, strict=True):
        _add_answer(found, query, answer)
    _add_documented_folders(found, file_names)
    return found


def _add_answer(found: Toolchains, query: _PathQuery, answer: str) -> None:
    if not os.path.isabs(answer):
        return
    found.add(answer, writable=query.is_cache)
    if query.variable and os.path.isdir(answer):
        found.variables[query.variable] = answer
    if query.command[0] == "pnpm":
        # pnpm chooses its store by trying a hard link, which cannot cross the sandbox's mounts.
        found.variables |= dict.fromkeys(("npm_config_store_dir", "pnpm_config_store_dir"), os.path.dirname(answer))
    if query.command[0] == "poetry":
        for environment in glob(f"{escape(answer)}/*/"):
            found.add_interpreter_of(environment.rstrip("/"))


def _add_documented_folders(found: Toolchains, file_names: set[str]) -> None:
    """Adds those of tools that have no command to ask. Their homes also hold passwords, so only parts are shown."""

    def home_of(variable: str, usual: str) -> str:
        return os.environ.get(variable) or os.path.expanduser(usual)

    caches = {
        "Cargo.toml": [f"{home_of('CARGO_HOME', '~/.cargo')}/{part}" for part in ("registry", "git")],
        "pom.xml": [os.path.expanduser(f"~/.m2/{part}") for part in ("repository", "wrapper")],
        "Pipfile": [home_of("WORKON_HOME", f"{base_folder('data')}/virtualenvs")],
        "pdm": [home_of("PDM_VENV_LOCATION", f"{base_folder('data')}/pdm/venvs")],
        "hatch": [home_of("HATCH_DATA_DIR", f"{base_folder('data')}/hatch") + "/env"],
        "package.json": [
            home_of("COREPACK_HOME", f"{base_folder('cache')}/node/corepack"),
            home_of("PLAYWRIGHT_BROWSERS_PATH", f"{base_folder('cache')}/ms-playwright"),
        ],
        "yarn.lock": [home_of("YARN_GLOBAL_FOLDER", "~/.yarn/berry")],
    }
    gradle = [f"{home_of('GRADLE_USER_HOME', '~/.gradle')}/{part}" for part in ("caches", "wrapper", "jdks")]
    caches["build.gradle"] = caches["build.gradle.kts"] = [*gradle, *caches["pom.xml"]]
    for name in file_names.intersection(caches):
        for folder in caches[name]:
            found.add(folder, writable=True)
    for folder in glob(f"{escape(home_of('PYTHONUSERBASE', '~/.local'))}/lib/python*"):
        found.add(folder)
    with suppress(OSError), open(os.path.expanduser("~/.conda/environments.txt"), errors="replace") as known:
        for line in known:
            found.add_environment(line.strip(), writable=False)
    skills = [f"~/.{tool}/skills" for tool in ("claude", "codex", "cursor", "copilot")]
    for path in ("~/.tool-versions", *skills, home_of("MAMBA_ROOT_PREFIX", "~/micromamba") + "/envs"):
        found.add(os.path.expanduser(path))


@lru_cache(256)
def _ask_tool(command: tuple[str, ...], path: str, home: str) -> str:
    """Runs a tool that prints one path. Empty if it is not installed, or fails."""
    if not (program := shutil.which(command[0], path=path)):
        return ""
    quiet = {"PATH": path, "COREPACK_ENABLE_NETWORK": "0", "RUSTUP_AUTO_INSTALL": "0", "GOTOOLCHAIN": "local"}
    return ask_for_path([program, *command[1:]], {**os.environ, **quiet}, home if os.path.isdir(home) else "/")


def ask_for_path(command: Sequence[str], variables: Mapping[str, str], folder: str) -> str:
    """Runs a command in a folder, and returns the last line that it prints, or nothing if it fails."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_ASKING_SECONDS,
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return "" if done.returncode else os.fsdecode(done.stdout).strip().rpartition("\n")[2]


def _list_outward_links(folder: str) -> Iterator[tuple[str, str]]:
    """Lists the links that lead out of the folder."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink() and "/" in (target := os.readlink(entry.path)):
                yield entry.path, target
