"""Email and mailboxes: one memory a message. Its attachments are read as files of their own."""

import email.policy
import re
from collections import Counter
from collections.abc import Iterator
from email.errors import MessageError
from email.message import EmailMessage, MIMEPart
from email.parser import BytesParser
from itertools import pairwise
from pathlib import PurePosixPath

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats.notes import MAX_TITLE
from banyan_desktop.memory.importing.items import File, Item, Items, decode_text, digest, unix_lines
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import Draft, Progress
from banyan_desktop.settings.formats.html import html_to_text

# The standard library's `mailbox` opens only a path, and a mailbox is often inside a zip.
_NEXT_MESSAGE = re.compile(rb"(?m)^From \S.*\n(?=[!-9;-~]+:)")
# The parser raises these on headers and nesting that it does not expect.
_DAMAGE = (MessageError, ValueError, LookupError, AttributeError, TypeError, RecursionError)
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_email(file: File) -> Items:
    yield from _read_message(file, file.read().removeprefix(b"\xef\xbb\xbf").lstrip(), "")


def read_mailbox(file: File) -> Items:
    data = file.read()
    starts = [match.span() for match in _NEXT_MESSAGE.finditer(data)]
    if not starts:
        raise InputError("It is no mailbox: no line in it begins a message.")
    for number, ((_, start), (stop, _)) in enumerate(pairwise([*starts, (len(data), 0)]), 1):
        yield Progress("", number - 1, len(starts))
        try:
            yield from _read_message(file, re.sub(rb"(?m)^>(>*From )", rb"\1", data[start:stop]), f"message {number}")
        except InputError as error:
            yield Problem(f"message {number}", str(error))


def _read_message(file: File, data: bytes, where: str) -> Items:
    try:
        message = BytesParser(policy=email.policy.default).parsebytes(data)
        item = _make_item(file, message, where)
        yield item
        folder, names = f"{digest(item.key)[:8]}/" if where else "", Counter[str]()
        for name, attached in _list_attachments(message):
            names[name] += 1
            yield file.attachment(folder + (f"{names[name]}/" if names[name] > 1 else ""), name, attached)
    except _DAMAGE as error:
        raise InputError(f"It cannot be read as an email: {error}.") from error


def _make_item(file: File, message: EmailMessage, where: str) -> Item:
    if not any(name in message for name in ("From", "To", "Subject", "Date")):
        raise InputError("It is no email: it has no sender, subject or date.")
    if message.get_content_type() in _ENCRYPTED and message.get_param("smime-type") != "signed-data":
        raise InputError("It is encrypted.")
    headers = {name: " ".join(_mend(str(message.get(name, ""))).split()) for name in ("From", "To", "Cc", "Subject")}
    title = headers.pop("Subject")[:MAX_TITLE] or "(no subject)"
    texts = ["\n".join(f"{name}: {value}" for name, value in headers.items() if value), *_read_bodies(message)]
    sender = next(iter(getattr(message["From"], "addresses", ())), None)
    draft = Draft(
        content="\n\n".join(filter(None, map(str.strip, texts))) or title,
        namespace="",
        kind="email",
        title=title,
        author=_mend(sender.display_name or sender.addr_spec)[:MAX_TITLE] if sender else "",
        tags=tuple(filter(None, str(message.get("X-Gmail-Labels", "")).split(","))),
    )
    sent = getattr(message["Date"], "datetime", None)
    # Some programs give many messages one id.
    key = f"email/{digest(next(iter(message.get_all('Message-ID') or ()), draft.content), sent, title)}"
    return Item(draft, where, key=key, portable=True, created_at=sent, updated_at=sent or file.modified_at)


def _mend(header: str) -> str:
    """Decodes a header that was sent as raw UTF-8."""
    return header.encode(errors="surrogateescape").decode(errors="replace")


def _read_bodies(part: MIMEPart) -> Iterator[str]:
    if part.get_content_type() == "multipart/alternative":
        bodies = (part.get_body((kind,)) for kind in ("plain", "html"))
        yield next(filter(str.strip, (_read_text(body) for body in bodies if body)), "")
    elif part.get_content_maintype() == "multipart" and part.is_multipart():
        yield from (text for inner in part.iter_parts() for text in _read_bodies(inner))
    elif part.get_content_type() in ("text/plain", "text/html") and not part.get_filename():
        yield _read_text(part)


def _read_text(part: MIMEPart) -> str:
    data = _get_bytes(part)
    try:
        text = unix_lines(data.decode(part.get_content_charset() or "utf-8"))
    except (LookupError, UnicodeError):
        # Mail often names a wrong character set.
        text = decode_text(data)
    return html_to_text(text).text if part.get_content_subtype() == "html" else text


def _get_bytes(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _list_attachments(part: MIMEPart) -> Iterator[tuple[str, bytes]]:
    """Yields each named file and forwarded message. Pictures that only decorate the text are left out."""
    name = _mend(part.get_filename() or "")
    if part.get_content_type() == "message/rfc822":
        yield f"{PurePosixPath(name).stem or 'forwarded'}.eml", part.get_content().as_bytes()
    elif part.is_multipart():
        yield from (found for inner in part.iter_parts() for found in _list_attachments(inner))
    elif name and part.get_content_type() not in _SIGNATURES:
        is_decoration = part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()
        if not is_decoration:
            yield name, _get_bytes(part)
