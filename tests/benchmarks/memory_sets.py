"""Shared by the memory benchmarks: the labelled sets, loaded into a scratch data folder."""

import json
import os
import time
from contextlib import contextmanager

from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.memory import DEFAULT_EMBEDDER
from banyan_desktop.store.database import Database


def rows_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def open_service(home):
    return MemoryService(Database(home / "banyan.db"), SettingsFile(home))


def loaded(home, corpus, model=DEFAULT_EMBEDDER):
    """A store with the corpus imported and embedded. A folder kept from an earlier run is reused."""
    os.environ["BANYAN_EMBEDDER"] = model
    service = open_service(home)
    report = service.files.import_paths([corpus])
    assert not report.errors, report.errors
    service.models.download()
    service.embed_pending()
    return service


@contextmanager
def timed(samples):
    """Appends (wall, CPU) seconds. CPU time covers every thread of the process."""
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    samples.append((time.perf_counter() - wall, time.process_time() - cpu))
