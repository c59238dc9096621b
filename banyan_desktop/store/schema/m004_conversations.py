"""Conversations, and what people write to agents. A conversation is a goal whose root task is the assistant."""

STATEMENTS = [
    # The conversation that started the goal.
    "ALTER TABLE goals ADD COLUMN conversation_id TEXT",
    "CREATE INDEX goals_by_conversation ON goals (conversation_id) WHERE conversation_id IS NOT NULL",
    """CREATE TABLE conversations (
        id TEXT PRIMARY KEY REFERENCES goals,
        mode TEXT NOT NULL,
        connection TEXT NOT NULL,
        model TEXT NOT NULL,
        effort TEXT NOT NULL,
        plan TEXT NOT NULL DEFAULT '',
        plan_version INTEGER NOT NULL DEFAULT 0,
        delivered TEXT,
        active_at REAL NOT NULL,
        uncommitted TEXT NOT NULL DEFAULT '[]'
    ) WITHOUT ROWID""",
    # `images` is a list of ids in `texts`. `step_id` is set once the agent has the message.
    """CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
        kind TEXT NOT NULL,
        text_id INTEGER NOT NULL REFERENCES texts,
        images TEXT NOT NULL,
        step_id INTEGER,
        at REAL NOT NULL
    )""",
    "CREATE INDEX messages_by_task ON messages (task_id, step_id)",
    # Deleting a text looks for whatever still refers to it.
    "CREATE INDEX messages_by_text ON messages (text_id)",
    "CREATE INDEX steps_by_text ON steps (text_id)",
    "CREATE INDEX steps_by_data ON steps (data_id)",
    "CREATE INDEX attempts_by_text ON attempts (feedback_id)",
    "CREATE INDEX check_runs_by_text ON check_runs (output_id)",
]
