"""What Work shows before anything is said: the box, ways to begin, and whatever is still needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.memory.operations.transfers import SearchModelOffer, TransferBar, Transfers
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.models.embedded import Download
from banyan_desktop.ui.style.theme import SMALL, colour, scaled
from banyan_desktop.ui.widgets.controls import ActionButton, Button
from banyan_desktop.ui.widgets.icons import draw_icon
from banyan_desktop.ui.widgets.layout import Sheet, arrange, column, narrow, row
from banyan_desktop.ui.widgets.lists import draw_text
from banyan_desktop.ui.widgets.text import Text

if TYPE_CHECKING:
    from banyan_desktop.ui.work.model_offer import ModelOffer

_WITH_FOLDER = (
    "A question gets an answer, and a small change gets made. Larger work becomes a plan for you to approve. "
    "Your files change only when you merge."
)
_WITHOUT_FOLDER = "Ask a question, or leave a goal running and come back to work that checks have proven."


class Home(Sheet):
    def __init__(
        self, session: WindowSession, actions: Actions, download: Download, transfers: Transfers, box: QWidget
    ) -> None:
        super().__init__(margin=16)
        self._session, self._download, self._box = session, download, box
        self._model_offer: ModelOffer | None = None
        self._title, self._lead = Text(face="hero").centred(), Text(tone="dim").centred()
        ways = [
            _Way("Work on a folder", "Code or documents, in git or not", "folder-open", actions["open_folder"].trigger),
            _Way(
                "Add my notes", "Search them, and get answers with sources", "note-pencil", actions["add_notes"].trigger
            ),
            _Way("Just ask", "No folder needed", "chat-circle", None),
        ]
        # Each is followed by typing, and a space would press the tile again.
        for way in ways:
            way.clicked.connect(lambda: box.setFocus())
        self._ways = row(*ways)
        self._sample = row(None, ActionButton(actions["open_sample"], look="link"), None)
        self._learn = row(
            None, ActionButton(actions["seed"], "Learn from its history and documents…", look="link"), None
        )
        self._caution = Text(face="small", tone="dim").centred()
        holder, below = QFrame(), QFrame()
        self.box_place, self._below = QVBoxLayout(holder), QVBoxLayout(below)
        arrange(self.box_place, [box])
        arrange(self._below, [TransferBar(transfers), SearchModelOffer(session, transfers, only_with_notes=True)])
        parts = (self._title, self._lead, 8, self._ways, holder, below, self._caution, self._sample, self._learn)
        self.fill([None, narrow(column(*parts), 660), 24])
        self._learn.hide()
        self.follow_project()
        # Nothing announces that a model's files have gone, or come back.
        Refresh(
            session, self, self._load, session.focus_changed, session.settings_changed, download.changed, on_show=True
        )

    def follow_project(self) -> None:
        project = self._session.project
        self._title.setText(f"What should be done in {project.name}?" if project else "Welcome to Banyan")
        self._lead.setText(_WITH_FOLDER if project else _WITHOUT_FOLDER)
        for part in (self._ways, self._sample):
            part.setVisible(project is None)

    async def _load(self) -> None:
        banyan, project = self._session.banyan, self._session.project
        is_ready, was_chosen, caution = await self._session.call(_read_model, banyan)
        self._caution.setText(caution)
        self._caution.setVisible(bool(caution))
        if not is_ready and not self._model_offer:
            from banyan_desktop.ui.work.model_offer import ModelOffer

            self._model_offer = ModelOffer(self._session, self._download)
            self._below.addWidget(self._model_offer)
        if self._model_offer:
            if is_ready and self._model_offer.isVisible():
                self._box.setFocus()
            self._model_offer.present(lost=was_chosen)
            self._model_offer.setVisible(not is_ready)
        # A small model makes poor cards.
        is_new = project and is_ready and not caution and not await self._session.call(banyan.views.goals, project)
        self._learn.setVisible(bool(is_new))


class _Way(Button):
    """One way to begin, as a tile."""

    def __init__(self, title: str, detail: str, glyph: str, on_click: Callable[[], object] | None) -> None:
        super().__init__("", on_click, look="wide")
        self._detail, self._glyph = detail, glyph
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)

    def sizeHint(self) -> QSize:
        return QSize(0, 4 * self.fontMetrics().height() + 26)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        line, inside = self.fontMetrics().height(), self.rect().adjusted(14, 12, -10, -6)
        with QPainter(self) as painter:
            draw_icon(painter, QRect(inside.left(), inside.top(), line + 4, line + 4), self._glyph, "accent")
            title = QRect(inside.left() + line + 12, inside.top(), inside.width() - line - 12, line + 4)
            draw_text(painter, title, self.accessibleName(), scaled(self.font(), bold=True), "text")
            painter.setFont(scaled(self.font(), SMALL))
            painter.setPen(colour("dim"))
            painter.drawText(inside.adjusted(0, line + 12, 0, 0), Qt.TextFlag.TextWordWrap, self._detail)


def _read_model(banyan: Banyan) -> tuple[bool, bool, str]:
    """Returns whether a model is ready, whether one was chosen, and what to expect of a small one."""
    connections = banyan.connections
    is_ready = connections.is_ready()
    return is_ready, bool(connections.in_use()), connections.choose().caution if is_ready else ""
