import json
import signal

import pytest

from tests.support.harness import (
    FINISH,
    Hold,
    git,
    left_running,
    put,
    repository,
    results,
    shell,
    skip_without,
    submit,
    task,
    wait_for_process,
    write,
)
from tests.support.scripted_server import call, say, status


def users(body):
    return [message["content"] for message in body["messages"] if message["role"] == "user"]


def tools(body):
    return {tool["function"]["name"] for tool in body["tools"]}


def test_a_question_is_answered_on_standard_output_and_the_conversation_goes_on(cli):
    put(cli.folder, {"a.txt": "forty-two"})
    cli.script("work", call("read_file", path="a.txt"), say("It is 42."), say("Still 42."), say("Yes."))
    done = cli("-p", "Do work.")
    (listed,) = cli.json("conversation", "list")
    assert done.out == "It is 42.\n"
    assert "reading a.txt" in done.err and done.err.endswith(f"banyan -p -c {listed['id']}\n")
    assert cli("-p", "-c", "And now?").out == "Still 42.\n"
    assert cli("-c", listed["id"][:6], "-p", "Sure?").out == "Yes.\n"
    assert users(cli.server.requests[-1]) == ["Do work.", "And now?", "Sure?"]
    assert cli.json("goals") == cli.json("inbox") == cli.json("recovery", "list") == []


def test_the_prompt_may_come_from_standard_input(cli):
    cli.script("work", say("Heard."))
    process = cli.process("-p", stdin="\ufeffDo work.\r\nMerci, à bientôt.\r\n")
    assert process.communicate(timeout=120)[0] == "Heard.\n" and process.returncode == 0
    assert users(cli.server.requests[0]) == ["Do work.\nMerci, à bientôt."]


def test_changes_wait_in_a_worktree_through_later_turns_and_the_users_own_edits(cli):
    repository(cli.folder, {"a.txt": "one\n", "b.txt": "old\n"})
    cli.script("work", write("a.txt", "two\n"), say("Changed."), shell("cat a.txt b.txt"), say("Seen."))
    turn = cli.say("Do work.")
    assert (turn["changes"], turn["merged"]) == ([{"path": "a.txt", "added": 1, "removed": 1}], False)
    assert (cli.folder / "a.txt").read_text() == "one\n" and "+two" in cli(*turn["inspect"].split()[1:]).out
    put(cli.folder, {"b.txt": "mine\n"})
    cli.say("Look again.", "-c")
    assert cli.heard("work")[-1].startswith("two\nmine\n")
    assert cli.request()["kind"] == "merge"
    cli("recovery", "merge", turn["conversation"])
    assert [(cli.folder / name).read_text() for name in ("a.txt", "b.txt")] == ["two\n", "mine\n"]


def test_a_merge_can_be_undone_after_a_later_question_and_discarded_changes_are_gone(cli):
    cli.talk(write("a", "1"))
    cli("recovery", "merge")
    cli.script("work", say("Fine."), shell("ls"), say("Empty."))
    assert cli.say("All right?", "-c")["inspect"] is None
    cli("recovery", "undo")
    assert not (cli.folder / "a").exists()
    cli("recovery", "discard")
    cli.say("What is there?", "-c")
    assert cli.heard("work")[-1] == "[exit code 0]" and "discarded your earlier" in users(cli.server.requests[-1])[-2]


def test_changes_that_conflict_with_the_users_later_edit_are_kept_and_both_sides_are_told(cli):
    put(cli.folder, {"a": "one\n"})
    cli.talk(write("a", "theirs\n"))
    put(cli.folder, {"a": "mine\n"})
    cli.script("work", say("I see."))
    cli.say("More.", "-c")
    assert "conflict" in users(cli.server.requests[-1])[-2]
    assert "conflict" in cli("recovery", "merge", code=1).err and "+theirs" in cli("recovery", "inspect").out


def test_with_isolation_off_each_change_lands_at_once_and_undo_spares_the_users_edits(cli):
    put(cli.folder, {"a": "one\n", "b": "one\n"})

    def meanwhile(_):
        assert (cli.folder / "new").read_text() == "made"
        put(cli.folder, {"a": "mine\n"})
        return [call("edit_file", path="a", old="mine", new="lost"), shell("cat a; echo two > b")]

    heard = cli.talk(call("read_file", path="a"), write("new", "made"), meanwhile, options=("--isolation", "off"))
    assert "changed since you read it" in heard[2] and heard[3].startswith("mine")
    assert cli.turn["merged"] and [one["path"] for one in cli.turn["changes"]] == ["b", "new"]
    assert (cli.folder / "b").read_text() == "two\n" and cli.json("inbox") == []
    cli("recovery", "undo")
    assert {path.name: path.read_text() for path in cli.folder.iterdir()} == {"a": "mine\n", "b": "one\n"}


def test_turning_isolation_off_for_the_project_does_not_merge_what_was_waiting(cli):
    cli.talk(write("a", "1"))
    cli("project", "--isolation", "off")
    cli.script("work", write("b", "2"), say("Done."), write("c", "3"), say("Done."))
    assert "Isolation stays on" in cli("-p", "More.", "-c").err and not list(cli.folder.iterdir())
    cli("recovery", "merge")
    cli.say("More.", "-c")
    assert sorted(path.name for path in cli.folder.iterdir()) == ["a", "b", "c"]


def test_stream_json_is_one_typed_event_a_line_and_ends_with_the_result(cli):
    cli.script("work", [say("Writing."), write("a", "1")], say("Wrote it."))
    events = list(map(json.loads, cli("-p", "Do work.", "--output-format", "stream-json").out.splitlines()))
    kinds = [event["type"] for event in events if event["type"] != "text"]
    assert kinds == ["start", "message", "tool_call", "tool_result", "message", "result"]
    assert "".join(event["text"] for event in events if event["type"] == "text") == "Writing.Wrote it."
    used, answered = (next(one for one in events if one["type"] == kind) for kind in ("tool_call", "tool_result"))
    assert (used["name"], used["arguments"], used["id"]) == (
        "write_file",
        {"path": "a", "content": "1"},
        answered["id"],
    )
    assert (events[-1]["result"], events[-1]["usage"]["input_tokens"]) == ("Wrote it.", 200)


def test_a_request_is_left_in_the_queue_and_a_command_can_be_allowed_for_the_conversation(cli):
    cautious = ("--autonomy", "conservative")
    cli.talk(shell("echo hi"), shell("echo hi again"), options=cautious, code=4)
    assert cli.turn["state"] == "waiting" and cli.turn["requests"][0]["id"] == cli.request()["id"]
    cli("approve", cli.request()["id"], "--for", "conversation")
    assert cli.say("", "-c", *cautious)["result"] == "Done." and len(cli.server.requests) == 3
    cli.talk(shell("echo hi"), options=cautious, code=4)


def test_the_next_prompt_answers_a_question(cli):
    cli.talk(call("ask", question="Which?"), code=4)
    assert cli.say("The blue one.", "-c")["result"] == "Done." and cli.heard("work") == ["The blue one."]


@pytest.mark.parametrize("mode", ["plan", "review"])
def test_plan_and_review_cannot_change_anything_even_by_naming_a_tool(cli, mode):
    tries = [write("a", ""), shell("touch b"), call("start_goal", goal="Do it"), call("start_job", command="touch c")]
    heard = cli.talk(tries, options=("--mode", mode, "--autonomy", "yolo", "--isolation", "off"))
    assert len(heard) == 4 and all("There is no tool" in one for one in heard)
    assert not list(cli.folder.iterdir()) and cli.json("goals") == []


def test_a_plan_is_started_in_the_same_thread(cli):
    cli.talk(call("save_plan", plan="1. Write a."), options=("--mode", "plan"))
    cli.script("work", write("a", ""), say("Built."))
    assert cli.say("/start", "-c")["changes"]
    assert users(cli.server.requests[-1]) == ["Do work.", "Carry out this plan.\n\n1. Write a."]


def test_a_big_change_becomes_a_task_tree_of_which_only_the_summary_comes_back(cli):
    cli.server.script("Build the thing", submit(task("part", checks=["grep -q whole made"])))
    cli.script("part", shell("echo PRIVATE; echo whole > made"), call("finish", summary="Made it."))
    cli.talk(call("start_goal", goal="Build the thing"), options=("--max-tokens", "500k"), code=4)
    (goal,) = cli.turn["goals"]
    assert goal["state"] == "awaiting_approval"
    cli("approve", "root")
    assert cli.say("", "-c")["goals"][0]["verified"]
    cli.say("How did it go?", "-c")
    sent = json.dumps(cli.server.requests[-1])
    assert "Made it." in sent and "and verified" in sent and "PRIVATE" not in sent


def test_a_message_reaches_a_working_task_at_its_next_step_and_it_cannot_finish_unread(cli):
    def interrupted(_):
        assert cli.process("send", "work", "Use semicolons.").wait(60) == 0
        return FINISH

    assert "has written to you" in cli.act(interrupted, FINISH)[0]
    assert users(cli.server.requests[-1])[-1] == "Use semicolons."
    assert "nobody would read" in cli("send", "work", "Too late.", code=2).err


def test_mentioned_files_come_with_the_message(cli):
    put(cli.folder, {"my notes.txt": "spaced", "src/a.py": "plain"})
    cli.script("work", say("Read."))
    cli.say('Do work. See @"my notes.txt", @src/a.py. Ask me@example.com or @nobody, not @../plan.json')
    _, first, second = users(cli.server.requests[0])
    assert "\tspaced\n" in first and "\tplain\n" in second


def test_mentions_past_the_limit_are_left_out_with_a_warning(cli):
    put(cli.folder, {f"f{number}": "text" for number in range(12)})
    cli.script("work", say("Read."))
    done = cli("-p", "Do work. " + " ".join(f"@f{number}" for number in range(12)))
    assert "“f10” and any after it were left out" in done.err and len(users(cli.server.requests[0])) == 1 + 10


def test_the_step_limit_fails_the_turn_and_it_can_go_on(cli):
    cli.talk(*(shell(f"echo {number}") for number in range(3)), options=("--max-turns", "2"), code=1)
    assert "limit of 2 steps" in cli.turn["error"] and len(cli.server.requests) == 2
    assert cli.say("", "-c")["result"] == "Done."
    assert "nothing to go on with" in cli("-p", "", "-c", code=2).err


def test_the_time_limit_ends_the_command_rolls_it_back_and_leaves_no_call_without_a_result(cli, mark):
    cli.talk(say("Warm."))
    cli.server.script("Do slow.", shell(f"touch half; sleep {mark}"), shell("ls"), say("Back."))
    turn = cli.say("Do slow.", "--max-seconds", "5", code=124)
    assert (turn["state"], turn["changes"]) == ("timed_out", []) and not left_running(mark)
    assert cli.say("Again.", "-c")["result"] == "Back."
    interrupted, listing = results(cli.server.requests[-1])
    assert interrupted.startswith("Interrupted") and "half" not in listing


def test_the_tool_limit_stops_only_that_command(cli, mark):
    assert "Timed out after 0.5" in cli.talk(shell(f"sleep {mark}"), options=("--max-tool-seconds", "0.5"))[0]


@pytest.mark.parametrize("cap", [("--max-tokens", "500"), ("--max-usd", "0.001")])
def test_a_cap_is_never_passed(cli, cap):
    cli("model", "set", "heavy", "--price", "3 15")
    cli.script("work", say("Done."))
    assert cli.say("Do work.", *cap, code=4)["requests"][0]["kind"] == "budget" and not cli.server.requests
    assert cli.say("", "-c", cap[0], "1000000")["usage"]["usd"] == pytest.approx(0.0006)


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_turn_and_keeps_its_changes(cli, number, code):
    cli.script("work", write("a", "1"), hold := Hold())
    process = cli.process("-p", "Do work.", "--output-format", "json")
    assert hold.reached.wait(120)
    process.send_signal(number)
    out, err = process.communicate(timeout=60)
    hold.release.set()
    assert (process.returncode, json.loads(out)["state"]) == (code, "interrupted") and "-p -c" in err
    assert cli.result() == {"a": "1"}


def test_a_killed_turn_resumes_without_paying_or_acting_twice(cli, mark):
    cli.script("work", shell("echo once >> log"), shell(f"echo twice >> log; sleep {mark}"), say("Done."))
    process = cli.process("-p", "Do work.")
    wait_for_process(mark)
    process.kill()
    process.communicate()
    assert cli.say("", "-c", "--max-tool-seconds", "0.5")["result"] == "Done."
    assert cli.result() == {"log": "once\ntwice\n"} and len(cli.server.requests) == 3


@pytest.mark.parametrize(("answer", "code"), [(status(401, "no"), 3), (status(400, "no"), 1)])
def test_a_failure_has_its_exit_code_and_loses_no_prompt(cli, answer, code):
    cli.script("work", answer, say("Now."))
    assert cli.say("Do work.", code=code)["error"]
    assert cli.say("", "-c")["result"] == "Now."


@pytest.mark.parametrize(
    "arguments",
    [("",), ("x", "-c"), ("x", "-c", "abcdef"), ("x", "--max-turns", "0"), ("x", "--max-usd", "-1"), ("/model y",),
     ("x", "--max-seconds", "nan"), ("x", "--output-format", "yaml"), ("x", "--max-tokens", "many"), ("/start",)],
)  # fmt: skip
def test_bad_usage_stores_nothing(cli, arguments):
    assert cli("-p", *arguments, code=2).err
    assert cli.json("conversation", "list") == []


def test_checks_verify_exactly_the_files_that_they_ran_on(cli):
    skip_without("make")
    repository(cli.folder, {"Makefile": "test:\n\tgrep -q good a\n", "a": "bad"})
    assert "exit code 2" in cli("-p", "/test", code=1).out and not cli.server.requests
    cli("project", "--check", "grep -q good a")
    assert cli.talk(write("a", "good"), call("verify"))[1].endswith("The changes are verified.")
    assert cli.turn["verified"]
    cli.script("work", write("b", ""), say("Done."))
    assert not cli.say("More.", "-c")["verified"] and "No check has passed" in cli("recovery", "inspect").out
    assert cli.say("/test", "-c")["verified"]
    cli.say("/commit Mend a", "-c")
    assert git(cli.folder, "log", "-1", "--format=%s") == "Mend a\n" and not git(cli.folder, "status", "--short")


def test_a_remembered_note_is_offered_once_with_an_id_to_cite(cli):
    memory_id = cli("memory", "add", "Do work with semicolons.").out.split()[-1]
    cli.talk()
    cli.script("work", say("Again."))
    cli.say("Do work.", "-c")
    assert json.dumps(cli.server.requests[-1]).count(memory_id[:8]) == 1


def test_conversations_are_searched_renamed_exported_and_deleted(cli):
    put(cli.folder, {"a": "UNIQUE-CONTENT"})
    cli.talk([say("Über [a](a)."), call("read_file", path="a")], write("b", ""))
    first = cli.turn["conversation"]
    cli.server.always("Other", say("Done."))
    cli.say("Other 100% [x*")
    found = {
        words: [one["id"] == first for one in cli.json("conversation", "list", words)]
        for words in ("üBER work", "done", "[x*", "_")
    }
    assert found == {"üBER work": [True], "done": [False, True], "[x*": [False], "_": []}
    cli("conversation", "rename", first, "A <b>name")
    exported = cli("conversation", "export", first).out
    assert exported.startswith("# A \\<b\\>name") and "> Do work." in exported and "- reading a" in exported
    cli("conversation", "delete", first, code=2)
    cli("conversation", "delete", first, "--yes")
    assert len(cli.json("conversation", "list")) == 1 and cli.json("inbox") == []
    assert "A deleted conversation" in cli("spend", "--by", "goal").out and "Done." in cli("conversation", "export").out
    dump = cli.stored_texts()
    assert "Other 100%" in dump and "UNIQUE-CONTENT" not in dump and "Über" not in dump


def test_a_conversation_with_a_list_of_things_to_do_is_exported_as_json(cli):
    cli.talk(call("set_todos", todos=[{"text": "Mend the roof"}]))
    assert cli.json("conversation", "export", cli.turn["conversation"])["todos"][0]["text"] == "Mend the roof"


def test_a_known_key_in_a_goal_is_not_stored(cli, monkeypatch):
    monkeypatch.setenv("BANYAN_LLM_API_KEY", "sk-SESAME1234567890")
    cli.server.always("", call("submit_plan", goal="Call it", tasks=[task("work")]))
    assert "SESAME" not in cli("chat", "Call it with sk-SESAME1234567890", "--json").out
