"""Search by words, filters, context and chunks. Meaning is in test_models."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banyan_desktop.memory.chunks import MAX_BYTES, chunks_of
from banyan_desktop.memory.records import Draft, Filters
from banyan_desktop.memory.search import vectors
from banyan_desktop.memory.search.dates import periods_named
from banyan_desktop.memory.search.results import MODES
from tests.support.harness import put

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def remember(memory, *contents, **fields):
    return [memory.add(Draft(content=content, **fields)) for content in contents]


def found(memory, query, *filters, mode="lexical", **options):
    return [hit.memory.content for hit in memory.search(query, *filters, mode=mode, **options).hits]


def marked(hit):
    return [hit.memory.content[start:stop] for start, stop in hit.spans]


@pytest.mark.parametrize(
    ("query", "wanted", "decoy"),
    [
        ("can't", "I can't attend", "I can attend to it"),
        ("dry-run", "Pass --dry-run first", "Run the dry cycle"),
        ("v1.2", "Fixed in v1.2", "2 bugs in v1"),
        ("What did we decide about the invoices?", "Invoice numbers never repeat", "What did we do about the cat?"),
        ("Wann ist die Miete für das Haus fällig?", "Miete: 900", "Wann ist die Feier für das Team?"),
        ("Où est la clé de la cave ?", "Cave: top shelf", "Où est le chat de la voisine ?"),
        ("CI cost per month", "CI cost", "Gym cost"),
        ("Why did the war in Los Angeles die down?", "Los Angeles", "Angeles"),
        ('"red wine', "A red wine stain", "White wine"),
        ('"wine red"', "The wine red curtain", "Red wine"),
        ("NEAR(a, b) OR title:*", "A title near the top", "Nothing"),
        ("cafe", "The Café opens at nine", "Coffee"),
        ("when did I buy it", "Bought on Friday", "Sold on Friday"),
        ("缓存", "请先清理缓存目录", "存在缓慢的问题"),
        ("猫", "我家的猫很胖", "我家的狗很胖"),
        ("db", "请备份db文件", "请备份文件"),
        ("会議", "明日の会議は十時です", "明日は休みです"),
        ("학교", "내일 학교에 갑니다", "내일 집에 갑니다"),
        ("किताब", "यह किताब अच्छी है", "यह कुत्ता अच्छा है"),
        ("party", "party🥳 tonight", "part of it"),
    ],
)
def test_words_alone_find_it(memory, query, wanted, decoy):
    remember(memory, wanted, decoy)
    (best, *_) = memory.search(query, mode="lexical").hits
    assert best.memory.content == wanted
    assert best.spans and best.reasons == ("words",)


def test_no_query_raises(memory):
    remember(memory, "Plain text, v1.2 and 缓存 on 3 May 2024", "Is it so?", thread="talk", author="Ada")
    pieces = [*"\"'*^-+:(){}\\%_\0 ́\ud800", "AND", "NOT", "NEAR", "缓", "text", "31 February", "2024-13-45", "may 0"]
    queries = st.text(st.characters()) | st.lists(st.sampled_from(pieces)).map("".join)

    @quick
    @given(queries, st.sampled_from(MODES), st.booleans())
    def check(query, mode, typing):
        scores = [hit.score for hit in memory.search(query, mode=mode, typing=typing).hits]
        assert scores == sorted(scores, reverse=True) and all(0 <= score <= 1 for score in scores)

    check()
    assert found(memory, "text " + "x" * 1_000_000) and found(memory, " ".join(f"text w{n}" for n in range(5000)))


def test_matches_are_marked_as_one_types(memory):
    remember(memory, "Amounts are stored as cents. Storage is cheap.", "But not this")
    assert marked(memory.search("storing amount").hits[0]) == ["Amounts", "stored"]
    assert found(memory, "ce") == []
    assert marked(memory.search("cheap ce", typing=True).hits[0]) == ["cents", "cheap"]
    assert found(memory, "bus") == []
    assert memory.search("stora").hits[0].spans


def test_a_half_typed_word_keeps_matching_at_every_letter(memory):
    for word in (
        "deployment",
        "keyboard",
        "éléphant",
        "running",
        "studies",
        "generalization",
        "happiness",
        "university",
    ):
        remember(memory, f"On {word}")
        for length in range(2, len(word) + 1):
            hits = memory.search(word[:length], mode="lexical", typing=True).hits
            assert [word] in [marked(hit) for hit in hits], word[:length]


@pytest.mark.parametrize("mode", MODES)
def test_filters_apply_before_ranking(memory, write, mode):
    crowd = [{"content": f"harvest report {number}", "created_at": "2024-06-01"} for number in range(400)]
    memory.files.import_paths([write("crowd.jsonl", crowd)])
    weak = "A long aside that only once mentions the harvest, among weather, tractors and the price of diesel."
    row = {"content": weak, "namespace": "farm", "kind": "fact", "tags": ["a", "b"], "pinned": True}
    source = write("one.jsonl", [row | {"created_at": "2020-01-01"}])
    memory.files.import_paths([source])
    assert weak not in found(memory, "harvest report", mode=mode, k=200)
    for filters in (
        Filters(namespaces=("farm", "unknown")),
        Filters(kinds=("fact",)),
        Filters(tags=("A", "#b")),
        Filters(sources=(str(source),)),
        Filters(until=datetime(2024, 6, 1, tzinfo=UTC)),
        Filters(pinned=True),
    ):
        assert found(memory, "harvest report", filters, mode=mode) == [weak]
        assert [listed.content for listed in memory.browse(filters)] == [weak]
    for filters in (Filters(namespaces=("unknown",)), Filters(tags=("a", "c")), Filters(since=datetime(2025, 1, 1))):
        assert found(memory, "harvest report", filters, mode=mode) == []


def test_a_warm_index_follows_writes_exactly_as_a_new_one_would(memory, other_process, cli):
    turns = remember(other_process, "Which tea?", "Green tea, always tea.", "And milk", "No milk", thread="talk")
    assert len(memory.search("tea milk").hits) == 4
    other_process.forget(turns[1].id)
    other_process.edit(turns[2].id, content="Tea with tea and lemon")
    other_process.edit(turns[3].id, namespace="elsewhere")
    remember(other_process, "Black tea, tea, tea", thread="talk")
    warm = [(hit.memory.id, hit.score, hit.bm25) for hit in memory.search("tea milk").hits]
    fresh = cli.json("memory", "search", "tea milk")["hits"]
    assert warm == [(hit["memoryId"], hit["score"], hit["bm25"]) for hit in fresh]
    assert turns[1].id not in [hit[0] for hit in warm]


def test_an_answer_is_found_through_its_question(memory):
    remember(memory, "The dog barked all night", "Trains were late again", "We ran out of rice")
    remember(memory, "Which restaurant should we book?", "Luigi's, by the bridge.", thread="dinner")
    question, answer, *_ = memory.search("restaurant to book").hits
    assert (question.reasons[0], answer.memory.content) == ("words", "Luigi's, by the bridge.")
    assert "conversation" in answer.reasons


def test_a_named_author_or_date_lifts_a_memory(memory, write):
    said = [("Ada", "2024-03-05"), ("Grace", "2024-07-20"), ("Alan", "2024-11-01")]
    rows = [{"content": "Finished the report", "author": author, "created_at": day} for author, day in said]
    memory.files.import_paths([write("said.jsonl", rows)])
    for query, author, reason in (("Ada's report", "Ada", "author"), ("report in July 2024", "Grace", "date")):
        best = memory.search(query).hits[0]
        assert best.memory.author == author and reason in best.reasons


@pytest.mark.parametrize(
    ("query", "days"),
    [
        ("on 3rd of May, 2023", ("2023-05-03", "2023-05-04")),
        ("Dec 2023", ("2023-12-01", "2024-01-01")),
        ("2023年5月", ("2023-05-01", "2023-06-01")),
        ("in 2021", ("2021-01-01", "2022-01-01")),
        ("01/02/2024", None),
        ("may I go", None),
        ("Python 3.12 may break", None),
        ("2024-03-05T10:00", ("2024-03-05", "2024-03-06")),
    ],
)
def test_dates_in_queries(query, days):
    periods = periods_named(query, datetime(2025, 1, 1, tzinfo=UTC))
    assert [tuple(str(end.date()) for end in period) for period in periods] == ([days] if days else [])


def test_rank_fusion_is_a_setting(memory, cli):
    remember(memory, "Which restaurant?", "Luigi's", thread="dinner")
    remember(memory, "restaurants and cafes", "rest at the restaurant restaurant", "a restorer", "booking")
    by_score = found(memory, "restaurant", mode="hybrid")
    put(cli.home, {"settings.toml": '[memory]\nfusion = "rrf"'})
    hits = cli.json("memory", "search", "restaurant")["hits"]
    assert [hit["rrfScore"] for hit in hits] == sorted((hit["rrfScore"] for hit in hits), reverse=True)
    assert [hit["content"] for hit in hits] != by_score


@pytest.mark.parametrize("mode", MODES)
def test_a_hit_keeps_its_score_when_another_overtakes_it(memory, elsewhere, write, mode):
    def scores(service, day, k=10):
        rows = [{"content": text, "created_at": "2020-01-01"} for text in ("Plum harvest", "A harvest of late apples")]
        rows.append({"content": "Plum jam on toast", "created_at": day})
        service.files.import_paths([write("rows.jsonl", rows)])
        return {hit.text: hit.score for hit in service.search("plum harvest, July 2024", mode=mode, k=k).hits}

    before, after = scores(memory, "2020-01-01"), scores(elsewhere, "2024-07-10")
    assert list(before) != list(after) and list(after.values()) == sorted(after.values(), reverse=True)
    assert scores(elsewhere, "2024-07-10", k=2) == dict(list(after.items())[:2])
    assert after.pop("Plum jam on toast") > before.pop("Plum jam on toast") and after == before


def test_a_long_document_is_one_result_showing_its_best_passage(memory):
    filler = "General advice on keeping the garden tidy through the year. " * 15
    sections = "".join(f"## Month {number}\n\n{filler}\n\n" for number in range(300))
    (document,) = remember(memory, f"# Garden\n\n{sections}## Roses\n\nPrune them in February.\n\n{filler}")
    remember(memory, "The garden gate sticks, and so does the door of the shed at the far end of the long lawn.")
    (hit,) = memory.search("prune roses", mode="lexical").hits
    assert hit.memory == document and hit.text.startswith("## Roses") and marked(hit) == ["Roses", "Prune"]
    assert len(found(memory, "garden tidy")) == 2


def test_editing_one_section_embeds_only_that_section(memory):
    sections = [f"# Part {number}\n\n" + f"Sentence {number}. " * 60 for number in range(8)]
    (document,) = remember(memory, "\n\n".join(sections))
    assert memory.embed_pending() == 8
    memory.edit(document.id, content="\n\n".join([sections[0] + "Zebras.", *sections[1:]]))
    assert memory.embed_pending() == 1
    assert memory.search("part 7", mode="lexical").hits[0].text == sections[7].strip()


@quick
@given(st.lists(st.tuples(st.sampled_from(["# h\n", "```\n", "\n", "word ", "End. ", "字", "x"]), st.integers(1, 500))))
def test_chunks_are_small_and_lose_nothing(runs):
    content = "".join(piece * count for piece, count in runs[:8])
    passages = [content[chunk.start : chunk.stop] for chunk in chunks_of(Draft(content=content))]
    assert "".join("".join(passages).split()) == "".join(content.split())
    assert all(len(passage.encode()) <= MAX_BYTES for passage in passages)


def test_the_quick_scan_of_a_large_store_finds_what_the_exact_one_does(memory, write, monkeypatch):
    rows = [{"content": f"item{n * 7919 % 10007} part{n * 31 % 997} lot{n % 89}"} for n in range(3000)]
    memory.files.import_paths([write("many.jsonl", rows)])
    queries = [row["content"] for row in rows[::150]]
    exact = [found(memory, query, mode="vector", k=3) for query in queries]
    monkeypatch.setattr(vectors, "SHORTLIST", 300)
    monkeypatch.setattr(vectors, "EXACT_UP_TO", 600)
    assert [found(memory, query, mode="vector", k=3) for query in queries] == exact
    remember(memory, "written after the scan was prepared")
    assert found(memory, "after the scan", mode="vector", k=1) == ["written after the scan was prepared"]


def test_the_index_does_not_grow_with_notes_that_are_rewritten(memory, write, cli):
    held = []
    for edition in range(8):
        for number in range(150):
            folder = write(f"notes/{number}.md", f"Tide table {number}, edition e{edition}").parent
        memory.files.import_paths([folder])
        assert found(memory, f"e{edition} 77", mode="hybrid", k=1) == [f"Tide table 77, edition e{edition}"]
        held.append(memory.models.engine()._table.size)
    assert held[-1] < 4 * held[0]
    warm = [(hit.memory.id, hit.score) for hit in memory.search("tide 12").hits]
    assert warm == [(hit["memoryId"], hit["score"]) for hit in cli.json("memory", "search", "tide 12")["hits"]]
