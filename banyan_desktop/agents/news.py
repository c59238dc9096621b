"""What an agent has not been told yet: decisions that bind it, and how its background work ended."""

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.kernel.decisions import Decision
from banyan_desktop.kernel.worker import Handle


def name_of(decision: Decision) -> str:
    return f"decision/{decision.id}"


def jobs_of(handle: Handle) -> list[str]:
    return [step.data["job"] for step in handle.steps.having("job")]


def job_ending(handle: Handle, name: str) -> str | None:
    job = handle.desk.shell.jobs.get(name)
    if job is None:
        return f"{name} is gone, since the task's processes were stopped or Banyan was restarted. Start it if needed."
    exit_code, output = job.look()
    return None if exit_code is None else f"{output}\n[{name} ended with exit code {exit_code}]".lstrip("\n")


def told_so_far(handle: Handle) -> set[str]:
    return {name for step in handle.steps.having("told") for name in step.data["told"]}


async def news(handle: Handle, *, wait: bool = False) -> dict[str, str]:
    """Each item by the name under which a step records it as `told`. With `wait`, sleeps for a background task."""
    told = told_so_far(handle)
    found: dict[str, str] = {}
    for name, ending in handle.helpers().items():
        if name not in told and (ending or (wait and not found)):
            found[name] = framed(await handle.wait_for(name))
    for name in jobs_of(handle):
        if name not in told and (ending := job_ending(handle, name)):
            found[name] = framed(ending)
    for decision in handle.standing().values():
        if name_of(decision) not in told:
            heading = "A decision that binds you" + ", in place of an earlier one" * (decision.version > 1)
            found[name_of(decision)] = f"# {heading}\nQuestion: {decision.question}\nAnswer: {decision.answer}"
    return found
