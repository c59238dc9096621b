import os
import random
import subprocess
import sys

import pytest

from banyan_desktop.workspace.change_detector import ChangeDetector
from banyan_desktop.workspace.git.repository import Repository, parse_changes
from banyan_desktop.workspace.git.worktree import Worktree
from tests.support.harness import put


def test_a_private_repository_runs_no_hooks_even_if_its_creation_was_cut_short(project, home):
    repository = Repository(project, home, "one")
    repository.snapshot()
    (repository.path / "info" / "attributes").unlink()
    repository.snapshot()
    settings = {"core.bare": "false", "core.hooksPath": os.devnull, "core.quotePath": "false", "gc.auto": "0"}
    assert {name: repository.git("config", name) for name in settings} == settings


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
def test_a_change_is_known_as_soon_as_the_write_has_returned(project):
    detector = ChangeDetector(project, share=1)
    for number in range(100):
        (folder := project / str(number % 5)).mkdir(exist_ok=True)
        detector.start()
        assert detector.take() == set()
        (folder / "file").write_text("changed")
        assert detector.take() == {f"{number % 5}/file"}
    detector.close()


NAMES = ["a", "b.txt", "d", "d/a", "d/e", "d/e/f", "d.x", "build/x", "x.log", "é ü"]
DEEDS = [
    "mkdir -p $(dirname '{0}'); echo {2} > '{0}'",
    "rm -rf '{0}'",
    "rm -rf '{0}'; mkdir -p '{0}/in/side'; echo {2} > '{0}/in/side/new'",
    "mv '{0}' '{1}'",
    "rm -rf '{0}'; ln -s '{1}' '{0}'",
    "chmod +x '{0}'",
    "mkdir hide; ln '{0}' hide/link && echo {2} >> hide/link; rm -r hide",
    "ln '{0}' link && echo {2} >> link; rm link",
    "echo '{0}' >> .gitignore",
    "git init -q '{0}'",
]


def read_disk(folder):
    def describe(path):
        if path.is_symlink():
            return os.readlink(path)
        return (path.read_bytes(), os.access(path, os.X_OK)) if path.is_file() else None

    return {str(path.relative_to(folder)): describe(path) for path in folder.rglob("*") if path.parent / ".git" != path}


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
@pytest.mark.parametrize("seed", range(3))
def test_following_what_commands_write_gives_what_comparing_every_file_does(project, home, seed):
    put(project, {".gitignore": "build/\n*.log\n", "a": "a", "d/a": "da", "d/e/f": "def", "é ü": "e"})
    chance, repository = random.Random(seed), Repository(project, home, "one")
    commits = [repository.snapshot()]
    quick, thorough = Worktree(repository), Worktree(repository)
    for number in range(15):
        start, trees = chance.choice(commits), []
        script = [chance.choice(DEEDS).format(*chance.sample(NAMES, 2), number) for _ in range(3)]
        for worktree in (quick, thorough):
            worktree.reset(start)
            worktree.track_commands(watched=worktree is quick)
        assert read_disk(quick.path) == read_disk(thorough.path)
        assert quick.git.read_index() == thorough.git.read_index() and not quick.git("diff-files")
        for worktree in (quick, thorough):
            subprocess.run("\n".join(script), shell=True, cwd=worktree.path, capture_output=True)
            # A check's files are reset without a snapshot.
            trees += [worktree.snapshot()] if number % 3 else []
        if trees:
            assert trees[0] == trees[1], script
            changes = repository.changes(start, trees[0])
            assert changes == parse_changes(repository.git.fields("diff-tree", "-r", "-z", start, trees[0]))
            assert repository.tree_with(start, {one.path: (one.new_mode, one.new_blob) for one in changes}) == trees[0]
            commits.append(repository.commit(trees[0], start, "Next"))
    assert not repository.git.attempt("fsck", "--strict", "--no-dangling").returncode
