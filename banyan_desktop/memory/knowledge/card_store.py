"""Stores cards and changes their standing. Each change is a version of the memory, so it shows in its history."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.card import IN_USE, Anchor, Card, Standing
from banyan_desktop.memory.knowledge.anchors import anchors_for, digest_of, read_project_file
from banyan_desktop.memory.knowledge.sources import SourceKind
from banyan_desktop.memory.records import Draft, Memory, UnknownMemoryError
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.database import Database

MAX_CITATIONS = 10
Outcome = Literal["published", "review", "disputed", "merged"]


class CardStore:
    def __init__(self, database: Database, store: MemoryStore) -> None:
        self._database, self.store = database, store

    def get(self, memory_id: str) -> tuple[Memory, Card]:
        memory = self.store.get(memory_id)
        if memory.card is None:
            raise InputError(f"The memory {memory_id} is a note, and not a card.")
        return memory, memory.card

    def among(self, memory_ids: Sequence[str], *standings: str) -> list[Memory]:
        """Returns those that are still there, with one of these standings."""
        found = []
        for memory_id in memory_ids:
            with suppress(UnknownMemoryError):
                found.append(self.store.get(memory_id))
        return [memory for memory in found if memory.standing in standings]

    def amend(self, memory_id: str, **changes: Any) -> None:
        with self._database.transaction(durable=True):
            self.store.change(memory_id, card=replace(self.get(memory_id)[1], **changes))

    def add(self, draft: Draft, rivals: Sequence[str]) -> tuple[str, Outcome]:
        """Stores a card and publishes it. One that waits for review disputes no other until it is kept."""
        with self._database.transaction(durable=True):
            memory = self.store.add(draft)
            return memory.id, "review" if memory.standing == Standing.REVIEW else self.publish(memory.id, rivals)

    def publish(self, memory_id: str, rivals: Sequence[str]) -> Outcome:
        with self._database.transaction(durable=True):
            others = [memory.id for memory in self.among(rivals, *IN_USE, Standing.DISPUTED)]
            # No card can take a rule out of use.
            if any(self.get(one)[0].is_rule for one in others) and not self.get(memory_id)[0].is_rule:
                self.amend(memory_id, standing=Standing.QUARANTINED, reason="It goes against a rule of yours.")
                return "disputed"
            for one, against in ((memory_id, others), *((other, [memory_id]) for other in others)):
                self._set_rivals(one, tuple(dict.fromkeys([*self.get(one)[1].rivals, *against])))
        return "disputed" if others else "published"

    def remove_rival(self, memory_id: str, rival_id: str) -> None:
        """Takes the link away. With no other rival, the card is in use again."""
        for memory in self.among([memory_id], Standing.DISPUTED):
            assert memory.card
            self._set_rivals(memory_id, tuple(one for one in memory.card.rivals if one != rival_id))

    def merge(self, memory_id: str, draft: Draft) -> None:
        """Adds a trusted repetition as another source, which shows that the card holds for the files as they are."""
        with self._database.transaction(durable=True):
            card, said = self.get(memory_id)[1], draft.card
            if not said or said.standing == Standing.REVIEW or set(said.citations) <= set(card.citations):
                return
            changes: dict[str, Any] = {
                "citations": (*card.citations, *said.citations)[:MAX_CITATIONS],
                "checks": tuple(dict.fromkeys((*card.checks, *said.checks))),
            }
            if card.standing == Standing.STALE and (said.anchors or not card.anchors):
                changes |= {"standing": Standing.ACTIVE, "reason": "", "changed": (), "anchors": said.anchors}
            self.amend(memory_id, **changes)

    def trust(self, memory_id: str, project: Path | None) -> None:
        """Records the user's word that a stale or quarantined card holds, for the files as they are now."""
        with self._database.transaction(durable=True):
            card = self.get(memory_id)[1]
            if card.standing not in (Standing.STALE, Standing.QUARANTINED):
                raise InputError("This card is neither stale nor quarantined.")
            paths = [anchor.path for anchor in card.anchors]
            anchors = anchors_for(paths, lambda path: read_project_file(project, path)) if project else ()
            self.amend(memory_id, standing=Standing.ACTIVE, reason="", changed=(), anchors=anchors)

    def mark_stale_cards(self, project: Path, is_explained: Callable[[str, Anchor, str], bool]) -> int:
        """Marks the cards whose files differ, and clears those whose files are back. Returns how many turned stale.

        An anchor moves on to its file's new digest where `is_explained` says, for that card, that the change keeps it.
        """
        if not project.is_dir():
            return 0
        digest: Callable[[str], str] = cache(lambda path: digest_of(read_project_file(project, path)))
        turned = 0
        for memory in self.store.cards(IN_USE, [project_namespace(project)]):
            if memory.card and (differing := _find_changed(memory.card.anchors, digest)) != memory.card.changed:
                anchors = (one for one in memory.card.anchors if one.path in differing)
                kept = {
                    one.path
                    for one in anchors
                    if _is_users_wish(memory) or is_explained(memory.id, one, digest(one.path))
                }
                with self._database.transaction(durable=True):
                    for current in self.among([memory.id], *IN_USE):
                        assert current.card
                        moved = (
                            Anchor(one.path, digest(one.path)) if one.path in kept else one
                            for one in current.card.anchors
                        )
                        now = tuple(moved)
                        changed = _find_changed(now, digest)
                        if changed and current.standing != Standing.STALE:
                            turned += 1
                        standing = _freshness(changed) if changed or current.card.changed else {}
                        self.amend(memory.id, anchors=now, changed=changed, **standing)
        return turned

    def _set_rivals(self, memory_id: str, rivals: tuple[str, ...]) -> None:
        if rivals:
            self.amend(memory_id, rivals=rivals, standing=Standing.DISPUTED, reason="Another card contradicts it.")
        else:
            self.amend(memory_id, rivals=(), **_freshness(self.get(memory_id)[1].changed))


def _is_users_wish(memory: Memory) -> bool:
    """Tells whether a card is what the user wants, which holds whatever becomes of a file."""
    voices = [one.voice for one in memory.card.citations[:1]] if memory.card else []
    return memory.kind in ("preference", "decision") and voices == [SourceKind.USER]


def _find_changed(anchors: Sequence[Anchor], digest: Callable[[str], str]) -> tuple[str, ...]:
    return tuple(anchor.path for anchor in anchors if digest(anchor.path) != anchor.digest)


def _freshness(changed: Sequence[str]) -> dict[str, str]:
    if changed:
        return {"standing": Standing.STALE, "reason": f"{', '.join(changed)} changed since it was learnt."}
    return {"standing": Standing.ACTIVE, "reason": ""}
