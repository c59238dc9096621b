"""Long work: what it costs, and what becomes of signed reasoning on the way."""

import json
from itertools import pairwise

import pytest

from tests.models.presets.scenarios import assert_nothing_was_sent_twice, long_work
from tests.support.deep_run import CLEAN, NEW, OLD
from tests.support.harness import FINISH, put, repository, sql, submit, task, write
from tests.support.scripted_server import call, empty, say, status

pytestmark = pytest.mark.slow

LOOK = call("list_files")


def thoughts(body):
    return json.dumps(body).count('"signature"')


def run(cli, *turns, code=0):
    cli.script("work", *turns)
    cli.start(task("work"))
    return cli("run", code=code)


def test_120_steps_in_a_window_of_a_million_fit_the_default_caps_untrimmed(connected):
    cli = connected("anthropic")
    run(cli, *long_work(cli, 120, words=1400), FINISH)
    counts, (cap,) = cli.server.counts, cli.json("report")["caps"][:1]
    sent, cached = sum(one.tokens for one in counts), sum(one.cached for one in counts)
    assert sent > 10_000_000 and thoughts(cli.server.requests[-1]) == 120
    # This model's cached tokens cost a twentieth.
    assert cap["spent"] == pytest.approx(sent - 0.95 * cached, rel=0.01)
    assert sql(cli.home, "SELECT total(input_tokens + output_tokens - discounted_tokens) FROM spend") == [
        (cap["spent"],)
    ]


def test_without_a_cache_the_same_work_is_trimmed_for_its_cost_now_and_then(connected):
    cli = connected("deepseek", reports_cache=False)
    run(cli, *long_work(cli, 120, words=1400), FINISH)
    sizes = [one.tokens for one in cli.server.counts]
    trims = sum(later < earlier for earlier, later in pairwise(sizes))
    assert sum(sizes) < 5_000_000 and max(sizes) > 50_000 and 1 < trims < 15 and cli.server.refusals == []


def test_signed_thinking_is_kept_until_the_mode_changes_and_builds_up_again(connected):
    cli = connected("anthropic")
    cli.script("work", *[LOOK, say("Done.")] * 3)
    cli.say("Do work.", "--mode", "plan")
    cli.say("Build it.", "-c", "--mode", "build")
    cli.say("Plan more.", "-c", "--mode", "plan")
    assert list(map(thoughts, cli.server.requests)) == [0, 1, 0, 1, 2, 3] and cli.server.refusals == []
    assert_nothing_was_sent_twice(cli.server)


@pytest.mark.parametrize(("preset", "mark"), [("anthropic", '"signature"'), ("openai", '"encrypted_content"')])
def test_reasoning_that_the_provider_no_longer_verifies_costs_one_refusal(connected, preset, mark):
    cli = connected(preset)

    def change_account(_):
        cli.server.secret = "second"
        return LOOK

    run(cli, LOOK, change_account, write("a", ""), write("b", ""), FINISH)
    assert [json.dumps(body).count(mark) for body in cli.server.requests] == [0, 1, 0, 1, 2]
    assert len(cli.server.refusals) == 1


def test_a_task_that_the_last_release_began_goes_on(connected):
    cli = connected("anthropic")
    run(cli, LOOK, status(402, "pay"), write("a", ""), FINISH, code=3)
    sql(cli.home, "UPDATE texts SET body = json_remove(body, '$.provider_state.prefix') WHERE body LIKE '%\"prefix\"%'")
    cli("run")
    assert list(map(thoughts, cli.server.requests)) == [0, 1, 0, 1] and cli.server.refusals == []


def test_a_task_that_began_in_chat_goes_on_through_responses(connected):
    cli = connected("openai", "--format", "chat", "--model", "gpt-5.6-sol")
    run(cli, LOOK, status(402, "pay"), FINISH, code=3)
    settings = cli.home / "settings.toml"
    settings.write_text(settings.read_text().replace('format = "chat"', ""))
    cli("run")
    assert [one.path for one in cli.server.posted] == [*["/v1/chat/completions"] * 2, "/v1/responses"]
    assert cli.server.refusals == []


def test_an_empty_turn_after_a_result_is_followed_by_a_word_and_never_asked_again_as_it_was(connected):
    cli = connected("anthropic")
    run(cli, write("a", ""), empty(), FINISH)
    cli.script("work", LOOK, empty(), say("One file."))
    assert cli.say("Do work.")["result"] == "One file." and cli.server.refusals == []
    assert_nothing_was_sent_twice(cli.server)


def test_a_request_above_the_tokens_for_a_minute_is_made_smaller(connected):
    cli = connected("openai")
    said = "Request too large for gpt-6.2-sol on tokens per min (TPM): Limit 12000, Requested 15000. Reduce the input."
    too_large = status(429, {"error": {"message": said, "type": "tokens", "code": "rate_limit_exceeded"}})
    run(cli, *long_work(cli, 3, words=4000), too_large, FINISH)
    assert cli.server.counts[-1].tokens + cli.server.requests[-1]["max_output_tokens"] <= 12_000
    assert_nothing_was_sent_twice(cli.server)


def test_a_daily_quota_pauses_the_goal_at_once(connected):
    cli = connected("gemini")
    assert "Today's quota" in run(cli, cli.server.throttled("Day", "20s"), FINISH, code=3).err
    assert (cli.json("status")["state"], len(cli.server.requests)) == ("paused", 1)


def test_reviewers_read_their_shared_difference_from_the_cache(connected):
    cli = connected("anthropic")
    repository(cli.folder, {"total.py": OLD})
    put(cli.folder, {"total.py": NEW + "".join(f"RATE_{n} = {n}\n" for n in range(900))})
    cli.server.always("", CLEAN)
    cli("review")
    first, *others = cli.server.counts
    assert len(others) > 3 and not first.cached and all(one.cached > 0.9 * one.tokens for one in others)


@pytest.mark.parametrize(("effort", "expected"), [("light", ["medium", "low"]), ("standard", ["high", "medium"])])
def test_reasoning_follows_the_role_and_the_goals_effort(connected, effort, expected):
    cli = connected("openai")
    cli.script("work", status(402, "pay"))
    cli.server.script("Greet", submit(task("work")))
    cli("chat", "Greet the reader", "--effort", effort)
    cli("approve", "root")
    cli("run", code=3)
    assert [body["reasoning"]["effort"] for body in cli.server.requests] == expected
