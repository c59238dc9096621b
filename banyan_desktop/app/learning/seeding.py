"""Gathers what a project already knows, for the curator: its history, its documents and other agents' transcripts."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from banyan_desktop.app.learning import harvest
from banyan_desktop.errors import BanyanError
from banyan_desktop.memory.knowledge.agent_sessions import find_sessions, read_session
from banyan_desktop.memory.knowledge.anchors import read_project_file
from banyan_desktop.memory.knowledge.sources import Passage, SourceKind
from banyan_desktop.memory.knowledge.transcripts import TranscriptFile, split_turn
from banyan_desktop.settings.formats.encodings import decode
from banyan_desktop.text import plural
from banyan_desktop.workspace.git.history import list_explained_commits

# Of each kind of source. All three then cost less than a third of the curator's usual cap for a day.
MAX_CHARACTERS = 48_000
_LONGEST_DOCUMENT, _LONGEST_TURN, _CONTEXT = 16_000, 2000, 400
_DOCUMENT = re.compile(r"(?i).*(contribut|develop|hacking|architect|design|convention|style|testing|readme).*")
_PROSE = (".md", ".rst", ".txt", ".adoc", "")


class SeedKind(StrEnum):
    HISTORY = "history"
    DOCS = "docs"
    TRANSCRIPTS = "transcripts"


@dataclass(frozen=True)
class Seed:
    kind: SeedKind
    description: str
    files: list[TranscriptFile]

    @property
    def tokens(self) -> int:
        """Estimates what reading it costs."""
        passages = (one for file in self.files for conversation in file.conversations for one in conversation)
        return sum(len(one.text) for one in passages) // 3 + 500 * len(self.files)


def gather(project: Path, kinds: Iterable[SeedKind] = tuple(SeedKind)) -> list[Seed]:
    """Reads the sources that have anything, and sends nothing anywhere. Blocks."""
    readers = {SeedKind.HISTORY: _read_history, SeedKind.DOCS: _read_docs, SeedKind.TRANSCRIPTS: _read_transcripts}
    return [seed for kind in dict.fromkeys(kinds) if (seed := readers[kind](project)).files]


def _read_history(project: Path) -> Seed:
    messages = []
    with suppress(BanyanError):
        messages = list_explained_commits(project)
    passages = _limit(Passage(SourceKind.OUTSIDE, "A commit message", text[:_LONGEST_TURN]) for text in messages)
    files = [TranscriptFile("The git history", project, [passages[::-1]])] if passages else []
    return Seed(SeedKind.HISTORY, f"{plural(len(passages), 'commit message')} that give a reason", files)


def _read_docs(project: Path) -> Seed:
    found = [path for pattern in ("*", ".github/*", "doc*/*") for path in sorted(project.glob(pattern))]
    chosen = [path for path in found if path.suffix.lower() in _PROSE and _DOCUMENT.fullmatch(path.stem)]

    def read() -> Iterator[Passage]:
        for path in sorted(chosen, key=lambda one: "readme" in one.stem.lower()):
            name = path.relative_to(project).as_posix()
            with suppress(UnicodeDecodeError):
                if (text := decode(read_project_file(project, name) or b"").strip()) and "\0" not in text:
                    yield Passage(SourceKind.OUTSIDE, name, text.replace("\r\n", "\n")[:_LONGEST_DOCUMENT])

    files = [TranscriptFile(passage.heading, project, [[passage]]) for passage in _limit(read())]
    return Seed(SeedKind.DOCS, ", ".join(file.name for file in files), files)


def _read_transcripts(project: Path) -> Seed:
    sessions = find_sessions(project)

    def read() -> Iterator[Passage]:
        for session in sessions:
            reply = ""
            for speaker, text in read_session(session):
                if speaker != "user":
                    reply = text
                elif harvest.may_teach(said := list(split_turn(speaker, text[:_LONGEST_TURN]))):
                    yield from [Passage(None, "The agent had said", reply[-_CONTEXT:])] if reply else []
                    yield from said

    passages = _limit(read())
    number = sum(one.voice == SourceKind.USER for one in passages)
    description = f"{plural(number, 'correction or rule', 'corrections or rules')} of yours to Claude Code and Codex"
    files = [TranscriptFile("Other agents' transcripts", project, [passages])] if number else []
    return Seed(SeedKind.TRANSCRIPTS, description, files)


def _limit(passages: Iterable[Passage]) -> list[Passage]:
    kept, room = [], MAX_CHARACTERS
    for passage in passages:
        if (room := room - len(passage.text)) < 0:
            break
        kept.append(passage)
    return kept
