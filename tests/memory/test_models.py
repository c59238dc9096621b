"""The real search models: meaning, scores, changing model, and serving with no torch and no network."""

import dataclasses
import json
import shutil
import subprocess
import sys
import threading

import psutil
import pytest

from banyan_desktop.memory.embedding import catalog
from banyan_desktop.memory.records import Draft, Filters
from banyan_desktop.memory.search.results import RELEVANT
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER
from banyan_desktop.settings.paths import data_folder
from tests.memory.everyday import NOTES, UNRELATED
from tests.support.harness import processes_named

SERVE = """
import sys
sockets = []
sys.addaudithook(lambda event, _: event.startswith(("socket.", "subprocess.")) and sockets.append(event))
from banyan_desktop.cli.main import run
for command in ("embedder download", "memory add Cents", "memory index", "memory search money --rerank"):
    assert run(command.split(), open_window=None, serve_mcp=None, serve_http=None) == 0
assert not sockets, sockets
assert "onnxruntime" in sys.modules
assert not {"torch", "transformers", "sentence_transformers", "huggingface_hub"} & sys.modules.keys()
"""


def model_processes():
    ours = psutil.Process().children()
    return [process for process in processes_named("banyan_desktop.memory.embedding.child") if process in ours]


@pytest.fixture
def notes(model, memory):
    return [memory.add(Draft(content=note)) for note, _, _ in NOTES]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("BANYAN_EMBEDDER", raising=False)
    monkeypatch.setattr(catalog, "model_folder", lambda: tmp_path / "cache/banyan-desktop/models")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_meaning_finds_what_words_cannot(notes, memory):
    assert memory.search("pet medication", mode="lexical").hits == ()
    results = memory.search("pet medication")
    best = results.hits[0]
    assert (best.text, best.reasons, best.lexical_rank, results.notice) == (NOTES[13][0], ("meaning",), None, "")


def test_a_score_above_half_means_relevant(notes, memory):
    tops = [(note, memory.search(question, k=1).hits[0]) for note, question, _ in NOTES]
    right = [hit.score for note, hit in tops if hit.text == note]
    assert len(right) >= 14 and sum(score > RELEVANT for score in right) >= 0.8 * len(right)
    for mode in ("hybrid", "vector", "lexical"):
        loud = [query for query in UNRELATED for hit in memory.search(query, k=1, mode=mode).hits if hit.score > 0.5]
        assert len(loud) <= 0.05 * len(UNRELATED), (mode, loud)


def test_a_score_is_absolute(notes, memory):
    memory.add(Draft(content="The kettle needs descaling.", namespace="kitchen"))
    (alone,) = memory.search("how do we store money", Filters(namespaces=("kitchen",))).hits
    assert alone.score < 0.3
    few, many = (memory.search("how do we store money", k=k).hits for k in (2, 17))
    assert few == many[:2]


def test_a_code_is_relevant_wherever_it_stands(notes, memory):
    memory.add(Draft(content=f"{NOTES[11][0]} {NOTES[13][0]} Ticket QX7741. {NOTES[12][0]}"))
    assert memory.search("QX7741").hits[0].score > RELEVANT


def test_a_task_recalls_what_bears_on_it(notes, memory):
    found = [memory.search(task, k=20).hits for _, _, task in NOTES]
    recalled = [[hit.text for hit in hits if hit.score > RELEVANT] for hits in found]
    assert sum(note in texts for (note, _, _), texts in zip(NOTES, recalled, strict=True)) >= 7
    assert sum(map(len, recalled)) <= len(NOTES)


def test_related_memories_share_a_subject(notes, memory):
    added = memory.add(Draft(content="The vet raised the dose of the dog's thyroid medicine."))
    related = [(one.memory, one.relation) for one in memory.related(added.id)]
    assert related[0] == (notes[13], "similar") and len(related) <= 3


def test_reranking_reads_the_question(model, memory):
    answer = "Eggs are done after seven minutes in boiling water."
    for text in (answer, "I had a long day, so I will just boil an egg.", "Rome is warm."):
        memory.add(Draft(content=text))

    def place(**options):
        hits = memory.search("how long should I boil an egg", **options).hits
        assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
        return [hit.text for hit in hits].index(answer)

    plain = place()
    SettingsFile(data_folder()).change(lambda settings: setattr(settings.memory, "rerank", True))
    assert place() < plain == place(rerank=False)


def test_serving_needs_no_torch_no_network_and_no_child(model, memory):
    memory.models.download_comparer()
    done = subprocess.run([sys.executable, "-c", SERVE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_model_of_the_same_size_is_never_mixed_in_and_embedding_resumes(model, memory, write, request, cli):
    memory.files.import_paths(
        [write("rows.jsonl", [{"content": f"Delivery number {number}"} for number in range(100)])]
    )
    assert memory.embed_pending() == 100
    original, manifest = catalog.folder_of(DEFAULT_EMBEDDER), catalog.manifest_of(DEFAULT_EMBEDDER)
    request.getfixturevalue("empty_cache")
    twin = catalog.folder_of("twin")
    twin.mkdir(parents=True)
    for name in ("model.onnx", "tokenizer.json"):
        (twin / name).symlink_to(original / name)
    changed = dataclasses.replace(manifest, name="twin", identity="twin@1")
    (twin / catalog.MANIFEST).write_text(json.dumps(dataclasses.asdict(changed)))

    memory.models.use("twin")
    waiting = memory.search("delivery 42")
    assert (waiting.hits[0].text, waiting.hits[0].cosine) == ("Delivery number 42", None)
    assert "not embedded yet" in waiting.notice

    cancel = threading.Event()
    done = memory.embed_pending(progress=lambda _: cancel.set(), cancel=cancel)
    assert 0 < done < 100 and cli.json("embedder", "info")["pending"] == 100 - done
    assert f"twin: {100 - done}." in cli("memory", "index").out
    assert memory.search("delivery 42").hits[0].cosine


def test_hashing_serves_until_the_download_and_says_so(empty_cache, cli, monkeypatch):
    cli("memory", "add", "Green tea")
    searched = cli("memory", "search", "tea")
    assert "Green tea" in searched.out and f"until {DEFAULT_EMBEDDER} is downloaded" in searched.err
    assert cli.json("embedder", "info")["downloadable"]
    assert "embedder download" in cli("memory", "search", "tea", "--rerank", code=3).err
    monkeypatch.setenv("BANYAN_EMBEDDER", "onnx")
    assert "embedder download" in cli("memory", "search", "tea", code=3).err


def test_a_failed_or_cancelled_download_changes_nothing(empty_cache, memory, cli, write, monkeypatch):
    # The child fails at once, where the real library would take many seconds to load before it did.
    monkeypatch.setenv("PYTHONPATH", str(write("broken/torch.py", "raise OSError('No such model')").parent))
    (catalog.model_folder() / "search/draft-left-by-a-kill").mkdir(parents=True)
    cancel = threading.Event()
    memory.models.use("some/model", progress=lambda _: cancel.set(), cancel=cancel)
    assert model_processes() == []
    assert "could not be prepared: No such model" in cli("embedder", "use", "some/model", code=1).err
    assert memory.models.settings().embedder == "auto"
    assert [path for path in (catalog.model_folder() / "search").iterdir() if path.is_dir()] == []


@pytest.mark.skipif(sys.platform != "linux", reason="The child finds the empty cache through XDG_CACHE_HOME.")
@pytest.mark.slow
@pytest.mark.thorough
def test_a_model_that_will_not_export_is_served_by_a_child(empty_cache, memory, write):
    modules = [{"idx": 0, "name": "0", "path": "bag", "type": "sentence_transformers.models.BoW"}]
    folder = write("own/modules.json", modules).parent
    write("own/bag/config.json", json.dumps({"vocab": ["tea", "cake", "bread", "the", "a"], "word_weights": {}}))
    for text in ("tea", "cake"):
        memory.add(Draft(content=text))
    memory.models.use(str(folder))
    assert (memory.embedder_info().runtime, memory.embedder_info().dimensions) == ("torch", 5)
    assert [hit.cosine for hit in memory.search("tea", mode="vector").hits] == [1, 0]
    assert len(model_processes()) == 1
    memory.close()
    assert model_processes() == []


def test_a_model_whose_file_has_vanished_counts_as_not_downloaded(model, request, cli):
    prepared = catalog.folder_of(DEFAULT_EMBEDDER)
    request.getfixturevalue("empty_cache")
    shutil.copytree(prepared, catalog.folder_of(DEFAULT_EMBEDDER), ignore=shutil.ignore_patterns("*.onnx"))
    cli("memory", "add", "Green tea")
    searched = cli("memory", "search", "tea")
    assert "Green tea" in searched.out and "is downloaded" in searched.err
    assert cli.json("embedder", "info")["downloadable"]
