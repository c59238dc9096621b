"""The form that pins a goal to one machine."""

from PySide6.QtWidgets import QWidget

from banyan_desktop.kernel.state.records import Goal
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import radio
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import column
from banyan_desktop.ui.widgets.text import Text


async def choose_machine(session: WindowSession, parent: QWidget, goal: Goal) -> None:
    from banyan_desktop.app.setup.machines import HERE

    machines = session.banyan.machines
    names = await session.call(machines.list_names)
    buttons = {HERE: radio("This computer, and the machines that the project may use")}
    buttons |= {name: radio(f"Only on {name}") for name in names}
    advice = (
        "Choosing a machine sends the goal's files to it." if names else "Add a machine in Settings, under Machines."
    )
    form = Form(parent, "Where its commands run", "Save", column(*buttons.values()), Text(advice, tone="dim"))
    buttons.get(goal.machine or HERE, buttons[HERE]).setChecked(True)

    async def save() -> None:
        chosen = next(name for name, button in buttons.items() if button.isChecked())
        await session.change(lambda: machines.pin(goal.id, chosen))

    await form.run(save)
