"""The agents within a stage. An adviser has no tool that changes a file, and nothing of its workspace is kept."""

import re

from banyan_desktop.agents.context.framing import framed
from banyan_desktop.agents.core.briefs import executor_brief, planner_brief, sections, system_prompt
from banyan_desktop.agents.core.excerpts import without_base64
from banyan_desktop.agents.core.model_calls import Models
from banyan_desktop.agents.core.recall import ProjectMemory
from banyan_desktop.agents.core.tool import Tool
from banyan_desktop.agents.loop.agent import Agent
from banyan_desktop.agents.loop.role import AgentRole
from banyan_desktop.agents.roles.advisers import reports
from banyan_desktop.agents.tools.commands import RunCommand
from banyan_desktop.agents.tools.edit import EDITING
from banyan_desktop.agents.tools.lookup import INSPECTING
from banyan_desktop.agents.tools.questions import Ask
from banyan_desktop.agents.tools.read import READING
from banyan_desktop.agents.tools.remember import RememberRule
from banyan_desktop.agents.tools.web import WEB
from banyan_desktop.kernel.review import panel
from banyan_desktop.kernel.state.records import StageKind
from banyan_desktop.kernel.state.step_records import CaveatStep
from banyan_desktop.kernel.worker.protocols import GaveUp, Handle
from banyan_desktop.text import list_some, truncate
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.git.repository import ChangeSize, Repository

__all__ = ["serve"]

_LOOKING: list[type[Tool]] = [*READING, *INSPECTING]
# The last ends the work.
_TOOLS: dict[StageKind, list[type[Tool]]] = {
    StageKind.CLARIFY: [*_LOOKING, RememberRule, Ask, reports.Spec],
    StageKind.RESEARCH: [*_LOOKING, *WEB, reports.Research],
    StageKind.STRESS: [*_LOOKING, reports.Points],
    StageKind.DRAFT: [*_LOOKING, reports.PlanReport],
    StageKind.JUDGE: [*_LOOKING, reports.JudgeReport],
    StageKind.SUSPECT: [*_LOOKING, RunCommand, Ask, reports.Hypotheses],
    StageKind.PROBE: [*_LOOKING, RunCommand, reports.ProbeReport],
    StageKind.REVIEW: [*_LOOKING, reports.Findings],
    StageKind.FIX: [*_LOOKING, *EDITING, RunCommand, Ask, reports.FindingVerdicts],
}
_MOST_CHARACTERS = 80_000
_MOST_FILES = 100
_LINES_AROUND, _SMALL_PATCH = 20, 16_000
_RULES_FILE = re.compile(
    r"(?i)(\.github/|docs/)?(contributing|style|conventions|pyproject|setup\.cfg|\.editorconfig|\.flake8|\.clang-"
    r"|\.?(ruff|eslint|prettier|biome|rustfmt|golangci|rubocop))[^/]*"
)
_OWN_PART = "Your part: "


async def serve(handle: Handle, models: Models, memory: ProjectMemory) -> GaveUp | None:
    stage_kind, agent = handle.assignment.stage_kind, Agent(handle, models, memory)
    assert stage_kind
    system = system_prompt(f"duties/{stage_kind}") + system_prompt("duties/any")
    # A character for each token of the window fills about a third of it.
    room = min(await agent.transcript.window(await agent.model()), _MOST_CHARACTERS)
    brief = "" if agent.transcript.opening else await _brief(handle, stage_kind, room)
    custom = handle.extensions.setup.agents.get(handle.assignment.agent)
    role = AgentRole(system, _TOOLS[stage_kind], _TOOLS[stage_kind][-1], custom=custom)
    return await agent.work(role, brief, shared=max(brief.rfind(f"\n\n# {_OWN_PART}"), 0))


async def _brief(handle: Handle, stage_kind: StageKind, room: int) -> str:
    """Writes an adviser's brief. What differs within a stage comes last, so that they share a cached prefix."""
    assignment = handle.assignment
    if stage_kind == StageKind.FIX:
        return executor_brief(assignment)
    share = room // (2 if stage_kind == StageKind.REVIEW else 1) // max(len(assignment.material), 1)
    material = [(heading, text and framed(truncate(text, share))) for heading, text in assignment.material]
    if stage_kind != StageKind.REVIEW:
        has_angle = stage_kind in (StageKind.STRESS, StageKind.DRAFT)
        perspective = _join_prompts("angles", assignment.perspective) if has_angle else assignment.objective
        part = sections((f"{_OWN_PART}{assignment.title}", perspective or "All of it."))
        return f"{planner_brief(handle, material)}\n\n{part}"
    repository = handle.workspace.worktree.repository
    old, new = assignment.diff_range
    files = await in_thread(lambda: repository.sizes_with_moves(old, new))
    patch, cut = await in_thread(lambda: _shorten_patch(repository, old, new, files, room))
    rest, rules = "", ", ".join(list(filter(_RULES_FILE.fullmatch, assignment.files))[:20])
    if cut:
        rest = f"\nThis leaves out some of {list_some(cut)}. See the rest with `git`, `changes` and a path."
        caveat = f"was shown only part of the change to {list_some(cut)}, and had to look up the rest"
        handle.record(CaveatStep(f"It {caveat}.", caveat=caveat))
    return sections(
        ("The goal", assignment.goal),
        *material,
        ("Changed files", framed(truncate("\n".join(one.path for one in files), room // 4)) if cut else ""),
        ("The project's files of rules", framed(rules) if rules else "It has none."),
        ("The change", framed(patch) + rest),
        (
            f"{_OWN_PART}{assignment.title}",
            "As above." if assignment.agent else _join_prompts("reviewers", assignment.perspective),
        ),
    )


def _join_prompts(folder: str, perspective: str) -> str:
    names = panel.split_perspective(perspective)
    texts = {name: system_prompt(f"{folder}/{name}") for name in names}
    return "".join(f"- {name}: {text}" for name, text in texts.items()) if len(names) > 1 else texts[perspective]


def _shorten_patch(
    repository: Repository, old: str, new: str, files: list[ChangeSize], room: int
) -> tuple[str, list[str]]:
    """Returns the patch and the files that were cut. Small ones come first, or a lock file could fill it."""
    # More of the code around a small change saves the reviewer a step.
    for around, limit in ((_LINES_AROUND, min(room, _SMALL_PATCH)), (3, room)):
        if len(whole := without_base64(repository.patch(old, new, renames=True, around=around))) <= limit:
            return whole, []
    origins = {moved.path: origin for origin, moved in repository.renames(old, new).items()}
    paths = [one.path for one in sorted(files, key=lambda one: (one.added or 0) + (one.removed or 0))]
    shown, cut, parts = paths[:_MOST_FILES], paths[_MOST_FILES:], list[str]()
    for path in shown:
        patch = without_base64(repository.patch(old, new, origins.get(path, path), path, renames=True))
        share = room // (len(shown) - len(parts))
        if len(patch) > share:
            cut.append(path)
        parts.append(truncate(patch, share))
        room -= min(len(patch), share)
    return "\n".join(parts), cut
