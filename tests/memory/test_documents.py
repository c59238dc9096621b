"""Office files, PDFs, mail and scans, and the files that give no memory."""

from pathlib import Path

import pytest

from banyan_desktop.memory.importing import ocr
from banyan_desktop.settings.formats import office
from banyan_desktop.settings.formats.pdf import draw_page
from banyan_desktop.settings.paths import model_folder
from tests.support.documents import SCAN, docx, email, ods, pdf, pptx, zipped
from tests.support.harness import put


def best(cli, query):
    return cli.json("memory", "search", query, "--mode", "lexical")["hits"][0]


def import_files(cli, tmp_path, files):
    put(tmp_path / "papers", files)
    report = cli.json("memory", "import", tmp_path / "papers")
    return report, {
        str(Path(one["source"]).relative_to(tmp_path / "papers")): one["reason"] for one in report["unread"]
    }


def test_office_files_keep_their_slides_sheets_and_pages(cli, tmp_path):
    long = "Nothing much happens here. " * 30
    files = {
        "letter.docx": docx("The boiler was serviced."),
        "memo.rtf": r"{\rtf1 The gate code is 4711.}",
        "talk.pptx": pptx(("Welcome", long), ("", long), ("Costs", "Freight doubled. " * 10)),
        "brief.pptx": pptx(("Aims", "Grow."), ("Risks", "Floods."), ("Dates", "Harvest in May.")),
        "budget.ods": ods("Travel", ("Item", "Euro"), ("Ferry", "84")),
        "lease.pdf": pdf("", "The rent is due monthly.", "The deposit is refundable."),
    }
    report, unread = import_files(cli, tmp_path, files)
    assert (report["added"], unread) == (6, {})
    assert best(cli, "boiler")["content"] == "The boiler was serviced."
    assert best(cli, "gate code")["title"] == "memo"
    assert best(cli, "freight")["place"] == "Slide 3: Costs" and "## Slide 2\n" in best(cli, "freight")["content"]
    assert best(cli, "floods")["place"] == "Slide 2: Risks"
    assert best(cli, "floods harvest")["place"] == "Slide 2: Risks to Slide 3: Dates"
    assert best(cli, "ferry")["place"] == "Travel" and "| Ferry | 84 |" in best(cli, "ferry")["content"]
    assert (best(cli, "rent")["place"], best(cli, "deposit")["place"]) == ("page 2", "page 3")


def test_every_file_that_gives_nothing_is_named_with_its_reason(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MAX_XML_BYTES", 10**6)
    files = {
        "cut.docx": (docx("Text")[:200], "cannot be read"),
        "huge.docx": (docx("x" * 10**6), "more than 1 MB"),
        "empty.md": ("", "no text"),
        "photo.png": (b"\x89PNG", "get-ocr"),
        "song.mp3": (b"ID3", "does not read .mp3"),
        "settings.json": ('{"theme": "dark"}', "neither an export"),
        "manifest.json": ('{"data_files": []}', "Download the zip files"),
        "~$letter.docx": (b"lock", "lock file"),
        "logseq/bak/pages/Plan/2026.md": ("An old copy.", "backup"),
        "note.eml": ("Just some words.", "no email"),
        "scan.pdf": (pdf(SCAN), "OCR"),
    }
    put(tmp_path, {"outside/secret.md": "Not in the folder.", "papers/good.md": "Good."})
    (tmp_path / "papers/elsewhere").symlink_to(tmp_path / "outside")
    (tmp_path / "papers/secret.md").symlink_to(tmp_path / "outside/secret.md")
    (tmp_path / "papers/loop").symlink_to(tmp_path / "papers")
    given = {name: content for name, (content, _) in files.items()} | {"box.zip": zipped({"a.exe": "MZ"})}
    report, unread = import_files(cli, tmp_path, given)
    causes = {name: cause for name, (_, cause) in files.items()}
    causes |= {"box.zip/a.exe": ".exe", "elsewhere": "outside the folder", "secret.md": "outside the folder"}
    assert report["added"] == 1 and unread.keys() == causes.keys()
    assert {name: unread[name] for name, cause in causes.items() if cause not in unread[name]} == {}
    assert "song.mp3: Banyan does not read" in cli("memory", "import", tmp_path / "papers").err


@pytest.mark.parametrize("title", ["untitled", "Microsoft Word - draft3.doc", "Untitled Document 1", ""])
def test_a_pdf_gives_its_form_a_useful_title_and_the_numbers_of_its_scans(cli, tmp_path, title):
    form = pdf("Application", SCAN, "Signed", title=title, fields={"Tenant": "Okafor"})
    report, unread = import_files(cli, tmp_path, {"Flat application.pdf": form})
    assert best(cli, "okafor")["title"] == "Flat application" and "Tenant: Okafor" in best(cli, "okafor")["content"]
    assert [one["source"].rpartition("/")[2] for one in report["errors"]] == ["Flat application.pdf, page 2"]
    assert (unread, best(cli, "signed")["place"]) == ({}, "page 3")


def test_a_pdf_keeps_a_title_that_says_something(cli, tmp_path):
    import_files(cli, tmp_path, {"scan0042.pdf": pdf("The rent is due monthly.", title="Tenancy agreement")})
    assert best(cli, "rent")["title"] == "Tenancy agreement"


def test_mail_is_read_with_its_attachments_once_however_it_is_kept(cli, memory, tmp_path):
    forwarded = email("Earlier", "The valve leaks.")
    offer = email(
        "Preis für März", "From here on it costs more.", {"../offer.docx": docx("Ninety euro."), "": forwarded}
    )
    news = email("News", "<p>Shop <b>closed</b></p><script>x()</script>", {"setup.exe": b"MZ"}, "html")
    box = b"".join(
        b"From a Sat Mar 14 2026\n" + one.as_bytes().replace(b"\nFrom h", b"\n>From h") for one in (offer, news)
    )
    report, unread = import_files(cli, tmp_path, {"all.zip": zipped({"Mail/All.mbox": box})})
    assert report["added"] == 4 and [name.rpartition("/")[2] for name in unread] == ["setup.exe"]
    found = best(cli, "costs")
    assert (found["title"], found["author"], found["kind"]) == ("Preis für März", "Søren", "email")
    assert found["createdAt"] == "2026-03-14T08:30:00+00:00" and found["content"].endswith(
        "\nFrom here on it costs more."
    )
    assert best(cli, "closed")["content"].endswith("\n\nShop closed")
    assert best(cli, "ninety")["location"].endswith("/offer.docx") and best(cli, "valve")["title"] == "Earlier"

    put(tmp_path, {"one.eml": offer.as_bytes(), "Maildir/cur/1773477000.M1P2.host:2,S": news.as_bytes()})
    again = cli.json("memory", "import", tmp_path / "one.eml", tmp_path / "Maildir")
    assert (again["added"], again["skipped"], memory.count()) == (0, 4, 4)


@pytest.mark.slow
def test_scans_and_pictures_are_read_once_text_recognition_is_there(cli, tmp_path, monkeypatch):
    put(tmp_path, {"typed.pdf": pdf("The meter reads 48213 today")})
    _, size, pixels = draw_page(tmp_path / "typed.pdf", 1, 1224, []).image.partition(b" 255\n")
    grey = pixels[::3]
    scan = pdf("Cover", SCAN, picture=(1224, len(grey) // 1224, grey))
    photo = b"P5 1224 400 255\n" + grey[: 1224 * 400]
    put(tmp_path / "papers", {"scan.pdf": scan, "photo.bmp": photo, "broken.png": b"\x89PNG"})
    assert size and len(cli.json("memory", "link", tmp_path / "papers")["unread"]) == 2

    monkeypatch.setattr(ocr, "model_folder", lambda: model_folder() / "for-tests")
    cli("memory", "get-ocr")
    hits = cli.json("memory", "search", "meter 48213", "--mode", "lexical")["hits"]
    assert {(one["location"], one["place"]) for one in hits} == {("scan.pdf", "page 2"), ("photo.bmp", None)}
    (synced,) = cli.json("memory", "sync")
    assert [one["reason"] for one in synced["unread"]] == [
        "It cannot be read as a picture: it is damaged, or of another format."
    ]
