"""Who is asking: the user, a project's agents, an outside client, or Banyan itself."""

from dataclasses import dataclass, replace
from pathlib import Path

from banyan_desktop.memory.records import storable

AGENTS, CLIENT = "agents", "client:"
# All agents and all clients, those yet to connect too. Only the library can be shared so.
EVERYONE = "everyone"
MAX_CLIENT_NAME = 500


@dataclass(frozen=True)
class Caller:
    name: str
    """As a memory's history shows it."""
    subject: str
    """Whose grants apply: `user`, `agents:FOLDER` or `client:NAME`. Any other has none."""
    within: tuple[str, ...] = ()
    """If given, it keeps to these of its namespaces."""
    reads_library: bool = False
    """Whether it reads the library with no grant."""

    @property
    def is_client(self) -> bool:
        return self.subject.startswith(CLIENT)

    @property
    def is_user(self) -> bool:
        return self.subject == "user"

    @classmethod
    def agents_of(cls, project: Path) -> "Caller":
        return cls("agent", storable(f"{AGENTS}:{project.resolve()}"))

    @classmethod
    def assistant_of(cls, project: Path) -> "Caller":
        return replace(cls.agents_of(project), reads_library=True)

    @classmethod
    def client(cls, name: str) -> "Caller":
        printable = "".join(filter(str.isprintable, storable(name[:MAX_CLIENT_NAME])))
        name = " ".join(printable.split()) or "unnamed"
        return cls(f"the client {name}" if name.casefold() in _OWN_NAMES else name, CLIENT + name)


USER = Caller("user", "user")
# Answers a question from what the assistant reads in every project.
ANSWERER = Caller("agent", f"{AGENTS}:", reads_library=True)
# Everyone who comes over HTTP without a NID.
ANONYMOUS = Caller("anonymous", f"{CLIENT}anonymous")
# Banyan's own work for the user.
RULES, CURATOR, RETENTION, MOUNTER = (Caller(name, "user") for name in ("Banyan", "the curator", "retention", "a pack"))
_OWN_NAMES = {"agent", "an agent", "you", *(one.name.casefold() for one in (USER, RULES, CURATOR, RETENTION, MOUNTER))}
