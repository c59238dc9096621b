"""The form that changes a goal's caps."""

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.budget.budgets import Cap, caps_of
from banyan_desktop.kernel.state.records import Task
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Field, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.text import Text

_UNITS = {
    "tokens": ("Tokens", "Such as 500k or 2M"),
    "usd": ("Dollars", "No cap"),
    "seconds": ("Time at work, over all agents", "No cap"),
}


async def change_caps(session: WindowSession, parent: QWidget, task: Task) -> None:
    caps = {cap.unit: cap for cap in caps_of(task)}
    fields = {
        unit: Field(name, _typed(caps[unit]) if unit in caps else "", hint) for unit, (name, hint) in _UNITS.items()
    }

    async def save() -> None:
        typed = {unit: field.text() for unit, field in fields.items()}
        await session.change(session.banyan.spending.set_caps, task.id, typed)
        session.kernel.drive(task.goal_id)

    parts = [labelled(field, wording.against(caps[unit]) if unit in caps else "") for unit, field in fields.items()]
    advice = Text("At a cap the goal waits for you, and loses nothing. Planning counts too.", tone="dim")
    await Form(parent, "The goal's caps", "Save", advice, *parts).run(save)


def _typed(cap: Cap) -> str:
    units = {" h": 3600, " min": 60, " s": 1} if cap.unit == "seconds" else {}
    name = next((name for name, size in units.items() if not cap.limit % size), "")
    return f"{cap.limit / units.get(name, 1):,.15g}{name}"
