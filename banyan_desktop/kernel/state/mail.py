"""What a person writes to an agent. It waits here until the agent's next step, which takes it in as it is recorded."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state import texts
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.images import MAX_IMAGE_CHARACTERS, MAX_IMAGES

MAX_CHARACTERS = 1_000_000
MAX_ATTACHMENTS, MAX_ATTACHED_CHARACTERS = 10, 100_000


class MailKind(StrEnum):
    SAY = "say"
    # The rest are for the assistant alone. This one is text that Banyan wrote on the user's behalf.
    ORDER = "order"
    TEST = "test"
    ARCHIVE = "archive"


@dataclass(frozen=True)
class Attachment:
    """A file's text, or a note, which is looked up each time that it is sent."""

    name: str
    text: str = ""
    memory_id: str = ""
    version: int = 0


@dataclass(frozen=True)
class Mail:
    id: int
    task_id: str
    kind: MailKind
    text: str
    # Ids in `texts`.
    images: list[int]
    attachments: list[Attachment]
    subject_id: str | None
    is_passed_on: bool


def check(text: str, images: Sequence[str] = (), attachments: Sequence[Attachment] = ()) -> None:
    if not text.strip() or len(text) > MAX_CHARACTERS:
        raise InputError(f"A message needs some text, and may have {MAX_CHARACTERS:,} characters.")
    if len(images) > MAX_IMAGES or any(len(image) > MAX_IMAGE_CHARACTERS for image in images):
        raise InputError(f"A message may have {MAX_IMAGES} images of {MAX_IMAGE_CHARACTERS * 3 / 4e6:.1f} MB each.")
    if len(attachments) > MAX_ATTACHMENTS:
        raise InputError(f"A message may have {MAX_ATTACHMENTS} files and notes.")


def post(
    store: TaskStore,
    task_id: str,
    kind: MailKind,
    text: str,
    images: Sequence[str] = (),
    attachments: Sequence[Attachment] = (),
) -> None:
    check(text, images, attachments)
    with store.database.transaction(durable=True):
        task, keep = store.task(task_id), store.journal.store_text
        if task.state.ended or task.open_children:
            raise InputError(f"No agent is going to work on “{task.title}”, so nobody would read this.")
        columns = {"kind": kind, "text_id": keep(text.strip()), "images": json.dumps(list(map(keep, images)))}
        if attachments:
            columns["attachments_id"] = keep(json.dumps(list(map(asdict, attachments)), ensure_ascii=False))
        subject_id = store.database.value("SELECT subject_id FROM conversations WHERE id = ?", task_id)
        store.database.insert("messages", task_id=task_id, subject_id=subject_id, at=time.time(), **columns)
        store.journal.record("message.queued", task.goal_id, task_id)


def take_back(store: TaskStore, mail_id: int) -> bool:
    """Withdraws a message. Returns False if its agent has it already."""
    with store.database.transaction(durable=True):
        rows = store.database.rows(
            "DELETE FROM messages WHERE id = ? AND step_id IS NULL RETURNING task_id, images, text_id, attachments_id",
            mail_id,
        )
        for task_id, listed, *text_ids in rows:
            images = json.loads(listed)
            texts.delete_unused(store.database, [*text_ids, *images], has_images=bool(images))
            store.journal.record("message.withdrawn", store.task(task_id).goal_id, task_id)
    return bool(rows)


def waiting(store: TaskStore, whose: str, *values: object) -> list[Mail]:
    """Returns the messages that no step has taken in. `whose` is a condition on the task."""
    return read(store, f"step_id IS NULL AND {whose}", *values)


def read(store: TaskStore, condition: str, *values: object) -> list[Mail]:
    rows = store.database.rows(
        f"""SELECT messages.id, task_id, kind, body, images, (SELECT body FROM texts WHERE id = attachments_id),
                subject_id, is_passed_on
            FROM tasks CROSS JOIN messages ON task_id = tasks.id
            JOIN texts ON texts.id = text_id WHERE {condition} ORDER BY messages.id""",
        *values,
    )
    return [
        Mail(
            number,
            task_id,
            MailKind(kind),
            text,
            json.loads(images),
            [Attachment(**one) for one in json.loads(listed or "[]")],
            subject_id,
            bool(is_passed_on),
        )
        for number, task_id, kind, text, images, listed, subject_id, is_passed_on in rows
    ]
