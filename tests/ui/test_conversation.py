import json
import threading

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.state import steps
from banyan_desktop.kernel.state.step_records import ReplyStep
from banyan_desktop.ui.widgets.markdown import Markdown
from tests.support.harness import (
    FINISH,
    git,
    left_running,
    processes_named,
    put,
    repository,
    shell,
    skip_without,
    sql,
    submit,
    task,
    write,
)
from tests.support.scripted_server import call, say, stall

ROWS = "def format_row(row):\n    return ','.join(row)\n"


def begin(person, cli, *turns, text="Do work."):
    cli.script("work", *turns)
    person.open(cli.folder)
    person.menu("New conversation")
    person.enter("Message", text)


def held(turn):
    reached, release = threading.Event(), threading.Event()

    def wait(_):
        reached.set()
        release.wait(60)
        return turn

    return wait, reached, release


def follow(person, text, link):
    (reply,) = [one for one in person.showing(Markdown) if text in one.toPlainText()]
    assert f'href="{link}"' in reply.toHtml()
    reply.anchorClicked.emit(QUrl(link))


def test_an_answer_cites_files_and_memories_and_stays_text(person, cli):
    put(cli.folder, {"ledger/rows.py": ROWS})
    label = Banyan().remember(cli.folder, "Do work in integer cents.").id[:8]
    answer = (
        f"Rows are joined in `ledger/rows.py:2`, in [cents](memory:{label}); see also [this](nowhere.py). "
        "<b>List<int></b> ![x](file:///etc/hostname)\n\n```python\ndef total(rows):\n    return sum(rows)  # cents\n```"
    )
    begin(person, cli, [call("read_file", path="ledger/rows.py"), call("grep", pattern="join")], say(answer))
    person.sees("Read 1 file, made 1 search", "<b>List<int></b>", "Recalled 1 memory", "200 tokens in", "% full")
    assert "def format_row" not in person.screen()
    person.click("Read 1 file, made 1 search")
    person.sees("def format_row")
    follow(person, "Rows are", "copy:0")
    assert QApplication.clipboard().text() == "def total(rows):\n    return sum(rows)  # cents\n"
    person.click("Copy this reply")
    assert QApplication.clipboard().text() == answer
    follow(person, "Rows are", "ledger/rows.py#L2")
    view, index = person.row("File", "return ','")
    person.sees("ledger/rows.py")
    assert view.currentIndex() == index
    person.click("Close")
    person.closes_dialog()
    follow(person, "Rows are", "nowhere.py")
    person.sees("not among the project's files")
    person.enter("Message", "/ctx")
    person.sees("Tool descriptions", "The server counted 100 tokens")
    person.menu("Show only messages")
    person.stops_seeing("Read 1 file")
    follow(person, "Rows are", f"memory:{label}")
    person.sees("Do work in integer cents.", "Forget")


def test_work_that_has_ended_is_not_shown_as_running(person, cli, mark):
    cli("project", "--check", "false")
    turns = [
        shell("echo 1 failed; exit 1"),
        [say("Again."), call("verify")],
        [say("Now slowly."), shell(f"sleep {mark}")],
    ]
    begin(person, cli, *turns)
    person.sees("Ran echo 1 failed; exit 1 · failed", "Ran the checks · failed", f"Running sleep {mark}")
    person.inside.commands.all["stop_turn"].trigger()
    person.sees(f"Ran sleep {mark} · interrupted")
    cli.script("work", say("Left it."))
    person.enter("Message", "Leave it.")
    person.sees("Left it.")
    person.stops_seeing("Running")
    assert person.screen().count("· failed") == 2


def test_a_change_is_shown_tested_goes_stale_and_is_committed(person, cli):
    skip_without("make")
    repository(cli.folder, {"ledger/rows.py": ROWS, "Makefile": "test:\n\tgrep -q \"';'\" ledger/rows.py\n"})
    todos = [{"text": "Change the separator", "state": "doing"}, {"text": "Run the checks"}]
    wait, _, release = held(say("It now uses **semicolons**."))
    change = call("edit_file", path="ledger/rows.py", old="','", new="';'")
    begin(person, cli, call("set_todos", todos=todos), change, wait)
    person.sees("To do: 0 of 2 done", "Change the separator", "+    return ';'.join(row)", "still working")
    release.set()
    person.sees("It now uses semicolons.", "unchanged until you merge", "Not checked")
    person.enter("Message", "/test")
    person.tab("Checks")
    person.sees("1 check passed", "The checks passed", "Verified", "unchanged until you merge")
    put(cli.folder, {"other": ""})
    person.select("Send as", "Write a plan first")
    person.sees("Stale: the checks passed")
    person.go("Approvals")
    person.sees("fails without this change", "in this conversation")
    person.pick("Recent", "Do work.")
    person.enter("Message", "/commit Use semicolons")
    person.sees("Committed as")
    assert (
        git(cli.folder, "log", "-1", "--format=%s") == "Use semicolons\n"
        and "';'" in (cli.folder / "ledger/rows.py").read_text()
    )


def test_a_plan_is_edited_and_started_by_one_action(person, cli):
    cli.script("work", call("save_plan", plan="1. Write a."), say("Planned."), write("b", ""), say("Built."))
    person.open(cli.folder)
    person.menu("New conversation")
    person.select("Send as", "Write a plan first")
    person.enter("Message", "Do work.")
    person.sees("Planned.", "1. Write a.")
    person.type("The plan", "1. Write b.")
    person.click("Start")
    person.sees("Built.")
    assert "Plan mode" in json.dumps(cli.server.requests[0]) and "Build mode" in json.dumps(cli.server.requests[-1])
    assert cli.server.requests[-1]["messages"][-3]["content"].endswith("1. Write b.")


def test_a_reply_streams_a_message_is_queued_and_stop_keeps_what_was_said(person, cli):
    wait, reached, release = held(shell("true"))
    begin(person, cli, wait, stall(say("Half of this arrives.")), say("Going on."))
    person.until(reached.is_set)
    for text in ("Never mind.", "And be brief."):
        person.enter("Message", text)
        person.until(lambda: not person.control("Message").toPlainText())
    person.sees("Queued for the assistant", "And be brief.")
    person.click("Take back")
    person.stops_seeing("Never mind.")
    release.set()
    person.sees("Half of th")
    assert cli.server.requests[-1]["messages"][-1]["content"] == "And be brief."
    QTest.keyClick(person.control("Message"), Qt.Key.Key_Escape)
    person.sees("Stopped.", "Half of th", "cut short")
    person.click("Go on")
    person.sees("Going on.")


def test_a_command_is_allowed_for_the_conversation_and_a_job_outlives_its_turn(person, cli, mark):
    cli.script("work", shell("echo one"), shell("echo one more"), say("Ran both."))
    cli.script(
        "work", call("start_job", command=f"sleep {mark}"), say("Started."), shell("pgrep -c sleep"), say("Looked.")
    )
    person.open(cli.folder)
    person.menu("New conversation")
    person.enter("Message", "/autonomy conservative")
    person.sees("asks before edits")
    person.enter("Message", "Do work.")
    person.sees("Run: echo one")
    person.click("Allow for this conversation")
    person.sees("Ran both.")
    for text, shown in (("/autonomy balanced", "Edits within"), ("Serve it.", "Started."), ("Is it up?", "Looked.")):
        person.enter("Message", text)
        person.sees(shown)
    assert cli.heard("work")[-1].startswith("1\n")
    person.quit()
    assert not left_running(mark)


def test_a_goal_that_it_starts_appears_beside_the_thread_and_its_tasks_can_be_steered(person, cli):
    wait, reached, release = held(shell("true"))
    cli.server.script("Export invoices", submit(task("rows", checks=["true"])))
    cli.script("rows", wait, FINISH)
    begin(person, cli, [say("That is a big one."), call("start_goal", goal="Export invoices")])
    person.sees("That is a big one.", "Waiting for approval")
    person.click("Approve")
    person.until(reached.is_set)
    person.select("Send as", "To Rows")
    person.enter("Message", "Use semicolons.")
    person.sees("Queued for “Rows”")
    person.click("Open the goal")
    person.pick("Tasks", "Rows")
    release.set()
    person.sees("1 of 1 done")
    assert cli.requests("rows")[-1]["messages"][-1]["content"] == "Use semicolons."
    person.tab("Context")
    person.sees("Tool descriptions")
    person.sees("Plan approved")
    person.click("Conversation")
    person.sees("That is a big one.")


def test_commands_and_files_are_completed_and_a_wrong_command_loses_nothing(person, cli):
    put(cli.folder, {"docs/my notes.md": "SECRET PLAN", "a.py": ""})
    cli.script("work", say("Read."))
    person.open(cli.folder)
    person.menu("New conversation")
    box = person.type("Message", "/")
    person.sees("/smol", "/remember")
    QTest.keyClicks(box, "rem")
    QTest.keyClick(box, Qt.Key.Key_Tab)
    QTest.keyClicks(box, "Tabs, not spaces.")
    QTest.keyClick(box, Qt.Key.Key_Return)
    person.sees("Remembered for my project.")
    person.enter("Message", "/nope please")
    person.sees("There is no command /nope", "/nope please")
    person.type("Message", "Do work. @not")
    person.row("Completions", "docs/my notes.md")
    for _ in range(2):
        QTest.keyClick(box, Qt.Key.Key_Return)
    person.sees("Read.")
    assert "SECRET PLAN" in json.dumps(cli.server.requests[0])
    person.enter("Message", "/sandbox")
    person.click("Change my folder directly")
    person.sees("run in a sandbox")
    person.click("Save")
    person.closes_dialog()
    assert cli.json("project")["isolated"] is False


def test_the_model_is_switched_by_a_bound_shortcut_and_only_one_that_can_see_gets_images(person, cli):
    begin(person, cli, say("One."), say("Two."), say("Three."))
    person.sees("One.")
    picture = QImage(3000, 20, QImage.Format.Format_RGB32)
    picture.fill(0)
    QApplication.clipboard().setImage(picture)
    person.control("Message").paste()
    person.sees("heavy is not known to take images")
    person.enter("Message", "/model")
    person.type("Model", "seer")
    person.select("Reasoning effort", "High")
    for keys in ("Ctrl+K", "Ctrl+Alt+7"):
        person.control("Shortcut").setKeySequence(QKeySequence(keys))
        person.click("Switch")
        if keys == "Ctrl+K":
            person.sees("is the shortcut of “Find anything”")
    person.closes_dialog()
    person.enter("Message", "/model plain default")
    person.control("plain")
    person.go("Settings", "Models")
    person.click("Override…")
    person.type("Model", "seer")
    person.select("Takes images", "Yes")
    person.sees("Window, in tokens")
    person.click("Save")
    person.sees("seer: takes images.", "Ctrl+Alt+7 switches to seer, at high effort")
    person.go("Work")
    person.until(lambda: person.press("Ctrl+Alt+7") or "now uses seer" in person.screen())
    person.control("seer · high effort")
    QApplication.clipboard().setImage(picture)
    person.control("Message").paste()
    person.control("Remove Pasted image")
    person.enter("Message", "Look.")
    person.sees("Two.")
    body = cli.server.requests[-1]
    assert (body["model"], body["reasoning_effort"]) == ("seer", "high") and "image/png" in json.dumps(body)


def test_a_long_conversation_is_resumed_from_its_end_searched_renamed_exported_and_deleted(person, cli, tmp_path):
    cli.talk()
    store = Banyan().store
    with store.database.transaction():
        for number in range(400):
            steps.record(store, store.task(cli.turn["conversation"]), ReplyStep(f"Reply {number}."))
    person.open(cli.folder)
    person.sees("Reply 399.")
    assert "Reply 370." not in person.screen()
    person.click("Show earlier messages")
    person.sees("Reply 370.")
    person.menu("New conversation")
    person.menu("Search goals and conversations")
    person.type("Find", "zebra")
    person.sees("Nothing matches")
    person.type("Find", "reply 12")
    person.pick("Found", "Do work.")
    person.menu("Rename")
    person.enter("Name", "Numbers")
    person.row("Recent", "Numbers")
    person.menu("Export the conversation")
    person.choose_file(tmp_path / "out.md")
    person.sees("Exported to")
    assert "Reply 0." in (tmp_path / "out.md").read_text()
    person.menu("Delete the conversation")
    person.click("Delete")
    person.sees("What should be done in my project?")
    person.counts("Recent", 0)


def test_what_a_job_writes_between_turns_is_kept_and_it_ends_with_its_conversation(person, cli, mark):
    job = f"until [ -e $TMPDIR/go ]; do touch $TMPDIR/begun; sleep 0.02; done; echo built > out.txt; sleep {mark}"
    begin(person, cli, call("start_job", command=job), say("Started."), shell("cat out.txt"), say("Looked."))
    person.sees("Started.")
    workspaces = cli.home / "projects"
    person.until(
        lambda: list(workspaces.glob("*/worktrees/*/scratch/tmp/begun")) and cli.json("status")["state"] == "done"
    )
    next(workspaces.glob("*/worktrees/*/scratch/tmp/begun")).with_name("go").touch()
    person.until(lambda: processes_named(mark))
    person.enter("Message", "And?")
    person.sees("Looked.")
    assert "built" in cli.heard("work")[-1]
    cli("conversation", "delete", cli.json("status")["id"], "--yes")
    assert not left_running(mark)


def test_a_started_goal_is_planned_while_its_conversation_waits(person, cli):
    wait, reached, release = held(call("start_goal", goal="A big job"))
    cli.server.script("A big job", submit(task("t", checks=["true"])))
    begin(person, cli, wait, call("ask", question="Which colour?"))
    person.until(reached.is_set)
    person.enter("Message", "Also one thing.")
    person.sees("Queued for the assistant")
    release.set()
    person.until(lambda: {one["kind"] for one in cli.json("inbox")} == {"question", "plan"})


def test_purged_words_leave_the_open_conversation(person, cli):
    note = cli.json("memory", "add", "The safe opens with a quarter turn.")["memoryId"]
    begin(person, cli, say("The safe opens with a quarter turn."))
    person.sees("quarter turn")
    person.until(lambda: sql(cli.home, "SELECT 1 FROM goals WHERE state = 'done'"))
    cli("memory", "purge", note, "--yes")
    person.sees("[erased]")
