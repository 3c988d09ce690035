"""Scoped tokens: JWTs signed with the API key, which let a browser search inside a filter, as one user."""

import hashlib
import time
from functools import lru_cache
from typing import Annotated

import jwt
import msgspec
from msgspec import Meta, Struct

from hybrid.errors import RequestError
from hybrid.index.events import Name
from hybrid.schema.messages import Kql

ALGORITHM = "HS256"
MIN_KEY_BYTES = 32  # whoever holds a token can test guesses of the key against it (RFC 7518, section 3.2)


class Claims(Struct, frozen=True, omit_defaults=True):
    exp: float
    filter: Annotated[Kql, Meta(pattern=r"\S")] | None = None  # an empty one is a slip, and would pass all
    user: Name | int | None = None


def issue(key: str | None, seconds: int, filter: str | None = None, user: str | None = None) -> str:
    claims = _checked({"exp": int(time.time()) + seconds, "filter": filter, "user": user})
    return jwt.encode(msgspec.to_builtins(claims) | {"exp": int(claims.exp)}, _secret(key), ALGORITHM)


def is_token(credential: str) -> bool:
    return credential.startswith("ey") and credential.count(".") == 2


def verify(token: str, key: str | None) -> Claims:
    claims = _decode(token, key)
    if claims.exp <= time.time():
        raise RequestError("The token has expired.")
    return claims


def digest(token: str) -> str:
    """A name for the bearer. The signature is left out, since base64 can spell it in several ways."""
    return "token:" + hashlib.sha256(token.rpartition(".")[0].encode()).hexdigest()[:32]


@lru_cache(maxsize=1024)  # a page sends one token with every keystroke
def _decode(token: str, key: str | None) -> Claims:
    try:
        # `iat` restricts nothing, and would refuse a new token from a machine whose clock is ahead.
        return _checked(
            jwt.decode(token, _secret(key), [ALGORITHM], {"require": ["exp"], "verify_iat": False})
        )
    except jwt.PyJWTError as error:
        raise RequestError(f"The token is refused: {error}.") from error


def _checked(claims: dict[str, object]) -> Claims:
    try:
        return msgspec.convert(claims, Claims)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RequestError(f"The token's claims are wrong: {error}.") from error


def _secret(key: str | None) -> jwt.Key:
    if key is None or len(key) < MIN_KEY_BYTES:
        raise RequestError(f"Tokens need a HYBRID_API_KEY of at least {MIN_KEY_BYTES} bytes.")
    return jwt.Key.load(key, ALGORITHM)
