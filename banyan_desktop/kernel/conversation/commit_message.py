"""Words a commit message: a conversation's from what the assistant said, and a goal's from its titles."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import PurePosixPath

from banyan_desktop.kernel.state import steps
from banyan_desktop.kernel.state.step_records import ReplyStep
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.text import capitalised, list_some

_WIDTH, _MOST_TURNS = 72, 20
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_FILLER = re.compile(r"(?i)^(?:(?:done|ok(?:ay)?|sure|fixed|finished|all set)[.!:,]+\s*)+")


def describe_changes(store: TaskStore, conversation_id: str, paths: Sequence[str]) -> str:
    """Takes the subject from the first turn that changed these files since the last commit."""
    since = store.database.value(
        "SELECT max(at) FROM events WHERE goal_id = ? AND kind = 'goal.committed'", conversation_id
    )
    accounts, has_changed = list[str](), False
    for step in steps.read(store, "task_id = ? AND round = 1 AND steps.at > ?", conversation_id, since or 0):
        if step.tree_before and step.tree and not has_changed:
            changes = store.repository(store.goal(conversation_id)).changes(step.tree_before, step.tree)
            has_changed = any(change.path in paths for change in changes)
        if isinstance(step, ReplyStep) and not step.calls and has_changed:
            accounts, has_changed = [*accounts, _summarise(step.text)], False
    accounts = list(filter(None, accounts))[-_MOST_TURNS:]
    opening = re.split(r"(?<=[.!]) ", accounts[0])[0].rstrip(".") if accounts else ""
    if not opening or len(opening) > _WIDTH:
        opening = f"Update {list_some([PurePosixPath(path).name for path in paths])}"
    body = [textwrap.fill(one, _WIDTH) for one in accounts if one.rstrip(".") != opening]
    return "\n\n".join([opening, *body])


def word_subject(goal_title: str, task_titles: Sequence[str]) -> str:
    """Returns a goal's title if it fits a subject line, or else that of its only task, or its own first words."""
    titles = [goal_title, *task_titles] if len(task_titles) == 1 else [goal_title]
    fitting = [title for title in titles if len(title) <= _WIDTH]
    return fitting[0] if fitting else textwrap.wrap(goal_title, _WIDTH - 1)[0].rstrip(",;:") + "…"


def _summarise(reply: str) -> str:
    """Returns the first paragraph that says something, as plain text."""
    plain = re.sub(r"\*\*|`|(?m:^#+ )", "", _LINK.sub(r"\1", reply))
    paragraphs = (_FILLER.sub("", " ".join(one.split())) for one in plain.split("\n\n"))
    text = re.sub(r"^I(?:['’]ve| have)? ", "", next(filter(None, paragraphs), ""))[:600]
    return capitalised(text)
