"""Finds the command with which a project tests itself, by rule."""

import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from banyan_desktop.workspace.files import FileError, Files

_BY_FILE = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "gradlew": "./gradlew test --offline",
    "build.gradle": "gradle test --offline",
    "build.gradle.kts": "gradle test --offline",
    "mvnw": "./mvnw -B -o test",
    "pom.xml": "mvn -B -o test",
    "mix.exs": "mix test",
    "deno.json": "deno test",
}
_CMAKE = "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure"
# Not the end of any word, such as “latest”.
_TEST = r"(?<![a-z])(py|vi|c|g|go|unit|nose|nex|doc|run|self|smoke|mini|all|integration)?test"
_RUNNER = re.compile(
    rf"{_TEST}|\b(jest|mocha|tape?|ava|prove|rspec|tox|nox)\b|\b(make|gradlew?) check\b|mvnw? .*verify"
)
_PYTEST = "python3 -m pytest -q"
_PYTHON_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "conftest.py", "tox.ini")
_PYTEST_CONFIGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")


def find_test_command(files: Files, paths: Sequence[str]) -> str | None:
    present = set(paths)

    def text(path: str) -> str:
        with suppress(FileError):
            return files.read(path) if path in present else ""
        return ""

    if re.search(r'"scripts"\s*:\s*\{(?:"(?:[^"\\]|\\.)*+"|[^"}])*?"test"\s*:\s*"(?!echo )', text("package.json")):
        if "pnpm-lock.yaml" in present:
            return "pnpm test"
        return "yarn test" if "yarn.lock" in present else "npm test"
    known = next((command for name, command in _BY_FILE.items() if name in present), None)
    built = _find_build_target(text)
    if built and any(path.endswith((".c", ".cc", ".cpp")) for path in paths):
        known = known or built
    tests = [path for path in paths if re.search(r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$", path)]
    # A project in another language may have a script that is named like a test.
    if tests and (not known or not present.isdisjoint(_PYTHON_MARKS)):
        return _choose_python_runner(tests, present, text)
    return known or built


def _find_build_target(text: Callable[[str], str]) -> str | None:
    if target := re.search(r"^(test|check):", text("Makefile"), re.MULTILINE):
        return f"make {target[1]}"
    return _CMAKE if re.search(r"enable_testing|include\s*\(\s*CTest", text("CMakeLists.txt"), re.I) else None


def _choose_python_runner(tests: list[str], present: set[str], text: Callable[[str], str]) -> str:
    sources = [text(path) for path in tests[:20]]
    is_configured = present & {"pytest.ini", "conftest.py"} or any("pytest" in text(path) for path in _PYTEST_CONFIGS)
    if is_configured or any("pytest" in source for source in sources):
        return _PYTEST
    if "django" in text("manage.py").lower():
        return "python3 manage.py test"
    files = [PurePosixPath(path) for path in tests]
    # Discovery finds only names that begin so, and only enters folders that are packages.
    if all("unittest" in source for source in sources) and all(file.name.startswith("test") for file in files):
        if all(f"{folder}/__init__.py" in present for file in files for folder in file.parents[:-1]):
            return "python3 -m unittest"
        if len({file.parent for file in files}) == 1:
            return f"python3 -m unittest discover -s {shlex.quote(str(files[0].parent))}"
    return _PYTEST


def runs_tests(command: str) -> bool:
    """Tells whether the last thing that a command does looks like running a test suite."""
    last = re.split(r"&&|;|\n", command.strip())[-1].strip()
    return bool(_RUNNER.search(last)) and not last.startswith(("test ", "[", "grep ", "! "))
