"""Where a file's bytes are: on disk, compressed, in a zip or coming down a pipe."""

import bz2
import gzip
import lzma
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from compression import zstd
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from hybrid.errors import InputError
from hybrid.ingest.limits import ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_BYTES, unpacked_limit

ZIP_MAGIC = b"PK\x03\x04"
_PACKINGS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}
_DATA_SUFFIXES = {
    ".csv", ".tsv", ".tab", ".txt", ".dat", ".item", ".data", ".json", ".jsonl", ".ndjson",
    ".parquet", ".xlsx", ".xlsm", ".xls", ".ods", ".xml",
}  # fmt: skip
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_DAMAGE = (
    EOFError,
    NotImplementedError,
    UnicodeError,
    gzip.BadGzipFile,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)


@dataclass(frozen=True)
class Rows:
    """Rows that are in no file."""

    name: str
    data: Any
    key: str | None = None  # a column that is not the source's own, and is the id if no other is
    from_program: bool = False  # which has no command-line options to be advised of


@dataclass(frozen=True)
class Source:
    path: Path
    member: str | None = None  # its place inside the zip at `path`
    encoding: str | None = None  # the user's word

    @property
    def name(self) -> str:
        name = f"{self.path.name}/{self.member}" if self.member else self.path.name
        return name.encode(errors="replace").decode()

    @property
    def plain_name(self) -> PurePosixPath:
        """The file's own name in lower case, without `.gz` or the like."""
        return PurePosixPath(re.sub(r"\.(?:gz|bz2|xz|zst)$", "", PurePosixPath(self.name).name.lower()))

    @property
    def limit(self) -> int:
        """The most bytes that this file may unpack to."""
        return unpacked_limit(self.path.stat().st_size) if self.path.is_file() else MAX_UNPACKED_BYTES

    def too_large(self) -> InputError:
        return InputError(
            f"{self.name} unpacks to more than {self.limit // 10**6:,} MB, the limit for its size: "
            "if it is sound, give its rows as a plain CSV file."
        )

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes, as a file that can seek."""
        with _readable(self.path, self.name), ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self.member:
                file = self._spool(
                    self._unzip(stack.enter_context(zipfile.ZipFile(file)), self.member), stack
                )
            elif not file.seekable():
                file = self._spool(file, stack)
            head = peek(file, 8)
            if unpack := next((unpack for magic, unpack in _PACKINGS.items() if re.match(magic, head)), None):
                file = self._spool(unpack(file), stack)
            yield file

    def _unzip(self, archive: zipfile.ZipFile, member: str) -> IO[bytes]:
        try:
            return archive.open(member)
        except RuntimeError as error:
            raise InputError(f"{self.name} has a password or a rare packing: unpack it yourself.") from error

    def _spool(self, stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
        spool = stack.enter_context(SpooledTemporaryFile(ALWAYS_UNPACKED_BYTES))  # noqa: SIM115
        limit = self.limit
        while block := stream.read(1 << 20):
            spool.write(block)
            if spool.tell() > limit:
                raise self.too_large()
        spool.seek(0)
        return spool


def peek(file: IO[bytes], size: int) -> bytes:
    head = file.read(size)
    file.seek(0)
    return head


def sources(path: Path, encoding: str | None) -> list[Source]:
    """The data files in a folder or a zip; any other file stands for itself."""
    with _readable(path, str(path)):
        if path.is_dir():
            found = [Source(child, None, encoding) for child in sorted(path.iterdir()) if child.is_file()]
        elif (members := _members(path)) is not None:
            found = [Source(path, member, encoding) for member in sorted(members)]
        else:
            return [Source(path, None, encoding)]
    if not (found := list(filter(_holds_data, found))):
        raise InputError(
            f"{path} holds no CSV, JSON, Parquet, Excel or MovieLens file: name the file to read."
        )
    return found


def only_source(path: Path, encoding: str | None) -> Source:
    found = sources(path, encoding)
    if len(found) > 1:
        raise InputError(f"{path} holds several files ({listed(found)}): give the one to read by itself.")
    return found[0]


def listed(found: Sequence[Source]) -> str:
    return ", ".join(str(source.plain_name) for source in found[:8]) + ", ..." * (len(found) > 8)


def _members(path: Path) -> list[str] | None:
    """The names in a zip; None for any other file, and for a workbook, which only looks like one."""
    if not stat.S_ISREG(path.stat().st_mode):
        return None
    with path.open("rb") as file:
        if peek(file, 4) != ZIP_MAGIC:
            return None
        names = zipfile.ZipFile(file).namelist()
    return names if _WORKBOOK_PARTS.isdisjoint(names) else None


def _holds_data(source: Source) -> bool:
    # macOS and Office leave hidden twins beside the real files.
    name = source.plain_name
    return name.suffix in _DATA_SUFFIXES and not name.name.startswith((".", "~$", "readme", "license"))


@contextmanager
def _readable(path: Path, name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or cut short ({error}): fetch or save it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}; check the path.") from error
