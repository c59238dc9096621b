"""Goals inside conversations, names and the archive, attachments, drafts, and what was seen of a result."""

STATEMENTS = [
    # The conversation that shows the goal. Unlike `conversation_id`, it need not have started it or pay for it.
    "ALTER TABLE goals ADD COLUMN shown_in TEXT",
    "UPDATE goals SET shown_in = conversation_id",
    "CREATE INDEX goals_by_showing ON goals (shown_in) WHERE shown_in IS NOT NULL",
    "ALTER TABLE goals ADD COLUMN name TEXT",
    "ALTER TABLE goals ADD COLUMN archived INTEGER NOT NULL DEFAULT 0",
    # The head of which the user last asked for changes.
    "ALTER TABLE goals ADD COLUMN reviewed_head TEXT",
    # The goal that its messages are about.
    "ALTER TABLE conversations ADD COLUMN subject_id TEXT",
    # The goal that it was written under, and whether it was passed on to that.
    "ALTER TABLE messages ADD COLUMN subject_id TEXT",
    "ALTER TABLE messages ADD COLUMN is_passed_on INTEGER NOT NULL DEFAULT 0",
    # The id in `texts` of a JSON list.
    "ALTER TABLE messages ADD COLUMN attachments_id INTEGER",
    "CREATE INDEX messages_by_attachments ON messages (attachments_id) WHERE attachments_id IS NOT NULL",
    "CREATE TABLE drafts (place TEXT PRIMARY KEY, body TEXT NOT NULL)",
    """CREATE TABLE viewed_files (
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        path TEXT NOT NULL,
        blob TEXT NOT NULL,
        line INTEGER NOT NULL,
        at REAL NOT NULL,
        PRIMARY KEY (goal_id, path)
    ) WITHOUT ROWID""",
]
