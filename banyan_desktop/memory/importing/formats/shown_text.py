"""Turns a chat's markup into what the person saw: artifacts as text, and citations as links or nothing."""

import json
import re
from collections.abc import Mapping
from typing import Any

# ChatGPT wraps a citation or a widget in private characters: its kind, and then its arguments.
_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201]{0,5000})\ue201")
_OTHER_MARKERS = re.compile(r"[\ue200-\ue206]| ?【\d+(?::\d+)?†[^】\n]{0,300}】")
_ARTIFACT_TAG = re.compile(r'<antArtifact\b(?:[^<>]*?\btitle="([^"]*)")?[^<>]*>|</antArtifact>')
_HIDDEN = re.compile(
    r"(?s)<antThinking>.{0,5000}?</antThinking>\s*"
    r"|```\nThis block is not supported on your current device yet\.\n```\s*"
)


def clean_chatgpt(text: str, metadata: Mapping[str, Any]) -> str:
    shown = {one.get("matched_text"): one.get("alt") for one in metadata.get("content_references") or ()}

    def replace(widget: re.Match[str]) -> str:
        kind, _, arguments = widget[2].partition("\ue202")
        names = re.findall(r'"([^"]*)"', arguments) if kind.endswith("entity") else []
        seen = shown.get(widget[0].lstrip(" ")) or "".join(names[1:2])
        return f"{widget[1]}{seen}" if seen else ""

    return _OTHER_MARKERS.sub("", _WIDGET.sub(replace, text))


def read_canvas(call: str) -> str:
    """Returns the document that ChatGPT wrote or changed beside the chat."""
    try:
        canvas = json.loads(call)
    except ValueError:
        return call
    changes = [one.get("replacement") for one in canvas.get("updates") or ()]
    return _join(canvas.get("name"), canvas.get("content"), *changes)


def clean_claude(text: str) -> str:
    return _ARTIFACT_TAG.sub(lambda tag: tag[1] or "", _HIDDEN.sub("", text))


def read_artifact(block: Mapping[str, Any]) -> str:
    """Returns the document that one of Claude's tool calls wrote or changed, if it did."""
    given = block.get("input") or {}
    if block.get("name") == "artifacts":
        return _join(given.get("title"), given.get("content"), given.get("new_str"))
    if block.get("name") == "create_file":
        return _join(given.get("path", "").rpartition("/")[2], given.get("file_text"))
    return ""


def _join(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
