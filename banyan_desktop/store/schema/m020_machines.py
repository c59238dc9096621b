"""Other machines: the one that a goal is pinned to, and the one that a check ran on."""

STATEMENTS = [
    "ALTER TABLE goals ADD COLUMN machine TEXT",
    "ALTER TABLE check_runs ADD COLUMN machine TEXT",
]
