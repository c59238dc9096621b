"""Use cases for caps, and what has been spent: by day, goal and model."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.kernel.budget import budgets, holds
from banyan_desktop.kernel.budget.budgets import Cap
from banyan_desktop.kernel.goals.plan import parse_budget
from banyan_desktop.kernel.state.limits import Limits
from banyan_desktop.kernel.state.task_store import TaskStore
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.config import SettingsFile
from banyan_desktop.settings.connections import Price

Grouping = Literal["day", "goal", "model"]
_SUFFIXES: dict[str, dict[str, float]] = {
    "tokens": {"k": 1e3, "m": 1e6},
    "usd": {},
    "seconds": {"s": 1, "min": 60, "h": 3600},
}
_EXAMPLES = {"tokens": "500000, 500k or 2M", "usd": "5 or $2.50", "seconds": "600, 30 min or 8 h"}
_AMOUNT = re.compile(r"(\$?)\s*((?:\d{1,3}(?:,\d{3}){1,4}|\d{0,15})(?:\.\d{1,9})?)\s*([a-z]*)")


@dataclass(frozen=True)
class SpendRow:
    key: str
    label: str
    calls: int
    usage: Usage

    @property
    def tokens(self) -> int:
        return self.usage.input_tokens + self.usage.output_tokens


def read_amount(unit: str, text: str) -> float:
    """Parses an amount as people type it."""
    found = _AMOUNT.fullmatch(text.strip().lower().removesuffix(unit).strip())
    factors = {"": 1, **_SUFFIXES[unit]}
    if not found or not found[2] or found[3] not in factors or (found[1] and unit != "usd"):
        raise InputError(f"“{text.strip()}” is not an amount in {unit}. Write it like {_EXAMPLES[unit]}.")
    number = float(found[2].replace(",", "")) * factors[found[3]]
    return round(number) if unit == "tokens" else number


def read_caps(tokens: str | None, usd: str | None) -> Limits:
    typed = {"tokens": tokens, "usd": usd}
    return parse_budget({unit: read_amount(unit, text) for unit, text in typed.items() if text is not None})


def read_price(text: str) -> Price:
    parts = re.split(r",?\s+|\s*/\s*", text.strip())
    if len(parts) != 2:
        raise InputError("Give two prices in dollars for a million tokens, in and then out, such as “3 15”.")
    return Price(input=read_amount("usd", parts[0]), output=read_amount("usd", parts[1]))


class Spending:
    def __init__(self, store: TaskStore, settings: SettingsFile) -> None:
        self._store = store
        self._settings = settings

    def set_caps(self, task_id: str, typed: dict[str, str]) -> None:
        """Sets caps by unit. An empty text, or “none”, takes that cap away."""
        gone = {unit: None for unit, text in typed.items() if text.strip().lower() in ("", "none")}
        limits = parse_budget({unit: read_amount(unit, text) for unit, text in typed.items() if unit not in gone})
        budgets.change(self._store, task_id, limits.by_unit | gone)

    def today(self) -> list[Cap]:
        self.charge_killed_calls()
        return budgets.daily_caps(self._store, self._settings.load().limits)

    def by(self, grouping: Grouping, days: int) -> list[SpendRow]:
        """Sums what was spent: days in order, goals and models with the largest first."""
        self.charge_killed_calls()
        column = "goal_id" if grouping == "goal" else grouping
        order = "day" if grouping == "day" else "sum(input_tokens + output_tokens) DESC"
        rows = self._store.database.rows(
            f"""SELECT {column}, sum(calls), sum(input_tokens), sum(output_tokens), sum(cached_tokens), sum(usd),
                sum(estimated_tokens) FROM spend WHERE day > ? GROUP BY 1 ORDER BY {order}""",
            (date.today() - timedelta(days=days)).isoformat(),
        )
        return [
            SpendRow(key, self._title(key) if grouping == "goal" else key, calls, Usage(*used))
            for key, calls, *used in rows
        ]

    def count_calls_today(self) -> int:
        """Counts also those that belong to no goal, of which the journal says nothing."""
        return int(self._store.database.value("SELECT total(calls) FROM spend WHERE day = ?", budgets.today()))

    def charge_killed_calls(self) -> None:
        if holds.abandoned(self._store):
            with self._store.database.transaction():
                holds.settle_abandoned(self._store)

    def charge_connection_test(self, model: str, usage: Usage) -> None:
        usage = usage.at(self._settings.load().prices.get(model))
        with self._store.database.transaction():
            budgets.charge_call(self._store, budgets.CONNECTION_TESTS, model, usage)

    def _title(self, goal_id: str) -> str:
        if goal_id == budgets.CONNECTION_TESTS:
            return "Tests of connections"
        if goal_id == budgets.QUESTIONS:
            return "Questions to your notes"
        if goal_id == budgets.LEARNING:
            return "Learning from finished work"
        return next((goal.title for goal in self._store.goals("goals.id = ?", goal_id)), "A deleted conversation")
