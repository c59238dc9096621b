"""A conversation as a person reads it. Only its end is read at first, and after that only what is new."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from banyan_desktop.kernel.conversation import conversations
from banyan_desktop.kernel.conversation.conversations import Conversation
from banyan_desktop.kernel.state import mail, steps
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import Goal, GoalState, Task
from banyan_desktop.kernel.state.step_records import (
    AsideStep,
    ChecksStep,
    GoalStartStep,
    IntentStep,
    MessageStep,
    PartialReplyStep,
    ReplyStep,
    ResultStep,
    RewindStep,
    SteeringStep,
    Step,
    StopStep,
    TodoItem,
    TurnEndStep,
    UnansweredCallStep,
)
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.messages import Usage
from banyan_desktop.store.requests import Request
from banyan_desktop.text import capitalised, plural

EVERY_STEP = 2**62

_IRREGULAR_PAST = {"running": "ran", "reading": "read", "writing": "wrote", "finding": "found", "keeping": "kept"}
_INTERRUPTED = "It was interrupted, and has no result."
# How the result of a command that failed ends.
_BAD_ENDING = re.compile(r"\[(exit code (?!0\])-?\d+|Timed out after [^\]]*)\]")
_CITATION = re.compile(
    r"(?s)```.*?```|`([\w./-]+\.\w+):(\d+)(?:-\d+)?`|`[^`\n]*`|(?<!!)\[[^\[\]]{1,300}\]\(([^\s()]{1,500})\)"
)
_MOST_SOURCES = 8

_ACTIONS = {
    **dict.fromkeys(("read_file", "outline"), ("read", "file")),
    **dict.fromkeys(
        ("grep", "glob", "list_files", "symbols", "history", "git", "recall", "web_search"),
        ("made", "search", "searches"),
    ),
    **dict.fromkeys(("write_file", "edit_file", "edit_notebook", "patch", "revert_file"), ("made", "edit")),
    **dict.fromkeys(("run", "start_job"), ("ran", "command")),
    "set_todos": ("made", "to-do update"),
    "verify": ("ran", "round of checks", "rounds of checks"),
    "fetch": ("fetched", "page"),
    "browse": ("opened", "page"),
    "remember": ("kept", "note"),
    "subagent": ("asked", "agent"),
    "goal_status": ("took", "look at the goal", "looks at the goal"),
}


@dataclass(frozen=True)
class MessageItem:
    id: int
    text: str
    images: int = 0
    recalled: int = 0
    attachments: tuple[str, ...] = ()
    # It was a message to the assistant, and no answer to a question, so it can be sent again.
    is_message: bool = False


@dataclass(frozen=True)
class ReplyItem:
    id: int
    text: str
    # What it cites, or a weak model was given: `memory:ID`, or a file's quoted path with any `#L12`.
    sources: tuple[str, ...] = ()


@dataclass(frozen=True)
class ToolUse:
    tool: str
    activity: str
    # None until it has one.
    result: str | None = None
    failed: bool = False
    images: tuple[int, ...] = ()

    @property
    def words(self) -> str:
        """Says what it is doing, or what it did."""
        verb, space, rest = self.activity.partition(" ")
        if self.result is not None and verb.endswith("ing"):
            verb = _IRREGULAR_PAST.get(verb, f"{verb.removesuffix('ing')}ed")
        return capitalised(verb) + space + rest


@dataclass(frozen=True)
class ToolsItem:
    id: int
    uses: tuple[ToolUse, ...]

    @property
    def summary(self) -> str:
        unfinished = [one for one in self.uses if one.result is None]
        if len(self.uses) == 1 or unfinished:
            words = (unfinished or self.uses)[-1].words
        else:
            actions = Counter(_ACTIONS.get(one.tool, ("took", "other step")) for one in self.uses)
            words = ", ".join(f"{verb} {plural(number, *nouns)}" for (verb, *nouns), number in actions.items())
        if images := sum(len(one.images) for one in self.uses):
            words += f" · {plural(images, 'image')}"
        failed = sum(one.failed for one in self.uses)
        if self.uses[-1].result == _INTERRUPTED:
            words += " · interrupted"
        elif failed:
            words += f" · {failed:,} failed" if len(self.uses) > 1 else " · failed"
        return capitalised(words)


@dataclass(frozen=True)
class ChangeItem:
    id: int
    old: str
    new: str


@dataclass(frozen=True)
class ChecksItem:
    id: int
    report: str
    passed: tuple[bool, ...]


@dataclass(frozen=True)
class GoalItem:
    id: int
    goal_id: str
    # The user wrote the goal's text, and not the assistant.
    is_typed: bool = False


@dataclass(frozen=True)
class NoteItem:
    id: int
    text: str
    # It is shown even in quiet mode.
    matters: bool


Item = MessageItem | ReplyItem | ToolsItem | ChangeItem | ChecksItem | GoalItem | NoteItem


@dataclass(frozen=True)
class Thread:
    goal: Goal
    root: Task
    conversation: Conversation
    steps: list[Step]
    has_earlier: bool
    items: list[Item]
    queued: list[Mail]
    requests: list[Request]
    started: dict[str, Goal]
    todos: Sequence[TodoItem]
    usage: Usage


def read_thread(store: TaskStore, conversation_id: str, most_steps: int, earlier: Thread | None = None) -> Thread:
    """Reads a conversation's last steps. Given an `earlier` reading of as many, it reads only newer ones."""
    database = store.database
    with database.reading():
        conversation = conversations.read(store, conversation_id)
        before = "SELECT id FROM steps WHERE task_id = ? AND round = 1 ORDER BY id DESC LIMIT 1 OFFSET ?"
        left_out = database.value(before, conversation_id, most_steps) or 0
        known = [step for step in earlier.steps if step.id > left_out] if earlier else []
        new = conversations.steps_after(store, conversation_id, known[-1].id if known else left_out)
        listing = """steps.id = (SELECT steps.id FROM steps JOIN texts ON texts.id = data_id WHERE task_id = ?
            AND round = 1 AND kind = 'result' AND json_type(body, '$.todos') NOT NULL ORDER BY steps.id DESC)"""
        latest = new if earlier else steps.read(store, listing, conversation_id)
        kept = _without_rewound(known + new)
        if len(kept) < len(known + new):
            latest, earlier = kept, None
        lists = [one.todos for one in latest if isinstance(one, ResultStep) and one.todos is not None]
        sums = "total(input_tokens), total(output_tokens), total(cached_tokens), sum(usd), total(estimated_tokens)"
        ((*tokens, usd, estimated),) = database.rows(f"SELECT {sums} FROM spend WHERE goal_id = ?", conversation_id)
        goal = store.goal(conversation_id)
        return Thread(
            goal=goal,
            root=store.task(conversation_id),
            conversation=conversation,
            steps=known + new,
            has_earlier=bool(left_out),
            items=items_of(kept, under_way=goal.state in (GoalState.RUNNING, GoalState.BLOCKED)),
            queued=mail.waiting(store, "tasks.id = ?", conversation_id),
            requests=store.requests.open(conversation_id),
            started={goal.id: goal for goal in store.goals("shown_in = ?", conversation_id)},
            todos=lists[-1] if lists else earlier.todos if earlier else [],
            usage=replace(Usage(*map(round, tokens)), usd=usd, estimated_tokens=round(estimated)),
        )


def _without_rewound(taken: Iterable[Step]) -> list[Step]:
    """Leaves out the steps of messages that were sent again. Their goals exist all the same, so those stay."""
    kept: list[Step] = []
    for step in taken:
        if isinstance(step, RewindStep):
            kept = [one for one in kept if one.id < step.first_dropped or isinstance(one, GoalStartStep)]
        kept.append(step)
    return kept


def items_of(taken: Iterable[Step], *, under_way: bool) -> list[Item]:
    items: list[Item] = []
    # The calls since anything else happened, by key, and the files that a weak model's answer was given.
    uses: dict[str, ToolUse] = {}
    interrupted: set[str] = set()
    first = 0
    sources: Sequence[str] = ()
    notes: list[str] = []

    def unfinished() -> list[str]:
        return [key for key, one in uses.items() if one.result is None]

    def interrupt() -> None:
        for key in unfinished():
            uses[key] = replace(uses[key], result=_INTERRUPTED, failed=True)
            interrupted.add(key)

    def close() -> None:
        items.extend([ToolsItem(first, tuple(uses.values()))] if uses else [])
        uses.clear()

    for step in taken:
        if isinstance(step, IntentStep | ResultStep) and not uses:
            first = step.id
        if isinstance(step, MessageStep):
            notes = [f"memory:{one.id}" for one in step.memories]
        elif isinstance(step, IntentStep):
            # A call that is tried again adds a number to its key.
            earlier, sources = step.key.rpartition("/")[0], ()
            uses.setdefault(earlier if earlier in unfinished() else step.key, ToolUse("", step.text))
        elif isinstance(step, ResultStep):
            activity = uses[step.key].activity if step.key in uses else f"calling {step.tool}"
            uses[step.key], sources = (
                ToolUse(step.tool, activity, step.text, _has_failed(step), tuple(step.images)),
                [] if step.call_id else [*notes, *map(quote, step.sources)],
            )
            if step.key in interrupted and step.failed:
                del uses[step.key]
        elif isinstance(step, StopStep):
            # The model gets these results only in the next turn, if there is one.
            interrupt()
        for item in _shown(step, sources):
            if isinstance(step, ResultStep) or not unfinished():
                close()
            items.append(item)
            if isinstance(step, PartialReplyStep) and len(items) > 1 and isinstance(note := items[-2], NoteItem):
                # It is stored once the turn has wound down, and was said before the turn ended.
                items[-2:] = [replace(item, id=note.id), replace(note, id=item.id)]
    if not under_way:
        interrupt()
    close()
    return sorted(items, key=lambda item: item.id)


def _has_failed(result: ResultStep) -> bool:
    """Tells whether a call failed. A failed command is no error of its tool's, but it is one to the reader."""
    if result.failed or not all(result.checks or ()):
        return True
    return result.tool == "run" and bool(_BAD_ENDING.fullmatch(result.text.rpartition("\n")[2]))


def _shown(step: Step, sources: Sequence[str]) -> Iterator[Item]:
    match step:
        case MessageStep():
            yield MessageItem(step.id, step.text, len(step.images), len(step.memories), tuple(step.attachments), True)
        case SteeringStep():
            yield MessageItem(step.id, step.text)
            yield NoteItem(step.id, step.outcome, True)
        case ReplyStep() | PartialReplyStep() if step.text.strip():
            parts = [step.text]
            if isinstance(step, PartialReplyStep) or step.truncated:
                parts.append("*The reply was cut short.*")
            yield ReplyItem(step.id, "\n\n".join(parts), tuple(_find_citations(step.text) or sources)[:_MOST_SOURCES])
        case _ if step.tree_before and step.tree:
            yield ChangeItem(step.id, step.tree_before, step.tree)
        case ChecksStep(checks=checks) | ResultStep(checks=checks) if checks is not None:
            yield ChecksItem(step.id, step.text, tuple(checks))
        case GoalStartStep():
            yield GoalItem(step.id, step.goal_id, not step.key)
        case ResultStep(tool="tell_goal", failed=False):
            yield NoteItem(step.id, step.text, True)
        case ResultStep(tool="ask", failed=False):
            yield MessageItem(step.id, step.text)
        case AsideStep() if step.text and not isinstance(step, UnansweredCallStep):
            yield NoteItem(
                step.id, step.text, isinstance(step, StopStep | TurnEndStep) or step.warning or bool(step.mail_id)
            )


def _find_citations(text: str) -> list[str]:
    links = (link or (path and f"{path}#L{line}") for path, line, link in _CITATION.findall(text))
    return list(dict.fromkeys(link for link in links if link and not re.match(r"(?!memory:)[a-z]+:\D|#", link)))
