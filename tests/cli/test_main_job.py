import threading

from tests.support.harness import FINISH, git, meeting, put, repository, results, shell, task, write
from tests.support.scripted_server import call, first_user_message, say


def test_a_goal_is_planned_run_in_parallel_repaired_merged_and_undone(cli, server):
    repository(cli.folder, {"notes.txt": "one\n", "Makefile": "test:\n\ttrue\n"})
    put(cli.folder, {"notes.txt": "one\nmine\n"})
    plan = {
        "goal": "Two files",
        "checks": ["cmp a.txt b.txt"],
        "tasks": [
            task("a", writes=["a.txt"], checks=["grep -q right a.txt"]),
            task("b", writes=["b.txt"], checks=["test -s b.txt"]),
        ],
    }
    together = threading.Barrier(2)
    server.script("fails a check", write("b.txt", "right\n"), FINISH)
    cli.script("a", meeting(together, write("a.txt", "wrong\n")), FINISH, write("a.txt", "right\n"), FINISH)
    cli.script("b", meeting(together, write("b.txt", "different\n")), FINISH)
    server.script("Make two files", call("read_file", path="notes.txt"), call("submit_plan", **plan))

    shown = cli("chat", "Make two files").out
    assert "Do a." in shown and "writes: a.txt" in shown and "check: grep -q right a.txt" in shown
    assert "make test" in first_user_message(server.requests[0])
    assert results(server.requests[1]) == ["1\tone\n2\tmine"]
    assert cli.request()["kind"] == "plan"
    cli("run", code=4)
    cli("approve", "root")
    cli("run", "--workers", 2)

    status = cli.json("status")
    assert (status["state"], status["verified"]) == ("done", True)
    assert [(t["key"], t["state"], t["verified"], t["attempts"]) for t in status["tasks"]] == [
        ("a", "done", True, 2),
        ("b", "done", False, 1),
        ("repair-3", "done", True, 1),
    ]
    assert status["tasks"][2]["writes"] == ["a.txt", "b.txt"]
    assert status["usage"] == {"input_tokens": 1000, "output_tokens": 200, "estimated_tokens": 0, "usd": None}
    assert [body["model"] for body in server.requests] == ["heavy"] * 2 + ["fast"] * 8
    assert "a check failed" in cli.heard("a")[1]
    assert not (cli.folder / "a.txt").exists()
    assert "+right" in cli("recovery", "inspect").out

    cli("approve", cli.request()["id"])
    assert (cli.folder / "b.txt").read_text() == "right\n"
    assert git(cli.folder, "status", "--short") == " M notes.txt\n?? a.txt\n?? b.txt\n"
    assert cli.json("inbox") == []
    cli("recovery", "undo", "root")
    assert git(cli.folder, "status", "--short") == " M notes.txt\n"
    assert cli.request()["kind"] == "merge"


def test_an_executor_hears_only_of_ancestors_and_of_what_came_before(cli):
    cli.script("first", write("first.txt", "1"), call("finish", summary="The first is in place."))
    cli.script("inner", call("read_file", path="first.txt"), FINISH)
    cli.script("other", FINISH)
    lead = {
        "id": "lead",
        "title": "Lead",
        "objective": "Hold it together.",
        "after": ["first"],
        "tasks": [task("inner")],
    }
    cli.start(task("first"), lead, task("other"))
    assert cli.tasks()["inner"]["waiting_on"] == "Waiting for “First”."
    cli("run")

    prompt = first_user_message(cli.requests("inner")[0])
    assert "Hold it together." in prompt and "First: The first is in place." in prompt
    assert "Do first." not in prompt and "Do other." not in prompt
    assert cli.heard("inner") == ["1\t1"]
    assert cli.tasks()["inner"]["parent"] == cli.tasks()["lead"]["id"]


def test_tasks_with_overlapping_scopes_take_turns(cli):
    for key in ("a", "b", "c"):
        cli.script(key, shell(f"mkdir -p src; echo {key} >> src/all.txt"), FINISH)
    cli.start(task("a", writes=["src/**"]), task("b", writes=["*.txt"]), task("c"))
    cli("run", "--workers", 3)
    cli("recovery", "merge")
    assert (cli.folder / "src/all.txt").read_text() == "a\nb\nc\n"


def test_max_units_stops_early_and_run_goes_on(cli):
    for key in "abc":
        cli.script(key, write(f"{key}.txt", key), FINISH)
    cli.start(*(task(key, writes=[f"{key}.txt"]) for key in "abc"))
    cli("run", "--max-units", 2)
    assert cli.states() == {"a": "done", "b": "done", "c": "ready"}
    cli("run", "--max-units", 1)
    assert cli.json("status")["state"] == "done"


def test_a_question_holds_up_only_the_task_that_asked(cli):
    cli.script("curious", call("ask", question="Which colour?"), write("c.txt", "green"), FINISH)
    cli.script("other", write("o.txt", "o"), FINISH)
    cli.start(task("curious"), task("other"))
    cli("run", "--workers", 1, code=4)
    assert cli.states() == {"curious": "blocked", "other": "done"}
    request = cli.request()
    assert (request["kind"], request["summary"]) == ("question", "Which colour?")
    assert request["task"] == cli.tasks()["curious"]["id"]

    cli("answer", request["id"][:3], "Blue", code=2)
    cli("answer", request["id"][:6], "Green")
    assert "Nothing changed" in cli("answer", request["id"], "Red").out
    cli("run")
    assert cli.heard("curious")[0] == "Green"
    assert len(cli.requests("curious")) == 3


def test_an_invalid_plan_goes_back_to_the_planner_with_the_reason(cli, server):
    bad = call("submit_plan", goal="g", tasks=[task("a", after=["ghost"])])
    server.script(
        "Tidy", say("Here is my plan."), write("x", "x"), bad, call("submit_plan", goal="g", tasks=[task("a")])
    )
    cli("chat", "Tidy")
    told = [message["content"] for message in server.requests[-1]["messages"] if message["role"] == "tool"]
    assert "no tool “write_file”" in told[0]
    assert "unknown task “ghost”" in told[1]
    assert cli.json("status")["state"] == "awaiting_approval"


def test_a_plan_can_be_edited_or_asked_for_again(cli, server, tmp_path):
    server.script("Tidy", *(call("submit_plan", goal="g", tasks=[task(key)]) for key in ("first", "second")))
    cli("chat", "Tidy")
    stale = cli.request()["id"]
    cli("replan", "Less of it")
    assert "Less of it" in first_user_message(server.requests[-1])
    assert "withdrawn" in cli("approve", stale, code=2).err

    (tmp_path / "edited.json").write_text(cli("export-plan").out.replace("Do second.", "Do better."))
    cli("plan", tmp_path / "edited.json", "--replace", "root")
    assert [one["objective"] for one in cli.tasks().values()] == ["Do better."]
    assert len(cli.json("goals")) == 1


def test_a_denied_plan_is_cancelled_and_can_be_brought_back(cli):
    cli.load(task("a"))
    cli("deny", "root")
    cli("run", code=1)
    cli("retry", "root")
    assert (cli.json("status")["state"], cli.request()["kind"]) == ("awaiting_approval", "plan")


def test_goals_and_projects_live_side_by_side(cli, tmp_path):
    (tmp_path / "other").mkdir()
    cli.script("a", write("a.txt", "a"), FINISH)
    cli.start(task("a"))
    first = cli.json("status")["id"]
    cli.load(task("b"), goal="Second goal")
    cli("plan", tmp_path / "plan.json", "-C", tmp_path / "other")
    cli("run", first)
    assert [(goal["goal"], goal["state"]) for goal in cli.json("goals")] == [
        ("Second goal", "awaiting_approval"),
        ("Improve things", "done"),
    ]
    assert (len(cli.json("inbox")), len(cli.json("inbox", "--all"))) == (2, 3)


def test_the_log_holds_every_step_and_check(cli):
    cli.act(write("a.txt", "a"), FINISH, checks=["cat a.txt"])
    entries = cli.json("log", "work")
    before, after = (entry["data"] for entry in entries if entry["kind"] == "check")
    assert (before["passed"], after["passed"], after["output"]) == (False, True, "a")
    assert len(after["tree"]) == 40 and before["tree"] != after["tree"] and after["seconds"] > 0
    assert [entry["data"]["memories"] for entry in entries if entry["data"].get("step_kind") == "prompt"] == [[]]
    assert "writing a.txt" in cli("log").out
