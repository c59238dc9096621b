"""What a search for extensions has found. One file's problem never keeps the others from loading."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.settings.formats.documents import MAX_BYTES, Document


@dataclass(frozen=True)
class Unsupported:
    """Something in another tool's file that has no effect in Banyan."""

    path: Path
    # The path, as a person is shown it.
    place: str
    what: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.what}. {self.reason}."


@dataclass
class Discovery:
    # For a project, the folder that its files must really lie in.
    within: Path | None = None
    parts: list[ExtensionPart[object]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Those of the problems that may hide a guard or a cap, so that no work can go on.
    blocking: list[str] = field(default_factory=list)
    unsupported: list[Unsupported] = field(default_factory=list)

    def leave_out(self, path: Path, what: str, reason: str) -> None:
        self.unsupported.append(Unsupported(path, self.name_of(path), what, reason.rstrip(".")))

    def leave_out_keys(self, path: Path, keys: Sequence[str]) -> None:
        if keys:
            self.leave_out(path, ", ".join(keys)[:1000], f"Banyan does not use {'these' if len(keys) > 1 else 'this'}")

    def name_of(self, path: Path) -> str:
        if self.within and path.is_relative_to(self.within):
            return path.relative_to(self.within).as_posix()
        return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)

    @contextmanager
    def attempt(self, *, restricts: bool = False) -> Iterator[None]:
        """Records a problem in the block and goes on. With `restricts`, the problem also stops all work."""
        try:
            yield
        except (ConfigurationError, OSError) as error:
            self.problems.append(str(error))
            if restricts:
                self.blocking.append(str(error))

    def read(self, path: Path, max_bytes: int | None = None) -> Document:
        if self.within and not Path(os.path.realpath(path)).is_relative_to(self.within):
            raise ConfigurationError(f"{path} is a link that leads out of the project.")
        return Document.read(path, max_bytes or MAX_BYTES)
