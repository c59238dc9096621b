"""A project's extensions at work. Just before anything of the project's runs, its trust is checked again."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions import hooks
from banyan_desktop.extensions.configuration import compute_mark
from banyan_desktop.extensions.hooks import HookOutcome, HookSandbox
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.extensions.permissions import PermissionRule
from banyan_desktop.extensions.servers.calls import ServerCall
from banyan_desktop.extensions.servers.sign_ins import SignIns
from banyan_desktop.extensions.setup import Setup
from banyan_desktop.settings.extensions import ALERTS, Event, Hook, McpServer
from banyan_desktop.workspace.commands.policy import Effect

if TYPE_CHECKING:
    from banyan_desktop.extensions.servers.client import McpConnection


class SetupSource(Protocol):
    def read_and_ask_for_trust(self, folder: Path) -> Setup:
        """Reads the files, and asks for trust if any is missing."""

    def revision(self, folder: Path) -> object: ...

    def environment_without_keys(self) -> dict[str, str]: ...

    def empty_folder(self) -> Path: ...


class ActiveExtensions:
    def __init__(self, folder: Path, source: SetupSource, sign_ins: SignIns) -> None:
        self._folder, self._source, self._sign_ins = folder, source, sign_ins
        self._read: tuple[object, Setup] | None = None
        self._links: dict[str, tuple[ExtensionPart[McpServer], tuple[Path, McpServer], McpConnection]] = {}
        # Calls whose server waits for the user's answer, by task and key.
        self.waiting_calls: dict[tuple[str, str], ServerCall] = {}
        # By task and command: how often a hook has objected, and those whose failure has been told.
        self._objections: Counter[tuple[str, str]] = Counter()
        self._failed: set[tuple[str, str]] = set()

    @property
    def setup(self) -> Setup:
        """Returns the set-up. It follows settings and trust at once, and the files when they are next refreshed."""
        known = self._read
        return known[1] if known and known[0] == self._source.revision(self._folder) else self.refresh()

    def refresh(self) -> Setup:
        revision = self._source.revision(self._folder)
        self._read = revision, self._source.read_and_ask_for_trust(self._folder)
        return self._read[1]

    def hooks(self, event: Event, tool: str = "") -> list[ExtensionPart[Hook]]:
        """Returns the hooks for an event.

        Raises if any guard is out of force, so that nothing passes for want of it.
        """
        setup = self.setup
        if event not in ALERTS:
            setup.require_guards()
        return [part for part in setup.hooks if part.value.on == event and hooks.applies_to(part.value, tool)]

    def needs_sandbox(self, event: Event, facts: Mapping[str, Any]) -> bool:
        """Tells whether a hook would run in the task's sandbox."""
        confined = (part.value for part in self.hooks(event) if hooks.runs_in_sandbox(part.value))
        return any(hooks.list_inputs(hook, facts, self._folder, 0) for hook in confined)

    async def run_hooks(
        self, event: Event, facts: Mapping[str, Any], sandbox: HookSandbox | None, warn: Callable[[str], object]
    ) -> str | None:
        """Runs the event's hooks until one objects, and returns its reason. `warn` hears of one that fails open."""
        facts = {"event": event, "project": str(self._folder), **facts}
        for part in self.hooks(event, str(facts.get("tool", ""))):
            hook = part.value
            is_confined = hooks.runs_in_sandbox(hook)
            if is_confined and not sandbox:
                continue
            inside = sandbox if is_confined else None
            run_key = str(facts.get("task", {}).get("id")), hook.command
            for given in hooks.list_inputs(
                hook, facts, inside.root if inside else self._folder, self._objections[run_key]
            ):
                if not await self._is_unchanged(part):
                    self.setup.require_guards()
                    return f"“{hook.command}” changed while it was about to run"
                outcome = await (hooks.run_hook_in_sandbox(hook, given, inside) if inside else self._run(hook, given))
                if outcome.objection:
                    self._objections[run_key] += 1
                    return outcome.objection
                if outcome.failure and run_key not in self._failed:
                    self._failed.add(run_key)
                    warn(f"A hook failed, which does not block in the tool that it is for: {outcome.failure}")
        return None

    async def _run(self, hook: Hook, given: Mapping[str, object]) -> HookOutcome:
        return await hooks.run_hook(hook, given, self._working_folder(), self._source.environment_without_keys())

    def find_rule(self, effect: Effect, subjects: Sequence[str]) -> PermissionRule | None:
        return self.setup.permissions.find(effect, subjects, self._folder)

    def read_denial(self) -> Callable[[str], bool]:
        return self.setup.permissions.read_denial(self._folder)

    async def link(self, name: str) -> "McpConnection":
        """Returns the connection to a server, which it starts unless it is running."""
        # The import takes seconds, which the other agents should not wait for.
        connect = await asyncio.to_thread(_import_connection)
        part = self.setup.require_server(name)
        if not await self._is_unchanged(part):
            raise BanyanError(f"There is no server “{name}” now: it has changed, and waits for your trust.")
        folder = self._working_folder()
        server = await asyncio.to_thread(self._sign_ins.prepare, part, folder)
        started, how, link = self._links.get(name, (None, None, None))
        if link and link.is_open and (started, how) == (part, (folder, server)):
            return link
        fresh = connect(name, server, folder / os.path.expanduser(server.cwd), self._sign_ins)
        self._links[name] = part, (folder, server), fresh
        if link:
            await link.close()
        return fresh

    async def close(self, *, only_unwanted: bool = False) -> None:
        while self.waiting_calls and not only_unwanted:
            self.waiting_calls.popitem()[1].cancel()
        wanted = self.setup.servers if only_unwanted and self._links else {}
        names = [name for name, (part, *_) in self._links.items() if wanted.get(name) != part]
        await asyncio.gather(*[self._links.pop(name)[2].close() for name in names])

    def _working_folder(self) -> Path:
        """Returns the project's folder only if it is trusted, since many programs load code from where they start."""
        return self._source.empty_folder() if self.setup.marks is None else self._folder

    async def _is_unchanged(self, part: ExtensionPart[Hook] | ExtensionPart[McpServer]) -> bool:
        if part.mark and part.mark != await asyncio.to_thread(compute_mark, self._folder, part.name, part.value):
            await asyncio.to_thread(self.refresh)
            return False
        return True


def _import_connection() -> type["McpConnection"]:
    from banyan_desktop.extensions.servers.client import McpConnection

    return McpConnection
