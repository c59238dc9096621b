import shutil

import pytest

from tests.support.harness import FINISH, git, put, repository, shell, write
from tests.support.scripted_server import call

LINES = "".join(f"line {number}\n" for number in range(12))


def git_state(folder):
    return {path: path.read_bytes() for path in (folder / ".git").rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", ["plain folder", "no commit", "feature branch", "subfolder"])
def test_a_goal_starts_from_the_folder_as_it_is(cli, kind):
    put(cli.folder, {"a": "committed"})
    if kind == "no commit":
        git(cli.folder, "init", "-q", "-b", "master")
    elif kind != "plain folder":
        repository(cli.folder.parent if kind == "subfolder" else cli.folder, {})
        git(cli.folder, "checkout", "-qb", "feature")
    put(cli.folder, {"a": "as it is", "odd näme\t.txt": "new"})
    assert cli.act(shell("cat a odd*; echo done > b"), FINISH) == ["as it isnew\n[exit code 0]"]
    assert not (cli.folder / "b").exists()
    cli("recovery", "keep", code=2 if kind == "plain folder" else 0)
    if kind != "plain folder":
        assert git(cli.folder, "show", "banyan/improve-things:./b") == "done\n"
    cli("recovery", "merge")
    assert (cli.folder / "b").read_text() == "done\n"


def test_the_users_edits_and_git_state_survive_merge_and_undo(cli):
    repository(cli.folder, {"f": LINES, "staged": "0", "gone/file": "x"})
    put(cli.folder, {"f": "stashed"})
    git(cli.folder, "stash", "-q")
    put(cli.folder, {"staged": "1"})
    git(cli.folder, "add", "staged")
    before = git_state(cli.folder)
    cli.act(call("edit_file", path="f", old="line 0", new="agent"), shell("rm -r gone; echo now a file > gone"), FINISH)

    put(cli.folder, {"f": LINES.replace("line 11", "during")})
    cli("recovery", "merge")
    assert (cli.folder / "f").read_text() == LINES.replace("line 0", "agent").replace("line 11", "during")
    assert "Already merged" in cli("recovery", "merge").out
    put(cli.folder, {"f": (cli.folder / "f").read_text().replace("line 6", "later")})
    cli("recovery", "undo")
    assert (cli.folder / "f").read_text() == LINES.replace("line 6", "later").replace("line 11", "during")
    assert (cli.folder / "gone/file").read_text() == "x"
    assert git_state(cli.folder) == before
    cli("recovery", "undo", code=2)


@pytest.mark.parametrize(
    "mine", [{"f": "mine\n"}, {"new/file": "mine", ".gitignore": "new\n"}, {"new": "", ".gitignore": "new\n"}]
)
def test_a_conflict_changes_nothing_and_names_the_file(cli, mine):
    repository(cli.folder, {"f": "start\n"})
    cli.act(write("f", "agent\n"), write("new/file", "agent"), write("also", ""), FINISH)
    put(cli.folder, mine)
    assert f"edits to {next(iter(mine))}" in cli("approve", cli.request()["id"], code=1).err
    assert {name: (cli.folder / name).read_text() for name in mine} == mine
    assert not (cli.folder / "also").exists()
    assert cli.request()["kind"] == "merge"


def test_a_branch_warns_of_uncommitted_work_and_leaves_the_files_alone(cli):
    repository(cli.folder, {"a": "old", "dropped": ""})
    put(cli.folder, {"a": "uncommitted"})
    cli.act(write("b", "new"), shell("rm dropped"), FINISH)
    assert "includes your uncommitted work in 1 file" in cli("recovery", "keep").out
    history = git(cli.folder, "log", "--format=%an: %s", "--name-status", "trunk..banyan/improve-things")
    assert history == "Banyan: Improve things\n\nA\tb\nD\tdropped\nBanyan: Work that was uncommitted\n\nM\ta\n"
    assert git(cli.folder, "status", "--short", "--branch") == "## trunk\n M a\n"
    assert cli.json("inbox") == []


def test_a_discarded_result_is_not_lost(cli):
    cli.act(write("a", "a"), FINISH)
    cli("deny", cli.request()["id"])
    assert "discarded" in cli("recovery", "list").out and not (cli.folder / "a").exists()
    cli("recovery", "merge")
    cli("recovery", "discard", code=2)
    assert (cli.folder / "a").exists()


def test_a_refusing_hook_is_shown_and_nothing_is_called_committed(cli):
    repository(cli.folder, {"a": "old"})
    put(cli.folder, {".git/hooks/pre-commit": "#!/bin/sh\necho 'lint says no'; exit 1\n"})
    (cli.folder / ".git/hooks/pre-commit").chmod(0o755)
    config = (cli.folder / ".git/config").read_text()
    cli.act(write("a", "new"), write("[b]", "new"), FINISH)
    cli("recovery", "merge")
    assert "lint says no" in cli("recovery", "commit", code=1).err
    assert git(cli.folder, "status", "--short") == " M a\n?? [b]\n"

    (cli.folder / ".git/hooks/pre-commit").unlink()
    assert git(cli.folder, "rev-parse", "--short", "HEAD").strip() not in cli("recovery", "commit").out
    assert git(cli.folder, "status", "--short") == ""
    assert (cli.folder / ".git/config").read_text() == config


@pytest.fixture
def with_submodule(cli, tmp_path):
    library = repository(tmp_path / "library", {"code": "pinned"})
    repository(cli.folder, {"a": ""})
    git(cli.folder, "submodule", "add", "-q", str(library), "libs/library")
    git(cli.folder, "commit", "-qm", "Add the library")
    shutil.rmtree(library)


def test_a_submodule_is_populated_from_the_local_clone(cli, with_submodule):
    assert (
        cli.act(call("read_file", path="libs/library/code"), write("libs/library/code", "fixed"), FINISH)[0]
        == "1\tpinned"
    )
    assert "submodule" in cli("recovery", "keep", code=1).err
    cli("recovery", "merge")
    assert (cli.folder / "libs/library/code").read_text() == "fixed"
    assert "inside a submodule" in cli("recovery", "commit", code=1).err
    assert git(cli.folder, "ls-files", "--stage", "libs").startswith("160000")


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_submodule_that_is_not_checked_out_stays_an_empty_folder(cli, with_submodule, is_listed):
    git(cli.folder, "submodule", "deinit", "-q", "--all")
    if not is_listed:
        git(cli.folder, "rm", "-q", ".gitmodules")
    is_empty = 'test -d libs/library -a -z "$(ls -A libs/library)"'
    heard = cli.act(write("libs/library/code", "x"), write("a", "new"), FINISH, checks=[is_empty])
    assert "submodule that is not checked out" in heard[0]
    cli("recovery", "keep")
    assert git(cli.folder, "ls-tree", "banyan/improve-things", "libs/").startswith("160000")


def test_a_moved_folder_leaves_the_users_new_file_alone_and_a_staged_removal_is_committed(cli):
    repository(cli.folder, {"src/a": LINES})
    cli.act(shell("mv src lib"), FINISH)
    put(cli.folder, {"src/notes": "mine"})
    cli("recovery", "merge")
    git(cli.folder, "add", "src/a", "lib")
    cli("recovery", "commit")
    assert git(cli.folder, "status", "--short", "-uall") == "?? src/notes\n"


def test_a_new_file_in_a_folder_that_the_user_has_moved_is_a_conflict(cli):
    repository(cli.folder, {"src/a": LINES})
    cli.act(write("src/new", "needed by a"), FINISH)
    git(cli.folder, "mv", "src", "lib")
    assert "lib/new" in cli("recovery", "merge", code=1).err
    assert not (cli.folder / "src").exists()


def test_a_branch_keeps_the_line_endings_of_a_file_that_was_committed_with_crlf(cli):
    (cli.folder / "a").write_bytes(LINES.replace("\n", "\r\n").encode())
    repository(cli.folder, {})
    git(cli.folder, "config", "core.autocrlf", "input")
    cli.act(call("edit_file", path="a", old="line 5", new="five"), FINISH)
    cli("recovery", "keep")
    assert git(cli.folder, "diff", "--numstat", "trunk", "banyan/improve-things") == "1\t1\ta\n"
