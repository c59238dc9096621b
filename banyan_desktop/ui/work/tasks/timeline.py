"""What each worker did, as bars. Dragging along it, or the arrow keys, choose a moment to look back at."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QSlider

from banyan_desktop.app.views.timeline import Timeline, WorkerSpan
from banyan_desktop.kernel.state.records import TaskState
from banyan_desktop.ui.style.theme import SMALL, Tone, colour, scaled
from banyan_desktop.ui.widgets.lists import draw_text

_TONES: dict[TaskState, Tone] = {
    TaskState.DONE: "accent",
    TaskState.FAILED: "failed",
    TaskState.BLOCKED: "needs_you",
    TaskState.RUNNING: "running",
}
_MAX_NAMED = 5
_SHORTEST_SECONDS = 0.001
# About one for each pixel.
_RESOLUTION = 600


def merge_spans(timeline: Timeline, now: float) -> list[WorkerSpan]:
    """Returns the bars to draw. Neighbours too short to tell apart are merged, so that a huge goal draws quickly."""
    going = [WorkerSpan(worker, start, now, TaskState.RUNNING) for worker, start in timeline.open.values()]
    bars: dict[tuple[int, TaskState, int], WorkerSpan] = {}
    for span in (*timeline.spans, *going):
        key = (span.worker, span.outcome, int(_RESOLUTION * span.start / (now or 1)))
        bars[key] = WorkerSpan(span.worker, bars.get(key, span).start, span.end, span.outcome)
    return list(bars.values())


class TimelineBar(QSlider):
    """Its value counts changes of the tree, and its maximum is the present."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Timeline")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setRange(0, 0)
        self._timeline, self._now, self._workers = Timeline(), _SHORTEST_SECONDS, 1
        self._bars: list[WorkerSpan] = []
        # The moment under the mouse, so that the line follows it between two changes.
        self._pointed = 0.0

    @property
    def selected_event(self) -> int | None:
        """The event, or None for the present."""
        return self._timeline.marks[self.value()][1] if self.value() < self.maximum() else None

    def present(self, timeline: Timeline, bars: list[WorkerSpan], now: float) -> None:
        live = self.selected_event is None
        self._timeline, self._bars, self._now = timeline, bars, max(now, _SHORTEST_SECONDS)
        self._workers = max((bar.worker for bar in bars), default=1)
        self.blockSignals(True)
        self.setMaximum(len(timeline.marks))
        if live:
            self.go_live()
        self.blockSignals(False)
        self.updateGeometry()
        self.update()

    def go_live(self) -> None:
        self.setValue(self.maximum())

    def sizeHint(self) -> QSize:
        return QSize(200, min(self._workers, _MAX_NAMED) * (self.fontMetrics().height() + 6))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._left) / (self.width() - self._left - 2)
        self._pointed = max(share, 0) * self._now
        self.setValue(self.maximum() if share >= 1 else self._timeline.mark_at(self._pointed))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        lane, scale = self.height() / self._workers, (self.width() - self._left - 2) / self._now
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font, named = scaled(self.font(), SMALL), self._workers <= _MAX_NAMED
            for number in range(self._workers if named else 1):
                place = QRect(0, round(number * lane), self._left, round(lane) if named else self.height())
                draw_text(painter, place, f"agent {number + 1}" if named else f"{self._workers} agents", font, "dim")
            painter.setPen(Qt.PenStyle.NoPen)
            thickness = min(10, lane * 0.75)
            for bar in self._bars:
                top, width = (bar.worker - 0.5) * lane - thickness / 2, max((bar.end - bar.start) * scale - 2, 2)
                painter.setBrush(colour(_TONES.get(bar.outcome, "dim")))
                painter.drawRoundedRect(QRectF(self._left + bar.start * scale, top, width, thickness), 3, 3)
            if self.selected_event or self.hasFocus():
                moment = self._timeline.marks[self.value()][0] if self.selected_event else self._now
                if self.selected_event and self._timeline.mark_at(self._pointed) == self.value():
                    moment = self._pointed
                painter.fillRect(QRectF(self._left + moment * scale, 0, 2, self.height()), colour("text"))

    @property
    def _left(self) -> int:
        return self.fontMetrics().horizontalAdvance("00 agents")
