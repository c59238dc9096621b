"""Operators' JSON Web Tokens: the node's own, and those of one OpenID Connect issuer."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from banyan_desktop.identity import keys, remote
from banyan_desktop.identity.authority import IdentityError
from banyan_desktop.identity.operators import Login, Operators
from banyan_desktop.identity.remote import RemoteUnreachableError
from banyan_desktop.settings.node import NodeSettings
from banyan_desktop.store.database import Database

ADMIN, AUDIENCE = "admin", "banyan"
LIFETIME = timedelta(minutes=30)
INVALID = "AUTH-INVALID-TOKEN"
# The issuer's keys are read again after the first, and for an unknown key no sooner than the second.
_KEYS_SECONDS, _UNKNOWN_KEY_SECONDS = 300, 5
_ASYMMETRIC = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]


@dataclass(frozen=True)
class Operator:
    subject: str
    name: str
    roles: tuple[str, ...]
    expires_at: datetime
    session: str = ""
    """Empty for a token of the outside issuer."""


class Tokens:
    def __init__(self, database: Database, operators: Operators, settings: NodeSettings) -> None:
        self._database, self._operators, self._settings = database, operators, settings
        self._lock = threading.Lock()
        self._published: list[jwt.PyJWK] = []
        self._read_at = -float("inf")

    def issue(self, login: Login) -> tuple[str, datetime]:
        now = datetime.now(UTC).replace(microsecond=0)
        claims = {"iss": self._settings.url(), "aud": AUDIENCE, "iat": now, "exp": now + LIFETIME}
        claims |= {"sub": login.subject, "unique_name": login.name, "role": ADMIN, "sid": login.session}
        return jwt.encode(claims, self._key, "RS256"), now + LIFETIME

    def operator(self, token: str) -> Operator:
        try:
            unverified = jwt.decode(token, options={"verify_signature": False})
            issuer = self._settings.oidc_issuer.rstrip("/")
            if issuer and unverified.get("iss") in (issuer, f"{issuer}/"):
                return self._verify_outside_token(token)
            claims = jwt.decode(token, self._key.public_key(), ["RS256"], audience=AUDIENCE)
        except (jwt.PyJWTError, ValueError, RecursionError, OverflowError) as error:
            raise IdentityError(INVALID, f"The token is not valid ({error}). Log in again.") from error
        except RemoteUnreachableError as error:
            raise IdentityError(INVALID, "The token's issuer cannot be reached.") from error
        if not self._operators.is_open(claims["sid"]):
            raise IdentityError(INVALID, "The session has ended. Log in again.")
        return Operator(claims["sub"], claims["unique_name"], (ADMIN,), _expiry(claims), claims["sid"])

    def _verify_outside_token(self, token: str) -> Operator:
        """Verifies the issuer's token. Roles come from our settings: its own may be those of any other service."""
        key = self._published_key(jwt.get_unverified_header(token).get("kid"))
        claims = jwt.decode(
            token,
            key,
            _ASYMMETRIC,
            audience=self._settings.oidc_audiences,
            leeway=30,
            options={"require": ["exp", "sub"]},
        )
        names = [claims["sub"]]
        if claims.get("email_verified") is True:
            names.append(claims.get("email"))
        roles = (ADMIN,) if any(name in self._settings.oidc_admins for name in names) else ()
        return Operator(claims["sub"], str(claims.get("preferred_username") or names[-1]), roles, _expiry(claims))

    def _published_key(self, key_id: object) -> jwt.PyJWK:
        def find_matching() -> list[jwt.PyJWK]:
            return [one for one in self._published if key_id in (one.key_id, None) and one.public_key_use != "enc"]

        with self._lock:
            if time.monotonic() - self._read_at > (_KEYS_SECONDS if find_matching() else _UNKNOWN_KEY_SECONDS):
                self._published, self._read_at = [], time.monotonic()
                address = remote.discovered(self._settings.oidc_issuer, "openid-configuration", "jwks_uri")["jwks_uri"]
                self._published = jwt.PyJWKSet.from_dict(remote.ask("GET", address)[1]).keys
            if key := next(iter(find_matching()), None):
                return key
        raise jwt.InvalidKeyError("its issuer publishes no such key")

    @cached_property
    def _key(self) -> rsa.RSAPrivateKey:
        """Loads the signing key. One that is missing or damaged is made anew, which only ends the tokens in use."""
        path = keys.key_path(self._database.path.parent, "tokens")
        with self._database.transaction():
            with suppress(FileNotFoundError, ValueError):
                if isinstance(key := serialization.load_pem_private_key(path.read_bytes(), None), rsa.RSAPrivateKey):
                    return key
            key = rsa.generate_private_key(65537, 2048)
            form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
            keys.write_private(path, key.private_bytes(*form))
        return key


def _expiry(claims: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(int(claims["exp"]), UTC)
