"""The files of an import that gave no memory, by their reason."""

import os
from collections import defaultdict

from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.memory.importing.report import ImportReport
from banyan_desktop.ui.widgets.controls import Dropdown
from banyan_desktop.ui.widgets.layout import arrange
from banyan_desktop.ui.widgets.lists import Row, RowList
from banyan_desktop.ui.widgets.text import Text


def list_reasons(report: ImportReport) -> dict[str, str]:
    """Returns why each file was not read. Faults come before files of kinds that Banyan does not know."""
    errors = {one.source: one.message for one in report.errors}
    return errors | {one.source: one.reason for one in report.unread if one.source not in errors}


class UnreadFiles(QFrame):
    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__()
        top = os.path.commonpath([os.path.dirname(os.path.abspath(path)) for path in reasons])
        rows: dict[str, list[Row]] = defaultdict(list)
        for path, reason in reasons.items():
            row = Row(path, path.removeprefix(top).lstrip("/\\"), state=path, detail=reason)
            rows[""].append(row)
            rows[reason].append(row)
        labels = {reason: f"{reason[:90] or 'Any reason'} ({len(its):,})" for reason, its in rows.items()}
        which, files = Dropdown("Reason", labels), RowList("Files that were not read")
        chosen = Text(tone="dim", max_lines=4)
        files.setMinimumHeight(320)
        files.fill(rows[""])
        which.currentIndexChanged.connect(lambda: files.fill(rows[which.value]))
        files.chosen.connect(lambda path: chosen.setText(f"{path}\n{reasons.get(path, '')}"))
        arrange(QVBoxLayout(self), [which, files, chosen])
