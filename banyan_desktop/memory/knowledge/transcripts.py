"""Reads a conversation from a file, as passages. The importer's readers do the decoding."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats.json_files import read_json
from banyan_desktop.memory.importing.formats.rows import parse_json
from banyan_desktop.memory.importing.items import File, Item
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.knowledge.agent_sessions import is_inserted, without_inserted
from banyan_desktop.memory.knowledge.sources import Passage, SourceKind
from banyan_desktop.memory.records import storable

MAX_BYTES, MAX_TURNS = 50_000_000, 200_000
# In one turn. All that follows them counts as pasted too.
_MAX_PASTES = 100
_VOICES = {
    **dict.fromkeys(("user", "human", "you", "me"), SourceKind.USER),
    **dict.fromkeys(("assistant", "ai", "agent", "model", "chatgpt", "claude", "gemini", "banyan"), SourceKind.AGENT),
    **dict.fromkeys(("tool", "tool result", "tool output", "function", "system"), SourceKind.OUTSIDE),
}
_SPEAKER = re.compile(
    rf"(?im)^(?! {{2}}|\t)[ \t#*_]{{0,8}}(?:\[[\d :.TZ-]{{4,30}}\] *)?\[?({'|'.join(_VOICES)})"
    rf"(?: said)?[*_ ]{{0,3}}(?:[:\]][*_]{{0,2}}|$)"
)
# After the user's turn, a line such as “Alice: …” may be another person's.
_OTHER_SPEAKER = re.compile(
    r"\n(?!(?:Remember|Note|Also|Please|PS|Important|Rule|Context|Example|Warning|TODO|\w{0,30}(?:Error|Exception))\b)"
    r"([A-Z][\w.-]{0,20}(?: [A-Z][\w.-]{0,20})?): "
)
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PASTED = re.compile(r"(?m)(^ *```(?s:.*?)(?:^ *```|\Z)|(?:^ *>.*\n?)+)")
# A speaker and a text.
_Turn = tuple[str, str]


@dataclass(frozen=True)
class TranscriptFile:
    name: str
    project: Path
    conversations: list[list[Passage]]


def read_transcript(path: Path) -> list[list[Passage]]:
    """Returns the passages of each conversation in the file."""
    try:
        if path.exists() and not path.is_file():
            raise InputError("It is not a file.")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise InputError(f"It is larger than {MAX_BYTES // 10**6} MB.")
        file = File(path.name, size, None, path.read_bytes)
        readers = {".json": _read_json, ".jsonl": _read_json_lines, ".ndjson": _read_json_lines}
        conversations = readers.get(path.suffix.lower(), _read_text)(file)
        if sum(bool(text) for turns in conversations for _, text in turns) > MAX_TURNS:
            raise InputError(f"It has more than {MAX_TURNS:,} turns.")
    except (OSError, InputError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise InputError(f"The transcript {path} cannot be read. {cause}") from error
    return [[passage for turn in turns for passage in split_turn(*turn)] for turns in conversations]


def _read_text(file: File) -> list[list[_Turn]]:
    opening, *rest = _SPEAKER.split(_COLOURS.sub("", file.text()))
    turns = [("", opening)]
    for speaker, text in zip(rest[::2], rest[1::2], strict=True):
        own, *others = _OTHER_SPEAKER.split(text, 1) if _VOICES.get(speaker.lower()) == SourceKind.USER else [text]
        turns += [(speaker, own), *zip(others[::2], others[1::2], strict=True)]
    return [turns]


def _read_json_lines(file: File) -> list[list[_Turn]]:
    turns, text = [], file.data_text()
    if re.match(r"\s*\[\s*\n", text):
        return _read_json(file)
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line := line.strip().lstrip("\ufeff"):
                turns += _find_turns(parse_json(line))
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from error
    if not turns and file.text().strip():
        raise InputError('It has no rows like {"role": "user", "content": "…"}.')
    return [turns]


def _read_json(file: File) -> list[list[_Turn]]:
    loaded = parse_json(file.data_text())
    if turns := _find_turns(loaded):
        return [turns]
    found = list(read_json(file))
    if problem := next((one for one in found if isinstance(one, Problem)), None):
        raise InputError(f"{problem.source.capitalize()}: {problem.message}")
    threads = groupby((one.draft for one in found if isinstance(one, Item)), lambda draft: draft.thread)
    return [[(draft.author, draft.content) for draft in drafts] for _, drafts in threads]


def _find_turns(value: object) -> list[_Turn]:
    if isinstance(value, list):
        return [turn for one in value if isinstance(one, dict) for turn in _find_turns(one)]
    if not isinstance(value, dict) or is_inserted(value):
        return []
    if inner := value.get("messages") or value.get("message"):
        return _find_turns(inner)
    content, speaker = value.get("content") or value.get("text"), str(value.get("role") or value.get("author") or "")
    blocks = content if isinstance(content, list) else [{"text": content}]
    texts = [block.get("text") for block in blocks if isinstance(block, dict)]
    return [(speaker, without_inserted(text)) for text in texts if isinstance(text, str)]


def split_turn(speaker: str, text: str) -> Iterator[Passage]:
    speaker, text = storable(speaker).strip(), storable(_COLOURS.sub("", text))
    # Text with no speaker was chosen by the user, but may not be their words. Other people are outsiders.
    voice = _VOICES.get(speaker.lower(), SourceKind.OUTSIDE) if speaker else SourceKind.AGENT
    heading = "User" if voice == SourceKind.USER else speaker.title()[:60] or "Text"
    pieces = _PASTED.split(text, _MAX_PASTES) if voice == SourceKind.USER else [text]
    for number, piece in enumerate(pieces):
        pasted = number % 2 or number == 2 * _MAX_PASTES
        if piece := "\n".join(line.rstrip() for line in piece.strip().replace("\r\n", "\n").split("\n")):
            yield Passage(SourceKind.OUTSIDE, "Pasted by the user", piece) if pasted else Passage(voice, heading, piece)
