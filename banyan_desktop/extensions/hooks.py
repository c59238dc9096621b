"""Runs one hook. It can say nothing, or object: nothing that it prints allows anything."""

import asyncio
import json
import re
import shlex
import shutil
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from banyan_desktop.extensions.markdown_parts import translate_whole_tools
from banyan_desktop.extensions.permissions import PermissionRule
from banyan_desktop.extensions.processes import Tail, run_process
from banyan_desktop.extensions.tool_uses import ToolUse, claude_name, list_uses, translate_arguments
from banyan_desktop.settings.extensions import Hook
from banyan_desktop.workspace.commands.shell import CommandResult

_REASON_CHARACTERS = 4000
_MAX_OUTPUT_BYTES = 16_000_000
_BLOCKING_EXIT = 2
# Searched for, and not parsed, so that a log line around the JSON or a stray quote inside it lets nothing through.
_OBJECTION = re.compile(
    r'"(?:decision|permissionDecision|permission|behavior)"\s*:\s*"(?:block|deny|ask|defer)"|"continue"\s*:\s*false'
    r'|"followup_message"\s*:\s*"[^"]',
    re.IGNORECASE,
)
_REASON = re.compile(
    r'"(?:reason|permissionDecisionReason|stopReason|message|(?:agent|user|followup)_?[mM]essage)"'
    r'\s*:\s*("(?:[^"\\]|\\.)++")'
)


class ForeignHook(Hook, frozen=True):
    """A hook from another tool's file. It gets that tool's input, and its exit code means what it does there."""

    # That tool's name for it. Cursor's begin in lower case.
    event: str
    # A regular expression.
    matcher: str = ""
    condition: PermissionRule | None = None
    fails_closed: bool = False


@dataclass(frozen=True)
class HookSandbox:
    """A task's sandbox."""

    # Where commands see the task's copy.
    root: Path
    run: Callable[[str, float], Awaitable[CommandResult]]


@dataclass(frozen=True)
class HookOutcome:
    objection: str | None = None
    # How it failed, if that does not block.
    failure: str | None = None


def applies_to(hook: Hook, tool: str) -> bool:
    """Checks whether the hook may run for this tool. Claude Code's names count too, as in `Edit|Write`."""
    if isinstance(hook, ForeignHook):
        return True
    patterns = translate_whole_tools([name for listed in hook.tools for name in listed.split("|")])
    # A patch can also write a whole file.
    patterns += ["patch"] if "write_file" in patterns else []
    return not tool or not patterns or any(fnmatchcase(tool, one) or tool.startswith(f"{one}__") for one in patterns)


def runs_in_sandbox(hook: Hook) -> bool:
    """Tells whether a hook expects to find the work at the project's path, as only the sandbox shows it."""
    return isinstance(hook, ForeignHook) and hook.on != "before_tool"


def list_inputs(hook: Hook, facts: Mapping[str, Any], root: Path, objections: int) -> list[dict[str, object]]:
    """Returns the input for each run of the hook. `objections` counts its earlier ones to this task's end."""
    if not isinstance(hook, ForeignHook):
        given = {**facts, **_to_claude_code_input(facts)}
        uses = list_uses("patch", facts["arguments"], facts["project"]) if facts.get("tool") == "patch" else []
        return [given | {"tool_name": use.name, "tool_input": use.input} for use in uses] or [given]
    session = facts.get("goal", {}).get("id", "")
    common = {"hook_event_name": hook.event, "cwd": str(root), "workspace_roots": [str(root)]}
    common |= {"session_id": session, "conversation_id": session}
    if "tool" not in facts:
        ending = {"stop_hook_active": objections > 0, "loop_count": objections, "status": "completed"}
        return [{**common, **ending, "last_assistant_message": facts.get("summary", "")}]
    uses = list_uses(facts["tool"], facts.get("arguments") or {}, str(root))
    return [{**common, **_describe_use(hook, use, facts.get("result"))} for use in uses if _matches(hook, use, root)]


async def run_hook(
    hook: Hook, given: Mapping[str, object], folder: Path, environment: Mapping[str, str]
) -> HookOutcome:
    """Runs a hook as the user."""
    command = [*_choose_shell(hook), hook.command]
    environment = {**environment, **_name_project(folder)}
    try:
        async with asyncio.timeout(hook.seconds), run_process(command, folder, environment) as process:
            assert process.stdin
            output, errors = Tail(process.stdout, _MAX_OUTPUT_BYTES), Tail(process.stderr)
            process.stdin.write(json.dumps(given).encode() + b"\n")
            process.stdin.close()
            # Waiting also waits for its pipes, which a child in the background may hold.
            while (exit_code := process.returncode) is None:
                with suppress(TimeoutError):
                    await asyncio.wait_for(process.wait(), 0.2)
            printed, complaint = await output.ending(), await errors.ending()
    except TimeoutError:
        return _judge(hook, None, "", "")
    except OSError as error:
        return _fail(hook, f"“{hook.command}” could not be run: {error}")
    if not exit_code and not output.is_whole:
        limit = _MAX_OUTPUT_BYTES // 1_000_000
        return HookOutcome(f"“{hook.command}” printed more than {limit} MB, so its answer cannot be read")
    return _judge(hook, exit_code, printed, complaint)


async def run_hook_in_sandbox(hook: Hook, given: Mapping[str, object], sandbox: HookSandbox) -> HookOutcome:
    variables = [f"{name}={value}" for name, value in _name_project(sandbox.root).items()]
    command = shlex.join(["env", *variables, *_choose_shell(hook), hook.command])
    done = await sandbox.run(f"{command} <<'INPUT'\n{json.dumps(given)}\nINPUT\n", hook.seconds)
    return _judge(hook, done.exit_code, done.output.strip(), "")


def _choose_shell(hook: Hook) -> list[str]:
    if isinstance(hook, ForeignHook) and (bash := shutil.which("bash")):
        return [bash, "-c"]
    return ["cmd", "/c"] if sys.platform == "win32" else ["/bin/sh", "-c"]


def _name_project(folder: Path) -> dict[str, str]:
    return dict.fromkeys(("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"), str(folder))


def _judge(hook: Hook, exit_code: int | None, printed: str, complaint: str) -> HookOutcome:
    if exit_code is None:
        return _fail(hook, f"“{hook.command}” did not end within {hook.seconds:g} s")
    said = (complaint or printed)[-_REASON_CHARACTERS:]
    if exit_code == _BLOCKING_EXIT or (exit_code and _fails_closed(hook)):
        return HookOutcome(said or f"“{hook.command}” ended with exit code {exit_code}")
    if _OBJECTION.search(printed):
        return HookOutcome(_find_reason(printed))
    # A silent 1 is what `grep … && …` gives when there is nothing to do.
    if exit_code and (said or exit_code != 1):
        return HookOutcome(failure=f"“{hook.command}” ended with exit code {exit_code}. {said[-500:]}".strip())
    return HookOutcome()


def _fails_closed(hook: Hook) -> bool:
    return not isinstance(hook, ForeignHook) or hook.fails_closed


def _fail(hook: Hook, why: str) -> HookOutcome:
    return HookOutcome(why) if _fails_closed(hook) else HookOutcome(failure=why)


def _find_reason(printed: str) -> str:
    with suppress(ValueError):
        if found := _REASON.search(printed):
            return str(json.loads(found[1], strict=False))[:_REASON_CHARACTERS]
    return "it gave no reason"


def _matches(hook: ForeignHook, use: ToolUse, root: Path) -> bool:
    if hook.condition and not hook.condition.matches(*use.action, root):
        return False
    if hook.tools and not any(fnmatchcase(use.name, one) for one in hook.tools):
        return False
    if hook.tools == ["Bash"]:
        # Cursor matches these against the command.
        return bool(re.search(hook.matcher, use.action[1]))
    names = (*use.names, _name_for(hook, use))
    if re.fullmatch(r"[\w|, -]+", hook.matcher):
        return not set(re.split(r"[|, ]+", hook.matcher)).isdisjoint(names)
    return any(re.search(hook.matcher, name) for name in names)


def _name_for(hook: ForeignHook, use: ToolUse) -> str:
    if hook.event[0].isupper():
        return use.name
    if use.name.startswith("mcp__"):
        return ("" if hook.tools else "MCP:") + use.name.split("__", 2)[-1]
    return {"Bash": "Shell", "Edit": "Write"}.get(use.name, use.name)


def _describe_use(hook: ForeignHook, use: ToolUse, result: object) -> dict[str, object]:
    described: dict[str, object] = {"tool_name": _name_for(hook, use), "tool_input": use.input}
    if hook.tools:
        # Cursor's events for one kind of tool have these at the top.
        described |= {key: use.input[key] for key in ("command", "file_path") if key in use.input}
    if hook.event == "afterFileEdit":
        new = use.input.get("new_string", use.input.get("content", ""))
        described["edits"] = [{"old_string": use.input.get("old_string", ""), "new_string": new}]
    if result is not None:
        described["tool_response" if hook.event[0].isupper() else "output" if hook.tools else "tool_output"] = result
    return described


def _to_claude_code_input(facts: Mapping[str, Any]) -> dict[str, object]:
    """Returns the facts under the keys that a guard written for Claude Code reads."""
    if "tool" not in facts:
        return {}
    return {
        "hook_event_name": "PreToolUse" if facts["event"] == "before_tool" else "PostToolUse",
        "cwd": facts["project"],
        "tool_name": claude_name(facts["tool"]),
        "tool_input": translate_arguments(facts.get("arguments") or {}, facts["project"]),
        **({"tool_response": facts["result"]} if "result" in facts else {}),
    }
