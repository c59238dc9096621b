"""A server and the secrets for it. Whatever the server says passes through `quote`, so that none reaches a message."""

import ipaddress
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.connections import IDLE_SECONDS, PRESETS, Connection, find_service
from banyan_desktop.settings.headers import list_secret_values
from banyan_desktop.settings.node import is_loopback
from banyan_desktop.settings.redaction import mask

MAX_QUOTED_CHARACTERS = 1000
# A server on the user's own hardware says nothing while it loads a model or reads a long prompt.
LOCAL_WAIT_SECONDS = 20 * 60
# Keep-alive lines show that a model may be thinking, so they stretch the idle limit, but only by this factor.
KEEP_ALIVE_FACTOR = 5

_LOCAL_ENDINGS = (".local", ".lan", ".internal", ".home.arpa", ".localhost", ".ts.net")


@dataclass(frozen=True)
class StreamTimeouts:
    """Seconds for which a server may send nothing at all, and no content before and after its first."""

    silence: float
    first_content: float
    more_content: float


@dataclass(frozen=True)
class Endpoint:
    kind: str
    # Empty if the connection leaves it to Banyan.
    format: str
    # The preset whose rules the server follows, if any.
    service: str
    url: str = field(repr=False)
    query: Mapping[str, str] = field(repr=False)
    key: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    idle_seconds: float

    @classmethod
    def of(cls, connection: Connection, key: str | None, headers: Mapping[str, str] | None = None) -> Self:
        parts = urlsplit(connection.base_url.strip())
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        service = find_service(connection.base_url) or connection.service or ("azure" if "api-version" in query else "")
        # People paste the address of the request as often as the base that the client appends it to.
        path, wire_format = parts.path.rstrip("/"), connection.format
        if connection.kind == "anthropic":
            path = path.removesuffix("/messages").removesuffix("/v1")
        elif path.endswith("/responses"):
            path, wire_format = path.removesuffix("/responses"), wire_format or "responses"
        elif service == "azure" and not path:
            path = "/openai" if "api-version" in query else "/openai/v1"
        else:
            path = path.removesuffix("/chat/completions")
        url, key = f"{parts.scheme}://{parts.netloc}{path}", (key or "").strip()
        return cls(connection.kind, wire_format, service, url, query, key, headers or {}, connection.idle_seconds)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def address(self) -> str:
        """Returns the URL without any password or query, for messages and stored replies."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    @property
    def is_vendors_own(self) -> bool:
        return bool(find_service(self.url))

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def is_local(self) -> bool:
        """Tells whether the model seems to run on this computer or its network."""
        if self.service in PRESETS:
            return PRESETS[self.service].local
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith(_LOCAL_ENDINGS)

    def patience(self, *, reasons: bool) -> StreamTimeouts:
        idle, is_default = self.idle_seconds, self.idle_seconds == IDLE_SECONDS
        if self.is_local:
            # Ollama is also silent for as long as it writes a tool call.
            first = max(idle, LOCAL_WAIT_SECONDS)
            return StreamTimeouts(first, first, first if is_default else idle)
        longest = idle * KEEP_ALIVE_FACTOR
        # Some models send nothing while they reason.
        return StreamTimeouts(longest if reasons and is_default else idle, longest, longest)

    def credentials(self) -> dict[str, str]:
        if not (self.key.isascii() and self.key.isprintable()):
            raise ConfigurationError(
                f"The key for {self.address} contains a line break, a typographic quote or another character "
                "that no key has: copy it again and save it in Settings."
            )
        if not self.key:
            return {}
        if self.kind == "anthropic":
            return {"x-api-key": self.key}
        # Azure's dated versions take a key only in a header of their own, and an Entra token only as a bearer's.
        is_azure_key = self.service == "azure" and not self.key.startswith("eyJ")
        return {"authorization": f"Bearer {self.key}"} | ({"api-key": self.key} if is_azure_key else {})

    def quote(self, said: object) -> str:
        """Returns what a server said as one short, printable line, without the key or a secret header."""
        text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False, default=str)
        secrets = [self.key, *list_secret_values(self.headers)]
        text = mask([*secrets, *(json.dumps(secret)[1:-1] for secret in secrets)], text, "[key]")
        shown = "".join(c if c.isprintable() else " " for c in text[:MAX_QUOTED_CHARACTERS])
        return " ".join(shown.split()) + ("…" if len(text) > MAX_QUOTED_CHARACTERS else "")
