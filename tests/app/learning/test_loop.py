import json

import pytest

from tests.support.harness import FINISH, put, shell, submit, task, write
from tests.support.learning import (
    CENTS,
    LESSON,
    RECORD,
    card,
    cards,
    plant,
    planted,
    prompt_for,
    rating,
    records,
    standings,
    use_cards_in_proven_work,
)
from tests.support.scripted_server import call, first_user_message

pytestmark = pytest.mark.slow

CHECK = "grep -q TZ=UTC env.sh || { echo 'dates are off by one hour'; false; }"
ROUNDING = "Round the invoice amounts that are stored as cents."


def meet_the_pitfall(cli, *before):
    put(cli.folder, {"env.sh": "\n"})
    learnt = call("finish", summary="Fixed the dates.", lessons=[LESSON])
    cli.act(*before, FINISH, write("env.sh", "TZ=UTC\n"), learnt, checks=[CHECK], options=("--autonomy", "yolo"))
    cli("recovery", "merge")


def test_a_lesson_reaches_the_next_run_goes_stale_and_is_withdrawn_when_wrong(cli):
    meet_the_pitfall(cli)
    cli.server.script(RECORD, cards(card(LESSON, kind="gotcha", cause=True)))
    report = cli.json("consolidate")
    (record,) = records(cli)
    assert "dates are off by one hour" in record and LESSON in record
    assert cli.server.requests[-1]["model"] == "fast"
    assert (report["published"], report["templates"], report["remaining"]) == (1, 1, 0)

    assert LESSON in prompt_for(cli, "Make the date tests cover leap years; they need TZ set.")
    assert LESSON in prompt_for(cli, "Rename a variable.", checks=[CHECK])
    assert LESSON not in prompt_for(cli, "Rename a variable.")

    put(cli.folder, {"env.sh": "TZ=CET\n"})
    assert '"stale": "env.sh changed' in prompt_for(cli, "Tidy env.sh.")
    put(cli.folder, {"env.sh": "TZ=UTC\r\n"})
    assert standings(cli) == {LESSON: "active"}

    prompt_for(cli, "Tidy env.sh.", rating("wrong"))
    assert standings(cli) == {LESSON: "quarantined"}
    assert LESSON not in prompt_for(cli, "Tidy env.sh.") + cli("memory", "search", LESSON).out
    cli("knowledge", "trust", report["cards"][0]["memoryId"])
    assert LESSON in prompt_for(cli, "Tidy env.sh.")


def test_the_same_input_twice_adds_nothing_and_costs_nothing(cli):
    meet_the_pitfall(cli)
    cli.server.always(RECORD, cards(card(LESSON)))
    cli("consolidate")
    before = cli.json("knowledge", "list")
    assert "Nothing new" in cli("consolidate").out
    assert cli.json("knowledge", "list") == before and len(records(cli)) == 1


def test_a_lesson_from_a_task_that_used_the_network_waits_for_review(cli):
    meet_the_pitfall(cli, shell("true", network=True))
    cli.server.script(RECORD, cards(card(LESSON)))
    cli("consolidate")
    assert "used the network" in json.dumps(cli.request()["particulars"])
    assert LESSON not in prompt_for(cli, "Tidy env.sh.")


def test_what_an_agent_recalled_is_not_learnt_again(cli):
    cli("memory", "add", CENTS)
    prompt_for(cli, ROUNDING, call("finish", summary="Rounded it all.", lessons=[CENTS]))
    cli.server.script(RECORD, cards(card(CENTS), card(CENTS, quote="Rounded it all.")))
    report = cli.json("consolidate")
    assert CENTS not in records(cli)[0] and len(report["refused"]) == 2 and standings(cli) == {}


def test_the_users_answers_and_corrections_are_read_as_theirs(cli):
    cli.act(call("ask", question="Which format?"), shell("true", network=True), FINISH, code=4)
    cli("answer", "work", "Remember that exports are always semicolon separated.")
    cli("run", code=4)
    cli("deny", "work", "--note", "We vendor everything, so never download.")
    cli("run")
    cli.server.script(RECORD, cards(card("We vendor everything, so never download.", kind="decision")), cards())
    cli("consolidate")
    assert standings(cli) == {
        "Exports are always semicolon separated.": "active",
        "We vendor everything, so never download.": "active",
    }


def test_three_verified_uses_in_two_goals_earn_a_place_in_every_prompt(cli):
    planted(cli, CENTS)
    use_cards_in_proven_work(cli, ROUNDING, tasks=3)
    prompt_for(cli, ROUNDING, rating("used"), checks=["false"], code=1)
    prompt_for(cli, ROUNDING, rating("used"), checks=["true"])
    assert standings(cli) == {CENTS: "active"} and CENTS not in prompt_for(cli, "Paint the fence.")
    use_cards_in_proven_work(cli, ROUNDING)
    assert standings(cli) == {CENTS: "critical"} and CENTS in prompt_for(cli, "Paint the fence.")


def test_a_card_that_was_once_wrong_gets_there_only_by_a_pin(cli):
    (memory_id,) = planted(cli, CENTS)
    prompt_for(cli, ROUNDING, rating("wrong"))
    cli("knowledge", "trust", memory_id)
    for _ in range(2):
        use_cards_in_proven_work(cli, ROUNDING, tasks=2)
    assert CENTS not in prompt_for(cli, "Paint the fence.")
    assert "Used in 4 verified tasks of 2 goals, and rated wrong 1 time" in cli("knowledge", "show", memory_id).out
    cli("knowledge", "pin", memory_id)
    assert CENTS in prompt_for(cli, "Paint the fence.")


def test_the_critical_set_takes_at_most_half_of_the_budget(cli):
    for number in range(12):
        added = cli.json("memory", "add", f"Rule {number}. " + "word " * 100, "--kind", "fact", "--namespace", ".")
        cli("knowledge", "pin", added["memoryId"])
    assert prompt_for(cli, "Paint the fence.").count("Rule ") == 3


def test_an_agent_cannot_rate_a_card_that_it_was_not_given(cli):
    (memory_id,) = planted(cli, CENTS)
    prompt_for(cli, "Paint the fence.", call("finish", summary="", wrong=[memory_id]))
    assert standings(cli) == {CENTS: "active"}


def test_a_stale_rating_puts_a_card_below_the_other_matches(cli):
    other = "Invoice amounts are stored in the ledger table, beside their currency code."
    best, _ = planted(cli, CENTS, other)
    prompt_for(cli, ROUNDING, call("finish", summary="", stale=[best]))
    hits = cli.json("memory", "search", "invoice amounts stored")["hits"]
    assert [hit["content"] for hit in hits] == [other, CENTS]


def test_a_preference_follows_the_user_and_a_fact_stays_with_its_project(cli, tmp_path, monkeypatch):
    liking = "I like invoice amounts stored with their currency."
    plant(cli, card(CENTS, scope="user"), card(liking, kind="preference", scope="user"))
    (tmp_path / "other").mkdir()
    monkeypatch.setenv("BANYAN_WORKSPACE", str(tmp_path / "other"))
    prompt = prompt_for(cli, "Have invoice amounts stored as cents, with their currency.")
    assert liking in prompt and CENTS not in prompt


def test_recall_and_learning_are_switched_apart(cli):
    planted(cli, CENTS)
    cli("knowledge", "switch", "--no-learning")
    assert CENTS in prompt_for(cli, ROUNDING, call("finish", summary="Learnt much."))
    assert cli.json("consolidate")["sources"] == 0
    assert cli("knowledge", "switch", "--learning", "--no-recall").out == "Recall is off.\nLearning is on.\n"
    assert CENTS not in prompt_for(cli, ROUNDING, call("finish", summary="Learnt more."))
    cli.server.script(RECORD, cards())
    assert cli.json("consolidate")["sources"] == 1 and "Learnt more." in records(cli)[-1]


def state(cli, goal, check="true"):
    """Returns the planner's first prompt."""
    cli.server.script(f"# Goal\n{goal}", submit(task("export", writes=["/out.csv"], checks=[check])))
    cli("chat", goal)
    return first_user_message(cli.server.requests[-1])


def test_a_verified_goal_becomes_a_template_that_similar_goals_start_from(cli):
    cli.server.always(RECORD, cards())
    cli.script("export", FINISH, write("out.csv", "total\n"), FINISH)
    state(cli, "Add CSV export for invoices", "grep total out.csv")
    cli("approve", "root")
    cli("run")
    cli("consolidate")
    (template,) = cli.json("knowledge", "list", "--standing", "template")
    assert "Export failed `grep total out.csv` 1 time" in template["content"] and "tokens in" in template["content"]
    assert cli.json("memory", "search", "CSV export")["hits"] == []

    assert "template" not in state(cli, "Translate the manual into Dutch")
    assert cli.json("status")["template"] is None
    assert "writes `/out.csv`" in state(cli, "Add CSV export for customers", "false")
    assert "Planned from the template “Add CSV export for invoices”" in cli("status").out
    cli.server.always("Do export.", FINISH)
    cli("approve", "root")
    cli("run", code=1)
    why = cli.json("knowledge", "show", template["memoryId"])["why"]
    assert [line[:13] for line in why] == ["1 goal of thi", "1 goal failed", "1 plan starte"]

    cli("memory", "update", template["memoryId"], "Add CSV export for invoices\n\nAlways quote every cell.")
    assert "Always quote every cell" in state(cli, "Add CSV export for orders")
    cli("memory", "forget", template["memoryId"])
    assert "template" not in state(cli, "Add CSV export for refunds")
