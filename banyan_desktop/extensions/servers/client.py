"""One connection to an MCP server. Whatever goes wrong with it ends only its own calls, and the next starts afresh."""

import asyncio
import base64
import json
import logging
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

import httpx2
from mcp import Client, MCPError, types
from mcp.client.oauth import OAuthError
from mcp.client.stdio import get_default_environment
from mcp.client.streamable_http import streamable_http_client
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from banyan_desktop import __version__
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.processes import Tail, run_process
from banyan_desktop.extensions.servers.calls import Answer, CallResult, ServerCall
from banyan_desktop.extensions.servers.forms import MAX_TEXT, parse_fields
from banyan_desktop.extensions.servers.lines import messages
from banyan_desktop.extensions.servers.oauth import ServerAuthorization, uses_oauth
from banyan_desktop.extensions.servers.sign_ins import SignIns
from banyan_desktop.settings.extensions import McpServer
from banyan_desktop.store.request_payloads import ServerQuestion
from banyan_desktop.workspace.network.proxy import is_loopback

MAX_TOOLS = 2000
_GRACE_SECONDS = 1
# Programs such as npx need these to reach their registry.
_NETWORK_VARIABLE = re.compile(r"(?i)(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|REQUESTS_CA_BUNDLE")
_MAX_RETRIES, _MAX_ADDRESS = 3, 8000
T = TypeVar("T")
# In the newer protocol a question comes as a call's result, and so in that call's context.
_CURRENT_CALL: ContextVar[ServerCall | None] = ContextVar("current_call", default=None)

# A server's faults are told to whoever called it, and are no errors of Banyan's.
logging.getLogger("mcp.client").setLevel(logging.CRITICAL)


class ServerError(BanyanError):
    """An MCP server failed, refused a call or was late."""


@dataclass(frozen=True)
class ServerTool:
    name: str
    description: str
    parameters: dict[str, Any]
    only_reads: bool


class McpConnection:
    def __init__(self, name: str, server: McpServer, folder: Path, sign_ins: SignIns) -> None:
        self._name, self._server, self._folder = name, server, folder
        self._authorization = ServerAuthorization(name, server, sign_ins) if uses_oauth(server) else None
        self._calls: list[ServerCall] = []
        # For each request under way, the user's answers that the server has asked for meanwhile.
        self._awaited: dict[object, list[asyncio.Future[Answer]]] = {}
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self._ended = asyncio.Event()
        self._errors: Tail | None = None
        self._failure: BaseException | None = None
        self._refusal = ""
        self._tools: dict[str, ServerTool] = {}
        # The library's contexts have to be left by the task that entered them.
        self._task = asyncio.create_task(self._run())

    @property
    def is_open(self) -> bool:
        return not (self._ended.is_set() or self._task.done())

    async def tools(self, *, afresh: bool = False) -> dict[str, ServerTool]:
        if afresh or not self._tools:
            self._tools = await self._request(self._list_tools, self._server.seconds)
        return self._tools

    def start_call(self, tool: str, arguments: dict[str, Any], seconds: float) -> ServerCall:
        async def ask(client: Client) -> types.CallToolResult:
            for _ in range(_MAX_RETRIES):
                try:
                    return await client.call_tool(tool, arguments)
                except MCPError as error:
                    if error.code != types.URL_ELICITATION_REQUIRED or not await self._have_pages_visited(error):
                        raise
            return await client.call_tool(tool, arguments)

        async def work(call: ServerCall) -> CallResult:
            _CURRENT_CALL.set(call)
            self._calls.append(call)
            try:
                return _to_result(await self._request(ask, min(seconds, self._server.seconds)))
            finally:
                self._calls.remove(call)

        return ServerCall(work)

    async def close(self) -> None:
        self._ended.set()
        await asyncio.wait([self._task], timeout=2 * _GRACE_SECONDS if self._client.done() else 0)
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        await self._connect("auto")
        # Some servers exit when the first message is not the older protocol's handshake.
        if self._server.command and not self._client.done() and isinstance(_unwrap(self._failure), MCPError):
            self._ended.clear()
            self._failure = None
            await self._connect("legacy")

    async def _connect(self, mode: Literal["auto", "legacy"]) -> None:
        server = self._server
        try:
            async with AsyncExitStack() as stack:
                transport: Any
                if server.url:
                    auth = self._authorization.http_auth() if self._authorization else None
                    # A stream is silent while the server waits for the user. `_request` has the limit.
                    limits = httpx2.Timeout(server.seconds, read=None)
                    http = httpx2.AsyncClient(
                        headers=server.headers,
                        auth=auth,
                        timeout=limits,
                        event_hooks={"response": [self._note_status]},
                        # A proxy from the environment cannot reach this machine's loopback.
                        trust_env=not is_loopback(urlsplit(server.url).hostname or ""),
                    )
                    transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
                else:
                    command = [os.path.expanduser(word) for word in (server.command, *server.args)]
                    network = {name: value for name, value in os.environ.items() if _NETWORK_VARIABLE.fullmatch(name)}
                    environment = get_default_environment() | network | server.env
                    process = await stack.enter_async_context(run_process(command, self._folder, environment))
                    assert process.stdout and process.stdin
                    self._errors, transport = Tail(process.stderr), messages(process.stdout, process.stdin, self._ended)
                    stack.push_async_callback(_wait_for_exit, process)
                about = types.Implementation(name="banyan", version=__version__)
                client = Client(
                    transport,
                    mode=mode,
                    client_info=about,
                    validate_tool_results=False,
                    cache=None,
                    elicitation_callback=self._elicit,
                )
                self._client.set_result(await stack.enter_async_context(client))
                await self._ended.wait()
        except Exception as error:
            self._failure = error

    async def _note_status(self, response: httpx2.Response) -> None:
        """Keeps the status of a refused request, which the library's error leaves out."""
        if response.request.method == "POST":
            self._refusal = f"HTTP {response.status_code} {response.reason_phrase}" if response.is_error else ""

    async def _elicit(self, context: object, params: types.ElicitRequestParams) -> types.ElicitResult | types.ErrorData:
        """Has the user answer. The older protocol does not say which call asks, so that is taken to be the latest."""
        free = [call for call in self._calls if not call.is_asking] or self._calls
        if not free:
            return types.ElicitResult(action="cancel")
        call = current if (current := _CURRENT_CALL.get()) and current in self._calls else free[-1]
        try:
            question = _to_question(self._name, params)
        except ValueError as error:
            return types.ErrorData(code=types.INVALID_PARAMS, message=f"Banyan cannot ask this: {str(error)[:500]}")
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        for answers in self._awaited.values():
            answers.append(answer)
        asking = asyncio.create_task(call.ask(question, answer))
        try:
            await asyncio.wait([asking])
        finally:
            asking.cancel()
        if asking.cancelled():
            return types.ElicitResult(action="cancel")
        if (values := asking.result()) is None:
            return types.ElicitResult(action="decline")
        return types.ElicitResult.model_validate({"action": "accept", **({} if question.url else {"content": values})})

    async def _have_pages_visited(self, error: MCPError) -> bool:
        """Asks the user to visit the pages without which the server refused a call. Returns whether they did."""
        for page in types.ElicitationRequiredErrorData.model_validate(error.data).elicitations:
            if getattr(await self._elicit(None, page), "action", "") != "accept":
                return False
        return True

    async def _request(self, ask: Callable[[Client], Awaitable[T]], seconds: float) -> T:
        async def when_open() -> T:
            return await ask(await asyncio.shield(self._client))

        asking = asyncio.create_task(when_open())
        answers = self._awaited[asking] = []
        try:
            while True:
                done, _ = await asyncio.wait([asking, self._task], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
                # The user's time does not count against the server.
                if done or not answers:
                    break
                answers[:] = [one for one in answers if not one.done()]
        finally:
            asking.cancel()
            del self._awaited[asking]
        error = asking.exception() if asking in done else None
        if asking in done and not error:
            return asking.result()
        is_declined = isinstance(error, MCPError) and error.code == types.URL_ELICITATION_REQUIRED
        is_answer = isinstance(error, MCPError) and error.code != types.CONNECTION_CLOSED and self.is_open
        refusal = f" ({self._refusal})" if self._refusal else ""
        # A refusal by HTTP's status may mean that the session or the sign-in is over, so the next call starts afresh.
        # While other calls are under way it may be only a rate limit, and they fail too if it is not.
        if is_declined or (is_answer and (self._awaited or not refusal)):
            raise ServerError(f"The server “{self._name}” refused: {error}{refusal}")
        await self.close()
        failure = _unwrap(error or self._failure)
        if isinstance(failure, OAuthError) and self._authorization:
            raise await self._authorization.explain(failure)
        cause = (str(failure)[:500].rstrip(".") or type(failure).__name__) if failure else "it ended"
        printed = f"\nIt printed: {self._errors.text[-1000:]}" if self._errors and self._errors.text else ""
        what = f"failed: {cause}{refusal}" if done else f"did not answer within {seconds:g} s, and was stopped"
        raise ServerError(f"The server “{self._name}” {what}.{printed}")

    async def _list_tools(self, client: Client) -> dict[str, ServerTool]:
        # A page may be empty, and in the newer protocol so may a cursor.
        endings = (None, "") if client.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS else (None,)
        page = await client.list_tools()
        found = list(page.tools)
        while len(found) < MAX_TOOLS and page.next_cursor not in endings:
            page = await client.list_tools(cursor=page.next_cursor)
            found += page.tools
        return {
            tool.name: ServerTool(tool.name, tool.description or "", tool.input_schema, self._only_reads(tool))
            for tool in found[:MAX_TOOLS]
            if self._server.offers(tool.name)
        }

    def _only_reads(self, tool: types.Tool) -> bool:
        """Checks that a tool changes nothing.

        One that reads the web sends its arguments there, so it counts as a change. With no hint, it may.
        """
        hints = tool.annotations or types.ToolAnnotations()
        hinted = "read" if hints.read_only_hint and hints.open_world_hint is False else "change"
        return self._server.effects.get(tool.name, hinted) == "read"


async def _wait_for_exit(process: asyncio.subprocess.Process) -> None:
    assert process.stdin
    process.stdin.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(process.wait(), _GRACE_SECONDS)


def _unwrap(error: BaseException | None) -> BaseException | None:
    return _unwrap(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _to_question(server: str, params: types.ElicitRequestParams) -> ServerQuestion:
    """Raises `ValueError` for one that cannot be put to the user."""
    message = params.message[:MAX_TEXT]
    if isinstance(params, types.ElicitRequestFormParams):
        return ServerQuestion(server, message, parse_fields(params.requested_schema))
    # Browsers read a backslash as a slash, so the host would not be the one that is shown.
    is_plain = len(params.url) <= _MAX_ADDRESS and params.url.isprintable() and not re.search(r"[\s\\]", params.url)
    address = urlsplit(params.url)
    if not (is_plain and address.scheme in ("http", "https") and (address.hostname or "").encode("idna")):
        raise ValueError("the address is not that of a web page")
    return ServerQuestion(server, message, url=params.url)


def _to_result(result: types.CallToolResult) -> CallResult:
    texts, images = [], []
    for block in result.content:
        match block:
            case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
                texts.append(text)
            case types.ResourceLink():
                texts.append(f"[A link to {block.uri}]")
            case _ if encoded := _find_image(block):
                try:
                    images.append(base64.b64decode(encoded.rpartition(",")[2]))
                    texts.append(f"[Image {len(images)}]")
                except ValueError:
                    texts.append("[An image is left out: it is not base64.]")
            case _:
                texts.append(f"[Left out: {block.type}]")
    structured = "" if result.structured_content is None else json.dumps(result.structured_content)
    return CallResult("\n".join(texts) or structured, result.is_error, images)


def _find_image(block: types.ContentBlock) -> str:
    match block:
        case types.ImageContent(data=data):
            return data
        case types.EmbeddedResource(resource=types.BlobResourceContents(blob=data, mime_type=str(kind))):
            return data if kind.startswith("image/") else ""
    return ""
