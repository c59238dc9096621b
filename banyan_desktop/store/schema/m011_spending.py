"""Estimated spending, what a call in flight has cost so far, and the restrictions of a trusted project."""

STATEMENTS = [
    # How many of a row's tokens no provider reported.
    *(
        f"ALTER TABLE {table} ADD COLUMN estimated_tokens INTEGER NOT NULL DEFAULT 0"
        for table in ("steps", "spend", "tasks", "goals")
    ),
    "ALTER TABLE holds ADD COLUMN model TEXT",
    # JSON of a `Usage`, while a request is out. It is charged if no reply is ever stored.
    "ALTER TABLE holds ADD COLUMN used TEXT",
    # JSON. Null until the project is next read.
    "ALTER TABLE trust ADD COLUMN restrictions TEXT",
]
