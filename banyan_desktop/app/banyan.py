"""Opens the data folder and wires the parts together. Safe to use from any thread."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.app.connections import Connections
from banyan_desktop.app.inbox import Inbox
from banyan_desktop.app.views import Views
from banyan_desktop.app.work import Work
from banyan_desktop.kernel import goals
from banyan_desktop.kernel.ledger import Ledger
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.settings.secrets import Secrets
from banyan_desktop.store.database import Database
from banyan_desktop.store.requests import RequestKind
from banyan_desktop.workspace.sandbox import Sandbox

if TYPE_CHECKING:
    from banyan_desktop.app.memory import MemoryService


class Banyan:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home.expanduser().resolve() if home else data_folder()
        self.database = Database(self.home / "banyan.db")
        self.settings = SettingsFile(self.home)
        self.ledger = Ledger(self.database)
        self.connections = Connections(self.settings, Secrets(self.home))
        self.work = Work(self.ledger)
        self.inbox = Inbox(self.ledger)
        self.views = Views(self.ledger)

        requests = self.ledger.requests
        requests.handle(RequestKind.PLAN, partial(goals.on_plan_decided, self.ledger))
        requests.handle(RequestKind.COMMAND, partial(goals.on_task_answered, self.ledger))
        requests.handle(RequestKind.QUESTION, partial(goals.on_task_answered, self.ledger))

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox.probe()

    @cached_property
    def memory(self) -> "MemoryService":
        from banyan_desktop.app.memory import MemoryService

        return MemoryService(self.database, self.settings)
