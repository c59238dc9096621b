"""What an MCP server or an outside agent needs from the user: an answer, a visit to a page, or a sign-in."""

import json
from urllib.parse import urlsplit

from banyan_desktop.app.requests.handler import DecisionScope, RequestHandler, Services, require_once
from banyan_desktop.errors import InputError
from banyan_desktop.extensions.servers.forms import describe_field, read_answer
from banyan_desktop.extensions.servers.sign_ins import sign_in_command
from banyan_desktop.store.request_payloads import FormField, ServerQuestion, SignInNeeded
from banyan_desktop.store.requests import RequestState

ANSWER_GOES = "The answer goes to the server and is kept in Banyan's records, so give no password or key here."
CALL_REPEATS = "If the server has stopped waiting by then, the call is made again with your answer."


class ServerQuestionHandler(RequestHandler[ServerQuestion]):
    title = "An MCP server has a question"

    def particulars(self) -> dict[str, str]:
        question = self.payload
        found = {"Its whole message": question.message} if question.message not in self.request.summary else {}
        if question.url:
            found |= {f"The page to open, on {name_host(question.url)}": question.url}
        elif question.fields:
            found |= {"Fields": "\n".join(map(_format_field, question.fields))}
        return found | {"To decide": f"{'' if question.url else ANSWER_GOES} {CALL_REPEATS}".strip()}

    def next_step(self, goal_id: str) -> str:
        if self.payload.url:
            return self._needs_you(f"Open {self.payload.url}\n  Then {self._approve_or_deny}")
        if not self.payload.fields:
            return super().next_step(goal_id)
        answering = f"“banyan answer {self.request.id} 'NAME=VALUE …'” or “banyan deny {self.request.id}”"
        return self._needs_you(f"See its fields with “banyan inbox”, then {answering}")

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        require_once(reach)
        return self.answer(services, "") if self.payload.fields else self._decide(services, RequestState.APPROVED)

    def answer(self, services: Services, text: str) -> bool:
        if not self.payload.fields:
            raise InputError("This has nothing to fill in. Approve or deny it.")
        values = json.dumps(read_answer(self.payload.fields, text), ensure_ascii=False)
        return self._decide(services, RequestState.ANSWERED, values)


class SignInHandler(RequestHandler[SignInNeeded]):
    """Signing in approves it. Approving it by hand has the task try again."""

    title = "A sign-in is needed"

    def particulars(self) -> dict[str, str]:
        return {"Why": self.payload.reason, "To sign in": sign_in_command(self.payload.name)}

    def next_step(self, goal_id: str) -> str:
        return self._needs_you(f"“{sign_in_command(self.payload.name)}”, or “banyan deny {self.request.id}”")


def name_host(url: str) -> str:
    """Returns the host as a browser would look it up, so that letters which resemble others show as such."""
    return (urlsplit(url).hostname or "").encode("idna").decode()


def _format_field(field: FormField) -> str:
    facts = [describe_field(field), *(["required"] if field.required else [])]
    facts += [] if field.default is None else [f"by default {json.dumps(field.default, ensure_ascii=False)}"]
    about = ". ".join(filter(None, [field.title if field.title != field.name else "", field.description.rstrip(".")]))
    return f"{field.name}: {about} [{'; '.join(facts)}]".replace("  ", " ")
