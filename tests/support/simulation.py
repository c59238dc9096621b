"""A random task tree with faults, a model that plays it, and the promises that must hold however it is interrupted.

The model keeps no place of its own: it answers from the conversation that it is sent, so a repeated call gets the
same reply.
"""

import random
import re
import subprocess
from collections import Counter

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.kernel.checks import check_runs
from tests.support.harness import FINISH, put, shell, sketch, submit, task, write
from tests.support.scripted_server import call, cut, first_user_message, status

HABITS = ("honest", "hasty", "stray", "asking", "splitting", "helped", "sketched", "grouped", "frugal", "lying")
FAULTS = (status(503, "down"), status(429, "slow down"), cut())
START = {"mine": "untouched\n"}


class World:
    def __init__(self, seed, habits):
        self._chance = random.Random(seed)
        self.turns, self.attempts, self.faults = {}, {}, {}
        self.asked = Counter()
        self.tasks = []
        for habit in self._chance.sample(habits, len(habits)):
            earlier = [one["id"] for one in self.tasks if not one["id"].startswith("lying")]
            after = self._chance.sample(earlier, min(self._chance.randint(0, 2), len(earlier)))
            self.tasks.append(self._task(f"{habit}{len(self.tasks)}", habit) | {"after": after})
        self.liars = {key for key in self.attempts if key.startswith("lying")}

    def _task(self, key, habit):
        log = f"{key}.log"
        work, fields = shell(f"echo {key} >> {log}"), {"writes": [f"/{key}*"], "checks": [f"test $(cat {log}) = {key}"]}
        if habit in ("splitting", "sketched", "grouped"):
            parts = [self._task(f"{key}-{n}", self._chance.choice(HABITS[:3])) for n in range(2)]
            self.turns[key] = [call("split", tasks=parts) if habit == "splitting" else submit(*parts)] * (
                habit != "grouped"
            )
            fields["checks"] = [f"test -f {key}-0.log -a -f {key}-1.log"]
            return (
                sketch(key, **fields)
                if habit == "sketched"
                else task(key, **fields, tasks=parts * (habit == "grouped"))
            )
        self.attempts[key] = {"hasty": 2, "stray": 2, "lying": 3}.get(habit, 1)
        self.turns[key] = {
            "hasty": [FINISH, work, FINISH],
            "stray": [work, shell("echo stray >> mine"), FINISH, call("revert_file", path="mine"), FINISH],
            "asking": [call("ask", question=f"May {key} go on?"), work, FINISH],
            "lying": [write(log, "wrong"), FINISH, FINISH, FINISH],
        }.get(habit, [work, FINISH])
        if habit == "helped":
            helper = self._task(f"{key}-helper", "honest")
            self.attempts.pop(helper["id"])
            asking = call("request_task", **{name: helper[name] for name in ("title", "objective", "writes", "checks")})
            self.turns[key] = [[asking, work], lambda body: call("wait_for", work=_helper_in(body)), FINISH]
        if self._chance.random() < 0.4:
            self.faults[key, self._chance.randrange(2)] = self._chance.choice(FAULTS)
        return task(key, **fields, **({"budget": {"tokens": 100}} if habit == "frugal" else {}))

    def begin(self, cli):
        put(cli.folder, START)
        cli.server.always("", self._turn)
        cli.start(*self.tasks)

    def _turn(self, body):
        key = re.search(r"(?:Do|Plan) ([\w-]+)\.", first_user_message(body))[1]
        place = (key, sum(message["role"] == "assistant" for message in body["messages"]))
        if place in self.faults:
            return self.faults.pop(place)
        self.asked[place] += 1
        return self.turns[key][place[1]]

    @property
    def repeated_calls(self):
        return self.asked.total() - len(self.asked)

    def look_in(self, cli):
        """Between runs: checks what must hold at any moment, and answers as the person. True once the goal is over."""
        goal = cli.json("status")
        assert {path.name: path.read_text() for path in cli.folder.iterdir()} == START, "The folder changed"
        for one in goal["tasks"]:
            assert one["state"] in ("done", "failed", "cancelled") or one["waiting_on"], f"{one['key']} stalls silently"
            assert one["spent"]["tokens"] <= one["budget"].get("tokens", 10**9), f"{one['key']} overspent"
        for request in cli.json("inbox"):
            if request["kind"] != "merge":
                cli(
                    *(
                        ("answer", request["id"], "Yes.")
                        if request["kind"] == "question"
                        else ("approve", request["id"])
                    )
                )
        return goal["state"] in ("done", "failed")

    def judge(self, cli):
        goal, tasks, store = cli.json("status"), cli.tasks(), Banyan(cli.home).store
        assert {key for key, one in tasks.items() if one["state"] != "done"} == self.liars
        assert goal["state"] == ("failed" if self.liars else "done") and goal["verified"] == (not self.liars)
        assert {key: tasks[key]["attempts"] for key in self.attempts} == self.attempts
        assert set(self.asked) == {(key, place) for key, turns in self.turns.items() for place in range(len(turns))}
        reported = goal["usage"]["input_tokens"] + goal["usage"]["output_tokens"] - goal["usage"]["estimated_tokens"]
        assert reported == 120 * len(self.asked), "A reply was stored twice, or not at all"
        done = store.tasks("goal_id = ? AND state = 'done' AND parent_id IS NOT NULL", goal["id"])
        heads = set(map(store.repository(store.goal(goal["id"])).tree_of, (one.tree for one in done)))
        for one in done:
            # Work that was merged in a batch was checked on the files of the batch's last task.
            proofs = [
                run for run in check_runs.read(store, "task_id = ? AND exit_code = 0", one.id) if run.tree in heads
            ]
            assert one.verified and {proof.command for proof in proofs} == set(one.contract.checks)
        assert not store.database.rows("SELECT * FROM holds")

        cli("recovery", "merge", "--unverified")
        workers = [key for key in self.turns if f"{key}-0" not in self.turns and key not in self.liars]
        files = {path.name: path.read_text() for path in cli.folder.iterdir()}
        assert files == START | {f"{key}.log": f"{key}\n" for key in workers}, "An effect was lost, or landed twice"
        for command in (command for one in done for command in one.contract.checks):
            subprocess.run(command, shell=True, cwd=cli.folder, check=True)


def _helper_in(body):
    return re.search(r"Started (background[\w-]*)", str(body["messages"]))[1]
