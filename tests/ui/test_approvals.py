from PySide6.QtWidgets import QAbstractButton, QApplication

from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from tests.support.harness import FINISH, shell, task, write
from tests.support.scripted_server import call, say


def test_a_plan_shows_every_contract_and_is_approved_by_keyboard(person, cli):
    cli.script("a", FINISH)
    cli.load(task("a", writes=["src/**"], protect=["tests/**"], checks=["true"]), checks=["test -d ."])
    person.open(cli.folder).go("Approvals")
    person.sees("Do a.", "src/**", "tests/**", "$ true", "$ test -d .")
    person.control("Approve")
    person.press("Ctrl+Return")
    person.until(lambda: cli.json("status")["state"] == "done")
    person.click("Decided")
    person.row("Requests", "Plan: Improve things", "approved")


def test_commands_are_shown_whole_and_allowed_saved_or_denied(person, cli):
    sly = "echo safe <!-- x --> \u202e; rm -r data"
    turns = [shell("echo one", network=True), shell("echo one more", network=True), shell(sly, network=True)]
    cli.script("work", *turns, FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.click("Review")
    person.sees(
        "“Work” asks to run a command with network access", "Allow network for commands that start with “echo one”"
    )
    person.click("Allow for this project")

    person.sees("echo safe <!-- x --> ‹U+202E›; rm -r data")
    assert "Allow for this project" not in person.screen()
    person.type("If you deny it, tell the agent why", "Leave the data")
    person.click("Deny")
    person.until(lambda: cli.json("status")["state"] == "done")
    assert "one more" in cli.heard("work")[1] and "Leave the data" in cli.heard("work")[2]

    person.click("Rules")
    person.click("Add a rule")
    person.type("Commands that start with", "git push")
    person.select("What to do", "Deny it")
    person.click("Save")
    person.sees("Deny commands that start with “git push”")
    person.click("Remove: Allow network for commands that start with “echo one”")
    person.stops_seeing("echo one")


def test_a_question_is_answered_while_the_rest_goes_on(person, cli):
    cli.script("asking", call("ask", question="Should drafts be exported?"), FINISH)
    cli.script("other", FINISH)
    cli.load(task("asking", writes=["a"]), task("other", writes=["b"]))
    person.open(cli.folder).click("Approve")
    person.row("Tasks", "Asking", "needs you")
    person.row("Tasks", "Other", "no changes")
    person.click("Answer")
    person.click("Send the answer")
    person.sees("The answer is empty")
    person.type("Your answer", "Only final ones")
    person.click("Send the answer")
    person.until(lambda: cli.json("status")["state"] == "done")
    assert cli.heard("asking") == ["Only final ones"]


def test_a_request_that_takes_the_place_of_another_cannot_be_decided_at_once(person, cli, monkeypatch):
    monkeypatch.setattr("banyan_desktop.ui.approvals.page.SETTLE_MILLISECONDS", 600_000)
    cli.load(task("a"), goal="First")
    cli.load(task("b"), goal="Second")
    person.open(cli.folder).go("Approvals")
    person.sees("Do a.")
    person.click("Deny")
    person.sees("Do b.")
    assert not [one for one in person.showing(QAbstractButton) if one.accessibleName() == "Deny" and one.isEnabled()]
    assert not person.inside.commands["approve"].isEnabled()


def test_a_missing_sandbox_is_said_everywhere_it_matters(person, cli, monkeypatch):
    monkeypatch.setattr(Sandbox, "probe", lambda *_: Sandbox("none", "Install bubblewrap."))
    cli.script("work", shell("ls"))
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.click("Review")
    person.sees("There is no sandbox. It can touch anything you can.")
    person.click("No sandbox")
    person.sees("Install bubblewrap.")
    person.enter("Set-up command", "npm ci")
    person.until(lambda: SettingsFile(cli.home).load().setup_commands == {str(cli.folder): "npm ci"})


def test_a_long_line_wraps_to_the_window_and_is_copied_whole(person, cli):
    prose = " ".join(f"word{number}" for number in range(120))
    cli.act(write("letter.md", f"Dear reader,\n{prose}\n{'字' * 90}\nYours\n"), FINISH)
    person.open(cli.folder).go("Approvals")
    person.pick("Difference", "word119")
    wide = person.rows("Difference")
    person.window.resize(1024, 640)
    person.until(lambda: len(person.rows("Difference")) > len(wide))
    person.sees("Yours")
    for rows in (wide, person.rows("Difference")):
        assert "".join(row[1:] for row in rows if "word" in row) == prose
        assert all(row.startswith("+word") for row in rows if "word" in row)
    person.press("Ctrl+C")
    assert QApplication.clipboard().text() == prose
    person.click("Comment on the line")
    person.sees("letter.md, line 2")


def test_the_window_lists_and_counts_what_any_task_waits_for(person, cli):
    cli.script("inner", shell("echo deep", network=True))
    cli.script("asking", call("ask", question="Which one?"))
    cli.start({"id": "lead", "title": "Lead", "tasks": [task("inner", writes=["a"])]}, task("asking", writes=["b"]))
    person.open(cli.folder).row("Pages", "Approvals", "2")
    person.go("Approvals")
    person.row("Requests", "echo deep")
    person.row("Requests", "Which one?")
    cli("cancel", "asking")
    person.row("Pages", "Approvals", "1")


def test_the_key_that_submits_approves_nothing_beside_a_reason_to_deny_and_an_answer_is_kept(person, cli):
    cli.script("a", shell("echo sent", network=True))
    cli.script("b", call("ask", question="Which colour?"))
    cli.start(task("a", writes=["a"]), task("b", writes=["b"]))
    person.open(cli.folder).go("Approvals")
    person.counts("Requests", 2)
    person.pick("Requests", "Which colour")
    person.type("Your answer", "A long answer")
    person.pick("Requests", "echo sent")
    person.control("Allow once")
    person.type("If you deny it, tell the agent why", "Never upload that")
    person.press("Ctrl+Return")
    person.until(lambda: any("reason to deny" in one for one in person.notices))
    person.pick("Requests", "Which colour")
    person.until(lambda: person.control("Your answer").value == "A long answer")
    assert len(cli.json("inbox")) == 2


def test_a_plan_shows_its_present_cap_and_a_decided_merge_no_later_change(person, cli):
    cli.talk(write("first.txt", "1"))
    cli("recovery", "merge")
    cli.script("work", write("second.txt", "2"), say("Done."))
    cli.say("More.", "-c")
    cli.load(task("a"), budget={"usd": 2})
    person.open(cli.folder).go("Approvals")
    person.pick("Requests", "Improve things")
    person.sees("$2.00")
    cli("budget", "root", "--usd", "200")
    person.sees("$200.00")
    person.click("Decided")
    person.sees("Merged ")
    person.stops_seeing("Loading…")
    assert "second.txt" not in person.screen()
