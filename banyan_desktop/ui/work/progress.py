"""A goal from its statement to its result, with whatever needs the person."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.interruptions import INTERRUPTED
from banyan_desktop.app.views.records import DecisionView, GoalView
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import GoalPhase, GoalState, ResultState
from banyan_desktop.store.request_payloads import AgentQuestion, MergeOffer
from banyan_desktop.text import plural
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.goal_widgets.overlaps import Overlaps
from banyan_desktop.ui.goal_widgets.proof import TestRequest, proof_parts
from banyan_desktop.ui.goal_widgets.pull_request import PullRequestCard
from banyan_desktop.ui.goal_widgets.request_cards import request_card
from banyan_desktop.ui.goal_widgets.results import InstallOffer
from banyan_desktop.ui.goal_widgets.trial import trial_cards
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.state_icons import StateIcon, request_icon, review_icon
from banyan_desktop.ui.widgets.controls import ActionButton, Area, Button, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Sheet, Slot, Surface, card, remark, row
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text
from banyan_desktop.ui.work.report import show_findings

_MAX_LISTED = 8
# At the pane's narrowest.
_LETTERS_IN_A_ROW = 16


class GoalProgress(Sheet):
    def __init__(self, session: WindowSession, actions: Actions) -> None:
        # Each changes at its own pace: in a large goal, the count does with every task.
        cards, caveats, more = Slot(gap=10), Slot(gap=10), Line(tone="dim")
        decided, overlaps = Slot(gap=10), Overlaps(session)
        super().__init__(cards, overlaps, caveats, more, decided, gap=10)
        self._course_slot, self._caveats, self._more, self._decided = cards, caveats, more, decided
        self._session, self._actions, self._overlaps = session, actions, overlaps

    def present(self, view: GoalView, planning: Counter[str], recalled: int, decisions: list[DecisionView]) -> None:
        goal = view.goal
        self._overlaps.follow(goal.id)
        state = (goal.id, goal.state, goal.phase, goal.reason, goal.result, goal.branch, goal.connection, view.driven)
        review = view.review
        review_state = (goal.effort, view.estimates, review.concluded, review.findings, len(review.not_run))
        near = [cap.unit for cap in view.caps if cap.nearly_spent]
        preparation = (view.root.task.contract.budget, len(view.work), planning, recalled, view.trial)
        if self._course_slot.has_changed(
            state, review_state, near, view.requests, preparation, view.root.task.evidence
        ):
            self._course_slot.fill(
                [card(Text(goal.text, max_lines=14)), *_preparation(view, planning, recalled), *self._cards(view)]
            )
        listed, unlisted = view.caveats[:_MAX_LISTED], len(view.caveats) - _MAX_LISTED
        if self._caveats.has_changed(listed):
            self._caveats.fill(remark("warning", f"{caveat}.", "needs_you", text_tone="dim") for caveat in listed)
        self._more.setText(f"And {unlisted:,} more." if unlisted > 0 else "")
        self._more.setVisible(unlisted > 0)
        standing = [one for one in decisions if not one.superseded][-_MAX_LISTED:]
        if self._decided.has_changed(standing, goal.state.ended):
            self._decided.fill(self._decision(one, may_change=not goal.state.ended) for one in standing)

    def _decision(self, view: DecisionView, *, may_change: bool) -> QWidget:
        overrule = Button("Overrule…", lambda: self._session.spawn(self._overrule(view)), look="link")
        change = [overrule] if may_change else []
        text = f"{view.decision.answer}\n{wording.decider(view)}."
        return _card(("scales", "dim"), view.decision.question[:300], text, *change)

    async def _overrule(self, view: DecisionView) -> None:
        session, answer = self._session, Area("Your answer", view.decision.answer, lines=3)

        async def save() -> None:
            await session.change(session.banyan.work.overrule, view.decision.id, answer.value)

        part = labelled(answer, "Unfinished tasks hear it before their next step. Finished work does not change.")
        await Form(self, "Overrule a decision", "Save", Text(view.decision.question, max_lines=8), part).run(save)

    def _cards(self, view: GoalView) -> Iterator[QWidget]:
        goal, tasks = view.goal, plural(sum(task.is_planned for task in view.work), "task")
        caps = wording.limits(Limits().changed({cap.unit: cap.limit for cap in view.caps if cap.unit != "seconds"}))
        if goal.state == GoalState.AWAITING_APPROVAL:
            advice = f"Select a task to read or edit it. Approving the plan approves its checks.\nCap: {caps}."
            advice = f"{wording.RESEARCH_FIRST}\nCap: {caps}." if view.needs_research else advice
            yield _card(
                ("tree-structure", "needs_you"),
                f"Plan ready: {tasks}",
                advice,
                self._link("new_plan", "New plan"),
                self._link("change_caps", "Change the cap"),
                surface="needs_you",
            )
            if view.trial:
                yield from trial_cards(self._session, goal, view.trial)
            yield _card(
                ("gauge", "dim"),
                wording.effort(view),
                wording.EFFORTS[view.effort],
                self._link("change_effort", "Change the effort"),
            )
            if verdict := view.verdict:
                yield card(remark("scales", "Why this plan", face="strong"), Markdown(verdict), surface="outline")
        elif goal.phase == GoalPhase.APPROVED and not goal.only_reports:
            yield _card(("tree-structure", "accent"), f"Plan approved: {tasks}", f"Cap: {caps}.")
        if view.diagnosis:
            yield card(remark("bug", "The diagnosis", face="strong"), Markdown(view.diagnosis), surface="outline")
        if (panel := view.review).concluded:
            findings = Button("See the findings", partial(show_findings, self._session, self, panel), look="link")
            yield _card(review_icon(panel), panel.headline, f"{panel.verdict} A {panel.coverage}.", findings)
        if goal.state == GoalState.RUNNING and any(cap.nearly_spent for cap in view.caps):
            advice = "At the cap it waits for you, and loses nothing."
            yield _card(("coin", "needs_you"), "Over 80% of its cap is spent", advice, self._link("change_caps"))
        waiting = [one for one in view.requests if not isinstance(one.payload, MergeOffer)]
        if goal.phase == GoalPhase.PLANNED:
            waiting = []
        for request in waiting[:_MAX_LISTED]:
            if isinstance(request.payload, AgentQuestion):
                yield request_card(self._session, goal, request)
            else:
                show = Button("Review", partial(self._session.go, "approvals", request.id), look="link")
                yield _card(request_icon(request), "Needs you", request.summary[:300], show, surface="needs_you")
        if goal.state == GoalState.PAUSED:
            links = []
            if goal.reason not in (None, INTERRUPTED):
                links.append(Button("Open Settings", partial(self._session.go, "settings", "models"), look="link"))
            reason = goal.reason or "It goes on from the step it was on."
            yield _card(("pause-circle", "needs_you"), "Paused", reason, *links)
        elif goal.state == GoalState.RUNNING and not view.driven:
            yield _card(("pause-circle", "dim"), "Not running yet", "It goes on from the step it was on.")
        elif goal.state == GoalState.FAILED:
            yield _card(("x-circle", "failed"), "Failed", (goal.reason or "").partition("\n\n")[0], surface="failed")
        elif goal.state == GoalState.CANCELLED:
            yield _card(("minus-circle", "dim"), "Cancelled")
        if goal.state.ended:
            yield from self._result(view)
            yield row(self._link("report"), None)

    def _result(self, view: GoalView) -> Iterator[QWidget]:
        goal = view.goal
        links: tuple[QWidget, ...]
        if goal.result:
            yield PullRequestCard(self._session, goal)
        if goal.branch:
            yield _card(("git-branch", "accent"), "Kept as a branch", wording.branch_kept(goal))
        if goal.result == ResultState.MERGED:
            links = (self._link("undo_merge", "Undo"), self._link("commit", "Commit"))
            yield _card(
                ("check-circle", "accent"), "Merged", f"The changes are in the files of {goal.folder.name}.", *links
            )
            yield InstallOffer(self._session, goal)
        elif goal.result and goal.result.is_partial:
            links = (self._link("merge", "Merge it all"), self._link("undo_merge", "Undo it all"))
            title = f"The {'merge' if goal.result == ResultState.MERGING else 'undo'} was cut short"
            advice = "Your folder may hold only some of the changes."
            yield _card(("warning", "needs_you"), title, advice, *links, surface="needs_you")
        elif goal.result == ResultState.DISCARDED:
            yield _card(
                ("trash", "dim"), "Discarded", "Your folder is unchanged.", self._link("merge", "Merge after all")
            )
        elif any(isinstance(request.payload, MergeOffer) for request in view.requests):
            unchanged = Text("Your folder is unchanged until you merge.", tone="dim")
            links = (self._link("review_result"), *TestRequest(self._session, goal, view.root.task).links())
            yield card(
                *proof_parts(view.root.task),
                unchanged,
                *(row(link, None) for link in links),
                surface="needs_you",
                gap=6,
            )
        elif goal.state == GoalState.DONE and not goal.result and not goal.only_reports:
            yield _card(("info", "dim"), "Nothing to merge", "No file was changed.")

    def _link(self, key: str, text: str = "") -> ActionButton:
        return ActionButton(self._actions[key], text, "link")


def _preparation(view: GoalView, planning: Counter[str], recalled: int) -> Iterator[QWidget]:
    searches = planning["grep"] + planning["glob"] + planning["list_files"]
    looked = [
        f"read {plural(planning['read_file'], 'file')}" if planning["read_file"] else "",
        f"made {plural(searches, 'search', 'searches')}" if searches else "",
    ]
    lines = {
        "cpu": view.goal.connection,
        "magnifying-glass": ", ".join(filter(None, looked)).capitalize(),
        "brain": recalled and f"Recalled {plural(recalled, 'memory', 'memories')}",
    }
    return (remark(icon, text, text_tone="dim") for icon, text in lines.items() if text)


def _card(mark: StateIcon, title: str, text: str = "", *links: QWidget, surface: Surface = "outline") -> QWidget:
    body: list[QWidget] = [Text(text, tone="dim", max_lines=12)] if text else []
    is_wide = sum(len(link.accessibleName()) for link in links) > _LETTERS_IN_A_ROW
    if is_wide:
        body += [row(link, None) for link in links]
    elif links:
        body.append(row(*links, None))
    return card(remark(mark[0], title, mark[1], face="strong"), *body, surface=surface, gap=6)
