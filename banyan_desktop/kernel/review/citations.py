"""Checks that cited code exists. Whether it shows what is claimed of it is beyond a rule."""

import re
from posixpath import normpath

from banyan_desktop.workspace.git.repository import Repository

_QUOTES = str.maketrans(dict.fromkeys('"`‘’“”', "'"))


def _plain(line: str) -> str:
    """Normalises spacing and quotation marks, which models change in what they quote."""
    return " ".join(line.translate(_QUOTES).split())


class CitationError(Exception):
    pass


class CitedFiles:
    """The files of one tree. Its methods block."""

    def __init__(self, repository: Repository, tree: str) -> None:
        self._repository, self._tree = repository, tree
        self._paths = set(repository.files(tree))
        self._lines: dict[str, list[str]] = {}

    def path(self, written: str) -> str:
        path = normpath(written.strip().removeprefix(f"{self._repository.folder}/"))
        # A diff puts b/ before each path.
        return path if path in self._paths else re.sub(r"^(?:[ab]/|/)", "", path)

    def has(self, written: str) -> bool:
        return self.path(written) in self._paths

    def holds(self, written: str, quote: str) -> bool:
        try:
            return bool(self.locate(written, 1, quote))
        except CitationError:
            return False

    def locate(self, written: str, line: int, quote: str) -> tuple[str, int]:
        """Returns the path, and the line nearest to the cited one at which the quotation begins.

        Models miscount lines.
        """
        if (path := self.path(written)) not in self._paths:
            raise CitationError(f"there is no file {written}")
        if path not in self._lines:
            text = self._repository.blob(f"{self._tree}:{path}").decode("utf-8-sig", errors="replace")
            self._lines[path] = [_plain(one) for one in text.split("\n")]
        lines = self._lines[path]
        filled = [(number, text) for number, text in enumerate(lines, 1) if text]
        for wanted in (quote, re.sub(r"(?m)^[+-]", "", quote)):
            pieces = [_plain(one) for one in wanted.splitlines() if one.strip()]
            found = [
                number
                for at, (number, text) in enumerate(filled[: len(filled) - len(pieces) + 1])
                if pieces and pieces[0] in text and all(piece in filled[at + n][1] for n, piece in enumerate(pieces))
            ]
            if found:
                return path, min(found, key=lambda number: abs(number - line))
        raise CitationError(f"{path} does not hold the quoted code")
