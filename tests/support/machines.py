"""Machines that are this computer, reached through `env`, each with a folder of its own."""

import shlex
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.harness import sql


def wait_until(condition, seconds=90):
    """Polls for something in another process that no event announces."""
    deadline = time.monotonic() + seconds
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def have_ended(processes):
    """Counts a zombie as ended, since some containers are slow to reap them."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


class Box:
    def __init__(self, cli, name, folder):
        self.cli, self.name, self.folder = cli, name, folder
        self.via = shlex.join(["env", f"XDG_CACHE_HOME={folder}"])

    @property
    def home(self):
        return next(self.folder.glob("banyan-worker/*"))

    def workers(self):
        found = psutil.process_iter(["cmdline", "cwd"])
        return [one for one in found if "serve" in (one.info["cmdline"] or ()) and one.info["cwd"] == str(self.home)]

    def count_commands(self):
        query = f"SELECT count(*) FROM events WHERE kind = 'machine.ran' AND data ->> 'machine' = '{self.name}'"
        return sql(self.cli.home, query)[0][0]

    def holds(self, text):
        return any(text.encode() in path.read_bytes() for path in (self.home / "projects").rglob("*") if path.is_file())


@pytest.fixture
def add_box(cli, tmp_path):
    def add(name="box", *options, via=""):
        box = Box(cli, name, tmp_path / f"cache of {name}")
        cli("machine", "add", name, "--via", f"{box.via} {via}", *options)
        return box

    return add
