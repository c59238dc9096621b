"""The public Python API. The names in `__all__` keep working from one release to the next; nothing else is public."""

from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.memory.service import Changes
from banyan_desktop.errors import BanyanError, ConfigurationError, InputError
from banyan_desktop.memory.importing.report import ImportReport, Problem
from banyan_desktop.memory.records import DEFAULT_NAMESPACE, Draft, Event, Filters, Memory, UnknownMemoryError
from banyan_desktop.memory.search.results import Hit, Mode

__all__ = [
    "BanyanError",
    "ConfigurationError",
    "Event",
    "Hit",
    "ImportReport",
    "InputError",
    "Memories",
    "Memory",
    "Problem",
    "UnknownMemoryError",
]


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


class Memories:
    """The user's memory, shared with the window and the command line. Safe to use from several threads."""

    def __init__(self, home: str | PathLike[str] | None = None) -> None:
        self._service = Banyan(None if home is None else Path(home)).memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._service.close()

    def add(
        self,
        content: str,
        *,
        namespace: str = DEFAULT_NAMESPACE,
        kind: str = "note",
        title: str = "",
        tags: Sequence[str] = (),
        author: str = "",
        thread: str = "",
        metadata: Any = None,
    ) -> Memory:
        draft = Draft(
            content=content,
            namespace=namespace,
            kind=kind,
            title=title,
            tags=_names(tags),
            author=author,
            thread=thread,
            metadata=metadata,
        )
        return self._service.add(draft)

    def get(self, memory_id: str) -> Memory:
        return self._service.get(memory_id)

    def update(
        self, memory_id: str, content: str | None = None, *, title: str | None = None, tags: Sequence[str] | None = None
    ) -> Memory:
        changes = Changes()
        if content is not None:
            changes["content"] = content
        if title is not None:
            changes["title"] = title
        if tags is not None:
            changes["tags"] = _names(tags)
        return self._service.edit(memory_id, **changes)

    def forget(self, memory_id: str, *, reason: str = "") -> None:
        self._service.forget(memory_id, reason)

    def history(self, memory_id: str) -> list[Event]:
        return self._service.history(memory_id)

    def restore(self, memory_id: str, version: int) -> Memory:
        return self._service.restore(memory_id, version)

    def search(
        self,
        query: str,
        *,
        k: int = 10,
        mode: Mode = "hybrid",
        rerank: bool | None = None,
        namespace: str | Sequence[str] | None = None,
        kind: str | Sequence[str] | None = None,
        tags: Sequence[str] = (),
        source: str | PathLike[str] | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[Hit]:
        filters = Filters(
            namespaces=_names(namespace),
            kinds=_names(kind),
            tags=_names(tags),
            sources=() if source is None else (str(Path(source).expanduser().resolve()),),
            since=since,
            until=until,
        )
        return list(self._service.search(query, filters, k=k, mode=mode, rerank=rerank).hits)

    def latest(self, *, namespace: str | Sequence[str] | None = None, limit: int = 20, offset: int = 0) -> list[Memory]:
        return self._service.browse(Filters(namespaces=_names(namespace)), offset=offset, limit=limit)

    def import_path(self, path: str | PathLike[str], *, namespace: str | None = None) -> ImportReport:
        return self._service.files.import_paths([Path(path)], namespace=namespace)

    def export(self, path: str | PathLike[str], *, namespace: str | Sequence[str] | None = None) -> int:
        return self._service.files.export(Path(path), Filters(namespaces=_names(namespace)))

    def index(self) -> int:
        return self._service.embed_pending()
