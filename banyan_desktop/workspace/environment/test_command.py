"""Finds the command with which a project tests itself, by rule."""

import re
from collections.abc import Sequence
from contextlib import suppress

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
_PYTEST_CONFIGS = ("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt")


def find_test_command(files: Files, paths: Sequence[str]) -> str | None:
    present = set(paths)

    def text(path: str) -> str:
        with suppress(FileError):
            return files.read(path) if path in present else ""
        return ""

    if re.search(r'"test"\s*:\s*"(?!echo )', text("package.json")):
        if "pnpm-lock.yaml" in present:
            return "pnpm test"
        return "yarn test" if "yarn.lock" in present else "npm test"
    if tests := [path for path in paths if re.search(r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$", path)]:
        configured = present & {"pytest.ini", "conftest.py"} or any("pytest" in text(path) for path in _PYTEST_CONFIGS)
        if "manage.py" in present and not configured:
            return "python3 manage.py test"
        sources = [text(path) for path in tests[:20]]
        if configured or any("pytest" in source or "unittest" not in source for source in sources):
            return "python3 -m pytest -q"
        folder = tests[0].rpartition("/")[0]
        # Discovery only enters folders that are packages.
        start = "" if not folder or f"{folder}/__init__.py" in present else f" discover -s {folder}"
        if re.fullmatch(r"[\w/-]*", folder):
            return f"python3 -m unittest{start}"
    if known := next((command for name, command in _BY_FILE.items() if name in present), None):
        return known
    if target := re.search(r"^(test|check):", text("Makefile"), re.MULTILINE):
        return f"make {target[1]}"
    return _CMAKE if re.search(r"enable_testing|include\s*\(\s*CTest", text("CMakeLists.txt"), re.I) else None


def runs_tests(command: str) -> bool:
    """Tells whether the last thing that a command does looks like running a test suite."""
    last = re.split(r"&&|;|\n", command.strip())[-1].strip()
    return bool(_RUNNER.search(last)) and not last.startswith(("test ", "[", "grep ", "! "))
