"""A machine may return anything. These make one do so, by changing the code that was installed on it."""

import subprocess
import zlib

import msgpack
import pytest

from banyan_desktop.workspace.git.repository import Repository
from banyan_desktop.workspace.machines import confinement, messages
from banyan_desktop.workspace.machines.transfer import TransferError, accept_changed_files
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from tests.support.harness import FINISH, put, shell, task


@pytest.mark.parametrize(
    ("path", "mode"),
    [
        *(
            (path, "100644")
            for path in (b"../out", b"/out", b".git", b"a/.GIT/config", b"a//b", b"a\0", b"", b"a/" * 200)
        ),
        *((b"a", mode) for mode in ("160000", "040000", "104755")),
    ],
)
def test_a_returned_file_must_be_a_plain_part_of_the_project(project, home, path, mode):
    repository = Repository(project, home, "project")
    with pytest.raises(TransferError):
        accept_changed_files(repository, repository.snapshot(), [(path, mode, b"x")])


@pytest.mark.parametrize("fields", [[1], {"exit_code": "no"}, {"seconds": float("inf")}, {"log": b"x" * 2000}])
def test_a_malformed_or_oversized_reply_is_an_error(monkeypatch, fields):
    monkeypatch.setattr(messages, "MAX_REPLY_BYTES", 1000)
    assert "malformed" in messages.unpack_reply(zlib.compress(msgpack.packb(fields))).error


@pytest.mark.slow
def test_returned_files_cannot_pass_a_link_or_the_write_scope(cli, add_box, tmp_path):
    put(cli.folder, {"a.txt": "old\n", "other.txt": "mine\n"})
    (outside := tmp_path / "outside").mkdir()
    (cli.folder / "link").symlink_to(outside)
    sessions = add_box().home / "code/banyan_desktop/workspace/machines/remote/sessions.py"
    added = """[(b"link/planted", "100644", b"x"), (b"other.txt", "100644", b"theirs")]"""
    sessions.write_text(sessions.read_text().replace("session.tree = after", f"reply.files += {added}"))
    cli.script("work", shell("echo new > a.txt"), *[FINISH] * 3)
    cli.start(task("work", writes=["a.txt"]))
    cli("run", "--on", "box", code=None)
    assert not list(outside.iterdir()) and "outside the write scope" in cli.heard("work")[1]
    cli("recovery", "merge", code=None)
    assert (cli.folder / "other.txt").read_text() == "mine\n"


def test_the_scheduler_sees_no_data_folder_no_home_and_no_network(home, user, monkeypatch):
    put(home, {"keys": "secret"})
    put(user, {".ssh/key": "secret"})
    looking = f"import os, socket; print(list(map(os.path.exists, {[str(home), str(user)]})), socket.if_nameindex())"
    monkeypatch.setattr(confinement, "_START", f"{looking} # %s")
    seen = subprocess.run(
        confinement.confine_coordinator(Sandbox.probe(), home).command, capture_output=True, text=True
    )
    assert seen.stdout.startswith("[False, False] [(1, 'lo')") and "eth" not in seen.stdout
