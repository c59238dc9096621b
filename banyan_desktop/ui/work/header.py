"""Above the tree: the goal's title, how far it is, and what can be done with it now."""

import time
from collections import Counter

from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.kernel.state.records import GoalPhase
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.bars import StackedBar
from banyan_desktop.ui.widgets.controls import ActionButton, MoreButton
from banyan_desktop.ui.widgets.layout import arrange, row
from banyan_desktop.ui.widgets.text import Text

_ORDER: tuple[Tone, ...] = ("accent", "text", "running", "needs_you", "failed")
_MORE = (
    "rename",
    "archive",
    "change_caps",
    "change_effort",
    "choose_machine",
    "new_plan",
    "report",
    "export_run",
    "cancel_goal",
    "merge",
    "merge_unverified",
    "publish",
    "keep",
    "discard",
    "undo_merge",
    "commit",
)


class GoalHeader(QFrame):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._title, self._facts = Text(face="title"), Text(tone="dim")
        self._facts.setAccessibleName("Progress")
        self._shares = StackedBar(6, radius=3)
        more = MoreButton("More actions", [actions[key] for key in _MORE])
        buttons = (
            ActionButton(actions["approve_plan"], "Approve", "primary"),
            ActionButton(actions["pause"]),
            ActionButton(actions["resume"], look="primary"),
            ActionButton(actions["retry_goal"], "Retry"),
            ActionButton(actions["review_result"], "Review", "primary"),
        )
        top = row(self._title, *buttons, more, gap=6)
        top.setMinimumHeight(buttons[1].sizeHint().height())
        arrange(QVBoxLayout(self), [top, self._facts, 2, self._shares], gap=4)

    def present(self, view: GoalView, progress: str, shares: Counter[Tone]) -> None:
        goal = view.goal
        began = view.root.task.started_at
        timed = goal.phase == GoalPhase.APPROVED and began and (view.driven or view.root.task.ended_at)
        facts = [
            wording.goal_state(goal).capitalize(),
            progress,
            f"{goal.effort} effort" if goal.is_thorough else "",
            wording.duration(round((view.root.task.ended_at or time.time()) - began)) if timed and began else "",
            wording.spend(view) if goal.calls else "",
            wording.planned_from(view.template) if view.template and goal.phase != GoalPhase.APPROVED else "",
        ]
        self._title.setText(goal.short_title)
        self._facts.setText(" · ".join(filter(None, facts)))
        self._shares.present({tone: shares[tone] for tone in _ORDER}, shares.total())
