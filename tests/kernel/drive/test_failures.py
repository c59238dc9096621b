import asyncio
import itertools
import json
import threading
import time

from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.worker import hand_in
from tests.support.harness import FINISH, meeting, put, shell, task, write
from tests.support.scripted_server import call, status

THROTTLED = status(429, {"error": {"code": "1302", "message": "High concurrency"}}, {"Retry-After": "1"})
TOO_LONG = status(400, {"error": {"code": "context_length_exceeded", "message": "The maximum context length is 8k."}})


def test_workers_throttled_together_wait_and_lose_no_attempt(cli):
    together, keys = threading.Barrier(5), "abcde"
    for key in keys:
        cli.script(key, meeting(together, THROTTLED), write(key, ""), FINISH)
    cli.start(*(task(key, writes=[key]) for key in keys))
    assert "is limiting requests" in cli("run", "--workers", 5).err
    assert [one["attempts"] for one in cli.tasks().values()] == [1] * 5


def test_the_wait_for_a_provider_counts_down_in_the_tree(cli):
    cli.script("work", status(429, "slow down", {"Retry-After": "500"}))
    cli.start(task("work"))
    with cli.process("run") as process:
        assert any("Trying again in" in line for line in process.stderr)
        assert cli.tasks()["work"]["waiting_on"].endswith(" s for the model's provider.")
        process.terminate()


def test_no_credit_pauses_the_goal_and_keeps_the_work(cli):
    broke = status(429, {"error": {"code": "1113", "message": "Insufficient balance"}})
    cli.act(write("a", "kept"), broke, FINISH, code=3)
    assert cli.json("status")["state"] == "paused" and "no credit" in cli.json("status")["reason"]
    cli("run")
    assert (len(cli.server.requests), cli.result()) == (3, {"a": "kept"})


def test_a_run_that_waits_sits_out_an_outage(cli, monkeypatch):
    monkeypatch.setattr(failures, "OUTAGE_SECONDS", (0, 0))
    cli.act(*[status(503, "down")] * 9, FINISH, options=["--wait"])
    assert cli.tasks()["work"]["attempts"] == 1


def test_a_run_that_waits_goes_on_when_it_is_answered(cli):
    cli.script("work", call("ask", question="Which?"), FINISH)
    cli.start(task("work"))
    with cli.process("run", "--wait") as process:
        assert any("needs you: Which?" in line for line in process.stderr)
        cli("answer", "work", "That one.")
        assert process.wait(60) == 0


def test_a_request_that_is_too_long_is_sent_again_smaller(cli):
    put(cli.folder, {"big": "word\n" * 1500})
    cli.act(call("read_file", path="big"), TOO_LONG, TOO_LONG, FINISH)
    sizes = [len(json.dumps(body["messages"][-1])) for body in cli.requests("work")[1:]]
    assert sizes[0] > 1.5 * sizes[1] > 2.25 * sizes[2]


def test_a_request_that_stays_too_long_fails_without_looping(cli):
    cli.act(shell("true"), TOO_LONG, TOO_LONG, TOO_LONG, code=1)
    assert "maximum context" in cli.tasks()["work"]["reason"]


def test_a_clock_that_jumps_about_uses_up_no_limit(cli, monkeypatch):
    real, jumps = time.time, itertools.cycle([0, 86_400 * 3, -86_400, 7])
    monkeypatch.setattr(time, "time", lambda: real() + next(jumps))
    cli.act(write("a", ""), shell("true"), FINISH, checks=["test -f a"], budget={"seconds": 600})
    done = cli.tasks()["work"]
    assert done["checks"][0]["passed"] and 0 < done["spent"]["seconds"] < 600


def test_work_is_not_handed_in_beside_an_edit_that_failed(cli):
    put(cli.folder, {"b": "one"})
    missing = call("edit_file", path="b", old="none", new="two")
    heard = cli.act([write("a", "1"), missing, FINISH], [call("edit_file", path="b", old="one", new="two"), FINISH])
    assert "nothing was handed in" in heard[2] and cli.result() == {"a": "1", "b": "two"}


def test_waiting_again_for_a_job_is_no_loop(cli):
    waits = [call("wait_for", work="job-1", timeout=0.01)] * (failures.MAX_REPEATS + 1)
    cli.act(call("start_job", command="tail -f /dev/null"), *waits, FINISH)
    assert cli.states() == {"work": "done"}


def test_the_limit_of_time_lets_the_checks_of_finished_work_end(cli, monkeypatch):
    verify = hand_in.verify_work

    async def verify_late(*arguments):
        loop = asyncio.get_running_loop()
        clock = loop.time
        monkeypatch.setattr(loop, "time", lambda: clock() + 7200)
        return await verify(*arguments)

    monkeypatch.setattr(hand_in, "verify_work", verify_late)
    cli.act(write("a", "1"), FINISH, checks=["grep -q 1 a"])
    assert cli.states() == {"work": "done"}
