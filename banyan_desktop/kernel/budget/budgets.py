"""Caps on tokens, money and time, what has been spent against them, and the requests that raise them.

A call is made only if all that it could cost is first set aside under every cap above it. Call these in a transaction.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import date

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.state import graph
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.records import Role, Task, limits_in_force
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.config import LimitSettings
from banyan_desktop.settings.connections import Price
from banyan_desktop.store.request_payloads import BudgetIncrease, PriceQuestion
from banyan_desktop.store.requests import Request, RequestState

WARN_AT = 0.8
# The unit of a request that asks what a model costs.
PRICE = "price"
# Stands for a goal in what the curator spends.
LEARNING = "learning"
# And for one in what tests of connections spend.
CONNECTION_TESTS = "connection-tests"
# And for one in what answers from the memory spend. It is also the name of their lock.
QUESTIONS = "questions"
_TOTALS = "total(input_tokens + output_tokens - discounted_tokens), total(usd), total(estimated_tokens)"


@dataclass(frozen=True)
class ModelCall:
    model: str
    price: Price | None
    # An upper bound.
    input_tokens: int
    # The model's own limit for a reply, if that is known.
    longest_reply: int = 0


@dataclass(frozen=True)
class Cap:
    # None for the daily cap of all goals together.
    holder: Task | None
    unit: str
    limit: float
    spent: float
    # Some of what is spent was not reported by a provider.
    estimated: bool = False

    @property
    def nearly_spent(self) -> bool:
        return self.spent >= WARN_AT * self.limit

    def cost(self, call: ModelCall, reply_tokens: float) -> float:
        if self.unit == "usd" and call.price:
            return call.price.of(call.input_tokens, reply_tokens)
        return call.input_tokens + reply_tokens if self.unit == "tokens" else 0

    def room(self, call: ModelCall, held: float = 0) -> float:
        """Returns how many tokens of reply the cap has room for."""
        left = self.limit - self.spent - held - self.cost(call, 0)
        each = self.cost(replace(call, input_tokens=0), 1)
        return left / each if each else math.inf if left > 0 or self.unit == "usd" else 0


def amount(unit: str, number: float) -> str:
    if unit == "usd":
        return f"${number:,.2f}" if number >= 0.1 or not number else f"${number:.2g}"
    return f"{round(number, 1):,.15g} seconds of work" if unit == "seconds" else f"{number:,.0f} {unit}"


def today() -> str:
    return date.today().isoformat()


def caps_of(task: Task) -> list[Cap]:
    spent = {"tokens": task.spent_tokens, "usd": task.spent_usd, "seconds": task.spent_seconds}
    return [
        Cap(task, unit, limit, spent[unit], task.estimated_tokens > 0 and unit != "seconds")
        for unit, limit in task.contract.budget.by_unit.items()
        if unit in spent
    ]


def daily_caps(store: TaskStore, limits: LimitSettings) -> list[Cap]:
    day, rows = today(), store.database.rows
    ((tokens, usd, estimated),) = rows(f"SELECT {_TOTALS} FROM spend WHERE day = ?", day)
    spent, caps = {"tokens": tokens, "usd": usd}, {"tokens": limits.daily_tokens, "usd": limits.daily_usd}
    raises = rows("SELECT unit, raised_from, raised_to FROM daily_raises WHERE day = ? ORDER BY rowid", day)
    for unit, raised_from, raised_to in raises:
        # A cap that was lowered or removed in the settings since then is the user's later word.
        if caps[unit] and caps[unit] >= raised_from:
            caps[unit] = max(caps[unit], raised_to)
    return [Cap(None, unit, limit, spent[unit], estimated > 0) for unit, limit in caps.items() if limit]


def learning_cap(store: TaskStore, tokens: int) -> Cap:
    query = f"SELECT {_TOTALS} FROM spend WHERE day = ? AND goal_id = ?"
    ((spent, _, estimated),) = store.database.rows(query, today(), LEARNING)
    return Cap(None, "tokens", tokens, spent, estimated > 0)


def conversation_of(store: TaskStore, goal_id: str) -> str | None:
    """Returns the conversation that started the goal, and so pays for it."""
    found: str | None = store.database.value("SELECT conversation_id FROM goals WHERE id = ?", goal_id)
    return found


def payers(store: TaskStore, task: Task) -> list[Task]:
    """Returns the tasks whose caps bind this one, the outermost first."""
    conversation_id = conversation_of(store, task.goal_id)
    return [*([store.task(conversation_id)] if conversation_id else []), *store.lineage(task)]


def caps_above(store: TaskStore, lineage: Sequence[Task], limits: LimitSettings) -> list[Cap]:
    """Returns the daily caps and those of the lineage, the outermost first."""
    return daily_caps(store, limits) + [cap for task in lineage for cap in caps_of(task)]


def has_room(store: TaskStore, task: Task, limits: LimitSettings, *, times: float) -> bool:
    """Tells whether every cap above a task would allow what it has spent so far again, this many times."""
    task = store.task(task.id)
    spent = {"tokens": task.spent_tokens, "usd": task.spent_usd, "seconds": task.spent_seconds}
    return all(
        cap.spent + times * spent[cap.unit] <= cap.limit for cap in caps_above(store, payers(store, task), limits)
    )


def charge_call(store: TaskStore, goal_id: str, model: str, usage: Usage) -> None:
    store.database.execute(
        """UPDATE goals SET calls = calls + 1, input_tokens = input_tokens + ?1, output_tokens = output_tokens + ?2,
            usd = coalesce(usd + ?3, usd, ?3), estimated_tokens = estimated_tokens + ?4 WHERE id = ?5""",
        *(usage.input_tokens, usage.output_tokens, usage.usd, usage.estimated_tokens, goal_id),
    )
    store.database.execute(
        """INSERT INTO spend VALUES (?1, ?2, ?3, 1, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET
            calls = calls + 1, input_tokens = input_tokens + ?4, output_tokens = output_tokens + ?5,
            cached_tokens = cached_tokens + ?6, usd = coalesce(usd + ?7, usd, ?7),
            estimated_tokens = estimated_tokens + ?8, discounted_tokens = discounted_tokens + ?9""",
        *(today(), goal_id, model, *astuple(usage)),
    )


def charge_lineage(store: TaskStore, task: Task, usage: Usage, seconds: float, limits: LimitSettings | None) -> None:
    """Follows `charge_call`, if there was one. Warns of each cap that this takes past its mark."""
    added = {"tokens": usage.counted_tokens, "usd": usage.usd or 0, "seconds": seconds}
    caps = daily_caps(store, limits) if limits and added["tokens"] else []
    above: str | None = task.id
    while above:
        (row,) = store.database.rows(
            """UPDATE tasks SET spent_tokens = spent_tokens + ?, spent_usd = spent_usd + ?,
                spent_seconds = spent_seconds + ?, estimated_tokens = estimated_tokens + ? WHERE id = ? RETURNING *""",
            *(*added.values(), usage.estimated_tokens, above),
        )
        holder = Task.from_row(row)
        caps, above = caps + caps_of(holder), holder.sponsor_id or holder.parent_id
        above = above or (conversation_of(store, holder.id) if added["tokens"] else None)
    for cap in caps:
        if cap.nearly_spent and cap.spent - added[cap.unit] < WARN_AT * cap.limit:
            facts = {"unit": cap.unit, "limit": cap.limit, "spent": cap.spent, "daily": not cap.holder}
            facts["estimated"] = cap.estimated
            goal_id = (cap.holder or task).goal_id
            store.journal.record("budget.warning", goal_id, cap.holder.id if cap.holder else goal_id, **facts)


def ask_for_more(store: TaskStore, goal_id: str, cap: Cap, needed: float) -> Request:
    """Opens one request for all the tasks under the cap. One that was denied stands until the user retries."""
    key = f"budget/{goal_id}/{cap.holder.id if cap.holder else today()}/{cap.unit}/{cap.limit:g}"
    if request := store.requests.with_key(key):
        return request
    offer = float(f"{max(2 * cap.limit, cap.spent + 10 * needed):.2g}")
    whose = "Today" if not cap.holder else f"“{cap.holder.title}”"
    if cap.holder and cap.holder.is_root:
        whose = "The conversation" if cap.holder.role == Role.ASSISTANT else "The goal"
    summary = (
        f"{whose} has too little left of its {amount(cap.unit, cap.limit)}. Raise that to {amount(cap.unit, offer)}?"
    )
    holder_id, day = (cap.holder.id, None) if cap.holder else (goal_id, today())
    payload = BudgetIncrease(cap.unit, cap.limit, cap.spent, needed, offer, day, cap.estimated)
    return store.requests.get(store.requests.add(payload, summary, goal_id=goal_id, task_id=holder_id, key=key))


def ask_for_price(store: TaskStore, goal_id: str, model: str) -> Request:
    key = f"price/{goal_id}/{model}"
    summary = f"What does {model} cost? A cap in money needs its dollars for a million tokens, in and out."
    return store.requests.with_key(key) or store.requests.get(
        store.requests.add(PriceQuestion(model), summary, goal_id=goal_id, task_id=goal_id, key=key)
    )


def on_decided(store: TaskStore, request: Request) -> None:
    asked = request.payload
    if request.state != RequestState.DENIED:
        store.requests.allow_again(request.id)
    if request.state in (RequestState.APPROVED, RequestState.ANSWERED) and isinstance(asked, BudgetIncrease):
        limit = float(request.answer or asked.offer)
        if asked.day:
            store.database.insert(
                "daily_raises", day=asked.day, unit=asked.unit, raised_from=asked.limit, raised_to=limit
            )
        else:
            holder = store.task(request.task_id)
            wanted = Limits().changed({asked.unit: round(limit) if asked.unit == "tokens" else limit})
            set_limits(store, holder, wanted.narrowed(limits_in_force(store.lineage(holder)[:-1])).by_unit)
    graph.release(store, request.goal_id, request.id)


def change(store: TaskStore, task_id: str, changes: Mapping[str, float | None]) -> None:
    """Applies the user's own change of limits, by unit, at any time. None takes a limit away."""
    with store.database.transaction(durable=True):
        task = store.task(task_id)
        outer = limits_in_force(store.lineage(task)[:-1]).by_unit
        for unit, limit in changes.items():
            if limit is None and task.is_root and unit == "tokens":
                raise InputError("A goal always has a cap in tokens.")
            if limit is not None and limit > outer.get(unit, limit):
                raise InputError(f"That is more than the {amount(unit, outer[unit])} above it. Raise that first.")
        set_limits(store, task, changes)
        for request in store.requests.open():
            is_about_budget = isinstance(request.payload, BudgetIncrease | PriceQuestion)
            if is_about_budget and task.goal_id in (request.goal_id, request.task_id):
                store.requests.decide(request.id, RequestState.WITHDRAWN)


def set_limits(store: TaskStore, task: Task, changes: Mapping[str, float | None]) -> None:
    """Changes a task's limits, and lowers any higher ones below it."""
    own = task.contract.budget.changed(changes)
    for one in store.subtree(task):
        budget = own if one.id == task.id else one.contract.budget.narrowed(own)
        if budget.by_unit != one.contract.budget.by_unit:
            store.set_contract(one.id, replace(one.contract, budget=budget))
    store.journal.record("goal.budget", task.goal_id, task.id, **changes)
