"""What every package says about the project, and the few tools that every recipe uses."""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop import __version__

ROOT = Path(__file__).resolve().parents[2]
FILES = Path(__file__).parent / "files"
LOCK = ROOT / "packaging" / "requirements.lock"
ICON = ROOT / "resources" / "icons" / "banyan.svg"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME = PROJECT["name"]
VERSION = __version__
IDENTIFIER = "app.banyan.banyan"
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
TARGET = f"{SYSTEM}-{platform.machine().lower()}"
PREFIX = f"/usr/lib/{NAME}"


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Job:
    work: Path
    fast: bool
    homepage: str
    maintainer: str


def say(message: str) -> None:
    print(f"banyan: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=env, cwd=ROOT, check=True)


def write(path: Path, text: str, *, executable: bool = False) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")
    path.chmod(0o755 if executable else 0o644)
    return path


def filled(template: str, **values: str) -> str:
    """A file from files/, with each @NAME@ replaced."""
    text = (FILES / template).read_text("utf-8")
    for name, value in ({"version": VERSION, "prefix": PREFIX} | values).items():
        text = text.replace(f"@{name.upper()}@", value)
    return text


def link_tree(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, copy_function=os.link)


def remove(folder: Path, *patterns: str) -> None:
    for path in [path for pattern in patterns for path in folder.glob(pattern)]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def draw_icon(path: Path, side: int) -> Path:
    """The suffix chooses the format: png, ico or icns."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(path)):
        raise BuildError(f"Qt could not draw {path.name}.")
    return path
