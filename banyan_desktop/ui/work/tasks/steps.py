"""An agent's steps as they happen, ending with the reply that is still streaming."""

from typing import assert_never

from PySide6.QtCore import QEvent, QUrl, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextBrowser

from banyan_desktop.app.views import wording
from banyan_desktop.kernel.state.step_records import (
    AsideStep,
    AttachmentStep,
    IntentStep,
    MessageStep,
    PromptStep,
    ReplyStep,
    ResultStep,
    Step,
    StepKind,
    TestsWrittenStep,
)
from banyan_desktop.text import capitalised
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.style.theme import CODE, SMALL, Tone, colour, scaled

_TESTER = "tester"
_FOLDED_LINES = 4
_FOLDED_CHARACTERS = 400


class Steps(QTextBrowser):
    # The person wants to go back to this step.
    forked = Signal(int)

    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._task_id, self._streaming, self._may_fork = "", False, False
        self._steps: list[Step] = []
        self._unfolded: set[int] = set()
        # Where the stored steps end and the streaming text begins.
        self._stored_end = 0
        self._streamed = ""
        self._following = True
        self.setAccessibleName("Steps")
        self.setPlaceholderText("No steps yet. They appear here as the agent works.")
        self.setOpenLinks(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._follow)
        self.verticalScrollBar().rangeChanged.connect(self._scroll_to_end)
        self.verticalScrollBar().actionTriggered.connect(self._on_scrolled)
        self._refresh = Refresh(session, self, self._load, session.work_changed, session.streamed)

    def present(self, task_id: str, *, streaming: bool, may_fork: bool) -> None:
        if (task_id, may_fork) != (self._task_id, self._may_fork):
            self._task_id, self._may_fork, self._steps, self._following = task_id, may_fork, [], True
            self._redraw()
        self._streaming = streaming
        self._refresh.request()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._redraw()

    async def _load(self) -> None:
        task_id, after = self._task_id, self._steps[-1].id if self._steps else 0
        fresh = await self._session.call(lambda: self._session.banyan.views.steps(task_id, after))
        if task_id != self._task_id or after != (self._steps[-1].id if self._steps else 0):
            return
        live = self._session.kernel.saying(task_id) if self._streaming else None
        streamed = live.text if live else ""
        if fresh or streamed != self._streamed:
            cursor = self._append(fresh)
            self._streamed = streamed
            self._write(cursor, streamed, "needs_you" if live and live.is_notice else "running", gap=10)

    def _redraw(self) -> None:
        steps, self._steps, self._stored_end, self._streamed = self._steps, [], 0, ""
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self._append(steps)
        self.verticalScrollBar().setValue(scrolled)

    def _append(self, steps: list[Step]) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setPosition(self._stored_end)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        for step in steps:
            if self._steps and step.round != self._steps[-1].round:
                self._write(cursor, "Started again", "needs_you", bold=True, gap=16)
            self._steps.append(step)
            self._write_step(cursor, step)
        cursor.endEditBlock()
        self._stored_end = cursor.position()
        return cursor

    def _write_step(self, cursor: QTextCursor, step: Step) -> None:
        match step:
            case PromptStep() | MessageStep() | AttachmentStep():
                self._write(cursor, self._heading(step), "dim", bold=True, gap=10)
                self._write_folded(cursor, step, "dim", mono=False)
            case ReplyStep():
                self._write(cursor, step.text.strip(), "text", gap=10)
            case AsideStep():
                self._write(cursor, step.text, "needs_you", gap=10)
            case IntentStep():
                self._write(cursor, capitalised(step.text), "text", bold=True, gap=10)
                if self._may_fork and (before := self._steps[-2:][0]).kind == StepKind.REPLY:
                    cursor.insertText("  ", self._format("dim"))
                    cursor.insertText("Retry from here", self._format("dim", link=f"fork:{before.id}"))
            case ResultStep():
                self._write_folded(cursor, step, "failed" if step.failed else "dim", mono=True)
            case _:
                assert_never(step)

    def _heading(self, step: Step) -> str:
        """Says whose instructions these are, since an independent tester's steps come before the worker's."""
        if isinstance(step, PromptStep) and step.opens == _TESTER:
            return "The independent tester's instructions"
        follows_tester = any(isinstance(one, TestsWrittenStep) for one in self._steps[-3:])
        return "The working agent's instructions" if follows_tester else "Its instructions"

    def _write_folded(self, cursor: QTextCursor, step: Step, tone: Tone, *, mono: bool) -> None:
        text = step.text.strip()
        head = text if step.id in self._unfolded else "\n".join(text.split("\n")[:_FOLDED_LINES])[:_FOLDED_CHARACTERS]
        self._write(cursor, head.rstrip(), tone, mono=mono)
        if head != text:
            self._write(cursor, "Show all", "accent", link=f"step:{step.id}")

    def _write(
        self,
        cursor: QTextCursor,
        text: str,
        tone: Tone,
        *,
        bold: bool = False,
        mono: bool = False,
        gap: int = 2,
        link: str = "",
    ) -> None:
        if not text:
            return
        text_format, block = self._format(tone, bold=bold, mono=mono, link=link), QTextBlockFormat()
        first, newline, rest = wording.visible(text.replace("\r\n", "\n")).partition("\n")
        if cursor.position():
            block.setTopMargin(gap)
            cursor.insertBlock(block)
        cursor.insertText(first, text_format)
        if newline:
            cursor.insertBlock(QTextBlockFormat())
            cursor.insertText(rest, text_format)

    def _format(self, tone: Tone, *, bold: bool = False, mono: bool = False, link: str = "") -> QTextCharFormat:
        text_format, size = QTextCharFormat(), SMALL if link else 1
        if mono:
            size = CODE
        text_format.setFont(scaled(self.font(), size, bold=bold, mono=mono))
        text_format.setForeground(colour(tone))
        text_format.setAnchor(bool(link))
        text_format.setAnchorHref(link)
        text_format.setFontUnderline(bool(link))
        return text_format

    def _follow(self, address: QUrl) -> None:
        if address.scheme() == "fork":
            self.forked.emit(int(address.path()))
            return
        self._unfolded.add(int(address.path()))
        self._following = False
        self._redraw()

    def _on_scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._following = bar.sliderPosition() >= bar.maximum() - 4

    def _scroll_to_end(self) -> None:
        if self._following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
