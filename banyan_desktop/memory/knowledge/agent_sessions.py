"""Finds and reads what the user said to Claude Code and Codex in a project. Tools' calls and results are left out."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

MAX_SESSIONS, MAX_BYTES = 50, 100_000_000
_MOST_LOOKED_AT, _OPENING_ROWS = 2000, 50
# Both programs put text of their own into the user's turns, inside tags or under this heading.
_INSERTED = re.compile(r"(?s)<([a-z]+[-_][a-z_-]+)>.*?</\1>|\A# AGENTS\.md instructions.*|\A\[Request interrupted.*")


def find_sessions(project: Path) -> list[Path]:
    """Lists the transcripts that were begun in the project, the latest first."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"
    codex = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "sessions"
    named = re.sub(r"[^A-Za-z0-9]", "-", str(project))[:200]
    found = [*claude.glob(f"{named}*/*.jsonl"), *sorted(codex.glob("**/*.jsonl"), reverse=True)[:_MOST_LOOKED_AT]]
    usable = [path for path in found if path.is_file() and path.stat().st_size <= MAX_BYTES]
    latest = sorted(usable, key=lambda path: -path.stat().st_mtime)
    return list(islice((path for path in latest if _was_begun_in(path, project)), MAX_SESSIONS))


def read_session(path: Path) -> Iterator[tuple[str, str]]:
    """Yields each turn's speaker and text."""
    last = ""
    for row in _read_rows(path):
        if not is_inserted(row):
            match row.get("message") or row.get("payload"):
                case {"role": "user" | "assistant" as speaker, "content": str() | list() as content}:
                    blocks = content if isinstance(content, list) else [{"text": content}]
                    texts = (block.get("text") for block in blocks if isinstance(block, dict))
                    own = "\n".join(without_inserted(text) for text in texts if isinstance(text, str)).strip()
                    if own and own != last:
                        yield speaker, own
                    last = own or last


def is_inserted(row: dict[str, Any]) -> bool:
    """Tells whether a row is a skill's text, a prompt to a subagent or a summary, which all pose as the user's."""
    return bool(row.get("isMeta") or row.get("isSidechain") or row.get("isCompactSummary"))


def without_inserted(text: str) -> str:
    return _INSERTED.sub("", text)


def _was_begun_in(path: Path, project: Path) -> bool:
    for row in islice(_read_rows(path), _OPENING_ROWS):
        match row:
            case {"cwd": str(folder)} | {"payload": {"cwd": str(folder)}}:
                return Path(folder).is_relative_to(project)
    return False


def _read_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Skips a line that is not whole, since the other program may be writing it."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            with suppress(ValueError, RecursionError):
                if isinstance(row := json.loads(line), dict):
                    yield row
