"""What the curator has read, and how cards and templates have fared. The cards themselves are memories."""

STATEMENTS = [
    # A source is `done` once its cards are stored. `tries` counts the replies about it that could not be used.
    """CREATE TABLE curated (
        source TEXT PRIMARY KEY, done INTEGER NOT NULL, tries INTEGER NOT NULL, problem TEXT NOT NULL, at REAL NOT NULL
    ) WITHOUT ROWID""",
    """CREATE TABLE card_ratings (
        memory_id TEXT NOT NULL,
        rating TEXT NOT NULL,
        task_id TEXT NOT NULL REFERENCES tasks,
        round INTEGER NOT NULL,
        PRIMARY KEY (memory_id, rating, task_id, round)
    ) WITHOUT ROWID""",
    "CREATE INDEX card_ratings_by_task ON card_ratings (task_id)",
    # `planned` is set if the goal's planner started from the template, and not if the goal only resembles it.
    """CREATE TABLE template_goals (
        goal_id TEXT PRIMARY KEY REFERENCES goals, memory_id TEXT NOT NULL, planned INTEGER NOT NULL
    ) WITHOUT ROWID""",
    "CREATE INDEX template_goals_by_memory ON template_goals (memory_id)",
]
