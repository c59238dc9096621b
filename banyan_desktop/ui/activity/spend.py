"""Charts of what was spent by day, goal and model, and of the disk that goals take."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.goals.spending import SpendRow
from banyan_desktop.app.views import wording
from banyan_desktop.kernel.budget.budgets import amount
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import SMALL, colour, scaled
from banyan_desktop.ui.widgets.bars import ProgressBar
from banyan_desktop.ui.widgets.controls import Button, Pills
from banyan_desktop.ui.widgets.layout import Sheet, Slot, card, column, row, section
from banyan_desktop.ui.widgets.text import Line, Text, tooltip

_DAYS = 30
_MAX_BARS = 8


@dataclass(frozen=True)
class _Bar:
    label: str
    size: float
    words: str


class _Columns(QWidget):
    def __init__(self, bars: Sequence[_Bar]) -> None:
        super().__init__()
        self._bars = bars
        self.setAccessibleName("Spend by day")
        self.setAccessibleDescription("; ".join(f"{bar.label}: {bar.words}" for bar in bars if bar.size))
        self.setFixedHeight(10 * self.fontMetrics().height())
        self.setMouseTracking(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        bar = self._bars[min(max(int(event.position().x() * len(self._bars) / self.width()), 0), len(self._bars) - 1)]
        self.setToolTip(tooltip(f"{bar.label}: {bar.words}"))

    def paintEvent(self, event: QPaintEvent) -> None:
        line, highest = self.fontMetrics().height(), max(self._bars, key=lambda bar: bar.size)
        floor, slot = self.height() - line - 4, self.width() / len(self._bars)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, bar in enumerate(self._bars):
                height = max((floor - line - 4) * bar.size / (highest.size or 1), 2)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("accent" if bar.size else "line"))
                painter.drawRoundedRect(QRectF(place * slot + 2, floor - height, slot - 4, height), 3, 3)
            painter.setFont(scaled(self.font(), SMALL))
            painter.setPen(colour("dim"))
            painter.drawText(
                QRect(0, 0, self.width(), line), f"Most: {highest.words}, on {highest.label}" if highest.size else ""
            )
            below = QRect(0, floor + 4, self.width(), line)
            painter.drawText(below, Qt.AlignmentFlag.AlignLeft, self._bars[0].label)
            painter.drawText(below, Qt.AlignmentFlag.AlignRight, self._bars[-1].label)


class SpendView(Sheet):
    def __init__(self, session: WindowSession) -> None:
        unit, today, charts = Pills({"tokens": "Tokens", "usd": "Dollars"}), Line(tone="dim"), Slot(gap=12)
        super().__init__(row(unit, 8, today), charts, gap=12)
        self._session, self._unit, self._today, self._charts = session, unit, today, charts
        Refresh(session, self, self._load, session.work_changed, session.settings_changed, unit.chosen)

    async def _load(self) -> None:
        spending = self._session.banyan.spending
        days, goals, models, caps = await self._session.call(
            lambda: (
                spending.by("day", _DAYS),
                spending.by("goal", _DAYS),
                spending.by("model", _DAYS),
                spending.today(),
            )
        )
        self._today.setText(f"Today: {', '.join(map(wording.against, caps))}")
        if not self._charts.has_changed(days, goals, self._unit.value):
            return
        known = {one.key: self._bar(one) for one in days}
        columns = []
        for day in (date.today() - timedelta(days=back) for back in reversed(range(_DAYS))):
            bar = known.get(day.isoformat(), _Bar("", 0, "nothing"))
            columns.append(_Bar(wording.day(datetime(day.year, day.month, day.day)), bar.size, bar.words))
        by_goal, by_model = (
            _ranking_card(name, [*map(self._bar, spent)]) for name, spent in (("By goal", goals), ("By model", models))
        )
        self._charts.fill(
            [card(section(f"The last {_DAYS} days"), _Columns(columns)), row(by_goal, by_model, gap=12, top=True)]
        )

    def _bar(self, spent: SpendRow) -> _Bar:
        mark = wording.ESTIMATED if spent.usage.estimated_tokens else ""
        if self._unit.value == "tokens":
            return _Bar(spent.label, spent.tokens, f"{wording.tokens(spent.tokens)} tokens{mark}")
        usd = spent.usage.usd
        return _Bar(spent.label, usd or 0, "no known price" if usd is None else amount("usd", usd) + mark)


class DiskView(Sheet):
    def __init__(self, session: WindowSession) -> None:
        chart, clean = Slot(), Button("Clean up now", lambda: session.spawn(self._clean()), "trash")
        advice = (
            "Worktrees are kept for a week after their last use, so that the project's next goal starts quickly. "
            "Cleaning up removes those that are idle now. No result is lost, and every goal can still resume."
        )
        super().__init__(chart, Text(advice, tone="dim"), row(clean, None), gap=12)
        self._session, self._chart = session, chart
        chart.fill([Text("Measuring…", tone="dim")])
        self._refresh = Refresh(session, self, self._load, session.navigated)

    async def _load(self) -> None:
        used = vars(await self._session.call(self._session.banyan.work.disk_use))
        bars = [_Bar(wording.DISK[kind], size, wording.size(size)) for kind, size in used.items()]
        self._chart.fill([_ranking_card("All projects", bars)])

    async def _clean(self) -> None:
        await self._session.call(lambda: self._session.banyan.work.clean(unused_for=0))
        self._refresh.request()


def _ranking_card(title: str, bars: list[_Bar]) -> QWidget:
    bars = sorted(bars, key=lambda bar: -bar.size)
    parts: list[QWidget] = [] if bars else [Text("Nothing has been spent.", tone="dim")]
    for bar in bars[:_MAX_BARS]:
        meter = ProgressBar(f"{bar.label}: {bar.words}")
        meter.show_share(round(1000 * bar.size / (bars[0].size or 1)), 1000)
        parts.append(column(row(Line(bar.label), Line(bar.words, "small", "dim", fixed=True)), meter, gap=4))
    if len(bars) > _MAX_BARS:
        parts.append(Text(f"And {len(bars) - _MAX_BARS:,} more, in “banyan spend”.", tone="dim"))
    return card(section(title), *parts, gap=12)
