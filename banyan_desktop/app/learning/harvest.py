"""Turns finished tasks and the user's messages into sources, and keeps track of which have been read.

A source has the task's contract, failures, lessons and the user's words. It never has the agent's transcript.
"""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, attempts_of
from banyan_desktop.kernel.review import findings
from banyan_desktop.kernel.state import artifacts, decisions, steps
from banyan_desktop.kernel.state.records import Goal, Recipe, ResultState, Role, StageKind, Task, TaskState
from banyan_desktop.kernel.state.step_records import IntentStep, MessageStep, Step, StepKind
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.knowledge.anchors import read_project_file
from banyan_desktop.memory.knowledge.sources import Passage, Source, SourceKind
from banyan_desktop.memory.knowledge.transcripts import split_turn
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.workspace.git.repository import Repository

# After this many replies that could not be used, only `banyan consolidate` tries a source again.
MAX_TRIES = 3
SUMMARY = "The agent's summary"
_MOST_FAILURES = 3
_TEACHING = (StageKind.RESEARCH, StageKind.PROBE)
DISCARDED = "You discarded the work that it came from."
# An attached file or an issue's text, and the assistant's note on a wish that it passes on.
_ADDED_BY_OTHERS = re.compile(r"(?s)<(data-[0-9a-f]{8})\b.*?</\1>|\n\nThe assistant explains: .*")
_SAID = re.compile(r"(?s)(?:\nThey said: |\AThe user had you go back to this point, and says: )(.*?)(?=\n\n# |\Z)")
_LASTING = re.compile(r"(?i)\b(?:remember|always|never|prefer|from now on)\b")
_CORRECTS = re.compile(r"(?i)^(?:no|wrong|actually)\b|\b(?:don['’]t|do not|instead|we (?:use|decided|agreed|keep))\b")


@dataclass(frozen=True)
class FinishedTask:
    key: str
    task_id: str
    folder: Path
    ended_at: float
    tries: int


def unread(store: TaskStore, host: str = "") -> list[FinishedTask]:
    """Lists unread work of goals that are not running, oldest first. With `host`, only what has been sent there."""
    rows = store.database.rows(
        """SELECT printf('task:%s:%.3f', tasks.id, ended_at) AS mark, tasks.id, path, ended_at, coalesce(tries, 0)
            FROM goals JOIN projects ON projects.id = project_id
            CROSS JOIN tasks ON goal_id = goals.id AND tasks.state IN ('done', 'failed')
            LEFT JOIN curated ON source = mark
            WHERE goals.state != 'running' AND ended_at AND done IS NOT 1 AND (role != 'lead' OR parent_id IS NULL)
                AND phase != 'conversation' AND role != 'adviser' AND recipe IS NOT 'review'
                AND (?1 = '' OR instr(connection, ' at ' || ?1 || ','))
        UNION ALL SELECT 'message:' || messages.id AS mark, task_id, path, messages.at AS ended_at, coalesce(tries, 0)
            FROM goals JOIN projects ON projects.id = project_id
            CROSS JOIN messages ON task_id = goals.id AND kind = 'say' AND step_id
            LEFT JOIN curated ON source = mark
            WHERE phase = 'conversation' AND goals.state != 'running' AND done IS NOT 1
                AND (?1 = '' OR instr(connection, ' at ' || ?1 || ','))
            ORDER BY ended_at""",
        host,
    )
    return [FinishedTask(key, task_id, Path(path), ended_at, tries) for key, task_id, path, ended_at, tries in rows]


def is_read(store: TaskStore, key: str) -> bool:
    return bool(store.database.value("SELECT done FROM curated WHERE source = ?", key))


def mark(store: TaskStore, key: str, problem: str = "", *, counts: bool = False) -> None:
    """Records a try at a source. With no problem, it is never read again."""
    with store.database.transaction(durable=True):
        store.database.execute(
            """INSERT INTO curated VALUES (?1, ?2 = '', ?3, ?2, ?4)
                ON CONFLICT DO UPDATE SET done = ?2 = '', tries = tries + ?3, problem = ?2, at = ?4""",
            *(key, problem, counts, time.time()),
        )
        store.journal.record("learning", None)


def latest_problem(store: TaskStore) -> str:
    return store.database.value("SELECT problem FROM curated ORDER BY at DESC") or ""


def source_of(store: TaskStore, memories: MemoryStore, finished: FinishedTask, room: int) -> Source:
    """Builds a source whose passages take about `room` characters at most."""
    task = store.task(finished.task_id)
    if task.role == Role.ASSISTANT:
        return _source_of_message(store, task, finished, room)
    goal, taken = store.goal(task.goal_id), steps.read(store, "task_id = ? AND kind != 'reply'", task.id)
    runs = check_runs.read(store, "task_id = ? AND phase NOT IN ('trial', 'before')", task.id)
    failures = [run for run in runs if not run.passed]
    proven = task.state == TaskState.DONE and task.verified
    said = list(_user_words(store, task, taken))
    if task.is_root:
        # An assistant writes the text of a goal that it starts.
        if not goal.conversation_id and (said or _LASTING.search(goal.text)):
            said += _own_words("User", goal.text, room // 2)
        briefs = [one for stage, one in artifacts.of_stages(store, goal.id) if stage.contract.stage_kind in _TEACHING]
        passages = said + [Passage(SourceKind.AGENT, "What researchers found", one.text[: room // 2]) for one in briefs]
        # A researcher's use of the web casts doubt on the whole brief.
        advisers = "task_id IN (SELECT id FROM tasks WHERE goal_id = ? AND role = 'adviser') AND kind = 'intent'"
        taken = [*taken, *steps.read(store, advisers, goal.id)] if briefs else taken
    else:
        distinct = list({run.output: run for run in failures}.values())[-_MOST_FAILURES:]
        lessons = dict.fromkeys(lesson for step in taken if isinstance(step, IntentStep) for lesson in step.lessons)
        passages = [
            Passage(None, "Task", task.contract.objective[: room // 6]),
            *(Passage(SourceKind.CHECK, "A check failed", _cut_middle(run.report(), room // 8)) for run in distinct),
            *said,
            *_objections(store, task),
            Passage(None, "Outcome", "Verified by its checks." if proven else "Not verified."),
            Passage(SourceKind.AGENT, SUMMARY, (task.summary or "")[: room // 6]),
            *(Passage(SourceKind.AGENT, "The agent's lesson", lesson) for lesson in list(lessons)[-6:]),
        ]
    return Source(
        key=finished.key,
        label=task.title,
        project=goal.folder,
        passages=passages,
        task_id=task.id,
        tested=tuple(dict.fromkeys(run.command for run in failures)) if proven and not task.is_root else (),
        doubt=_doubt(goal, task, taken),
        recalled=list(_recalled(memories, taken)),
        read_file=partial(_read_file, store.repository(goal), goal.head),
    )


def may_teach(said: Sequence[Passage]) -> bool:
    """Tells whether the user's own words correct something, or are meant to last."""
    return any(_LASTING.search(one.text) or _CORRECTS.search(one.text) for one in said if one.voice == SourceKind.USER)


def has_lessons(store: TaskStore, finished: FinishedTask) -> bool:
    intents = steps.read(store, "task_id = ? AND kind = 'intent'", finished.task_id)
    return any(isinstance(step, IntentStep) and step.lessons for step in intents)


def _source_of_message(store: TaskStore, root: Task, finished: FinishedTask, room: int) -> Source:
    """Builds a source from a message. It is empty unless the message corrects something or is meant to last."""
    step_id = store.database.value("SELECT step_id FROM messages WHERE id = ?", finished.key.partition(":")[2])
    (said,) = steps.read(store, "steps.id = ?", step_id)
    passages = list(split_turn("user", said.text[: room // 2]))
    if not may_teach(passages):
        passages = []
    latest = "steps.id = (SELECT max(id) FROM steps WHERE task_id = ? AND round = 1 AND kind = 'reply' AND id < ?)"
    for reply in steps.read(store, latest, root.id, step_id) if passages else ():
        passages.insert(0, Passage(None, "The assistant had said", _cut_middle(reply.text, room // 4)))
    return Source(
        key=finished.key,
        label=root.title,
        project=finished.folder,
        passages=passages,
        read_file=partial(read_project_file, finished.folder),
    )


def _objections(store: TaskStore, task: Task) -> Iterator[Passage]:
    """Yields the objections that led to a change. A finding that nobody confirmed teaches nothing."""
    for attempt in attempts_of(store, task.id):
        if attempt.outcome in (AttemptOutcome.SENT_BACK, AttemptOutcome.AMENDED):
            yield Passage(SourceKind.AGENT, "Its lead sent a try back", attempt.feedback[:1000])
    for one in findings.read(store, task.goal_id) if task.contract.stage_kind else ():
        if one.owner_id == task.id and one.state == findings.FindingState.FIXED:
            yield Passage(
                SourceKind.AGENT, "A reviewer's finding, which was fixed", f"{one.title}. {one.evidence}"[:1000]
            )


def _user_words(store: TaskStore, task: Task, taken: Sequence[Step]) -> Iterator[Passage]:
    corrections = [found[1] for step in taken if step.kind == StepKind.PROMPT and (found := _SAID.search(step.text))]
    corrections += [step.text for step in taken if isinstance(step, MessageStep)]
    query = (
        "SELECT summary, answer FROM requests WHERE state = 'denied' AND goal_id = ? AND task_id = ? AND answer != ''"
    )
    for summary, note in store.database.rows(query, task.goal_id, task.id):
        yield from (Passage(None, "The user denied", summary[:300]), Passage(SourceKind.USER, "User", note[:1000]))
    for text in dict.fromkeys(corrections):
        yield from _own_words("The user's correction", text, 1000)
    made = decisions.read(store, "goal_id = ? AND lead_id IS NULL", task.id) if task.is_root else []
    for one in {one.topic: one for one in made if one.answer != decisions.LEFT_OPEN}.values():
        yield from (Passage(None, "Question", one.question[:500]), *_own_words("User", one.answer, 1000))


def _own_words(heading: str, text: str, most: int) -> list[Passage]:
    """Splits what the user sent into their own words and what they pasted. What others added is left out."""
    passages = split_turn("user", _ADDED_BY_OTHERS.sub("", text)[:most])
    return [replace(one, heading=heading) if one.voice == SourceKind.USER else one for one in passages]


def _doubt(goal: Goal, task: Task, taken: Sequence[Step]) -> str:
    if any(isinstance(step, IntentStep) and step.network for step in taken):
        return "Its task used the network, so it may come from untrusted content."
    if goal.recipe == Recipe.LEARN:
        return "It comes from reading the project, and no check has tested it."
    if task.state == TaskState.FAILED:
        return "Its task failed."
    return DISCARDED if goal.result == ResultState.DISCARDED else ""


def _recalled(memories: MemoryStore, taken: Sequence[Step]) -> Iterator[str]:
    for one in (one for step in taken for one in step.memories):
        try:
            yield memories.version(one.id, one.version).content[slice(*one.passage)]
        except InputError:
            continue


def _read_file(repository: Repository, commit: str | None, path: str) -> bytes | None:
    try:
        return repository.blob(f"{commit}:{path}") if commit else None
    except BanyanError:
        return None


def _cut_middle(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room // 3]}\n[…]\n{text[-2 * room // 3 :]}"
