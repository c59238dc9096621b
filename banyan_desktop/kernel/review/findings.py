"""Findings, sifted by rule: miscited findings are dropped, duplicates merged, and old problems set apart."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from banyan_desktop.kernel.review import panel
from banyan_desktop.kernel.review.citations import CitationError, CitedFiles
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.git.repository import Repository

SEVERITIES = ("critical", "high", "medium", "low")
# Less sure or less severe than this, a finding is reported and not worked on.
LEAST_CONFIDENCE = 0.5

_NEAR_LINES = 3
_SHARED_WORDS, _LEAST_SHARED = 0.5, 5
# The beginnings of words that could be in the title of any finding.
_VAGUE = {
    *("missi", "wrong", "incor", "inval", "possi", "poten", "check", "error", "handl", "fails", "lacks", "unuse"),
    *("value", "when", "with", "witho", "does", "this", "that", "from", "never", "funct", "code", "issue", "cause"),
    "could",
}
_SUREST = 0.99
_STORED_APART = ("id", "owner_id", "state", "note")


class FindingState(StrEnum):
    OPEN = "open"
    EXISTING = "existing"
    DROPPED = "dropped"
    FIXED = "fixed"
    # Its owner could not confirm it.
    FALSE = "false"
    REVERTED = "reverted"


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    severity: str
    confidence: float
    title: str
    evidence: str
    quote: str
    reviewers: list[str]
    fix: str = ""
    # The other files that a fix needs.
    fix_in: list[str] = field(default_factory=list)
    state: FindingState = FindingState.OPEN
    note: str = ""
    owner_id: str | None = None
    id: int = 0

    @property
    def remains(self) -> bool:
        return self.state in (FindingState.OPEN, FindingState.REVERTED)

    @property
    def is_serious(self) -> bool:
        return self.severity in SEVERITIES[:2] and self.confidence >= LEAST_CONFIDENCE

    @property
    def needs_fix_task(self) -> bool:
        worthy = self.severity != "low" and self.confidence >= LEAST_CONFIDENCE
        return worthy and self.state == FindingState.OPEN and not self.owner_id


def read(store: TaskStore, goal_id: str) -> list[Finding]:
    """Returns a goal's findings, the worst first."""
    rows = store.database.rows("SELECT id, owner_id, state, note, body FROM findings WHERE goal_id = ?", goal_id)
    found = [
        Finding(**json.loads(body), id=n, owner_id=owner, state=FindingState(state), note=note)
        for n, owner, state, note, body in rows
    ]
    return sorted(found, key=_worst_first)


def save(store: TaskStore, goal_id: str, stage_id: str, merged: Iterable[Finding]) -> None:
    """Replaces a stage's findings, except those that have had an owner. Only a fixed one is raised again."""
    store.database.execute("DELETE FROM findings WHERE stage_id = ? AND owner_id IS NULL", stage_id)
    own = {row[0] for row in store.database.rows("SELECT id FROM findings WHERE stage_id = ?", stage_id)}
    known = [
        one
        for one in read(store, goal_id)
        if one.id in own or one.state not in (FindingState.FIXED, FindingState.DROPPED)
    ]
    for one in merged:
        if one.state == FindingState.DROPPED or not any(_adds_nothing(one, other) for other in known):
            body = json.dumps({name: value for name, value in vars(one).items() if name not in _STORED_APART})
            store.database.insert(
                "findings", goal_id=goal_id, stage_id=stage_id, state=one.state, note=one.note, body=body
            )


def check_and_merge(
    repository: Repository, old: str, new: str, reports: Mapping[str, Sequence[dict[str, Any]]]
) -> list[Finding]:
    """Checks and merges what was reported.

    `reports` is by reviewer, and `old` is the commit before the whole change. Blocks.
    """
    change, kept, dropped = _Change(repository, old, new), list[Finding](), list[Finding]()
    for reviewer, report in reports.items():
        for fields in map(dict, report):
            caused, part = fields.pop("caused_by_change"), fields.pop("part", "")
            parts = panel.split_perspective(reviewer)
            one = Finding(**fields, reviewers=[part if part in parts else parts[0]])
            try:
                path, line, touched = change.place(one)
            except CitationError as why:
                dropped.append(replace(one, state=FindingState.DROPPED, note=f"The citation is wrong: {why}."))
                continue
            state = FindingState.OPEN if touched or caused else FindingState.EXISTING
            one = replace(one, file=path, line=line, state=state, fix_in=list(map(change.after.path, one.fix_in)))
            twin = next((place for place, other in enumerate(kept) if _are_one(one, other)), None)
            if twin is None:
                kept.append(one)
            else:
                kept[twin] = _merged(kept[twin], one)
    return sorted(kept, key=_worst_first) + dropped


class _Change:
    def __init__(self, repository: Repository, old: str, new: str) -> None:
        self._repository, self._old, self._new = repository, old, new
        self._before, self.after = CitedFiles(repository, old), CitedFiles(repository, new)
        self._origins = {moved.path: origin for origin, moved in repository.renames(old, new).items()}
        self._binary = {one.path for one in repository.sizes(old, new) if one.added is None}

    def place(self, one: Finding) -> tuple[str, int, bool]:
        """Locates a finding, and tells whether the change touched the quoted code. In doubt, it did."""
        path = self.after.path(one.file)
        if path in self._binary:
            return path, 1, True
        origin, length = self._origins.get(path, path), len(one.quote.strip().splitlines())

        def is_touched(first: int, old: str, new: str) -> bool:
            touched = self._repository.touched_lines(old, new, origin, path)
            return any(first < lines.stop and lines.start < first + length for lines in touched)

        try:
            _, line = self.after.locate(path, one.line, one.quote)
        except CitationError:
            if not self._before.has(origin):
                raise
            return path, self._before.locate(origin, one.line, one.quote)[1], True
        if is_touched(line, self._old, self._new):
            return path, line, True
        # The same code may also have stood nearer to the cited line, and been removed there.
        with suppress(CitationError):
            _, earlier = self._before.locate(origin, one.line, one.quote)
            if is_touched(earlier, self._new, self._old):
                return path, earlier, True
        return path, line, False


def is_undone(repository: Repository, one: Finding, fixed: str, now: str) -> bool:
    """Tells whether the quoted code, which the fix took away, is back. Blocks."""
    return CitedFiles(repository, now).holds(one.file, one.quote) and not CitedFiles(repository, fixed).holds(
        one.file, one.quote
    )


def _are_one(one: Finding, other: Finding) -> bool:
    if one.file != other.file or (abs(one.line - other.line) > _NEAR_LINES and one.quote != other.quote):
        return False
    # Two faults can share a line, so the words have to agree too.
    if one.title == other.title or _share_words(one.title, other.title, least=1):
        return True
    # Two reviewers seldom give one fault the same title, but they describe the same case or the same fix.
    accounts = [f"{each.title} {each.evidence} {each.fix}" for each in (one, other)]
    is_same_account = _share_words(*accounts, least=_LEAST_SHARED) or _share_words(one.fix, other.fix, least=3)
    return one.reviewers != other.reviewers and is_same_account


def _share_words(one: str, other: str, *, least: int) -> bool:
    first, second = (
        {word[:5] for word in re.findall(r"[^\W_]{4,}", text.casefold())} - _VAGUE for text in (one, other)
    )
    return len(first & second) >= max(_SHARED_WORDS * min(len(first), len(second)), least)


def _adds_nothing(one: Finding, known: Finding) -> bool:
    graver = SEVERITIES.index(one.severity) < SEVERITIES.index(known.severity)
    return (
        _are_one(one, known)
        and not graver
        and (known.state != FindingState.EXISTING or one.state == FindingState.EXISTING)
    )


def _merged(one: Finding, other: Finding) -> Finding:
    agree = other.reviewers[0] not in one.reviewers
    confidence = 1 - (1 - one.confidence) * (1 - other.confidence) if agree else 0
    return replace(
        min(one, other, key=_worst_first),
        confidence=max(round(min(confidence, _SUREST), 2), one.confidence, other.confidence),
        fix=min(one, other, key=_worst_first).fix or one.fix or other.fix,
        reviewers=list(dict.fromkeys(one.reviewers + other.reviewers)),
        fix_in=list(dict.fromkeys(one.fix_in + other.fix_in)),
        state=FindingState.OPEN if FindingState.OPEN in (one.state, other.state) else FindingState.EXISTING,
    )


def _worst_first(one: Finding) -> tuple[int, float]:
    return SEVERITIES.index(one.severity), -one.confidence
