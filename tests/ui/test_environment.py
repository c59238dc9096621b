import socket

from tests.kernel.checks.test_checks import SUITE, TESTS
from tests.support.harness import FINISH, put, repository, shell, skip_without, submit, task, write
from tests.support.registry import Registry
from tests.support.scripted_server import call


def test_the_approval_shows_the_trial_and_one_click_mends_what_could_never_pass(person, cli, server):
    with socket.create_server(("127.0.0.1", 0)) as database:
        port = database.getsockname()[1]
        repository(cli.folder, {"thing.py": "KEPT = 1\n", "test_thing.py": TESTS})
        server.script("Add a file", submit(task("work", checks=[f"echo > /dev/tcp/127.0.0.1/{port}"]), checks=[SUITE]))
        cli.script("work", write("a", ""), call("finish", summary="Made a.", left_undone=["The docs"]))
        person.open(cli.folder).sees("What should be done")
        person.state_goal("Add a file")
        person.sees("Toolchain: Python", "1 test is already red", f"needs port {port}")
        person.go("Approvals")
        person.sees("1 test is already red", f"needs port {port}")
        person.click("Allow it")
        person.sees("looks at nothing in the project")
        person.stops_seeing("needs port")
        person.click("Approve")
        person.pick("Requests", "Merge: Add a file")
        person.sees("still fails: test_always_red", "left undone: The docs", "Work: Made a.")


def test_a_fault_and_a_wider_scope_are_decided_in_the_queue(person, cli, tmp_path):
    put(tmp_path, {"user/rows.csv": ""})
    cli.script("work", call("request_scope", paths=["b"], reason="It lists a."), write("b", ""), FINISH)
    cli.start(task("work", writes=["/a"], checks=["cat ~/rows.csv"]))
    person.open(cli.folder).go("Approvals")
    person.sees("Also change b", "It lists a.")
    person.click("Approve")
    person.sees("which the sandbox hides", "cost no attempt")
    person.click("Allow it")
    person.row("Requests", "Merge: Improve things", "nothing broke")


def test_a_conflict_offers_to_bring_the_result_up_to_date(person, cli, server):
    repository(cli.folder, {"f": "start\n"})
    cli.act(write("f", "agent\n"), FINISH, checks=["grep agent f"])
    put(cli.folder, {"f": "mine\n"})
    server.script("The user edited f", write("f", "mine\nagent\n"), FINISH)
    person.open(cli.folder).go("Approvals")
    person.click("Merge")
    person.sees("Nothing was changed", "an agent resolves the conflict", "write conflict markers")
    person.click("Go on")
    person.sees("Resolve the conflict with your edits to f")
    person.click("Merge")
    person.sees("Merged into my project")
    assert (cli.folder / "f").read_text() == "mine\nagent\n"


def test_packages_are_asked_for_once_and_offered_after_the_merge(person, cli, tmp_path):
    skip_without("npm")
    with Registry() as registry:
        put(tmp_path, {"user/.npmrc": f"registry={registry.url}/\naudit=false\nupdate-notifier=false\n"})
        put(cli.folder, {"package.json": "{}"})
        cli.script("work", shell("npm install first", network=True), FINISH)
        cli.start(task("work"))
        person.open(cli.folder).go("Approvals")
        person.sees("asks to install packages", f"127.0.0.1:{registry.port}")
        person.click("Allow once")
        person.click("Merge")
        person.go("Work")
        person.sees("The dependencies changed", "$ npm install")
        person.click("Install them")
        person.sees("The dependencies are installed")
    assert (cli.folder / "node_modules/first").is_dir()
    person.stops_seeing("Install them")


def test_instructions_are_asked_about_before_the_planner_starts(person, cli, server):
    put(cli.folder, {"AGENTS.md": "Always use tabs."})
    server.script("Tidy", submit(task("work")))
    person.open(cli.folder).sees("What should be done")
    person.state_goal("Tidy")
    person.sees("Needs you", "Trust the set-up of")
    assert not server.requests
    person.click("Review")
    person.click("Trust")
    person.row("Requests", "Plan: Tidy")
    assert "Always use tabs." in str(server.requests[0])


def test_what_a_project_is_given_is_set_in_settings(person, cli, tmp_path):
    put(tmp_path, {"user/data sets/a": ""})
    person.open(cli.folder).go("Settings", "Running")
    person.enter("This project may also read", "'~/data sets'")
    person.enter("Local ports that it may reach", "5432, 6379")
    person.enter("Domains that it may reach", "api.example.com")
    wanted = {"read": [str(tmp_path / "user/data sets")], "ports": [5432, 6379], "domains": ["api.example.com"]}
    person.until(lambda: wanted.items() <= cli.json("project").items())
    person.enter("Local ports that it may reach", "80")
    person.sees("no port that can be given")
