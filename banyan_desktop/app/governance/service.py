"""All that only the user may do to memory. No agent or outside client is ever handed this."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banyan_desktop.app.governance import idempotency
from banyan_desktop.app.governance.audit_log import AuditLog
from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.memory.access import library
from banyan_desktop.memory.access.callers import USER, Caller
from banyan_desktop.memory.access.grants import Grants
from banyan_desktop.memory.access.policy import Policy
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.erasure import Eraser
from banyan_desktop.memory.governance.retention import Retention
from banyan_desktop.memory.governance.sealing import Sealing
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.store.database import Database

if TYPE_CHECKING:
    from banyan_desktop.app.governance.packs import Packs
    from banyan_desktop.identity.authority import Authority, Certificate
    from banyan_desktop.identity.operators import Operators
    from banyan_desktop.identity.tokens import Tokens


class Governance:
    def __init__(self, database: Database, memory: MemoryService) -> None:
        self._database, self._memory = database, memory
        self.grants, self.policy = Grants(database), Policy(database)
        self.audit = AuditLog(database)
        self.eraser = Eraser(database, memory.models.drop_index)
        self.sealing = Sealing(database, self.eraser)
        self.retention = Retention(database, self.eraser)

    def imports(self) -> list[library.Import]:
        return library.imports(self._database)

    def issue_agent(self, identifier: str, capabilities: Sequence[str], key_file: Path | None) -> "Certificate":
        """Issues an identity with a new key. Nothing is issued if `key_file` cannot be written."""
        from banyan_desktop.identity.keys import write_private

        self.authority.ensure()
        with self._database.transaction(durable=True):
            certificate, signer = self.authority.issue_with_key(identifier, capabilities)
            if key_file:
                write_private(key_file, signer.seed)
        return certificate

    def operator_tokens(self, settings: NodeSettings) -> "Tokens":
        from banyan_desktop.identity.tokens import Tokens

        return Tokens(self._database, self.operators, settings)

    def write_once(self, caller: Caller, key: str, request: object, write: Callable[[], dict[str, Any]]) -> Any:
        return idempotency.once(self._database, caller, key, request, write)

    @cached_property
    def authority(self) -> "Authority":
        from banyan_desktop.identity.authority import Authority

        return Authority(self._database, partial(audit.record_change, self._database, USER))

    @cached_property
    def operators(self) -> "Operators":
        from banyan_desktop.identity.operators import Operators

        return Operators(self._database, partial(audit.record_change, self._database, USER))

    @cached_property
    def packs(self) -> "Packs":
        from banyan_desktop.app.governance.packs import Packs

        return Packs(self._database, self._memory, self.authority)
