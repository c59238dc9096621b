"""Runs checks, each on a clean checkout of exactly one commit, and keeps the evidence."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import partial

from banyan_desktop.kernel.checks import red_tests
from banyan_desktop.kernel.checks.execution import CheckSpec, Execution, execute
from banyan_desktop.kernel.checks.red_tests import RedTestOutcome
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.concurrency import side_by_side
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import rules
from banyan_desktop.kernel.state.records import Role, Task
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.telemetry import traced
from banyan_desktop.workspace.commands.policy import refusal
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.environment.test_reports import TestReport
from banyan_desktop.workspace.sandbox.faults import Fault, Remedy
from banyan_desktop.workspace.task_workspace import Dependencies

_NOT_RUN = 126


class Phase(StrEnum):
    # On the files that the goal began with: before the plan's approval, or to see which tests were red.
    TRIAL = "trial"
    BEFORE = "before"
    WORK = "work"
    MERGE = "merge"
    FINAL = "final"

    @property
    def judges_work(self) -> bool:
        return self not in (Phase.TRIAL, Phase.BEFORE)


@dataclass(frozen=True)
class CheckRun:
    task_id: str
    round: int
    phase: Phase
    command: str
    # None if it was stopped at its deadline.
    exit_code: int | None
    output: str
    seconds: float
    tree: str
    at: float
    # Runs with the same one saw the same dependencies.
    environment: str | None = None
    tests: TestReport | None = None
    fault: Fault | None = None
    # Set if only tests failed that had failed when the goal began.
    excuse: RedTestOutcome | None = None
    # Where it ran, if not on this computer.
    machine: str | None = None

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    @property
    def is_accepted(self) -> bool:
        return self.passed or self.excuse is not None

    @property
    def is_evidence(self) -> bool:
        """Tells whether the run shows anything. One that may still fail on the very thing that was asked does not."""
        return self.passed or self.excuse in (RedTestOutcome.IMPROVED, RedTestOutcome.UNRELATED)

    @property
    def still_red(self) -> Sequence[str]:
        return self.tests.failed if self.tests and self.excuse else ()

    def report(self) -> str:
        ending = f"stopped after {self.seconds:.0f} s" if self.exit_code is None else f"exit code {self.exit_code}"
        return f"$ {self.command}\n{self.output.rstrip()}\n({ending})"


def read(store: TaskStore, condition: str, *values: object, with_output: bool = True) -> list[CheckRun]:
    output = "(SELECT body FROM texts WHERE texts.id = output_id)" if with_output else "''"
    rows = store.database.rows(
        f"""SELECT task_id, round, phase, command, exit_code, {output} AS output, seconds, tree, at, environment, tests,
            fault, excuse, machine FROM check_runs WHERE {condition} ORDER BY id""",
        *values,
    )
    return [_from_row(row) for row in rows]


def parse_tests(stored: str | None) -> TestReport | None:
    tests = json.loads(stored or "null")
    return TestReport(tuple(tests["failed"]), tests["passed"], tests["is_complete"]) if tests else None


def fault_from(stored: dict[str, str]) -> Fault:
    return Fault(stored["subject"], stored["cause"], Remedy(stored["remedy"]), stored["value"])


@traced("kernel.checks")
async def run_checks(
    run: GoalRun, task: Task, commands: Sequence[str], commit: str, phase: Phase, *, keeps_failures: bool = True
) -> list[CheckRun]:
    if not commands:
        return []
    dependencies = await (
        dependency_layers.for_checks(run, task) if phase.judges_work else dependency_layers.shared(run)
    )
    slots = asyncio.Semaphore(run.pool.width)

    async def run_one(command: str) -> CheckRun | None:
        # Tasks that want the same run wait for the first, and can then take its word.
        async with slots, run.check_turns.setdefault((commit, command, phase), asyncio.Lock()):
            result, is_recorded = await _outcome(run, task, command, commit, phase, dependencies)
            if phase.judges_work and not result.passed and not run.goal().is_conversation:
                result = await _against_baseline(run, task, result)
            if not (keeps_failures or result.is_accepted):
                return None
            if not is_recorded:
                with run.writing_for(task):
                    _record(run, task, result)
            return result

    return list(filter(None, await side_by_side(*map(run_one, dict.fromkeys(commands)))))


async def try_check(
    run: GoalRun, command: str, commit: str, dependencies: Dependencies, seconds: float = 0
) -> CheckRun:
    """Runs a check on files that no agent has changed, unless it has run on them already."""
    root = run.store.task(run.goal_id)
    result, is_recorded = await _outcome(run, root, command, commit, Phase.TRIAL, dependencies, seconds)
    if not is_recorded:
        with run.writing():
            _record(run, root, result)
    return result


async def _outcome(
    run: GoalRun, task: Task, command: str, commit: str, phase: Phase, dependencies: Dependencies, seconds: float = 0
) -> tuple[CheckRun, bool]:
    """Runs a check, or takes an earlier run's word. Also says whether that very run is recorded for the task."""

    def find_tree() -> str:
        run.pool.survey_again()
        return run.pool.repository.tree_of(commit)

    tree, seen = await in_thread(find_tree), dependency_layers.fingerprint(run, dependencies)
    same = "goal_id = ? AND tree = ? AND command = ? AND environment = ?"
    earlier = read(run.store, same, run.goal_id, tree, command, seen)
    if earlier and _still_holds(earlier[-1], task, phase):
        is_own = not phase.judges_work and any((one.task_id, one.phase) == (task.id, phase) for one in earlier)
        return replace(earlier[-1], task_id=task.id, round=task.round, phase=phase, at=time.time(), excuse=None), is_own
    if reason := refusal(command, rules.in_force(run.store, run.goal())):
        done = Execution(_NOT_RUN, f"Not run: {reason}.", 0)
    else:
        seconds = seconds or run.settings().limits.command_seconds
        is_approved = may_have_secrets(run, command)
        done = await execute(run, CheckSpec(command, commit, dependencies, seconds, not phase.judges_work, is_approved))
    facts = (done.exit_code, done.output, done.seconds, tree, time.time(), seen, done.tests, done.fault)
    return CheckRun(task.id, task.round, phase, command, *facts, machine=done.machine), False


def _still_holds(earlier: CheckRun, task: Task, phase: Phase) -> bool:
    if not phase.judges_work:
        # A trial has a shorter deadline, and the user may have mended a fault since.
        was_cut_short = earlier.exit_code is None and (earlier.phase == Phase.TRIAL) != (phase == Phase.TRIAL)
        return not was_cut_short and not (earlier.fault and earlier.fault.remedy == Remedy.RETRY)
    if phase == earlier.phase == Phase.MERGE and earlier.task_id != task.id:
        return True
    # A task's own layer changes between its attempts, so only a group's checks are spared.
    return task.role == Role.LEAD and earlier.is_accepted


def may_have_secrets(run: GoalRun, command: str) -> bool:
    """Tells whether there are files of secrets, and the user wrote or approved this command, and no agent added it."""
    if not run.pool.survey.withheld:
        return False
    goal = run.goal()
    if command in run.settings().of_project(goal.folder).checks:
        return True
    grown = run.store.journal.where("goal_id = ? AND kind = 'goal.grown'", goal.id)
    added = {task_id for event in grown for task_id in event.data["added"]}
    # A task that splits can add checks to itself.
    added |= {event.task_id for event in grown if event.task_id != goal.id}
    having = run.store.tasks(
        "goal_id = ? AND ? IN (SELECT value FROM json_each(contract, '$.checks'))", goal.id, command
    )
    return bool(goal.snapshot) and any(task.id not in added for task in having)


async def _against_baseline(run: GoalRun, task: Task, result: CheckRun) -> CheckRun:
    """Excuses a failure if each of its tests has failed ever since the goal began."""
    snapshot = run.goal().snapshot
    if not snapshot or not red_tests.is_comparable(result.command, result.exit_code, result.tests):
        return result
    assert result.tests
    baseline = await try_check(run, result.command, snapshot, await dependency_layers.at_start(run))
    if baseline.tests is None:
        # The runner itself was installed by a task.
        baseline = await try_check(run, result.command, snapshot, await dependency_layers.for_checks(run, task))
    if baseline.tests is None:
        return result
    accepted = """(exit_code = 0 OR excuse NOT NULL) AND phase NOT IN ('trial', 'before')
        AND tree IN (SELECT tree FROM tasks WHERE goal_id = ?1 AND state = 'done')
        AND at > (SELECT coalesce(max(at), 0) FROM events WHERE goal_id = ?1
            AND (kind = 'goal.updated' OR (kind = 'goal.drift' AND json_extract(data, '$.taken_in'))))"""
    since = read(
        run.store, f"goal_id = ?1 AND command = ?2 AND {accepted}", run.goal_id, result.command, with_output=False
    )
    # A repair is there for a new failure, so its title says nothing about the old ones.
    titles = [one.title for one in run.store.subtree(task) if one.is_planned]
    aim, objective = "\n".join([run.goal().text, *titles]), task.contract.request
    later = [one.tests.failed if one.tests and not one.passed else () for one in since]
    comparison = red_tests.compare(result.command, aim, objective, result.tests, baseline.tests, later)
    output = f"{result.output.rstrip()}\n\n{comparison.remark}" if comparison.remark else result.output
    excuse = comparison.excuse
    skipping = partial(red_tests.skips_steps, run.pool.repository, result.tree, result.command, result.output)
    if excuse is not None and await in_thread(skipping):
        excuse = RedTestOutcome.UNFINISHED
    if excuse == RedTestOutcome.UNRELATED and result.tree == baseline.tree:
        excuse = RedTestOutcome.UNCHANGED
    return replace(result, output=output, excuse=excuse)


def _record(run: GoalRun, task: Task, result: CheckRun) -> None:
    columns = asdict(result)
    for name in ("tests", "fault"):
        columns[name] = columns[name] and json.dumps(columns[name])
    output_id = run.store.journal.store_text(columns.pop("output"))
    check_id = run.store.database.insert("check_runs", goal_id=run.goal_id, output_id=output_id, **columns)
    run.store.journal.record("check", run.goal_id, task.id, check=check_id, phase=result.phase, passed=result.passed)


def _from_row(row: sqlite3.Row) -> CheckRun:
    parsed = {
        "phase": Phase(row["phase"]),
        "tests": parse_tests(row["tests"]),
        "fault": row["fault"] and fault_from(json.loads(row["fault"])),
        "excuse": row["excuse"] and RedTestOutcome(row["excuse"]),
    }
    return CheckRun(**{**row, **parsed})
