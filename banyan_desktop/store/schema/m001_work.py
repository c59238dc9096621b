"""Projects, goals and their tasks, the journal and the request queue."""

STATEMENTS = [
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, body TEXT NOT NULL)",
]
