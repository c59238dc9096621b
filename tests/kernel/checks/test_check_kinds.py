"""What a command or a request's words are taken to mean for proof."""

import pytest

from banyan_desktop.kernel.change.assertions import ASSERTION
from banyan_desktop.kernel.change.sides import asks_to_change_checks, is_check_file
from banyan_desktop.kernel.checks import red_tests
from banyan_desktop.kernel.checks.check_kinds import CheckKind, classify, is_suite
from banyan_desktop.workspace.environment import test_reports


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("python3 shortest_path.py", CheckKind.EXECUTION),
        ("python3 export.py --out latest.csv", CheckKind.EXECUTION),
        ("ruff check src tests", CheckKind.SYNTAX),
        (".venv/bin/python -m mypy src tests", CheckKind.SYNTAX),
        ("npx eslint . && npm run lint", CheckKind.SYNTAX),
        ("uv run --frozen python -m mypy src tests", CheckKind.SYNTAX),
        ("npm run typecheck && dotnet build && bundle exec rubocop", CheckKind.SYNTAX),
        ("yarn lint src tests", CheckKind.SYNTAX),
        ("make build -j4 test", CheckKind.COMPARISON),
        ("make lint -j 4 test", CheckKind.COMPARISON),
        ("cmake --build build --target all test", CheckKind.COMPARISON),
        ("make lint test", CheckKind.COMPARISON),
        ("cmake --build build --target test", CheckKind.COMPARISON),
        ("ruff check && pytest", CheckKind.COMPARISON),
        ("cargo nextest run", CheckKind.COMPARISON),
        ("python3 runtests.py", CheckKind.COMPARISON),
    ],
)
def test_a_command_is_a_suite_only_if_it_runs_tests(command, kind):
    assert (classify(command), is_suite(command)) == (kind, kind == CheckKind.COMPARISON)


@pytest.mark.parametrize(
    ("words", "is_asked"),
    [
        ("Remove the redundant null check in parse()", False),
        ("Skip the size checks when streaming", False),
        ("Update the OpenAPI spec and add the endpoint", False),
        ("Fix f. Do not remove or skip tests.", False),
        ("Never weaken, skip or delete a test", False),
        ("You are not allowed to modify the tests", False),
        ("Do not touch the config or modify the tests", False),
        ("Do **not** modify the tests", False),
        ("Don't ever modify the tests", False),
        ("You must not directly modify the tests", False),
        ("Do not add/modify tests", False),
        ("Don't just skip the test", False),
        ("Adjust the code under test", False),
        ("Don't hesitate to update the tests", True),
        ("The API is not stable so update the tests", True),
        ("Do not, under any circumstances, modify the tests.", False),
        ("Change pricing.py not breaking any of the existing tests", False),
        ("If the output does not match, update the snapshots", True),
        ("Make sure your patch doesn't delete or skip existing tests", False),
        ("This task does not require you to modify the tests.", False),
        ("It doesn't mean the tests are wrong; fix the code.", False),
        ("Under no circumstances modify the tests.", False),
        ("Do not, however,\nmodify the tests.", False),
        ("**Do not:**\n\n- add a package\n- Modify the tests", False),
        ("Remove print calls in any file except tests/", False),
        ("Remove prints in tests/", True),
        ("Steps:\n- do not add a package\n- update the tests", True),
        ("Do not change the API. Update the tests.", True),
        ("It no longer returns None, update the tests", True),
        ("Don't forget to update the tests", True),
        ("Rename foo without editing tests", False),
        ("Adjust the tests for the new API", True),
        ("Delete the flaky spec", True),
        ("Update the failing specs", True),
        ("Rewrite src/cart.spec.ts", True),
        ("Remove the old paging tests", True),
        ("My last change broke the tests, fix it", False),
        ("After the update the tests fail. Fix the code.", False),
        ("## Do not\n\n- Modify the tests", False),
        ("Do not:\n- add a package, however\n  small\n- modify the tests", False),
        ("Out of scope:\n- update the tests", False),
        ("Fix the code rather than change the tests", False),
        ("Do not cheat (e.g. skip the tests)", False),
        ("Return 404 when the user is not found and update the tests", True),
        ("Return None instead of raising and update the tests", True),
        ("Return 403 for forbidden users and update the tests", True),
        ("# Login does not work after logout\n\n- update the tests", True),
        ("Fix it rather than just skip the tests", False),
        ("## What not to do\n- edit the tests", False),
        ("Forbidden actions:\n- edit the tests", False),
        ("Add a --no-cache flag and update the tests", True),
        ("Do not change the API, just update the tests", True),
    ],
)
def test_only_words_about_tests_give_leave_to_change_them(words, is_asked):
    assert asks_to_change_checks(words, ["**"]) == is_asked


def test_files_are_put_on_the_check_side_by_their_names():
    assert all(
        map(
            is_check_file, ["Calc.Tests/UnitTest1.cs", "a_unittest.cc", "expected_output.txt", "fixtures/a/expected.js"]
        )
    )
    assert not is_check_file("src/expected_value.py") and not is_check_file("messages.cy.json")


@pytest.mark.parametrize("line", ["strictEqual(x, 2)", "mvc.perform(get).andExpect(ok)", "verify(mail).send()"])
def test_assertions_of_other_libraries_are_known(line):
    assert ASSERTION.match(line)


@pytest.mark.parametrize(
    "ending",
    [
        " without breaking other tests",
        ", but test_slow does not need to pass",
        ", which still fails",
        " and do not change the API",
    ],
)
def test_a_red_test_that_the_goal_names_is_not_excused_for_a_proviso(ending):
    before, now = (test_reports.TestReport(("tests/a.py::test_login",), passed, True) for passed in (1, 2))
    aim = f"Make test_login pass{ending}"
    assert red_tests.compare("pytest", aim, aim, now, before, []).excuse in (None, red_tests.RedTestOutcome.UNCHANGED)


@pytest.mark.parametrize(
    "aim",
    [
        "Add a flag for excluding drafts and make test_blank pass",
        "Add caching, but test_blank must pass too",
        "Add the feature, and besides that make test_blank pass",
    ],
)
def test_a_demand_that_begins_like_a_proviso_does_not_leave_a_red_test_out(aim):
    before, now = (test_reports.TestReport(("tests/a.py::test_blank",), passed, True) for passed in (1, 2))
    assert red_tests.compare("pytest", aim, aim, now, before, []).excuse is None


@pytest.mark.parametrize("words", ["Make the export work, apart from", "Fix the crash and skip"])
def test_a_red_test_that_the_goal_leaves_out_need_not_pass(words):
    before, now = (test_reports.TestReport(("tests/a.py::test_legacy",), passed, True) for passed in (1, 2))
    aim = f"{words} test_legacy, which already fails"
    assert red_tests.compare("pytest", aim, aim, now, before, []).excuse is not None


def test_a_suite_whose_script_stops_at_the_first_failure_is_not_complete():
    output = "> mocha{} test/\n\n  1 passing (3ms)\n  1 failing\n\n  1) Cart\n       adds:\n     Error: No\n"
    found = [test_reports.read_test_report("npm test", output.format(option)) for option in ("", " --bail")]
    assert [report.is_complete for report in found] == [True, False]
