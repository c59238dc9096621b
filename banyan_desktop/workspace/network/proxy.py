"""Carries a sandbox's connections to the hosts and ports that it was given, and to no others."""

import asyncio
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_address
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

from banyan_desktop.workspace.network.registries import Address, Registries, address_of, basic

if TYPE_CHECKING:
    from banyan_desktop.workspace.network.certificates import ProxyAuthority

# Inside a sandbox's own network. It is below the ports that the system hands out, and no common server uses it.
PROXY_PORT = 28761
MAX_CONNECTIONS = 256
_CONNECT_SECONDS = 60
_HOST = re.compile(r"[a-z0-9_.:-]+")
_DROPPED = (b"proxy-", b"connection:", b"keep-alive:", b"host:")


class _Stream(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter


class _Refused(Exception):
    pass


@dataclass(frozen=True)
class NetworkAllowance:
    """What one sandbox may reach."""

    registries: bool = False
    # Names, or `*.name` for all below one. A name may have a port.
    domains: Collection[str] = ()
    ports: Collection[int] = ()
    # Ports that lead nowhere. They only show that a command tries them.
    watched_ports: Collection[int] = ()
    # For a sandbox that shares the computer's network, and needs the proxy only for what that adds.
    everything: bool = False


@dataclass
class Traffic:
    """What the proxy has seen since this was last cleared."""

    connections: int = 0
    refused: list[str] = field(default_factory=list)
    tried_ports: list[int] = field(default_factory=list)

    def clear(self) -> None:
        self.connections, self.refused, self.tried_ports = 0, [], []


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost"


class Proxy:
    def __init__(
        self, registries: Registries, allowance: NetworkAllowance, authority: "ProxyAuthority | None", traffic: Traffic
    ) -> None:
        self._registries, self._allowance, self._authority, self._traffic = registries, allowance, authority, traffic
        self._servers: list[asyncio.Server] = []
        self._open: set[asyncio.Task[None]] = set()
        hosts = registries.hosts if allowance.registries else ()
        # Tools go round a proxy for the loopback, so a mirror there gets its own port inside.
        self._mirrors = {port: host for host, port in hosts if is_loopback(host)}

    @property
    def ports(self) -> list[int]:
        """Lists the ports to listen on inside the sandbox."""
        allowance = self._allowance
        own = [PROXY_PORT] if allowance.registries or allowance.domains else []
        return list(dict.fromkeys([*own, *allowance.ports, *self._mirrors, *allowance.watched_ports]))

    async def serve(self, listener: socket.socket, *, forwards: bool) -> None:
        """Answers on a socket: as an HTTP proxy, or with `forwards` as the user's own port of the same number."""
        answer = partial(self._forward, listener.getsockname()[1]) if forwards else self._proxy_request
        self._servers.append(await asyncio.start_server(partial(self._accept, answer), sock=listener))

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        for connection in self._open:
            connection.cancel()
        await asyncio.gather(*self._open, return_exceptions=True)

    def _accept(
        self, answer: Callable[[_Stream], Awaitable[None]], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        async def run() -> None:
            try:
                await answer(_Stream(reader, writer))
            except _Refused as refusal:
                writer.write(_response(403, str(refusal)))
            except (OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
                pass

        if len(self._open) >= MAX_CONNECTIONS:
            writer.close()
            return
        self._open.add(connection := asyncio.create_task(run()))
        connection.add_done_callback(self._open.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _forward(self, port: int, client: _Stream) -> None:
        if port in self._allowance.watched_ports:
            self._traffic.tried_ports.append(port)
            return
        address = self._mirrors.get(port, "localhost"), port
        if port in self._mirrors:
            self._traffic.connections += 1
        if port not in self._mirrors or address not in self._registries.credentials:
            await _pipe(client, _Stream(*await asyncio.open_connection(*address)))
            return
        is_secure = address in self._registries.secure
        if is_secure and self._authority:
            await client.writer.start_tls(self._authority.server_context(address[0]))
        await self._relay(client, await _read_head(client), address, is_secure=is_secure)

    async def _proxy_request(self, client: _Stream) -> None:
        head = await _read_head(client)
        method, target, _ = head[0].decode("ascii").split(" ")
        address = address_of(f"https://{target}" if method == "CONNECT" else target)
        if not self._allows(address):
            self._traffic.refused.append(address[0])
            raise _Refused(f"The sandbox may not reach {address[0]}.")
        self._traffic.connections += 1
        if method != "CONNECT":
            await self._relay(client, head, address, is_secure=False)
        elif self._authority and self._credentials(address):
            client.writer.write(_response(200))
            await client.writer.start_tls(self._authority.server_context(address[0]))
            await self._relay(client, await _read_head(client), address, is_secure=True)
        elif server := await self._connect(client, address, "https"):
            client.writer.write(_response(200))
            await _pipe(client, server)

    def _allows(self, address: Address) -> bool:
        (host, port), allowance = address, self._allowance
        if not _HOST.fullmatch(host):
            return False
        names = {host, *(f"*{host[dot.start() :]}" for dot in re.finditer(r"\.", host))}
        is_given = any(name in allowance.domains or f"{name}:{port}" in allowance.domains for name in names)
        return is_given or allowance.everything or (allowance.registries and address in self._registries.hosts)

    def _credentials(self, address: Address) -> str | None:
        is_registry = self._allowance.registries and address in self._registries.hosts
        return self._registries.credentials.get(address) if is_registry else None

    async def _relay(self, client: _Stream, head: list[bytes], address: Address, *, is_secure: bool) -> None:
        """Sends one request on. The connection then ends, so that each request is looked at."""
        method, target, version = head[0].decode("ascii").split(" ")
        scheme, usual_port = ("https", 443) if is_secure else ("http", 80)
        host = f"[{address[0]}]" if ":" in address[0] else address[0]
        if address[1] != usual_port:
            host += f":{address[1]}"
        path = re.sub(r"^\w+://[^/]*", "", target) or "/"
        headers = [line for line in head[1:] if not line.lower().startswith(_DROPPED)]
        added = [f"Host: {host}", "Connection: close"]
        # Only for reading, so that nothing is published in the user's name, and never less securely than they chose.
        is_safe = method in ("GET", "HEAD") and (is_secure or address not in self._registries.secure)
        if is_safe and (credentials := self._credentials(address)):
            headers = [line for line in headers if not line.lower().startswith(b"authorization:")]
            added.append(f"Authorization: {credentials}")
        if not is_secure and (proxy := self._find_upstream_proxy(address, scheme)):
            path, added = f"http://{host}{path}", added + _proxy_login(proxy)
        if not (server := await self._connect(client, address, scheme)):
            return
        if is_secure and self._authority:
            try:
                await server.writer.start_tls(self._authority.client_context, server_hostname=address[0])
            except ssl.SSLError as error:
                client.writer.write(_response(502, f"{address[0]} cannot be trusted: {error}"))
                return
        lines = [f"{method} {path} {version}".encode(), *map(str.encode, added), *headers]
        server.writer.write(b"\r\n".join(lines) + b"\r\n\r\n")
        await _pipe(client, server)

    async def _connect(self, client: _Stream, address: Address, scheme: str) -> _Stream | None:
        """Connects to a host, or to the user's proxy for it. None once the client has been told of a failure."""
        proxy = self._find_upstream_proxy(address, scheme)
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                is_secure = bool(proxy and proxy.startswith("https:"))
                first_hop = address_of(proxy) if proxy else address
                server = _Stream(*await asyncio.open_connection(*first_hop, ssl=is_secure or None))
                if proxy and scheme == "https":
                    await _tunnel(server, address, proxy)
        except (OSError, asyncio.IncompleteReadError) as error:
            client.writer.write(_response(502, f"{address[0]} cannot be reached: {str(error) or 'it took too long'}"))
            return None
        # The memory node would take such a connection for one of the user's own programs.
        is_local = not proxy and is_loopback(server.writer.get_extra_info("peername")[0])
        if is_local and self._allowance.everything and address not in self._registries.hosts:
            server.writer.close()
            raise _Refused("Reach this computer's own servers without the proxy.")
        return server

    def _find_upstream_proxy(self, address: Address, scheme: str) -> str | None:
        proxies = self._registries.proxies
        proxy = proxies.get(scheme) or proxies.get("http")
        if not proxy or is_loopback(address[0]) or _is_exempt(address, proxies.get("no", "")):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def proxy_variables(port: int) -> dict[str, str]:
    """Returns the variables that send each tool through a proxy on the loopback."""
    url, local = f"http://127.0.0.1:{port}", "localhost,127.0.0.1,::1"
    names = ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY")
    java = [f"-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={port}" for scheme in ("http", "https")]
    return dict.fromkeys(names, url) | {
        "no_proxy": local,
        "NO_PROXY": local,
        "NODE_USE_ENV_PROXY": "1",
        "JAVA_TOOL_OPTIONS": " ".join([*java, "-Daether.connector.http.useSystemProperties=true"]),
    }


def _is_exempt(address: Address, no_proxy: str) -> bool:
    """Tells whether a `no_proxy` list names a host or a domain above it, with its port or with none."""
    host, port = address
    names = [name.strip().lstrip("*.").lower() for name in no_proxy.split(",")]
    suffixes = tuple(f".{name}" for name in names if name)
    return no_proxy == "*" or f".{host}".endswith(suffixes) or f".{host}:{port}".endswith(suffixes)


async def _tunnel(server: _Stream, address: Address, proxy: str) -> None:
    target = f"{address[0]}:{address[1]}"
    lines = [f"CONNECT {target} HTTP/1.1", f"Host: {target}", *_proxy_login(proxy), "", ""]
    server.writer.write("\r\n".join(lines).encode())
    status = (await _read_head(server))[0].decode(errors="replace")
    if " 200" not in status:
        server.writer.close()
        raise OSError(f"your proxy answered {status.partition(' ')[2]}")


def _proxy_login(proxy: str) -> list[str]:
    parts = urlsplit(proxy)
    if not parts.username:
        return []
    return [f"Proxy-Authorization: {basic(unquote(parts.username), unquote(parts.password or ''))}"]


async def _read_head(stream: _Stream) -> list[bytes]:
    return (await stream.reader.readuntil(b"\r\n\r\n")).rstrip(b"\r\n").splitlines() or [b""]


def _response(status: int, text: str = "") -> bytes:
    if status == 200:
        return b"HTTP/1.1 200 Connected\r\n\r\n"
    body = f"{text}\n".encode(errors="replace")
    reason = "Forbidden" if status == 403 else "Bad Gateway"
    return f"HTTP/1.1 {status} {reason}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n".encode() + body


async def _pipe(client: _Stream, server: _Stream) -> None:
    """Copies both ways until the server has finished."""
    sending = asyncio.create_task(_copy(client.reader, server.writer))
    try:
        await _copy(server.reader, client.writer)
    finally:
        sending.cancel()
        server.writer.close()


async def _copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await source.read(1 << 16):
            target.write(data)
            await target.drain()
        if target.can_write_eof():
            target.write_eof()
