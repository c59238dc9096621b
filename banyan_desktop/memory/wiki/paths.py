"""Pages' paths, and the [[wikilinks]] that name them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.namespaces import WIKI
from banyan_desktop.memory.records import Draft, folded

MAX_PATH = 500
MAX_DEPTH = 32
_CODE_OR_LINK = (
    r"(?ms)^[ \t>]*+(`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^[ \t>]*+\1|\Z)|(?<!`)(`++)[^\n]{1,2000}?(?<!`)\2(?!`)"
    r"|\[\[(?P<target>[^\[\]\n|#^\\]{1,600})(?P<rest>(?:\\?\||[#^])[^\[\]\n]{0,600})?\]\]"
)


def page_path(typed: str) -> str:
    parts = [" ".join(part.split()) for part in unicodedata.normalize("NFC", typed).strip().strip("/").split("/")]
    path = re.sub(r"(\.md)+$", "", "/".join(parts)[: 2 * MAX_PATH])
    if len(path) > MAX_PATH or len(parts) > MAX_DEPTH:
        raise InputError(f"A page's path has at most {MAX_PATH} characters and {MAX_DEPTH} levels.")
    if {"", ".", ".."} & set(path.split("/")):
        raise InputError("A page needs a name, such as “Money” or “Ledger/Money”.")
    if bad := next((one for one in path if one in "[]|#^\\`" or unicodedata.category(one) in ("Cc", "Cs")), None):
        raise InputError(f"A page's name cannot hold {bad!r}, because links could not name it.")
    return path


def match_case(path: str, others: Iterable[str]) -> str:
    """Returns the path in the case that its folders already have, so that a grant on one covers the page."""
    parts, known = path.split("/"), [other.split("/") for other in others]
    for depth, part in enumerate(parts):
        known = [other for other in known if len(other) > depth and folded(other[depth]) == folded(part)]
        parts[depth] = known[0][depth] if known else part
    return "/".join(parts)


def path_of(namespace: str) -> str:
    return namespace.removeprefix(WIKI)


def leaf(path: str) -> str:
    return path.rpartition("/")[2]


def as_page(draft: Draft) -> Draft:
    """Fills in all that follows from a page's path and text."""
    path = page_path(path_of(draft.namespace))
    return replace(draft, namespace=WIKI + path, kind="page", title=leaf(path), links=targets(draft.content), card=None)


def targets(text: str) -> tuple[str, ...]:
    found = (match["target"] for match in re.finditer(_CODE_OR_LINK, text))
    return tuple(dict.fromkeys(name for target in found if target and (name := target.strip())))


def replace_links(text: str, rewrite: Callable[[str, str], str]) -> str:
    """Replaces links outside code. `rewrite` gets each one's target and what follows it, such as its label."""
    return re.sub(_CODE_OR_LINK, lambda m: rewrite(m["target"], m["rest"] or "") if m["target"] else m[0], text)


class Directory:
    """Resolves links among these pages: a whole path, or else the end of one, the nearest first."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[str, str] = {}
        self._shallowest: dict[str, str] = {}
        for path in sorted(paths, key=lambda one: (one.count("/"), one)):
            parts = folded(path).split("/")
            self._whole.setdefault("/".join(parts), path)
            for start in range(len(parts)):
                self._shallowest.setdefault("/".join(parts[start:]), path)

    def resolve(self, target: str, linked_from: str) -> str | None:
        wanted = "/".join(" ".join(part.split()) for part in folded(target).removesuffix(".md").split("/"))
        if wanted.startswith("/"):
            return self._whole.get(wanted[1:])
        # Beside the page, below it, and then in each folder above.
        parts = folded(linked_from).split("/")
        folders = (parts[:-1], parts, *(parts[:depth] for depth in range(len(parts) - 2, 0, -1)))
        near = (self._whole.get("/".join([*folder, wanted])) for folder in folders)
        return next(filter(None, near), None) or self._shallowest.get(wanted)

    def shortest(self, path: str, linked_from: str) -> str:
        parts = path.split("/")
        endings = ("/".join(parts[-count:]) for count in range(1, len(parts) + 1))
        return next((ending for ending in endings if self.resolve(ending, linked_from) == path), f"/{path}")
