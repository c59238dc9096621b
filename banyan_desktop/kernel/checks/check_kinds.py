"""Tells from a check's command how much it could ever show."""

import re
import shlex
from enum import IntEnum
from itertools import groupby

from banyan_desktop.kernel.change import sides
from banyan_desktop.workspace.environment.test_command import runs_tests


class CheckKind(IntEnum):
    EXISTENCE = 0
    SYNTAX = 1
    # It runs the work, and compares nothing with what is expected.
    EXECUTION = 2
    COMPARISON = 3


# Ends a check that was made from a few stated examples, by a planner that can write no test.
EXAMPLES_MARK = " # examples"

_FILE_TEST = r"(! )?(-[edfhLrswx] \S+)"
_EXISTENCE = re.compile(
    rf"(! )?((test|\[\[?) {_FILE_TEST}( -[ao] {_FILE_TEST})*( \]\]?)?"
    r"|(true|:|exit 0|echo|cd|ls|stat|cat|wc|sleep|mkdir)( .*)?)"
    r"|grep -\w+ (\.|\.\*|\^|) \S+"
)
_LOOKS_AT_FILE = re.compile(r"\b(test|cd|ls|stat|cat|wc|grep)\b|\[")
_SYNTAX = re.compile(
    r"(\S*/)?(python[\d.]* -m (py_compile|compileall|json\.tool)|node (--check|-c)|(ba|z)?sh -n|ruby -c|php -l|perl -c"
    r"|jq (\.|empty)|xmllint|cargo (check|build)|go build|gcc|g\+\+|cc|clang|javac|rustc"
    r"|cmake(?!.* (-t|--target) (\w+ )*(test|check|RUN_TESTS)))( .*)?"
)
_LINTS = re.compile(
    r"((\S*/)?(python[\d.]* -m|npx|uvx|(uv|poetry|pdm) run|(bundle|pnpm) exec|pnpm|yarn)( --\S+)* )*(\S*/)?"
    r"(ruff|flake8|pylint|mypy|pyright|black|isort|eslint|prettier|tsc|shellcheck|cargo (clippy|fmt)|go vet|gofmt"
    r"|rubocop|golangci-lint|biome|dotnet (build|format)"
    r"|(make(?! \S+( -\S+| \d+)* [a-z])|(npm|pnpm|yarn)( run)?) (lint|build|type-?check))( .*)?"
)
_COMPARES = re.compile(r"assert|[!=]=|\b(grep|rg|diff|cmp|exit|raise|throw|awk|test|sha\d+sum)\b|\bjq -e|\[ ")
_ONLY_LOADS = re.compile(r"(\S*/)?(python[\d.]* -c (import|from) |node -e (require|import)\b)")
_SEPARATORS = {"&&", "||", ";", "\n"}


def classify(command: str) -> CheckKind:
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return CheckKind.COMPARISON
    steps = (" ".join(step) for is_separator, step in groupby(words, _SEPARATORS.__contains__) if not is_separator)
    return max(map(_classify_step, steps), default=CheckKind.EXISTENCE)


def describe_weakness(command: str) -> str | None:
    if classify(command) == CheckKind.EXISTENCE and not _LOOKS_AT_FILE.search(command):
        return "looks at nothing in the project"
    return {
        CheckKind.EXISTENCE: "looks only at whether a file exists",
        CheckKind.SYNTAX: "looks only at whether the files parse, build or lint",
    }.get(classify(command))


def is_suite(command: str) -> bool:
    return runs_tests(command) and classify(command) == CheckKind.COMPARISON


def _classify_step(step: str) -> CheckKind:
    if "|" not in step and "$(" not in step:
        if _EXISTENCE.fullmatch(step):
            return CheckKind.EXISTENCE
        if (
            _SYNTAX.fullmatch(step)
            or _LINTS.fullmatch(step)
            or (_ONLY_LOADS.match(step) and not _COMPARES.search(step))
        ):
            return CheckKind.SYNTAX
    runs_a_check = any(map(sides.is_named_like_a_check, sides.find_scripts(step)))
    return CheckKind.COMPARISON if _COMPARES.search(step) or runs_tests(step) or runs_a_check else CheckKind.EXECUTION
