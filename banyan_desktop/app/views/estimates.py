"""What each effort may cost: by rule from the plan, and corrected by how far off that rule has been in this project."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median

from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state.records import Contract, Effort, Goal, GoalPhase, Role, Task
from banyan_desktop.kernel.state.task_store import TaskStore

# Tokens of a request before anything of the task, of a line of code, and of a file whose length is not known.
_OVERHEAD, _LINE, _FILE = 3600, 11, 1000
# A model that plans in many steps also works in many. These are an executor's requests for each of its planner's.
_STEPS_FOR_EACH, _USUAL_STEPS, _MOST_STEPS, _SEARCHING_STEPS = 0.6, 3, 20, 2
_TESTER, _LEAD_REVIEW, _REVIEWER, _PLANNING = 0.5, 2300, 4500, 12_000
_EMBEDDED = 1500
# From this many tasks on, a goal is taken to need the whole panel and all of the research.
_LARGE_GOAL, _MOST_REVIEWERS, _MOST_RESEARCHERS = 10, 10, 10
_REMEMBERED = 50


@dataclass(frozen=True)
class Estimate:
    tokens: int
    usd: float | None


def estimates(store: TaskStore, goal: Goal) -> dict[Effort, Estimate]:
    """Estimates the work that is left, at each effort."""
    left = "goal_id = ? AND role IN ('executor', 'sketch') AND state NOT IN ('done', 'cancelled')"
    count = store.database.value(f"SELECT count(*) FROM tasks WHERE {left} AND NOT removed", goal.id)
    if goal.phase == GoalPhase.PLANNING:
        count = max(count, 1)
    sample = [task.contract for task in store.tasks(left, goal.id, limit=_REMEMBERED)] or [Contract()]
    correction, steps = _find_correction(store, goal), _guess_steps(store, goal.id)

    def work(*, is_thorough: bool) -> float:
        guesses = [_guess_task(one, steps, is_thorough=is_thorough) for one in sample]
        return float(count * (_EMBEDDED if goal.is_embedded else correction * sum(guesses) / len(guesses)))

    size = min(count / _LARGE_GOAL, 1)
    standard = work(is_thorough=True) + max(size * _MOST_REVIEWERS, 1) * _REVIEWER * steps * correction
    research = _PLANNING * (1 + max(size - 0.2, 0) * _MOST_RESEARCHERS) if lifecycle.is_unresearched(store, goal) else 0
    # A second round of review follows only fixes, which about every other goal has.
    deep = standard + (research + _REVIEWER / 2) * correction
    price = store.database.value(
        "SELECT sum(usd) / sum(input_tokens + output_tokens) FROM goals WHERE project_id = ? AND usd", goal.project_id
    )
    rounded = (int(float(f"{tokens:.2g}")) for tokens in (work(is_thorough=False), standard, deep))
    return {effort: Estimate(n, price and price * n) for effort, n in zip(Effort, rounded, strict=True)}


def _guess_steps(store: TaskStore, goal_id: str) -> float:
    longest = store.database.value(
        """SELECT max((SELECT count(*) FROM steps WHERE task_id = tasks.id AND round = tasks.round AND kind = 'reply'))
            FROM tasks WHERE goal_id = ?1
            AND (id = ?1 OR (role = 'adviser' AND json_extract(contract, '$.stage_kind') != 'review'))""",
        goal_id,
    )
    return float(min(max(longest * _STEPS_FOR_EACH, 1), _MOST_STEPS) if longest else _USUAL_STEPS)


def _guess_task(contract: Contract, steps: float, *, is_thorough: bool) -> float:
    handed_on = sum(map(_guess_place, contract.reads))
    request = _OVERHEAD + len(contract.objective) / 4 + (handed_on or 2 * _FILE)
    alone = request * (steps if handed_on else steps + _SEARCHING_STEPS)
    return alone * (1 + _TESTER) + _LEAD_REVIEW if is_thorough else alone


def _guess_place(place: str) -> int:
    lines = re.search(r":(\d{1,9})-(\d{1,9})$", place)
    return min(max(int(lines[2]) - int(lines[1]), 1) * _LINE, 2 * _FILE) if lines else _FILE


def _find_correction(store: TaskStore, goal: Goal) -> float:
    """Returns how many times the rule's guess the project's latest tasks have used, cached tokens included."""
    rows = store.database.rows(
        """SELECT id, (SELECT total(input_tokens + output_tokens) FROM steps WHERE task_id = recent.id) FROM (
            SELECT tasks.id FROM goals CROSS JOIN tasks ON goal_id = goals.id
            WHERE project_id = ? AND role = ? AND tasks.state = 'done' AND NOT is_embedded
            ORDER BY ended_at DESC LIMIT ?) recent""",
        *(goal.project_id, Role.EXECUTOR, _REMEMBERED),
    )
    done = [(store.task(task_id), used) for task_id, used in rows if used]
    steps = {goal_id: _guess_steps(store, goal_id) for goal_id in {task.goal_id for task, _ in done}}
    ratios = [used / _guess_done(store, task, steps) for task, used in done]
    # The rule counts as one more task, so that one odd task does not decide.
    return float(median([1.0, *ratios]))


def _guess_done(store: TaskStore, task: Task, steps: Mapping[str, float]) -> float:
    return _guess_task(task.contract, steps[task.goal_id], is_thorough=store.goal(task.goal_id).is_thorough)
