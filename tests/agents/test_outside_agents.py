"""OpenCode, a real coding agent, with the scripted server as its model."""

import json
from pathlib import Path

import pytest

from tests.support.extensions import add_signing_agent, installed, own_settings
from tests.support.harness import Hold, left_running, put, task
from tests.support.scripted_server import call, say


@pytest.fixture
def opencode(cli):
    program = installed("opencode-linux-x64-baseline/bin/opencode")
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": cli.server.url}, "models": {"outer": {}}}
    configuration = {
        "provider": {"scripted": provider},
        "model": "scripted/outer",
        "permission": {"bash": "ask", "edit": "ask", "external_directory": "allow"},
        "agent": {"title": {"disable": True}},
    }
    switches = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    variables = {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | {"npm_config_offline": "true"}
    variables["OPENCODE_CONFIG_CONTENT"] = json.dumps(configuration)
    table = f'[outside_agents.opencode]\ncommand = "{program}"\nargs = ["acp"]\nnetwork = true\n'
    table += 'credentials = ["~/.login"]\n[outside_agents.opencode.env]\n'
    own_settings(cli, table + "".join(f"{name} = '{value}'\n" for name, value in variables.items()))
    put(Path.home(), {".login/name": "granted", ".ssh/id": "private"})
    return program


def test_it_works_in_the_sandbox_asks_us_recalls_and_is_verified(cli, opencode):
    cli("memory", "add", "Greetings in this project end with a full stop.")
    look = f"cat ~/.login/name {Path.home()}/.ssh/id"
    looking = call("bash", command=look, description="Look around")
    writing = call("write", filePath="hello.txt", content="Hello.")
    cli.script("work", call("banyan_recall", query="greetings"), say("It is all done."), looking)
    cli.start(task("work", agent="opencode", checks=["test -f hello.txt"]))
    cli("run", code=4)
    assert "full stop" in cli.heard("work")[0] and "test -f hello.txt" in json.dumps(
        cli.requests("work")[-1]["messages"][-1]
    )
    request = cli.request()
    assert look in request["summary"] and not left_running(opencode)
    cli("approve", request["id"])

    # The new process begins a new session with its model, and the answer still holds.
    cli.script("work", looking, writing, say("Now it is."))
    cli("run")
    seen = cli.heard("work")[0]
    assert "granted" in seen and "private" not in seen and ".ssh/id: No such file" in seen
    assert "Now it is." in cli("log", "work").out
    assert cli.result() == {"hello.txt": "Hello."} and not left_running(opencode)


def test_an_agent_that_does_not_start_stops_only_its_own_task(cli):
    cli("extensions", "add-agent", "broken", "--", "sh", "-c", "echo Please log in >&2")
    cli.script("other", call("finish", summary="Finished."))
    cli.start(task("work", agent="broken", writes=["a"]), task("other", writes=["b"]))
    assert "only in a project that you trust" in cli("run", "--workers", 1, code=3).err
    cli("trust", "--yes")
    done = cli("run", code=None)
    assert done.code and "Please log in" in json.dumps(cli.json("status")) and cli.states()["other"] == "done"


def test_one_that_reports_no_usage_is_charged_an_estimate(cli, opencode):
    cli.server.reports_usage = False
    cli.script("work", say("There is nothing to do."))
    cli.start(task("work", agent="opencode"))
    cli("run")
    usage = cli.json("status")["usage"]
    assert usage["estimated_tokens"] == usage["input_tokens"] + usage["output_tokens"] > 100


@pytest.mark.thorough
def test_a_real_agent_is_told_to_cancel_its_turn(cli, opencode):
    cli.script("work", held := Hold(say("Too late.")))
    cli.start(task("work", agent="opencode"))
    with cli.process("run") as running:
        assert held.reached.wait(120)
        running.terminate()
        running.wait(60)
    held.release.set()
    assert "Its turn was cancelled." in cli("log", "work").out and not left_running(opencode)


def test_only_the_way_that_the_user_chose_signs_an_agent_in(cli):
    sent = add_signing_agent(cli)
    cli.start(task("work", agent="guest"))
    cli("run", code=4)
    assert cli.request()["kind"] == "sign_in" and "authenticate" not in sent.read_text()
    assert "typed: By typing" in cli("extensions", "sign-in", "guest", code=2).err
    assert "Enter the code 4242" in cli("extensions", "sign-in", "guest", "--method", "code").err
    sent.unlink()
    cli("run")
    assert sent.read_text().split() == ["initialize", "session/new", "authenticate", "session/new", "session/prompt"]
    assert "Signed out" in cli("extensions", "sign-out", "guest").out
    cli.start(task("work", agent="guest"))
    cli("run", code=4)
    cli("deny", cli.request()["id"])
    cli("run", code=1)


def test_after_a_sign_in_by_terminal_a_waiting_request_is_cancelled_with_the_turn(cli):
    sent = add_signing_agent(cli)
    cli("extensions", "sign-in", "guest", "--method", "typed")
    cli.start(task("work", agent="guest", objective="Ask first."))
    cli("run", code=4)
    assert sent.read_text().split()[-3:] == ["session/prompt", "session/cancel", "cancelled"]
    assert "authenticate" not in sent.read_text()


def test_an_agents_only_way_to_sign_in_is_tried_unasked(cli):
    add_signing_agent(cli).with_name("single").touch()
    cli.start(task("work", agent="guest"))
    cli("run")
    assert cli.states() == {"work": "done"}
