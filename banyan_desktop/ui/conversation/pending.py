"""The cards below a thread's last message: whatever needs the person, and what waits for an agent."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views.thread import Thread
from banyan_desktop.kernel.state.mail import Mail
from banyan_desktop.kernel.state.records import GoalState
from banyan_desktop.store.request_payloads import (
    MergeOffer,
)
from banyan_desktop.ui.goal_widgets.request_cards import merge_parts, request_card
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import card, column, row
from banyan_desktop.ui.widgets.text import Line, Text


def pending_cards(session: WindowSession, thread: Thread) -> Iterator[QWidget]:
    goal = thread.goal
    for request in thread.requests:
        if isinstance(request.payload, MergeOffer):
            yield card(*merge_parts(session, goal, thread.root, request), surface="outline", gap=6)
        else:
            yield request_card(session, goal, request)
    for mail in thread.queued:
        yield queued(session, mail, "Not read yet" if goal.state.ended else "Queued for the assistant")
    if goal.state == GoalState.PAUSED or (goal.state.ended and (goal.reason or thread.queued)):
        go_on = partial(session.perform, partial(session.banyan.conversations.go_on, goal.id), then_drive=goal.id)
        yield row(Button("Go on", go_on, "play"), None)


def queued(session: WindowSession, mail: Mail, status: str) -> QWidget:
    def take_back() -> None:
        session.perform(partial(session.banyan.work.take_back, mail.id))

    footer = row(
        Glyph("arrow-elbow-down-right"), Line(status, "small", "dim"), Button("Take back", take_back, look="link")
    )
    return column(card(Text(mail.text, max_lines=4)), footer, gap=2)
