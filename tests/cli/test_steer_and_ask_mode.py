import json

from tests.support.harness import FINISH, task, write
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
