import json

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from banyan_desktop.app.runtime import schedule_loop
from tests.support.forge import ADDRESS, GITHUB
from tests.support.harness import FINISH, put, shell, sql, task, write
from tests.support.scripted_server import call

CHECK = 'test "$(head -1 a.txt)" = new'


def test_a_starter_becomes_a_schedule_that_runs_by_itself_and_shows_its_history(person, cli, forge, monkeypatch):
    monkeypatch.setattr(schedule_loop, "TICK_SECONDS", 0.2)
    monkeypatch.setattr("banyan_desktop.app.schedules.clock._SOON_SECONDS", 0)
    forge.answer(gh=GITHUB)
    cli.server.script("Update the dependencies", call("submit_plan", goal="Up", tasks=[task("work", checks=[CHECK])]))
    cli.script("work", write("a.txt", "new\n"), FINISH)
    person.open(cli.folder).go("Schedules")
    summaries = []
    person.inside.session.summed_up.connect(summaries.append)
    person.click("Set up: Update dependencies")
    person.select("When", "Every Monday")
    person.type("At", "25:00")
    person.sees("“25:00” is not a time of day")
    person.type("At", "7.30 pm")
    person.sees("Next: Mon ", ", 19:30; Mon ")
    person.type("Tokens a run", "400k")
    person.click("Push verified work to its branch, and open a pull request with gh, glab or tea")
    person.click("Save")
    person.sees("At 19:30 on Monday", "At most 400,000 tokens a run", "It has not run yet")

    sql(cli.home, "UPDATE schedules SET since = 0")
    person.sees("Verified · ", "published")
    assert person.until(lambda: summaries)[0].body == "Update dependencies: Verified"
    assert forge.files("banyan/update-dependencies")["a.txt"] == "new\n"
    person.click("Pause")
    person.row("Schedules", "Paused")
    person.click("Open")
    person.sees("The pull request is open", "lint failed")


def test_a_plan_file_is_scheduled_changed_run_and_removed(person, cli, tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps({"goal": "Look around", "tasks": [task("work", checks=["true"])]}))
    cli.script("work", FINISH)
    person.open(cli.folder).menu("New schedule")
    person.type("Name", "<b>Look</b>")
    person.click("Use a plan file instead…")
    person.choose_file(tmp_path / "plan.json")
    person.sees("Saving approves its 1 task", "$ true")
    person.click("Save")
    person.click("Change…")
    person.select("When", "By a cron expression")
    person.type("Cron expression", "*/20 9-17 * * *")
    person.click("Save")
    person.sees("Every 20th minute")
    person.click("Run now")
    person.sees("Nothing to do · ", "<b>Look</b>")
    person.click("Remove")
    person.until(lambda: person.front is not person.window)
    person.click("Remove")
    person.sees("A goal of my own…")


def test_an_issue_goes_to_a_pull_request_and_its_review_is_followed_up(person, cli, forge):
    forge.answer(gh=GITHUB)
    cli.server.script("is in a pull request", shell("echo more >> a.txt"), FINISH)
    cli.script("work", write("a.txt", "new\n"), FINISH)
    cli.server.script("Resolve the issue", call("submit_plan", goal="Fix", tasks=[task("work", checks=[CHECK])]))
    person.open(cli.folder).state_goal(f"{ADDRESS}/issues/5")
    person.sees("Resolve the issue “Prices are wrong”")
    person.click("Approve")
    person.click("Review")
    person.click("Pull request")
    person.click("Push")
    person.click("Show")
    person.sees("lint failed", "reviewer: Update the tests")
    person.click("Have an agent follow up")
    person.sees("Your folder is unchanged until you merge")
    person.menu("Open a pull request")
    person.click("Push")
    person.sees("The pull request is open")
    assert forge.files(forge.branches()[0])["a.txt"] == "new\nmore\n"


def test_with_no_tool_for_pull_requests_it_gives_the_address_and_the_text(person, cli, forge, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)
    put(cli.folder, {"__pycache__/a.pyc": ""})
    cli.script("work", write("a.txt", "new\n"), call("finish", summary="Changed __init__ too."))
    cli.start(task("work", checks=[CHECK]), goal="Say the new thing, " + "at length " * 8)
    cli("run")
    person.open(cli.folder).go("Approvals")
    person.click("Pull request")
    assert person.control("Commit message").value == "Work\n\n- Work: Changed __init__ too."
    person.type("Commit message", "Say it anew")
    person.click("Push")
    person.click("Show")
    person.sees(f"{ADDRESS}/compare/")
    assert "your own work" not in person.screen() and forge.log(forge.branches()[0]) == ["Say it anew", "Start"]
    person.click("Open it in the browser")
    assert QApplication.clipboard().text().startswith(f"{ADDRESS}/compare/")
    person.click("Copy its text")
    person.until(lambda: QApplication.clipboard().text().startswith("# Say it anew\n"))


def test_the_timer_is_switched_on(person, cli, tmp_path, monkeypatch):
    put(tmp_path, {"bin/systemctl": f'#!/bin/sh\necho "$@" >> {tmp_path}/asked', "asked": ""})
    (tmp_path / "bin/systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    person.open(cli.folder).go("Schedules")
    person.sees("Standing work")
    person.click("Also while Banyan is closed")
    person.until(lambda: "enable" in (tmp_path / "asked").read_text())
    assert "schedule" in next((tmp_path / "config/systemd/user").glob("*.service")).read_text()
