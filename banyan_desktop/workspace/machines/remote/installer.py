"""Puts the worker into its folder on a machine. It is sent as text, and needs only Python's standard library."""

import base64
import io
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

# The exit code that asks for an archive with pip in it.
NEEDS_PIP = 66
_PIP = "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module('pip', run_name='__main__')"


def install(archive: str, pins: dict[str, str], version: str) -> None:
    home = Path(sys.argv[1])
    code, libraries = home / "code", home / "libraries"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "version").unlink(missing_ok=True)
    shutil.rmtree(code, ignore_errors=True)
    zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(code)
    was_python = (home / "python").exists() and (home / "python").read_text() == sys.executable
    if not was_python or not _has(pins, [str(libraries)]):
        shutil.rmtree(libraries, ignore_errors=True)
    if not libraries.exists() and not _has(pins, sys.path):
        if not (code / "pip").exists():
            sys.exit(NEEDS_PIP)
        options = ["--quiet", "--disable-pip-version-check", "--no-cache-dir", "--only-binary=:all:"]
        wanted = [f"{name}=={pin}" for name, pin in pins.items()]
        pip = [sys.executable, "-I", "-c", _PIP, str(code), "install", *options, "--target", str(libraries), *wanted]
        if failure := subprocess.run(pip, stdin=subprocess.DEVNULL).returncode:
            sys.exit(failure)
    shutil.copy(code / "banyan_desktop/workspace/machines/remote/start.py", home)
    (home / "python").write_text(sys.executable)
    (home / "version").write_text(version)


def _has(pins: dict[str, str], folders: list[str]) -> bool:
    return all(
        [one.version for one in metadata.distributions(name=name, path=folders)][:1] == [pin]
        for name, pin in pins.items()
    )
