"""Real `kill -9` trials. Usage: python -m tests.benchmarks.kills [--kills 200] [--seed 0] [--machine]

Each goal is a random tree with faults from the simulation. Its `banyan run` is killed at a random moment after it
has begun to work, again and again until the goal ends, and the simulation's promises are checked each time.
"""

import argparse
import itertools
import random
import signal
import time
from collections import Counter
from functools import partial

import psutil
from filelock import FileLock

from banyan_desktop.app.banyan import Banyan
from tests.benchmarks.kernel import project
from tests.support.machines import have_ended, wait_until
from tests.support.simulation import HABITS, World


def trial(cli, seed, totals, on_machine):
    chance = random.Random(seed)
    world, workers = World(seed, chance.sample(HABITS, 6)), chance.choice((1, 2, 4))
    world.begin(cli)
    if on_machine:
        cli("machine", "add", "box", "--via", f"env XDG_CACHE_HOME={cli.home.parent}/box")
    store, in_flight = Banyan().store, 0
    while not world.look_in(cli):
        fatal = store.journal.latest() + chance.randint(1, 60)
        with cli.fresh_process("run", "--workers", str(workers), *["--on", "box"] * on_machine) as process:
            while process.poll() is None and store.journal.latest() < fatal:
                time.sleep(0.002)
            time.sleep(chance.random() * 0.25)
            children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            process.kill()
            assert "unexpected" not in process.communicate()[1]
        if process.returncode == -signal.SIGKILL:
            totals["kills"] += 1
            totals["kills while a child process ran"] += bool(children)
            in_flight += store.database.value("SELECT count(*) FROM holds")
            assert wait_until(partial(have_ended, children), 10), "A process was left running"
            # A child that was forked just then shares the goal's lock until it starts its own program.
            for lock in cli.home.glob("locks/*"):
                FileLock(lock).acquire(timeout=2).lock.release()
    world.judge(cli)
    assert world.repeated_calls <= in_flight, "A call that had been answered and stored was made again"
    totals.update({"goals": 1, "calls": len(world.asked), "in flight": in_flight, "repeated": world.repeated_calls})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--machine", action="store_true", help="Pin each goal to a worker on this computer.")
    arguments, totals = parser.parse_args(), Counter()
    for seed in itertools.takewhile(lambda _: totals["kills"] < arguments.kills, itertools.count(arguments.seed)):
        with project(None) as cli:
            trial(cli, seed, totals, arguments.machine)
        print(f"Seed {seed} held.", ", ".join(f"{name}: {count}" for name, count in totals.items()), flush=True)
