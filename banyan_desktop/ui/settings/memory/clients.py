"""Settings for outside clients: the switch that serves them over HTTP, who they are, and the node's operator."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from banyan_desktop.app.desktop.node_process import NodeState
from banyan_desktop.app.views import wording
from banyan_desktop.memory.access.callers import ANONYMOUS
from banyan_desktop.settings.node import AUTH_MODES, NodeSettings
from banyan_desktop.ui.session import Refresh, WindowSession
from banyan_desktop.ui.settings.memory.access import grant_access
from banyan_desktop.ui.widgets.controls import Button, Dropdown, Field, Number, check_box, icon_button, labelled
from banyan_desktop.ui.widgets.dialogs import Form, confirm, show_dialog
from banyan_desktop.ui.widgets.layout import Part, Slot, arrange, card, item, row, section
from banyan_desktop.ui.widgets.text import Text

if TYPE_CHECKING:
    from banyan_desktop.app.governance.clients import KnownClient
    from banyan_desktop.identity.authority import Certificate

_CLIENTS = "A client with an identity has grants of its own. All that come over HTTP without one share “anonymous”."
_OPERATOR = "An operator issues identities and mounts packs over HTTP. You need none to do that here."
_SHARING = (
    "Paste this into an MCP client's settings. It then reads and writes General, whether this window is open or not, "
    "and asks you for anything else."
)
_MAX_LISTED, _MAX_GRANTS = 100, 8


class ClientSettings(QFrame):
    def __init__(self, session: WindowSession) -> None:
        super().__init__()
        self._session = session
        self._status, self._clients, self._operator = Slot(), Slot(), Slot()
        self._switch = check_box("Serve the memory over HTTP while Banyan is open")
        self._mode, self._port = Dropdown("Who may use it", dict(AUTH_MODES.items())), Number("Port", 0, 65535)
        self._port.setGroupSeparatorShown(False)
        issue = Button("New identity…", lambda: session.spawn(self._issue()), "plus")
        port = labelled(self._port)
        port.setMaximumWidth(140)
        options = row(labelled(self._mode), port)
        self._configuration = Text(face="mono")
        self._configuration.setAccessibleName("MCP configuration")
        copy = Button("Copy the configuration", lambda: session.copy(self._configuration.toPlainText()), "copy")
        parts: list[Part] = [
            *(section("Other AI tools"), Text(_SHARING, tone="dim"), card(self._configuration)),
            *(row(copy, None), 8),
            *(section("Over HTTP"), self._switch, self._status, options, 8),
            *(section("Clients"), Text(_CLIENTS, tone="dim"), self._clients, row(issue, None), 8),
            *(section("Operator"), Text(_OPERATOR, tone="dim"), self._operator),
        ]
        arrange(QVBoxLayout(self), parts)
        self._switch.clicked.connect(lambda: session.set_setting("node.enabled", self._switch.isChecked()))
        self._mode.activated.connect(lambda: session.set_setting("node.nid_auth", self._mode.value))
        self._port.editingFinished.connect(lambda: session.set_setting("node.port", self._port.value()))
        Refresh(session, self, self._load, session.audited, session.settings_changed, session.node_changed)

    async def _load(self) -> None:
        banyan = self._session.banyan

        def read() -> tuple[NodeSettings, list["KnownClient"], list[str]]:
            from banyan_desktop.app.governance.clients import known_clients

            governance = banyan.governance
            return banyan.settings.load().node, known_clients(governance)[:_MAX_LISTED], governance.operators.names()

        (settings, clients, operators), state = await self._session.call(read), self._session.node.state
        self._configuration.setText(banyan.memory.mcp_configuration())
        self._switch.setChecked(settings.enabled)
        self._mode.choose(settings.nid_auth)
        if not self._port.hasFocus():
            self._port.setValue(settings.port)
        if self._status.has_changed(state, settings):
            self._status.fill(self._state(state, settings))
        # By name, and by the words that are shown, so that busy clients do not make the rows jump.
        described = {_describe(one): one for one in sorted(clients, key=lambda one: one.name)}
        if self._clients.has_changed(list(described)):
            self._clients.fill([self._client(one, *words) for words, one in described.items()] or [Text("None yet.")])
        if self._operator.has_changed(operators):
            code = Button("Get a set-up code…", lambda: self._session.spawn(self._show_code()))
            reset = "“banyan reset-admin-pwd” sets a new password"
            self._operator.fill([item("user-gear", name, reset) for name in operators] or [row(code, None)])

    def _state(self, state: NodeState, settings: NodeSettings) -> Iterator[QWidget]:
        if state.url:
            copy = Button("Copy MCP settings", partial(self._session.copy, _mcp_settings(state.url)), "copy")
            yield item("broadcast", f"Serving at {state.url}", f"MCP is at {state.url}/mcp", copy, tone="accent")
        elif state.problem:
            again = partial(self._session.perform, partial(self._session.node.follow, settings, again=True))
            yield item("warning", "Not serving", state.problem, Button("Try again", again), tone="failed")
        elif state.is_wanted:
            yield item("broadcast", "Starting…", settings.url())

    def _client(self, client: "KnownClient", title: str, detail: str) -> QWidget:
        def button(name: str, icon: str, operation: Callable[[], object]) -> Button:
            return icon_button(f"{name}: {title}", operation, icon)

        session, certificate = self._session, client.certificate
        if certificate and certificate.revoked_at:
            return item("prohibit", title, detail)
        buttons = [button("Give access", "plus", lambda: session.spawn(grant_access(session, self, client.subject)))]
        if certificate:
            if certificate.is_renewable:
                buttons.insert(0, Button("Renew", lambda: session.spawn(self._renew(certificate))))
            buttons.append(button("Show the header", "key", lambda: session.spawn(self._show_header(certificate))))
            buttons.append(button("Revoke", "x", lambda: session.spawn(self._revoke(certificate))))
        return item("identification-card" if certificate else "app-window", title, detail, *buttons)

    async def _issue(self) -> None:
        from banyan_desktop.identity.authority import READ, WRITE

        name, writes = Field("Name", hint="Such as my-editor"), check_box("It may also write, change and forget", True)
        authority, issued = self._session.banyan.governance.authority, list["Certificate"]()

        async def save() -> None:
            capabilities = [READ, WRITE] if writes.isChecked() else [READ]
            certificate, _ = await self._session.change(authority.issue_with_key, name.text().strip(), capabilities)
            issued.append(certificate)

        if await Form(self, "New identity", "Issue", labelled(name), writes).run(save):
            await self._show_header(issued[0])

    async def _renew(self, certificate: "Certificate") -> None:
        authority = self._session.banyan.governance.authority
        await self._show_header(await self._session.change(authority.renew, certificate.nid))

    async def _show_header(self, certificate: "Certificate") -> None:
        from banyan_desktop.identity.frames import make_auth_header

        session, header = self._session, make_auth_header(certificate.frame)
        url = session.node.state.url or (await session.call(session.banyan.settings.load)).node.url()
        about = f"The client sends this with each request, until {certificate.expires_at:%d %B %Y}. Keep it secret."
        shown = Field("Authorization header", header, face="mono")
        shown.setReadOnly(True)
        shown.setCursorPosition(0)
        copies = row(
            Button("Copy the header", partial(self._session.copy, f"Authorization: {header}"), "copy"),
            Button("Copy MCP settings", partial(self._session.copy, _mcp_settings(url, header)), "copy"),
            None,
        )
        await show_dialog(self, certificate.name, Text(about, tone="dim"), labelled(shown), copies, verb="Done")

    async def _revoke(self, certificate: "Certificate") -> None:
        revoke = partial(self._session.banyan.governance.authority.revoke, certificate.nid, "operator-initiated")
        about = Text("Its header stops working at once, and its name cannot be used again. What it wrote stays.")
        await confirm(self._session, self, f"Revoke {certificate.name}?", "Revoke", about, action=revoke)

    async def _show_code(self) -> None:
        from banyan_desktop.identity.operators import CODE_MINUTES

        code = await self._session.change(self._session.banyan.governance.operators.issue_code)
        about = f"Send it as “code” to /api/setup/admin, with a name and a password, within {CODE_MINUTES} minutes."
        shown = row(Text(code, "mono"), Button("Copy", partial(self._session.copy, code), "copy"))
        await show_dialog(self, "Set-up code", Text(about, tone="dim"), shown, verb="Done")


def _describe(client: "KnownClient") -> tuple[str, str]:
    certificate, more = client.certificate, len(client.reach) - _MAX_GRANTS
    used = f"Last used {wording.ago(client.used_at.timestamp())}" if client.used_at else "Not used yet"
    reach = ", ".join(client.reach[:_MAX_GRANTS])
    if more > 0:
        reach += f" and {more} more"
    parts = [used, f"reaches {reach or 'nothing'}"]
    if certificate is None:
        if client.subject == ANONYMOUS.subject:
            parts.append("over HTTP")
        return client.name, " · ".join(parts)
    if certificate.revoked_at:
        return certificate.name, f"{used} · revoked"
    parts.append(f"{'expired' if certificate.status == 'expired' else 'valid to'} {certificate.expires_at:%d %b %Y}")
    return certificate.name, " · ".join([*parts, ", ".join(certificate.frame["capabilities"]) or "no capabilities"])


def _mcp_settings(url: str, header: str = "") -> str:
    server = {"type": "http", "url": f"{url}/mcp", **({"headers": {"Authorization": header}} if header else {})}
    return json.dumps({"mcpServers": {"banyan": server}}, indent=2)
