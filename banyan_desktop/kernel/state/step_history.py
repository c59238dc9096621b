"""Holds a task's steps in memory, indexed so that nothing done at every step has to go through them all."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from banyan_desktop.kernel.state.step_records import (
    ArchiveStep,
    AttachmentStep,
    IntentStep,
    MessageStep,
    PromptStep,
    ReplyStep,
    ResultStep,
    RewindStep,
    Step,
    TestDisputedStep,
    TestsWrittenStep,
    TodoItem,
)

_S = TypeVar("_S", bound=Step)

# These are told again once the step that told them is archived.
_STANDING_NEWS = ("steering/", "subject/")


class StepHistory(list[Step]):
    """Steps in order. Only append to it."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self._start_from(steps)

    def _start_from(self, steps: Iterable[Step]) -> None:
        self.clear()
        self._by_class: dict[type, list[Any]] = defaultdict(list)
        self.intents: dict[str, IntentStep] = {}
        # The names of the news that the agent has been told.
        self.told: set[str] = set()
        self._told_by: dict[str, int] = {}
        # The digest of each file as the agent last saw it.
        self.digests: dict[str, str] = {}
        self.jobs: list[str] = []
        # The blob of each test file that the worker may not change.
        self.locked_tests: dict[str, str] = {}
        self.todos: Sequence[TodoItem] | None = None
        # The latest step that begins a transcript.
        self.opening: PromptStep | MessageStep | None = None
        for step in steps:
            self.append(step)

    def append(self, step: Step) -> None:
        if isinstance(step, RewindStep):
            self._start_from([one for one in self if one.id < step.first_dropped and not isinstance(one, RewindStep)])
        super().append(step)
        self._by_class[type(step)].append(step)
        if isinstance(step, IntentStep):
            self.intents[step.key] = step
        if isinstance(step, PromptStep | MessageStep) and step.opens:
            # Whoever reads this transcript has seen nothing of an earlier one.
            self.opening, self.told, self.digests = step, set(), {}
        if isinstance(step, TestsWrittenStep):
            self.locked_tests = dict(step.tests)
        if isinstance(step, TestDisputedStep):
            self.locked_tests.pop(step.path, None)
        if isinstance(step, PromptStep | ResultStep):
            self.told.update(step.told)
            self._told_by.update((name, step.id) for name in step.told if name.startswith(_STANDING_NEWS))
        if isinstance(step, ArchiveStep):
            self.told -= {name for name, by in self._told_by.items() if by < step.first_live and by not in step.keeps}
        if isinstance(step, AttachmentStep | ResultStep):
            self.digests.update(step.digests)
        if isinstance(step, ResultStep) and step.job:
            self.jobs.append(step.job)
        if isinstance(step, ResultStep) and step.todos is not None:
            self.todos = step.todos

    def all(self, step_class: type[_S]) -> Sequence[_S]:
        """Returns the steps of exactly this class."""
        return self._by_class[step_class]

    def latest(self, step_class: type[_S]) -> _S | None:
        return next(reversed(self.all(step_class)), None)

    def last_measured_reply(self) -> ReplyStep | None:
        return next((step for step in reversed(self.all(ReplyStep)) if step.sent), None)

    def last_turn_end(self) -> ReplyStep | None:
        """Returns the reply with which an outside agent last finished its work."""
        return next((step for step in reversed(self.all(ReplyStep)) if step.turn_ended), None)

    def at(self, step_id: int) -> Step:
        """Returns that step, or the next if it is not one of these."""
        return self[min(bisect_left(self, step_id, key=lambda step: step.id), len(self) - 1)]

    def since(self, step_id: int, most: int | None = None) -> list[Step]:
        """Returns that step and those after it, or only the last `most` of them."""
        start = bisect_left(self, step_id, key=lambda step: step.id)
        return self[start if most is None else max(start, len(self) - most) :]
