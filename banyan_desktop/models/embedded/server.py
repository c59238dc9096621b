"""Starts llama.cpp in a child process, on a graphics card if one works, and makes requests of it."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from banyan_desktop.models.embedded.child import Child
from banyan_desktop.models.messages import ModelError

if TYPE_CHECKING:
    from httpx2 import Response

PARALLEL_REPLIES = 4
# Sampling ignores tokens less likely than this share of the likeliest: a small model does not recover from one.
_MIN_SHARE = 0.05


class LlamaServer:
    def __init__(self, child: Child) -> None:
        # Imported while the child loads the model.
        import httpx2

        self._child = child
        self._client = httpx2.AsyncClient(timeout=None, trust_env=False, verify=False)

    @classmethod
    async def start(
        cls, file: Path, window: int, notify: Callable[[str], None], *, check_weights: bool = False
    ) -> Self:
        arguments = [str(file), str(window), *(["check"] if check_weights else [])]
        server, card = cls(await Child.start("runtime", *arguments, "card")), "the graphics card"
        try:
            async with server._stopping_on_failure():
                card = (await server._child.receive())["card"]
                return await server._connect()
        except ModelError:
            if not card:
                raise
        notify(f"The model did not load on {card}. Using the processor")
        server = cls(await Child.start("runtime", *arguments))
        async with server._stopping_on_failure():
            await server._child.receive()
            return await server._connect()

    @property
    def running(self) -> bool:
        return self._child.running

    async def stop(self) -> None:
        await self._child.stop()
        await self._client.aclose()

    async def tokenize(self, text: str, *, is_template: bool = False, is_start: bool = False) -> list[int]:
        """Returns the tokens of a text. Only a template's text can spell a control token."""
        # A file name that is not UTF-8 holds lone surrogates, which JSON cannot carry.
        content = text.encode(errors="replace").decode()
        found = await self._ask("/tokenize", content=content, parse_special=is_template, add_special=is_start)
        return list(found["tokens"])

    async def apply_template(self, turns: Sequence[tuple[str, str]]) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        found = await self._ask("/apply-template", messages=messages, chat_template_kwargs={"enable_thinking": False})
        return str(found["prompt"])

    async def complete(
        self, prompt: Sequence[int], limit: int, grammar: str | None = None, temperature: float | None = None
    ) -> AsyncGenerator[dict[str, Any]]:
        """Yields llama.cpp's events. Leaving early stops the generation."""
        body = {
            "prompt": prompt,
            "n_predict": limit,
            "grammar": f"%llguidance {{}}\n{grammar}" if grammar else "",
            "samplers": ["temperature", "min_p"],
            "temperature": temperature or 0,
            "min_p": _MIN_SHARE,
            "stream": True,
            "return_progress": True,
        }
        async with self._post("/completion", body) as response:
            pending = b""
            async for piece in response.aiter_bytes():
                *lines, pending = (pending + piece).split(b"\n")
                for line in lines:
                    if line.startswith(b"data:"):
                        yield _read_event(line.removeprefix(b"data:"))

    async def _connect(self) -> Self:
        ready = await self._child.receive()
        self._client.base_url = ready["address"]
        self._client.headers["Authorization"] = f"Bearer {ready['key']}"
        return self

    @asynccontextmanager
    async def _stopping_on_failure(self) -> AsyncIterator[None]:
        try:
            yield
        except BaseException:
            await self.stop()
            raise

    async def _ask(self, path: str, **body: object) -> dict[str, Any]:
        async with self._post(path, body) as response:
            return _read_event(await response.aread())

    @asynccontextmanager
    async def _post(self, path: str, body: object) -> AsyncIterator["Response"]:
        import httpx2

        try:
            # The server drops an idle connection, which would fail the request that meets it.
            async with self._client.stream("POST", path, json=body, headers={"Connection": "close"}) as response:
                if response.is_error:
                    _read_event(await response.aread())
                yield response
        except httpx2.TransportError as error:
            raise await self._child.explain_loss() from error


def _read_event(data: bytes) -> dict[str, Any]:
    event: dict[str, Any] = json.loads(data.decode(errors="replace"))
    if "error" in event:
        raise ModelError(f"The embedded model could not answer: {event['error']['message'][:500]}")
    return event
