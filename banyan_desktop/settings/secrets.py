"""API keys. A connection uses only the source its owner chose. A locked keyring blocks, so call this off any loop."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.connections import Connection

_SERVICE = "banyan-desktop"


class NoKeyringError(ConfigurationError):
    def __init__(self) -> None:
        super().__init__(
            "No usable system keyring was found. Keep the key in an environment variable, in memory until Banyan "
            "quits, or in a file that only you can read."
        )


class Secrets:
    def __init__(self, home: Path) -> None:
        self.folder = home / "keys"
        self._in_memory: dict[str, str] = {}

    def save(self, name: str, connection: Connection, key: str) -> None:
        match connection.key_source:
            case "keyring":
                import keyring.errors

                try:
                    keyring.set_password(_SERVICE, name, key)
                except keyring.errors.KeyringError as error:
                    raise NoKeyringError from error
            case "file":
                self.folder.mkdir(mode=0o700, exist_ok=True)
                self._file(name).touch(mode=0o600)
                self._file(name).write_text(key, encoding="utf-8")
            case "memory":
                self._in_memory[name] = key

    def read(self, name: str, connection: Connection) -> str | None:
        match connection.key_source:
            case "none":
                return None
            case "keyring":
                import keyring.errors

                try:
                    key = keyring.get_password(_SERVICE, name)
                except keyring.errors.KeyringError as error:
                    raise NoKeyringError from error
            case "environment":
                key = os.environ.get(connection.key_variable)
            case "file":
                key = self._file(name).read_text(encoding="utf-8") if self._file(name).exists() else None
            case "memory":
                key = self._in_memory.get(name)
        if not key:
            raise ConfigurationError(
                f"The connection “{name}” has no key in {self.describe(connection)}. Add it again."
            )
        return key.strip()

    def forget(self, name: str, connection: Connection) -> None:
        match connection.key_source:
            case "keyring":
                import keyring.errors

                with suppress(keyring.errors.KeyringError):
                    keyring.delete_password(_SERVICE, name)
            case "file":
                self._file(name).unlink(missing_ok=True)
            case "memory":
                self._in_memory.pop(name, None)

    def describe(self, connection: Connection) -> str:
        return {
            "none": "no key",
            "keyring": "the system keyring",
            "environment": f"the variable {connection.key_variable}",
            "file": f"an owner-only file in {self.folder}",
            "memory": "memory, until Banyan quits",
        }[connection.key_source]

    def _file(self, name: str) -> Path:
        return self.folder / hashlib.sha256(name.encode()).hexdigest()[:16]
