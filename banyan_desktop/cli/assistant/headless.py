"""`banyan -p`: one turn of a conversation, for a script. It never waits for a person. Its JSON is public."""

import asyncio
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, cast

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.goals.spending import read_caps
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.cli.assistant.turn_events import TurnEvents, show_event
from banyan_desktop.cli.goals import reports
from banyan_desktop.cli.goals.driving import EXIT_CODES, ProgressPrinter, prepare_model
from banyan_desktop.cli.output import show, show_json, show_notice
from banyan_desktop.cli.session import WAITING_FOR_PERSON, CliSession, cancel_on_signals
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.kernel.conversation.conversations import STOPPED, Mode, has_changes
from banyan_desktop.kernel.run.context import LiveText
from banyan_desktop.kernel.state import mail
from banyan_desktop.kernel.state.records import GoalState, ResultState
from banyan_desktop.settings.config import Autonomy, Settings
from banyan_desktop.settings.connections import Effort, ModelChoice
from banyan_desktop.store.journal import FOLLOW_SECONDS
from banyan_desktop.text import plural
from banyan_desktop.workspace.git.repository import ChangeSize

OutputFormat = Literal["text", "json", "stream-json"]
TIME_LIMIT = 124

_STATES = {
    0: "completed",
    WAITING_FOR_PERSON: "waiting",
    TIME_LIMIT: "timed_out",
    130: "interrupted",
    143: "interrupted",
}
_SLASH = re.compile(
    r"(?s)/(model|autonomy|sandbox|start|test|commit|ctx|smol|remember|grow|debug|learn|review)(?:\s+(.*))?"
)
_AS_FLAGS = {"model": "--connection, --model and --effort", "autonomy": "--autonomy", "sandbox": "--isolation"}
_AS_FLAGS |= {name: f"“banyan {name}”" for name in ("grow", "debug", "learn", "review")}
# These are done at once, with no turn of the model.
_IMMEDIATE = ("commit", "ctx", "remember")


@dataclass(frozen=True)
class TurnOptions:
    resume: str | None
    """The conversation to continue. Empty for the project's latest, and None for a new one."""
    output_format: OutputFormat
    mode: Mode | None
    autonomy: Autonomy | None
    isolation: Literal["auto", "off"] | None
    max_turns: int | None
    max_seconds: float | None
    max_tool_seconds: float | None
    max_tokens: str | None
    max_usd: str | None
    directory: str | None
    connection: str | None
    model: str | None
    effort: str | None
    allow_download: bool


def _require_own_turn(banyan: Banyan, options: TurnOptions, conversation_id: str) -> None:
    """Refuses flags that the turn under way would not follow."""
    view = banyan.views.goal(conversation_id)
    if view.goal.state.ended:
        return
    flags = (options.autonomy, options.max_turns, options.max_tool_seconds)
    if view.driven and (view.goal.state == GoalState.RUNNING or any(flags)):
        raise InputError("Another Banyan process is taking this conversation's turn. Wait, or use “banyan send”.")
    direct = bool(banyan.conversations.get(conversation_id).delivered)
    wanted = options.isolation == "off" or not banyan.settings.load().of_project(view.goal.folder).isolated
    if options.isolation and view.root.task.base and wanted != direct and not has_changes(view.goal):
        raise InputError(
            f"The unfinished turn has isolation {'off' if direct else 'on'}. Leave --isolation out, or end the turn "
            f"with “banyan cancel {conversation_id}”."
        )


def take_turn(session: CliSession, prompt: str, options: TurnOptions) -> int:
    """Takes the turn, prints its result, and returns the exit code."""
    banyan = session.banyan
    if not prompt and options.resume is None:
        raise InputError("Give a prompt after -p or on standard input, or go on with a conversation with -c.")
    if prompt:
        mail.check(prompt)
    slash = _SLASH.fullmatch(prompt)
    command, argument = (slash[1], slash[2] or "") if slash else ("", "")
    if command in _AS_FLAGS:
        raise InputError(f"Without the window, use {_AS_FLAGS[command]}.")
    caps = read_caps(options.max_tokens, options.max_usd)
    folder = banyan.work.project(session.folder)
    prompt = prompt if slash else banyan.extensions.expand_command(folder, prompt) or prompt
    resume = options.resume
    # These commands are about the latest conversation. /remember can do without one.
    if command in ("commit", "ctx", "smol") or (command == "remember" and banyan.history.conversations(folder)):
        resume = resume or ""
    existing_id = "" if resume is None else banyan.conversations.find(resume, folder)
    if existing_id and command not in _IMMEDIATE:
        _require_own_turn(banyan, options, existing_id)
    choice = _choose_model(options, banyan.conversations.get(existing_id).choice if existing_id else ModelChoice())
    banyan.effective_settings(options.autonomy)
    if command in ("", "start", "smol"):
        prepare_model(session, options.allow_download, banyan.connections.choose(choice.connection, choice.model))
    with banyan.conversations.starting_turn(existing_id, folder, prompt, Mode.BUILD, choice) as conversation_id:
        banyan.conversations.set_model(conversation_id, choice)
        if options.mode:
            banyan.conversations.set_mode(conversation_id, options.mode)
        if caps.by_unit:
            banyan.conversations.allow(conversation_id, caps)
        turn = _HeadlessTurn(session, options, conversation_id)
        if command not in _IMMEDIATE:
            turn.submit(prompt, command, argument)
    if command in _IMMEDIATE:
        turn.run_immediate_command(command, argument)
    return turn.run()


def _choose_model(options: TurnOptions, earlier: ModelChoice) -> ModelChoice:
    return ModelChoice(
        connection=options.connection or earlier.connection,
        model=options.model or ("" if options.connection else earlier.model),
        effort=earlier.effort if options.effort is None else cast(Effort, options.effort.removesuffix("default")),
    )


@dataclass
class _HeadlessTurn:
    session: CliSession
    options: TurnOptions
    id: str

    def __post_init__(self) -> None:
        self._banyan = banyan = self.session.banyan
        self._events = TurnEvents(banyan, self.id, streaming=self.options.output_format == "stream-json")
        self._before = banyan.views.thread(self.id, 1)
        # The goals that are not this turn's to run.
        self._other_goal_ids = set(self._before.started)
        self._problem: str | None = None
        self._has_work = self._is_test = False

    def submit(self, prompt: str, command: str, argument: str) -> None:
        """Stores what the turn is to do. With no prompt, that is whatever was left unfinished."""
        conversations = self._banyan.conversations
        self._has_work, self._is_test = True, command == "test"
        if command == "start":
            conversations.start(self.id, argument)
        elif command == "test":
            conversations.test(self.id)
        elif command == "smol":
            conversations.archive(self.id)
        elif prompt:
            self._banyan.work.tell(self.id, prompt)
        else:
            self._other_goal_ids = {goal.id for goal in self._before.started.values() if goal.state.ended}
            for goal_id in self._before.started.keys() - self._other_goal_ids:
                self._banyan.work.resume(goal_id)
            if not conversations.go_on(self.id) and self._other_goal_ids == set(self._before.started):
                raise InputError("This conversation has nothing to go on with. Give a prompt.")

    def run_immediate_command(self, command: str, text: str) -> None:
        banyan = self._banyan
        if command == "commit":
            self._events.answer = f"Committed as {banyan.conversations.commit(self.id, text)}."
        elif command == "remember":
            kept = banyan.remember(self._before.goal.folder, text)
            self._events.answer = f"Remembered as {kept.id}. {wording.not_a_rule(kept)}".strip()
        else:
            self._events.answer = reports.format_context(banyan.views.context(self.id))

    def run(self) -> int:
        if self.options.output_format == "stream-json":
            show_event("start", conversation=self.id, mode=self._before.conversation.mode)
        code = 0
        if self._has_work:
            with self._banyan.activity.listening(self._events.catch_up):
                code = asyncio.run(self._drive_within_limits())
            self._events.catch_up()
        return self._report(code)

    async def _drive_within_limits(self) -> int:
        from banyan_desktop.app.runtime.runner import Overrides, Runner

        banyan, printers, received = self._banyan, list[ProgressPrinter](), cancel_on_signals()

        def on_live(live: LiveText) -> None:
            (printers[-1] if printers else self._events).on_live(live)

        runner = Runner(banyan, Overrides(autonomy=self.options.autonomy, adjust=self._adjust_settings), on_live)

        async def drive(goal_id: str) -> None:
            while not await runner.drive(goal_id) and banyan.work.goal(goal_id).state == GoalState.RUNNING:
                await asyncio.sleep(FOLLOW_SECONDS)
                self._events.catch_up()

        try:
            async with asyncio.timeout(self.options.max_seconds):
                await drive(self.id)
                for goal_id in self._own_goal_ids():
                    printers.append(ProgressPrinter(banyan, goal_id))
                    with banyan.activity.listening(printers[-1].catch_up):
                        await drive(goal_id)
        except (TimeoutError, asyncio.CancelledError):
            self._problem = STOPPED if received else "Stopped at its time limit."
            banyan.conversations.stop(self.id, self._problem)
            for goal_id in self._own_goal_ids():
                banyan.work.pause(goal_id)
            return 128 + received[0] if received else TIME_LIMIT
        except BanyanError as error:
            self._problem = str(error)
            return error.exit_code
        finally:
            with suppress(asyncio.CancelledError):
                await runner.close()
        return 0

    def _adjust_settings(self, settings: Settings) -> None:
        options, limits, folder = self.options, settings.limits, self._before.goal.folder
        limits.turn_steps = options.max_turns or limits.turn_steps
        limits.command_seconds = options.max_tool_seconds or limits.command_seconds
        if options.isolation == "off":
            settings.projects[str(folder)] = settings.of_project(folder).model_copy(update={"isolated": False})

    def _own_goal_ids(self) -> list[str]:
        return [goal.id for goal in self._banyan.conversations.started(self.id) if goal.id not in self._other_goal_ids]

    def _exit_code(self, own: GoalView, started: list[GoalView]) -> int:
        """Returns the code of the turn and the goals that it started. A failure counts before a wait."""
        checks = self._events.checks
        tests_failed = self._is_test and checks is not None and not (checks and all(checks))
        review_failed = any(view.review.not_run for view in started if view.goal.only_reports)
        codes = [EXIT_CODES.get(view.goal.state, 0) for view in (own, *started)]
        return 1 if self._events.stopped or tests_failed or review_failed or 1 in codes else max(codes)

    def _report(self, code: int) -> int:
        """Prints the answer or the JSON, then the notices. Returns the exit code."""
        own, *started = map(self._banyan.views.goal, (self.id, *self._own_goal_ids()))
        if self._has_work and not code:
            self._problem, code = self._events.stopped, self._exit_code(own, started)
        changes, merged = self._read_changes(own)
        banyan_here = f"banyan -C {shlex.quote(str(own.goal.folder))}" if self.options.directory else "banyan"
        level = f" --autonomy {self.options.autonomy}" if self.options.autonomy else ""
        resume, inspect = f"{banyan_here} -p -c {self.id}{level}", f"{banyan_here} recovery inspect {self.id}"
        usage, before = self._banyan.views.thread(self.id, 1).usage, self._before.usage
        requests = [request for view in (own, *started) for request in view.requests]
        result = {
            "conversation": self.id,
            "state": _STATES.get(code, "failed"),
            "exit_code": code,
            "result": self._events.answer,
            "error": self._problem,
            "usage": {name: used and used - (getattr(before, name) or 0) for name, used in usage.to_json().items()},
            "changes": [vars(change) for change in changes],
            "merged": merged,
            "verified": bool(changes) and own.goal.state.ended and own.root.task.verified,
            "proof": own.root.task.proof if changes else None,
            "requests": [{"id": one.id, "kind": one.kind, "summary": one.summary} for one in requests],
            "goals": [reports.goal_json(view) for view in started],
            "resume": resume,
            "inspect": inspect if changes else None,
        }
        if self.options.output_format == "stream-json":
            show_event("result", **result)
        elif self.options.output_format == "json":
            show_json({"type": "result", **result})
        elif text := "\n\n".join(filter(None, [self._events.answer.strip(), *map(reports.format_goal, started)])):
            show(text)
        lines = [self._problem, reports.format_next_step(own)]
        if own.requests and self._banyan.conversations.has_queued_message(self.id):
            lines.append("Your message is queued: the assistant reads it once that request is decided.")
        if merged:
            files = plural(len(changes), "file")
            lines.append(f"Changed {files} in your folder. See “{inspect}”, or “banyan recovery undo {self.id}”.")
        elif changes and not own.goal.state.ended:
            lines.append(f"Its changes so far are not in your folder. See “{inspect}”.")
        show_notice("\n".join(filter(None, [*lines, f"Go on with this conversation: {resume}"])))
        return code

    def _read_changes(self, own: GoalView) -> tuple[Sequence[ChangeSize], bool]:
        """Returns the files that the conversation has changed, and whether they are in the user's folder."""
        if own.root.task.base:
            merged = bool(self._banyan.conversations.get(self.id).delivered)
        elif has_changes(own.goal):
            merged = False
        elif own.goal.result == ResultState.MERGED and own.goal.head != self._before.goal.head:
            merged = True
        else:
            return [], False
        difference = self._banyan.views.detail(self.id).difference
        return (difference.files, merged) if difference and difference.files else ([], False)
