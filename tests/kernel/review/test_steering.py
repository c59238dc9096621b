"""What a person does to a thorough goal while it is under way."""

import json

import pytest

from banyan_desktop.app.banyan import Banyan
from tests.support.deep_run import CLEAN, GOAL, NEW, OLD, SKIPS, asked, by_part, cast, deep, found, in_turn, verdict
from tests.support.harness import FINISH, edit_plan, put, submit, task, write
from tests.support.scripted_server import call, status

MEND = in_turn(write("total.py", OLD), verdict("fixed", "Mended."))


def begin(cli, effort="standard", **roles):
    roles = cast(cli, **{"executor": in_turn(write("total.py", NEW), FINISH), "fix": MEND, **roles})
    cli.start(task("a", checks=["test -f total.py"]), effort=effort)
    return roles


@pytest.fixture
def mid_review(cli):
    """One reviewer has reported, and the goal is paused before the other has."""

    def pause(_):
        Banyan().work.pause_all()
        return call("read_file", path="total.py")

    def wait(effort="standard"):
        # The second file calls for a second reviewer.
        work = in_turn([write("total.py", NEW), write("auth.py", "")], FINISH)
        roles = begin(cli, effort, executor=work, review=by_part(pause, Correctness=found(SKIPS)))
        cli("run", "--workers", 1, code=4)
        return roles

    return wait


def test_a_review_under_way_is_not_planned_away_and_cancelling_keeps_its_findings(cli, mid_review):
    mid_review()
    assert "under way" in cli("replan", "Also b.", code=2).err
    cli("cancel", "stage:review")
    cli("run")
    review = cli.json("status")["review"]
    assert (review["complete"], [one["state"] for one in review["findings"]]) == (False, ["fixed"])


def test_the_users_own_edit_is_not_reviewed_as_the_goals(cli, mid_review):
    roles = mid_review("deep")
    put(cli.folder, {"mine.py": "MINE = 1\n"})
    roles["review"] = CLEAN
    cli("run")
    assert "stage:review-2" in cli.tasks() and "MINE" not in json.dumps(asked(cli, "review"))


def test_a_fix_that_is_undone_is_open_again_and_an_owner_cannot_be_forked(cli):
    roles = begin(cli, review=found(SKIPS))
    cli("run")
    step = next(one["data"]["step"] for one in cli.json("log", "stage:fix/1") if one["kind"] == "step")
    assert "part of a stage" in cli("retry", "stage:fix/1", "--from-step", step, code=2).err
    roles["executor"] = in_turn(write("total.py", NEW), FINISH)
    cli("recovery", "ask", "Put it back.")
    cli("run")
    assert "An open finding (high) at total.py:2: The first row is skipped" in cli.json("status")["caveats"]


def test_retrying_a_reviewer_does_not_vouch_for_later_work(cli):
    roles = begin(cli, review=by_part(CLEAN, Correctness=status(400, "no")))
    cli("run")
    roles |= {"executor": in_turn(write("later.py", "1"), FINISH), "review": CLEAN}
    cli("recovery", "ask", "More.")
    cli("run")
    cli("retry", "root")
    cli("run")
    assert "“Your request: More.” changed files after the last review" in cli.json("status")["caveats"]


def test_a_plan_of_the_users_ends_the_stages(cli, tmp_path):
    deep(cli)
    cli("grow", GOAL, code=4)
    (tmp_path / "own.json").write_text(json.dumps({"goal": GOAL, "tasks": [task("label", checks=["true"])]}))
    cli("plan", tmp_path / "own.json", "--replace", "root")
    cli("approve", cli.request()["id"])
    cli("run")
    assert not asked(cli, "research")


def test_a_lower_effort_ends_the_stages(cli):
    deep(cli)["planner"] = submit(task("label"))
    cli("grow", GOAL, code=4)
    cli("effort", "light")
    cli("run", code=4)
    assert cli.request()["kind"] == "plan" and not asked(cli, "research")


def test_a_verdict_goes_with_its_plan_and_cancelled_work_is_not_verified(cli):
    roles = deep(cli)
    roles |= {"clarify": call("report", spec="Add.", questions=["What?"]), "planner": submit(task("label"))}
    assert "Chosen" in cli("grow", GOAL, code=4).out
    assert "Chosen" not in cli("replan", "Smaller.").out
    cli("approve", "root")
    cli("cancel", "label")
    assert cli.json("status")["state"] == "cancelled"


def test_a_new_plan_can_be_asked_for_before_the_first_run(cli):
    begin(cli, "light", planner=submit(task("b", checks=["true"])))
    cli("replan", "Another.")
    cli("run", "--autonomy", "auto-accept")
    assert cli.result() == {"total.py": NEW}


def test_a_check_that_is_added_during_the_review_is_run(cli):
    def pause(_):
        Banyan().work.pause_all()
        return call("read_file", path="a.txt")

    roles = cast(cli, executor=in_turn(write("a.txt", "Hello\n"), FINISH), review=pause)
    cli.start(task("a", checks=["grep -q Hello a.txt"]), effort="standard")
    cli("run", code=None)
    edit_plan(cli, lambda plan: plan.update(checks=["grep -q World a.txt"]))
    roles["review"] = CLEAN
    cli("run", code=1)
    assert not cli.json("status")["verified"]
