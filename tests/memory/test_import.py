"""Each reader, as files are really saved."""

import threading
from datetime import UTC, datetime

import pytest

from banyan_desktop.memory.importing import importer, sources
from banyan_desktop.memory.importing.report import ImportReport
from banyan_desktop.memory.records import RelatedMemory
from tests.support.documents import pdf, zipped


@pytest.fixture
def imported(memory, write):
    """Imports one clean file, and gives its memories in order."""

    def run(name, content):
        before = {known.id for known in memory.browse()}
        assert memory.files.import_paths([write(name, content)]).errors == ()
        return sorted((new for new in memory.browse()[::-1] if new.id not in before), key=lambda new: new.created_at)

    return run


def chatgpt(name, *turns, **fields):
    """Each turn is (id, parent, role, text)."""
    mapping = {"root": {"parent": None, "message": None}}
    for key, parent, role, text in turns:
        mapping[key] = {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}}}
    return {"id": name, "title": None, "mapping": mapping, **fields}


def contents(memory):
    return sorted(listed.content for listed in memory.browse(limit=5000))


def test_front_matter_keeps_what_was_typed(imported):
    front = "---\ntitle: 2025-03-01\ntags: [no, 1.10]\ndate: 2025-03-02\nauthor: Ada\nmood: fine\n---\n"
    (note,) = imported("day.md", front + "Walked. #outdoors, route #12")
    assert (note.title, note.tags, note.author) == ("2025-03-01", ("no", "1.10", "outdoors"), "Ada")
    assert (note.content, note.metadata["mood"]) == ("Walked. #outdoors, route #12", "fine")
    assert note.created_at == datetime(2025, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize("front", ["title: a: b: [", "a: &x [1]\nb: *x", "a: " + "[" * 5000, "date: 01/02/2024"])
def test_bad_front_matter_is_reported_and_the_body_kept(memory, write, front):
    report = memory.files.import_paths([write("bad.md", f"---\n{front}\n---\nThe body.")])
    assert report.added == 1 and report.errors[0].source.endswith("bad.md")
    assert contents(memory)[0].endswith("The body.")


def test_a_vault_links_its_notes(memory, write):
    text = "See [[Soil#Clay|the soil]], ![[beds/Compost]] and [it](Old%20Shed.md).\n`[[Code]]`\n```\n[[Code]] #no\n```"
    vault = write("vault/Garden.md", text).parent
    write("vault/beds/Compost.md", "# Heap\nTurn it monthly.")
    write("vault/Earth.md", "---\naliases: [Soil]\n---\nHeavy and wet.")
    write("vault/Code.md", "Unrelated.")
    write("vault/.obsidian/app.json", "{}")
    write("vault/.trash/Old.md", "Deleted.")
    write("vault/photo.png", b"\x89PNG")
    report = memory.files.import_paths([vault])
    assert (report.added, report.ignored, report.errors, len(report.unread)) == (4, 1, (), 1)
    notes = {note.location: note for note in memory.browse()}
    garden = notes["Garden.md"]
    assert (garden.links, garden.tags, garden.source) == (("Soil", "beds/Compost", "Old Shed"), (), str(vault))
    linked = {one.memory.title for one in memory.related(garden.id) if one.relation == "links to"}
    assert linked == {"Earth", "Heap"}
    assert memory.related(notes["Earth.md"].id)[0] == RelatedMemory(garden, "linked from")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("src\n├── a\n│   └── b", "utf-8"),
        ("£5", "utf-8"),
        ("x²+y³ ≤ ∞", "utf-8"),
        ("\x1b[31mfailed\x1b[0m", "utf-8"),
        ("Café notes\nSecond line", "utf-8-sig"),
        ("Café notes\nSecond line", "utf-16"),
        ("Lunch at the café with Renée cost £5 – it’s a “bargain”.", "cp1252"),
        *(
            (text, "cp1252")
            for text in (
                "Déjeuner à midi",
                "Café",
                "Perché è così",
                "Price: £5",
                "naïve résumé",
                "¿Qué tal?",
                "à demain",
            )
        ),
        ("请先清理缓存目录，然后重新启动服务器。", "gb18030"),
        ("会議は金曜日です", "cp932"),
        ("Обед в полдень", "cp1251"),
        ("Καλημέρα κόσμε", "cp1253"),
        ("Zażółć gęślą jaźń, proszę", "cp1250"),
    ],
)
def test_text_is_read_as_it_was_saved(imported, text, encoding):
    (note,) = imported("Note.TXT", text.replace("\n", "\r\n").encode(encoding))
    assert (note.content, note.title) == (text, "Note")


@pytest.mark.parametrize(
    ("text", "encoding", "variable", "language"),
    [
        ("Обед", "cp1251", "LANG", "ru_RU.UTF-8"),
        ("Spotkanie w środę", "cp1250", "LANGUAGE", "en_GB:pl"),
        ("Γειά", "cp1253", "LC_ALL", "el_GR"),
    ],
)
def test_the_code_page_of_the_users_language_is_read(imported, monkeypatch, text, encoding, variable, language):
    monkeypatch.setenv(variable, language)
    assert imported("note.txt", text.encode(encoding))[0].content == text


def test_html_gives_what_a_reader_sees(imported):
    head = "<title>Tea &amp; cake</title><style>p {}</style><script>track()</script><nav>Home</nav>"
    (page,) = imported("page.html", f"{head}<h2>Menu</h2><p>Green\n  <b>tea</b><ul><li>Scones<li>Jam</ul>")
    assert (page.title, page.content) == ("Tea & cake", "## Menu\n\nGreen tea\n\n- Scones\n- Jam")


def test_html_that_breaks_off_keeps_what_came_before(imported):
    (page,) = imported("cut.html", "<p>Fish &amp; chips " + "<a " * 300_000)
    assert page.content == "Fish & chips"


def test_a_pdf_gives_its_text(imported):
    (document,) = imported("lease.pdf", pdf("The lease ends in May"))
    assert (document.content, document.title, document.kind) == ("The lease ends in May", "lease", "document")


@pytest.mark.parametrize(
    "table",
    [
        'content,tags,created_at\n"Tea, green",drink,2025-03-01\nJam,,2025-03-02\n',
        "My notes;;\r\n\r\nContent;Tags;Created At\r\nTea, green;drink;1 March 2025\r\n;;\r\nJam;;2025/03/02\r\n",
        "\ufeffsep=\t\ntext\ttags\tcreated_at\nTea, green\tdrink\t1740787200\nJam\t\t1740873600000",
    ],
)
def test_csv_as_spreadsheets_save_it(imported, table):
    rows = [(row.content, row.tags, row.created_at.day) for row in imported("notes.csv", table)]
    assert rows == [("Tea, green", ("drink",), 1), ("Jam", (), 2)]


@pytest.mark.parametrize("dates", ["14/03/2025 02/04/2025", "3/14/2025 4/2/2025", "14.03.2025 02.04.2025"])
def test_one_date_shows_how_to_read_the_others(imported, dates):
    rows = imported("notes.csv", "content,created_at\n" + "".join(f"x,{date}\n" for date in dates.split()))
    assert [str(row.created_at.date()) for row in rows] == ["2025-03-14", "2025-04-02"]


@pytest.mark.parametrize("table", ["{}", "Who,,Where\n{}", "```csv\n{}```\n", "{}\0"])
def test_a_table_with_no_text_column_keeps_every_cell(imported, table):
    (row,) = imported("people.csv", table.format("Name,Phone,Town\nAda,0123,Leeds\n"))
    assert row.content == "Name: Ada\nPhone: 0123\nTown: Leeds"


def test_rows_may_come_as_one_json_list(imported):
    assert len(imported("rows.jsonl", '[\n{"content": "a"},\n{"content": "b"}\n]')) == 2


def test_json_lines_keep_their_fields(imported):
    row = {"content": "Hi", "namespace": "n", "author": "Ada", "thread": "t", "metadata": {"id": [1]}}
    one, again = imported("rows.jsonl", [row | {"created_at": "2024-05-01T12:00:00+02:00"}] * 2)
    assert {name: getattr(one, name) for name in row} == row
    assert one.created_at == again.created_at == datetime(2024, 5, 1, 10, tzinfo=UTC)


def test_a_bad_row_is_named_and_the_others_import(memory, write):
    lines = ['{"content": "good"},', "{oops", "[]", '{"content": 5}', '{"content": "x", "created_at": "01/02/2024"}']
    report = memory.files.import_paths([write("rows.jsonl", "\n".join([*lines, "[" * 100_000, '{"content": "fine"}']))])
    assert contents(memory) == ["fine", "good"]
    assert [problem.source.rpartition(", ")[2] for problem in report.errors] == [f"line {n}" for n in range(2, 7)]
    assert "could be 02 January or 01 February" in report.errors[3].message


def test_a_chatgpt_export_in_parts_follows_the_active_branch(memory, write):
    turns = [("s", "root", "system", "rules"), ("q", "s", "user", "Capital of Peru?"), ("a", "q", "assistant", "Lima")]
    first = chatgpt("one", *turns, ("b", "q", "assistant", "Cusco"), current_node="a")
    second = chatgpt("two", ("q", "root", "user", "Hello"), title="Greeting", create_time=1714557600.5)
    files = {"conversations-000.json": [first, {"mapping": 7}], "conversations-001.json": [second]}
    others = {"user.json": {"email": "a@example.com"}, "chat.html": "<p>Lima</p>"}
    report = memory.files.import_paths([write("export.zip", zipped(files | others))])
    assert (report.added, report.ignored, contents(memory)) == (3, 2, ["Capital of Peru?", "Hello", "Lima"])
    assert [problem.source.rpartition("/")[2] for problem in report.errors] == [
        "conversations-000.json, conversation 2"
    ]
    hello = memory.search("hello").hits[0].memory
    assert (hello.title, hello.author, hello.kind, hello.created_at.year) == ("Greeting", "user", "chat", 2024)

    longer = chatgpt("one", *turns, ("c", "a", "user", "Thanks"), current_node="c")
    later = write("later/conversations.json", [longer, second]).parent
    assert memory.files.import_paths([later]) == ImportReport(added=1, skipped=3)


def test_a_claude_export_is_known_by_its_shape(imported):
    asked = {"uuid": "1", "sender": "human", "text": "Sum this", "attachments": [{"extracted_content": "1, 2"}]}
    blocks = [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "Three"}]
    answered = {"uuid": "2", "sender": "assistant", "content": blocks, "created_at": "2024-05-01T10:01:00Z"}
    chat = {"uuid": "c", "name": "", "created_at": "2024-05-01T10:00:00Z", "chat_messages": [asked, answered]}
    turns = imported("conversations.json", [chat, {"uuid": "empty", "chat_messages": []}])
    assert [(turn.author, turn.content, turn.thread) for turn in turns] == [
        ("user", "Sum this\n\n1, 2", "claude/c"),
        ("Claude", "Three", "claude/c"),
    ]


def test_importing_again_adds_no_duplicates(memory, write, tmp_path):
    files = {"a.md": "Note", "b.txt": "Text", "c.html": "<p>Page", "d.pdf": pdf("Paper"), "e.csv": "content\nRow"}
    for name, content in (files | {"f.jsonl": [{"content": "Line"}], "g.zip": zipped({"h.md": "Packed"})}).items():
        write(f"all/{name}", content)
    assert memory.files.import_paths([tmp_path / "all"]) == ImportReport(added=7)
    assert memory.files.import_paths([tmp_path / "all", tmp_path / "all/a.md"]) == ImportReport(skipped=8)
    assert memory.files.import_paths([write("all/a.md", "Changed")]) == ImportReport(updated=1)
    assert memory.files.import_paths([(tmp_path / "all").rename(tmp_path / "moved")]) == ImportReport(skipped=7)


def test_importing_again_leaves_edits_and_forgetting_alone(memory, write):
    path = write("rows.jsonl", [{"content": "one"}, {"content": "two"}])
    memory.files.import_paths([path])
    two, one = memory.browse()
    memory.edit(one.id, content="one, corrected")
    memory.forget(two.id)
    assert memory.files.import_paths([path]) == ImportReport(skipped=2)
    assert contents(memory) == ["one, corrected"]


def test_unreadable_files_are_named_and_the_rest_import(memory, write, tmp_path):
    bad = {
        "binary.txt": (bytes(range(256)) * 8, "not a text file"),
        "broken.pdf": (b"%PDF-1.4 and no more", "cannot be read as a PDF"),
        "cut.json": ('[{"mapping": ', "not valid JSON"),
        "cut.zip": (zipped({"a.md": "text"})[:40], "zip archive"),
        "quote.csv": ('content\n"never closed\nnext', "quotation mark"),
        "scan.pdf": (pdf(""), "OCR"),
    }
    for name, (content, _) in bad.items():
        write(f"mixed/{name}", content)
    write("mixed/empty.md", "")
    (write("mixed/good.md", "Good").parent / "dangling.md").symlink_to("nowhere")
    report = memory.files.import_paths([tmp_path / "mixed"])
    messages = {problem.source.rpartition("/")[2]: problem.message for problem in report.errors}
    assert contents(memory) == ["Good"] and messages.keys() == {*bad, "dangling.md"}
    assert [name for name, (_, cause) in bad.items() if cause not in messages[name]] == []


def test_size_and_archive_limits(memory, write, monkeypatch):
    def refusal(name, content):
        (problem,) = memory.files.import_paths([write(name, content)]).errors
        return problem.message

    assert "larger than 20 MB" in refusal("large.txt", b"x" * (20 * sources.MB + 1))
    assert "at most 5,000,000 characters" in refusal("long.txt", b"x" * (5 * sources.MB + 1))
    assert "200 times its size" in refusal("dense.zip", zipped({"a.txt": "x" * 11 * sources.MB}))
    assert "at most 2 deep" in refusal("deep.zip", zipped({"b.zip": zipped({"c.zip": zipped({"a.md": "x"})})}))
    monkeypatch.setattr(sources, "MAX_UNPACKED", sources.MB)
    assert "more than 1 MB" in refusal("wide.zip", zipped({"a.txt": "x" * 2 * sources.MB}))
    monkeypatch.setattr(sources, "MAX_FILES", 1)
    assert "more than 1 files" in refusal("many.zip", zipped({"a.md": "x", "b.md": "y"}))
    assert memory.count() == 0


def test_a_cancelled_import_keeps_its_part_and_can_be_finished(memory, write, monkeypatch):
    monkeypatch.setattr(importer, "BATCH_ITEMS", 200)
    path = write("many.jsonl", [{"content": f"row {number}"} for number in range(600)])
    cancel, seen = threading.Event(), []

    def progress(at):
        seen.append(at)
        if memory.count():
            cancel.set()

    stopped = memory.files.import_paths([path], progress=progress, cancel=cancel)
    assert stopped.cancelled and 0 < stopped.added == memory.count() < 600
    assert 0 < seen[-1].done < seen[-1].total
    assert memory.files.import_paths([path]) == ImportReport(added=600 - stopped.added, skipped=stopped.added)


def test_a_column_of_occasional_remarks_is_not_taken_for_the_rows_text(imported):
    rows = imported("bank.csv", "Payee,Amount,Note\nBaker,4,\nClinic,80,dentist\nGrocer,12,\n")
    assert {row.content for row in rows} == {
        *("Payee: Baker\nAmount: 4", "Payee: Clinic\nAmount: 80\nNote: dentist", "Payee: Grocer\nAmount: 12")
    }


@pytest.mark.parametrize("time", ["202401151230", "20240115123000", "1705321800000"])
def test_a_time_without_separators_is_not_taken_for_milliseconds(imported, time):
    assert imported("a.csv", f"content,created_at\nx,{time}")[0].created_at == datetime(2024, 1, 15, 12, 30, tzinfo=UTC)


def test_two_notes_with_one_title_and_time_are_both_kept(imported):
    note = "<note><title>Untitled</title><content>{}</content><created>20250314T090000Z</created></note>"
    notes = imported("a.enex", f"<en-export>{note.format('Tea')}{note.format('Jam')}</en-export>")
    assert sorted(one.content for one in notes) == ["Jam", "Tea"]


@pytest.mark.parametrize(
    ("name", "table", "last"),
    [
        ("a.csv", "Name,Team\nAnn,Design\nCy,Content\n", "Name: Cy\nTeam: Content"),
        ("a.csv", "Team,Lead\nContent,\nOps,Cy\n", "Team: Ops\nLead: Cy"),
        ("a.csv", "Name,Team,Note\nCy,Content\nDi,Ops,z\n", "Name: Cy\nTeam: Content"),
        ("a.csv", "Name,Q1,Team,\nAnn,3,Design,\nCy,4,Content,\n", "Name: Cy\nQ1: 4\nTeam: Content"),
        ("a.csv", "Name,Q1,Team\nAnn,3,Design\nCy,4,Content\n", "Name: Cy\nQ1: 4\nTeam: Content"),
        (
            "a.csv",
            "Name,Address 1,Team\nAnn,Hill,Design\nCy,Dale,Content\n",
            "Name: Cy\nAddress 1: Dale\nTeam: Content",
        ),
        ("a.csv", "Name,City,\nBob,Rome,moved\nAnn,Paris,moved 2021\n", "Name: Bob\nCity: Rome\nmoved"),
        ("a.csv", "Name,City,\nAnn,Paris,moved\nBob,Rome,\n", "Name: Bob\nCity: Rome"),
        ("a.csv", "Person,Contact,\nName,Phone,Email\nAnn,1,a\nBob,2,b\n", "Name: Bob\nPhone: 2\nEmail: b"),
        ("a.csv", "Exported,2025-03-01\ncontent,tags\nTea,home\nJam,home\n", "Jam"),
        ("a.tsv", 'content\tkind\nTea\tnote\n"Said:\n""Yes"" and left"\tnote\n', 'Said:\n"Yes" and left'),
        ("a.tsv", 'Song\tYear\nLow\t1977\n"Heroes" (single)\t1977\n', 'Song: "Heroes" (single)\nYear: 1977'),
    ],
)
def test_no_row_is_lost_to_a_wrong_guess_at_the_header_or_the_quoting(imported, name, table, last):
    rows = [row.content for row in imported(name, table)]
    assert len(rows) == 2 and last in rows


def test_a_row_is_found_by_its_other_cells(imported, memory):
    imported("people.csv", "Name,Note\nZebediah,Met at the fair\n")
    assert memory.search("Zebediah", mode="lexical").hits[0].memory.content == "Met at the fair"


def test_a_message_that_a_mailbox_holds_twice_is_one_memory(imported):
    message = (
        "From a@example.com Fri Mar 14 09:00:00 2025\nFrom: a@example.com\nMessage-ID: <1@example.com>\n\nHello\n\n"
    )
    assert len(imported("a.mbox", message * 2)) == 1
