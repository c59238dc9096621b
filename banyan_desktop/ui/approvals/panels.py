"""One request, shown whole, with the buttons that decide it."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.requests.handler import DecisionScope
from banyan_desktop.app.requests.inbox import describe_rule
from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import RequestView
from banyan_desktop.kernel.budget.budgets import amount
from banyan_desktop.kernel.checks.check_runs import fault_from
from banyan_desktop.store.request_payloads import (
    AgentQuestion,
    BudgetIncrease,
    CommandApproval,
    EnvironmentRemedy,
    PriceQuestion,
)
from banyan_desktop.store.requests import RequestState
from banyan_desktop.ui.goal_widgets.request_cards import answer_buttons
from banyan_desktop.ui.goal_widgets.trial import remedy_verb
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Area, Button, Field, labelled
from banyan_desktop.ui.widgets.drafts import KeptDraft
from banyan_desktop.ui.widgets.layout import Sheet, arrange, card, column, remark, row
from banyan_desktop.ui.widgets.text import Face, Line, Text
from banyan_desktop.workspace.commands.policy import Effect, Rule

Build = Callable[[], list[QWidget]]
_EFFECTS = {
    Effect.READ: "read",
    Effect.EDIT: "change a file",
    Effect.COMMAND: "run a command",
    Effect.NETWORK: "run a command with network access",
    Effect.FETCH: "fetch a web page",
    Effect.LOOKUP: "use a tool that only reads",
    Effect.TOOL: "use a tool that may change things",
}


class Panel(QFrame):
    """One request. It cannot be decided until all of it is on screen."""

    def __init__(self, session: WindowSession, view: RequestView) -> None:
        super().__init__()
        self.session, self.view, self.request = session, view, view.request
        self.can_be_decided = False
        self._loading = Text("Loading…", tone="dim")
        self._layout = QVBoxLayout(self)
        self._buttons = row(*self.buttons(), None) if self.is_open else None
        heading = Text(self.title(), "title", max_lines=3)
        arrange(self._layout, [heading, self._buttons or self._decision(), self._loading], gap=12, margin=20)
        self._layout.addStretch()

    @property
    def is_open(self) -> bool:
        return self.request.state == RequestState.OPEN

    def title(self) -> str:
        return self.request.summary

    def buttons(self) -> list[Button]:
        return [Button("Approve", self.approve, "check", "primary"), Button("Deny", self.deny)]

    async def load(self) -> Build:
        """Reads what is needed, and returns what makes the widgets, since the panel may be gone by then."""
        return self.build

    def build(self) -> list[QWidget]:
        """Makes the widgets of a panel that has nothing to read first."""
        return []

    def present(self, parts: list[QWidget]) -> None:
        self._loading.hide()
        self._layout.takeAt(self._layout.count() - 1)
        for part in parts:
            self._layout.addWidget(part, stretch=1 if part is parts[-1] else 0)
        self.can_be_decided = self.is_open

    def enable_buttons(self, ready: bool) -> None:
        if self._buttons:
            self._buttons.setEnabled(ready)

    def approve(self) -> None:
        self.decide(partial(self.session.banyan.inbox.approve, self.request.id))

    def submit(self) -> None:
        """Does what the shortcut for approving should, which is also the key that submits a form."""
        self.approve()

    def deny(self) -> None:
        self.decide(partial(self.session.banyan.inbox.deny, self.request.id))

    def answer(self, text: str) -> None:
        self.decide(partial(self.session.banyan.inbox.answer, self.request.id, text))

    def decide(self, decision: Callable[[], object]) -> None:
        self.session.perform(decision, then_drive=self.request.goal_id)

    def show_goal(self) -> None:
        self.session.show_goal(self.view.goal.folder, self.view.goal.id)

    def particulars(self, face: Face = "plain") -> list[QWidget]:
        found = handler_for(self.request).particulars().items()
        return [column(Line(name, "small", "dim"), card(Text(text, face)), gap=4) for name, text in found]

    def goal_remark(self) -> QWidget:
        return remark("tree-structure", f"For “{self.view.goal.title}”, in {self.view.goal.folder}", text_tone="dim")

    def _decision(self) -> QWidget:
        request = self.request
        said = f": “{request.answer}”" if request.answer else "."
        when = wording.ago(request.decided_at or request.created_at)
        links = [Button(f"Show the {self.view.whose}", self.show_goal, look="link")] if self.view.of_goal else []
        return row(Text(f"{handler_for(request).outcome().capitalize()} {when}{said}", tone="dim"), *links)


class DeniablePanel(Panel):
    """A request whose denial can carry a note for the agent."""

    def __init__(self, session: WindowSession, view: RequestView) -> None:
        self._note = Field("If you deny it, tell the agent why", hint="Optional")
        super().__init__(session, view)

    def deny(self) -> None:
        self.decide(partial(self.session.banyan.inbox.deny, self.request.id, "once", self._note.text()))

    def submit(self) -> None:
        if self._note.text().strip():
            self.session.notify("You wrote a reason to deny it. Press Deny, or clear the reason.")
        else:
            self.approve()

    def note_field(self) -> list[QWidget]:
        return [labelled(self._note)] if self.is_open else []

    def build(self) -> list[QWidget]:
        return [Sheet(*self.note_field(), *self.particulars(), gap=12)]


class CommandPanel(DeniablePanel):
    def __init__(self, session: WindowSession, view: RequestView, command: CommandApproval) -> None:
        self._command, self._effect = command, Effect(command.effect)
        super().__init__(session, view)

    def title(self) -> str:
        wish = "install packages" if self._command.installs else _EFFECTS[self._effect]
        return f"“{self.view.task_title}” asks to {wish}"

    def buttons(self) -> list[Button]:
        buttons = [Button("Allow once", self.approve, "check", "primary")]
        if self._command.rule_words:
            buttons.append(Button(f"Allow for this {self.view.whose}", partial(self._allow, "goal")))
            buttons.append(Button("Allow for this project", partial(self._allow, "project")))
        return [*buttons, Button("Deny", self.deny)]

    def build(self) -> list[QWidget]:
        parts = [card(Text(self._command.subject, "mono")), *self._warnings(), self.goal_remark()]
        if self.is_open:
            for words in self._command.rule_words:
                rule = describe_rule(Rule(True, self._effect, words))
                text = f"For the {self.view.whose} or project, it saves this rule: {rule}."
                parts.append(remark("list-bullets", text, text_tone="dim"))
        return [Sheet(*parts, *self.note_field(), *self.particulars("mono"), gap=12)]

    def _allow(self, reach: DecisionScope) -> None:
        self.decide(partial(self.session.banyan.inbox.approve, self.request.id, reach))

    def _warnings(self) -> Iterator[QWidget]:
        command, effect = self._command, self._effect
        if effect == Effect.FETCH:
            yield remark("globe", "That server is sent the whole address, and whatever is written in it.", "needs_you")
        if command.subject.startswith("mcp__") and effect in (Effect.LOOKUP, Effect.TOOL):
            text = "Its server runs outside the sandbox. Discarding the result does not undo what it does."
            yield remark("shield-warning", text, "needs_you")
        if effect not in (Effect.COMMAND, Effect.NETWORK):
            return
        if not command.sandboxed:
            text = "There is no sandbox. It can touch anything you can."
            yield remark("shield-warning", text, "failed", text_tone="failed")
        elif command.installs:
            yield remark("shield-check", "It installs into its own copy. Yours stays as it is.", "accent")
        elif effect == Effect.NETWORK:
            text = "It can reach the internet and this computer's own servers, and send them what it can read."
            yield remark("globe", text, "needs_you")
        else:
            yield remark("shield-check", "It runs in the sandbox, on a copy of the folder, with no network.", "accent")


class QuestionPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, question: AgentQuestion) -> None:
        self._question, self._answer = question, Area("Your answer", lines=4)
        super().__init__(session, view)
        place = f"{self.request.goal_id}/answer/{self.request.id}"
        self._draft = KeptDraft(session, self._answer, place if self.is_open else "")

    def title(self) -> str:
        return f"“{self.view.task_title}” has a question"

    def buttons(self) -> list[Button]:
        return [
            Button("Send the answer", self.approve, "paper-plane-right", "primary"),
            Button("Let it decide", self.deny),
        ]

    def approve(self) -> None:
        self.answer(self._answer.value)

    def decide(self, decision: Callable[[], object]) -> None:
        self._draft.drop()
        super().decide(decision)

    def build(self) -> list[QWidget]:
        answering = [*answer_buttons(self._question, self.answer), labelled(self._answer)] if self.is_open else []
        return [Sheet(card(Text(self.request.summary)), *self.particulars(), *answering, gap=12)]


class EnvironmentPanel(DeniablePanel):
    """What a check lacks in its sandbox."""

    def __init__(self, session: WindowSession, view: RequestView, remedy: EnvironmentRemedy) -> None:
        self._fault, self._check = fault_from(remedy.fault), remedy.check
        super().__init__(session, view)

    def title(self) -> str:
        return self._fault.cause

    def buttons(self) -> list[Button]:
        return [Button(remedy_verb(self._fault), self.approve, "check", "primary"), Button("Deny", self.deny)]

    def build(self) -> list[QWidget]:
        parts = [
            card(remark("wrench", f"{self._fault.advice}.", "needs_you")),
            column(Line("The check", "small", "dim"), card(Text(self._check, "mono")), gap=4),
            self.goal_remark(),
            remark("pause-circle", "The work is kept, and this has cost no attempt.", text_tone="dim"),
        ]
        return [Sheet(*parts, *self.note_field(), gap=12)]


class BudgetPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, asked: BudgetIncrease | PriceQuestion) -> None:
        self._increase = asked if isinstance(asked, BudgetIncrease) else None
        if self._increase:
            unit = self._increase.unit.replace("usd", "dollars")
            self._fields = [Field(f"The new cap in {unit}", f"{self._increase.offer:,.15g}")]
        else:
            self._fields = [Field(f"Dollars for a million tokens {way}") for way in ("in", "out")]
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        verb = "Raise the cap" if self._increase else "Save the price"
        return [Button(verb, self.approve, "check", "primary"), Button("Stop there", self.deny)]

    def approve(self) -> None:
        self.answer(" ".join(field.text().strip() for field in self._fields))

    def build(self) -> list[QWidget]:
        parts = [self.goal_remark()]
        if self._increase and self._increase.needed:
            needed = amount(self._increase.unit, self._increase.needed)
            parts.append(remark("coin", f"The next step may take {needed}."))
        parts.append(remark("pause-circle", "The work under this cap waits at the step it was on.", text_tone="dim"))
        fields = [row(*map(labelled, self._fields))] if self.is_open else []
        return [Sheet(*fields, *parts, *self.particulars(), gap=12)]
