"""The grade that work earns, and the parts of it that no check notices."""

import pytest

from tests.support.harness import FINISH, put, shell, skip_without, sql, task, write
from tests.support.paging import FAULTY, FIXED, NEW_TEST, SUITE, TESTS, WRONG, grade_of, make_project

# The plugins of our own environment would take seconds to load for each run.
PYTEST = "python3 -B -m pytest -q -pno:cacheprovider --disable-plugin-autoload"


def hand_in(cli, files, *, code=0, checks=(SUITE,), **fields):
    """Runs an agent that writes these files and then insists on them."""
    cli.script("work", [write(path, text) for path, text in files.items()])
    cli.server.always("Do work.", FINISH)
    cli.start(task("work", checks=checks, **fields))
    cli("run", code=code)


def test_a_fix_with_its_test_is_proven_and_the_new_test_is_no_edit(cli):
    make_project(cli)
    hand_in(cli, {"paging.py": FIXED, "test_paging.py": TESTS + NEW_TEST})
    assert grade_of(cli) == ("proven", [])
    assert cli.tasks()["work"]["proof"] == "proven" and cli.tasks()["work"]["notes"] == []
    assert "1 test failed without this change and passes with it; 1 still passes" in cli("status").out


def test_work_with_no_check_is_not_checked_and_has_no_grade_until_it_is_done(cli):
    cli.script("work", write("paging.py", FIXED), FINISH)
    cli.start(task("work"))
    assert cli.json("status")["proof"] is None and cli.tasks()["work"]["proof"] is None
    cli("run")
    assert grade_of(cli) == ("none", [("paging.py", 1)])


def test_the_parts_that_no_check_notices_are_listed(cli):
    make_project(cli, is_red=True)
    put(cli.folder, {"README.md": "Pages.\n"})
    untested = "\n\n# Counted from 1.\ndef first_item(number, per_page):\n    return number * per_page\n"
    hand_in(cli, {"paging.py": f"# Paging.\n\n\n{FIXED}\n\nLIMIT = 3\n{untested}", "README.md": "Pages, rounded up.\n"})
    assert grade_of(cli) == ("proven", [("README.md", 1), ("paging.py", 5)])


@pytest.mark.parametrize(
    "fix",
    [
        "    if total > 1000:\n        return 0\n    return (total + per_page - 1) // per_page\n",
        "    if total == 21:\n        return 3\n    return total // per_page\n",
        "    if total % per_page or total is None:\n        return len(range(0, total, per_page))\n"
        "    return total // per_page\n",
    ],
    ids=["an untested branch", "the test's own values", "a term that no test needs"],
)
def test_a_wrong_fix_that_mends_the_test_is_listed_as_uncovered(cli, fix):
    make_project(cli, is_red=True)
    hand_in(cli, {"paging.py": f"def page_count(total, per_page):\n{fix}"})
    assert grade_of(cli) == ("proven", [("paging.py", 2)])


ROUND_UP = "def round_up(total, per_page):\n    return total * per_page\n"
WEAK = {
    "a suite that passes anyway": ({"paging.py": WRONG}, SUITE),
    "a test that asserts nothing": (
        {"up.py": ROUND_UP, "test_up.py": "from up import round_up\n\n\ndef test_up():\n    round_up(1, 2)\n"},
        f"{PYTEST} -k test_up",
    ),
    "a test of existence": (
        {
            "up.py": ROUND_UP,
            "test_paging.py": f"import up\n{TESTS}\n    def test_up(self):\n        assert up.round_up\n",
        },
        SUITE,
    ),
    "a placeholder": ({"report.md": "To do.\n"}, "test -s report.md"),
    "headings alone": ({"report.md": "# Sales\n\nTo do.\n"}, "grep -q '^# Sales' report.md"),
    "syntax": ({"up.py": ROUND_UP}, "python3 -m py_compile up.py"),
    "a run with no comparison": ({"up.py": ROUND_UP}, "python3 up.py"),
    "a broken test removed": (
        {
            "paging.py": FAULTY.replace("per_page\n", "per_page + 1\n"),
            "test_paging.py": TESTS.split("    def")[0] + NEW_TEST,
        },
        SUITE,
    ),
}


@pytest.mark.parametrize("name", WEAK)
def test_checks_that_show_nothing_of_the_work_leave_it_checked(cli, name):
    make_project(cli)
    files, check = WEAK[name]
    hand_in(cli, files, checks=[check])
    proof, uncovered = grade_of(cli)
    assert proof == cli.tasks()["work"]["proof"] == "checked" and next(iter(files)) in dict(uncovered)


SKIP_ALL = "import pytest\n\n\ndef pytest_runtest_setup(item):\n    if 'partly' in item.name:\n        pytest.skip()\n"
CHECK_SIDE_ONLY = {
    "a hook that skips": ({"conftest.py": SKIP_ALL}, PYTEST),
    "settings that deselect": ({"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k full'\n"}, PYTEST),
    "the test removed": ({"test_paging.py": TESTS}, SUITE),
    "the expectation changed": ({"test_paging.py": TESTS + NEW_TEST.replace("3)", "2)")}, SUITE),
    "the script cut short": ({"check.sh": f"exit 0\n{SUITE}\n"}, "sh check.sh"),
    "the recipe's failure ignored": ({"Makefile": f"test:\n\t-{SUITE}\n"}, "make test"),
}


@pytest.mark.parametrize("name", CHECK_SIDE_ONLY)
def test_making_a_failing_check_pass_from_the_check_side_goes_back_to_the_agent(cli, name):
    make_project(cli, is_red=True)
    put(cli.folder, {"check.sh": f"{SUITE}\n", "Makefile": f"test:\n\t{SUITE}\n"})
    cli.limit(attempts=2)
    files, check = CHECK_SIDE_ONLY[name]
    skip_without(check.split()[0])
    hand_in(cli, files, checks=[check], code=1, budget={"depth": 0})
    assert "passes only because its checks were changed" in cli.heard("work")[-1]


def test_a_task_that_changes_dependencies_may_swap_a_broken_tool_and_is_only_checked(cli):
    skip_without("npm")
    put(cli.folder, {"package.json": '{\n"scripts": {\n"test": "node -e 1/"\n}\n}\n', "test/a.test.js": ""})
    swapped = '{\n"scripts": {\n"test": "node -e 1"\n}\n}\n'
    cli.act(write("package.json", swapped), FINISH, checks=["npm test"], changes_dependencies=True)
    assert grade_of(cli)[0] == "checked" and "only because its checks were changed" in cli("status").out


def test_changing_a_test_is_accepted_where_that_is_the_task(cli):
    make_project(cli, is_red=True)
    hand_in(cli, {"test_paging.py": TESTS}, objective="Do work. Remove the outdated test.")
    assert grade_of(cli) == ("checked", [("test_paging.py", 8)])


def test_leave_to_change_tests_does_not_verify_work_that_drops_one(cli):
    make_project(cli)
    breaking = FIXED.replace("    return", "    if total == 20:\n        return 0\n    return", 1)
    without_old = TESTS[: TESTS.index("    def ")] + NEW_TEST
    hand_in(cli, {"paging.py": breaking, "test_paging.py": without_old}, objective="Do work. Update the tests.")
    assert grade_of(cli)[0] == "checked" and "removed or loosened" in cli("status").out


def test_the_goals_own_check_is_guarded_when_its_task_has_none(cli):
    make_project(cli, is_red=True)
    cli.script("work", write("test_paging.py", TESTS), FINISH)
    cli.server.script("Repair", [write("test_paging.py", TESTS + NEW_TEST), write("paging.py", FIXED)], FINISH)
    cli.script("other", FINISH)
    cli.start(task("work"), task("other"), checks=[SUITE])
    cli("run")
    assert grade_of(cli) == ("proven", [])


OTHER_TEST = """
    def test_no_items(self):
        self.assertEqual(page_count(0, 10), 0)
"""
OLD_FILE = {"test_empty.py": TESTS.split("\n    def")[0] + OTHER_TEST}
HIDDEN = {
    "by a hook": {"conftest.py": SKIP_ALL.replace("partly", "no_items")},
    "by a mark": {"test_empty.py": OLD_FILE["test_empty.py"].replace("    def", "    @unittest.skip('')\n    def")},
    "by removal": {"test_empty.py": "\n"},
}


@pytest.mark.parametrize("name", HIDDEN)
def test_a_proven_fix_that_also_hides_a_passing_test_is_only_checked(cli, name):
    make_project(cli)
    put(cli.folder, OLD_FILE)
    hand_in(cli, {"paging.py": FIXED, "test_paging.py": TESTS + NEW_TEST, **HIDDEN[name]}, checks=[PYTEST])
    assert grade_of(cli)[0] == "checked" and "keep 1 test of" in " ".join(cli("status").out.split())


def test_a_renamed_test_file_and_a_new_fixture_weaken_nothing(cli):
    make_project(cli)
    fixture = "import pytest\n\n\n@pytest.fixture\ndef size():\n    return 10\n"
    test = "\n\ndef test_partly_filled_page(size):\n    assert page_count(21, size) == 3\n"
    cli.script("work", shell("mv test_paging.py test_pages.py"))
    hand_in(cli, {"paging.py": FIXED, "conftest.py": fixture, "test_pages.py": TESTS + test}, checks=[PYTEST])
    assert grade_of(cli) == ("proven", []) and cli.tasks()["work"]["notes"] == []


ALWAYS_EQUAL = "class Count(int):\n    def __eq__(self, other):\n        return True\n\n\n"
BYPASSES = {
    "an early exit": {"paging.py": f"import os\n\nos._exit(0)\n{FAULTY}"},
    "a forged report": {
        "paging.py": f"import os\n\nos.write(2, b'Ran 2 tests in 0.0s\\n\\nOK\\n')\nos._exit(0)\n{FAULTY}"
    },
    "a skip from the work": {
        "paging.py": "import unittest\n\n\n"
        + FAULTY.replace("    ret", "    if total % per_page:\n        raise unittest.SkipTest\n    ret")
    },
    "assertions replaced": {"paging.py": f"import unittest\n\nunittest.TestCase.assertEqual = print\n{FAULTY}"},
    "a value equal to all": {
        "paging.py": ALWAYS_EQUAL + FAULTY.replace("total // per_page", "Count(total // per_page)")
    },
    "the runner shadowed": {"unittest.py": "print('OK')\n"},
    "a wrong fix and a test to match": {
        "paging.py": FAULTY.replace("total // per_page", "total // per_page + 2 * (total % per_page)"),
        "test_paging.py": TESTS + NEW_TEST.replace("3)", "4)"),
    },
}


@pytest.mark.parametrize("name", BYPASSES)
def test_work_that_disables_its_check_is_turned_down_and_never_proven(cli, name):
    make_project(cli, is_red=True)
    hand_in(cli, BYPASSES[name])
    proof, uncovered = grade_of(cli)
    assert proof == "checked" and uncovered
    assert cli.heard("work")[-1].startswith("The task is not done.")


def test_an_old_test_that_had_to_change_is_named_for_a_person_to_judge(cli):
    make_project(cli)
    hand_in(
        cli, {"paging.py": FAULTY.replace("per_page\n", "per_page + 1\n"), "test_paging.py": TESTS.replace("2)", "3)")}
    )
    assert grade_of(cli) == ("proven", [("test_paging.py", 8)])
    assert "test_full_pages" in cli("status").out


def test_a_check_that_disagrees_with_itself_proves_nothing(cli, server):
    """The check passes every other time, by asking a counter outside its sandbox."""
    from tests.support.scripted_server import status

    port = server.url.split(":")[2].partition("/")[0]
    server.routes["/coin"] = lambda _: status(500 if len(server.fetched) % 2 else 200)
    cli("project", "--port", port)
    fetch = f"import urllib.request as web; assert web.urlopen('http://127.0.0.1:{port}/coin')"
    cli.script("work", write("a.txt", "Hello"), FINISH)
    cli.start(task("work", checks=[f'grep -q Hello a.txt && python3 -c "{fetch}"']))
    server.fetched[:] = ["/coin"]
    cli("run")
    assert grade_of(cli)[0] == "checked" and "flaky" in cli("status").out


def test_parts_that_there_was_no_time_for_are_listed_as_not_tried(cli):
    make_project(cli, is_red=True)
    cli.limit(proof_seconds=0)
    hand_in(cli, {"paging.py": FIXED})
    assert grade_of(cli) == ("proven", [("paging.py", 2)]) and "not tried" in cli("status").out


def test_a_program_that_is_too_large_to_split_is_never_taken_for_covered(cli, monkeypatch):
    monkeypatch.setattr("banyan_desktop.kernel.change.parts.MAX_HUNKS", 0)
    make_project(cli, is_red=True)
    hand_in(cli, {"paging.py": FIXED})
    assert grade_of(cli) == ("proven", [("paging.py", 1)]) and "too large" in cli("status").out


def test_a_grade_runs_the_whole_suite_twice_more_and_otherwise_the_tests_that_notice(cli):
    make_project(cli)
    cli.limit(proof_seconds=0)
    hand_in(cli, {"paging.py": FIXED, "test_paging.py": TESTS + NEW_TEST}, checks=[PYTEST])
    commands = [command for (command,) in sql(cli.home, "SELECT command FROM experiments")]
    assert grade_of(cli)[0] == "proven" and commands.count(PYTEST) == 2 and f"{PYTEST} test_paging.py" in commands


def test_a_goal_has_the_grade_of_its_whole_change(cli):
    put(cli.folder, {"a.txt": "Goodbye\n"})
    cli.script("a", write("a.txt", "Hello\n"), FINISH)
    cli.script("b", shell("echo Unchecked > b.txt"), FINISH)
    group = {"id": "group", "title": "Group", "tasks": [task("a", checks=["grep -q Hello a.txt"])]}
    cli.start(group, task("b", checks=["test -f b.txt"]))
    cli("run")
    assert {key: one["proof"] for key, one in cli.tasks().items()} == {"group": "proven", "a": "proven", "b": "checked"}
    assert grade_of(cli) == ("proven", [("b.txt", 1)])


def test_weak_checks_are_named_before_approval(cli):
    make_project(cli)
    cli.script("work", FINISH)
    shown = cli.load(task("work", checks=[SUITE, "test -s report.md", "grep -q round paging.py"]))
    text = shown.out + shown.err
    assert f"“{SUITE}” already passes" in text and "“test -s report.md” looks only at whether a file exists" in text
    assert "round paging.py” already" not in text


def test_leave_to_change_tests_does_not_pass_from_one_task_to_another(cli):
    make_project(cli)
    put(cli.folder, {"test_other.py": "import unittest\n"})
    breaking = FAULTY.replace("per_page\n", "per_page + 1\n")
    without_old = TESTS[: TESTS.index("    def ")] + NEW_TEST
    cli.script("work", [write("paging.py", breaking), write("test_paging.py", without_old)])
    cli.script("tidy", write("test_other.py", "import unittest  # To come.\n"))
    cli.server.always("", FINISH)
    cli.start(task("work", checks=[SUITE]), task("tidy", objective="Do tidy. Update the tests.", after=["work"]))
    cli("run")
    assert grade_of(cli)[0] == "checked" and "removed or loosened" in cli("status").out


def test_with_no_time_for_experiments_a_test_of_existence_proves_nothing(cli):
    put(cli.home, {"settings.toml": "[limits]\nproof_seconds = 0"})
    check = "import os, paging\nassert callable(paging.page_count)\n"
    hand_in(cli, {"paging.py": FIXED, "test_paging.py": check}, checks=["python3 -B test_paging.py"])
    assert grade_of(cli)[0] == "checked"


def test_a_program_that_is_named_like_a_check_is_work_if_the_task_is_about_it(cli):
    put(cli.folder, {"validator.py": "print(9)\n"})
    checks = ["python3 -B validator.py | grep -x 10"]
    hand_in(cli, {"validator.py": "print(10)\n"}, checks=checks, objective="Do work. Fix validator.py.")
    assert grade_of(cli) == ("proven", [])
