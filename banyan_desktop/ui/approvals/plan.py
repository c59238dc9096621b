"""A plan that waits for approval."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.kernel.state.records import Role
from banyan_desktop.text import plural
from banyan_desktop.ui.approvals.panels import Build, Panel
from banyan_desktop.ui.goal_widgets.contract import contract_parts
from banyan_desktop.ui.goal_widgets.trial import TrialCard
from banyan_desktop.ui.session import Refresh
from banyan_desktop.ui.widgets.controls import Button, link_row
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Sheet, card, remark, row
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.ui.work.forms.caps import change_caps
from banyan_desktop.ui.work.forms.effort import change_effort
from banyan_desktop.ui.work.forms.plan_editor import ask_for_new_plan

_MAX_TASKS_SHOWN = 60


class PlanPanel(Panel):
    def buttons(self) -> list[Button]:
        session, goal_id = self.session, self.request.goal_id
        new_plan = Button("New plan…", lambda: session.spawn(ask_for_new_plan(session, self, goal_id, goal_id)))
        return [
            Button("Approve", self.approve, "check", "primary"),
            Button("Edit", self.show_goal),
            new_plan,
            Button("Deny", self.deny),
        ]

    async def load(self) -> Build:
        return partial(self._build, await self.session.call(self.session.banyan.views.goal, self.request.goal_id))

    def _build(self, goal: GoalView) -> list[QWidget]:
        titles = {view.task.key: view.task.title for view in goal.tasks}
        about = f"{plural(len(goal.work), 'task')} in {goal.goal.folder}. Approving also approves the checks."
        parts: list[QWidget] = [Text(about, tone="dim")]
        if goal.template:
            parts.append(remark("copy", wording.planned_from(goal.template)))
        root = goal.root.task
        self._caps = Text(f"At most {wording.limits(root.contract.budget)}")
        parts.append(self._changeable("coin", self._caps, "Change", self._change_caps))
        Refresh(self.session, self._caps, self._show_terms, self.session.work_changed)
        self._effort = Text(_effort(goal)) if goal.estimates else None
        if self._effort:
            parts.append(self._changeable("gauge", self._effort, "Change the effort", self._change_effort))
        if self.is_open:
            parts.append(TrialCard(self.session, goal.goal))
        if goal.diagnosis:
            parts.append(
                card(remark("bug", "The diagnosis", face="strong"), Markdown(goal.diagnosis), surface="outline")
            )
        if verdict := goal.verdict:
            parts.append(card(remark("scales", "Why this plan", face="strong"), Markdown(verdict), surface="outline"))
        depths, planned = {goal.goal.id: -1}, [view.task for view in goal.tasks if not view.task.contract.stage_kind]
        for task in planned[:_MAX_TASKS_SHOWN]:
            depths[task.id] = depths[task.parent_id or goal.goal.id] + 1
            heading = remark("tree-structure" if task.role == Role.LEAD else "circle", task.title, face="strong")
            parts.append(row(20 * min(depths[task.id], 6), card(heading, *contract_parts(task, titles)), gap=0))
        if (hidden := len(planned) - _MAX_TASKS_SHOWN) > 0:
            parts.append(link_row(f"See the other {hidden:,} in Work", self.show_goal))
        if checks := goal.root.task.contract.checks:
            commands = (Text(f"$ {command}", "mono") for command in checks)
            parts.append(card(remark("flag", "Checks on the final result", face="strong"), *commands))
        return [Sheet(*parts)]

    def _changeable(
        self, icon: str, text: Text, label: str, change: Callable[[], Coroutine[Any, Any, None]]
    ) -> QWidget:
        links = [Button(label, lambda: self.session.spawn(change()), look="link")] if self.is_open else []
        return row(Glyph(icon), text, *links)

    async def _show_terms(self) -> None:
        """Follows the caps and the effort, which can be changed elsewhere while the request stays the same."""
        goal = await self.session.call(self.session.banyan.views.goal, self.request.goal_id)
        self._caps.setText(f"At most {wording.limits(goal.root.task.contract.budget)}")
        if self._effort and goal.estimates:
            self._effort.setText(_effort(goal))

    async def _change_effort(self) -> None:
        goal = await self.session.call(self.session.banyan.views.goal, self.request.goal_id)
        await change_effort(self.session, self, goal)

    async def _change_caps(self) -> None:
        await change_caps(
            self.session, self, await self.session.call(self.session.banyan.work.task, self.request.goal_id)
        )


def _effort(goal: GoalView) -> str:
    return f"{wording.effort(goal)} {wording.RESEARCH_FIRST if goal.needs_research else wording.EFFORTS[goal.effort]}"
