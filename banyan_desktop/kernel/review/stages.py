"""A stage is a lead that code runs. When its turn comes it is given its tasks, and when they end it is concluded.

So a recipe is only a task tree: it is scheduled, capped, paused and resumed like any other.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from banyan_desktop.kernel.goals import lifecycle, tree
from banyan_desktop.kernel.goals.plan import Plan, parse_plan
from banyan_desktop.kernel.review import review_rounds
from banyan_desktop.kernel.run.context import GoalRun
from banyan_desktop.kernel.state import artifacts, graph
from banyan_desktop.kernel.state.artifacts import Artifact
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Contract, Recipe, Role, StageKind, Task, TaskState
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.workspace.commands.shell import in_thread

_HEAVY = Limits(tier="heavy")
# By the size that the spec gives the change: the title of each adviser, by its perspective.
_ANGLES: dict[StageKind, dict[str, dict[str, str]]] = {
    StageKind.STRESS: {
        "small": {},
        "medium": {"scenarios+assumptions+threats": "Scenarios, assumptions and threats"},
        "large": {"scenarios": "Scenarios", "assumptions": "Assumptions", "threats": "Threats"},
    },
    StageKind.DRAFT: {
        "small": {"smallest": "Smallest first"},
        "medium": {"smallest": "Smallest first", "risk": "Risk first"},
        "large": {"smallest": "Smallest first", "risk": "Risk first", "operations": "Operations first"},
    },
}
_ABOUT_A_REPOSITORY = (
    "What is this project for, and how is it laid out?",
    "How is it built, run and tested?",
    "How does its main job flow through the code?",
    "Which conventions does it follow, and what would trip up a newcomer?",
)
NOT_NEEDED = "This goal did not need it."
DELIVERY = "Its units are merged one at a time, in the order of their dependencies, and checked again as they are."


@dataclass(frozen=True)
class _AdviserResult:
    task: Task
    artifact: Artifact


async def advance(run: GoalRun, stage: Task) -> None:
    store, stage_kind = run.store, stage.contract.stage_kind
    assert stage_kind
    if not (members := store.tasks("parent_id = ?", stage.id)):
        briefs = await in_thread(partial(_members, run, stage))
        with run.writing_for(stage) as stage:
            if briefs:
                _add_members(store, stage, briefs)
                return
    merged = (
        await in_thread(partial(review_rounds.check_and_merge, run, stage, members))
        if stage_kind == StageKind.REVIEW
        else []
    )
    with run.writing_for(stage, durable=True) as stage:
        reports = [
            _AdviserResult(one, found)
            for one in members
            if one.state == TaskState.DONE and (found := artifacts.of(store, one.id))
        ]
        if stage_kind == StageKind.REVIEW:
            _finish(store, stage, review_rounds.conclude_review(store, stage, members, merged))
        elif stage_kind == StageKind.FIX:
            _finish(store, stage, review_rounds.conclude_fixes(store, members))
        elif members and not reports:
            graph.fail(store, stage, f"None of its agents gave anything usable. {members[0].reason}")
        elif stage_kind == StageKind.JUDGE:
            _propose_winner(store, stage, reports)
        elif stage_kind == StageKind.PROBE:
            _conclude_diagnosis(store, stage, members, reports)
        elif not members:
            _finish(store, stage, Artifact(""), summary=NOT_NEEDED)
        else:
            parts = [
                one.artifact.text if len(members) == 1 else f"## {one.task.title}\n\n{one.artifact.text}"
                for one in reports
            ]
            parts += [
                f"## {one.title}\n\nNot done. {one.reason or ''}" for one in members if one.state != TaskState.DONE
            ]
            data = {one.task.contract.perspective: one.artifact.data | {"heading": one.task.title} for one in reports}
            _finish(store, stage, Artifact("\n\n".join(parts), data))


def delivery_of(plan: Plan, spec: str) -> Plan:
    """Puts a draft under one lead, whose objective every agent below is told."""
    taken = {task.id for task, _, _ in plan.walk()}
    key = next(key for key in ("deliver", *(f"deliver-{n}" for n in range(len(taken) + 1))) if key not in taken)
    tasks = plan.model_dump(exclude_defaults=True)["tasks"]
    lead = {"id": key, "title": "Deliver", "objective": spec, "artifact": DELIVERY, "tasks": tasks}
    return parse_plan({"goal": plan.goal, "findings": plan.findings, "checks": plan.checks, "tasks": [lead]})


def _members(run: GoalRun, stage: Task) -> list[tuple[str, Contract]]:
    store, stage_kind = run.store, stage.contract.stage_kind
    assert stage_kind

    def each(objectives: Sequence[str], reads: Sequence[str] = ()) -> list[tuple[str, Contract]]:
        return [
            (" ".join(text.split()), Contract(text, reads=list(reads), stage_kind=stage_kind, perspective=str(n)))
            for n, text in enumerate(objectives, 1)
        ]

    match stage_kind:
        case StageKind.CLARIFY | StageKind.SUSPECT:
            title = "Write the spec" if stage_kind == StageKind.CLARIFY else "Study the fault"
            return [(title, Contract(stage_kind=stage_kind, budget=_HEAVY))]
        case StageKind.RESEARCH if run.goal().recipe == Recipe.LEARN:
            return each(_ABOUT_A_REPOSITORY)
        case StageKind.RESEARCH:
            return each(artifacts.left_by(store, stage.goal_id, StageKind.CLARIFY)[""]["questions"])
        case StageKind.PROBE:
            study = artifacts.left_by(store, stage.goal_id, StageKind.SUSPECT)[""]
            return [] if study.get("confirmed_by") else each(study["hypotheses"], study.get("reads", ()))
        case StageKind.STRESS | StageKind.DRAFT:
            spec = artifacts.left_by(store, stage.goal_id, StageKind.CLARIFY)[""]
            budget, reads = _HEAVY if stage_kind == StageKind.DRAFT else Limits(), spec.get("reads", [])
            return [
                (title, Contract(reads=reads, stage_kind=stage_kind, perspective=perspective, budget=budget))
                for perspective, title in _ANGLES[stage_kind][spec.get("size", "large")].items()
            ]
        case StageKind.JUDGE:
            contested = len(artifacts.left_by(store, stage.goal_id, StageKind.DRAFT)) > 1
            return [("Choose a plan", Contract(stage_kind=stage_kind, budget=_HEAVY))] if contested else []
        case StageKind.REVIEW:
            return review_rounds.reviewers(run, stage)
        case StageKind.FIX:
            return review_rounds.owners(store, stage)


def _add_members(store: TaskStore, stage: Task, briefs: Sequence[tuple[str, Contract]]) -> None:
    role, added = Role.REPAIR if stage.contract.stage_kind == StageKind.FIX else Role.ADVISER, []
    for title, contract in briefs:
        key = f"{stage.key}/{contract.perspective.partition('+')[0] or 1}"
        added.append(tree.add_stage_task(store, stage, key, title, contract, role))
        if role == Role.REPAIR:
            review_rounds.assign(store, added[-1], contract)
    store.journal.record("goal.grown", stage.goal_id, stage.id, added=added, background=False)
    store.move_task(stage, TaskState.RUNNING)
    graph.start_added(store, added)


def _finish(store: TaskStore, stage: Task, artifact: Artifact, **columns: object) -> None:
    artifacts.keep(store, stage, artifact)
    graph.finish(store, stage, **columns)


def _conclude_diagnosis(
    store: TaskStore, stage: Task, members: Sequence[Task], reports: Sequence[_AdviserResult]
) -> None:
    """Leaves the cause and its reproduction for the planner, the fixer and the user."""
    study = artifacts.left_by(store, stage.goal_id, StageKind.SUSPECT)[""]
    confirmed = [one for one in reports if one.artifact.data.get("verdict") == "confirmed"]
    parts = [f"**The cause.** {study['hypotheses'][0]}\n\n{study['confirmed_by']}"] if not members else []
    parts += [f"**The cause.** {one.task.contract.objective}\n\n{one.artifact.text}" for one in confirmed]
    parts = parts or ["**No cause was confirmed.**"]
    if reproduction := study.get("reproduction"):
        parts.append(f"**To reproduce it.**\n\n{textwrap.indent(reproduction, '    ')}")
    for one in (one for one in reports if one not in confirmed):
        outcome = f"**{one.artifact.data.get('verdict', 'unclear').capitalize()}.**" if confirmed else one.artifact.text
        parts.append(f"Also tested: {one.task.contract.objective} {outcome}")
    parts += [f"Not tested: {one.contract.objective}" for one in members if one.state != TaskState.DONE]
    root = store.task(stage.goal_id)
    store.set_contract(root.id, replace(root.contract, reads=study.get("reads", [])))
    _finish(store, stage, Artifact("\n\n".join(parts)), summary=None if members else NOT_NEEDED)


def _propose_winner(store: TaskStore, stage: Task, reports: Sequence[_AdviserResult]) -> None:
    drafts = artifacts.left_by(store, stage.goal_id, StageKind.DRAFT)
    spec = artifacts.left_by(store, stage.goal_id, StageKind.CLARIFY)[""]
    only = (
        "The change is small, so one plan was drafted."
        if spec.get("size") == "small"
        else "It was the only usable draft."
    )
    verdict = reports[0].artifact if reports else Artifact(only, {"winner": next(iter(drafts))})
    winner = drafts[verdict.data["winner"]]
    chosen = Artifact(f"Chosen: {winner['heading']}.\n\n{verdict.text}", verdict.data)
    _finish(store, stage, chosen, summary=None if reports else NOT_NEEDED)
    lifecycle.propose(store, stage.goal_id, delivery_of(parse_plan(winner["plan"]), spec["spec"]))
