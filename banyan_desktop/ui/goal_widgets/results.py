"""What a person does with a goal's result, from Work or from Approvals. Each says what happened, and how to go back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.text import plural
from banyan_desktop.ui.session import Notice, Refresh, WindowSession
from banyan_desktop.ui.widgets.controls import Area, Dropdown, labelled, link_row, radio
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Slot, card, column, remark
from banyan_desktop.ui.widgets.text import Text
from banyan_desktop.workspace.results.delivery import ConflictError


@dataclass(frozen=True)
class ResultActions:
    session: WindowSession
    goal: Goal

    def merge(self, *, unverified: bool = False, markers: bool = False) -> None:
        self.session.spawn(self._merge(unverified=unverified, markers=markers))

    def install(self) -> None:
        self.session.notify("Installing the dependencies…")
        self.session.perform(
            partial(self.session.banyan.work.install, self.goal.id), Notice("The dependencies are installed.")
        )

    async def _merge(self, *, unverified: bool, markers: bool) -> None:
        work = self.session.banyan.work
        if not markers and not await self.settle_comments():
            return
        try:
            done = await self.session.change(work.merge, self.goal.id, unverified=unverified, markers=markers)
        except ConflictError as conflict:
            await self._offer_conflict_choices(conflict.paths, unverified=unverified)
            return
        await self.session.change(self.session.banyan.result_review.drop_comments, self.goal.id)
        said = f"Merged into {self.goal.folder.name}."
        if done and done.conflicts:
            self.session.notify(f"{said} {wording.markers_written(done.conflicts)}", ("Undo", self.undo))
        elif command := await self.session.call(work.offered_install, self.goal.id):
            self.session.notify(f"{said} The dependencies changed. Run “{command}” there?", ("Install", self.install))
        else:
            committed = " Nothing is committed yet." if self.goal.origin.is_repository else ""
            self.session.notify(f"{said}{committed}", ("Undo", self.undo))

    async def settle_comments(self) -> bool:
        """Asks about comments that were written and not sent. Returns True if the merge should go on."""
        session, review = self.session, self.session.banyan.result_review
        if not (comments := await session.call(review.comments, self.goal.id)) or self.goal.result:
            return True
        send, merge = radio("Ask for those changes first"), radio("Merge without them")
        send.setChecked(True)
        listed = Text("\n".join(f"{one.path}:{one.line}  {one.text}" for one in comments), max_lines=10)
        title = f"{plural(len(comments), 'comment')} of yours {'was' if len(comments) == 1 else 'were'} not sent"
        if not await Form(_front_window(), title, "Go on", listed, column(send, merge)).run():
            return False
        if merge.isChecked():
            return True
        await session.change(review.ask_for_changes, self.goal.id, "")
        session.kernel.drive(self.goal.id)
        session.notify("Asked. The result comes back when the changes are made.")
        return False

    async def _offer_conflict_choices(self, paths: Sequence[str], *, unverified: bool) -> None:
        session = self.session
        ways = {
            "update": radio("Bring it up to date: an agent resolves the conflict, and the checks run again"),
            "markers": radio("Merge now, and write conflict markers for me to resolve"),
        }
        ways["update"].setEnabled(not unverified)
        ways["markers" if unverified else "update"].setChecked(True)

        async def go_on() -> None:
            if ways["markers"].isChecked():
                self.merge(unverified=unverified, markers=True)
                return
            await session.change(session.banyan.work.bring_up_to_date, self.goal.id)
            session.kernel.drive(self.goal.id)
            session.notify("The result comes back here when it is up to date.")

        parts = [Text("Nothing was changed. You edited these while the work was being done:")]
        parts.append(Text("\n".join(paths), "mono", max_lines=8))
        await Form(
            _front_window(), "Your edits conflict with this result", "Go on", *parts, column(*ways.values())
        ).run(go_on)

    def undo(self) -> None:
        done = Notice("The merge is undone. Your own edits are kept.")
        self.session.perform(lambda: self.session.banyan.work.undo(self.goal.id), done)

    def discard(self) -> None:
        done = Notice("Discarded. Your folder is unchanged, and the result stays with its goal.")
        self.session.perform(lambda: self.session.banyan.work.discard(self.goal.id), done)

    def keep(self) -> None:
        async def keep() -> None:
            kept = await self.session.change(lambda: self.session.banyan.work.keep(self.goal.id))
            self.session.notify(wording.branch_kept(kept))

        self.session.spawn(keep())

    def publish(self) -> None:
        async def publish() -> None:
            session, goal = self.session, self.goal
            remotes = await session.call(lambda: session.banyan.publishing.list_remotes(goal.id))
            remote = Dropdown("Remote", {name: name for name in remotes})
            message = Area("Commit message", (await session.call(session.banyan.publishing.drafts, goal.id)).commit)

            async def push() -> None:
                publishing = session.banyan.publishing
                published = await session.change(publishing.publish, goal.id, remote.value, message=message.value)
                session.published.emit()
                session.notify(published.summary, ("Show", partial(session.show_goal, goal.folder, goal.id)))

            advice = (
                "The goal's change is pushed as a branch, without your own uncommitted work. Where gh, glab or tea is "
                "signed in, the pull request opens with the evidence; otherwise you get the address for opening it."
            )
            title = "Open a pull request"
            if earlier := await session.call(session.banyan.publishing.latest, goal.id):
                title = "Update the pull request" if earlier.has_pull_request else "Update the branch"
                advice = f"What is new since the last push is added to {earlier.branch}, as one commit."
            parts = (Text(advice, tone="dim"), labelled(remote), labelled(message))
            await Form(_front_window(), title, "Push", *parts).run(push)

        self.session.spawn(publish())

    def commit(self) -> None:
        async def commit() -> None:
            banyan, goal_id = self.session.banyan, self.goal.id
            name = await self.session.change(
                lambda: banyan.work.commit(goal_id, banyan.result_review.drafts(goal_id).commit)
            )
            self.session.notify(f"Committed as {name}.")

        self.session.spawn(commit())


def _front_window() -> QWidget:
    return QApplication.activeWindow() or next(one for one in QApplication.topLevelWidgets() if one.isVisible())


class InstallOffer(Slot):
    """Offers to install the dependencies that a merge changed, until they are installed."""

    def __init__(self, session: WindowSession, goal: Goal) -> None:
        super().__init__()
        self._result = ResultActions(session, goal)
        Refresh(session, self, self._load, session.work_changed)

    async def _load(self) -> None:
        session = self._result.session
        command = await session.call(session.banyan.work.offered_install, self._result.goal.id)
        if self.has_changed(command):
            parts = [
                remark("package", "The dependencies changed", "needs_you", face="strong"),
                Text(f"$ {command}", "mono"),
                Text("It runs in your folder, outside the sandbox.", tone="dim"),
                link_row("Install them", self._result.install),
            ]
            self.fill([card(*parts, surface="needs_you", gap=6)] if command else [])
