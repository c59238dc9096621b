"""What a check's run showed of its tests and its environment, and what was found before a plan's approval."""

STATEMENTS = [
    # Runs with the same `environment` saw the same dependencies. `tests` and `fault` are JSON.
    "ALTER TABLE check_runs ADD COLUMN environment TEXT",
    "ALTER TABLE check_runs ADD COLUMN tests TEXT",
    "ALTER TABLE check_runs ADD COLUMN fault TEXT",
    "ALTER TABLE check_runs ADD COLUMN excuse TEXT",
    "ALTER TABLE goals ADD COLUMN trial TEXT",
]
