import shutil
import sqlite3
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QWidget

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.errors import BanyanError
from banyan_desktop.ui.desktop.startup_error import explain_startup_error
from tests.support.embedded_model import folder_of
from tests.support.harness import put
from tests.support.scripted_server import say


def test_a_start_on_a_damaged_database_offers_to_restore_a_backup(person, cli, home, tmp_path):
    cli("memory", "add", "The tide turns at noon.")
    cli("backup", tmp_path / "good.banyanbackup")
    (tmp_path / "bad.banyanbackup").write_text("Not a backup")
    for file in home.glob("banyan.db*"):
        file.unlink()
    (home / "banyan.db").write_bytes(b"\xff" * 8192)
    with pytest.raises(BanyanError) as refused:
        Banyan()
    person.window = QWidget()
    shown = person.loop.create_task(explain_startup_error(person.window, refused.value))
    person.sees("Banyan cannot start", "banyan.db is damaged")
    for name, outcome in (("bad", "is not a backup"), ("good", "Restored, with 1 memory")):
        person.click("Restore a backup…")
        person.choose_file(tmp_path / f"{name}.banyanbackup")
        person.sees(outcome)
    person.click("Quit")
    person.until(shown.done)
    person.window = None
    assert shown.result() == 3 and "tide" in cli("memory", "list").out


def test_a_file_that_is_no_backup_is_refused_before_any_question(person, cli, tmp_path):
    (tmp_path / "bad.banyanbackup").write_text("Not a backup")
    person.open(cli.folder).menu("Restore a backup")
    person.choose_file(tmp_path / "bad.banyanbackup")
    person.sees("is not a backup of Banyan", "What should be done")


def test_a_model_file_that_vanishes_is_named_and_its_return_is_noticed(
    person, project, small_model, tmp_path, monkeypatch
):
    installed = folder_of(small_model)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    copy = shutil.copytree(installed, folder_of(small_model), copy_function=lambda old, new: Path(new).symlink_to(old))
    person.open(project).select("Embedded model", "135M")
    person.click("Use this model")
    person.stops_seeing("Choose a model")
    person.go("Memory")
    (copy / "model.gguf").rename(tmp_path / "moved")
    person.go("Work")
    person.sees("Your model is not ready", f"A file of this model, in {copy}, is missing", "Download")
    person.go("Memory")
    (tmp_path / "moved").rename(copy / "model.gguf")
    person.go("Work")
    person.stops_seeing("Your model is not ready")


def test_a_bad_setting_is_named_and_the_window_works_on_with_estimates_marked(person, cli):
    put(cli.home, {"settings.toml": "zoom = 9000"})
    cli.server.reports_usage = False
    cli.script("work", say("All is well."))
    person.open(cli.folder).menu("New conversation")
    person.enter("Message", "Do work.")
    person.sees("All is well.", "out (estimated)", "tokens (estimated)")
    person.until(lambda: any("line 1: zoom" in notice for notice in person.notices))
    person.inside.session.go("activity", "spend")
    person.sees("BY MODEL", "of 50M tokens (estimated)")


def test_a_form_keeps_what_was_typed_when_the_disk_is_full(person, cli, monkeypatch):
    def refuse(*_, **__):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(MemoryService, "add", refuse)
    person.open(cli.folder).menu("New memory")
    person.type("Text", "A long note")
    person.click("Save")
    person.sees("Free some space", "A long note")
    person.click("Cancel")


def test_a_slow_form_offers_no_cancel_that_would_not_stop_it(person, cli, monkeypatch):
    released, add = threading.Event(), MemoryService.add

    def add_late(*arguments, **options):
        released.wait(30)
        return add(*arguments, **options)

    monkeypatch.setattr(MemoryService, "add", add_late)
    person.open(cli.folder).menu("New memory")
    person.type("Text", "A late note")
    person.click("Save")
    person.stops_seeing("Cancel")
    person.click("Go on in the background")
    person.closes_dialog()
    released.set()
    person.go("Memory")
    person.sees("A late note")
