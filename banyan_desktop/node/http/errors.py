"""Turns an error into a response with its status and code."""

import json
import logging
import sqlite3
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from banyan_desktop.app.governance.idempotency import KeyReusedError
from banyan_desktop.app.governance.packs import UntrustedError
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.identity.authority import IdentityError
from banyan_desktop.memory.access.namespaces import POOL
from banyan_desktop.memory.packs.archive import PassphraseError
from banyan_desktop.memory.packs.mounts import NotMountedError
from banyan_desktop.memory.records import ClosedError, NotWriterError, UnknownMemoryError
from banyan_desktop.memory.wiki.pages import PageConflictError, UnknownPageError
from banyan_desktop.node.lite.compatibility import error_code_for, nwp_error_fields

_STATUS_OF_CODE = {
    "AUTH-INVALID-CREDS": 401,
    "SETUP-CODE-INVALID": 403,
    "NIP-RA-PENDING-REJECTED": 403,
    "NIP-CA-NID-NOT-FOUND": 404,
    "NIP-CA-NID-ALREADY-EXISTS": 409,
    "SETUP-ALREADY-COMPLETE": 409,
    "RATE-LIMITED": 429,
}
_STATUS_OF_TYPE: dict[type[Exception], int] = {
    UnknownMemoryError: 404,
    UnknownPageError: 404,
    NotMountedError: 404,
    KeyReusedError: 409,
    PageConflictError: 412,
    PassphraseError: 422,
}
_log = logging.getLogger(__name__)


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # In ASCII, because metadata may hold half of a surrogate pair.
        return json.dumps(content, separators=(",", ":")).encode()


class Refusal(BanyanError):
    """An error with the status, code and headers of its response."""

    def __init__(self, status: int, message: str, code: str = "", headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, headers or {}


def error_response(error: Exception, path: str) -> Json:
    """Returns the response for an error. Its `error` is a sentence, except on the NWP routes."""
    refusal = _as_refusal(error)
    status, message = refusal.status, str(refusal)
    body: dict[str, Any] = {"error": message}
    if code := error_code_for(path, status, refusal.code):
        body |= {"error_code": code, "message": message}
    if isinstance(error, UntrustedError):
        body |= {"reason": error.trust.outcome, "publisher": error.trust.key_id or None}
    return Json(body | nwp_error_fields(path, status, code, message), status, refusal.headers)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, f"{error.detail.rstrip('.')}.", headers=dict(error.headers or {}))
    if isinstance(error, RequestValidationError | ValidationError):
        problem = error.errors()[0]
        if isinstance(problem.get("input"), bytes):
            return Refusal(400, "The body is JSON, sent with Content-Type: application/json.")
        return Refusal(400, f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}.")
    if isinstance(error, IdentityError):
        return Refusal(_STATUS_OF_CODE.get(error.code, 400), str(error), error.code)
    if isinstance(error, NotWriterError):
        return Refusal(403, str(error), "NIP-AUTHZ-CAPABILITY")
    if isinstance(error, ClosedError):
        return Refusal(
            403, str(error), "POOL-FORBIDDEN" if error.namespace.startswith(POOL) else "NIP-AUTHZ-CAPABILITY"
        )
    if isinstance(error, InputError):
        return Refusal(403 if isinstance(error, UntrustedError) else _STATUS_OF_TYPE.get(type(error), 400), str(error))
    if isinstance(error, UnicodeEncodeError):
        return Refusal(400, "The request holds text that is not valid Unicode.")
    # The cause may name paths of this computer, so only its owner gets it.
    _log.error("A request failed", exc_info=error)
    is_temporary = isinstance(error, BanyanError | OSError | sqlite3.OperationalError)
    return Refusal(503 if is_temporary else 500, "The node could not do that. The cause is in Banyan's error log.")
