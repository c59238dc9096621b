"""Which embedder serves and how far it has got. Answers without loading a model, or numpy."""

import os
from dataclasses import dataclass

from banyan_desktop.memory.embedding.catalog import HASHING, Manifest, manifest_of
from banyan_desktop.memory.embedding.languages import has_other_languages
from banyan_desktop.memory.governance.unlocking import open_seals
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER
from banyan_desktop.store.database import Database

EMBEDDED_UP_TO = """(SELECT coalesce(max(chunk), 0) FROM memory_vectors
    WHERE model = (SELECT id FROM memory_models WHERE identity = ?))"""


def storage_key(identity: str, seal: str | None) -> str:
    """Returns what vectors are stored under. A seal has its own key, since it cannot be embedded while it is locked."""
    return f"{identity}#{seal}" if seal else identity


def override() -> str:
    return os.environ.get("BANYAN_EMBEDDER", "").strip()


def is_automatic(setting: str) -> bool:
    """Tells whether the languages of the memory choose the model."""
    return setting.lower() in ("auto", "onnx")


@dataclass(frozen=True)
class EmbedderChoice:
    wanted: str
    serving: Manifest
    insisted: bool
    """With `onnx`, a missing model is an error, and hashing does not stand in."""

    @classmethod
    def named(cls, setting: str, database: Database) -> "EmbedderChoice":
        if setting.lower() == HASHING.name:
            return cls(HASHING.name, HASHING, insisted=False)
        if not is_automatic(setting):
            return cls(setting, manifest_of(setting) or HASHING, insisted=False)
        wanted = MULTILINGUAL_EMBEDDER if has_other_languages(database) else DEFAULT_EMBEDDER
        serving = manifest_of(wanted) or manifest_of(DEFAULT_EMBEDDER) or HASHING
        return cls(wanted, serving, insisted=setting.lower() == "onnx")

    @property
    def missing(self) -> bool:
        return self.wanted != self.serving.name

    @property
    def notice(self) -> str:
        if self.missing and self.serving is not HASHING:
            return f"Notes in other languages are found mostly by their words, until {self.wanted} is downloaded."
        if self.missing:
            return f"The hashing embedder matches spelling, not meaning, until {self.wanted} is downloaded."
        return "The hashing embedder is chosen: it matches spelling, not meaning." if self.serving is HASHING else ""


def count_pending(database: Database, manifest: Manifest, at_most: int = -1) -> int:
    sql = f"SELECT count(*) FROM (SELECT 1 FROM memory_chunks WHERE seal IS ? AND id > {EMBEDDED_UP_TO} LIMIT ?)"
    seals = (None, *open_seals(database))
    return sum(database.value(sql, seal, storage_key(manifest.identity, seal), at_most) for seal in seals)


def count_passages(database: Database) -> int:
    return int(database.value("SELECT count(*) FROM memory_chunks"))


@dataclass(frozen=True)
class EmbedderInfo:
    model: str
    """The model that is wanted."""
    serving: str
    runtime: str
    dimensions: int
    downloadable: bool
    """The wanted model is not on this computer yet."""
    reranker_ready: bool
    comparer_ready: bool
    notice: str
    """For a person, when hashing serves."""
    passages: int
    pending: int
    problem: str
    """Why background work is held up, if it is."""
    overridden: bool
    """BANYAN_EMBEDDER is set, so the setting has no effect."""

    @property
    def hashing(self) -> bool:
        return self.runtime == "hashing"
