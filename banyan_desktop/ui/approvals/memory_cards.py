"""Requests about memory: a batch of cards to review, and two cards that contradict each other."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.app.views.records import RequestView
from banyan_desktop.memory.records import Memory
from banyan_desktop.ui.approvals.panels import Build, Panel
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Area, Button, check_box, labelled
from banyan_desktop.ui.widgets.layout import Sheet, card, remark, row
from banyan_desktop.ui.widgets.text import Line, Text


class _CardsPanel(Panel):
    async def _cards(self) -> dict[int, Memory]:
        return await self.session.call(lambda: self.session.banyan.knowledge.reviews.cards_of(self.request))

    def _keep(self, numbers: Collection[int]) -> None:
        self.decide(partial(self.session.banyan.knowledge.reviews.keep, self.request, numbers))


class ReviewPanel(_CardsPanel):
    def __init__(self, session: WindowSession, view: RequestView) -> None:
        self._ticks: dict[int, QCheckBox] = {}
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        return [Button("Keep the ticked", self.approve, "check", "primary"), Button("Keep none", self.deny)]

    def approve(self) -> None:
        self._keep([number for number, tick in self._ticks.items() if tick.isChecked()])

    async def load(self) -> Build:
        return partial(self._build, await self._cards())

    def _build(self, cards: dict[int, Memory]) -> list[QWidget]:
        parts: list[QWidget] = [Text("No agent sees these until you keep them.", tone="dim")] if self.is_open else []
        for number, memory in cards.items():
            tick = self._ticks[number] = check_box(f"{number}. {memory.title[:60]}", checked=True)
            heading = tick if self.is_open else Line(tick.accessibleName(), "strong")
            doubt = remark("warning", memory.card.reason if memory.card else "", "needs_you", text_tone="dim")
            parts.append(card(row(heading, None, Line(memory.kind, "small", "dim", fixed=True)), *_body(memory), doubt))
        return [Sheet(*parts, gap=12)]


class DisputePanel(_CardsPanel):
    def __init__(self, session: WindowSession, view: RequestView) -> None:
        self._wording = Area("Or write what is true, in place of both")
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        return [
            Button("Keep the earlier", self.deny),
            Button("Keep the later", partial(self._keep, [2])),
            Button("Keep both", self.approve),
        ]

    async def load(self) -> Build:
        return partial(self._build, await self._cards())

    def _build(self, cards: dict[int, Memory]) -> list[QWidget]:
        about = "Both are withheld from agents until you decide."
        parts: list[QWidget] = [Text(about, tone="dim")] if self.is_open else []
        for number, memory in cards.items():
            heading = f"{'Earlier' if number == 1 else 'Later'} · {memory.kind} · {wording.day(memory.created_at)}"
            parts.append(card(Line(heading, "small", "dim"), *_body(memory)))
        if self.is_open:
            parts += [labelled(self._wording), row(Button("Rewrite", self._rewrite, "pencil-simple"), None)]
        return [Sheet(*parts, gap=12)]

    def submit(self) -> None:
        if self._wording.value.strip():
            self._rewrite()
        else:
            self.approve()

    def _rewrite(self) -> None:
        self.decide(partial(self.session.banyan.knowledge.reviews.rewrite, self.request, self._wording.value))


def _body(memory: Memory) -> list[QWidget]:
    cited = memory.card.citations[:1] if memory.card else ()
    return [Text(memory.content), *(Text(wording.citation(one), "small", "dim") for one in cited)]
