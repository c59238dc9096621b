"""Takes the PATH and the toolchains' variables from the user's shell. A program started from an icon has neither."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from banyan_desktop.settings.variables import toolchain_variables

PATIENCE_SECONDS = 5.0
_MARK = "BANYAN_PATH_FOLLOWS"


class LoginPath:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._problem: str | None = None

    def adopt(self) -> str:
        """Adds the login shell's environment to this process's, the first time. Blocks. Returns any problem."""
        with self._lock:
            if self._problem is None:
                self._problem = _adopt() if sys.platform != "win32" else ""
            return self._problem


def _adopt() -> str:
    shell = os.environ.get("SHELL") or "/bin/sh"
    # A file, because whatever the start-up files leave running would hold a pipe open.
    with tempfile.TemporaryFile() as output:
        try:
            # Interactive too: nvm and pyenv are usually set up only there.
            process = subprocess.Popen(
                [shell, "-i", "-l", "-c", f"echo {_MARK}; /usr/bin/printenv PATH; /usr/bin/env -0"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            return f"{shell} cannot be started: {error.strerror}."
        try:
            process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            return f"{shell} took more than {PATIENCE_SECONDS:g} seconds to start."
        output.seek(0)
        found = re.search(rf"{_MARK}\n(?:\x1b\].*?\x07)*(.+)\n?((?s:.*))", os.fsdecode(output.read(1 << 20)))
    if not found:
        return f"{shell} did not print its PATH."
    login, own = found[1].split(os.pathsep), os.get_exec_path()
    # In a terminal, the PATH at hand is the user's choice, such as an activated environment.
    ordered = [*own, *login] if os.isatty(0) else [*login, *own]
    os.environ["PATH"] = os.pathsep.join(dict.fromkeys(folder for folder in ordered if os.path.isabs(folder)))
    variables = dict(entry.split("=", 1) for entry in found[2].split("\0")[:-1] if "=" in entry)
    for name, value in toolchain_variables(variables).items():
        # Banyan has already found its own folders by the XDG variables.
        if not name.startswith("XDG_"):
            os.environ.setdefault(name, value)
    return ""
