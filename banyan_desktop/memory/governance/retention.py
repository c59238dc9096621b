"""Rules that archive or purge by age. Each run of a rule is a stored job under a lease, done in batches.

A batch reads its rule anew inside its own transaction, so a job that resumes never acts on a rule that has changed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from banyan_desktop.errors import InputError
from banyan_desktop.memory.access.callers import RETENTION, USER
from banyan_desktop.memory.access.gate import access_of
from banyan_desktop.memory.access.grants import Grants
from banyan_desktop.memory.governance import audit
from banyan_desktop.memory.governance.erasure import Eraser, refuse_pack
from banyan_desktop.memory.records import now_micros
from banyan_desktop.memory.store import ARCHIVED, MemoryStore
from banyan_desktop.store import scratch
from banyan_desktop.store.database import Database
from banyan_desktop.store.journal import new_id
from banyan_desktop.store.leases import Lease

Action = Literal["archive", "purge"]
MAX_DAYS = 36_500
BATCHES: dict[Action, int] = {"archive": 200, "purge": 5000}
_DAY = 86_400_000_000


@dataclass(frozen=True)
class RetentionRule:
    namespace: str
    action: Action
    days: int
    id: int = 0


@dataclass(frozen=True)
class RetentionJob:
    id: str
    rule: int
    state: Literal["open", "done", "dropped"]
    done: int


class Retention:
    def __init__(self, database: Database, eraser: Eraser) -> None:
        self._database, self._eraser = database, eraser
        self._store = MemoryStore(database, RETENTION)

    def rules(self) -> list[RetentionRule]:
        return [RetentionRule(**row) for row in self._database.rows("SELECT * FROM retention_rules ORDER BY id")]

    def drafted(self, namespace: str, action: Action, days: int) -> RetentionRule:
        """Returns a checked rule, which is not stored yet."""
        rule = RetentionRule(Grants(self._database).read_scope(namespace), action, days)
        if not 1 <= days <= MAX_DAYS:
            raise InputError(f"The age is from 1 to {MAX_DAYS:,} days.")
        refuse_pack(rule.namespace)
        return rule

    def keep(self, rule: RetentionRule) -> RetentionRule:
        """Stores a rule, in place of any for the same namespace and action."""
        with self._database.transaction(durable=True):
            (rule_id,) = self._database.execute(
                """INSERT INTO retention_rules (namespace, action, days) VALUES (?, ?, ?3)
                ON CONFLICT DO UPDATE SET days = ?3 RETURNING id""",
                *(rule.namespace, rule.action, rule.days),
            ).fetchall()[0]
            audit.record_change(self._database, USER, "retention.set", rule.namespace, f"{rule.action} {rule.days}")
        return replace(rule, id=rule_id)

    def remove(self, rule_id: int) -> None:
        with self._database.transaction(durable=True):
            if (rule := self._find_rule(rule_id)) is None:
                raise InputError(f"There is no retention rule {rule_id}.")
            self._database.execute("DELETE FROM retention_rules WHERE id = ?", rule_id)
            audit.record_change(self._database, USER, "retention.removed", rule.namespace, rule.action)

    def due(self, rule: RetentionRule, limit: int = -1) -> list[int]:
        """Lists the memories that are old enough, by their last change of text. Pinned are spared, and locked wait."""
        reached, values = access_of(self._database, RETENTION).within([rule.namespace]).clause("namespace")
        rows = self._database.rows(
            f"""SELECT number FROM memories WHERE {reached} AND updated_at < ? AND (NOT pinned OR forgotten)
            AND {"NOT forgotten" if rule.action == "archive" else "1"}
            AND namespace NOT IN (SELECT namespace FROM packs) LIMIT ?""",
            *(*values, now_micros() - rule.days * _DAY, limit),
        )
        return [row[0] for row in rows]

    def run(self, stopped: Callable[[], bool] = lambda: False) -> list[RetentionJob]:
        """Opens a job for each rule with work to do, and works on every open job that no other process holds."""
        database = self._database
        scratch.tidy(database.path.parent)
        for rule in self.rules():
            if self.due(rule, 1):
                with database.transaction(durable=True):
                    sql = "INSERT OR IGNORE INTO retention_jobs (id, rule, state, created_at) VALUES (?, ?, 'open', ?)"
                    database.execute(sql, new_id(), rule.id, now_micros())
        worked = []
        for job in self._select_jobs("state = 'open'"):
            lease = Lease(database, job.id, "retention_jobs")
            if lease.acquire():
                try:
                    while not stopped() and self._run_batch(job, lease):
                        pass
                finally:
                    lease.release()
                worked += self._select_jobs("id = ?", job.id)
        self._eraser.scrub()
        return worked

    def _run_batch(self, job: RetentionJob, lease: Lease) -> bool:
        """Does one batch, and says whether there may be more."""
        database, rule = self._database, self._find_rule(job.rule)

        def choose() -> list[int]:
            current = self._find_rule(job.rule)
            return self.due(current, BATCHES[current.action]) if current else []

        def count(done: int) -> None:
            lease.confirm()
            database.execute("UPDATE retention_jobs SET done = done + ? WHERE id = ?", done, job.id)

        if rule and rule.action == "purge" and self._eraser.remove(RETENTION, choose, count):
            return True
        with database.transaction(durable=True):
            lease.confirm()
            if not (numbers := choose()):
                database.update("retention_jobs", job.id, state="done" if self._find_rule(job.rule) else "dropped")
            elif rule and rule.action == "archive":
                self._store.forget_all(numbers, ARCHIVED)
                count(len(numbers))
        return bool(numbers)

    def _find_rule(self, rule_id: int) -> RetentionRule | None:
        return next((rule for rule in self.rules() if rule.id == rule_id), None)

    def _select_jobs(self, condition: str, *values: object) -> list[RetentionJob]:
        sql = f"SELECT id, rule, state, done FROM retention_jobs WHERE {condition} ORDER BY created_at"
        return [RetentionJob(**row) for row in self._database.rows(sql, *values)]
