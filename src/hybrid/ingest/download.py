"""`movielens:NAME`: a release from GroupLens, checked against its published checksum and then kept."""

import hashlib
import os
import re
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

from platformdirs import user_cache_path

from hybrid.errors import InputError, RequestError
from hybrid.ingest.limits import MAX_DOWNLOAD_BYTES

_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
_RELEASES = "ml-latest-small, ml-latest, ml-32m, ml-25m, ml-20m, ml-10m, ml-1m or ml-100k"
_TIMEOUT_SECONDS = 30


def download(release: str) -> Path:
    if not re.fullmatch(r"ml-[a-z0-9-]{1,40}", release):
        raise RequestError(f"{release!r} is not the name of a MovieLens release: try {_RELEASES}.")
    kept = user_cache_path("hybrid") / "movielens" / f"{release}.zip"
    if kept.is_file():
        return kept
    site = os.environ.get("HYBRID_MOVIELENS_URL") or _GROUPLENS
    if not re.fullmatch(r"https?://[^@?\s]+", site):
        raise RequestError("HYBRID_MOVIELENS_URL must be an http or https address with no credentials in it.")
    url = f"{site.rstrip('/')}/{kept.name}"
    try:
        _fetch(url, kept)
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            raise InputError(f"There is no {error.url}: try {_RELEASES}.") from error
        cause = getattr(error, "reason", error)
        raise InputError(f"Cannot download {url} ({cause}): fetch it by hand and index the zip.") from error
    return kept


def _fetch(url: str, kept: Path) -> None:
    """Only a whole, checked file ever gets the name `kept`."""
    with urlopen(f"{url}.md5", timeout=_TIMEOUT_SECONDS) as answer:
        published = re.search(rb"\b[0-9a-f]{32}\b", answer.read(1000).lower())
    if published is None:
        raise ValueError("its .md5 file holds no checksum")
    kept.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=kept.parent) as scratch:
        partial, digest = Path(scratch, kept.name), hashlib.md5(usedforsecurity=False)
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as answer, partial.open("wb") as file:
            while block := answer.read(1 << 20):
                file.write(block)
                digest.update(block)
                if file.tell() > MAX_DOWNLOAD_BYTES:
                    raise ValueError(f"it is larger than {MAX_DOWNLOAD_BYTES // 10**6:,} MB")
        if digest.hexdigest() != published[0].decode():
            raise InputError(f"The download of {url} does not match its published checksum: try again.")
        partial.replace(kept)
