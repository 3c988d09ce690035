"""What went wrong in one file, counted by kind, so that nothing is dropped in silence."""

import bisect
import re
import reprlib
from dataclasses import dataclass, field

from hybrid.errors import InputError
from hybrid.ingest.limits import MAX_ROW_CHARACTERS

UNKNOWN_FILM = "left out for naming an unknown film"
_LINES_SHOWN = 5


@dataclass
class _Tally:
    example: object
    count: int = 0
    lines: list[int] = field(default_factory=list)


class Notes:
    def __init__(self, name: str) -> None:
        self.name = name
        self.subject = name  # in a sentence about the whole
        self.unit = "line"  # what the numbers count: a sheet has rows, and a JSON array has items
        self.remarks: list[str] = []  # about the file as a whole
        self.strict = False  # whether a bad row is an error
        self.has_header = True  # False if nothing shows that the first row is not one of the others
        self._tallies: dict[str, _Tally] = {}

    def add(self, problem: str, line: int, example: object = None) -> None:
        if self.strict:
            cause = re.sub(
                "^left out for", "refused for", re.sub(r"^kept (?:without [^,]*, \w+|though) ", "", problem)
            )
            shown = "" if example is None else f" ({reprlib.repr(example)})"
            raise self.error(f"{cause}{shown}; nothing was changed.", line)
        tally = self._tallies.get(problem) or self._tallies.setdefault(problem, _Tally(example))
        tally.count += 1
        bisect.insort(tally.lines, line)
        del tally.lines[_LINES_SHOWN:]

    def add_all(self, problem: str, lines: list[int], count: int) -> None:
        """For `count` rows at once, of which `lines` are the first."""
        if count:
            self._tallies[problem] = _Tally(None, count, lines[:_LINES_SHOWN])

    def problems(self) -> list[str]:
        return [self._sentence(problem, tally) for problem, tally in self._tallies.items()]

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.where(line)}: {cause}" if line else f"{self.subject} {cause}")

    def too_long(self, line: int) -> InputError:
        return self.error(f"a row has at most {MAX_ROW_CHARACTERS:,} characters: shorten it.", line)

    def _sentence(self, problem: str, tally: _Tally) -> str:
        plural = "s" * (tally.count > 1)
        lines = ", ".join(map(str, tally.lines)) + ", ..." * (tally.count > len(tally.lines))
        example = "" if tally.example is None else f", such as {reprlib.repr(tally.example)}"
        return f"{tally.count:,} row{plural} {problem} ({self.unit}{plural} {lines}){example}"
