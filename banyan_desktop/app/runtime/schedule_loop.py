"""Keeps schedules going in this process, for the window and for the system's timer."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.notifier import Notifier
from banyan_desktop.app.schedules.records import RunOutcome
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.announcements import Announcement
from banyan_desktop.errors import BanyanError

if TYPE_CHECKING:
    from banyan_desktop.app.runtime.runner import Runner

# Timers stand still while the computer sleeps, so the clock is read again this often.
TICK_SECONDS = 20


async def tick(banyan: Banyan, get_runner: Callable[[], "Runner"]) -> list[str]:
    """Starts what is due, and returns the scheduled goals that can move."""
    found = await asyncio.to_thread(lambda: banyan.schedule_clock.tick(time.time()))
    for schedule, run in found.not_started:
        await get_runner().alert(schedule.folder, f"“{schedule.name}” did not run. {run.note}")
    return found.running


async def sum_up(banyan: Banyan) -> Announcement | None:
    return await asyncio.to_thread(lambda: banyan.schedule_clock.sum_up(time.time()))


async def run_due(banyan: Banyan, runner: "Runner", on_error: Callable[[str], object]) -> None:
    """Drives the scheduled goals until none can move, and then notifies. Stopped, it leaves them to the next call."""
    driving: dict[str, asyncio.Task[None]] = {}

    async def drive(goal_id: str) -> None:
        try:
            await runner.drive(goal_id)
        except (BanyanError, OSError) as error:
            on_error(str(error))

    try:
        while True:
            for goal_id in await tick(banyan, lambda: runner):
                if goal_id not in driving:
                    driving[goal_id] = asyncio.create_task(drive(goal_id))
            if not (busy := [task for task in driving.values() if not task.done()]):
                break
            await asyncio.wait(busy, timeout=TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in driving.values():
            task.cancel()
        await asyncio.gather(*driving.values(), return_exceptions=True)
    for task in driving.values():
        task.result()
    summary, driven = await sum_up(banyan), filter(None, map(banyan.schedule_clock.settle, driving))
    news = [(summary.title, summary.body)] if summary else []
    # With no window, nothing else would tell of a run that waits.
    if waiting := [run.goal.short_title for run in driven if run.goal and run.outcome == RunOutcome.NEEDS_YOU]:
        news.append(("A scheduled run needs you", wording.visible("\n".join(waiting))))
    for title, body in news if banyan.settings.load().notifications else ():
        await Notifier().show(title, body)
