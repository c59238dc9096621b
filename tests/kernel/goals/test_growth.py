from tests.support.harness import FINISH, Hold, edit_plan, put, shell, sketch, submit, task, write
from tests.support.scripted_server import call, first_user_message, say


def briefs(server, words):
    return [text for body in server.requests if words in (text := first_user_message(body))]


def test_a_sketch_is_planned_at_its_turn_from_what_is_then_known(cli, server):
    cli("memory", "add", "Plan docs. They are always written in Latin.")
    cli.script("code", write("made.py", "x = 1"), call("finish", summary="The endpoint is /export."))
    server.script("Plan docs.", call("read_file", path="made.py"), submit(sketch("page")))
    server.script("Plan page.", submit(task("code", objective="Do text.", checks=["test -f docs"])))
    cli.script("text", write("docs", "all"), FINISH)
    cli.start(task("code"), sketch("docs", after=["code"]))
    assert cli.states()["docs"] == "sketch"
    cli("run", "--workers", 1)

    brief = briefs(server, "Plan docs.")[0]
    assert all(words in brief for words in ("Improve things", "The endpoint is /export.", "made.py", "Latin"))
    assert "x = 1" in server.requests[3]["messages"][-1]["content"]
    assert [body["model"] for body in server.requests] == ["fast"] * 2 + ["heavy"] * 3 + ["fast"] * 2
    tasks = cli.tasks()
    assert (tasks["code-2"]["parent"], tasks["page"]["parent"]) == (tasks["page"]["id"], tasks["docs"]["id"])
    assert tasks["docs"]["state"] == "done" and cli.result()["docs"] == "all"


def test_a_task_splits_itself_and_its_own_checks_still_bind(cli):
    cli.script("left", write("l", ""), FINISH)
    cli.script("right", write("r", ""), FINISH)
    parts = [task("left", writes=["l"]), task("right", writes=["r"])]
    cli.script("big", write("l", "dropped"), call("split", tasks=parts[:1]), call("split", tasks=parts))
    cli.start(task("big", checks=["test -f l -a -f r"]))
    cli("run", "--workers", 1)
    assert cli.tasks()["big"]["role"] == "lead" and cli.tasks()["big"]["checks"][0]["passed"]
    assert "at least two" in cli.server.requests[2]["messages"][-1]["content"]
    assert cli.result() == {"l": "", "r": ""}


def test_a_task_that_keeps_failing_is_split_by_a_planner(cli, server):
    cli.script("one", write("a", ""), FINISH)
    cli.script("two", write("b", ""), FINISH)
    server.script("could not do it", submit(task("one"), task("two")))
    cli.script("hard", FINISH, FINISH, FINISH)
    cli.start(task("hard", checks=["test -f a -a -f b"]), supervised=True)
    cli("run")
    assert "Not done after 3 attempts" in briefs(server, "could not do it")[0]
    assert {"task": "Hard", "cause": "split", "times": 1} in cli.json("report")["retries"]


def test_a_task_that_cannot_be_split_either_keeps_its_evidence(cli, server):
    server.always("could not do it", say("I cannot."))
    cli.script("hard", write("a", "tried"), FINISH, FINISH, FINISH)
    cli.start(task("hard", checks=["seq 300; false"]), supervised=True)
    said = cli("run", code=1).err
    assert "Not done after 3 attempts: a check failed." in said and "\n300\n" in said and "\n150\n" not in said
    assert cli.tasks()["hard"]["checks"][0]["passed"] is False and "+tried" in cli("recovery", "inspect", "hard").out


def test_with_no_depth_left_a_failing_task_fails_and_others_finish(cli):
    cli.script("hard", FINISH, FINISH, FINISH)
    cli.script("easy", write("e", ""), FINISH)
    cli.start(task("hard", checks=["false"]), task("easy"), supervised=True, budget={"depth": 1})
    cli("run", code=1)
    assert cli.states() == {"hard": "failed", "easy": "done"}


def test_extra_depth_needs_a_reason_and_an_approval_at_any_level(cli):
    parts = [task("left"), task("right")]
    cli.script("left", FINISH)
    cli.script("right", FINISH)
    cli.script("big", call("split", tasks=parts), call("split", tasks=parts, reason="Two languages."))
    cli.start(task("big"), budget={"depth": 1})
    cli("run", "--autonomy", "yolo", code=4)
    assert "give a reason" in cli.heard("big")[0]
    assert cli.request()["particulars"]["Its reason"] == "Two languages."
    assert "2 levels" in cli("inbox").out
    cli("approve", "big")
    cli("run")
    assert cli.json("status")["budget"]["depth"] == 2


def test_a_child_cannot_be_given_more_than_its_parent_has(cli, server):
    cli.script("inner", FINISH)
    greedy = (task("inner", budget={"tokens": 900_000}), task("inner", budget={"tier": "heavy"}))
    server.script("Plan part.", *map(submit, greedy), submit(task("inner", writes=["/etc.txt"])), submit(task("inner")))
    group = task("group", writes=["src/**"], tasks=[sketch("part")], budget={"tokens": 500_000, "tier": "fast"})
    cli.start(group)
    cli("run", "--autonomy", "yolo")
    refusals = [message["content"] for message in server.requests[3]["messages"] if message["role"] == "tool"]
    assert all(
        words in text for words, text in zip(("500000", "fast", "outside the write scope"), refusals, strict=True)
    )
    assert {body["model"] for body in server.requests} == {"fast"}


def test_wider_scope_and_new_checks_follow_the_autonomy_level(cli, server):
    wider = task("inner", writes=["/extra"], checks=["test -f extra"])
    cli.script("inner", write("extra", ""), FINISH)
    server.script("Plan part.", submit(wider), submit(wider))
    cli.start(sketch("part", writes=["/docs/**"]))
    cli("run", "--autonomy", "conservative", code=4)
    assert "Also change /extra\nRun the check: test -f extra" in cli.request()["particulars"].values()
    cli("deny", "part", "--note", "Too wide")
    cli("run", "--autonomy", "auto-accept")
    assert "Too wide" in server.requests[1]["messages"][-1]["content"]
    assert "extra" in cli.result()


def test_unfinished_parts_can_be_edited_while_the_goal_runs(cli):
    hold = Hold()
    cli.script("first", write("first", ""), FINISH)
    cli.script("slow", write("stale", ""), hold)
    cli.script("other", write("other", ""), FINISH)
    cli.script("new", write("new", ""), FINISH)
    cli.start(task("first"), task("slow", after=["first"]), task("last", after=["slow"]))

    def change(plan):
        plan["tasks"][1]["objective"] = "Do other."
        plan["tasks"][2] = task("new", after=["slow"])

    with cli.process("run") as process:
        assert hold.reached.wait(60)
        assert "is done" in edit_plan(cli, lambda plan: plan["tasks"][0].update(objective="No."), code=2).err
        edit_plan(cli, change)
        assert process.wait(60) == 0
    hold.release.set()
    assert cli.states() == {"first": "done", "slow": "done", "new": "done"}
    assert set(cli.result()) == {"first", "other", "new"}


def test_replanning_keeps_what_is_done_and_what_waited_for_the_rest(cli, server):
    cli.script("better", write("better", ""), FINISH)
    server.script("Use a parser", submit(task("better")))
    cli.script("good", write("good", ""), FINISH)
    cli.script("bad", FINISH, FINISH, FINISH)
    cli.script("after", shell("ls > seen"), FINISH)
    cli.start(
        {"id": "group", "title": "G", "tasks": [task("good"), task("bad", checks=["false"])]},
        task("after", after=["bad"]),
    )
    cli("run", code=1)
    cli("replan", "Use a parser", "--task", "group")
    cli("run", code=4)
    cli("approve", "group")
    cli("run")
    assert set(cli.states()) == {"group", "good", "better", "after"}
    assert cli.result()["seen"] == "better\ngood\nseen\n"


def test_edits_made_while_a_goal_rested_are_taken_in_or_named(cli):
    put(cli.folder, {"shared": "one\n", "mine": "old\n"})
    cli.script("a", write("shared", "theirs\n"), FINISH)
    cli.script("b", shell("cp mine seen"), FINISH)
    cli.script("c", FINISH)
    cli.start(task("a"), task("b", after=["a"]), task("c", after=["b"]))
    cli("run", "--max-units", 1)
    put(cli.folder, {"mine": "new\n"})
    cli("run", "--max-units", 1)
    put(cli.folder, {"shared": "clash\n"})
    cli("run")
    assert any("edits to shared conflict" in caveat for caveat in cli.json("status")["caveats"])
    put(cli.folder, {"shared": "one\n"})
    assert cli.result() == {"shared": "theirs\n", "mine": "new\n", "seen": "new\n"}


def group(*tasks):
    return {"id": "group", "title": "Group", "tasks": tasks}


def test_a_failed_task_is_not_kept_as_done_for_its_finished_background_task(cli, server):
    cli.limit(attempts=1)
    cli.script("look", FINISH)
    looking = call("request_task", title="Look", objective="Do look.")
    cli.script("bad", looking, call("wait_for", work="background"), FINISH)
    cli.start(group(task("bad", checks=["false"])), task("later", after=["bad"]))
    cli("run", code=1)
    cli("replan", "Use a parser", "--task", "group")
    assert "done" not in cli.states().values()


def test_a_group_goes_on_once_its_failed_task_is_removed(cli):
    cli.limit(attempts=1)
    cli.script("good", write("good", ""), FINISH)
    cli.script("bad", FINISH)
    cli.start(group(task("good"), task("bad", checks=["false"])))
    cli("run", code=1)
    edit_plan(cli, lambda plan: plan["tasks"][0]["tasks"].pop())
    cli("run")
    assert cli.result() == {"good": ""}


def test_what_was_cancelled_is_neither_replanned_around_nor_revived_by_a_hint(cli):
    cli.limit(attempts=1)
    cli.script("bad", FINISH, write("b", ""), FINISH)
    cli.start(task("bad", checks=["test -f b"]), task("drop"), task("tidy", after=["drop"]))
    cli("cancel", "drop")
    assert "which was cancelled" in cli("replan", "Without it", "--task", "tidy", code=2).err
    cli("run", code=1)
    cli("steer", "root", "Create the file b.")
    cli("run")
    assert cli.states() == {"bad": "done", "drop": "cancelled", "tidy": "cancelled"}


def test_a_denied_cap_is_asked_about_again_for_a_new_plan(cli):
    cli.start(task("work"), budget={"tokens": 100})
    cli("run", code=4)
    cli("deny", cli.request()["id"])
    cli("replan", "Smaller")
    cli("run", code=4)
    assert cli.request()["kind"] == "budget"
