"""A higher cap, and the price of a model that a cap in money needs."""

from banyan_desktop.app.goals.spending import read_amount, read_price
from banyan_desktop.app.requests.handler import DecisionScope, RequestHandler, Services
from banyan_desktop.app.views import wording
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.budget import budgets
from banyan_desktop.kernel.state.records import limits_in_force
from banyan_desktop.store.request_payloads import BudgetIncrease, PriceQuestion
from banyan_desktop.store.requests import RequestState


class BudgetHandler(RequestHandler[BudgetIncrease]):
    title = "A goal waits for its budget"

    def particulars(self) -> dict[str, str]:
        asked = self.payload
        return {"Spent": wording.against(budgets.Cap(None, asked.unit, asked.limit, asked.spent, asked.estimated))}

    def next_step(self, goal_id: str) -> str:
        return self._needs_you(f"“banyan approve {self.request.id}”, or “banyan answer {self.request.id} AMOUNT”")

    def answer(self, services: Services, text: str) -> bool:
        if not self.is_open:
            return False
        store, unit, present = services.store, self.payload.unit, self.payload.limit
        limit = read_amount(unit, text)
        if limit <= present:
            raise InputError(f"Give the new cap in all, above the present {budgets.amount(unit, present)}.")
        outer = limits_in_force(store.lineage(store.task(self.request.task_id))[:-1]).by_unit
        if limit > outer.get(unit, limit):
            raise InputError(f"That is more than the {budgets.amount(unit, outer[unit])} above it. Raise that first.")
        return self._decide(services, RequestState.ANSWERED, f"{limit:.15g}")

    def on_decided(self, services: Services) -> None:
        budgets.on_decided(services.store, self.request)


class PriceHandler(RequestHandler[PriceQuestion]):
    title = BudgetHandler.title

    def next_step(self, goal_id: str) -> str:
        return self._needs_you(f"Such as “banyan answer {self.request.id} '3 15'”")

    def approve(self, services: Services, reach: DecisionScope) -> bool:
        raise InputError("This asks for a price. Answer it with two numbers, such as “3 15”.")

    def answer(self, services: Services, text: str) -> bool:
        if not self.is_open:
            return False
        price = read_price(text)
        services.settings.change(lambda settings: settings.prices.update({self.payload.model: price}))
        return self._decide(services, RequestState.ANSWERED, f"{price.input:g} {price.output:g}")

    def on_decided(self, services: Services) -> None:
        budgets.on_decided(services.store, self.request)
