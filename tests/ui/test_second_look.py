"""Reviewing a result again, after asking for changes."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support.harness import FINISH, sql, write

LONG = "".join(f"line {number}\n" for number in range(1, 301))


def comment(person, text):
    person.click("Comment on the line")
    person.type("Your comment", text)
    person.click("Save")
    person.closes_dialog()


def test_what_changed_since_is_shown_with_the_viewed_files_and_the_place_kept(person, cli):
    cli.act([write("a.txt", "one\n"), write("b.txt", LONG), write("c.txt", "three\n")], FINISH)
    cli.server.script("Say uno", write("a.txt", "uno\n"), FINISH)
    person.open(cli.folder).go("Approvals")
    person.row("Changed files", "a.txt", "viewed")
    comment(person, "Say uno")
    person.pick("Changed files", "b.txt")
    view, _ = person.row("Difference", "line 300")
    for _ in range(4):
        QTest.keyClick(view, Qt.Key.Key_PageDown)
    top = view.top_number
    person.until(lambda: sql(cli.home, "SELECT line FROM viewed_files WHERE path = 'b.txt'") == [(top,)])
    person.click("Merge")
    person.sees("1 comment of yours was not sent", "a.txt:1  Say uno")
    person.click("Go on")
    person.sees("Since your last look")
    person.row("Difference", "-one")
    person.counts("Changed files", 1)
    assert top > 20 and not (cli.folder / "a.txt").exists()
    person.click("All changes")
    person.row("Changed files", "c.txt")
    person.until(lambda: ["viewed" in row for row in person.rows("Changed files")] == [True, True, False])
    person.pick("Changed files", "b.txt")
    person.until(lambda: person.row("Difference", "line 300")[0].top_number == top)


def test_a_comment_that_was_being_typed_survives_quitting_and_may_be_left_behind(person, cli):
    cli.act(write("a.txt", "one\n"), FINISH)
    person.open(cli.folder).go("Approvals")
    person.row("Difference", "+one")
    person.click("Comment on the line")
    person.type("Your comment", "Half a com")
    person.quit()
    person.open(cli.folder).go("Approvals")
    person.row("Difference", "+one")
    person.click("Comment on the line")
    person.sees("Half a com")
    person.click("Save")
    person.closes_dialog()
    person.click("Merge")
    person.click("Merge without them")
    person.click("Go on")
    person.sees("Merged into my project")
