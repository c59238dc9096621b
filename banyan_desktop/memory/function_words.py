"""Finds the words of a query that only hold it together, in some languages other than English.

Among English notes they are rare, so they would otherwise outweigh what is asked about.
"""

from collections.abc import Collection

_LISTS = (
    """aber als am an auch auf aus bei bin das dass dem den der des die du ein eine einem einen einer eines er es für
    gibt habe haben hat ich im in ist kann man mein meine meinem meinen mich mir mit muss nach nicht oder sich sie sind
    um und vom von wann war warum was welche welchen welcher wenn wer werden wie wir wird wo zu zum zur über""",
    """à ai au aux avec ce ces cette comment d dans de des du elle en est et il j je l la le les ma mes mon ne nous on
    ou où par pas pour pourquoi qu quand que quel quelle quels qui quoi sa se ses son sont sur un une vous y""",
    """a al cómo como con cuál cuándo de del dónde el en es esta este está hay la las lo los me mi mis no o para por
    puedo qué que quién se son su sus un una y""",
    """a al che chi ci come con cosa da dei del della di dove e è gli ho i il in l la le lo mi mia mio nel nella non
    per perché qual quale quando si sono su un una""",
    """a ao as com como da das de do dos e é em eu meu minha na não no o onde os ou para por posso qual quando que quem
    se são um uma""",
    """aan bij dat de die dit een en er heb heeft het hoe ik in is kan met mijn naar niet of om op te van voor waar
    waarom wanneer wat welke wie wordt zijn""",
)
_LANGUAGES = [frozenset(listed.split()) for listed in _LISTS]
# English has these too, as words, names or abbreviations, so they show no language.
_ALSO_ENGLISH = {
    *("ai", "al", "bin", "chi", "ci", "con", "da", "die", "dos", "em", "est", "eu", "hat", "hay", "man", "mit", "mon"),
    *("non", "op", "os", "par", "per", "pour", "sa", "son", "un", "van", "war", "den", "las", "los", "ma", "ne", "se"),
}
_ENOUGH = 2


def pick_function_words(words: Collection[str], english: frozenset[str]) -> frozenset[str]:
    """Returns the function words of the language that a query is in. `english` holds English ones."""
    given = set(words)
    best = max(_LANGUAGES, key=lambda language: len(given & language))
    is_other = len((given & best) - english - _ALSO_ENGLISH) >= _ENOUGH and len(given & best) > len(given & english)
    return english | best if is_other else english
