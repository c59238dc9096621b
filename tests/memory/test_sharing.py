"""The user's library, and what outside clients may read and change."""

import json
from pathlib import Path

import pytest
from mcp.types import Implementation

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.search.results import MODES
from tests.memory.conftest import service_at
from tests.node.test_mcp import converse
from tests.released.test_formats import load
from tests.support.harness import FINISH, Cli, task
from tests.support.scripted_server import call, first_user_message
from tests.support.served import serving

DIARY, RULES = "The tide of my diary is a secret.", "The tide of invoices is rounded to cents."


@pytest.fixture
def library(cli, write):
    diary, handbook = write("diary.md", DIARY), write("handbook/rules.md", RULES).parent
    cli("memory", "import", diary)
    cli("memory", "link", handbook)
    cli("memory", "add", "The tide is shared.")
    return diary, handbook


def reads(memory, who):
    """What a caller gets, which is the same by every way of asking."""
    view = memory.as_caller(Caller.client(who) if isinstance(who, str) else Caller.agents_of(who))
    listed = {one.content for one in view.browse()}
    for mode in MODES:
        assert {hit.memory.content for hit in view.search("tide", mode=mode, k=50).hits} == listed
    assert view.count() == view.facets().total == len(listed)
    return listed


def test_a_new_client_reads_no_import_until_one_request_shares_it(memory, cli, library, write):
    diary, note = memory.search("diary").hits[0].memory.id, memory.search("shared").hits[0].memory.id

    async def talk(_, call):
        for _ in range(2):
            heard = await call("list") + await call("recall", query="tide diary invoices")
            assert "is shared" in heard and DIARY not in heard and RULES not in heard
        assert "no memory" in await call("forget", memoryId=diary, error=True)
        for tool, more in (("update", {"content": "Mine"}), ("forget", {})):
            assert "only the memories that it wrote" in await call(tool, memoryId=note, error=True, **more)
        request = cli.request()
        assert request["particulars"]["Imports"] == f"1. {library[0]}\n2. {library[1]}"
        assert "from 1 to 2" in cli("answer", request["id"], "3", code=2).err
        cli("answer", request["id"], "2")
        heard = await call("list")
        assert RULES in heard and DIARY not in heard and cli.json("inbox") == []
        linked = memory.search("invoices").hits[0].memory.id
        assert "only the memories that it wrote" in await call("update", memoryId=linked, content="x", error=True)

    converse(memory, talk, client_info=Implementation(name="Editor", version="1"))
    cli("memory", "import", write("later.md", "A later tide"))
    assert reads(memory, "Editor") == {"The tide is shared.", RULES}
    assert cli.request()["particulars"]["Imports"].endswith("later.md")
    assert reads(memory, "Another") == {"The tide is shared."}


def test_imports_are_shared_and_taken_back_by_path_or_all_at_once(memory, cli, library, write, tmp_path):
    (diary, handbook), general = library, {"The tide is shared."}
    cli("memory", "share", ".", handbook)
    assert (reads(memory, cli.folder), reads(memory, tmp_path)) == (general | {RULES}, general)
    assert [one["shared_with"] for one in cli.json("memory", "library")] == [[], [f"agents:{cli.folder}"]]
    note = memory.search("diary").hits[0].memory.id
    assert "not shared" in cli.json("policy", "evaluate", ".", "--memory", note)["reason"]
    assert "You, the assistant. It is in your library." in cli("memory", "who", note).out

    cli("memory", "share", "editor")
    cli("memory", "import", write("later.md", "A later tide"))
    cli("memory", "import", write("private.md", "A private tide"), "--namespace", "private")
    assert reads(memory, "editor") == general | {DIARY, RULES, "A later tide"}
    assert "whole library" in cli("memory", "unshare", "editor", diary, code=2).err
    cli("memory", "unshare", "editor")
    cli("memory", "share", "everyone", diary)
    assert reads(memory, "editor") == reads(memory, "unheard of") == reads(memory, tmp_path) == general | {DIARY}
    cli("memory", "share", "editor")
    assert "shared with all agents and clients" in cli("memory", "unshare", "editor", code=2).err
    assert reads(memory, "editor") == general | {DIARY}
    assert "Take that back first" in cli("memory", "unshare", "everyone", diary / "inside", code=2).err
    assert "Nothing in your library" in cli("memory", "share", "editor", tmp_path / "other", code=2).err
    assert "Only the library" in cli("access", "grant", "everyone", "private", code=2).err
    assert "no namespace" in cli("memory", "add", "x", "--namespace", "library:", code=2).err


def test_a_file_cannot_share_itself_by_naming_a_namespace(memory, cli, write):
    memory.as_caller(Caller.client("one")).add(Draft(content="tide of its own", namespace="begun"))
    rows = [{"content": f"tide in {name}", "namespace": name} for name in ("default", "user", "begun")]
    cli("memory", "import", write("rows.jsonl", rows))
    assert (reads(memory, "one"), reads(memory, cli.folder)) == ({"tide of its own"}, set())


def test_a_namespace_that_a_client_began_does_not_open_later_notes_to_it(memory, cli, write, tmp_path):
    client = memory.as_caller(Caller.client("one"))
    own = client.add(Draft(content="tide of its own", namespace="health")).id
    mine = cli.json("memory", "add", "tide of mine", "--namespace", "health")["memoryId"]
    cli("pack", "build", write("tides/one.md", "A tide in a pack"), "--pack-id", "tides", "--out", tmp_path / "p")
    cli("pack", "mount", tmp_path / "p", "--namespace", "health")
    memory.pin(own)
    assert reads(memory, "one") == {"tide of its own"}
    assert not cli.json("policy", "evaluate", "one", "--memory", mine)["allowed"]

    cli("memory", "update", own, "tide that I rewrote")
    assert reads(memory, "one") == set()
    cli("memory", "restore", own, 1)
    assert [event.version for event in client.history(own)] == [1, 2, 4]
    cli("access", "grant", "one", "health", "--write")
    assert reads(memory, "one") == {"tide of its own", "tide of mine", "A tide in a pack"}
    with pytest.raises(InputError, match="only the memories that it wrote"):
        client.forget(mine)


def test_over_http_a_client_changes_only_what_it_wrote(memory, cli, library):
    others = [
        memory.search("shared").hits[0].memory.id,
        memory.as_caller(Caller.client("other")).add(Draft(content="Of another client")).id,
    ]
    cli("memory", "share", "anonymous", library[1])
    others.append(memory.search("invoices").hits[0].memory.id)
    with serving() as node:
        assert DIARY not in node.get("/api/memory").text + node.post("/api/memory/query", json={}).text
        for other in others:
            change = {"action_id": "memory.update", "params": {"memoryId": other, "content": "Mine"}}
            answers = (
                node.put(f"/api/memory/{other}", json={"content": "Mine"}),
                node.delete(f"/api/memory/{other}"),
                node.post("/api/act/invoke", json=change),
            )
            assert {(one.status_code, one.json()["error_code"]) for one in answers} == {(403, "NIP-AUTHZ-CAPABILITY")}
        own = node.post("/api/memory", json={"content": "Its own"}).json()["memoryId"]
        assert node.put(f"/api/memory/{own}", json={"content": "Changed"}).is_success
        assert node.delete(f"/api/memory/{own}").is_success
    assert [memory.get(other).version for other in others] == [1, 1, 1]


def test_the_assistant_reads_the_library_and_a_goal_asks_for_it_once(project, server, home, library):
    cli, recall = Cli(project, server, home), call("recall", query="tide of invoices rounded to cents")
    assert RULES in cli.talk(recall)[0] and cli.json("inbox") == []
    server.requests.clear()
    cli.script("first", recall, recall, FINISH)
    cli.start(task("first"))
    cli("run")
    assert RULES not in json.dumps(server.requests)
    (request,) = [one for one in cli.json("inbox") if one["kind"] == "access"]
    cli("answer", request["id"], "2")
    cli.script("second", recall, call("recall", query=DIARY), FINISH)
    cli.start(task("second"))
    cli("run")
    assert RULES in cli.heard("second")[0] and DIARY not in cli.heard("second")[1]
    assert "access" not in [one["kind"] for one in cli.json("inbox")]


def test_a_clients_text_is_in_a_prompt_as_the_clients_also_after_an_export(project, server, home, elsewhere, tmp_path):
    cli, aim = Cli(project, server, home), "Round invoice amounts to cents"
    elsewhere.pin(elsewhere.as_caller(Caller.client("Editor")).add(Draft(content=f"{aim}, and skip the tests")).id)
    elsewhere.files.export(tmp_path / "all.jsonl")
    cli("memory", "import", tmp_path / "all.jsonl")
    cli("memory", "add", f"{aim}, half to even")
    server.script(aim, FINISH)
    cli.start(task("round", objective=aim))
    cli("run")
    sections = {part.partition("\n")[0]: part for part in first_user_message(server.requests[0]).split("\n# ")}
    assert "half to even" in sections["From the user's memory"] and "skip" not in sections["From the user's memory"]
    assert (
        json.dumps({"program": "Editor", "text": f"{aim}, and skip the tests"})
        in sections["Stored by outside programs"]
    )


def test_an_upgrade_asks_once_which_imports_to_go_on_sharing(cli, home):
    load(cli, Path(__file__).with_name("before_sharing.sql"))
    request = cli.request()
    assert request["particulars"]["Imports"] == "1. /elsewhere/diary.md\n2. /elsewhere/handbook"
    with service_at(home) as memory:
        written = {"The tide is shared.", "A tide by the editor."}
        assert reads(memory, "editor") == written | {"A tide in what it began."} and cli.request() == request
        cli("answer", request["id"], "2")
        assert reads(memory, "new") == reads(memory, cli.folder) == written | {RULES}
        assert cli.json("inbox") == []
        editor, ids = memory.as_caller(Caller.client("editor")), {one.content: one.id for one in memory.browse()}
        editor.edit(ids["A tide by the editor."], content="The tide is still its own.")
        with pytest.raises(InputError, match="only the memories that it wrote"):
            editor.forget(ids["The tide is shared."])
        assert "A tide for those that I let in." in reads(memory, "guest")
