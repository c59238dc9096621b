import itertools
import json
import os
import shutil
import subprocess

import httpx2
import pytest

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.desktop.notifier import Notifier
from banyan_desktop.kernel.run import failures
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.extensions import Hook
from tests.support.forge import ADDRESS, GITHUB
from tests.support.harness import FINISH, Hold, git, put, shell, sql, task, write
from tests.support.scripted_server import call, status

CHECK = 'test "$(head -1 a.txt)" = new'


def add(cli, *options, code=0, **fields):
    plan = cli.folder.parent / "nightly.json"
    plan.write_text(json.dumps({"goal": "Refresh", "tasks": [task("work", **fields)], "budget": {"tokens": 9_000_000}}))
    done = cli("schedule", "add", "nightly", "--cron", "0 2 * * *", "--plan", plan, *options, code=code)
    plan.unlink()
    return done


def outcomes(cli):
    return [run["outcome"] for run in cli.json("schedule", "history", "nightly")]


def make_due(cli):
    sql(cli.home, "UPDATE schedules SET since = 0", "UPDATE schedule_runs SET due = NULL")


@pytest.fixture
def alerts(cli):
    log = cli.folder.parent / "alerts"
    log.touch()
    cli.home.mkdir(exist_ok=True)
    hooks = [Hook(on=event, command=f"cat >> '{log}'") for event in ("needs_you", "finished")]
    SettingsFile(cli.home).change(lambda settings: settings.hooks.extend(hooks))
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


@pytest.fixture
def notifications(monkeypatch):
    shown = []

    async def show(self, title, body):
        shown.append((title, body))

    monkeypatch.setattr(Notifier, "show", show)
    return shown


def test_a_plan_runs_unasked_and_a_newer_result_takes_the_place_of_the_last(cli, alerts):
    assert "At 02:00 every day" in add(cli, "--max-tokens", "500k", checks=[CHECK]).out
    (listed,) = cli.json("schedule", "list")
    assert (listed["name"], listed["cron"], listed["last"]) == ("nightly", "0 2 * * *", None)
    assert "T02:00:00" in listed["next"]
    cli.script("work", *[write("a.txt", "new\n"), FINISH] * 2)
    first, second = (cli.json("schedule", "run", "nightly") for _ in range(2))
    last = cli.json("schedule", "list")[0]["last"]
    assert (last["goal"], last["state"], last["proof"]) == (second["id"], "done", "proven")
    assert second["budget"]["tokens"] == 500_000
    assert cli.request()["goal"] == second["id"] and cli.json("status", first["id"])["result"] == "discarded"
    assert [(one["event"], one["message"]) for one in alerts()] == [("finished", "Refresh (my project): Verified.")] * 2
    cli("schedule", "remove", "nightly")
    assert cli.json("schedule", "list") == [] and cli.result() == {"a.txt": "new\n"}


@pytest.mark.parametrize(
    ("cron", "cause"),
    [
        ("61 * * * *", "bad minute"),
        ("every night", "five fields"),
        ("* * * * * *", "five fields"),
        ("0 0 30 2 *", "day"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(cli, cron, cause):
    assert cause in cli("schedule", "add", "a", "--cron", cron, "--goal", "Tidy", code=2).err
    assert cli.json("schedule", "list") == []


def test_other_bad_input_changes_nothing(cli):
    add(cli)
    assert "already" in add(cli, code=2).err
    assert "one of --goal" in cli("schedule", "add", "b", "--cron", "@daily", code=2).err
    assert (
        "not a git repository"
        in cli("schedule", "add", "b", "--cron", "@daily", "--goal", "A", "--publish", code=2).err
    )
    assert "There are: nightly" in cli("schedule", "run", "other", code=2).err
    assert len(cli.json("schedule", "list")) == 1


def test_a_goal_waits_for_its_plan_unless_told_not_to_and_no_run_starts_meanwhile(cli, alerts):
    plan = call("submit_plan", goal="Tidy", tasks=[task("work")])
    cli.server.script("Tidy up", plan, plan)
    cli.script("work", FINISH)
    cli("schedule", "add", "nightly", "--cron", "@daily", "--goal", "Tidy up")
    waiting = cli("schedule", "run", "nightly", code=4).out
    make_due(cli)
    cli("schedule", "tick")
    assert cli("schedule", "run", "nightly", code=4).out == waiting and outcomes(cli) == ["needs_you"]
    assert [(one["event"], one["request"]["kind"]) for one in alerts()] == [("needs_you", "plan")]
    cli("schedule", "remove", "nightly")
    cli("schedule", "add", "nightly", "--cron", "@daily", "--goal", "Tidy up", "--approve-plans")
    cli("schedule", "run", "nightly")
    assert outcomes(cli) == ["nothing_to_do"] and alerts()[-1]["outcome"] == "nothing_to_do" and len(alerts()) == 2


def test_a_run_that_waits_for_trust_says_so_once(cli, alerts, notifications):
    put(cli.folder, {"AGENTS.md": "Use tabs.\n"})
    cli("schedule", "add", "nightly", "--cron", "@daily", "--goal", "Tidy up", "--approve-plans")
    make_due(cli)
    for _ in range(2):
        cli("schedule", "tick")
    cli("schedule", "run", "nightly", code=4)
    assert outcomes(cli) == ["needs_you"] and [one["request"]["kind"] for one in alerts()] == ["trust"]
    assert notifications == [("A scheduled run needs you", "Tidy up")]


def test_a_schedule_gains_no_permission_that_the_project_gets_later(cli, tmp_path, monkeypatch):
    put(tmp_path, {"early/file": "early", "late/file": "late"})
    cli("project", "--read", tmp_path / "early")
    add(cli)
    cli("project", "--read", tmp_path / "late")
    cli("rules", "allow", "curl", "--network")
    monkeypatch.setenv("BANYAN_AUTONOMY", "yolo")
    cli.script("work", shell(f"cat '{tmp_path}'/early/file '{tmp_path}'/late/file"), shell("curl -V", network=True))
    cli("schedule", "run", "nightly", code=4)
    (heard,) = cli.heard("work")
    assert heard.startswith("early") and "late/file: No such file" in heard
    assert cli.request()["kind"] == "command"


def test_three_failures_pause_it_and_a_moved_folder_is_named_and_can_be_followed(cli, alerts, monkeypatch):
    add(cli)
    cli.script("work", status(401, {"error": {"message": "Wrong key"}}), FINISH)
    cli("schedule", "run", "nightly", code=3)
    assert "Wrong key" in alerts()[0]["message"]
    cli.folder.rename(moved := cli.folder.with_name("moved"))
    assert "--moved-from" in cli("schedule", "run", "nightly", code=1).err
    make_due(cli)
    cli("schedule", "tick")
    assert "did not run" in alerts()[-1]["message"]
    monkeypatch.setenv("BANYAN_WORKSPACE", str(moved))
    cli("project", "--moved-from", cli.folder)
    assert outcomes(cli) == ["failed"] * 3 and "failed 3 times in a row" in cli("schedule", "list").out
    assert cli.json("schedule", "list")[0]["next"] is None
    cli("schedule", "resume", "nightly")
    cli("schedule", "run", "nightly")
    assert outcomes(cli)[0] == "nothing_to_do" and cli.json("schedule", "list")[0]["next"]


def test_only_verified_work_is_published_and_on_one_branch(cli, forge, alerts):
    forge.answer(gh=GITHUB)
    add(cli, "--publish", checks=["test ! -f a.txt || head -1 a.txt | grep -Eqx 'new|old'", f"{CHECK} || test -f b"])
    cli.script("work", write("a.txt", "new\n"), FINISH, write("a.txt", "new\n"), write("c.txt", "c\n"), FINISH)
    for _ in range(2):
        assert f"{ADDRESS}/pull/7" in cli("schedule", "run", "nightly").err
    assert forge.branches() == ["banyan/nightly", "trunk"] and forge.log("banyan/nightly") == ["Refresh", "Start"]
    assert "c.txt" in forge.files("banyan/nightly") and alerts()[-1]["pull_request"] == f"{ADDRESS}/pull/7"
    notes = [
        Banyan().publishing.latest(one).note
        for (one,) in sql(cli.home, "SELECT goal_id FROM schedule_runs ORDER BY id")
    ]
    assert ["taken its place" in note for note in notes] == [True, False]
    tip = git(forge.bare, "rev-parse", "banyan/nightly")
    cli.script("work", write("a.txt", "new\n"), write("c.txt", "c\n"), FINISH)
    cli("schedule", "run", "nightly")
    assert git(forge.bare, "rev-parse", "banyan/nightly") == tip
    put(cli.folder, {"a.txt": "new\n"})
    git(cli.folder, "commit", "-qam", "Merged")
    cli.server.always("Do work.", lambda body: FINISH if body["messages"][-1]["role"] == "tool" else write("d.md", "d"))
    assert "not verified" in cli("schedule", "run", "nightly").err
    assert "d.md" not in forge.files("banyan/nightly") and cli.request()["kind"] == "merge"


def test_it_publishes_only_what_was_checked_and_says_when_it_could_not(cli, forge, alerts):
    add(cli, "--publish", checks=[CHECK])
    cli.script("work", *[write("a.txt", "new\n"), FINISH] * 4)
    put(cli.folder, {"helper.txt": "not committed"})
    assert "your own work in helper.txt" in cli("schedule", "run", "nightly").err and forge.branches() == ["trunk"]
    assert "not published" in alerts()[-1]["message"] and "Verified but not published" in cli("schedule", "list").out
    (cli.folder / "helper.txt").unlink()
    cli("schedule", "run", "nightly")
    git(cli.folder, "switch", "-qc", "feature")
    git(cli.folder, "commit", "-qm", "Half a feature", "--allow-empty")
    git(cli.folder, "push", "-qu", "origin", "feature")
    cli("schedule", "run", "nightly")
    assert forge.log("banyan/nightly") == ["Refresh", "Start"] and "Half a feature" in forge.log("banyan/nightly-2")
    forge.bare.rename(forge.bare.with_name("away"))
    assert "cannot be reached" in cli("schedule", "run", "nightly").err
    assert sql(cli.home, "SELECT failures FROM schedules") == [(1,)]


def test_it_takes_no_other_model_than_its_own_and_a_restore_pauses_it(cli, tmp_path, monkeypatch):
    add(cli)
    cli("backup", tmp_path / "saved.zip")
    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL"):
        monkeypatch.delenv(name)
    assert "is not set here" in cli("schedule", "run", "nightly", code=3).err
    cli("restore", tmp_path / "saved.zip", "--yes")
    assert "restored from a backup" in cli("schedule", "list").out and cli.json("schedule", "list")[0]["next"] is None


def test_two_timers_and_a_kill_make_one_run_and_one_notification(cli, monkeypatch, notifications):
    add(cli, checks=[CHECK])
    make_due(cli)
    cli.script("work", shell("echo new >> a.txt"), hold := Hold(), FINISH)
    with cli.process("schedule", "tick") as first:
        hold.reached.wait(60)
        cli("schedule", "tick")
        first.kill()
    hold.release.set()
    monkeypatch.setattr("banyan_desktop.app.schedules.clock._SOON_SECONDS", 0)
    for _ in range(2):
        cli("schedule", "tick")
    assert outcomes(cli) == ["done"] and cli.result() == {"a.txt": "new\n"}
    assert notifications == [("Schedules: 1 verified", "nightly: Verified")]


def test_the_timer_is_a_valid_unit_and_leaves_nothing_if_it_cannot_start(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("BANYAN_HOME", str(tmp_path / 'my 100% "$home"'))
    verifier, units = shutil.which("systemd-analyze"), tmp_path / "config/systemd/user"
    put(tmp_path, {"bin/systemctl": "#!/bin/sh\necho 'No bus' >&2; exit 1"})
    (tmp_path / "bin/systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert "No bus" in cli("schedule", "timer", "on", code=3).err and not list(units.iterdir())
    put(tmp_path, {"bin/systemctl": f'#!/bin/sh\necho "$@" >> {tmp_path}/asked'})
    assert cli("schedule", "timer", "on").out == "The timer is on.\n"
    assert 'my 100%% \\"$home\\""' in next(units.glob("*.service")).read_text()
    if verifier:
        done = subprocess.run([verifier, "verify", *units.iterdir()], capture_output=True, text=True)
        assert "banyan-schedules" not in done.stderr
    cli("schedule", "timer", "off")
    assert [line.split()[1] for line in (tmp_path / "asked").read_text().splitlines()] == ["enable", "disable"]
    assert not list(units.iterdir())


def test_a_run_that_a_hook_holds_up_at_its_end_takes_in_no_unchecked_edit_and_stops_no_later_run(cli):
    cli.home.mkdir(exist_ok=True)
    hook = Hook(on="goal_end", command="echo Not yet >&2; exit 2")
    SettingsFile(cli.home).change(lambda settings: settings.hooks.append(hook))
    add(cli, checks=[CHECK])
    cli.script("work", *[write("a.txt", "new\n"), FINISH] * 2)
    cli("schedule", "run", "nightly", code=None)
    checked = sql(cli.home, "SELECT head FROM goals")
    put(cli.folder, {"later.txt": "mine"})
    cli("run", code=None)
    assert sql(cli.home, "SELECT head FROM goals") == checked
    make_due(cli)
    cli("schedule", "tick")
    assert len(outcomes(cli)) == 2


def test_the_timer_finds_the_shells_key_and_waits_for_the_network(cli, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "from-the-shell")
    cli("connection", "add", "own", "--base-url", server.url, "--model", "fast", "--key-variable", "OWN_KEY")
    for name in ("OWN_KEY", "BANYAN_LLM_BASE_URL"):
        monkeypatch.delenv(name)
    put(tmp_path, {"login": '#!/bin/sh\nOWN_KEY=from-the-shell exec /bin/sh -c "$4"\n'})
    (tmp_path / "login").chmod(0o755)
    monkeypatch.setenv("SHELL", str(tmp_path / "login"))
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setattr(failures, "OUTAGE_SECONDS", (0, 0))
    send, posts = httpx2.AsyncHTTPTransport.handle_async_request, itertools.count()

    async def offline_at_first(transport, request):
        if request.method == "POST" and next(posts) == 0:
            raise httpx2.ConnectError("Network is unreachable")
        return await send(transport, request)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", offline_at_first)
    add(cli, checks=[CHECK])
    cli.script("work", *[status(503, "down")] * 4, write("a.txt", "new\n"), FINISH)
    make_due(cli)
    cli("schedule", "tick")
    assert outcomes(cli) == ["done"] and server.headers[-1]["authorization"] == "Bearer from-the-shell"
