import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.harness import FINISH, Hold, left_running, processes_named, put, repository, shell, task, write
from tests.support.machines import have_ended, wait_until
from tests.support.scripted_server import call

pytestmark = pytest.mark.slow
CHECK = 'test "$(head -1 a.txt)" = new'


def list_checks(cli):
    found = cli.json("status")
    return [check for one in (found, *found["tasks"]) for check in one.get("checks", ())]


def test_a_pinned_goal_runs_there_in_the_sandbox_and_leaves_nothing_once_removed(cli, add_box, tmp_path):
    repository(cli.folder, {"a.txt": "old\n", "old/gone.txt": "x", ".gitignore": ".env*\nbuilt\nscratch\nprivate\n"})
    put(tmp_path, {"outside.txt": "private", "my project/.env": "KEY=withheld-7", "my project/.env.test": "A=given-7"})
    put(cli.folder, {"private/prod.json": "withheld-7", ".worktreeinclude": "private/prod.json\n.env\n"})
    cli("project", "--read", ".env.test")
    box = add_box()
    (listed,) = cli.json("machine", "list")
    assert (listed["name"], listed["state"], listed["cores"]) == ("box", "ready", len(os.sched_getaffinity(0)))
    assert not (box.home / "projects").exists()
    server = f"{sys.executable} -u -m http.server 8123"
    fetch = (
        f"{sys.executable} -c \"import urllib.request as u; print(u.urlopen('http://127.0.0.1:8123/built').read())\""
    )
    heard = cli.act(
        shell(
            f"pwd; cat .env.test; cat .env {tmp_path}/outside.txt; echo kept > built; mv old 'né w'; ln -s a.txt link"
        ),
        write("scratch", "echo new > a.txt; chmod +x a.txt\n"),
        call("start_job", command=server),
        call("wait_for", work="job-1", until="Serving"),
        shell(fetch),
        call("start_job", command="sh scratch; echo Written; sleep 60"),
        call("wait_for", work="job-2", until="Written"),
        call("read_file", path="a.txt"),
        shell("sleep 60", timeout=0.2),
        shell("cat built; git status --short"),
        call("start_job", command="exit 7"),
        call("wait_for", work="job-3"),
        FINISH,
        checks=[CHECK],
        options=["--on", "box"],
    )
    assert heard[0].startswith(f"{cli.folder}\nA=given-7") and heard[0].count("No such file") == 2
    assert "kept" in heard[4] and "still running" in heard[6] and "new" in heard[7] and "Timed out" in heard[8]
    assert heard[9].startswith("kept\n M a.txt\n D old/gone.txt") and "exit code 7" in heard[11]
    assert {check["machine"] for check in list_checks(cli)} == {"box"} and "run on box" in cli("status").out
    assert not box.holds("withheld-7") and not box.workers()
    cli("recovery", "merge")
    assert (cli.folder / "né w/gone.txt").exists() and os.readlink(cli.folder / "link") == "a.txt"
    assert os.access(cli.folder / "a.txt", os.X_OK) and not (cli.folder / "built").exists()
    cli("machine", "remove", "box")
    assert cli.json("machine", "list") == [] and not list(box.folder.iterdir())


def test_a_schedule_is_pinned_to_a_machine(cli, add_box, tmp_path):
    put(cli.folder, {"a.txt": "old\n"})
    (plan := tmp_path / "plan.json").write_text(json.dumps({"goal": "Renew", "tasks": [task("work", checks=[CHECK])]}))
    adding = ("schedule", "add", "nightly", "--cron", "0 2 * * *", "--plan", str(plan), "--on", "box")
    assert "no machine “box”" in cli(*adding, code=2).err
    add_box()
    assert "only on box" in cli(*adding).out
    cli.script("work", write("a.txt", "new\n"), FINISH)
    cli("schedule", "run", "nightly")
    assert {check["machine"] for check in list_checks(cli)} == {"box"}


def test_a_project_is_sent_only_once_allowed_and_installs_once_for_each_lock_file(cli, add_box):
    put(cli.folder, {"a.txt": "old\n", "package-lock.json": "1", ".gitignore": "node_modules\n"})
    cli("project", "--setup", "mkdir node_modules; cat /proc/sys/kernel/random/uuid > node_modules/id")
    box = add_box()

    def read_installation():
        heard = cli.act(shell("cat node_modules/id"), FINISH)
        return heard[0].split()[0]

    read_installation()
    assert not (box.home / "projects").exists()
    cli("machine", "allow", "box")
    first = read_installation()
    put(cli.folder, {"a.txt": "edited\n"})
    assert box.holds(first) and read_installation() == first
    put(cli.folder, {"package-lock.json": "2"})
    assert read_installation() != first


@pytest.mark.thorough
def test_a_job_starts_on_one_of_two_machines_and_later_commands_follow_it(cli, add_box):
    boxes, marker, counts = [add_box("one"), add_box("two")], f"602.{os.getpid()}", []
    for box in boxes:
        cli("machine", "allow", box.name)

    def count_jobs(_):
        counts.append(len(processes_named(marker)))
        return FINISH

    job = call("start_job", command=f"touch /tmp/up; sleep {marker}")
    heard = cli.act(job, shell("until [ -e /tmp/up ]; do sleep 0.05; done; echo found", timeout=20), count_jobs)
    assert counts == [1] and heard[1].startswith("found") and sum(box.count_commands() for box in boxes) == 1


def test_a_check_that_fails_only_for_want_of_a_tool_there_proves_nothing(cli, add_box, tmp_path, monkeypatch):
    put(tmp_path, {"tools/only-here": "#!/bin/sh\n", "my project/a.txt": "old\n"})
    (tmp_path / "tools/only-here").chmod(0o755)
    box = add_box(via=f"PATH={os.environ['PATH']}")
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=":")
    cli("machine", "allow", "box")
    cli.script("work", write("a.txt", "new\n"), FINISH)
    said = cli.load(task("work", checks=["only-here || grep -q new a.txt"])).err
    assert "This run goes on without box" in said and box.count_commands()
    cli("approve", "root")
    cli("run", "--on", "here")
    assert cli.json("status")["proof"] == "checked"


@pytest.mark.parametrize("fault", ["kill", pytest.param("suspend", marks=pytest.mark.thorough)])
def test_a_lost_machine_costs_no_attempt_and_its_step_lands_once(cli, add_box, monkeypatch, fault):
    monkeypatch.setattr("banyan_desktop.workspace.machines.cluster.SILENCE_SECONDS", 30 if fault == "kill" else 10)
    put(cli.folder, {"a.txt": ""})
    box, marker = add_box(), f"600.{os.getpid()}"
    cli("machine", "allow", "box")
    # The mark in /tmp is in the first session alone, so the command waits only there.
    step = f"echo second >> a.txt; if [ -e /tmp/mark ]; then sleep {marker}; fi"
    cli.script("work", shell("echo new >> a.txt; touch /tmp/mark"), shell(step), FINISH)
    cli.start(task("work", checks=[CHECK]))
    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: wait_until(lambda: processes_named(marker)) and getattr(box.workers()[0], fault)())
        cli("run", *["--on", "box"] * (fault == "kill"))
    assert "This task has left box" in cli.heard("work")[1]
    assert cli.json("status")["tasks"][0]["attempts"] == 1 and cli.result() == {"a.txt": "new\nsecond\n"}
    assert not left_running(marker) and not box.workers()


def test_a_kill_here_leaves_nothing_running_there_and_no_port_was_open(cli, add_box):
    box, marker = add_box(), f"601.{os.getpid()}"
    cli.script("work", call("start_job", command=f"sleep {marker}"), hold := Hold(), FINISH)
    cli.start(task("work"))
    with cli.process("run", "--on", "box") as running:
        assert hold.reached.wait(90) and wait_until(lambda: processes_named(marker))
        started = psutil.Process(running.pid).children(recursive=True)
        ports = [one for one in psutil.net_connections() if one.pid in {child.pid for child in started}]
        assert box.workers()[0] in started and not ports
        running.kill()
    hold.release.set()
    assert wait_until(lambda: have_ended(started), 30)


def test_removing_a_machine_ends_its_worker_while_another_process_is_connected(cli, add_box):
    box = add_box()
    cli.script("work", shell("true"), hold := Hold())
    cli.start(task("work"))
    with cli.process("run", "--on", "box") as process:
        assert hold.reached.wait(90) and (workers := box.workers())
        cli("machine", "remove", "box")
        assert wait_until(lambda: have_ended(workers), 20)
        process.kill()
    hold.release.set()
    assert not (box.folder / "banyan-worker").exists()


def test_a_machine_is_removed_while_a_job_there_keeps_writing_files(cli, add_box):
    box = add_box()
    writing = "mkdir out; echo Started; n=0; while :; do n=$(((n + 1) % 3000)); : > out/$n; done"
    steps = call("start_job", command=writing), call("wait_for", work="job-1", until="Started")
    cli.script("work", *steps, hold := Hold())
    cli.start(task("work"))
    with cli.process("run", "--on", "box") as process:
        assert hold.reached.wait(90)
        cli("machine", "remove", "box")
        assert not (box.folder / "banyan-worker").exists()
        process.kill()
    hold.release.set()


def test_a_machine_that_is_away_or_outdated_pauses_a_pinned_goal_with_the_remedy(cli, add_box):
    box = add_box()
    (box.home / "version").write_text("0.0.1+abc")
    assert cli.json("machine", "list")[0]["state"] == "outdated"
    cli.script("work", shell("echo new > a.txt"), FINISH)
    cli.start(task("work"))
    said = cli("run", "--on", "box", code=3).err
    assert "has the worker 0.0.1+abc" in said and "banyan machine update box" in said
    cli("machine", "update", "box")
    cli("run")
    assert box.count_commands() and cli.json("status")["tasks"][0]["attempts"] == 1


def test_what_cannot_be_a_machine_is_refused_with_its_cause(cli, tmp_path):
    put(tmp_path, {"bin/bwrap": "#!/bin/sh\necho 'No namespaces' >&2; exit 1"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    without = f"env XDG_CACHE_HOME={tmp_path}/cache PATH={tmp_path}/bin:{os.environ['PATH']}"
    for name, via, code, cause in [
        ("box", without, 3, "has no sandbox"),
        ("box", "no-such-program box", 3, "No such file"),
        ("box", "false", 3, "exit code 1"),
        ("box", "ssh 'box", 2, "closing quotation"),
        ("box", " ", 2, "give a command"),
        ("box", "tcp://cluster.invalid:8786", 2, "unprotected"),
        ("box", "tls://cluster.invalid:8786", 2, "certificate authority"),
        ("../box", "env", 2, "a name of letters"),
    ]:
        assert cause in cli("machine", "add", name, "--via", via, code=code).err
    assert cli.json("machine", "list") == [] and not list((tmp_path / "cache").iterdir())
    cli.start(task("work"))
    assert "There is no machine" in cli("run", "--on", "box", code=2).err


@pytest.mark.skipif(not os.path.exists("/usr/sbin/sshd") or not shutil.which("ssh"), reason="needs OpenSSH")
def test_a_machine_is_reached_through_a_real_sshd_whose_login_prints(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/sh")
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    settings = f"HostKey {key}\nAuthorizedKeysFile {key}.pub\nStrictModes no\nSetEnv XDG_CACHE_HOME={tmp_path}/cache\n"
    client = (
        f"ProxyCommand /usr/sbin/sshd -i -f {tmp_path}/sshd\nIdentityFile {key}\nUserKnownHostsFile {tmp_path}/known"
    )
    put(tmp_path, {"sshd": f'{settings}ForceCommand echo Welcome; exec sh -c "$SSH_ORIGINAL_COMMAND"\n'})
    put(tmp_path, {"ssh": f"{client}\nStrictHostKeyChecking accept-new\n"})
    if subprocess.run(["ssh", "-F", tmp_path / "ssh", "box", "true"], capture_output=True).returncode:
        pytest.skip("sshd does not let this user in")
    cli("machine", "add", "box", "--via", f"ssh -F {tmp_path}/ssh box")
    cli.act(shell("echo new > a.txt"), FINISH, checks=[CHECK], options=["--on", "box"])
    assert "box" in json.dumps(list_checks(cli)) and cli.result() == {"a.txt": "new\n"}
