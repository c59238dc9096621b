"""Words as the full-text index sees them. Query text reaches FTS5 only as quoted words, so none of it is syntax."""

import itertools
import re
import sqlite3
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from banyan_desktop.memory.function_words import pick_function_words
from banyan_desktop.memory.records import Span
from banyan_desktop.store.spellings import SEPARATOR, SPACED_WORD, UNSPACED, parts_of, plain_forms

MAX_TERMS = 128
MIN_PREFIX = 2
PHRASE_WEIGHT = 0.5
_MAX_REMEMBERED = 100_000
TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co Mn Mc'"

_WORD = f"[{UNSPACED}]|{SPACED_WORD}"
_GAP = "\x1f"
# Symbols include emoji, the newer of which FTS5 would take for letters of the word that they touch.
_ALONE = f"([{UNSPACED}\u20a0-\u20cf\u2190-\u2bff\ufe00-\ufe0f\U0001f000-\U0001faff])"

STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren as at be because been before being between both but by can
    could couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her
    here hers herself him himself his how i if in into is isn it its itself just ll m me might more most my myself no
    nor not of on once only or other our ours re s same shall she should shouldn so some such t than that the their
    theirs them themselves then there these they this those through to too until us ve very was wasn we were weren what
    when where which while who whom whose why will with would wouldn you your yours yourself
    的 了 吗 呢 吧""".split()  # noqa: SIM905
)

# Forms that no stemmer joins. A question asks “when did I buy”, and the note says “bought”.
_IRREGULAR = """become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    choose/chose/chosen come/came draw/drew/drawn drink/drank drive/drove/driven eat/ate/eaten fall/fell/fallen
    feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten
    give/gave/given go/went/gone/goes grow/grew/grown hear/heard hide/hid/hidden hold/held keep/kept know/knew/known
    learn/learnt lend/lent lose/lost make/made mean/meant meet/met pay/paid ride/rode/ridden run/ran say/said
    see/saw/seen sell/sold send/sent shoot/shot sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent
    stand/stood steal/stole/stolen swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown
    understand/understood wake/woke wear/wore/worn write/wrote/written child/children man/men woman/women
    person/people foot/feet tooth/teeth mouse/mice"""
_FORMS = {word: group.split("/") for group in _IRREGULAR.split() for word in group.split("/")}
# What stemming removes. “runni” is the start of no stem, but with the rest of “ing” it has one.
_ENDINGS = """ing ings ed es ies ied er ers ly ally ation ations ational ization izing ized ment ments ness ity ities
    ibility ability able ible ance ence ancy ency ant ent ive ous ously ful ical ism ate ated ating ion al""".split()  # noqa: SIM905


def to_indexed(text: str) -> str:
    text = text.replace(SEPARATOR, " ")
    return text if text.isascii() else re.sub(_ALONE, f"{_GAP}\\1{_GAP}", unicodedata.normalize("NFKC", text))


def from_indexed(indexed: str) -> str:
    return indexed.replace(_GAP, "")


def words_of(text: str) -> list[str]:
    return re.findall(_WORD, unicodedata.normalize("NFKC", text).lower())


@lru_cache(10_000)
def _list_spellings(word: str) -> tuple[tuple[str, str], ...]:
    """Lists the forms under which a word is indexed, each after its first letter in lower case."""
    return tuple((form[0].lower(), form) for form in (word, *plain_forms(word), *parts_of(word)))


@dataclass(frozen=True)
class Term:
    """A word, the start of one, or adjacent words."""

    words: tuple[str, ...]
    stems: tuple[str, ...]
    prefix: bool = False
    forms: tuple["Term", ...] = ()
    """Other forms, which count as the word itself."""

    @property
    def phrase(self) -> bool:
        return len(self.words) > 1

    @property
    def expression(self) -> str:
        return f'"{" ".join(self.words)}"'


class Stemmer:
    """Asks SQLite's own tokenizer, so that stems always agree with the index. Not safe to share between threads."""

    def __init__(self) -> None:
        self._scratch = sqlite3.connect(":memory:", check_same_thread=False)
        self._scratch.execute(f"CREATE VIRTUAL TABLE words USING fts5 (word, content = '', tokenize = \"{TOKENIZER}\")")
        self._scratch.execute("CREATE VIRTUAL TABLE stems USING fts5vocab (words, instance)")
        self._known: dict[str, tuple[str, ...]] = {}

    def stems(self, words: Iterable[str]) -> list[tuple[str, ...]]:
        words = list(words)
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        if new := [word for word in set(words) if word not in self._known]:
            self._known.update(dict.fromkeys(new, ()))
            self._scratch.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(map(to_indexed, new)))
            for number, stem in self._scratch.execute("SELECT doc, CAST(term AS BLOB) FROM stems ORDER BY offset"):
                # A lone accent is a word with nothing left in it.
                if stem:
                    self._known[new[number]] += (stem.decode(errors="ignore"),)
            self._scratch.rollback()
        return [self._known[word] for word in words]

    def terms(self, query: str) -> list[Term]:
        """Returns each significant word, and each pair that was typed joined (`dry-run`, `v1.2`, `缓存`) or quoted."""
        query = unicodedata.normalize("NFKC", query).lower()
        found = list(re.finditer(_WORD, query))
        words = [match[0] for match in found]
        stems = dict(zip(words, self.stems(words), strict=True))
        ignored = pick_function_words(words, STOP_WORDS)
        significant = [word for word in words if word not in ignored] or words
        terms = {
            stems[word]: Term((word,), stems[word], forms=self._other_forms(word))
            for word in significant
            if stems[word]
        }
        for left, right in itertools.pairwise(found):
            between = query[left.end() : right.start()]
            quoted = query.count('"', 0, left.start()) % 2 and '"' not in between
            pair = stems[left[0]] + stems[right[0]]
            if (quoted or between in ("", "-", "_", ".", "/", ":", "::")) and len(pair) > 1:
                terms.setdefault(pair, Term((left[0], right[0]), pair))
        return list(terms.values())[:MAX_TERMS]

    def unfinished(self, term: Term) -> Term:
        """Widens the term to every word that begins as it does."""
        (word,) = term.words
        cuts = ((ending, cut) for ending in _ENDINGS for cut in range(len(ending)))
        whole = [word + ending[cut:] for ending, cut in cuts if word.endswith(ending[:cut])]
        # A word that ends in a digit is folded, but not stemmed.
        folded, *stems = self.stems([f"{word}0", *whole])
        if len(folded) != 1:
            return term
        start = folded[0][:-1]
        shorter = {stem: Term((form,), stem) for form, stem in zip(whole, stems, strict=True)}
        forms = (term, *term.forms, *(form for stem, form in shorter.items() if not stem[0].startswith(start)))
        return Term(term.words, (start,), prefix=True, forms=forms)

    def _other_forms(self, word: str) -> tuple[Term, ...]:
        others = [form for form in (*_FORMS.get(word, ()), *plain_forms(word)) if form != word]
        return tuple(Term((form,), stems) for form, stems in zip(others, self.stems(others), strict=True) if stems)

    def pick_matching(self, texts: Iterable[str], terms: Iterable[Term]) -> set[str]:
        """Returns the words of these texts that are forms of the terms, as they are spelt there."""
        single = [term for term in terms if not term.phrase]
        exact = {form.stems for term in single for form in (term, *term.forms)}
        prefixes = tuple(term.stems[0] for term in single if term.prefix)
        # Stemming keeps a word's first letter, so most words need not be stemmed at all.
        initials = {stems[0][:1] for stems in exact}
        likely = [
            (form, word)
            for word in set(re.findall(_WORD, " ".join(texts)))
            for initial, form in _list_spellings(word)
            if initial in initials or initial > "z"
        ]
        return {
            word
            for (_, word), stems in zip(likely, self.stems(form for form, _ in likely), strict=True)
            if stems in exact or (prefixes and stems and stems[0].startswith(prefixes))
        }


def find_spans(text: str, words: Collection[str], offset: int) -> tuple[Span, ...]:
    """Returns where these words stand in `text`. Touching ones are joined."""
    spans: list[Span] = []
    for match in re.finditer(_WORD, text):
        if match[0] in words:
            start, stop = match.start() + offset, match.end() + offset
            spans.append((spans.pop()[0] if spans and spans[-1][1] >= start else start, stop))
    return tuple(spans)
