"""Signs in to an MCP server or an outside agent, from a request or from Settings."""

import asyncio
import shlex
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from banyan_desktop.app.setup.sign_in import SignedIn
from banyan_desktop.app.views.records import RequestView
from banyan_desktop.errors import InputError
from banyan_desktop.store.request_payloads import SignInNeeded
from banyan_desktop.ui.approvals.panels import Panel
from banyan_desktop.ui.session import WindowSession
from banyan_desktop.ui.widgets.controls import Button, Dropdown, Field, labelled, link_row, secret_field
from banyan_desktop.ui.widgets.dialogs import Form
from banyan_desktop.ui.widgets.layout import Sheet, card, remark
from banyan_desktop.ui.widgets.opening import open_outside
from banyan_desktop.ui.widgets.text import Text

_KEPT = "What signs you in is kept in the system keyring, and is given to this server alone."
_AS_YOU = "To sign in, it runs as you, outside the sandbox, and keeps its login where it always does."


class SignInPanel(Panel):
    def __init__(self, session: WindowSession, view: RequestView, needed: SignInNeeded) -> None:
        self._needed = needed
        super().__init__(session, view)

    def buttons(self) -> list[Button]:
        return [
            Button("Sign in…", self.approve, "sign-in", "primary"),
            Button("Try again", super().approve),
            Button("Stop the task" if self._needed.is_agent else "Go on without", self.deny),
        ]

    def approve(self) -> None:
        signing_in = sign_in_agent if self._needed.is_agent else partial(sign_in_server, folder=self.view.goal.folder)
        self.session.spawn(signing_in(self.session, self.window(), self._needed.name))

    def build(self) -> list[QWidget]:
        where = remark("key", _AS_YOU if self._needed.is_agent else _KEPT, text_tone="dim")
        return [Sheet(card(Text(self._needed.reason)), self.goal_remark(), where, gap=12)]


async def sign_in_server(session: WindowSession, parent: QWidget, name: str, *, folder: Path | None) -> None:
    service, loop = session.banyan.signing_in, asyncio.get_running_loop()
    wanted = await session.call(service.list_inputs, folder, name)
    fields = {key: (secret_field if one.password else Field)(one.description or key) for key, one in wanted.items()}
    for key, field in fields.items():
        field.setText(wanted[key].default or "")
    status = Text("" if fields else "Its sign-in page opens in your browser.")
    pages: list[str] = []
    copy = link_row("Copy the page's address", lambda: session.copy(pages[-1]))
    copy.hide()

    def show_page(address: str, issuer: str) -> None:
        pages.append(address)
        status.setText(f"Waiting for you to sign in at {issuer}, in your browser…")
        copy.show()
        open_outside(address)

    async def open_page(address: str, issuer: str) -> None:
        loop.call_soon_threadsafe(show_page, address, issuer)

    def begin() -> Coroutine[Any, Any, SignedIn]:
        values = {key: field.text().strip() for key, field in fields.items()}
        if missing := [key for key, value in values.items() if not value and wanted[key].default is None]:
            raise InputError(f"“{fields[missing[0]].accessibleName()}” needs a value.")
        status.setText("Connecting…")
        return service.to_server(folder, name, values, open_page)

    parts = *map(labelled, fields.values()), status, copy, remark("key", _KEPT, text_tone="dim")
    await _run(session, Form(parent, f"Sign in to {name}", "Sign in", *parts), begin, status)


async def sign_in_agent(session: WindowSession, parent: QWidget, name: str) -> None:
    service, loop, status = session.banyan.signing_in, asyncio.get_running_loop(), Text(face="mono", max_lines=8)
    printed: list[str] = []

    def show_line(line: str) -> None:
        printed.append(line)
        if form and form.isVisible():
            status.setText("\n".join(printed[-8:]))

    form: Form | None = None
    session.notify(f"Asking {name} how it signs in…")
    agent = await session.on_kernel(service.open_agent(name, lambda line: loop.call_soon_threadsafe(show_line, line)))
    methods = {one.id: one for one in await session.on_kernel(service.list_methods(agent))}
    choice, about = Dropdown("Way to sign in", {key: one.name for key, one in methods.items()}), Text()

    def describe() -> None:
        method = methods[choice.value]
        command = shlex.join(["banyan", "extensions", "sign-in", name, "--method", method.id])
        in_terminal = f"This way needs a terminal. Run this in one, and then go on here:\n{command}"
        about.setText("\n".join(filter(None, [method.description, in_terminal if method.command else ""])))

    def begin() -> Coroutine[Any, Any, SignedIn]:
        status.setText(f"Waiting for {name}…")
        return service.to_agent(agent, methods[choice.value])

    choice.activated.connect(describe)
    describe()
    parts = labelled(choice), about, status, remark("key", _AS_YOU, text_tone="dim")
    form = Form(parent, f"Sign in to {name}", "Sign in", *parts)
    try:
        await _run(session, form, begin, status)
    finally:
        form = None


async def _run(
    session: WindowSession, form: Form, begin: Callable[[], Coroutine[Any, Any, SignedIn]], status: Text
) -> None:
    """Shows the form until signing in works. Cancelling it also stops a sign-in that is under way."""

    async def save() -> None:
        signing_in = asyncio.ensure_future(session.on_kernel(begin()))
        form.rejected.connect(lambda: signing_in.cancel())
        try:
            await asyncio.wait([signing_in])
        finally:
            signing_in.cancel()
        status.setText("")
        if not signing_in.cancelled():
            done = signing_in.result()
            session.notify(done.message)
            for goal_id in done.goal_ids:
                session.kernel.drive(goal_id)

    await form.run(save, is_stoppable=True)
