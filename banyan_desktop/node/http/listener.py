"""Opens the one listener, and serves until it is told to stop."""

import errno
import os
import signal
import socket
import ssl
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

import uvicorn

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.heap import share_one_heap
from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.node.http.application import build_application
from banyan_desktop.node.http.connections import IDLE_SECONDS, MAX_CONNECTIONS, ConnectionWatch
from banyan_desktop.settings.node import NodeSettings, is_loopback

_STOP_SECONDS = 5


def serve(banyan: Banyan, settings: NodeSettings, announce: Callable[[str], object], with_stdin: bool) -> None:
    """Serves until a signal, or `with_stdin` until standard input ends. Calls `announce` with the address."""
    if not is_loopback(settings.host) and not settings.insecure:
        met = {
            "--nid-auth all-required": settings.nid_auth == "all-required",
            "--tls-cert with --tls-key": bool(settings.tls_cert),
        }
        if missing := [option for option, is_met in met.items() if not is_met]:
            raise ConfigurationError(
                f"Other computers can reach {settings.host}, so it needs {' and '.join(missing)}. "
                "--insecure serves without."
            )
    share_one_heap()
    with ExitStack() as stack:
        sockets = _open_sockets(settings, stack)
        settings = settings.model_copy(update={"port": sockets[0].getsockname()[1]})
        memory = stack.enter_context(closing(banyan.memory))
        server = uvicorn.Server(_build_config(banyan, settings))
        received = _stop_on_signals(server)
        memory.start_background()
        threading.Thread(target=_warm_up, args=(banyan,), name="warm-up", daemon=True).start()
        if with_stdin:
            threading.Thread(target=_stop_with_stdin, args=(server,), name="stdin", daemon=True).start()
        announce(settings.url())
        server.run(sockets)
    if received:
        sys.exit(128 + received[0])


def _build_config(banyan: Banyan, settings: NodeSettings) -> uvicorn.Config:
    connections = ConnectionWatch(build_application(banyan, settings))
    config = uvicorn.Config(
        connections.answer,
        interface="asgi3",
        ssl_certfile=os.path.expanduser(settings.tls_cert) or None,
        ssl_keyfile=os.path.expanduser(settings.tls_key) or None,
        http=connections.make_protocol,  # type: ignore[arg-type]
        timeout_keep_alive=IDLE_SECONDS,
        ws="none",
        lifespan="on",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        # It refuses on reaching this number, the asking connection included.
        limit_concurrency=MAX_CONNECTIONS + 1,
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    try:
        config.load()
    except (OSError, ssl.SSLError) as error:
        raise ConfigurationError(f"The TLS certificate or its key cannot be used: {error}") from error
    return config


def _open_sockets(settings: NodeSettings, stack: ExitStack) -> list[socket.socket]:
    """Binds the host. `localhost` is both loopback addresses, or another program could take the one tried first."""
    opened: list[socket.socket] = []
    for host in ("127.0.0.1", "::1") if settings.host.lower() == "localhost" else (settings.host,):
        port = opened[0].getsockname()[1] if opened else settings.port
        try:
            listening = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", 0) == errno.EADDRINUSE:
                raise ConfigurationError(f"Port {port} is in use. Is Banyan serving already?") from error
            if opened:
                # This computer has no IPv6.
                break
            raise ConfigurationError(f"Banyan cannot listen on {host}, port {port}: {error}") from error
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        opened.append(stack.enter_context(listening))
    return opened


def _warm_up(banyan: Banyan) -> None:
    """Loads the model and the index, so that the first client does not wait for them."""
    with suppress(BanyanError):
        banyan.memory.search("warm up", k=1)


def _stop_on_signals(server: uvicorn.Server) -> list[int]:
    """Stops the server on a signal, and returns a list that collects their numbers.

    Uvicorn raises a signal again once it has stopped, which would end us before the last reads are audited.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        server.should_exit = True

    for number in (one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")):
        # One that is ignored, as under nohup, stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    return received


def _stop_with_stdin(server: uvicorn.Server) -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    server.should_exit = True
