"""`movielens:NAME`: a release from GroupLens, checked against its published checksum and then kept."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
from requests import HTTPError

from hybrid import progress
from hybrid.errors import InputError, RequestError
from hybrid.ingest.limits import MAX_DOWNLOAD_BYTES

_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
_RELEASES = "ml-latest-small, ml-latest, ml-32m, ml-25m, ml-20m, ml-10m, ml-1m or ml-100k"
_ADVICE = "set HYBRID_MOVIELENS_URL to a mirror, or fetch it by hand and index the zip"


class _Meter:
    """The progress bar that pooch drives. It also stops a download that has no end."""

    def __init__(self) -> None:
        self.total = self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        if max(self._done, self.total) > MAX_DOWNLOAD_BYTES:
            raise OSError(f"it is larger than {MAX_DOWNLOAD_BYTES // 10**6:,} MB")
        if self.total > 1 << 20:
            progress.report(min(self._done, self.total), self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def download(release: str) -> Path:
    if not re.fullmatch(r"ml-[a-z0-9-]{1,40}", release):
        raise RequestError(f"{release!r} is not the name of a MovieLens release: try {_RELEASES}.")
    kept = Path(pooch.os_cache("hybrid"), "movielens", f"{release}.zip")
    if kept.is_file():
        return kept
    site = os.environ.get("HYBRID_MOVIELENS_URL") or _GROUPLENS
    if not re.fullmatch(r"https?://[^@?\s]+", site):
        raise RequestError("HYBRID_MOVIELENS_URL must be an http or https address with no credentials in it.")
    url = f"{site.rstrip('/')}/{kept.name}"
    pooch.get_logger().setLevel("WARNING")
    try:
        _fetch(url, kept, f"md5:{_checksum(url)}")
    except OSError as error:
        if isinstance(error, HTTPError) and error.response is not None and error.response.status_code == 404:
            raise InputError(f"There is no {error.response.url}: try {_RELEASES}; or {_ADVICE}.") from error
        raise InputError(f"Cannot download {url} ({_cause(error)}): {_ADVICE}.") from error
    except ValueError as error:
        raise InputError(
            f"The download of {url} does not match its published checksum: try again, or {_ADVICE}."
        ) from error
    return kept


def _checksum(url: str) -> str:
    with TemporaryDirectory() as scratch:
        _fetch(f"{url}.md5", path := Path(scratch, "md5"), None)
        with path.open("rb") as file:
            published = re.search(rb"\b[0-9a-f]{32}\b", file.read(1000).lower())
    if published is None:
        raise OSError("its .md5 file holds no checksum")
    return published[0].decode()


def _fetch(url: str, path: Path, checksum: str | None) -> None:
    downloader = pooch.HTTPDownloader(progressbar=_Meter(), chunk_size=1 << 20)
    pooch.retrieve(url, checksum, path.name, path.parent, downloader=downloader)


def _cause(error: BaseException) -> str:
    """The first failure, and not the three that were wrapped around it."""
    return _cause(inner) if (inner := error.__cause__ or error.__context__) else str(error)
