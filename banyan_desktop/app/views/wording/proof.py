"""Grades of proof and their evidence, in a person's words."""

from collections.abc import Sequence
from typing import Any

from banyan_desktop.kernel.state.evidence import Evidence, Gap, Proof
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.text import list_some, plural

GRADES = {Proof.PROVEN: "Verified", Proof.CHECKED: "Nothing broke", Proof.NONE: "Not checked"}
_MOST_GAPS_SHOWN = 10


def grade(task: Task) -> str:
    """Names a finished task's grade. Only proven work is called verified."""
    return GRADES[task.proof or Proof.NONE]


def proof_summary(task: Task) -> str:
    """Says in one sentence what shows a finished task's grade."""
    evidence = task.evidence or Evidence(Proof.NONE)
    if evidence.proof != Proof.PROVEN:
        usual = "Its checks pass, but they do not prove it." if evidence.proof == Proof.CHECKED else "No check ran."
        return next(iter(evidence.reasons), usual)
    if evidence.mended:
        verb = "passes" if evidence.mended == 1 else "pass"
        facts = [f"{plural(evidence.mended, 'test')} failed without this change and {verb} with it"]
        if evidence.still_passing:
            facts.append(f"{evidence.still_passing:,} still {'passes' if evidence.still_passing == 1 else 'pass'}")
    elif evidence.command:
        facts = [f"“{evidence.command}” fails without this change and passes with it"]
        if evidence.still_passing:
            facts.append(f"it ran {plural(evidence.still_passing, 'test')}")
    elif evidence.document_checks:
        facts = ["Its figures were recomputed from the inputs"]
    else:
        facts = ["A check failed before the work and passed after it"]
    return "; ".join([*facts, *_count_gaps(evidence)]) + "."


def proof_details(task: Task) -> list[str]:
    """Lists the sentences that follow the summary."""
    if task.evidence is None:
        return []
    evidence = task.evidence
    lines = [*evidence.reasons[1:], *evidence.document_checks]
    if evidence.proof == Proof.PROVEN and evidence.mended_tests:
        more = " and others" if evidence.mended > len(evidence.mended_tests) else ""
        lines.insert(0, f"Failing without the change: {', '.join(evidence.mended_tests)}{more}.")
    if evidence.changed_tests:
        lines.append(f"Old checks had to change, so judge these yourself: {list_some(evidence.changed_tests)}.")
    return lines


def gap_note(one: Gap) -> str:
    """Words a gap for the line that it is shown under."""
    return f"{'Not covered' if one.is_tried else 'Not tried'}: {one.why}"


def gap_counts(gaps: Sequence[Gap]) -> str:
    untried = sum(not one.is_tried for one in gaps)
    counts = {"not covered": len(gaps) - untried, "not tried": untried}
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def gap(one: Gap) -> str:
    return f"{one.path}:{one.line}: {one.why}"


def proof_lines(task: Task) -> list[str]:
    """Words the grade, its evidence and the first uncovered parts, for plain text."""
    gaps = task.uncovered
    lines = [f"{grade(task)}. {proof_summary(task)}", *proof_details(task)]
    lines += [f"Not covered: {gap(one)}" for one in gaps[:_MOST_GAPS_SHOWN]]
    if len(gaps) > _MOST_GAPS_SHOWN:
        lines.append(f"See “banyan report” for the {len(gaps) - _MOST_GAPS_SHOWN:,} other parts that are not covered.")
    return lines


def proof_json(task: Task) -> dict[str, Any]:
    return {
        "verified": task.verified,
        "proof": task.proof,
        "evidence": [proof_summary(task), *proof_details(task)] if task.proof else [],
        "uncovered": [{"path": one.path, "line": one.line} for one in task.uncovered],
    }


def _count_gaps(evidence: Evidence) -> list[str]:
    untried = sum(not one.is_tried for one in evidence.uncovered)
    missed, parts = len(evidence.uncovered) - untried, plural(evidence.parts, "changed part")
    facts = []
    if missed:
        facts.append(f"{missed:,} of {parts} {'is' if missed == 1 else 'are'} not covered")
    if untried:
        were = "was" if untried == 1 else "were"
        facts.append(f"{untried:,} of {parts} {were} not tried in the {evidence.seconds_allowed:g} s allowed")
    if evidence.parts and not facts:
        facts.append("every changed part is covered")
    return facts
