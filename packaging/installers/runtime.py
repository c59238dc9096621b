"""A folder that runs Banyan wherever it is put: a real Python, the locked libraries and the search models.

Banyan runs on `banyan-python`, whose `._pth` file makes it ignore PYTHONPATH and the user's own packages, in child
processes too. `python3` beside it is the same program with the standard library alone, for tasks on a machine that
has no other.
"""

import io
import json
import os
import shutil
import sys
import threading
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from importlib import metadata, resources
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from banyan_desktop.memory.embedding import catalog
from banyan_desktop.settings.memory import COMPARER, DEFAULT_EMBEDDER, DEFAULT_RERANKER, MULTILINGUAL_EMBEDDER
from installers import notices, trimming
from installers.project import FILES, LOCK, PREFIX, PROJECT, BuildError, run, say, write

PYTHON = "3.13"
SEARCH_MODELS: dict[catalog.Role, str] = {
    "embedder": DEFAULT_EMBEDDER,
    "second embedder": MULTILINGUAL_EMBEDDER,
    "reranker": DEFAULT_RERANKER,
}
WINDOWS = sys.platform == "win32"
# It brings PyTorch, and only prepares search models, which the packages carry ready-made.
LEFT_OUT = ("sentence-transformers",)
# Qt needs these on X11, and desktops often lack them.
_XCB_PACKAGES = ("xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm")
_XCB_LIBRARIES = ("cursor", "icccm", "image", "keysyms", "render-util", "util")
_UNUSED_STANDARD = (
    *("site-packages", "test", "idlelib", "tkinter", "turtle*", "curses", "config-*", "__pycache__", "*.orig"),
    *("_tkinter*", "_curses*", "readline*", "_test*", "_ctypes_test*", "xx*", "_xx*", "*.pdb"),
)


@dataclass(frozen=True)
class Runtime:
    root: Path

    @property
    def programs(self) -> Path:
        return self.root if WINDOWS else self.root / "bin"

    @property
    def python(self) -> Path:
        return self.programs / ("python.exe" if WINDOWS else "banyan-python")

    @property
    def standard(self) -> Path:
        return self.root / ("Lib" if WINDOWS else f"lib/python{PYTHON}")

    @property
    def packages(self) -> Path:
        return self.root / ("Lib/site-packages" if WINDOWS else "lib/banyan")


class Parts:
    """Fetched or made once, however many packages are built."""

    def __init__(self, work: Path) -> None:
        self._work = work

    @cached_property
    def desktop(self) -> Runtime:
        runtime = self.assemble("desktop", without=(), models=SEARCH_MODELS | {"comparer": COMPARER})
        say("Trying the runtime.")
        run(runtime.python, FILES / "trial.py", env=apart(self._work / "trial"))
        return runtime

    def assemble(self, name: str, *, without: Collection[str], models: dict[catalog.Role, str]) -> Runtime:
        runtime = Runtime(self._work / name)
        _copy_python(self._conda, runtime)
        say(f"Installing the locked libraries ({name}).")
        pip = [self._conda / ("python.exe" if WINDOWS else "bin/python3"), "-I", "-m", "pip", "install", "--quiet"]
        pip += ["--no-compile", "--only-binary", ":all:", "--root-user-action", "ignore", "--target", runtime.packages]
        run(*pip, "--constraint", LOCK, *requirements(without))
        run(*pip, "--no-deps", self._wheel)
        _require_locked(runtime)
        trimming.trim(runtime.packages)
        if sys.platform == "linux":
            # Three quarters of llama.cpp's wheel are for debuggers.
            for binary in runtime.packages.glob("xllamacpp/*.so"):
                run("strip", "--strip-debug", binary)
        if sys.platform == "linux" and (qt := runtime.packages / "PySide6" / "Qt" / "lib").is_dir():
            for library in _XCB_LIBRARIES:
                shutil.copy(min(self._conda.glob(f"lib/libxcb-{library}.so.?")), qt)
        say("Preparing the models.")
        catalog.prepare(models, lambda progress: None, threading.Event())
        for model in map(catalog.folder_of, models.values()):
            shutil.copytree(model, runtime.packages / "banyan_desktop" / "resources" / "models" / model.name)
        write_programs(runtime)
        notices.write_notices(runtime.root, runtime.packages, self._conda)
        # An installed package is read-only, and archives do not keep the times that bytecode is usually checked by.
        compiling = ["-m", "compileall", "-qq", "-f", "--invalidation-mode", "unchecked-hash", "-s", runtime.root]
        run(runtime.python, *compiling, runtime.standard, runtime.packages)
        return runtime

    @cached_property
    def _conda(self) -> Path:
        say(f"Fetching Python {PYTHON}.")
        folder = self._work / "conda"
        options = ["--yes", "--quiet", "--no-pyc", "--always-copy", "--override-channels", "--channel", "conda-forge"]
        if not WINDOWS:
            # OpenSSL reads its configuration from the path built into it, which must be one that only root can write.
            options += ["--relocate-prefix", PREFIX]
        extras = _XCB_PACKAGES if sys.platform == "linux" else ()
        run("micromamba", "create", *options, "--prefix", folder, f"python={PYTHON}", "pip", *extras)
        return folder

    @cached_property
    def _wheel(self) -> Path:
        run(sys.executable, "-P", "-m", "hatchling", "build", "-t", "wheel", "-d", self._work / "wheel")
        return next((self._work / "wheel").glob("*.whl"))


def requirements(without: Collection[str]) -> list[str]:
    return [line for line in PROJECT["dependencies"] if Requirement(line).name not in (*LEFT_OUT, *without)]


def _require_locked(runtime: Runtime) -> None:
    lines = [line for line in LOCK.read_text("utf-8").splitlines() if not line.startswith("#")]
    allowed = {PROJECT["name"], *(Requirement(line).name for line in lines)}
    installed = {canonicalize_name(found.name) for found in metadata.distributions(path=[str(runtime.packages)])}
    if strays := sorted(installed - allowed):
        raise BuildError(f"The lock does not hold {', '.join(strays)}. Run packaging/lock.")


def _copy_python(conda: Path, runtime: Runtime) -> None:
    unused = shutil.ignore_patterns(*_UNUSED_STANDARD)
    shutil.copytree(Runtime(conda).standard, runtime.standard, ignore=unused)
    runtime.programs.mkdir(exist_ok=True)
    if WINDOWS:
        shutil.copytree(conda / "DLLs", runtime.root / "DLLs", ignore=unused)
        for file in [conda / "python.exe", conda / "pythonw.exe", *conda.glob("*.dll")]:
            shutil.copy(file, runtime.root)
        binaries, offered = list(runtime.root.glob("DLLs/*.pyd")), conda.glob("Library/bin/*.dll")
    else:
        interpreter = Path(shutil.copy(conda / "bin" / "python3", runtime.programs))
        binaries = [interpreter, *runtime.standard.glob("lib-dynload/*.so")]
        offered = (path for pattern in ("lib/lib*.so.*", "lib/lib*.dylib") for path in conda.glob(pattern))
    # Python is linked statically there, and only mentions its shared build.
    libraries = trimming.needed(binaries, [path for path in offered if not path.name.startswith("libpython")])
    binaries += [Path(shutil.copy(library, runtime.standard.parent)) for library in libraries]
    if sys.platform == "linux":
        run("strip", "--strip-unneeded", *binaries)


def write_programs(runtime: Runtime) -> None:
    if WINDOWS:
        # pywin32 sets itself up from a .pth file, which needs site.
        write(runtime.root / f"python{PYTHON.replace('.', '')}._pth", ".\nDLLs\nLib\nimport site\n")
    else:
        for alias in (runtime.python, runtime.programs / "python"):
            alias.symlink_to("python3")
        folders = (runtime.standard, runtime.standard / "lib-dynload", runtime.packages)
        lines = [os.path.relpath(folder, runtime.programs) + "\n" for folder in folders]
        write(runtime.python.with_suffix("._pth"), "".join(lines))
    for name, entry in (PROJECT["scripts"] | PROJECT["gui-scripts"]).items():
        module, function = entry.split(":")
        code = f"import sys; sys.argv[0] = {json.dumps(name)}; from {module} import {function}; {function}()"
        if WINDOWS:
            (runtime.programs / f"{name}.exe").write_bytes(_windows_program(code, gui=name in PROJECT["gui-scripts"]))
        else:
            start = f'exec "$(dirname "$(readlink -f "$0")")/{runtime.python.name}" -c \'{code}\' "$@"'
            write(runtime.programs / name, f"#!/bin/sh\n{start}\n", executable=True)


def _windows_program(code: str, *, gui: bool) -> bytes:
    """As pip makes them: distlib's stub, the interpreter's path, and the script in a zip."""
    stub = resources.files("pip._vendor.distlib") / ("w64.exe" if gui else "t64.exe")
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", code)
    return stub.read_bytes() + b"#!<launcher_dir>\\%s.exe\n" % (b"pythonw" if gui else b"python") + script.getvalue()


def apart(home: Path) -> dict[str, str]:
    """An environment with none of the builder's data, settings or downloaded models."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("BANYAN_", "XDG_"))}
    # With onnx, a missing search model is an error.
    return kept | {"HOME": str(home), "BANYAN_HOME": str(home / "data"), "BANYAN_EMBEDDER": "onnx"}
