"""Splits the difference between two trees into parts, and builds trees in which some are undone or altered."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from banyan_desktop.kernel.change import lexing, sides
from banyan_desktop.workspace.git.repository import Change, Repository

# Past these, a file is one part.
MAX_FILES, MAX_BYTES, MAX_HUNKS = 500, 1_000_000, 1000
_LOCK_FILE = re.compile(r"(\.lock|-lock\.(json|yaml)|go\.sum)$")
_HEADER = re.compile(rb"(?m)^(?:index (\w+)\.\.(\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)")

# New text for some lines of the result, by path and by index.
LineEdits = Mapping[str, Mapping[int, str]]


@dataclass(frozen=True)
class Part:
    """Lines that replace others. Starts count from 0. With no lines at all, it is a whole file that is not split."""

    path: str
    is_check: bool = False
    old_start: int = 0
    # Left out of the hash, which would otherwise read a long file again for each of its mutants.
    old: tuple[str, ...] = field(default=(), hash=False)
    new_start: int = 0
    new: tuple[str, ...] = field(default=(), hash=False)

    @property
    def line(self) -> int:
        """Returns the number of its first changed line that is not blank, or of the line before a removal."""
        offset = next((number for number, text in enumerate(self.new) if text.strip()), 0)
        return self.new_start + offset + 1 if self.new else max(self.new_start, 1)

    @property
    def indexes(self) -> range:
        return range(self.new_start, self.new_start + len(self.new))


class SplitChange:
    """The change from `old` to `new`, given the commands that check it. Its methods block."""

    def __init__(self, repository: Repository, old: str, new: str, commands: Sequence[str], request: str) -> None:
        self.repository, self.old, self.new = repository, old, new
        self._commands, self.request = "\n".join(commands), request
        self.files = {change.path: change for change in repository.changes(old, new)}

    @cached_property
    def parts(self) -> list[Part]:
        return [part for change in self.files.values() for part in self._assign_sides(change, self._split(change))]

    @property
    def work_side(self) -> list[Part]:
        return [part for part in self.parts if not part.is_check]

    @property
    def check_side(self) -> list[Part]:
        return [part for part in self.parts if part.is_check]

    @cached_property
    def effective_work(self) -> list[Part]:
        """Returns the parts of the work side that change more than comments and blank lines."""
        return [part for part in self.work_side if not self._is_cosmetic(part)]

    @cached_property
    def scripts(self) -> dict[str, bool]:
        """Returns the files that the checks run, also through a package's scripts or a makefile."""
        called = {"package.json": r"\b(npm|pnpm|yarn)\b", "Makefile": r"\bmake\b"}
        texts = [self.read(path) for path, caller in called.items() if re.search(caller, self._commands)]
        indirect = filter(sides.is_named_like_a_check, sides.find_scripts("\n".join(texts)))
        return dict.fromkeys(indirect, True) | sides.find_scripts(self._commands)

    def read(self, path: str) -> str:
        """Returns a file of the result, or nothing if it is missing, too large or not text."""
        if path in self.files:
            return self._texts.get(self.files[path].new_blob, "")
        return next(iter(self._read_texts([f"{self.new}:{path}"]).values()), "")

    def read_old(self, path: str) -> str:
        """Returns a changed file as it was, or nothing if it is new, too large or not text."""
        return self._texts.get(self.files[path].old_blob, "")

    def is_too_large(self, part: Part) -> bool:
        """Tells whether a part stands for all the new lines of a program that is past the limits of splitting."""
        return self.is_unsplit(part) and lexing.is_program(part.path)

    def is_unsplit(self, part: Part) -> bool:
        """Tells whether a part's file has new content whose lines are not known."""
        change = self.files[part.path]
        is_known = change.new_blob == change.old_blob or change.new_blob in self._removed_blobs
        has_new_text = change.new_mode.startswith("100") and not is_known
        is_empty = self._texts.get(change.new_blob) == ""
        return not part.old and not part.new and has_new_text and not is_empty

    def mask(self, path: str) -> list[str]:
        return lexing.mask(path, self.read(path))

    def tree_without(self, undone: Collection[Part]) -> str:
        """Returns the tree of the result with these parts undone."""
        by_path = defaultdict(list)
        for part in undone:
            by_path[part.path].append(part)
        entries = {}
        for path, parts in by_path.items():
            change = self.files[path]
            if len(parts) == self._part_counts[path]:
                entries[path] = (change.old_mode, change.old_blob)
                continue
            lines = split_lines(self.read(path))
            for part in sorted(parts, key=lambda part: -part.new_start):
                lines[part.new_start : part.indexes.stop] = part.old
            entries[path] = (change.new_mode, self._store(lines))
        return self.repository.tree_with(self.new, entries)

    def tree_edited(self, edits: LineEdits) -> str:
        entries = {}
        for path, replaced in edits.items():
            lines = [replaced.get(index, line) for index, line in enumerate(split_lines(self.read(path)))]
            entries[path] = (self.repository.objects.find(self.new, path).mode, self._store(lines))
        return self.repository.tree_with(self.new, entries)

    @cached_property
    def _part_counts(self) -> Mapping[str, int]:
        return Counter(part.path for part in self.parts)

    @cached_property
    def _texts(self) -> dict[str, str]:
        changes = [change for change in self.files.values() if not _LOCK_FILE.search(change.path)][:MAX_FILES]
        sides_of_files = [
            pair for one in changes for pair in ((one.old_mode, one.old_blob), (one.new_mode, one.new_blob))
        ]
        return self._read_texts([blob for mode, blob in sides_of_files if mode.startswith("100")])

    def _read_texts(self, names: Sequence[str]) -> dict[str, str]:
        found = self.repository.read_blobs(names, MAX_BYTES)
        return {name: data.decode(errors="surrogateescape") for name, data in found.items() if b"\0" not in data}

    @cached_property
    def _hunks(self) -> dict[tuple[str, str], list[tuple[range, range]]]:
        """Returns the old and the new lines of each hunk, by the pair of blobs."""
        patch = self.repository.git.raw("diff-tree", "-r", "-U0", "--full-index", "--diff-filter=M", self.old, self.new)
        found: dict[tuple[str, str], list[tuple[range, range]]] = {}
        for old_blob, new_blob, old_start, old_count, new_start, new_count in _HEADER.findall(patch):
            if old_blob:
                hunks = found[old_blob.decode(), new_blob.decode()] = []
            else:
                hunks.append((_to_range(old_start, old_count), _to_range(new_start, new_count)))
        return found

    def _split(self, change: Change) -> list[Part]:
        old, new = (split_lines(self._texts.get(blob, "")) for blob in (change.old_blob, change.new_blob))
        if change.added:
            # A file that was only moved has nothing new in it.
            hunks = [] if change.new_blob in self._removed_blobs or not new else [(range(0), range(len(new)))]
        elif {change.old_blob, change.new_blob} <= self._texts.keys():
            hunks = self._hunks.get((change.old_blob, change.new_blob), [])
        else:
            hunks = []
        parts = [
            Part(
                change.path,
                False,
                was.start,
                tuple(old[was.start : was.stop]),
                now.start,
                tuple(new[now.start : now.stop]),
            )
            for was, added in hunks
            for now in ([added] if was else _split_blocks(new, added))
        ]
        return parts if 0 < len(parts) <= MAX_HUNKS else [Part(change.path)]

    @cached_property
    def _removed_blobs(self) -> set[str]:
        return {change.old_blob for change in self.files.values() if change.removed}

    def _assign_sides(self, change: Change, parts: list[Part]) -> list[Part]:
        path = change.path
        old, new = (split_lines(self._texts.get(blob, "")) for blob in (change.old_blob, change.new_blob))
        if sides.is_check_file(path) or self._is_check_script(path, "".join(old)):
            is_check = True
        elif sides.is_manifest(path):
            # It goes to one side whole, since half of a manifest's changes may not parse.
            is_check = any(
                sides.configures_checks(old, part.old_start, len(part.old))
                or sides.configures_checks(new, part.new_start, len(part.new))
                for part in parts
            )
        else:
            return [
                replace(
                    part,
                    is_check=sides.is_inline_test(
                        path, *((new, part.new_start) if part.new else (old, part.old_start))
                    ),
                )
                for part in parts
            ]
        return [replace(part, is_check=is_check) for part in parts]

    def _is_check_script(self, path: str, old_text: str) -> bool:
        """Tells a script that judges the work from one that is the work."""
        if path not in self.scripts:
            return False
        is_subject = os.path.basename(path) in self.request
        if sides.is_named_like_a_check(path):
            return (bool(old_text) and (self.scripts[path] or sides.gives_verdict(old_text))) or not is_subject
        return self.scripts[path] and not is_subject and sides.gives_verdict(old_text)

    def _is_cosmetic(self, part: Part) -> bool:
        if not part.old and not part.new:
            return False
        old_text = self.read_old(part.path)
        old = lexing.mask(part.path, old_text)[part.old_start : part.old_start + len(part.old)] if part.old else []
        new = self.mask(part.path)[part.new_start : part.indexes.stop]
        return _without_comments(part.old, old) == _without_comments(part.new, new)

    def _store(self, lines: Sequence[str]) -> str:
        return self.repository.objects.write("blob", "".join(lines).encode(errors="surrogateescape"))


def split_lines(text: str) -> list[str]:
    """Splits as git does, at line feeds alone, and keeps them."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _to_range(start: bytes, count: bytes) -> range:
    # With no lines, git gives the number of the line before.
    length = int(count or 1)
    first = int(start) - 1 if length else int(start)
    return range(first, first + length)


def _split_blocks(lines: Sequence[str], added: range) -> Iterator[range]:
    """Splits added lines into their definitions or paragraphs, at blank lines before the outermost level."""
    indents = {index: len(lines[index]) - len(lines[index].lstrip()) for index in added if lines[index].strip()}
    outermost = min(indents.values(), default=0)
    starts = [index for index, indent in list(indents.items())[1:] if indent == outermost and index - 1 not in indents]
    return (range(start, stop) for start, stop in pairwise([added.start, *starts, added.stop]))


def _without_comments(lines: Sequence[str], masked: Sequence[str]) -> list[str]:
    code = (line[: len(mask.rstrip())] for line, mask in zip(lines, masked, strict=True))
    return [line for line in code if line]
