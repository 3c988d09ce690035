"""Who may ask: the credentials, and the checks that keep other sites' pages out."""

import base64
import hmac
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from litestar import Request
from litestar.exceptions import HTTPException, NotAuthorizedException, PermissionDeniedException

from hybrid.errors import RequestError
from hybrid.web import tokens
from hybrid.web.backend import Backend
from hybrid.web.caller import Caller, Role
from hybrid.web.settings import Settings, is_loopback

type Headers = Mapping[bytes, bytes]


class Guard:
    """Stands before every route."""

    def __init__(self, backend: Backend, settings: Settings) -> None:
        self._backend, self._api_key, self._admin_key = backend, settings.api_key, settings.admin_key
        self._origins = {origin.encode() for origin in settings.origins}
        self._hosts = {urlsplit(origin).hostname for origin in settings.origins}

    async def check(self, request: Request[Any, Any, Any]) -> None:
        """Give the request its `Caller`, or raise."""
        scope, needs = request.scope, request.route_handler.opt.get("needs", Role.ADMIN)
        try:
            scope["auth"] = self._admit(dict(scope["headers"]), needs)
        except HTTPException:
            if needs > Role.ANYONE:
                raise

    def _admit(self, headers: Headers, needs: Role) -> Caller:
        if not self._is_from_welcome_page(headers):
            raise PermissionDeniedException(
                "A page of another site may call only if --allow-origin names it."
            )
        if needs is Role.ADMIN and not self._admin_key:
            raise PermissionDeniedException("This route is off: start the server with a HYBRID_ADMIN_KEY.")
        key = "HYBRID_ADMIN_KEY" if needs is Role.ADMIN else "HYBRID_API_KEY"
        caller = self._identify(headers.get(b"authorization", b""))
        if caller is None:
            if self._api_key or needs is Role.ADMIN:
                raise _unauthorized(f"Send the server's {key} as `Authorization: Bearer KEY`.")
            if not self._is_own_name(headers.get(b"host", b"localhost")):
                raise PermissionDeniedException("Call this server as localhost, or give it a HYBRID_API_KEY.")
            caller = Caller(self._backend, Role.KEY)
        if caller.role < needs:
            raise PermissionDeniedException(f"This route needs the server's {key}.")
        return caller

    def _identify(self, header: bytes) -> Caller | None:
        for credential in _credentials(header):
            for key, role in (self._api_key, Role.KEY), (self._admin_key, Role.ADMIN):
                if key and hmac.compare_digest(credential, key.encode()):
                    return Caller(self._backend, role)
            # A server without a key refuses it too: to ignore a token would be to ignore its filter.
            if tokens.is_token(token := credential.decode("latin-1")):
                try:
                    claims = tokens.verify(token, self._api_key)
                except RequestError as error:
                    raise _unauthorized(str(error)) from error
                user = None if claims.user is None else str(claims.user)
                return Caller(self._backend, Role.TOKEN, claims.filter, user, tokens.digest(token))
        return None

    def _is_from_welcome_page(self, headers: Headers) -> bool:
        """Browsers say where a request comes from, and a page cannot change that. Programs say nothing."""
        origin, site = headers.get(b"origin"), headers.get(b"sec-fetch-site")
        if origin in self._origins or site in (b"same-origin", b"none"):
            return True
        if site is not None:
            # Following a link shows the answer to the person, not to the page that had the link.
            return origin is None and headers.get(b"sec-fetch-dest") == b"document"
        return origin is None or origin.partition(b"://")[2] == headers.get(b"host")

    def _is_own_name(self, host: bytes) -> bool:
        """A site that points its name at 127.0.0.1 (DNS rebinding) is same-origin, but under that name."""
        name, local = _read_host(host)
        return local or name in self._hosts


def _credentials(header: bytes) -> list[bytes]:
    """After `ApiKey`, Elasticsearch's clients send the secret, or base64 of `id:secret` if given an id."""
    scheme, _, credential = header.partition(b" ")
    found = [credential.strip()] if scheme.lower() in (b"bearer", b"apikey") else []
    if scheme.lower() == b"apikey":
        with suppress(ValueError):
            found.append(base64.b64decode(found[0], validate=True).partition(b":")[2])
    return found


def _unauthorized(message: str) -> HTTPException:
    return NotAuthorizedException(message, headers={"WWW-Authenticate": "Bearer"})


@lru_cache(maxsize=32)
def _read_host(header: bytes) -> tuple[str, bool]:
    try:
        name = urlsplit(f"//{header.decode()}").hostname or ""
    except ValueError:
        name = ""
    return name, is_loopback(name)
