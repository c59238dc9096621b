import pytest

from banyan_desktop.memory.embedding import catalog
from banyan_desktop.memory.embedding.languages import is_other_language
from banyan_desktop.memory.records import Draft
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER

NOTES = {
    "my car needs repairs": "Die Werkstatt tauscht am Montag die Bremsen.",
    "what to feed the cat": "Le vétérinaire conseille de la pâtée pour notre chaton.",
    "summer holiday": "八月我们在湖边订了一间小木屋。",
    "paying the landlord": "Арендная плата за квартиру повышается весной.",
    "visit to the dentist": "La limpieza de los dientes es el martes por la tarde.",
}


@pytest.mark.parametrize("text", [*NOTES.values(), "Spotkanie z księgową jest w piątek.", "ประชุมวันศุกร์"])
def test_other_languages_are_noticed(text):
    assert is_other_language(text)


@pytest.mark.parametrize(
    "text",
    [
        "We met at the café, and Zoë ordered a crème brûlée for all of us.",
        "for (y = 0; y < z; y++) total += w * y;",
        "The word 木 means tree, and it is often seen in names.",
        "Los Angeles",
        "Standup: 9 am EST daily",
        "MIT license, see example.com",
        "12,5; 13,7; 14,9",
    ],
)
def test_english_with_a_foreign_word_and_code_are_not(text):
    assert not is_other_language(text)


def test_notes_in_several_languages_are_found_by_meaning_with_no_setting_changed(cli, model, memory, monkeypatch):
    memory.add(Draft(content="The boiler is serviced each March."))
    memory.search("boiler")
    assert cli.json("embedder", "info")["serving"] == DEFAULT_EMBEDDER
    for note in NOTES.values():
        memory.add(Draft(content=note))
    with monkeypatch.context() as patch:
        patch.setattr(
            "banyan_desktop.memory.embedding.status.manifest_of",
            lambda name: name == DEFAULT_EMBEDDER and catalog.manifest_of(name),
        )
        assert "other languages" in memory.search("boiler").notice and memory.embedder_info().downloadable
    cli("embedder", "download", "--no-comparer")
    assert {query: memory.search(query).hits[0].memory.content for query in NOTES} == NOTES
    assert "boiler" in memory.search("Wann wird die Heizung gewartet?").hits[0].memory.content
    assert cli.json("embedder", "info")["serving"] == MULTILINGUAL_EMBEDDER


@pytest.mark.parametrize(("english", "foreign"), [(100, 1), (11_000, 20)])
def test_few_foreign_notes_among_many_do_not_change_the_model(memory, write, monkeypatch, english, foreign):
    monkeypatch.delenv("BANYAN_EMBEDDER")
    rows = [{"content": f"The note {number}."} for number in range(english)]
    rows += [{"content": f"{NOTES['summer holiday']}{number}"} for number in range(foreign)]
    memory.files.import_paths([write("notes.jsonl", rows)])
    assert memory.models.choose_by_languages(lambda: False).wanted == DEFAULT_EMBEDDER
