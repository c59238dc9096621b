"""Kills imports and syncs of notes, rows and an archive, and compares the end with an import that was left alone."""

import json
import os
import zipfile
from unittest.mock import patch

from tests.benchmarks.kills.killing import kill_during
from tests.memory.test_processes import assert_sound
from tests.support.harness import put, sql

WORDS = ("tide", "harbour", "boiler", "invoice", "passport", "garden", "ledger", "bicycle", "recipe", "meeting")
CONTENTS = (
    "SELECT namespace, content, forgotten FROM memories JOIN memory_texts ON memory_texts.id = text ORDER BY 1, 2"
)
CHUNKS = "SELECT count(*) FROM memory_chunks"


def write_notes(folder, chance):
    def text():
        return " ".join(chance.choices(WORDS, k=chance.randint(5, 400)))

    put(folder, {f"{n // 100}/{n}.md": f"# Note {n}\n{text()}" for n in range(300)})
    rows = (json.dumps({"content": f"Row {n} {text()}", "thread": str(n // 50)}) for n in range(800))
    put(folder, {"rows.jsonl": "\n".join(rows)})
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        for number in range(200):
            archive.writestr(f"{number}.txt", f"Packed {number} {text()}")


def trial(cli, chance, totals):
    write_notes(notes := cli.folder / "notes", chance)
    command = ["memory", chance.choice(("import", "link")), notes]
    with patch.dict(os.environ, BANYAN_HOME=str(undisturbed := cli.home.with_name("undisturbed"))):
        cli(*command)
    cli("memory", "add", "Written before.")

    def count():
        return sql(cli.home, "SELECT count(*) FROM memories")[0][0]

    def after_more(stored):
        return lambda: count() > stored

    before = count()
    while kill_during(cli, command, after_more(before - (chance.random() < 0.2)), chance.random() * 0.1, totals):
        assert_sound(cli.home)
        assert count() >= before, "Something that was stored is gone"
        before = count()
    with patch.dict(os.environ, BANYAN_HOME=str(undisturbed)):
        cli("memory", "add", "Written before.")
    for query in (CONTENTS, CHUNKS):
        assert sql(cli.home, query) == sql(undisturbed, query), "A memory was lost, or stored twice"
    assert "Row 799 " in cli("memory", "search", "row 799", "--mode", "lexical").out
    cli("audit", "verify")
