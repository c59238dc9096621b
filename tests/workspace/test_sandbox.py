import asyncio
import os
import re
import shlex
import socket
import uuid
from pathlib import Path

import pytest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.workspace.pool import WorkspacePool
from banyan_desktop.workspace.sandbox.confinement import Layout, Mount, Sandbox, Writes
from banyan_desktop.workspace.task_workspace import Dependencies
from tests.support.extensions import FAULTY, use
from tests.support.harness import FINISH, left_running, processes_named, put, repository, shell, task


@pytest.fixture
def blocked_sandbox(tmp_path, monkeypatch):
    put(tmp_path, {"bin/bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(params=["sandboxed", "bare"])
def options(request):
    if request.param == "bare":
        request.getfixturevalue("blocked_sandbox")
    return ["--autonomy", "yolo"]


def marker():
    return f"600.{uuid.uuid4().int % 10**9}"


def test_a_background_child_neither_blocks_nor_outlives_the_task(cli, options):
    mark = marker()
    assert cli.act(shell(f"sleep {mark} & setsid sleep {mark} & echo ok"), FINISH, options=options) == [
        "ok\n\n[exit code 0]"
    ]
    assert not left_running(mark)


def test_a_timeout_ends_the_whole_tree_and_keeps_the_output(cli, options):
    mark = marker()
    survivors = []

    def look(_):
        survivors.extend(left_running(mark))
        return shell("echo again")

    heard = cli.act(
        shell(f"echo begun; (setsid sleep {mark} &); sleep {mark}", timeout=2), look, FINISH, options=options
    )
    assert heard[0].startswith("begun") and "Timed out" in heard[0]
    assert heard[1].startswith("again") and not survivors


def test_nothing_waits_for_a_terminal_or_an_editor(cli, monkeypatch):
    monkeypatch.setenv("EDITOR", "vim")
    commit = "git init -q /tmp/r; cd /tmp/r; git -c user.name=a -c user.email=a@b.c commit --allow-empty"
    heard = cli.act(shell("read answer"), shell("cat /dev/tty"), shell(commit), FINISH)
    assert all(text.endswith("[exit code 1]") for text in heard)
    assert "empty commit message" in heard[2]


def test_nothing_waits_for_a_password_or_a_pager_and_no_command_is_without_a_deadline(cli, monkeypatch):
    monkeypatch.setenv("GIT_PAGER", "less")
    cli.limit(command_seconds=2)
    password = "printf 'protocol=https\\nhost=example.com\\n' | git credential fill"
    heard = cli.act(shell(password), shell("git var GIT_PAGER; echo $PAGER"), shell("sleep 600"), FINISH)
    assert "terminal prompts disabled" in heard[0] and heard[1].startswith("cat\ncat\n") and "Timed out" in heard[2]


def test_huge_output_is_bounded_and_points_to_a_capped_log(cli):
    def size_of_log(body):
        return shell("wc -c < " + body["messages"][-1]["content"].split(" are in ")[1].split()[0])

    heard = cli.act(shell("echo first; head -c 300000000 /dev/zero | tr '\\0' x; echo last"), size_of_log, FINISH)
    assert heard[0].startswith("first") and "last\n" in heard[0] and "300,000,011 bytes" in heard[0]
    assert len(heard[0]) < 17_000
    assert heard[1].startswith("10485760")


def test_huge_output_does_not_fill_memory(cli):
    peaks = []

    def measured(turn):
        def measure(_):
            peaks.append(int(re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())[1]))
            return turn

        return measure

    cli.script("work", shell("true"), measured(shell("head -c 300000000 /dev/zero")), measured(FINISH))
    cli.start(task("work"))
    with cli.process("run") as process:
        process.communicate()
    assert process.returncode == 0 and peaks[1] - peaks[0] < 50_000


def test_the_window_answers_while_a_command_prints_without_end(person, cli, mark):
    cli.script("work", shell(f"yes {mark}"))
    cli.start(task("work"))
    person.open(cli.folder).until(lambda: processes_named(mark))
    person.click("Pause")
    person.sees("Paused", "0 of 4 agents at work")
    assert not left_running(mark)


def test_a_server_is_found_on_the_login_shells_path(person, cli, tmp_path, monkeypatch):
    login = f'#!/bin/sh\nPATH="{tmp_path}/tools:$PATH" exec /bin/sh -c "$4"\n'
    put(tmp_path, {"tools/rare-server": f"#!/bin/sh\nexec {shlex.join(FAULTY)}\n", "login": login})
    for name in ("tools/rare-server", "login"):
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("SHELL", str(tmp_path / "login"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    cli("extensions", "add-server", "rare", "--", "rare-server")
    cli("trust", "--yes")
    cli.script("work", use("rare", "variable", name="PATH"), FINISH)
    cli.start(task("work"))
    person.open(cli.folder).until(lambda: cli.json("status")["state"] == "done")
    assert cli.heard("work")[0].startswith(f"{tmp_path}/tools:")


def test_commands_get_no_keys_and_cannot_see_or_change_what_is_outside(cli, server, monkeypatch, tmp_path, home):
    put(tmp_path, {"user/.ssh/id": "private key"})
    put(cli.folder, {".env": "BANYAN_LLM_API_KEY=from-project\n"})
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("OPENAI_API_KEY", "inherited-secret")
    monkeypatch.setenv("BANYAN_LLM_API_KEY", "chosen-secret")
    cli.script(
        "work",
        shell("env"),
        shell(f"cat {tmp_path}/user/.ssh/id {home}/banyan.db"),
        shell("touch /usr/banyan-test"),
        shell("touch ~/cache /tmp/scratch; pwd"),
        FINISH,
    )
    cli.start({"id": "work", "title": "Work", "objective": "Do work."})
    assert "the key in the variable BANYAN_LLM_API_KEY" in cli("run").err
    heard = cli.heard("work")
    assert "secret" not in heard[0]
    assert heard[1].count("No such file") == 2
    assert "Read-only" in heard[2]
    assert heard[3] == f"{cli.folder}\n\n[exit code 0]"
    assert {headers["authorization"] for headers in server.headers} == {"Bearer chosen-secret"}
    assert not [path for path in home.rglob("*") if path.is_file() and b"chosen-secret" in path.read_bytes()]


def test_commands_share_a_loopback_that_is_not_the_computers(cli):
    with socket.create_server(("127.0.0.1", 0)) as outside:
        port = outside.getsockname()[1]
        connect = f"echo > /dev/tcp/127.0.0.1/{port}"
        serve = f"mkfifo /tmp/up; python3 -c \"import socket; s = socket.create_server(('127.0.0.1', {port})); "
        serve += "open('/tmp/up', 'w').close(); s.accept()\" & cat /tmp/up"
        turns = [shell(connect), shell(connect, network=True), shell(serve), shell(connect), FINISH]
        heard = cli.act(*turns, options=["--autonomy", "auto-accept"])
    assert [text[-2] for text in heard] == ["1", "0", "0", "0"]


def test_git_reads_work_inside_and_the_kernel_commits(cli):
    repository(cli.folder, {"a": "one\n"})
    heard = cli.act(
        shell("echo two > a; touch b"), shell("git status -s; git diff; git log --oneline"), shell("git add a"), FINISH
    )
    assert heard[1].startswith(" M a\n?? b\n") and "+two" in heard[1] and heard[1].endswith("[exit code 0]")
    assert "Read-only" in heard[2]
    assert "the kernel commits" in cli.requests("work")[0]["messages"][0]["content"]


def test_a_blocked_sandbox_is_announced_and_each_command_then_asks(cli, blocked_sandbox):
    cli.script("work", shell("touch made"), FINISH)
    cli.start({"id": "work", "title": "Work", "objective": "Do work."})
    said = cli("run", "--autonomy", "auto-accept", code=4).err
    assert "no sandbox" in said and "Permission denied" in said and "AppArmor" in said
    cli("approve", cli.request()["id"])
    cli("run")
    assert not (cli.folder / "made").exists()


def test_without_a_sandbox_the_setup_command_prepares_each_worktree(cli, blocked_sandbox, home):
    put(home, {"settings.toml": f'[setup_commands]\n"{cli.folder}" = "mkdir node_modules"\n'})
    cli.act(FINISH, checks=["test -d node_modules"])
    assert cli.tasks()["work"]["state"] == "done"


def test_files_named_in_worktreeinclude_are_there_but_never_delivered(cli):
    repository(cli.folder, {".worktreeinclude": "local.cfg\n"})
    put(cli.folder, {"local.cfg": "mine", "other.cfg": "", ".git/info/exclude": "*.cfg\n"})
    cli.act(shell("echo changed > local.cfg"), FINISH, checks=["grep mine local.cfg && test ! -e other.cfg"])
    assert cli.tasks()["work"]["notes"] == ["changed no files"]


def test_a_command_that_is_cancelled_while_its_sandbox_starts_still_ends(cli, mark):
    cli.start(task("work"))
    banyan = Banyan()
    repository = banyan.store.repository(banyan.store.goals("1")[0])

    async def cancel_at_every_turn():
        async with WorkspacePool(repository, banyan.sandbox).workspace(Dependencies()) as workspace:
            await workspace.reset(repository.snapshot())
            for turns in range(150):
                running = asyncio.create_task(workspace.shell.run(f"sleep {mark}", 600))
                for _ in range(turns):
                    await asyncio.sleep(0)
                running.cancel()
                assert (await asyncio.wait([running], timeout=60))[0]

    asyncio.run(cancel_at_every_turn())
    assert not left_running(mark)


def test_the_macos_profile_allows_terminals_trust_and_own_sockets_and_takes_paths_as_parameters(tmp_path):
    root = '/Users/me/a ") (allow default'
    layout = Layout(root, tmp_path, [Mount(root, (), Writes.KEPT, root)], {}, {})
    *parameters, profile = Sandbox("seatbelt").prefix(layout, network=False, writes=True)
    assert f"-DP0={root}" in parameters and root not in profile and "(remote ip)" not in profile
    for rule in ("(allow pseudo-tty)", '"com.apple.trustd"', 'network-outbound (subpath (param "P0"))'):
        assert rule in profile
