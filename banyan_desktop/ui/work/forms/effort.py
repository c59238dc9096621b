"""The form that changes a goal's effort, and the actions that begin a goal with stages."""

from PySide6.QtWidgets import QButtonGroup, QWidget

from banyan_desktop.app.goals.recipes import STAYS_LIGHT
from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import GoalView
from banyan_desktop.kernel.state.records import Recipe
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Area, labelled, radio
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import column, row
from banyan_desktop.ui.widgets.text import Text

_ASKED = {
    Recipe.DEEP: ("A goal at deep effort", "The goal", "It is researched, and you approve the best of three plans."),
    Recipe.DEBUG: (
        "Debug by hypotheses",
        "What goes wrong",
        "Causes are tested side by side, and you approve the fix.",
    ),
}


async def change_effort(session: WindowSession, parent: QWidget, view: GoalView) -> None:
    banyan, goal = session.banyan, view.goal
    costs = await session.call(banyan.views.estimates, goal)
    buttons = {effort: radio(effort.capitalize()) for effort in costs}
    parts = []
    for effort, button in buttons.items():
        about = Text(f"{wording.EFFORTS[effort]} {wording.estimate(costs[effort]).capitalize()}.", tone="dim")
        parts.append(column(button, row(24, about, gap=0), gap=0))
    form = Form(parent, "The goal's effort", "Save", *parts)
    group = QButtonGroup(form)
    for button in buttons.values():
        group.addButton(button)
    buttons[view.effort].setChecked(True)
    buttons[view.effort].setFocus()

    async def save() -> None:
        effort = next(effort for effort, button in buttons.items() if button.isChecked())
        await session.change(
            lambda: banyan.recipes.set_effort(goal.id, effort, banyan.choose_model_for(goal.id, None, None))
        )

    await form.run(save)


async def begin(session: WindowSession, parent: QWidget, recipe: Recipe, text: str) -> None:
    """Starts a recipe's goal. An open conversation pays for it, and hears how it ends."""
    if text or recipe not in _ASKED:
        await _begin(session, recipe, text)
        return
    title, name, advice = _ASKED[recipe]
    field = Area(name, lines=4)
    form = Form(parent, title, "Start", labelled(field, advice))
    session.spawn(form.run(lambda: _begin(session, recipe, field.value)))


async def _begin(session: WindowSession, recipe: Recipe, text: str) -> None:
    banyan, project, shown = session.banyan, session.project, session.goal_id
    assert project

    def state() -> tuple[str, bool]:
        conversation_id, tree_id = banyan.conversations.around(shown)
        title, about = text, tuple[str, ...]()
        if recipe == Recipe.REVIEW:
            own = tree_id if banyan.recipes.is_waiting(tree_id) else "" if tree_id else conversation_id
            if (subject := banyan.recipes.subject(project, text, "", "" if text else own)) is None:
                return "", False
            title, about = subject.title, subject.diff_range
        chosen = banyan.choose_model_for(shown, None, None)
        goal_id = banyan.recipes.begin(project, title, recipe, chosen, about=about, conversation_id=conversation_id)
        return goal_id, chosen.connection.compact

    goal_id, stays_light = await session.change(state)
    if not goal_id:
        session.notify("There are no changes to review.")
        return
    session.focus(project, goal_id)
    session.kernel.drive(goal_id)
    if stays_light:
        session.notify(STAYS_LIGHT)
