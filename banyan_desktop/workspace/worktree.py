"""Reusable checkouts of the private repository. One holds no state of its own: any can be reset to any tree."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from banyan_desktop.workspace.git import Git, GitError
from banyan_desktop.workspace.repository import Repository

# Where the private repository appears inside the sandbox.
MOUNTED_REPOSITORY = "/run/banyan/git"


@dataclass(frozen=True)
class Merge:
    # With conflict markers in the files that `conflicts` names.
    tree: str
    conflicts: list[str]


class Worktree:
    """The first free checkout, held against other threads and processes until `release`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        for number in count(1):
            self.area = repository.area / "worktrees" / str(number)
            self._lock = FileLock(self.area.with_suffix(".lock"), thread_local=False)
            try:
                self._lock.acquire(blocking=False)
                break
            except Timeout:
                continue
        self.path = self.area / "files"
        # Home, temporary files and logs of whoever works here.
        self.scratch = self.area / "scratch"
        self.mounted_pointer = self.area / "pointer"
        self._admin = repository.path / "worktrees" / self.area.name
        # The kernel keeps an index of its own, so that `git status` in the sandbox shows the work as unstaged.
        self._index = self._admin / "kernel-index"
        self._extras = self._admin / "not-work"
        self.git = Git.private(self._admin).on(self.path, self._index)
        self._tree = ""

    def release(self) -> None:
        self._lock.release()

    def reset(
        self, base: str, tree: str | None = None, *, mounts: Sequence[str] = (), copies: Sequence[str] = ()
    ) -> None:
        """Leaves exactly `tree` (default: that of `base`) on top of the commit `base`, and no ignored file.

        `copies` come from the user's folder. They and the `mounts` never count as work.
        """
        remove_folder(self.scratch)
        try:
            self._check_out(base, tree or base)
        except (GitError, OSError):
            # The last user may have left anything, such as a folder that git cannot enter.
            remove_folder(self.path)
            remove_folder(self._admin)
            self._check_out(base, tree or base)
        self._tree = ""
        if tree:
            self.git.using(GIT_INDEX_FILE=str(self._admin / "index"))("read-tree", base)
        else:
            shutil.copy2(self._index, self._admin / "index")
        literal = (re.sub(r"([\\*?\[ ])", r"\\\1", path) for path in [*mounts, *copies])
        self._extras.write_bytes(os.fsencode("".join(f"/{path}\n" for path in literal)))
        for path in copies:
            target = self.path / path
            if not os.path.lexists(target) and target.resolve() == target and (self.repository.folder / path).is_file():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.repository.folder / path, target)

    def snapshot(self) -> str:
        """The tree of the files as they are now."""
        fields = self.git.fields("diff-files", "-z", "--no-renames", "--ignore-submodules=dirty")
        modes = {path: info.split()[1] for info, path in zip(fields[::2], fields[1::2], strict=True)}
        gone = {path for path, mode in modes.items() if mode in ("000000", "160000")}
        self.git.stage(add=modes.keys() - gone, remove=gone)
        new = self.git.untracked(f"--exclude-from={self._extras}")
        self.git.stage(add=new, remove=[])
        if modes or new or not self._tree:
            self._tree = self.git("write-tree")
        return self._tree

    def restore(self, path: str) -> None:
        """Puts a file back as it is in the base commit."""
        self.snapshot()
        self.git("restore", "--source=HEAD", "--staged", "--worktree", "--", path)
        self._tree = ""

    def merge(self, *, base: str, ours: str, theirs: str) -> Merge:
        """Applies the difference from `base` to the tree `theirs` onto `ours`, three-way. Reset before using again."""
        self.reset(ours)
        picked = self.git.attempt(
            "cherry-pick", "--no-commit", self.repository.commit(f"{theirs}^{{tree}}", base, "this task")
        )
        conflicts = sorted({line.split("\t", 1)[1] for line in self.git.fields("ls-files", "-z", "--unmerged")})
        if picked.returncode and not conflicts:
            raise GitError(f"The merge failed: {picked.stderr.decode(errors='replace').strip()}")
        if conflicts:
            self.git("add", "--update")
        self.git("cherry-pick", "--quit")
        return Merge(self.git("write-tree"), conflicts)

    def _check_out(self, base: str, tree: str) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._admin.mkdir(parents=True, exist_ok=True)
        pointer = self.path / ".git"
        pointer.unlink(missing_ok=True)
        pointer.write_bytes(b"gitdir: " + os.fsencode(self._admin) + b"\n")
        self.mounted_pointer.write_text(f"gitdir: {MOUNTED_REPOSITORY}/worktrees/{self.area.name}\n")
        (self._admin / "commondir").write_text("../..\n")
        (self._admin / "HEAD").write_text(base + "\n")
        self.git("read-tree", "--reset", "-u", tree)
        self.git("clean", "-ffdxq")
        # `git clean` passes over a repository that was started inside a tracked folder.
        for folder, folders, files in os.walk(self.path):
            if ".git" in (*folders, *files) and folder != str(self.path):
                raise GitError("A nested repository was left behind.")


def remove_folder(folder: Path) -> None:
    """Also removes what a build made read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        folder.chmod(0o700)
        for parent, names, _ in os.walk(folder):
            for child in (Path(parent, name) for name in names):
                if not child.is_symlink():
                    child.chmod(0o700)
        shutil.rmtree(folder)
