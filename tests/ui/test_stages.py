import json
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from banyan_desktop.ui.menus import ACTIONS
from banyan_desktop.ui.widgets.icons import glyph_font
from tests.support.deep_run import CLEAN, FIXED_ADD, GOAL, LABEL, by_part, cast, deep, finding, found, in_turn
from tests.support.harness import FINISH, put, repository, shell, submit, task, write
from tests.support.scripted_server import call, first_user_message, status


@pytest.mark.slow
def test_a_deep_goal_from_its_question_to_its_merge(person, cli):
    deep(cli)
    person.open(cli.folder)
    person.enter("Message", f"/grow {GOAL}")
    person.click("Answer")
    person.click("Adding and subtracting")
    person.click("Send the answer")
    person.sees("Why this plan", "It proves the arithmetic first.", "Effort: deep")
    person.go("Work")
    person.pick("Tasks", "Research", "done")
    person.sees("The calculator only prints.", "Why this plan")
    person.menu("Approve the plan")
    person.sees("3 findings: 1 fixed, 1 false, 1 reverted", "Verified")
    _, index = person.row("Tasks", "Subtract", "attempt 2")
    assert index.parent().parent().parent().data() == "Deliver"
    person.row("Tasks", "Findings in label.py", "not fixed")
    person.sees("Call it add.")
    person.menu("Export the run")
    person.sees("Exported to")

    person.click("Review")
    person.sees("without this change", "review panel of", "whose fix was reverted")
    person.pick("Changed files", "label.py")
    person.row("Difference", "Finding (medium): The sign belongs to the caller")
    person.click("See the findings")
    person.sees("3 - 2 is 1.", "Problems that were there before")
    person.click("Close")
    person.closes_dialog()
    person.click("Merge")
    person.sees("Merged into")
    assert [(cli.folder / name).read_text() for name in ("add.py", "label.py")] == [FIXED_ADD, LABEL]


def test_the_proposed_effort_is_changed_beside_its_cost(person, cli):
    cast(cli, planner=submit(task("a", checks=["true"]), effort="standard"))
    cli("chat", GOAL)
    person.open(cli.folder)
    person.sees("Effort: standard, roughly")
    person.click("Change the effort")
    person.sees("Only its checks judge the work. Roughly 17k tokens.")
    person.click("Deep")
    person.click("Save")
    person.sees("Effort: deep", "Approving begins the research")


def test_a_result_is_commented_on_opened_and_sent_back(person, cli, tmp_path):
    text = "".join(f"line {number}\n" for number in range(40))
    repository(cli.folder, {"old name.txt": text, "logo.png": b"\0\1"})
    first = in_turn(write("a.py", "x = 1\ny = 2\n"), shell("mv old* new.txt; printf '\\0\\1\\2' > logo.png"), FINISH)
    cast(cli, executor=by_part(first, comments=in_turn(write("a.py", "x = 1\nyear = 2\n"), FINISH)))
    cli.start(task("a", checks=["test -f a.py"]))
    cli("run")
    opened, editor = tmp_path / "opened", tmp_path / "editor.py"
    editor.write_text(f"import json, sys; print(json.dumps(sys.argv[1:]), file=open({str(opened)!r}, 'w'))")
    person.open(cli.folder)
    person.go("Settings", "Desktop")
    person.enter("Editor", f"{sys.executable} {editor} {{file}} {{line}}")
    person.go("Approvals")
    person.pick("Changed files", "new.txt", "renamed")
    person.sees("Renamed from old name.txt.")
    person.counts("Changed files", 3)
    person.pick("Changed files", "logo.png", "binary")
    person.sees("2 bytes before, 3 bytes now.")

    person.pick("Changed files", "a.py")
    person.pick("Difference", "y = 2")
    person.click("Open in your editor")
    copy, line = json.loads(person.until(lambda: opened.exists() and opened.read_text()))
    assert ((tmp_path / copy).read_text(), line) == ("x = 1\ny = 2\n", "2")
    QTest.keyClick(person.control("Difference"), Qt.Key.Key_Return)
    person.type("Your comment", "Spell <b>it</b> out.")
    person.click("Save")
    person.sees("Your comment: Spell <b>it</b> out.")
    person.click("Commit message and pull request")
    person.click("Copy the pull request")
    person.sees("## Checks")
    assert "`test -f a.py`" in QApplication.clipboard().text()
    person.click("Close")
    person.closes_dialog()
    person.click("Ask for changes")
    person.sees("a.py:2  Spell")
    person.click("Send")
    person.row("Difference", "year = 2")
    assert "Spell <b>it</b> out." in first_user_message(cli.server.requests[-1])


def test_a_review_shows_who_was_not_run(person, cli):
    repository(cli.folder, {"a.py": "x = 1\n"})
    wrong = found(finding("a.py", "x = 2", "The value changed", line=1))
    cast(cli, review=by_part(CLEAN, Correctness=wrong, Security=status(400, "Overloaded")))
    person.open(cli.folder)
    person.menu("Review the pending changes")
    person.sees("There are no changes to review.")
    put(cli.folder, {"a.py": "x = 2\n", "auth.py": "y = 1\n"})
    person.enter("Message", "/review")
    person.sees("1 finding: open", "Not ready", "not run: Security", "Not run: Security", "The value changed")
    person.row("Tasks", "Security", "not run")


def test_a_project_is_learnt_and_a_fault_debugged_from_the_menu(person, cli):
    deep(cli).update(
        suspect=call("report", hypotheses=["The cache is stale."]),
        probe=call("report", verdict="confirmed", evidence="It fails with a warm cache."),
        planner=submit(task("label")),
    )
    person.open(cli.folder)
    person.menu("Learn the project")
    person.sees("4 of 4 reported", "The calculator only prints.")
    person.menu("Debug by hypotheses")
    person.click("Start")
    person.sees("Say what you want done")
    person.type("What goes wrong", "Totals are off")
    person.click("Start")
    person.closes_dialog()
    person.sees("Plan ready: 1 task")
    person.pick("Tasks", "Test the hypotheses", "done")
    person.sees("It fails with a warm cache.")


def test_review_mode_calls_the_panel(person, cli):
    put(repository(cli.folder, {"a.py": "x = 1\n"}), {"a.py": "x = 2\n"})
    cli.script("work", call("review_panel"))
    cast(cli, review=found(finding("a.py", "x = 2", "The value changed", line=1)))
    person.open(cli.folder)
    person.menu("New conversation")
    person.menu("Only review")
    person.enter("Message", "Do work.")
    person.sees("Review the uncommitted changes", "Finished", "The value changed")


def test_every_action_has_an_icon_that_exists(qapp):
    names = {one.icon for one in ACTIONS if one.icon}
    assert all(glyph_font(name, 12)[1] for name in names)
