"""MovieLens packs a title, its other names and its year into one cell: "Matrix, The (1999)"."""

import re
from typing import NamedTuple

_ARTICLES = (
    "The|A|An|Le|La|Les|L'|L’|Un|Une|Der|Die|Das|Ein|Eine|Il|Lo|I|Gli|Una|Uno|El|Los|Las"
    "|O|Os|As|Um|Uma|De|Het|Een|Den|Det|En|Ett|Az"
)
# An article that was moved to the end of the title, or of its part before a subtitle.
_MOVED_ARTICLE = re.compile(rf"(.+?), ({_ARTICLES})(:.*| - .*| \(.*)?")
_YEAR = re.compile(r"\s*\(((?:18|19|20)\d\d)(?:\s*[-–]\s*(?:\d{4})?\s*)?\)+$")
_BRACKETED = re.compile(r"(.*\S)\s+\(((?:[^()]|\([^()]*\))+)\)")
_ALSO_KNOWN = re.compile(r"^(?:a\.k\.a\.?|aka)\s+", re.IGNORECASE)


class Title(NamedTuple):
    title: str
    aliases: tuple[str, ...]
    year: int | None


def restore_article(title: str) -> str:
    if ", " not in title or (moved := _MOVED_ARTICLE.fullmatch(title)) is None:
        return title
    name, article, rest = moved.groups("")
    return article + ("" if article[-1] in "'’" else " ") + name + rest


def unpack(cell: str) -> Title:
    year = None
    if dated := _YEAR.search(cell):
        cell, year = cell[: dated.start()] or cell, int(dated[1])
    aliases: list[str] = []
    while bracketed := _BRACKETED.fullmatch(cell):
        cell = bracketed[1]
        aliases.insert(0, restore_article(_ALSO_KNOWN.sub("", bracketed[2].strip())))
    return Title(restore_article(cell), tuple(aliases), year)
