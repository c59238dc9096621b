"""The search models of one process: fetched on request, loaded on first use, and swapped when the choice changes."""

import importlib.util
import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from banyan_desktop.errors import ConfigurationError, InputError
from banyan_desktop.memory.embedding import catalog, languages
from banyan_desktop.memory.embedding.catalog import HASHING, manifest_of
from banyan_desktop.memory.embedding.status import EmbedderChoice, count_pending, is_automatic, override
from banyan_desktop.memory.records import OnProgress, Progress, ignore_progress, storable
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.memory import COMPARER, EMBEDDERS, MULTILINGUAL_EMBEDDER, MemorySettings
from banyan_desktop.store.database import Database

if TYPE_CHECKING:
    from banyan_desktop.memory.embedding.runtime import Embedder, OnnxModel
    from banyan_desktop.memory.search.engine import SearchEngine

BATCH = 16
HASHING_BATCH = 512


class SearchModels:
    def __init__(self, database: Database, settings: SettingsFile) -> None:
        self._database, self._settings = database, settings
        self._lock, self._embedding = threading.Lock(), threading.Lock()
        self._engine: SearchEngine | None = None
        self._embedder: Embedder | None = None
        self._rerankers: dict[str, OnnxModel] = {}

    def choice(self) -> EmbedderChoice:
        return EmbedderChoice.named(override() or self.settings().embedder, self._database)

    def choose_by_languages(self, stop: Callable[[], bool]) -> EmbedderChoice:
        """Chooses after looking at the languages of all that is new."""
        while self._is_automatic() and not stop() and languages.count_next(self._database):
            pass
        return self.choice()

    def choose_for_search(self, limit: int) -> EmbedderChoice:
        """Does the same if so little is new that the search will embed it first."""
        if self._is_automatic():
            languages.count_next(self._database, limit)
        return self.choice()

    def download(
        self,
        *,
        reranker: bool = True,
        multilingual: bool = False,
        progress: OnProgress = ignore_progress,
        cancel: threading.Event | None = None,
    ) -> None:
        """Fetches what is missing. This is the only use that memory makes of the network.

        With `multilingual`, that includes the model that notes in other languages would need.
        """
        settings, wanted = self.settings(), self.choose_by_languages(lambda: False).wanted
        models: dict[catalog.Role, str] = {}
        if wanted != HASHING.name:
            models["embedder"] = wanted
        if multilingual and self._is_automatic() and wanted != MULTILINGUAL_EMBEDDER:
            models["second embedder"] = MULTILINGUAL_EMBEDDER
        if reranker and (models or settings.rerank):
            models["reranker"] = settings.reranker
        catalog.prepare(models, progress, cancel or threading.Event())

    def download_comparer(
        self, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None
    ) -> None:
        catalog.prepare({"comparer": COMPARER}, progress, cancel or threading.Event())

    def use(self, name: str, *, progress: OnProgress = ignore_progress, cancel: threading.Event | None = None) -> None:
        """Downloads the model if need be, and only then makes it the setting. Its vectors are then pending.

        `name` is a key of `settings.memory.EMBEDDERS`, or any sentence-transformers model by name or folder.
        """
        if not (name := storable(name).strip()):
            raise InputError("Name a model, or auto or hashing.")
        if name.startswith((".", "~")):
            name = os.path.abspath(os.path.expanduser(name))
        if (choice := EmbedderChoice.named(name, self._database)).missing:
            catalog.prepare({"embedder": choice.wanted}, progress, cancel or threading.Event())
        if not EmbedderChoice.named(name, self._database).missing:
            self._settings.change(lambda settings: setattr(settings.memory, "embedder", name))

    def offered(self) -> dict[str, str]:
        """Returns the labels, by name, of the models that this copy has or can prepare."""
        can_prepare = importlib.util.find_spec("torch")
        return {name: label for name, label in EMBEDDERS.items() if can_prepare or "/" not in name or manifest_of(name)}

    def settings(self) -> MemorySettings:
        return self._settings.load(only="memory").memory

    def engine(self) -> "SearchEngine":
        from banyan_desktop.memory.search.engine import SearchEngine

        with self._lock:
            self._engine = self._engine or SearchEngine(self._database)
            return self._engine

    def embedder(self, choice: EmbedderChoice) -> "Embedder":
        from banyan_desktop.memory.embedding.hashing import HashingEmbedder
        from banyan_desktop.memory.embedding.runtime import ModelEmbedder

        if choice.insisted and choice.serving is HASHING:
            raise ConfigurationError(f"{choice.wanted} is not downloaded. Run “banyan embedder download”.")
        with self._lock:
            if self._embedder is None or self._embedder.manifest != choice.serving:
                self._unload()
                self._embedder = HashingEmbedder() if choice.serving is HASHING else ModelEmbedder(choice.serving)
            return self._embedder

    def reranker(self, name: str) -> "OnnxModel | None":
        from banyan_desktop.memory.embedding.runtime import OnnxModel

        with self._lock:
            if name not in self._rerankers and manifest_of(name):
                self._rerankers = {name: OnnxModel.named(name)}
            return self._rerankers.get(name)

    def embed_pending(self, choice: EmbedderChoice, progress: OnProgress, stop: Callable[[], bool]) -> int:
        """Embeds the backlog. Processes take turns by the batch, so that none repeats another's work."""
        total = count_pending(self._database, choice.serving)
        if not total and not choice.insisted:
            return 0
        from filelock import FileLock, Timeout

        from banyan_desktop.memory.embedding.backlog import embed_next

        embedder = self.embedder(choice)
        turn = FileLock(self._database.path.with_name("embedding.lock"))
        done = 0
        while not stop():
            try:
                with turn.acquire(cancel_check=stop), self._embedding:
                    count = embed_next(self._database, embedder, HASHING_BATCH if choice.serving is HASHING else BATCH)
            except Timeout:
                break
            if not count:
                break
            done += count
            progress(Progress("Embedding", done, max(done, total)))
        return done

    def catch_up(self, choice: EmbedderChoice, limit: int) -> bool:
        """Embeds a small backlog on the spot, so that what was just written is found. False if it is larger."""
        from banyan_desktop.memory.embedding.backlog import embed_next

        batch = BATCH
        if choice.serving is HASHING:
            limit, batch = limit * 200, HASHING_BATCH
        pending = count_pending(self._database, choice.serving, limit + 1)
        if pending > limit:
            return False
        if pending:
            with self._embedding:
                # Whoever had the turn may have done the work.
                pending = min(pending, count_pending(self._database, choice.serving, limit))
                while pending > 0 and (count := embed_next(self._database, self.embedder(choice), batch)):
                    pending -= count
        return True

    def drop_index(self) -> None:
        with self._lock:
            self._engine = None

    def close(self) -> None:
        with self._lock:
            self._unload()
            self._engine, self._rerankers = None, {}

    def _is_automatic(self) -> bool:
        return is_automatic(override() or self.settings().embedder)

    def _unload(self) -> None:
        if self._embedder:
            self._embedder.close()
        self._embedder = None
