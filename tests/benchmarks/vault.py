"""How often a question's note is among the passages that a model is first given.

Usage: python -m tests.benchmarks.vault NOTES QUESTIONS

NOTES is a folder of notes. Each line of QUESTIONS is {"query": ..., "relevant": [a path below NOTES, ...]}.
"""

import sys
import tempfile
from pathlib import Path

from banyan_desktop.app.memory.answers import COMPACT_PASSAGES, HITS_SHOWN, PASSAGES
from banyan_desktop.memory.access.callers import ANSWERER
from tests.benchmarks.memory_sets import loaded, rows_of


def rank_of_note(memory, question):
    hits = memory.search(question["query"], k=HITS_SHOWN).hits
    return next((rank for rank, hit in enumerate(hits, 1) if hit.memory.location in question["relevant"]), None)


def main(notes, questions):
    with tempfile.TemporaryDirectory() as home:
        service = loaded(Path(home), notes, "auto")
        ranks = [rank_of_note(service.as_caller(ANSWERER), question) for question in questions]
        print(f"{service.count()} notes, {len(questions)} questions")
        service.close()
    for count in (1, COMPACT_PASSAGES, PASSAGES, HITS_SHOWN):
        print(f"In the first {count}: {sum(rank is not None and rank <= count for rank in ranks)}")
    for question, rank in zip(questions, ranks, strict=True):
        if rank is None:
            print("Missed:", question["query"])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), rows_of(Path(sys.argv[2])))
