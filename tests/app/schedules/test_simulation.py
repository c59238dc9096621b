"""A month of schedules on a fake clock. Each run spends all that it may, and no model is called."""

import random
import time
from datetime import UTC, datetime, timedelta

import pytest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.schedules import runs
from banyan_desktop.app.schedules.service import ScheduleDraft
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.config import Autonomy
from tests.support.harness import sql

# Written out, so that no database of zones is needed.
BERLIN, NEW_YORK, TOKYO = "CET-1CEST,M3.5.0,M10.5.0/3", "EST5EDT,M3.2.0,M11.1.0", "JST-9"
HOUR, DAY = 3600, 86_400


class Killed(BaseException):
    pass


class World:
    def __init__(self, folder, monkeypatch, start):
        self.folder, self._patch, self.now = folder, monkeypatch, start.replace(tzinfo=UTC).timestamp()
        self.processes, self.started = [Banyan(), Banyan()], []
        self.travel(BERLIN)

    def travel(self, zone):
        self._patch.setenv("TZ", zone)

    def add(self, cron, **caps):
        banyan = self.processes[0]
        draft = ScheduleDraft(cron, cron, "Tidy", banyan.connections.choose(), Autonomy.BALANCED, **caps)
        with self._patch.context() as patch:
            patch.setattr(time, "time", lambda: self.now)
            return banyan.schedules.save(self.folder, draft)

    def tick(self, process=0, *, killed=False):
        create = runs._create_goal

        def create_and_die(*arguments):
            create(*arguments)
            raise Killed

        with self._patch.context() as patch:
            if killed:
                patch.setattr(runs, "_create_goal", create_and_die)
            try:
                running = self.processes[process].schedule_clock.tick(self.now).running
            except Killed:
                return []
        self.started += [(one, datetime.fromtimestamp(self.now)) for one in running if one not in dict(self.started)]
        return running

    def finish(self, goal_id):
        banyan = self.processes[0]
        root = banyan.work.task(goal_id)
        with banyan.database.transaction():
            budgets.charge_lineage(banyan.store, root, Usage(root.contract.budget.tokens), 0, None)
            banyan.work.cancel(goal_id)

    def live(self, seconds, step=HOUR / 2):
        for _ in range(round(seconds / step)):
            self.now += step
            for goal_id in self.tick():
                self.finish(goal_id)

    def times(self):
        return [f"{moment:%d %H:%M}" for _, moment in self.started]


@pytest.fixture
def world(project, monkeypatch):
    yield lambda *start: World(project, monkeypatch, datetime(*start))
    monkeypatch.undo()
    time.tzset()


ROOMY = {"run_cap": Limits(tokens=1000), "month_cap": Limits(tokens=10**9)}


@pytest.mark.parametrize(
    ("start", "times"),
    [((2027, 3, 27), ["27 02:30", "28 03:00", "29 02:30"]), ((2027, 10, 30), ["30 02:30", "31 02:30", "01 02:30"])],
)
def test_a_time_that_a_clock_change_skips_or_repeats_runs_once(world, start, times):
    (one := world(*start)).add("30 2 * * *", **ROOMY)
    one.live(3 * DAY - HOUR)
    assert one.times() == times


def test_an_hourly_schedule_runs_in_every_true_hour(world):
    (one := world(2027, 10, 30, 22, 30)).add("0 * * * *", **ROOMY)
    one.live(4 * HOUR)
    one.travel(NEW_YORK)
    one.live(2 * HOUR)
    assert one.times() == ["31 01:00", "31 02:00", "31 02:00", "31 03:00", "30 23:00", "31 00:00"]


def test_journeys_and_a_wrong_clock_neither_skip_nor_double_a_night(world):
    (one := world(2027, 6, 1)).add("30 2 * * *", **ROOMY)
    one.live(2 * HOUR)
    one.travel(NEW_YORK)
    one.live(20 * HOUR)
    one.travel(TOKYO)
    one.live(DAY)
    assert one.times() == ["01 02:30", "02 07:30", "03 02:30"]
    for wrong in (-20 * 365 * DAY, 3 * 365 * DAY):
        one.now += wrong
        one.live(HOUR)
        one.now -= wrong
    one.live(DAY)
    # A clock that is years ahead cannot be told from a long absence, so it gets its one run.
    assert len(one.times()) == 5 and one.times()[-1] == "04 02:30"


@pytest.mark.parametrize("seed", range(2))
def test_a_month_with_sleeps_kills_and_two_processes_runs_each_due_time_once_and_within_its_caps(world, home, seed):
    chance, one = random.Random(seed), world(2027, 3, 1)
    nightly = one.add("30 2 * * *", **ROOMY)
    capped = one.add("0 9,17 * * *", run_cap=Limits(tokens=300_000), month_cap=Limits(tokens=2_000_000))
    end, awake_on = one.now + 30.5 * DAY, set()
    while one.now < end:
        one.now += chance.choice([HOUR] * 12 + [9 * HOUR, 50 * HOUR] * (one.now < end - 3 * DAY))
        one.tick(chance.randrange(2), killed=True)
        running = {goal_id for process in (0, 1) for goal_id in one.tick(process)}
        assert len(running) <= 2, "Runs of one schedule overlap"
        unfinished = runs.list_unfinished(one.processes[0].store, nightly)
        is_waiting = any(run.started_at < one.now for run in unfinished)
        if not is_waiting:
            awake_on.add((datetime.fromtimestamp(one.now) - timedelta(hours=2.5)).date())
        for goal_id in running:
            if chance.random() < 0.5:
                one.finish(goal_id)
    dues = sql(home, f"SELECT due FROM schedule_runs WHERE schedule_id = '{nightly.id}' ORDER BY id")
    nights = [datetime.fromtimestamp(due, UTC).date() for (due,) in dues]
    assert nights == sorted(night for night in awake_on if night.month == 3) and 10 < len(nights) < 31
    assert sql(home, "SELECT count(*) FROM goals") == sql(home, "SELECT count(goal_id) FROM schedule_runs")
    assert runs.sum_month(one.processes[0].store, capped, end).tokens == 2_000_000
    one.live(2 * DAY, step=4 * HOUR)
    assert 0 < runs.sum_month(one.processes[0].store, capped, one.now).tokens <= 1_200_000
