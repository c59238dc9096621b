"""Paths in prose, and paths as scope patterns."""

import re
from collections import Counter
from collections.abc import Sequence
from posixpath import basename

from banyan_desktop.kernel.change.sides import is_test
from banyan_desktop.kernel.documents.inputs import is_document
from banyan_desktop.settings.formats.office import is_office_or_pdf

_DATA_SUFFIXES = (".csv", ".tsv", ".json", ".html", ".xml", ".tex", ".yaml", ".yml")


def mentioned(text: str, paths: Sequence[str]) -> list[str]:
    """Returns the paths that `text` names, in full or by a file name that only one of them has."""
    names = Counter(map(basename, paths))

    def occurs(name: str) -> bool:
        return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w/-]|\.\w)", text))

    found = [
        path
        for path in paths
        if (name := basename(path)) in text and (occurs(path) or (names[name] == 1 and "." in name and occurs(name)))
    ]
    # “docs/README.md” does not name “README.md”.
    return [
        path
        for path in found
        if path not in text
        or text.count(path) > sum(text.count(other) for other in found if other.endswith(f"/{path}"))
    ]


def sources_of(request: str, paths: Sequence[str], written: Sequence[str]) -> list[str]:
    """Returns the files without which a model could only guess.

    A test is not one, since its failure speaks for it. Nor is a document that only code is written about.
    """
    writes_content = any(is_document(path) or path.lower().endswith(_DATA_SUFFIXES) for path in written)
    named = (path for path in mentioned(request, paths) if not is_test(path))
    return [path for path in named if writes_content or not is_office_or_pdf(path)]


def path_in(pattern: str) -> str | None:
    """Returns the one path that a pattern spells out. It may still be a folder's."""
    if re.search(r"^!|/$|[*?\[]", re.sub(r"\\.", "_", pattern)):
        return None
    return re.sub(r"\\(.)", r"\1", pattern).removeprefix("/")
