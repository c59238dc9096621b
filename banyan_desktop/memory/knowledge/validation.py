"""The gate that every candidate passes: its shape, its quotation, secrets, and whether a person must look first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from banyan_desktop.memory.access.namespaces import USER_NAMESPACE, project_namespace
from banyan_desktop.memory.card import Card, Citation, Standing
from banyan_desktop.memory.importing.items import digest
from banyan_desktop.memory.knowledge.anchors import anchors_for, find_mentioned_paths
from banyan_desktop.memory.knowledge.rules import LASTING, choose_namespace, find_own_words
from banyan_desktop.memory.knowledge.sources import Passage, Source, SourceKind, plain
from banyan_desktop.memory.records import Draft, Origin
from banyan_desktop.memory.words import STOP_WORDS, words_of
from banyan_desktop.settings.formats.documents import explain
from banyan_desktop.settings.redaction import MASK, redacted
from banyan_desktop.text import capitalised

MAX_TEXT = 600
_SHORTEST = 8
_CAUSE = re.compile(
    r"(?i)\b(?:because|caus(?:e|es|ed|ing)|due to|leads? to|led to|results? in|the reason|to blame|is why)\b"
)
_REMEMBER = re.compile(
    r"(?im)(?:^|(?<=[.!?] ))(?:(?:please|also|and),? )*"
    r"remember(?: this\b[^:\n]{0,30})?(?: that |: *|, | (?=to ))\s*"
    r"(.+?(?:(?<!e\.g)(?<!i\.e)(?<!\bDr)(?<!\bM[rs])(?<!\bapprox)(?<!\bvs)(?<!\betc)(?<!\bincl)[.!?](?=\s)|$))"
)


class Candidate(BaseModel, str_strip_whitespace=True):
    quote: str = Field(min_length=_SHORTEST, max_length=2 * MAX_TEXT)
    text: str = Field(min_length=_SHORTEST, max_length=MAX_TEXT)
    subject: Annotated[str, StringConstraints(min_length=1, max_length=100)]
    kind: Literal["fact", "decision", "gotcha", "pattern", "preference"]
    scope: Literal["project", "user"] = "project"
    files: list[str] = []
    cause: bool = False


class CandidateRefused(Exception):
    """Why a candidate is not stored. It never repeats the candidate, which may hold a secret."""


def origin_of(namespace: str, text: str) -> Origin:
    """Returns a card's origin. The same words in the same scope stay one card, even once it is edited or forgotten."""
    mark = digest("card", namespace, plain(text))
    return Origin(mark, mark, mark)


def find_remember_requests(source: Source) -> Iterator[dict[str, object]]:
    """Yields what the user said to remember, which is a candidate whatever a model makes of it."""
    for passage in source.passages:
        if passage.voice != SourceKind.USER:
            continue
        for text in _REMEMBER.findall(passage.text):
            # “Remember to run the tests” is about the work at hand.
            if not text.rstrip().endswith("?") and (LASTING.search(text) or not text.startswith("to ")):
                said, terms = text.removeprefix("to ").strip(), {"kind": "decision" if LASTING.search(text) else "fact"}
                if choose_namespace(text, source.project) == USER_NAMESPACE:
                    terms = {"kind": "preference", "scope": "user"}
                subject = " ".join(said.split()[:6]).rstrip(".,;:")[:100]
                yield {"quote": text, "text": capitalised(said), "subject": subject, **terms}


def admit(proposed: object, source: Source, doubt: str, known_secrets: Sequence[str]) -> Draft:
    """Checks a candidate and returns its card. With a `doubt` about whoever proposed it, the card needs review."""
    try:
        candidate = Candidate.model_validate(proposed)
    except ValidationError as error:
        raise CandidateRefused(f"it is not a card ({explain(error)})") from None
    written = "\n".join([candidate.text, candidate.subject, candidate.quote])
    if MASK in redacted(written, known_secrets):
        raise CandidateRefused("it holds a secret")
    quote = plain(candidate.quote)
    spoken = [one for one in source.passages if one.voice and len(quote) >= _SHORTEST and quote in plain(one.text)]
    if not spoken:
        raise CandidateRefused("its quotation is not in the source")
    # An agent that repeats an outsider's words does not make them its own.
    passage = min(spoken, key=lambda one: (one.voice != SourceKind.USER, one.voice != SourceKind.OUTSIDE))
    assert passage.voice
    general = candidate.kind == "preference" and candidate.scope == "user"
    namespace = USER_NAMESPACE if general else project_namespace(source.project)
    card = Card(citations=(Citation(source.label, candidate.quote, passage.voice, source.task_id),))
    rule = _find_rule(candidate, passage)
    # A part of a sentence can say the opposite of the whole.
    text = rule if rule and plain(rule) != plain(candidate.text) else candidate.text
    if not (general or rule):
        paths = [*candidate.files, *find_mentioned_paths(candidate.text)]
        card = replace(card, anchors=anchors_for(paths, source.read_file), checks=source.tested)
    if reason := doubt or _find_review_reason(candidate, passage, source):
        card = replace(card, standing=Standing.REVIEW, reason=reason)
    elif rule:
        card = replace(card, is_rule=True)
    return Draft(
        content=text,
        namespace=namespace,
        kind=candidate.kind,
        title=candidate.subject,
        pinned=card.is_rule,
        origin=origin_of(namespace, text),
        card=card,
    ).checked()


def _find_rule(candidate: Candidate, passage: Passage) -> str:
    """Returns the user's whole sentence, if the candidate quotes a lasting wish. “It always crashes” is only a fact."""
    is_wish = candidate.kind in ("preference", "decision") and bool(LASTING.search(candidate.text))
    whole = find_own_words(candidate.text, [passage]) if is_wish else ""
    return whole if plain(candidate.text) in plain(whole) and len(whole) <= MAX_TEXT and MASK not in whole else ""


def _find_review_reason(candidate: Candidate, passage: Passage, source: Source) -> str:
    def is_suspect(one: Passage) -> bool:
        return one.voice == SourceKind.OUTSIDE or (bool(source.doubt) and one.voice != SourceKind.USER)

    suspect = {word for one in source.passages if is_suspect(one) for word in words_of(one.text)}
    sound = {word for one in source.passages if not is_suspect(one) for word in words_of(one.text)}
    # A model can be talked into pinning an outsider's claim to a harmless quotation.
    borrowed = (set(words_of(candidate.text)) & suspect) - sound - STOP_WORDS
    if is_suspect(passage) or len(borrowed) > 1:
        return source.doubt or "It comes from untrusted content."
    if candidate.kind == "preference" and passage.voice != SourceKind.USER:
        return "It states your preference, but the words are not yours."
    if (candidate.cause or _CAUSE.search(candidate.text)) and not source.tested:
        return "It claims a cause that no check tested."
    return ""
