"""Remakes docs/images from the running product. Usage: .venv/bin/python packaging/screenshots.py

It needs the embedded model and the search model, and takes a few minutes: the model really does the work shown.
"""

import asyncio
import json
import os
import tempfile
from pathlib import Path
from typing import cast

import qasync
from PySide6.QtWidgets import QApplication, QLineEdit

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.state.records import GoalState
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.records import Draft
from banyan_desktop.ui.desktop.application import build_window
from banyan_desktop.ui.shell.frame import MainWindow
from banyan_desktop.ui.shell.window import Window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
NOTES = {
    "Money is Decimal": "Amounts are Decimal, never float. Round only when formatting the report.",
    "Totals by category": "totals_by_category returns a plain dict of each category's total amount of expenses.",
    "The bank's export": "The bank exports expenses as CSV on the first of each month. Refunds are negative amounts.",
    "Running the tests": "Run python3 -m unittest from the project's folder. The tests need no network.",
    "Currencies": "Everything is in euros. Convert foreign payments before they go into expenses.csv.",
    "Cash": "Cash payments are entered by hand every Friday, from the receipts.",
}


def plan(fix: str) -> dict[str, object]:
    count = "from spending.expenses import count_expenses as count; assert count([1, 2]) == 2"
    code = [
        {
            "id": "totals",
            "title": "Add up each category",
            "objective": fix,
            "writes": ["/spending/report.py"],
            "checks": ["python3 -m unittest"],
        },
        {
            "id": "count",
            "title": "Count the expenses",
            "objective": "Add a function count_expenses(expenses) that returns how many there are.",
            "writes": ["/spending/expenses.py"],
            "checks": [f"python3 -c '{count}'"],
        },
    ]
    readme = {
        "id": "readme",
        "title": "Name the currency",
        "objective": "Add this sentence to the README: All amounts are in euros.",
        "writes": ["/README.md"],
        "checks": ["grep -q euros README.md"],
    }
    return {
        "goal": "Get the spending report right: add up each category, count the expenses and name the currency.",
        "checks": ["python3 -m unittest"],
        "tasks": [{"id": "code", "title": "The report", "tasks": code}, readme],
    }


async def shoot(window: Window, name: str) -> None:
    await asyncio.sleep(3)
    window.frame.grab().save(str(IMAGES / f"{name}.png"))


async def main() -> None:
    banyan = Banyan()
    banyan.settings.change(lambda settings: setattr(settings, "theme", "forest"))
    banyan.connections.use("embedded")
    folder, fix = banyan.work.copy_sample(banyan.home.parent / "spending")
    for title, content in NOTES.items():
        banyan.memory.add(Draft(content=content, title=title, namespace=project_namespace(folder)))
    (path := banyan.home.parent / "plan.json").write_text(json.dumps(plan(fix)))
    goal_id = banyan.work.load_plan(folder, path)
    frame = MainWindow(banyan.home)
    frame.resize(1440, 820)
    frame.show()
    window = build_window(banyan, frame, str(folder))
    try:
        await asyncio.sleep(3)
        window.commands["approve_plan"].trigger()
        while not (goal := banyan.store.goal(goal_id)).state.ended:
            await asyncio.sleep(1)
        if goal.state != GoalState.DONE:
            raise SystemExit(f"The model did not manage it this time: {goal.reason}")
        await shoot(window, "work")
        window.session.go("approvals")
        await shoot(window, "approvals")
        window.session.configure(lambda settings: setattr(settings, "theme", "daylight"))
        window.session.go("memory")
        await asyncio.sleep(1)
        cast(QLineEdit, frame.focusWidget()).setText("how are amounts of money stored")
        await shoot(window, "memory")
    finally:
        await window.shut_down()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(BANYAN_HOME=f"{scratch}/data", QT_QPA_PLATFORM="offscreen")
        with qasync.QEventLoop(QApplication(["screenshots", "-style", "Fusion"])) as loop:
            loop.run_until_complete(main())
