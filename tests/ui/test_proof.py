"""Grades, evidence and uncovered parts, through the window."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.state.evidence import Gap
from tests.support.deep_run import ACCEPT, CLEAN, in_turn, role_of
from tests.support.harness import FINISH, meeting, put, task, write
from tests.support.paging import FIXED, NEW_TEST, SUITE, TESTS, make_project
from tests.support.scripted_server import first_user_message, say

MORE = "def label(page):\n    return f'<b>Page {page}</b>'\n\n\n" + FIXED
LABEL_TEST = """
    def test_label(self):
        from paging import label
        self.assertEqual(label(2), "<b>Page 2</b>")
"""


def finish_with_gaps(cli):
    """Runs a goal that is proven, apart from one function and one document."""
    make_project(cli, is_red=True)
    cli.act([write("paging.py", MORE), write("notes.md", "Pages have labels.\n")], FINISH, checks=[SUITE])


def replace_gaps(gaps):
    store = Banyan().store
    (root,) = store.tasks("parent_id IS NULL")
    evidence = replace(root.evidence, uncovered=gaps, parts=len(gaps))
    store.database.update("tasks", root.id, **evidence.stored())


def answer_by_brief(cli, turns):
    def answer(body):
        if role_of(body) in ("sceptic", "review"):
            return ACCEPT if role_of(body) == "sceptic" else CLEAN
        turn = next(turn for words, turn in turns.items() if words in first_user_message(body))(body)
        return turn(body) if callable(turn) else turn

    cli.server.always("", answer)


def test_weak_checks_stand_out_and_only_proven_work_is_called_verified(person, cli):
    for key in "abc":
        cli.script(key, write(f"{key}.txt", "Hello\n"), FINISH)
    proven, checked = task("a", checks=["grep -q Hello a.txt"]), task("b", checks=["test -f b.txt", "true"])
    cli.load(proven, checked, task("c"))
    person.open(cli.folder).sees("2 weak checks", "cannot prove the work")
    person.go("Approvals")
    person.sees("2 weak checks", "“grep -q Hello a.txt” fails")
    assert "“test -f b.txt”" not in person.screen() and person.screen().count("cannot prove the work") == 2
    person.click("Approve")
    person.row("Requests", "Merge: Improve things")
    person.go("Work")
    person.row("Tasks", "A, verified")
    person.row("Tasks", "C, not checked")
    person.pick("Tasks", "B, nothing broke")
    person.sees("Nothing broke", "“test -f b.txt”", "3 of 3 done")


@pytest.mark.parametrize("checks, grade", [(["test -f a.py"], "Nothing broke"), ([], "Not checked")])
def test_an_unproven_result_is_nowhere_called_verified(person, cli, checks, grade):
    news = Banyan().follow_announcements()
    cli.act(write("a.py", "x = 1\n"), FINISH, checks=checks)
    (told,) = news.current(seen=False)
    assert grade.lower() in told.title and told.body.startswith("Improve things. ")
    person.open(cli.folder).sees(grade, "a.py:1")
    assert "verified" not in person.screen().lower()
    person.click("Review")
    person.row("Requests", "Merge: Improve things", grade.lower())
    person.sees(grade, "Not covered: No check is known")
    assert "verified" not in person.screen().lower()


def test_a_gap_is_marked_in_the_difference_and_a_test_is_asked_for_by_keyboard(person, cli, server):
    finish_with_gaps(cli)
    server.script("No check notices", write("test_paging.py", TESTS + NEW_TEST + LABEL_TEST), FINISH)
    person.open(cli.folder).sees("Verified", "1 test failed without this change", "2 of 3 changed parts", "paging.py:1")
    person.row("Tasks", "Final result", "verified", "2 not covered")
    person.tab("Changes")
    person.pick("Changed files", "paging.py", "1 not covered")
    person.row("Difference", "Ask for a test")
    person.click("Review")
    person.pick("Changed files", "notes.md")
    person.row("Difference", "Not covered:")
    person.until(lambda: not any("Ask for a test" in line for line in person.rows("Difference")))
    person.click("Next uncovered part")
    person.click("Next uncovered part")
    view, index = person.row("Difference", "Ask for a test")
    person.until(lambda: view.currentIndex().row() == index.row())
    person.sees("<b>Page {page}</b>")
    person.press("Return")
    person.sees("Asked for tests of 1 part")
    person.sees("2 tests failed without this change")
    asked = first_user_message(server.requests[-1])
    assert "paging.py, from line 1" in asked and "notes.md, from line" not in asked


def test_a_thousand_gaps_are_shown_and_a_double_click_asks_once(person, cli, server):
    cli.act(write("a.py", "x = 1\n" * 1000), FINISH, checks=["grep -q x a.py"])
    replace_gaps([Gap("a.py", line, "<i>Why</i>", is_tried=line > 1) for line in range(1, 1001)])
    server.script("No check notices", FINISH)
    person.open(cli.folder).sees("And 995 more", "Ask for the first 200 tests", "Not tried: <i>Why</i>")
    person.click("Review")
    person.row("Changed files", "a.py", "999 not covered, 1 not tried")
    person.row("Difference", "Not tried")
    person.click("Next uncovered part")
    view, index = person.row("Difference", "Ask for a test")
    person.until(lambda: view.currentIndex().row() == index.row() and view.visualRect(index).isValid())
    assert sum("Ask for a test" in line for line in person.rows("Difference")) == 1000
    middle = view.visualRect(index).center().y()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(5, middle))
    assert cli.json("status")["state"] == "done" and not person.notices
    for click in (QTest.mouseClick, QTest.mouseDClick, QTest.mouseClick):
        click(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(100, view.visualRect(index).center().y()))
    person.sees("Asked for tests of 1 part")
    assert len(person.notices) == 1


def test_all_tests_are_asked_for_at_once_but_not_for_tests_or_documents(person, cli, server):
    finish_with_gaps(cli)
    places = [("notes.md", 1), ("paging.py", 2), ("paging.py", 5), ("test_paging.py", 1)]
    replace_gaps([Gap(path, line, "Why.") for path, line in places])
    server.script("No check notices", FINISH)
    person.open(cli.folder).click("Ask for all 2 tests")
    person.sees("Asked for tests of 2 parts")
    person.row("Tasks", "Add tests for paging.py")


def test_a_merged_result_keeps_its_marks_but_offers_no_test(person, cli):
    finish_with_gaps(cli)
    cli("recovery", "merge")
    person.open(cli.folder).pick("Recent", "Improve things")
    person.sees("Verified", "paging.py:1")
    person.tab("Changes")
    person.pick("Changed files", "paging.py")
    person.row("Difference", "Not covered:")
    assert "Ask for a test" not in person.screen()


def test_a_conversation_shows_its_grade_and_is_asked_for_a_test(person, cli):
    make_project(cli, is_red=True)
    put(cli.folder, {"Makefile": f"test:\n\t{SUITE}\n"})
    cli.script("work", write("paging.py", MORE), say("Rounded up."), say("I shall add one."))
    person.open(cli.folder).menu("New conversation")
    person.enter("Message", "Do work.")
    person.sees("unchanged until you merge", "Not checked")
    person.enter("Message", "/test")
    person.sees("Verified", "1 of 2 changed parts is not covered")
    person.tab("Changes")
    person.row("Difference", "Not covered:")
    person.click("Ask for a test")
    person.sees("I shall add one.")


def test_rival_ways_say_which_was_kept(person, cli):
    put(cli.folder, {"a.txt": "Goodbye\n"})
    cli.limit(attempts=1)
    both, hello = threading.Barrier(3), write("a.txt", "Hello\n")
    turns = {
        "from the cause": in_turn(meeting(both, [hello, write("extra.txt", "Unchecked\n")]), FINISH),
        "another design": in_turn(meeting(both, hello), FINISH),
        "Your task": in_turn(FINISH),
    }
    answer_by_brief(cli, turns)
    cli.start(task("work", checks=["grep -q Hello a.txt"]), effort="standard")
    person.open(cli.folder).row("Tasks", "Work", "being tried in several ways")
    both.wait(60)
    person.row("Tasks", "Work (another design)", "verified")
    person.pick("Tasks", "Work (from the cause)", "not kept")
    person.sees("“Work (another design)” was kept.", "1 of 1 verified", "unchanged until you merge")


def test_an_independent_testers_steps_are_told_from_the_workers(person, cli):
    make_project(cli)
    tester = in_turn(write("test_rounding.py", TESTS + NEW_TEST), FINISH)
    answer_by_brief(cli, {"Write tests": tester, "Your task": in_turn(write("paging.py", FIXED), FINISH)})
    cli.start(task("work", checks=[SUITE]), effort="standard")
    cli("run")
    person.open(cli.folder).pick("Tasks", "Work", "verified")
    person.tab("Steps")
    person.sees("The independent tester's instructions", "wrote test_rounding.py", "The working agent's instructions")


def test_the_time_for_experiments_is_set_with_the_other_limits(person, cli):
    person.open(cli.folder).go("Settings", "Running")
    person.click("Agents at once, and other limits")
    person.type("Seconds for proof experiments", "0")
    person.until(lambda: Banyan().settings.load().limits.proof_seconds == 0)
