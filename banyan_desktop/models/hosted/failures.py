"""Sorts a failed request into the user's to fix, worth a retry, or refused. The body decides before the status does."""

import json
import re
from collections.abc import Iterator

import httpx2
from pydantic_ai import exceptions

from banyan_desktop.errors import BanyanError, ConfigurationError
from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.hosted.retries import MAX_RETRY_AFTER_SECONDS, LoadingError, ThrottledError, TransientError
from banyan_desktop.models.messages import ContextOverflowError, ImageRefusedError, ModelError, UnreachableError

_NO_CREDIT = re.compile(r"insufficient[_ ](quota|balance|credits)|credit balance is too low", re.I)
# Some vendors report a wrong key or model as 400.
_WRONG_KEY = re.compile(r"API_KEY_INVALID|API key not valid|pass a valid API key|API key expired|Incorrect API key")
_WRONG_MODEL = re.compile(r"not a valid model|model not exist|unknown model|invalid model name", re.I)
_OVERFLOW = re.compile(
    r"context[_ ](length|size|window|limit)|prompt is too long|input token count.*exceeds|prompt exceeds max length"
    r"|maximum (model|prompt) length|exceeded model token limit|reduce the length of the messages"
    r"|tokens exceed the configured limit",
    re.I,
)
_WINDOW = re.compile(
    r"""(?:"n_ctx":[ ]|context[ ](?:length|size|window)[ ](?:is[ ]|of[ ])?(?:only[ ])?\(?|(?:tokens|\d)[ ]>[ ]
    |(?:model|prompt)[ ]length[ ](?:is|of)[ ]|tokens[ ]allowed[ ]\(|token[ ]limit:[ ]
    |configured[ ]limit[ ]of[ ])(\d{3,8})\b""",
    re.I | re.VERBOSE,
)
# One request is larger than all that the account may use in a minute, so no wait would help.
_OVER_THE_RATE = re.compile(r"Request too large.*?Limit:? (\d+), Requested", re.S)
_LEAST_USEFUL_RATE = 2048
_DAILY = re.compile(r"PerDay|per[ -]day", re.I)
# Gemini names its wait in the body.
_RETRY_DELAY = re.compile(r'"retryDelay": "(\d+(?:\.\d+)?)s"')
_LOADING = re.compile(r"loading (the )?model|model is (currently |still )?loading", re.I)
_GATEWAY_TIMEOUTS = (504, 524)
# GLM reports an empty balance or a used-up plan as 429, like throttling: https://docs.z.ai/api-reference/api-code
_GLM_QUOTA_CODES = {str(code) for code in (1113, *range(1308, 1312), *range(1313, 1322))}
_NOT_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class NoRouteError(ConfigurationError):
    """The server has no such model, or no such API."""


class AdaptableError(ModelError):
    """The server refused a part of the request that it can do without."""


class StaleReasoningError(AdaptableError):
    """The provider cannot verify earlier reasoning, as after a change of account."""


class NoReasoningError(AdaptableError):
    """The model takes no setting for its reasoning, or not this one."""


class NoResponsesError(AdaptableError):
    """The server has the Responses API, but not for this model or version."""


# A refusal is the first of these whose words it has.
_REFUSALS: dict[type[ModelError], str] = {
    StaleReasoningError: r"invalid.{0,3}signature|thinking.{1,30}cannot be modified|invalid_encrypted_content"
    r"|encrypted content.{0,80}(verified|decrypted)|(corrupted|invalid) thought.signature",
    NoResponsesError: r"not supported.{0,40}Responses API|Responses API.{0,40}(not |only )|operation is unsupported",
    NoReasoningError: r"reasoning[._ ](effort|context)|output_config|encrypted content is not supported|think value"
    r"|(not support|unsupported|unknown|unrecognized).{0,30}(thinking|reasoning|effort)|thinking.{0,30}not supported",
    ImageRefusedError: r"\b(image|vision|multimodal)",
}


def is_loading(status: int | None, body: str) -> bool:
    return status == 503 and bool(_LOADING.search(body))


def to_api_error(error: Exception) -> exceptions.ModelAPIError:
    """Converts an error of either provider's SDK, for a request that does not go through pydantic-ai."""
    response, body = getattr(error, "response", None), getattr(error, "body", None)
    if response is None:
        return exceptions.ModelAPIError("", str(error))
    return exceptions.ModelHTTPError.for_category(
        exceptions.ModelAuthenticationError if response.status_code == 403 else None,
        status_code=response.status_code,
        model_name="",
        body=body,
        headers=dict(response.headers),
        provider_error_code=getattr(error, "code", None),
    )


def explain(error: BaseException, endpoint: Endpoint, model_name: str | None, seconds_waited: float) -> BanyanError:
    address = endpoint.address
    for cause in _list_causes(error):
        if isinstance(cause, BanyanError):
            return cause
        if isinstance(cause, _NOT_CONNECTED):
            return UnreachableError(
                f"Cannot reach {address} ({endpoint.quote(str(cause)) or 'no answer'}): "
                "check that the server is running and that its address in Settings is right."
            )
        if isinstance(cause, TimeoutError | httpx2.TimeoutException):
            return TransientError(f"{address} sent no more of its reply for {seconds_waited:g} seconds.")
        if isinstance(cause, httpx2.TransportError):
            return TransientError(f"The connection to {address} broke before the reply was complete.")
    if not isinstance(error, exceptions.ModelAPIError):
        return TransientError(f"{address} sent a reply that cannot be read: {endpoint.quote(str(error))}")
    return _explain_answer(error, endpoint, model_name)


def was_refused(error: BaseException) -> bool:
    """Checks that a request with no reply surely cost nothing. After silence or a break, the model may have run."""
    for cause in _list_causes(error):
        if isinstance(cause, _NOT_CONNECTED):
            return True
        if isinstance(cause, BanyanError | TimeoutError | httpx2.TransportError):
            return False
    return isinstance(error, exceptions.ModelAPIError) and getattr(error, "status_code", 0) not in _GATEWAY_TIMEOUTS


def _explain_answer(error: exceptions.ModelAPIError, endpoint: Endpoint, model_name: str | None) -> BanyanError:
    address = endpoint.address
    status = error.status_code if isinstance(error, exceptions.ModelHTTPError) else None
    whole = error.body or ("" if status else error.message)
    # It is only searched. What is shown goes through `quote`, which may cut off the part that matters here.
    body = whole if isinstance(whole, str) else json.dumps(whole, ensure_ascii=False, default=str)
    words = endpoint.quote(_find_message(error.body)) or endpoint.quote(whole)
    said = f"It said: {f'HTTP {status} ' if status else ''}{words}".strip()
    if is_loading(status, body):
        return LoadingError(f"{address} is still loading its model. {said}")
    if (rate := _OVER_THE_RATE.search(body)) and int(rate[1]) >= _LEAST_USEFUL_RATE:
        too_large = f"The request was larger than {address} lets this account send in a minute. {said}"
        return ContextOverflowError(too_large, int(rate[1]))
    # A limit for the last 24 hours may have room again in minutes, and then the server says so.
    if status == 429 and _DAILY.search(body) and not 0 < (error.retry_after or 0) <= MAX_RETRY_AFTER_SECONDS:
        return ConfigurationError(
            f"Today's quota at {address} is used up: go on tomorrow, raise it, or choose another connection. {said}"
        )
    if status == 402 and error.retry_after:
        # OpenRouter sets credit aside for the requests in flight, and frees it when they end.
        return ThrottledError(f"{address} is limiting requests. {said}", retry_after=error.retry_after)
    is_spent = isinstance(error, exceptions.ModelQuotaExceededError) or error.provider_error_code in _GLM_QUOTA_CODES
    if status == 402 or rate or is_spent or _NO_CREDIT.search(body):
        return ConfigurationError(
            f"The account at {address} has no credit or quota left: top it up or choose another connection. {said}"
        )
    # Not every 403 is about the key: OpenRouter sends one for input that its moderation flagged.
    if status == 401 or isinstance(error, exceptions.ModelAuthenticationError) or _WRONG_KEY.search(body):
        problem = "refused the key: check it" if endpoint.key else "needs a key: add one"
        return ConfigurationError(f"{address} {problem} in Settings. {said}")
    if status in (404, 405, 501) or isinstance(error, exceptions.ModelNotFoundError) or _WRONG_MODEL.search(body):
        problem = f"model “{model_name}”: check the model name and" if model_name else "list of models: check"
        return NoRouteError(f"{address} has no {problem} the server address in Settings. {said}")
    if status == 429 or isinstance(error, exceptions.ModelRateLimitError):
        delay = _RETRY_DELAY.search(body)
        wait = error.retry_after or (float(delay[1]) if delay else None)
        return ThrottledError(f"{address} is limiting requests. {said}", retry_after=wait)
    if status == 413 or _OVERFLOW.search(body):
        found = _WINDOW.search(body)
        window = int(found[1]) if found else None
        return ContextOverflowError(f"The request was too long for {address}. {said}", window)
    if isinstance(error, exceptions.ModelRequestRejectedError) or (status and 400 <= status < 500 and status != 408):
        refusal = next((kind for kind, words in _REFUSALS.items() if re.search(words, body, re.I)), ModelError)
        return refusal(f"{address} refused the request. {said}")
    return TransientError(f"{address} failed to answer. {said}", retry_after=error.retry_after)


def _find_message(body: object) -> object:
    """Returns an error's message if that is all that a person needs of the JSON, and otherwise nothing."""
    # Gemini wraps it in a list.
    body = body[0] if isinstance(body, list) and len(body) == 1 else body
    if not isinstance(body, dict):
        return ""
    if "error" in body:
        return _find_message(body["error"])
    return (
        (body.get("message") or "") if body.keys() <= {"message", "type", "code", "param", "status", "details"} else ""
    )


def _list_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
