"""A result's grade and evidence, and its difference with the parts marked that no check covers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.gaps import testable_gaps
from banyan_desktop.app.views.records import TreeDiff
from banyan_desktop.kernel.results.follow_ups import MAX_COMMENTS
from banyan_desktop.kernel.state.evidence import Gap
from banyan_desktop.kernel.state.records import Goal, Task
from banyan_desktop.text import plural
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.style.state_icons import grade_icon
from banyan_desktop.ui.widgets.controls import Button
from banyan_desktop.ui.widgets.layout import remark, row
from banyan_desktop.ui.widgets.source.diff import DiffView
from banyan_desktop.ui.widgets.source.patch import PatchLine, note_line
from banyan_desktop.ui.widgets.text import Text


def proof_parts(task: Task, *, detail_lines: int = 0) -> list[QWidget]:
    """Returns a finished task's grade, the sentence that shows it, and this many lines of what else there is to say."""
    icon, tone = grade_icon(task)
    parts: list[QWidget] = [
        remark(icon, wording.grade(task), tone, face="strong", text_tone=tone),
        Text(wording.proof_summary(task), max_lines=6),
    ]
    if detail_lines and (details := wording.proof_details(task)):
        parts.append(Text("\n".join(details), tone="dim", max_lines=detail_lines))
    return parts


class TestRequest:
    """Asks for tests of a result's gaps. The result then goes back to work, so a second press does nothing."""

    __test__ = False

    def __init__(self, session: WindowSession, goal: Goal, task: Task) -> None:
        self.gaps = testable_gaps(goal, task)
        self._session, self._goal_id, self._is_sent = session, goal.id, False

    def links(self) -> list[QWidget]:
        """Returns the link that asks for all of them, if there are any."""
        count = len(self.gaps)
        if count > MAX_COMMENTS:
            label = f"Ask for the first {MAX_COMMENTS} tests"
        else:
            label = "Ask for a test" if count == 1 else f"Ask for all {count} tests"
        return [Button(label, partial(self.send, self.gaps), look="link")] if count else []

    def send(self, gaps: Sequence[Gap]) -> None:
        if not self._is_sent:
            self._is_sent = True
            self._session.spawn(self._send([(one.path, one.line) for one in gaps]))

    async def _send(self, places: list[tuple[str, int]]) -> None:
        session = self._session
        try:
            count = await session.change(session.banyan.result_review.ask_for_tests, self._goal_id, places)
        except Exception:
            self._is_sent = False
            raise
        session.kernel.drive(self._goal_id)
        session.notify(f"Asked for tests of {plural(count, 'part')}. The result comes back when they are written.")


class GradedDiff(DiffView):
    """Shows each gap under its line, with its reason and a button. They are rows of the list, as there may be 1,000."""

    def __init__(self, session: WindowSession, orientation: Qt.Orientation, *below: QWidget) -> None:
        self._next = Button("Next uncovered part", lambda: session.spawn(self._show_next()), "arrow-down", "link")
        self._next.hide()
        super().__init__(session, orientation, row(self._next, None), *below)
        self._gaps: dict[str, list[Gap]] = {}
        self._request: TestRequest | None = None
        self._subject: object = None

    def present_graded(self, difference: TreeDiff | None, goal: Goal, task: Task) -> None:
        request = TestRequest(self._session, goal, task)
        if (subject := (difference, task.uncovered, request.gaps, task.round)) == self._subject:
            return
        gaps = defaultdict(list)
        for one in task.uncovered:
            gaps[one.path].append(one)
        self._subject, self._gaps, self._request = subject, dict(gaps), request
        self._next.setVisible(bool(gaps))
        # The same difference has to be read again for other marks.
        self._difference = None
        self.present(difference)

    def _file_warnings(self) -> Mapping[str, str]:
        return {path: wording.gap_counts(gaps) for path, gaps in self._gaps.items()}

    def _notes(self, path: str) -> dict[int, list[PatchLine]]:
        """Returns the notes of a file, by the line that they go under. It runs off the UI thread."""
        notes: dict[int, list[PatchLine]] = defaultdict(list)
        request = self._request
        testable = set(request.gaps) if request else set()
        for one in self._gaps.get(path, ()):
            notes[one.line].append(_GapLine.of(one))
            if request and one in testable:
                notes[one.line].append(note_line("Ask for a test", "accent", partial(request.send, [one])))
        return notes

    def _read(self, difference: TreeDiff, path: str) -> list[PatchLine]:
        notes, lines = self._notes(path), []
        for line in super()._read(difference, path):
            lines += [line, *notes.pop(line.number or 0, ())]
        # Those about lines that the difference does not show.
        for number, rest in sorted(notes.items()):
            lines += [note_line(f"At line {number}:", "dim"), *rest]
        return lines

    async def _show_next(self) -> None:
        """Goes to the next gap, in this file or a later one, and after the last to the first."""
        if self._show_gap_after(self._patch.lines.line_at(self._patch.currentIndex())):
            return
        paths = self._paths
        after = paths.index(self._files.key) + 1 if self._files.key in paths else 0
        if path := next((one for one in paths[after:] + paths[:after] if one in self._gaps), None):
            self._files.select(path)
            await self._load()
            self._show_gap_after(-1)

    def _show_gap_after(self, start: int) -> bool:
        lines = self._patch.lines.lines
        found = next((place for place in range(start + 1, len(lines)) if isinstance(lines[place], _GapLine)), None)
        if found is not None:
            has_button = any(line.on_press for line in lines[found + 1 : found + 2])
            self._patch.go_to(found + 1 if has_button else found)
        return found is not None


class _GapLine(PatchLine):
    @classmethod
    def of(cls, gap: Gap) -> "_GapLine":
        note = note_line(wording.gap_note(gap), "needs_you" if gap.is_tried else "dim")
        return cls(note.mark, note.number, note.spans)
