"""Tools that run commands, or hand the work in."""

from dataclasses import replace
from functools import partial

from pydantic import Field

from banyan_desktop.agents.core.lead_review import review_as_lead
from banyan_desktop.agents.core.tool import Finished, Tool, ToolContext, ToolError
from banyan_desktop.kernel.state.step_records import IntentStep, RegistryTryStep, ReplyStep, ResultStep
from banyan_desktop.workspace.commands.policy import Effect
from banyan_desktop.workspace.commands.shell import CommandResult
from banyan_desktop.workspace.environment.manifests import uses_package_manager
from banyan_desktop.workspace.sandbox.faults import needs_network
from banyan_desktop.workspace.scope import OUTSIDE

MAX_LESSONS = 3


async def begin_command(context: ToolContext, verb: str, command: str, *, network: bool = False) -> None:
    context.require(Effect.NETWORK if network else Effect.COMMAND, command)
    # An interrupted command that could not reach outside was rolled back with the worktree, and simply runs again.
    outward = network or not context.handle.workspace.shell.contained
    context = context.confirm_if_interrupted(Effect.NETWORK, command) if outward else context
    context.begin(IntentStep(f"{verb} {command}", network=network), durable=outward)
    await context.handle.prepare_command(installs=network)


class RunCommand(Tool):
    """Run a shell command from the project's root, and get its output and exit code."""

    name = "run"
    essential = True
    may_write = True
    command: str = Field(min_length=1)
    network: bool = Field(default=False, description="Ask for the network, as for installing a package.")
    timeout: float = Field(default=0, ge=0, description="Seconds after which to stop it, if fewer than the limit.")

    async def run(self, context: ToolContext) -> str:
        handle = context.handle
        wants_packages = handle.assignment.changes_dependencies or uses_package_manager(self.command)
        if not (self.network and wants_packages and handle.workspace.shell.contained):
            await begin_command(context, "running", self.command, network=self.network)
            return (await self._execute(context, network=self.network))[1]
        # The registries are tried first. The whole network is asked for only if they turn out not to be enough.
        further = replace(context, key=f"{context.key}/network")
        tried = next((step for step in handle.steps.all(RegistryTryStep) if step.key == context.key), None)
        if tried is None:
            await handle.prepare_command()
            await handle.workspace.shell.prepare()
            if denial := handle.permissions.permit_installing(context.key, self.command):
                raise ToolError(f"Not allowed: {denial.rstrip('.')}.")
            context.begin(f"running {self.command}")
            await handle.prepare_command()
            done, text = await self._execute(context, network=False)
            if not done.exit_code or not needs_network(done.output, handle.workspace.shell.traffic, self.command):
                return text
            output, tree = handle.redact(text), await handle.workspace.snapshot()
            tried = RegistryTryStep(
                "The package registries were not enough.", key=context.key, output=output, tree=tree
            )
            handle.record(tried)
        try:
            await begin_command(further, "running", self.command, network=True)
        except ToolError as error:
            raise ToolError(f"{error} With only the package registries, it printed:\n{tried.output}") from error
        return (await self._execute(context, network=True))[1]

    async def _execute(self, context: ToolContext, *, network: bool) -> tuple[CommandResult, str]:
        workspace, limit = context.handle.workspace, context.handle.budget.command_seconds()
        seconds = min(self.timeout or limit, limit)
        done = await workspace.run_command(self.command, seconds, network=network)
        if done.exit_code is None:
            ending = f"[Timed out after {seconds:g} seconds. All of this task's processes were stopped.]"
            return done, f"{done.output}\n{ending}"
        is_cut_off = done.exit_code and not self.network and needs_network(done.output, workspace.shell.traffic)
        hint = "[This had no network. To download something, run it again with `network` set.]\n" if is_cut_off else ""
        if done.exit_code and "Device or resource busy" in done.output:
            hint += "[A folder of dependencies is mounted. It can be emptied, but not removed or renamed.]\n"
        return done, f"{done.output}\n{hint}[exit code {done.exit_code}]".lstrip("\n")


class RequestScope(Tool):
    """Ask the user to let you change files or folders that are outside your write scope, or that git ignores."""

    name = "request_scope"
    plain = True
    paths: list[str] = Field(min_length=1, max_length=50)
    reason: str = Field(min_length=1, max_length=2000, description="Why the task cannot be done without them.")

    async def run(self, context: ToolContext) -> str:
        handle = context.handle
        paths = list(dict.fromkeys(map(handle.workspace.files.resolve, self.paths)))
        for path in paths:
            why = handle.workspace.survey.refusal(path) or handle.assignment.scope.refusal(path)
            if path == "." or why not in (OUTSIDE, None):
                raise ToolError(f"{path} {why or 'is the whole project'}, and cannot be asked for. Say so in `finish`.")
        context.begin(f"asking to change {', '.join(paths)}")
        if denial := handle.permissions.request_scope(context.key, paths, self.reason):
            raise ToolError(f"Not allowed: {denial.rstrip('.')}.")
        return f"You may now also change {', '.join(paths)}."


class Finish(Tool):
    """Hand in the work. The kernel runs the checks; you hear back only if something is wrong."""

    name = "finish"
    essential = True
    may_write = True
    summary: str = Field(description="What you changed, for the user and for the tasks that follow.")
    left_undone: list[str] = Field(default=[], description="Each thing that was asked for and that you did not do.")
    lessons: list[str] = Field(
        default=[], description="Up to three things that you learnt the hard way, and that will matter again here."
    )
    used: list[str] = Field(default=[], description="The ids of the cards from memory, if you got any, that helped.")
    stale: list[str] = Field(default=[], description="Of those that are out of date.")
    wrong: list[str] = Field(default=[], description="Of those that proved false.")

    async def run(self, context: ToolContext) -> str | Finished:
        if running := [name for name, ending in context.handle.delegation.endings().items() if ending is None]:
            raise ToolError(f"The background task {running[0]} has not ended. Call wait_for first.")
        context.require_mail_read()
        reply = context.handle.steps.latest(ReplyStep)
        # The key of a model's call begins with its reply's id. Code hands work in under other keys.
        beside = context.handle.steps.since(reply.id) if reply and context.key.startswith(f"{reply.id}.") else []
        if not context.intent and any(isinstance(one, ResultStep) and one.failed for one in beside):
            raise ToolError("Another call of this reply failed, so nothing was handed in. Mend that, or finish again.")
        if context.handle.extensions.needs_sandbox("task_end", {}):
            await context.handle.prepare_command()
        context.begin(self.intent())
        if context.memory:
            ratings = {"used": self.used, "stale": self.stale, "wrong": self.wrong}
            await context.memory.rate(context.handle.assignment.task_id, context.handle.steps, ratings)
        lead = partial(review_as_lead, context) if context.handle.assignment.has_lead_review else None
        undone = [context.handle.redact(" ".join(one.split()))[:500] for one in self.left_undone[:10] if one.strip()]
        workspace = context.handle.workspace
        written = dict.fromkeys(path for step in context.handle.steps.all(ResultStep) for path in step.ignored)
        if lost := [
            path for path in written if workspace.files.exists(path) and not workspace.worktree.is_declared(path)
        ]:
            undone.append(f"delivering {', '.join(lost[:10])}, which git ignores")
        verdict = await context.handle.hand_in.verify(
            context.key, context.handle.redact(self.summary)[:4000], undone, lead
        )
        return Finished() if verdict.final else verdict.feedback

    def intent(self) -> IntentStep:
        return IntentStep("handing in the work", lessons=[lesson[:1000] for lesson in self.lessons[:MAX_LESSONS]])
