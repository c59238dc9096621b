"""The settings file. It is read afresh for each use, because several processes share it."""

import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.settings.connections import Connection, KeySource, ModelChoice, ModelFacts, Price
from banyan_desktop.settings.extensions import Hook, McpServer, Name, OutsideAgent
from banyan_desktop.settings.formats.documents import Document, explain
from banyan_desktop.settings.machines import Machine, MachineName
from banyan_desktop.settings.memory import MemorySettings
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.settings.problems import read_usable

MAX_WORKERS = 64
MIN_ZOOM, MAX_ZOOM = 70, 200


class Autonomy(StrEnum):
    ASK = "ask"
    CONSERVATIVE = "conservative"
    BALANCED = "balanced"
    AUTO_ACCEPT = "auto-accept"
    YOLO = "yolo"

    def at_least(self, other: "Autonomy") -> bool:
        levels = list(Autonomy)
        return levels.index(self) >= levels.index(other)


class LimitSettings(BaseModel, extra="forbid", allow_inf_nan=False):
    """What stops a runaway agent, what a new goal may spend, and what all may in a day. Zero dollars means no cap."""

    attempts: int = Field(default=3, ge=1)
    command_seconds: float = Field(default=600, gt=0)
    # For the experiments on each part of a change, when it is graded.
    proof_seconds: float = Field(default=60, ge=0)
    task_steps: int = Field(default=150, ge=1)
    task_seconds: float = Field(default=3600, gt=0)
    task_tokens: int = Field(default=5_000_000, ge=1)
    goal_steps: int = Field(default=25_000, ge=1)
    goal_seconds: float = Field(default=48 * 3600, gt=0)
    goal_tokens: int = Field(default=10_000_000, ge=1)
    goal_usd: float = Field(default=0, ge=0)
    goal_depth: int = Field(default=4, ge=1, le=16)
    turn_steps: int = Field(default=1000, ge=1)
    conversation_tokens: int = Field(default=20_000_000, ge=1)
    daily_tokens: int = Field(default=50_000_000, ge=1)
    daily_usd: float = Field(default=0, ge=0)


class Learning(BaseModel, extra="forbid"):
    background: bool = True
    review_all: bool = False
    daily_tokens: int = Field(default=200_000, ge=1)
    # Folders.
    without_recall: list[str] = []
    without_learning: list[str] = []


class WebSearchSettings(BaseModel, frozen=True, extra="forbid"):
    # With none, agents have no tool to search the web.
    provider: Literal["", "brave", "searxng"] = ""
    address: str = ""
    key_source: KeySource = "none"
    key_variable: str = ""

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if self.provider and not re.match(r"https?://[^/\s]", self.root):
            raise ValueError("give the search server's address, starting with http:// or https://")
        return self

    @property
    def root(self) -> str:
        return self.address.strip() or ("https://api.search.brave.com" if self.provider == "brave" else "")


class ProjectSettings(BaseModel, frozen=True, extra="forbid"):
    # The assistant's changes wait in a worktree until they are merged.
    isolated: bool = True
    # The verification profile. With none, the project's test command is found by rule.
    checks: list[str] = []
    # What the project's sandbox may also reach: paths, ports of the user's loopback, domains and variables.
    read: list[str] = []
    ports: list[int] = []
    domains: list[str] = []
    variables: list[str] = []
    # The other computers that it may be sent to.
    machines: list[str] = []


class Settings(BaseModel, extra="forbid"):
    connection: str = ""
    autonomy: Autonomy = Autonomy.BALANCED
    workers: int = Field(default=4, ge=1, le=MAX_WORKERS)
    supervise: bool = True
    theme: str = "system"
    zoom: int = Field(default=100, ge=MIN_ZOOM, le=MAX_ZOOM)
    notifications: bool = True
    close_to_tray: bool = True
    keep_awake: bool = True
    # A command, which may hold {file} and {line}.
    editor: str = ""
    connections: dict[str, Connection] = {}
    prices: dict[str, Price] = {}
    models: dict[str, ModelFacts] = {}
    # By the keys that switch to it.
    model_shortcuts: dict[str, ModelChoice] = {}
    # Hosts, each with or without a port, that agents may fetch from although their addresses are private.
    private_hosts: list[str] = []
    web_search: WebSearchSettings = WebSearchSettings()
    projects: dict[str, ProjectSettings] = {}
    limits: LimitSettings = LimitSettings()
    setup_commands: dict[str, str] = {}
    memory: MemorySettings = MemorySettings()
    learning: Learning = Learning()
    node: NodeSettings = NodeSettings()
    mcp_servers: dict[Name, McpServer] = {}
    hooks: list[Hook] = []
    outside_agents: dict[Name, OutsideAgent] = {}
    machines: dict[MachineName, Machine] = {}
    # The instructions, rules, hooks, servers and commands of Claude Code, Codex, Cursor and VS Code in your home.
    use_other_tools: bool = True

    @property
    def key_variables(self) -> set[str]:
        """Returns the names of the environment's variables that hold the keys of connections and of web search."""
        return {self.web_search.key_variable, *(one.key_variable for one in self.connections.values())} - {""}

    def of_project(self, folder: Path) -> ProjectSettings:
        return self.projects.get(str(folder)) or ProjectSettings()


class SettingsFile:
    def __init__(self, home: Path) -> None:
        self.path = home / "settings.toml"

    def load(self, only: Literal["memory", "node"] | None = None) -> Settings:
        """Reads the settings, and raises for a bad value that may restrict.

        A caller that uses `only` one table is stopped by no other's.
        """
        settings, problems = read_usable(self._read_document(), Settings)
        for problem in problems:
            if problem.stops(only):
                raise ConfigurationError(problem.text)
            if problem.stops("node"):
                # The default is not to serve.
                settings.node = NodeSettings()
        return settings

    def problems(self) -> list[str]:
        """Names each bad value, whether or not it stops anything."""
        try:
            return [problem.text for problem in read_usable(self._read_document(), Settings)[1]]
        except (ConfigurationError, OSError) as error:
            return [str(error)]

    def require_no_problems(self) -> None:
        if problems := self.problems():
            raise ConfigurationError("\n".join(problems))

    def revision(self) -> tuple[int, int] | None:
        """Returns a value that differs after any change, by any process."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ino

    def change(self, edit: Callable[[Settings], object]) -> Settings:
        """Applies `edit` to the current settings and saves them, keeping the comments of untouched keys."""
        import tomlkit
        from filelock import FileLock

        with FileLock(self.path.with_suffix(".lock")):
            settings = self.load()
            before = settings.model_dump(mode="json", exclude_defaults=True)
            edit(settings)
            after = settings.model_dump(mode="json", exclude_defaults=True)
            try:
                Settings.model_validate(after)
            except ValidationError as error:
                raise ConfigurationError(explain(error)) from error
            stored = self._read_document()
            # Neither a file that is not TOML nor a table with a bad entry can be written back without a loss.
            stored.toml()
            for problem in read_usable(stored, Settings)[1]:
                key = problem.place[0]
                if before.get(key) != after.get(key) and (len(problem.place) > 1 or key == "node"):
                    raise ConfigurationError(problem.text)
            document = tomlkit.parse(stored.text)
            for key in before.keys() - after.keys():
                del document[key]
            document.update({key: value for key, value in after.items() if before.get(key) != value})
            # The file may be a link into the user's dotfiles.
            draft = (target := self.path.resolve()).with_name(f"{target.name}.draft")
            # A server's settings may hold its key.
            draft.touch(mode=0o600)
            draft.write_text(tomlkit.dumps(document), encoding="utf-8")
            draft.replace(target)
        return settings

    def _read_document(self) -> Document:
        return Document.read(self.path) if self.path.exists() else Document(self.path, "")
