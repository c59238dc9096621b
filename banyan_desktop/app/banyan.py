"""Opens the data folder and wires the parts together. Safe to use from any thread."""

import os
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.app.goals.conversations import Conversations
from banyan_desktop.app.goals.drafts import DraftStore
from banyan_desktop.app.goals.history import History
from banyan_desktop.app.goals.recipes import Recipes
from banyan_desktop.app.goals.result_review import ResultReview
from banyan_desktop.app.goals.spending import Spending
from banyan_desktop.app.goals.work import GoalService
from banyan_desktop.app.requests.announcements import Announcements
from banyan_desktop.app.requests.inbox import Inbox
from banyan_desktop.app.setup.connections import ChosenConnection, Connections
from banyan_desktop.app.setup.extensions import Extensions
from banyan_desktop.app.setup.project_access import ProjectAccess
from banyan_desktop.app.setup.sign_in import SigningIn
from banyan_desktop.app.setup.web_search import WebSearchSetup
from banyan_desktop.app.views.journal import Activity
from banyan_desktop.app.views.queries import Views
from banyan_desktop.app.views.records import MemoryUsed
from banyan_desktop.errors import ConfigurationError
from banyan_desktop.kernel.checks import trial
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.memory.access.namespaces import project_namespace
from banyan_desktop.memory.card import Citation
from banyan_desktop.memory.records import Draft, Memory, UnknownMemoryError
from banyan_desktop.settings.config import Autonomy, Settings, SettingsFile
from banyan_desktop.settings.paths import data_folder
from banyan_desktop.settings.secrets import Secrets
from banyan_desktop.store.database import Database
from banyan_desktop.workspace.sandbox.confinement import Sandbox
from banyan_desktop.workspace.sandbox.faults import Fault

if TYPE_CHECKING:
    from banyan_desktop.app.goals.publishing import Publishing
    from banyan_desktop.app.governance.enrolment import Enrolment
    from banyan_desktop.app.governance.service import Governance
    from banyan_desktop.app.learning.knowledge import Knowledge
    from banyan_desktop.app.memory.service import MemoryService
    from banyan_desktop.app.schedules.clock import ScheduleClock
    from banyan_desktop.app.schedules.service import Schedules
    from banyan_desktop.app.setup.machines import Machines


class Banyan:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home.expanduser().resolve() if home else data_folder()
        self.database = Database(self.home / "banyan.db")
        self.settings = SettingsFile(self.home)
        self.store = TaskStore(self.database)
        self.secrets = Secrets(self.home)
        self.spending = Spending(self.store, self.settings)
        self.connections = Connections(self.settings, self.secrets, self.spending.charge_connection_test)
        self.extensions = Extensions(self.store, self.settings, self.secrets)
        self.signing_in = SigningIn(self.extensions, self.settings, self.store.requests)
        self.work = GoalService(self.store, self.extensions, self.secrets.redact)
        self.conversations = Conversations(self.store, self.settings, self.work, self.secrets.redact)
        self.history = History(self.store)
        self.drafts = DraftStore(self.database)
        self.recipes = Recipes(self.store, self.work, self.conversations)
        self.result_review = ResultReview(self.store, self.settings, self.secrets.redact)
        self.access = ProjectAccess(self.settings)
        self.web_search = WebSearchSetup(self.settings, self.secrets)
        self.inbox = Inbox(self)
        self.views = Views(self.store)
        self.activity = Activity(self.store)
        self._memory: MemoryService | None = None
        self._opening = threading.Lock()

    def effective_settings(self, autonomy: Autonomy | None = None, folder: Path | None = None) -> Settings:
        """Returns the settings in force. A flag comes before the environment, a trusted project and the user's file."""
        settings = self.extensions.settings_for(folder) if folder else self.settings.load()
        level = autonomy or os.environ.get("BANYAN_AUTONOMY") or settings.autonomy
        if level not in list(Autonomy):
            raise ConfigurationError(f"BANYAN_AUTONOMY is “{level}”. It must be one of: {', '.join(Autonomy)}.")
        settings.autonomy = Autonomy(level)
        return settings

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox.probe(self.home)

    @property
    def memory(self) -> "MemoryService":
        from banyan_desktop.app.memory.service import MemoryService

        with self._opening:
            self._memory = self._memory or MemoryService(self.database, self.settings)
            return self._memory

    @cached_property
    def knowledge(self) -> "Knowledge":
        from banyan_desktop.app.learning.knowledge import Knowledge

        return Knowledge(self.store, self.settings, self.memory)

    @cached_property
    def publishing(self) -> "Publishing":
        from banyan_desktop.app.goals.publishing import Publishing

        return Publishing(self.store, self.result_review, self.secrets.redact)

    @cached_property
    def schedules(self) -> "Schedules":
        from banyan_desktop.app.schedules.service import Schedules

        return Schedules(self.store, self.work, self.extensions, self.secrets.redact)

    @cached_property
    def schedule_clock(self) -> "ScheduleClock":
        from banyan_desktop.app.schedules.clock import ScheduleClock

        return ScheduleClock(self.store, self.work, self.publishing)

    @cached_property
    def machines(self) -> "Machines":
        from banyan_desktop.app.setup.machines import Machines

        return Machines(self.store, self.settings, self.sandbox, self.extensions.environment_without_keys)

    @cached_property
    def governance(self) -> "Governance":
        from banyan_desktop.app.governance.service import Governance

        return Governance(self.database, self.memory)

    @cached_property
    def enrolment(self) -> "Enrolment":
        from banyan_desktop.app.governance.enrolment import Enrolment

        return Enrolment(self.store, self.governance.authority)

    def has_schedules(self) -> bool:
        return bool(self.database.value("SELECT 1 FROM schedules"))

    def reading(self) -> AbstractContextManager[None]:
        """Makes the reads inside the block see one moment."""
        return self.database.reading()

    def follow_announcements(self) -> Announcements:
        return Announcements(self.store)

    def choose_model_for(self, goal_id: str, connection: str | None, model: str | None) -> ChosenConnection:
        """Chooses a goal's model: by a flag, or else as its schedule or its conversation has chosen."""
        if goal_id and (terms := self.store.goal(goal_id).terms) and not (connection or model):
            chosen = self.connections.choose(terms.connection, terms.model)
            if chosen.saved_as != terms.connection:
                raise ConfigurationError(
                    "Its schedule uses the model of BANYAN_LLM_BASE_URL, which is not set here. "
                    "Save that as a connection, and choose it for the schedule."
                )
            return chosen
        conversation_id, _ = self.conversations.around(goal_id)
        # A goal keeps its model when a later conversation takes it up.
        is_own = conversation_id and self.store.goal(conversation_id).created_at <= self.store.goal(goal_id).created_at
        if is_own and not (connection or model):
            choice = self.conversations.get(conversation_id).choice
            connection, model = choice.connection, choice.model
        return self.connections.choose(connection, model)

    def remedy_before_approval(self, goal_id: str, fault: Fault) -> None:
        """Gives a project what its trial lacked. The next drive of the goal tries its checks again."""
        self.access.remedy(self.store.goal(goal_id).folder, fault)
        lifecycle.add_permission(self.store, goal_id, fault.remedy, fault.value)
        trial.forget(self.store, goal_id)

    def remember(self, folder: Path, text: str) -> Memory:
        """Keeps the user's words as a rule, or as a note if they are too long for one."""
        from banyan_desktop.app.learning import remembering

        text = self.secrets.redact(text.strip())
        if remembering.can_be_rule(text):
            return remembering.keep_rule(self.database, folder, text, Citation("/remember", text, "user"))
        return self.memory.add(Draft(content=text, namespace=project_namespace(folder)))

    def cited_notes(self, conversation_id: str, labels: Sequence[str]) -> dict[str, Memory]:
        """Returns by label those of the notes that the assistant was given, and that are still there."""
        given, found = [memory_id for memory_id, _ in self.views.recalled(conversation_id)], {}
        for label in filter(None, labels):
            with suppress(UnknownMemoryError, StopIteration):
                found[label] = self.memory.get(next(one for one in given if one.startswith(label)))
        return found

    def memories_used(self, task_id: str) -> list[MemoryUsed]:
        used = []
        for memory_id, version in self.views.recalled(task_id):
            try:
                versions = {event.version: event.memory for event in self.memory.history(memory_id)}
            except UnknownMemoryError:
                versions = {version: None}
            then, now = versions.get(version), versions[max(versions)]
            changed = bool(then and now and now.content != then.content)
            used.append(MemoryUsed(memory_id, then.content[:300] if then and now else None, changed))
        return used
