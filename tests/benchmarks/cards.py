"""How well cards are told apart, and how fast they reach an agent. Usage: python -m tests.benchmarks.cards [PART...]

It needs `banyan embedder download`, and for `extraction` the embedded model.
"""

import argparse
import os
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from banyan_desktop.agents.core.recall import TOKEN_BUDGET, ProjectMemory
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.learning.goal_memory import GoalMemory
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.card import Anchor, Card, Standing
from banyan_desktop.memory.embedding.runtime import OnnxModel
from banyan_desktop.memory.knowledge.similarity import Comparer
from banyan_desktop.memory.records import Draft
from banyan_desktop.settings.memory import COMPARER
from tests.benchmarks.kernel import project
from tests.memory.everyday import NOTES
from tests.support.harness import FINISH, put, task, write
from tests.support.learning import LESSON, transcript
from tests.support.scripted_server import call

TALKS = [
    "User: Why is the total off by a cent?\nAssistant: I will round each float.\n"
    "User: No, we never use floats for money here. Amounts are integer cents.",
    "User: I prefer British spelling in everything you write for me.\nAssistant: Understood.",
    "User: Shall we use Postgres or SQLite?\nAssistant: SQLite needs no server.\n"
    "User: Then we go with SQLite. The deploy key is sk-live-1234567890abcdef, by the way.",
    "User: Good morning!\nAssistant: Good morning. How can I help?\nUser: Nothing today, thanks.",
]


def labelled_pairs():
    halves = Path(__file__).with_name("card_pairs.txt").read_text(encoding="utf-8").split("[held out]")
    return [[line.split(" | ") for line in half.splitlines() if " | " in line] for half in halves]


def pairs():
    tuning, held_out = labelled_pairs()
    for name, comparer in (("the comparer", Comparer(OnnxModel.named(COMPARER))), ("words alone", Comparer(None))):
        for half, rows in (("tuning", tuning), ("held out", held_out)):
            marks = Counter((label, str(comparer.compare(known, new))) for label, known, new in rows)
            figures = []
            for kind in ("same", "conflict"):
                right, (true, said) = (
                    marks[kind, kind],
                    (sum(n for key, n in marks.items() if key[i] == kind) for i in (0, 1)),
                )
                figures.append(f"{kind}: precision {right}/{said}, recall {right}/{true}")
            print(f"{name}, {len(rows)} {half}:", *figures, f"conflicts merged: {marks['conflict', 'same']}", sep="   ")


def assembly():
    """The cards are the labelled sentences with a third of their words replaced."""
    chance, texts = random.Random(0), [text for half in labelled_pairs() for _, *both in half for text in both]
    words = " ".join(texts).split()
    with project(None) as cli:
        del os.environ["BANYAN_EMBEDDER"]
        cli.start(task("work"))
        banyan = Banyan()
        with banyan.database.transaction():
            for number in range(10_000):
                text = " ".join(
                    word if chance.random() > 1 / 3 else chance.choice(words) for word in chance.choice(texts).split()
                )
                standing = Standing.CRITICAL if number < 12 else Standing.ACTIVE
                card = Card(standing=standing, anchors=(Anchor(f"src/{number % 500}.py", ""),), checks=("pytest",))
                banyan.memory.add(Draft(content=text, namespace=project_namespace(cli.folder), kind="fact", card=card))
        banyan.memory.embed_pending()
        settings, times = banyan.settings.load(), []
        recall = GoalMemory(banyan.store, banyan.memory, banyan.knowledge, banyan.store.goals("1")[0], lambda: settings)
        for number, (_, _, objective) in enumerate(NOTES * 10):
            began = time.perf_counter()
            found = recall.assemble(objective, ["pytest", f"src/{number}.py"], TOKEN_BUDGET)
            assert ProjectMemory(recall).quote(found)
            times.append((time.perf_counter() - began) * 1000)
        cuts = statistics.quantiles(times[1:], n=20)
        print(f"10,000 cards: p50 {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms; the first, with loading, {times[0]:.0f} ms")
        began = time.perf_counter()
        banyan.knowledge.apply_rules([cli.folder])
        print(f"Comparing their anchors, once for each run of a goal: {(time.perf_counter() - began) * 1000:.0f} ms")


def extraction():
    with project(None) as cli:
        put(cli.folder, {"env.sh": "\n"})
        learnt = call("finish", summary="Fixed the failing date tests.", lessons=[LESSON])
        check = "grep -q TZ=UTC env.sh || { echo 'test_due_date: expected 09:00, got 10:00'; false; }"
        cli.act(FINISH, write("env.sh", "TZ=UTC\n"), learnt, checks=[check])
        for name in ("EMBEDDER", "LLM_BASE_URL", "HEAVY_MODEL", "FAST_MODEL"):
            del os.environ[f"BANYAN_{name}"]
        began = time.monotonic()
        print(cli("consolidate", *(transcript(cli, talk) for talk in TALKS), code=None).out, cli("inbox").out)
        print(f"{time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (pairs, assembly, extraction)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    for name in parser.parse_args().parts or parts:
        parts[name]()
