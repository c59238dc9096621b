"""Whether `score` above 0.50 means relevant.

Usage: PYTHONPATH=. python tests/benchmarks/memory_score.py SETS [--scratch DIR]

A relevant top hit is a first hit that the labels call relevant. Unrelated queries are of two sorts: model-written ones
on subjects that no set covers, and the other English set's queries, a few of which do happen to be related.
A store of 3 holds one relevant row and two drawn at random; for an unrelated query, three drawn at random.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from memory_quality import SETS
from memory_sets import loaded, open_service, rows_of

from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.search.results import RELEVANT
from tests.memory.everyday import NOTES, UNRELATED

SMALL_STORES = 200
OFF_TOPIC = """How do I rotate a Kubernetes service account token?|quantum chromodynamics lattice gauge theory
What caused the fall of the Byzantine Empire?|segfault in the garbage collector|mitochondrial DNA replication
How are neutron stars formed?|postgres vacuum deadlock|Who signed the Treaty of Westphalia?|igneous rock classification
eigenvalues of a symmetric matrix|How does a catalytic converter work?|Sanskrit verb conjugation|maritime salvage law
What is the boiling point of liquid nitrogen?|rust borrow checker lifetime error|beekeeping varroa mite treatment
Explain the Krebs cycle|arc welding electrode polarity|Why do glaciers calve?|terraform state lock|Sumerian cuneiform
How do I prove that there are infinitely many primes?|anaesthesia for horses|Kant's categorical imperative
What is the offside rule in rugby?|TLS handshake cipher negotiation|How do submarines control buoyancy?
Add retry with exponential backoff to the HTTP client|How is Roquefort ripened?|Antarctic krill population|zxqv wibble
Refactor the parser to use a visitor pattern|What did Napoleon do at Austerlitz?|sheep shearing|Fourier transform
How deep is the Mariana Trench?|uranium enrichment treaty|Fix the flaky integration test in the billing module|asbestos
What is the capital of Burkina Faso?|medieval siege engines|How do I bleed a radiator?|photosynthesis in algae
Who discovered penicillin?|regex lookbehind syntax|What is a credit default swap?|Viking longship construction
How many moons does Saturn have?|git rebase conflict|symptoms of scurvy|How do I tan a deer hide?|plate tectonics
Which enzyme breaks down lactose?|Gregorian chant notation|Why is my docker container out of memory?
What is the half-life of carbon-14?|Roman aqueducts|How does a bill pass the Icelandic parliament?
tungsten|trilobite fossils"""
OFF_TOPIC = OFF_TOPIC.replace("\n", "|").split("|")
OTHER = {"locomo": "capretrieval-en", "capretrieval-en": "locomo", "capretrieval-zh": "locomo"}


def share(flags):
    return f"{sum(flags) / len(flags):6.1%} of {len(flags):3}"


def report(label, relevant, *unrelated):
    """Each argument holds the top hits of one sort of query."""
    quiet = [share([not hits or hits[0].score <= RELEVANT for hits in sort]) for sort in unrelated]
    print(
        f"{label:28} relevant above 0.50: {share([hit.score > RELEVANT for hit in relevant])}"
        f"   none above: off topic {quiet[0]}, other set {quiet[1]}",
        flush=True,
    )


def relevant_tops(queries, search):
    tops = ((query, search(query)) for query in queries)
    return [hits[0] for query, hits in tops if hits and hits[0].memory.metadata["id"] in query["relevant"]]


def measure(sets, name, model, scratch, small_home, mode):
    chance = random.Random(1)
    queries, rows = rows_of(sets / name / "queries.jsonl"), rows_of(sets / name / "corpus.jsonl")
    others = [query["query"] for query in chance.sample(rows_of(sets / OTHER[name] / "queries.jsonl"), SMALL_STORES)]
    large = loaded(scratch / name, sets / name / "corpus.jsonl", model)
    report(
        f"{name}, {len(rows):,}",
        relevant_tops(queries, lambda query: large.search(query["query"], k=1, mode=mode).hits),
        *([large.search(text, k=1, mode=mode).hits for text in sort] for sort in (OFF_TOPIC, others)),
    )
    small, by_label = open_service(small_home), {row["metadata"]["id"]: row for row in rows}

    def among_three(text, labels=()):
        # To a caller that reaches nothing else, a namespace is a store of its own.
        namespace = str(chance.random())
        chosen = [by_label[label] for label in labels if label in by_label][:1]
        for row in [*chosen, *chance.sample(rows, 3)][:3]:
            small.add(Draft(content=row["content"], namespace=namespace, metadata=row["metadata"]))
        return small.as_caller(Caller("benchmark", "user", (namespace,))).search(text, k=1, mode=mode).hits

    report(
        f"{name}, 3",
        relevant_tops(
            chance.sample(queries, SMALL_STORES), lambda query: among_three(query["query"], query["relevant"])
        ),
        *([among_three(text) for text in sort] for sort in (OFF_TOPIC, others)),
    )


def everyday(home, model, mode, corpus):
    """Short notes, asked for in other words than their own: alone, and then among a corpus."""
    os.environ["BANYAN_EMBEDDER"] = model
    service = open_service(home)
    for note, _, _ in NOTES:
        service.add(Draft(content=note))
    for crowded in (False, True):
        if crowded:
            service = loaded(home, corpus, model)
        figures = []
        for label, place in (("questions", 1), ("tasks", 2)):
            tops = [(entry[0], service.search(entry[place], k=1, mode=mode).hits) for entry in NOTES]
            scores = [hits[0].score for note, hits in tops if hits and hits[0].text == note]
            figures.append(f"{label}: {len(scores)} first, {sum(score > RELEVANT for score in scores)} above 0.50")
        loud = sum(hit.score > RELEVANT for text in UNRELATED for hit in service.search(text, k=1, mode=mode).hits)
        print(
            f"{len(NOTES)} notes of {service.count():,}:", *figures, f"unrelated: {loud} of {len(UNRELATED)}", sep="   "
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--scratch", type=Path, help="keep the embedded stores here between runs")
    parser.add_argument("--embedder", default="auto", help="one embedder for every set, such as hashing")
    parser.add_argument("--mode", default="hybrid")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for name in SETS:
            scratch = arguments.scratch or Path(temporary)
            small_home = Path(temporary, f"small-{name}")
            measure(arguments.sets, name, arguments.embedder, scratch, small_home, arguments.mode)
        corpus = arguments.sets / "locomo/corpus.jsonl"
        everyday(Path(temporary, "everyday"), arguments.embedder, arguments.mode, corpus)


if __name__ == "__main__":
    main()
