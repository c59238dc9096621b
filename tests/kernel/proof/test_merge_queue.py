import asyncio

import pytest

from banyan_desktop.kernel.proof import integration
from tests.support.harness import FINISH, put, sql, task, write

KEYS = "abcd"
# Any one file may say "big", but no two.
SHARED = "test $(cat ./*.txt | grep -c big) -lt 2"


@pytest.fixture
def together(monkeypatch):
    """Holds the first merges back until every task waits for one."""
    merge, arrived, gate = integration.merge_in_turn, [], []

    async def held(run, queued):
        arrived.append(queued)
        if len(arrived) == 1:
            await run.merging.acquire()
            gate.append(run.merging.release)
        if len(arrived) == len(KEYS):
            asyncio.get_running_loop().call_soon(gate.pop())
        return await merge(run, queued)

    monkeypatch.setattr(integration, "merge_in_turn", held)


def run(cli, big):
    put(cli.folder, {"start.txt": ""})
    for key in KEYS:
        first = write(f"{key}.txt", "big\n" if key in big else "small\n")
        cli.script(key, first, FINISH, write(f"{key}.txt", "small\n"), FINISH)
    cli.start(*(task(key, writes=[f"/{key}.txt"], checks=[SHARED]) for key in KEYS))
    cli("run", "--workers", len(KEYS))


def test_waiting_work_is_merged_together_with_one_run_of_a_shared_check(cli, together):
    run(cli, big="a")
    counts = "SELECT phase, count(*), count(DISTINCT seconds) FROM check_runs WHERE phase IN ('before', 'merge')"
    assert sql(cli.home, f"{counts} GROUP BY phase") == [("before", 4, 1), ("merge", 4, 1)]
    assert [cli.tasks()[key]["attempts"] for key in KEYS] == [1, 1, 1, 1]
    assert cli.result() == {"start.txt": "", "a.txt": "big\n", **{f"{key}.txt": "small\n" for key in "bcd"}}


def test_a_batch_that_fails_is_halved_and_only_the_cause_goes_back(cli, together):
    run(cli, big="ac")
    attempts = {key: cli.tasks()[key]["attempts"] for key in KEYS}
    assert (attempts["b"], attempts["d"], sorted([attempts["a"], attempts["c"]])) == (1, 1, [1, 2])
    assert "With them, a check failed" in cli.heard(max("ac", key=attempts.get))[1]
    assert list(cli.result().values()).count("big\n") == 1
