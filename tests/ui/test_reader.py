"""Reading whole notes, and asking them."""

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtTest import QTest

from banyan_desktop.ui.memory.reader.parts import split_note
from tests.support.documents import pdf
from tests.support.harness import Hold, put
from tests.support.scripted_server import say

pytestmark = pytest.mark.slow

FILLER = "".join(f"Paragraph {number} says little.\n\n" for number in range(4000))
RICH = """# Garden
> [!warning] Frost
> Cover the **beans**.

- [x] Dig
- [ ] Sow[^when]

| Bed | Crop |
|---|---|
| 1 | [[Beans\\|runners]] |

It costs $5 and $10, or $\\frac{a}{b}$. <b>bold</b>

![[map.png|40]] ![far](../outside.png) ![web](http://127.0.0.1:9/a.png) ![[link.png]] ![file](file:///outside.png)

[^when]: After the last frost.
"""


@pytest.fixture
def opened_addresses(monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    return opened


def open_hit(person, query, *row):
    person.type("Search memory", query)
    person.pick("Memories", *row)
    person.sees("WHY IT MATCHED")
    person.click("Open in the reader")


def in_view(text):
    first, last = (text.cursorForPosition(QPoint(0, y)).position() for y in (0, text.viewport().height()))
    return text.toPlainText()[first:last]


def click_link(text, label):
    cursor = text.document().find(label)
    cursor.setPosition(cursor.position() - 1)
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=text.cursorRect(cursor).center())


def test_a_hit_opens_its_long_note_at_the_passage_and_links_lead_on_and_back(person, cli, tmp_path, opened_addresses):
    notes = {
        "Diary.md": f"{FILLER}## Spring\n\nThe **heron** came to [[Pond#Depth|the water]].\n\n{FILLER}The end.",
        "Pond.md": f"{FILLER}## Depth\n\nTwo metres. See [[Diary]].",
        "old/Pond.md": "A namesake.",
    }
    put(tmp_path / "vault", notes)
    cli("memory", "import", tmp_path / "vault")
    person.open().go("Memory")
    open_hit(person, "heron", "The heron came to the water.")
    text = person.control("The note")
    person.until(lambda: "The heron came" in in_view(text), "the passage")
    assert [mark.cursor.selectedText() for mark in text.extraSelections()] == ["heron"]
    assert len(text.toPlainText()) < len(FILLER) and text.viewport().width() > 560

    click_link(text, "the water")
    person.until(lambda: "Two metres." in text.toPlainText(), "the heading")
    person.row("Backlinks", "Diary")
    person.click("Open original")
    person.click("Show in folder")
    assert opened_addresses == [QUrl.fromLocalFile(str(tmp_path / name)) for name in ("vault/Pond.md", "vault")]
    person.click("Back")
    person.until(lambda: "The heron came" in in_view(text), "the place that was left")
    bar = text.verticalScrollBar()
    person.until(lambda: bar.setValue(bar.maximum()) or text.toPlainText().rstrip().endswith("The end."), "the end")
    person.until(lambda: bar.setValue(0) or "Paragraph 0 says" in in_view(text), "the start")
    assert text.toPlainText().count("says little.") == 8000
    person.click("Forward")
    person.sees("Two metres.")
    person.click("Close the note")
    person.row("Memories", "heron")


def test_a_note_shows_its_formatting_and_only_its_own_images(person, cli, tmp_path):
    put(tmp_path / "vault", {"notes/Garden.md": RICH, "files/keep": ""})
    for name in ("vault/files/map.png", "outside.png"):
        image = QImage(80, 60, QImage.Format.Format_RGB32)
        image.fill(0)
        image.save(str(tmp_path / name))
    (tmp_path / "vault/link.png").symlink_to(tmp_path / "outside.png")
    put(tmp_path / "vault", {"notes/Garden.md": RICH.replace("../outside", "../../outside")})
    cli("memory", "import", tmp_path / "vault")
    person.open().go("Memory")
    open_hit(person, "garden", "Frost Cover the beans.")
    text = person.control("The note")
    person.sees("☑ Dig", "☐ Sow", "runners", "It costs $5 and $10", "<b>bold</b>", "when. After the last", "on the web")
    assert "[!warning]" not in text.toPlainText() and "|" not in text.toPlainText()
    # The formula and the map.
    assert text.toHtml().count("<img") == text.toHtml().count('<img src="picture:') == 2
    click_link(text, "runners")
    person.sees("No memory is called “Beans”.")


def test_an_answer_opens_its_pdf_at_the_page_and_follows_a_forgetting(person, cli, tmp_path):
    put(tmp_path, {"lease.pdf": pdf("Rent is monthly.", "The deposit returns in 30 days.", "Signed.")})
    cli("memory", "import", tmp_path / "lease.pdf")
    cli.server.script("my deposit", hold := Hold(say("In 30 days [1].")))
    person.open().go("Memory")
    person.type("Search memory", "When is my deposit back?")
    person.click("Ask")
    person.row("Best matches", "lease.pdf · page 2")
    hold.release.set()
    person.sees("In 30 days [1].")
    person.stops_seeing("Today 0 tokens")
    person.pick("Sources", "lease.pdf · page 2")
    person.control("Page 2 of 3")
    person.click("Next page")
    person.control("Page 3 of 3")
    person.press("Ctrl+F")
    assert person.control("Find in the note").hasFocus()
    person.enter("Find in the note", "rent IS")
    person.control("Page 1 of 3")
    person.enter("Find in the note", "signed")
    person.control("Page 3 of 3")
    person.click("Text")
    person.sees("Page 3\nSigned.")
    cli("memory", "forget", cli.json("memory", "search", "deposit")["hits"][0]["memoryId"])
    person.sees("That note is no longer in the memory.")


def test_the_files_that_gave_no_memory_are_listed(person, tmp_path):
    put(tmp_path / "papers", {"a.md": "Text", "song.mp3": "ID3", "photo.png": "PNG"})
    person.open().go("Memory")
    person.drop(tmp_path / "papers")
    person.sees("2 files or parts could not be read")
    person.click("What was not read")
    person.row("Files that were not read", "song.mp3", "does not read .mp3")
    person.select("Reason", "Banyan does not read .mp3")
    person.counts("Files that were not read", 1)
    person.control("Get text recognition")


def test_a_linked_folder_lists_its_unread_files_again_later(person, cli, tmp_path):
    put(tmp_path / "papers", {"a.md": "Text", "one/song.mp3": "ID3", "two/song.mp3": "ID3", "b.md": ""})
    cli("memory", "link", tmp_path / "papers")
    person.open().go("Settings", "Memory")
    person.click("Check…")
    person.row("Files that were not read", "two/song.mp3", "does not read .mp3")
    person.row("Files that were not read", "b.md")


@pytest.mark.parametrize(
    ("note", "lead"), [("```py\n" + "x = 1\n\n" * 2500, "```py\n"), ("a | b\n-|-\n" + "1 | 2\n" * 2500, "a | b\n-|-\n")]
)
def test_a_block_that_is_cut_goes_on_in_the_next_part(note, lead):
    parts = split_note(note)
    assert [part.lead for part in parts] == ["", lead] and "".join(note[one.start : one.stop] for one in parts) == note
