"""Tells which files declare a project's dependencies, and which commands install them."""

import os
import re
import shlex
from collections.abc import Collection
from pathlib import Path

from banyan_desktop.workspace.commands.parsing import parse
from banyan_desktop.workspace.sandbox.paths import read_start

DEFAULT_VENV = ".venv"
# As patterns of a write scope.
MANIFESTS = (
    *("package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "pnpm-workspace.yaml"),
    *("yarn.lock", "bun.lock", "pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile", "Pipfile.lock"),
    *("requirements*.txt", "environment.yml", "Cargo.toml", "Cargo.lock", "go.mod", "go.sum", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "gradle.lockfile", "Gemfile", "Gemfile.lock", "composer.json"),
    *("composer.lock", "libs.versions.toml"),
)
_MANIFEST = re.compile("|".join(re.escape(name).replace(r"\*", ".*") for name in (*MANIFESTS, "setup.py", "setup.cfg")))
_MANAGERS = re.compile(
    r"pip[\d.]*|uv|poetry|pipenv|pdm|hatch|conda|mamba|micromamba|npm|npx|pnpm|yarn|bun|corepack|cargo|go"
    r"|mvnw?|gradlew?|gem|bundle|composer"
)
_DOWNLOADING = {"curl", "wget", "git", "tar", "unzip", "gunzip", "mkdir", "cd", "mv", "cp", "rm", "chmod", "ls"}
# Compiling alone leaves out what tests need only to run, such as JUnit's engine. Gradle has dry runs since 8.3.
_GRADLE = "({0} test --test-dry-run || {0} testClasses)"
# For each language, the first file that is there says how to install.
_PYTHON_INSTALLS = {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm install",
    "Pipfile": "pipenv install -d",
}
_INSTALLS = (
    {
        "pnpm-lock.yaml": "pnpm install",
        "yarn.lock": "yarn install",
        "bun.lock": "bun install",
        "package.json": "npm install",
    },
    _PYTHON_INSTALLS,
    {"Cargo.toml": "cargo fetch"},
    {"go.mod": "go mod download"},
    {"pom.xml": "mvn -q test -Dmaven.test.failure.ignore"},
    {
        "gradlew": _GRADLE.format("./gradlew"),
        "build.gradle": _GRADLE.format("gradle"),
        "build.gradle.kts": _GRADLE.format("gradle"),
    },
    {"Gemfile": "bundle install"},
)


def is_manifest(path: str) -> bool:
    return bool(_MANIFEST.fullmatch(os.path.basename(path)))


def uses_package_manager(command: str) -> bool:
    try:
        reach = parse(command).reach
    except ValueError:
        return False
    return any(_MANAGERS.fullmatch(words[0]) or words[1:3] == ("-m", "pip") for words in reach)


def only_downloads(command: str) -> bool:
    """Tells whether a command fetches and unpacks files, and can build nothing."""
    try:
        return all(words and words[0] in _DOWNLOADING for words in parse(command).parts)
    except ValueError:
        return False


def install_command(folder: Path, files: Collection[str], environment: str | None, *, with_pytest: bool = False) -> str:
    """Returns the usual command that installs a project's dependencies, or nothing. `environment` is its Python's."""
    commands = []
    for ways in _INSTALLS:
        command = next((command for name, command in ways.items() if name in files), "")
        if not command and ways is _PYTHON_INSTALLS:
            command = _pip_command(folder, files, environment, with_pytest=with_pytest)
        commands.append(command)
    return " && ".join(filter(None, commands))


def _pip_command(folder: Path, files: Collection[str], environment: str | None, *, with_pytest: bool) -> str:
    wanted = [f"-r {shlex.quote(name)}" for name in sorted(files) if re.fullmatch(r"requirements[\w-]*\.txt", name)]
    # Many applications have a pyproject.toml only for the settings of their tools, and cannot be installed.
    settings = read_start(folder / "pyproject.toml")
    is_package = not settings or re.search(r"(?m)^\[(project|build-system|tool\.poetry)\]", settings)
    if "setup.py" in files or ("pyproject.toml" in files and is_package):
        wanted.append("-e .")
    if with_pytest:
        wanted.append("pytest")
    if not wanted:
        return ""
    python = shlex.quote(f"{environment or DEFAULT_VENV}/bin/python")
    # An environment that uv made has no pip.
    is_of_uv = environment and re.search(r"(?m)^uv *=", read_start(folder / environment / "pyvenv.cfg"))
    install = " ".join([f"uv pip install --python {python}" if is_of_uv else f"{python} -m pip install", *wanted])
    return install if environment else f"python3 -m venv {DEFAULT_VENV} && {install}"
