"""Turns that meet the user, another process or an earlier turn."""

import json

import pytest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.state.mail import Attachment
from tests.support.harness import (
    FINISH,
    Hold,
    files_holding,
    git,
    put,
    repository,
    shell,
    submit,
    task,
    wait_for_begun,
    write,
)
from tests.support.scripted_server import call, chunk, raw, say, status

OFF = ("--isolation", "off")


def files(cli):
    return {path.name: path.read_text() for path in cli.folder.iterdir() if path.is_file()}


def after_an_edit(cli, edits, turn):
    def edit(_):
        put(cli.folder, edits)
        return turn

    return edit


def test_a_patch_that_names_no_new_text_is_refused(cli):
    put(cli.folder, {"a": "precious\n"})
    (heard,) = cli.talk(call("patch", changes=[{"action": "write", "path": "a"}]), options=OFF)
    assert "needs `new`" in heard
    assert files(cli) == {"a": "precious\n"}


def test_the_users_edit_to_a_file_that_the_assistant_made_is_not_overwritten(cli):
    cli.talk(write("a", "first\n"), options=OFF)
    put(cli.folder, {"a": "first\nmine\n"})
    cli.script("work", write("a", "second\n"), say("Done."))
    cli.say("Again.", "-c", *OFF)
    assert "changed since" in cli.heard("work")[-1]
    assert files(cli) == {"a": "first\nmine\n"}


def test_undo_waits_for_the_turn_to_end(cli):
    cli.talk(write("a", "work"))
    cli("recovery", "merge")
    cli.script("work", call("ask", question="Which?"))
    cli.say("More.", "-c", code=4)
    assert "middle of a turn" in cli("recovery", "undo", code=2).err


def test_a_commit_holds_every_turn_that_is_not_committed(cli):
    repository(cli.folder, {"x": "1"})
    cli.talk(write("lib.py", "1"), options=OFF)
    cli.script("work", write("main.py", "2"), say("Done."))
    cli.say("More.", "-c", *OFF)
    put(cli.folder, {"x": "mine"})
    cli.say("/commit A feature")
    assert git(cli.folder, "show", "--format=", "--name-only").split() == ["lib.py", "main.py"]
    assert len(cli.json("conversation", "list")) == 1


def test_an_edit_of_the_same_line_leaves_the_rest_of_the_turn_to_undo(cli):
    put(cli.folder, {"a": "one\n", "b": "one\n"})
    look = after_an_edit(cli, {"a": "mine\n"}, call("list_files"))
    cli.talk(write("a", "two\n"), write("b", "two\n"), look, options=OFF)
    assert [change["path"] for change in cli.turn["changes"]] == ["b"]
    cli("recovery", "undo")
    assert files(cli) == {"a": "mine\n", "b": "one\n"}


def test_an_edit_made_while_a_command_runs_wins_and_the_assistant_is_told(cli):
    put(cli.folder, {"a": "one\n"})
    command = shell("echo theirs > a; echo 2 > b; touch $TMPDIR/begun; until [ -e $TMPDIR/go ]; do sleep 0.02; done")
    cli.script("work", write("new", "1"), command, say("Done."))
    running = cli.process("-p", "Do work.", "--output-format", "json", *OFF)
    begun = wait_for_begun(cli.home, running)
    put(cli.folder, {"a": "mine\n"})
    begun.with_name("go").touch()
    turn = json.loads(running.communicate()[0])
    assert (turn["state"], turn["merged"]) == ("completed", True)
    assert files(cli) == {"a": "mine\n", "b": "2\n", "new": "1"}
    assert "The user edited a at the same time" in json.dumps(cli.server.requests[-1])
    cli("recovery", "undo")
    assert files(cli) == {"a": "mine\n"}


def test_a_turn_that_waits_tells_its_changes_and_keeps_its_flags(cli):
    cli.script("work", write("a", "1"), call("ask", question="Which?"))
    turn = cli.say("Do work.", *OFF, "--autonomy", "balanced", code=4)
    assert ([change["path"] for change in turn["changes"]], turn["merged"]) == (["a"], True)
    assert turn["resume"].endswith("--autonomy balanced")
    assert "has isolation off" in cli("-p", "This.", "-c", "--isolation", "auto", code=2).err


def test_goals_share_the_cap_of_their_conversation(cli):
    cli.script("work", [call("start_goal", goal=f"Goal {number}") for number in range(3)])
    cli.server.input_tokens = 6000
    for number in range(3):
        cli.server.script(f"Goal {number}", call("list_files"), submit(task("t", checks=["true"])))
    turn = cli.say("Do work.", "--max-tokens", "30000", code=4)
    used = [turn["usage"], *(goal["usage"] for goal in turn["goals"])]
    assert sum(one["input_tokens"] + one["output_tokens"] for one in used) <= 30_000 + 6000
    request = next(one for one in turn["requests"] if one["kind"] == "budget")
    assert request["summary"].startswith("The conversation has too little left")
    cli("conversation", "delete", turn["conversation"], "--yes")
    assert {one["kind"] for one in cli.json("inbox")} == {"plan"}


def test_the_calls_of_a_subagent_count_among_those_of_the_turn(cli):
    cli.script("work", call("subagent", task="Dig deep"))
    cli.server.script("Dig deep", *(call("glob", pattern=f"*{number}") for number in range(9)))
    assert "limit of 3 steps" in cli.say("Do work.", "--max-turns", "3", code=1)["error"]
    assert len(cli.server.requests) == 3


def test_run_fails_when_the_turn_does(cli):
    cli.script("work", shell("echo hi", network=True), status(400, {"error": {"message": "boom"}}))
    turn = cli.say("Do work.", code=4)
    assert "queued" in cli("-p", "Never mind.", "-c", code=4).err
    cli("approve", cli.request()["id"])
    cli("run", turn["conversation"], code=1)


def test_an_answer_that_is_cut_off_is_no_success(cli):
    cli.script("work", raw(chunk(content="It is in thr"), chunk(finish="length"), "[DONE]"), say("ee files."))
    assert "cut off" in cli.say("Do work.", code=1)["error"]
    assert cli("-p", "", "-c").out == "ee files.\n"


def test_a_turn_outlives_the_reader_of_its_events(cli):
    hold = Hold(say("Done."))
    cli.script("work", write("a", "1"), hold)
    running = cli.process("-p", "Do work.", "--output-format", "stream-json")
    hold.reached.wait(60)
    running.stdout.close()
    assert "Another Banyan process" in cli("-p", "Second.", "-c", code=2).err
    hold.release.set()
    assert running.wait() == 0
    running.stderr.close()
    assert cli.json("status")["reason"] is None


def test_a_cancelled_turn_does_not_take_the_next_ones_answer(cli):
    hold = Hold()
    cli.script("work", hold, say("For the second."))
    running = cli.process("-p", "Do work.")
    hold.reached.wait(60)
    cli("cancel", "root")
    assert cli.say("Other.", "-c")["result"] == "For the second."
    assert (running.communicate()[0], running.returncode) == ("", 1)
    hold.release.set()


def test_recovery_means_the_changes_that_wait_and_not_an_old_goal(cli):
    cli.load(task("t", checks=["true"]))
    cli.script("t", write("old", "1"), FINISH)
    cli("approve", "root")
    cli("run")
    cli("recovery", "discard")
    cli.talk(write("new", "1"))
    cli("recovery", "merge")
    assert files(cli) == {"new": "1"}


def test_piped_text_follows_the_prompt(cli):
    cli.server.always("", say("Done."))
    cli.process("-p", "Explain this.", stdin="A LOG").communicate()
    assert "Explain this.\n\nA LOG" in cli.server.requests[-1]["messages"][-1]["content"]


def test_a_deleted_conversation_is_in_no_file_of_the_database(cli):
    still_open = Banyan()
    cli.server.always("", say("Done."))
    cli("conversation", "delete", cli.say("My diagnosis is xanthopsia.")["conversation"], "--yes")
    assert not [name for name in files_holding(still_open.home, "xanthopsia") if name.startswith("banyan.db")]


@pytest.mark.parametrize("saved", ["a", "b"])
def test_nothing_is_lost_when_the_user_saves_either_name_of_a_file_that_a_command_renames(cli, saved):
    text = "".join(f"line {number}\n" for number in range(12))
    put(cli.folder, {"a": text})
    waiting = "touch $TMPDIR/begun; until [ -e $TMPDIR/go ]; do sleep 0.02; done"
    cli.script("work", shell(f"sed s/5/theirs/ a > b; rm a; {waiting}"), say("Done."))
    running = cli.process("-p", "Do work.", *OFF)
    begun = wait_for_begun(cli.home, running)
    put(cli.folder, {saved: text.replace("5", "mine")})
    begun.with_name("go").touch()
    running.communicate()
    assert files(cli) == {"a": text, saved: text.replace("5", "mine")}


def test_a_commit_leaves_out_the_users_later_edit_of_a_file_that_was_committed(cli):
    repository(cli.folder, {"x": "1"})
    cli.talk(write("lib.py", "1\n"))
    cli.say("/commit One")
    put(cli.folder, {"lib.py": "1\nUnfinished\n"})
    cli.script("work", write("main.py", "2"), say("Done."))
    cli.say("More.", "-c")
    cli.say("/commit Two")
    assert git(cli.folder, "show", "--format=", "--name-only") == "main.py\n"


def test_a_commit_has_a_change_that_was_merged_after_the_user_committed_the_same_file(cli):
    repository(cli.folder, {"lib.py": "1\n2\n3\n4\n"})
    put(cli.folder, {"lib.py": "mine\n2\n3\n4\n"})
    cli.talk(call("edit_file", path="lib.py", old="4", new="<<<<<<< HEAD\n>>>>>>> main"))
    git(cli.folder, "commit", "-qam", "Mine")
    cli("recovery", "merge")
    cli.script("work", write("main.py", "2"), say("Done."))
    cli.say("More.", "-c")
    cli.say("/commit Both")
    assert git(cli.folder, "show", "--format=", "--name-only") == "lib.py\nmain.py\n"


def test_a_conflict_that_a_stopped_turn_left_is_not_merged(cli):
    put(cli.folder, {"a": "one\n"})
    cli.talk(write("a", "two\n"))
    put(cli.folder, {"a": "mine\n"})
    Banyan().work.bring_up_to_date(cli.turn["conversation"])
    cli.script("work", status(400, {"error": {"message": "No"}}))
    cli.say("", "-c", code=None)
    assert "not resolved yet" in cli("recovery", "merge", code=2).err and files(cli) == {"a": "mine\n"}


def test_an_answer_with_a_file_answers_the_question(cli):
    cli.talk(call("ask", question="What is the error?"), code=4)
    Banyan().conversations.say(cli.turn["conversation"], "Here it is", [], [Attachment("log.txt", "Out of cheese")])
    cli.say("", "-c")
    assert "Out of cheese" in json.dumps(cli.server.requests[-1])


def test_the_same_question_in_a_later_turn_is_asked_again(cli):
    asking = call("ask", question="Shall I go ahead?")
    cli.talk(asking, code=4)
    cli.say("Yes", "-c")
    cli.script("work", asking, say("Kept."))
    cli.say("Delete the migrations.", "-c", code=4)
    cli.say("No", "-c")
    assert cli.heard("work") == ["Yes", "No"]
