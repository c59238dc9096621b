"""Picks the way in, and imports only that one."""

import io
import sys

from banyan_desktop import __version__


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Stored text may hold characters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        print(f"banyan {__version__}")
    elif arguments == ["mcp"]:
        mcp()
    else:
        from banyan_desktop.cli.main import run

        sys.exit(run(arguments, open_window=_open_window, serve_mcp=mcp))


def window() -> None:
    from banyan_desktop.cli.main import run

    sys.exit(run(sys.argv[1:], open_window=_open_window, serve_mcp=mcp))


def mcp() -> None:
    from banyan_desktop.node.stdio import serve

    sys.exit(serve())


def _open_window(folder: str | None) -> int:
    from banyan_desktop.ui.launch import launch

    return launch(folder)
