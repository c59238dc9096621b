"""Finds and erases a memory's sentences where the record of work, or a file, repeats them word for word.

A prompt names a memory by id and version, but a reply, a tool's result or a plan may have copied its text.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from banyan_desktop.store.database import Database
from banyan_desktop.store.spellings import UNSPACED

ERASED = "[erased]"
# Shorter than these, the same words turn up by chance.
MIN_WHOLE, MIN_SENTENCE = 8, 20
_UNFINISHED = "{} IN (SELECT id FROM goals WHERE state NOT IN ('done', 'failed', 'cancelled'))"


class _TextTable(NamedTuple):
    columns: list[str]
    """Those that hold what people and models wrote."""
    is_live: str = "0"
    """SQL that says whether a row is still acted on."""
    key: str = "id"


_TABLES = {
    "texts": _TextTable(["body"]),
    "goals": _TextTable(["text", "name", "reason", "trial"], _UNFINISHED.format("id")),
    "experiments": _TextTable(["command", "tests"]),
    "tasks": _TextTable(
        ["title", "contract", "notes", "summary", "reason", "replanning", "evidence"], _UNFINISHED.format("goal_id")
    ),
    "check_runs": _TextTable(["command", "tests", "fault"]),
    "requests": _TextTable(["summary", "details", "answer"], "state = 'open'"),
    "conversations": _TextTable(["plan"]),
    "artifacts": _TextTable(["text", "data"], key="task_id"),
    "findings": _TextTable(["note", "body"]),
    "decisions": _TextTable(["topic"]),
    "comments": _TextTable(["text"], key="text"),
    "drafts": _TextTable(["body"], key="place"),
    "schedules": _TextTable(["goal", "plan", "paused"], "1"),
    "schedule_runs": _TextTable(["note"]),
    "publications": _TextTable(["note"]),
    "curated": _TextTable(["problem"], key="source"),
}
# Changing these would break a reference, or change what was approved.
_KEPT_KEYS = {"writes", "protect", "after", "id", "key", "kind", "name", "tool", "cards", "memories"}
# A word, or in a script without spaces each two neighbouring characters.
_KEYS = re.compile(rf"([^\W_{UNSPACED}]{{4,}})|(?=([{UNSPACED}]{{2}}))")
_CODE_BLOCK = re.compile(r"(?ms)^ *(?:```|~~~)[^\n]*\n(.*?)\n *(?:```|~~~)")
# An import, or a line that opens a block and has no text in it. Prose has three words in a row.
_COMMON_CODE = re.compile(
    r"""(?mx) ^[ \t]* (?: (?:from\ [\w.]+\ )?import\ (?:[\w.]+(?:(?:,|\ as)\ \w+)*;?|[*(]|.*\bfrom\ ["'][^ \n]+)
    | \#include\ \S+ | if\ __name__.* | super\(\)\.[^"'\n]*
    | (?:if|for|while|def|class|except|with|async|public|func|fn|function)
      (?![^\n]*(?:\ (?!(?:i[nsf]|not|and|or|as|def|for|with|static|void|class)\b)[^\W\d_]+\b){3})
      \ [^"'\n]*[:{] ) \r?$"""
)
_PARTICULAR = re.compile(r"\d.*\d.*\d|@|://|(?i:key|token|secret|passw)")
# Up to this many, looking for each fragment is quicker than splitting a text into words.
_FEW_FRAGMENTS = 64
_BLOCK_BYTES = 1 << 24

# A table, a column and the key of a row.
Place = tuple[str, str, Any]


def is_short(fragment: str) -> bool:
    return len(fragment.encode()) < MIN_SENTENCE


class Quotations:
    def __init__(self, fragments: Iterable[str], common_code: Iterable[str] = ()) -> None:
        self._fragments = frozenset(fragments)
        # Those of them that are single lines of code with nothing particular in them, which any program may have.
        self.common_code = set(common_code)
        # By their longest word, so that a long journal is read once however many there are.
        self._by_word: dict[str, set[str]] = defaultdict(set)
        for fragment in self._fragments:
            # Not by the first, which may be joined to what stands before it, such as the n of an escaped newline.
            keys = _list_keys(fragment)
            self._by_word[max(keys[1:] or keys, key=len, default="")].add(fragment)

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Quotations":
        """Takes the sentences and the blocks of code of these texts, and each text as a whole."""
        fragments, code = set[str](), set[str]()
        for text in texts:
            blocks = [block.strip() for block in _CODE_BLOCK.findall(text)]
            fragments.update(piece for piece in (*_split_sentences(text), *blocks) if not is_short(piece))
            code |= _split_sentences("\n".join(_COMMON_CODE.findall(text)))
            if len(text.strip().encode()) >= MIN_WHOLE:
                fragments.add(text.strip())
        return cls(fragments, (line for line in code if not _PARTICULAR.search(line)))

    def __bool__(self) -> bool:
        return bool(self._fragments)

    def __contains__(self, fragment: str) -> bool:
        return fragment in self._fragments

    def without(self, fragments: set[str]) -> "Quotations":
        return Quotations(self._fragments - fragments) if fragments else self

    def sentences(self) -> "Quotations":
        return self.without(set(filter(is_short, self._fragments)))

    def find(self, database: Database) -> list[Place]:
        """Lists the places that quote the text. It takes no lock, so the long part of a purge holds up no writer."""
        stored = _read_texts(database) if self._by_word else ()
        return [place for place, text, live in stored if self._redact_column(text, live) != text]

    def erase(self, database: Database, places: Iterable[Place]) -> int:
        count = 0
        for table, column, key in places:
            row = f"WHERE {_TABLES[table].key} = ?"
            text, live = database.row(f"SELECT {column}, {_TABLES[table].is_live} FROM {table} {row}", key) or (
                "",
                False,
            )
            if text and (erased := self._redact_column(text, live)) != text:
                count += 1
                database.execute(f"UPDATE {table} SET {column} = ? {row}", erased, key)
                if table == "texts":
                    # The old digest would confirm a guess at the text.
                    database.update("texts", key, digest=os.urandom(32))
        return count

    def found_in(self, content: bytes) -> set[str]:
        return set(self._find_fragments(content.decode(errors="surrogateescape")))

    def is_in_file(self, path: Path) -> bool:
        """Says whether a plain file holds any. One that cannot be read does not."""
        if not self._fragments or path.is_symlink() or not path.is_file():
            return False
        with suppress(OSError), path.open("rb") as file:
            before = b""
            while block := file.read(_BLOCK_BYTES):
                if self.found_in(before + block):
                    return True
                before = block[-_BLOCK_BYTES // 16 :]
        return False

    def redact_text(self, text: str, live: bool = False) -> str:
        for fragment in sorted(self._find_fragments(text), key=lambda one: (-len(one), one)):
            if not (live and is_short(fragment)):
                text = text.replace(fragment, ERASED)
        return text

    def redact_bytes(self, content: bytes) -> bytes:
        return self.redact_text(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def erase_from_file(self, path: Path) -> bool:
        """Rewrites it in place, since a process may have it open. Says whether it held any."""
        if not self.is_in_file(path):
            return False
        with suppress(FileNotFoundError):
            content, mode = self.redact_bytes(path.read_bytes()), path.stat().st_mode
            if path.stat().st_nlink > 1 or not mode & 0o200:
                # Its other names may be the user's own files.
                path.unlink()
            path.write_bytes(content)
            path.chmod(mode)
        return True

    def _find_fragments(self, text: str) -> Iterator[str]:
        likely: Iterable[str] = self._fragments
        if len(self._fragments) > _FEW_FRAGMENTS:
            words = self._by_word.keys() & {"", *_list_keys(text)}
            likely = (fragment for word in words for fragment in self._by_word[word])
        return (fragment for fragment in likely if fragment in text)

    def _redact_column(self, text: str, live: bool) -> str:
        """Redacts text or JSON. Live work keeps its checks, and words so short that they may be there by chance."""
        if text.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                value = json.loads(text)
                cleaned = self._redact_json(value, live)
                return text if cleaned == value else json.dumps(cleaned)
        return self.redact_text(text, live)

    def _redact_json(self, value: Any, live: bool) -> Any:
        if isinstance(value, dict):
            kept = _KEPT_KEYS | {"checks"} if live else _KEPT_KEYS
            return {key: one if key in kept else self._redact_json(one, live) for key, one in value.items()}
        if isinstance(value, list):
            return [self._redact_json(one, live) for one in value]
        return self._redact_column(value, live) if isinstance(value, str) else value


def _split_sentences(text: str) -> set[str]:
    return {piece.strip(" \t#>*-.!?") for piece in re.split(r"[\r\n。！？]+|(?<=[.!?])\s+|\[[ xX]\] ", text)}


def _list_keys(text: str) -> list[str]:
    return [word or pair for word, pair in _KEYS.findall(text)]


def _read_texts(database: Database) -> Iterator[tuple[Place, str, bool]]:
    for table, (columns, is_live, key) in _TABLES.items():
        for row_key, live, *texts in database.execute(f"SELECT {key}, {is_live}, {', '.join(columns)} FROM {table}"):
            for column, text in zip(columns, texts, strict=True):
                if text:
                    yield (table, column, row_key), text, live
