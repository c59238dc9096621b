"""Writes memories out with their ids and earlier versions, so that importing them gives the same memories."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from banyan_desktop.errors import InputError
from banyan_desktop.memory.card import ANY_STANDING, SHOWN
from banyan_desktop.memory.importing.formats.notes import body_of
from banyan_desktop.memory.log import collect_details
from banyan_desktop.memory.records import Filters, Memory, OnProgress, Progress
from banyan_desktop.memory.store import MemoryStore
from banyan_desktop.store.private_files import opener, write_private
from banyan_desktop.store.scratch import scratch_folder


def export(store: MemoryStore, home: Path, path: Path, filters: Filters, progress: OnProgress) -> int:
    """Writes files that only the user can read. The result appears whole or not at all."""
    standings = ANY_STANDING if filters.standings == SHOWN else filters.standings
    filters = replace(filters, standings=standings, packs=False)
    as_lines = path.suffix.lower() == ".jsonl"
    try:
        if not as_lines and path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError(f"{path} already holds something. Export to a new or empty folder, or a .jsonl file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(home, path.parent) as scratch, store.snapshot():
            total = store.count(filters)
            draft = Path(scratch, "draft")
            write = _write_lines if as_lines else _write_notes
            write(draft, _export_rows(store, filters, total, progress))
            if as_lines or not path.exists():
                draft.replace(path)
            else:
                # The names of the files are made of the memories' first words.
                path.chmod(0o700)
                for note in draft.iterdir():
                    note.rename(path / note.name)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    return total


def _export_rows(store: MemoryStore, filters: Filters, total: int, progress: OnProgress) -> Iterator[dict[str, Any]]:
    for done, memory in enumerate(store.in_order(filters)):
        if done % 500 == 0:
            progress(Progress("Exporting", done, total))
        earlier = store.history(memory.id)[:-1] if memory.version > 1 else []
        history = [_to_row(event.memory) if event.memory else {"forgotten": event.reason} for event in earlier]
        yield {"id": memory.id, **_to_row(memory), "history": history}


def _to_row(memory: Memory) -> dict[str, Any]:
    row: dict[str, Any] = {"content": memory.content, "namespace": memory.namespace, "kind": memory.kind}
    row |= {"created_at": memory.created_at.isoformat(), "updated_at": memory.updated_at.isoformat()}
    row |= {name: value for name in ("client", "pinned") if (value := getattr(memory, name))}
    return row | collect_details(memory)


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with open(path, "w", encoding="ascii", newline="\n", opener=opener) as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def _write_notes(folder: Path, rows: Iterable[dict[str, Any]]) -> None:
    folder.mkdir(mode=0o700)
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    for number, row in enumerate(rows, 1):
        body = body_of(row["content"])
        if body == row["content"]:
            del row["content"]
        front = {"title": row.pop("title", ""), "tags": list(row.pop("tags", ())), "banyan": json.dumps(row)}
        shown = {name: value for name, value in front.items() if value}
        header = yaml.dump(shown, Dumper=dumper, allow_unicode=True, sort_keys=False, width=2**30)
        # The number keeps a thread's turns in order, and every name distinct.
        name = "-".join(re.findall(r"\w+", (front["title"] or body)[:50]))
        write_private(folder / f"{number:07}-{name}.md", f"---\n{header}---\n\n{body}\n")
