"""What an agent has not been told yet: what binds it, what its peers say, and how its background work ended."""

import re

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.extensions.markdown_parts import MAX_INSTRUCTION_CHARACTERS
from banyan_desktop.kernel.state.decisions import Decision
from banyan_desktop.kernel.state.step_records import ReplyStep
from banyan_desktop.kernel.worker.protocols import Handle

_PATH_ARGUMENT = re.compile(r'"path"\s*:\s*"([^"]{1,1000})"')


def name_of(decision: Decision) -> str:
    return f"decision/{decision.id}"


def job_ending(handle: Handle, name: str) -> str | None:
    job = handle.workspace.shell.jobs.get(name)
    if job is None:
        return f"{name} is gone, since the task's processes were stopped or Banyan was restarted. Start it if needed."
    exit_code, output = job.poll()
    return None if exit_code is None else f"{output}\n[{name} ended with exit code {exit_code}]".lstrip("\n")


async def news(handle: Handle, *, wait: bool = False, is_opening: bool = False) -> dict[str, str]:
    """Returns each item by the name that a step records as `told`. With `wait`, waits for a background task."""
    told = set[str]() if is_opening else handle.steps.told
    found: dict[str, str] = {}
    if "environment" not in told and (facts := await handle.environment_facts(wait=not handle.steps)):
        found["environment"] = f"# How the checks stood before any work\n{framed(chr(10).join(facts))}"
    for name, ending in handle.delegation.endings().items():
        if name not in told and (ending or (wait and not found)):
            found[name] = framed(await handle.delegation.wait_for(name))
    for name in handle.steps.jobs:
        if name not in told and (ending := job_ending(handle, name)):
            found[name] = framed(ending)
    for name, (heading, text) in handle.peers.news().items():
        if name not in told:
            found[name] = f"# {heading}\n{framed(text)}"
    found |= {name: text for name, text in _instructions_reached(handle).items() if name not in told}
    for decision in handle.questions.decisions().values():
        if name_of(decision) not in told:
            heading = "A decision that binds you" + (", in place of an earlier one" if decision.version > 1 else "")
            found[name_of(decision)] = f"# {heading}\nQuestion: {decision.question}\nAnswer: {decision.answer}"
    return found


def _instructions_reached(handle: Handle) -> dict[str, str]:
    """Returns the instructions for each folder and pattern of paths that the agent has named a path in."""
    setup = handle.extensions.setup
    nested = [part for part in setup.instructions if part.value.below]
    if not nested and not setup.path_instructions:
        return {}
    reply, writes = handle.steps.latest(ReplyStep), handle.assignment.scope.writes
    named = " ".join([*writes, *(call.arguments for call in (reply.calls if reply else ()))])
    reached = [part for part in nested if re.search(rf"(?<![\w-]){re.escape(part.value.below)}(/|\"|$)", named)]
    root = f"{handle.workspace.shell.root}/"
    paths = [path.removeprefix(root).removeprefix("./") for path in (*writes, *_PATH_ARGUMENT.findall(named))]
    reached += [part for part in setup.path_instructions if part.value.covers(paths)]
    return {
        f"steering/{part.name}": f"# Instructions from {part.name}\n{part.value.text[:MAX_INSTRUCTION_CHARACTERS]}"
        for part in reached
    }
