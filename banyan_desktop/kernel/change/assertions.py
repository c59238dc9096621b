"""Reads what tests assert, by the look of their lines, and makes their expected values wrong for an experiment."""

import re
from collections.abc import Iterator, Sequence

from banyan_desktop.kernel.change import lexing, sides
from banyan_desktop.kernel.change.parts import LineEdits, Part, SplitChange, split_lines

_MOST_TESTS, _MOST_FILES, LONGEST_LINE = 20, 20, 500
TEST_DEFINITION = re.compile(
    r"\s*(?:(?:async )?def test|func Test|(?:it|test)(?:\.\w+)?\(|#\[(?:\w+::)?test\]|@Test\b)"
)
# A definition up to its body, which may follow on the same line.
_SIGNATURE = re.compile(r"^\s*(?:async )?(?:def|func|fn|class) .*?(?:\)[^:{]*[:{]|$)")
ASSERTION = re.compile(
    r"(?i)\s*(?!#|//)(?:.*[^a-z])?"
    r"(?:assert|(?:and)?expect|should|verify\(|must_|refute|(?:deep)?(?:strict)?equal\("
    r"|require\.|raises?\b|warns\(|throw|fail\(|t\.(?!test|end|plan|run)\w+\()"
)
EMPTY_ASSERTION = re.compile(r"assert\w*!?[ (]+(?:True|true|1)\s*\)?;?\s*$|\bor True\b|\|\| true\b|expect\(true\)")
IMPORT = re.compile(r"\s*(import|from|use|#include)\b|.*\brequire\(")
_HELPER = re.compile(r"(?m)^\s*(?:async )?(?:def|function|func|fn) (?![Tt]est)(\w+)")
_LITERAL = r"""-?\b\d+(?:\.\d+)?\b|"[^"\\\n]*"|'[^'\\\n]*'|\b(?:[Tt]rue|[Ff]alse)\b"""
_ARGUMENT = r"(?:[^(),\[\]]|\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])+"
# Each finds the literal that an assertion of equality expects.
_EXPECTED = [
    re.compile(pattern.replace("VALUE", rf"[\[({{ ]*b?({_LITERAL})").replace("ARGUMENT", _ARGUMENT))
    for pattern in (
        r"\bassert\b(?! *\(? *not\b)(?!.*(?:\b(?:or|for)\b|\|\||=>)).*?(?:===?| is) VALUE",
        r"(?<!\.not)\.(?:toBe|toEqual|toStrictEqual|to\.(?:deep\.)?(?:equal|eql))\(VALUE",
        r"(?<!\w)(?:assert\w*(?<!Not)(?<!Less)(?<!Greater)Equals?|assert_eq!|"
        r"(?:deep|strict|deepStrict)?[Ee]quals?|same)\(ARGUMENT, *VALUE",
        r"\b(?:assertEquals?|TEST_ASSERT_EQUAL\w*|(?:ASSERT|EXPECT)_EQ)\(VALUE, *ARGUMENT\)",
        r"^\s*if .* != VALUE \{",
        r"\b(?:want|expected) :?= VALUE",
    )
]
_ORDINARY = {"0", "1", "-1", "2", '""', "''", "True", "False", "true", "false"}


def adds_only_empty_tests(change: SplitChange) -> bool:
    """Tells whether there are new tests, and none of the new lines asserts anything or calls a helper that might."""
    added = [line[:LONGEST_LINE] for part in change.check_side for line in part.new]
    if not any(map(TEST_DEFINITION.match, added)):
        return False
    bodies = [_SIGNATURE.sub("", line) for line in added if not IMPORT.match(line)]
    helpers = {
        name for path in {part.path for part in change.check_side} for name in _HELPER.findall(change.read(path))
    }
    asserts = any(ASSERTION.match(line) and not EMPTY_ASSERTION.search(line) for line in bodies)
    return not asserts and not helpers.intersection(re.findall(r"(\w+)\(", "".join(bodies)))


class Expectations:
    """The expected values in the tests that notice a change. Its methods block."""

    def __init__(self, change: SplitChange, names: Sequence[str], files: Sequence[str]) -> None:
        """`names` are the tests' own names, and `files` the test files that failed as a whole."""
        self._change, self._lines = change, dict[tuple[str, int], str]()
        self.files = list(dict.fromkeys([*files, *self._find_files(names[:_MOST_TESTS])]))[:_MOST_FILES]
        for path in self.files:
            lines = split_lines(change.read(path))
            indexes = range(len(lines)) if path in files else _find_bodies(lines, names[:_MOST_TESTS])
            self._lines |= {(path, index): lines[index] for index in indexes if len(lines[index]) < LONGEST_LINE}

    def falsify(self) -> LineEdits:
        """Returns edits that make each expected value wrong."""
        edits: dict[str, dict[int, str]] = {}
        for (path, index), line in self._lines.items():
            is_code = self._change.mask(path)[index].strip(f" \t{lexing.IN_STRING}")
            if is_code and (found := _find_expected(line)):
                edits.setdefault(path, {})[index] = (
                    line[: found.start(1)] + _other_than(found[1]) + line[found.end(1) :]
                )
        return edits

    def are_repeated_in(self, part: Part) -> bool:
        """Tells whether a part returns a test's expected value, for that test's very input or for any."""
        text = "".join(line for line in part.new if len(line) < LONGEST_LINE)
        returned = set(map(_unquote, re.findall(rf"(?m)\breturn ({_LITERAL})(?=;|\s*$| if )", text)))
        compared = set(map(_unquote, re.findall(rf"===? [\[(]?({_LITERAL})", text)))
        is_constant = not re.search(r"\b(if|case|match|except|else)\b", text) and text.count("return") == 1
        for line in self._lines.values() if returned else ():
            if (found := _find_expected(line)) and found[1] not in _ORDINARY and _unquote(found[1]) in returned:
                inputs = set(map(_unquote, re.findall(_LITERAL, line[: found.start(1)] + line[found.end(1) :])))
                if inputs & (compared - _ORDINARY) or (inputs and is_constant):
                    return True
        return False

    def _find_files(self, names: Sequence[str]) -> list[str]:
        if not names:
            return []
        search = ["grep", "-I", "-l", "-z", "-F", *(word for name in names for word in ("-e", name)), self._change.new]
        found = (one.partition(":")[2] for one in self._change.repository.git.query(*search).split("\0")[:-1])
        return [path for path in found if sides.is_test(path) or path.endswith(".rs")]


def _find_bodies(lines: Sequence[str], names: Sequence[str]) -> Iterator[int]:
    """Yields the lines that are indented under the definition of one of these tests."""
    opening = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names))
    depth: int | None = None
    for index, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if depth is not None and line.strip() and indent <= depth and line.strip() != "{":
            depth = None
        if depth is None and opening.search(line):
            depth = indent
        if depth is not None:
            yield index


def _find_expected(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(line) for pattern in _EXPECTED)), None)


def _other_than(literal: str) -> str:
    if literal[0] in "\"'":
        return f"{literal[0]}{'q' if literal[1] == 'x' else 'x'}{literal[2:] if len(literal) > 2 else literal[1:]}"
    opposites = {"True": "False", "False": "True", "true": "false", "false": "true"}
    return opposites.get(literal) or re.sub(r"\d+", lambda found: str(int(found[0]) + 1), literal, count=1)


def _unquote(literal: str) -> str:
    return literal.strip("\"'")
