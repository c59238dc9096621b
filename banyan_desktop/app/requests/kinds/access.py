"""A caller's access to a namespace of memory, or to imports in the library."""

import re

from banyan_desktop.app.requests.handler import RequestHandler, Services, require_text
from banyan_desktop.app.views import wording
from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.grants import Grants, parse_expiry
from banyan_desktop.memory.access.namespaces import LIBRARY
from banyan_desktop.store.request_payloads import (
    LibrarySharing,
    NamespaceAccess,
)
from banyan_desktop.store.requests import RequestState

_ALLOWED = (RequestState.APPROVED, RequestState.ANSWERED)


class NamespaceHandler(RequestHandler[NamespaceAccess]):
    """An answer says for how long."""

    title = "Memory needs you"

    def particulars(self) -> dict[str, str]:
        return {"To decide": "Approve allows it until you revoke it. Answer with a time, such as 7d, for only so long."}

    def answer(self, services: Services, text: str) -> bool:
        return self._decide(services, RequestState.ANSWERED, require_text(text))

    def on_decided(self, services: Services) -> None:
        if self.request.state in _ALLOWED:
            asked, until = self.payload, parse_expiry(self.request.answer or "")
            Grants(services.store.database).widen(asked.subject, asked.namespace, writes=asked.write, expires_at=until)
            services.store.requests.allow_again(self.request.id)


class LibraryHandler(RequestHandler[LibrarySharing]):
    """An answer gives the numbers of the imports to share, or says for how long all are shared."""

    title = NamespaceHandler.title

    def particulars(self) -> dict[str, str]:
        listed = (f"{number}. {wording.visible(source)}" for number, source in enumerate(self.payload.sources, 1))
        how = "Approve shares all of these, and deny none. Answer with numbers, such as “1 3”, to share those."
        return {"Imports": "\n".join(listed), "To decide": how}

    def answer(self, services: Services, text: str) -> bool:
        return self._decide(services, RequestState.ANSWERED, require_text(text))

    def on_decided(self, services: Services) -> None:
        answer = (self.request.answer or "all").strip().lower()
        if self.request.state not in _ALLOWED or answer == "none":
            return
        sources, until = self.payload.sources, None
        if re.fullmatch(r"\d{1,6}(?:[ ,]+\d{1,6})*", answer):
            numbers = sorted(set(map(int, re.findall(r"\d+", answer))))
            if numbers[0] < 1 or numbers[-1] > len(sources):
                raise InputError(f"The imports are numbered from 1 to {len(sources):,}.")
            sources = [sources[number - 1] for number in numbers]
        elif answer != "all":
            until = parse_expiry(self.request.answer or "")
        for source in sources:
            Grants(services.store.database).grant(self.payload.subject, LIBRARY + source, expires_at=until)
