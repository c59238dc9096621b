"""Gives each workspace its layers of dependencies, and runs the project's set-up command when one is first needed."""

from collections.abc import Sequence

from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.workspace.git.ignores import declared_files, declared_outputs
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.pool import SetupError
from banyan_desktop.workspace.sandbox.layers import digest
from banyan_desktop.workspace.task_workspace import SETUP_LAYER, Dependencies


def own_layer(task: Task) -> str:
    return f"{task.id}-{task.round}"


def installed_by_tasks(run: GoalRun) -> list[str]:
    names: str | None = run.store.database.value("SELECT dependencies FROM goals WHERE id = ?", run.goal_id)
    return names.split(",") if names else []


async def at_start(run: GoalRun) -> Dependencies:
    """Gives the dependencies that the goal began with."""
    return Dependencies(tuple(await _set_up(run)))


async def shared(run: GoalRun) -> Dependencies:
    """Gives those, with what the finished tasks installed."""
    return Dependencies((*await _set_up(run), *installed_by_tasks(run)))


async def for_checks(run: GoalRun, task: Task) -> Dependencies:
    own = [own_layer(task)] if run.pool.has_layer(own_layer(task)) else []
    return Dependencies(tuple(dict.fromkeys([*(await shared(run)).installed, *own])))


async def for_agent(run: GoalRun, task: Task, *, installs: bool) -> Dependencies:
    """Gives an agent's. It gets a layer of its own once it may install, or `installs` with the network."""
    may_install = task.contract.changes_dependencies
    has_own = may_install or installs or run.pool.has_layer(own_layer(task))
    installed = tuple(name for name in (await shared(run)).installed if name != own_layer(task))
    return Dependencies(installed, own_layer(task) if has_own else None, may_install)


def warm_layer(run: GoalRun, command: str, dependencies: Dependencies) -> str:
    return f"{_warm_prefix(run, dependencies)}{digest(command)}"


def latest_warm_layer(run: GoalRun, dependencies: Dependencies) -> str | None:
    built = (run.pool.repository.area / "dependencies").glob(f"{_warm_prefix(run, dependencies)}{'?' * 16}")
    return max((layer.name for layer in built), key=lambda name: run.pool.layer(name).index.started, default=None)


def fingerprint(run: GoalRun, dependencies: Dependencies) -> str:
    """Differs whenever a check may see other dependencies, or may reach something else."""
    pinned = filter(None, [run.pool.pinned_machine])
    return digest(run.pool.access(), dependencies.installed, run.pool.survey.installed_at, *pinned)


def outputs_of(repository: Repository, tasks: Sequence[Task]) -> list[str]:
    """Lists the ignored files that these tasks declare, as globs. Blocks."""
    declarations = [(task.contract.writes, task.contract.artifact) for task in tasks if task.role.writes]
    declarations += [([pattern], "") for task in tasks for pattern in task.contract.granted]
    return declared_outputs(declarations, repository.pick_ignored)


def snapshot_with_outputs(repository: Repository, tasks: Sequence[Task]) -> str:
    """Commits the user's folder, with their own versions of the ignored files that the tasks declare. Blocks."""
    snapshot = repository.snapshot()
    present = declared_files(repository.folder_git, outputs_of(repository, tasks))
    return repository.snapshot(also=present) if present else snapshot


def _warm_prefix(run: GoalRun, dependencies: Dependencies) -> str:
    return f"{run.goal_id}-warm-{digest(dependencies.installed)}-"


async def _set_up(run: GoalRun) -> list[str]:
    """Runs the set-up command once for the goal, and returns the layer that it made."""
    pool, command = run.pool, run.pool.access().setup
    # Elsewhere there are no layers, and each worktree runs it for itself.
    if not command or pool.sandbox.kind != "bubblewrap":
        return []
    name = f"{run.goal_id}{SETUP_LAYER}{digest(command)}"
    # A machine runs it for itself. Hooks and outside agents stay here, even for a goal that is pinned to one.
    is_needed_here = not pool.pinned_machine or run.extensions.setup.hooks or run.settings().outside_agents
    if not is_needed_here and not pool.has_layer(name):
        return []
    async with run.setting_up:
        if not pool.has_layer(name):
            start = run.store.task(run.goal_id).base or pool.snapshot
            assert start
            try:
                await pool.run_setup(name, start)
            except SetupError as error:
                cause, _, output = run.redact(str(error)).partition("\n")
                raise SetupError(f"{cause}\n{output[-2000:]}") from None
    return [name]
