"""JSON Lines and CSV: one memory a row. A bad row is reported by its line, and the others import."""

import contextlib
import csv
import json
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from banyan_desktop.errors import InputError
from banyan_desktop.memory.card import Card
from banyan_desktop.memory.importing.items import File, Item, Items, parse_time
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.records import MAX_CONTENT, Draft, ForgetEvent, Origin, Progress
from banyan_desktop.settings.formats.documents import explain

_NAMES = ("namespace", "kind", "title", "author", "thread")
_TIMES = ("created_at", "updated_at")
_FIELDS = {"content", "tags", "pinned", "metadata", *_TIMES, *_NAMES}
_EXPORTED = {"id", "agent", "client", "source", "location", "links", "origin", "card", "history"}
_CONTENT_COLUMNS = ("content", "text", "body", "note", "message")
_DELIMITERS = ",;\t|"
# An amount, a date, a time or a telephone number.
_NUMBER = re.compile(r"\W*\d[\d\WT]*")
_SLASHED = re.compile(r"^(\d\d?)[/-](\d\d?)[/-](\d{4})")
_SAMPLE_ROWS = 50
_REPORT_EVERY = 500
_CARD = TypeAdapter(Card)
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def parse_json(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise InputError(f"It is not valid JSON: {error.msg.lower()} ({line}column {error.colno}).") from error
    except (RecursionError, ValueError) as error:
        raise InputError("Its JSON is nested too deeply, or holds a number that is too long.") from error


def parse_names(value: object) -> tuple[str, ...]:
    """Reads tags or other names from a list, or from one text."""
    if isinstance(value, list):
        return tuple(str(name) for name in value if isinstance(name, str | int | float))
    return tuple(re.split(r"[,;]|\s(?=#)", str(value))) if isinstance(value, str | int | float) else ()


def parse_row(row: object, where: str) -> Item:
    if not isinstance(row, dict):
        raise InputError('A row must be an object, such as {"content": "…"}.')
    if not isinstance(row.get("content"), str):
        raise InputError("“content” is required, and must be text.")
    for name in _NAMES:
        if isinstance(row.get(name), dict | list):
            raise InputError(f"“{name}” must be text.")
    exported = _is_exported(row)
    metadata = row.get("metadata")
    extra = {name: row[name] for name in row if name not in _FIELDS and not (exported and name in _EXPORTED)}
    if extra and (metadata is None or isinstance(metadata, dict)):
        metadata = extra | (metadata or {})
    names: dict[str, Any] = {name: "" if row.get(name) is None else str(row[name]) for name in _NAMES}
    names["kind"] = names["kind"] or ("chat" if names["thread"] else "note")
    earlier: list[Item | ForgetEvent] = []
    if exported:
        names |= {name: str(row.get(name) or "") for name in ("agent", "client", "source", "location")}
        origin = parse_names(row.get("origin"))
        names |= {"links": parse_names(row.get("links")), "origin": Origin(*origin) if len(origin) == 3 else None}
        names["card"] = _parse_card(row["card"]) if row.get("card") else None
        for step in row["history"]:
            if "forgotten" in step and earlier:
                earlier.append(ForgetEvent(str(step["forgotten"])))
            else:
                earlier.append(parse_row(step | {"id": row["id"], "history": []}, where))
    pinned = str(row.get("pinned")).strip().lower() in ("true", "1", "yes")
    return Item(
        Draft(content=row["content"], tags=parse_names(row.get("tags")), pinned=pinned, metadata=metadata, **names),
        where,
        key=None,
        created_at=parse_time(row.get("created_at")),
        updated_at=parse_time(row.get("updated_at")),
        id=row["id"] if exported else None,
        earlier=earlier,
    )


def _parse_card(stored: object) -> Card:
    try:
        return _CARD.validate_python(stored)
    except ValidationError as error:
        raise InputError(f"Its “card” is damaged: {explain(error)}.") from error


def _is_exported(row: Mapping[str, Any]) -> bool:
    history = row.get("history")
    if not isinstance(history, list) or not all(isinstance(step, dict) for step in history):
        return False
    try:
        return str(uuid.UUID(str(row.get("id")))) == row.get("id")
    except ValueError:
        return False


def _progress(done: int, total: int) -> Sequence[Progress]:
    return () if done % _REPORT_EVERY else (Progress("", done, total),)


def _split_lines(text: str) -> Iterator[str]:
    """Yields lines one by one. `io.StringIO` would copy the text at four bytes a character."""
    return (line[0] for line in re.finditer(r".+\n?|\n", text))


def read_json_lines(file: File) -> Items:
    text = file.data_text()
    if re.match(r"\s*\[\s*\{", text):
        with contextlib.suppress(InputError):
            yield from read_json_rows(parse_json(text))
            return
    count = text.count("\n") + 1
    for number, line in enumerate(_split_lines(text), 1):
        yield from _progress(number, count)
        # Files joined end to end keep their byte order marks, and rows copied out of a list their commas.
        if line := line.strip().lstrip("\ufeff").removesuffix(","):
            try:
                yield parse_row(parse_json(line), f"line {number}")
            except InputError as error:
                yield Problem(f"line {number}", str(error))


def read_json_rows(rows: Sequence[object]) -> Items:
    for number, row in enumerate(rows, 1):
        yield from _progress(number, len(rows))
        try:
            yield parse_row(row, f"row {number}")
        except InputError as error:
            yield Problem(f"row {number}", str(error))


def read_csv(file: File) -> Items:
    text = file.data_text()
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CONTENT))
    try:
        delimiter, header_line, header = _detect_layout(text)
        order = _detect_date_order(text, delimiter, header)
        column = _choose_text_column(text, delimiter, header_line, header)
        reader = _reader(text, delimiter, strict=True)
        lines = text.count("\n") + 1
        for cells in reader:
            yield from _progress(reader.line_num, lines)
            cells = [cell.strip() for cell in cells]
            if reader.line_num <= header_line or not any(cells) or cells == header:
                continue
            try:
                yield parse_row(_map_cells(header, cells, delimiter, order, column), f"line {reader.line_num}")
            except InputError as error:
                yield Problem(f"line {reader.line_num}", str(error))
    except csv.Error as error:
        raise InputError(f"It is not valid CSV ({error}). Look for a quotation mark that is not closed.") from error


def _reader(text: str, delimiter: str, *, strict: bool = False) -> Any:
    # Many programs write tabs with no quoting at all, so a cell may begin with a quotation of its own.
    is_bare = delimiter == "\t" and re.search(r'(?m)(?:^|\t)"[^"\t\n]+"[^"\t\r\n]', text)
    lines = _split_lines(text)
    return csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL,
    )


def _normalize_column(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.lower())


def _detect_layout(text: str) -> tuple[str, int, list[str]]:
    """Returns the delimiter that gives the most even table, and the line and cells of its header."""
    layouts = []
    for delimiter in _DELIMITERS:
        reader = _reader(text[:200_000], delimiter)
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in islice(reader, _SAMPLE_ROWS)]
        rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("sep=")]
        if not rows:
            return delimiter, len(text), []
        named = [row for place, row in enumerate(rows[:10]) if _is_content_header(row[1], rows[:place])]
        width, agreeing = max(Counter(len(cells) for _, cells in rows).items(), key=lambda seen: (seen[1], seen[0]))
        full = [(line, cells) for line, cells in rows if len(cells) >= width and sum(map(bool, cells)) > width // 2]
        if _groups_columns([cells for _, cells in full[:3]]):
            del full[0]
        line, header = (named or full or rows)[0]
        layouts.append(((bool(named), len(header) > 1, agreeing), (delimiter, line, header)))
    return max(layouts, key=lambda layout: layout[0])[1]


def _is_content_header(cells: list[str], above: Sequence[tuple[int, list[str]]]) -> bool:
    """Tells whether a row has the heading “content”. Below what looks like a header, that is only a value."""
    # Lines may end in a separator, and the first column may have no heading.
    width = max((place for place, cell in enumerate(cells, 1) if cell), default=0)
    alike = (row for _, row in above if len(row) >= max(width, 2) and all(row[1 : max(width, 2)]))
    headers = (row for row in alike if _has_digits(cells) or not any(map(_NUMBER.fullmatch, row)))
    return "content" in map(_normalize_column, cells) and not any(headers)


def _groups_columns(rows: Sequence[list[str]]) -> bool:
    """Tells whether the first row only groups the columns that the second names."""
    if len(rows) < 2 or not all(rows[1]) or _has_digits(rows[1]):
        return False
    # One last column may simply have no heading.
    has_figures = any(_NUMBER.fullmatch(cell) for row in rows[2:] for cell in row)
    return not all(rows[0][1:-1]) or (len(rows[0]) > 1 and not rows[0][-1] and has_figures)


def _has_digits(cells: list[str]) -> bool:
    return bool(re.search(r"\d", "".join(cells)))


def _detect_date_order(text: str, delimiter: str, header: list[str]) -> str:
    """Returns a replacement that puts dates year first, if some show which number is the day, as 14/03/2025 does."""
    columns = [place for place, name in enumerate(header) if _normalize_column(name) in _TIMES]
    rows = _reader(text, delimiter) if columns else ()
    dates = (_SLASHED.match(cells[place].strip()) for cells in rows for place in columns if place < len(cells))
    days = {part for date in dates if date for part in (1, 2) if int(date[part]) > 12}
    if days == {1}:
        return r"\3/\2/\1"
    return r"\3/\1/\2" if days == {2} else r"\g<0>"


def _choose_text_column(text: str, delimiter: str, header_line: int, header: list[str]) -> str | None:
    """Returns the column that holds each row's text. One that most rows leave empty is only a remark on the others."""
    names, reader = list(map(_normalize_column, header)), _reader(text[:200_000], delimiter)
    if (column := next((name for name in _CONTENT_COLUMNS if name in names), None)) in (None, "content"):
        return column
    rows = list(islice((cells for cells in reader if reader.line_num > header_line and any(cells)), _SAMPLE_ROWS))
    filled = sum(bool(dict(zip(names, cells, strict=False)).get(column or "", "").strip()) for cells in rows)
    return column if 2 * filled > len(rows) else None


def _map_cells(
    header: list[str], cells: list[str], delimiter: str, date_order: str, column: str | None
) -> dict[str, Any]:
    if len(header) == 1:
        cells = [f"{delimiter} ".join(filter(None, cells))]
    if any(cells[len(header) :]):
        raise InputError(
            f"It has {len(cells)} cells under {len(header)} headings. Put quotes around text with “{delimiter}”."
        )
    filled = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell]
    row: dict[str, Any] = {_normalize_column(name): cell for name, cell in filled if name}
    if column == "content" or (column and column in row):
        row["content"] = row.pop(column, "")
    else:
        row = {name: row[name] for name in ("title", "tags", "author", "created_at") if name in row}
        row["content"] = "\n".join(f"{name}: {cell}" if name else cell for name, cell in filled)
    row |= {name: _SLASHED.sub(date_order, row[name]) for name in _TIMES if name in row}
    if row.get("metadata", "").startswith("{"):
        row["metadata"] = parse_json(row["metadata"])
    return row
