"""How the server is to run. Every worker gets a copy."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from hybrid.errors import RequestError

DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, kw_only=True)
class Settings:
    index: str
    es: str | None = field(repr=False)
    events: Path
    logging: bool  # without it, a log that is there can still be read and erased from
    host: str
    port: int
    workers: int
    origins: tuple[str, ...]  # as `parse_origin` gives them
    api_key: str | None = field(repr=False)
    admin_key: str | None = field(repr=False)

    def __post_init__(self) -> None:
        if self.api_key is None and not is_loopback(self.host):
            raise RequestError(
                f"Other machines can reach {self.host or 'every address'}, "
                "so set HYBRID_API_KEY to a secret that they must send."
            )
        if self.admin_key and self.admin_key == self.api_key:
            raise RequestError(
                "Whoever may search could write too: give HYBRID_ADMIN_KEY a secret of its own."
            )


def read_key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise RequestError(f"{variable} travels in a header: use ASCII characters and no spaces.")
    return key or None


def is_loopback(host: str) -> bool:
    """Judged by spelling alone: what another name resolves to is up to whoever owns it."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def parse_origin(text: str) -> str:
    """The origin as a browser would send it."""
    try:
        url = urlsplit(text)
        port = "" if url.port in (None, DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
        host = (url.hostname or "").encode("idna").decode()
        if url.scheme and host and "*" not in host and url.path in ("", "/"):
            return f"{url.scheme}://[{host}]{port}" if ":" in host else f"{url.scheme}://{host}{port}"
    except ValueError:
        pass
    raise RequestError(f"--allow-origin names one site, such as https://films.example.com, not {text!r}.")
