"""Formats counts, lists and phrases for messages."""

from collections.abc import Sequence

_MAX_NAMED = 20


def plural(count: int, singular: str, several: str = "") -> str:
    """Returns a count with its noun: "1 step", "2,000 steps"."""
    noun = singular if count == 1 else several or f"{singular}s"
    return f"{count:,} {noun}"


def list_some(names: Sequence[str], most: int = _MAX_NAMED) -> str:
    """Joins the first few names with commas, and counts the rest."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def truncate(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}\n[{len(text) - room:,} more characters are left out.]"


def capitalised(text: str) -> str:
    """Raises the first letter and, unlike `str.capitalize`, leaves the rest."""
    return text[:1].upper() + text[1:]
