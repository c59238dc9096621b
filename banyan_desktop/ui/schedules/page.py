"""The schedules of all projects, each with its history."""

import time
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.desktop import timer
from banyan_desktop.app.schedules import wording
from banyan_desktop.app.schedules.records import RunOutcome, Schedule, ScheduleRun
from banyan_desktop.app.schedules.service import ScheduleView
from banyan_desktop.errors import InputError
from banyan_desktop.ui.schedules.form import ScheduleForm
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import StateIcon, task_icon
from banyan_desktop.ui.widgets.controls import Button, check_box
from banyan_desktop.ui.widgets.dialogs import confirm
from banyan_desktop.ui.widgets.layout import Panes, Sheet, arrange, card, column, item, remark, row, section
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Line, Text

# As the item of this page, it opens the form.
NEW = "new"
_ICONS: dict[RunOutcome, StateIcon] = {
    RunOutcome.RUNNING: ("circle-half", "running"),
    RunOutcome.NEEDS_YOU: ("hand", "needs_you"),
    RunOutcome.NOTHING_TO_DO: ("minus-circle", "dim"),
    RunOutcome.FAILED: ("x-circle", "failed"),
    RunOutcome.CANCELLED: ("minus-circle", "dim"),
    RunOutcome.OVER_CAP: ("coin", "needs_you"),
}


class SchedulesPage(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session, self._wanted = session, ""
        self._list, self._detail = RowList("Schedules"), Sheet(margin=20, gap=12)
        self._timer = check_box("Also while Banyan is closed")
        new = Button("New schedule", partial(self._add, None), "plus", "quiet", icon_only=True)
        left = column(row(Line("Schedules", "title"), new), self._list, self._timer, margin=16, gap=12)
        left.setMinimumWidth(240)
        arrange(QVBoxLayout(self), [Panes(session.layout, "schedules", [(left, 300), (self._detail, 930)])])
        self._timer.clicked.connect(lambda on: session.spawn(self._set_timer(on)))
        self._refresh = Refresh(session, self, self._load, session.work_changed, self._list.chosen, on_show=True)
        self.setFocusProxy(self._list)

    def reveal(self, item: str) -> None:
        if item == NEW:
            self._add(None)

    async def _load(self) -> None:
        banyan = self._session.banyan
        views, has_timer = await self._session.call(lambda: (banyan.schedules.views(None), timer.is_on(banyan.home)))
        by_id, wanted = {view.schedule.id: view for view in views}, self._wanted or self._list.key
        shown = by_id.get(wanted) or next(iter(views), None)
        self._wanted = "" if wanted in by_id else self._wanted
        self._list.fill(list(map(_to_row, views)), shown.schedule.id if shown else "")
        self._timer.setChecked(has_timer)
        if self._detail.has_changed(shown):
            self._detail.fill(self._describe(shown) if shown else self._offer_starters())

    def _offer_starters(self) -> Iterator[QWidget]:
        yield Text("Standing work", "title")
        yield Text(
            "A schedule runs a goal by the clock, under its own caps. A run that was missed happens once when you are "
            "back. Its result waits for you, or becomes a pull request.",
            tone="dim",
        )
        for starter in wording.STARTERS.values():
            use = Button("Set up", partial(self._add, starter))
            use.setAccessibleName(f"Set up: {starter.title}")
            yield item("clock", starter.title, starter.goal, use)
        yield row(Button("A goal of my own…", partial(self._add, None), "plus"), None)

    def _describe(self, view: ScheduleView) -> Iterator[QWidget]:
        session, schedule = self._session, view.schedule
        is_paused = schedule.paused is not None
        toggle = partial(session.perform, partial(session.banyan.schedules.set_paused, schedule, not is_paused))
        yield row(
            Text(schedule.name, "title"),
            Button("Run now", lambda: session.spawn(self._run_now(schedule)), "play"),
            Button("Resume" if is_paused else "Pause", toggle, look="primary" if is_paused else "plain"),
            Button("Change…", lambda: session.spawn(self._change(schedule))),
            Button("Remove", lambda: session.spawn(self._remove(schedule)), "trash", "quiet", icon_only=True),
            gap=6,
        )
        if schedule.paused:
            yield card(remark("warning", schedule.paused, "failed"), surface="failed")
        yield card(Text(schedule.goal, max_lines=8))
        upcoming = "Paused" if is_paused else f"Next: {'; '.join(map(wording.describe_time, view.upcoming))}"
        facts = {
            "clock": f"{schedule.cron.words}. {upcoming}.",
            "folder": str(schedule.folder),
            "coin": wording.describe_caps(schedule, view.spent_this_month),
            "shield-check": wording.describe_terms(schedule),
        }
        yield column(*(remark(icon, text, text_tone="dim") for icon, text in facts.items()), gap=6)
        yield section("History")
        yield from map(self._describe_run, view.runs) if view.runs else [Text("It has not run yet.", tone="dim")]

    def _describe_run(self, run: ScheduleRun) -> QWidget:
        icon, tone = _find_icon(run)
        when = wording.describe_time(datetime.fromtimestamp(run.started_at))
        show = partial(self._session.show_goal, run.goal.folder, run.goal.id) if run.goal else None
        links = [Button("Open", show, look="link")] if show else []
        return item(icon, f"{wording.describe_outcome(run)} · {when}", wording.describe_run(run), *links, tone=tone)

    def _add(self, starter: wording.Starter | None) -> None:
        async def add() -> None:
            await self._session.started.wait()
            if self._session.project is None:
                raise InputError("A schedule belongs to a folder. Open one first.")
            self._wanted = await ScheduleForm(self._session, self, self._session.project).add(starter)
            self._refresh.request()

        self._session.spawn(add())

    async def _change(self, schedule: Schedule) -> None:
        await ScheduleForm(self._session, self, schedule.folder).change(schedule)

    async def _run_now(self, schedule: Schedule) -> None:
        banyan = self._session.banyan
        goal_id = await self._session.change(lambda: banyan.schedule_clock.start_now(schedule, time.time()))
        self._session.perform(partial(banyan.work.resume, goal_id), then_drive=goal_id)

    async def _remove(self, schedule: Schedule) -> None:
        remove, advice = partial(self._session.banyan.schedules.remove, schedule), "Its goals and their results stay."
        await confirm(self._session, self, f"Remove “{schedule.name}”?", "Remove", Text(advice), action=remove)

    async def _set_timer(self, on: bool) -> None:
        try:
            await self._session.call(timer.turn_on if on else timer.turn_off, self._session.banyan.home)
        finally:
            self._refresh.request()


def _find_icon(run: ScheduleRun) -> StateIcon:
    return task_icon(run.root) if run.outcome == RunOutcome.DONE and run.root else _ICONS[run.outcome]


def _to_row(view: ScheduleView) -> Row:
    schedule, last = view.schedule, next(iter(view.runs), None)
    upcoming = wording.describe_time(view.upcoming[0]) if view.upcoming else "Paused"
    icon: StateIcon = _find_icon(last) if last else ("clock", "dim")
    state = wording.describe_outcome(last) if last else ""
    return Row(schedule.id, schedule.name, *icon, detail=f"{schedule.folder.name} · {upcoming}", state=state)
