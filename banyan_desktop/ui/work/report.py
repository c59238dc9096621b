"""A goal's report, to read or to save, and its findings."""

import json

from PySide6.QtWidgets import QFileDialog, QWidget

from banyan_desktop.app.reports.markdown import as_markdown
from banyan_desktop.app.reports.report import read_report
from banyan_desktop.app.views.reviews import ReviewSummary
from banyan_desktop.store.private_files import write_private
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.dialogs import Form, choose_paths, show_dialog
from banyan_desktop.ui.widgets.layout import row
from banyan_desktop.ui.widgets.markdown import Markdown


async def show_report(session: WindowSession, parent: QWidget, goal_id: str) -> None:
    report = await session.call(read_report, session.banyan, goal_id)
    markdown = as_markdown(report)

    async def save(name: str, text: str) -> None:
        for path in await choose_paths(form, "Save the report", QFileDialog.FileMode.AnyFile, save_as=name):
            await session.call(write_private, path, text + "\n")
            session.notify(f"Saved {path.name}.")

    buttons = row(
        Button("Save as Markdown…", lambda: session.spawn(save("report.md", markdown)), "export"),
        Button(
            "Save as JSON…",
            lambda: session.spawn(save("report.json", json.dumps(report.as_json(), indent=2))),
            "export",
        ),
        None,
    )
    form = Form(parent, "Report", "Close", buttons, Markdown(markdown), height=760, width=820, cancel_label="")
    await form.run()


def show_findings(session: WindowSession, parent: QWidget, review: ReviewSummary) -> None:
    session.spawn(show_dialog(parent, review.headline, Markdown(review.markdown()), height=560, width=820))
