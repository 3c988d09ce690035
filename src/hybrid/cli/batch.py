"""`hybrid query --batch`: each line is answered before the next is read, so it can sit on a pipe."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import msgspec

from hybrid.api.index import Index
from hybrid.cli.terminal import counted, say, show_json
from hybrid.errors import NotFoundError, RequestError
from hybrid.schema.messages import Request, parse_request

MAX_LINE_BYTES = 1 << 20


def answer_batch(index: Index, file_name: str, defaults: dict[str, Any]) -> bool:
    """Answer every line, with `defaults` for the fields it leaves out. False if any line was bad."""
    parse_request({"query": ""} | defaults)  # a wrong option is a wrong call, not a fault of each line
    bad = []
    with nullcontext(sys.stdin.buffer) if file_name == "-" else Path(file_name).open("rb") as file:
        for number, line in _lines(file):
            try:
                show_json(index.answer(_request(line, defaults)))
            except (RequestError, NotFoundError) as error:
                show_json({"error": f"Line {number}: {error}"})
                bad.append(number)
    if bad:
        say(f"Error: {counted(len(bad), 'bad line')} got no answer; the first is line {bad[0]}.")
    return not bad


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, numbered. Of one past the limit, only the start is held in memory."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
        rest = line
        while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = file.readline(MAX_LINE_BYTES + 1)
        if len(line) > MAX_LINE_BYTES or line.removeprefix(codecs.BOM_UTF8).strip():
            yield number, line


def _request(line: bytes, defaults: dict[str, Any]) -> Request:
    if len(line) > MAX_LINE_BYTES:
        raise RequestError(f"Bad request: it is longer than {MAX_LINE_BYTES:,} bytes.")
    line = line.removeprefix(codecs.BOM_UTF8)
    request = parse_request(line)
    return parse_request(defaults | msgspec.json.decode(line)) if defaults else request
