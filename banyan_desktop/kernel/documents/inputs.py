"""Reads the files that a document may draw on, and looks numbers and quotations up in their text."""

import csv
import re
import zipfile
import zlib
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from xml.etree import ElementTree

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.documents.figures import is_telling_match
from banyan_desktop.kernel.documents.reading import Statement, WrittenNumber, find_numbers, split_words
from banyan_desktop.kernel.documents.tables import Table, read_office_file, read_tables
from banyan_desktop.settings.formats.encodings import decode
from banyan_desktop.settings.formats.office import document_to_text, is_office_or_pdf
from banyan_desktop.workspace.git.repository import Repository

MAX_FILES = 2_000
MAX_NAMED_BYTES = 30_000_000
MAX_OTHER_BYTES = 3_000_000
_SHEETS = (".csv", ".tsv", ".psv", ".xlsx")
_DATA = (*_SHEETS, ".json", ".jsonl", ".ndjson")
_PROSE = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc", ".asciidoc", ".org")
_NOT_PROSE = re.compile(r"(?i)(?:.*[-_.])?(?:requirements|constraints|cmakelists|cmakecache|robots)(?:[-_.].*)?\.txt")
_FILLER = set(split_words("the and for are was were has have had with that this from not but its than then will"))
# What the readers raise for a file that is not what its name says.
_UNREADABLE = (ValueError, LookupError, RuntimeError, csv.Error, zipfile.BadZipFile, zlib.error, ElementTree.ParseError)


def is_document(path: str) -> bool:
    file = PurePosixPath(path)
    is_list = file.suffix == ".txt" and file.parent.name == "requirements"
    return file.suffix.lower() in _PROSE and not _NOT_PROSE.fullmatch(file.name) and not is_list


@dataclass
class Input:
    path: str
    text: str
    tables: list[Table]
    # The request or a document names it.
    is_named: bool = False

    @cached_property
    def words(self) -> str:
        return join_words(self.text)

    @cached_property
    def _numbers(self) -> dict[bool, list[tuple[WrittenNumber, str]]]:
        """Returns the numbers with their lines, by whether they are percentages and in order of size.

        Those of tables are left out, since they count only with their row.
        """
        text, path = self.text, self.path.lower()
        if self.tables and path.endswith(_SHEETS):
            text = ""
        elif self.tables:
            text = re.sub(r"(?s)\[.*\]" if path.endswith(_DATA) else r"(?m)^\|.*", "", text)
        lines = [line for line in text.split("\n") if re.search(r"\d", line)]
        found = sorted(((one, line) for line in lines for one in find_numbers(line) if one.readings), key=_size_of)
        return {kind: [pair for pair in found if pair[0].is_percent == kind] for kind in (False, True)}

    def states(self, number: WrittenNumber, statement: Statement, *, needs_words: bool) -> bool:
        """Tells whether the text has the number: beside the same words, or too exactly for chance."""
        if not number.readings:
            literal = number.text.removeprefix("v")
            return literal in self.text and bool(re.search(rf"(?<![\d.]){re.escape(literal)}(?!\.?\d)", self.text))
        alike, equal = self._numbers[number.is_percent], list[tuple[WrittenNumber, str]]()
        for size, margin in number.readings:
            reach = 2 * margin + abs(size) * 1e-9
            first, last = (bisect(alike, abs(size) + offset, key=_size_of) for offset in (-reach, reach))
            equal += [(one, line) for one, line in alike[first:last] if number.equals(one.readings[0][0])]
        words = _words_around(number, statement.text) | _content_words(statement.subject)
        # Code and long texts hold every small number somewhere.
        is_source = self.is_named and not self.path.endswith(_DATA) and len(alike) < 500
        shared = max((len(words & _words_around(one, line)) for one, line in equal), default=0)
        if shared >= (1 if is_source else 2):
            # The words may fit another number of the text better.
            rivals = alike if is_source else []
            return all(len(words & _words_around(one, line)) <= shared + 1 for one, line in rivals)
        if needs_words or not (equal and self.is_named and len(number.text) > 2):
            return False
        return is_telling_match(number, [one.readings[0][0] for one, _ in alike])


def _size_of(pair: tuple[WrittenNumber, str]) -> float:
    return abs(pair[0].readings[0][0])


def _words_around(number: WrittenNumber, text: str) -> set[str]:
    return _content_words(text[max(number.start - 40, 0) : number.start + len(number.text) + 40])


def _content_words(text: str) -> set[str]:
    return {word for word in split_words(text) if len(word) > 2 and word.isalpha()} - _FILLER


def join_words(text: str) -> str:
    return f" {' '.join(split_words(text.lower().replace('’', '').replace(chr(39), '')))} "


def list_sizes(repository: Repository, tree: str) -> dict[str, tuple[str, int]]:
    """Returns the blob and the size of each file."""
    entries = (line.split("\t", 1) for line in repository.git.fields("ls-tree", "-r", "-l", "-z", tree))
    return {path: (info.split()[2], int(info.split()[3])) for info, path in entries if " blob " in info}


def read_text(data: bytes) -> str:
    """Raises ValueError for what is not text."""
    text = decode(data)
    if "\0" in text or text.startswith("%PDF"):
        raise ValueError("It is not text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_inputs(
    repository: Repository, old: str, mentions: str, documents: Sequence[str]
) -> tuple[list[Input], list[str]]:
    """Returns the inputs, those that are named first, and the paths of named ones that could not be read."""
    files = list_sizes(repository, old)
    names = {name.rstrip(".") for name in re.findall(r"[\w.-]+", mentions.lower())}

    def is_named(path: str) -> bool:
        file = PurePosixPath(path.lower())
        if file.suffix in _SHEETS and (file.stem in names or f"{file.parent.name}/" in mentions.split()):
            return True
        return bool(file.suffix) and (file.name in names or (" " in file.name and file.name in mentions.lower()))

    named = set(filter(is_named, files))
    room = {True: MAX_NAMED_BYTES, False: MAX_OTHER_BYTES}
    chosen: list[str] = []
    for path in sorted(
        files, key=lambda one: (one not in named, one not in documents, not one.endswith(_DATA + _PROSE))
    ):
        if files[path][1] <= room[path in named] and len(chosen) < MAX_FILES:
            room[path in named] -= files[path][1]
            chosen.append(path)
    inputs, blobs = [], repository.read_blobs([files[path][0] for path in chosen], MAX_NAMED_BYTES)
    for path in chosen:
        data = blobs[files[path][0]]
        try:
            if path.lower().endswith((".xlsx", ".docx")):
                text, tables = read_office_file(data)
            elif is_office_or_pdf(path) and path in named:
                text, tables = document_to_text(path, data, MAX_OTHER_BYTES), []
            else:
                text = read_text(data)
                # A table that the work is asked to bring up to date must not contradict its next version.
                has_tables = path.lower().endswith(_DATA + _PROSE) and path not in documents
                tables = read_tables(path, text) if has_tables else []
            inputs.append(Input(path, text, [Table(path, rows) for rows in tables], path in named))
        except (*_UNREADABLE, InputError):
            continue
    unread = named - {one.path for one in inputs}
    return inputs, sorted(path for path in unread if not path.lower().endswith((".png", ".jpg", ".gif", ".ico")))
