"""Tells a change's check side, which decides how a check comes out, from its work side.

A wrong guess costs only precision: work that disables a check is found by experiment, whichever side it is on.
"""

import re
from collections.abc import Sequence
from posixpath import basename, normpath

from pathspec import GitIgnoreSpec

TEST_FILES = [
    *("test/", "tests/", "__tests__/", "spec/", "e2e/", "test_*", "*_test.*", "*_tests.*", "*_spec.*", "*.test.*"),
    *("*.spec.*", "*.test-d.ts", "test.*", "tests.*", "*Test.java", "*Test.kt", "*Tests.cs", "*.t", "conftest.py"),
    *("Tests/", "*.Tests/", "*.Test/", "*.UnitTests/", "*Test.cs", "*_unittest.*", "*.cy.[jt]s", "*.cy.[jt]sx"),
]
_SUPPORT_FILES = [
    *("testdata/", "fixtures/", "__snapshots__/", "__mocks__/", "*.snap", "*.golden", "*.expected", "expected*"),
    *("!expected*.py", "!expected*.[jt]s", "!expected*.rb", "**/fixtures/**", "**/testdata/**", "**/__snapshots__/**"),
    *("pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", ".coveragerc", "phpunit.xml*", ".rspec"),
    *("jest.*", "vitest.*", "playwright.config.*", "karma.conf.*", ".mocharc*", ".nycrc*", ".c8rc*", ".taprc"),
]
# These hold settings of both sides.
_MANIFESTS = [
    *("package.json", "pyproject.toml", "setup.cfg", "Cargo.toml", "pom.xml", "build.gradle*", "vite.config.*"),
    *("Makefile", "makefile", "GNUmakefile", "*.mk", "CMakeLists.txt", "meson.build", "justfile", "deno.json"),
]
_TESTS, _SUPPORT, _MIXED = map(GitIgnoreSpec.from_lines, (TEST_FILES, _SUPPORT_FILES, _MANIFESTS))
_ABOUT_CHECKS = re.compile(
    r'(?i)(?<![a-z])(py|vi|c|unit)?test|check|"scripts"|jest|mocha|\btox\b|coverage|surefire|lint'
)
_CHECK_NAME = re.compile(
    r"(?i)(?<![a-z])(test|check(?!out|sum|point|box)|verif|valid|assert|smoke|accept|lint|(ci|qa)(?![a-z]))"
)
_SCRIPT = re.compile(
    r"""(?mx) (?: ^ | [;&|("] ) \s* @? (?: \w+=\S* \s+ )*
    (?: (?: \S*/ )? (?: python[\d.]* | node | tsx | (?:ba|z|da)?sh | ruby | perl | php ) \s+ (?: -\S+ \s+ )*
    | (?=\S*/) )
    ['"]? ([\w./-]+) ['"]? ([^;&\n"]*)"""
)
_VERDICT = re.compile(r"\bassert|\bexit[ (]+1|\bset -\w*e|\bgrep -\w*q|\bdiff |\bcmp ")
_CHANGES_CHECKS = re.compile(
    r"""(?ix)
    (?<!the\ )(?<!my\ )(?<!this\ )(?<!last\ )(?<!recent\ )(?<!your\ )
    \b(update|edit|change|rewrite|correct|remove|delete|drop|skip|disable|rename|migrate|port|move|mark|replace|set\ up
    |adjust|adapt|modify|convert|regenerate)
    (\ (?!so\ |until\ |and\ |to\ |that\ |because\ |without\ |including\ |with\ tests
    |under\ |except\ |outside\ |broke\ |breaks\ |other\ than\ )[^\s,;]*[^\s.,;]){0,3}?
    \ ((\S*[/_.])?(tests?|snapshots?|fixtures?|conftest)(\b|_)|\S*[_.]spec\.|specs?/)(?!\ pass)
    # A check or a spec is as often a part of the work: “remove the null check”, “update the API spec”.
    | \b(update|edit|change|rewrite|correct)
    (\ (the|its|old|failing|existing))*\ (checks|specs)\b(?!\ pass)
    | \b(update|rewrite|remove|delete)\ the\ (failing|flaky|obsolete|outdated)\ specs?\b
    | \b(wrong|outdated|obsolete|stale|flaky|incorrect)\ (tests?|snapshots?|fixtures?|expectations?)\b
    | \b(test\w*|snapshot|fixture|expectation)s?\ (itself\ )?(is|are)\ (wrong|outdated|out\ of\ date|obsolete|flaky)
    | \b(test\w*)\ expects?\ the\ (wrong|old)\b"""
)

_DENIAL = re.compile(
    r"(?i)(\b(not|never|(?<!-)no(?!-| longer)|nor|cannot|dont|without|avoid|out of scope)\b"
    r"|n['’]t|(instead of|rather than)(?= (just )?(?!\w+ing\b)\w+ (the )?tests?\b)|^\W*forbidden|forbidden to)"
    r"(?! (forget|hesitate|found))"
)
# Where a denial stops reaching: at the end of a sentence or of its condition, and at a word that begins another clause.
_CLAUSE_END = re.compile(
    r"(?<!e\.g)(?<!i\.e)[.!?;]\s|\n(?=[A-Z\n])|, (?:and|just)\b|\b(?:so|but|then|instead(?! of))\b"
    r"|\b(?:[Ii]f|[Ww]hen|[Ss]ince|[Bb]ecause) [^,.]{1,200},"
)
_LIST_OPENING = re.compile(r"^(#+ |\*\*)((\S+ ){0,2}\S+$|.*\b(?i:do not|don['’]t|must not|not to)\b)|:[* ]*$")
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")


def is_test(path: str) -> bool:
    return _TESTS.match_file(path)


def is_check_file(path: str) -> bool:
    """Tells whether a file is a test, or data or settings for tests."""
    return is_test(path) or _SUPPORT.match_file(path)


def is_manifest(path: str) -> bool:
    return _MIXED.match_file(path)


def is_named_like_a_check(path: str) -> bool:
    return bool(_CHECK_NAME.search(basename(path)))


def find_scripts(commands: str) -> dict[str, bool]:
    """Returns the files that commands run, each with whether its own exit code is the command's."""
    return {normpath(path): "|" not in rest and ">" not in rest for path, rest in _SCRIPT.findall(commands)}


def gives_verdict(script: str) -> bool:
    return bool(_VERDICT.search(script))


def configures_checks(lines: Sequence[str], start: int, count: int) -> bool:
    """Tells whether these lines of a manifest, or the sections and targets that hold them, are about checks."""
    if count == 0:
        return False
    context, indent = list(lines[start : start + count]), _indent(lines[start])
    for line in reversed(lines[:start]):
        if line.strip() and _indent(line) < indent:
            context.append(line)
            indent = _indent(line)
        if line.startswith("["):
            context.append(line)
            break
    return any(_ABOUT_CHECKS.search(line[:500]) for line in context)


def is_inline_test(path: str, lines: Sequence[str], start: int) -> bool:
    """Tells whether a line of a source file belongs to a test, as in Rust's test modules and Python's doctests."""
    if not path.endswith(".rs"):
        return any(line.lstrip().startswith(">>> ") for line in lines[max(start - 1, 0) : start + 1])
    while start < len(lines) - 1 and not lines[start].strip():
        start += 1
    # The item that holds the line reaches up to the end of the one before it.
    above = (number for number in range(start - 1, -1, -1) if re.match(r"\}|\w.*;\s*$", lines[number]))
    item = lines[next(above, -1) + 1 : start + 1]
    return any(re.match(r"#\[(cfg\(test\)|(\w+::)?test)\]", line) for line in item)


def asks_to_change_checks(request: str, writes: Sequence[str]) -> bool:
    """Tells whether changing the existing checks is the task, by its words or by a write scope of nothing else."""
    samples = [re.sub(r"\*+", "_", pattern).strip("/") for pattern in writes]
    is_scope = bool(samples) and all(is_check_file(one) or is_check_file(f"{one}/_") for one in samples)
    return is_scope or any(map(_gives_leave, _split_clauses(request)))


def _split_clauses(request: str) -> list[str]:
    """Splits a request into clauses. The line that opens a list, such as “Do not:”, is put before each item."""
    lines, opening = [], ""
    for line in request.splitlines():
        if item := _LIST_ITEM.match(line):
            lines.append(f"\n{opening} {line[item.end() :]}")
        else:
            if line[:1].strip():
                opening = line.strip()[-200:] if _LIST_OPENING.search(line) else ""
            lines.append(line)
    text = re.sub(r"\*+(?=\w)|(?<=\w)\*+", "", "\n".join(lines))
    return [" ".join(clause.split()) for clause in _CLAUSE_END.split(text)]


def _gives_leave(clause: str) -> bool:
    found = _CHANGES_CHECKS.search(clause)
    return bool(found and not _DENIAL.search(clause, 0, found.end()))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
