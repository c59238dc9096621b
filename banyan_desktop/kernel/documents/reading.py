"""Reads what a document states: its numbers, as people write them, and its sentences, tables, headings and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from unicodedata import normalize

if TYPE_CHECKING:
    from markdown_it.token import Token

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|(?:Sept?|Nov|Dec)(?:ember)?|Oct(?:ober)?)"
)
DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-[01]\d(?!\d)|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)(?!\d)"
    rf"|(?:\d\d?[ -])?{MONTH}(?: \d\d?,)?[ -](?:19|20)\d\d\b"
)
TOTAL_LABEL = re.compile(r"(?i)\W*(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt|totale|overall)\b[^,]{0,16}")
_NUMBER = re.compile(
    rf"(?<![\w.#/])(?:(?P<literal>{DATE}|v?\d+(?:\.\d+)*\.\d\d?\.\d+|v\d+\.\d+|\d\d?:\d\d(?::\d\d)?)"
    r"|(?<![^\W\d]-)(?P<sign>(?<![%)])[-−–])?(?P<money>[$€£¥₹] ?|USD|EUR)?(?P<inner_sign>[-−])?"
    r"(?P<digits>[1-9]\d{0,2}(?P<mark>[,. '’\xa0\u202f])(?:\d\d,)*\d{3}(?:(?P=mark)\d{3})*(?!\d)(?:[.,]\d+)?"
    r"|\d{1,30}(?:[.,]\d+)?|\.\d+)(?P<exponent>[eE][-+]?\d\d?)?"
    r"(?:\s?(?P<percent>%|per ?cent)|"
    # After anything but money, a small m is metres or minutes.
    r"(?P<scale>[kKMB]|(?(money)m|(?!))|bn|\s(?:thousand|million|billion)))?)(?!\w|\.\d)"
)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}
_ROUGHLY = re.compile(r"(?i)(?:about|around|roughly|approx\w*\.?|nearly|almost|~|≈)\s*$")
_NUMBERING = re.compile(r"(?m)^\d+(\.\d+)*[.)] |\[\^?\d+\]")
_BEFORE_AMOUNT = re.compile(r"(?i)(?:[:=]|\b(?:is|was|were|with|total\w*(?: of)?))\s*$")
# A line break ends a sentence too, unless the line was wrapped.
_SENTENCE = re.compile(r"(?:[^\n.!?]|[.!?](?!\s+[^a-z\d])|(?<=[^\n]{55})\n(?![^\n:]{1,30}:))+")


@dataclass(frozen=True)
class WrittenNumber:
    text: str
    start: int
    # Each value with how far rounding may have moved it, the likelier first: 1.234 has two, a date or version none.
    readings: tuple[tuple[float, float], ...]
    is_percent: bool = False

    def equals(self, value: float) -> bool:
        """Ignores a sign that is not written, since "a loss of 200" states -200."""
        return any(
            abs((value if own < 0 else abs(value)) - own) <= margin + abs(own) * 1e-12 for own, margin in self.readings
        )


def find_numbers(text: str, *, has_years: bool = False) -> list[WrittenNumber]:
    """Finds numbers, dates and versions. With `has_years`, 2024 is a date unless it stands where an amount would."""
    numbers = []
    for match in _NUMBER.finditer(text):
        before = text[max(match.start() - 20, 0) : match.start()]
        is_year = has_years and re.fullmatch(r"(19|20)\d\d", match[0]) and not _BEFORE_AMOUNT.search(before)
        readings = []
        if match["digits"] and not is_year:
            scale = _SCALES.get((match["scale"] or "").strip().lower(), 1) * float("1" + (match["exponent"] or ""))
            sign = -1 if match["sign"] or match["inner_sign"] else 1
            for whole, fraction in _split_digits(match["digits"])[: 1 if match["exponent"] else 2]:
                step = 10.0 ** -len(fraction)
                if not fraction and _ROUGHLY.search(before):
                    step = 10.0 ** (len(whole) - len(whole.rstrip("0")))
                readings.append((sign * float(f"{whole}.{fraction}") * scale, step * scale / 2))
        numbers.append(WrittenNumber(match[0], match.start(), tuple(readings), bool(match["percent"])))
    return numbers


def _split_digits(digits: str) -> list[tuple[str, str]]:
    """Returns each way to read the digits as a whole part and a fraction."""
    parts, marks = re.split(r"\D", digits), re.findall(r"\D", digits)
    whole, decimal = ("".join(parts), ""), ("".join(parts[:-1]), parts[-1])
    if not marks or marks[-1] not in ".," or marks.count(marks[-1]) > 1:
        return [whole]
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        return [whole, decimal] if marks == [","] else [decimal, whole]
    return [decimal]


def read_cell(cell: str) -> WrittenNumber | None:
    """Returns the number that is all of a cell, apart from its currency. Accountants write -5 as (5)."""
    if plain := re.fullmatch(r"-?\d{1,15}(?:\.(\d\d?))?", cell):
        return WrittenNumber(cell, 0, ((float(cell), 10.0 ** -len(plain[1] or "") / 2),))
    cell = re.sub(r"^(?:USD|EUR|GBP|CHF)\s+|\s*(?:[$€£¥]|USD|EUR|GBP|CHF)$|^[+']", "", cell.strip())
    cell = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", cell)
    numbers = find_numbers(cell)
    return numbers[0] if numbers and numbers[0].text == cell and numbers[0].readings else None


def split_words(text: str) -> list[str]:
    """Splits into words that compare equal across case and plural. Single letters keep their case: "A" is a name."""
    words = re.findall(r"[^\W_]+", normalize("NFKC", text))
    return [word if len(word) == 1 else _singular(word.lower()) for word in words]


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word


@dataclass(frozen=True)
class Statement:
    """A sentence, or a cell of a table."""

    line: int
    text: str
    # The headings and the sentence that lead up to it.
    context: str
    # Of a cell: the heading of its column, and the cells that name its row.
    subject: str = ""


@dataclass
class Outline:
    statements: list[Statement] = field(default_factory=list)
    # Each is rows of cells, the header first.
    tables: list[list[list[Statement]]] = field(default_factory=list)
    paragraphs: list[tuple[int, str]] = field(default_factory=list)
    links: list[tuple[int, str]] = field(default_factory=list)
    # Each has its line, level and title.
    headings: list[tuple[int, int, str]] = field(default_factory=list)


def read_outline(path: str, text: str) -> Outline:
    """Reads any kind of document as Markdown, once its own kind of code blocks is blanked."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable("table")
    if not is_markdown(path):
        parser.disable(["code", "html_block"])
        text = re.sub(r"(?m)^=+(?= \w)", lambda marks: "#" * len(marks[0]), text)
    code = r"\A---\n(?s:.*?)\n---$|::.*\n(?:\n|[ \t].*\n?)+|^>>> (?:.+\n?)+|(?<=\]\n)----\n(?s:.*?)\n----$"
    if not path.lower().endswith((".rst", ".adoc", ".asciidoc")):
        code = code.partition("|")[0]
    tokens = parser.parse(re.sub(code, lambda block: "\n" * block[0].count("\n"), text, flags=re.M))
    outline, titles, lead = Outline(), dict[int, str](), ""
    for opening, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "table_open":
            outline.tables.append([])
        elif token.type == "tr_open":
            outline.tables[-1].append([])
        elif token.type == "inline" and token.map and opening:
            line = token.map[0] + 1
            content = _read_inline(token, line, outline.links)
            if opening.type == "heading_open":
                level, lead = int(opening.tag[1]), ""
                outline.headings.append((line, level, content))
                titles = {above: title for above, title in titles.items() if above < level} | {level: content}
                content = re.sub(r"^(?i:step |part |chapter )?\d+(\.\d+)*[.):]?(\s|$)", "", content)
            if opening.tag in ("th", "td"):
                outline.tables[-1][-1].append(Statement(line, content, " | ".join([*titles.values(), lead])))
                continue
            outline.paragraphs.append((line, content))
            for start, sentence in find_with_lines(_SENTENCE, _NUMBERING.sub("", content), line):
                outline.statements.append(Statement(start, sentence[0], " | ".join([*titles.values(), lead])))
                if sentence[0].endswith(":") or not opening.hidden:
                    lead = sentence[0]
    for header, *rows in outline.tables:
        for row in rows:
            names = [cell.text for cell in row[1:] if not read_cell(cell.text) and len(cell.text) < 60]
            key = f"{header[0].text} {row[0].text}" if read_cell(row[0].text) else row[0].text
            for title, cell in zip(header, row, strict=True):
                is_key = cell is row[0] and re.fullmatch(r"\d{1,4}\.?", cell.text)
                if not is_key and title.text.lower() not in ("#", "no.", "rank"):
                    outline.statements.append(replace(cell, subject=" | ".join([title.text, key, *names])))
    return outline


def find_with_lines(pattern: re.Pattern[str], text: str, line: int) -> Iterator[tuple[int, re.Match[str]]]:
    """Yields each match with the number of its line, given that of the first."""
    counted = 0
    for match in pattern.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        yield line, match


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def _read_inline(token: "Token", line: int, links: list[tuple[int, str]]) -> str:
    """Returns the text without markup, addresses and code that has digits in it, and adds its links to `links`."""
    pieces = []
    for child in token.children or []:
        if target := child.attrs.get("href") or child.attrs.get("src"):
            links.append((line, str(target)))
        elif child.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
            line += 1
        elif (
            child.type == "text"
            or (child.type == "code_inline" and not re.search(r'[\d"]', child.content))
            or (child.type == "code_inline" and read_cell(child.content))
        ):
            pieces.append(child.content)
    return re.sub(r"\bhttps?://\S+", "", "".join(pieces))
