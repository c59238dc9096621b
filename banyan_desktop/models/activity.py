"""Tells whether a model on this computer is writing a reply in this process."""

from collections.abc import Iterator
from contextlib import contextmanager

_replies: list[None] = []


@contextmanager
def replying() -> Iterator[None]:
    _replies.append(None)
    try:
        yield
    finally:
        _replies.pop()


def is_replying() -> bool:
    return bool(_replies)
