"""Makes small changes to the work's lines, which keep them valid and which a check on their meaning should notice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice, pairwise

from banyan_desktop.kernel.change import lexing
from banyan_desktop.kernel.change.assertions import LONGEST_LINE
from banyan_desktop.kernel.change.lexing import IN_STRING
from banyan_desktop.kernel.change.parts import Part, SplitChange

MAX_PER_LINE = 7
_OPPOSITES = {
    "===": "!==",
    "!==": "===",
    "==": "!=",
    "!=": "==",
    "<=": ">",
    ">=": "<",
    "<": ">=",
    ">": "<=",
    "&&": "||",
    "||": "&&",
    "and": "or",
    "or": "and",
    "min": "max",
    "max": "min",
    "not ": "",
    "is not": "is",
    "True": "False",
    "False": "True",
    "true": "false",
    "false": "true",
    "+=": "-=",
    "-=": "+=",
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "//": "*",
    "%": "*",
}
_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPERATOR = re.compile(
    r"""(?x) (?<![=!<>]) [=!]==? | (?<![<>]) [<>]= | (?<=\ ) [<>] (?=\ ) | && | \|\| | [+-]=
    | \b(?: and | or | is\ not | [Tt]rue | [Ff]alse )\b | \bnot\  | \b(?: min | max )(?=\()
    | (?<=[\w)\]"']\ ) (?: // | [-+*/%] ) (?=\ \S) | (?<=[\w)\]]) (?<!\d[eE]) [-+] (?=[\w(])"""
)
_BOOLEAN = re.compile(r"\b([Tt]rue|[Ff]alse)\b")
_COMPARISON = re.compile(r"([\w.]+) ([<>]=?) (-?[\w.]+)")
_NUMBER = re.compile(r"(?<![\w.])\d{1,15}(?!\w)")
_STRING = re.compile(f"(?<=[\"'`]){IN_STRING}+(?=[\"'`])")
_PLAIN_VALUE = re.compile(r"(?:(?<=: )|(?<== )|(?<==)|(?<=- ))[A-Za-z][\w./-]*(?=\s*$)")
_CONDITION = re.compile(r"^\s*(?:\} ?)?(?:el|else )?if(?: (?!let )|(?=\())([^;]+?)(?::| ?\{|(?<=\)))\s*$")
_CONNECTIVE = re.compile(r" (?:(and|&&)|or|\|\|) ")
_RETURNED = re.compile(r"^\s*return ([^;]+?);?\s*$")
_STATEMENT = re.compile(r"^\s*((?:raise |throw |(?:await )?(?!(?:if|for|while|switch)\b)[\w.]+\().*?)\s*$")
_NOT_BEHAVIOUR = re.compile(
    r"^\s*(import\b|from \S+ import|use |#(?!\s*define )|@|package )|\brequire\(|\b(log|logg\w+|warnings)\."
)
_MESSAGE = re.compile(r"\b(raise|throw|panic|Errorf|errors\.New)\b")
_OPERAND = r"(?:[^(),=\[\]{}]|\([^()]*\)|\[[^\[\]]*\])+"
_PAIR = re.compile(rf"(?=\(({_OPERAND}), ({_OPERAND})\))")
_ORDER_IS_FREE = re.compile(r"(?i)(?:min|max|equals?|eq|gcd|lcm|union|\bin |except |isinstance\(.*)$")
_DEFINITION = re.compile(r"\b(?:def|func|function|fn|class)\b|=>|\{\s*$")
_UNTYPED = (".py", ".js", ".mjs", ".cjs", ".jsx", ".rb", ".php", ".lua")


@dataclass(frozen=True)
class Mutant:
    path: str
    index: int
    text: str


def make_mutants(change: SplitChange, part: Part) -> list[Mutant]:
    """Returns the mutants of a part's new lines, the coarsest of each line first."""
    if not part.new:
        return []
    masked, mutants = change.mask(part.path), []
    for index, line in zip(part.indexes, part.new, strict=True):
        if lexing.is_prose(part.path):
            texts = _mutate_prose(line)
        elif len(line) > LONGEST_LINE or _NOT_BEHAVIOUR.search(masked[index]):
            continue
        else:
            following = "".join(masked[index + 1 : index + 2])
            edits = _mutate_code(part.path, masked[index], following)
            texts = (line[:start] + new.replace(IN_STRING, line[start:end]) + line[end:] for start, end, new in edits)
            texts = chain(texts, _swap_operands(line, masked[index]) if part.path.endswith(_UNTYPED) else ())
        mutants += [Mutant(part.path, index, text) for text in islice(texts, MAX_PER_LINE) if text != line]
    return mutants


def spread_over_lines(mutants: Sequence[Mutant]) -> list[Mutant]:
    """Puts one mutant of each line before a second of any, so that one untested line does not use up the tries."""
    lines = (same for _, same in groupby(mutants, key=lambda one: (one.path, one.index)))
    ranked = [pair for same in lines for pair in enumerate(same)]
    return [mutant for _, mutant in sorted(ranked, key=lambda pair: pair[0])]


def _mutate_prose(line: str) -> Iterator[str]:
    """Leaves headings alone: a check that finds only those has not looked at what a document says."""
    if re.match(r"#+ ", line):
        return
    if re.search(r"[^\W\d_]", line):
        yield re.sub(r"\d", _next_digit, re.sub(r"[^\W\d_]", lambda found: "q" if found[0] == "x" else "x", line))
    if re.search(r"\d", body := re.sub(r"^\s*\d+[.)] ", "", line)):
        yield line.removesuffix(body) + re.sub(r"\d", _next_digit, body)


def _next_digit(found: re.Match[str]) -> str:
    return str(int(found[0]) % 9 + 1)


def _mutate_code(path: str, code: str, following: str) -> Iterator[tuple[int, int, str]]:
    """Yields spans of a masked line with their replacements, in which `IN_STRING` stands for the span's own text."""
    is_program, is_python = lexing.is_program(path), path.endswith(".py")
    is_whole = all(code.count(opening) == code.count(closing) for opening, closing in ("()", "[]"))
    if is_program and is_whole and (found := _CONDITION.match(code)):
        yield from _fix_condition(code, *found.span(1), is_python)
    is_whole = is_whole and code.count("{") == code.count("}")
    if is_whole and path.endswith(_UNTYPED) and (found := _RETURNED.match(code)):
        yield *found.span(1), '"mutant"'
    is_own_statement = not code.rstrip().endswith((",", ":")) and (is_python or code.rstrip().endswith(";"))
    if is_program and is_whole and is_own_statement and (found := _STATEMENT.match(code)):
        yield *found.span(1), ("pass" if _MESSAGE.search(code) else "None") if is_python else ";"
    if _MESSAGE.search(code):
        return
    for found in (_OPERATOR if is_program else _BOOLEAN).finditer(code):
        yield *found.span(), _OPPOSITES[found[0]]
    for found in _COMPARISON.finditer(code) if is_program else ():
        if not _chooses_an_operand(found, following):
            yield *found.span(2), _BOUNDARIES[found[2]]
    for found in _NUMBER.finditer(code):
        yield *found.span(), str(int(found[0]) + 1)
    for found in _STRING.finditer(code):
        yield *found.span(), "m" if len(found[0]) == 1 else "mutant"
    if not is_program and (found := _PLAIN_VALUE.search(code)):
        yield *found.span(), "mutant"


def _fix_condition(code: str, start: int, end: int, is_python: bool) -> Iterator[tuple[int, int, str]]:
    """Makes a condition never hold and always hold, and then takes away the say of each of its terms."""
    # The term stays, since some compilers refuse a variable that is not used.
    never, always = ("False and", "True or") if is_python else ("0 == 1 &&", "1 == 1 ||")
    never, always = f"({never} ({IN_STRING}))", f"({always} ({IN_STRING}))"
    yield start, end, never
    yield start, end, always
    if code[start] == "(" and all(_depth(code[start:index]) for index in range(start + 1, end)):
        start, end = start + 1, end - 1
    joints = [one for one in _CONNECTIVE.finditer(code, start, end) if not _depth(code[start : one.start()])]
    if joints:
        for before, after in pairwise([None, *joints, None]):
            is_and = any(one and one[1] for one in (before, after))
            yield before.end() if before else start, after.start() if after else end, always if is_and else never


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def _swap_operands(line: str, code: str) -> Iterator[str]:
    """Yields the line with the two arguments of a call, or the two items of a pair, in each other's place."""
    if _DEFINITION.search(code) or _MESSAGE.search(code):
        return
    for found in _PAIR.finditer(code):
        first, second = (line[slice(*found.span(group))] for group in (1, 2))
        if not _ORDER_IS_FREE.search(code[: found.start()]):
            yield f"{line[: found.start(1)]}{second}, {first}{line[found.end(2) :]}"


def _chooses_an_operand(comparison: re.Match[str], following: str) -> bool:
    """Spots a minimum or maximum, in which moving the boundary changes nothing that any test could see."""
    operands = f"({re.escape(comparison[1])}|{re.escape(comparison[3])})"
    around = f"{comparison.string[: comparison.start()]} {comparison.string[comparison.end() :]}\n{following}"
    return bool(re.search(rf"(?m)(return|=|\?) -?{operands}(;|\s*$| if | : )", around))
