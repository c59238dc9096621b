"""What the gate adds to a search, and how long a purge takes. Usage: python tests/benchmarks/governance.py SETS STORE

STORE is a data folder that `memory_speed.py --scratch DIR` left. It is copied, and not changed.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from memory_sets import rows_of, timed

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.maintenance import backups
from banyan_desktop.memory.access.callers import USER, Caller
from banyan_desktop.memory.access.gate import Access
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.records import Draft
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER


def searches(banyan, queries, folder):
    """Each query runs for each caller in turn, in a changing order, with a write before every fifth."""
    memory, grants = banyan.memory, banyan.governance.grants
    for number in range(50):
        memory.add(Draft(content=f"Note {number}", namespace=f"space {number}"))
        memory.wiki.write(f"Part {number % 5}/Page {number}", f"Page {number}")
        grants.grant("client", f"space {number}" if number % 2 else f"wiki:Part {number % 3}")
    (folder / "note.md").write_text("A linked note")
    memory.files.link_folder(folder)
    grants.share("client", None)
    ungated = memory.as_caller(USER)
    everything = Access(USER, (), (), {})
    ungated._store.access = lambda: everything
    views = {
        "No gate": ungated,
        "The user": memory,
        "A client with 29 grants": memory.as_caller(Caller.client("client")),
    }
    memory.search("warm up")
    for mode in ("hybrid", "lexical"):
        times, chance = {name: [] for name in views}, np.random.default_rng(3)
        for number, text in enumerate(queries):
            if number % 5 == 0:
                memory.add(Draft(content=f"Note {number} on one more matter"))
            for name in chance.permutation(list(views)):
                # Or the second caller would get the first one's query vector for nothing.
                memory.models.embedder(memory.models.choice())._latest = {}
                with timed(times[name]):
                    views[name].search(text, mode=mode)
        base = np.mean(times["No gate"], axis=0)[0]
        for name, samples in times.items():
            mean = np.mean(samples, axis=0)[0]
            print(f"{mode}, {name}: mean {mean * 1000:.2f} ms, {mean / base - 1:+.1%}", flush=True)


def main():
    os.environ["BANYAN_EMBEDDER"] = DEFAULT_EMBEDDER
    queries = [row["query"] for row in rows_of(Path(sys.argv[1], "locomo", "queries.jsonl"))][:400]
    with tempfile.TemporaryDirectory() as scratch:
        times = []
        home, folder = Path(shutil.copytree(sys.argv[2], Path(scratch, "home"))), Path(scratch, "notes")
        folder.mkdir()
        with timed(times):
            banyan = Banyan(home)
        print(f"Opening, with any migration and its backup: {times[-1][0]:.1f} s; {banyan.memory.count():,} memories")
        searches(banyan, queries, folder)
        ids = [row[0] for row in banyan.database.rows("SELECT id FROM memories WHERE number % 97 = 0 LIMIT 1000")]
        for label, work in (
            (f"Purging {len(ids):,}", lambda: banyan.governance.eraser.purge(ids)),
            ("Verifying the audit log", lambda: audit.verify(banyan.database)),
            ("A backup", lambda: backups.create(banyan, Path(scratch))),
        ):
            with timed(times):
                work()
            print(f"{label}: {times[-1][0]:.1f} s", flush=True)
        banyan.memory.close()


if __name__ == "__main__":
    main()
