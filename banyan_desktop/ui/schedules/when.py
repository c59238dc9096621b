"""Picks when a schedule runs, in ordinary words, and shows the next three times."""

import calendar
import re
import time

from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.app.schedules.timing import Cron
from banyan_desktop.app.schedules.wording import describe_time
from banyan_desktop.errors import InputError
from banyan_desktop.ui.widgets.controls import Dropdown, Field, labelled
from banyan_desktop.ui.widgets.layout import arrange, row
from banyan_desktop.ui.widgets.text import Text, restyle

_HOURLY, _CUSTOM = "0 * * * *", "custom"
# By the last three fields of the expression.
_DAYS = {
    "* * *": "Every day",
    "* * 1-5": "Every weekday",
    **{f"* * {(number + 1) % 7}": f"Every {name}" for number, name in enumerate(calendar.day_name)},
    "1 * *": "On the first of each month",
}


class WhenPicker(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._days = Dropdown("When", _DAYS | {_HOURLY: "Every hour", _CUSTOM: "By a cron expression"})
        self._time, self._typed = (
            Field("At", "02:00", "Such as 02:00 or 7 pm"),
            Field("Cron expression", "0 */6 * * *", face="mono"),
        )
        self._at, self._custom, self._next = labelled(self._time), labelled(self._typed), Text(face="small")
        arrange(QVBoxLayout(self), [row(labelled(self._days), self._at, self._custom), self._next], gap=4)
        for changed in (self._days.currentIndexChanged, self._time.textChanged, self._typed.textChanged):
            changed.connect(self._show_next)
        self._show_next()

    def read(self) -> str:
        if self._days.value in (_HOURLY, _CUSTOM):
            return self._typed.text() if self._days.value == _CUSTOM else _HOURLY
        found = re.fullmatch(r"(\d\d?)(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m\.?)?", self._time.text().strip().lower())
        if not found or int(found[1]) > (12 if found[3] else 23):
            raise InputError(f"“{self._time.text()}” is not a time of day. Write it like 02:00 or 7 pm.")
        hour = int(found[1]) % 12 + (12 if found[3] == "p" else 0) if found[3] else int(found[1])
        return f"{int(found[2] or 0)} {hour} {self._days.value}"

    def present(self, expression: str) -> None:
        minute, hour, days = expression.split(" ", 2)
        is_plain = minute.isdigit() and hour.isdigit() and days in _DAYS
        self._typed.setText(expression)
        if is_plain:
            self._time.setText(f"{int(hour):02}:{int(minute):02}")
        self._days.choose(days if is_plain else expression if expression == _HOURLY else _CUSTOM)

    def _show_next(self) -> None:
        self._at.setVisible(self._days.value in _DAYS)
        self._custom.setVisible(self._days.value == _CUSTOM)
        try:
            upcoming = Cron.parse(self.read()).list_next(time.time(), 3)
            text, tone = f"Next: {'; '.join(map(describe_time, upcoming))}", "dim"
        except InputError as error:
            text, tone = str(error), "failed"
        self._next.setText(text)
        restyle(self._next, "tone", tone)
