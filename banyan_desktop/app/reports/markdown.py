"""Writes a goal's report as Markdown."""

from collections.abc import Iterable, Sequence

from banyan_desktop.app.reports.report import SPLIT, CheckOutcome, ModelCost, Report
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import DecisionView
from banyan_desktop.app.views.wording.proof import GRADES, proof_details, proof_summary
from banyan_desktop.kernel.budget.budgets import amount
from banyan_desktop.kernel.checks import check_kinds
from banyan_desktop.text import plural

_MOST_ROWS = 200


def as_markdown(report: Report) -> str:
    view, goal, root, difference = report.view, report.view.goal, report.view.root.task, report.detail.difference
    verdict = GRADES[root.proof].lower() if root.proof else "not verified"
    facts = [goal.state.replace("_", " ").capitalize(), verdict, wording.progress(view), goal.result]
    caveats = [*([goal.reason.partition("\n\n")[0]] if goal.reason else []), *view.caveats]
    if moved := report.changed_since:
        caveats.append(
            f"The folder differs from what was checked in {plural(len(moved), 'file')}: {', '.join(moved[:10])}"
        )
    causes = {outcome.value: words for outcome, words in wording.ATTEMPTS.items()} | {SPLIT: "went back to be split"}
    retries = [(one.task, causes[one.cause], one.times) for one in report.retries]
    if report.provider_waits:
        retries.append(("The provider", "had to be waited for", report.provider_waits))
    changes = [
        (one.path, "binary", "") if one.added is None else (one.path, one.added, one.removed)
        for one in (difference.files if difference else ())
    ]
    findings = [(f"{one.file}:{one.line}", one.title, one.fix, one.severity, one.state) for one in view.review.reported]
    checks = _table(("Command", "Outcome", "Ran on the final files"), map(_check_row, report.checks))
    cost = _table(("Model", "Calls", "Tokens in", "Read from cache", "Tokens out", "Cost"), map(_cost_row, report.cost))
    sections = {
        "Proof": _paragraphs([proof_summary(root), *proof_details(root)] if root.proof else []),
        "Not covered": _bullets(map(wording.gap, root.uncovered)),
        "Caveats": _bullets(caveats),
        "Diagnosis": _paragraphs(view.diagnosis.replace("**", "").split("\n\n")),
        "Seen in a browser": _bullets(
            one.page if one.is_current else f"{one.page}, before later changes" for one in report.detail.screenshots
        ),
        "In the agents' words": _bullets(f"{title}: {summary}" for title, summary in view.accounts),
        "Tests that were already red": _bullets(dict.fromkeys(name for one in report.checks for name in one.still_red)),
        "Changes": _table(("File", "Added", "Removed"), changes) or "No file was changed.",
        "Checks": checks or "There are none.",
        "Findings": _table(("Where", "Finding", "Fix", "Severity", "Outcome"), findings),
        "Decisions": _table(("Question", "Answer", "By"), map(_decision_row, report.decisions)),
        "Retries": _table(("Task", "Cause", "Times"), retries),
        "Cost": f"{cost}\n\nAgainst its caps: {', '.join(map(wording.against, view.caps))}.",
    }
    parts = [f"# {wording.literal(goal.text[:300])}", " · ".join(filter(None, facts))]
    return "\n\n".join(parts + [f"## {name}\n\n{body.strip()}" for name, body in sections.items() if body.strip()])


def _decision_row(view: DecisionView) -> Sequence[object]:
    answer = f"{view.decision.answer} (since replaced)" if view.superseded else view.decision.answer
    return view.decision.question, answer, f"The lead of {view.lead}" if view.lead else "You"


def _check_row(check: CheckOutcome) -> Sequence[object]:
    outcome = {True: "passed", False: "failed", None: "not run"}[check.passed]
    earlier = "its earlier tests passed" if check_kinds.is_suite(check.command) else "passed"
    outcome += {True: f"; {earlier} before the work", False: "; failed before the work", None: ""}[check.passed_before]
    if check.still_red:
        outcome = "no new failure"
    freshness = "yes" if check.fresh else ""
    if check.tree and not check.fresh:
        freshness = "no: the folder has changed" if check.on_result else "no: the result has changed"
    return check.command, outcome, freshness


def _cost_row(cost: ModelCost) -> Sequence[object]:
    model = cost.model + wording.ESTIMATED if cost.estimated_tokens else cost.model
    price = "unknown" if cost.usd is None else amount("usd", cost.usd)
    return model, cost.calls, cost.input_tokens, cost.cached_tokens, cost.output_tokens, price


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(map(wording.literal, texts))


def _bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {wording.literal(text)}" for text in list(texts)[:_MOST_ROWS])


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    body = [[f"{cell:,}" if isinstance(cell, int) else wording.literal(str(cell)) for cell in row] for row in rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (heads, [":--"] * len(heads), *body[:_MOST_ROWS])]
    more = f"\n\nAnd {len(body) - _MOST_ROWS:,} more, in the JSON report." if len(body) > _MOST_ROWS else ""
    return "\n".join(lines) + more if body else ""
