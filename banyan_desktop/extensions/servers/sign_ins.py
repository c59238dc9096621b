"""Keeps what signs the user in to a server. The secrets are in the keyring, and never in a file.

A note in the data folder says that an entry exists, so that a server without one never has the keyring unlocked.
"""

import hashlib
import json
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.extensions.servers.variables import expand_variables, list_input_names
from banyan_desktop.settings import secrets
from banyan_desktop.settings.extensions import McpServer, ServerInput
from banyan_desktop.settings.redaction import find_secret_values


class SignInNeededError(BanyanError):
    def __init__(self, name: str, reason: str, *, is_agent: bool = False) -> None:
        self.name, self.reason, self.is_agent = name, reason, is_agent
        self.headline = f"The {'agent' if is_agent else 'server'} “{name}” needs you to sign in"
        super().__init__(f"{self.headline}. {reason} Use “{sign_in_command(name)}”, or Settings in the window.")


class SignInNote(BaseModel):
    is_stored: bool = False
    # The authorisation server that a client from the settings was first used with, and is then only sent to.
    issuer: str = ""
    # What the server asked for beyond the last sign-in.
    scopes: list[str] = []


def sign_in_command(name: str) -> str:
    return f"banyan extensions sign-in {shlex.quote(name)}"


def list_inputs(server: McpServer) -> dict[str, ServerInput]:
    """Returns the values that the user gives. One that its file does not describe is taken to be a secret."""
    return {name: server.inputs.get(name, ServerInput(password=True)) for name in list_input_names(server)}


class SignIns:
    """Entries are named by a subject: a server's address for its tokens, and all of its settings for its inputs."""

    def __init__(self, home: Path, note_secrets: Callable[[list[str]], object]) -> None:
        self._folder, self.note_secrets = home / "keys" / "sign-ins", note_secrets

    def prepare(self, part: ExtensionPart[McpServer], folder: Path) -> McpServer:
        """Returns the server with its variables and inputs filled in. It may wait for the keyring."""
        wanted = list_inputs(part.value)
        given: dict[str, str] = json.loads(self.read(_subject_of(part)) or "{}") if wanted else {}
        values = {name: one.default for name, one in wanted.items() if one.default is not None} | given
        if missing := [one.description or name for name, one in wanted.items() if name not in values]:
            raise SignInNeededError(part.name, f"It needs: {'; '.join(missing).rstrip('.')}.")
        server = expand_variables(part.name, part.value, folder, values)
        passwords = [value for name, value in given.items() if wanted[name].password]
        self.note_secrets(
            [*find_secret_values(server.env | server.headers), *passwords, *filter(None, [server.oauth.client_secret])]
        )
        return server

    def save_inputs(self, part: ExtensionPart[McpServer], values: Mapping[str, str] | None) -> None:
        with self.locked(subject := _subject_of(part)):
            self.save(subject, json.dumps(values) if values else None)

    def is_signed_in(self, part: ExtensionPart[McpServer], folder: Path) -> bool:
        """Tells whether anything is kept for the server, without opening the keyring."""
        if list_inputs(part.value) and self.read_note(_subject_of(part)).is_stored:
            return True
        with suppress(BanyanError):
            return bool(part.value.url) and self.read_note(self.prepare(part, folder).url).is_stored
        return False

    def forget(self, part: ExtensionPart[McpServer], folder: Path) -> None:
        """Deletes a server's tokens and inputs, as far as the keyring can be reached."""
        with suppress(BanyanError):
            if self.read_note(url := self.prepare(part, folder).url).is_stored:
                with self.locked(url):
                    self.save(url, None)
        with suppress(BanyanError):
            if list_inputs(part.value):
                self.save_inputs(part, None)

    def read(self, subject: str) -> str | None:
        if not self.read_note(subject).is_stored:
            return None
        return secrets.read_sign_in(self._name_entry(subject))

    def save(self, subject: str, value: str | None) -> None:
        """Stores an entry, or with None deletes it. Call it while `locked`."""
        if value is not None or self.read_note(subject).is_stored:
            secrets.save_sign_in(self._name_entry(subject), value)
            self.change_note(subject, is_stored=value is not None)

    def read_note(self, subject: str) -> SignInNote:
        with suppress(OSError, ValueError):
            return SignInNote.model_validate_json(self._path(subject).read_bytes())
        return SignInNote()

    def change_note(self, subject: str, **changes: object) -> None:
        """Changes a note. Call it while `locked`."""
        draft = (path := self._path(subject)).with_suffix(".new")
        draft.write_text(self.read_note(subject).model_copy(update=changes).model_dump_json(), encoding="utf-8")
        draft.replace(path)

    @contextmanager
    def locked(self, subject: str) -> Iterator[None]:
        from filelock import FileLock

        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        with FileLock(self._path(subject).with_suffix(".lock")):
            yield

    def _name_entry(self, subject: str) -> str:
        # Data folders share the keyring, but not their locks.
        return hashlib.sha256(f"{self._folder}\n{subject}".encode(errors="replace")).hexdigest()[:32]

    def _path(self, subject: str) -> Path:
        return self._folder / f"{self._name_entry(subject)}.json"


def _subject_of(part: ExtensionPart[McpServer]) -> str:
    """Names a server's inputs, so that none goes to another project's server, or to one that has changed."""
    return f"{part.path}\n{part.name}\n{part.value.model_dump_json(exclude_defaults=True)}"
