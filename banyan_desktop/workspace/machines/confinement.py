"""Builds the commands that start Dask here, in a sandbox which shows only Python and this package."""

import os
import sys
import sysconfig
from importlib import util
from pathlib import Path

import banyan_desktop
from banyan_desktop.settings.machines import ClusterHost
from banyan_desktop.workspace.machines.installation import Launch, MachineError
from banyan_desktop.workspace.sandbox.confinement import Layout, Mount, Sandbox
from banyan_desktop.workspace.sandbox.paths import is_system, is_within_any

_START = """import sys; sys.path += sys.argv.pop(1).split(":")
from banyan_desktop.workspace.machines.dask.%s import main; main()"""
_PARTS_OF_PYTHON = ("bin", "lib", "lib64")


def confine_coordinator(sandbox: Sandbox, data_folder: Path) -> Launch:
    return _confine(sandbox, data_folder, "coordinator", [], network=False)


def confine_bridge(sandbox: Sandbox, data_folder: Path, address: str, cluster: ClusterHost) -> Launch:
    files = [path and os.path.realpath(path) for path in (cluster.authority, cluster.certificate, cluster.key)]
    launch = _confine(sandbox, data_folder, "bridge", [*filter(None, files)], network=True)
    return launch._replace(command=[*launch.command, address, cluster.host, *files])


def _confine(sandbox: Sandbox, data_folder: Path, module: str, files: list[str], *, network: bool) -> Launch:
    if not sandbox.working:
        raise MachineError(f"Other machines can be used only from a computer that has a sandbox. {sandbox.problem}")
    package = os.path.realpath(Path(banyan_desktop.__file__).parent)
    dask = util.find_spec("distributed")
    found = [sysconfig.get_path("purelib"), *([str(Path(dask.origin).parents[1])] if dask and dask.origin else [])]
    libraries = list(dict.fromkeys(map(os.path.realpath, found)))
    own_python = [os.path.realpath(f"{sys.base_prefix}/{part}") for part in _PARTS_OF_PYTHON]
    shown = [*files, package, *libraries, *own_python, python := os.path.realpath(sys.executable)]
    mounts = [Mount("/tmp", ()), *(Mount(path, (path,)) for path in shown if not is_system(path))]
    if is_system(str(data_folder)) or is_within_any(str(data_folder), shown):
        mounts.append(Mount(str(data_folder), ()))
    prefix = sandbox.prefix(Layout("/tmp", data_folder, mounts, {}, {}), network=network, writes=True)
    imports = ":".join([os.path.dirname(package), *libraries])
    variables = {"PATH": os.environ.get("PATH", os.defpath), "HOME": "/tmp", "LANG": "C.UTF-8"}
    return Launch([*prefix, python, "-I", "-S", "-W", "ignore", "-c", _START % module, imports], variables)
