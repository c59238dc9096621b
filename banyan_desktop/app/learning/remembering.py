"""Keeps what the user says to keep. Only their own words become a rule; an agent's wait for review."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.access.namespaces import USER_NAMESPACE, project_namespace
from banyan_desktop.memory.card import IN_USE, Card, Citation, Standing
from banyan_desktop.memory.knowledge import rules
from banyan_desktop.memory.knowledge.card_store import CardStore
from banyan_desktop.memory.knowledge.sources import SourceKind
from banyan_desktop.memory.knowledge.transcripts import split_turn
from banyan_desktop.memory.knowledge.validation import MAX_TEXT, origin_of
from banyan_desktop.memory.records import Draft, Filters, Memory
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.settings.redaction import MASK, redacted
from banyan_desktop.store.database import Database

# In each scope. Every agent is sent them all.
MAX_RULE_CHARACTERS = 6000
_MOST_PINNED = 2000
_NOT_SAID = "An agent asked to keep it, but the words are not yours."


def keep_from_agent(database: Database, project: Path, text: str, said: Sequence[str], citation: Citation) -> Memory:
    """Keeps a card that an agent proposes. `said` is all that the user wrote to that agent."""
    own = rules.find_own_words(text, [passage for message in said for passage in split_turn("user", message)])
    if own and len(own) <= MAX_TEXT:
        return keep_rule(database, project, own, citation)
    card = Card(standing=Standing.REVIEW, reason=_NOT_SAID, citations=(replace(citation, voice=SourceKind.AGENT),))
    return store_card(database, _make_draft(text, project_namespace(project), card))


def can_be_rule(text: str) -> bool:
    return 0 < len(text) <= MAX_TEXT and MASK not in redacted(text)


def keep_rule(database: Database, project: Path, rule: str, citation: Citation) -> Memory:
    card = Card(citations=(replace(citation, quote=rule, voice=SourceKind.USER),), is_rule=True)
    return store_card(database, replace(_make_draft(rule, rules.choose_namespace(rule, project), card), pinned=True))


def list_rules(store: MemoryStore, *namespaces: str) -> list[Memory]:
    """Lists the rules in force, the oldest first."""
    pinned = store.pinned(Filters(namespaces=namespaces, standings=IN_USE), _MOST_PINNED)
    return sorted((one for one in pinned if one.is_rule), key=lambda one: one.created_at)


def _make_draft(text: str, namespace: str, card: Card) -> Draft:
    if MASK in redacted(text):
        raise InputError("That seems to hold a secret, so it was not kept.")
    title = " ".join(text.split()[:6]).rstrip(".,;:")[:100]
    kind = "preference" if namespace == USER_NAMESPACE else "decision" if card.is_rule else "fact"
    return Draft(
        content=text, namespace=namespace, kind=kind, title=title, origin=origin_of(namespace, text), card=card
    )


def store_card(database: Database, draft: Draft) -> Memory:
    assert draft.origin and draft.card
    cards = CardStore(database, store := MemoryStore(database, USER))
    with database.transaction(durable=True):
        known, is_forgotten = store.known_as(draft.origin) or (None, False)
        if known and not draft.card.is_rule:
            if is_forgotten:
                raise InputError("The user has turned that down before.")
            return known
        others = [one for one in list_rules(store, draft.namespace) if one.content != draft.content]
        if draft.card.is_rule and sum(len(one.content) for one in (*others, draft)) > MAX_RULE_CHARACTERS:
            raise InputError(f"The rules of one scope may have {MAX_RULE_CHARACTERS:,} characters. Forget one first.")
        if known and not is_forgotten and known.standing in (*IN_USE, Standing.REVIEW, Standing.QUARANTINED):
            return store.change(known.id, content=draft.content, pinned=True, card=draft.card)
        return store.get(cards.add(replace(draft, origin=None) if known else draft, [])[0])
