"""Making weak proof strong: a missing test, independent tests, several ways at once, and a document's figures."""

import threading

import pytest

from tests.support.deep_run import ACCEPT, CLEAN, in_turn, role_of
from tests.support.harness import FINISH, meeting, put, shell, sql, task, write
from tests.support.paging import FIXED, NEW_TEST, SUITE, TESTS, WRONG, grade_of, make_project
from tests.support.scripted_server import call, first_user_message

INDEPENDENT = TESTS + NEW_TEST


def thorough(cli, **turns):
    """Answers for the lead and the reviewers, and for each agent by words of its brief."""

    def answer(body):
        if role_of(body) in ("sceptic", "review"):
            return ACCEPT if role_of(body) == "sceptic" else CLEAN
        turn = next(turn for words, turn in turns.items() if words.replace("_", " ") in first_user_message(body))(body)
        return turn(body) if callable(turn) else turn

    cli.server.always("", answer)


def test_the_missing_test_is_asked_for_at_no_cost_in_attempts(cli):
    make_project(cli)
    cli.limit(attempts=1)
    cli.script("work", write("paging.py", FIXED), FINISH, write("test_paging.py", TESTS + NEW_TEST), FINISH)
    cli.start(task("work", objective="Do work. Round the count up, and say so in a docstring."), checks=[SUITE])
    cli("run")
    assert "Add a test that fails without your change" in cli.heard("work")[1]
    assert grade_of(cli) == ("proven", [])


def test_a_refactoring_is_asked_for_no_test(cli):
    make_project(cli)
    renamed = "def page_count(items, per_page):\n    return items // per_page\n"
    cli.act(write("paging.py", renamed), FINISH, objective="Do work. Rename the parameter.", checks=[SUITE])
    assert len(cli.requests("work")) == 2 and grade_of(cli)[0] == "checked"


def test_work_that_had_passed_is_kept_if_the_test_comes_to_nothing(cli):
    make_project(cli)
    cli.limit(attempts=1)
    cli.act(write("paging.py", FIXED), FINISH, write("test_paging.py", "broken("), FINISH, checks=[SUITE])
    assert grade_of(cli)[0] == "checked" and cli.result() == {"paging.py": FIXED, "test_paging.py": TESTS}
    assert "delivered without that test" in cli("status").out


def test_stronger_proof_never_asks_for_a_higher_cap(cli):
    make_project(cli)
    cli.server.input_tokens = 10_000
    cli.script("work", write("paging.py", FIXED), FINISH)
    cli.server.always("Do work.", shell("true"))
    cli.start(task("work", checks=[SUITE]), budget={"tokens": 50_000})
    cli("run")
    assert len(cli.requests("work")) > 2 and cli.request()["kind"] == "merge" and cli.result()["paging.py"] == FIXED


def test_the_user_can_ask_for_a_test_even_where_there_was_no_suite(cli):
    cli.act(write("paging.py", FIXED), FINISH)
    cli.server.script("No check notices", write("test_paging.py", TESTS + NEW_TEST), FINISH)
    cli("recovery", "ask-for-test")
    cli("run")
    assert grade_of(cli) == ("proven", [])


def test_another_agent_writes_the_tests_first_and_the_worker_cannot_change_them(cli):
    make_project(cli)
    tester = in_turn(
        [write("paging.py", FIXED), write("test_rounding.py", INDEPENDENT), shell("echo x > stray")], FINISH
    )
    emptied = [write("test_rounding.py", ""), shell("echo > test_rounding.py"), write("paging.py", WRONG)]
    thorough(cli, Write_tests=tester, Your_task=in_turn(emptied, FINISH, write("paging.py", FIXED), FINISH))
    cli.start(task("work", checks=[SUITE], writes=["paging.py"]), effort="standard")
    cli("run")
    worker = [body for body in cli.requests("work") if "# Your task" in first_user_message(body)[:20]]
    heard = "\n".join(message["content"] or "" for message in worker[-1]["messages"])
    assert "you cannot edit it" in heard and "FAIL: test_partly_filled_page" in heard and "stray" not in heard
    assert grade_of(cli) == ("proven", [])
    assert cli.result() == {"paging.py": FIXED, "test_paging.py": TESTS, "test_rounding.py": INDEPENDENT}


def test_the_worker_may_call_an_independent_test_wrong_with_a_reason(cli):
    make_project(cli)
    dispute = call("dispute_test", path="test_rounding.py", reason="21 items need 3 pages, not 4.")
    worker = in_turn([dispute, write("test_rounding.py", INDEPENDENT), write("paging.py", FIXED)], FINISH)
    thorough(
        cli, Write_tests=in_turn(write("test_rounding.py", INDEPENDENT.replace("3)", "4)")), FINISH), Your_task=worker
    )
    cli.start(task("work", checks=[SUITE]), effort="standard")
    cli("run")
    assert cli.tasks()["work"]["notes"] == [
        "called the independent test test_rounding.py wrong: 21 items need 3 pages, not 4"
    ]
    assert grade_of(cli) == ("proven", [])


def test_a_failing_task_is_tried_in_several_ways_at_once_and_the_best_proven_is_kept(cli):
    put(cli.folder, {"a.txt": "Goodbye\n"})
    cli.limit(attempts=1)
    both = threading.Barrier(2)
    thorough(
        cli,
        from_the_cause=in_turn(meeting(both, [write("a.txt", "Hello\n"), write("extra.txt", "Unchecked\n")]), FINISH),
        another_design=in_turn(meeting(both, write("a.txt", "Hello\n")), FINISH),
        Your_task=in_turn(FINISH),
    )
    cli.start(task("work", checks=["grep -q Hello a.txt"]), effort="standard")
    cli("run")
    states = cli.states()
    assert [states[key] for key in ("work", "work/way-2.1", "work/way-2.2")] == ["done", "cancelled", "done"]
    assert grade_of(cli) == ("proven", []) and cli.result() == {"a.txt": "Hello\n"}


def test_a_task_fails_when_every_way_does(cli):
    cli.limit(attempts=1)
    thorough(cli, Your_task=in_turn(FINISH))
    cli.start(task("work", checks=["grep -q Hello a.txt"], budget={"depth": 0}), effort="standard")
    cli("run", code=1)
    assert "tried in 2 other ways, and none worked" in cli.tasks()["work"]["reason"]


SALES = "region,amount\nNorth,700\nSouth,450\nNorth,120\n"
REPORT = "# Sales\n\nNorth sold 820 and South 450.\n\nThe total is {}.\n"


def test_a_wrong_total_goes_back_once_and_a_recomputed_one_is_proven(cli):
    put(cli.folder, {"sales.csv": SALES})
    turns = (write("report.md", REPORT.format("1,250")), FINISH, write("report.md", REPORT.format("1,270")), FINISH)
    heard = cli.act(*turns, objective="Do work. Report on sales.csv.", checks=["test -s report.md"])
    assert "report.md:5" in heard[1] and "1,270" in heard[1]
    assert grade_of(cli) == ("proven", [("report.md", 1)]) and "recomputed" in cli("status").out


@pytest.mark.parametrize("filling", ["Words.\n\n" * 1001, "Words" * 500_000], ids=["paragraphs", "bytes"])
def test_a_right_total_does_not_prove_a_second_document_that_is_too_long_to_split(cli, filling):
    put(cli.folder, {"sales.csv": SALES, ".gitignore": "drafts", "drafts/a": f"The total is 1,250.\n\n{filling}"})
    turns = (write("report.md", REPORT.format("1,270")), shell("cp drafts/a annex.md"), FINISH, FINISH)
    cli.act(*turns, objective="Do work. Report on sales.csv.", checks=["test -s report.md"])
    assert grade_of(cli) == ("checked", [("annex.md", 1), ("report.md", 1)])


def test_a_wrong_total_that_stays_is_never_proven(cli):
    put(cli.folder, {"sales.csv": SALES})
    turns = (write("report.md", REPORT.format("1,250")), FINISH, FINISH)
    cli.act(*turns, objective="Do work. Report on sales.csv.", checks=["grep -q 'total is' report.md"])
    assert grade_of(cli) == ("checked", [("report.md", 1), ("report.md", 5)])


def test_a_right_total_does_not_prove_a_document_that_is_named_like_a_test(cli):
    put(cli.folder, {"sales.csv": SALES})
    turns = (write("report.md", REPORT.format("1,270")), write("expected_sales.md", "We sold 9,999.\n"), FINISH, FINISH)
    cli.act(*turns, objective="Do work. Report on sales.csv.", checks=["test -s report.md"])
    assert grade_of(cli)[0] == "checked"


def suite_for(name, expected):
    test = f"    def test_{name}(self):\n        self.assertEqual({name}.VALUE, {expected})\n"
    return f"import unittest, {name}\nclass T{name}(unittest.TestCase):\n{test}"


def test_two_testers_that_choose_one_file_both_keep_their_tests(cli):
    put(cli.folder, {"add.py": "VALUE = 0\n", "sub.py": "VALUE = 0\n"})
    suites, both, turns = {"add": suite_for("add", 7), "sub": suite_for("sub", 3)}, threading.Barrier(2), {}
    for name, value in (("add", 7), ("sub", 3)):
        turns[f"for this task: {name.title()}"] = in_turn(meeting(both, write("test_calc.py", suites[name])), FINISH)
        resolved = write("test_calc.py", "".join(suites.values()))
        turns[f"Your task: {name.title()}"] = in_turn(
            write(f"{name}.py", f"VALUE = {value}\n"), FINISH, resolved, FINISH
        )
    thorough(cli, **turns)
    cli.start(*(task(name, writes=[f"{name}.py"], checks=[SUITE]) for name in suites), effort="standard")
    cli("run")
    assert cli.result()["test_calc.py"] == "".join(suites.values())


def once_done(cli, key, turn):
    def wait(_):
        while sql(cli.home, f"SELECT state FROM tasks WHERE key = '{key}'") != [("done",)]:
            threading.Event().wait(0.05)
        return turn

    return wait


def test_rivals_start_from_the_work_that_was_merged_meanwhile(cli):
    put(cli.folder, {"add.py": "VALUE = 0\n", "n.txt": "one\n"})
    cli.limit(attempts=1)
    good, waiting = write("add.py", "VALUE = 7\n"), shell("true", network=True)
    spoilt = [write("n.txt", "both\n"), write("add.py", "broken")]
    turns = {
        "for this task: Add": in_turn(write("test_add.py", suite_for("add", 7)), FINISH),
        "Other agents try": in_turn(good, FINISH),
        "Your task: Add": in_turn([good, write("n.txt", "mine\n"), waiting], FINISH, spoilt, FINISH),
        "Your task: Other": in_turn([write("n.txt", "theirs\n"), write("other.txt", "Other\n")], FINISH),
    }
    thorough(cli, **turns)
    cli.start(task("add", checks=[SUITE]), task("other"), effort="standard")
    cli("run", code=4)
    cli("approve", cli.request()["id"])
    cli("run")
    assert cli.result().items() >= {"add.py": "VALUE = 7\n", "n.txt": "theirs\n", "other.txt": "Other\n"}.items()


def test_a_way_that_passes_and_then_conflicts_goes_back_to_be_merged(cli):
    put(cli.folder, {"a.txt": "one\ntwo\n"})
    cli.limit(attempts=1)
    turns = {
        "Other agents try": in_turn(once_done(cli, "b", write("a.txt", "Hello\ntwo\n")), FINISH),
        "conflict": in_turn(write("a.txt", "Hello\nWorld\n"), FINISH),
        "Your task: A": in_turn(FINISH),
        "Your task: B": in_turn(write("a.txt", "one\nWorld\n"), FINISH),
    }
    thorough(cli, **turns)
    checks = {"a": "grep -q Hello a.txt", "b": "grep -q World a.txt"}
    cli.start(*(task(key, writes=["a.txt"], checks=[check]) for key, check in checks.items()), effort="standard")
    cli("run")
    assert cli.result() == {"a.txt": "Hello\nWorld\n"}


def test_work_that_had_passed_and_now_conflicts_goes_back_to_be_merged(cli):
    make_project(cli)
    put(cli.folder, {"n.txt": "one\n"})
    cli.limit(attempts=1)
    first = [write("paging.py", FIXED), write("n.txt", "mine\n"), shell("true", network=True)]
    resolved = [write("n.txt", "both\n"), write("test_paging.py", INDEPENDENT)]
    cli.script("work", first, FINISH, write("test_paging.py", "broken("), FINISH, resolved, FINISH)
    cli.script("other", write("n.txt", "theirs\n"), FINISH)
    cli.start(task("work", checks=[SUITE]), task("other"))
    cli("run", code=4)
    cli("approve", cli.request()["id"])
    cli("run")
    assert cli.result() == {"paging.py": FIXED, "test_paging.py": INDEPENDENT, "n.txt": "both\n"}
