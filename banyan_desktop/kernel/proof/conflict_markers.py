"""Finds the markers of a merge that was left unresolved."""

import re

from banyan_desktop.workspace.git.repository import Repository

# How the key of a task that resolves conflicts with the user's edits begins.
RESOLVING = "update-"
_OWN_MARKER = r">>>>>>> [0-9a-f]+ \(this task\)"


def has_markers(repository: Repository, old: str, new: str) -> bool:
    """Tells whether a difference adds the markers that Banyan's merges write."""
    search = ("diff-tree", "-r", "--name-only", f"-G^(<<<<<<< HEAD|{_OWN_MARKER})", old, new)
    paths = repository.git.fields(*search, "-z")
    return any(
        line in repository.patch(old, new, path) for path in paths for line in ("\n+<<<<<<< HEAD", "\n+>>>>>>> ")
    )


def has_own_markers(repository: Repository, old: str, new: str) -> bool:
    """Tells whether a difference adds the one marker that only Banyan writes. A document may show the others."""
    paths = repository.git.fields("diff-tree", "-r", "--name-only", "-z", f"-G^{_OWN_MARKER}", old, new)
    return any(re.search(rf"(?m)^\+{_OWN_MARKER}", repository.patch(old, new, path)) for path in paths)
