"""Uses the real window as a person does: by what it shows, with the mouse and the keyboard."""

import asyncio
import time

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.ui.desktop.application import build_window
from banyan_desktop.ui.shell.frame import MainWindow
from banyan_desktop.ui.widgets.layout import settle

PATIENCE = 60_000


def indexes(model, parent=None):
    parents = () if parent is None else (parent,)
    for row in range(model.rowCount(*parents)):
        index = model.index(row, 0, *parents)
        yield index
        if model.inherits("QAbstractListModel") is False:
            yield from indexes(model, index)


def spoken(index):
    return index.data(Qt.ItemDataRole.AccessibleTextRole) or index.data() or ""


class Person:
    def __init__(self, qtbot, loop):
        self.qtbot, self.loop = qtbot, loop
        self.window = self.inside = None
        self.notices = []

    def open(self, folder=None):
        banyan = Banyan()
        self.window = MainWindow(banyan.home)
        self.window.show()
        self.inside = build_window(banyan, self.window, folder and str(folder))
        self.inside.session.noticed.connect(lambda notice: self.notices.append(notice.text))
        self.window.resize(1440, 860)
        self.qtbot.waitExposed(self.window)
        return self

    def quit(self):
        window, self.window = self.window, None
        closing = self.loop.create_task(self.inside.shut_down())
        self.qtbot.waitUntil(closing.done, timeout=PATIENCE)
        closing.result()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def front(self):
        dialogs = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return dialogs[-1] if dialogs else self.window

    def showing(self, kind, within=None):
        return [widget for widget in (within or self.front).findChildren(kind) if widget.isVisible()]

    def screen(self):
        widgets = self.showing(QWidget)

        def of_kind(kind):
            return [widget for widget in widgets if isinstance(widget, kind)]

        texts = [widget.text() for widget in of_kind(QLabel)]
        texts += [widget.accessibleName() for widget in of_kind(QAbstractButton)]
        texts += [widget.toPlainText() for widget in (*of_kind(QTextEdit), *of_kind(QPlainTextEdit))]
        texts += [spoken(index) for view in of_kind(QAbstractItemView) for index in indexes(view.model())]
        return "\n".join(texts)

    def until(self, condition, what="a condition"):
        """Returns the condition's first true value. It looks less and less often, since looking slows the window."""
        deadline, pause_ms = time.monotonic() + PATIENCE / 1000, 10

        def look():
            try:
                return condition()
            except (RuntimeError, AttributeError):
                # A widget that was listed can be destroyed before it is read. A lasting error is still raised.
                if time.monotonic() > deadline:
                    raise
                return None

        while not (found := look()):
            if time.monotonic() > deadline:
                pytest.fail(f"Waited in vain for {what}. The screen:\n{self.screen()}\nNotices: {self.notices}", False)
            self.qtbot.wait(pause_ms)
            pause_ms = min(pause_ms + 5, 60)
        return found

    def sees(self, *texts):
        def shows_all():
            screen = self.screen()
            return all(text in screen for text in texts)

        self.until(shows_all, texts)
        self.front.repaint()

    def stops_seeing(self, text):
        self.until(lambda: text not in self.screen(), f"{text} to go")

    def control(self, name, kind=QWidget):
        def usable():
            return [one for one in self.showing(kind) if one.accessibleName() == name and one.isEnabled()]

        return self.until(usable, name)[0]

    def click(self, name):
        button = self.control(name, QAbstractButton)
        # Between two passes of layout, which nobody is shown, it can be squeezed flat.
        settle()
        QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(12, button.height() // 2))

    def type(self, name, text):
        field = self.control(name)
        field = field.lineEdit() if isinstance(field, QComboBox) else field
        field.setFocus()
        field.selectAll()
        if text and text.isascii() and text.isprintable():
            QTest.keyClicks(field, text)
        else:
            QTest.keyClick(field, Qt.Key.Key_Backspace)
            QApplication.clipboard().setText(text)
            field.paste()
        if isinstance(field, QAbstractSpinBox):
            QTest.keyClick(field, Qt.Key.Key_Return)
        return field

    def enter(self, name, text):
        QTest.keyClick(self.type(name, text), Qt.Key.Key_Return)

    def state_goal(self, text):
        """States a goal in the box, and opens its full view."""
        self.select("Send as", "A new goal")
        self.enter("Message", text)
        self.click("Open the goal")

    def context_menu(self, name, text, entry):
        view, index = self.row(name, text)
        place = view.visualRect(index).center()
        QApplication.sendEvent(
            view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.mapToGlobal(place))
        )
        menu = self.until(QApplication.activePopupWidget, "a menu")
        (action,) = [one for one in menu.actions() if one.text().rstrip("…") == entry]
        self.until(action.isEnabled, entry)
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())

    def select(self, name, text):
        box = self.control(name, QComboBox)
        place = self.until(lambda: box.findText(text, Qt.MatchFlag.MatchContains) + 1, text) - 1
        box.setCurrentIndex(place)
        box.activated.emit(place)

    def rows(self, name):
        views = [view for view in self.showing(QAbstractItemView) if view.accessibleName() == name]
        return [spoken(index) for view in views for index in indexes(view.model())]

    def counts(self, name, number):
        """Waits until this list has so many rows. Each list loads by itself, so another view says nothing of it."""
        self.until(lambda: len(self.rows(name)) == number, f"{number} rows in {name}")

    def row(self, name, *texts):
        """Waits for a row of this list that says all of these."""

        def matching():
            views = [view for view in self.showing(QAbstractItemView) if view.accessibleName() == name]
            rows = [(view, index) for view in views for index in indexes(view.model())]
            return [(view, index) for view, index in rows if all(text in spoken(index) for text in texts)]

        return self.until(matching, (name, texts))[0]

    def pick(self, name, *texts):
        view, index = self.row(name, *texts)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())

    def go(self, page, section=None):
        self.pick("Pages", page)
        if section:
            self.pick("Sections", section)

    def tab(self, name):
        (bar,) = self.until(lambda: self.showing(QTabBar))
        place = next(place for place in range(bar.count()) if bar.tabText(place) == name)
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(place).center())

    def menu(self, text):
        (action,) = [action for action in self.inside.commands.all.values() if action.text().rstrip("…") == text]
        self.until(action.isEnabled, text)
        action.trigger()

    def press(self, keys):
        self.front.activateWindow()
        self.until(self.front.isActiveWindow)
        QTest.keySequence(QApplication.focusWidget() or self.front, QKeySequence(keys))

    def choose_file(self, path):
        dialog = self.until(lambda: isinstance(self.front, QFileDialog) and self.front, "a file dialog")
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(600, 300), *rest))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), *rest))

    def closes_dialog(self):
        self.until(lambda: self.front is self.window, "the dialog to close")


@pytest.fixture
def person(qtbot, qapp, project, caplog):
    import qasync

    qapp.setStyle("Fusion")
    qapp.setQuitOnLastWindowClosed(False)
    loop = qasync.QEventLoop(qapp, already_running=True)
    someone, font = Person(qtbot, loop), qapp.font()
    yield someone
    if someone.window:
        someone.quit()
    qapp.setFont(font)
    asyncio.events._set_running_loop(None)
    # Stopping it the usual way would also end Qt's loop, for all later tests.
    loop._QEventLoop__is_running = False
    loop.close()
    assert not [
        record.exc_text or record.message for record in caplog.get_records("call") if record.levelname == "ERROR"
    ]
