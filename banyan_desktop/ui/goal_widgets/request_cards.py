"""Requests and results as cards, to be decided where the work is shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMargins, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.requests.inbox import describe_rule
from banyan_desktop.app.requests.kinds import handler_for
from banyan_desktop.kernel.state.decisions import Question
from banyan_desktop.kernel.state.records import Goal, Task
from banyan_desktop.store.request_payloads import AgentQuestion, CommandApproval, ServerQuestion, SignInNeeded
from banyan_desktop.store.requests import Request
from banyan_desktop.ui.goal_widgets.proof import TestRequest, proof_parts
from banyan_desktop.ui.goal_widgets.results import ResultActions
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.state_icons import request_icon
from banyan_desktop.ui.widgets.controls import Button, link_row
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import card, column, remark, row
from banyan_desktop.ui.widgets.text import Line, Text, one_line
from banyan_desktop.workspace.commands.policy import Effect, Rule

_SETTLE_MILLISECONDS = 500
# In characters. A longer answer is also written out in full.
_FITS_A_BUTTON = 300
_PADDING, _WRAPPED = QMargins(10, 8, 10, 8), Qt.TextFlag.TextWordWrap


def after_a_moment(buttons: QWidget) -> QWidget:
    """Enables buttons late, so that the double click that decided one card does not decide the next."""
    buttons.setEnabled(False)
    QTimer.singleShot(_SETTLE_MILLISECONDS, buttons, partial(buttons.setEnabled, True))
    return buttons


def answer_buttons(question: AgentQuestion, answer: Callable[[str], object]) -> list[QWidget]:
    return [
        _AnswerButton(text, partial(answer, text), is_recommended=text == question.recommendation)
        for text in _offered(question)
    ]


class _AnswerButton(Button):
    """Wraps its text, so that nobody picks an answer of which they saw only the start."""

    def __init__(self, text: str, on_click: Callable[[], object], *, is_recommended: bool) -> None:
        super().__init__(text, on_click, look="wide")
        self._shown = one_line(text)[:_FITS_A_BUTTON] + (" (recommended)" if is_recommended else "")
        self.setAccessibleDescription("Recommended" if is_recommended else "")
        self.setText("")

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = self.fontMetrics().boundingRect(self.rect() - _PADDING, _WRAPPED, self._shown)
        self.setFixedHeight((needed + _PADDING).height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.drawText(self.rect() - _PADDING, _WRAPPED, self._shown)


def _offered(question: AgentQuestion) -> list[str]:
    return list(dict.fromkeys(filter(None, [question.recommendation, *question.alternatives])))


def request_card(session: WindowSession, goal: Goal, request: Request) -> QWidget:
    payload, inbox = request.payload, session.banyan.inbox
    is_question = isinstance(payload, AgentQuestion)
    show = Button("Answer" if is_question else "Review", partial(session.go, "approvals", request.id), look="link")
    parts: list[QWidget] = [row(Glyph(*request_icon(request)), Line("Needs you", "strong"), show)]
    parts.append(Text(request.summary, "mono" if isinstance(payload, CommandApproval) else "plain"))
    # These are worded for the command line, and have a panel of their own.
    particulars = {} if isinstance(payload, ServerQuestion | SignInNeeded) else handler_for(request).particulars()
    if isinstance(payload, AgentQuestion) and all(len(one) <= _FITS_A_BUTTON for one in _offered(payload)):
        particulars = Question("", evidence=payload.evidence, disputed=payload.disputed).particulars
    parts += [Text(f"{name}:\n{text}", tone="dim", max_lines=12) for name, text in particulars.items()]
    if isinstance(payload, AgentQuestion):

        def answer(text: str) -> None:
            session.perform(partial(inbox.answer, request.id, text), then_drive=request.goal_id)

        parts.append(after_a_moment(column(*answer_buttons(payload, answer), gap=4)))
        if goal.is_conversation:
            parts.append(Text("Your next message is the answer.", "small", "dim"))
    elif isinstance(payload, CommandApproval):
        if not payload.sandboxed:
            parts.append(remark("shield-warning", "There is no sandbox.", "failed", text_tone="failed"))
        parts.append(after_a_moment(_command_buttons(session, goal, request, payload)))
    return card(*parts, surface="needs_you")


def merge_parts(session: WindowSession, goal: Goal, root: Task, request: Request) -> list[QWidget]:
    result = ResultActions(session, goal)
    review = Button("Review", partial(session.go, "approvals", request.id))
    links = [Button("Discard", result.discard, look="link")]
    if goal.origin.is_repository and not goal.is_conversation:
        links.insert(0, Button("Pull request", result.publish, look="link"))
    # In two rows, since the card also stands in the narrow column beside an opened goal.
    buttons = column(row(Button("Merge", result.merge, "git-merge", "primary"), review, None), row(*links, None), gap=4)
    ask = [row(link, None) for link in TestRequest(session, goal, root).links()]
    state = "holds only some of them" if goal.result and goal.result.is_partial else "is unchanged until you merge"
    advice = Text(f"Your folder {state}.", tone="dim")
    return [*proof_parts(root), advice, after_a_moment(buttons), *ask]


def _command_buttons(session: WindowSession, goal: Goal, request: Request, command: CommandApproval) -> QWidget:
    inbox, decide = session.banyan.inbox, partial(session.perform, then_drive=request.goal_id)
    once = Button("Allow once", lambda: decide(partial(inbox.approve, request.id)), look="primary")
    rows = [row(once, Button("Deny", lambda: decide(partial(inbox.deny, request.id))), None)]
    if command.rule_words:
        allow = partial(inbox.approve, request.id, "goal")
        rows.append(
            link_row(f"Allow for this {'conversation' if goal.is_conversation else 'goal'}", lambda: decide(allow))
        )
        rules = (describe_rule(Rule(True, Effect(command.effect), words)) for words in command.rule_words)
        rows.append(row(Text(f"That saves: {'; '.join(rules)}.", "small", "dim")))
    return column(*rows)
