"""One box for questions, changes and goals, and what people expect of it."""

import json
import re
import threading

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QPushButton

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state import mail
from banyan_desktop.kernel.state.mail import Attachment
from tests.support.harness import (
    FINISH,
    Hold,
    files_holding,
    git,
    put,
    repository,
    results,
    shell,
    sql,
    submit,
    task,
    write,
)
from tests.support.scripted_server import call, say, stall


def resend(conversation_id, text):
    conversations = Banyan().conversations
    (said,) = [one for one in conversations.steps_after(conversation_id, 0) if one.text == text]
    conversations.resend(conversation_id, said.id)


def sent(cli):
    return json.dumps(cli.server.requests[-1]["messages"], ensure_ascii=False)


def test_larger_work_is_planned_approved_run_and_merged_without_leaving_the_conversation(person, cli):
    working = Hold(write("a.txt", "right\n"))
    cli.server.script("Export invoices", submit(task("rows", writes=["a.txt"], checks=["grep -q right a.txt"])))
    cli.script("rows", working, FINISH)
    cli.script("work", call("start_goal", goal="Export invoices"))
    person.open(cli.folder).enter("Message", "Do work.")
    person.sees("Waiting for approval", "Do rows.", "May change a.txt", "$ grep -q right a.txt", "At most")
    person.click("Change the cap")
    person.type("Tokens", "400k")
    person.click("Save")
    person.sees("At most 400,000")
    assert not working.reached.is_set()
    person.click("Approve")
    person.row("Tasks of the goal", "Rows", "thinking")
    person.row("Recent", "Do work.", "running")
    working.release.set()
    person.sees("Verified", "fails without this change")
    person.click("Merge")
    person.sees("Undo the merge")
    person.counts("Recent", 1)
    assert (cli.folder / "a.txt").read_text() == "right\n"


def test_a_message_under_a_goal_is_answered_or_steers_it_and_starts_no_other(person, cli):
    working = Hold(shell("true"))
    cli.script("first", working, FINISH)
    cli.script("second", FINISH)
    cli.server.script("How far is it?", call("goal_status"), say("The first task is at work."), call("tell_goal"))
    cli.load(task("first"), task("second", after=["first"]))
    person.open(cli.folder).click("Approve")
    person.until(working.reached.is_set)
    person.enter("Message", "How far is it?")
    person.sees("The first task is at work.")
    assert "First (running)" in sent(cli) and "The goal in view: “Improve things”" in sent(cli)
    person.enter("Message", "Use semicolons.")
    person.sees("The goal's agents hear this")
    working.release.set()
    person.sees("2 of 2 done")
    assert all("Use semicolons." in json.dumps(cli.requests(key)[-1]) for key in ("first", "second"))
    assert len(cli.json("goals")) == 1


def test_the_person_says_what_is_meant_and_a_changed_plan_needs_approval_again(person, cli, server):
    server.script("Tidy up", submit(task("big")), submit(task("small", checks=["grep -q 1 a.txt"])))
    cli.script("small", write("a.txt", "1\n"), FINISH)
    server.script("Add a two", write("a.txt", "1\n2\n"), FINISH)
    person.open(cli.folder).select("Send as", "A new goal")
    person.enter("Message", "Tidy up")
    person.sees("Do big.")
    person.select("Send as", "A change to the plan")
    person.enter("Message", "Keep it small")
    person.sees("The goal is being planned again.", "Do small.", "Waiting for approval")
    person.click("Approve")
    person.select("Send as", "A follow-up")
    person.enter("Message", "Add a two")
    person.row("Tasks of the goal", "Your request: Add a two")
    person.click("Merge")
    person.sees("Merged into my project")
    assert (cli.folder / "a.txt").read_text() == "1\n2\n"
    person.until(lambda: person.control("Send as").currentText() == "Auto")


def test_a_message_sent_at_once_goes_to_the_new_conversation(person, cli):
    cli.server.always("", say("Noted."))
    person.open(cli.folder).enter("Message", "First")
    person.sees("Noted.")
    person.menu("New conversation")
    person.enter("Message", "Second")
    person.row("Recent", "Second")
    person.counts("Recent", 2)


def test_what_is_typed_while_the_last_project_is_read_stays(person, cli, monkeypatch):
    cli.server.always("", say("Noted."))
    person.open(cli.folder).enter("Message", "First")
    person.sees("Noted.")
    person.quit()
    typed, read = threading.Event(), GoalService.recent_projects
    monkeypatch.setattr(GoalService, "recent_projects", lambda work: typed.wait(60) and read(work))
    person.open().type("Message", "Second")
    typed.set()
    person.sees("Noted.")
    assert person.control("Message").value == "Second" and person.control("Message").hasFocus()


def test_only_answer_can_change_nothing(person, cli):
    cli.script("work", write("a.txt", "1"), say("I cannot."))
    person.open(cli.folder).select("Send as", "Only answer")
    person.enter("Message", "Do work.")
    person.sees("I cannot.", "failed")
    assert "write_file" not in json.dumps(cli.server.requests[0]["tools"]) and cli.json("inbox") == []


def test_without_a_folder_a_question_is_answered_from_the_notes_with_sources(person, cli, tmp_path):
    put(tmp_path, {"notes/Boiler.md": "The boiler is serviced each March by the landlord.\n"})
    cli("memory", "import", tmp_path / "notes")
    label = sql(cli.home, "SELECT id FROM memories")[0][0][:8]
    cli.server.script("heating", say(f"In [March](memory:{label}), and see [this](memory:00000000)."))
    person.open().enter("Message", "When does someone look after the heating?")
    person.row("Sources", "Boiler")
    person.counts("Sources", 1)
    assert "serviced each March" in sent(cli)
    assert {tool["function"]["name"] for tool in cli.server.requests[0]["tools"]} <= {
        "recall",
        "fetch",
        "remember",
        "ask",
    }
    person.enter("Message", "/test")
    person.sees("/test needs a folder")
    person.pick("Sources", "Boiler")
    person.sees("serviced each March", "Show in folder")
    person.quit()
    person.open().row("Recent", "When does someone")
    assert person.inside.session.project is None


def test_without_a_folder_a_search_also_shows_how_weak_matches_begin(person, cli, tmp_path):
    put(tmp_path / "notes", {f"{n}.md": f"Invoice {n}. " + "It was paid late. " * 40 + "The end." for n in range(30)})
    cli("memory", "import", tmp_path / "notes")
    cli.server.script("Bills?", call("recall", query="invoice"), say("Late."))
    person.open().enter("Message", "Bills?")
    person.sees("Late.")
    (found,) = results(cli.server.requests[-1])
    assert found.count('"text": "Invoice') == 25 and 0 < found.count("The end.") < 10


def test_files_images_and_notes_are_attached_by_button_drop_and_paste(person, cli, tmp_path):
    cli("model", "set", "heavy", "--images")
    cli("memory", "add", "The gate's code is 4711.")
    put(
        tmp_path,
        {
            "a.txt": "Grüße aus Köln, schön wär’s".encode("cp1252"),
            "b.json": '{"dropped": 1}',
            "c.md": "Pasted.",
            "d.bin": b"\0\1",
        },
    )
    picture = QImage(40, 20, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "e.png"))
    cli.script("work", say("Read."))
    person.open(cli.folder).sees("What should be done")
    person.menu("Attach files or images")
    person.choose_file(tmp_path / "a.txt")
    person.drop(tmp_path / "b.json")
    person.drop(tmp_path / "d.bin", tmp_path / "e.png")
    person.sees("d.bin cannot be attached", "Remove e.png", "Remove b.json", "Remove a.txt")
    copied = QMimeData()
    copied.setUrls([QUrl.fromLocalFile(str(tmp_path / "c.md"))])
    QApplication.clipboard().setMimeData(copied)
    person.control("Message").paste()
    person.click("Remove c.md")
    QApplication.clipboard().clear()
    person.menu("Attach a note")
    person.pick("Notes found", "The gate")
    person.control("Remove The gate's code is 4711.")
    person.enter("Message", "Do work.")
    person.sees("Read.", "a.txt", "1 image")
    assert all(text in sent(cli) for text in ("Grüße aus Köln", "dropped", "4711", "image/png"))
    assert sql(cli.home, "SELECT body FROM texts WHERE body LIKE '%4711%'") == []
    person.stops_seeing("Remove a.txt")
    assert "Pasted." not in sent(cli)
    cli("conversation", "delete", cli.json("status")["id"], "--yes")
    assert not files_holding(cli.home, "aus Köln")


def test_editing_a_message_replaces_what_followed_and_takes_its_changes_back(person, cli):
    turns = [
        write("kept.txt", "1"),
        say("First."),
        write("dropped.txt", "2"),
        say("Second."),
        say("Third."),
        say("Fourth."),
    ]
    cli.script("work", *turns)
    person.open(cli.folder).enter("Message", "Do work.")
    person.sees("First.", "unchanged until you merge")
    person.enter("Message", "A mistake.")
    person.sees("Second.")
    person.control("Try again")
    [one for one in person.showing(QPushButton) if one.accessibleName() == "Edit and resend"][-1].click()
    person.sees("are taken back")
    person.type("Your message", "What I meant.")
    person.click("Send")
    person.sees("Third.", "What I meant.", "First.")
    assert not any(text in shown for text in ("A mistake.", "Second.") for shown in (person.screen(), sent(cli)))
    person.click("Try another model…")
    person.type("Model", "other")
    person.click("Try again")
    person.closes_dialog()
    person.sees("Fourth.")
    person.until(lambda: cli.json("status")["state"] == "done")
    assert cli.server.requests[-1]["model"] == "other" and sent(cli).count("What I meant.") == 1
    person.stops_seeing("Third.")
    assert "Third." not in sent(cli) + cli("conversation", "export").out
    assert cli.result() == {"kept.txt": "1"}


def test_editing_a_message_brings_no_discarded_change_back(person, cli):
    cli.script("work", *(turn for name in "xyz" for turn in (write(name, "1"), say(f"Wrote {name}."))), say("Again."))
    conversation_id = cli.say("Do work.")["conversation"]
    cli.say("More.", "-c")
    cli("recovery", "discard", conversation_id)
    cli.say("And more.", "-c")
    resend(conversation_id, "More.")
    person.open(cli.folder).sees("Again.")
    person.until(lambda: Banyan().store.goal(conversation_id).state.ended)
    assert cli.json("inbox") == []


def test_a_wish_goes_whole_to_the_goal_that_it_was_written_under_and_only_once(person, cli, tmp_path):
    put(tmp_path, {"spec.txt": "Separate by semicolons."})
    cli.server.script("Follow the spec.", passing := Hold(call("tell_goal")))
    cli.server.always("# Goal\n", submit(task("first")))
    cli.load(task("first"))
    person.open(cli.folder).control("Approve")
    person.drop(tmp_path / "spec.txt")
    person.control("Remove spec.txt")
    person.enter("Message", "Follow the spec.")
    person.until(passing.reached.is_set)
    ((conversation_id,),) = sql(cli.home, "SELECT id FROM conversations")
    Banyan().conversations.state_goal(conversation_id, "Something else")
    passing.release.set()
    person.sees("planned again")
    (request,) = person.until(
        lambda: [
            one
            for one in map(json.dumps, cli.server.requests)
            if "submit_plan" in one and "Separate by semicolons." in one
        ][:1]
    )
    assert "Improve things" in request and "Something else" not in request
    person.until(lambda: Banyan().store.goal(conversation_id).state.ended)
    with pytest.raises(InputError, match="cannot be unsaid"):
        resend(conversation_id, "Follow the spec.")


def test_a_message_that_is_taken_back_leaves_no_text(cli):
    cli.talk()
    banyan = Banyan()
    banyan.conversations.say(cli.turn["conversation"], "Secret words", [], [Attachment("a.txt", "Secret file")])
    ((mail_id,),) = sql(cli.home, "SELECT id FROM messages WHERE step_id IS NULL")
    assert mail.take_back(banyan.store, mail_id)
    assert sql(cli.home, "SELECT body FROM texts WHERE body LIKE '%Secret %'") == []


def test_the_sample_leaves_the_draft_of_the_open_conversation_alone(person, cli):
    cli.server.always("", say("Noted."))
    person.open(cli.folder).enter("Message", "First")
    person.sees("Noted.")
    person.type("Message", "Unsent")
    person.menu("Try the sample project")
    person.until(lambda: person.control("Message").value not in ("", "Unsent"))
    person.until(lambda: ("Unsent",) in map(tuple, sql(cli.home, "SELECT body FROM drafts")))


def test_a_stopped_reply_is_still_known_to_the_model(person, cli):
    cli.script("work", stall(say("Half of this arrives.")), say("The rest."))
    person.open(cli.folder).enter("Message", "Do work.")
    person.sees("Half of th")
    person.click("Stop the assistant")
    person.sees("cut short")
    person.enter("Message", "And then?")
    person.sees("The rest.", "Half of th")
    assert "Half of th" in sent(cli)


def test_a_questions_answers_are_buttons(person, cli):
    long = " ".join(["A long one."] * 20)
    cli.script(
        "work",
        call("ask", question="Which colour?", recommendation="Green", alternatives=["R&D blue", long]),
        say("Painted."),
    )
    person.open(cli.folder).enter("Message", "Do work.")
    assert person.control(long).height() > person.control("Green").height()
    person.click("R&D blue")
    person.sees("Painted.")
    assert cli.heard("work") == ["R&D blue"]


def test_each_place_keeps_its_draft_which_is_stored_as_it_is_typed(person, cli, tmp_path):
    put(tmp_path, {"a.txt": "Attached."})
    cli.talk()
    person.open(cli.folder).sees("Done.")
    person.type("Message", "Half a thought")
    person.drop(tmp_path / "a.txt")
    person.control("Remove a.txt")
    person.menu("New conversation")
    person.stops_seeing("Half a thought")
    person.type("Message", "Another")
    # A crash now would lose neither.
    person.until(lambda: {("Half a thought",), ("Another",)} <= set(sql(cli.home, "SELECT body FROM drafts")))
    person.quit()
    person.open(cli.folder).sees("Half a thought", "Remove a.txt")
    person.menu("New conversation")
    person.sees("Another")
    person.stops_seeing("a.txt")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Please can you add CSV export. It needs a header.", "Add CSV export."),
        (
            "Why does the nightly build of the reporting service fail on Mondays?",
            "Why does the nightly build of the reporting…",
        ),
        ("report.py is slow, e.g. on Mondays", "report.py is slow, e.g. on Mondays"),
        ("请把报告改短。然后发给我", "请把报告改短。"),
    ],
)
def test_titles_are_short(person, cli, text, title):
    cli.load(task("a"), goal=text)
    person.open(cli.folder).row("Recent", title)
    person.until(lambda: person.rows("Recent") == [f"{title}, waiting for approval"])


def test_goals_are_renamed_archived_and_found_again(person, cli):
    cli.act(write("a.txt", "1"), FINISH)
    person.open(cli.folder).context_menu("Recent", "Improve things", "Rename")
    person.enter("Name", "The first file")
    person.closes_dialog()
    person.context_menu("Recent", "The first file", "Archive")
    person.until(lambda: not person.rows("Recent"))
    assert [(one["title"], one["goal"], one["archived"]) for one in cli.json("goals", "FIRST")] == [
        ("The first file", "Improve things", True)
    ]
    person.menu("Search goals and conversations")
    person.pick("Found", "The first file", "archived")
    person.sees("Plan approved")
    cli("archive", "root", "--undo")
    cli("rename", "root", "Again")
    person.row("Recent", "Again")


def test_trying_again_after_an_undone_merge_keeps_earlier_turns_and_the_earlier_plan(cli):
    cli.talk(call("save_plan", plan="First plan"), options=("--mode", "plan"))
    conversation_id = cli.turn["conversation"]
    for message, mode, turn in (
        ("Write a.", "build", write("a", "1")),
        ("Write b.", "build", write("b", "2")),
        ("Plan anew.", "plan", call("save_plan", plan="Second plan")),
    ):
        cli.script("work", turn, say("Done."))
        cli.say(message, "-c", "--mode", mode)
    cli("recovery", "merge")
    cli("recovery", "undo")
    resend(conversation_id, "Write b.")
    cli.script("work", say("No need."))
    cli.say("", "-c")
    assert Banyan().conversations.get(conversation_id).plan == "First plan" and "edited the plan" not in sent(cli)
    assert cli.result() == {"a": "1"}


def test_trying_again_keeps_a_plan_that_has_the_users_edits(cli):
    cli.talk(call("save_plan", plan="First"), options=("--mode", "plan"))
    conversations, conversation_id = Banyan().conversations, cli.turn["conversation"]
    conversations.set_plan(conversation_id, "First, and mine")
    cli.script("work", call("save_plan", plan="First, and mine, and tests"), say("Done."))
    cli.say("Add tests.", "-c")
    resend(conversation_id, "Add tests.")
    assert "mine" in conversations.get(conversation_id).plan


def test_the_assistant_hears_of_a_return_to_an_earlier_goal(cli):
    banyan, goals = Banyan(), {}
    cli.talk()
    for title in ("Alpha", "Beta"):
        cli.load(task("first"), goal=title)
        goals[title] = banyan.work.find("root", cli.folder).id
    for title in ("Alpha", "Beta", "Alpha", "Alpha"):
        banyan.conversations.set_subject(cli.turn["conversation"], goals[title])
        cli.script("work", say("Nearly."))
        cli.say("How far?", "-c")
    assert re.findall(r"goal in view: “(\w+)", sent(cli)) == ["Alpha", "Beta", "Alpha"]


def test_commands_under_a_goal_are_about_that_goal(person, cli):
    repository(cli.folder, {"a": "good\n"})
    cli("project", "--check", "test -s a")
    cli.act(write("a", "better\n"), FINISH)
    person.open(cli.folder).sees("1 of 1 done")
    for message, notice in (("/test and fix it", "takes no text"), ("/test", "does not have this goal's changes")):
        person.enter("Message", message)
        person.until(lambda notice=notice: any(notice in one for one in person.notices), notice)
        assert person.control("Message").value == message
    cli("recovery", "merge")
    person.enter("Message", "/commit Better")
    person.until(lambda: git(cli.folder, "log", "-1", "--format=%s") == "Better\n")
    put(cli.folder, {"stray": "1"})
    cli.act(write("a", "best\n"), FINISH)
    person.quit()
    person.open(cli.folder).sees("1 of 1 done")
    person.enter("Message", "/review")
    person.sees("Review the changes of “Improve things”")
