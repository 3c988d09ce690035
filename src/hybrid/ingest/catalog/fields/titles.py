"""MovieLens packs a title, its other names and its year into one cell: "Matrix, The (1999)"."""

import re
from typing import NamedTuple

_ARTICLES = (
    "The|the|A|An|Le|La|Les|L'|L’|Un|Une|Der|Das|Ein|Eine|Il|Gli|Una|Uno|El|Los|Las|Os|Um|Uma|Het|Een|Ett"
)
# These also end English titles: "Die, Mommie, Die".
_DOUBTFUL_ARTICLES = ("Die", "I", "Lo", "O", "As", "De", "Den", "Det", "En")
# An article that was moved to the end of the title, or of its part before a subtitle.
_MOVED_ARTICLE = re.compile(
    rf"(.+?),(?: |(?=The))({_ARTICLES}|{'|'.join(_DOUBTFUL_ARTICLES)})(:.*| - .*| \(.*)?"
)
_YEAR = re.compile(r" ?\(((?:18|19|20)\d\d)(?: ?[-–] ?(?:\d{4})? ?)?\)+$")
_BRACKETED = re.compile(r"(.+) \(((?:[^()]|\([^()]*\))+)\)")
_ALSO_KNOWN = re.compile(r"^(?:a\.k\.a\.?|aka):? ", re.IGNORECASE)
# Brackets that carry the title on: "I Do (but I Don't)", "Ah Boys to Men (Part 2)".
_CONTINUATION = re.compile(r"(?:and|but|[Oo]r|with|for|from|of|in|to|Parts?|Vol|Volume)\b|&")


class Title(NamedTuple):
    title: str
    aliases: tuple[str, ...] = ()
    year: int | None = None


def read_title(cell: str, year: int | None = None, *, movielens: bool = False) -> Title:
    """`year` is what the row's own column says.

    Outside MovieLens, only a title that ends with the film's year in brackets is unpacked.
    """
    if not cell.endswith(")") and "," not in cell:
        return Title(cell, (), year)
    dated = _YEAR.search(cell, 1)
    if dated and (year is None or abs(int(dated[1]) - year) <= 1):
        return _unpack(cell[: dated.start()], year or int(dated[1]))
    if movielens:
        return _unpack(cell, year)
    return Title(_restore_article(cell) if cell.endswith((", The", ", A", ", An")) else cell, (), year)


def _unpack(cell: str, year: int | None) -> Title:
    aliases: list[str] = []
    while (bracketed := _BRACKETED.fullmatch(cell)) and not _ends_the_title(*bracketed.groups()):
        cell, alias = bracketed[1], bracketed[2].strip()
        if dated := _YEAR.fullmatch(f"({alias})"):
            year = year or int(dated[1])
        elif alias != "V":  # MovieLens 100K's mark for a video release
            aliases.insert(0, _restore_article(_ALSO_KNOWN.sub("", alias), foreign=True))
    if bracketed:  # people type such a title without its brackets
        aliases.append(_restore_article(bracketed[1]))
    return Title(_restore_article(cell), tuple(aliases), year)


def _ends_the_title(before: str, inside: str) -> bool:
    return bool(_CONTINUATION.match(inside)) or before.lower().endswith(" or")


def _restore_article(title: str, *, foreign: bool = False) -> str:
    if (moved := _MOVED_ARTICLE.fullmatch(title)) is None:
        return title
    name, article, rest = moved.groups("")
    if article in _DOUBTFUL_ARTICLES and "," in name and not foreign:
        return title
    return article.capitalize() + ("" if article[-1] in "'’" else " ") + name + rest
