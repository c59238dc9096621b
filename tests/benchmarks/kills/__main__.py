"""Real `kill -9` trials. Usage: python -m tests.benchmarks.kills [--seed 0] [KIND=KILLS...]

Each trial kills a command at a random moment after it has begun to work, again and again until the work is finished,
and checks the promises after each kill and at the end. Commands are forked from a process that has done the imports.
"""

import argparse
import itertools
import random
import sys
from collections import Counter
from functools import partial

from tests.benchmarks.kernel import project
from tests.benchmarks.kills import goals, imports, merges, schedules

# Each kind's trial, and its kills by default.
KINDS = {
    "goals": (goals.trial, 250),
    "remote": (partial(goals.trial, on_machine=True), 100),
    "merges": (merges.trial, 350),
    "imports": (imports.trial, 150),
    "schedules": (schedules.trial, 150),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND=KILLS", help=", ".join(KINDS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    wanted = dict(one.split("=") for one in arguments.kinds) or {kind: kills for kind, (_, kills) in KINDS.items()}
    for kind, kills in wanted.items():
        totals = Counter()
        for seed in itertools.count(arguments.seed):
            print(f"{kind}, seed {seed}: ", end="", flush=True)
            with project(None) as cli:
                KINDS[kind][0](cli, random.Random(seed), totals)
            print("held.", ", ".join(f"{name}: {count}" for name, count in totals.items()), flush=True)
            if totals["kills"] >= int(kills):
                break


if __name__ == "__main__":
    sys.exit(main())
