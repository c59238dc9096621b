"""Reads a file that the user attaches to a message."""

from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.mail import MAX_ATTACHED_CHARACTERS, Attachment
from banyan_desktop.memory.records import storable
from banyan_desktop.settings.formats.encodings import decode
from banyan_desktop.settings.formats.office import document_to_text, is_office_or_pdf

MAX_DOCUMENT_BYTES = 50_000_000
_TOO_LONG = f"An attachment may have {MAX_ATTACHED_CHARACTERS:,} characters. Add it to your notes instead."


def read_attachment(path: Path) -> Attachment:
    try:
        return Attachment(storable(path.name), storable(_read_text(path)))
    except (OSError, InputError) as error:
        raise InputError(f"{path.name} cannot be attached. {getattr(error, 'strerror', None) or error}") from error


def _read_text(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise InputError("It is not a file.")
    if is_office_or_pdf(path.name):
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(f"It is larger than {MAX_DOCUMENT_BYTES // 10**6} MB. Add it to your notes instead.")
        return document_to_text(path.name, path.read_bytes(), MAX_ATTACHED_CHARACTERS)
    if path.stat().st_size > 4 * MAX_ATTACHED_CHARACTERS:
        raise InputError(_TOO_LONG)
    try:
        text = decode(path.read_bytes())
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError("It is neither text, a document nor an image.")
    if len(text) > MAX_ATTACHED_CHARACTERS:
        raise InputError(_TOO_LONG)
    return text
