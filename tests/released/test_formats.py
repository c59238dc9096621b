"""A data folder that any release wrote opens whole.

tests/formats has the database of each format as SQL, and the other files as JSON. After a change of
format, run these tests with PIN=1 to add the new one. The keys in them were made for the dump, and protect nothing.
"""

import base64
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from banyan_desktop.store.schema import VERSION
from tests.released.tour import FILES, Tour
from tests.support.harness import FINISH, put, repository
from tests.support.served import PASSWORD, serving

FORMATS = Path(__file__).parents[1] / "formats"
_KEPT = (
    "identity/*",
    "projects/*/history.git/HEAD",
    "projects/*/history.git/config",
    "projects/*/history.git/[or]*/**/*",
)


def load(cli, dump):
    cli.home.mkdir()
    with closing(sqlite3.connect(cli.home / "banyan.db")) as database:
        database.executescript(dump.read_text().replace("PROJECT", str(cli.folder)))


def test_the_present_format_has_a_dump(cli):
    dump = FORMATS / f"format-{VERSION}.sql"
    if os.environ.get("PIN") and not dump.exists():
        key = Tour(cli).recovery_key

        def anywhere(text):
            return text.replace(str(cli.folder), "PROJECT").replace(str(cli.folder.parent), "/elsewhere")

        sql = subprocess.run(["sqlite3", cli.home / "banyan.db", ".dump"], check=True, capture_output=True, text=True)
        dump.write_text(f"{anywhere(sql.stdout)}PRAGMA user_version={VERSION};\n")
        paths = sorted(path for pattern in _KEPT for path in cli.home.glob(pattern) if path.is_file())
        files = {str(path.relative_to(cli.home)): base64.b64encode(path.read_bytes()).decode() for path in paths}
        rest = {"recovery_key": key, "settings": anywhere((cli.home / "settings.toml").read_text()), "files": files}
        dump.with_suffix(".json").write_text(json.dumps(rest, indent=1) + "\n")
    assert dump.exists()


@pytest.mark.parametrize("dump", sorted(FORMATS.glob("*.json")), ids=lambda path: path.stem)
def test_a_released_folder_opens_whole(cli, dump, monkeypatch):
    load(cli, dump.with_suffix(".sql"))
    rest = json.loads(dump.read_text())
    put(cli.home, {name: base64.b64decode(data) for name, data in rest["files"].items()})
    put(cli.home, {"settings.toml": rest["settings"].replace("PROJECT", str(cli.folder))})
    for history in cli.home.glob("projects/*/history.git"):
        (history / "refs").mkdir(exist_ok=True)
    repository(cli.folder, FILES)

    assert cli.json("settings")["workers"]["value"] == 3 and cli.json("project")["checks"] == ["true"]
    assert "local: mine" in cli("connection", "list").out and "git status" in cli("rules", "list").out
    parts = cli.json("extensions", "list")["parts"]
    assert {part["kind"] for part in parts if part["active"]} == {"hook", "server", "steering", "folder"}

    (note,) = cli.json("memory", "search", "invoices", "--namespace", "default", "--kind", "note", "-k", 1)["hits"]
    assert note["content"] == "Invoices are stored in cents."
    assert "dollars" in cli("memory", "history", note["memoryId"]).out
    assert "printer" in cli("memory", "list", "--forgotten").out and "tabs" in cli("knowledge", "list").out
    assert "half to even" in cli("memory", "search", "round", "--namespace", "default").out
    assert (
        "Home" in cli("wiki", "links", "Ledger/Money").out and "current" in cli("wiki", "sources", "Ledger/Money").out
    )
    assert "attic" not in cli("memory", "search", "attic").out
    monkeypatch.setenv("BANYAN_RECOVERY_KEY", rest["recovery_key"])
    assert "attic" in cli("memory", "search", "attic").out

    cli("audit", "verify")
    cli("policy", "evaluate", "my-editor", "--namespace", "wiki:Ledger/Money")
    assert all(
        cli.json(*listing.split()) for listing in ("audit receipts", "retention list", "pool list", "agent list")
    )
    with serving() as node:
        assert node.post("/api/auth/login", json={"username": "admin", "password": PASSWORD}).is_success

    assert "It adds things up." in cli("conversation", "export").out
    goals = {goal["goal"]: goal["id"] for goal in cli.json("goals")}
    assert "Which greeting?" in cli("decisions", goals["Greet the reader"]).out
    cli("recovery", "merge", goals["Greet the reader"])
    # The other goal was left in the middle of a task, which goes on from that step.
    (request,) = [one for one in cli.json("inbox") if one["kind"] == "command"]
    cli("approve", request["id"])
    cli.script("fetch", FINISH)
    cli.script("later", FINISH)
    cli("run", goals["Fetch the rates"])
    assert "fetched" in cli.heard("fetch")[1]
    cli("recovery", "merge", goals["Fetch the rates"])
    assert [(cli.folder / name).read_text() for name in ("hello.txt", "half.txt")] == ["Hello", "Half"]


@pytest.mark.parametrize(
    ("command", "before", "printed", "notes", "proof"),
    [
        ("grep -q Hello hello.txt", 2, "No such file", [], "proven"),
        ("pytest -q", 1, "1 failed, 3 passed", [], "proven"),
        ("pytest -q", 0, "4 passed", [], "checked"),
        ("pytest -q", 1, "1 failed, 3 passed", ["skipped tests: conftest.py"], "checked"),
        ("pytest -k new_test", 5, "4 deselected in 0.01s", [], "checked"),
        ("test -s hello.txt && [ -f other.txt ]", 1, "", [], "checked"),
        ("python3 -c 'import sys, json; json.load(open(sys.argv[1]))' a.json", 1, "No such file", [], "checked"),
    ],
)
def test_what_a_release_called_verified_is_graded_again_from_its_runs(cli, command, before, printed, notes, proof):
    load(cli, FORMATS / "format-8.sql")
    with closing(sqlite3.connect(cli.home / "banyan.db")) as database, database:
        (goal_id,) = database.execute("SELECT goal_id FROM tasks WHERE key = 'greet'").fetchone()
        database.execute("UPDATE tasks SET notes = ? WHERE key = 'greet'", [json.dumps(notes)])
        database.execute("UPDATE check_runs SET command = ? WHERE command != 'true'", [command])
        database.execute("UPDATE check_runs SET exit_code = ? WHERE id = 1", [before])
        database.execute("UPDATE texts SET body = ? WHERE id = (SELECT output_id FROM check_runs)", [printed])
    status = cli.json("status", goal_id)
    assert (status["proof"], status["tasks"][0]["proof"], status["verified"]) == (proof, proof, proof == "proven")
