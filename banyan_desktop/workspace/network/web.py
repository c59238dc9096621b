"""Fetches one web page. The address that was checked is the one connected to, and no redirect is followed here."""

import asyncio
import ipaddress
import socket
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

import httpx2

from banyan_desktop import __version__
from banyan_desktop.errors import BanyanError
from banyan_desktop.settings.formats.encodings import decode
from banyan_desktop.settings.formats.html import html_to_markdown
from banyan_desktop.workspace.commands.shell import in_thread

MAX_BYTES = 2 * 1024**2
MAX_ADDRESS = 4000
SECONDS = 30

# The memory node knows an agent's fetch by this, and refuses it.
USER_AGENT = f"banyan-desktop/{__version__}"
_HEADERS = {"User-Agent": USER_AGENT, "Accept-Encoding": "identity"}
_TEXTUAL = ("text/", "json", "/xml", "+xml", "javascript", "yaml", "toml")
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


class WebError(BanyanError):
    pass


@dataclass(frozen=True)
class Redirect:
    address: str


def normalise_address(address: str) -> str:
    """Returns an address as it will be requested, so that a person approves the host that is really meant."""
    try:
        url = httpx2.URL(address.strip())
    except (httpx2.InvalidURL, ValueError) as error:
        raise WebError(f"That is not a web address: {error}.") from error
    if url.scheme not in ("http", "https") or not url.raw_host or url.userinfo or len(address) > MAX_ADDRESS:
        raise WebError(f"Give an http or https address of up to {MAX_ADDRESS:,} characters, with no user or password.")
    return str(url.copy_with(host=url.raw_host.decode().rstrip("."), fragment=None))


async def fetch(
    address: str, private_hosts: Collection[str], seconds: float, headers: Mapping[str, str] | None = None
) -> str | Redirect:
    url = httpx2.URL(address)
    try:
        async with (
            asyncio.timeout(min(seconds, SECONDS)),
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=None) as client,
        ):
            response = await _connect(client, url, await _resolve_allowed(url, private_hosts))
            if response.has_redirect_location:
                return Redirect(normalise_address(str(url.join(response.headers["location"]))))
            kind = response.headers.get("content-type", "text/plain").lower()
            if not response.is_success:
                raise WebError(f"{url.host} answered with HTTP {response.status_code}.")
            if not any(part in kind for part in _TEXTUAL):
                raise WebError(f"That address has {kind[:80]}, which is not text.")
            data = bytearray()
            async for chunk in response.aiter_bytes():
                data += chunk[: MAX_BYTES + 1]
                if len(data) > MAX_BYTES:
                    break
    except TimeoutError as error:
        raise WebError(f"{url.host} did not send the page within {min(seconds, SECONDS):g} seconds.") from error
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        raise WebError(f"{url.host} cannot be reached: {error}") from error
    text = data[:MAX_BYTES].decode(response.encoding or "utf-8", errors="replace")
    # A stray byte, or a cut inside the last character, does not make it another encoding.
    if not response.charset_encoding and 2 * text.count("\ufffd") > len(text) - len(text.encode("ascii", "ignore")):
        with suppress(UnicodeDecodeError):
            text = await in_thread(lambda: decode(bytes(data)))
    text = await in_thread(lambda: html_to_markdown(text)) if "html" in kind else text
    if len(data) > MAX_BYTES:
        text += f"\n[The page goes on beyond the limit of {MAX_BYTES // 1024**2} MB.]"
    return text


async def _resolve_allowed(url: httpx2.URL, private_hosts: Collection[str]) -> list[str]:
    host = url.raw_host.decode()
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not ({host, url.netloc.decode()} & set(private_hosts) or all(map(_is_public, addresses))):
        raise WebError(f"{url.netloc.decode()} is a private address. The user can allow it in Settings, under Running.")
    return addresses


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


async def _connect(client: httpx2.AsyncClient, url: httpx2.URL, addresses: list[str]) -> httpx2.Response:
    request = client.build_request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers={**_HEADERS, "Host": url.netloc.decode()},
        extensions={"sni_hostname": url.raw_host.decode()},
    )
    try:
        return await client.send(request, stream=True)
    except httpx2.ConnectError:
        if len(addresses) < 2:
            raise
    return await _connect(client, url, addresses[1:])
