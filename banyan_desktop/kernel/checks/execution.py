"""Carries out one check on a clean checkout: warm where that is safe, and with a file of secrets if it needs one."""

import os
import re
import time
from dataclasses import dataclass, replace
from functools import partial

from banyan_desktop.kernel.run import dependency_layers
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.workspace.commands.output import KEPT_BYTES, MAX_LOG_BYTES, to_text
from banyan_desktop.workspace.commands.shell import CommandResult, in_thread
from banyan_desktop.workspace.environment.test_reports import TestReport, read_test_report
from banyan_desktop.workspace.sandbox import warm
from banyan_desktop.workspace.sandbox.faults import Fault, diagnose
from banyan_desktop.workspace.sandbox.secrets import SecretValues
from banyan_desktop.workspace.task_workspace import Dependencies, TaskWorkspace

_GO_PROGRESS = re.compile(r"(?m)^ *(=== [A-Z]+ |--- PASS: ).*\n")
_WITHHELD = (
    "It also failed with {names}. That output is withheld, since changed code could print the secrets in any form. "
    "The user can allow it with “banyan project --read {first}”. Without the file it printed:\n"
)


@dataclass(frozen=True)
class Execution:
    # None if it was stopped at its deadline.
    exit_code: int | None
    output: str
    seconds: float
    tests: TestReport | None = None
    fault: Fault | None = None
    machine: str | None = None


@dataclass(frozen=True)
class CheckSpec:
    command: str
    commit: str
    dependencies: Dependencies
    seconds: float
    # No agent's unchecked work is in these files, so what the command builds can be kept.
    is_accepted: bool
    # The user has read the command, so it may have the files of secrets that it names.
    is_approved: bool
    # A failure is looked into, for a fault of the environment.
    diagnoses: bool = True


async def execute(run: GoalRun, spec: CheckSpec) -> Execution:
    withheld = _withheld_files(run)
    named = [path for path in withheld if spec.is_approved and _mentions(spec.command, path)]
    first = await _attempt(run, spec, named)
    if first.exit_code in (0, None) or not withheld or run.pool.pinned_machine:
        return first
    wanted = await in_thread(partial(_asked_for, run, f"{spec.command}\n{first.output}"))
    if not set(wanted) - set(named):
        return first
    second = await _attempt(run, spec, wanted)
    if spec.is_accepted and spec.is_approved:
        return second
    if second.exit_code == 0:
        return replace(second, output=f"It passed with {', '.join(wanted)}, so its output is withheld.")
    notice = _WITHHELD.format(names=", ".join(wanted), first=wanted[0])
    return replace(second, output=notice + first.output, fault=first.fault)


async def _attempt(run: GoalRun, spec: CheckSpec, secrets: list[str]) -> Execution:
    pool, layer = run.pool, dependency_layers.warm_layer(run, spec.command, spec.dependencies)
    async with pool.workspace(spec.dependencies) as workspace:
        is_warm = pool.has_layer(layer) and not secrets and not pool.pinned_machine
        done = await _run_warm(run, workspace, spec, layer) if is_warm else None
        is_cold = done is None
        if done is None:
            await workspace.update(spec.dependencies)
            await workspace.reset(spec.commit, secrets=secrets)
            await workspace.shell.prepare()
            started = time.time()
            done = await workspace.shell.run(_whole_suite(spec.command), spec.seconds, alone=True)
        values = SecretValues.read(pool.repository.folder / path for path in secrets)

        def mask(text: str) -> str:
            return values.mask(run.redact(text))

        def read_log(done: CommandResult) -> tuple[str, TestReport | None]:
            whole = _whole_output(done)
            # Masked afterwards, since a password such as “test” would take the runner's own words away.
            tests = read_test_report(_whole_suite(spec.command), whole)
            tests = tests and replace(tests, failed=tuple(map(mask, tests.failed)))
            # A failure may be among what was left out.
            is_cut = done.log and done.log.exists() and done.log.stat().st_size >= MAX_LOG_BYTES
            return whole, replace(tests, is_complete=False) if tests and is_cut else tests

        whole, tests = await in_thread(partial(read_log, done))
        if is_cold and spec.is_accepted and not secrets and done.exit_code is not None and not done.machine:
            await workspace.keep_build(layer, spec.commit, started)
        is_verbose = "go test" in spec.command and _whole_suite(spec.command) != spec.command
        done = replace(done, output=mask(_GO_PROGRESS.sub("", whole)[-2 * KEPT_BYTES :] if is_verbose else done.output))
        is_explained = done.exit_code and spec.diagnoses
        fault = await diagnose(pool, workspace, spec.command, done, spec.commit) if is_explained else None
    return Execution(done.exit_code, done.output, done.seconds, tests, fault, done.machine)


async def _run_warm(run: GoalRun, workspace: TaskWorkspace, spec: CheckSpec, layer: str) -> CommandResult | None:
    """Runs the check on the output of its first run. None if that cannot be trusted."""
    changes = await run.pool.changes(run.pool.layer(layer).index.tree, spec.commit)
    if not (sources := await in_thread(partial(warm.changed_sources, workspace.worktree, changes, spec.commit))):
        return None
    await workspace.update(replace(spec.dependencies, warm=layer))
    await workspace.reset(spec.commit)
    await workspace.shell.prepare()
    await in_thread(partial(warm.mark_unread, workspace.worktree, sources))
    done = await workspace.shell.run(_whole_suite(spec.command), spec.seconds, alone=True)
    return done if done.exit_code is None or warm.were_read(workspace.worktree, sources) else None


def _whole_suite(command: str) -> str:
    """Has Cargo and Gradle go on after a failure, and Go name the tests that pass, so that runs can be compared."""
    command = re.sub(r"(^|[;&|] *)(\S*/)?gradlew?(?= )(?!.*--(no-)?continue)", r"\g<0> --continue", command)
    command = re.sub(r"(^|[;&|] *)go test\b(?!.* -(v|json)\b)", r"\g<0> -v", command) if "|" not in command else command
    return (
        command
        if "fail-fast" in command
        else re.sub(r"(^|[;&|] *)cargo test(?![\w-])", r"\g<0> --no-fail-fast", command)
    )


def _whole_output(done: CommandResult) -> str:
    """Gives the log, and the output's end if the log was cut off before it."""
    whole = to_text(done.log.read_bytes()) if done.log and done.log.exists() else ""
    return whole if whole.endswith(done.output[-200:]) else f"{whole}\n{done.output[-8000:]}"


def _asked_for(run: GoalRun, text: str) -> list[str]:
    """Lists the withheld files that a failure names, or of which it names a variable."""
    folder, words = (
        run.pool.repository.folder,
        {word.upper() for word in re.findall(r"\b[A-Z][A-Z0-9_]{3,}\b|\b[a-z]+_\w+", text)},
    )
    withheld = _withheld_files(run)
    return [path for path in withheld if _mentions(text, path) or words & SecretValues.read([folder / path]).names]


def _withheld_files(run: GoalRun) -> list[str]:
    return [path for path in run.pool.survey.withheld if not path.endswith("/.git")]


def _mentions(text: str, path: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(os.path.basename(path))}(?![\w-]|\.\w)", text))
