"""API keys. A connection uses only the source its owner chose. A locked keyring blocks, so call this off any loop."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, assert_never

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.connections import KeySource
from banyan_desktop.settings.redaction import inherited_secrets, is_placeholder, mask
from banyan_desktop.text import capitalised

# Time for a person to type the keyring's password.
UNLOCK_SECONDS = 60.0
_SERVICE = "banyan-desktop"
_SEALS = "banyan-desktop-seals"
_SIGN_INS = "banyan-desktop-sign-ins"
# Windows keeps at most 2,560 bytes in one entry.
_ENTRY_CHARACTERS = 1200 if sys.platform == "win32" else 100_000
_FOR_KEYS = (
    "keep the key in an environment variable, in memory until Banyan quits, or in a file that only you can read."
)
_FOR_SIGN_INS = "give the server its key from the environment, as ${NAME}. A sign-in is only ever kept in the keyring."


class KeyPlace(Protocol):
    @property
    def key_source(self) -> KeySource: ...

    @property
    def key_variable(self) -> str: ...


class NoKeyringError(ConfigurationError):
    pass


def check_keyring() -> None:
    def round_trip(keyring: ModuleType) -> None:
        keyring.set_password(f"{_SERVICE}-trial", "trial", "trial")
        keyring.get_password(f"{_SERVICE}-trial", "trial")
        keyring.delete_password(f"{_SERVICE}-trial", "trial")

    _with_keyring(round_trip)


def save_seal_key(seal: str, key: bytes) -> None:
    _with_keyring(lambda keyring: keyring.set_password(_SEALS, seal, key.hex()))


def read_seal_key(seal: str) -> bytes | None:
    with suppress(NoKeyringError, ValueError):
        return bytes.fromhex(_with_keyring(lambda keyring: keyring.get_password(_SEALS, seal)) or "") or None
    return None


def check_sign_in_keyring() -> None:
    _with_keyring(lambda keyring: keyring.get_password(_SIGN_INS, "trial"), _FOR_SIGN_INS)


def read_sign_in(name: str) -> str | None:
    pieces: list[str] = _with_keyring(partial(_read_pieces, name), _FOR_SIGN_INS)
    return "".join(pieces) or None


def save_sign_in(name: str, value: str | None) -> None:
    """Stores a value of any length, or with None deletes it."""
    text, size = value or "", _ENTRY_CHARACTERS

    def save(keyring: ModuleType) -> None:
        earlier, starts = len(_read_pieces(name, keyring)), range(0, len(text), size)
        for number, start in enumerate(starts):
            keyring.set_password(_SIGN_INS, f"{name}/{number}", text[start : start + size])
        for number in range(len(starts), earlier):
            keyring.delete_password(_SIGN_INS, f"{name}/{number}")

    _with_keyring(save, _FOR_SIGN_INS)


def _read_pieces(name: str, keyring: ModuleType) -> list[str]:
    return list(takewhile(bool, (keyring.get_password(_SIGN_INS, f"{name}/{number}") for number in count())))


def _with_keyring(use: Callable[[ModuleType], Any], advice: str = _FOR_KEYS) -> Any:
    """Uses the keyring on a thread of its own: a prompt that nobody answers would keep Banyan from quitting."""
    import keyring.errors

    outcome: Future[Any] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(use(keyring))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=attempt, name="keyring", daemon=True).start()
    try:
        return outcome.result(UNLOCK_SECONDS)
    except (TimeoutError, keyring.errors.KeyringLocked) as error:
        raise NoKeyringError(f"The system keyring is locked. Unlock it, or {advice}") from error
    except Exception as error:
        # Each backend lets its own library's errors through.
        raise NoKeyringError(f"No usable system keyring was found. {capitalised(advice)}") from error


class Secrets:
    def __init__(self, home: Path) -> None:
        self.folder = home / "keys"
        # Every key that this process has handled, so that the error log can leave them out.
        self.seen: set[str] = set()
        self._in_memory: dict[str, str] = {}
        self._inherited = inherited_secrets()

    def list_known(self) -> list[str]:
        return [key for key in list(self.seen) if not is_placeholder(key)]

    def redact(self, text: str) -> str:
        """Masks only what is known to be secret: code that merely looks so has to reach an agent as it is."""
        return mask([*self.list_known(), *self._inherited], text)

    def save(self, name: str, place: KeyPlace, key: str) -> None:
        self.seen.add(key)
        match place.key_source:
            case "keyring":
                _with_keyring(lambda keyring: keyring.set_password(_SERVICE, name, key))
            case "file":
                self.folder.mkdir(mode=0o700, exist_ok=True)
                self._file(name).touch(mode=0o600)
                self._file(name).write_text(key, encoding="utf-8")
            case "memory":
                self._in_memory[name] = key

    def read(self, name: str, place: KeyPlace) -> str | None:
        key: str | None
        match place.key_source:
            case "none":
                return None
            case "keyring":
                key = _with_keyring(lambda keyring: keyring.get_password(_SERVICE, name))
            case "environment":
                key = os.environ.get(place.key_variable)
            case "file":
                key = self._file(name).read_text(encoding="utf-8") if self._file(name).exists() else None
            case "memory":
                key = self._in_memory.get(name)
            case _:
                assert_never(place.key_source)
        if not (key := (key or "").strip()):
            raise ConfigurationError(f"The connection “{name}” has no key in {self.describe(place)}. Add it again.")
        self.seen.add(key)
        return key

    def forget(self, name: str, place: KeyPlace) -> None:
        match place.key_source:
            case "keyring":
                with suppress(NoKeyringError):
                    _with_keyring(lambda keyring: keyring.delete_password(_SERVICE, name))
            case "file":
                self._file(name).unlink(missing_ok=True)
            case "memory":
                self._in_memory.pop(name, None)

    def describe(self, place: KeyPlace) -> str:
        return {
            "none": "no key",
            "keyring": "the system keyring",
            "environment": f"the variable {place.key_variable}",
            "file": f"an owner-only file in {self.folder}",
            "memory": "memory, until Banyan quits",
        }[place.key_source]

    def _file(self, name: str) -> Path:
        return self.folder / hashlib.sha256(name.encode()).hexdigest()[:16]
