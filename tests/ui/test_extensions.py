import json

from banyan_desktop.settings.config import SettingsFile
from tests.support.extensions import FAULTY, hook, written
from tests.support.harness import FINISH, Hold, left_running, put, task, write
from tests.support.scripted_server import call

SUPPLIED = {
    ".banyan/config.toml": "workers = 2\nsandbox = false\n" + hook("task_end", "make <b>lint</b>"),
    ".mcp.json": json.dumps({"mcpServers": {"tracker": {"command": "npx", "args": ["tracker-mcp"]}}}),
    "AGENTS.md": "Keep functions short.",
    ".claude/skills/release/SKILL.md": written(description="How to cut a release"),
}


def test_a_project_is_trusted_in_approvals_and_revoked_in_settings(person, cli):
    put(cli.folder, SUPPLIED)
    person.open(cli.folder).go("Approvals")
    person.sees("Trust the set-up of “my project”?", "$ make <b>lint</b>", "$ npx tracker-mcp", "How to cut a release")
    person.click("Trust")
    person.go("Settings", "This project")
    person.click("Where each setting comes from")
    person.sees("“my project” is trusted", "workers = 2", "from the project", "line 2: a project cannot set “sandbox”")
    person.click("Stop trusting")
    person.sees("“my project” is not trusted", "NOT IN USE", "from the default")
    person.stops_seeing("from the project")
    assert not cli.json("inbox")


def test_servers_and_outside_agents_are_added_tried_and_removed(person, cli, mark):
    person.open(cli.folder).go("Settings", "Extensions")
    person.click("Paste JSON…")
    person.type("The mcpServers JSON of another tool", "{")
    person.click("Add")
    person.sees("line 1")
    pasted = {"mcpServers": {"many": {"command": FAULTY[0], "args": [FAULTY[1], mark]}}}
    person.type("The mcpServers JSON of another tool", json.dumps(pasted))
    person.click("Add")
    person.click("Test many")
    person.sees("It works: 305 tools")
    assert not left_running(mark)

    person.click("Add a server…")
    person.type("Name", "missing")
    person.type("Command or address", "no-such-program --flag")
    person.click("Add")
    person.click("Test missing")
    person.sees("The server “missing” failed", "no-such-program")
    person.click("Remove missing")
    person.click("Remove")
    person.click("Add an agent…")
    person.type("Name", "helper")
    person.type("Command", "helper acp")
    person.sees("cannot cap what it spends")
    person.click("Add")
    person.sees("helper acp")
    assert list(SettingsFile(cli.home).load().mcp_servers) == ["many"]


def test_a_task_is_given_to_another_agent_in_the_plan(person, cli):
    put(cli.home, {"agents/poet.md": written("Rhyme.", description="Writes verse")})
    cli.load(task("work"))
    person.open(cli.folder).pick("Tasks", "Work")
    person.click("Edit")
    person.select("Done by", "poet")
    person.sees("Done by")
    person.click("Save")
    person.closes_dialog()
    person.sees("Done by", "poet")


def test_an_overlap_shows_while_the_goal_still_runs(person, cli):
    cli.script("first", write("shared.txt", "one"), FINISH)
    cli.start(task("first"), goal="The first goal")
    cli("run")
    cli.script("second", write("shared.txt", "two"), held := Hold())
    cli.load(task("second"), goal="The second goal")
    person.open(cli.folder).click("Approve")
    person.sees("The first goal”", "shared.txt", "Show it")
    held.release.set()


def test_a_changed_guard_pauses_the_goal_until_it_is_trusted(person, cli):
    put(
        cli.folder,
        {".banyan/config.toml": "autonomy = 'ask'\n" + hook("before_tool", "sh guard.sh"), "guard.sh": "true"},
    )
    cli("trust", "--yes")
    put(cli.folder, {".banyan/config.toml": hook("before_tool", "sh guard.sh"), "guard.sh": "true # A comment"})
    cli.script("work", FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.sees("Work waits, because the hook “sh guard.sh”")
    person.go("Approvals")
    person.sees("No agent works in this project", "Removes autonomy = ask", "Not now")
    person.click("Trust")
    person.sees("Nothing needs you")
    person.go("Work")
    person.click("Resume")
    person.until(lambda: cli.states() == {"work": "done"})


def test_a_goal_that_waited_for_trust_in_an_earlier_process_goes_on_once_it_is_given(person, cli):
    put(cli.folder, {"AGENTS.md": "Keep functions short."})
    cli.server.always("", call("submit_plan", goal="Tidy up", tasks=[task("work")]))
    cli("chat", "Tidy up", code=4)
    person.open(cli.folder).go("Approvals")
    person.click("Trust")
    person.until(lambda: cli.json("status")["state"] == "awaiting_approval")
