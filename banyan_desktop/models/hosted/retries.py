"""Which failures deserve another request, and after how long. Every retry waits, and their number is fixed."""

import random

from banyan_desktop.errors import BanyanError
from banyan_desktop.models.messages import ModelError, Usage

BACKOFF_SECONDS = (0.5, 1.0, 2.0)
MAX_RETRY_AFTER_SECONDS = 60


class TransientError(ModelError):
    """The same request may succeed later.

    `usage` is what the failed one cost, if the server said. `final` is the error to raise when the retries run out.
    """

    def __init__(
        self,
        message: str,
        *,
        usage: Usage | None = None,
        retry_after: float | None = None,
        final: type[BanyanError] = ModelError,
    ) -> None:
        super().__init__(message)
        self.usage = usage
        self.retry_after = retry_after
        self.final = final


class ThrottledError(TransientError):
    """The server wants fewer requests, so all of this model's callers wait."""


def delay_before_retry(failure: TransientError, failures: int) -> float:
    if failures > len(BACKOFF_SECONDS):
        raise failure.final(f"No usable reply after {failures} attempts. {failure}") from None
    asked = failure.retry_after or 0
    if asked > MAX_RETRY_AFTER_SECONDS:
        raise ModelError(
            f"The server asks for a pause of {asked:.0f} seconds, over the limit of {MAX_RETRY_AFTER_SECONDS}: "
            f"try again later. {failure}"
        ) from None
    # The jitter keeps workers that failed together from returning together.
    backoff = BACKOFF_SECONDS[failures - 1]
    return max(asked, backoff) + random.uniform(0, backoff / 4)
