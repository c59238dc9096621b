"""Judges the lines that work added to documents. Inputs come from before the work, which cannot vouch for itself."""

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from banyan_desktop.kernel.documents import structure
from banyan_desktop.kernel.documents.figures import Claim, FigureVerdict, find_groups, format_number
from banyan_desktop.kernel.documents.inputs import Input, join_words, list_sizes, read_inputs, read_text
from banyan_desktop.kernel.documents.inputs import is_document as is_document
from banyan_desktop.kernel.documents.reading import (
    Statement,
    WrittenNumber,
    find_numbers,
    find_with_lines,
    is_markdown,
    read_cell,
    read_outline,
    split_words,
)
from banyan_desktop.text import list_some, plural
from banyan_desktop.workspace.git.repository import Repository

MAX_DOCUMENT_BYTES = 2_000_000
MAX_NUMBERS = 5_000
MAX_SENTENCE_CHARACTERS = 1_000
_NOT_READ = f"It was not checked, since it is not text or has over {MAX_DOCUMENT_BYTES // 10**6} MB."
_QUOTATION = re.compile(r'“([^“”]+)”|(?<!\w)"(\w[^"]*)"(?!\w)|„([^“]+)“|«([^»]+)»')
_ATTRIBUTED = re.compile(
    r"(?i)\b(?:sa(?:id|ys)|wr(?:ote|ites)|state[sd]|note[sd]|told|according|put it|quot\w+)\b|[\"”]\s*[—–]"
)
# After these, a correct total need not be that of the input.
_ADJUSTED = re.compile(r"(?i)\b(?:exclud|(?:de)?duplicat|convert|filter|ignor|omit|except|le\w+ out)")
_NARROWED = re.compile(
    r"(?i)\b(?:(?:over|above|below|under|than|least|most|top|first|last) \W?\d"
    r"|(?:before|after|since|between|where|whose|tax|vat|discounts?|refunds?|forecast)\b(?! you))"
)


@dataclass(frozen=True)
class DocumentProblem:
    path: str
    line: int
    text: str


@dataclass(frozen=True)
class DocumentReport:
    # Which checks were made. Empty if the documents state nothing that can be checked.
    made: list[str]
    # What is surely or very likely wrong.
    contradictions: list[DocumentProblem]
    # Numbers that were neither found nor recomputed. They may be innocent.
    untraced: list[DocumentProblem]
    # Lines with at least one fact, all of whose facts hold.
    traced_lines: set[tuple[str, int]]
    # Totals that were recomputed from an input table and found right.
    totals: int


def check_documents(
    repository: Repository, old: str, new: str, changed_lines: Mapping[str, Collection[int]], request: str
) -> DocumentReport:
    """Checks the given lines, counted from 1, of documents in `new` against `old` and the request. It blocks."""
    if not any(changed_lines.values()):
        return DocumentReport([], [], [], set(), 0)
    return _Check(repository, old, new, changed_lines, request).run()


def find_new_lines(repository: Repository, old: str, new: str, path: str) -> Collection[int]:
    """Asks git for a document's new lines. All count where it cannot tell, as for UTF-16."""
    is_read = (repository.size(new, path) or 0) <= MAX_DOCUMENT_BYTES
    touched = repository.touched_lines(old, new, path) if is_read else []
    return {line for hunk in touched for line in hunk} or range(1, MAX_DOCUMENT_BYTES)


class _Check:
    def __init__(
        self, repository: Repository, old: str, new: str, changed: Mapping[str, Collection[int]], request: str
    ) -> None:
        self.repository, self.old, self.request = repository, old, request
        self.files = list_sizes(repository, new)
        self.texts = self._read([path for path in changed if changed[path]])
        self.changed = {
            (path, line)
            for path, text in self.texts.items()
            for line in range(1, text.count("\n") + 2)
            if line in changed[path]
        }
        self.outlines = {path: read_outline(path, text) for path, text in self.texts.items()}
        self.unread = [path for path in changed if changed[path] and path in self.files and path not in self.texts]
        self.contradictions: list[DocumentProblem] = []
        self.untraced = [DocumentProblem(path, 1, _NOT_READ) for path in self.unread]
        self.held: set[tuple[str, int]] = set()
        self.counts: Counter[str] = Counter()
        self.passed: Counter[str] = Counter()
        self.sources: dict[str, None] = {}
        self.totals = 0

    def run(self) -> DocumentReport:
        for path in self.texts:
            self._check_numbers(path)
            self._check_quotations(path)
        self._check_links()
        self._check_sections()
        sources = f" to {list_some(list(self.sources), 3)}" if self.sources else ""
        outcomes = {"number": f"traced{sources}", "quotation": "found in the inputs", "link": "resolved"}
        outcomes |= {"column total": "right", "asked-for section": "written"}
        made = []
        for kind, count in self.counts.items():
            verb = "was" if count == 1 else "were"
            made.append(f"{self.passed[kind]:,} of {plural(count, kind)} {verb} {outcomes[kind]}.")
        if self.totals:
            made.append(f"{plural(self.totals, 'total was', 'totals were')} recomputed.")
        if self.unread:
            made.append(f"{plural(len(self.unread), 'input')} could not be read: {list_some(self.unread, 3)}.")
        doubted = {(problem.path, problem.line) for problem in self.contradictions + self.untraced}
        return DocumentReport(made, self.contradictions, self.untraced, self.held - doubted, self.totals)

    @cached_property
    def inputs(self) -> list[Input]:
        mentions = "\n".join([self.request, *self.texts.values()])
        inputs, unread = read_inputs(self.repository, self.old, mentions, list(self.texts))
        self.unread += unread
        return [*inputs, Input("the request", self.request, [], is_named=True)]

    @cached_property
    def _may_contradict(self) -> bool:
        is_adjusted = any(map(_ADJUSTED.search, [self.request, *self.texts.values()]))
        return not (self.unread or is_adjusted or _NARROWED.search(self.request))

    def _read(self, paths: list[str]) -> dict[str, str]:
        paths = [path for path in paths if path in self.files and self.files[path][1] <= MAX_DOCUMENT_BYTES]
        blobs = self.repository.read_blobs([self.files[path][0] for path in paths], MAX_DOCUMENT_BYTES)
        texts = {}
        for path in paths:
            with suppress(ValueError):
                texts[path] = read_text(blobs[self.files[path][0]])
        return texts

    def _record(self, kind: str, path: str, line: int, contradiction: str, *, is_fact: bool = True) -> None:
        self.counts[kind] += 1
        if contradiction:
            self.contradictions.append(DocumentProblem(path, line, contradiction))
            return
        self.passed[kind] += 1
        # A year, a heading that is there or a column that adds up does not show that anything is true.
        if is_fact:
            self.held.add((path, line))

    def _check_numbers(self, path: str) -> None:
        outline = self.outlines[path]
        sums = {
            (cell.line, cell.text): (added, agrees)
            for table in outline.tables
            if any((path, row[0].line) in self.changed for row in table)
            for cell, added, agrees in structure.add_up(table)
        }
        for statement in outline.statements:
            added, agrees = sums.get((statement.line, statement.text), (None, False))
            is_cell = bool(statement.subject and read_cell(statement.text))
            line, counted = statement.line, 0
            for number in find_numbers(statement.text, has_years=not is_cell):
                line, counted = line + statement.text.count("\n", counted, number.start), number.start
                verdict = self._judge(statement, number) if (path, line) in self.changed else None
                # A table of the largest few may end with the total of all.
                if added is not None and (agrees or not (verdict and verdict.is_total)):
                    problem = (
                        f"The total {number.text} is not that of its column, which adds up to {format_number(added)}."
                    )
                    self._record("column total", path, line, "" if agrees else problem, is_fact=False)
                    if not agrees:
                        continue
                if verdict is None:
                    continue
                if verdict.source:
                    is_year = not number.readings and number.text.isdigit()
                    self._record("number", path, line, "", is_fact=not is_year)
                    self.sources[verdict.source] = None
                    self.totals += verdict.is_total
                elif verdict.contradiction and not agrees:
                    self._record("number", path, line, verdict.contradiction)
                else:
                    self.counts["number"] += 1
                    self.untraced.append(DocumentProblem(path, line, f"{number.text} was not traced to an input."))

    def _judge(self, statement: Statement, number: WrittenNumber) -> FigureVerdict:
        if self.counts["number"] >= MAX_NUMBERS or len(statement.text) > MAX_SENTENCE_CHARACTERS:
            return FigureVerdict()
        named = [table for one in self.inputs if one.is_named for table in one.tables]
        tables = (named or [table for one in self.inputs for table in one.tables])[:50]
        # The number may be part of a name, such as "Store 12", or a date that the table writes in another way.
        for table in tables:
            start = re.search(r"[^\W\d]* ?$", statement.text[: number.start][-40:])
            phrase = f"{start[0] if start else ''}{number.text}"
            for name, groups in find_groups(table, phrase).items():
                is_key = set(split_words(phrase)) & set(split_words(groups[0].column))
                if any(map(str.isdigit, name)) and (len(name) > 1 or is_key or not number.readings):
                    return FigureVerdict(table.path)
        claims = [Claim(table, statement, number, self.request) for table in tables if number.readings]
        for claim in claims:
            if verdict := claim.trace():
                return verdict
        # Of several tables, the figure may be their sum. One that nothing names may have nothing to do with it.
        related = [claim for claim in claims if named or (len(claims) == 1 and claim.columns)]
        contradictions = [text for claim in related if (text := claim.contradict())]
        if len(contradictions) > 1 and number.equals(sum(claim.own_total() for claim in related)):
            return FigureVerdict(related[0].table.path, is_total=True)
        for one in self.inputs:
            # An earlier version's total is not right merely because it was there.
            is_stale = contradictions and one.path in self.texts
            if not is_stale and one.states(number, statement, needs_words=bool(contradictions)):
                return FigureVerdict(one.path)
        return FigureVerdict(
            contradiction=contradictions[0] if len(contradictions) == 1 and self._may_contradict else ""
        )

    def _check_quotations(self, path: str) -> None:
        for first_line, paragraph in self.outlines[path].paragraphs:
            is_attributed = _ATTRIBUTED.search(paragraph)
            for line, match in find_with_lines(_QUOTATION, paragraph, first_line):
                quotation = match[0][1:-1]
                lines = range(line, line + quotation.count("\n") + 1)
                # Shorter ones are mostly names and labels.
                if len(quotation.split()) < 4 or not any((path, at) in self.changed for at in lines):
                    continue
                parts = [
                    join_words(part) for part in re.split(r"\.\.\.|…|\[.*?\]", quotation) if re.search(r"\w", part)
                ]
                if any(all(part in one.words for part in parts) for one in self.inputs):
                    self._record("quotation", path, line, "")
                    continue
                # Stories and manuals use quotation marks without quoting an input.
                has_source = any(
                    one.is_named and one.path in self.request and one.path not in self.texts for one in self.inputs
                )
                is_asked = re.search(r"(?i)\bquot", self.request)
                shown = " ".join(quotation.split()[:8])
                if self.unread or re.search(r"(?i)\btranslat", self.request):
                    continue
                if len(self.inputs) > 1 and (is_asked or (has_source and is_attributed)):
                    self._record("quotation", path, line, f"The quotation that begins “{shown}” is in no input.")

    def _check_links(self) -> None:
        links = [
            (path, line, link, *target)
            for path, outline in self.outlines.items()
            for line, link in outline.links
            if is_markdown(path) and (path, line) in self.changed and (target := structure.split_link(path, link))
        ]
        others = {file for *_, file, anchor in links if anchor and is_markdown(file)} - set(self.texts)
        texts = self.texts | self._read(sorted(others))
        outlines = self.outlines | {path: read_outline(path, texts[path]) for path in others & set(texts)}
        anchors = {path: structure.list_anchors(texts[path], outline) for path, outline in outlines.items()}
        for path, line, link, file, anchor in links:
            problem = ""
            if not structure.has_target(self.files, file):
                # An ignored file is in no tree.
                if os.path.exists(self.repository.folder / file) and self.repository.size(self.old, file) is None:
                    continue
                problem = f"The link to {link} leads to no file."
            elif file in anchors and not structure.has_anchor(anchors[file], anchor):
                problem = f"The link to {link} leads to no heading."
            self._record("link", path, line, problem)

    def _check_sections(self) -> None:
        for name in structure.find_asked_sections(self.request) if self.texts else []:
            found = [
                (section[1], path, section[0])
                for path, text in self.texts.items()
                if (section := structure.find_section(text, self.outlines[path], name))
            ]
            has_content, path, line = max(found, default=(False, *min(self.changed)))
            problem = f"The section “{name}” is {'empty' if found else 'missing'}."
            self._record("asked-for section", path, line, "" if has_content else problem, is_fact=False)
