"""The cap that a day's raise began from, so that a lower one in the settings ends the raise."""

STATEMENTS = ["ALTER TABLE daily_raises ADD COLUMN raised_from REAL NOT NULL DEFAULT 0"]
