"""Runs a check on trees that differ from the result, each once, side by side and within a budget of time."""

import asyncio
import json
import re
import shlex
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from banyan_desktop.kernel.checks import check_runs
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.checks.execution import CheckSpec, Execution, execute
from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.workspace.task_workspace import Dependencies

# The runs of one check that a grade may take, whatever they cost. All others share the budget.
ALWAYS_RUN = 3
_TAKES_FILES = re.compile(r"(\b(pytest|vitest run|jest)|-m unittest)( +-\S+)* *$")


class Experiments:
    def __init__(self, run: GoalRun, dependencies: Dependencies, parent: str, seconds: float) -> None:
        self._run, self._dependencies, self._parent, self._seconds = run, dependencies, parent, seconds
        self._environment = dependency_layers.fingerprint(run, dependencies)
        self._deadline: float | None = None
        self.width = min(ALWAYS_RUN, run.pool.width)
        self._slots = asyncio.Semaphore(self.width)
        self.spare_runs = 0
        # The checks that narrowed commands were made from.
        self._whole: dict[str, str] = {}

    def narrow(self, command: str, test_files: Sequence[str]) -> str:
        """Returns a command that runs only these files' tests, or the check itself if its runner takes no files."""
        if not test_files or not _TAKES_FILES.search(command) or any(path.startswith("-") for path in test_files):
            return command
        narrowed = f"{command} {shlex.join(test_files)}"
        self._whole[narrowed] = command
        return narrowed

    async def run(self, command: str, tree: str, *, repeat: int = 0) -> Execution:
        """Returns how a check comes out on a tree. A higher `repeat` asks for another run on the same tree."""
        if found := self._recall(command, tree, repeat):
            return found
        limit = min(self._run.settings().limits.command_seconds, 30 + 5 * self._usual_seconds(command))
        async with self._slots:
            return self._keep(command, tree, repeat, await self._execute(command, tree, limit))

    async def run_if_time(self, command: str, tree: str, *, repeat: int = 0) -> Execution | None:
        """Does the same within the budget, or returns None."""
        if self.spare_runs > 0:
            self.spare_runs -= 1
            return await self.run(command, tree, repeat=repeat)
        if found := self._recall(command, tree, repeat):
            return found
        async with self._slots:
            self._deadline = self._deadline or time.monotonic() + self._seconds
            left, limit = self._deadline - time.monotonic(), 5 + 3 * self._usual_seconds(command)
            if left <= self._shortest_seconds(command):
                return None
            done = await self._execute(command, tree, min(left, limit))
        return None if done.exit_code is None and left < limit else self._keep(command, tree, repeat, done)

    async def _execute(self, command: str, tree: str, seconds: float) -> Execution:
        commit = await self._run.pool.commit(tree, self._parent, "An experiment")
        is_approved = check_runs.may_have_secrets(self._run, command)
        spec = CheckSpec(command, commit, self._dependencies, seconds, False, is_approved, diagnoses=False)
        return await execute(self._run, spec)

    def _recall(self, command: str, tree: str, repeat: int) -> Execution | None:
        same = "goal_id = ?1 AND tree = ?2 AND command = ?3 AND environment = ?4"
        row = self._run.store.database.row(
            f"""SELECT exit_code, seconds, tests FROM experiments WHERE {same} AND repeat = ?5 UNION ALL
                SELECT * FROM (SELECT exit_code, seconds, tests FROM check_runs
                    WHERE {same} AND ?5 = 0 AND (exit_code NOT NULL OR phase = 'before') ORDER BY id DESC)""",
            *(self._run.goal_id, tree, command, self._environment, repeat),
        )
        return Execution(row["exit_code"], "", row["seconds"], check_runs.parse_tests(row["tests"])) if row else None

    def _keep(self, command: str, tree: str, repeat: int, done: Execution) -> Execution:
        with self._run.writing():
            self._run.store.database.insert(
                "experiments",
                goal_id=self._run.goal_id,
                tree=tree,
                command=command,
                environment=self._environment,
                repeat=repeat,
                exit_code=done.exit_code,
                seconds=done.seconds,
                tests=done.tests and json.dumps(asdict(done.tests)),
            )
        return done

    def _usual_seconds(self, command: str) -> float:
        """Returns the longest that the check has taken, since an experiment may have to build from nothing."""
        return self._aggregate_seconds("max", self._whole.get(command, command))

    def _shortest_seconds(self, command: str) -> float:
        return self._aggregate_seconds("min", command)

    def _aggregate_seconds(self, function: str, command: str) -> float:
        query = f"SELECT {function}(seconds) FROM check_runs WHERE goal_id = ? AND command = ? AND exit_code NOT NULL"
        return float(self._run.store.database.value(query, self._run.goal_id, command) or 0)


def new_failures(result: CheckRun, other: Execution) -> list[str]:
    """Returns the tests that fail in another run of a check, and not on the result."""
    return list(Counter(other.tests.failed) - Counter(result.still_red)) if other.tests else []


def is_noticed(result: CheckRun, other: Execution) -> bool:
    """Tells whether a check fails in another run, in a way that it does not on the result."""
    if other.exit_code == 0:
        return False
    return result.passed or not (other.tests and other.tests.is_complete) or bool(new_failures(result, other))
