"""Each outside client, with its identity, what it may reach, and when it last came."""

from dataclasses import dataclass
from datetime import datetime

from banyan_desktop.app.governance.service import Governance
from banyan_desktop.identity.authority import Certificate
from banyan_desktop.memory.access.callers import CLIENT
from banyan_desktop.memory.access.gate import Grant
from banyan_desktop.memory.records import DEFAULT_NAMESPACE


@dataclass(frozen=True)
class KnownClient:
    subject: str
    certificate: Certificate | None
    used_at: datetime | None
    reach: tuple[str, ...]
    """Its grants, in words."""

    @property
    def name(self) -> str:
        return self.subject.removeprefix(CLIENT)


def known_clients(governance: Governance) -> list[KnownClient]:
    """Lists the clients, the last to have come first."""
    grants, issued = governance.grants, {CLIENT + one.nid: one for one in governance.authority.certificates()}
    found = []
    for client in grants.clients():
        reach = tuple(_describe(grants.label(one.scope), one) for one in client.grants)
        found.append(KnownClient(client.subject, issued.pop(client.subject, None), client.used_at, reach))
    found += [KnownClient(subject, one, None, (grants.label(DEFAULT_NAMESPACE),)) for subject, one in issued.items()]
    return sorted(found, key=lambda one: -one.used_at.timestamp() if one.used_at else 0)


def _describe(label: str, grant: Grant) -> str:
    if grant.own_only:
        label += " (what it wrote)"
    elif not grant.writes:
        label += " (read only)"
    return f"{label} until {grant.expires_at.astimezone():%Y-%m-%d %H:%M}" if grant.expires_at else label
