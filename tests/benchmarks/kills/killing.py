"""Kills one command while it works."""

import signal
import time
from contextlib import suppress
from functools import partial

import psutil
from filelock import FileLock

from tests.support.machines import have_ended, wait_until


def kill_during(cli, arguments, has_begun, seconds, totals, codes=(0,)):
    """Kills the command `seconds` after it has begun. Returns False if it ended by itself, with one of `codes`."""
    children = []
    with cli.process(*arguments) as process:
        while process.poll() is None and not has_begun():
            time.sleep(0.002)
        time.sleep(seconds)
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        errors = process.communicate()[1]
    assert "unexpected" not in errors and process.returncode in (-signal.SIGKILL, *codes), errors
    if process.returncode != -signal.SIGKILL:
        return False
    totals.update({"kills": 1, "with a child process": bool(children)})
    assert wait_until(partial(have_ended, children), 10), "A process was left running"
    # A child that was forked just then shares the goal's lock until it starts its own program.
    for lock in cli.home.glob("locks/*"):
        FileLock(lock).acquire(timeout=2).lock.release()
    return True


def after_events(journal, count):
    """Returns a test of whether so many more events have been recorded."""
    last = journal.latest() + count
    return lambda: journal.latest() >= last
