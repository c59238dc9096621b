"""The embedded model as agents see it. It is loaded only while in use, and writes several replies in one batch."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models.activity import replying
from banyan_desktop.models.embedded.catalogue import CONTEXT_TOKENS
from banyan_desktop.models.embedded.chat import build_prompt, list_turns
from banyan_desktop.models.embedded.grammar import build_grammar
from banyan_desktop.models.embedded.installation import InstallProgress, get_info, install, locate
from banyan_desktop.models.embedded.location import MODEL_FILE, has_onnx_files, is_complete, read_window
from banyan_desktop.models.embedded.server import PARALLEL_REPLIES, LlamaServer
from banyan_desktop.models.messages import FenceShape, Listener, ModelError, ModelRequest, Reply, ToolCall, Usage
from banyan_desktop.settings.connections import ModelFacts, Price

_USUAL_MAX_TOKENS = 2048
# Far more than real text fits in the window, and still quick to count in tokens.
_MAX_CHARACTERS = CONTEXT_TOKENS * 100
_LONG_PROMPT_TOKENS = 256


class EmbeddedModel:
    def __init__(self, model_id: str, *, idle_seconds: float = 300) -> None:
        self.name = model_id
        self._label = get_info(model_id).label
        self._folder = locate(model_id).folder
        self._window = read_window(self._folder)
        self._idle_seconds = idle_seconds
        self._loading = asyncio.Lock()
        self._server: LlamaServer | None = None
        self._users = 0
        # The notices of a load that counting tokens brought about, which has no listener.
        self._untold: list[str] = []
        self._unloading: asyncio.Task[None] | None = None
        # The tokens that each reply in progress may come to. They share one window's worth of memory.
        self._reserved: list[int] = []
        self._queue, self._room_freed = asyncio.Lock(), asyncio.Event()

    async def price(self) -> Price:
        return Price(input=0, output=0)

    async def facts(self) -> ModelFacts:
        return ModelFacts(window=self._window, output=self._window // 2, images=False, reasoning=False)

    async def count(self, text: str) -> int | None:
        if len(text) > _MAX_CHARACTERS or not is_complete(self._folder) or has_onnx_files(self._folder):
            return None
        async with self._using(self._untold.append) as server:
            return len(await server.tokenize(text))

    async def reply(self, request: ModelRequest, listener: Listener) -> Reply:
        if (size := sum(len(text) for _, text in list_turns(request))) > _MAX_CHARACTERS:
            raise self._too_long(f"{size:,} characters")
        grammar = build_grammar(request)
        async with self._using(listener.notice) as server:
            # The first says that it is loading, which is over.
            for notice in self._untold[1:]:
                listener.notice(notice)
            self._untold.clear()
            prompt = await build_prompt(server, request)
            if len(prompt) >= self._window:
                raise self._too_long(f"{len(prompt):,} tokens")
            # A file that is written again is about as long as it was in the prompt.
            usual = max(_USUAL_MAX_TOKENS, len(prompt) if isinstance(request.shape, FenceShape) else 0)
            limit = min(request.max_tokens or usual, self._window - len(prompt))
            async with self._reserving(len(prompt) + limit, listener):
                with replying():
                    reply = await _generate(server, prompt, limit, grammar, request, listener)
        return _read_call(reply) if request.tools else reply

    async def close(self) -> None:
        if self._unloading:
            self._unloading.cancel()
        await self._unload()

    def _too_long(self, size: str) -> ModelError:
        return ModelError(
            f"The prompt is too long for the embedded model: {size}, where prompt and reply must fit in "
            f"{self._window:,} tokens. Use fewer or shorter files, or a larger model."
        )

    @asynccontextmanager
    async def _using(self, notify: Callable[[str], None]) -> AsyncIterator[LlamaServer]:
        self._users += 1
        if self._unloading:
            self._unloading.cancel()
        try:
            async with self._loading:
                server = await self._load(notify)
            yield server
        finally:
            self._users -= 1
            if self._server and not self._users:
                self._unloading = asyncio.create_task(self._unload_when_idle())

    @asynccontextmanager
    async def _reserving(self, tokens: int, listener: Listener) -> AsyncIterator[None]:
        """Waits, in order of arrival, until the batch has room for a reply."""

        def has_room() -> bool:
            return len(self._reserved) < PARALLEL_REPLIES and sum(self._reserved) + tokens <= self._window

        if self._queue.locked() or not has_room():
            listener.notice(f"Waiting for {self._label}, which is busy with other requests")
        async with self._queue:
            while not has_room():
                self._room_freed.clear()
                await self._room_freed.wait()
            self._reserved.append(tokens)
        try:
            yield
        finally:
            self._reserved.remove(tokens)
            self._room_freed.set()

    async def _load(self, notify: Callable[[str], None]) -> LlamaServer:
        if not is_complete(self._folder):
            await self._unload()
            raise ConfigurationError(
                f"The embedded model {self._label} is not installed, or its files in {self._folder} are incomplete. "
                "Download it, or choose another model."
            )
        if self._server and self._server.running:
            return self._server
        await self._unload()
        stages: set[str] = set()

        def announce(progress: InstallProgress) -> None:
            if progress.stage not in stages:
                stages.add(progress.stage)
                notify(f"{progress.stage}, once")

        await install(self.name, announce)
        notify(f"Loading {self._label}")
        self._server = await LlamaServer.start(self._folder / MODEL_FILE, self._window, notify)
        return self._server

    async def _unload_when_idle(self) -> None:
        await asyncio.sleep(self._idle_seconds)
        await asyncio.shield(self._unload())

    async def _unload(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.stop()


async def _generate(
    server: LlamaServer, prompt: list[int], limit: int, grammar: str | None, request: ModelRequest, listener: Listener
) -> Reply:
    listener.sent()
    text, is_announced = "", False
    try:
        async with aclosing(server.complete(prompt, limit, grammar, request.temperature)) as events:
            async for event in events:
                unread = len(prompt) - event.get("prompt_progress", {}).get("cache", len(prompt))
                if unread > _LONG_PROMPT_TOKENS and not is_announced:
                    is_announced = True
                    listener.notice(f"Reading the prompt ({unread:,} tokens)")
                if piece := event["content"]:
                    text += piece
                    listener.received(piece)
                    if not request.tools:
                        listener.text(piece)
                if event["stop"]:
                    usage = Usage(len(prompt), event["tokens_predicted"], event["timings"]["cache_n"], usd=0.0)
                    return Reply(text=text, usage=usage, truncated=event["stop_type"] == "limit")
        raise ModelError("The embedded model stopped before the end of its reply.")
    except ModelError:
        if not text:
            listener.refused()
        raise


def _read_call(reply: Reply) -> Reply:
    if reply.truncated:
        return replace(reply, text="")
    call = json.loads(reply.text)
    arguments = json.dumps(call["arguments"], ensure_ascii=False)
    return Reply(calls=(ToolCall(f"call_{uuid.uuid4().hex}", call["name"], arguments),), usage=reply.usage)
