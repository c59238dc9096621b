"""A verified goal's shape, checks, pitfalls and cost, as text that a planner starts from and a person can edit.

No model writes any of it.
"""

import re
from collections import Counter
from dataclasses import dataclass

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.state.records import Goal, GoalState, ResultState, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.card import Card, Citation, Standing
from banyan_desktop.memory.knowledge.sources import SourceKind
from banyan_desktop.memory.knowledge.validation import origin_of
from banyan_desktop.memory.records import Draft, Filters
from banyan_desktop.memory.search.results import Hit
from banyan_desktop.memory.words import STOP_WORDS, words_of
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.redaction import redacted
from banyan_desktop.text import plural

# The closeness that two goals need. A search's score is too lenient: it only says that they share a subject.
SIMILAR = 1.2
_ALIKE = 0.6
_MOST_LINES, _LONGEST_LINE = 25, 1000
_MOST_PLACES, _LINES_AROUND, _LONGEST_PLACE = 6, 5, 60


@dataclass(frozen=True)
class GoalOutcome:
    goal_id: str
    title: str
    planned: bool
    # None while the goal is unfinished or was cancelled.
    verified: bool | None


def matches(memory: MemoryService, goal: Goal) -> list[Hit]:
    """Lists the project's templates whose own goal is like this one, the best first."""
    filters = Filters(namespaces=(project_namespace(goal.folder),), standings=(Standing.TEMPLATE,))
    hits = memory.search(goal.text, filters, k=5, rerank=False).hits
    opening = goal.text[:1000].partition("\n\n")[0]
    return [hit for hit in hits if memory.closeness(opening, hit.memory.content.partition("\n\n")[0]) > SIMILAR]


def outcomes(store: TaskStore, memory_id: str) -> list[GoalOutcome]:
    """Lists the goals that are linked to a template, the newest first."""
    rows = store.database.rows("SELECT goal_id, planned FROM template_goals WHERE memory_id = ?", memory_id)
    planned = {row["goal_id"]: row["planned"] for row in rows}
    found = []
    for goal in sorted(map(store.goal, planned), key=lambda goal: -goal.created_at):
        verified = ended_verified(store, goal) if goal.state in (GoalState.DONE, GoalState.FAILED) else None
        found.append(GoalOutcome(goal.id, goal.title, planned[goal.id], verified))
    return found


def has_fared_badly(store: TaskStore, memory_id: str) -> bool:
    tally = Counter(outcome.verified for outcome in outcomes(store, memory_id))
    return tally[False] > (tally[True] + 1 if tally[True] else 0)


def is_made(store: TaskStore, goal_id: str) -> bool:
    return bool(store.database.value("SELECT 1 FROM template_goals WHERE goal_id = ? AND NOT planned", goal_id))


def link(store: TaskStore, goal_id: str, memory_id: str, *, planned: bool) -> None:
    with store.database.transaction():
        store.database.execute("INSERT OR IGNORE INTO template_goals VALUES (?, ?, ?)", goal_id, memory_id, planned)
        store.journal.record("goal.template", goal_id, planned=planned)


def ended_verified(store: TaskStore, goal: Goal) -> bool:
    return goal.state == GoalState.DONE and store.task(goal.id).verified and goal.result != ResultState.DISCARDED


def draft_of(store: TaskStore, goal: Goal, known_secrets: list[str]) -> Draft:
    root, *tasks = store.subtree(store.task(goal.id))
    titles, depths, shape = {one.id: one.title for one in (root, *tasks)}, {root.id: -1}, []
    for task in tasks:
        depths[task.id] = depths.get(task.parent_id or "", -1) + 1
        if task.is_planned and task.state == TaskState.DONE:
            terms = {"after": task.contract.after, "writes": task.contract.writes, "checks": task.contract.checks}
            facts = "".join(f"; {name} {', '.join(f'`{one}`' for one in all_)}" for name, all_ in terms.items() if all_)
            summary = f". {' '.join(task.summary.split())}" if task.role.writes and task.summary else ""
            shape.append(f"{'  ' * depths[task.id]}- {task.key}: {task.title}{facts}{summary}")
    failing = "goal_id = ? AND phase NOT IN ('trial', 'before') AND exit_code IS NOT 0 AND excuse IS NULL"
    runs = check_runs.read(store, failing, goal.id, with_output=False)
    failed = Counter((titles[run.task_id], run.command) for run in runs if run.task_id in titles)
    cost = wording.usage(
        Usage(goal.input_tokens, goal.output_tokens, usd=goal.usd, estimated_tokens=goal.estimated_tokens)
    )
    sections = {
        "Shape": shape,
        "What its planner found": root.contract.findings.splitlines(),
        "Where it made its change": [f"- `{place}`" for place in _list_changed_places(store, goal)],
        "Checks on the result": [f"- `{command}`" for command in root.contract.checks],
        "Pitfalls": [
            f"- {title} failed `{command}` {plural(times, 'time')}" for (title, command), times in failed.items()
        ],
        "Cost": [f"{plural(goal.calls, 'call')}, {cost}, {wording.duration(root.spent_seconds)} of work"],
    }
    parts = [goal.text[:1000]]
    for heading, lines in sections.items():
        shown = [line[:_LONGEST_LINE] for line in lines[:_MOST_LINES]]
        if len(lines) > _MOST_LINES:
            shown.append(f"- and {len(lines) - _MOST_LINES:,} more")
        if shown:
            parts.append("\n".join([f"## {heading}", *shown]))
    namespace, title = project_namespace(goal.folder), redacted(goal.title, known_secrets)
    return Draft(
        content=redacted("\n\n".join(parts), known_secrets),
        namespace=namespace,
        kind="template",
        title=title,
        origin=origin_of(f"template/{namespace}", goal.text),
        card=Card(standing=Standing.TEMPLATE, citations=(Citation(title, "", SourceKind.USER, goal.id),)),
    )


def _list_changed_places(store: TaskStore, goal: Goal) -> list[str]:
    """Lists the result's changed lines with those around them, unless there are too many to guide anyone."""
    assert goal.snapshot and goal.head
    repository, places = store.repository(goal), list[str]()
    changes = repository.sizes(goal.snapshot, goal.head)
    for path in [one.path for one in changes if one.added] if len(changes) <= _MOST_PLACES else ():
        patch = repository.patch(goal.snapshot, goal.head, path, around=_LINES_AROUND)
        for start, count in re.findall(r"(?m)^@@ \S+ \+(\d+),(\d+)", patch):
            places.append(f"{path}:{start}-{int(start) + min(int(count), _LONGEST_PLACE) - 1}")
    return places[:_MOST_PLACES]


def are_alike(one: str, other: str) -> bool:
    """Tells whether a goal only counts towards a template, in place of making its own."""
    first, second = (set(words_of(text)) - STOP_WORDS for text in (one, other))
    return len(first & second) >= _ALIKE * len(first | second)
