"""Other computers that may run commands, as the settings file states them."""

import os
import shlex
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints, field_validator

MAX_MACHINES, MAX_SLOTS = 32, 1024
MACHINE_NAME = r"^\w[\w.@-]{0,62}$"
MachineName = Annotated[str, StringConstraints(pattern=MACHINE_NAME)]


class ClusterHost(BaseModel, frozen=True, extra="forbid"):
    """One computer of an existing Dask cluster, and the files that let this one in."""

    # That of the whole cluster, as it was added.
    name: str
    host: str = ""
    authority: str = ""
    certificate: str = ""
    key: str = ""


class Machine(BaseModel, frozen=True, extra="forbid"):
    # What is put before a command line to run it there, such as `ssh box`. For a cluster, its address.
    via: str
    cluster: ClusterHost | None = None
    # Names Banyan's folder on it.
    id: str = Field(pattern=r"^[0-9a-f]{12}$")
    cores: int = Field(default=1, ge=1, le=MAX_SLOTS)
    # How many commands it runs at once. Zero for one on each core.
    slots: int = Field(default=0, ge=0, le=MAX_SLOTS)
    system: str = ""

    @field_validator("via")
    @classmethod
    def _require_command(cls, via: str) -> str:
        if "\0" in via or not shlex.split(via):
            raise ValueError("give a command, such as “ssh box”")
        return via.strip()

    @property
    def width(self) -> int:
        return self.slots or self.cores

    @property
    def command(self) -> list[str]:
        """Returns the command line that starts a shell there, unless it is a cluster's."""
        return [*map(os.path.expanduser, shlex.split(self.via)), "sh"]
