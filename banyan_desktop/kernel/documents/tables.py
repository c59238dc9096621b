"""Reads the tables in an input, and finds their columns of numbers and their groups of rows."""

import calendar
import csv
import io
import json
import math
import re
import zipfile
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from unicodedata import normalize
from xml.etree import ElementTree

from dateutil import parser as dates

from banyan_desktop.kernel.documents.reading import (
    DATE,
    TOTAL_LABEL,
    WrittenNumber,
    read_cell,
    read_outline,
    split_words,
)

Rows = list[list[str]]
MAX_UNPACKED_BYTES = 100_000_000
_BLANK = re.compile(r"(?i)n/?a|nan|null|none|\W*")
_KEY = re.compile(r"(?i)(?:.*[\W_])?(?:id|no|nr|year|month|week|zip|code|sku|class|date|#)\.?|order|invoice")
_DECIMAL_COMMA = re.compile(r"\W*\d[\d. ]*,(?:\d\d?|\d{4,})\W*")
QUANTITY = re.compile(r"(?i)q(?:uanti)?ty|units|hours|count\b|sold|stock|menge|anzahl")
_PRICE = re.compile(r"(?i)price|rate|cost|preis")


@dataclass(frozen=True)
class Group:
    """The rows that have one value in a column, or one month or year."""

    column: str
    name: str
    rows: frozenset[int]


class Table:
    def __init__(self, path: str, rows: Rows) -> None:
        self.path = path
        self.header, body = _split_header(rows)
        self.rows = frozenset(range(len(body)))
        self.measures: dict[str, dict[int, float]] = {}
        self.groups: dict[str, list[Group]] = defaultdict(list)
        # The groups that a phrase names.
        self.named: dict[tuple[str, ...], list[Group]] = defaultdict(list)
        # Whether there is only one way to add it up.
        self.is_clear = all(len(row) <= len(self.header) for row in body)
        self._cells: dict[tuple[str, frozenset[int]], list[float]] = {}
        has_decimal_commas = any(_DECIMAL_COMMA.fullmatch(cell) for row in body[:5000] for cell in row)
        read = lru_cache(maxsize=None)(read_cell)
        for index, column in enumerate(self.header):
            cells = {at: row[index] for at, row in enumerate(body) if row[index:] and not _BLANK.fullmatch(row[index])}
            numbers = {at: number for at, cell in cells.items() if (number := read(cell))}
            if len(numbers) > len(cells) / 2 and not _KEY.fullmatch(column):
                self.is_clear &= len(numbers) == len(cells)
                self.measures[column] = self._choose_readings(numbers, has_decimal_commas)
            else:
                self._add_groups(column, cells)
        for column in self.measures:
            self.named.pop(tuple(split_words(column)), None)
        for quantity in [column for column in self.measures if QUANTITY.search(column)][:1]:
            for price in [column for column in self.measures if _PRICE.search(column) and column != quantity]:
                left, right = self.measures[quantity], self.measures[price]
                self.measures[f"{quantity} × {price}"] = {at: left[at] * right[at] for at in left if at in right}

    def cells(self, column: str, rows: frozenset[int]) -> list[float]:
        if (column, rows) not in self._cells:
            values = self.measures[column]
            self._cells[column, rows] = [values[at] for at in rows if at in values]
        return self._cells[column, rows]

    def sum(self, column: str, rows: frozenset[int]) -> float:
        return math.fsum(self.cells(column, rows))

    def _choose_readings(self, numbers: dict[int, WrittenNumber], has_decimal_commas: bool) -> dict[int, float]:
        values = {}
        for at, number in numbers.items():
            is_ambiguous = len(number.readings) > 1
            values[at] = number.readings[1 if is_ambiguous and has_decimal_commas else 0][0]
        # Nothing says whether the points of 1.200 and 3.450 mark thousands.
        pointed = [number for number in numbers.values() if "." in number.text]
        if pointed and not has_decimal_commas and all(len(number.readings) > 1 for number in pointed):
            self.is_clear = False
        return values

    def _add_groups(self, column: str, cells: dict[int, str]) -> None:
        rows_of: dict[str, list[int]] = defaultdict(list)
        for at, cell in cells.items():
            rows_of[cell].append(at)
        is_day_first = any(re.match(r"(1[3-9]|[23]\d)[-/]|\d\d?\.", cell) for cell in rows_of)
        found: dict[tuple[str, tuple[str, ...]], tuple[list[str], list[int]]] = {}
        for cell, rows in rows_of.items():
            # A short number names a row only beside the name of its column.
            spellings = {column: [f"{column} {cell}" if len(cell) < 4 and cell.isdigit() else cell]}
            if day := _read_date(cell, is_day_first):
                month, short = calendar.month_name[day.month], calendar.month_abbr[day.month]
                days = [f"{month} {day.day}, {day.year}", f"{day.day} {month} {day.year}"]
                spellings = {
                    column: [f"{day:%Y-%m-%d}", cell, *days],
                    "month": [f"{month} {day.year}", f"{short} {day.year}", f"{day:%Y-%m}"],
                    "month of the year": [month, short],
                    "quarter": [f"Q{(day.month + 2) // 3}"],
                    "year": [str(day.year)],
                }
            for kind, names in spellings.items():
                found.setdefault((kind, _phrase(names[0])), (names, []))[1].extend(rows)
        for (kind, first), (names, rows) in found.items():
            group = Group(kind, names[0], frozenset(rows))
            self.groups[kind].append(group)
            for phrase in {first, *map(_phrase, names[1:])}:
                self.named[phrase].append(group)


def _phrase(name: str) -> tuple[str, ...]:
    return tuple(split_words(name.lower() if len(name) > 1 else name))


def _read_date(cell: str, is_day_first: bool) -> date | None:
    if found := re.match(DATE, cell):
        with suppress(ValueError, OverflowError):
            return dates.parse(found[0], default=datetime(2000, 1, 1), dayfirst=is_day_first and not cell[:4].isdigit())
    return None


def _split_header(rows: Rows) -> tuple[list[str], Rows]:
    """Returns the names of the columns, and the rows without titles, notes, repeated headers and totals."""
    rows = [[normalize("NFKC", cell).strip() for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1) or [(1, 0)]
    start = next((at for at, count in enumerate(filled) if count > usual[0][0] * 0.6), 0)
    header = rows[start] if rows else []
    body = [row for row in rows[start + 1 :] if sum(map(bool, row)) >= min(usual[0][0], 2) and row != header]
    if body and all(re.fullmatch(r"(?:[(\[].*[)\]])?", cell) for cell in body[0]):
        del body[0]  # It holds the units.
    # A first row with numbers other than years is data.
    if any(read_cell(cell) and not re.fullmatch(r"(19|20)\d\d", cell) for cell in header):
        header, body = [""] * max(map(len, rows)), [header, *body]
    header = [
        name if name and header.count(name) == 1 else f"{name or 'column'} {at + 1}" for at, name in enumerate(header)
    ]
    return header, [row for at, row in enumerate(body) if not _is_total(row, body, at)]


def _is_total(row: list[str], body: Rows, at: int) -> bool:
    """Tells an input's own total row from that of a customer such as Total Energies."""
    if not re.search("total|sum|gesamt|overall", " ".join(row).lower()):
        return False
    names = [cell for cell in row if cell and not re.match(r"\W*\d", cell)] if at else []
    if len(names) == 1 and at == len(body) - 1 and TOTAL_LABEL.fullmatch(names[0]) and not all(row):
        return True
    return any(re.fullmatch(r"(?i)(.* |sub-?)?(totals?|totale|sum|summe|gesamt)\W*", name) for name in names[:2])


def read_tables(path: str, text: str) -> list[Rows]:
    """Raises ValueError, csv.Error or RecursionError for a file that is not what its name says."""
    suffix = path.lower().rpartition(".")[2]
    if suffix in ("json", "jsonl", "ndjson"):
        value = (
            json.loads(text) if suffix == "json" else [json.loads(line) for line in text.split("\n") if line.strip()]
        )
        tables = []
        for items in value.values() if isinstance(value, dict) else [value]:
            if isinstance(items, list) and items and all(isinstance(item, dict) for item in items):
                keys = list({key: None for item in items for key in item})[:200]
                tables.append([keys, *([str(item.get(key, "")) for key in keys] for item in items)])
        return tables
    if suffix in ("csv", "tsv", "psv"):
        text = re.sub(r"\A(?:sep=.\n|# .*\n)+", "", text)
        # The csv module's sniffer fails on title rows and decimal commas.
        delimiter = max("\t;|,", key=lambda mark: _count_even_rows(text[:20_000], mark))
        return [list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))]
    if re.search(r"-\s*:?\||\|\s*:?-", text):
        return [[[cell.text for cell in row] for row in table] for table in read_outline(path, text).tables]
    return []


def _count_even_rows(text: str, delimiter: str) -> int:
    widths = Counter(len(row) for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if len(row) > 1)
    return max(widths.values(), default=0)


def read_office_file(data: bytes) -> tuple[str, list[Rows]]:
    """Returns the text of a .docx, or the sheets of an .xlsx. Dates in a sheet stay the numbers that it stores."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError("It is too large.")
        wanted = r"word/document\.xml|xl/sharedStrings\.xml|xl/worksheets/\w+\.xml"
        parts = {
            name: ElementTree.fromstring(archive.read(name))
            for name in archive.namelist()
            if re.fullmatch(wanted, name)
        }
    if (body := parts.get("word/document.xml")) is not None:
        tables = [
            [[_text_of(cell) for cell in row.findall("{*}tc")] for row in table.findall("{*}tr")]
            for table in body.findall(".//{*}tbl")
        ]
        return "\n".join(map(_text_of, body.findall(".//{*}p"))), tables
    strings = [_text_of(item) for item in parts.pop("xl/sharedStrings.xml", [])]
    sheets: list[Rows] = []
    for sheet in parts.values():
        rows = []
        for row in sheet.findall(".//{*}row"):
            cells = {}
            for cell in row:
                value = cell.findtext("{*}v") or _text_of(cell)
                cells[cell.attrib["r"].rstrip("0123456789")] = strings[int(value)] if cell.get("t") == "s" else value
            rows.append(cells)
        columns = sorted({column for cells in rows for column in cells}, key=lambda name: (len(name), name))
        sheets.append([[cells.get(column, "") for column in columns] for cells in rows])
    return "\n".join("\t".join(row) for sheet in sheets for row in sheet), sheets


def _text_of(element: ElementTree.Element) -> str:
    return "".join(part.text or "" for part in element.findall(".//{*}t"))
