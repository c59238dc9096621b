"""The exports of ChatGPT and Claude: one memory a turn of the active branch."""

import contextlib
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from banyan_desktop.errors import InputError
from banyan_desktop.memory.importing.formats import shown_text
from banyan_desktop.memory.importing.formats.notes import MAX_TITLE
from banyan_desktop.memory.importing.items import Item, digest, parse_time
from banyan_desktop.memory.records import Draft


class _ChatTurn(NamedTuple):
    id: str
    author: str
    text: str
    time: object


def is_conversation(entry: Mapping[str, Any]) -> bool:
    return "mapping" in entry or "chat_messages" in entry


def read_conversation(conversation: Mapping[str, Any], where: str) -> Iterator[Item]:
    service, read_turns = ("chatgpt", _read_chatgpt) if "mapping" in conversation else ("claude", _read_claude)
    turns = [turn for turn in read_turns(conversation) if turn.text.strip()]
    title = str(conversation.get("title") or conversation.get("name") or "")[:MAX_TITLE]
    time = _parse_time_or_none(conversation.get("create_time") or conversation.get("created_at"))
    known_as = conversation.get("conversation_id") or conversation.get("id") or conversation.get("uuid")
    if turns and not known_as:
        known_as = digest(title, time, turns[0].text)
    thread = f"{service}/{known_as}"
    for turn in turns:
        time = _parse_time_or_none(turn.time) or time
        draft = Draft(
            content=turn.text.strip(), namespace="", kind="chat", title=title, author=turn.author, thread=thread
        )
        yield Item(draft, where, key=f"{thread}/{turn.id}", portable=True, created_at=time)


def _parse_time_or_none(value: object) -> datetime | None:
    with contextlib.suppress(InputError):
        return parse_time(value or None)
    return None


def _follow_branch(parents: Mapping[str, Any], leaf: Any) -> list[str]:
    """Returns the nodes from the root to `leaf`; with no such leaf, to the one listed last."""
    if leaf not in parents:
        inner = set(parents.values())
        leaf = next((node for node in reversed(list(parents)) if node not in inner), None)
    branch: dict[Any, None] = {}
    while leaf in parents and leaf not in branch:
        branch[leaf] = None
        leaf = parents[leaf]
    return list(reversed(branch))


def _read_chatgpt(conversation: Mapping[str, Any]) -> Iterator[_ChatTurn]:
    nodes = conversation["mapping"] or {}
    for node in _follow_branch(
        {key: node.get("parent") for key, node in nodes.items()}, conversation.get("current_node")
    ):
        message = nodes[node].get("message") or {}
        role = ((message.get("author") or {}).get("role") or "").strip().lower()
        author = {"assistant": "ChatGPT", "system": "", "tool": ""}.get(role, role)
        hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        recipient = message.get("recipient") or "all"
        is_canvas = recipient in ("canmore.create_textdoc", "canmore.update_textdoc")
        if author and not hidden and (recipient == "all" or is_canvas):
            content = message.get("content") or {}
            parts = content.get("parts") or [content.get("text")]
            texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
            text = shown_text.clean_chatgpt("\n".join(filter(None, texts)), message.get("metadata") or {})
            yield _ChatTurn(
                node, author, shown_text.read_canvas(text) if is_canvas else text, message.get("create_time")
            )


def _read_claude(conversation: Mapping[str, Any]) -> Iterator[_ChatTurn]:
    listed = conversation["chat_messages"] or []
    messages = {message.get("uuid") or str(number): message for number, message in enumerate(listed)}
    parents = {key: message.get("parent_message_uuid") for key, message in messages.items()}
    branched = any(parent in messages for parent in parents.values())
    for key in _follow_branch(parents, conversation.get("current_leaf_message_uuid")) if branched else messages:
        message = messages[key]
        blocks = message.get("content") if isinstance(message.get("content"), list) else []
        shown = (
            block.get("text") if block.get("type") == "text" else shown_text.read_artifact(block) for block in blocks
        )
        texts = [shown_text.clean_claude(text) for text in list(filter(None, shown)) or [message.get("text") or ""]]
        texts += [attachment.get("extracted_content") for attachment in message.get("attachments") or ()]
        author = "user" if message.get("sender") == "human" else "Claude"
        yield _ChatTurn(key, author, "\n\n".join(filter(None, texts)), message.get("created_at"))
