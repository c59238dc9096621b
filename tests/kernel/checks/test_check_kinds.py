"""What a command or a request's words are taken to mean for proof."""

import pytest

from banyan_desktop.kernel.change.sides import asks_to_change_checks
from banyan_desktop.kernel.checks.check_kinds import CheckKind, classify, is_suite


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("python3 shortest_path.py", CheckKind.EXECUTION),
        ("python3 export.py --out latest.csv", CheckKind.EXECUTION),
        ("ruff check src tests", CheckKind.SYNTAX),
        (".venv/bin/python -m mypy src tests", CheckKind.SYNTAX),
        ("npx eslint . && npm run lint", CheckKind.SYNTAX),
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
        ("Update the failing specs", True),
        ("Rewrite src/cart.spec.ts", True),
        ("Remove the old paging tests", True),
    ],
)
def test_only_words_about_tests_give_leave_to_change_them(words, is_asked):
    assert asks_to_change_checks(words, ["**"]) == is_asked
