"""Compares a failing suite, test by test, with how it stood when the goal began."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath

from banyan_desktop.kernel.scrutiny import some
from banyan_desktop.workspace.environment.test_command import runs_tests
from banyan_desktop.workspace.environment.test_reports import TestReport
from banyan_desktop.workspace.repository import Repository

_ASKS = re.compile(r"\b(fix|repair|mend|make|get)\b", re.IGNORECASE)
_DECLINES = re.compile(r"\b(not|n't|ignore|leave|unrelated|already|except|known|still|other)\b|n't\b", re.IGNORECASE)
_ABOUT_RED_TESTS = re.compile(r"\b(failing|broken|red) tests?\b|\b(tests?|suite) (to )?(pass|green)", re.IGNORECASE)


class Excuse(StrEnum):
    # A test that failed now passes, or more tests pass than did.
    IMPROVED = "improved"
    # The same tests fail, in files that have nothing to do with the work.
    UNRELATED = "unrelated"
    # The same tests fail, and may be the ones that the work was to mend.
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Comparison:
    excuse: Excuse | None
    # For the agent, below the runner's output.
    remark: str = ""


def is_comparable(command: str, exit_code: int | None, tests: TestReport | None) -> bool:
    """Failing tests explain a failure only if the runner finished, and no later step was skipped because of them."""
    is_last_step = runs_tests(command) or not re.search(r"&&|;|\n", re.sub(r"^\s*cd [^&;]+&&", "", command))
    return exit_code is not None and tests is not None and bool(tests.failed) and tests.is_complete and is_last_step


def compare(
    command: str, wishes: str, now: TestReport, start: TestReport, later: Sequence[Sequence[str]]
) -> Comparison:
    """`wishes` is what was asked for. `later` has the failures of each run on work that has been accepted since."""
    always_red = Counter(start.failed)
    for failed in later:
        always_red &= Counter(failed)
    if new := list(Counter(now.failed) - always_red):
        old = [name for name in now.failed if name not in new]
        return Comparison(
            None, f"New failures: {some(new)}. These failed before, and need not pass: {some(old)}." if old else ""
        )
    # Where the runner stopped early at the start, more passing tests show nothing.
    has_more = start.is_complete and (now.passed or 0) > (start.passed or 0)
    is_improved = len(now.failed) < len(start.failed) or has_more
    requests = [one for one in re.split(r"[.!?]\s|\n", wishes) if _ASKS.search(one) and not _DECLINES.search(one)]
    if wanted := [name for name in now.failed if _is_named(name, "\n".join([command, *requests]))]:
        return Comparison(None, f"These failed before too, but this work is to make them pass: {some(wanted)}.")
    if not is_improved:
        files = {re.split(r"::| > | › ", name)[0] for name in now.failed}
        is_aimed = now.passed == 0 or any("." in file and file in command for file in files)
        if is_aimed or any(map(_ABOUT_RED_TESTS.search, requests)):
            return Comparison(None)
    return Comparison(Excuse.IMPROVED if is_improved else Excuse.UNCHANGED)


def are_unrelated(repository: Repository, tests: Sequence[str], old: str, new: str) -> bool:
    """Tells whether each test is in a known file that the work did not change, and that names none that it did."""
    changed = [change.path for change in repository.changes(old, new)]
    stems = {PurePosixPath(path).stem for path in changed}
    stems |= {PurePosixPath(path).parent.name for path in changed if PurePosixPath(path).stem in ("__init__", "mod")}
    naming = re.compile(
        rf"(?m)^\s*(import|from|use|#\s*include|.*\brequire\b|\}} from).*\b({'|'.join(map(re.escape, stems))})\b"
    )
    files = set(repository.files(new))
    for file in {_file_of(test, files) for test in tests}:
        if file is None or file in changed or naming.search(repository.blob(f"{new}:{file}").decode(errors="replace")):
            return False
    return bool(changed)


def _file_of(test: str, files: set[str]) -> str | None:
    candidates = [re.split(r"::| > | › ", test)[0].removeprefix("./")]
    # unittest gives a module, a class and a method.
    if dotted := re.search(r"\(([\w.]+)\)", test):
        parts = dotted[1].split(".")
        candidates += [f"{'/'.join(parts[:end])}.py" for end in range(1, len(parts))]
    return next((path for path in candidates if path in files), None)


def asks_for_a_fix(wishes: str) -> bool:
    return bool(re.search(r"\b(fix|repair|bug|wrong(ly)?|broken|crash(es)?|fail(s|ing)?)\b", wishes, re.IGNORECASE))


def _is_named(test: str, text: str) -> bool:
    """Tells whether a text has the test's own name, where that is more than an ordinary word."""
    name = re.split(r"::| > | › ", re.sub(r"\[.*| \(.*", "", test))[-1].strip()
    name = name.split()[-1] if re.search(r" Test\w", name) else name
    is_distinct = len(name) > 5 and bool(re.search(r"[_ ]|[a-z][A-Z]", name))
    return is_distinct and bool(re.search(rf"(?<![\w/-])(?<!not ){re.escape(name)}(?![\w/]|\.\w)", text))
