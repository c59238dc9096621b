"""The slow half of `packaging/setup`, on the standard library alone.

Every step may be repeated, and the stamp is written last, so an interrupted set-up is finished by the next one.
pip never resolves dependencies here: that is what keeps CUDA out.
"""

import fcntl
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"

TORCH = "torch==2.13.0"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"

PROGRAMS = {"git": "git", "bwrap": "bubblewrap"}
# The tests run the window on a desktop of their own, and check small projects with Make and npm.
TEST_PROGRAMS = {
    "Xvfb": "xvfb",
    "chromium": "chromium",
    "dbus-daemon": "dbus",
    "dunst": "dunst",
    "gnome-keyring-daemon": "gnome-keyring",
    "make": "make",
    "npm": "npm",
    "openbox": "openbox",
    "trayer": "trayer",
    "xdotool": "xdotool",
}
# Other people's servers and agents, which the tests talk to.
TEST_PEERS = {
    "oidc-provider": "9.16.1",
    "@modelcontextprotocol/server-everything": "2026.8.31",
    "@modelcontextprotocol/server-filesystem": "2026.8.31",
    "opencode-linux-x64-baseline": "1.19.5",
}
# A language server. It is kept off the PATH, so that only the test that wants it waits for it.
TEST_LANGUAGE_SERVER = "ty==1.5.0"
# Qt needs these, and llama.cpp the first.
LIBRARIES = (
    "libgomp1",
    "libegl1",
    "libgl1",
    "libglib2.0-0",
    "libdbus-1-3",
    "libfontconfig1",
    "libxkbcommon-x11-0",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-image0",
    "libxcb-keysyms1",
    "libxcb-randr0",
    "libxcb-render-util0",
    "libxcb-shape0",
    "libxcb-xkb1",
)


class SetupError(Exception):
    pass


def main(stamp: Path, inputs: str) -> None:
    with open(__file__) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another set-up of this checkout.")
            fcntl.flock(lock, fcntl.LOCK_EX)
            if stamp.is_file() and stamp.read_text() == inputs:
                return
        stamp.unlink(missing_ok=True)
        install_system_packages()
        make_environment()
        install_python_packages()
        stamp.write_text(inputs)
        say("Set-up is finished.")


def say(message: str) -> None:
    print(f"banyan: {message}", file=sys.stderr, flush=True)


def succeeds(*command: str | Path, silent: bool = False) -> bool:
    # Standard input belongs to the command that follows set-up.
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=silent).returncode == 0


def missing_system_packages() -> list[str]:
    listing = subprocess.run(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"],
        capture_output=True,
        text=True,
    ).stdout
    # Newer releases rename some libraries (libglib2.0-0t64) and provide the old name.
    present = {
        name
        for line in listing.splitlines()
        if line.startswith("installed ")
        for name in line.replace(",", " ").split()
    }
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    missing += [library for library in LIBRARIES if library not in present]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if not importlib.util.find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages() -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        needed = [name for program, name in PROGRAMS.items() if not shutil.which(program)]
        if needed := [name for name in needed if name != "bubblewrap" or sys.platform == "linux"]:
            say(f"Install {' and '.join(needed)} with your system's package manager.")
        return
    apt_install(missing_system_packages())


def install_test_packages() -> None:
    if not (VENV / "ty").exists():
        succeeds(sys.executable, "-m", "pip", "install", "--quiet", "--target", VENV / "ty", TEST_LANGUAGE_SERVER)
    if shutil.which("apt-get"):
        apt_install([package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)])
    # Without npm, or on a system that a package is not made for, the tests that need it are skipped.
    for name, version in TEST_PEERS.items():
        if shutil.which("npm") and not (VENV / "npm" / "node_modules" / name).exists():
            succeeds("npm", "install", "--silent", "--ignore-scripts", "--prefix", VENV / "npm", f"{name}@{version}")


def apt_install(missing: list[str]) -> None:
    if not missing:
        return
    say(f"These system packages are missing: {' '.join(missing)}")
    install = ["install", "--yes", "--no-install-recommends", *missing]
    if (as_root := permission_to_install()) is not None:
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
        # One dead source fails the update, yet the others may have all that is needed.
        succeeds(*apt, "update")
        if succeeds(*apt, *install):
            return
    say(f"Going on without them. To install them yourself: sudo apt-get {shlex.join(install)}")


def permission_to_install() -> list[str] | None:
    """What goes before a command to run it as root, or None if that is not allowed."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    if os.environ.get("CI", "").lower() not in ("", "0", "false"):
        return ["sudo", "-n"]
    if not (os.isatty(0) and os.isatty(2)):
        return None
    print("Install them with sudo apt-get? [y/N] ", end="", file=sys.stderr, flush=True)
    return ["sudo"] if sys.stdin.readline().strip().lower() in ("y", "yes") else None


def make_environment() -> None:
    # An environment's scripts name its own path, so it does not survive a move.
    made_at = VENV / "made-at"
    moved = made_at.is_file() and made_at.read_text() != str(VENV)
    probe = "import sys, pip._internal.cli.main; sys.exit(sys.version_info < (3, 11) or sys.prefix == sys.base_prefix)"
    if moved or not (PYTHON.exists() and succeeds(PYTHON, "-I", "-c", probe, silent=True)):
        say(f"Making {VENV}")
        if not succeeds(sys.executable, "-I", "-m", "venv", "--clear", VENV):
            raise SetupError("Python could not make a virtual environment; the reason is above.")
    made_at.write_text(str(VENV))
    # pip writes this file after a package's own, yet takes a package without it for installed.
    for record in VENV.glob("lib/python*/site-packages/*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)


def pip_install(*arguments: str | Path, silent: bool = False) -> bool:
    options = ["--no-deps", "--no-input", "--no-compile", "--disable-pip-version-check"]
    return succeeds(PYTHON, "-I", "-m", "pip", "install", *options, *arguments, silent=silent)


def install_python_packages() -> None:
    say("Installing Python packages. The first time takes a few minutes.")
    if not pip_install("--requirement", ROOT / "packaging" / "requirements.lock"):
        raise SetupError("pip could not install the dependencies; the reason is above.")
    say("Installing the CPU build of PyTorch.")
    if not install_torch():
        say(
            "Going on without PyTorch, so memory cannot prepare its embedding model. "
            "Run packaging/setup to try again; TORCH_INDEX_URL names another index of CPU builds."
        )
    if not pip_install("--quiet", "--no-build-isolation", "--editable", ROOT):
        raise SetupError("pip could not install Banyan itself; the reason is above.")
    # pip would compile on one core. Some packages ship files that are not meant to compile, so failures are ignored.
    # The packages' own tests, and all but a few of these models, are never imported.
    unused = "site-packages/(.+/tests?|transformers/models|torch/testing)/"
    succeeds(PYTHON, "-I", "-m", "compileall", "-q", "-j", "0", "-x", unused, VENV / "lib", silent=True)


def install_torch() -> bool:
    if sys.platform != "linux":
        return pip_install(TORCH)
    # Only a CPU build has this suffix. pip's own configuration is asked first, since it may name a mirror or a folder.
    build = f"{TORCH}+cpu"
    index = os.environ.get("TORCH_INDEX_URL") or TORCH_CPU_INDEX
    return pip_install(build, silent=True) or pip_install(build, "--index-url", index)


if __name__ == "__main__":
    try:
        if sys.argv[1] == "--for-tests":
            install_test_packages()
        else:
            main(Path(sys.argv[1]), sys.argv[2])
    except (SetupError, OSError) as error:
        say(f"Set-up stopped: {error} Run the same command again to continue.")
        sys.exit(3)
    except KeyboardInterrupt:
        say("Set-up was interrupted. Run the same command again to continue.")
        sys.exit(130)
