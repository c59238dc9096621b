"""A command or other tool call. Deciding it can save a rule for its like."""

from banyan_desktop.app.requests.handler import DecisionScope, Headline, RequestHandler, Services, require_once
from banyan_desktop.kernel.state import rules
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.store.request_payloads import CommandApproval
from banyan_desktop.store.requests import RequestState
from banyan_desktop.workspace.commands.policy import Effect, Rule


class CommandHandler(RequestHandler[CommandApproval]):
    def headline(self, store: TaskStore) -> Headline:
        return Headline(self._question(), self.payload.subject, is_whole=not self.payload.preview)

    def particulars(self) -> dict[str, str]:
        return {"Details": self.payload.preview} if self.payload.preview else {}

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        return self._decide_and_save(services, RequestState.APPROVED, reach)

    def deny(self, services: Services, reach: DecisionScope, note: str | None) -> bool:
        return self._decide_and_save(services, RequestState.DENIED, reach, note)

    def _decide_and_save(
        self, services: Services, state: RequestState, reach: DecisionScope, note: str | None = None
    ) -> bool:
        if not self.payload.rule_words:
            require_once(reach)
        store = services.store
        with store.database.transaction(durable=True):
            is_new = self._decide(services, state, note)
            if is_new and reach != "once":
                goal = store.goal(self.request.goal_id)
                for words in self.payload.rule_words:
                    rule = Rule(state == RequestState.APPROVED, Effect(self.payload.effect), words)
                    rules.save(store, goal.project_id, goal.id if reach == "goal" else None, rule)
        return is_new

    def _question(self) -> str:
        effect = Effect(self.payload.effect)
        if effect in (Effect.READ, Effect.EDIT):
            return f"May an agent {effect} this?"
        if effect == Effect.FETCH:
            return "May an agent fetch this page?"
        if effect in (Effect.LOOKUP, Effect.TOOL):
            return "May an agent use this outside tool?"
        if not self.payload.sandboxed:
            return "Run with no sandbox?"
        if self.payload.installs:
            return "May an agent install packages?"
        return "Run with network?" if effect == Effect.NETWORK else "Run in the sandbox?"
