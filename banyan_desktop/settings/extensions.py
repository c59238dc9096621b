"""MCP servers, hooks and outside agents, as a settings file states them."""

import shlex
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

NAME = r"^[\w@][\w .@/:#+&()-]{0,99}$"
Name = Annotated[str, StringConstraints(pattern=NAME)]
Word = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Event = Literal[
    "before_tool", "after_tool", "task_start", "task_end", "goal_start", "goal_end", "needs_you", "finished"
]
# These only tell the user something. They guard nothing, and need nothing of the project.
ALERTS: tuple[Event, ...] = ("needs_you", "finished")


class _Program(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    command: Word = ""
    args: list[Word] = []
    env: dict[Word, Word] = {}

    @property
    def line(self) -> str:
        return shlex.join([self.command, *self.args])


class OAuthSettings(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    # For a service that does not let a program register itself.
    client_id: str = ""
    client_secret: str = ""
    callback_port: int | None = Field(default=None, ge=1, le=65535)
    # In place of those that the server suggests.
    scopes: list[Annotated[str, StringConstraints(pattern=r"^[!#-\[\]-~]+$")]] = []


class ServerInput(BaseModel, frozen=True, extra="forbid"):
    """A value that the user gives when signing in, and that stands for `${input:NAME}`."""

    description: str = ""
    password: bool = False
    default: str | None = None


class McpServer(_Program, frozen=True):
    # From the project's folder.
    cwd: Word = ""
    env_file: Word = ""
    url: str = ""
    headers: dict[str, str] = {}
    description: str = Field(default="", max_length=300)
    seconds: float = Field(default=120, gt=0, le=3600)
    # By tool, in place of what the server says of it.
    effects: dict[str, Literal["read", "change"]] = {}
    enabled_tools: list[str] | None = None
    disabled_tools: list[str] = []
    oauth: OAuthSettings = OAuthSettings()
    inputs: dict[str, ServerInput] = {}

    @property
    def texts(self) -> list[str]:
        """Returns every text in which variables are filled in."""
        single = [self.command, self.cwd, self.env_file, self.url, self.oauth.client_id, self.oauth.client_secret]
        return [*single, *self.args, *self.env.values(), *self.headers.values()]

    def offers(self, tool: str) -> bool:
        return tool not in self.disabled_tools and (self.enabled_tools is None or tool in self.enabled_tools)

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("a server needs either a “command” or a “url”")
        if self.url and not self.url.startswith(("http://", "https://", "${")):
            raise ValueError("the “url” must start with http:// or https://")
        return self


class Hook(BaseModel, frozen=True, extra="forbid"):
    on: Event
    command: Word = Field(min_length=1)
    # Patterns of names. With none, every tool.
    tools: list[str] = []
    seconds: float = Field(default=30, gt=0, le=600)


class OutsideAgent(_Program, frozen=True):
    command: Word = Field(min_length=1)
    network: bool = False
    # Folders and files that it may read and write, for its login.
    credentials: list[Word] = []
    # The way to sign in that the user chose, which is used again whenever the agent asks.
    auth_method: str = ""
