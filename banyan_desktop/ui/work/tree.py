"""The live task tree. Its last row stands for the goal itself, whose checks run on the final result."""

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from banyan_desktop.app import wording
from banyan_desktop.app.views import GoalView, TaskView
from banyan_desktop.kernel.records import Role, Stage, Task, TaskState
from banyan_desktop.ui.marks import task_mark
from banyan_desktop.ui.theme import SMALL, colour, scaled
from banyan_desktop.ui.widgets.icons import draw_icon
from banyan_desktop.ui.widgets.lists import NO_PARENT, Index, Row, Words, draw_backdrop, draw_row

_WIDE_ENOUGH_FOR_CLOCK = 380


def key_of(task: Task) -> str:
    """Unlike its id, this survives an edit of the plan."""
    return "goal" if task.is_root else f"task/{task.key}"


def title_of(goal: GoalView, task: Task) -> str:
    if not task.is_root:
        return task.title
    return "Planning" if goal.goal.stage == Stage.PLANNING else "Final result"


@dataclass(eq=False)
class Node:
    row: Row
    clock: str
    parent: "Node | None" = None
    place: int = 0
    children: list["Node"] = field(default_factory=list)


def nodes_of(goal: GoalView) -> list[Node]:
    """Parents first. It touches no widget, so any thread may call it."""
    top = Node(Row("", ""), "")
    by_id = {goal.goal.id: top}
    nodes = []
    for view in (*goal.tasks, goal.root):
        parent = by_id[view.task.parent_id or goal.goal.id]
        shown = view.seconds is not None and not view.task.is_root and (goal.driven or view.task.state.ended)
        node = Node(_row(goal, view), wording.clock(view.seconds or 0) if shown else "", parent, len(parent.children))
        parent.children.append(node)
        by_id.setdefault(view.task.id, node)
        nodes.append(node)
    return [top, *nodes]


def _row(goal: GoalView, view: TaskView) -> Row:
    task = view.task
    (icon, tone), state = task_mark(task), wording.task_state(task)
    if task.is_root and task.state == TaskState.RUNNING and task.open_children:
        icon, tone, state = "flag", "dim", "checked last"
    elif task.state.active and not goal.driven:
        icon, tone, state = "pause-circle", "dim", "stopped"
    notes: list[Words] = []
    pills: list[Words] = [(state, tone)]
    if goal.goal.stage == Stage.PLANNED:
        checks = task.contract.checks
        icon, state = "flag" if task.is_root else icon, ""
        pills = [(wording.count(len(checks), "check"), "dim")] if checks else []
        notes = [(", ".join(task.contract.writes), "dim")] if task.contract.writes else []
    elif view.activity:
        notes, pills = [(view.activity, "dim")], []
    elif task.state == TaskState.WAITING and view.waiting_on:
        notes, pills = [(view.waiting_on[0].lower() + view.waiting_on[1:].rstrip("."), "dim")], []
    elif state == "verified" and view.checks:
        pills = [(f"{sum(bool(check.passed) for check in view.checks)}/{len(view.checks)} checks", tone)]
    if task.attempts + task.state.active > 1 and task.role != Role.LEAD and not view.activity:
        notes.append((f"attempt {task.attempts + task.state.active}", "dim"))
    strong = task.role == Role.LEAD
    return Row(
        key_of(task), title_of(goal, task), icon, tone, "", tuple(pills), tuple(notes), state=state, strong=strong
    )


class TaskModel(QAbstractItemModel):
    def __init__(self, view: QTreeView) -> None:
        super().__init__(view)
        self.nodes = [Node(Row("", ""), "")]

    def node(self, index: Index) -> Node:
        found: Node = index.internalPointer() if index.isValid() else self.nodes[0]
        return found

    def index_of(self, node: Node) -> QModelIndex:
        return self.createIndex(node.place, 0, node) if node.parent else QModelIndex()

    def index(self, row: int, column: int, parent: Index = NO_PARENT) -> QModelIndex:
        children = self.node(parent).children
        return self.createIndex(row, 0, children[row]) if 0 <= row < len(children) and column == 0 else QModelIndex()

    def parent(self, index: Index = NO_PARENT) -> QModelIndex:  # type: ignore[override]
        parent = self.node(index).parent
        return self.index_of(parent) if parent else QModelIndex()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.node(parent).children)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.node(index).row.data(role) if index.isValid() else None

    def take(self, nodes: list[Node]) -> bool:
        """True if the tree has another shape now."""
        if [(node.row.key, node.place) for node in nodes] != [(node.row.key, node.place) for node in self.nodes]:
            self.beginResetModel()
            # Qt does not keep the old nodes alive, and may look at them until the reset ends.
            retired, self.nodes = self.nodes, nodes
            self.endResetModel()
            del retired
            return True
        for node, fresh in zip(self.nodes, nodes, strict=True):
            if (node.row, node.clock) != (fresh.row, fresh.clock):
                node.row, node.clock = fresh.row, fresh.clock
                self.dataChanged.emit(self.index_of(node), self.index_of(node))
        return False


class _RowHeight(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 16)


class TaskTree(QTreeView):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Tasks")
        self._model = TaskModel(self)
        self._collapsed: set[str] = set()
        self._timed = False
        self.setModel(self._model)
        self.setItemDelegate(_RowHeight(self))
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(20)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollMode(QTreeView.ScrollMode.ScrollPerPixel)
        self.collapsed.connect(self._note_collapsed)
        self.expanded.connect(self._note_expanded)
        self.selectionModel().currentChanged.connect(self.chosen)

    @property
    def key(self) -> str:
        return self._model.node(self.currentIndex()).row.key

    @property
    def rows(self) -> list[Row]:
        return [node.row for node in self._model.nodes[1:]]

    def present(self, nodes: list[Node], key: str) -> None:
        self._timed = any(node.clock for node in nodes)
        scrolled, collapsed = self.verticalScrollBar().value(), set(self._collapsed)
        if self._model.take(nodes):
            for node in nodes[1:]:
                if node.children and node.row.key not in collapsed:
                    self.expand(self._model.index_of(node))
            self.setRootIsDecorated(any(node.children for node in nodes[1:]))
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        if key != self.key:
            self.select(key)

    def select(self, key: str) -> None:
        nodes = self._model.nodes
        node = next((node for node in nodes if node.row.key == key), nodes[1])
        self.setCurrentIndex(self._model.index_of(node))

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        node, rect = self._model.node(index), self.visualRect(index)
        styled = QStyleOptionViewItem(option)
        styled.state &= ~(QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        if index == self.currentIndex():
            styled.state |= QStyle.StateFlag.State_Selected
            if self.hasFocus():
                styled.state |= QStyle.StateFlag.State_HasFocus
        painter.save()
        draw_backdrop(painter, styled, QRect(0, rect.top(), self.viewport().width(), rect.height()))
        if node.children:
            caret = "caret-down" if self.isExpanded(index) else "caret-right"
            draw_icon(painter, QRect(rect.left() - 13, rect.top(), 14, rect.height()), caret, "dim")
        if self._timed and self.viewport().width() >= _WIDE_ENOUGH_FOR_CLOCK:
            width = option.fontMetrics.horizontalAdvance("0:00:00")
            painter.setFont(scaled(option.font, SMALL))
            painter.setPen(colour("dim"))
            painter.drawText(
                rect.adjusted(0, 0, -8, 0), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, node.clock
            )
            rect.setRight(rect.right() - width)
        draw_row(painter, rect, option.font, node.row)
        painter.restore()

    def _note_collapsed(self, index: QModelIndex) -> None:
        self._collapsed.add(self._model.node(index).row.key)

    def _note_expanded(self, index: QModelIndex) -> None:
        self._collapsed.discard(self._model.node(index).row.key)
