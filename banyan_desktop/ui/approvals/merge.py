"""A finished goal's result: what proves it, what does not, what it cost, and the difference."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.goals.result_review import ReviewProgress
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView, TaskDetail
from banyan_desktop.text import plural
from banyan_desktop.ui.approvals.annotated import AnnotatedDiff
from banyan_desktop.ui.approvals.panels import Build, Panel
from banyan_desktop.ui.goal_widgets.overlaps import Overlaps
from banyan_desktop.ui.goal_widgets.proof import TestRequest, proof_parts
from banyan_desktop.ui.goal_widgets.results import ResultActions
from banyan_desktop.ui.style.state_icons import StateIcon, review_icon
from banyan_desktop.ui.widgets.controls import Area, Button, Pills, labelled
from banyan_desktop.ui.widgets.dialogs import Form, show_dialog
from banyan_desktop.ui.widgets.drafts import KeptDraft
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Sheet, Tiles, card, remark, row
from banyan_desktop.ui.widgets.text import Line, Text
from banyan_desktop.ui.work.report import show_findings


class MergePanel(Panel):
    def title(self) -> str:
        return f"Merge “{self.view.goal.title}” into {self.view.goal.folder.name}"

    def buttons(self) -> list[Button]:
        branches = {"Pull request": self._result.publish, "Keep as a branch": self._result.keep}
        keep = [Button(*one) for one in branches.items()] if self.view.goal.origin.is_repository else []
        ask = Button("Ask for changes", lambda: self.session.spawn(self._ask_for_changes()))
        return [Button("Merge", self.approve, "git-merge", "primary"), ask, *keep, Button("Discard", self.deny)]

    def approve(self) -> None:
        self._result.merge()

    def deny(self) -> None:
        self._result.discard()

    async def load(self) -> Build:
        # A conversation goes on, so its present changes are not those that were decided.
        if not self.is_open and self.view.goal.is_conversation:
            return lambda: [Sheet()]
        views, goal_id = self.session.banyan.views, self.request.goal_id
        last_look = self.session.banyan.result_review.last_look
        read = await self.session.call(lambda: (views.goal(goal_id), views.detail(goal_id), last_look(goal_id)))
        return partial(self._build, *read)

    @property
    def _result(self) -> ResultActions:
        return ResultActions(self.session, self.view.goal)

    async def _ask_for_changes(self) -> None:
        session, goal, wish = self.session, self.view.goal, Area("Anything else that should change", lines=3)
        result_review = session.banyan.result_review
        comments = await session.call(result_review.comments, goal.id)
        listed = "\n".join(f"{one.path}:{one.line}  {one.text}" for one in comments)
        advice = "The assistant gets these" if goal.is_conversation else "These become tasks, and the checks run again"

        draft = KeptDraft(session, wish, f"{goal.id}/changes")

        async def ask() -> None:
            await session.change(result_review.ask_for_changes, goal.id, wish.value)
            draft.drop()
            session.kernel.drive(goal.id)
            session.notify("Asked. The result comes back here when the changes are made.")

        written = Text(listed or "You have commented on no line.", tone="text" if listed else "dim", max_lines=10)
        await Form(self, "Ask for changes", "Send", written, labelled(wish, f"{advice}.")).run(ask)

    async def _show_drafts(self) -> None:
        drafts = await self.session.call(self.session.banyan.result_review.drafts, self.request.goal_id)
        parts = []
        for name, text in {"Commit message": drafts.commit, "Pull request": drafts.pull_request}.items():
            copy = Button(
                f"Copy the {name.lower()}", partial(QGuiApplication.clipboard().setText, text), "copy", "link"
            )
            parts += [row(Line(name, "small", "dim"), copy), card(Text(text, "mono"))]
        await show_dialog(self, "Drafts", *parts, height=680, width=820)

    def _build(self, view: GoalView, detail: TaskDetail, look: ReviewProgress) -> list[QWidget]:
        root, caveats = view.root.task, view.caveats
        retries = sum(max(task.attempts - 1, 0) for task in view.work)
        took = wording.duration((root.ended_at or 0) - (root.started_at or 0))
        tiles: list[QWidget] = []
        links = [Button("See the evidence", self.show_goal, look="link")]
        if (review := view.review).reviewers:
            tiles.append(_tile(review_icon(review), review.headline, review.coverage))
            links.append(Button("See the findings", partial(show_findings, self.session, self, review), look="link"))
        if view.goal.origin.is_repository:
            links.append(
                Button("Commit message and pull request", lambda: self.session.spawn(self._show_drafts()), look="link")
            )
        if caveats:
            listed = "\n".join(f"{caveat}." for caveat in caveats)
            tiles.append(_tile(("warning", "needs_you"), plural(len(caveats), "caveat"), listed))
        effort = f"{took}, {plural(len(view.work), 'task')}, {plural(retries, 'retry', 'retries')}"
        effort = f"{plural(view.goal.calls, 'step')} in this conversation" if view.goal.is_conversation else effort
        tiles.append(_tile(("coin", "text"), wording.spend(view), effort))
        diff = AnnotatedDiff(self.session, view, look, may_comment=self.is_open)
        since = look.since if look.since and look.since.files and self.is_open else None
        diff.present_graded(since or detail.difference, view.goal, root)
        scope: list[QWidget] = []
        if since:
            differences = {"since": since, "all": detail.difference}
            choice = Pills({"since": "Since your last look", "all": "All changes"})
            choice.chosen.connect(lambda key: diff.present_graded(differences[key], view.goal, root))
            scope = [row(choice, None)]
        elif look.since and self.is_open:
            scope = [remark("info", "Nothing has changed since your last look.", "needs_you")]
        said = "\n".join(f"{title}: {' '.join(summary.split())}" for title, summary in view.accounts)
        accounts = [row(Glyph("chat-circle-text"), Text(said, tone="dim", max_lines=4), top=True)] if said else []
        heading, *sentences = proof_parts(root, detail_lines=2)
        ask = TestRequest(self.session, view.goal, root).links()
        proof = card(row(heading, *ask), *sentences, gap=2)
        return [
            proof,
            Tiles(tiles),
            *accounts,
            Overlaps(self.session, view.goal.id),
            row(*links, None, gap=16),
            *scope,
            diff,
        ]


def _tile(mark: StateIcon, title: str, text: str) -> QWidget:
    heading = row(Glyph(*mark), Text(title, "strong", mark[1]), gap=6, top=True)
    return card(heading, Text(text, tone="dim", max_lines=4), None, gap=2)
