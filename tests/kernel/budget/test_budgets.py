import json
import signal
import subprocess

import pytest

from banyan_desktop.kernel.budget import budgets
from tests.support.harness import FINISH, Hold, shell, sql, submit, task, write
from tests.support.learning import CENTS, plant, transcript
from tests.support.scripted_server import call, chunk, cut, empty, raw, say, stall, status, unfinished


def endless(server, key=""):
    """Works for ever, and uses all that each reply is allowed, up to 3,000 tokens."""

    def turn(body):
        arguments = json.dumps({"path": f"{key or 'n'}.txt", "content": str(len(body["messages"]))})
        calling = {
            "index": 0,
            "id": "one",
            "type": "function",
            "function": {"name": "write_file", "arguments": arguments},
        }
        used = {"prompt_tokens": 1000, "completion_tokens": min(body.get("max_tokens", 3000), 3000), "total_tokens": 0}
        reported.append(1000 + used["completion_tokens"])
        return raw(chunk(tool_calls=[calling]), chunk(finish="tool_calls"), chunk(usage=used), "[DONE]")

    reported = []
    server.always(f"Do {key}", turn)
    return reported


def spent(cli):
    usage = cli.json("status")["usage"]
    return usage["input_tokens"] + usage["output_tokens"]


def test_parallel_workers_stay_within_one_cap_and_ask_once(cli, server):
    reported = endless(server)
    cli.start(*(task(f"t{n}", writes=["n.txt" if n == 0 else f"/{n}"]) for n in range(6)), budget={"tokens": 60_000})
    assert "warning" in cli("run", "--workers", 6, code=4).err
    assert 50_000 < spent(cli) == sum(reported) <= 60_000
    assert min(body["max_tokens"] for body in server.requests) < 8192
    assert cli.request()["kind"] == "budget"
    assert sum(event["kind"] == "budget.warning" for event in cli.json("log")) == 1

    assert "above the present" in cli("answer", cli.request()["id"], "50k", code=2).err
    cli("answer", cli.request()["id"], "80k")
    cli("run", code=4)
    assert 70_000 < spent(cli) == sum(reported) <= 80_000
    assert {one["attempts"] for one in cli.tasks().values()} == {0}


def test_a_spent_branch_waits_alone_and_goes_on_from_its_step(cli, server):
    server.output_tokens = 3000
    cli.script("dear", write("a", "1"), write("a", "2"), write("a", "3"), FINISH)
    cli.script("cheap", write("b", ""), FINISH)
    group = {"id": "group", "title": "Group", "budget": {"tokens": 9000}, "tasks": [task("dear", writes=["a"])]}
    cli.start(group, task("cheap", writes=["b"]))
    cli("run", code=4)
    assert cli.states() == {"group": "running", "dear": "blocked", "cheap": "done"}
    assert "“Group” has too little left" in cli.tasks()["dear"]["waiting_on"]
    assert "Raise that first" in cli("answer", "group", "11M", code=2).err
    cli("approve", "group")
    cli("run")
    assert (len(cli.requests("dear")), cli.result()["a"]) == (4, "3")


def test_a_denied_raise_fails_the_branch_until_it_is_retried(cli):
    cli.script("work", FINISH)
    cli.start(task("work"), budget={"tokens": 10})
    cli("run", code=4)
    assert "already approved" in cli("approve", "root").out
    cli("deny", cli.request()["id"])
    assert "not raised" in cli("run", code=1).err
    assert cli.server.requests == []
    cli("budget", "--tokens", "1M")
    cli("retry", "root")
    cli("run")


def test_planning_is_paid_from_the_cap_that_approval_shows(cli, server):
    server.script("Tidy up", submit(task("work"), budget={"tokens": 10**9}))
    cli("chat", "Tidy up", "--max-tokens", 100, code=4)
    assert server.requests == []
    cli("budget", "--tokens", "200,000")
    assert "Its caps: 200,000 tokens" in cli("run", code=4).out
    assert cli.json("budget")[0] == {
        "unit": "tokens",
        "limit": 200_000,
        "spent": 120,
        "daily": False,
        "estimated": False,
    }


def test_a_reply_cut_short_by_the_cap_is_paid_for_and_not_acted_on(cli):
    def cut_short(body):
        used = {"prompt_tokens": 10, "completion_tokens": body["max_tokens"], "total_tokens": 0}
        return raw(chunk(content="Half"), chunk(finish="length", usage=used), "[DONE]")

    cli.script("work", cut_short, FINISH)
    cli.start(task("work"), budget={"tokens": 50_000})
    cli("run")
    first, second = cli.requests("work")
    assert (first["max_tokens"], second["max_tokens"], first["messages"]) == (8192, 16384, second["messages"])
    assert spent(cli) == 8202 + 120


def test_replies_that_were_thrown_away_are_counted(cli):
    cli.act(empty(), empty(), FINISH)
    assert spent(cli) == 360
    assert cli.json("spend", "--by", "model") == [
        {"model": "fast", "calls": 3, "input_tokens": 300, "output_tokens": 60, "cached_tokens": 0, "usd": None}
        | {"estimated_tokens": 0}
    ]


def test_a_money_cap_asks_for_an_unknown_price_first(cli, server):
    reported = endless(server, "work")
    cli.start(task("work"), budget={"usd": 0.5})
    cli("run", code=4)
    assert "What does fast cost" in cli.request()["summary"] and not reported
    assert "two numbers" in cli("approve", cli.request()["id"], code=2).err
    cli("answer", cli.request()["id"], "$3, $15")
    cli("run", code=4)
    paid = sum(1000 * 3 + (tokens - 1000) * 15 for tokens in reported) / 1e6
    assert 0.4 < cli.json("status")["usage"]["usd"] == pytest.approx(paid) and paid <= 0.5


def test_the_daily_cap_covers_all_goals_and_lifts_the_next_day(cli, server, monkeypatch):
    cli.limit(daily_tokens=24_000)
    server.output_tokens = 8000
    cli.act(write("a", ""), FINISH)
    cli.act(FINISH, code=4)
    assert any(request["summary"].startswith("Today has too little") for request in cli.json("inbox"))
    monkeypatch.setattr(budgets, "today", lambda: "2999-01-01")
    cli("run")
    assert [day["calls"] for day in cli.json("spend")] == [2, 1]


def test_lowering_the_daily_cap_ends_the_raise_of_that_day(cli, server):
    cli.limit(daily_tokens=24_000)
    server.output_tokens = 8000
    cli.act(*(write(name, "") for name in "abcd"), call("ask", question="More?"), FINISH, code=4)
    cli("answer", cli.request()["id"], "500000")
    cli("run", code=4)
    cli("answer", cli.request()["id"], "Yes")
    cli.limit(daily_tokens=20_000)
    cli("run", code=4)
    assert cli.request()["summary"].startswith("Today has too little left of its 20,000 tokens")


def test_a_time_cap_stops_the_command_and_asks(cli):
    cli.act(shell("sleep 600"), FINISH, budget={"seconds": 2}, code=4)
    assert "2 seconds of work" in cli.request()["summary"]
    cli("budget", "work", "--seconds", "none")
    cli("run")
    assert "Timed out" in cli.heard("work")[0]


def billing(server, turn, *, bytes_per_token=4):
    """Bills each request by its size, reports that if it reports anything, and returns the bills."""

    def billed(body):
        server.input_tokens = len(json.dumps([body.get("tools"), body["messages"]])) // bytes_per_token
        bills.append(server.input_tokens + server.output_tokens)
        return turn(body) if callable(turn) else turn

    bills = []
    server.always("Do work.", billed)
    return bills


def rewriting(body):
    return write("n.txt", str(len(body["messages"])))


def test_a_server_that_reports_no_usage_is_charged_the_estimate_and_it_is_marked(cli, server):
    server.reports_usage = False
    bills = billing(server, rewriting)
    cli.start(task("work"), budget={"tokens": 30_000})
    cli("run", code=4)
    assert len(bills) > 2 and sum(bills) <= spent(cli) <= min(30_000, 2 * sum(bills))
    assert cli.json("status")["usage"]["estimated_tokens"] == spent(cli) == cli.json("spend")[0]["estimated_tokens"]
    for command in ("spend", "budget", "report", "status", "inbox"):
        assert "(estimated)" in cli(command).out.replace("\\", ""), command


def test_a_conversation_the_curator_and_a_connection_test_are_estimated_too(cli, server):
    server.reports_usage = False
    cli.talk()
    assert (
        cli.turn["usage"]["estimated_tokens"] == cli.turn["usage"]["input_tokens"] + cli.turn["usage"]["output_tokens"]
    )
    plant(cli, CENTS)
    server.always("Call report", call("report", word="banyan"))
    cli("connection", "test")
    by_goal = {one["goal"]: one["estimated_tokens"] for one in cli.json("spend", "--by", "goal")}
    assert by_goal.keys() == {cli.turn["conversation"], "learning", "connection-tests"} and all(by_goal.values())


def test_text_that_takes_a_token_for_each_byte_cannot_pass_a_cap(cli, server):
    bills = billing(server, lambda body: shell(f"seq {len(body['messages'])} 1500 | tr -d '\\n'"), bytes_per_token=1)
    cli.start(task("work"), budget={"tokens": 46_000})
    cli("run", code=4)
    assert len(bills) > 1 and spent(cli) == sum(bills) <= 46_000


@pytest.mark.parametrize("fault", [cut(), unfinished(), status(504)])
def test_a_reply_that_never_ends_is_charged_and_a_refusal_is_not(cli, fault):
    cli.act(status(429), status(500), fault, FINISH)
    (day,) = cli.json("spend")
    assert (
        day["calls"] == 2 and spent(cli) - 120 == day["estimated_tokens"] > len(json.dumps(cli.requests("work")[0])) / 4
    )


@pytest.mark.parametrize("ending", ["pause", "cancel", "SIGTERM", "SIGKILL"])
def test_an_interrupted_call_is_charged_once(cli, server, ending):
    bills = billing(server, hold := Hold())
    cli.start(task("work"), budget={"tokens": 60_000})
    with cli.process("run") as process:
        assert hold.reached.wait(60)
        if ending.startswith("SIG"):
            process.send_signal(getattr(signal, ending))
        else:
            cli(ending, "root")
        process.communicate(timeout=60)
    hold.release.set()
    charged, (day,) = spent(cli), cli.json("spend")
    assert day["calls"] == 1 and bills[0] <= day["estimated_tokens"] == charged < 2 * bills[0]
    if ending != "cancel":
        cli("run")
        assert spent(cli) == day["estimated_tokens"] + bills[1]


@pytest.mark.parametrize("caller", ["conversation", "curator"])
def test_what_had_streamed_before_a_kill_is_charged(cli, server, caller):
    server.always("", stall(say("7" * 8000)))
    arguments = ["-p", "Do work."] if caller == "conversation" else ["consolidate", transcript(cli, f"User: {CENTS}")]
    cli("spend")
    with cli.process(*arguments) as process:
        while not sql(cli.home, "SELECT 1 FROM holds WHERE json_extract(used, '$.output_tokens') >= 4000"):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        assert cli.json("spend") == []
        process.kill()
    (day,) = cli.json("spend")
    assert day["calls"] == 1 and day["output_tokens"] >= 4000 and day["estimated_tokens"] > day["output_tokens"]


@pytest.mark.parametrize("typed", ["lots", "-5", "1,5", "0", "$5", "nan", "1e9", "none", "9" * 40])
def test_an_amount_that_cannot_be_read_changes_nothing(cli, typed):
    cli.load(task("work"))
    assert cli("budget", f"--tokens={typed}", code=2).err
    assert cli.json("status")["budget"]["tokens"] == 10_000_000
