"""Takes the PATH, and the variables of toolchains and keys, from the user's shell. An icon or a timer gives none."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Collection
from contextlib import suppress

from banyan_desktop.settings.variables import toolchain_variables

PATIENCE_SECONDS = 5.0
_MARK = "BANYAN_PATH_FOLLOWS"


class LoginPath:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._problem: str | None = None
        self._variables: dict[str, str] = {}

    def adopt(self, keys: Collection[str] = ()) -> str:
        """Adds the login shell's environment to this process's, with the variables named in `keys`.

        The shell is run only the first time. Blocks. Returns any problem.
        """
        with self._lock:
            if self._problem is None:
                self._problem = _adopt(self._variables) if sys.platform != "win32" else ""
            for name in self._variables.keys() & keys:
                os.environ.setdefault(name, self._variables[name])
            return self._problem


def _adopt(variables: dict[str, str]) -> str:
    """Puts all of the shell's variables into `variables`, and adopts those of toolchains. Returns any problem."""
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
    variables |= dict(entry.split("=", 1) for entry in found[2].split("\0")[:-1] if "=" in entry)
    for name, value in toolchain_variables(variables).items():
        # Banyan has already found its own folders by the XDG variables.
        if not name.startswith("XDG_"):
            os.environ.setdefault(name, value)
    return ""
