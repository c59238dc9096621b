import pytest

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Draft


def page(cli, path):
    return cli.json("wiki", "show", path)


def test_an_edit_must_name_the_version_that_it_began_from(cli, write):
    first = cli.json("wiki", "write", "Ledger/Money.md", "Amounts are cents.\n")
    assert "already" in cli("wiki", "write", "ledger/money", "Lost", code=2).err
    cli(
        "wiki",
        "write",
        "Ledger/Money",
        "--file",
        write("m.md", "\ufeffAmounts are pence.\r\n"),
        "--if-match",
        first["etag"],
    )
    assert "changed since" in cli("wiki", "write", "Ledger/Money", "Lost", "--if-match", first["etag"], code=2).err
    assert cli("wiki", "diff", "Ledger/Money", 1).out.endswith("-Amounts are cents.\n+Amounts are pence.\n")
    restored = cli.json("wiki", "restore", "Ledger/Money", 1)
    assert restored["content"] == first["content"] and restored["etag"] != first["etag"]
    assert len(cli.json("wiki", "history", "Ledger/Money")) == 3
    assert cli.json("memory", "search", "cents")["hits"][0]["namespace"] == "wiki:Ledger/Money"
    for path in ("a/../b", "a|b", "", "x/" * 40 + "x"):
        cli("wiki", "write", path, "Text", code=2)


def test_moving_keeps_every_link_and_grant_and_leaves_code_alone(cli, memory):
    wiki = memory.wiki
    wiki.write("Ledger", "See [[Money]].")
    wiki.write("Ledger/Money", "Under [[Ledger]], beside [[Tax]].")
    wiki.write("ledger/Tax", "Ledger tax")
    wiki.write("Other/Deep/Cash", "Another")
    wiki.write("Home", "[[Ledger/Money#Units|units]] [[money]] `[[Money]]` [[Cash]] [[Nowhere]]\n```\n[[Money]]\n```")
    cli("access", "grant", "guest", "wiki:Ledger")
    cli("wiki", "move", "Ledger", "Books")
    assert set(memory.as_caller(Caller.client("guest")).wiki.paths()) == {"Books", "Books/Money", "Books/Tax"}
    cli("wiki", "move", "Books/Money", "Cash")
    home = page(cli, "Home")
    assert home["content"] == "[[Cash#Units|units]] [[Cash]] `[[Money]]` [[Deep/Cash]] [[Nowhere]]\n```\n[[Money]]\n```"
    assert [link["path"] for link in home["links"]] == ["Cash", "Other/Deep/Cash", None]
    cash = page(cli, "Cash")
    assert (cash["backlinks"], [link["path"] for link in cash["links"]]) == (["Books", "Home"], ["Books", "Books/Tax"])
    cli("wiki", "restore", "Cash", 1)
    before = wiki.paths()
    assert "already" in cli("wiki", "move", "Books", "home", code=2).err
    assert "into itself" in cli("wiki", "move", "Books", "Books/In", code=2).err
    assert wiki.paths() == before and "Cash" in before


def test_a_deleted_page_comes_back_unless_its_place_is_taken(cli, memory):
    first = memory.wiki.write("Plan", "First")
    cli("wiki", "delete", "Plan")
    memory.wiki.write("plan", "Second")
    with pytest.raises(InputError, match="already"):
        memory.restore(first.id, 1)
    cli("wiki", "move", "plan", "Later plan")
    memory.restore(first.id, 1)
    assert [one["path"] for one in cli.json("wiki", "list")] == ["Later plan", "Plan"]


def test_a_page_made_from_memories_is_flagged_when_their_text_changes(cli, memory):
    one, two = (memory.add(Draft(content=text)).id for text in ("Rent is due on the first.", "Water is included."))
    made = cli.json("wiki", "compose", "Flat", one, two)
    assert "Rent is due" in made["content"] and cli.json("memory", "who", made["memoryId"])["provenance"] == "derived"
    memory.pin(one)
    assert not page(cli, "Flat")["outdated"]
    memory.edit(one, content="Rent is due on the third.")
    assert "went from 1 wiki page made from it" in cli("memory", "purge", two, "--yes").out
    assert [source["state"] for source in page(cli, "Flat")["sources"]] == ["changed", "gone"]
    assert "a source has changed" in cli("wiki", "list").out
    cli("wiki", "confirm", "Flat")
    assert page(cli, "Flat")["sources"] == [{"memoryId": one, "version": 3, "state": "current"}]


def test_pages_are_exported_and_imported_as_pages(memory, elsewhere, tmp_path):
    memory.wiki.write("A/B", "To [[C]]")
    memory.wiki.move("A/B", "A/C")
    memory.files.export(tmp_path / "all.jsonl")
    assert elsewhere.files.import_paths([tmp_path / "all.jsonl"]).added == 1
    assert elsewhere.wiki.get("A/C").content == "To [[C]]"
