"""A project's cards as Markdown files in its own folder, so that they can travel with the repository."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import yaml

from banyan_desktop.errors import InputError
from banyan_desktop.memory.card import CARD_KINDS
from banyan_desktop.memory.importing.formats.notes import read_markdown
from banyan_desktop.memory.importing.formats.rows import parse_names
from banyan_desktop.memory.importing.items import File, Item, digest
from banyan_desktop.memory.importing.report import Problem
from banyan_desktop.memory.knowledge.anchors import read_project_file
from banyan_desktop.memory.knowledge.sources import Passage, Source, SourceKind, plain
from banyan_desktop.memory.knowledge.validation import MAX_TEXT
from banyan_desktop.memory.records import Memory
from banyan_desktop.store.private_files import opener

FOLDER = Path(".banyan", "knowledge")
MAX_FILES = 2000
_MAX_BYTES = 100_000

Shipped = tuple[Source, dict[str, object]]


def listing_key(project: Path) -> str:
    """Returns a key that changes when a card file does. Empty if there are none."""
    with suppress(OSError):
        listed = sorted((path.name, path.lstat().st_mtime_ns) for path in (project / FOLDER).iterdir())
        return f"folder:{digest(project, listed)}"
    return ""


def read_card_files(project: Path) -> Iterator[Shipped | Problem]:
    """Yields each card file as a source, with the candidate that it holds."""
    paths = sorted(path for path in (project / FOLDER).glob("*") if path.suffix.lower() == ".md")
    if len(paths) > MAX_FILES:
        yield Problem(str(project / FOLDER), f"It has more than {MAX_FILES:,} files, so none was read.")
        return
    for path in paths:
        try:
            if path.name.lower() != "readme.md":
                yield _read(project, path)
        except (InputError, OSError) as error:
            yield Problem(str(path), str(error))


def ship(project: Path, cards: Sequence[Memory], withdrawn: Sequence[Memory]) -> int:
    """Writes the cards as files, and returns how many. It removes only a file that says what a withdrawn card does."""
    folder = project / FOLDER
    if folder.resolve() != folder:
        raise InputError(f"{folder} is behind a link, and Banyan writes only inside the project.")
    found = [one for one in read_card_files(project) if not isinstance(one, Problem)]
    present = {plain(str(candidate["text"])): project / source.label for source, candidate in found}
    for text in {plain(memory.content) for memory in withdrawn} - {plain(memory.content) for memory in cards}:
        if text in present:
            present[text].unlink()
    written = 0
    for memory in cards:
        if plain(memory.content) in present:
            continue
        files = {"files": [one.path for one in memory.card.anchors]} if memory.card and memory.card.anchors else {}
        fields = {"title": memory.title, "kind": memory.kind, **files}
        front = yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)
        folder.mkdir(parents=True, exist_ok=True)
        stem = "-".join([*re.findall(r"\w+", memory.title.lower()[:50]), digest(plain(memory.content))[:8]])
        path = folder / f"{stem}.md"
        # If it exists, someone has reworded the file, and their words stand.
        with suppress(FileExistsError), open(path, "x", encoding="utf-8", newline="\n", opener=opener) as file:
            file.write(f"---\n{front}---\n\n{memory.content}\n")
            written += 1
    return written


def _read(project: Path, path: Path) -> Shipped:
    if path.resolve() != path or not path.is_file() or path.stat().st_size > _MAX_BYTES:
        raise InputError(f"It is not a plain file of at most {_MAX_BYTES // 1000} kB.")
    found = next(read_markdown(File(path.name, 0, None, path.read_bytes)))
    if not isinstance(found, Item):
        raise InputError("Its front matter cannot be read.")
    draft = found.draft
    front = {str(name).lower(): value for name, value in (draft.metadata or {}).items()}
    text = re.sub(r"\A# .*\n", "", draft.content).strip()
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"A card has from 1 to {MAX_TEXT} characters, and this has {len(text):,}.")
    kind = str(front.get("kind", "")).strip().lower()
    source = Source(
        key=f"file:{digest(project, plain(text))}",
        label=path.relative_to(project).as_posix(),
        project=project,
        passages=[Passage(SourceKind.OUTSIDE, "File", text)],
        doubt="It came with the project's files.",
        read_file=partial(read_project_file, project),
    )
    terms = {"kind": kind if kind in CARD_KINDS else "fact", "files": list(parse_names(front.get("files")))}
    return source, {"quote": text, "text": text, "subject": draft.title[:100], **terms}
