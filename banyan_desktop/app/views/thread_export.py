"""Writes a conversation as Markdown and as JSON."""

from dataclasses import asdict
from textwrap import indent
from typing import Any
from urllib.parse import unquote

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread import (
    ChangeItem,
    ChecksItem,
    GoalItem,
    MessageItem,
    NoteItem,
    ReplyItem,
    Thread,
    ToolsItem,
)

_TYPE_NAMES = {
    MessageItem: "said",
    ReplyItem: "prose",
    ToolsItem: "tools",
    ChangeItem: "changed",
    ChecksItem: "checked",
    GoalItem: "started",
    NoteItem: "note",
}


def as_markdown(thread: Thread) -> str:
    parts = [
        f"# {wording.literal(thread.goal.title)}",
        f"{wording.literal(str(thread.goal.folder))} · {wording.usage(thread.usage)}",
    ]
    for item in thread.items:
        match item:
            case MessageItem():
                parts += ["## You", "\n".join(f"> {line}" for line in item.text.splitlines())]
            case ReplyItem():
                parts += ["## Assistant", item.text]
                if uncited := [one for one in item.sources if one not in item.text]:
                    parts.append(
                        "Sources: " + ", ".join(f"[{wording.literal(unquote(one))}]({one})" for one in uncited)
                    )
            case ToolsItem():
                uses = (f"- {wording.literal(one.activity)}{' (failed)' if one.failed else ''}" for one in item.uses)
                parts.append("\n".join(uses))
            case ChecksItem():
                parts.append(indent(item.report, "    "))
            case GoalItem() if item.goal_id in thread.started:
                goal = thread.started[item.goal_id]
                parts.append(f"*Goal: {wording.literal(goal.title)}, {wording.goal_state(goal)}*")
            case NoteItem():
                parts.append(f"*{wording.literal(item.text)}*")
    if plan := thread.conversation.plan.strip():
        parts += ["## Plan", plan]
    return "\n\n".join(parts) + "\n"


def as_json(thread: Thread) -> dict[str, Any]:
    """Returns the JSON that scripts receive."""
    return {
        "id": thread.goal.id,
        "title": thread.goal.title,
        "mode": thread.conversation.mode,
        "plan": thread.conversation.plan,
        "todos": list(map(asdict, thread.todos)),
        "usage": thread.usage.to_json(),
        "items": [{"type": _TYPE_NAMES[type(item)], **asdict(item)} for item in thread.items],
    }
