"""Finds what a merge left unresolved: its markers, and test files that two tasks made."""

import re
from collections.abc import Mapping

from banyan_desktop.workspace.git.objects import NO_ENTRY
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


def without_shared(repository: Repository, base: str, locked_tests: Mapping[str, str]) -> dict[str, str]:
    """Leaves out the tests whose file another task has made too. Locked, they would overwrite that task's tests."""
    tree = repository.tree_of(base)
    found = {path: repository.objects.find(tree, path) for path in locked_tests}
    return {path: blob for path, blob in locked_tests.items() if found[path] == NO_ENTRY or found[path].blob == blob}
