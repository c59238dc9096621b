"""Compares one check's result with its runs without the work and with the old checks, and says what they show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from banyan_desktop.kernel.change import sides, weakening
from banyan_desktop.kernel.change.parts import SplitChange
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.checks.execution import Execution
from banyan_desktop.kernel.checks.test_names import is_load_error, own_name
from banyan_desktop.kernel.proof.experiments import Experiments, is_noticed, new_failures
from banyan_desktop.kernel.run.concurrency import side_by_side
from banyan_desktop.workspace.commands.shell import in_thread

# These print their counts only when a test fails.
_QUIET_RUNNER = re.compile(r"gradle|\bmvnw? .*(-q|--quiet)\b")


@dataclass(frozen=True)
class CheckComparison:
    result: CheckRun
    # The old work side with the new check side.
    without_tree: str
    without: Execution
    # How many runs this took, beyond the result's and the start's.
    runs: int
    # Tests that were failing, and that fail with the work too unless the check side changes.
    silenced: Sequence[str] = ()
    # Tests that passed, and that the work breaks unless the check side changes.
    changed: Sequence[str] = ()
    # Those of them that now pass without the work as well, or are gone.
    loosened: Sequence[str] = ()

    @property
    def fails_without(self) -> bool:
        return is_noticed(self.result, self.without)

    @property
    def mended(self) -> list[str]:
        return new_failures(self.result, self.without)

    @property
    def tests_gained(self) -> int | None:
        """Returns how many more tests pass with the work than without it, if the runner says."""
        now, before = self.result.tests, self.without.tests
        return (
            None if not now or not before or now.passed is None or before.passed is None else now.passed - before.passed
        )

    @property
    def notices_work(self) -> bool:
        """Tells whether the check fails without the work, or lacks tests then, as those inside a new source file."""
        return self.fails_without or (self.tests_gained or 0) > 0

    @property
    def has_lost_tests(self) -> bool:
        """Tells whether the work, by the runner's own report, kept tests from running."""
        before = self.without.tests
        if before is None or before.passed is None or _QUIET_RUNNER.search(self.result.command):
            return False
        mended = {own_name(test).partition("/")[0] for test in self.mended if not is_load_error(test)}
        if self.tests_gained is None:
            return bool(before.passed or mended)
        return bool(mended) and self.tests_gained < len(mended)


async def compare(experiments: Experiments, change: SplitChange, result: CheckRun) -> CheckComparison:
    command, start_tree = result.command, change.repository.tree_of(change.old)
    without_tree, old_checks_tree = await in_thread(
        lambda: (change.tree_without(change.work_side), change.tree_without(change.check_side))
    )
    without, old_checks = await side_by_side(
        experiments.run(command, without_tree), experiments.run(command, old_checks_tree)
    )
    found = CheckComparison(
        result, without_tree, without, len({without_tree, old_checks_tree} - {start_tree, result.tree})
    )
    if not change.check_side or not is_noticed(result, old_checks):
        return found
    start = await experiments.run(command, start_tree)
    # Asked for by name, a test that does not exist yet is reported as one that failed to load.
    failing = [test for test in new_failures(result, old_checks) if "_FailedTest" not in test]
    if not failing:
        rewritten = await in_thread(partial(_find_rewritten_checks, change))
        return replace(found, silenced=rewritten) if is_noticed(result, start) else replace(found, changed=rewritten)
    were_red = start.tests.failed if start.tests else ()
    changed = [test for test in failing if test not in were_red]
    return replace(
        found,
        silenced=[test for test in failing if test in were_red],
        changed=changed,
        loosened=await in_thread(partial(_find_loosened, change, found, changed)),
    )


async def count_hidden_tests(experiments: Experiments, change: SplitChange, result: CheckRun) -> int:
    """Counts the tests that the check side keeps from running, by the runner's reports without those edits."""
    if not change.check_side or not result.tests or result.tests.passed is None:
        return 0
    old_checks = await experiments.run(result.command, await in_thread(lambda: change.tree_without(change.check_side)))
    hidden = ((old_checks.tests and old_checks.tests.passed) or 0) - result.tests.passed
    # New tests can make up the number, so they are left in for a second count.
    if hidden <= 0 and (parts := await in_thread(partial(weakening.find_parts_that_may_hide_tests, change))):
        done = await experiments.run_if_time(result.command, await in_thread(partial(change.tree_without, parts)))
        if done and done.tests and done.tests.passed is not None:
            failing = {own_name(test) for test in new_failures(result, done) if not is_load_error(test)}
            hidden = done.tests.passed + len(failing) - result.tests.passed
    return max(hidden, 0)


def _find_rewritten_checks(change: SplitChange) -> list[str]:
    """Lists the files in which checks that were there have changed.

    What only adds a check is not among them, except in a script that a check runs: any line can decide how that ends.
    """
    had_tests = any(map(sides.is_test, change.repository.files(change.old)))
    paths = (
        part.path
        for part in change.check_side
        if not change.files[part.path].added
        and (had_tests or not sides.is_manifest(part.path))
        and (change.files[part.path].removed or weakening.rewrites_lines(part) or part.path in change.scripts)
    )
    return list(dict.fromkeys(paths))


def _find_loosened(change: SplitChange, found: CheckComparison, changed: Sequence[str]) -> list[str]:
    """Picks the changed tests that do not pin the new behaviour. One that does fails without the work."""
    is_each_named = found.mended and not any(map(is_load_error, found.mended)) and found.without.tests
    pinned = set(map(own_name, found.mended))
    unpinned = [test for test in changed if own_name(test) not in pinned]
    if found.fails_without and not is_each_named:
        is_flagged = any(not flag.startswith("edited") for flag in weakening.flag_tests(change))
        return unpinned if is_flagged else []
    return [test for test in unpinned if not is_load_error(test)]
