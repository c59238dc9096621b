"""What the curator reads: passages, each with whose words it is. Secrets and recalled memories are taken out first."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from banyan_desktop.settings.redaction import redactor

# What Banyan's MCP server answers, and what its agents are given, as they appear in a pasted conversation.
_RECALLED = re.compile(
    r"(?m)(?:\[\d+\] (?:score=\S+ )?id=[0-9a-f-]{36} ns=|^# From the user's memory$).*(?:\n(?!\s*$).*)*"
)
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--", "`*")
_SHORTEST_ECHO = 20


class SourceKind(StrEnum):
    USER = "user"
    AGENT = "agent"
    CHECK = "check"
    # A web page, a tool's output, something pasted, or a repository's file.
    OUTSIDE = "outside"


@dataclass(frozen=True)
class Passage:
    # None for one that only gives context, and cannot be quoted.
    voice: SourceKind | None
    heading: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Source:
    key: str
    label: str
    project: Path
    passages: Sequence[Passage]
    task_id: str = ""
    # The checks that failed, and then passed on verified work.
    tested: tuple[str, ...] = ()
    # Why all that comes from it needs review, except the user's own words.
    doubt: str = ""
    # The memories that its agent was given.
    recalled: Sequence[str] = ()
    # A project file's bytes as the source saw them.
    read_file: Callable[[str], bytes | None]


def plain(text: str) -> str:
    """Returns the form in which texts are compared: case, spacing, emphasis and the shape of quotes do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split()).strip(' ."')


def cleaned(source: Source, known_secrets: Iterable[str]) -> Source:
    """Removes secrets and recalled memories from a source."""
    redact, recalled = redactor(known_secrets), plain("\n".join(source.recalled))

    def own_words(passage: Passage) -> str:
        text = redact(_RECALLED.sub("", passage.text))
        if passage.voice != SourceKind.AGENT or not recalled:
            return text.strip()
        sentences = re.split(r"(?<=[.!?\n])(?=\s)", text)
        return "".join(one for one in sentences if len(one) < _SHORTEST_ECHO or plain(one) not in recalled).strip()

    passages = [replace(one, text=own_words(one), heading=redact(one.heading)) for one in source.passages]
    return replace(source, label=redact(source.label), passages=[one for one in passages if one.text])


def split_passages(passages: Iterable[Passage], size: int) -> Iterator[list[Passage]]:
    """Splits passages into parts of about `size` characters. Appending leaves the earlier parts as they were."""
    part: list[Passage] = []
    used = 0
    for passage in passages:
        for piece in re.findall(rf"(?s).{{1,{size}}}(?:\n|\Z)|.{{1,{size}}}\s|.{{1,{size}}}", passage.text):
            if part and used + len(piece) > size:
                yield part
                part, used = [], 0
            part.append(replace(passage, text=piece.strip()))
            used += len(piece) + len(passage.heading)
    if part:
        yield part
