import json
import threading

from PySide6.QtWidgets import QAbstractItemView

from tests.support.harness import FINISH, git, meeting, put, repository, shell, task, write
from tests.support.scripted_server import call, first_user_message, say, stall, status


def test_a_goal_is_planned_run_in_parallel_repaired_merged_and_undone(person, cli, server, qtmodeltester):
    repository(cli.folder, {"notes.txt": "one\n"})
    put(cli.folder, {"notes.txt": "one\nmine\n"})
    plan = {
        "goal": "Two files",
        "checks": ["cmp a.py b.py"],
        "tasks": [
            task("a", writes=["a.py"], checks=["grep right a.py"]),
            task("b", writes=["b.py"], checks=["grep -q diff b.py || grep -q right b.py"]),
        ],
    }
    together, right = threading.Barrier(3), "def answer():\n    return 'right'  # 42\n"
    server.script("fails a check", write("b.py", right), FINISH)
    cli.script("a", meeting(together, write("a.py", "wrong\n")), FINISH, write("a.py", right), FINISH)
    cli.script("b", meeting(together, write("b.py", "different\n")), FINISH)
    server.script("Make two files", call("read_file", path="notes.txt"), call("submit_plan", **plan))

    person.open(cli.folder).sees("What should be done in my project?", "Sandbox on")
    assert person.window.windowTitle() == "my project — Banyan"
    person.state_goal("Make two files")
    person.sees("Plan ready: 2 tasks", "Read 1 file", "Do a.", "$ grep right a.py")
    person.row("Pages", "Approvals", "1")
    person.click("Approve")

    person.row("Tasks", "A", "thinking")
    person.row("Tasks", "B", "thinking")
    person.sees("2 of 4 agents at work")
    together.wait(60)
    person.sees("Verified", "3 of 3 verified", "failed before the work, passes on the final result")
    person.row("Tasks", "Repair the final result", "verified")
    person.pick("Tasks", "A", "attempt 2")
    person.sees("1 · claimed done, but a check failed", "2 · accepted", "failed before the work, passes")
    person.tab("Changes")
    person.row("Difference", "+    return 'right'")
    person.tab("Steps")
    person.sees("Writing a.py", "The task is not done")
    for view in person.window.findChildren(QAbstractItemView):
        qtmodeltester.check(view.model())
    assert not (cli.folder / "a.py").exists()

    person.click("Review")
    person.sees("fails without this change", "1 retry", "+def answer():")
    person.click("Merge")
    person.sees("Merged into my project", "Nothing needs you")
    assert git(cli.folder, "status", "--short") == " M notes.txt\n?? a.py\n?? b.py\n"
    person.click("Undo")
    person.sees("The merge is undone")
    assert git(cli.folder, "status", "--short") == " M notes.txt\n"
    assert (cli.folder / "notes.txt").read_text() == "one\nmine\n"
    person.row("Requests", "Merge: Make two files")


def test_a_plan_is_edited_before_approval_and_runs_as_edited(person, cli):
    cli.load(task("first"), task("second", after=["first"]), task("third", after=["second"]))
    person.open(cli.folder)
    person.pick("Tasks", "Second")
    person.menu("Remove the task")
    person.sees("Removed “Second”")
    person.until(lambda: len(person.rows("Tasks")) == 3)
    person.click("Undo")
    person.pick("Tasks", "Second")
    person.sees("Do second.")
    person.menu("Remove the task")
    person.until(lambda: len(person.rows("Tasks")) == 3)

    person.pick("Tasks", "First")
    person.sees("Do first.")
    person.click("Edit")
    person.type("May change", "one.txt")
    person.type("Check 1", "sudo true")
    person.click("Save")
    person.sees("privilege escalation is never allowed")
    person.type("Check 1", "test -f one.txt &&\ngrep 1 one.txt")
    person.pick("Comes after", "Third")
    person.click("Save")
    person.sees("cycle")
    person.pick("Comes after", "Third")
    person.click("Save")
    person.closes_dialog()
    person.row("Tasks", "First", "1 check", "one.txt")

    person.click("Add a task")
    person.type("Title", "Extra step")
    person.type("Objective", "Do extra.")
    person.click("Save")
    person.pick("Tasks", "Final result")
    person.sees("Improve things")
    person.click("Edit")
    person.type("Check 1", "test -f one.txt")
    person.click("Save")
    person.row("Tasks", "Final result", "1 check")
    plan = json.loads(cli("export-plan").out)
    assert plan["checks"] == ["test -f one.txt"]
    assert plan["tasks"] == [
        task("first", writes=["one.txt"], checks=["test -f one.txt &&\ngrep 1 one.txt"]),
        task("third", after=["first"]),
        {"id": "extra-step", "title": "Extra step", "objective": "Do extra."},
    ]

    cli.script("first", write("one.txt", "1"), FINISH)
    cli.script("third", FINISH)
    cli.script("extra", FINISH)
    person.click("Approve")
    person.sees("Verified", "“Extra step” changed no files")


def test_a_new_plan_hears_what_was_wrong(person, cli, server):
    plans = [call("submit_plan", goal="Tidy", tasks=[task(key)]) for key in ("big", "small")]
    server.script("Tidy up", *plans)
    person.open(cli.folder).state_goal("Tidy up")
    person.click("New plan")
    person.type("What should be different?", "Keep it small")
    person.click("Plan again")
    person.row("Tasks", "Small")
    assert "Keep it small" in first_user_message(server.requests[1])


def test_a_reply_streams_and_the_run_survives_pausing_and_quitting(person, cli):
    musing = stall(say("Let me think about <b>this</b> for a good long while before I go on"))
    cli.script("work", write("a.txt", "1"), musing, musing, FINISH)
    cli.load(task("work", checks=["grep -q 1 a.txt"]))
    person.open(cli.folder).click("Approve")
    person.sees("Let me think about <b>")
    person.click("Pause")
    person.sees("Paused", "0 of 4 agents at work")
    person.stops_seeing("Let me think")
    person.click("Resume")
    person.sees("Let me think about <b>")

    person.quit()
    assert cli.json("status")["state"] == "paused"
    person.open().sees("Verified")
    assert len(cli.requests("work")) == 4


def test_a_failed_task_is_retried_and_another_is_cancelled(person, cli):
    cli.limit(attempts=1)
    cli.script("shaky", FINISH, write("a.txt", "1"), FINISH)
    cli.script("slow", stall())
    slow, later = task("slow", writes=["b.txt"]), task("later", after=["slow"])
    cli.load(task("shaky", writes=["a.txt"], checks=["echo No such luck; grep -q 1 a.txt"]), slow, later)
    person.open(cli.folder).click("Approve")
    person.row("Tasks", "Later", "waiting for “Slow”")
    person.row("Tasks", "Shaky", "failed")
    person.pick("Tasks", "Slow", "thinking")
    person.menu("Cancel the task")
    person.row("Tasks", "Later", "cancelled")
    person.sees("“Shaky” failed")
    person.pick("Tasks", "Shaky")
    person.sees("No such luck", "fails with exit code 2")
    person.click("Retry")
    person.sees("Verified", "“Slow” was cancelled")


def test_a_result_is_discarded_kept_merged_and_committed(person, cli):
    repository(cli.folder, {"a.txt": "old\n"})
    cli.script("work", write("a.txt", "new\n"), FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.sees("Not checked", "No check covers “Work”")
    person.click("Review")
    person.sees("Not checked", "-old", "+new")
    person.click("Discard")
    person.sees("Nothing needs you")
    person.pick("Recent", "Improve things", "discarded")
    person.menu("Keep as a branch")
    person.sees("Kept as the branch banyan/improve-things")
    assert (cli.folder / "a.txt").read_text() == "old\n"
    person.menu("Merge the result")
    git(cli.folder, "config", "user.name", "Test")
    git(cli.folder, "config", "user.email", "test@example.com")
    person.click("Commit")
    person.sees("Committed as")
    assert git(cli.folder, "show", "HEAD:a.txt") == "new\n"


def test_a_merge_that_conflicts_names_the_file_and_can_write_markers(person, cli):
    put(cli.folder, {"a.txt": "old\n"})
    cli.script("work", write("a.txt", "theirs\n"), FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.click("Review")
    put(cli.folder, {"a.txt": "mine\n"})
    person.click("Merge")
    person.sees("Nothing was changed", "a.txt")
    assert (cli.folder / "a.txt").read_text() == "mine\n"
    person.click("Merge now, and write conflict markers for me to resolve")
    person.click("Go on")
    person.sees("Resolve the conflict markers in a.txt")


def test_a_goal_run_by_another_process_is_followed_and_decided_here(person, cli):
    arrived = threading.Barrier(2)
    cli.script("work", meeting(arrived, shell("echo 1 > a.txt")), FINISH)
    person.open(cli.folder).sees("What should be done")
    cli.start(task("work", checks=["grep -q 1 a.txt"]))
    person.pick("Recent", "Improve things")
    person.sees("Not running yet")
    with cli.process("run") as other:
        person.row("Tasks", "Work", "thinking")
        person.sees("0 of 4 agents at work")
        arrived.wait(60)
        person.sees("Verified")
        other.communicate()
    assert other.returncode == 0


def test_a_wrong_key_pauses_the_goal_and_says_so(person, cli, server):
    server.script(
        "Tidy up", status(401, {"error": {"message": "Bad key"}}), call("submit_plan", goal="T", tasks=[task("a")])
    )
    person.open(cli.folder).state_goal("Tidy up")
    person.sees("Paused", "Bad key", "Open Settings")
    person.click("Resume")
    person.sees("Plan ready: 1 task")


def test_plan_files_load_by_picking_or_dropping_and_a_bad_one_is_named(person, cli, tmp_path):
    put(tmp_path, {"bad.json": json.dumps({"goal": "G", "tasks": [task("a", after=["ghost"])]})})
    lead = {"id": "lead", "title": "Group", "tasks": [task("inner")]}
    put(tmp_path, {"good.json": json.dumps({"goal": "<img src=x> & <b>bold</b>", "tasks": [lead]})})
    person.open(cli.folder).menu("Load a plan file")
    person.choose_file(tmp_path / "bad.json")
    person.sees("depends on the unknown task “ghost”")
    assert cli.json("goals") == []
    person.drop(tmp_path / "good.json")
    person.sees("<img src=x> & <b>bold</b>")
    person.row("Tasks", "Inner")


def test_a_result_follows_its_folder_when_that_has_moved(person, cli):
    cli.act(write("a.txt", "a"), FINISH)
    person.open(cli.folder).go("Approvals")
    person.sees("a.txt")
    new = cli.folder.rename(cli.folder.with_name("renamed"))
    person.menu("Approve the request")
    person.click("Find it…")
    person.choose_file(new)
    person.sees("1 goal and", "renamed")
    person.menu("Approve the request")
    person.until((new / "a.txt").exists)
