"""A result's difference, with its gaps, the user's comments and the findings that remain under their lines.

It remembers which files were viewed, and where each was left.
"""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent

from banyan_desktop.app.goals.result_review import ReviewProgress
from banyan_desktop.app.views.records import GoalView, TreeDiff
from banyan_desktop.ui.goal_widgets.proof import GradedDiff
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.context_menu import Entry
from banyan_desktop.ui.widgets.controls import Area, Button, labelled
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.drafts import KeptDraft
from banyan_desktop.ui.widgets.layout import row
from banyan_desktop.ui.widgets.lists import TonedText
from banyan_desktop.ui.widgets.source.patch import PatchLine, note_line

_SETTLE_MILLISECONDS = 200


class AnnotatedDiff(GradedDiff):
    def __init__(self, session: WindowSession, view: GoalView, look: ReviewProgress, *, may_comment: bool) -> None:
        comment = Button("Comment on the line", lambda: session.spawn(self._comment()), "chat-text", "link")
        editor = Button("Open in your editor", self._open, "arrow-square-out", "link")
        links = [comment, editor] if may_comment else [editor]
        super().__init__(session, Qt.Orientation.Horizontal, row(*links, None, gap=16))
        self._goal_id, self._findings = view.goal.id, [one for one in view.review.findings if one.remains]
        self._result_review = session.banyan.result_review
        if may_comment:
            self._patch.opened.connect(comment.click)
        self._viewed, self._top_lines = set(look.viewed), dict(look.lines)
        self._scrolled = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._scrolled.timeout.connect(self._keep_place)
        self._patch.verticalScrollBar().actionTriggered.connect(lambda: self._scrolled.start())
        self._patch.selectionModel().currentChanged.connect(lambda: self._scrolled.start())
        self.file_shown.connect(self._return_to_place)

    def present(self, difference: TreeDiff | None) -> None:
        super().present(difference)
        if last := next((path for path in reversed(self._top_lines) if path in self._paths), None):
            self._files.select(last)
        self._mark_viewed_files()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._scrolled.isActive():
            self._keep_place()

    def _return_to_place(self, path: str) -> None:
        if line := self._top_lines.get(path, 0):
            self._patch.scroll_to_number(line)
        self._store_place(path, line)
        self._viewed.add(path)
        self._mark_viewed_files()

    def _keep_place(self) -> None:
        self._scrolled.stop()
        if self._shown == (self._difference, self._files.key):
            self._store_place(self._files.key, self._patch.top_number)

    def _store_place(self, path: str, line: int) -> None:
        assert self._difference
        self._top_lines.pop(path, None)
        self._top_lines[path] = line
        self._session.perform(partial(self._result_review.mark_viewed, self._difference, path, line))

    def _mark_viewed_files(self) -> None:
        viewed: tuple[TonedText] = (("viewed", "dim"),)
        self._files.fill([replace(row, pills=viewed) if row.key in self._viewed else row for row in self._files.rows])

    def _file_entries(self) -> list[Entry]:
        return [("Open in your editor", self._open), *super()._file_entries()]

    def _notes(self, path: str) -> dict[int, list[PatchLine]]:
        notes = super()._notes(path)
        for found in self._findings:
            if found.file == path:
                notes[found.line].append(note_line(f"Finding ({found.severity}): {found.title}", "needs_you"))
        for one in self._result_review.comments(self._goal_id):
            if one.path == path:
                notes[one.line].append(note_line(f"Your comment: {one.text}", "running"))
        return notes

    def _place(self) -> tuple[str, int]:
        """Returns the selected file and line. A removed line, or a note, stands for the line above it."""
        above = self._patch.lines.lines[: self._patch.lines.line_at(self._patch.currentIndex()) + 1]
        return self._files.key, next((line.number for line in reversed(above) if line.number), 1)

    def _open(self) -> None:
        self._session.perform(partial(self._result_review.open_in_editor, self._goal_id, *self._place()))

    async def _comment(self) -> None:
        session, (path, line) = self._session, self._place()
        written = await session.call(self._result_review.comments, self._goal_id)
        earlier = "".join(one.text for one in written if (one.path, one.line) == (path, line))
        field = Area("Your comment", earlier, lines=3)
        draft = KeptDraft(session, field, f"{self._goal_id}/comment/{line}/{path}")

        async def save() -> None:
            await session.change(self._result_review.comment, self._goal_id, path, line, field.value)
            self._refresh.request()

        advice = "It is sent with “Ask for changes”."
        if earlier:
            advice += " Clear it to take it away."
        await Form(self, f"{path}, line {line}", "Save", labelled(field, advice)).run(save)
        # Quitting never gets here, so the draft then stays.
        draft.drop()
