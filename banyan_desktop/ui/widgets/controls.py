"""Buttons and fields. Each is made with the name that a screen reader says."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QSpinBox,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.icons import draw_icon, icon
from banyan_desktop.ui.widgets.layout import arrange, column, row
from banyan_desktop.ui.widgets.lists import Row, draw_row, draw_text
from banyan_desktop.ui.widgets.text import Face, Line, Text, caption, one_line, tooltip

Look = Literal["plain", "primary", "destructive", "quiet", "link", "pill", "wide", "fold"]
_ICON_TONES: dict[Look, Tone] = {"primary": "on_accent", "quiet": "dim", "link": "accent"}


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        glyph: str = "",
        look: Look = "plain",
        *,
        icon_only: bool = False,
    ) -> None:
        super().__init__()
        self._icon_only, self._on_click = icon_only, on_click
        self.setProperty("look", look)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored if look in ("wide", "fold") else QSizePolicy.Policy.Fixed,
            QSizePolicy.Policy.Fixed,
        )
        if glyph:
            self.setIcon(icon(glyph, _ICON_TONES.get(look, "text")))
        self.relabel(text)
        self.clicked.connect(self._click)

    def relabel(self, text: str) -> None:
        if one_line(text) == self.accessibleName():
            return
        self.setAccessibleName(one_line(text))
        if self._icon_only:
            self.setToolTip(tooltip(text))
        else:
            self.setText(caption(text) if self.icon().isNull() else f" {caption(text)}")

    def _click(self) -> None:
        if self._on_click:
            self._on_click()


def icon_button(name: str, on_click: Callable[[], object], glyph: str) -> Button:
    return Button(name, on_click, glyph, "quiet", icon_only=True)


def link_row(text: str, on_click: Callable[[], object]) -> QFrame:
    """Returns a link on a line of its own."""
    return row(Button(text, on_click, look="link"), None)


class Switcher(Button):
    """Names the current choice, and opens a menu of the others."""

    def __init__(self, glyph: str, menu: QMenu) -> None:
        super().__init__("", lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())), look="wide")
        self._glyph = glyph

    def relabel(self, text: str) -> None:
        self.setAccessibleName(one_line(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        height = self.fontMetrics().height() + 16
        inside = QRect(0, (self.height() - height) // 2, self.width() - 20, height)
        name = self.accessibleName() if self.width() > 3 * height else ""
        with QPainter(self) as painter:
            draw_row(painter, inside, self.font(), Row("", name, self._glyph))
            draw_icon(painter, QRect(self.width() - 24, 0, 14, self.height()), "caret-down", "dim")


class Fold(Button):
    """One dim line that takes the room there is, and opens or closes something."""

    def __init__(self, text: str, on_click: Callable[[], object], glyph: str = "caret-right") -> None:
        super().__init__(text, on_click, look="fold")
        self.glyph = glyph

    def relabel(self, text: str) -> None:
        self.setAccessibleName(one_line(text))
        self.setToolTip(tooltip(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        side = self.fontMetrics().height() - 2
        with QPainter(self) as painter:
            draw_icon(painter, QRect(1, 0, side, self.height()), self.glyph, "dim")
            draw_text(painter, self.rect().adjusted(side + 7, 0, 0, 0), self.accessibleName(), self.font(), "dim")


class Collapsible(QFrame):
    """Content behind one line, which opens and closes it."""

    def __init__(self, title: str, body: QWidget, *beside: QWidget, gap: int = 8) -> None:
        super().__init__()
        self.fold, self._body = Fold(title, self.toggle), body
        arrange(QVBoxLayout(self), [row(self.fold, *beside), body], gap=gap)
        body.hide()

    @property
    def is_open(self) -> bool:
        return not self._body.isHidden()

    def toggle(self) -> None:
        self._body.setVisible(self._body.isHidden())
        self.fold.glyph = "caret-right" if self._body.isHidden() else "caret-down"
        self.fold.update()


class ActionButton(Button):
    """Shows only while its action can be used."""

    def __init__(self, action: QAction, text: str = "", look: Look = "plain", *, icon_only: bool = False) -> None:
        super().__init__(text or action.iconText(), action.trigger, action.data(), look, icon_only=icon_only)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(tooltip(f"{action.iconText()}  {keys}".strip()))
        action.enabledChanged.connect(self.setVisible)
        if not action.isEnabled():
            self.hide()


class MoreButton(Button):
    """Offers those of its actions that can be used, and shows only while there is one."""

    def __init__(self, name: str, actions: list[QAction]) -> None:
        super().__init__(name, None, "dots-three-bold", "quiet", icon_only=True)
        self._actions, self._menu = actions, QMenu(self)
        self.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill)
        for action in actions:
            action.enabledChanged.connect(self._follow)
        if not self._usable():
            self.hide()

    def _usable(self) -> list[QAction]:
        return [action for action in self._actions if action.isEnabled()]

    def _follow(self) -> None:
        self.setVisible(bool(self._usable()))

    def _fill(self) -> None:
        self._menu.clear()
        self._menu.addActions(self._usable())


class Pills(QFrame):
    """One of a few, side by side."""

    chosen = Signal(str)

    def __init__(self, choices: Mapping[str, str], look: Look = "pill") -> None:
        super().__init__()
        self.buttons = {key: Button(text, look=look) for key, text in choices.items()}
        self._group = QButtonGroup(self)
        if look == "pill":
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for button in self.buttons.values():
            button.setCheckable(True)
            self._group.addButton(button)
        arrange(QHBoxLayout(self), self.buttons.values(), gap=4 if look == "pill" else 8)
        next(iter(self.buttons.values())).setChecked(True)
        self._group.buttonToggled.connect(self._emit_chosen)

    @property
    def value(self) -> str:
        return next(key for key, button in self.buttons.items() if button.isChecked())

    def choose(self, key: str) -> None:
        self.buttons[key].setChecked(True)

    def _emit_chosen(self, _: QAbstractButton, checked: bool) -> None:
        if checked:
            self.chosen.emit(self.value)


class Dropdown(QComboBox):
    def __init__(self, name: str, choices: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        # Its own delegate takes no padding from a style sheet.
        self.setItemDelegate(QStyledItemDelegate(self))
        self.offer(choices or {})

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def offer(self, choices: Mapping[str, str]) -> None:
        current = self.value
        self.clear()
        for key, text in choices.items():
            self.addItem(one_line(text), key)
        self.choose(current)

    def choose(self, key: str) -> None:
        self.setCurrentIndex(max(self.findData(key), 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a page must not change its settings.
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        left = self.width() - (19 if self.property("look") == "pill" else 22)
        with QPainter(self) as painter:
            draw_icon(painter, QRect(left, 0, 14, self.height()), "caret-down", "dim")


class Suggestions(Dropdown):
    """Free text, with a list to pick from."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)

    def suggest(self, texts: Iterable[str]) -> None:
        typed = self.currentText()
        self.clear()
        self.addItems(list(texts))
        self.setEditText(typed)


class Number(QSpinBox):
    def __init__(self, name: str, minimum: int, maximum: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(minimum, maximum)
        self.setGroupSeparatorShown(True)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QLineEdit):
    def __init__(self, name: str, text: str = "", hint: str = "", face: Face = "plain") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setProperty("face", face)
        self.setCursorPosition(0)


def secret_field(name: str, hint: str = "") -> Field:
    field = Field(name, hint=hint)
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


class Area(QPlainTextEdit):
    """Grows with what is typed, from `lines` up to `max_lines`."""

    def __init__(
        self, name: str, text: str = "", hint: str = "", face: Face = "plain", *, lines: int = 2, max_lines: int = 10
    ) -> None:
        super().__init__(text)
        self._lines, self._max_lines = lines, max_lines
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setProperty("face", face)
        self.setTabChangesFocus(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # Lines wrap, yet Qt can find one a few pixels too wide, and then scrolls its first letter out of sight.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        sideways = self.horizontalScrollBar()
        sideways.rangeChanged.connect(lambda: sideways.setMaximum(0))
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    @property
    def value(self) -> str:
        # toPlainText would turn no-break spaces into ordinary ones.
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def sizeHint(self) -> QSize:
        lines = min(max(round(self.document().size().height()), self._lines), self._max_lines)
        margins = self.contentsMargins()
        return QSize(200, lines * (self.fontMetrics().lineSpacing() + 1) + margins.top() + margins.bottom() + 4)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, self.sizeHint().height())

    def _fit(self) -> None:
        self.updateGeometry()


def check_box(text: str, checked: bool = False) -> QCheckBox:
    box = QCheckBox(f" {caption(text)}")
    box.setAccessibleName(one_line(text))
    box.setChecked(checked)
    _use_check_icon(box, "square")
    return box


def radio(text: str) -> QRadioButton:
    button = QRadioButton(f" {caption(text)}")
    button.setAccessibleName(one_line(text))
    _use_check_icon(button, "circle")
    return button


def _use_check_icon(button: QAbstractButton, shape: str) -> None:
    # Qt draws a check box's icon in its Off state, whether it is checked or not.
    def follow(checked: bool) -> None:
        button.setIcon(icon(f"check-{shape}-fill", "accent") if checked else icon(shape, "dim"))

    button.toggled.connect(follow)
    follow(button.isChecked())


def labelled(control: QWidget, hint: str = "", *, name: str = "") -> QFrame:
    hints = [Text(hint, "small", "dim")] if hint else []
    frame = column(Line(name or control.accessibleName(), "small", "dim"), control, *hints, gap=4)
    # Side by side, they share the width equally.
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHorizontalStretch(1)
    frame.setSizePolicy(policy)
    return frame
