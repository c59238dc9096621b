"""What agents and models exchange. The journal stores these shapes, so they depend on no provider's library."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.models.images import Image
from banyan_desktop.settings.connections import Effort, ModelFacts, Price

_USUAL_CACHED_WEIGHT = 0.1


class ModelError(BanyanError):
    """The model gave no usable reply, even after retries. A wrong key or address is a ConfigurationError instead."""

    # The failed request was charged, so another needs a new allowance.
    paid = False


class OutageError(ModelError):
    """The provider is in trouble. The same request may work in some minutes."""


class UnreachableError(ConfigurationError):
    """No connection to the server could be made."""


class ContextOverflowError(ModelError):
    """The request is longer than the model can read."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        # If the server named it.
        self.window = window


class ImageRefusedError(ModelError):
    """The provider will not take one of the request's images. The request may work without them."""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # As the model wrote them, so they may not parse.
    arguments: str


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    usd: float | None = None
    # How many of the tokens in and out the provider did not report.
    estimated_tokens: int = 0
    # How many of the cached tokens no cap counts, since they cost only a part of what fresh ones do.
    discounted_tokens: int = 0

    @property
    def counted_tokens(self) -> int:
        """Returns the tokens that count against a cap."""
        return self.input_tokens + self.output_tokens - self.discounted_tokens

    def to_json(self) -> dict[str, Any]:
        """Returns the fields that scripts are given."""
        return {name: value for name, value in vars(self).items() if name != "discounted_tokens"}

    def at(self, price: Price | None) -> "Usage":
        if price is None:
            return self
        usd = price.of(self.input_tokens, self.output_tokens, self.cached_tokens)
        return replace(self if price.cached is None else self.weighed(price), usd=usd)

    def weighed(self, price: Price | None) -> "Usage":
        """Discounts the cached tokens by their price, or else by what most providers take off."""
        weight = _USUAL_CACHED_WEIGHT
        if price and price.input and price.cached is not None:
            weight = min(price.cached / price.input, 1)
        return replace(self, discounted_tokens=round(min(self.cached_tokens, self.input_tokens) * (1 - weight)))


@dataclass(frozen=True)
class Prompt:
    text: str
    images: tuple[Image, ...] = ()
    # Other agents' first prompts begin with this many of the same characters.
    shared: int = 0

    @property
    def shared_text(self) -> str:
        return self.text[: self.shared] if self.text[self.shared :].strip() else ""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()
    # The reply was stopped by the token limit.
    truncated: bool = False
    # JSON that the same provider must get back with this message, such as reasoning and signatures.
    provider_state: dict[str, Any] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.calls or self.text.strip())


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    name: str
    text: str
    images: tuple[Image, ...] = ()


Message = Prompt | Reply | ToolResult


@dataclass(frozen=True)
class JsonShape:
    schema: dict[str, Any]


@dataclass(frozen=True)
class FenceShape:
    """Exactly one Markdown code fence."""

    language: str = ""
    # Where a weak model should close the fence, it likes to open one more with this label and begin again.
    nests_markdown: bool = False


@dataclass(frozen=True)
class ModelRequest:
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    # Enforced where the model runs here. Other models only have the prompt's word for it.
    shape: JsonShape | FenceShape | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    effort: Effort = ""

    @property
    def shared_start(self) -> str:
        first = self.messages[0] if self.messages else None
        return first.shared_text if isinstance(first, Prompt) else ""


class Listener(Protocol):
    """Is told how a model call goes."""

    def text(self, delta: str) -> None:
        """Receives more of the reply's text."""

    def notice(self, message: str) -> None:
        """Receives why nothing is arriving, such as a retry or a model loading. Text streamed so far is void."""

    def waiting(self, seconds: float, why: str) -> None:
        """Notes that the provider is in trouble, and is left alone for this long. Text streamed so far is void."""

    def sent(self) -> None:
        """Notes that a request is going out. It counts as paid for, unless it is then refused."""

    def received(self, piece: str) -> None:
        """Receives more of any part of the reply: its text, its calls or its reasoning."""

    def refused(self) -> None:
        """Notes that the request cost nothing: it did not arrive, or the server turned it down."""

    def discarded(self, usage: Usage, *, finished: bool) -> None:
        """Notes that the request gave nothing usable. `usage` is what the server had reported, if anything."""

    async def allowance(self) -> int | None:
        """Returns the most tokens that the reply may have. It is called before a request is repeated."""


class Model(Protocol):
    name: str

    async def price(self) -> Price | None:
        """Returns the most that it charges, if that is known."""

    async def facts(self) -> ModelFacts: ...

    async def count(self, text: str) -> int | None:
        """Counts a text's tokens, if the model's own tokenizer is at hand."""

    async def reply(self, request: ModelRequest, listener: Listener) -> Reply:
        """Returns one complete reply. It is safe to call concurrently, and to cancel."""

    async def close(self) -> None: ...
