"""Audit records and receipts in a person's words."""

from banyan_desktop.memory.access.callers import CLIENT, USER
from banyan_desktop.memory.access.grants import Grants, subject_label
from banyan_desktop.memory.access.library import Import
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.erasure import Receipt
from banyan_desktop.memory.governance.retention import RetentionRule
from banyan_desktop.store.database import Database
from banyan_desktop.text import capitalised, plural

_ACTIONS = {
    "memory.write": "wrote a memory",
    "memory.update": "changed a memory",
    "memory.forget": "forgot a memory",
    "memory.purge": "purged a memory",
    "purge.receipt": "finished a purge",
    "client.admitted": "was seen for the first time",
    "grant.read": "let {other} read {name}",
    "grant.write": "let {other} read and write {name}",
    "grant.revoked": "took {name} away from {other}",
    "pool.created": "created {name}",
    "policy.evaluated": "tried out a decision on access",
    "source.linked": "linked a folder",
    "source.withheld": "unlinked or narrowed a folder",
    "source.served": "let an unlinked folder be served",
    "page.moved": "moved pages",
    "page.confirmed": "confirmed a page against its sources",
    "retention.set": "set a retention rule for {name}",
    "retention.removed": "removed a retention rule for {name}",
    "namespace.sealed": "sealed {name}",
    "namespace.unsealed": "unsealed {name}",
    "namespace.unlocked": "unlocked {name}",
    "provenance.mended": "mended records of provenance",
    "pack.mounted": "mounted {name}",
    "pack.enabled": "put {name} in use",
    "pack.pinned": "pinned {name}",
    "pack.unmounted": "unmounted {name}",
    "pack.removed": "had its records removed",
    "publisher.accepted": "accepted a publisher's key",
    "publisher.removed": "removed a publisher's key",
    "authority.created": "created the certificate authority",
    "nid.issued": "issued {name}",
    "nid.renewed": "renewed {name}",
    "nid.revoked": "revoked {name}",
    "operator.created": "created the node's operator",
    "operator.reset": "reset the operator's password",
    "operator.logged_in": "logged in as the node's operator",
    "backup.begun": "made a backup",
    "backup.restored": "restored a backup",
    audit.BROKEN: "found the signed end of the log changed or lost",
}
_NAMES = """SELECT scope FROM grants UNION SELECT namespace FROM seals UNION SELECT namespace FROM packs
    UNION SELECT namespace FROM retention_rules UNION SELECT 'pool:' || id FROM pools UNION SELECT nid FROM certificates
    UNION SELECT 'default' UNION SELECT 'user' UNION SELECT 'wiki:'"""


def sentences(database: Database, records: list[audit.AuditRecord]) -> list[str]:
    """Words each record. It holds only fingerprints of names, so only those still in use are spelt out."""
    grants = Grants(database)
    scopes = {audit.fingerprint(name): name for (name,) in database.rows(_NAMES)}
    subjects = database.rows("SELECT subject FROM grants UNION SELECT subject FROM clients UNION SELECT 'agents'")
    others = {audit.fingerprint(subject): subject_label(subject) for (subject,) in subjects}

    def sentence(record: audit.AuditRecord) -> str:
        actor = subject_label(record.actor) if record.actor.startswith(CLIENT) else record.actor
        actor = {USER.name: "you", "agent": "an agent"}.get(actor, actor)
        name = grants.label(scopes[record.target]) if record.target in scopes else "something no longer listed"
        action = _ACTIONS.get(record.action, record.action).format(
            name=name, other=others.get(record.detail, "a caller")
        )
        if record.action == "memory.read":
            action = f"read {plural(len(record.target.split()), 'memory', 'memories')}"
        return f"{capitalised(actor)} {action}"

    return list(map(sentence, records))


def verdict(found: audit.ChainVerdict) -> str:
    return found.problem or f"The audit log is intact: {plural(found.records, 'record')}, signed to its end."


def receipt(done: Receipt) -> str:
    parts = [f"Purged {plural(done.memories, 'memory', 'memories')} in {plural(done.versions, 'version')}."]
    if done.quotations:
        parts.append(f"Its words were erased from {plural(done.quotations, 'stored text')}.")
    if done.pages:
        parts.append(f"They also went from {plural(done.pages, 'wiki page')} made from it.")
    return " ".join(parts)


def shared_with(one: Import) -> str:
    readers = f"shared with {', '.join(map(subject_label, one.shared_with))}" if one.shared_with else "not shared"
    return f"{plural(one.memories, 'memory', 'memories')}, {readers}"


def rule(kept: RetentionRule, label: str) -> str:
    return f"{kept.action.capitalize()} what is unchanged for {plural(kept.days, 'day')} in {label}"
