"""The base of every kind of request: how it is worded, which decisions it takes, and what follows from them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, Protocol, cast

from banyan_desktop.app.setup.extensions import Extensions
from banyan_desktop.app.setup.project_access import ProjectAccess
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals import lifecycle
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.store.requests import PayloadT, Request, RequestState

if TYPE_CHECKING:
    from banyan_desktop.app.governance.enrolment import Enrolment
    from banyan_desktop.app.learning.knowledge import Knowledge

# How far a decision holds: beyond "once", it is saved as a rule.
DecisionScope = Literal["once", "goal", "project"]


class Services(Protocol):
    """The parts of `Banyan` that a handler may use."""

    store: TaskStore
    settings: SettingsFile
    extensions: Extensions
    access: ProjectAccess

    @property
    def knowledge(self) -> "Knowledge": ...

    @property
    def enrolment(self) -> "Enrolment": ...


@dataclass(frozen=True)
class Headline:
    """The text of a request's notification."""

    title: str
    body: str
    # The body is all that there is to read.
    is_whole: bool = False


class RequestHandler(Generic[PayloadT]):
    """Handles one request. The defaults suit one that a task waits on, and that is approved or denied.

    `approve`, `deny` and `answer` return False if the request had been decided already.
    """

    title = "An agent needs you"

    def __init__(self, request: Request) -> None:
        self.request = request
        self.payload = cast(PayloadT, request.payload)

    @property
    def is_open(self) -> bool:
        return self.request.state == RequestState.OPEN

    # Wording

    def headline(self, store: TaskStore) -> Headline:
        return Headline(self.title, self.request.summary)

    def particulars(self) -> dict[str, str]:
        """Returns what a person needs besides the summary in order to decide, by heading."""
        return {}

    def read_particulars(self, services: Services) -> dict[str, str]:
        """Returns the particulars, with any that have to be read from the database."""
        return self.particulars()

    def next_step(self, goal_id: str) -> str:
        """Tells someone at the command line how to get this goal past the request."""
        return self._needs_you(self._approve_or_deny)

    def outcome(self) -> str:
        return self.request.state.value

    # Deciding

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        require_once(reach)
        return self._decide(services, RequestState.APPROVED)

    def deny(self, services: Services, reach: DecisionScope, note: str | None) -> bool:
        require_once(reach)
        return self._decide(services, RequestState.DENIED, note)

    def answer(self, services: Services, text: str) -> bool:
        raise InputError("This is not a question. Approve or deny it.")

    def on_decided(self, services: Services) -> None:
        """Carries out the decision, inside its transaction. An error takes the decision back."""
        lifecycle.on_request_decided(services.store, self.request)

    def _decide(self, services: Services, state: RequestState, answer: str | None = None) -> bool:
        return services.store.requests.decide(self.request.id, state, answer)

    def _needs_you(self, advice: str) -> str:
        return f"Needs you: {self.request.summary}\n  {advice}"

    @property
    def _approve_or_deny(self) -> str:
        return f"“banyan approve {self.request.id}” or “banyan deny {self.request.id}”"


def require_once(reach: DecisionScope) -> None:
    if reach != "once":
        raise InputError("Only a plain command, with no redirect, variable or substitution, can become a rule.")


def require_text(answer: str) -> str:
    if not answer.strip():
        raise InputError("The answer is empty.")
    return answer.strip()
