"""Signs an outside agent in or out. For that it runs as the user, outside the sandbox, since it may need a browser."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import acp
from acp import schema

from banyan_desktop.agents.roles.outside.process import START_SECONDS, describe_error, initialize_agent, needs_sign_in
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.processes import run_process
from banyan_desktop.settings.extensions import OutsideAgent

SIGN_IN_SECONDS = 300
_MOST_LINES = 200


@dataclass(frozen=True)
class SignInMethod:
    id: str
    name: str
    description: str
    # For one that needs a terminal: the command to run there, with its extra variables.
    command: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)


class _IdleClient:
    """Is sent no prompt, so the agent has nothing to ask."""

    async def session_update(self, **_: Any) -> None:
        pass


@dataclass(frozen=True)
class AgentSignIn:
    name: str
    agent: OutsideAgent
    # An empty folder to start in.
    folder: Path
    inherited: Mapping[str, str]
    # Gets each line that the agent prints, which may be an address to open or a code to type.
    tell: Callable[[str], object] = str

    @property
    def environment(self) -> dict[str, str]:
        return {**self.inherited, **{name: os.path.expandvars(value) for name, value in self.agent.env.items()}}

    async def list_methods(self) -> list[SignInMethod]:
        async with self._connect() as (_, greeting):
            return [self._describe(method) for method in greeting.auth_methods or ()]

    async def sign_in(self, method: SignInMethod) -> None:
        """Signs in, unless that was done in a terminal, and checks that the agent then begins a session."""
        async with self._connect() as (link, _):
            if not method.command:
                async with asyncio.timeout(SIGN_IN_SECONDS):
                    await link.authenticate(method_id=method.id)
            async with asyncio.timeout(START_SECONDS):
                await link.new_session(cwd=str(self.folder), mcp_servers=[])

    async def sign_out(self) -> bool:
        """Returns False if the agent has no way to be signed out."""
        async with self._connect() as (link, greeting), asyncio.timeout(START_SECONDS):
            abilities = greeting.agent_capabilities and greeting.agent_capabilities.auth
            if can_sign_out := bool(abilities and abilities.logout is not None):
                await link.logout()
            return can_sign_out

    @property
    def _command(self) -> list[str]:
        return [os.path.expanduser(self.agent.command), *self.agent.args]

    def _describe(self, method: Any) -> SignInMethod:
        about = method.id, method.name, method.description or ""
        # The library also takes a method without a type for one of the terminal, where the protocol does not.
        if "type" not in method.model_fields_set or method.type != "terminal":
            return SignInMethod(*about)
        return SignInMethod(*about, [*self._command, *(method.args or ())], method.env or {})

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[tuple[Any, schema.InitializeResponse]]:
        printed: list[str] = []
        try:
            async with run_process(self._command, self.folder, self.environment) as process:
                relaying = asyncio.create_task(self._relay(process.stderr, printed))
                client: Any = _IdleClient()
                link = acp.connect_to_agent(client, process.stdin, process.stdout)
                try:
                    async with asyncio.timeout(START_SECONDS):
                        greeting = await initialize_agent(link, has_terminal=True)
                    yield link, greeting
                finally:
                    await asyncio.wait([relaying], timeout=0.1)
                    relaying.cancel()
                    await link.close()
        except (acp.RequestError, OSError, ValueError) as error:
            cause = "it is still not signed in" if needs_sign_in(error) else describe_error(error)
            said = f"\nIt printed: {' '.join(printed)[-1000:]}" if printed else ""
            raise BanyanError(f"The agent “{self.name}” failed: {cause}.{said}") from error

    async def _relay(self, errors: asyncio.StreamReader | None, printed: list[str]) -> None:
        assert errors
        with suppress(ValueError):
            async for line in errors:
                if (text := line.decode(errors="replace").strip()[:2000]) and len(printed) < _MOST_LINES:
                    printed.append(text)
                    self.tell(text)
