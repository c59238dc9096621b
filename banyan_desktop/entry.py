"""Picks the way in, and imports only that one.

The few command lines that must start quickly are matched exactly. All others go to the parser in `cli`.
"""

import gc
import io
import os
import sys
from typing import Any

from banyan_desktop import __version__


def main() -> None:
    _complete_socks_addresses()
    arguments = sys.argv[1:]
    if not arguments:
        sys.exit(_open_window(os.environ.get("BANYAN_WORKSPACE")))
    elif arguments == ["--version"]:
        print(f"banyan {__version__}")
    elif arguments == ["mcp"]:
        _print_settings_problems()
        _serve_mcp("")
    else:
        # At Python's own threshold of 700 new objects, collecting takes a tenth of a short command's time.
        gc.set_threshold(20_000)
        from banyan_desktop.cli.main import run

        # A terminal that cannot show a character must not fail a command that has done its work.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        sys.exit(run(arguments, open_window=_open_window, serve_mcp=_serve_mcp, serve_http=_serve_http))


def window() -> None:
    """Runs `banyan-desktop [PATH] [--hidden]`. With any other option it runs `banyan`."""
    arguments = [argument for argument in sys.argv[1:] if argument != "--hidden"]
    if len(arguments) > 1 or any(argument.startswith("-") for argument in arguments):
        main()
    else:
        _complete_socks_addresses()
        path = arguments[0] if arguments else os.environ.get("BANYAN_WORKSPACE")
        sys.exit(_open_window(path, hidden="--hidden" in sys.argv))


def mcp() -> None:
    sys.argv.insert(1, "mcp")
    main()


def _complete_socks_addresses() -> None:
    """Adds the version to a proxy's address as GNOME exports it, without which the HTTP library refuses to start."""
    for name, value in os.environ.items():
        if name.lower().endswith("_proxy") and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5", 1)


def _print_settings_problems() -> None:
    from banyan_desktop.settings.config import SettingsFile
    from banyan_desktop.settings.paths import data_folder

    for problem in SettingsFile(data_folder()).problems():
        print(problem, file=sys.stderr)


def _serve_mcp(client: str) -> None:
    from banyan_desktop.node.mcp.stdio import serve

    sys.exit(serve(client))


def _serve_http(*arguments: Any) -> None:
    from banyan_desktop.node.http.listener import serve

    serve(*arguments)


def _open_window(path: str | None, *, hidden: bool = False) -> int:
    from banyan_desktop.ui.desktop.launch import launch

    return launch(path, hidden=hidden)
