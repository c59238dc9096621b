"""The agents within a stage. An adviser has no tool that changes a file, and nothing of its desk is kept."""

from banyan_desktop.agents.acting import Run
from banyan_desktop.agents.advisers import reports
from banyan_desktop.agents.asking import Ask
from banyan_desktop.agents.briefs import executor_brief, planner_brief, sections, system_prompt
from banyan_desktop.agents.calls import Models
from banyan_desktop.agents.context.framing import framed
from banyan_desktop.agents.editing import EDITING
from banyan_desktop.agents.inspecting import INSPECTING, Fetch
from banyan_desktop.agents.leading import within
from banyan_desktop.agents.loop import Agent, Role
from banyan_desktop.agents.reading import READING
from banyan_desktop.agents.remembering import ProjectMemory
from banyan_desktop.agents.tools import Tool
from banyan_desktop.kernel.records import Duty
from banyan_desktop.kernel.worker import GaveUp, Handle
from banyan_desktop.workspace.shell import in_thread

__all__ = ["serve"]

_LOOKING: list[type[Tool]] = [*READING, *(tool for tool in INSPECTING if tool is not Fetch)]
# The last ends the work.
_TOOLS: dict[Duty, list[type[Tool]]] = {
    Duty.CLARIFY: [*_LOOKING, Ask, reports.Spec],
    Duty.RESEARCH: [*_LOOKING, Fetch, reports.Research],
    Duty.STRESS: [*_LOOKING, reports.Points],
    Duty.DRAFT: [*_LOOKING, reports.Draft],
    Duty.JUDGE: [*_LOOKING, reports.Choice],
    Duty.SUSPECT: [*_LOOKING, Run, Ask, reports.Hypotheses],
    Duty.PROBE: [*_LOOKING, Run, reports.Trial],
    Duty.REVIEW: [*_LOOKING, reports.Findings],
    Duty.FIX: [*_LOOKING, *EDITING, Run, Ask, reports.Verdicts],
}
_MOST_CHARACTERS = 80_000


async def serve(handle: Handle, models: Models, memory: ProjectMemory) -> GaveUp | None:
    duty, agent = handle.assignment.duty, Agent(handle, models, memory)
    assert duty
    system = system_prompt(f"duties/{duty}") + system_prompt("duties/any")
    # A character for each token of the window fills about a third of it.
    room = min(await agent.transcript.window(await agent.model()), _MOST_CHARACTERS)
    brief = "" if agent.transcript.opening else await _brief(handle, duty, room)
    return await agent.work(Role(system, _TOOLS[duty], _TOOLS[duty][-1]), brief)


async def _brief(handle: Handle, duty: Duty, room: int) -> str:
    """What differs between the advisers of one stage comes last, so that they share a cached prefix."""
    assignment = handle.assignment
    if duty == Duty.FIX:
        return executor_brief(assignment)
    share = room // (2 if duty == Duty.REVIEW else 1) // max(len(assignment.material), 1)
    material = [(heading, text and framed(within(text, share))) for heading, text in assignment.material]
    if duty != Duty.REVIEW:
        angle = (
            system_prompt(f"angles/{assignment.angle}") if duty in (Duty.STRESS, Duty.DRAFT) else assignment.objective
        )
        part = sections((f"Your part: {assignment.title}", angle or "All of it."))
        return f"{planner_brief(handle, material)}\n\n{part}"
    repository = handle.desk.worktree.repository
    old, new = assignment.about
    files, patch = await in_thread(lambda: (repository.sizes(old, new), repository.patch(old, new, renames=True)))
    rest = "\nIt goes on. Look at the other files with `git`, `changes` and a path." * (len(patch) > room)
    return sections(
        ("The goal", assignment.goal),
        *material,
        ("Changed files", framed(within("\n".join(one.path for one in files), room // 4))),
        ("The change", framed(patch[:room]) + rest),
        (f"Your part: {assignment.title}", system_prompt(f"reviewers/{assignment.angle}")),
    )
