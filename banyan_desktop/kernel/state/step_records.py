"""Defines the steps of an agent: everything that it was told, said and did. A run resumes from these alone.

A step is stored as its `kind`, the columns of `_BaseStep`, and a JSON object with its other fields. An alias is a
field's name in that object. Among the classes of one kind, `marker` is the key that tells a stored step's class.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from banyan_desktop.kernel.state.mail import MailKind
from banyan_desktop.models.messages import ToolCall, Usage


class StepKind(StrEnum):
    PROMPT = "prompt"
    REPLY = "reply"
    INTENT = "intent"
    RESULT = "result"
    ASIDE = "aside"


@dataclass(frozen=True)
class MemoryReference:
    """A passage of one version of a memory. Its text is looked up each time a request is built."""

    id: str
    version: int
    passage: tuple[int, int]


@dataclass(frozen=True)
class RequestSize:
    """What a request held when it was sent."""

    # Tokens, by `PromptPart`.
    parts: Mapping[str, int]
    messages: int
    # The id and the tokens of each of the largest steps.
    largest: Sequence[tuple[int, int]]
    exact: bool
    # The count before it was corrected by the provider's count of the previous request.
    uncorrected: int
    window: int
    # The window is a guess.
    assumed: bool
    digest: str = ""

    @property
    def tokens(self) -> int:
        return sum(self.parts.values())


@dataclass(frozen=True)
class TodoItem:
    text: str
    state: Literal["open", "doing", "done"]


@dataclass(frozen=True)
class _BaseStep:
    kind: ClassVar[StepKind]
    marker: ClassVar[str] = ""

    text: str
    _: KW_ONLY
    usage: Usage = field(default_factory=Usage)
    # Set for a model call, and only then.
    model: str | None = None
    # The worktree's files after this step, if it may have changed them.
    tree: str | None = None
    base: str | None = None
    id: int = 0
    round: int = 0
    at: float = 0
    # In a conversation: the files before this step, if it changed them.
    tree_before: Annotated[str | None, Field(alias="before")] = None
    memories: Sequence[MemoryReference] = ()
    # The message from the user that this step takes in.
    mail_id: Annotated[int | None, Field(alias="message")] = None


@dataclass(frozen=True, kw_only=True)
class _TextForModel(_BaseStep):
    kind = StepKind.PROMPT
    # The profile whose transcript begins here.
    opens: str = ""
    # It is never archived.
    binds: bool = False
    # The user wrote it to a task's agent.
    is_note: Annotated[bool, Field(alias="note")] = False


@dataclass(frozen=True, kw_only=True)
class PromptStep(_TextForModel):
    """Text from Banyan: a brief, news or a reminder."""

    # The names of the news in it.
    told: Sequence[str] = ()
    # In the compact profile: the question that it asks.
    key: str = ""
    is_outside_brief: Annotated[bool, Field(alias="briefed")] = False
    # Other agents' briefs begin with this many of the same characters.
    shared: int = 0


@dataclass(frozen=True, kw_only=True)
class MessageStep(_TextForModel):
    """A message from the user."""

    marker = "said"
    mail_kind: Annotated[MailKind, Field(alias="said")]
    # Ids in `texts`.
    images: Sequence[int] = ()
    # The names of its files and notes.
    attachments: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class _FileContent(_BaseStep):
    # The digest of each file as the agent now knows it.
    digests: Annotated[Mapping[str, str], Field(alias="saw")] = field(default_factory=dict)
    # `path:first-last`, if the text is those lines of a file.
    read: str = ""


@dataclass(frozen=True, kw_only=True)
class AttachmentStep(_FileContent):
    """A file or folder that a message mentions, or has attached."""

    kind, marker = StepKind.PROMPT, "attached"
    path: Annotated[str, Field(alias="attached")]


@dataclass(frozen=True, kw_only=True)
class ReplyStep(_BaseStep):
    """A model's reply."""

    kind = StepKind.REPLY
    calls: Sequence[ToolCall] = ()
    truncated: bool = False
    provider_state: Mapping[str, Any] = field(default_factory=dict)
    sent: RequestSize | None = None
    # An outside agent has finished its work.
    turn_ended: bool = False


@dataclass(frozen=True, kw_only=True)
class IntentStep(_BaseStep):
    """A tool is about to act. An intent with no result was interrupted."""

    kind = StepKind.INTENT
    key: str = ""
    network: bool = False
    # From `finish`: what was learnt, and a state and a reason for each finding by its number.
    lessons: Sequence[str] = ()
    verdicts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # From `ask`. The last three describe the decision that the agent objects to, if it does.
    topic: str = ""
    question: str = ""
    disputed: str = ""
    decided_by: Annotated[str | None, Field(alias="by")] = None


@dataclass(frozen=True, kw_only=True)
class ResultStep(_FileContent):
    """A tool's result. The tool gives the text and what it found; whoever called it adds the first three fields."""

    kind = StepKind.RESULT
    key: str = ""
    tool: str = ""
    # Empty if code made the call, and no model.
    call_id: str = ""
    failed: bool = False
    # The call could not be understood.
    malformed: bool = False
    # The text is Banyan's or the user's, so it is not framed as data.
    plain: bool = False
    # A tool gives its images as files, in `new_images`. Storing the step checks them, and leaves their ids in `texts`.
    new_images: Sequence[bytes] = ()
    images: Sequence[int] = ()
    ends_turn: Annotated[bool, Field(alias="ends")] = False
    told: Sequence[str] = ()
    changed: Sequence[str] = ()
    # Those of the changed files that git ignores.
    ignored: Sequence[str] = ()
    # The files that an answer will be based on.
    sources: Sequence[str] = ()
    # The page of which its image is a screenshot.
    page: str = ""
    # The name of the job that it started.
    job: str = ""
    todos: Sequence[TodoItem] | None = None
    # Whether each check passed.
    checks: Sequence[bool] | None = None
    # In the compact profile: the files that were chosen, by what they are for.
    files: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class AsideStep(_BaseStep):
    """A note that is no part of the transcript. Its subclasses also record what the kernel or an agent needs later."""

    kind = StepKind.ASIDE
    warning: bool = False


@dataclass(frozen=True, kw_only=True)
class StopStep(AsideStep):
    """A turn ended short of an answer."""

    marker = "stopped"


@dataclass(frozen=True, kw_only=True)
class TurnEndStep(AsideStep):
    """A turn ended with no reply, because its work went to a goal."""

    marker = "ends"


@dataclass(frozen=True, kw_only=True)
class PartialReplyStep(AsideStep):
    """What the model had said when its turn was stopped."""

    marker = "partial"


@dataclass(frozen=True, kw_only=True)
class UnansweredCallStep(AsideStep):
    """The estimated cost of a model call that was interrupted."""

    marker = "unanswered"


@dataclass(frozen=True, kw_only=True)
class CappedReplyStep(AsideStep):
    """A reply that the budget cut short, and that is asked for again."""

    marker = "cut_at"
    cut_at: int


@dataclass(frozen=True, kw_only=True)
class TruncationStep(AsideStep):
    """A warning that a model's server may be cutting prompts silently."""

    marker = "cut_by"
    cut_by: str


@dataclass(frozen=True, kw_only=True)
class OverflowStep(AsideStep):
    """What was learnt when a model refused a request as too long."""

    marker = "refused"
    # The model's name, and its window as it was believed to be.
    refused: tuple[str, int | None]
    too_many: int
    aim: int | None = None
    window: int | None = None


@dataclass(frozen=True, kw_only=True)
class TrimStep(AsideStep):
    """Earlier steps are shortened in later requests."""

    marker = "trims"
    # Each step's id, and the characters left of it. None are left of a read that a later one superseded.
    trims: Sequence[tuple[int, int]]


@dataclass(frozen=True, kw_only=True)
class ArchiveStep(AsideStep):
    """In later requests, `shown` stands for the steps before `first_live`, apart from those in `keeps`."""

    marker = "archive"
    first_live: Annotated[int, Field(alias="archive")]
    keeps: Sequence[int]
    # An index of the steps that this one archives, as JSON.
    index: Annotated[str, Field(alias="card")]
    shown: str


@dataclass(frozen=True, kw_only=True)
class ForkStep(AsideStep):
    """A round begins with these steps of an earlier one."""

    marker = "inherits"
    inherits: Sequence[int]


@dataclass(frozen=True, kw_only=True)
class RewindStep(AsideStep):
    """The user sent a message again, so that it and the steps after it no longer count."""

    marker = "rewinds"
    first_dropped: Annotated[int, Field(alias="rewinds")]


@dataclass(frozen=True, kw_only=True)
class BackgroundTaskStep(AsideStep):
    """A background task was started."""

    marker = "helper"
    name: Annotated[str, Field(alias="helper")]
    key: Annotated[str, Field(alias="started")]


@dataclass(frozen=True, kw_only=True)
class GoalStartStep(AsideStep):
    """A conversation started a goal, or took one up. Without a key, its text is the user's."""

    marker = "goal"
    goal_id: Annotated[str, Field(alias="goal")]
    key: Annotated[str, Field(alias="started")] = ""


@dataclass(frozen=True, kw_only=True)
class SteeringStep(AsideStep):
    """The user wrote this straight to a goal of the conversation."""

    marker = "steered"
    outcome: Annotated[str, Field(alias="steered")]


@dataclass(frozen=True, kw_only=True)
class ChecksStep(AsideStep):
    """The user ran the project's checks in a conversation."""

    marker = "checks"
    checks: Sequence[bool]


@dataclass(frozen=True, kw_only=True)
class OverwriteStep(AsideStep):
    """The user's edits to these files replaced the assistant's."""

    marker = "overtaken"
    paths: Annotated[Sequence[str], Field(alias="overtaken")]


@dataclass(frozen=True, kw_only=True)
class AdviceStep(AsideStep):
    """A lead's answer to a question. It is empty if the lead passed the question up."""

    marker = "advice"
    key: Annotated[str, Field(alias="advice")]
    answer: str


@dataclass(frozen=True, kw_only=True)
class TestsWrittenStep(AsideStep):
    """Another agent wrote tests from the objective alone, before the work."""

    __test__ = False
    marker = "tests"
    # The blob of each file.
    tests: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class TestDisputedStep(AsideStep):
    """The worker called one of those files wrong, and may now change it."""

    __test__ = False
    marker = "disputed"
    path: Annotated[str, Field(alias="disputed")]
    reason: str


class Judgement(StrEnum):
    ACCEPT = "accept"
    # The same agent goes on from its work.
    AMEND = "amend"
    SEND_BACK = "redispatch"
    ESCALATE = "escalate"
    # The lead gave no usable answer.
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Ruling:
    judgement: Judgement
    reason: str
    # What must be different, if it is to be amended or is sent back.
    contract: str = ""


@dataclass(frozen=True, kw_only=True)
class LeadReviewStep(AsideStep):
    """One try at having a lead review work. It has a ruling or a problem."""

    marker = "scrutiny"
    key: Annotated[str, Field(alias="scrutiny")]
    ruling: Ruling | None = None
    problem: str = ""


@dataclass(frozen=True, kw_only=True)
class CaveatStep(AsideStep):
    """A limit on what a reviewer saw."""

    marker = "caveat"
    caveat: str


@dataclass(frozen=True, kw_only=True)
class RegistryTryStep(AsideStep):
    """A command failed with only the package registries, so the whole network is asked for."""

    marker = "tried"
    key: Annotated[str, Field(alias="tried")]
    output: str


@dataclass(frozen=True, kw_only=True)
class PermissionStep(AsideStep):
    """An outside agent's request for permission was answered."""

    marker = "asked"
    digest: Annotated[str, Field(alias="asked")]


Step = PromptStep | MessageStep | AttachmentStep | ReplyStep | IntentStep | ResultStep | AsideStep
