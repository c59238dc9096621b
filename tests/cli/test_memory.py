"""`banyan memory` and `banyan embedder`, as scripts see them."""

import json
import subprocess
import sys
import uuid

import pytest

from banyan_desktop.memory.access.namespaces import project_namespace

HIT = {"memoryId", "namespace", "content", "score", "lexicalRank", "vectorRank", "createdAt", "updatedAt", "metadata"}


def test_add_search_update_forget_and_history(cli):
    memory_id = cli.json("memory", "add", "Rent is due monthly", "--namespace", "home")["memoryId"]
    result = cli.json("memory", "search", "rent", "--namespace", "home", "-k", "1", "--mode", "lexical")
    (hit,) = result["hits"]
    assert hit.keys() >= HIT and hit["createdAt"].endswith("+00:00")
    assert (result["mode"], hit["memoryId"], hit["lexicalRank"], hit["vectorRank"]) == ("lexical", memory_id, 1, None)

    cli("memory", "update", memory_id, "Rent is due weekly")
    assert cli("memory", "show", memory_id).out == "Rent is due weekly\n"
    cli("memory", "forget", memory_id, "--reason", "Moved")
    assert cli.json("memory", "search", "rent") == {"mode": "hybrid", "hits": []}
    events = cli.json("memory", "history", memory_id)
    assert [(event["type"], event["typeName"], event["content"], event["metadata"]) for event in events] == [
        (0, "Write", "Rent is due monthly", None),
        (1, "Update", "Rent is due weekly", None),
        (2, "Tombstone", None, {"reason": "Moved"}),
    ]
    assert {uuid.UUID(event["eventId"]).version for event in events} == {7}

    assert memory_id in cli("memory", "list", "--forgotten").out
    cli("memory", "restore", memory_id, "1")
    assert [listed["content"] for listed in cli.json("memory", "list")] == ["Rent is due monthly"]


@pytest.mark.parametrize("text", ["- buy milk", "--dry-run", "-kubectl get pods", "-rf"])
def test_text_that_looks_like_an_option_is_text(cli, text):
    cli("memory", "add", text)
    assert [hit["content"] for hit in cli.json("memory", "search", text, "-k3")["hits"]] == [text]


def test_a_dot_is_the_namespace_of_the_project(cli, project):
    cli("memory", "add", "Use tabs", "--namespace", ".")
    (listed,) = cli.json("memory", "list", "--namespace", ".")
    assert listed["namespace"] == project_namespace(project)


def test_stored_text_cannot_drive_the_terminal(cli):
    cli("memory", "add", "red \x1b[31m alert", "--title", "\x1b]0;title\x07")
    printed = cli("memory", "search", "alert").out
    assert "alert" in printed and "\x1b" not in printed


def test_a_terminal_that_lacks_a_character_still_gets_the_text(cli, monkeypatch):
    cli("memory", "add", "Clear the 缓存")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "Clear the \\u7f13\\u5b58" in cli.fresh_process("memory", "list").communicate()[0]


def test_the_hashing_embedder_says_so(cli):
    assert "spelling, not meaning" in cli("memory", "search", "anything").err
    assert "spelling, not meaning" in cli("embedder", "info").out


def test_requests_on_stdin_are_answered_one_at_a_time(cli):
    cli("memory", "add", "Green tea", "--namespace", "drinks")
    command = [sys.executable, "-m", "banyan_desktop", "memory", "search", "--stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(request):
            print(request if isinstance(request, str) else json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert len(ask({"query": "tea", "namespace": "drinks", "k": 5, "mode": "vector"})["hits"]) == 1
        assert ask({"query": "tea", "namespace": "other"})["hits"] == []
        assert "JSON" in ask("not json")["error"]
        assert "whole number" in ask({"query": "tea", "k": "many"})["error"]
        cli("memory", "add", "Black tea")
        assert len(ask({"query": "tea", "namespace": None})["hits"]) == 2
    assert process.returncode == 2


def test_import_reports_and_export(cli, tmp_path):
    path, sheet = tmp_path / "rows.jsonl", tmp_path / "sheet.numbers"
    sheet.write_text("x")
    path.write_text('{"content": "good", "namespace": "named"}\n{"text": "bad"}')
    report = cli.json("memory", "import", path, "--namespace", "chosen")
    assert (report["added"], report["updated"], report["skipped"]) == (1, 0, 0)
    assert report["errors"] == [{"source": f"{path}, line 2", "message": "“content” is required, and must be text."}]
    cli("memory", "export", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text())["namespace"] == "chosen"
    assert "does not read .numbers" in cli("memory", "import", sheet, code=2).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", " "], "needs some text"),
        (["update", "nonsense", "text"], "no memory with the id nonsense"),
        (["history", str(uuid.UUID(int=1))], "no memory"),
        (["search", "x", "--mode", "psychic"], "hybrid, lexical, vector"),
        (["search", "x", "-k", "5000"], "at most 1,000"),
        (["search"], "either a query or --stdin"),
        (["import", "no-such-file.md"], "does not exist"),
    ],
)
def test_bad_input_is_exit_2_with_its_cause(cli, arguments, cause):
    assert cause in cli("memory", *arguments, code=2).err
