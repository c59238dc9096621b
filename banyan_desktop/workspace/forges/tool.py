"""Runs a forge's tool with no terminal, outside any project, so that it never asks or reads a project's settings."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from banyan_desktop.errors import BanyanError

_SECONDS = 120
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GLAB_CHECK_UPDATE": "false", "NO_COLOR": "1"}


class ForgeError(BanyanError):
    pass


def run_tool(*command: str, stdin: str = "") -> str:
    try:
        with tempfile.TemporaryDirectory() as empty:
            done = subprocess.run(
                command,
                input=stdin.encode(errors="replace"),
                capture_output=True,
                cwd=empty,
                env=os.environ | _QUIET,
                timeout=_SECONDS,
                start_new_session=True,
            )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ForgeError(f"{command[0]} could not be run, or did not answer within {_SECONDS} seconds.") from error
    if done.returncode:
        raise ForgeError(f"{command[0]} said: {done.stderr.decode(errors='replace').strip()[-500:]}")
    return done.stdout.decode(errors="replace")


def ask_tool(*command: str) -> Any:
    return json.loads(run_tool(*command))


def is_signed_in(tool: str, host: str) -> bool:
    try:
        run_tool(tool, "auth", "status", "--hostname", host)
    except ForgeError:
        return False
    return True


def find_address(text: str) -> str:
    """Returns the last web address in a tool's words, or nothing."""
    return str(next(reversed(re.findall(r"https?://[^\s\"']+", text)), ""))


@contextmanager
def explaining_odd_answers() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ForgeError(f"The forge's answer could not be read ({error!r}).") from error
