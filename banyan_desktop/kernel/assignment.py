"""What a worker is told of its task. Contracts and summaries cross between agents; transcripts do not."""

from collections.abc import Sequence

from banyan_desktop.kernel import envelopes
from banyan_desktop.kernel.records import Replanning, Role, Task
from banyan_desktop.kernel.run import Run
from banyan_desktop.kernel.worker import Assignment, Lead
from banyan_desktop.settings.connections import Tier


def assignment_of(run: Run, lineage: Sequence[Task], files: Sequence[str]) -> Assignment:
    ledger, goal, (*above, task) = run.ledger, run.goal(), lineage
    contract, envelope = task.contract, envelopes.in_force(lineage)
    needed = {other.id: other for one in lineage if one.contract.after for other in ledger.prerequisites(one)}
    if task.role == Role.SKETCH:
        needed |= {one.id: one for one in ledger.tasks("parent_id = ? AND state = 'done'", task.id)}
    # Planning gets the best tier that is allowed. Other work gets the heavy one only if its own budget says so.
    wanted = "heavy" if task.role in (Role.LEAD, Role.SKETCH, Role.ASSISTANT) else contract.budget.get("tier", "fast")
    tier: Tier = "heavy" if wanted == envelope.get("tier", "heavy") == "heavy" else "fast"
    leads = [one for one in reversed(above) if one.role == Role.LEAD and goal.supervised and run.can_lead]
    return Assignment(
        task_id=task.id,
        goal=goal.text,
        title=task.title,
        objective=contract.objective or task.title,
        artifact=contract.artifact,
        scope=ledger.scope(task),
        checks=contract.checks,
        changes_dependencies=contract.changes_dependencies,
        envelope=envelope,
        model=task.model,
        tier=tier,
        ancestors=[lead.contract.objective or lead.title for lead in above[1:]],
        leads=[Lead(lead.id, lead.title, lead.contract.objective) for lead in leads],
        dependencies=[(other.title, other.summary or "") for other in needed.values()],
        setback=task.reason,
        files=files,
        plans_goal=task.is_root and task.role == Role.LEAD,
        is_part=task.role == Role.SKETCH,
        must_split=task.replanning == Replanning.SPLIT,
        in_background=task.sponsor_id is not None,
        converses=task.role == Role.ASSISTANT,
    )
