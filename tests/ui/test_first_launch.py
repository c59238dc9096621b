"""From an empty data folder to a first answer and a first merge, and finding one's way."""

import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from banyan_desktop.settings.connections import PRESETS
from tests.support.harness import put, task, write
from tests.support.scripted_server import say
from tests.support.vendors import VENDORS
from tests.support.vendors.server import KEY


@pytest.fixture
def nothing_chosen(server, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("BANYAN_LLM_BASE_URL", "BANYAN_HEAVY_MODEL", "BANYAN_FAST_MODEL"):
        monkeypatch.delenv(name)


def serve_as(monkeypatch, preset, address):
    monkeypatch.setitem(PRESETS, preset, PRESETS[preset].model_copy(update={"base_url": address}))


def primary_buttons(person):
    return [
        one.accessibleName()
        for one in person.showing(QPushButton)
        if one.property("look") == "primary" and one.isEnabled()
    ]


def test_with_nothing_at_hand_the_embedded_model_is_offered_and_notes_answer_by_themselves(
    person, nothing_chosen, tmp_path
):
    put(tmp_path, {"notes/Boiler.md": "The boiler is serviced each March.\n"})
    person.open().sees("Work on a folder", "Add my notes", "Just ask", "Good for:", "Download 1.9 GB and use it")
    person.click("Add my notes")
    person.choose_file(tmp_path / "notes")
    person.sees("Imported: 1 added")
    assert person.window.focusWidget().accessibleName() == "Message"
    person.window.focusWidget().clearFocus()
    person.click("Just ask")
    assert person.window.focusWidget().accessibleName() == "Message"
    person.enter("Message", "When is the boiler serviced?")
    person.sees("These passages match best", "serviced each March", "Choose a model")


def test_a_running_server_is_recommended_and_a_first_change_is_merged(
    person, nothing_chosen, server, project, monkeypatch
):
    serve_as(monkeypatch, "lmstudio", server.url)
    server.script("Add a file", write("a.txt", "1"), say("Added."))
    person.open().sees("LM Studio, recommended")
    assert primary_buttons(person) == ["Use LM Studio"]
    person.click("Use LM Studio")
    person.sees("Now using")
    person.until(lambda: not primary_buttons(person) and person.control("Message").hasFocus())
    person.click("Work on a folder")
    person.choose_file(project)
    person.sees("What should be done in my project?", "Now using")
    person.enter("Message", "Add a file")
    person.click("Merge")
    person.sees("Merged into my project")
    assert (project / "a.txt").read_text() == "1"


def test_a_key_comes_before_a_server_and_is_sent_nowhere_until_it_is_chosen(
    person, nothing_chosen, server, cli, monkeypatch
):
    with VENDORS["deepseek"]() as vendor:
        serve_as(monkeypatch, "deepseek", vendor.url)
        serve_as(monkeypatch, "ollama", server.url)
        monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
        person.open().sees("DeepSeek, recommended", "DEEPSEEK_API_KEY", "Use Ollama")
        assert primary_buttons(person) == ["Use DeepSeek"] and not vendor.fetched
        person.click("Use DeepSeek")
        person.sees("Now using")
    assert 'key_variable = "DEEPSEEK_API_KEY"' in (cli.home / "settings.toml").read_text()


def test_one_search_finds_goals_conversations_notes_pages_and_settings(person, cli):
    cli.load(task("a"), goal="Feed the zebra")
    cli.server.script("stripes", say("A zebra has many."))
    cli.say("How many stripes?")
    cli("memory", "add", "The zebra eats hay.")
    person.open(cli.folder).inside.session.banyan.memory.wiki.write("Zoo/Zebras", "They live outside.")
    for row, shown in {
        "Feed the": "Plan ready",
        "How many": "has many",
        "eats hay": "Forget",
        "Zoo/": "live outside",
    }.items():
        person.press("Ctrl+K")
        person.type("Find", "zebra")
        person.pick("Found", row)
        person.closes_dialog()
        person.sees(shown)
    person.press("Ctrl+K")
    person.enter("Find", "dark mode")
    person.until(lambda: len(person.rows("Themes")) == 1 + 18)


def test_five_menus_hold_help_and_a_pages_keys_put_the_focus_in_it(person, cli):
    cli.load(task("a"))
    person.open(cli.folder).sees("Plan ready")
    assert [one.text() for one in person.window.menuBar().actions()] == ["&File", "&Work", "&Memory", "&View", "&Help"]
    first = {"Ctrl+2": "Requests", "Ctrl+3": "Search memory", "Ctrl+4": "Find a page", "Ctrl+5": "Journal"}
    for keys, name in (first | {"Ctrl+,": "Sections", "Ctrl+1": "Message"}).items():
        person.control("Pages").setFocus()
        person.press(keys)
        person.until(lambda name=name: QApplication.focusWidget().accessibleName() == name, name)
    for keys, shown in {"Ctrl+/": "Ctrl+Shift+N", "F1": "Nothing broke"}.items():
        person.press(keys)
        person.sees(shown)
        person.click("Close")
        person.closes_dialog()


def test_lists_have_context_menus(person, cli):
    cli.load(task("a"), task("b"))
    cli("memory", "add", "The zebra eats hay.")
    person.open(cli.folder).context_menu("Tasks", "B", "Remove the task")
    person.sees("Removed “B”")
    person.go("Approvals")
    person.context_menu("Requests", "Plan:", "Show the goal")
    person.sees("Plan ready")
    person.go("Memory")
    person.context_menu("Memories", "zebra", "Ask about the memory")
    person.control("Remove The zebra eats hay.")
