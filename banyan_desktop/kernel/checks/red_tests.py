"""Compares a failing suite, test by test, with how it stood when the goal began."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from banyan_desktop.kernel.checks.test_names import file_of, own_name
from banyan_desktop.text import list_some
from banyan_desktop.workspace.environment.test_command import runs_tests
from banyan_desktop.workspace.environment.test_reports import TestReport
from banyan_desktop.workspace.git.repository import Repository

_ASKS = re.compile(r"\b(fix|repair|mend|make|get)\b", re.IGNORECASE)
_DECLINES = re.compile(r"\b(not|n't|ignore|leave|unrelated|already|except|known|still|other)\b|n't\b", re.IGNORECASE)
# A part of a sentence that qualifies its wish, and does not take it back.
_PROVISO = re.compile(
    r"(?i),? (?:without\b.*?(?= so\b| and (?:fix|make|get)\b|$)|(?:but|and) (?:do not|don.t|never|leave|ignore)\b.*"
    r"|(?:which|that) (?:is )?(?:still|already)\b[^,;]*"
    r"|(?:apart from|aside from|besides|despite|excluding|and skip|skipping|but(?= \S*test))\b"
    # A demand that something pass is no proviso, unless it is denied.
    r"(?:(?=.*(?:\bnot|n.t)\b)|(?!.*\b(?:pass(?:es)?|green)\b)).*?(?= so\b| and (?:fix|make|get)\b|$))"
)
_ABOUT_RED_TESTS = re.compile(r"\b(failing|broken|red) tests?\b|\b(tests?|suite) (to )?(pass|green)", re.IGNORECASE)
_PASSES = re.compile(r"\b(pass(es)?|green)\b", re.IGNORECASE)
_ABOUT_A_FIX = re.compile(
    r"\b(fix|repair|bug|wrong(ly)?|crash(es)?|(broken|fail(s|ing)?)(?! tests?\b))\b", re.IGNORECASE
)


class RedTestOutcome(StrEnum):
    # A test that failed now passes, or more tests pass than did.
    IMPROVED = "improved"
    # The same tests fail, and nothing says that the work was to mend them.
    UNRELATED = "unrelated"
    # The same tests fail, and may be the ones that the work was to mend.
    UNCHANGED = "unchanged"
    # No test newly fails, but the steps after the suite never ran.
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class BaselineComparison:
    excuse: RedTestOutcome | None
    # For the agent, below the runner's output.
    remark: str = ""


def is_comparable(command: str, exit_code: int | None, tests: TestReport | None) -> bool:
    """Tells whether failing tests explain a failure: the runner finished, and skipped no later step for them."""
    is_last_step = runs_tests(command) or not re.search(r"&&|;|\n", re.sub(r"^\s*cd [^&;]+&&", "", command))
    return exit_code is not None and tests is not None and bool(tests.failed) and tests.is_complete and is_last_step


def compare(
    command: str, aim: str, objective: str, now: TestReport, start: TestReport, later: Sequence[Sequence[str]]
) -> BaselineComparison:
    """Decides whether the failures are excused.

    `aim` is the goal with the titles of the work. `later` has the failures of each run on work accepted since `start`.
    """
    always_red = Counter(start.failed)
    for failed in later:
        always_red &= Counter(failed)
    if new := list(Counter(now.failed) - always_red):
        old = [name for name in now.failed if name not in new]
        return BaselineComparison(
            None,
            f"New failures: {list_some(new)}. These failed before, and need not pass: {list_some(old)}." if old else "",
        )
    # A test that was removed or skipped no longer fails either, but then no more of them pass.
    has_more = now.passed is None or now.passed > (start.passed or 0)
    gone = list(Counter(start.failed) - Counter(now.failed))
    is_mended = bool(gone) and has_more
    sentences = _wishes(f"{aim}\n{objective}")
    requests = [one for one in sentences if _ASKS.search(one)]
    naming = "\n".join([command, *requests, *filter(_PASSES.search, sentences)])
    unmended = [*now.failed, *([] if is_mended else gone)]
    if wanted := [name for name in unmended if _is_named(name, naming)]:
        return BaselineComparison(
            None, f"These failed before too, but this work is to make them pass: {list_some(wanted)}."
        )
    if is_mended:
        return BaselineComparison(RedTestOutcome.IMPROVED)
    if any(map(_ABOUT_RED_TESTS.search, requests)):
        return BaselineComparison(None)
    # Where the runner stopped early at the start, more passing tests show nothing.
    if now.passed is not None and has_more and start.is_complete:
        return BaselineComparison(RedTestOutcome.IMPROVED)
    if now.passed == 0:
        return BaselineComparison(None)
    is_mostly_red = now.passed is not None and len(now.failed) > now.passed
    return BaselineComparison(
        RedTestOutcome.UNCHANGED if is_mostly_red or _may_be_the_aim(unmended, aim) else RedTestOutcome.UNRELATED
    )


def skips_steps(repository: Repository, tree: str, command: str, output: str) -> bool:
    """Tells whether a failing suite kept a later step of a command, a package's script or a recipe from running."""

    def text_of(path: str) -> str:
        return "" if repository.size(tree, path) is None else repository.blob(f"{tree}:{path}").decode(errors="replace")

    # Package managers print each script before they run it.
    lines = [command, *re.findall(r"(?m)^[>$] (.*&&.*)", output)]
    script = re.search(r"\b(?:npm|pnpm|yarn) (?:run )?([\w:-]+)", command)
    if script and f'"post{script[1]}"' in text_of("package.json"):
        return True
    if re.search(r"\bmvnw? [^&;|]*(?<= )(package|integration-test|verify|install)(?!\S)", command):
        return True
    for makefile, number, target in re.findall(r"(?m)^make: \*\*\* \[([^:\]]+):(\d+): (.+?)\] Error", output):
        recipe = text_of(makefile).split("\n")[int(number) - 1 :]
        if target not in command.split() or any(line.startswith("\t") for line in recipe[1:2]):
            return True
        lines += recipe[:1]
    steps = (step for line in lines for step in line.split("&&")[:-1])
    return any(runs_tests(step) and not step.split()[0].endswith(("cd", "mkdir")) for step in steps)


def _may_be_the_aim(tests: Sequence[str], aim: str) -> bool:
    """Tells whether a text speaks of a fix, or of these tests: as a whole, by file, or by every word of a name."""
    text = "\n".join(_wishes(aim))
    files = {file_of(test).rpartition("/")[2] for test in tests}
    said, names = _words(text), (_words(own_name(test)) - {"test"} for test in tests)
    return (
        bool(_ABOUT_A_FIX.search(aim) or _ABOUT_RED_TESTS.search(text))
        or any("." in file and file in text for file in files)
        or any(name and name <= said for name in names)
    )


def _wishes(text: str) -> list[str]:
    """Lists the sentences of a text, without those that tell the agent to leave something alone."""
    sentences = (_PROVISO.sub("", one) for one in re.split(r"[.!?]\s|\n", text))
    return [one for one in sentences if not _DECLINES.search(one)]


def _words(text: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)}


def _is_named(test: str, text: str) -> bool:
    """Tells whether a text has the test's own name, where that is more than an ordinary word."""
    name = own_name(test)
    is_distinct = len(name) > 5 and bool(re.search(r"[_ ]|[a-z][A-Z]", name))
    return is_distinct and bool(re.search(rf"(?<![\w/-])(?<!not ){re.escape(name)}(?![\w/]|\.\w)", text))
