"""Marks the turns of threads that have a name or a title in them. Sealed ones get the mark when they are rebuilt."""

import re
import sqlite3

_NAME = re.compile(r'[a-z,] [A-Z][a-z]+ |"')


def _mark(connection: sqlite3.Connection) -> None:
    connection.create_function("has_name", 1, lambda words: bool(_NAME.search(words or "")))
    connection.execute(
        """UPDATE memory_chunks SET traits = traits | 4
        WHERE seal IS NULL AND memory IN (SELECT number FROM memories WHERE thread != '')
        AND has_name((SELECT words FROM memory_words WHERE rowid = memory_chunks.id))"""
    )


STATEMENTS = (_mark,)
