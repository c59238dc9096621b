"""A rule is a card in the user's own words. It is pinned, is about no file, and no agent's rating counts against it."""

import re
from collections.abc import Iterable
from pathlib import Path

from banyan_desktop.memory.access.namespaces import USER_NAMESPACE, project_namespace
from banyan_desktop.memory.knowledge.sources import Passage, SourceKind, plain
from banyan_desktop.memory.words import STOP_WORDS, words_of
from banyan_desktop.text import capitalised

LASTING = re.compile(r"(?i)\b(?:always|never|prefer|from now on|in (?:the )?future|going forward)\b")

_ASKING = re.compile(
    r"(?i)^(?:(?:please|also|and|oh|ok),? )*(?:remember|keep in mind|note)"
    r"(?: this\b[^:\n]{0,30})?(?: that |: *|, | to |[.!]?$)"
)
_EVERYWHERE = re.compile(
    r"(?i)\bI (?:always |really )?(?:prefer|like|dislike|hate)\b|\ball (?:of )?(?:my )?projects\b"
    r"|\b(?:(?:in|for) (?:every|any) project\b(?! file)|(?:every|any) project(?=\s*(?:[.,;:!]|$)| (?:I|we|of|that)\b))"
)
_DENIAL = re.compile(r"(?i)\b(?:not?|never|avoid|stop|dont|cannot)\b|n['’]t\b")
_HERE = re.compile(r"(?i)\b(?:here|this (?:project|repo\w*|folder|codebase))\b")
# A model may reword a rule, but with fewer of its words than this it has said something else.
_SHARED_WORDS = 0.7
_MOST_SENTENCES = 3


def find_own_words(text: str, said: Iterable[Passage]) -> str:
    """Returns the user's whole sentences that say what `text` does, so that no “not” is lost, or else nothing."""
    wanted, best = set(words_of(text)) - STOP_WORDS, (0.0, 0, "")
    for passage in said:
        sentences = re.split(r"(?<=[.!?])\s+|\n+", passage.text) if passage.voice == SourceKind.USER else []
        for start in range(len(sentences)):
            for length in range(1, _MOST_SENTENCES + 1):
                words = " ".join(sentences[start : start + length])
                # An item under “do not:” says the opposite when it stands alone.
                if _DENIAL.search(text) and not _DENIAL.search(words):
                    continue
                shared = len(wanted & set(words_of(words))) / max(len(wanted), 1)
                best = max(best, (2 if plain(text) in plain(words) else shared, -len(words), words))
    return without_request(best[2]) if best[0] >= _SHARED_WORDS and plain(text) else ""


def without_request(said: str) -> str:
    """Leaves out an opening such as “Please remember that”."""
    rest = _ASKING.sub("", said.strip()).strip()
    return capitalised(rest) if rest.partition(" ")[0].isalpha() else rest


def choose_namespace(rule: str, project: Path) -> str:
    return USER_NAMESPACE if _EVERYWHERE.search(rule) and not _HERE.search(rule) else project_namespace(project)
