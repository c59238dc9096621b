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
    # Machines take the lanes below the agents'.
    first = max((span.worker for span in (*timeline.spans, *going)), default=1) + 1
    commands = [
        WorkerSpan(lane, start, end, TaskState.READY)
        for lane, spans in enumerate(timeline.machines.values(), first)
        for start, end in spans
    ]
    bars: dict[tuple[int, TaskState, int], WorkerSpan] = {}
    for span in (*timeline.spans, *going, *commands):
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
        """Returns the event, or None for the present."""
        return self._timeline.marks[self.value()][1] if self.value() < self.maximum() else None

    def present(self, timeline: Timeline, bars: list[WorkerSpan], now: float) -> None:
        live = self.selected_event is None
        self._timeline, self._bars, self._now = timeline, bars, max(now, _SHORTEST_SECONDS)
        self._workers = max((bar.worker for bar in bars), default=1) - len(timeline.machines)
        self.setAccessibleDescription(f"Machines: {', '.join(timeline.machines)}" if timeline.machines else "")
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
        return QSize(200, self._count_rows() * (self.fontMetrics().height() + 6))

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
        scale = (self.width() - self._left - 2) / self._now
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            agents = [f"agent {number + 1}" for number in range(self._workers)]
            lanes = self._name_lanes(painter, agents, "agents", 0)
            lanes += self._name_lanes(painter, list(self._timeline.machines), "machines", min(len(agents), _MAX_NAMED))
            painter.setPen(Qt.PenStyle.NoPen)
            for bar in self._bars:
                middle, thickness = lanes[bar.worker - 1]
                top, width = middle - thickness / 2, max((bar.end - bar.start) * scale - 2, 2)
                painter.setBrush(colour(_TONES.get(bar.outcome, "dim")))
                painter.drawRoundedRect(QRectF(self._left + bar.start * scale, top, width, thickness), 3, 3)
            if self.selected_event or self.hasFocus():
                moment = self._timeline.marks[self.value()][0] if self.selected_event else self._now
                if self.selected_event and self._timeline.mark_at(self._pointed) == self.value():
                    moment = self._pointed
                painter.fillRect(QRectF(self._left + moment * scale, 0, 2, self.height()), colour("text"))

    def _name_lanes(self, painter: QPainter, names: list[str], many: str, first_row: int) -> list[tuple[float, float]]:
        """Draws the names of a group of lanes, and returns each lane's middle and the thickness of its bars."""
        row = self.height() / self._count_rows()
        top, height = first_row * row, min(len(names), _MAX_NAMED) * row
        labels = names if len(names) <= _MAX_NAMED else [f"{len(names)} {many}"]
        for number, label in enumerate(labels):
            place = QRect(0, round(top + number * row), self._left - 4, round(height / len(labels)))
            draw_text(painter, place, label, scaled(self.font(), SMALL), "dim")
        lane = height / (len(names) or 1)
        return [(top + (number + 0.5) * lane, min(10, lane * 0.75)) for number in range(len(names))]

    def _count_rows(self) -> int:
        return min(self._workers, _MAX_NAMED) + min(len(self._timeline.machines), _MAX_NAMED)

    @property
    def _left(self) -> int:
        return self.fontMetrics().horizontalAdvance("00 machines" if self._timeline.machines else "00 agents")
