"""What is asked of a machine, and what it answers.

A machine trusts this computer, so requests are pickled. Nothing is trusted the other way, so replies are plain values.
"""

import pickle
import zlib
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

import msgpack

from banyan_desktop.workspace.machines.transfer import MAX_RETURNED_BYTES, Delta, ReturnedFile
from banyan_desktop.workspace.task_workspace import Dependencies

if TYPE_CHECKING:
    from pydantic import TypeAdapter

MAX_REPLY_BYTES = MAX_RETURNED_BYTES + 50 * 1024**2


@dataclass(frozen=True)
class ProjectVersion:
    """A project as a goal began with it."""

    id: str
    # Where commands see it.
    folder: str
    tree: str
    domains: tuple[str, ...]
    setup: str


@dataclass(frozen=True)
class Introduction:
    """Asks which of a project's trees the machine has, and for its toolchains."""

    project_id: str
    toolchains: list[str]


@dataclass(frozen=True)
class Preparation:
    """Brings a project's files, and has its dependencies installed."""

    project: ProjectVersion
    delta: Delta
    excludes: bytes


@dataclass(frozen=True)
class ShellCall:
    # To `collect` is only to fetch what jobs have written.
    action: Literal["run", "start_job", "stop_job", "collect"]
    command: str = ""
    seconds: float = 0
    network: bool = False
    alone: bool = False
    job: str = ""


@dataclass(frozen=True)
class SessionStep:
    """A call on the files `tree`, in a session that keeps its ignored files and processes from step to step."""

    project: ProjectVersion
    session: str
    # It rises whenever the session's processes are to be ended.
    epoch: int
    call: ShellCall
    deltas: list[Delta]
    base: str
    tree: str
    dependencies: Dependencies
    outputs: list[str]
    # Ignored files that the user gave, or that a file tool wrote: permissions and content, or None if removed.
    loose_files: dict[str, tuple[int, bytes] | None]


@dataclass(frozen=True)
class JobsQuery:
    session: str


@dataclass(frozen=True)
class SessionStop:
    """Ends the processes of a session's epoch, or with None the whole session."""

    session: str
    epoch: int | None


MachineRequest = Introduction | Preparation | SessionStep | JobsQuery | SessionStop


@dataclass
class MachineReply:
    worker: str = ""
    # Why the machine could not do what was asked.
    error: str = ""
    trees: list[str] = field(default_factory=list)
    toolchains: dict[str, str] = field(default_factory=dict)
    exit_code: int | None = 0
    output: str = ""
    seconds: float = 0.0
    log: bytes = b""
    files: list[ReturnedFile] = field(default_factory=list)
    # The fields of `Traffic`.
    traffic: tuple[int, list[str], list[int]] = field(default_factory=lambda: (0, [], []))
    # Each job's exit code, if it has ended, and its output.
    jobs: dict[str, tuple[int | None, str]] = field(default_factory=dict)


def pack_request(request: MachineRequest) -> bytes:
    return zlib.compress(pickle.dumps(request, 5), 1)


def unpack_request(packed: bytes) -> MachineRequest:
    request: MachineRequest = pickle.loads(zlib.decompress(packed))
    return request


def pack_reply(reply: MachineReply) -> bytes:
    return zlib.compress(msgpack.packb(vars(reply), unicode_errors="replace"), 1)


def unpack_reply(packed: bytes) -> MachineReply:
    try:
        fields = msgpack.unpackb(zlib.decompressobj().decompress(packed, MAX_REPLY_BYTES))
        return _reply_adapter().validate_python(fields)
    except (ValueError, TypeError, zlib.error):
        return MachineReply(error="Its reply was malformed, or too large.")


@cache
def _reply_adapter() -> "TypeAdapter[MachineReply]":
    # A machine does not have pydantic.
    from pydantic import ConfigDict, TypeAdapter, with_config

    return TypeAdapter(with_config(ConfigDict(allow_inf_nan=False))(MachineReply))
