"""Takes a worker's finished work, or an adviser's report."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from banyan_desktop.kernel.change import sides
from banyan_desktop.kernel.checks.check_runs import CheckRun, Phase, run_checks
from banyan_desktop.kernel.proof.attempts import AttemptOutcome, Verdict, attempts_of
from banyan_desktop.kernel.proof.conflict_markers import without_shared
from banyan_desktop.kernel.proof.verification import LEFT_UNDONE, HandedIn, verify_work
from banyan_desktop.kernel.review.lead_review import MAX_SENT_BACK, LeadReviewer, Submission
from banyan_desktop.kernel.state import artifacts, graph
from banyan_desktop.kernel.state.artifacts import Artifact
from banyan_desktop.kernel.state.step_records import CaveatStep, Judgement, Ruling, TestDisputedStep, TestsWrittenStep
from banyan_desktop.kernel.worker.active_task import ActiveTask
from banyan_desktop.store.request_payloads import AgentQuestion
from banyan_desktop.text import list_some
from banyan_desktop.workspace.commands.shell import in_thread
from banyan_desktop.workspace.scope import PROTECTED, pattern_for


class TaskHandIn:
    def __init__(self, active: ActiveTask) -> None:
        self._active, self._run, self._task = active, active.run, active.task

    async def baseline(self) -> list[CheckRun]:
        assert self._task.base
        return await run_checks(self._run, self._task, self._task.contract.checks, self._task.base, Phase.BEFORE)

    async def verify(self, key: str, summary: str, undone: Sequence[str], lead: LeadReviewer | None) -> Verdict:
        review = partial(self._review, key, lead) if lead else None
        active = self._active
        notes = [f"{LEFT_UNDONE}: {one.rstrip('.')}" for one in undone]
        for step in active.steps.all(TestDisputedStep):
            notes.append(f"called the independent test {step.path} wrong: {step.reason.rstrip('.')}")
        handed = HandedIn(active.scoped(key), summary, notes, active.steps.locked_tests)
        # Work that was handed in is not lost to the task's limit of time. Its checks have limits of their own.
        deadline = active.meter.deadline
        due = deadline.when() if deadline else None
        if deadline and not deadline.expired():
            deadline.reschedule(None)
        verdict = await verify_work(self._run, self._task, active.workspace, handed, review)
        if not verdict.final:
            if deadline and not deadline.expired():
                deadline.reschedule(due)
            await self._unlock_shared_tests()
        return verdict

    async def _unlock_shared_tests(self) -> None:
        active = self._active
        if (locked := active.steps.locked_tests) and (base := active.current().base):
            own = await in_thread(partial(without_shared, self._run.pool.repository, base, locked))
            if own != locked:
                active.record(TestsWrittenStep("Another task made the same test file, so it is unlocked.", tests=own))

    async def keep_tests(self) -> None:
        active, repository = self._active, self._run.pool.repository
        task = active.current()
        assert task.base
        changes = await self._run.pool.changes(task.base, await active.workspace.snapshot())
        scope, survey = active.assignment.scope, self._run.pool.survey
        new = [one for one in changes if one.added and one.new_mode.startswith("100") and sides.is_test(one.path)]
        kept = [one for one in new if scope.refusal(one.path) != PROTECTED and not survey.refusal(one.path)]
        entries = {one.path: (one.new_mode, one.new_blob) for one in kept}
        tree = await in_thread(partial(repository.tree_with, task.base, entries))
        await active.workspace.reset(task.base, tree)
        if kept:
            granted = [*task.contract.granted, *map(pattern_for, entries)]
            active.change_contract(replace(task.contract, granted=granted))
        text = f"Another agent wrote {list_some(list(entries)) or 'no tests'} from the objective alone."
        active.record(TestsWrittenStep(text, tests={one.path: one.new_blob for one in kept}, tree=tree))

    def report(self, artifact: Artifact) -> None:
        caveat = self._active.steps.latest(CaveatStep)
        with self._run.writing_for(self._task) as task:
            artifacts.keep(self._run.store, task, artifact)
            graph.finish(self._run.store, task, notes=json.dumps([caveat.caveat] if caveat else []))

    async def _review(self, key: str, lead: LeadReviewer, submission: Submission) -> Ruling:
        ruling = await lead(submission)
        outcomes = [one.outcome for one in attempts_of(self._run.store, self._task.id)]
        objections = outcomes.count(AttemptOutcome.SENT_BACK) + outcomes.count(AttemptOutcome.AMENDED)
        is_exhausted = ruling.judgement in (Judgement.SEND_BACK, Judgement.AMEND) and objections >= MAX_SENT_BACK
        return self._escalate(key, ruling) if is_exhausted or ruling.judgement == Judgement.ESCALATE else ruling

    def _escalate(self, key: str, ruling: Ruling) -> Ruling:
        """Asks the user about the lead's doubt. Left unanswered, the work goes on with the doubt as a caveat."""
        text = f"“{self._task.title}” passes its checks, but its lead doubts it. Say “accept”, or what to do instead."
        alternatives = ["Accept", ruling.contract] if ruling.contract else ["Accept"]
        payload = AgentQuestion(alternatives=alternatives, evidence=ruling.reason, binding=False)
        answer = self._active.decision_or_suspend(f"{key}/lead", payload, text).answer
        if not answer:
            return Ruling(Judgement.ESCALATE, ruling.reason)
        accepted = answer.casefold().strip(' .!"“”') in ("accept", "accept it", "accepted", "yes", "ok")
        return Ruling(Judgement.ACCEPT if accepted else Judgement.AMEND, ruling.reason, answer)
