"""Speed at scale. Usage: python tests/benchmarks/memory_speed.py SETS [--rows N] [--lancedb] [--scratch DIR]

The store is synthetic. Each row is a real English row with a quarter of its words replaced by words drawn from the
sets, plus one rare word. Its vector is the real row's embedding, perturbed: moved towards two other real embeddings,
with a little noise. Chat turns keep threads and authors. The queries are the sets' own, searched over the whole store.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
from memory_sets import loaded, open_service, rows_of, timed

from banyan_desktop.memory.access.callers import USER
from banyan_desktop.memory.embedding.backlog import packed, store_vectors
from banyan_desktop.memory.embedding.catalog import manifest_of
from banyan_desktop.memory.embedding.runtime import ModelEmbedder, unit
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.search.engine import Query, SearchEngine
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER
from banyan_desktop.store.database import Database

ENGLISH = ("locomo", "capretrieval-en")
QUERIES = 300
WRITE_EVERY = 5
PAGE = 50_000


def real_rows(sets, scratch):
    rows, vectors = [], []
    for name in ENGLISH:
        loaded(scratch / name, sets / name / "corpus.jsonl").close()
        stored = Database(scratch / name / "banyan.db").rows(
            """SELECT t.content, m.author, m.thread, v.vector
            FROM memory_vectors v JOIN memory_models e ON e.id = v.model
            JOIN memory_chunks c ON c.id = v.chunk JOIN memories m ON m.number = c.memory
            JOIN memory_texts t ON t.id = m.text WHERE e.identity = ? ORDER BY c.id""",
            manifest_of(DEFAULT_EMBEDDER).identity,
        )
        rows += [tuple(row)[:3] for row in stored]
        vectors += [np.frombuffer(row["vector"], np.int8) for row in stored]
    return rows, unit(np.array(vectors, np.float32))


def synthetic_pages(rows, vectors, count):
    chance = np.random.default_rng(1)
    pool = [word for content, _, _ in rows for word in content.split()]
    centred = vectors - vectors.mean(axis=0)
    for start in range(0, count, PAGE):
        numbers = np.arange(start, min(start + PAGE, count))
        page = []
        for number in numbers.tolist():
            content, author, thread = rows[number % len(rows)]
            words = content.split()
            for place, drawn in chance.integers(0, (len(words), len(pool)), (len(words) // 4, 2)).tolist():
                words[place] = pool[drawn]
            thread = thread and f"{thread}/{number // len(rows)}"
            page.append({"content": f"{' '.join(words)} x{number:x}", "author": author, "thread": thread})
        moved = vectors[numbers % len(rows)] + 0.006 * chance.standard_normal((len(page), 384), np.float32)
        for _ in range(2):
            moved += 0.3 * centred[chance.integers(0, len(rows), len(page))]
        yield page, unit(moved)


def build(home, pages):
    service, database, times, added = open_service(home), Database(home / "banyan.db"), [], 0
    for page, vectors in pages:
        path = home / "page.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in page))
        with timed(times):
            report = service.files.import_paths([path])
        assert report.added == len(page) and database.value("SELECT max(id) FROM memory_chunks") == added + len(page)
        store_vectors(
            database, manifest_of(DEFAULT_EMBEDDER).identity, range(added + 1, added + len(page) + 1), packed(vectors)
        )
        added += len(page)
        path.unlink()
    wall, cpu = np.sum(times, axis=0)
    print(f"Import: {added / wall:,.0f} rows a second ({added / cpu:,.0f} a CPU second)")
    print("A CPU second, by page of 50,000:", *(f"{PAGE / cpu:,.0f}" for _, cpu in times))
    print(f"Database: {(home / 'banyan.db').stat().st_size / 1e6:,.0f} MB", flush=True)


def latency(label, times):
    (wall_50, cpu_50), (wall_95, cpu_95) = np.percentile(times, (50, 95), axis=0) * 1000
    print(f"{label}: p50 {wall_50:.1f} ms ({cpu_50:.1f} CPU), p95 {wall_95:.1f} ms ({cpu_95:.1f} CPU)", flush=True)


def lance_table(folder, pages):
    import lancedb
    import pyarrow
    from lancedb.index import FTS, IvfPq

    table = None
    for page, vectors in pages:
        column = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
        batch = pyarrow.table({"text": [row["content"] for row in page], "vector": column})
        if table is None:
            table = lancedb.connect(folder).create_table("memories", batch)
        else:
            table.add(batch)
    table.create_index("vector", config=IvfPq(distance_type="cosine"))
    table.create_index("text", config=FTS())
    print("LanceDB", lancedb.__version__, [index.index_type for index in table.list_indices()])
    return table


def with_vector_given(home, queries, table):
    manifest, database = manifest_of(DEFAULT_EMBEDDER), Database(home / "banyan.db")
    embedder, engine, store = ModelEmbedder(manifest), SearchEngine(database), MemoryStore(database, USER)
    asked = [(text, embedder.query(text)) for text in queries]

    def ours(text, vector, **options):
        return {hit.memory.id for hit in engine.search(store, Query(text, model=manifest, vector=vector, **options))[0]}

    def theirs(text, vector):
        return table.search(query_type="hybrid").vector(vector).text(text).limit(10).to_arrow()

    engines = {"Banyan": ours} | ({"LanceDB": theirs} if table is not None else {})
    for search in engines.values():
        search("warm up", asked[0][1])
    # The first pass meets every word for the first time. The second shows each engine at rest.
    for label, writing in (("writes in between", True), ("no writes", False)):
        times = {name: [] for name in engines}
        for number, (text, vector) in enumerate(asked):
            if writing and number % WRITE_EVERY == 0:
                store.add(Draft(content=f"Note {number} on another matter"))
                store_vectors(
                    database,
                    manifest.identity,
                    [database.value("SELECT max(id) FROM memory_chunks")],
                    packed(-vector[None]),
                )
            for name, search in engines.items():
                with timed(times[name]):
                    search(text, vector)
        for name in engines:
            latency(f"{name}, vector given, {label if name == 'Banyan' else 'no writes'}", times[name])
    for label, use_words in (("hybrid", True), ("vector", False)):
        kept = [
            len(ours(*query, use_words=use_words) & ours(*query, use_words=use_words, exact=True))
            for query in asked[:100]
        ]
        print(f"Exact top 10 kept, {label}: {np.mean(kept) / 10:.1%}", flush=True)


def as_a_user(home, queries):
    """Runs in a process of its own, so that its memory is the search's alone."""
    service, times = open_service(home), []
    service.search("warm up")
    for number, text in enumerate(queries):
        if number % WRITE_EVERY == 0:
            service.add(Draft(content=f"Note {number} on one more matter"))
        with timed(times):
            service.search(text)
    latency("Banyan, query embedded, writes in between", times)
    peak = [line for line in Path("/proc/self/status").read_text().split("\n") if line.startswith("VmHWM")]
    print(f"Peak memory: {int(peak[0].split()[1]) / 1000:,.0f} MB")
    for label, call in (("Facets", service.facets), ("First page", service.browse), ("Status", service.embedder_info)):
        with timed(times):
            call()
        print(f"{label}: {times[-1][0] * 1000:.0f} ms")


def first_result(home, query):
    times = []
    for _ in range(3):
        before = sum(psutil.Process().cpu_times()[2:4])
        with timed(times):
            command = [sys.executable, "-m", "banyan_desktop", "memory", "search", query, "--json"]
            done = subprocess.run(command, env=os.environ | {"BANYAN_HOME": str(home)}, capture_output=True, check=True)
        assert json.loads(done.stdout)["hits"][0]["cosine"]
        times[-1] = times[-1][0], sum(psutil.Process().cpu_times()[2:4]) - before
    print("New process, first result: {:.2f} s ({:.2f} CPU)".format(*np.median(times, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--lancedb", action="store_true", help="compare with LanceDB, which must be importable")
    parser.add_argument("--scratch", type=Path, help="keep the stores here between runs")
    parser.add_argument("--as-a-user", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    os.environ["BANYAN_EMBEDDER"] = DEFAULT_EMBEDDER
    queries = [row["query"] for name in ENGLISH for row in rows_of(arguments.sets / name / "queries.jsonl")]
    queries = np.random.default_rng(2).permutation(queries)[:QUERIES].tolist()
    if arguments.as_a_user:
        as_a_user(arguments.as_a_user, queries)
        return
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.scratch or Path(temporary)
        real, home = real_rows(arguments.sets, scratch), scratch / f"synthetic-{arguments.rows}"
        if not home.exists():
            build(home, synthetic_pages(*real, arguments.rows))
        table = (
            lance_table(Path(temporary, "lance"), synthetic_pages(*real, arguments.rows)) if arguments.lancedb else None
        )
        with_vector_given(home, queries, table)
        subprocess.run([sys.executable, __file__, str(arguments.sets), "--as-a-user", str(home)], check=True)
        first_result(home, queries[0])


if __name__ == "__main__":
    main()
