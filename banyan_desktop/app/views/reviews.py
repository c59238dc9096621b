"""What the review panel of a goal did and did not do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from banyan_desktop.kernel.review import panel, review_rounds
from banyan_desktop.kernel.review.findings import Finding, FindingState
from banyan_desktop.kernel.state.records import Role, StageKind, Task, TaskState
from banyan_desktop.text import plural

_STATE_WORDS = {
    FindingState.FIXED: "fixed",
    FindingState.FALSE: "false",
    FindingState.REVERTED: "reverted",
    FindingState.OPEN: "open",
}


@dataclass(frozen=True)
class ReviewSummary:
    # Of every round.
    reviewers: list[Task] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # Some round has been concluded, and none is under way.
    concluded: bool = False
    # Those that changed files after the last round.
    unseen: list[Task] = field(default_factory=list)

    @classmethod
    def of(cls, tasks: Sequence[Task], found: list[Finding]) -> Self:
        stage_tasks = [task for task in tasks if task.contract.stage_kind == StageKind.REVIEW]
        # A round that is retried still looks at the files as they were when it began.
        starts = [task.started_at if task.state == TaskState.DONE else None for task in stage_tasks if task.is_stage]
        last = max(filter(None, starts), default=None)
        fixers = {one.owner_id for one in found if one.state == FindingState.FIXED}
        wrote = (task for task in tasks if task.role.writes and (task.id in fixers or not task.contract.stage_kind))
        unseen = [task for task in wrote if last and task.state == TaskState.DONE and (task.ended_at or 0) > last]
        return cls(
            [task for task in stage_tasks if task.role == Role.ADVISER], found, bool(starts) and all(starts), unseen
        )

    @property
    def not_run(self) -> list[Task]:
        return [task for task in self.reviewers if task.state in (TaskState.CANCELLED, TaskState.FAILED)]

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for task in self.reviewers for note in task.notes))

    @property
    def complete(self) -> bool:
        return self.concluded and not self.not_run

    @property
    def raised(self) -> list[Finding]:
        """Lists the findings against the change itself."""
        return [one for one in self.findings if one.state in _STATE_WORDS]

    @property
    def is_clean(self) -> bool:
        return self.complete and not any(one.remains for one in self.findings)

    @property
    def headline(self) -> str:
        if not (number := len(self.raised)):
            return "No findings" if self.complete else "Review incomplete"
        tally = Counter(one.state for one in self.raised)
        states = ", ".join(f"{tally[state]} {word}" for state, word in _STATE_WORDS.items() if tally[state])
        if len(tally) == 1:
            states = _STATE_WORDS[self.raised[0].state]
        return f"{plural(number, 'finding')}: {states}"

    @property
    def verdict(self) -> str:
        return review_rounds.give_verdict(self.findings, complete=self.complete)

    @property
    def coverage(self) -> str:
        size = f"review panel of {len({task.contract.perspective for task in self.reviewers})}"
        return f"{size}; not run: {', '.join(task.title for task in self.not_run)}" if self.not_run else size

    @property
    def caveats(self) -> list[str]:
        return [*self.told_caveats, *(f"“{task.title}” changed files after the last review" for task in self.unseen)]

    @property
    def told_caveats(self) -> list[str]:
        """Lists the caveats that `markdown` tells in full."""
        words = {FindingState.OPEN: "An open finding", FindingState.REVERTED: "A finding whose fix was reverted"}
        return [
            *(
                f"{words[one.state]} ({one.severity}) at {one.file}:{one.line}: {one.title.rstrip('.')}"
                for one in self.findings
                if one.remains
            ),
            *(f"The reviewer “{task.title}” was not run" for task in self.not_run),
            *(f"A reviewer {note}" for note in self.notes),
        ]

    @property
    def reported(self) -> list[Finding]:
        """Lists the findings about the change, and then those that were there before it."""
        existing = [one for one in self.findings if one.state == FindingState.EXISTING]
        return [one for one in self.findings if one.state in _STATE_WORDS] + existing

    def markdown(self) -> str:
        return review_rounds.account(self.reviewers, self.findings, complete=self.complete)

    def as_json(self) -> dict[str, Any]:
        """Returns the JSON that scripts receive."""
        fields = ("file", "line", "severity", "confidence", "title", "evidence", "fix", "reviewers", "state", "note")

        def those(*states: FindingState) -> list[dict[str, Any]]:
            return [{name: getattr(one, name) for name in fields} for one in self.findings if one.state in states]

        return {
            "complete": self.complete,
            "verdict": self.verdict,
            "reviewers": [
                {
                    "name": name,
                    "ran": task.state == TaskState.DONE,
                    "reason": task.reason,
                    "notes": task.notes,
                }
                for task in self.reviewers
                for name in panel.split_perspective(task.contract.perspective)
            ],
            "findings": those(*_STATE_WORDS),
            "existing": those(FindingState.EXISTING),
            "dropped": those(FindingState.DROPPED),
        }
