"""Notices when the memory is in more languages than English, and so needs the larger search model."""

import re

from banyan_desktop.store.database import Database

# Either this many passages, or this share of them. Counting then stops, so that the model does not change back.
ENOUGH_PASSAGES, ENOUGH_SHARE = 20, 0.02
# In a large memory, that many are misjudged or do not matter, and embedding it all again is costly.
LEAST_SHARE = 0.002
_BATCH, _OPENING = 2000, 400
_WORD = re.compile(r"[^\W\d_]+")
_BEYOND_LATIN = re.compile(r"[^\x00-\u024f\u1e00-\u1eff]")
_ENGLISH = frozenset("the and of to is are was with that this for you it have not be on at by from we".split())  # noqa: SIM905
# Frequent words of other languages in Latin letters, that English text and code rarely have.
_OTHERS = frozenset(
    """der die das und ist nicht ein eine einen dem mit für von zu im auf wird wir ich sich beim bei zum am
    le la les des une est et du pour dans avec que qui sur nous je au aux pas
    el los las una es por para con del se está en mi
    il di che è della per gli sono nel alla não um uma da dos com é na ao
    het een van niet voor zijn op ik och att är som på inte og er til ikke det jeg
    się nie jest że ve bir bu için ile ja että ei az egy és hogy
    yang dan untuk dengan tidak ini și în este cu của và là không""".split()  # noqa: SIM905
)


def is_other_language(text: str) -> bool:
    """Guesses by script and by frequent words. Code, figures and a quoted phrase count as English."""
    words = _WORD.findall(text.lower())
    accented = [] if text.isascii() else [word for word in words if not word.isascii()]
    if 3 * sum(bool(_BEYOND_LATIN.search(word)) for word in accented) > len(words):
        return True
    # With capitals they are names, such as MIT, EST and Los Angeles.
    typed = _WORD.findall(text[:1].lower() + text[1:])
    signs = len(_OTHERS.intersection(typed).union(accented))
    return signs >= max(2, len(words) / 15) and signs > 2 * len(_ENGLISH.intersection(words))


def has_other_languages(database: Database) -> bool:
    ((passages, others),) = database.rows("SELECT passages, others FROM memory_languages")
    return bool(others >= max(min(ENOUGH_PASSAGES, ENOUGH_SHARE * passages), LEAST_SHARE * passages, 1))


def count_next(database: Database, unless_over: int = _BATCH) -> bool:
    """Counts the next passages that are not sealed, unless more than this many wait. Returns whether it did."""
    if has_other_languages(database):
        return False
    read_to = database.value("SELECT read_to FROM memory_languages")
    unread = f"SELECT rowid, substr(words, 1, {_OPENING}) FROM memory_words WHERE rowid > ? ORDER BY rowid LIMIT ?"
    rows = database.rows(unread, read_to, min(unless_over + 1, _BATCH))
    if not 0 < len(rows) <= unless_over:
        return False
    others = sum(is_other_language(words) for _, words in rows)
    with database.transaction():
        database.execute(
            "UPDATE memory_languages SET read_to = ?, passages = passages + ?, others = others + ? WHERE read_to = ?",
            *(rows[-1][0], len(rows), others, read_to),
        )
    return True
