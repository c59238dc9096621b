"""Gathers a goal's completion report from what the kernel recorded. No model writes any of it. Its JSON is public."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import CheckView, DecisionView, GoalView, TaskDetail
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.proof.attempts import AttemptOutcome
from banyan_desktop.kernel.state.records import Goal, ResultState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.git.user_repository import require_folder

SPLIT = "split"


@dataclass(frozen=True)
class CheckOutcome:
    command: str
    passed: bool | None
    passed_before: bool | None
    still_red: list[str]
    tree: str | None
    # Whether it ran on the result's files, and whether the user's folder also still matches.
    on_result: bool
    fresh: bool


@dataclass(frozen=True)
class Retry:
    task: str
    # An attempt's outcome, or `SPLIT`.
    cause: str
    times: int


@dataclass(frozen=True)
class ModelCost:
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    usd: float | None
    estimated_tokens: int


@dataclass(frozen=True)
class Report:
    view: GoalView
    detail: TaskDetail
    checks: list[CheckOutcome]
    changed_since: list[str] | None
    decisions: list[DecisionView]
    retries: list[Retry]
    provider_waits: int
    cost: list[ModelCost]

    def as_json(self) -> dict[str, Any]:
        view, goal, difference = self.view, self.view.goal, self.detail.difference
        return {
            "id": goal.id,
            "goal": goal.text,
            "state": goal.state,
            "result": goal.result,
            **wording.proof_json(view.root.task),
            "gaps": [wording.gap(one) for one in view.root.task.uncovered],
            "progress": wording.progress(view),
            "reason": goal.reason,
            "changes": [vars(change) for change in (difference.files if difference else ())],
            "checks": [asdict(one) for one in self.checks],
            "changed_since": self.changed_since,
            "diagnosis": view.diagnosis or None,
            "screenshots": [{"page": one.page, "current": one.is_current} for one in self.detail.screenshots],
            "summaries": [{"task": title, "summary": summary} for title, summary in view.accounts],
            "decisions": [decision_json(one) for one in self.decisions],
            "retries": [asdict(one) for one in self.retries],
            "provider_waits": self.provider_waits,
            "cost": [asdict(one) for one in self.cost],
            "caps": [
                {"unit": cap.unit, "limit": cap.limit, "spent": cap.spent, "estimated": cap.estimated}
                for cap in view.caps
            ],
            "caveats": view.caveats,
            "effort": view.effort,
            "review": view.review.as_json() if view.review.reviewers else None,
        }


def read_report(banyan: Banyan, goal_id: str) -> Report:
    store, view = banyan.store, banyan.views.goal(goal_id)
    result_tree = view.goal.head and store.repository(view.goal).tree_of(view.goal.head)
    moved = _changed_since(store, view.goal)
    events = store.journal.where("goal_id = ? AND kind IN ('attempt', 'task.split', 'provider.wait')", goal_id)
    retried = Counter(
        (event.task_id, event.data.get("outcome", SPLIT)) for event in events if "seconds" not in event.data
    )
    spent = store.database.rows(
        """SELECT model, sum(calls) AS calls, sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
            sum(cached_tokens) AS cached_tokens, sum(usd) AS usd, sum(estimated_tokens) AS estimated_tokens
            FROM spend WHERE goal_id = ? GROUP BY model""",
        goal_id,
    )
    return Report(
        view=view,
        detail=banyan.views.detail(goal_id),
        checks=[_judge_check(check, result_tree, moved) for check in _latest_checks(view)],
        changed_since=moved,
        decisions=banyan.views.decisions(goal_id),
        retries=[
            Retry(store.task(task_id).title, cause, times)
            for (task_id, cause), times in retried.items()
            if task_id and cause != AttemptOutcome.PASSED
        ],
        provider_waits=sum(event.kind == "provider.wait" for event in events),
        cost=[ModelCost(*row) for row in spent],
    )


def decision_json(view: DecisionView) -> dict[str, Any]:
    facts = {name: getattr(view.decision, name) for name in ("id", "question", "answer", "version")}
    return facts | {"lead": view.lead, "superseded": view.superseded}


def _judge_check(check: CheckView, result_tree: str | None, moved: list[str] | None) -> CheckOutcome:
    tree, still_red = (check.latest.tree, list(check.latest.still_red)) if check.latest else (None, [])
    on_result = tree is not None and tree == result_tree
    return CheckOutcome(
        check.command, check.passed, check.passed_before, still_red, tree, on_result, on_result and moved == []
    )


def _latest_checks(view: GoalView) -> list[CheckView]:
    """Returns each command once, with its latest run in any task."""
    latest: dict[str, CheckView] = {}
    for check in (check for one in (*view.tasks, view.root) for check in one.checks):
        known = latest.get(check.command)
        if not known or not known.latest or (check.latest and check.latest.at > known.latest.at):
            before = known.passed_before if known and check.passed_before is None else check.passed_before
            latest[check.command] = CheckView(check.command, check.latest, before)
    return list(latest.values())


def _changed_since(store: TaskStore, goal: Goal) -> list[str] | None:
    """Lists where the folder differs from the work's start, or once merged from its result. None if unknown."""
    expected = goal.head if goal.result == ResultState.MERGED else goal.snapshot
    with suppress(BanyanError, OSError):
        if expected:
            require_folder(goal.folder)
            repository = store.repository(goal)
            return [change.path for change in repository.changes(expected, repository.snapshot_after(expected))]
    return None
