import json

from tests.support.harness import FINISH, submit, task, wait_for_begun, write
from tests.support.scripted_server import say


def test_steer_reaches_a_task_that_has_not_started(cli):
    cli.script("work", FINISH)
    cli.start(task("work"))
    assert "agents hear this" in cli("steer", "root", "Use semicolons.").out
    cli("run")
    assert "Use semicolons." in json.dumps(cli.requests("work")[0])


def test_the_mode_ask_changes_nothing(cli):
    cli.script("work", write("a.txt", "1"), say("I cannot."))
    assert cli.say("Do work.", "--mode", "ask")["result"] == "I cannot."
    assert "write_file" not in json.dumps(cli.server.requests[0]["tools"]) and cli.json("inbox") == []


def test_a_wish_that_no_agent_would_hear_is_refused(cli):
    waiting = "grep -q 1 a && touch $TMPDIR/begun && until [ -e $TMPDIR/go ]; do sleep 0.02; done"
    cli.script("work", write("a", "1"), FINISH)
    cli.start(task("work", checks=[waiting]))
    with cli.process("run") as running:
        wait_for_begun(cli.home, running)
        refusal = cli("steer", "root", "Use semicolons.", code=None)
        running.terminate()
    assert refusal.code == 2 and "only checks are left" in refusal.err


def test_every_wish_about_a_plan_reaches_later_plans_and_the_work(cli):
    cli.server.script("Tidy up", *[submit(task("work"))] * 3)
    cli("chat", "Tidy up")
    for wish in ("Leave the logo alone.", "Use fewer tasks."):
        cli("replan", wish)
    assert "Leave the logo alone." in json.dumps(cli.server.requests[-1])
    cli.server.forget()
    cli.script("work", FINISH)
    cli("approve", "root")
    cli("run")
    assert "Leave the logo alone." in json.dumps(cli.server.requests[-1])
