"""Writes a run as readable files in its project. They are made from the journal, and nothing reads them back."""

import json
import re
import shutil
from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.reports.markdown import as_markdown
from banyan_desktop.app.reports.report import read_report
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.records import GoalPhase
from banyan_desktop.store.private_files import write_private
from banyan_desktop.workspace.git.user_repository import require_folder

FOLDER = Path(".banyan", "runs")


def export_run(banyan: Banyan, goal_id: str) -> Path:
    """Exports a run, in place of any earlier export of it."""
    view = banyan.views.goal(goal_id)
    if view.goal.is_conversation:
        raise InputError("This is a conversation. Export it with “banyan conversation export”.")
    require_folder(view.goal.folder)
    folder = view.goal.folder / FOLDER / goal_id
    if folder.resolve() != folder:
        raise InputError(f"{folder} is behind a link, and Banyan writes only inside the project.")
    files = _files(banyan, view)
    if not folder.parent.exists():
        folder.parent.mkdir(parents=True)
        # Otherwise each export would count as an edit of the project, and go into later goals and reviews.
        (folder.parent / ".gitignore").write_text("*\n")
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    if (briefs := folder / "briefs").is_symlink():
        briefs.unlink()
    shutil.rmtree(briefs, ignore_errors=True)
    briefs.mkdir(mode=0o700)
    for name, text in files.items():
        (folder / name).unlink(missing_ok=True)
        write_private(folder / name, banyan.secrets.redact(text).strip() + "\n")
    for earlier in folder.glob("screenshot-*.png"):
        earlier.unlink()
    for number, shot in enumerate(banyan.views.detail(goal_id).screenshots, 1):
        if image := banyan.views.image(shot.image_id):
            (folder / f"screenshot-{number}.png").write_bytes(image.content)
    return folder


def _files(banyan: Banyan, view: GoalView) -> dict[str, str]:
    goal = view.goal
    files = {
        "plan.md": _plan(view),
        "asks.md": _asks(banyan, goal.id),
        "findings.md": "# Findings\n\n" + (view.review.markdown() if view.review.reviewers else "No review was run."),
        "report.md": as_markdown(read_report(banyan, goal.id)),
    }
    if goal.phase != GoalPhase.PLANNING and view.work:
        files["plan.json"] = json.dumps(banyan.work.plan_of(goal.id).model_dump(exclude_defaults=True), indent=2)
    for number, (stage, text) in enumerate((brief for brief in view.briefs if brief[1]), 1):
        files[f"briefs/{number:02}-{re.sub(r'[^a-z0-9]+', '-', stage.title.lower())}.md"] = f"# {stage.title}\n\n{text}"
    return files


def _plan(view: GoalView) -> str:
    goal, literal = view.goal, wording.literal
    depths = {goal.id: -1}
    lines = [f"# {literal(goal.title)}", "", goal.text, "", f"Effort: {view.effort}.", ""]
    for task in (one.task for one in view.tasks):
        depth = depths[task.id] = depths[task.parent_id or goal.id] + 1
        contract, margin = task.contract, "  " * depth
        facts = {
            "Objective": contract.objective,
            "After": ", ".join(contract.after),
            "Writes": ", ".join(contract.writes),
            "Checks": "; ".join(contract.checks),
            "Summary": task.summary,
            "Stopped by": task.reason,
        }
        lines.append(f"{margin}- **{literal(task.title)}** ({literal(task.key)}): {wording.task_state(task)}")
        lines += [f"{margin}  {name}: {literal(text)}" for name, text in facts.items() if text]
    return "\n".join(lines)


def _asks(banyan: Banyan, goal_id: str) -> str:
    literal, store = wording.literal, banyan.store
    decided = [
        f"- {literal(one.decision.question)}\n  {literal(one.decision.answer)} ({literal(wording.decider(one))})"
        for one in banyan.views.decisions(goal_id)
    ]
    opened = store.journal.where("goal_id = ? AND kind = 'request.opened' ORDER BY id", goal_id)
    asked = []
    for request in (store.requests.get(event.data["request"]) for event in opened):
        answer = f": {literal(request.answer)}" if request.answer else ""
        asked.append(f"- {literal(request.summary)}\n  {request.state.capitalize()}{answer}")
    parts = {"Decisions": decided, "Requests to you": asked}
    return "# Asks\n\n" + "\n\n".join(f"## {name}\n\n" + ("\n".join(one) or "None.") for name, one in parts.items())
