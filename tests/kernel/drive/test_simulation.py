import os
import random

import pytest

from banyan_desktop.store.journal import Journal
from tests.support.simulation import HABITS, World

SEEDS = 4
# Each crash starts the run again, so all of them take minutes.
CRASHED_SHARE = 1 if os.environ.get("EVERY_BOUNDARY") else 0.25


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(2, SEEDS))])
@pytest.mark.slow
def test_the_promises_hold_with_crashes_at_journal_boundaries(cli, monkeypatch, seed):
    """A crash is a raised fence: from that commit on, nothing that the run tries is stored."""
    chance = random.Random(seed)
    world, workers = World(seed, [*HABITS[seed::SEEDS], chance.choice(HABITS[:4])]), (1, 3)[seed % 2]
    world.begin(cli)
    announce, passed, armed = Journal._announce, set(), []

    def crash(journal):
        database = journal._database
        (event,) = journal.where("1 ORDER BY id DESC LIMIT 1")
        progress = database.value("SELECT count(*) FROM steps WHERE task_id = ?", event.task_id)
        facts = {name: value for name, value in event.data.items() if name not in ("check", "worker", "seconds")}
        # A resumed run comes past some boundaries again, and each is crashed at once at most.
        if armed and (boundary := (event.kind, event.task_id, progress, str(facts))) not in passed:
            passed.add(boundary)
            if chance.random() < CRASHED_SHARE:
                armed.clear()
                database.execute("UPDATE goals SET fence = fence + 1")
        announce(journal)

    monkeypatch.setattr(Journal, "_announce", crash)
    for _ in range(500):
        armed.append(True)
        ended = cli("run", "--workers", workers, code=None)
        assert "unexpected" not in ended.err
        armed.clear()
        if world.look_in(cli):
            break
    world.judge(cli)
    assert len(passed) > 40
    # With one worker, the only call in flight at a boundary is one that is waiting to be tried again.
    retried = sum(kind == "provider.wait" for kind, *_ in passed)
    assert world.repeated_calls <= retried + (workers - 1) * len(passed)
