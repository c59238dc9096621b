"""A project's private repository, in the data folder. It holds files byte for byte, and only a purge drops any."""

import io
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from filelock import FileLock

from banyan_desktop.workspace.git.command import ABSENT, Git, TreeEntry
from banyan_desktop.workspace.git.ignores import NEVER_WORK, filter_ignored, read_outside_patterns
from banyan_desktop.workspace.git.objects import FOLDER, ObjectStore
from banyan_desktop.workspace.git.user_repository import find_repository, list_files, require_folder, sizes_of_present
from banyan_desktop.workspace.sandbox.secrets import is_secret

MAX_PATCH_CHARACTERS = 2_000_000
_DIFF = ("diff-tree", "-r", "--no-renames")
_SETTINGS = f"[core]\nquotePath = false\nhooksPath = {os.devnull}\n[gc]\nauto = 0\n"


@dataclass(frozen=True)
class Change:
    path: str
    old_mode: str
    new_mode: str
    old_blob: str
    new_blob: str

    @property
    def removed(self) -> bool:
        return self.new_mode == ABSENT

    @property
    def added(self) -> bool:
        return self.old_mode == ABSENT


@dataclass(frozen=True)
class ChangeSize:
    path: str
    # Both are None for a binary file.
    added: int | None
    removed: int | None

    @classmethod
    def parse(cls, path: str, added: str, removed: str) -> "ChangeSize":
        return cls(path, None, None) if added == "-" else cls(path, int(added), int(removed))


def parse_changes(fields: Sequence[str]) -> list[Change]:
    """Parses git's raw format for a difference without renames."""
    pairs = zip(fields[::2], fields[1::2], strict=True)
    return [Change(path, *info.removeprefix(":").split()[:4]) for info, path in pairs]


class Repository:
    def __init__(self, folder: Path, home: Path, project_id: str) -> None:
        self.folder = folder
        self.home = home
        self.area = home / "projects" / project_id
        self.path = self.area / "history.git"
        self.git = Git.private(self.path)
        self.objects = ObjectStore(self.path)
        # Reads the user's folder with the private repository's ignore rules, and takes every file to be untracked.
        self.folder_git = self.git.on(folder, self.path / "no-index")
        # Held while the user's folder is read or written.
        self.folder_lock = FileLock(self.area / "folder.lock")
        self._is_ignored: dict[str, bool] = {}
        self._trees: dict[str, str] = {}
        self._parents: dict[str, str | None] = {}

    def create(self) -> None:
        marker = self.path / "info" / "attributes"
        if marker.exists():
            return
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--bare", "--template=")
        # Written directly, since `git config` takes a process for each setting.
        config = self.path / "config"
        config.write_text(config.read_text().replace("bare = true", "bare = false") + _SETTINGS)
        marker.parent.mkdir(exist_ok=True)
        # `!diff` keeps an agent from hiding its change behind a .gitattributes line.
        marker.write_text("* -text -filter -ident -working-tree-encoding !eol !diff\n")

    def snapshot(self, *, also: Sequence[str] = (), even_secret: Sequence[str] = ()) -> str:
        """Commits the user's folder as it is now. `also` names files to take even if they are ignored."""
        with self.folder_lock:
            self.create()
            require_folder(self.folder)
            user = find_repository(self.folder)
            self._write_excludes(read_outside_patterns(self.folder, user.root, user.git_folder) if user else [])
            wanted = set(list_files(self.folder, self.folder_git, is_tracked=user is not None, without=self.home))
            ignored = [path for path in also if path not in wanted and not is_secret(self.folder, path)]
            wanted.update(sizes_of_present(self.folder, [*ignored, *even_secret]))
            index = self.path / "folder-index"
            index.with_suffix(".lock").unlink(missing_ok=True)
            git = self.git.on(self.folder, index)
            git.stage(add=sorted(wanted), remove=set(git.fields("ls-files", "-z")) - wanted)
            return self.commit(git("write-tree"), None, "The folder as it was")

    def snapshot_after(self, earlier: str) -> str:
        """Commits the user's folder, with the ignored files that an earlier commit has."""
        return self.snapshot(also=self.files(earlier))

    def pick_ignored(self, paths: list[str]) -> set[str]:
        """Picks the paths that the user's folder ignores. Git is asked once about each."""
        unknown = [path for path in paths if path not in self._is_ignored]
        ignored = filter_ignored(unknown, self.folder_git)
        self._is_ignored.update((path, path in ignored) for path in unknown)
        return {path for path in paths if self._is_ignored[path]}

    def restore_missing_files(self, commit: str) -> None:
        """Writes a commit's files into the user's folder, and over none that is there."""
        with self.folder_lock:
            git = self.git.on(self.folder, self.path / "folder-index")
            git("read-tree", commit)
            git("checkout-index", "--all")

    def commit(self, tree: str, parent: str | None, message: str) -> str:
        signature = f"Banyan <banyan@localhost> {int(time.time())} +0000"
        lines = [f"tree {tree}", *([f"parent {parent}"] if parent else []), f"author {signature}"]
        text = "\n".join([*lines, f"committer {signature}", "", message.replace("\0", "")])
        commit = self.objects.write("commit", text.encode(errors="replace"))
        self._trees[commit] = self._trees[tree] = tree
        self._parents[commit] = parent
        return commit

    def merge_cleanly(self, *, base: str, ours: str, theirs: str) -> str | None:
        """Returns the merged tree, made without a checkout. None for a conflict, or a git before 2.38."""
        own, others = self.changes(base, theirs), self.changes(base, ours)
        # Where one side only adds or edits files that the other has not come near, there is nothing to decide.
        if not any(one.removed for one in (*own, *others)) and all(self._is_as_it_was(ours, one) for one in own):
            return self.tree_with(ours, {one.path: (one.new_mode, one.new_blob) for one in own})
        # Git finds the base by itself, so it must be the only commit that the two sides have in common.
        sides = [
            ours if self._is_known_to_follow(ours, base) else self.commit(self.tree_of(ours), base, "Ours"),
            theirs if self._parents.get(theirs) == base else self.commit(self.tree_of(theirs), base, "Theirs"),
        ]
        merged = self.git.attempt("merge-tree", "--write-tree", *sides)
        return None if merged.returncode else merged.stdout.decode().strip()

    def tree_of(self, commit: str) -> str:
        """Returns the tree of a commit or a tree, given by its hash."""
        if commit not in self._trees:
            kind, content = self.objects.read_loose(commit)
            known = {"tree": commit, "commit": content[5:45].decode(errors="replace")}.get(kind)
            self._trees[commit] = known or self.git("rev-parse", f"{commit}^{{tree}}")
        return self._trees[commit]

    def tree_with(self, tree: str, entries: Mapping[str, tuple[str, str]]) -> str:
        """Returns a tree with these modes and blobs at their paths. The mode `ABSENT` removes a file."""
        changed = self.objects.change_tree(self.tree_of(tree), entries) if entries else self.tree_of(tree)
        self._trees[changed] = changed
        return changed

    def files(self, tree: str) -> list[str]:
        return self.git.fields("ls-tree", "-r", "-z", "--name-only", tree)

    def blob(self, name: str) -> bytes:
        return self.objects.read(name, "blob")

    def read_blobs(self, names: Sequence[str], max_bytes: int) -> dict[str, bytes]:
        """Returns the content of each of these objects that is a file, and no larger than this."""
        wanted = [name for name in dict.fromkeys(names) if "\n" not in name]
        if not wanted:
            return {}
        kinds = self.git("cat-file", "--batch-check", stdin=os.fsencode("\n".join(wanted))).split("\n")
        described = ((name, kind.split()) for name, kind in zip(wanted, kinds, strict=True))
        wanted = [
            name
            for name, words in described
            if words[-2] == "blob" and words[-1].isdigit() and int(words[-1]) <= max_bytes
        ]
        output = io.BytesIO(self.git.raw("cat-file", "--batch", stdin=os.fsencode("\n".join(wanted))))
        return {name: output.read(int(output.readline().split()[2]) + 1)[:-1] for name in wanted}

    def changes(self, old: str, new: str) -> list[Change]:
        found = self.objects.compare(TreeEntry(FOLDER, old), TreeEntry(FOLDER, new))
        changes = [Change(path, was.mode, now.mode, was.blob, now.blob) for path, was, now in found]
        return sorted(changes, key=lambda change: os.fsencode(change.path))

    def pick_occurring(self, tree: str, texts: set[str]) -> set[str]:
        """Picks the single lines of text that some file of a tree holds. A number counts only as a whole word."""
        # Some hash in a lock file holds nearly any short number.
        words = {text for text in texts if re.search(r"(?i)[g-z]", text)}
        picked = set[str]()
        for group, options in ((words, "-ohIF"), (texts - words, "-ohIFw")):
            if group:
                found = self.git.attempt("grep", options, "-f", "-", tree, stdin=os.fsencode("\n".join(group))).stdout
                picked.update(text for text in group if os.fsencode(text) in found)
        return picked

    def sizes(self, old: str, new: str) -> list[ChangeSize]:
        lines = [line.split("\t", 2) for line in self.git.fields(*_DIFF, "--numstat", "-z", old, new)]
        return [ChangeSize.parse(path, added, removed) for added, removed, path in lines]

    def renames(self, old: str, new: str) -> dict[str, ChangeSize]:
        """Returns the renamed files by their earlier paths."""
        fields = self.git.fields(*_DIFF, "-M", "--diff-filter=R", "--numstat", "-z", old, new)
        moves = zip((counts.split() for counts in fields[::3]), fields[1::3], fields[2::3], strict=True)
        return {origin: ChangeSize.parse(path, *counts) for counts, origin, path in moves}

    def sizes_with_moves(self, old: str, new: str) -> list[ChangeSize]:
        """Counts changed lines as `sizes` does, but a renamed file once, and only by what changed in it."""
        renames = self.renames(old, new)
        moved = {change.path: change for change in renames.values()}
        return [moved.get(one.path, one) for one in self.sizes(old, new) if one.path not in renames]

    def size(self, tree: str, path: str) -> int | None:
        """Returns a file's size in bytes, or None if it is not there."""
        found = self.git.attempt("cat-file", "-s", f"{tree}:{path}")
        return None if found.returncode else int(found.stdout)

    def touched_lines(self, old: str, new: str, *paths: str) -> list[range]:
        """Lists the lines of the new file that were added, and those on either side of a removal."""
        patch = self.git.raw(*_DIFF, "-M", "-U0", old, new, "--", *paths)
        hunks = (
            (int(start), int(count or 1)) for start, count in re.findall(rb"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?", patch)
        )
        return [range(start, start + (count or 2)) for start, count in hunks]

    def patch(self, old: str, new: str, *paths: str, renames: bool = False, around: int = 3) -> str:
        options = [f"-U{around}", *(["-M"] if renames else [])]
        text = self.git.raw(*_DIFF, *options, "-p", old, new, "--", *paths).decode(errors="replace")
        if len(text) > MAX_PATCH_CHARACTERS:
            return text[:MAX_PATCH_CHARACTERS] + "\n\\ The rest of this difference is too long to show.\n"
        return text

    def _is_as_it_was(self, tree: str, change: Change) -> bool:
        """Tells whether a tree has a changed file's old version, and no file in place of a folder above it."""
        above = (self.objects.find(tree, str(folder)) for folder in PurePosixPath(change.path).parents[:-1])
        is_same = self.objects.find(tree, change.path) == (change.old_mode, change.old_blob)
        return is_same and all(entry.mode in (FOLDER, ABSENT) for entry in above)

    def _is_known_to_follow(self, commit: str | None, base: str) -> bool:
        while commit and commit != base:
            commit = self._parents.get(commit)
        return commit == base

    def _write_excludes(self, patterns: Sequence[str]) -> None:
        """Makes every worktree ignore these too."""
        path, content = self.path / "info" / "exclude", os.fsencode("\n".join([*patterns, *NEVER_WORK, ""]))
        if not path.exists() or path.read_bytes() != content:
            path.with_suffix(".draft").write_bytes(content)
            path.with_suffix(".draft").replace(path)
