"""The one message box. The assistant takes a message as it fits, unless the person says how it is meant.

What was typed stays until it is stored.
"""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QVBoxLayout

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.thread import Thread
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.conversation.conversations import Mode
from banyan_desktop.kernel.results.steering import can_be_told
from banyan_desktop.kernel.state.records import Goal, GoalPhase, GoalState, Task
from banyan_desktop.kernel.state.step_records import ReplyStep
from banyan_desktop.settings.connections import ModelChoice
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation.attachments import Attachments
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.conversation.message_field import MessageField
from banyan_desktop.ui.conversation.pending import queued
from banyan_desktop.ui.menus import SLASH_COMMANDS
from banyan_desktop.ui.session import ASK, Notice, Refresh
from banyan_desktop.ui.widgets.controls import ActionButton, Button, Dropdown, Fold
from banyan_desktop.ui.widgets.drafts import KeptDraft
from banyan_desktop.ui.widgets.layout import Slot, arrange, column, row
from banyan_desktop.ui.widgets.text import Line
from banyan_desktop.ui.work.forms.plan_file import pick_plan

# A message is sent in one of the assistant's modes, as one of these, or to a task by its id.
NEW_GOAL, TO_GOAL = "new goal", "to the goal"

_MODES: dict[str, str] = {
    Mode.BUILD: "Auto",
    Mode.ASK: "Only answer",
    Mode.PLAN: "Write a plan first",
    Mode.REVIEW: "Only review",
}
_HINTS = {
    Mode.BUILD: "Ask, or say what to do. / commands, @ files.",
    Mode.ASK: "Ask a question. Nothing is changed.",
    Mode.PLAN: "Say what to plan. Nothing is changed.",
    Mode.REVIEW: "Say what to review. Nothing is changed.",
    NEW_GOAL: "State a new goal. You approve its plan first.",
    TO_GOAL: "Say what the goal should do differently.",
}
_SLASH = re.compile(r"(?s)\s*(/[a-z]+)(?:\s+(.*))?")
_WITHOUT_TEXT = ("/test", "/smol", "/ctx", "/sandbox")
_WITHOUT_FOLDER = ("/model", "/autonomy", "/ctx", "/smol")
_MAX_QUEUED = 3


class Composer(QFrame):
    sent = Signal()

    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        super().__init__()
        session = self._session = current.session
        self._current, self._actions = current, actions
        self._sending = self._begins_conversation = False
        # How the next message alone is meant, and where that was said. Otherwise the conversation's mode holds.
        self._once: tuple[str, object] = ("", None)
        self._tasks: list[Task] = []
        self._was_blank, self._has_place = True, False
        self._entry, self._intent, self._attachments = MessageField(), Dropdown("Send as"), Attachments(current)
        self._draft = KeptDraft(session, self._entry)
        self._intent.setProperty("look", "pill")
        self._intent.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._intent.setMaximumWidth(9 * self.fontMetrics().height())
        self._send, self._queued = Button("Send", self._submit, "arrow-up", "primary", icon_only=True), Slot()
        self._model = Fold("", actions["choose_model"].trigger, "cpu")
        self._usage, self._context = Line("", "small", "dim"), Button("", actions["show_context"].trigger, look="quiet")
        attach, menu = Button("Attach", None, "paperclip", "quiet", icon_only=True), QMenu(self)
        menu.addActions([actions[key] for key in ("attach_files", "attach_note", "load_plan")])
        attach.setMenu(menu)
        tools = row(attach, self._intent, None, ActionButton(actions["stop_turn"], icon_only=True), self._send, gap=4)
        box = column(self._entry.offers, self._attachments, self._entry, tools, gap=4, margin=10, surface="outline")
        under = column(row(self._model, self._context, gap=0), self._usage, gap=0)
        arrange(QVBoxLayout(self), [self._queued, box, under], gap=4)
        self.setFocusProxy(self._entry)
        self._connect()
        Refresh(session, self, self._load, current.changed, session.settings_changed)
        self._update_controls()

    @property
    def intent(self) -> str:
        intent, subject = self._once
        return intent if intent and subject == (self._session.project, self._session.goal_id) else self._current.mode

    def _connect(self) -> None:
        session, actions, attachments = self._session, self._actions, self._attachments
        self._entry.sent.connect(self._submit)
        self._entry.escaped.connect(actions["stop_turn"].trigger)
        self._entry.textChanged.connect(self._update_controls)
        self._entry.pasted.connect(lambda image: session.spawn(attachments.add_image(image)))
        self._entry.files_pasted.connect(session.files_offered)
        self._entry.mentioning.connect(lambda: session.spawn(self._list_files()))
        self._entry.commanding.connect(lambda: session.spawn(self._list_commands()))
        self._intent.activated.connect(lambda: self._choose(self._intent.value))
        session.suggested.connect(lambda text: session.spawn(self._suggest(text)))
        session.files_offered.connect(lambda paths: session.spawn(attachments.add_files(paths)))
        session.note_offered.connect(lambda memory_id: session.spawn(attachments.add_note(memory_id)))
        actions.bind({f"mode_{mode}": partial(self._choose, mode) for mode in Mode})
        actions.bind(
            {
                "new_goal": partial(self._begin, NEW_GOAL),
                "new_conversation": partial(self._begin, ""),
                "load_plan": lambda: session.spawn(pick_plan(session, self)),
                "attach_files": lambda: session.spawn(attachments.pick_files()),
                "attach_note": lambda: session.spawn(attachments.pick_note()),
            }
        )
        self._current.changed.connect(self._follow)

    def _begin(self, intent: str) -> None:
        self._session.show_goal(self._session.project)
        self._choose(intent)

    def _choose(self, intent: str) -> None:
        self._once = "" if intent in _MODES else intent, (self._session.project, self._session.goal_id)
        if intent in _MODES:
            self._current.set_mode(intent)
        self._update_controls()
        self.setFocus()

    def _follow(self) -> None:
        current = self._current
        place, is_blank = (
            current.id or current.tree_id or str(self._session.folder),
            not (current.id or current.tree_id),
        )
        # What was typed before choosing a folder, or while a first message was sent, is meant for the new place.
        carry = (self._was_blank and is_blank) or (self._begins_conversation and bool(current.id))
        carry, self._has_place = carry or not self._has_place, True
        self._draft.move_to(place, carry=carry)
        self._attachments.move_to(place, carry=carry)
        self._was_blank, self._begins_conversation = is_blank, self._begins_conversation and not current.id
        self._update_controls()

    def _update_controls(self) -> None:
        intent, thread, goal = self.intent, self._current.loaded, self._current.goal
        offered = _MODES | {NEW_GOAL: "A new goal"}
        is_open = goal is not None and can_be_told(goal)
        if goal and is_open:
            offered[TO_GOAL] = _name_wish(goal)
        offered |= {task.id: f"To {'the planner' if task.is_root else task.title}" for task in self._tasks}
        # What was typed for a task that has ended must not go elsewhere by itself.
        if intent not in offered and not self._entry.value:
            self._once, intent = ("", None), self._current.mode
        offered.setdefault(intent, self._intent.currentText())
        listed = {self._intent.itemData(place): self._intent.itemText(place) for place in range(self._intent.count())}
        if not self._intent.view().isVisible():
            if offered != listed:
                self._intent.offer({str(key): text for key, text in offered.items()})
            self._intent.choose(str(intent))
        self._intent.setVisible(self._session.project is not None)
        hint = _HINTS.get(intent, "Its agent reads this at its next step.")
        if not self._session.project:
            hint = "Ask anything, or ask your notes."
        elif is_open and intent == Mode.BUILD:
            hint = "Ask about this goal, or say what should change."
        self._entry.setPlaceholderText(hint)
        self._send.setEnabled(bool(self._entry.value.strip()))
        self._usage.setText(wording.usage(thread.usage) if thread else "")
        self._usage.setVisible(bool(thread and thread.usage.input_tokens))
        share = _context_share(thread) if thread else None
        self._context.relabel("" if share is None else f"Context {share:.0%} full")
        self._context.setVisible(share is not None)

    async def _load(self) -> None:
        banyan, choice, goal_id = (
            self._session.banyan,
            self._current.choice,
            self._current.goal.id if self._current.goal else "",
        )
        self._tasks, waiting, model = await self._session.call(
            lambda: (banyan.views.listeners(goal_id), banyan.views.mail(goal_id), _model(banyan, choice))
        )
        self._model.relabel(model)
        self._update_controls()
        statuses = [
            (one, f"“{task.title}” ended before it read this" if task.state.ended else f"Queued for “{task.title}”")
            for one, task in waiting[-_MAX_QUEUED:]
        ]
        self._queued.setVisible(bool(statuses))
        if self._queued.has_changed(statuses):
            self._queued.fill(queued(self._session, *status) for status in statuses)

    async def _suggest(self, text: str) -> None:
        await self._current.catch_up()
        self._choose(NEW_GOAL)
        # As an edit, so that Undo brings back what was typed before.
        self._entry.selectAll()
        self._entry.insertPlainText(text)
        self._entry.moveCursor(QTextCursor.MoveOperation.End)

    async def _list_files(self) -> None:
        if project := self._session.project:
            self._entry.set_files(await self._session.call(self._session.banyan.conversations.files, project))

    async def _list_commands(self) -> None:
        setup = await self._session.call(self._session.banyan.extensions.read, self._session.project)
        self._entry.set_commands({name: command.description for name, command in setup.commands.items()})

    def _submit(self) -> None:
        if self._entry.value.strip() and not self._sending:
            self._sending = True
            self._session.spawn(self._dispatch(self._entry.value))

    async def _dispatch(self, text: str) -> None:
        try:
            await self._current.catch_up()
            slash, prompt = _SLASH.fullmatch(text), None
            if self._session.project and not (slash and slash[1] in SLASH_COMMANDS):
                expand = self._session.banyan.extensions.expand_command
                prompt = await self._session.call(expand, self._session.project, text)
                slash = None if prompt else slash
            if slash:
                await self._run_command(slash[1], (slash[2] or "").strip())
            if slash or await self._send_message(prompt or text):
                # More may have been typed meanwhile.
                self._entry.setPlainText(self._entry.value.removeprefix(text))
                self._entry.moveCursor(QTextCursor.MoveOperation.End)
                self.sent.emit()
        finally:
            self._sending = False

    async def _run_command(self, name: str, rest: str) -> None:
        if name not in SLASH_COMMANDS:
            raise InputError(f"There is no command {name}. There are: {', '.join(SLASH_COMMANDS)}.")
        if not self._session.project and name not in _WITHOUT_FOLDER:
            raise InputError(f"{name} needs a folder. Open one first.")
        if rest and name in _WITHOUT_TEXT:
            raise InputError(f"{name} takes no text. Send it alone.")
        await self._actions.slash_handlers[SLASH_COMMANDS[name].key](rest)

    async def _send_message(self, text: str) -> bool:
        session, current, intent, goal = self._session, self._current, self.intent, self._current.goal
        banyan, files, images = session.banyan, self._attachments.files, self._attachments.images
        if (files or images) and intent not in _MODES:
            raise InputError("Only the assistant takes attachments. Send this as Auto.")
        if intent not in (*_MODES, NEW_GOAL, TO_GOAL):
            await session.change(banyan.work.tell, intent, text)
            return True
        if not await session.call(banyan.connections.is_ready, current.choice.connection, current.choice.model):
            self._do_without_model(text)
            return False
        self._begins_conversation = not current.id
        if intent == NEW_GOAL:
            text = await session.call(lambda: banyan.publishing.expand_issue(text))
            await current.send(text, partial(banyan.conversations.state_goal, text=text), of_tree=False)
        elif intent == TO_GOAL and goal:
            await current.send(
                text, lambda conversation_id: banyan.conversations.tell_goal(conversation_id, goal.id, text)
            )
        else:
            pictures = [one.text for one in images]
            await current.send(
                text, lambda conversation_id: banyan.conversations.say(conversation_id, text, pictures, files)
            )
            self._attachments.remove([*files, *images])
        self._once = "", None
        return True

    def _do_without_model(self, text: str) -> None:
        session = self._session
        # A conversation's own choice is not changed in Settings.
        choose = self._actions["choose_model"].trigger
        offer = (
            "Choose a model",
            choose if self._current.choice.connection else partial(session.go, "settings", "models"),
        )
        if session.project:
            session.noticed.emit(Notice("No model is ready to answer.", is_error=True, offer=offer))
        else:
            session.go("memory", ASK + text)
            session.notify("With a model, Banyan also writes the answer.", offer)


def _name_wish(goal: Goal) -> str:
    if goal.state.ended:
        return "A follow-up" if goal.state == GoalState.DONE else "Advice for a retry"
    return "Steering" if goal.phase == GoalPhase.APPROVED else "A change to the plan"


def _context_share(thread: Thread) -> float | None:
    sent = next((step.sent for step in reversed(thread.steps) if isinstance(step, ReplyStep) and step.sent), None)
    return sent.tokens / sent.window if sent else None


def _model(banyan: Banyan, choice: ModelChoice) -> str:
    name, model = choice.connection, choice.model
    if not banyan.connections.is_ready(name, model):
        return "No model yet"
    chosen = banyan.connections.choose(name, model)
    if chosen.connection.kind == "embedded":
        return banyan.connections.describe(chosen)
    return " · ".join(filter(None, [chosen.models[0], choice.effort and f"{choice.effort} effort", chosen.saved_as]))
