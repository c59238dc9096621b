"""A running outside agent. What it says and asks queues up here, and keeps while its task waits for the user."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import acp
from acp import schema

from banyan_desktop import __version__
from banyan_desktop.agents.roles.outside.memory_server import memory_socket
from banyan_desktop.extensions.processes import Tail
from banyan_desktop.settings.extensions import OutsideAgent
from banyan_desktop.workspace.sandbox.confinement import resolve_login_paths
from banyan_desktop.workspace.sandbox.exposure import exposed
from banyan_desktop.workspace.task_workspace import TaskWorkspace

START_SECONDS, AUTHENTICATE_SECONDS, CANCEL_SECONDS = 120, 30, 3
MAX_PENDING = 100_000
T = TypeVar("T")

# An agent's faults fail its task, and are no errors of Banyan's.
logging.getLogger("acp").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class PermissionAsked:
    call: schema.ToolCallUpdate
    # None if its turn was cancelled first.
    allowed: asyncio.Future[bool | None]


@dataclass(frozen=True)
class RecallAsked:
    query: str
    found: asyncio.Future[str]


@dataclass(frozen=True)
class ProcessEnded:
    why: str


@dataclass(frozen=True)
class SignInWanted:
    why: str


async def initialize_agent(link: Any, *, has_terminal: bool) -> schema.InitializeResponse:
    about = schema.Implementation(name="banyan", version=__version__)
    abilities = schema.ClientCapabilities(auth=schema.AuthCapabilities(terminal=has_terminal))
    greeting: schema.InitializeResponse = await link.initialize(acp.PROTOCOL_VERSION, abilities, about)
    if greeting.protocol_version != acp.PROTOCOL_VERSION:
        raise ValueError(f"it speaks version {greeting.protocol_version} of the protocol")
    return greeting


def needs_sign_in(error: BaseException) -> bool:
    return isinstance(error, acp.RequestError) and error.code == acp.RequestError.auth_required().code


def describe_error(error: BaseException) -> str:
    cause = "it did not answer in time" if isinstance(error, TimeoutError) else str(error).rstrip(".")
    return cause + (f": {str(error.data)[:1000]}" if isinstance(error, acp.RequestError) and error.data else "")


class AcpProcess:
    def __init__(self, workspace: TaskWorkspace, agent: OutsideAgent) -> None:
        self._workspace, self._agent = workspace, agent
        self._prompts: asyncio.Queue[str] = asyncio.Queue()
        self._pending: deque[object] = deque()
        self._arrived = asyncio.Event()
        self._errors: Tail | None = None
        self._process: asyncio.subprocess.Process | None = None
        # The connection and the session's id, once there is one.
        self._session: tuple[Any, str] | None = None
        self._methods: list[Any] = []
        self.is_busy = False
        # What is known of each of its tool calls, and what it has said since the last.
        self.calls: dict[str, dict[str, Any]] = {}
        self.said = ""
        self._running = asyncio.create_task(self._run())

    @property
    def is_gone(self) -> bool:
        return self._running.done() or bool(self._process and self._process.returncode is not None)

    def prompt(self, text: str) -> None:
        self.is_busy = True
        self._prompts.put_nowait(text)

    async def next(self) -> object:
        """Returns the next event, and the same again until it is acknowledged."""
        while not self._pending:
            self._arrived.clear()
            await self._arrived.wait()
        return self._pending[0]

    def acknowledge(self) -> None:
        self._pending.popleft()

    async def close(self) -> schema.PromptResponse | None:
        """Ends the connection. A turn under way is cancelled first, and its response is returned if one comes."""
        try:
            if self.is_busy and self._session and not self.is_gone:
                with suppress(OSError):
                    async with asyncio.timeout(CANCEL_SECONDS):
                        return await self._cancel_turn(*self._session)
            return None
        finally:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _cancel_turn(self, link: Any, session_id: str) -> schema.PromptResponse | None:
        """Lets the agent stop its model and its commands, and say what it has spent."""
        await link.cancel(session_id=session_id)
        while not isinstance(event := await self.next(), schema.PromptResponse | ProcessEnded | SignInWanted):
            if isinstance(event, PermissionAsked) and not event.allowed.done():
                event.allowed.set_result(None)
            elif isinstance(event, RecallAsked) and not event.found.done():
                event.found.set_result("The task was stopped.")
            self.acknowledge()
        return event if isinstance(event, schema.PromptResponse) else None

    async def session_update(self, update: object, **_: Any) -> None:
        if len(self._pending) < MAX_PENDING:
            self._enqueue(update)

    async def request_permission(
        self, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        """Queues a request for permission. It is never answered “always”: Banyan's rules decide each time."""
        self._enqueue(asking := PermissionAsked(tool_call, asyncio.get_running_loop().create_future()))
        wanted = {True: "allow_once", False: "reject_once", None: ""}[await asking.allowed]
        if option := next((one for one in options if one.kind == wanted), None):
            chosen = schema.AllowedOutcome(option_id=option.option_id, outcome="selected")
            return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    async def _recall(self, query: str) -> str:
        self._enqueue(recalling := RecallAsked(query, asyncio.get_running_loop().create_future()))
        return await recalling.found

    def _enqueue(self, event: object) -> None:
        self._pending.append(event)
        self._arrived.set()

    async def _run(self) -> None:
        """Talks to the agent until its process ends, which it does with the workspace's shell."""
        agent, shell, home = self._agent, self._workspace.shell, self._workspace.worktree.repository.home
        try:
            async with AsyncExitStack() as stack:
                if agent.network:
                    stack.enter_context(exposed(home))
                environment = {name: os.path.expandvars(value) for name, value in agent.env.items()}
                logins = resolve_login_paths(agent.credentials, home)
                process = await shell.start_process(
                    [agent.command, *agent.args], environment, logins, network=agent.network
                )
                self._process, self._errors = process, Tail(process.stderr)
                memory = await stack.enter_async_context(memory_socket(shell.channel, self._recall))
                client: Any = self
                link = acp.connect_to_agent(client, process.stdin, process.stdout)
                stack.push_async_callback(link.close)
                exchanging = asyncio.create_task(self._exchange(link, memory))
                stack.callback(exchanging.cancel)
                await asyncio.wait([exchanging, self._errors.draining], return_when=asyncio.FIRST_COMPLETED)
                raise (exchanging.done() and exchanging.exception()) or ConnectionError("it ended")
        except Exception as error:
            cause = describe_error(error)
            if needs_sign_in(error):
                ways = "; ".join(one.description or one.name for one in self._methods)[:1000].rstrip(".")
                self._enqueue(SignInWanted(f"It says: {cause}." + (f" It offers: {ways}." if ways else "")))
                return
            printed = await self._errors.ending() if self._errors else ""
            self._enqueue(ProcessEnded(f"{cause}.\nIt printed: {printed[-1000:]}" if printed else f"{cause}."))

    async def _exchange(self, link: Any, memory: schema.McpServerStdio) -> None:
        async with asyncio.timeout(START_SECONDS):
            self._methods = (await initialize_agent(link, has_terminal=False)).auth_methods or []
            begin = partial(link.new_session, cwd=str(self._workspace.shell.root), mcp_servers=[memory])
            session_id = (await self._request(link, begin)).session_id
        while True:
            prompt = [schema.TextContentBlock(type="text", text=await self._prompts.get())]
            self._session = link, session_id
            self._enqueue(await self._request(link, partial(link.prompt, session_id=session_id, prompt=prompt)))

    async def _request(self, link: Any, send: Callable[[], Awaitable[T]]) -> T:
        """Sends a request, and again after signing in if it needs that."""
        offered = [one.id for one in self._methods]
        # Which of several ways is used decides who pays, so only the user chooses among them.
        method_id = self._agent.auth_method or (offered[0] if len(offered) == 1 else "")
        try:
            return await send()
        except acp.RequestError as error:
            if not needs_sign_in(error) or method_id not in offered:
                raise
            try:
                async with asyncio.timeout(AUTHENTICATE_SECONDS):
                    await link.authenticate(method_id=method_id)
            except (acp.RequestError, TimeoutError):
                # It may want a browser, which the sandbox does not have.
                raise error from None
        return await send()
