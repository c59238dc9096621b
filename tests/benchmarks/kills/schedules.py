"""Kills the timer's command while it starts, runs, settles and publishes a schedule's runs."""

import json
import re

from banyan_desktop.app.banyan import Banyan
from tests.benchmarks.kills.killing import after_events, kill_during
from tests.support.harness import FINISH, git, repository, shell, sql, task

NIGHTS = 4


def trial(cli, chance, totals):
    repository(cli.folder, {"log": ""})
    git(cli.folder, "init", "-q", "--bare", "-b", "trunk", remote := cli.folder.with_name("remote.git"))
    git(cli.folder, "remote", "add", "origin", remote)
    git(cli.folder, "push", "-qu", "origin", "trunk")
    work = task("work", checks=['head -1 log | grep -Eqx "night [0-9]" && test "$(wc -l < log)" = 1'])
    (plan := cli.folder.with_name("plan.json")).write_text(json.dumps({"goal": "Refresh", "tasks": [work]}))
    cli("schedule", "add", "nightly", "--cron", "0 2 * * *", "--plan", plan, "--publish")
    journal = Banyan().store.journal
    for night in range(1, NIGHTS + 1):
        turns = {False: shell(f"echo night {night} >> log"), True: FINISH}
        cli.server.forget()
        cli.server.always("", lambda body, turns=turns: turns[body["messages"][-1]["role"] == "tool"])
        sql(cli.home, "UPDATE schedules SET since = 0", "UPDATE schedule_runs SET due = due - 86400 * 100")
        while kill_during(
            cli, ["schedule", "tick"], after_events(journal, chance.randint(1, 8)), chance.random() * 0.15, totals
        ):
            assert sql(cli.home, "SELECT count(*) FROM schedule_runs") == [(night,)], "A run was doubled, or skipped"
        history = cli.json("schedule", "history", "nightly")
        assert [run["outcome"] for run in history] == ["done"] * night, history
        assert re.findall(r"\S+", git(remote, "branch", "--format=%(refname:short)")) == ["banyan/nightly", "trunk"]
        assert git(remote, "show", "banyan/nightly:log") == f"night {night}\n", history
        assert git(remote, "log", "--format=%s", "banyan/nightly") == "Refresh\nStart\n"
        assert not git(cli.folder, "status", "--porcelain") and not cli.json("inbox")
        assert sql(cli.home, "SELECT failures, (SELECT count(*) FROM holds) FROM schedules") == [(0, 0)]
        totals["runs"] += 1
