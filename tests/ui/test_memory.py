import json
import re

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractItemView, QApplication

from banyan_desktop.ui.widgets.markdown import Markdown
from tests.support.harness import FINISH, put, task
from tests.support.scripted_server import call, first_user_message

CENTS = "Amounts are stored as integer cents, never floats."


def found(cli, query):
    return [hit["content"] for hit in cli.json("memory", "search", query, "--mode", "lexical")["hits"]]


def test_a_memory_is_written_edited_compared_pinned_forgotten_and_brought_back(person, cli):
    person.open().go("Memory")
    person.sees("Nothing here yet")
    person.click("New")
    person.type("Text", CENTS)
    person.type("Tags", "money, rules")
    person.click("Save")
    person.row("Memories", CENTS)
    person.sees("Written by you", "money, rules", "1 memory,")

    person.click("Edit the memory")
    person.type("Text", CENTS.replace("cents", "pence"))
    person.click("Save")
    person.row("Memories", "pence")
    person.click("compare")
    person.sees("cents", "pence", "Struck out")
    person.click("Restore that version")
    person.row("Memories", "cents")
    person.click("Pin the memory")
    person.row("Memories", "pinned")

    person.click("Forget the memory")
    person.sees("Nothing here yet", "Forgotten: Amounts are")
    assert found(cli, "cents") == []
    person.click("Undo")
    person.row("Memories", CENTS)
    person.click("Forget the memory")
    person.sees("Nothing here yet")
    person.pick("Filters", "Forgotten")
    person.click("Bring it back")
    person.until(lambda: found(cli, "cents") == [CENTS])


def test_search_follows_typing_says_why_and_is_narrowed_by_facets(person, cli, qtmodeltester):
    cli("memory", "add", f"🌳 {CENTS}", "--namespace", "ledger")
    cli("memory", "add", "Photos are stored on the shelf.")
    cli("memory", "add", "We deploy on Tuesdays.")
    person.open().press("Ctrl+F")
    person.sees("3 memories, latest first")
    person.click("Words")
    person.type("Search memory", "stored integ")
    person.until(lambda: len(person.rows("Memories")) == 2)
    view, _ = person.row("Memories", "cents", "by words")
    assert [text for text, matched in view.entries[0].pieces if matched] == ["stored", "integer"]
    person.sees("WHY IT MATCHED", "stored, integer")
    person.pick("Filters", "General")
    person.until(lambda: len(person.rows("Memories")) == 1)
    person.row("Memories", "Photos")
    person.type("Search memory", "can't \"cents* (")
    person.sees("Nothing found")
    person.click("Clear the filters")
    person.row("Memories", "cents")
    for view in person.showing(QAbstractItemView):
        qtmodeltester.check(view.model())


def test_the_list_loads_as_it_is_scrolled(person, cli, tmp_path):
    put(tmp_path, {"rows.jsonl": "".join(json.dumps({"content": f"Row {n}"}) + "\n" for n in range(180))})
    cli("memory", "import", tmp_path / "rows.jsonl")
    person.open().go("Memory")
    view, _ = person.row("Memories", "Row")
    assert len(view.entries) == 50
    person.until(lambda: view.scrollToBottom() or len(view.entries) == 180)


def test_dropped_files_are_imported_and_an_unreadable_one_is_named(person, cli, tmp_path):
    notes = {
        "Rounding.md": "# Rounding\nRound half to even. See [[Cents]].",
        "Cents.md": CENTS,
        "bad.pdf": b"%PDF junk",
    }
    put(tmp_path / "notes", notes)
    person.open().go("Memory")
    person.drop(tmp_path / "notes")
    person.sees("2 added", "Could not read bad.pdf")
    person.pick("Memories", "Round half", "notes › Rounding.md")
    person.pick("Related memories", "Cents", "links to")
    person.row("Related memories", "Rounding", "linked from")
    person.menu("Import files")
    person.choose_file(tmp_path / "notes" / "Cents.md")
    person.sees("1 already there")

    person.menu("Export memory as JSON Lines")
    person.choose_file(tmp_path / "out")
    person.sees("Exported 2 memories")
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2


def test_a_linked_folder_and_other_processes_show_without_a_click(person, cli, tmp_path):
    put(tmp_path / "vault", {"one.md": "The first note."})
    person.open().go("Memory")
    person.click("Link a folder")
    person.choose_file(tmp_path / "vault")
    person.click("Link")
    person.row("Memories", "The first note.")
    (tmp_path / "vault" / "one.md").unlink()
    put(tmp_path / "vault", {"two.md": "The second note."})
    person.row("Memories", "The second note.")
    person.stops_seeing("The first note.")
    with cli.process("memory", "add", "From a terminal") as other:
        person.row("Memories", "From a terminal")
        other.communicate()

    person.go("Settings", "Memory")
    person.click("Unlink…")
    person.click("Also forget what came from it")
    person.click("Unlink")
    person.until(lambda: found(cli, "second") == [])
    person.go("Settings", "Clients")
    person.sees("mcpServers")
    person.click("Copy the configuration")
    assert json.loads(QApplication.clipboard().text())["mcpServers"]["banyan"]["args"][-1] == "mcp"


def test_a_task_shows_the_memories_it_was_given(person, cli):
    cli("memory", "add", "Do work. Work is done with integer cents.")
    cli.script("work", FINISH)
    cli.load(task("work"))
    person.open(cli.folder).click("Approve")
    person.pick("Tasks", "Work", "no changes")
    assert "integer cents" in first_user_message(cli.requests("work")[0])
    person.pick("Memory used", "integer cents")
    person.sees("WHERE IT CAME FROM", "integer cents")


def test_markdown_hides_nothing_and_loads_nothing(qtbot, tmp_path):
    text = (
        f"**Bold** <!-- kept --> List<int> stays ![pic](file://{tmp_path}/x.png) <img src='{tmp_path}/x.png'>\n\n[a]: b"
    )
    shown = Markdown(text)
    qtbot.addWidget(shown)
    plain = shown.toPlainText()
    assert plain.startswith("Bold <!-- kept --> List<int> stays") and "<img src=" in plain and "[a]: b" in plain
    assert "<img" not in shown.toHtml()
    assert not shown.loadResource(QTextDocument.ResourceType.ImageResource.value, QUrl.fromLocalFile(__file__))


def test_a_folder_can_be_imported_for_you_alone_and_its_links_followed(person, cli, tmp_path):
    notes = {"Trip.md": "# Trip\n- [ ] Pack the [[Papers|passport]]", "Papers.md": "It is in the blue drawer."}
    put(tmp_path / "notes", notes)
    person.open(cli.folder).go("Memory")
    person.menu("Import a folder")
    person.choose_file(tmp_path / "notes")
    person.select("Who may read its notes", "Only you")
    person.sees("sent to its model")
    person.click("Import")
    person.pick("Memories", "Trip")
    person.sees("☐ Pack the passport")
    (text,) = [one for one in person.showing(Markdown) if "passport" in one.toPlainText()]
    text.anchorClicked.emit(QUrl(re.search(r'href="(.*?)"', text.toHtml())[1]))
    person.until(lambda: "blue drawer" in person.control("The note").toPlainText())
    assert "drawer" not in cli.act(call("recall", query="blue drawer"), FINISH)[0]


def test_imported_notes_are_browsed_and_searched_by_folder(person, cli, tmp_path):
    notes = {
        "trips/2025/Rome.md": "## Packing\n- [ ] The [[Papers|passport]] and x[y[0]]",
        "trips/Ideas.md": "A passport for Oslo",
    }
    put(
        tmp_path / "notes",
        notes | {"trips2/Other.md": "Another passport", "Papers.md": "The passport is in the drawer."},
    )
    cli("memory", "import", tmp_path / "notes")
    person.open(cli.folder).go("Memory")
    person.row("Memories", "Packing The passport and x[y[0]]")
    person.pick("Filters", "notes, 4")
    person.pick("Filters", "trips, 2")
    person.sees("2 memories, latest first")
    person.pick("Filters", "2025, 1")
    person.sees("1 memory, latest first")
    person.type("Search memory", "passport")
    person.row("Memories", "Rome", "by words")
    person.counts("Memories", 1)
    person.pick("Filters", "trips")
    person.row("Memories", "Oslo")
    person.counts("Memories", 2)


def test_an_import_for_fewer_readers_names_the_copies_that_others_can_still_read(person, cli, tmp_path):
    put(tmp_path / "notes", {"Pay.md": "The salary is private."})
    cli("memory", "import", tmp_path / "notes", "--namespace", ".")
    person.open(cli.folder).go("Memory")
    person.menu("Import a folder")
    person.choose_file(tmp_path / "notes")
    person.select("Who may read its notes", "Only you")
    person.click("Import")
    person.until(lambda: any("still in my project" in one for one in person.notices))
