"""Identifies the caller, and checks that it may use the route. A credential that is shown has to be valid."""

from dataclasses import dataclass
from typing import Literal

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.memory.service import MemoryService
from banyan_desktop.identity.authority import WRITE, IdentityError
from banyan_desktop.identity.tokens import ADMIN, Operator
from banyan_desktop.identity.verifier import MALFORMED, Identity, Verifier
from banyan_desktop.memory.access.callers import ANONYMOUS, Caller
from banyan_desktop.node.http.errors import Refusal
from banyan_desktop.node.http.other_users import belongs_to_another_user
from banyan_desktop.node.http.rates import RateLimit
from banyan_desktop.node.lite.compatibility import OWN_NID
from banyan_desktop.settings.node import NodeSettings, is_loopback

COOKIE = "banyan_session"
# Failed logins a minute, from one address.
MAX_FAILED_LOGINS = 5
Need = Literal["nothing", "no bad credential", "a caller", "memory.read", "memory.write", "an operator"]
"""With `a caller`, the route asks for a capability once it knows the operation."""
_NID_CHALLENGE = {"WWW-Authenticate": 'NID realm="banyan"'}
_BEARER_CHALLENGE = {"WWW-Authenticate": 'Bearer realm="banyan"'}


@dataclass(frozen=True)
class Principal:
    """The caller of one request."""

    settings: NodeSettings
    memory: MemoryService
    """The memory as this caller sees it. An operator without a NID is anonymous there: administering is not reading."""
    identity: Identity | None = None
    operator: Operator | None = None

    @property
    def caller(self) -> Caller:
        return Caller.client(self.identity.nid) if self.identity else ANONYMOUS

    @property
    def is_admin(self) -> bool:
        return bool(self.operator and ADMIN in self.operator.roles)

    def author(self, claimed: str | None = OWN_NID) -> str:
        """Returns the NID to record as the author of a write. A verified one replaces what is claimed."""
        return self.identity.nid if self.identity else claimed or ""

    def require(self, capability: str) -> None:
        mode = self.settings.nid_auth
        if self.identity and capability and capability not in self.identity.capabilities:
            raise Refusal(403, f"This NID lacks the capability {capability}.", "NIP-AUTHZ-CAPABILITY")
        if not self.identity and (mode == "all-required" or (mode == "writes-required" and capability == WRITE)):
            raise _nid_required("This needs a NID, sent as “Authorization: NID …”.")


class Authenticator:
    def __init__(self, banyan: Banyan, settings: NodeSettings) -> None:
        self.banyan, self.settings = banyan, settings
        self.verifier = Verifier(banyan.governance.authority, settings)
        self.tokens = banyan.governance.operator_tokens(settings)
        rate = settings.requests_per_second
        self._rate = RateLimit(2 * rate, rate, f"A caller may make {rate:,} requests a second.")
        self.failed_logins = RateLimit(MAX_FAILED_LOGINS, MAX_FAILED_LOGINS / 60, "Too many logins have failed.")
        self._anonymous = Principal(settings, banyan.memory.as_caller(ANONYMOUS))

    async def admit(self, request: Request, need: Need) -> Principal:
        """Identifies the caller and applies the rate limit and the route's need, before any of the body is read."""
        address, principal = client_address(request), self._anonymous
        header = request.headers.get("authorization", "").strip()
        if need == "an operator" and not header and (cookie := request.cookies.get(COOKIE)):
            header = f"Bearer {cookie}"
        if header and need != "nothing":
            try:
                principal = await run_in_threadpool(self._identify, header, need)
            except Refusal:
                self._rate.take(f"refused {address}")
                raise
        # A busy client without a NID must not fail the health checks, or keep the operator from logging in.
        unnamed = f"public {address}" if need == "nothing" else address
        self._rate.take(principal.author(principal.operator.subject if principal.operator else unnamed))
        if need == "an operator":
            if not principal.operator:
                raise _operator_required("This needs an operator's token. See “banyan login”.")
            if not principal.is_admin:
                raise Refusal(403, "This needs the role admin.", "AUTH-FORBIDDEN")
        elif need not in ("nothing", "no bad credential"):
            if request.scope.get("may_be_sandboxed") and not principal.identity:
                raise _nid_required("While one of Banyan's agents has the network, an unknown program needs a NID.")
            if not principal.identity and _is_from_another_user(request):
                raise _nid_required("A program of another user of this computer needs a NID.")
            principal.require("" if need == "a caller" else need)
        return principal

    def _identify(self, header: str, need: Need) -> Principal:
        scheme, _, credential = header.partition(" ")
        try:
            if scheme.lower() == "nid":
                identity = self.verifier.verify(credential.strip())
                return Principal(self.settings, self.banyan.memory.as_caller(Caller.client(identity.nid)), identity)
            if scheme.lower() == "bearer":
                return Principal(
                    self.settings, self._anonymous.memory, operator=self.tokens.operator(credential.strip())
                )
        except IdentityError as error:
            if scheme.lower() == "nid":
                status = 400 if error.code == MALFORMED else 401
                raise Refusal(status, str(error), error.code, _NID_CHALLENGE) from error
            if need in ("an operator", "no bad credential"):
                raise _operator_required(str(error)) from error
        raise Refusal(400, "The Authorization header is neither a NID nor an operator's.", MALFORMED, _NID_CHALLENGE)


def client_address(request: Request) -> str:
    """Returns the address that limits count by. A program may take any loopback address, so those count as one."""
    address = request.client.host if request.client else ""
    return "localhost" if is_loopback(address) else address


def _is_from_another_user(request: Request) -> bool:
    client, server = request.scope.get("client"), request.scope.get("server")
    return bool(client and server and is_loopback(client[0]) and belongs_to_another_user(client, server))


def _nid_required(message: str) -> Refusal:
    return Refusal(401, message, "NIP-AUTH-REQUIRED", _NID_CHALLENGE)


def _operator_required(message: str) -> Refusal:
    return Refusal(401, message, "AUTH-REQUIRED", _BEARER_CHALLENGE)
