"""Does once for a whole run what nearly every test would repeat. Child processes still do it all for themselves."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from types import SimpleNamespace

import pytest

from banyan_desktop.store.database import Database


@pytest.fixture(scope="session", autouse=True)
def new_databases_are_copied(tmp_path_factory):
    """Running every migration takes ten times as long as copying their result."""
    empty, open_database = tmp_path_factory.mktemp("empty") / "banyan.db", Database.__init__
    Database(empty).connection.close()

    def open_copy(database, path):
        if not path.exists():
            with suppress(OSError):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                    os.link(shutil.copy(empty, scratch), path)
        open_database(database, path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "__init__", open_copy)
        yield


@pytest.fixture(scope="session", autouse=True)
def the_comparer_of_cards_is_loaded_once():
    from banyan_desktop.app.learning import similar_cards

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similar_cards, "OnnxModel", SimpleNamespace(named=cache(similar_cards.OnnxModel.named)))
        yield
