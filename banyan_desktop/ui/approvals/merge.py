"""A finished goal's result: what proves it, what does not, what it cost, and the difference."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from banyan_desktop.app import wording
from banyan_desktop.app.views import GoalView, TaskDetail
from banyan_desktop.ui.approvals.panels import Build, Panel
from banyan_desktop.ui.marks import Mark
from banyan_desktop.ui.results import ResultOf
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.diff import DiffView
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import card, row
from banyan_desktop.ui.widgets.text import Line, Text


class MergePanel(Panel):
    def title(self) -> str:
        return f"Merge “{self.view.goal.title}” into {self.view.goal.folder.name}"

    def buttons(self) -> list[Button]:
        keep = [Button("Keep as a branch", self._result.keep)] if self.view.goal.origin.is_repository else []
        evidence = Button("See the evidence", self.show_goal, look="link")
        return [Button("Merge", self.approve, "git-merge", "primary"), *keep, Button("Discard", self.deny), evidence]

    def approve(self) -> None:
        self._result.merge()

    def deny(self) -> None:
        self._result.discard()

    async def load(self) -> Build:
        views, goal_id = self.session.banyan.views, self.request.goal_id
        return partial(self._build, *await self.session.call(lambda: (views.goal(goal_id), views.detail(goal_id))))

    @property
    def _result(self) -> ResultOf:
        return ResultOf(self.session, self.view.goal)

    def _build(self, view: GoalView, detail: TaskDetail) -> list[QWidget]:
        root, caveats = view.root.task, view.caveats
        passed = sum(bool(check.passed) for check in detail.checks)
        when = f"on exactly this result, {wording.ago(root.ended_at or self.request.created_at)}"
        if root.verified:
            proof = _tile(
                ("circle-wavy-check", "accent"),
                "The check passes" if passed == 1 else f"All {passed:,} checks pass",
                when,
            )
        else:
            covered = (
                f"{wording.count(passed, 'check')} passed, but some work has none"
                if passed and not view.goal.is_conversation
                else "no check covers it"
            )
            proof = _tile(("circle-wavy-question", "needs_you"), "Not verified", covered)
        retries = sum(max(task.attempts - 1, 0) for task in view.work)
        took = wording.duration((root.ended_at or 0) - (root.started_at or 0))
        tiles = [proof]
        if caveats:
            tiles.append(
                _tile(
                    ("warning", "needs_you"),
                    wording.count(len(caveats), "caveat"),
                    "\n".join(f"{caveat}." for caveat in caveats),
                )
            )
        effort = f"{took}, {wording.count(len(view.work), 'task')}, {wording.count(retries, 'retry', 'retries')}"
        effort = (
            f"{wording.count(view.goal.calls, 'step')} in this conversation" if view.goal.is_conversation else effort
        )
        tiles.append(_tile(("coin", "text"), wording.spend(view), effort))
        diff = DiffView(self.session, Qt.Orientation.Horizontal)
        diff.present(detail.difference)
        return [row(*tiles), diff]


def _tile(mark: Mark, title: str, text: str) -> QWidget:
    return card(
        row(Glyph(*mark), Line(title, "strong", mark[1]), gap=6), Text(text, tone="dim", most_lines=4), None, gap=2
    )
