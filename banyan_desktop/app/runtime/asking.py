"""Answers a question from the memory, within the daily caps."""

from collections.abc import Awaitable, Callable
from functools import partial

from filelock import AsyncFileLock

from banyan_desktop.agents.roles.answerer import write_answer
from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.memory.answers import NOTHING, Answer, FoundPassages
from banyan_desktop.app.memory.service import MAX_QUERY
from banyan_desktop.app.runtime.account_budget import AccountBudget
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.budget.budgets import QUESTIONS
from banyan_desktop.memory.access.callers import ANSWERER
from banyan_desktop.memory.records import storable
from banyan_desktop.models.messages import Model, ModelRequest, Reply
from banyan_desktop.workspace.commands.shell import in_thread

_USUAL_WINDOW = 32_000


def clean_question(banyan: Banyan, question: str) -> str:
    if not question.strip():
        raise InputError("Write a question.")
    if len(question) > MAX_QUERY:
        raise InputError(f"A question has at most {MAX_QUERY:,} characters.")
    return banyan.secrets.redact(storable(question).strip())


def show_passages(banyan: Banyan, question: str) -> Answer:
    """Answers with no model. Nothing leaves the computer, so all of the user's memory is searched."""
    passages = FoundPassages(banyan.memory)
    passages.search(question)
    return passages.show_best("No model is connected.")


async def answer(banyan: Banyan, question: str, open_model: Callable[[], Awaitable[Model]], *, compact: bool) -> Answer:
    passages = FoundPassages(banyan.memory.as_caller(ANSWERER), compact=compact)
    if not (found := await in_thread(partial(passages.search, question))):
        return Answer(NOTHING)
    model = await open_model()
    budget = AccountBudget(banyan.store, banyan.settings.load(), model, QUESTIONS)

    async def ask(request: ModelRequest) -> Reply:
        async with AsyncFileLock(banyan.home / "locks" / QUESTIONS):
            return await budget.ask(request)

    window = (await model.facts()).window or _USUAL_WINDOW
    written = await write_answer(question, found, passages, ask, window=window, compact=compact)
    return passages.cite(written) if written else passages.show_best("The model gave no answer.")
