"""Installs, examines, starts and removes the worker on a machine.

Each is a script for `sh` on standard input, since SSH would split a command line once more than `env` does.
"""

import base64
import hashlib
import io
import re
import shlex
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

import banyan_desktop
from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.machines import MAX_SLOTS, Machine
from banyan_desktop.workspace.machines.remote import installer

_PACKAGE = Path(banyan_desktop.__file__).parent
_SENT = ("__init__.py", "errors.py", "text.py", "settings/**/*.py", "store/**/*.py", "workspace/**/*.py")
_LIBRARIES = (
    *("dask", "distributed", "msgpack", "psutil", "filelock", "pathspec", "chardet", "cryptography"),
    *("tree-sitter", "tree-sitter-bash", "pyyaml"),
)
_OTHER_VERSION, _NOT_REMOVED = 65, 67
_INSTALL_SECONDS, _ANSWER_SECONDS = 900, 30
# Each worker holds a shared lock on the folder, and ends when the file `python` is gone.
_WAIT_FOR_WORKERS = (
    f"import fcntl, os, signal, sys; signal.alarm({_ANSWER_SECONDS}); "
    "fcntl.flock(os.open(sys.argv[1], os.O_RDONLY), fcntl.LOCK_EX)"
)


class MachineError(ConfigurationError):
    state = "unreachable"


class OutdatedMachineError(MachineError):
    state = "outdated"


class NoSandboxError(MachineError):
    state = "no_sandbox"


class Launch(NamedTuple):
    command: list[str]
    variables: Mapping[str, str]


class MachineFacts(BaseModel):
    cores: int = Field(ge=1, le=MAX_SLOTS)
    system: str = Field(max_length=100)
    toolchains: dict[str, str]
    # Why it has no sandbox.
    problem: str


def install(name: str, machine: Machine, launch: Launch) -> None:
    """Sends the worker's code, and has its libraries installed unless a Python there has them."""
    pythons = shlex.join([sys.executable, "python3", *(f"python3.{minor}" for minor in range(15, 10, -1))])
    pins = {library: metadata.version(library) for library in _LIBRARIES}
    for with_pip in (False, True):
        script = f"""command -v git >/dev/null || {{ echo "It needs git." >&2; exit 1; }}
for python in {pythons}; do
"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null 2>/dev/null || continue
exec "$python" -I - "$home" <<'END_OF_INSTALLER'
{Path(installer.__file__).read_text(encoding="utf-8")}
install("{_build_archive(with_pip)}", {pins!r}, "{worker_version()}")
END_OF_INSTALLER
done
echo "It needs Python 3.11 or later." >&2; exit 1"""
        done = _run(name, machine, script, launch, _INSTALL_SECONDS)
        if done.returncode != installer.NEEDS_PIP:
            break
    if done.returncode:
        raise MachineError(f"The worker cannot be installed on {name}. {_last_words(done.returncode, done.stderr)}")


def examine(name: str, machine: Machine, launch: Launch) -> MachineFacts:
    """Returns what a machine has, or raises why it cannot be used."""
    done = _run(name, machine, _start("describe"), launch, _ANSWER_SECONDS)
    try:
        facts = MachineFacts.model_validate_json(done.stdout.strip().rpartition(b"\n")[2])
    except ValidationError:
        raise explain_failure(name, done.returncode, done.stderr) from None
    if facts.problem:
        raise NoSandboxError(f"{name} has no sandbox, so no command may run on it. {facts.problem}")
    return facts


def uninstall(name: str, machine: Machine, launch: Launch) -> None:
    """Deletes the worker's folder, once the workers that write in it have ended."""
    script = f"""python=$(cat "$home/python" 2>/dev/null)
rm -f "$home/version" "$home/python"
"$python" -I -c '{_WAIT_FOR_WORKERS}' "$home" </dev/null 2>/dev/null
chmod -R u+rwX "$home" 2>/dev/null
rm -rf "$home" || exit {_NOT_REMOVED}
rmdir "${{home%/*}}" 2>/dev/null; exit 0"""
    done = _run(name, machine, script, launch, _INSTALL_SECONDS)
    if done.returncode == _NOT_REMOVED:
        raise MachineError(f"The worker cannot be removed from {name}. {_last_words(done.returncode, done.stderr)}")
    if done.returncode:
        raise explain_failure(name, done.returncode, done.stderr)


def list_cluster_hosts(name: str, machine: Machine, launch: Launch) -> dict[str, int]:
    """Returns the threads on each host of an existing cluster. `launch` is its bridge, with no host named."""
    done = _run(name, machine, "", launch, _ANSWER_SECONDS)
    try:
        return TypeAdapter(dict[str, int]).validate_json(done.stdout)
    except ValidationError:
        raise explain_failure(name, done.returncode, done.stderr) from None


def build_start_script(machine: Machine, worker: str, silence: float) -> bytes:
    return _in_home(machine, _start(f"serve {worker} {machine.width} {silence}"))


def explain_failure(name: str, exit_code: int | None, errors: bytes) -> MachineError:
    if exit_code == _OTHER_VERSION:
        found = re.search(rb"Worker: ([\w.+-]{1,60})\s*\Z", errors)
        has = f"the worker {found[1].decode()}" if found else "no worker"
        return OutdatedMachineError(
            f"{name} has {has}, and this Banyan needs {worker_version()}. "
            f"Update it in Settings, or with “banyan machine update {name}”."
        )
    return MachineError(f"{name} cannot be reached. {_last_words(exit_code, errors)}")


@cache
def worker_version() -> str:
    code = hashlib.sha256(metadata.version("distributed").encode())
    for path in _list_sources():
        code.update(path.read_bytes())
    return f"{banyan_desktop.__version__}+{code.hexdigest()[:8]}"


def _start(arguments: str) -> str:
    return f"""found=$(cat "$home/version" 2>/dev/null)
[ "$found" = {worker_version()} ] || {{ echo "Worker: $found" >&2; exit {_OTHER_VERSION}; }}
cd "$home" && exec "$(cat python)" -I start.py {arguments}; exit 1"""


def _in_home(machine: Machine, script: str) -> bytes:
    # In braces, so that the shell has read all of it before any of it runs.
    return f'{{ home="${{XDG_CACHE_HOME:-$HOME/.cache}}/banyan-worker/{machine.id}"\n{script}\n}}\n'.encode()


def _run(
    name: str, machine: Machine, script: str, launch: Launch, seconds: float
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            launch.command,
            input=_in_home(machine, script),
            env=launch.variables,
            capture_output=True,
            timeout=seconds,
            # With no terminal, SSH fails where it would ask for a password.
            start_new_session=True,
        )
    except subprocess.TimeoutExpired as error:
        raise MachineError(f"{name} did not answer within {seconds:g} seconds.") from error
    except OSError as error:
        raise MachineError(f"{name} cannot be reached. “{launch.command[0]}”: {error.strerror}.") from error


def _last_words(exit_code: int | None, errors: bytes) -> str:
    return errors.decode(errors="replace").strip()[-600:] or f"Its command ended with exit code {exit_code}."


def _list_sources() -> list[Path]:
    return sorted(path for pattern in _SENT for path in _PACKAGE.glob(pattern))


def _build_archive(with_pip: bool) -> str:
    files = {path: path.relative_to(_PACKAGE.parent) for path in _list_sources()}
    if with_pip and (spec := util.find_spec("pip")) and spec.origin:
        pip = Path(spec.origin).parent
        files |= {
            path: path.relative_to(pip.parent) for path in pip.rglob("*.*") if path.suffix not in (".pyc", ".exe")
        }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path, name in files.items():
            archive.write(path, name)
    return base64.b64encode(buffer.getvalue()).decode()
