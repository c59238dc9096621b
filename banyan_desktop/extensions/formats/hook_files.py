"""Reads the `hooks` of Claude Code, Codex and Cursor."""

import re
import shlex
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from banyan_desktop.extensions.configuration import build_hook_part, require_entries
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.formats.rule_files import parse_rule
from banyan_desktop.extensions.hooks import ForeignHook
from banyan_desktop.settings.extensions import Event, Word
from banyan_desktop.settings.formats.documents import Document, DocumentError
from banyan_desktop.text import capitalised
from banyan_desktop.workspace.commands.policy import refusal

_MAX_SECONDS = 600
# Each event's counterpart, and the tools that it is about if its name says so.
_EVENTS: dict[str, tuple[Event, str]] = {
    "PreToolUse": ("before_tool", ""),
    "PostToolUse": ("after_tool", ""),
    "Stop": ("task_end", ""),
    "preToolUse": ("before_tool", ""),
    "postToolUse": ("after_tool", ""),
    "stop": ("task_end", ""),
    "beforeShellExecution": ("before_tool", "Bash"),
    "afterShellExecution": ("after_tool", "Bash"),
    "beforeMCPExecution": ("before_tool", "mcp__*"),
    "afterMCPExecution": ("after_tool", "mcp__*"),
    "beforeReadFile": ("before_tool", "Read"),
    "afterFileEdit": ("after_tool", "Edit|Write"),
}
_NOT_ON_THE_COPY = "It would act on your folder, and not on the task's copy. A hook in settings.toml is told of both"


class _Handler(BaseModel):
    type: str = "command"
    command: Word = ""
    args: list[Word] | None = None
    condition: str = Field(default="", alias="if")
    timeout: float = Field(default=_MAX_SECONDS, gt=0)
    is_async: bool = Field(default=False, alias="async")
    fails_closed: bool = Field(default=False, alias="failClosed")


def read_hooks(found: Discovery, document: Document, stated: object, folder: Path) -> None:
    for event, groups in require_entries(document, dict, stated, "hooks").items():
        try:
            _read_event(found, document, folder, event, groups)
        except DocumentError:
            # A mistake stops work only where it may hide a guard.
            if event in _EVENTS and _EVENTS[event][0] == "before_tool":
                raise
            found.leave_out(Path(document.name), f"hooks.{event}", "It is not a list of hooks")


def _read_event(found: Discovery, document: Document, folder: Path, event: str, groups: object) -> None:
    for group in document.checked(TypeAdapter(list[dict[str, Any]]).validate_python, groups, "hooks", event):
        # Cursor's have no groups.
        for entry in require_entries(document, list, group.get("hooks", [group]), "hooks", event):
            handler = document.checked(_Handler.model_validate, entry, "hooks", event)
            _add_hook(found, Path(document.name), folder, event, handler, str(group.get("matcher") or ""))


def _add_hook(found: Discovery, path: Path, folder: Path, event: str, handler: _Handler, matcher: str) -> None:
    try:
        hook = _convert(event, handler, matcher, folder)
        if not found.within and hook.on != "before_tool":
            raise ValueError(_NOT_ON_THE_COPY)
    except ValueError as error:
        found.leave_out(path, f"the {event} hook “{handler.command[:200] or handler.type}”", str(error))
        return
    if not found.within and path.parent.name == ".cursor":
        # Cursor starts the user's own hooks beside their file.
        hook = hook.model_copy(update={"command": f"cd {shlex.quote(str(path.parent))} || exit; {hook.command}"})
    # Projects often give each tool the same hook.
    if not any(part.value == hook for part in found.parts):
        found.parts.append(build_hook_part(path, hook, folder if found.within else None))


def _convert(event: str, handler: _Handler, matcher: str, folder: Path) -> ForeignHook:
    """Returns the hook, or raises `ValueError` with the reason why it cannot run here."""
    if event not in _EVENTS:
        raise ValueError("Banyan has no such event")
    if handler.type != "command" or not handler.command.strip():
        raise ValueError("Only hooks that are commands are run")
    if handler.is_async:
        raise ValueError("Hooks are not run in the background")
    command = handler.command
    if handler.args is not None:
        command = shlex.join(word.replace("${CLAUDE_PROJECT_DIR}", str(folder)) for word in (command, *handler.args))
    if reason := refusal(command):
        raise ValueError(capitalised(reason))
    try:
        re.compile(matcher := "" if matcher == "*" else matcher)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"Its matcher is no regular expression ({error})") from error
    on, tools = _EVENTS[event]
    return ForeignHook(
        on=on,
        command=command,
        tools=tools.split("|") if tools else [],
        seconds=min(handler.timeout, _MAX_SECONDS),
        event=event,
        matcher=matcher,
        condition=parse_rule(handler.condition, folder, folder) if handler.condition else None,
        fails_closed=handler.fails_closed,
    )
