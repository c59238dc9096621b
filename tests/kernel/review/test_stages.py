import json
import threading

import pytest

from tests.support.deep_run import FIXED_ADD, GOAL, LABEL, SUB, asked, by_part, cast, deep, in_turn, role_of
from tests.support.harness import FINISH, put, shell, submit, task, write
from tests.support.learning import RECORD, cards, records
from tests.support.scripted_server import broken_call, call, first_user_message, say

pytestmark = pytest.mark.slow

FATES = {"add.py": "fixed", "sub.py": "false", "label.py": "reverted"}


def fates(cli):
    return {one["file"]: one["state"] for one in cli.json("status")["review"]["findings"]}


def decide(cli):
    request = cli.request()
    cli("answer", request["id"], "Adding and subtracting") if request["kind"] == "question" else cli("approve", "root")


def to_the_end(cli):
    cli("grow", GOAL, code=4)
    decide(cli)
    shown = cli("run", code=4).out
    decide(cli)
    cli("run")
    return shown


def test_a_deep_goal_goes_through_every_stage_and_is_exported(cli):
    cli.server.always(RECORD, cards())
    deep(cli)
    shown = to_the_end(cli)
    assert "Chosen: Risk first." in shown and "It proves the arithmetic first." in shown and "Effort: deep" in shown
    status = cli.json("status")
    review = status["review"]
    assert (status["verified"], review["complete"], fates(cli)) == (True, True, FATES)
    (agreed,) = [one for one in review["findings"] if one["file"] == "add.py"]
    assert (agreed["line"], agreed["confidence"], len(agreed["reviewers"])) == (2, 0.84, 2)
    assert [[one["file"] for one in review[name]] for name in ("existing", "dropped")] == [["calc.py"], ["mul.py"]]
    assert [one for one in status["caveats"] if "finding" in one] == [
        "A finding whose fix was reverted (medium) at label.py:2: The sign belongs to the caller"
    ]
    assert [key for key in cli.tasks() if key.startswith("stage:") and "/" not in key] == [
        f"stage:{name}" for name in ("clarify", "research", "stress", "draft", "judge", "review", "fix", "review-2")
    ]
    for role in ("clarify", "research", "stress", "draft", "judge", "review"):
        offered = {tool["function"]["name"] for body in asked(cli, role) for tool in body["tools"]}
        assert not offered & {"run", "write_file", "edit_file", "patch", "start_job"}
    assert all(len(body["messages"]) == 2 for body in asked(cli, "sceptic"))

    folder = cli.folder / ".banyan" / "runs" / status["id"]
    assert cli("export").out == cli("export").out == f"{folder}\n"
    texts = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.*")}
    assert "The calculator only prints. (`calc.py:1`)" in texts["briefs/02-research.md"]
    assert "absent.py" not in texts["briefs/02-research.md"]
    assert "Call it add." in texts["asks.md"] and "Which operations?" in texts["asks.md"]
    assert "**Reverted.**" in texts["findings.md"] and "sent it back" in texts["report.md"]
    assert "Subtract" in texts["plan.md"] and json.loads(texts["plan.json"])["effort"] == "deep"
    assert cli.json("report")["changed_since"] == []

    drafts = cli.json("recovery", "describe")
    assert drafts["commit"].startswith(f"{GOAL}\n\n- ") and "1 fixed, 1 false, 1 reverted" in drafts["pull_request"]
    assert cli.result() == {"calc.py": "print('calc')\n", "add.py": FIXED_ADD, "sub.py": SUB, "label.py": LABEL}
    cli("consolidate")
    read = "\n".join(records(cli))
    assert "Nobody asked for plugins." in read and "which was fixed" in read and "Fractions must survive" not in read


@pytest.mark.thorough
def test_it_resumes_after_a_kill_in_each_stage(cli):
    roles = deep(cli)
    left = ["clarify", "research", "stress", "draft", "judge", "executor", "sceptic", "review", "fix"]
    running, lock = [], threading.Lock()

    def deadly(role, turn):
        def answer(_):
            with lock:
                if left[:1] == [role]:
                    left.pop(0)
                    running[-1].kill()
            return turn

        return answer

    roles |= {role: deadly(role, roles[role]) for role in left}
    command, kills = ("grow", GOAL), 0
    while not running or running[-1].returncode:
        with lock:
            running.append(cli.process(*command))
        command, errors = ("run",), running[-1].communicate()[1]
        kills += running[-1].returncode < 0
        assert running[-1].returncode in (0, 4, -9), errors
        if running[-1].returncode == 4:
            decide(cli)
    assert (kills, fates(cli), cli.json("status")["verified"]) == (9, FATES, True)
    assert len(asked(cli, "judge")) == 2 and len(asked(cli, "lead")) == 1
    assert cli.result()["add.py"] == FIXED_ADD


@pytest.mark.parametrize("role", ["clarify", "research", "stress", "draft", "judge"])
def test_malformed_output_in_planning_is_retried_and_then_surfaced(cli, role):
    roles = deep(cli)
    roles["clarify"] = call("report", spec="Add.", questions=["What is there?"])
    good, roles[role] = roles[role], broken_call("submit_plan" if role == "draft" else "report", "{not json")
    assert "None of its agents gave anything usable" in cli("grow", GOAL, code=1).err
    assert len(asked(cli, role)) >= 3
    roles[role] = good
    cli("retry", "root")
    cli("run", code=4)
    assert cli.request()["kind"] == "plan"


def test_one_adviser_that_fails_is_a_caveat(cli):
    roles = deep(cli)
    roles["clarify"] = call("report", spec="Add.", questions=["What is there?"])
    roles["stress"] = by_part(roles["stress"], Threats=say("Hm."))
    assert "“Threats” was not done" in cli("grow", GOAL, code=4).out


def test_the_planner_proposes_an_effort_and_the_user_changes_it(cli):
    roles = deep(cli)
    roles["planner"] = submit(task("label"), effort="standard")
    assert "Effort: standard, roughly" in cli("chat", GOAL).out
    costs = [one["tokens"] for one in cli.json("status")["estimates"].values()]
    assert costs == sorted(set(costs))
    assert "* deep" in cli("effort", "deep").out
    cli("approve", "root")
    cli("run", code=4)
    assert cli.request()["summary"] == "Which operations?"


def test_a_chosen_effort_stands_and_light_calls_no_lead(cli):
    cast(cli, planner=submit(task("a", checks=["true"]), effort="deep"), executor=in_turn(write("a", "1"), FINISH))
    cli("chat", GOAL, "--effort", "light")
    cli("approve", "root")
    cli("run")
    assert {role_of(body) for body in cli.server.requests} == {"planner", "executor"}


def test_a_lead_is_never_asked_about_a_failed_check(cli):
    cast(cli, executor=in_turn(write("a", "1"), FINISH))
    cli.start(task("a", checks=["false"]), effort="standard", supervised=False)
    cli("run", code=1)
    assert not asked(cli, "sceptic") and not asked(cli, "review")


def test_a_lead_that_keeps_sending_work_back_has_to_ask(cli):
    again = call("rule", judgement="redispatch", reason="Wrong problem.", contract="Try again.")
    cast(cli, executor=in_turn(shell("echo PRIVATE; echo 1 > a"), FINISH), sceptic=again)
    cli.start(task("a", checks=["test -f a"]), effort="standard")
    cli("run", code=4)
    assert len(asked(cli, "sceptic")) == 3 and "PRIVATE" not in json.dumps(asked(cli, "sceptic"))
    cli("answer", cli.request()["id"], "Accept")
    cli("run")
    assert cli.result() == {"a": "1\n"}


def test_a_lead_with_no_usable_answer_leaves_a_caveat_and_is_told_of_weakened_tests(cli):
    put(cli.folder, {"test_a.py": "def test_a():\n    assert f()\n\ndef test_b():\n    assert g()\n"})
    edit = write("test_a.py", "@pytest.mark.skip\ndef test_a():\n    assert True\n")
    cast(cli, executor=in_turn(edit, FINISH), sceptic=say("Looks fine."))
    cli.start(task("a", checks=["true"]), effort="standard")
    cli("run")
    told, caveats = first_user_message(asked(cli, "sceptic")[-1]), "\n".join(cli.json("status")["caveats"])
    assert len(asked(cli, "sceptic")) == 3 and "was not checked by its lead" in caveats
    for flag in ("removed", "skipped", "weakened"):
        assert f"{flag} tests: test_a.py" in told and f"{flag} tests: test_a.py" in caveats


def test_comments_become_tasks(cli):
    follow_up = in_turn(write("a", "one\n2\n"), FINISH)
    cast(cli, executor=by_part(in_turn(write("a", "one\ntwo\n"), FINISH), comments=follow_up))
    cli.start(task("a", checks=["test -f a"]))
    cli("run")
    assert "no line 9" in cli("recovery", "comment", "a", 9, "Why?", code=2).err
    cli("recovery", "ask", code=2)
    cli("recovery", "comment", "a", 2, "Use a digit.")
    cli("recovery", "ask")
    assert cli.json("inbox") == []
    cli("run")
    assert "which reads: two\nThe user says: Use a digit." in first_user_message(cli.server.requests[-1])
    assert cli.json("status")["state"] == "done" and cli.result() == {"a": "one\n2\n"}


def test_debugging_tests_hypotheses_side_by_side_before_it_plans(cli):
    both = threading.Barrier(2)

    def experiment(_):
        both.wait(60)
        return shell("touch litter")

    cast(
        cli,
        suspect=call("report", hypotheses=["The clock is wrong.", "The cache is stale."]),
        probe=in_turn(experiment, call("report", verdict="confirmed", evidence="It fails with a warm cache.")),
        planner=submit(task("fix", checks=["test ! -e litter"])),
        executor=in_turn(write("fix", "1"), FINISH),
    )
    cli("debug", "Totals are off", "--autonomy", "auto-accept")
    assert "It fails with a warm cache." in first_user_message(asked(cli, "planner")[0])
    assert cli.result() == {"fix": "1"}


def test_learning_a_project_gives_a_brief_and_no_result(cli):
    cli.server.always(RECORD, cards())
    deep(cli)
    assert cli("learn").out.count("The calculator only prints. (`calc.py:1`)") == 4
    assert cli.json("inbox") == cli.json("recovery", "list") == []
    cli("consolidate")
    assert len(records(cli)) == 1 and "The calculator only prints." in records(cli)[0]


def test_the_compact_profile_stays_light(cli):
    cli("--model", "heavy", "connection", "add", "small", "--base-url", cli.server.url, "--profile", "compact")
    cli.load(task("a"))
    assert "stays light" in cli("--connection", "small", "effort", "deep", code=2).err
    assert cli("--connection", "small", "learn", code=3).err.startswith("This needs a model that calls tools")


def test_an_export_does_not_follow_a_link(cli, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (cli.folder / ".banyan").symlink_to(tmp_path / "elsewhere")
    cli.load(task("a"))
    assert "behind a link" in cli("export", code=2).err
    assert not list((tmp_path / "elsewhere").iterdir())


@pytest.mark.thorough
def test_the_conversation_is_told_no_more_of_a_large_tree_than_of_a_small_one(cli):
    def prompt_after(tasks):
        name = f"Goal of {tasks:03}"
        cli.server.script(f"Goal\n{name}", submit(*(task(f"t{number}") for number in range(tasks))))
        cli.server.script(f"Begin {tasks:03}", call("start_goal", goal=name), say("Fine."))
        assert len(cli.say(f"Begin {tasks:03}", "--autonomy", "auto-accept")["goals"][0]["tasks"]) == tasks
        cli.say("How did it go?", "-c")
        return len(json.dumps(cli.server.requests[-1]))

    cli.server.always("# Your task", call("finish", summary="The part is made, and nothing else was touched."))
    small, large = prompt_after(5), prompt_after(200)
    assert abs(large - small) < 0.1 * small
