import json
import sys

from PySide6.QtCore import QUrl

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Filters
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.ui.widgets.controls import Area
from tests.memory.test_copies import copies
from tests.support.harness import files_holding, put, repository, sql, write
from tests.support.scripted_server import say

CENTS = "Amounts are stored as integer cents, never floats."


def text_of(cli, path):
    return cli.json("wiki", "show", path)["content"]


def test_pages_are_written_linked_moved_and_a_concurrent_edit_is_a_conflict(person, cli):
    person.open().go("Wiki")
    person.sees("No pages yet")
    person.menu("New page")
    person.enter("Name", "Ledger/Money")
    person.type("Page text", "# Money\n\nAmounts are **cents**. See [[Rounding]].")
    person.until(lambda: "Amounts are cents. See Rounding." in person.control("Preview").toPlainText())
    person.click("Save")
    person.sees("Rounding (new)", "WHO CAN READ IT", "You, agents of every project")
    person.control("Page").anchorClicked.emit(QUrl("wiki:Rounding"))
    person.click("Create")
    person.type("Page text", "Half to even.")
    person.pick("Wiki pages", "Money")
    person.sees("Amounts are cents")
    person.pick("Wiki pages", "Rounding")
    person.until(lambda: person.control("Page text").toPlainText() == "Half to even.")

    cli("wiki", "write", "Rounding", "Half up.", "--force")
    person.sees("changed while you were editing")
    person.click("Save")
    person.sees("changed meanwhile", "up", "to even")
    assert text_of(cli, "Rounding") == "Half up."
    person.click("Save mine over it")
    person.row("Backlinks", "Money")
    person.menu("Move or rename the page")
    person.enter("New name", "Ledger/Halves")
    person.sees("Links were rewritten on 1 page", "Ledger › Halves", "Half to even.")
    assert "[[Halves]]" in text_of(cli, "Ledger/Money")
    person.menu("Delete the page")
    person.click("Undo")
    person.row("Wiki pages", "Halves")


def test_a_memory_shows_its_readers_becomes_a_page_and_is_purged(person, cli, home):
    note = cli.json("memory", "add", CENTS)["memoryId"]
    person.open().go("Memory")
    person.sees("Written by hand", "in use", "You, agents of every project, any new outside client")
    person.menu("Add the memory to a wiki page")
    person.type("Page", "Money")
    person.click("Add")
    person.row("Sources", "Amounts")
    cli("memory", "update", note, "Amounts are qzxpence.")
    person.row("Wiki pages", "Money", "changed")
    person.sees("was made from has changed")
    person.click("It still holds")
    person.stops_seeing("was made from has changed")
    person.pick("Sources", "qzxpence")
    person.sees("WHERE IT CAME FROM", "qzxpence")
    person.menu("Erase the memory for good")
    person.sees("cannot reach your own files")
    person.click("Purge")
    person.click("Show the receipt")
    assert files_holding(home, "zxpence") == []
    person.row("Audit log", "You purged a memory")
    person.click("Verify the log")
    person.sees("is intact", "Purged 1 memory in 2 versions")
    sql(home, "DELETE FROM memory_provenance", "DELETE FROM audit WHERE sequence = 1")
    person.click("Check provenance")
    person.click("Mend and go on")
    person.sees("All are mended")
    person.click("Verify the log")
    person.sees("Record 1 is missing")


def test_a_client_is_let_in_from_approvals_and_access_is_changed_and_tried_in_settings(person, cli, tmp_path):
    cli("memory", "add", CENTS, "--namespace", "ledger")
    put(tmp_path, {"notes/open/a.md": "Open", "notes/b.md": "Closed"})
    cli("memory", "link", tmp_path / "notes")
    cli("memory", "share", "Editor", tmp_path / "notes")
    editor = Banyan().memory.as_caller(Caller.client("Editor"))
    assert editor.search("cents", Filters(namespaces=("ledger",))).hits == ()
    person.open().go("Approvals")
    person.sees("May the client Editor read ledger?", "It could read 1 memory")
    person.click("Allow for a day")
    person.until(lambda: editor.count() == 3)
    editor.close()

    person.go("Settings", "Memory")
    person.click("Limit…")
    person.enter("Only this folder inside it", "open")
    person.closes_dialog()
    person.go("Settings", "Access")
    person.sees("The client Editor may read ledger until", "narrowed")
    person.click("Revoke: The client Editor may read and write General")
    person.click("New pool…")
    person.enter("Name", "crew")
    person.click("Add a member…")
    person.click("Allow")
    person.sees("The client Editor may read and write Pool: crew")
    person.click("Try a decision…")
    person.click("Would it be let in?")
    person.sees("Denied. No grant to the client Editor covers General.")
    person.click("Close")
    person.click("Serve anyway")
    person.select("Check claims against their sources", "Withhold")
    person.until(
        lambda: editor.models.settings().grounding == "required" and not cli.json("access", "list")["withheld"]
    )


def test_imports_are_shared_from_a_request_from_a_memory_and_from_settings(person, cli, tmp_path):
    put(tmp_path, {"diary.md": "Dear diary", "handbook/rules.md": CENTS, "recipes.md": "Scones"})
    cli("memory", "import", tmp_path / "diary.md", tmp_path / "handbook")
    editor = Banyan().memory.as_caller(Caller.client("Editor"))

    def gets(*texts):
        person.until(lambda: {one.content for one in editor.browse()} == set(texts))

    gets()
    person.open().go("Approvals")
    person.sees("May the client Editor read what you imported?", "only you and the assistant")
    person.click("Share the ticked")
    person.sees("Tick what to share")
    person.click("2. handbook")
    person.click("Share the ticked")
    gets(CENTS)

    person.go("Memory")
    person.pick("Memories", "Dear diary")
    person.sees("You, the assistant. It is in your library.")
    person.click("Share its import…")
    person.type("With", "Editor")
    person.click("Share")
    gets(CENTS, "Dear diary")

    person.go("Settings", "Access")
    person.sees("1 memory, shared with the client Editor")
    person.click(f"Revoke: The client Editor may read the import {tmp_path / 'diary.md'}")
    gets(CENTS)
    person.menu("Import files")
    person.choose_file(tmp_path / "recipes.md")
    person.sees("Only you and the assistant read your library")
    person.click("Share…")
    person.type("With", "All agents and clients")
    person.click("Share")
    gets(CENTS, "Scones")
    editor.close()


def test_a_linked_note_is_changed_in_its_file_and_only_moved_here(person, cli, home, tmp_path):
    put(tmp_path, {"vault/one.md": "The first note."})
    cli("memory", "link", tmp_path / "vault")
    editor = f"""{sys.executable} -c "import sys; open(sys.argv[1], 'w').write('The edited note.')" {{file}}"""
    SettingsFile(home).change(lambda settings: setattr(settings, "editor", editor))
    person.open().go("Memory")
    person.pick("Memories", "The first note.")
    person.sees("WHO CAN READ IT")
    person.menu("Edit the memory")
    person.sees("It follows this file", "one.md")
    assert not person.showing(Area)
    person.click("Open in your editor")
    person.row("Memories", "The edited note.")
    person.sees("compare")
    assert "restore" not in person.screen()
    person.menu("Edit the memory")
    person.type("Kept in", "private")
    person.click("Move")
    person.until(lambda: cli.json("memory", "list")[0]["namespace"] == "private")


def test_a_purge_reaches_a_conversation_that_is_open_and_it_goes_on(person, cli, home):
    secret = "The safe opens with qzxsecret and nothing else"
    note = cli.json("memory", "add", secret)["memoryId"]
    repository(cli.folder, {"app.py": "x = 1\n"})
    cli.script("work", write("safe.md", secret), say("Written."), write("more.md", "More"), say("Added."))
    person.open(cli.folder).menu("New conversation")
    person.enter("Message", "Do work.")
    person.sees("Written.")
    person.until(lambda: sql(home, "SELECT state FROM goals") == [("done",)])
    cli("memory", "purge", note, "--yes")
    assert copies(home) == []
    person.enter("Message", "And more.")
    person.sees("Added.")
    assert copies(home) == [] and "zxsecret" not in json.dumps(cli.server.requests[-1])


def test_a_namespace_is_sealed_backed_up_aged_out_restored_and_unlocked(person, cli, keyring, tmp_path):
    put(tmp_path, {"rows.jsonl": '{"content": "An old entry", "namespace": "diary", "created_at": "2020-01-01"}'})
    cli("memory", "import", tmp_path / "rows.jsonl")
    person.open().go("Settings", "Backup and privacy")
    person.click("Seal a namespace…")
    person.type("Kept in", "diary")
    person.click("Seal")
    key = person.control("Recovery key").toPlainText()
    person.sees("shown only now")
    person.click("I have kept it")
    person.click("Back up")
    person.choose_file(tmp_path / "copy")
    person.sees("and checked")
    person.click("Add a rule…")
    person.type("Kept in", "diary")
    person.select("Then", "Purge")
    person.click("Save")
    person.sees("This purges 1 memory now")
    person.click("Purge")
    person.sees("has purged 1 memory", "Purge what is unchanged for 365 days in diary")

    person.quit()
    keyring.clear()
    person.open().drop(tmp_path / "copy.banyanbackup")
    person.click("Restore")
    person.sees("its key is not on this computer", "purged since are back")
    person.click("Close")
    person.go("Settings", "Backup and privacy")
    person.click("Unlock…")
    person.enter("Recovery key", key)
    person.sees("Sealed, and open here")
    person.go("Memory")
    person.sees("An old entry", "it is stored encrypted")


def test_a_pack_is_built_and_opening_its_file_elsewhere_starts_the_mount(person, cli, tmp_path, monkeypatch):
    cli("memory", "add", CENTS)
    person.open().menu("Build a pack")
    person.type("Name", "Payments")
    person.type("Passphrase", "open")
    person.click("Build…")
    person.choose_file(tmp_path / "p.banyanpack")
    person.sees("Wrote 1 record")
    cli(
        "pack",
        "build",
        "--namespace",
        "default",
        "--name",
        "Payments",
        "--version",
        "2",
        "--sign",
        "--out",
        tmp_path / "2",
    )
    person.quit()

    monkeypatch.setenv("BANYAN_HOME", str(tmp_path / "other"))
    person.open(tmp_path / "p.banyanpack").enter("Passphrase", "wrong")
    person.sees("passphrase is wrong")
    person.enter("Passphrase", "open")
    person.sees("Mount Payments?", "a key that you have not accepted")
    person.click("Accept this publisher's key from now on")
    person.click("Mount it anyway")
    person.click("Packs")
    person.click("Mount a pack")
    person.choose_file(tmp_path / "2")
    person.click("Mount")
    person.sees("Payments 2", "not in use · signed")
    person.click("Use this version")
    person.until(lambda: cli.json("pack", "list")[0]["enabled"])
    person.go("Memory")
    person.row("Filters", "Pack: payments 1.0.0")
    person.sees(CENTS, "From a pack")
