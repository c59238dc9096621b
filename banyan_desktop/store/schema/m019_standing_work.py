"""Schedules with their runs, and results that were pushed to a remote."""

STATEMENTS = [
    # `since` and a run's `due` are on the schedule's own clock, which `app/schedules/timing.py` defines.
    """CREATE TABLE schedules (
        id TEXT PRIMARY KEY,
        project_id TEXT NOT NULL REFERENCES projects,
        name TEXT NOT NULL,
        cron TEXT NOT NULL,
        goal TEXT NOT NULL,
        plan TEXT,
        terms TEXT NOT NULL,
        run_cap TEXT NOT NULL,
        month_cap TEXT NOT NULL,
        remote TEXT,
        since REAL NOT NULL,
        failures INTEGER NOT NULL DEFAULT 0,
        paused TEXT,
        UNIQUE (project_id, name)
    )""",
    # A run that was started by hand has no `due`, and one that could not start has no goal.
    """CREATE TABLE schedule_runs (
        id INTEGER PRIMARY KEY,
        schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
        due REAL,
        started_at REAL NOT NULL,
        goal_id TEXT,
        outcome TEXT,
        note TEXT NOT NULL DEFAULT '',
        settled_head TEXT,
        is_told INTEGER NOT NULL DEFAULT 0,
        UNIQUE (schedule_id, due)
    )""",
    "CREATE INDEX schedule_runs_by_goal ON schedule_runs (goal_id)",
    "CREATE INDEX schedule_runs_untold ON schedule_runs (started_at) WHERE NOT is_told",
    "ALTER TABLE goals ADD COLUMN terms TEXT",
    # A row is written before its push, so that a commit on the remote is always known as Banyan's own.
    """CREATE TABLE publications (
        id INTEGER PRIMARY KEY,
        goal_id TEXT NOT NULL,
        remote TEXT NOT NULL,
        branch TEXT NOT NULL,
        base TEXT NOT NULL,
        start TEXT NOT NULL,
        tip TEXT NOT NULL,
        is_pushed INTEGER NOT NULL DEFAULT 0,
        address TEXT NOT NULL DEFAULT '',
        has_pull_request INTEGER NOT NULL DEFAULT 0,
        note TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX publications_by_goal ON publications (goal_id)",
]
