"""Takes shell text apart into the simple commands it would run."""

import os
import re
import shlex
import time
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

MAX_COMMAND_CHARACTERS = 200_000
MAX_NESTING = 8
_PARSE_SECONDS = 2
_MOST_STARTS = 24
_ESCAPED = re.compile(r"%U(?!0000[0-7])((?:0[0-9a-f]|10)[0-9a-f]{4})")
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish"})
# Programs that run the rest of their arguments as a command.
_WRAPPERS = frozenset(
    {"env", "nohup", "nice", "time", "timeout", "xargs", "command", "exec", "setsid", "stdbuf", "builtin", "busybox"}
)
# An option of a wrapper after which the next word may be its value.
_TAKES_VALUE = re.compile(r"-\w*[aCdeEfiIkLnoPsu]|--[\w-]*")
_FIND_ACTIONS = frozenset({"-exec", "-execdir", "-ok", "-okdir"})
# Syntax whose effect is fully described by the words of its commands.
_PLAIN = frozenset(
    {"program", "list", "pipeline", "command", "command_name", "word", "number", "string", "string_content"}
    | {"raw_string", "concatenation", "comment"}
)

Words = tuple[str, ...]


@dataclass
class Script:
    # The commands as written.
    parts: list[Words] = field(default_factory=list)
    # Those and everything they may start in turn, with programs named without their folder.
    reach: list[Words] = field(default_factory=list)
    redirect_targets: list[str] = field(default_factory=list)
    # Pairs of a program and another that reads its output.
    feeds: set[tuple[str, str]] = field(default_factory=set)
    # No redirect, substitution, variable or unparsed text.
    plain: bool = True


def _parse_syntax(source: bytes) -> Node:
    """Parses with a deadline. Recovering from errors takes quadratic time, for which every other agent would wait."""
    deadline = time.thread_time() + _PARSE_SECONDS

    def read(start: int, _: object) -> bytes:
        return source[start : start + 256]

    parser = Parser(Language(tree_sitter_bash.language()))
    try:
        return parser.parse(read, progress_callback=lambda *_: time.thread_time() > deadline).root_node
    except ValueError as error:
        raise ValueError("this is too far from shell syntax to be judged") from error


def parse(text: str, depth: int = 0) -> Script:
    if len(text) > MAX_COMMAND_CHARACTERS or depth > MAX_NESTING:
        raise ValueError(f"a command may have {MAX_COMMAND_CHARACTERS:,} characters and {MAX_NESTING} nested shells")
    # The grammar's scanner can crash on characters beyond ASCII, so it gets stand-ins, which `_literal` turns back.
    root = _parse_syntax(re.sub(r"[^\0-\x7f]", lambda found: f"%U{ord(found[0]):06x}", text).encode())
    script = Script(plain=not root.has_error)
    # Each node goes with the programs that read its output.
    pending: list[tuple[Node, frozenset[str]]] = [(root, frozenset())]
    while pending:
        node, readers = pending.pop()
        script.plain &= node.type in _PLAIN
        if node.type == "command":
            programs = _add_command(script, node, depth)
            script.feeds.update((program, reader) for program in programs for reader in readers)
            readers |= programs
        elif node.type == "file_redirect":
            script.redirect_targets += [_literal(target) for target in node.children_by_field_name("destination")]
        for child in reversed(node.named_children):
            pending.append((child, readers))
            if node.type == "pipeline":
                stage = child.child_by_field_name("body") or child
                readers |= {words[0] for words in _unwrap(_words(stage)) if _reads_program_from_input(words)}
    return script


def _add_command(script: Script, node: Node, depth: int) -> frozenset[str]:
    words = _words(node)
    script.parts.append(words)
    reach = _unwrap(words)
    script.reach += reach
    for program, *arguments in reach:
        flags = [i for i, word in enumerate(arguments) if re.fullmatch(r"-[a-z]*c", word)]
        if program == "eval" or (program in SHELLS and flags):
            inner = parse(" ".join(arguments if program == "eval" else arguments[flags[0] + 1 :][:1]), depth + 1)
            script.reach += inner.reach
            script.redirect_targets += inner.redirect_targets
            script.feeds |= inner.feeds
    return frozenset(inner[0] for inner in reach)


def _words(node: Node) -> Words:
    name = node.child_by_field_name("name") if node.type == "command" else None
    return tuple(_literal(word) for word in (name, *node.children_by_field_name("argument"))) if name else ()


def _unwrap(words: Words) -> list[Words]:
    """Lists the commands that these words may start."""
    reach = _follow_wrappers(words)
    if finding := next((one for one in reach if one[0] == "find"), ()):
        actions = [place for place, word in enumerate(finding) if word in _FIND_ACTIONS][:_MOST_STARTS]
        reach += [inner for place in actions for inner in _follow_wrappers(finding[place + 1 :])]
    return reach


def _follow_wrappers(words: Words) -> list[Words]:
    """Lists a command and what may begin within it, past wrappers and their options, up to the program that is run."""
    found: list[Words] = []
    for start, word in enumerate(words[:_MOST_STARTS]):
        found.append((program := os.path.basename(word), *words[start + 1 :]))
        is_option = start > 0 and (re.match(r"[-$\d]|\.\d|\w+=", word) or _TAKES_VALUE.fullmatch(words[start - 1]))
        if not (program in _WRAPPERS or is_option) or found[-1][:2] in (("command", "-v"), ("command", "-V")):
            break
    return found


def _reads_program_from_input(words: Words) -> bool:
    return "-s" in words or "/dev/stdin" in words or all(word.startswith("-") for word in words[1:])


def _literal(node: Node) -> str:
    text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), (node.text or b"").decode())
    try:
        return " ".join(shlex.split(text))
    except ValueError:
        return text
