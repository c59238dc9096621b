"""Use cases for signing in to MCP servers and outside agents, and out again. Each is started by the user."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from banyan_desktop.app.setup.extensions import Extensions
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.extensions.servers.sign_ins import SignInNeededError, list_inputs
from banyan_desktop.settings.config import Settings, SettingsFile
from banyan_desktop.settings.extensions import McpServer, ServerInput
from banyan_desktop.store.request_payloads import SignInNeeded
from banyan_desktop.store.requests import RequestQueue, RequestState

if TYPE_CHECKING:
    from banyan_desktop.agents.roles.outside.sign_in import AgentSignIn, SignInMethod
    from banyan_desktop.extensions.servers.oauth import OpenPage, ServerAuthorization

NO_LOGIN_FOLDER = "It is given no folder with its login, so in a task's sandbox it may not find this sign-in."


@dataclass(frozen=True)
class SignedIn:
    message: str
    # The goals that waited for it.
    goal_ids: list[str] = field(default_factory=list)


class SigningIn:
    def __init__(self, extensions: Extensions, settings: SettingsFile, requests: RequestQueue) -> None:
        self._extensions, self._settings, self._requests = extensions, settings, requests
        self._sign_ins = extensions.sign_ins

    def is_agent(self, name: str) -> bool:
        return name in self._settings.load().outside_agents

    def list_inputs(self, folder: Path | None, name: str) -> dict[str, ServerInput]:
        return list_inputs(self._find(folder, name)[0].value)

    async def to_server(
        self, folder: Path | None, name: str, inputs: Mapping[str, str], open_page: "OpenPage"
    ) -> SignedIn:
        """Keeps the inputs, signs in with OAuth where the server takes that, and tries the result."""
        part, place = await asyncio.to_thread(self._find, folder, name)
        if inputs:
            await asyncio.to_thread(self._sign_ins.save_inputs, part, inputs)
        authorization = await self._authorize(part, place)
        if not (authorization or inputs):
            raise InputError(f"“{name}” has no sign-in: it is a program here, or has its own Authorization header.")
        if authorization and (not inputs or await self._is_refused(folder, name)):
            await authorization.sign_in(open_page)
        await self._extensions.try_server(folder, name)
        return SignedIn(f"Signed in to {name}.", await asyncio.to_thread(self._release, name, is_agent=False))

    async def out_of_server(self, folder: Path | None, name: str) -> str:
        part, place = await asyncio.to_thread(self._find, folder, name)
        if not await asyncio.to_thread(self._sign_ins.is_signed_in, part, place):
            return f"You are not signed in to {name}."
        is_kept = False
        try:
            if (authorization := await self._authorize(part, place)) and authorization.has_tokens:
                is_kept = not await authorization.sign_out()
        finally:
            await asyncio.to_thread(self._sign_ins.save_inputs, part, None)
        return f"Signed out of {name}." + (" The service did not revoke the tokens; do that there." if is_kept else "")

    async def open_agent(self, name: str, tell: Callable[[str], object] = str) -> "AgentSignIn":
        # The protocol's libraries take seconds to import.
        await asyncio.to_thread(import_module, "banyan_desktop.agents.roles.outside.sign_in")
        from banyan_desktop.agents.roles.outside.sign_in import AgentSignIn

        if (agent := self._settings.load().outside_agents.get(name)) is None:
            raise InputError(f"There is no outside agent “{name}”.")
        inherited = self._extensions.environment_without_keys()
        return AgentSignIn(name, agent, self._extensions.empty_folder(), inherited, tell)

    async def list_methods(self, agent: "AgentSignIn") -> list["SignInMethod"]:
        if not (methods := await agent.list_methods()):
            raise InputError(f"“{agent.name}” offers no way to sign in. Log in with its own command.")
        return methods

    async def to_agent(self, agent: "AgentSignIn", method: "SignInMethod") -> SignedIn:
        await agent.sign_in(method)
        await asyncio.to_thread(self._choose_method, agent.name, "" if method.command else method.id)
        # Some agents accept the request and do nothing, so this claims no more than is known.
        message = f"{agent.name} accepted “{method.name}”. {'' if agent.agent.credentials else NO_LOGIN_FOLDER}"
        return SignedIn(message.strip(), await asyncio.to_thread(self._release, agent.name, is_agent=True))

    async def out_of_agent(self, name: str) -> str:
        agent = await self.open_agent(name)
        await asyncio.to_thread(self._choose_method, name, "")
        if await agent.sign_out():
            return f"Signed out of {name}."
        return f"Banyan no longer signs {name} in. It cannot be signed out from here, so use its own command."

    def _find(self, folder: Path | None, name: str) -> tuple[ExtensionPart[McpServer], Path]:
        """Returns a server that may be used, and the folder that it starts in."""
        setup = self._extensions.read(folder)
        part = setup.require_server(name)
        return part, folder if folder and setup.marks is not None else self._extensions.empty_folder()

    async def _authorize(self, part: ExtensionPart[McpServer], place: Path) -> "ServerAuthorization | None":
        await asyncio.to_thread(import_module, "banyan_desktop.extensions.servers.oauth")
        from banyan_desktop.extensions.servers.oauth import ServerAuthorization, uses_oauth

        server = await asyncio.to_thread(self._sign_ins.prepare, part, place)
        return ServerAuthorization(part.name, server, self._sign_ins) if uses_oauth(server) else None

    async def _is_refused(self, folder: Path | None, name: str) -> bool:
        try:
            await self._extensions.try_server(folder, name)
        except BanyanError as error:
            return isinstance(error, SignInNeededError)
        return False

    def _choose_method(self, name: str, method_id: str) -> None:
        def edit(settings: Settings) -> None:
            if agent := settings.outside_agents.get(name):
                settings.outside_agents[name] = agent.model_copy(update={"auth_method": method_id})

        self._settings.change(edit)

    def _release(self, name: str, *, is_agent: bool) -> list[str]:
        """Has each task that waits for this sign-in try again. Returns their goals."""
        goal_ids = []
        for request in self._requests.open():
            if isinstance(needed := request.payload, SignInNeeded) and (needed.name, needed.is_agent) == (
                name,
                is_agent,
            ):
                self._requests.decide(request.id, RequestState.APPROVED)
                goal_ids.append(request.goal_id)
        return list(dict.fromkeys(goal_ids))
