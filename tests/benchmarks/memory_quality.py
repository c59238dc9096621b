"""Ranking quality on labelled sets. Usage: python tests/benchmarks/memory_quality.py SETS [--rerank] [--scratch DIR]

SETS holds locomo, capretrieval-en and capretrieval-zh, each with corpus.jsonl and queries.jsonl.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from memory_sets import loaded, rows_of, timed

from banyan_desktop.memory.records import Filters
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER

SETS = ("locomo", "capretrieval-en", "capretrieval-zh")
GAINS = 1 / np.log2(np.arange(2, 12))


def judged(found, relevant):
    """Recall@10 and nDCG@10."""
    right = np.array([label in relevant for label in found[:10]], float)
    return right.sum() / len(relevant), right @ GAINS[: len(right)] / GAINS[: len(relevant)].sum()


def measure(service, queries, **options):
    marks, times = [], []
    for query in queries:
        with timed(times):
            hits = service.search(query["query"], Filters(namespaces=(query["namespace"],)), **options).hits
        marks.append(judged([hit.memory.metadata["id"] for hit in hits], set(query["relevant"])))
    recall, ndcg = np.mean(marks, axis=0)
    wall, cpu = np.median(times, axis=0) * 1000
    return f"recall@10 {recall:.3f}  nDCG@10 {ndcg:.3f}  median {wall:.1f} ms wall, {cpu:.1f} ms CPU"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--rerank", action="store_true", help="also measure reranking on the English sets")
    parser.add_argument("--scratch", type=Path, help="keep the embedded stores here between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in SETS:
            service = loaded(
                (arguments.scratch or Path(temporary)) / name, arguments.sets / name / "corpus.jsonl", "auto"
            )
            queries = rows_of(arguments.sets / name / "queries.jsonl")
            for mode in ("lexical", "vector", "hybrid"):
                print(f"{name:16} {mode:9}", measure(service, queries, mode=mode), flush=True)
            if arguments.rerank and service.embedder_info().serving == DEFAULT_EMBEDDER:
                print(f"{name:16} {'reranked':9}", measure(service, queries, rerank=True), flush=True)
            service.close()


if __name__ == "__main__":
    main()
