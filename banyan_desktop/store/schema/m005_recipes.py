"""A goal's effort and recipe, what its advisers and stages leave, its findings, and comments on its result."""

STATEMENTS = [
    # Null until the user or the planner has chosen one.
    "ALTER TABLE goals ADD COLUMN effort TEXT",
    "ALTER TABLE goals ADD COLUMN recipe TEXT",
    """CREATE TABLE artifacts (
        task_id TEXT PRIMARY KEY REFERENCES tasks, text TEXT NOT NULL, data TEXT NOT NULL
    )""",
    """CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        goal_id TEXT NOT NULL REFERENCES goals,
        stage_id TEXT NOT NULL REFERENCES tasks,
        owner_id TEXT REFERENCES tasks,
        state TEXT NOT NULL,
        note TEXT NOT NULL,
        body TEXT NOT NULL
    )""",
    "CREATE INDEX findings_by_goal ON findings (goal_id)",
    # Those that have not yet been sent with a request for changes.
    """CREATE TABLE comments (
        goal_id TEXT NOT NULL REFERENCES goals ON DELETE CASCADE,
        path TEXT NOT NULL,
        line INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (goal_id, path, line)
    ) WITHOUT ROWID""",
]
