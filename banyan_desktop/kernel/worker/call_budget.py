"""Lets a worker spend on model calls and commands, within its task's limits."""

import asyncio
import time
from dataclasses import dataclass

from banyan_desktop.kernel.budget.budgets import ModelCall
from banyan_desktop.kernel.proof.attempts import was_asked_for_proof
from banyan_desktop.kernel.run import failures
from banyan_desktop.kernel.state.step_records import CappedReplyStep
from banyan_desktop.kernel.worker.active_task import ActiveTask
from banyan_desktop.models.messages import OutageError, UnreachableError, Usage
from banyan_desktop.settings.connections import Price


@dataclass(frozen=True)
class TaskBudget:
    active: ActiveTask

    async def reserve(self, call: ModelCall) -> int | None:
        active = self.active
        active.show_notice("")
        active.meter.release()
        active.check_limits()
        last = active.steps[-1] if active.steps else None
        cut_at = last.cut_at if isinstance(last, CappedReplyStep) else 0
        # Stronger proof is sought within the cap, and is no reason to ask for a higher one.
        is_extra = active.task.contract.is_rival or was_asked_for_proof(active.store, active.task)
        return await active.meter.reserve(call, cut_at, may_ask=not is_extra)

    def tokens_left(self, model: str, price: Price | None) -> float:
        active = self.active
        left = active.meter.tokens_left(model, price)
        if active.assignment.is_assistant:
            return left
        used = sum(step.usage.counted_tokens for step in active.steps if step.round == active.task.round)
        return min(left, active.run.settings().limits.task_tokens - used)

    def note_cost(self, usage: Usage | None) -> None:
        self.active.meter.note_cost(usage)

    def note_wait(self, seconds: float, why: str) -> None:
        active = self.active
        active.meter.idle(seconds)
        with active.run.writing_for(active.task) as task:
            active.store.database.update("tasks", task.id, wait_until=time.time() + seconds)
            active.store.journal.record("provider.wait", task.goal_id, task.id, seconds=round(seconds, 1))
        active.show_notice(f"Trying again in {seconds:.1f} s. {why}")

    async def wait_out_outage(self, outage: OutageError | UnreachableError, earlier: int) -> bool:
        run, goal = self.active.run, self.active.run.goal()
        # A server that was never reached more likely has a wrong address. But a scheduled run, or a goal that is
        # resumed at login, may begin before the network is up.
        may_return = isinstance(outage, OutageError) or (goal.calls > 0 and not goal.is_conversation)
        is_patient = goal.terms is not None or (run.keeps_waiting and may_return)
        if not is_patient or earlier >= len(failures.OUTAGE_SECONDS):
            return False
        self.active.meter.release()
        self.note_wait(failures.OUTAGE_SECONDS[earlier], str(outage))
        await asyncio.sleep(failures.OUTAGE_SECONDS[earlier])
        return True

    def command_seconds(self) -> float:
        return max(min(self.active.run.settings().limits.command_seconds, self.active.meter.seconds_left()), 0.1)
