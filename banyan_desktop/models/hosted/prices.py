"""What a model costs: by the provider's own word, by a listing that the user refreshed, or by genai-prices."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Self

from genai_prices import calc_price
from genai_prices.types import PriceCalculation
from pydantic_ai.usage import RequestUsage

from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.messages import Usage
from banyan_desktop.settings.connections import PRESETS, Price

_MILLION = 1_000_000
# Tokens that every model prices at its basic rates.
_SHORT_PROMPT_TOKENS = 1000


@dataclass(frozen=True)
class Tariff:
    model_name: str
    # The address under which the library may know the model.
    address: str
    # Basic rates from another source, which come before the library's.
    rates: Price | None = None

    @classmethod
    def of(cls, endpoint: Endpoint, model_name: str) -> Self:
        """Finds a model's tariff. A regional host, or a gateway added with a vendor's preset, has that vendor's."""
        own, preset = cls(model_name, endpoint.address), PRESETS.get(endpoint.service)
        return cls(model_name, preset.base_url) if preset and not own.is_known else own

    @cached_property
    def is_known(self) -> bool:
        """Tells whether the library has the model."""
        return self._calculate(RequestUsage(input_tokens=1)) is not None

    @property
    def window(self) -> int | None:
        found = self._calculate(RequestUsage(input_tokens=1))
        return found.model.context_window if found else None

    @cached_property
    def highest(self) -> Price | None:
        """Returns the price at the highest rates: for very long prompts, for writing to a cache, and at peak hours."""
        reading = RequestUsage(input_tokens=_MILLION, cache_write_tokens=_MILLION)
        both = RequestUsage(input_tokens=_MILLION, cache_write_tokens=_MILLION, output_tokens=_MILLION)
        read, total, basic = self._peak_cost(reading), self._peak_cost(both), self._library_rates
        if read is None or total is None or basic is None:
            return self.rates
        if self.rates is None:
            return Price(input=read, output=total - read)
        pairs = ((read, basic.input), (total - read, basic.output))
        factor = max([1, *(highest / lowest for highest, lowest in pairs if lowest)])
        return Price(input=self.rates.input * factor, output=self.rates.output * factor)

    def price(self, reported: RequestUsage, answered_by: str | None = None, billed: float | None = None) -> Usage:
        """Prices a call. `billed` is what the provider said that it cost."""
        usage = Usage(reported.input_tokens, reported.output_tokens, reported.cache_read_tokens)
        # A server that reports no tokens has not said that the reply was free.
        if not (usage.input_tokens or usage.output_tokens):
            return replace(usage, usd=billed)
        # Behind an alias or an Azure deployment, only the reply names the model.
        actual = self if answered_by in (None, self.model_name) else replace(self, model_name=str(answered_by))
        tariff = actual if actual.is_known else self
        basic, usd = tariff._library_rates, tariff._cost(reported)
        if self.rates:
            plain = usage.at(basic).usd
            surcharge = max(usd / plain, 1) if usd and plain else 1
            usd = self.rates.of(usage.input_tokens, usage.output_tokens, usage.cached_tokens) * surcharge
        return replace(usage.weighed(self.rates or basic), usd=usd if billed is None else billed)

    @cached_property
    def _library_rates(self) -> Price | None:
        def rate(*kinds: str) -> float | None:
            tokens: dict[str, Any] = dict.fromkeys(kinds, _SHORT_PROMPT_TOKENS)
            cost = self._cost(RequestUsage(**tokens))
            return None if cost is None else cost * _MILLION / _SHORT_PROMPT_TOKENS

        read, written, cached = rate("input_tokens"), rate("output_tokens"), rate("input_tokens", "cache_read_tokens")
        return None if read is None or written is None else Price(input=read, output=written, cached=cached)

    def _cost(self, usage: RequestUsage) -> float | None:
        found = self._calculate(usage)
        return float(found.total_price) if found else None

    def _peak_cost(self, usage: RequestUsage) -> float | None:
        if not (found := self._calculate(usage)):
            return None
        now = datetime.now(UTC)
        # The library gives a list of prices where they depend on the time.
        hours = range(24 if isinstance(found.model.prices, list) else 1)
        prices = (found.model.get_prices(now + timedelta(hours=hour)) for hour in hours)
        return float(max(price.calc_price(usage)["total_price"] for price in prices))

    def _calculate(self, usage: RequestUsage) -> PriceCalculation | None:
        with suppress(LookupError, ValueError):
            return calc_price(usage, self.model_name, provider_api_url=self.address)
        return None
