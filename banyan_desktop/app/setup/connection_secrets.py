"""A connection's key and the values of its headers. A locked keyring blocks, so call this off any loop."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.connections import Connection
from banyan_desktop.settings.headers import list_secret_values
from banyan_desktop.settings.secrets import NoKeyringError, Secrets


@dataclass(frozen=True, repr=False)
class KeyAndHeaders:
    key: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)


class ConnectionSecrets:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def read(
        self, name: str, connection: Connection, typed: KeyAndHeaders, saved_as: Connection | None
    ) -> KeyAndHeaders:
        """Returns what was `typed`, completed by what was saved. `saved_as` is the connection as it was saved."""
        key = typed.key.strip() or self._secrets.read(name, connection) or ""
        return KeyAndHeaders(key, self._complete_headers(name, connection, typed.headers, saved_as))

    def save(self, name: str, connection: Connection, typed: KeyAndHeaders, previous: Connection | None) -> None:
        """Saves what was typed, and keeps the rest. It saves nothing if some is missing."""
        headers = self._complete_headers(name, connection, typed.headers, previous)
        if typed.key.strip():
            self._secrets.save(name, connection, typed.key.strip())
        elif connection.key_source not in ("none", "environment"):
            self._secrets.read(name, connection)
        if headers:
            self._secrets.save(*_locate_headers(name, connection), json.dumps(headers))

    def forget(self, name: str, previous: Connection, now: Connection | None) -> None:
        """Deletes what the connection kept before, and no longer does."""
        if now is None or now.key_source != previous.key_source:
            self._secrets.forget(name, previous)
        entry, place = _locate_headers(name, previous)
        is_kept = now and now.header_names and _locate_headers(name, now)[1].key_source == place.key_source
        if previous.header_names and not is_kept:
            self._secrets.forget(entry, place)

    def _complete_headers(
        self, name: str, connection: Connection, typed: Mapping[str, str], saved_as: Connection | None
    ) -> dict[str, str]:
        known = dict(typed)
        missing = [header for header in connection.header_names if header not in known]
        if missing and saved_as:
            known = self._read_headers(name, saved_as) | known
        if missing := [header for header in missing if header not in known]:
            raise ConfigurationError(f"The connection “{name}” has no value for the header {missing[0]}. Add it again.")
        headers = {header: known[header] for header in connection.header_names}
        self._secrets.seen.update(list_secret_values(headers))
        return headers

    def _read_headers(self, name: str, connection: Connection) -> dict[str, str]:
        try:
            return dict(json.loads(self._secrets.read(*_locate_headers(name, connection)) or ""))
        except NoKeyringError:
            raise
        except (ConfigurationError, ValueError, TypeError):
            return {}


def _locate_headers(name: str, connection: Connection) -> tuple[str, Connection]:
    """Returns the entry for the headers, and its place: beside the key, or in a file if Banyan keeps no key."""
    has_place = connection.key_source not in ("none", "environment")
    return f"{name} (headers)", connection if has_place else connection.model_copy(update={"key_source": "file"})
