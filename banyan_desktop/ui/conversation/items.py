"""The widgets of what the assistant did: its tool calls, checks and changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views.queries import Views
from banyan_desktop.app.views.records import TreeDiff
from banyan_desktop.app.views.thread import ChangeItem, ChecksItem, ToolsItem
from banyan_desktop.text import plural
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.state_icons import CHECKS
from banyan_desktop.ui.widgets.controls import Collapsible, link_row
from banyan_desktop.ui.widgets.dialogs import show_dialog
from banyan_desktop.ui.widgets.icons import Glyph
from banyan_desktop.ui.widgets.layout import Slot, row
from banyan_desktop.ui.widgets.lists import TonedText
from banyan_desktop.ui.widgets.pictures import Picture
from banyan_desktop.ui.widgets.source.diff import DiffView, PatchView
from banyan_desktop.ui.widgets.source.patch import PatchLine, read_patch
from banyan_desktop.ui.widgets.text import Line, Text

_MAX_USES, _MAX_FILES, _MAX_LINES = 40, 4, 14


class ToolsFold(Collapsible):
    """A run of tool calls. Their widgets are made only while it is open."""

    def __init__(self, session: WindowSession, item: ToolsItem) -> None:
        self._session, self._item, self._uses = session, item, Slot(gap=6)
        self._uses.setContentsMargins(20, 0, 0, 0)
        super().__init__(item.summary, self._uses, gap=4)

    def present(self, item: ToolsItem) -> None:
        self._item = item
        self.fold.relabel(item.summary)
        self._fill()

    def toggle(self) -> None:
        super().toggle()
        self._fill()

    def _fill(self) -> None:
        if self._uses.isHidden():
            return
        parts: list[QWidget] = []
        if (hidden := len(self._item.uses) - _MAX_USES) > 0:
            parts.append(Line(f"{hidden:,} earlier ones are in the export.", tone="dim"))
        for use in self._item.uses[-_MAX_USES:]:
            parts.append(Text(use.words, "strong", max_lines=6))
            if use.result:
                parts.append(Text(use.result.strip()[:8000], "mono", "failed" if use.failed else "dim", max_lines=8))
            parts += [Picture(self._session, image_id) for image_id in use.images]
        self._uses.fill(parts)


def checks_fold(item: ChecksItem) -> QWidget:
    failed, checks = item.passed.count(False), plural(len(item.passed), "check")
    if not item.passed:
        title, passed = item.report, None
    elif failed:
        title, passed = f"{failed} of {checks} failed", False
    else:
        title, passed = f"{checks} passed", True
    report = row(20, Text(item.report, "mono", "dim", max_lines=14), gap=0)
    folded = Collapsible(title, report, Glyph(*CHECKS[passed]), gap=4)
    if failed:
        folded.toggle()
    return folded


class DiffCard(Slot):
    def __init__(self, session: WindowSession, conversation_id: str, item: ChangeItem) -> None:
        super().__init__(margin=8, gap=4)
        self._session, self._subject_of = session, (conversation_id, item.old, item.new)
        self.setProperty("surface", "outline")
        Refresh(session, self, self._load)

    async def _load(self) -> None:
        difference, files = await self._session.call(_read, self._session.banyan.views, *self._subject_of)
        parts: list[QWidget] = []
        for change, lines in zip(difference.files, files, strict=False):
            sizes: list[TonedText] = [(f"+{change.added}", "accent"), (f"-{change.removed}", "failed")]
            counts = [Line(text, "mono", tone, fixed=True) for text, tone in sizes if change.added is not None]
            parts += [row(Glyph("git-diff"), Line(change.path, "mono"), *counts), _excerpt(lines)]
        if len(difference.files) > _MAX_FILES or any(len(lines) > _MAX_LINES for lines in files):
            label = f"Show all of {plural(len(difference.files), 'file')}"
            parts.append(link_row(label, lambda: self._session.spawn(self._show_all(difference))))
        self.fill(parts)

    async def _show_all(self, difference: TreeDiff) -> None:
        view = DiffView(self._session, Qt.Orientation.Horizontal)
        view.present(difference)
        view.setMinimumSize(880, 440)
        await show_dialog(self, "Changes", view)


def _read(views: Views, conversation_id: str, old: str, new: str) -> tuple[TreeDiff, list[list[PatchLine]]]:
    difference = views.between(conversation_id, old, new)
    starts = {
        one.path: "\n".join(views.patch(difference, one.path).split("\n", 60)[:60])
        for one in difference.files[:_MAX_FILES]
    }
    return difference, [read_patch(patch, path) for path, patch in starts.items()]


def _excerpt(lines: list[PatchLine]) -> QWidget:
    view = PatchView()
    view.lines.modelReset.connect(
        lambda: view.setFixedHeight(view.sizeHintForRow(0) * min(view.lines.rowCount(), 2 * _MAX_LINES) + 12)
    )
    view.lines.replace(lines[:_MAX_LINES])
    return view
