"""Grades work whose checks have passed, by experiment: would they have failed without it, and do they look at it?"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from banyan_desktop.kernel.change import assertions, lexing, sides, weakening
from banyan_desktop.kernel.change.assertions import Expectations
from banyan_desktop.kernel.change.mutants import make_mutants, spread_over_lines
from banyan_desktop.kernel.change.parts import Part, SplitChange
from banyan_desktop.kernel.checks import check_kinds
from banyan_desktop.kernel.checks.check_kinds import CheckKind
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.checks.test_names import file_of, is_load_error, own_name
from banyan_desktop.kernel.documents.checking import DocumentReport
from banyan_desktop.kernel.proof.comparison import CheckComparison, compare, count_hidden_tests
from banyan_desktop.kernel.proof.coverage import PartExperiments
from banyan_desktop.kernel.proof.document_proof import check_changed_documents, index_problems, is_all_checked
from banyan_desktop.kernel.proof.experiments import ALWAYS_RUN, Experiments, is_noticed, new_failures
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.concurrency import side_by_side
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state.evidence import Evidence, Gap, Proof
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.text import list_some, plural
from banyan_desktop.workspace.commands.shell import in_thread

# A goal may have thousands of checks. No more than these are compared, test suites first.
MAX_COMPARED = 20
MAX_GAPS = 1000
_MOST_SINGLE_MUTANTS, _MOST_NAMED_TESTS = 10, 8
_DEFINITION = re.compile(
    r"\s*(export|pub|public|protected|internal|static|(async )?(def|class|function|func?|fn|struct|interface)) "
    # A function of C, at the start of its line.
    r"|(void|int|char|bool|long|double|float|unsigned|const|\w+_t)\b[\w ]*[ *]\w+$"
)
_FEW_EXAMPLES = "The examples hold, but they would also hold for other versions of every changed part."
_PASS_ANYWAY = "The checks pass without this change too."


@dataclass
class GradingResult:
    evidence: Evidence
    # For the agent. The work cannot be accepted with a refusal, and with an objection only if it is handed in again.
    refusal: str = ""
    objection: str = ""
    # No check notices the work, and a test could.
    lacks_test: bool = False
    document_faults: Sequence[str] = ()
    # Every check was compared with its earlier self, so no weakening has been passed over.
    has_judged_all_checks: bool = False


async def grade(
    run: GoalRun, task: Task, change: SplitChange, results: Sequence[CheckRun], *, each_part: bool
) -> GradingResult:
    """Grades a change on which `results` were accepted. With `each_part`, it also finds the uncovered parts."""
    seconds = run.settings().limits.proof_seconds
    experiments = Experiments(run, await dependency_layers.for_checks(run, task), change.old, seconds)
    tasks = [one for one in run.store.subtree(task) if one.role.writes]
    writes = [pattern for one in tasks for pattern in one.contract.writes or ["**"]]
    # What the goal asks of a document may be another task's to write.
    is_whole_goal = task.is_root or run.store.is_only_task(task)
    owed = change.request if is_whole_goal else task.contract.objective
    grader = _Grader(experiments, change, results, owed, sides.asks_to_change_checks(change.request, writes))
    grader.may_change_tools = any(one.contract.changes_dependencies for one in (task, *tasks))
    # Outside a sandbox, altered code could do harm that the real code would not.
    found = await grader.grade(may_mutate=run.pool.sandbox.working, each_part=each_part)
    gaps = [replace(gap, why=run.redact(gap.why)) for gap in found.evidence.uncovered[:MAX_GAPS]]
    reasons, weakenings = (list(map(run.redact, one)) for one in (found.evidence.reasons, found.evidence.weakenings))
    found.evidence = replace(
        found.evidence,
        uncovered=gaps,
        reasons=reasons,
        weakenings=weakenings,
        seconds_allowed=seconds if each_part else 0,
    )
    return found


class _Grader:
    def __init__(
        self, experiments: Experiments, change: SplitChange, results: Sequence[CheckRun], owed: str, edits_checks: bool
    ) -> None:
        self._experiments, self._change, self._edits_checks = experiments, change, edits_checks
        self._results, self._owed = results, owed
        able = [one for one in results if one.is_evidence and check_kinds.classify(one.command) >= CheckKind.EXECUTION]
        self._able = sorted(able, key=lambda one: not check_kinds.is_suite(one.command)) if change.files else []
        # The work may install other tools, under which a manifest's earlier scripts need not run.
        self.may_change_tools = False
        self._grade = GradingResult(Evidence(Proof.NONE, change.new))
        # Any of these keeps the work from being proven, whichever check it is about.
        self._doubts: list[str] = []
        # Each of these only says why one check proves nothing.
        self._weaknesses: list[str] = []
        self._changed_tests: list[str] = []
        self._expectations: Expectations | None = None
        # By check, the command that runs only the tests that notice the work.
        self._narrowed: dict[str, str] = {}

    async def grade(self, *, may_mutate: bool, each_part: bool) -> GradingResult:
        proving = await self._find_proving_check(may_mutate)
        weakenings = list(self._doubts)
        documents = await in_thread(partial(check_changed_documents, self._change, self._owed))
        faults = [f"{one.path}:{one.line}: {one.text}" for one in documents.contradictions]
        self._doubts += faults[:5]
        is_traced = documents.totals > 0 and not documents.untraced
        is_recomputed = is_traced and await in_thread(partial(is_all_checked, self._change))
        if (proving or is_recomputed) and not self._doubts:
            evidence = Evidence(Proof.PROVEN, self._change.new)
        else:
            has_run = any(not one.tests or one.tests.passed != 0 or one.still_red for one in self._results)
            reasons = [*self._doubts, *([] if proving else self._explain_weakness())]
            evidence = Evidence(Proof.CHECKED if has_run else Proof.NONE, self._change.new, reasons=reasons)
        if proving and not self._doubts:
            evidence = replace(evidence, command=proving.result.command, **_count_tests(proving))
        evidence = replace(
            evidence, changed_tests=self._changed_tests[:50], weakenings=weakenings, document_checks=documents.made
        )
        is_by_examples = bool(evidence.command and evidence.command.endswith(check_kinds.EXAMPLES_MARK))
        if each_part or is_by_examples:
            parts = await in_thread(lambda: self._change.effective_work)
            gaps = await self._find_gaps(parts, None if self._doubts else proving, documents, may_mutate)
            evidence = replace(evidence, parts=max(len(parts), len(gaps)), uncovered=gaps)
            if is_by_examples and {(one.path, one.line) for one in parts} <= {(one.path, one.line) for one in gaps}:
                evidence = replace(evidence.doubted(_FEW_EXAMPLES), command="")
        self._grade.has_judged_all_checks = len(self._able) <= MAX_COMPARED
        return replace(self._grade, evidence=evidence, lacks_test=not proving, document_faults=faults)

    async def _find_proving_check(self, may_mutate: bool) -> CheckComparison | None:
        proving, has_check_side = None, bool(self._able) and await in_thread(lambda: bool(self._change.check_side))
        for result in self._able[:MAX_COMPARED]:
            is_suite = check_kinds.is_suite(result.command)
            if proving and not is_suite and not has_check_side:
                break
            found = await compare(self._experiments, self._change, result)
            self._judge_check_side(found)
            if found.has_lost_tests:
                await self._judge_lost_tests(found)
            if proving or self._doubts:
                continue
            if not found.notices_work:
                self._weaknesses.append(_PASS_ANYWAY)
            elif weakness := await self._confirm(found, may_mutate):
                self._weaknesses.append(weakness)
            else:
                proving = found
        if proving and not self._doubts:
            await self._judge_hidden_tests()
        return proving

    async def _judge_hidden_tests(self) -> None:
        for result in self._able[:MAX_COMPARED]:
            if hidden := await count_hidden_tests(self._experiments, self._change, result):
                fewer = plural(hidden, "test")
                self._doubts.append(f"Its changes to the checks keep {fewer} of “{result.command}” from running.")

    def _judge_check_side(self, found: CheckComparison) -> None:
        self._changed_tests += [*found.changed, *found.silenced]
        if found.loosened:
            self._doubts.append(f"It breaks old tests that were then removed or loosened: {list_some(found.loosened)}.")
        if found.silenced:
            doubt = (
                f"“{found.result.command}” passes only because its checks were changed: {list_some(found.silenced)}."
            )
            self._doubts.append(doubt)
            # Leave is guessed from the request's words, so it can spare the agent but never lifts the doubt.
            if self._edits_checks or (self.may_change_tools and any(map(sides.is_manifest, found.silenced))):
                return
            feedback = f"{doubt} Undo those changes, and make the checks pass as they were."
            if found.fails_without or self._may_be_work(found.silenced):
                self._grade.objection = feedback
            else:
                self._grade.refusal = feedback

    def _may_be_work(self, paths: Sequence[str]) -> bool:
        """Tells whether a file is on the check side only by a guess, as a script with an ordinary name is."""
        scripts = (path for path in paths if path in self._change.scripts)
        return any(not sides.is_named_like_a_check(path) and not sides.is_manifest(path) for path in scripts)

    async def _judge_lost_tests(self, found: CheckComparison) -> None:
        """Believes the runner's counts, unless the very tests that seem lost are seen to fail on wrong expectations."""
        edits = await in_thread(lambda: self._read_expectations(found).falsify())
        if edits and found.mended:
            done = await self._experiments.run(
                found.result.command, await in_thread(partial(self._change.tree_edited, edits))
            )
            if set(found.mended) <= set(new_failures(found.result, done)):
                return
        self._object(f"With this change, “{found.result.command}” skips tests, or ends before they have run.")

    async def _confirm(self, found: CheckComparison, may_mutate: bool) -> str | None:
        """Returns why a check that fails without the work still proves nothing, or None if it does prove it."""
        experiments, change, result = self._experiments, self._change, found.result
        is_new = await in_thread(self._adds_definitions)
        if is_new and check_kinds.classify(result.command) == CheckKind.EXECUTION and not change.check_side:
            return f"“{result.command}” compares nothing with what is expected."
        if await in_thread(partial(assertions.adds_only_empty_tests, change)) and not await self._mends_old_test(found):
            return "The new tests assert nothing."
        self._expectations = await in_thread(partial(self._read_expectations, found))
        command = experiments.narrow(result.command, self._expectations.files)
        # Tests that do not pass by themselves can only be tried with the others.
        if command != result.command and not is_noticed(result, await experiments.run(command, result.tree, repeat=1)):
            self._narrowed[result.command] = command
        else:
            command = result.command
        experiments.spare_runs = ALWAYS_RUN - 1 - found.runs
        again, can_fail, looks, without_again = await side_by_side(
            self._passes_again(found, command),
            self._can_fail(result, command, self._expectations),
            self._looks_at_content(found, command, is_new, may_mutate),
            self._fails_again(found, command),
        )
        experiments.spare_runs = 0
        if not again or not without_again:
            return f"“{result.command}” is flaky: two runs on the same files disagreed."
        if not can_fail:
            self._object(f"With this change, “{result.command}” passes even when its tests expect wrong values.")
        return None if looks else "The checks notice that the work is there, but not what it says."

    async def _mends_old_test(self, found: CheckComparison) -> bool:
        start = await self._experiments.run(found.result.command, self._change.repository.tree_of(self._change.old))
        return any(test in found.mended and "_FailedTest" not in test for test in new_failures(found.result, start))

    async def _passes_again(self, found: CheckComparison, command: str) -> bool:
        """Repeats the result. Only a test that the proof rests on has to agree."""
        done = await self._experiments.run(command, found.result.tree, repeat=1)
        if not is_noticed(found.result, done):
            return True
        failing = new_failures(found.result, done)
        return bool(failing and found.mended) and not set(found.mended) & {*failing, *map(file_of, failing)}

    async def _fails_again(self, found: CheckComparison, command: str) -> bool:
        if not found.fails_without:
            return True
        done = await self._experiments.run_if_time(command, found.without_tree, repeat=1)
        if done is None:
            return True
        is_same = not found.mended or not done.tests or set(found.mended) & set(new_failures(found.result, done))
        return is_noticed(found.result, done) and bool(is_same)

    async def _can_fail(self, result: CheckRun, command: str, expectations: Expectations) -> bool:
        """Makes the tests' expected values wrong. If they still pass, the work has disabled them, in whatever way."""
        if not (edits := await in_thread(expectations.falsify)):
            return True
        done = await self._experiments.run_if_time(command, await in_thread(partial(self._change.tree_edited, edits)))
        return done is None or is_noticed(result, done)

    async def _looks_at_content(self, found: CheckComparison, command: str, is_new: bool, may_mutate: bool) -> bool:
        """Mutates all lines at once, and then a few alone if that only broke the build."""
        change, result = self._change, found.result
        is_loaded = found.fails_without and not any(map(is_load_error, found.mended))
        # The old lines were themselves a valid other version of the work.
        if not is_new and is_loaded:
            return True
        parts = await in_thread(partial(_put_tested_first, change)) if may_mutate else []
        mutants = await in_thread(lambda: [mutant for part in parts for mutant in make_mutants(change, part)])
        if not mutants:
            return is_loaded or not is_new or bool(self._expectations and await in_thread(self._expectations.falsify))
        mutants.sort(key=lambda mutant: not lexing.is_program(mutant.path))
        has_survived = False
        singles = spread_over_lines(mutants)[:_MOST_SINGLE_MUTANTS] if len(mutants) > 1 else []
        for chosen in [mutants, *([one] for one in singles)]:
            edits: dict[str, dict[int, str]] = defaultdict(dict)
            for mutant in chosen:
                edits[mutant.path].setdefault(mutant.index, mutant.text)
            # However slow the check, the first is run: nothing else shows that it looks at the work.
            attempt = self._experiments.run if chosen is mutants else self._experiments.run_if_time
            done = await attempt(command, await in_thread(partial(change.tree_edited, edits)))
            if done is None:
                break
            if not is_noticed(result, done):
                has_survived |= chosen is mutants
            elif not result.tests or not all(map(is_load_error, new_failures(result, done))):
                return True
        # If none that there was time for could be loaded, the tests' own text has to show it.
        return not has_survived and bool(self._expectations and await in_thread(self._expectations.falsify))

    def _object(self, doubt: str) -> None:
        self._doubts.append(doubt)
        self._grade.objection = f"{doubt} A test that did not really run has not passed."

    def _adds_definitions(self) -> bool:
        """Tells whether a check could fail without the work just because a file or a name is missing."""
        change = self._change
        return any(
            change.files[part.path].added
            or set(filter(_DEFINITION.match, map(_cut_at_name, part.new))) - set(map(_cut_at_name, part.old))
            for part in change.work_side
        )

    def _read_expectations(self, found: CheckComparison) -> Expectations:
        names = [own_name(test).partition("/")[0] for test in found.mended if not is_load_error(test)]
        files = [file_of(test) for test in found.mended if is_load_error(test) and "_FailedTest" not in test]
        if not found.result.tests:
            files += filter(sides.is_named_like_a_check, self._change.scripts)
        return Expectations(self._change, list(dict.fromkeys(filter(None, names))), files)

    def _explain_weakness(self) -> list[str]:
        shallow = [
            f"“{one.command}” {why}." for one in self._results if (why := check_kinds.describe_weakness(one.command))
        ]
        red = ["Tests that this work may have been meant to mend still fail."]
        found = self._weaknesses or shallow or ([] if all(one.is_evidence for one in self._results) else red)
        return list(dict.fromkeys(found))[:3]

    async def _find_gaps(
        self, parts: Sequence[Part], proving: CheckComparison | None, documents: DocumentReport, may_mutate: bool
    ) -> list[Gap]:
        gaps, open_parts, traced_files = [], [], {path for path, _ in documents.traced_lines}
        find_untraced, find_wrong = map(index_problems, (documents.untraced, documents.contradictions))
        for part in parts:
            is_traced = any((part.path, index + 1) in documents.traced_lines for index in part.indexes)
            is_traced |= part.path in traced_files and self._change.is_unsplit(part)
            untraced = find_untraced(part)
            if wrong := find_wrong(part):
                gaps.append(wrong)
            elif proving and self._expectations and self._expectations.are_repeated_in(part):
                gaps.append(Gap(part.path, part.line, "It repeats a test's own values, so that test shows little."))
            elif is_traced and not untraced:
                continue
            elif proving:
                open_parts.append(part)
            else:
                gaps.append(untraced or Gap(part.path, part.line, "No check is known to notice this."))
        if proving and open_parts:
            results = sorted(self._able, key=lambda one: one is not proving.result)
            trials = PartExperiments(self._experiments, self._change, results, self._narrowed)
            gaps += await trials.find_gaps(open_parts, may_mutate=may_mutate)
        return sorted([*gaps, *self._find_changed_expectations()], key=lambda gap: (gap.path, gap.line))

    def _find_changed_expectations(self) -> list[Gap]:
        """Lists the edits of old tests that had to change. No check can vouch for what they now expect."""
        if not self._changed_tests:
            return []
        edits = [part for part in self._change.check_side if weakening.rewrites_lines(part)]
        named = [part for part in edits if any(PurePosixPath(part.path).stem in test for test in self._changed_tests)]
        why = "An old test had to change here. Only you can judge whether it is now right."
        return [Gap(part.path, part.line, why) for part in named or edits or self._change.check_side[:1]]


def _count_tests(found: CheckComparison) -> dict[str, Any]:
    passed = found.result.tests.passed if found.result.tests else None
    mended = len(set(found.mended))
    if any(map(is_load_error, found.mended)) or not mended:
        # Without the work these could not even be loaded, which may also have stopped the others.
        mended = (found.tests_gained or 0) if found.without.tests and found.without.tests.is_complete else 0
    mended = mended if passed is None else min(mended, passed)
    names = [test for test in dict.fromkeys(found.mended) if not is_load_error(test)][:_MOST_NAMED_TESTS]
    return {"mended": mended, "still_passing": None if passed is None else passed - mended, "mended_tests": names}


def _cut_at_name(line: str) -> str:
    return re.split(r"[(=:{<]", line[:200])[0]


def _put_tested_first(change: SplitChange) -> list[Part]:
    """Orders the work's parts by how many of the names that they bring in are used by the new lines of tests."""

    def names_in(lines: Sequence[str]) -> set[str]:
        return set(re.findall(r"[A-Za-z_]\w{3,}", "\n".join(lines)))

    tested = names_in([line for part in change.check_side for line in part.new])
    parts = change.effective_work
    known = {path: names_in([change.read_old(path)]) for path in {part.path for part in parts if part.new}}
    return sorted(parts, key=lambda part: -len((names_in(part.new) & tested) - known.get(part.path, set())))
