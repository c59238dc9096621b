"""An agent's question. Denying it leaves the choice to the agent."""

from banyan_desktop.app.requests.handler import DecisionScope, RequestHandler, Services, require_text
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state.decisions import Question
from banyan_desktop.store.request_payloads import AgentQuestion
from banyan_desktop.store.requests import RequestState


class QuestionHandler(RequestHandler[AgentQuestion]):
    title = "An agent has a question"

    def particulars(self) -> dict[str, str]:
        return Question(self.request.summary, **vars(self.payload)).particulars

    def next_step(self, goal_id: str) -> str:
        return self._needs_you(f"“banyan answer {self.request.id} TEXT”")

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        raise InputError("This is a question. Answer it, or deny it to let the agent decide.")

    def answer(self, services: Services, text: str) -> bool:
        return self._decide(services, RequestState.ANSWERED, require_text(text))
