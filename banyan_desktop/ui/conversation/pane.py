"""The thread, under its title. Only its latest items have widgets, however long it is."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QVBoxLayout, QWidget

from banyan_desktop.app.views.thread import (
    ChangeItem,
    ChecksItem,
    GoalItem,
    Item,
    MessageItem,
    NoteItem,
    ReplyItem,
    Thread,
    ToolsItem,
)
from banyan_desktop.kernel.state.records import GoalState
from banyan_desktop.ui.actions import Actions
from banyan_desktop.ui.conversation import items
from banyan_desktop.ui.conversation.citations import open_citation
from banyan_desktop.ui.conversation.current import CurrentConversation
from banyan_desktop.ui.conversation.goal_card import GoalCard
from banyan_desktop.ui.conversation.messages import ReplyMessage, SaidMessage, bubble
from banyan_desktop.ui.conversation.pending import pending_cards
from banyan_desktop.ui.goal_widgets.overlaps import Overlaps
from banyan_desktop.ui.style.state_icons import StateIcon
from banyan_desktop.ui.widgets.controls import Button, Fold, MoreButton
from banyan_desktop.ui.widgets.layout import Slot, arrange, card, column, remark, row
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Line, Text

ITEMS_A_PAGE = 24

_MORE = (
    "quiet",
    "show_context",
    "archive_context",
    "rename",
    "archive",
    "export_conversation",
    "delete_conversation",
)
_TODO_ICONS: dict[str, StateIcon] = {
    "open": ("circle", "dim"),
    "doing": ("circle-half", "running"),
    "done": ("check-circle", "accent"),
}
_MAX_TODOS = 6


class _Scroller(QScrollArea):
    """Keeps its distance from the end while it is at the end, or while earlier items are added above."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.from_end: int | None = 0
        content.setObjectName("sheet")
        self.setAccessibleName("Thread")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)
        self.verticalScrollBar().rangeChanged.connect(self._keep_place)
        self.verticalScrollBar().actionTriggered.connect(self._on_scrolled)

    def hold(self, from_end: int | None = None) -> None:
        bar = self.verticalScrollBar()
        self.from_end = bar.maximum() - bar.value() if from_end is None else from_end
        self._keep_place()

    def _on_scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self.from_end = 0 if bar.sliderPosition() >= bar.maximum() - 4 else None

    def _keep_place(self) -> None:
        if self.from_end is not None:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() - self.from_end)


class ConversationPane(QFrame):
    # The button that had the focus is about to go.
    left = Signal()

    def __init__(self, current: CurrentConversation, actions: Actions) -> None:
        super().__init__()
        self._current, self._session, self._quiet = current, current.session, actions["quiet"]
        self._id, self._first, self._max_items = "", 0, ITEMS_A_PAGE
        self._widgets: dict[tuple[type, int], tuple[object, QWidget]] = {}
        self._title = Line(face="strong")
        self._earlier = Button("Show earlier messages", self._show_earlier, look="link")
        holder = QFrame()
        self._list = QVBoxLayout(holder)
        arrange(self._list, [], gap=10)
        self._live, self._doing, self._pending = Markdown(), Text(tone="dim", max_lines=4), Slot(gap=10)
        self._overlaps = Overlaps(current.session)
        below = (self._live, self._doing, self._overlaps, self._pending)
        self._scroller = _Scroller(column(row(None, self._earlier, None), holder, *below, None, gap=10))
        self._todos, self._todos_open = Slot(), True
        heading = row(
            self._title,
            MoreButton("More about the conversation", [actions[key] for key in _MORE]),
            gap=4,
        )
        arrange(QVBoxLayout(self), [heading, self._scroller, self._todos], gap=10)
        current.changed.connect(self._present)
        self._quiet.toggled.connect(self._present)
        self._session.streamed.connect(self._stream)
        self._present()

    def go_to_end(self) -> None:
        self._scroller.hold(0)

    def _present(self) -> None:
        if (thread := self._current.loaded) is None:
            return
        if thread.goal.id != self._id:
            self._id, self._first, self._max_items = thread.goal.id, 0, ITEMS_A_PAGE
            self.go_to_end()
        self._title.setText(thread.goal.short_title)
        self._overlaps.follow(thread.goal.id)
        wanted = [item for item in thread.items if not self._quiet.isChecked() or _is_prose(item)]
        # Nothing goes from under someone who has scrolled up to read.
        reading = 0 if self._scroller.from_end == 0 else sum(item.id >= self._first for item in wanted)
        shown = wanted[-max(self._max_items, reading) :]
        self._first = shown[0].id if shown else 0
        self._earlier.setVisible(thread.has_earlier or len(shown) < len(wanted))
        self._place_items(shown, thread)
        goal = thread.goal
        if self._pending.has_changed(
            goal.id, thread.requests, thread.queued, goal.state, goal.reason, thread.root.proof, thread.root.evidence
        ):
            if self._pending.isAncestorOf(QApplication.focusWidget() or self):
                self.left.emit()
            self._pending.fill(pending_cards(self._session, thread))
        self._show_todos(thread)
        self._stream()

    def _place_items(self, shown: list[Item], thread: Thread) -> None:
        earlier, self._widgets = self._widgets, {}
        for item in shown:
            key = type(item), item.id
            known, widget = earlier.get(key, (None, None))
            if isinstance(widget, items.ToolsFold) and isinstance(item, ToolsItem) and known != item:
                widget.present(item)
            elif widget is None or known != item:
                widget = self._build_widget(item, thread)
            self._widgets[key] = item, widget
            if isinstance(item, GoalItem):
                for goal_card in widget.findChildren(GoalCard):
                    goal_card.follow(thread.started[item.goal_id])
        self._show_reply_buttons()
        kept = {widget for _, widget in self._widgets.values()}
        for _, widget in earlier.values():
            if widget not in kept:
                self._list.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        for place, (_, widget) in enumerate(self._widgets.values()):
            if self._list.indexOf(widget) != place:
                self._list.insertWidget(place, widget)

    def _show_reply_buttons(self) -> None:
        """Gives buttons to the last reply of each turn, and to that of the latest turn the offer to try again."""
        is_last, ends_turn = True, not self._current.busy
        for _, widget in reversed(self._widgets.values()):
            if isinstance(widget, ReplyMessage):
                widget.show_buttons(ends_turn=ends_turn, is_last=is_last)
                ends_turn = False
            elif isinstance(widget, SaidMessage):
                is_last, ends_turn = False, True

    def _build_widget(self, item: Item, thread: Thread) -> QWidget:
        match item:
            case MessageItem():
                return SaidMessage(self._current, item)
            case ReplyItem():
                return ReplyMessage(self._current, item, self._open)
            case ToolsItem():
                return items.ToolsFold(self._session, item)
            case ChangeItem():
                return items.DiffCard(self._session, thread.goal.id, item)
            case ChecksItem():
                return items.checks_fold(item)
            case GoalItem():
                goal = thread.started[item.goal_id]
                goal_card = GoalCard(self._session, goal)
                goal_card.left.connect(self.left)
                return column(bubble(goal.text), goal_card, gap=12) if item.is_typed else column(goal_card)
            case NoteItem():
                mark: StateIcon = ("warning", "needs_you") if item.matters else ("info", "dim")
                return remark(mark[0], item.text[:2000], mark[1], text_tone="dim")

    def _stream(self) -> None:
        thread = self._current.loaded
        running = thread is not None and thread.goal.state == GoalState.RUNNING
        live = self._session.kernel.saying(self._id) if running else None
        text = live.text if live and not live.is_notice else ""
        doing = live.text if live and live.is_notice else ""
        if running and not (text or doing):
            doing = "Working…"
        for widget, shown in ((self._live, text), (self._doing, doing)):
            widget.setText(shown)
            widget.setVisible(bool(shown))

    def _show_todos(self, thread: Thread) -> None:
        todos = thread.todos
        left = [place for place, todo in enumerate(todos) if todo.state != "done"]
        self._todos.setVisible(bool(left or (todos and self._current.busy)) and not self._quiet.isChecked())
        if self._todos.has_changed(todos, self._todos_open):
            start = max(min(left[0] - 1 if left else len(todos), len(todos) - _MAX_TODOS), 0)
            near = todos[start : start + _MAX_TODOS] if self._todos_open else []
            lines = [remark(_TODO_ICONS[one.state][0], one.text, _TODO_ICONS[one.state][1]) for one in near]
            title = f"To do: {len(todos) - len(left)} of {len(todos)} done"
            fold = Fold(title, self._fold_todos, "caret-down" if self._todos_open else "caret-right")
            self._todos.fill([card(fold, *lines, surface="outline", gap=4)])

    def _fold_todos(self) -> None:
        self._todos_open = not self._todos_open
        self._present()

    def _show_earlier(self) -> None:
        self._scroller.hold()
        self._max_items = len(self._widgets) + ITEMS_A_PAGE
        if (thread := self._current.loaded) and thread.has_earlier:
            # About half of the items are prose.
            available = len(thread.items) // 2 if self._quiet.isChecked() else len(thread.items)
            if self._max_items > available:
                self._current.read_earlier()
        self._present()

    def _open(self, link: str) -> None:
        self._session.spawn(open_citation(self._session, self, self._id, link))


def _is_prose(item: Item) -> bool:
    return isinstance(item, MessageItem | ReplyItem | GoalItem) or (isinstance(item, NoteItem) and item.matters)
