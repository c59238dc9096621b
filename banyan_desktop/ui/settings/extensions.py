"""The MCP servers in use, and the user's own outside agents, hooks, skills and custom agents."""

from collections.abc import Awaitable, Callable, Coroutine, Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.views import wording
from banyan_desktop.errors import BanyanError
from banyan_desktop.extensions.parts import ExtensionPart
from banyan_desktop.extensions.servers.sign_ins import SignInNeededError, list_inputs
from banyan_desktop.extensions.setup import Setup
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.extensions import McpServer
from banyan_desktop.text import plural
from banyan_desktop.ui.approvals.sign_in import sign_in_agent, sign_in_server
from banyan_desktop.ui.approvals.trust import part_cards, unsupported_cards
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.project import problem_cards
from banyan_desktop.ui.style.theme import Tone
from banyan_desktop.ui.widgets.controls import Area, Button, Field, check_box, icon_button, labelled
from banyan_desktop.ui.widgets.dialogs import Form, confirm
from banyan_desktop.ui.widgets.layout import Part, Slot, item, remark, row, section
from banyan_desktop.ui.widgets.text import Text

_SERVERS = "A server starts when an agent first needs it. It runs as you, outside the sandbox."
_AGENTS = "A coding agent that speaks the Agent Client Protocol can be given a task when you edit a plan."
_FILES = (
    "In {home}, hooks are read from settings.toml, instructions from AGENTS.md, and files from agents, providers and "
    "themes. Skills are read from ~/.agents/skills and ~/.claude/skills."
)
_EXAMPLE = '{"mcpServers": {"name": {"command": "…", "args": []}}}'


class ExtensionSettings(Slot):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session, self._service = session, session.banyan.extensions
        self._tested: dict[str, tuple[str, Tone]] = {}
        # Nothing announces a new skill or agent file.
        self._refresh = Refresh(
            session, self, self._load, session.settings_changed, session.focus_changed, on_show=True
        )

    async def _load(self) -> None:
        session, folder = self._session, self._session.project
        setup = await session.call(self._service.read, folder)
        settings = await session.call(session.banyan.settings.load)
        signed_in = await session.call(self._service.list_signed_in, setup, folder)
        if self.has_changed(setup, dict(self._tested), settings.use_other_tools, signed_in):
            self.fill(self._parts(setup, settings, signed_in))

    def _parts(self, setup: Setup, settings: Settings, signed_in: list[str]) -> Iterator[Part]:
        spawn = self._session.spawn
        yield from (*problem_cards(setup.own.problems), section("MCP servers"), Text(_SERVERS, tone="dim"))
        for name, server in reversed(setup.servers.items()):
            source = (setup.project if server.mark else setup.own).name_of(server.path)
            yield self._server_item(server, "" if name in settings.mcp_servers else source, name in signed_in)
        add = Button("Add a server…", lambda: spawn(self._add_server()), "plus")
        yield row(add, Button("Paste JSON…", lambda: spawn(self._paste()), "clipboard-text"), None)
        yield from (8, section("Outside agents"), Text(_AGENTS, tone="dim"))
        for name, agent in setup.outside_agents.items():
            buttons = [self._sign_in(name, partial(sign_in_agent, self._session, self.window(), name))]
            if agent.auth_method:
                buttons.append(self._sign_out(name, partial(self._session.banyan.signing_in.out_of_agent, name)))
            yield item("robot", name, wording.outside(agent), *buttons, self._remove(name, "outside_agents"))
        yield row(Button("Add an agent…", lambda: spawn(self._add_agent()), "plus"), None)
        yield from (8, section("From files"), Text(_FILES.format(home=self._session.banyan.home), tone="dim"))
        other_tools = check_box("Use my set-up of Claude Code, Codex, Cursor and VS Code", settings.use_other_tools)
        other_tools.clicked.connect(lambda checked: self._session.set_setting("use_other_tools", checked))
        yield from (other_tools, *unsupported_cards(setup.own.unsupported))
        yield from part_cards([(one.kind, one.name, one.shown) for one in setup.own.parts if one.kind != "server"])

    def _server_item(self, server: ExtensionPart[McpServer], source: str, is_signed_in: bool) -> QWidget:
        """Makes a server's row. `source` is the file that it comes from, unless that is the user's settings."""
        session, name = self._session, server.name
        detail, tone = self._tested.get(name, (server.shown.partition("\n")[0], "dim"))
        buttons: list[QWidget] = []
        if server.value.url or list_inputs(server.value):
            buttons.append(
                self._sign_in(name, partial(sign_in_server, session, self.window(), name, folder=session.project))
            )
        if is_signed_in:
            buttons.append(
                self._sign_out(name, partial(session.banyan.signing_in.out_of_server, session.project, name))
            )
        buttons.append(icon_button(f"Test {name}", partial(self._begin_test, name), "play"))
        buttons += [] if source else [self._remove(name, "mcp_servers")]
        title = " · ".join(filter(None, [name, source and f"from {source}", "signed in" if is_signed_in else ""]))
        return item("hard-drives", title, detail, *buttons, tone=tone)

    def _sign_in(self, name: str, begin: Callable[[], Awaitable[None]]) -> QWidget:
        async def sign_in() -> None:
            await begin()
            self._tested.pop(name, None)
            self._refresh.request()

        return _link("Sign in…", f"Sign in to {name}", lambda: self._session.spawn(sign_in()))

    def _sign_out(self, name: str, begin: Callable[[], Coroutine[Any, Any, str]]) -> QWidget:
        async def sign_out() -> None:
            self._session.notify(await self._session.on_kernel(begin()))
            self._tested.pop(name, None)
            self._refresh.request()

        return _link("Sign out", f"Sign out of {name}", lambda: self._session.spawn(sign_out()))

    def _remove(self, name: str, table: str) -> QWidget:
        async def remove() -> None:
            about = Text("Its command, address and keys are deleted.")
            action = partial(self._service.remove, name, table)
            if await confirm(self._session, self, f"Remove {name}?", "Remove", about, action=action):
                self._tested.pop(name, None)

        return icon_button(f"Remove {name}", lambda: self._session.spawn(remove()), "x")

    def _begin_test(self, name: str) -> None:
        self._show_test(name, "Starting…", "dim")
        self._session.spawn(self._test(name))

    async def _test(self, name: str) -> None:
        try:
            tools = await self._session.on_kernel(self._service.try_server(self._session.project, name))
        except SignInNeededError as needed:
            self._show_test(name, f"It needs you to sign in. {needed.reason}", "needs_you")
        except BanyanError as error:
            self._show_test(name, str(error), "failed")
        else:
            asking = sum(not tool.only_reads for tool in tools)
            self._show_test(
                name, f"It works: {plural(len(tools), 'tool')}, of which {asking} may change things.", "accent"
            )

    def _show_test(self, name: str, text: str, tone: Tone) -> None:
        self._tested[name] = text, tone
        self._refresh.request()

    async def _add_server(self) -> None:
        name, target = Field("Name"), Field("Command or address", hint="A command line, or https://…", face="mono")

        async def save() -> None:
            await self._session.change(self._service.add_server, name.text(), target.text())
            self._tested.pop(name.text().strip(), None)

        hint = "For one that needs a key or a header, paste its JSON instead."
        await Form(self, "Add an MCP server", "Add", labelled(name), labelled(target, hint)).run(save)

    async def _paste(self) -> None:
        pasted = Area("The mcpServers JSON of another tool", hint=_EXAMPLE, face="mono", lines=10, max_lines=16)

        async def save() -> None:
            for name in await self._session.change(self._service.add_servers, pasted.value):
                self._tested.pop(name, None)

        hint = "It is saved in your settings file. Write ${NAME} to take a key from the environment instead."
        await Form(self, "Add MCP servers", "Add", labelled(pasted, hint)).run(save)

    async def _add_agent(self) -> None:
        name, command = Field("Name"), Field("Command", hint="Such as opencode acp", face="mono")
        logins = Area("Folders with its login and settings", hint="Such as ~/.local/share/opencode", face="mono")
        network = check_box("It and its commands may use the network")

        async def save() -> None:
            folders = [line.strip() for line in logins.value.splitlines() if line.strip()]
            add = partial(self._service.add_outside_agent, name.text(), command.text())
            await self._session.change(add, network=network.isChecked(), credentials=folders)

        parts = labelled(name), labelled(command), labelled(logins, "One a line. It may read and change them."), network
        warning = remark("warning", wording.UNCAPPED, "needs_you")
        await Form(self, "Add an outside agent", "Add", *parts, warning).run(save)


def _link(text: str, name: str, on_click: Callable[[], object]) -> Button:
    button = Button(text, on_click, look="link")
    button.setAccessibleName(name)
    return button
