"""Finds the parts of a change that no check notices, by undoing each and by mutating its lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from banyan_desktop.kernel.change import lexing
from banyan_desktop.kernel.change.mutants import Mutant, make_mutants
from banyan_desktop.kernel.change.parts import Part, SplitChange
from banyan_desktop.kernel.checks.check_runs import CheckRun
from banyan_desktop.kernel.proof.experiments import Experiments, is_noticed
from banyan_desktop.kernel.run.concurrency import side_by_side
from banyan_desktop.kernel.state.evidence import Gap
from banyan_desktop.workspace.commands.shell import in_thread

# A quicker check is not worth narrowing to some of its tests.
_SLOW_SECONDS = 3
_UNDONE = "No check fails when this is undone."


class PartExperiments:
    def __init__(
        self, experiments: Experiments, change: SplitChange, results: Sequence[CheckRun], narrowed: Mapping[str, str]
    ) -> None:
        """`results` are the checks that could notice anything, likeliest first. A slow one begins `narrowed`."""
        self._experiments, self._change, self._results = experiments, change, results
        self._narrowed = {one.command: narrowed.get(one.command) for one in results if one.seconds > _SLOW_SECONDS}
        self._gaps: dict[Part, Gap] = {}

    async def find_gaps(self, parts: Sequence[Part], *, may_mutate: bool) -> list[Gap]:
        # Documents and settings are rarely checked, so one run usually answers for them all.
        aside = [part for part in parts if not lexing.is_program(part.path)]
        if (
            len(aside) > 1
            and await self._is_noticed(await in_thread(partial(self._change.tree_without, aside)), "") is False
        ):
            self._gaps = {part: Gap(part.path, part.line, _UNDONE) for part in aside}
        for part in filter(self._change.is_too_large, parts):
            self._gaps[part] = Gap(part.path, part.line, "It is too large to be tried part by part.", is_tried=False)
        planned = await in_thread(partial(self._plan, parts, may_mutate))
        left, trials = Counter(part for part, _ in planned), iter(planned)

        async def work() -> None:
            for part, mutant in trials:
                if part not in self._gaps:
                    if not await self._try(part, mutant):
                        return
                    left[part] -= 1

        await side_by_side(*(work() for _ in range(self._experiments.width)))
        untried = "The time for experiments ran out before this was tried."
        return [
            self._gaps.get(part) or Gap(part.path, part.line, untried, is_tried=False)
            for part in parts
            if part in self._gaps or left[part]
        ]

    def _plan(self, parts: Sequence[Part], may_mutate: bool) -> list[tuple[Part, Mutant | None]]:
        """Orders the trials: programs first, and small parts before large, so that the time answers for most."""
        mutants = {part: make_mutants(self._change, part) if may_mutate else [] for part in parts}
        ordered = sorted(parts, key=lambda part: (not lexing.is_program(part.path), len(mutants[part])))
        return [(part, mutant) for part in ordered for mutant in (None, *mutants[part])]

    async def _try(self, part: Part, mutant: Mutant | None) -> bool:
        """Undoes a part or applies a mutant, and notes a gap if no check fails. Returns False if there was no time."""
        if mutant is None:
            tree, why = await in_thread(partial(self._change.tree_without, [part])), _UNDONE
        else:
            tree = await in_thread(partial(self._change.tree_edited, {mutant.path: {mutant.index: mutant.text}}))
            became = "says something else" if lexing.is_prose(part.path) else f"becomes “{_shorten(mutant.text)}”"
            why = f"No check fails when line {mutant.index + 1} {became}."
        noticed = await self._is_noticed(tree, part.path)
        if noticed is False:
            self._gaps.setdefault(part, Gap(part.path, part.line, why))
        return noticed is not None

    async def _is_noticed(self, tree: str, path: str) -> bool | None:
        for result in sorted(self._results, key=lambda result: path not in result.command):
            for command in filter(None, [self._narrowed.get(result.command), result.command]):
                done = await self._experiments.run_if_time(command, tree)
                if done is None:
                    return None
                if is_noticed(result, done):
                    return True
        return False


def _shorten(line: str) -> str:
    return " ".join(line.encode(errors="replace").decode().split())[:120]
