"""Builds the command that starts Dask's scheduler in a sandbox which shows only Python and this package."""

import os
import sys
import sysconfig
from importlib import util
from pathlib import Path

import banyan_desktop
from banyan_desktop.workspace.machines.installation import MachineError
from banyan_desktop.workspace.sandbox.confinement import Layout, Mount, Sandbox
from banyan_desktop.workspace.sandbox.paths import is_system, is_within_any

_START = """import sys; sys.path += sys.argv.pop(1).split(":")
from banyan_desktop.workspace.machines.dask.coordinator import main; main()"""
_PARTS_OF_PYTHON = ("bin", "lib", "lib64")


def confine_coordinator(sandbox: Sandbox, data_folder: Path) -> list[str]:
    if not sandbox.working:
        raise MachineError(f"Other machines can be used only from a computer that has a sandbox. {sandbox.problem}")
    package = os.path.realpath(Path(banyan_desktop.__file__).parent)
    dask = util.find_spec("distributed")
    found = [sysconfig.get_path("purelib"), *([str(Path(dask.origin).parents[1])] if dask and dask.origin else [])]
    libraries = list(dict.fromkeys(map(os.path.realpath, found)))
    own_python = [os.path.realpath(f"{sys.base_prefix}/{part}") for part in _PARTS_OF_PYTHON]
    shown = [package, *libraries, *own_python, python := os.path.realpath(sys.executable)]
    mounts = [Mount("/tmp", ()), *(Mount(path, (path,)) for path in shown if not is_system(path))]
    if is_system(str(data_folder)) or is_within_any(str(data_folder), shown):
        mounts.append(Mount(str(data_folder), ()))
    prefix = sandbox.prefix(Layout("/tmp", data_folder, mounts, {}, {}), network=False, writes=True)
    return [*prefix, python, "-I", "-S", "-W", "ignore", "-c", _START, ":".join([os.path.dirname(package), *libraries])]
