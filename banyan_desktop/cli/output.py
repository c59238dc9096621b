"""Prints results on standard output, and progress and errors on standard error."""

import json
import os
import sys
from datetime import datetime

from banyan_desktop.app.views.wording import visible

# For what has passed, has failed, and is not known.
MARKS = {True: "✓", False: "✗", None: "·"}


def show(text: str) -> None:
    print(_escape(text))


def show_notice(text: str) -> None:
    """Prints progress or an error on standard error."""
    print(_escape(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=datetime.isoformat))


def show_json_line(value: object) -> None:
    """Prints JSON on one line, for a program that reads as it comes."""
    print(json.dumps(value, default=datetime.isoformat), flush=True)


def show_result(as_json: bool, value: object, text: str) -> None:
    """Prints the value if `--json` was given, and otherwise the text."""
    if as_json:
        show_json(value)
    else:
        show(text)


def discard_output() -> None:
    """Sends standard output to the null device, for when its reader has gone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _escape(text: str) -> str:
    return visible(text.replace("\r\n", "\n"))
