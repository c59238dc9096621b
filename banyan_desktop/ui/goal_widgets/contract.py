"""A task's contract, as Work and Approvals both show it."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.state.records import Role, Task
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import column, row
from banyan_desktop.ui.widgets.text import Line, Text


def contract_parts(task: Task, titles: Mapping[str, str]) -> list[QWidget]:
    """Returns the widgets of a task's contract. `titles` gives the title of each task by its key."""
    contract = task.contract
    parts: list[QWidget] = [Text(contract.objective, max_lines=40)] if contract.objective else []
    if task.role == Role.ADVISER or task.is_stage:
        what = "A stage, whose agents are chosen by rule." if task.is_stage else "It reads, and changes no file."
        return [*parts, Text(what, tone="dim")]
    leads = task.role in (Role.LEAD, Role.SKETCH, Role.SCOUT)

    def add_term(name: str, *values: QWidget) -> None:
        parts.append(column(Line(name, "small", "dim"), *values, gap=2))

    if task.role == Role.SKETCH:
        parts.append(Text("This is planned in full when its turn comes, from the files as they then are.", tone="dim"))
    if contract.findings:
        add_term("Its tasks are told", Text(contract.findings, max_lines=12))
    if contract.agent:
        add_term("Done by", Text(contract.agent))
    if contract.artifact:
        add_term("Hands back", Text(contract.artifact, max_lines=10))
    if contract.after:
        add_term("Comes after", Text(", ".join(titles[key] for key in contract.after)))
    if contract.reads:
        add_term("Starts from", Text("\n".join(contract.reads), "mono"))
    if contract.writes:
        add_term("May change", Text("\n".join(map(wording.pattern, contract.writes)), "mono"))
    elif not leads:
        add_term("May change", Text("Any file" if task.parent_id == task.goal_id else "Any file that its group may"))
    if contract.protect:
        add_term("May not change", Text("\n".join(map(wording.pattern, contract.protect)), "mono"))
    if contract.changes_dependencies:
        add_term("Dependencies", Text("May install packages from your registries, into its own copy"))
    if contract.budget.by_unit:
        add_term("At most", Text(wording.limits(contract.budget)))
    if contract.checks:
        add_term("Checks", *(Text(f"$ {command}", "mono") for command in contract.checks))
    else:
        add_term("Checks", Text("None of its own", tone="dim" if leads else "needs_you"))
    return parts


def brief_contract(task: Task) -> QWidget:
    """Returns a task in a few lines, with all that approving it would allow."""
    contract = task.contract
    lines: list[QWidget] = [Text(contract.objective, tone="dim", max_lines=12)] if contract.objective else []
    terms = [
        "Planned in full when its turn comes." if task.role == Role.SKETCH else "",
        f"Done by {contract.agent}." if contract.agent else "",
        f"May change {', '.join(map(wording.pattern, contract.writes))}." if contract.writes else "",
        "May change any file." if task.role.writes and not contract.writes and task.parent_id == task.goal_id else "",
        "May install packages from your registries." if contract.changes_dependencies else "",
        "It has no check of its own." if task.role.writes and not contract.checks else "",
    ]
    if any(terms):
        lines.append(Text(" ".join(filter(None, terms)), "small", "dim"))
    lines += [Text(f"$ {command}", "mono") for command in contract.checks]
    glyph = Glyph("tree-structure" if task.role == Role.LEAD else "circle")
    return row(
        0 if task.parent_id == task.goal_id else 20, glyph, column(Text(task.title, "strong"), *lines, gap=2), top=True
    )
