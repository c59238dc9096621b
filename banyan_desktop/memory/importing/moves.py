"""Recognizes the files of a linked folder that were moved or renamed, so that their memories follow them."""

from collections import defaultdict
from collections.abc import Mapping, Set
from pathlib import PurePosixPath

from banyan_desktop.memory.importing.items import digest
from banyan_desktop.memory.store import MemoryStore


class Moves:
    """A new file is a missing one if it has the same text, and also the same name or the same size and time.

    The text alone would not do: notes that were begun from one template share it.
    """

    def __init__(
        self, store: MemoryStore, source: str, before: Mapping[str, str], now: Mapping[str, str], away: Set[str]
    ) -> None:
        """`before` and `now` have each file's signature, which begins with its size and time."""
        self._traits = {name: _traits_of(name, signature) for name, signature in now.items() if name not in before}
        self._missing: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._taken: set[int] = set()
        wanted = {trait for traits in self._traits.values() for trait in traits}
        gone: dict[str, set[str]] = {}
        for location in store.locations(source, forgotten_too=True) if wanted else ():
            # A location may be inside an archive or a message.
            above = [location, *map(str, PurePosixPath(location).parents)]
            if any(name in now or name in away for name in above):
                continue
            file = next((name for name in above if name in before), location)
            if traits := wanted.intersection(_traits_of(file, before.get(file, ""))):
                gone[location] = traits
        for location, number, content in store.read_locations(source, gone) if gone else ():
            for trait in gone[location]:
                self._missing[trait, digest(content)].append(number)

    def claim(self, file: str, content: str) -> int | None:
        """Returns the number of the memory that this item of a new file was before, at most once."""
        for trait in self._traits.get(file, ()) if self._missing else ():
            numbers = self._missing.get((trait, digest(content)), [])
            while numbers:
                if (number := numbers.pop()) not in self._taken:
                    self._taken.add(number)
                    return number
        return None


def _traits_of(location: str, signature: str) -> tuple[str, str]:
    return "/".join(signature.split("/")[:2]), PurePosixPath(location).name
