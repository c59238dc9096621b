"""Puts a result's change, and nothing else, on a branch of a remote. The user's own refs stay as they are."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.text import list_some
from banyan_desktop.workspace.git.command import Git, GitError
from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.git.user_repository import SnapshotOrigin, find_followed_branch
from banyan_desktop.workspace.results.delivery import (
    commit_tree,
    list_branch_changes,
    require_repository,
    stage_files,
    with_identity,
)


@dataclass(frozen=True)
class RemoteState:
    name: str
    # The commit of each of its branches.
    branches: dict[str, str]
    # The branch that a pull request should go into.
    base: str


@dataclass(frozen=True)
class BranchContent:
    # The latest commit that the goal's start and the remote's branch have in common.
    start: str
    tree: str
    # Files that the checks saw in another version than `start` has, because that is uncommitted or not pushed.
    left_out: list[str]


def list_remotes(folder: Path) -> list[str]:
    """Lists the remotes, the usual one first."""
    require_repository(folder)
    git = Git.of_user(folder)
    if not (names := git("remote").splitlines()):
        raise InputError(f"{folder} has no remote to publish to. Add one with “git remote add”.")
    upstream = git.query("config", f"branch.{git.query('branch', '--show-current')}.remote")
    usual = [git.query("config", "remote.pushDefault"), upstream, "origin", *names]
    return sorted(names, key=usual.index)


def choose_remote(folder: Path, wanted: str) -> str:
    names = list_remotes(folder)
    if wanted and wanted not in names:
        raise InputError(f"There is no remote “{wanted}”. There are: {', '.join(names)}.")
    return wanted or names[0]


def list_addresses(folder: Path, remote: str) -> list[str]:
    """Returns where a remote is: as git resolves it, and as the user wrote it."""
    git = Git.of_user(folder)
    return [git.query("remote", "get-url", "--push", "--", remote), git.query("config", f"remote.{remote}.url")]


def read_remote(folder: Path, remote: str, base: str) -> RemoteState:
    """Lists its branches. If it has `base`, that is the base, whatever is checked out now."""
    git = Git.of_user(folder)
    listing = _ask_remote(
        git, remote, "ls-remote", "--symref", "--", _find_push_address(git, remote), "HEAD", "refs/heads/*"
    )
    branches = {name: commit for commit, name in re.findall(r"(?m)^(\w+)\trefs/heads/(.+)$", listing)}
    current = git.query("branch", "--show-current")
    usual = re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing)
    choices = [base, find_followed_branch(git), current, *usual, "main", "master"]
    return RemoteState(remote, branches, next((name for name in choices if name in branches), current))


def build_content(
    repository: Repository, origin: SnapshotOrigin, snapshot: str, result: str, remote: RemoteState
) -> BranchContent:
    """Applies the difference from `snapshot` to `result` to what the remote has of the goal's start."""
    git, changed = Git.of_user(repository.folder), list_branch_changes(repository, snapshot, result)
    if not origin.head:
        raise InputError("The repository had no commit when this goal began, so its change has nothing to go on.")
    start = _find_start(git, origin.head, remote)
    root = Path(git("rev-parse", "--show-toplevel"))
    with tempfile.TemporaryDirectory() as scratch:
        index = str(Path(scratch, "index"))
        writer, applier = (with_identity(one).using(GIT_INDEX_FILE=index) for one in (git, Git.of_user(root)))
        writer("read-tree", start)
        before, after = (stage_files(repository, writer, source, changed) for source in (snapshot, result))
        patch = applier.raw("diff-tree", "-p", "--binary", "--full-index", "--no-renames", before, after)
        applier("read-tree", start)
        if applier.attempt("apply", "--cached", "--3way", "--whitespace=nowarn", stdin=patch).returncode:
            differing = applier.fields("diff-tree", "-r", "-z", "--name-only", start, before)
            raise BanyanError(
                f"Nothing was pushed: this change builds on your own work in {list_some(differing or changed)}, which "
                f"is not on {remote.name}. Commit and push that first."
            )
        tree = applier("write-tree")
    unpushed = git.fields("diff-tree", "-r", "-z", "--name-only", "--relative", start, origin.head)
    return BranchContent(start, tree, sorted({*unpushed, *origin.uncommitted}))


def make_commit(folder: Path, tree: str, parent: str, message: str) -> str:
    """Commits a tree as the user. If the parent has that very tree, it returns the parent."""
    git = with_identity(Git.of_user(folder))
    return parent if git("rev-parse", f"{parent}^{{tree}}") == tree else commit_tree(git, tree, parent, message)


def read_subject(folder: Path, commit: str) -> str:
    return Git.of_user(folder).query("log", "-1", "--no-show-signature", "--format=%s", commit, "--")


def find_tree(folder: Path, commit: str) -> str:
    """Returns a commit's tree, or nothing if the repository lacks the commit."""
    return Git.of_user(folder).query("rev-parse", "--verify", "--quiet", f"{commit}^{{tree}}")


def _has_commit(folder: Path, commit: str) -> bool:
    return Git.of_user(folder).attempt("cat-file", "-e", f"{commit}^{{commit}}").returncode == 0


def push(folder: Path, remote: RemoteState, branch: str, commit: str) -> str:
    """Pushes, unless the branch has moved since `remote` was read. Returns what the remote said."""
    target = f"refs/heads/{branch}"
    lease = f"--force-with-lease={target}:{remote.branches.get(branch, '')}"
    options = (lease, "--no-follow-tags", "--recurse-submodules=no", "--quiet")
    done = Git.of_user(folder).attempt("push", *options, "--", remote.name, f"{commit}:{target}")
    said = _without_logins((done.stdout + done.stderr).decode(errors="replace")[-2000:].strip())
    if done.returncode:
        raise BanyanError(f"The push to {remote.name} was rejected, and the result is still here.\n{said}")
    return said


def _find_push_address(git: Git, remote: str) -> str:
    # By its name a remote keeps its own settings, and its address stays out of the list of processes.
    return git.query("config", f"remote.{remote}.pushurl") or remote


def _find_start(git: Git, head: str, remote: RemoteState) -> str:
    if not remote.branches:
        return head
    if (tip := remote.branches.get(remote.base)) and not _has_commit(git.folder, tip):
        only_objects = ("--quiet", "--no-tags", "--no-write-fetch-head", "--refmap=", "--no-recurse-submodules")
        address = _find_push_address(git, remote.name)
        _ask_remote(git, remote.name, "fetch", *only_objects, "--", address, f"refs/heads/{remote.base}")
    if not tip or not (start := git.query("merge-base", head, tip)):
        raise BanyanError(f"Nothing was pushed: {remote.name} has no branch with your history. Push your own first.")
    return start


def _ask_remote(git: Git, remote: str, *arguments: str) -> str:
    try:
        return git(*arguments)
    except GitError as error:
        cause = _without_logins(str(error))
        raise BanyanError(f"The remote {remote} cannot be reached, and the result is still here. {cause}") from None


def _without_logins(text: str) -> str:
    return re.sub(r"://[^/\s@]+@", "://", text)
