"""Who may ask: the API key, and the checks that keep other sites' pages out."""

import hmac
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.types import Scope

from hybrid.web.settings import Settings, is_loopback

Headers = Mapping[bytes, bytes]


class Guard:
    def __init__(self, settings: Settings) -> None:
        self._key = settings.api_key and settings.api_key.encode()
        self._origins = {origin.encode() for origin in settings.origins}
        self._hosts = {urlsplit(origin).hostname for origin in settings.origins}

    def check(self, scope: Scope) -> None:
        """Raise unless this request may read results and post events."""
        headers: Headers = dict(scope["headers"])
        if not self._is_from_welcome_page(headers):
            raise HTTPException(403, "A page of another site may call only if --allow-origin names it.")
        if self._key:
            scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(token.strip(), self._key):
                message = "Send the server's HYBRID_API_KEY as `Authorization: Bearer KEY`."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        elif not self._is_own_name(headers.get(b"host", b"localhost")):
            raise HTTPException(403, "Call this server as localhost, or give it a HYBRID_API_KEY.")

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


@lru_cache(maxsize=32)
def _read_host(header: bytes) -> tuple[str, bool]:
    try:
        name = urlsplit(f"//{header.decode()}").hostname or ""
    except ValueError:
        name = ""
    return name, is_loopback(name)
