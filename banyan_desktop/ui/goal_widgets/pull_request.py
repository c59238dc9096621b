"""A published result: where it is, and what its pull request's checks and reviewers say."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.goals.publishing import Publication
from banyan_desktop.errors import BanyanError
from banyan_desktop.kernel.state.records import Goal, ResultState
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import CHECKS
from banyan_desktop.ui.widgets.controls import link_row
from banyan_desktop.ui.widgets.layout import Slot, Surface, card, remark
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.workspace.forges.records import PullRequest

_LOOK_AGAIN_MILLISECONDS = 60_000
_MOST_LISTED = 8


class PullRequestCard(Slot):
    """It is empty for a goal that was never published."""

    def __init__(self, session: WindowSession, goal: Goal) -> None:
        super().__init__()
        self._session, self._goal = session, goal
        self._published: Publication | None = None
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MILLISECONDS)
        Refresh(session, self, self._load, self._timer.timeout, session.published)

    async def _load(self) -> None:
        session, goal_id = self._session, self._goal.id
        if not (published := await session.call(lambda: session.banyan.publishing.latest(goal_id))):
            return
        if published != self._published:
            self._published = published
            self._present(published, None, "Asking for its checks…" if published.has_pull_request else "")
        if published.has_pull_request:
            try:
                found = await session.call(session.banyan.publishing.read_pull_request, goal_id)
            except BanyanError as error:
                self._present(published, None, str(error))
                self._timer.start()
            else:
                self._present(published, found, "" if found.checks else "The server has run no checks on it.")
                if found.state == "open":
                    self._timer.start()

    def _present(self, published: Publication, found: PullRequest | None, status: str) -> None:
        if self.has_changed(published, found, status):
            surface: Surface = "needs_you" if found and found.needs_work else "outline"
            self.fill([card(*self._parts(published, found, status), surface=surface, gap=6)])

    def _parts(self, published: Publication, found: PullRequest | None, status: str) -> Iterator[QWidget]:
        title = f"The pull request is {found.state}" if found else "Published"
        yield remark("git-pull-request", title, "accent", face="strong")
        place = f"{published.branch}, on {published.remote}."
        yield Text(" ".join(filter(None, [place, published.note, status])), tone="dim", max_lines=8)
        if found:
            for check in sorted(found.checks, key=lambda one: one.passed is not False)[:_MOST_LISTED]:
                verdict = {True: "passed", False: "failed", None: "is still to come"}[check.passed]
                yield remark(CHECKS[check.passed][0], f"{check.name} {verdict}", CHECKS[check.passed][1])
            for one in found.comments[-_MOST_LISTED:]:
                who = f"{one.author}, followed up" if one.is_followed_up else one.author
                yield remark("chat-circle-text", f"{who}: {one.text[:300]}", text_tone="dim")
        if found and found.needs_work and self._goal.result == ResultState.PUBLISHED and not self._goal.is_conversation:
            follow_up = partial(self._session.banyan.publishing.follow_up, self._goal.id)
            yield link_row(
                "Have an agent follow up", partial(self._session.perform, follow_up, then_drive=self._goal.id)
            )
        if published.has_pull_request:
            yield link_row("Show the pull request", partial(open_outside, published.address))
            return
        if published.address:
            yield Text(f"Its pull request is still to be opened, at {published.address}", tone="dim")
            yield link_row("Open it in the browser", partial(open_outside, published.address))
        yield link_row("Copy its text", lambda: self._session.spawn(self._copy_text()))

    async def _copy_text(self) -> None:
        drafts = await self._session.call(self._session.banyan.publishing.drafts, self._goal.id)
        self._session.copy(drafts.pull_request)
