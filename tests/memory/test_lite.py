"""Importing a database laid out as Banyan Brain Lite's specification describes."""

import sqlite3
import uuid
from contextlib import closing

import pytest

from banyan_desktop.memory.access.callers import ANONYMOUS, Caller

KEPT, GONE = (str(uuid.UUID(int=number, version=4)) for number in (1, 2))
POOL, MEMBER = "ab" * 16, "urn:nps:agent:local.banyan:reader"
SCHEMA = f"""PRAGMA journal_mode = WAL;
CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, applied_at);
INSERT INTO schema_migrations (version) VALUES (1), (2), (3);
CREATE TABLE memory_events (
    event_id PRIMARY KEY, memory_id, type INTEGER, content, metadata, agent_nid, namespace, occurred_at
);
CREATE VIRTUAL TABLE memories_fts USING fts5 (memory_id, namespace, content);
CREATE TABLE memory_pools (id, name, scope, owner_id, created_at);
CREATE TABLE pool_memberships (pool_id, member_id, member_type, granted_at);
INSERT INTO memory_pools VALUES ('{POOL}', 'Team', 'local_workspace', 'admin', '');
INSERT INTO pool_memberships VALUES ('{POOL}', '{MEMBER}', 'agent', '');"""


@pytest.fixture
def lite(tmp_path):
    """It stays open, so that its rows are in the write-ahead log."""
    with closing(sqlite3.connect(tmp_path / "memory.db", isolation_level=None)) as database:
        database.executescript(SCHEMA)
        yield database


def happen(lite, day, memory_id, kind, content, metadata=None, namespace="default", agent=MEMBER):
    event_id = str(uuid.UUID(int=100 + day))
    row = (event_id, memory_id, kind, content, metadata, agent, namespace, f"2026-07-{day:02}T01:02:03.1234567+00:00")
    lite.execute("INSERT INTO memory_events VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return event_id


def test_ids_times_history_and_pools_are_kept_and_a_second_import_adds_only_what_is_new(lite, cli, memory, tmp_path):
    second = happen(lite, 2, KEPT, 1, "Tides turn twice a day", '{"a": 1}', f"pool:{POOL}")
    first = happen(lite, 1, KEPT, 0, "Tides turn", namespace=f"pool:{POOL}")
    happen(lite, 3, GONE, 0, "Tides are random")
    happen(lite, 4, GONE, 2, None, '{"reason": "wrong"}')
    report = cli.json("memory", "import", tmp_path / "memory.db")
    assert (report["added"], report["errors"]) == (2, [])
    (hit,) = memory.as_caller(Caller.client(MEMBER)).search("tides").hits
    assert (hit.memory.id, hit.memory.metadata, hit.memory.agent) == (KEPT, {"a": 1}, MEMBER)
    assert (hit.memory.created_at.day, hit.memory.updated_at.isoformat()) == (1, "2026-07-02T01:02:03.123456+00:00")
    assert [(event.id, event.occurred_at.day) for event in memory.history(KEPT)] == [(first, 1), (second, 2)]
    assert memory.history(GONE)[-1].reason == "wrong"

    memory.restore(GONE, 1)
    happen(lite, 5, KEPT, 1, "Tides follow the moon", namespace=f"pool:{POOL}")
    report = cli.json("memory", "import", tmp_path / "memory.db")
    assert (report["updated"], report["skipped"], memory.count()) == (1, 1, 2)
    assert memory.get(KEPT).content == "Tides follow the moon"
    cli("audit", "verify")


def test_what_is_not_known_is_reported_and_the_rest_is_imported(lite, cli, tmp_path, write):
    happen(lite, 1, KEPT, 0, "Tides turn")
    happen(lite, 2, GONE, 7, "Of a later kind")
    lite.executescript("CREATE TABLE wiki_pages (body); INSERT INTO schema_migrations (version) VALUES (9)")
    lite.close()
    before = (tmp_path / "memory.db").read_bytes()
    report = cli.json("memory", "import", tmp_path / "memory.db")
    said = " ".join(error["message"] for error in report["errors"])
    assert report["added"] == 1 and all(part in said for part in ("version 9", "wiki_pages", "type 7"))
    assert [path.read_bytes() for path in tmp_path.glob("memory.db*")] == [before]
    assert "cannot be read as a database" in cli("memory", "import", write("cut.db", before[:5000]), code=2).err


def test_a_damaged_row_or_table_is_reported_and_the_rest_is_imported(lite, cli, tmp_path):
    happen(lite, 1, GONE, 0, b"a\xffb")
    happen(lite, 2, KEPT, 0, "Tides turn")
    lite.executescript("""UPDATE memory_events SET content = CAST(content AS TEXT);
    ALTER TABLE memory_pools ADD COLUMN colour; DROP TABLE pool_memberships""")
    report = cli.json("memory", "import", tmp_path / "memory.db")
    said = " ".join(error["message"] for error in report["errors"])
    assert report["added"] == 1 and all(part in said for part in ("not text", "colour", "pools were not"))


@pytest.mark.parametrize("agent", [None, "claude", "urn:nps:node:local:banyan-lite-local"])
def test_an_anonymous_client_can_still_change_what_it_wrote(lite, cli, memory, tmp_path, agent):
    happen(lite, 1, KEPT, 0, "Tides turn", agent=agent)
    cli("memory", "import", tmp_path / "memory.db")
    assert memory.as_caller(ANONYMOUS).edit(KEPT, content="Tides turn twice").version == 2
