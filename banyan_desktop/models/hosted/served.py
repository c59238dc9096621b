"""Asks a server what it really serves. A local one often has a far smaller window than its model could have."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urlencode

import httpx2

from banyan_desktop.errors import BanyanError
from banyan_desktop.models.hosted import retries
from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.hosted.failures import is_loading
from banyan_desktop.models.hosted.transport import KEY_HEADER
from banyan_desktop.settings.connections import ModelFacts, Price

_TIMEOUT_SECONDS = 3
# Most servers know none of these routes, and may answer anything.
_NO_ANSWER = (httpx2.HTTPError, BanyanError, TimeoutError, ValueError, LookupError, TypeError, AttributeError)


class ServerProbe:
    def __init__(self, http: httpx2.AsyncClient, endpoint: Endpoint, model_name: str) -> None:
        self._http, self._endpoint, self._model = http, endpoint, model_name
        self._root = endpoint.url.removesuffix("/v1")
        self._loading_seconds = endpoint.patience(reasons=False).first_content
        # The field in which /tokenize takes its text.
        self._text_field = ""
        # The basic rates, if `facts` has found any.
        self.price: Price | None = None
        # The server will name its window only after a request: it was down, or has not loaded the model.
        self.awaits_loading = False

    async def facts(self) -> ModelFacts:
        self.awaits_loading = False
        for ask in self._choose_probes():
            try:
                return await ask()
            except (httpx2.TransportError, TimeoutError) as error:
                self.awaits_loading = isinstance(error, httpx2.ConnectError)
                break
            except _NO_ANSWER:
                continue
        return ModelFacts()

    async def count(self, text: str) -> int | None:
        """Counts a text's tokens on the server, if `facts` has found that it can."""
        if self._text_field:
            with suppress(*_NO_ANSWER):
                valid = text.encode(errors="replace").decode()
                return len(
                    (await self._request("/tokenize", {"model": self._model, self._text_field: valid}))["tokens"]
                )
        self._text_field = ""
        return None

    def _choose_probes(self) -> list[Callable[[], Awaitable[ModelFacts]]]:
        own = {"anthropic": self._probe_anthropic, "gemini": self._probe_gemini, "openrouter": self._probe_openrouter}
        probes = [own[self._endpoint.service]] if self._endpoint.service in own else []
        if self._endpoint.is_vendors_own:
            return [*probes]
        return [*probes, self._probe_llama_cpp, self._probe_ollama, self._probe_lm_studio, self._probe_model_list]

    async def _probe_anthropic(self) -> ModelFacts:
        model = await self._request(f"/v1/models/{quote(self._model)}", headers={"anthropic-version": "2023-06-01"})
        able = {name: one.get("supported") for name, one in (model.get("capabilities") or {}).items() if one}
        return ModelFacts(
            window=model["max_input_tokens"] or None,
            output=model["max_tokens"] or None,
            images=able.get("image_input"),
            reasoning=able.get("thinking"),
        )

    async def _probe_gemini(self) -> ModelFacts:
        # Only Gemini's own API, beside the compatible one, has the limits.
        url = f"{self._endpoint.url.removesuffix('/openai')}/models/{quote(self._model)}"
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            model = (await self._http.get(url, extensions={KEY_HEADER: "x-goog-api-key"})).raise_for_status().json()
        return ModelFacts(
            window=model["inputTokenLimit"], output=model["outputTokenLimit"], reasoning=model.get("thinking")
        )

    async def _probe_openrouter(self) -> ModelFacts:
        model = await self._find_model("/v1/models")
        # A router such as openrouter/auto lists a negative price.
        with suppress(*_NO_ANSWER):
            rates = {name: float(rate) * 1e6 for name, rate in model["pricing"].items() if isinstance(rate, str)}
            self.price = Price(input=rates["prompt"], output=rates["completion"], cached=rates.get("input_cache_read"))
        return ModelFacts(
            window=model["context_length"],
            output=model["top_provider"].get("max_completion_tokens"),
            images="image" in model["architecture"]["input_modalities"],
            reasoning="reasoning" in model["supported_parameters"],
        )

    async def _probe_llama_cpp(self) -> ModelFacts:
        props = await self._request("/props")
        if props.get("role") == "router":
            # It has no window of its own, and loads the model to answer for it.
            props = await self._request(f"/props?{urlencode({'model': self._model})}", seconds=self._loading_seconds)
        window, self._text_field = props["default_generation_settings"]["n_ctx"], "content"
        return ModelFacts(window=window, images=props.get("modalities", {}).get("vision"))

    async def _probe_ollama(self) -> ModelFacts:
        async def loaded() -> list[Any]:
            names = (self._model, f"{self._model}:latest")
            return [one for one in (await self._request("/api/ps"))["models"] if one["name"] in names]

        if not await loaded():
            # Its window is chosen when it is loaded, which a request without a prompt does.
            await self._request("/api/generate", {"model": self._model, "stream": False}, self._loading_seconds)
        facts = ModelFacts(window=(await loaded())[0]["context_length"])
        with suppress(*_NO_ANSWER):
            able = (await self._request("/api/show", {"model": self._model}))["capabilities"]
            return facts.over(ModelFacts(images="vision" in able, reasoning="thinking" in able))
        return facts

    async def _probe_lm_studio(self) -> ModelFacts:
        model = await self._find_model("/api/v0/models")
        self.awaits_loading = model.get("state") == "not-loaded"
        return ModelFacts(window=model.get("loaded_context_length"), images=model["type"] == "vlm")

    async def _probe_model_list(self) -> ModelFacts:
        model = await self._find_model("/v1/models")
        # Only vLLM has this field.
        self._text_field = "prompt" if "max_model_len" in model else ""
        names = ("max_model_len", "context_length", "context_window", "max_context_length")
        return ModelFacts(window=next(filter(None, map(model.get, names)), None))

    async def _find_model(self, route: str) -> Any:
        return {one["id"]: one for one in (await self._request(route))["data"]}[self._model]

    async def _request(
        self, route: str, body: object = None, seconds: float = _TIMEOUT_SECONDS, headers: dict[str, str] | None = None
    ) -> Any:
        method, give_up_at = "GET" if body is None else "POST", time.monotonic() + self._loading_seconds
        while True:
            async with asyncio.timeout(seconds):
                response = await self._http.request(
                    method, self._root + route, json=body, headers=headers, timeout=seconds
                )
            if not is_loading(response.status_code, response.text) or time.monotonic() > give_up_at:
                return response.raise_for_status().json()
            await asyncio.sleep(retries.LOADING_SECONDS)
