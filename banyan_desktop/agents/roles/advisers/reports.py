"""The tool with which each kind of adviser hands in its report. One that cannot be used goes back with the reason."""

from abc import abstractmethod
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from banyan_desktop.agents.core.tool import Finished, Tool, ToolContext, ToolError
from banyan_desktop.agents.tools.commands import Finish
from banyan_desktop.agents.tools.planning import SubmitPlan, plan_from
from banyan_desktop.errors import InputError
from banyan_desktop.kernel.goals.plan import MAX_READS, Plan
from banyan_desktop.kernel.review import review_rounds, stages
from banyan_desktop.kernel.review.citations import CitationError, CitedFiles
from banyan_desktop.kernel.review.findings import FindingState
from banyan_desktop.kernel.run.failures import StuckError
from banyan_desktop.kernel.state.artifacts import Artifact
from banyan_desktop.kernel.state.step_records import IntentStep, ResultStep
from banyan_desktop.workspace.commands.shell import in_thread

MAX_TRIES = 3

Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Sentences = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {' '.join(line.split())}" for line in lines)


class _ReportTool(Tool):
    name = "report"
    plain = True
    essential = True

    async def run(self, context: ToolContext) -> Finished:
        context.require_mail_read()
        context.begin("handing in its report")
        refused = sum(step.failed and step.tool == self.name for step in context.handle.steps.all(ResultStep))
        try:
            artifact = await self.artifact(context, last_try=refused + 1 >= MAX_TRIES)
        except ToolError as error:
            if refused + 1 >= MAX_TRIES:
                raise StuckError(
                    f"its report could not be used in {MAX_TRIES} tries. {str(error).rstrip('.')}"
                ) from error
            raise
        context.handle.hand_in.report(artifact)
        return Finished()

    @abstractmethod
    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact: ...


class Spec(_ReportTool):
    """Hand in the spec."""

    spec: str = Field(min_length=1, max_length=12_000, description="In Markdown.")
    size: Literal["small", "medium", "large"] = "large"
    reads: list[Short] = Field(default=[], max_length=MAX_READS, description="As path:first-last.")
    questions: list[Sentences] = Field(default=[], max_length=5, description="For researchers of the project.")

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        """Asks for the size. A model that still leaves it out gets all of the planning."""
        schema = super().parameters()
        del schema["properties"]["size"]["default"]
        return schema | {"required": ["spec", "size"]}

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        return Artifact(self.spec, self.model_dump())


class Fact(BaseModel, extra="forbid"):
    claim: Sentences
    file: Short
    line: int = Field(ge=1)
    quote: Sentences = Field(description="The code or text at that line, exactly.")


async def _check_citations(context: ToolContext, facts: list[Fact], *, last_try: bool) -> list[str]:
    """Checks each fact's citation. On the last try a wrong one is left out, and the report says so."""
    worktree = context.handle.workspace.worktree

    def verify() -> tuple[list[str], list[str]]:
        cited, kept, wrong = CitedFiles(worktree.repository, worktree.git("rev-parse", "HEAD")), [], []
        for number, fact in enumerate(facts, 1):
            try:
                path, line = cited.locate(fact.file, fact.line, fact.quote)
                kept.append(f"{fact.claim} (`{path}:{line}`)")
            except CitationError as why:
                wrong.append(f"fact {number}: {why}")
        return kept, wrong

    kept, wrong = await in_thread(verify)
    if wrong and not last_try:
        raise ToolError(f"Correct or leave out {'; '.join(wrong)}.")
    if wrong:
        kept.append(f"{len(wrong)} more were left out, since what they cite does not exist.")
    return kept


class Research(_ReportTool):
    """Hand in what you found. Each citation is checked."""

    facts: list[Fact] = Field(max_length=25)
    unconfirmed: list[Sentences] = Field(default=[], max_length=10, description="What no file shows.")

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        lines = await _check_citations(context, self.facts, last_try=last_try)
        lines += [f"Not confirmed by a file: {one}" for one in self.unconfirmed]
        return Artifact(_bullets(lines) or "Nothing was found.")


class Points(_ReportTool):
    """Hand in your points, the weightiest first."""

    points: list[Sentences] = Field(max_length=12)

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        return Artifact(_bullets(self.points) or "It had nothing to add.")


class PlanReport(_ReportTool):
    """Submit your plan."""

    name = "submit_plan"
    model_config = SubmitPlan.model_config

    @classmethod
    def parameters(cls) -> dict[str, Any]:
        whole = SubmitPlan.parameters()
        return whole | {
            "properties": {name: whole["properties"][name] for name in ("goal", "findings", "checks", "tasks")}
        }

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        plan = plan_from({"goal": context.handle.assignment.title, **(self.model_extra or {})}, context.handle)
        try:
            stages.delivery_of(plan, "")
        except InputError as error:
            raise ToolError(f"The plan is not valid: {error}.") from error
        name = f"Its name: `{context.handle.assignment.perspective}`"
        return Artifact(f"{name}\n\n{plan_text(plan)}", {"plan": plan.model_dump(mode="json", exclude_defaults=True)})


def plan_text(plan: Plan) -> str:
    lines = []
    for task, _, place in plan.walk():
        terms = {"after": task.after, "writes": task.writes, "protects": task.protect, "checks": task.checks}
        facts = "".join(
            f" {name.capitalize()}: {', '.join(f'`{one}`' for one in all_)}." for name, all_ in terms.items() if all_
        )
        text = f"**{task.title}** ({task.id}). {task.objective or task.sketch}{facts}"
        lines.append(f"{'  ' * place.count('.')}- {' '.join(text.split())}")
    return "\n".join(lines) + f"\n\nChecks on the result: {', '.join(f'`{one}`' for one in plan.checks) or 'none'}."


class JudgeReport(_ReportTool):
    """Hand in your verdict."""

    winner: Short = Field(description="A plan's name.")
    reasons: Sentences = Field(description="For the user: why it wins, and why each other does not.")

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        names = context.handle.assignment.choices
        if (winner := self.winner.strip("`").casefold().removesuffix(" first")) not in names:
            raise ToolError(f"The winner must be one of: {', '.join(names)}.")
        return Artifact(self.reasons, {"winner": winner})


class Hypotheses(_ReportTool):
    """Hand in what could cause the fault, the likeliest first."""

    hypotheses: list[Sentences] = Field(min_length=1, max_length=5)
    reproduction: str = Field(
        default="", max_length=4000, description="A command that shows the fault, and its output."
    )
    confirmed_by: str = Field(default="", max_length=2000, description="The experiment that proved the first, if any.")
    reads: list[Short] = Field(default=[], max_length=MAX_READS, description="As path:first-last.")

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        has_run = any(step.tool == "run" for step in context.handle.steps.all(ResultStep))
        data = self.model_dump() | ({} if has_run else {"confirmed_by": ""})
        return Artifact(f"{_bullets(self.hypotheses)}\n\n{self.reproduction}".strip(), data)


class ProbeReport(_ReportTool):
    """Hand in how the hypothesis fared. Each citation is checked."""

    verdict: Literal["confirmed", "refuted", "unclear"]
    evidence: Sentences = Field(description="What you ran, and what it showed.")
    facts: list[Fact] = Field(default=[], max_length=10)

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        lines = await _check_citations(context, self.facts, last_try=last_try)
        tried = any(step.tool == "run" for step in context.handle.steps.all(ResultStep))
        text = f"**{self.verdict.capitalize()}**{'' if tried else ', without running anything'}. {self.evidence}"
        return Artifact(f"{text}\n\n{_bullets(lines)}".strip(), {"verdict": self.verdict})


class ReportedFinding(BaseModel, extra="forbid"):
    file: Short
    line: int = Field(ge=1, description="After the change. Near is enough: the quote decides.")
    quote: Sentences = Field(description="The code at that line, exactly.")
    severity: Literal["critical", "high", "medium", "low"]
    confidence: float = Field(ge=0, le=1)
    title: Short
    evidence: Sentences = Field(description="The input or situation in which it goes wrong, and what then happens.")
    fix: str = Field(default="", max_length=2000, description="The smallest change that mends it.")
    part: str = Field(default="", description="If you have several parts, the one that it falls under.")
    caused_by_change: bool = Field(
        default=False, description="Set it if the change breaks a line that it did not touch."
    )
    fix_in: list[Short] = Field(default=[], max_length=3, description="Other files that a fix must change.")


class Findings(_ReportTool):
    """Hand in your findings. An empty list says that you looked and found none."""

    findings: list[ReportedFinding] = Field(max_length=20)

    async def artifact(self, context: ToolContext, *, last_try: bool) -> Artifact:
        lines = [f"`{one.file}:{one.line}` {one.title} ({one.severity}). {one.evidence}" for one in self.findings]
        return Artifact(_bullets(lines) or "No findings.", self.model_dump())


class FindingVerdict(BaseModel, extra="forbid"):
    finding: int
    verdict: Literal["fixed", "false", "left"] = Field(description="`left` is for a real one that you cannot fix.")
    reason: Sentences


class FindingVerdicts(Finish):
    """Hand in the work, with a verdict on each finding. The kernel runs the checks, and drops a fix that fails them."""

    verdicts: list[FindingVerdict]

    async def run(self, context: ToolContext) -> str | Finished:
        given, worktree = {one.finding: one for one in self.verdicts}, context.handle.workspace.worktree
        numbers = review_rounds.numbers_of(context.handle.assignment.perspective)
        if given.keys() != set(numbers):
            raise ToolError(f"Give one verdict for each of the findings {', '.join(map(str, numbers))}.")
        changed = await in_thread(lambda: worktree.snapshot() != worktree.git("rev-parse", "HEAD^{tree}"))
        if changed != any(one.verdict == "fixed" for one in given.values()):
            raise ToolError(
                "You fixed nothing, so undo your changes." if changed else "You changed no file, so nothing is fixed."
            )
        return await super().run(context)

    def intent(self) -> IntentStep:
        states = {"fixed": FindingState.FIXED, "false": FindingState.FALSE, "left": FindingState.OPEN}
        verdicts = {str(one.finding): (states[one.verdict].value, one.reason) for one in self.verdicts}
        return replace(super().intent(), verdicts=verdicts)
