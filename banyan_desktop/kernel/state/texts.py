"""Removes stored texts that nothing refers to any more. Equal texts are stored once, so one may have several owners."""

import json
from collections.abc import Iterable

from banyan_desktop.store.database import Database

# Queries for the ids of the images of messages, and of tools' results.
MESSAGE_IMAGES = "SELECT value FROM messages, json_each(images)"
RESULT_IMAGES = """SELECT value FROM steps JOIN texts ON texts.id = data_id, json_each(body, '$.images')
    WHERE kind = 'result'"""


def delete_unused(database: Database, text_ids: Iterable[int | None], *, has_images: bool) -> None:
    shared = [MESSAGE_IMAGES, "SELECT question_id FROM decisions", "SELECT answer_id FROM decisions"]
    shared += ["SELECT text_id FROM peer_messages", *([RESULT_IMAGES] if has_images else [])]
    unshared = set(text_ids) - {row[0] for row in database.rows(" UNION ".join(shared))}
    database.execute(
        """DELETE FROM texts WHERE id IN (SELECT value FROM json_each(?))
            AND NOT EXISTS (SELECT 1 FROM steps WHERE text_id = texts.id OR data_id = texts.id)
            AND NOT EXISTS (SELECT 1 FROM messages WHERE text_id = texts.id)
            AND NOT EXISTS (SELECT 1 FROM messages WHERE attachments_id = texts.id)
            AND NOT EXISTS (SELECT 1 FROM attempts WHERE feedback_id = texts.id)
            AND NOT EXISTS (SELECT 1 FROM check_runs WHERE output_id = texts.id)""",
        json.dumps(list(unshared)),
    )
