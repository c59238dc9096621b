"""The form that adds or changes a schedule."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from banyan_desktop.app.goals.spending import read_caps
from banyan_desktop.app.schedules.records import Schedule
from banyan_desktop.app.schedules.service import RUNS_IN_A_MONTH, ScheduleDraft
from banyan_desktop.app.schedules.wording import Starter
from banyan_desktop.app.setup.connections import ChosenConnection
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.goals.plan import Plan, read_plan
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.settings.config import Autonomy
from banyan_desktop.text import plural
from banyan_desktop.ui.schedules.when import WhenPicker
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Area, Button, Dropdown, Field, check_box, labelled
from banyan_desktop.ui.widgets.dialogs import Form, choose_paths
from banyan_desktop.ui.widgets.layout import column, row
from banyan_desktop.ui.widgets.text import Text

_CAPS = {"tokens": "Tokens", "usd": "Dollars"}


class ScheduleForm:
    def __init__(self, session: WindowSession, parent: QWidget, folder: Path) -> None:
        self._session, self._parent, self._folder = session, parent, folder
        self._name, self._goal, self._when = Field("Name"), Area("Goal", lines=3), WhenPicker()
        self._plan: Plan | None = None
        self._plan_text = Text(tone="dim", max_lines=8)
        self._plan_text.hide()
        self._from_file = Button("Use a plan file instead…", lambda: session.spawn(self._toggle_plan()), look="link")
        self._model, self._machine = Dropdown("Model"), Dropdown("Where its commands run")
        self._autonomy = Dropdown("What needs my approval", {str(key): text for key, text in wording.AUTONOMY.items()})
        self._approves = check_box("Even so, approve its plans for me, and let them install from my registries", True)
        self._publishes = check_box("Push verified work to its branch, and open a pull request with gh, glab or tea")
        self._run = {unit: Field(f"{name} a run") for unit, name in _CAPS.items()}
        self._month = {
            unit: Field(f"{name} a month", hint=f"{RUNS_IN_A_MONTH} × a run") for unit, name in _CAPS.items()
        }

    async def add(self, starter: Starter | None) -> str:
        """Returns the new schedule's id, or nothing if the person gave up."""
        if starter:
            self._name.setText(starter.title)
            self._goal.setPlainText(starter.goal)
            self._when.present(starter.cron)
        return await self._run_form(None)

    async def change(self, schedule: Schedule) -> str:
        self._name.setText(schedule.name)
        self._goal.setPlainText(schedule.goal)
        self._when.present(schedule.cron.expression)
        self._show_plan(Plan.model_validate_json(schedule.plan) if schedule.plan else None)
        self._approves.setChecked(schedule.terms.approves_plans)
        self._publishes.setChecked(schedule.remote is not None)
        for fields, cap in ((self._run, schedule.run_cap), (self._month, schedule.month_cap)):
            for unit, limit in cap.by_unit.items():
                fields[unit].setText(f"{limit:,.15g}")
        return await self._run_form(schedule)

    async def _run_form(self, old: Schedule | None) -> str:
        session, banyan, saved = self._session, self._session.banyan, list[Schedule]()
        usual, others, settings = await session.call(
            lambda: (
                banyan.connections.choose(),
                banyan.connections.saved(),
                banyan.effective_settings(None, self._folder),
            )
        )
        offered = {usual.saved_as: usual} | {
            name: ChosenConnection(name, connection) for name, connection in others.items()
        }
        self._model.offer({name: f"{chosen.name}: {chosen.models[0]}" for name, chosen in offered.items()})
        self._model.choose(old.terms.connection if old else usual.saved_as)
        # One that has been removed stays chosen, so that saving never moves the work by itself.
        pinned = (old and old.terms.machine) or ""
        machines = {name: f"Only on {name}" for name in (*settings.machines, pinned) if name}
        self._machine.offer({"": "Here, and on the project's machines"} | machines)
        self._machine.choose(pinned)
        for unit, limit in {"tokens": settings.limits.goal_tokens, "usd": settings.limits.goal_usd}.items():
            self._run[unit].setPlaceholderText(f"{limit:,.15g}" if limit else "No cap")
        self._autonomy.choose(str(old.terms.autonomy if old else settings.autonomy))

        async def save() -> None:
            draft = ScheduleDraft(
                self._name.text(),
                self._when.read(),
                self._plan or self._goal.value,
                offered[self._model.value],
                Autonomy(self._autonomy.value),
                old.terms.model if old and old.terms.connection == self._model.value else "",
                self._approves.isChecked(),
                _read_caps(self._run),
                _read_caps(self._month),
                ((old and old.remote) or "") if self._publishes.isChecked() else None,
                self._machine.value or None,
            )
            saved.append(
                await session.change(banyan.schedules.save, self._folder, draft, replacing=old.id if old else "")
            )

        parts = [
            labelled(self._name),
            column(labelled(self._goal), self._plan_text, row(self._from_file, None), gap=4),
            self._when,
            row(*map(labelled, (*self._run.values(), *self._month.values()))),
            row(labelled(self._model), *([labelled(self._machine)] if machines else [])),
            labelled(
                self._autonomy,
                "It also keeps the rules, sandbox access and machines that the project has now, and no more.",
            ),
            column(self._approves, self._publishes),
        ]
        title = f"{'Change a schedule' if old else 'A new schedule'} for {self._folder.name}"
        await Form(self._parent, title, "Save", *parts, width=680, height=660).run(save)
        return saved[0].id if saved else ""

    async def _toggle_plan(self) -> None:
        if self._plan:
            self._show_plan(None)
            return
        mode = QFileDialog.FileMode.ExistingFile
        for path in await choose_paths(self._goal, "Choose a plan", mode, "Plans (*.json)"):
            self._show_plan(await self._session.call(read_plan, path))

    def _show_plan(self, plan: Plan | None) -> None:
        self._plan = plan
        self._goal.setEnabled(plan is None)
        self._approves.setVisible(plan is None)
        self._plan_text.setVisible(plan is not None)
        self._from_file.relabel("Plan each run from the goal instead" if plan else "Use a plan file instead…")
        if plan:
            tasks = [task for task, _, _ in plan.walk()]
            checks = dict.fromkeys([*plan.checks, *(check for task in tasks for check in task.checks)])
            approved = f"Saving approves its {plural(len(tasks), 'task')} and these checks for every run:"
            self._goal.setPlainText(plan.goal)
            self._plan_text.setText("\n".join([approved, *(f"$ {check}" for check in checks)]))


def _read_caps(fields: dict[str, Field]) -> Limits:
    return read_caps(**{unit: field.text().strip() or None for unit, field in fields.items()})
