"""The answer to a question, with sources that open in the reader."""

import asyncio
import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from banyan_desktop.app.memory.answers import Answer
from banyan_desktop.app.views import wording
from banyan_desktop.errors import BanyanError
from banyan_desktop.ui.memory.entries import Place, entry_of, place_of
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import icon_button
from banyan_desktop.ui.widgets.layout import Sheet, arrange, column, narrow, row, section
from banyan_desktop.ui.widgets.lists import Row, link_list
from banyan_desktop.ui.widgets.markdown import Markdown
from banyan_desktop.ui.widgets.text import Text

_WIDTH = 680
_MOST_MATCHES = 5
_WAITING = "Reading your notes…"


class AnswerView(QFrame):
    opened = Signal(Place)
    closed = Signal()

    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._asking: asyncio.Task[None] | None = None
        self._question, self._body = Text(face="strong", max_lines=3), Sheet()
        self._body.setAccessibleName("The answer")
        top = row(self._question, icon_button("Back to the search", self.closed.emit, "x"), top=True)
        arrange(QVBoxLayout(self), [8, narrow(column(top, self._body), _WIDTH)])

    def ask(self, question: str) -> None:
        self.stop()
        self._question.setText(question)
        self._body.fill([Text(_WAITING, tone="dim")])
        self._asking = self._session.spawn(self._ask(question))

    def stop(self) -> None:
        if self._asking:
            self._asking.cancel()

    async def _ask(self, question: str) -> None:
        try:
            await self._show_matches(question)
            self._present(await self._session.on_kernel(self._session.kernel.ask(question)))
        except BanyanError as error:
            self._body.fill([Text(str(error), tone="failed")])

    async def _show_matches(self, question: str) -> None:
        """Gives something to read meanwhile, since a model on this computer can take minutes."""
        hits = (await self._session.call(self._session.banyan.memory.search, question, k=_MOST_MATCHES)).hits
        places = {hit.memory.id: place_of(hit.memory.id, hit) for hit in hits}
        rows = [Row(one.id, one.title or one.text, "file-text", detail=one.facts) for one in map(entry_of, hits)]
        matches = link_list("Best matches", rows, lambda key: self.opened.emit(places[key]))
        self._body.fill([Text(_WAITING, tone="dim"), *([section("Best matches"), matches] if rows else [])])

    def _present(self, answer: Answer) -> None:
        places = {f"source:{n}": Place(one.memory.id, one.passage[0]) for n, one in enumerate(answer.sources, 1)}

        def link(mark: re.Match[str]) -> str:
            return f"[\\[{mark[1]}\\]](source:{mark[1]})" if f"source:{mark[1]}" in places else mark[0]

        def open_source(key: str) -> None:
            if key in places:
                self.opened.emit(places[key])

        text = Markdown(re.sub(r"(?s)```.*?```|`[^`\n]*`|\[(\d+)\](?!\()", link, answer.text))
        text.cited.connect(open_source)
        rows = []
        for number, one in enumerate(answer.sources, 1):
            facts = filter(None, (one.memory.location, one.place, wording.day(one.memory.created_at)))
            rows.append(Row(f"source:{number}", f"[{number}] {one.title}", "file-text", detail=" · ".join(facts)))
        self._body.fill([text, *([section("Sources"), link_list("Sources", rows, open_source)] if rows else [])])
