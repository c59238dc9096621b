import pytest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.runtime import kernel_thread
from tests.support.harness import FINISH, put, submit, task, write
from tests.support.learning import CENTS, LESSON, RECORD, card, cards, plant, planted, prompt_for, rating, standings
from tests.support.scripted_server import call, first_user_message, status

pytestmark = pytest.mark.slow

PORT = "The API listens on port 8080."


def run_goal(person, cli, goal, *turns, check="grep -q TZ=UTC env.sh"):
    """Returns the executor's first prompt."""
    cli.server.script(f"# Goal\n{goal}", submit(task("dates", checks=[check])))
    cli.script("dates", *turns)
    person.menu("New goal")
    person.state_goal(goal)
    person.click("Approve")
    person.sees("1 of 1 verified")
    return first_user_message(cli.requests("dates")[-1])


def test_the_loop_from_a_pitfall_to_a_quarantine(person, cli):
    put(cli.folder, {"env.sh": "\n"})
    person.open(cli.folder)
    learnt = call("finish", summary="Fixed.", lessons=[LESSON])
    run_goal(person, cli, "Fix the date tests", FINISH, write("env.sh", "TZ=UTC\n"), learnt)
    person.menu("Merge the result")
    person.sees("Merged")
    cli.server.script(RECORD, cards(card(LESSON, kind="gotcha")))
    person.menu("Learn from finished work")
    person.sees("Cards: 1 new. Made 1 template.")

    zone, check = write("zone.txt", "UTC\n"), "grep -q UTC zone.txt"
    assert LESSON in run_goal(person, cli, "Fix the date tests again", zone, rating("used"), check=check)
    person.go("Memory")
    person.row("Memories", LESSON, "gotcha")
    person.sees("Used in 1 verified task", "env.sh is unchanged", "Learnt by the curator")
    person.until(lambda: person.control("Lineage").accessibleDescription() == "From Dates. Used by Dates.")
    person.pick("Filters", "Templates")
    person.sees("Pitfalls", "1 plan started from it")

    put(cli.folder, {"env.sh": "TZ=UTC\nLANG=C\n"})
    person.go("Work")
    person.go("Memory")
    person.pick("Filters", "Stale")
    person.row("Memories", LESSON, "stale: env.sh changed")
    person.sees("env.sh changed since")

    run_goal(person, cli, "Tidy up", zone, rating("wrong"), check=check)
    person.go("Memory")
    person.pick("Filters", "Quarantined")
    person.sees("rated it wrong")
    person.click("Trust the card again")
    person.until(lambda: standings(cli) == {LESSON: "active"})


def test_a_batch_is_reviewed_and_a_contradiction_is_rewritten(person, cli):
    plant(cli, PORT)
    plant(cli, CENTS, PORT.replace("8080", "9090"), speaker="Tool")
    person.open(cli.folder).go("Approvals")
    person.sees("2 cards to review", CENTS, "untrusted content")
    tick = person.control("1. Invoice amounts are")
    tick.setFocus()
    ticked = tick.grab().toImage()
    person.click("1. Invoice amounts are")
    assert tick.grab().toImage() != ticked
    person.click("Keep the ticked")
    person.sees("Two cards contradict each other", "8080", "9090")
    person.type("Or write what is true, in place of both", "The API listens on $PORT.")
    person.click("Rewrite")
    person.sees("Nothing needs you")
    assert standings(cli) == {"The API listens on $PORT.": "active"}
    person.click("Decided")
    person.sees("Rewritten", "9090")


@pytest.mark.parametrize("when", ["idle", "after a night"])
def test_the_curator_runs_by_itself(person, cli, monkeypatch, when):
    prompt_for(cli, "Count money.", call("finish", summary=CENTS))
    knowledge = Banyan().knowledge
    assert knowledge.is_due("127.0.0.1", idle=True) and not knowledge.is_due("elsewhere.example", idle=True)
    monkeypatch.setattr(kernel_thread, "LOOK_SECONDS", 0.05)
    if when == "idle":
        monkeypatch.setattr(kernel_thread, "IDLE_SECONDS", 0)
    else:
        Banyan().database.execute("UPDATE tasks SET ended_at = ended_at - 25 * 3600")
    cli.server.script(RECORD, cards(card(CENTS)))
    person.open(cli.folder).go("Memory")
    person.row("Memories", CENTS)


def test_settings_show_a_failure_and_hold_the_switches(person, cli):
    planted(cli, CENTS)
    prompt_for(cli, "Count money.", call("finish", summary="Counted."))
    cli.server.always(RECORD, status(401, "bad key"))
    person.open(cli.folder).go("Settings", "Memory")
    person.click("Learn now")
    person.sees("Left for next time: 2 sources", "2 tasks to read")
    person.click("Export the project's cards")
    person.sees("1 file written")
    person.click("Give agents memories")
    person.click("Send every card to Approvals first")
    person.enter("Tokens in a day", "50k")
    settings = Banyan().settings
    wanted = {"without_recall": [str(cli.folder)], "review_all": True, "daily_tokens": 50_000}
    person.until(lambda: settings.load().learning.model_dump(exclude_defaults=True) == wanted)
