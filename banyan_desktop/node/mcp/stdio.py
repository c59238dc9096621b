"""MCP over stdio. Stdout carries the protocol alone, and the server ends, with all it started, when stdin closes."""

import sys
from contextlib import closing

from mcp.server.mcpserver import Context

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import BanyanError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.node.mcp.tools import build_server

_INTERRUPTED = 130


def _caller(context: Context, client: str) -> Caller:
    """Returns the caller that grants go by: `client`, or else the name that the other side gives."""
    hello = context.session.client_params
    return Caller.client(client or (str(hello.client_info.name) if hello else "mcp"))


def serve(client: str = "") -> int:
    try:
        with closing(Banyan().memory) as memory:
            notice = memory.embedder_info().notice
            print("Banyan memory is serving MCP on stdio.", notice, "Client configuration:", file=sys.stderr)
            print(memory.mcp_configuration(), file=sys.stderr, flush=True)
            memory.start_background()
            build_server(lambda context, _: (memory.as_caller(_caller(context, client)), "")).run("stdio")
    except BanyanError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
