"""Names the toolchains that a project's commands get, by asking them."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.task_workspace import Dependencies

_SECONDS = 30
# By name: the files that show that a project uses it, and the command that prints its version.
TOOLS = {
    "Python": (r".*\.py", "python3 --version"),
    "Node": (r"package\.json", "node --version"),
    "pnpm": (r"pnpm-lock\.yaml", "pnpm --version"),
    "Yarn": (r"yarn\.lock", "yarn --version"),
    "Cargo": (r"Cargo\.toml", "cargo --version"),
    "Go": (r"go\.mod", "go version"),
    "Java": (r"pom\.xml|(build|settings)\.gradle(\.kts)?", "javac -version 2>&1 | tail -n 1"),
    "CMake": (r"CMakeLists\.txt", "cmake --version"),
    "Make": (r"(GNUm|M|m)akefile", "make --version"),
    "C compiler": (r".*\.(c|cc|cpp)", "${CC:-cc} -dumpfullversion -dumpversion"),
}
_NUMBERS_THAT_MATTER = {"Python": 2, "Go": 2, "Node": 1, "Java": 1, "pnpm": 1, "Yarn": 1}


def list_used_tools(files: Sequence[str]) -> list[str]:
    return [name for name, (pattern, _) in TOOLS.items() if any(map(re.compile(pattern).fullmatch, files))]


async def read_toolchain_versions(pool: WorkspacePool, dependencies: Dependencies, commit: str) -> list[str]:
    """Asks inside the sandbox, for the tools that the project uses."""
    if not (used := list_used_tools(pool.files)):
        return []
    async with pool.workspace(dependencies) as workspace:
        await workspace.reset(commit)
        done = await workspace.shell.run(_build_script(used), _SECONDS, alone=True, here=not pool.pinned_machine)
    versions = _parse(done.output)
    if (environment := pool.host().environment) and "Python" in versions and not done.machine:
        versions["Python"] += f" (in {environment.removeprefix(f'{pool.repository.folder}/')})"
    return [f"{name} {versions[name]}" for name in used if name in versions]


def ask_versions(tools: Sequence[str]) -> dict[str, str]:
    """Asks this computer's own tools, away from any project."""
    with suppress(subprocess.TimeoutExpired):
        script = ["sh", "-c", _build_script(tools)]
        done = subprocess.run(script, cwd="/", stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
        return dict(sorted(_parse(done.stdout.decode(errors="replace")).items()))
    return {}


def find_mismatch(own: Mapping[str, str], other: Mapping[str, str]) -> str:
    """Says how another computer's tools differ in a way that could change a check's outcome."""
    for name, version in own.items():
        if name not in other:
            return f"has no {name}"
        numbers = _NUMBERS_THAT_MATTER.get(name, 0)
        if other[name].split(".")[:numbers] != version.split(".")[:numbers]:
            return f"has {name} {other[name][:20]}, and this computer has {version}"
    return ""


def _build_script(tools: Sequence[str]) -> str:
    asking = (f'echo "{name}: $({{ {TOOLS[name][1]}; }} 2>/dev/null | head -n 1)" &' for name in tools)
    return "\n".join([*asking, "wait"])


def _parse(output: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^([\w ]+): .*?(\d+\.\d[\d.]*)", output))
