"""People and their parts, and the line of credits that a scraper leaves in one cell."""

import re
from collections.abc import Iterator
from typing import Any

from hybrid.analysis.genres import is_genre
from hybrid.ingest import cells, scraped
from hybrid.ingest.catalog.names import MOVIES
from hybrid.ingest.headers import squeeze

type Credits = dict[str, tuple[str, ...]]  # field -> names

# A role, a job or IMDb's number for a namesake; but not a stage name, as in "Lee Ji-eun (IU)".
_REMARK = re.compile(
    r"(?<=\S)\s*[(（]((?:[a-z\u2e80-\u9fff]|[IVX]+(?=\))|Novel|Screen|Story|Book|Play|Character"
    r"|Writ|Dir|Voice|Uncredited|Based|Adapt|Dialogue|Creat|Co-|Original|Narrat|Cameo)[^()（）]*)[)）]"
)
_DIRECTS = re.compile(r"dir\.?|director|[导導]演", re.IGNORECASE)
_MARK = "\u2063"  # stands for "(dir.)" while the list is split
_JOB_KEYS = ("job", "Type", "type", "category", "enProfession", "profession", "role")
_PART_KEYS = ("character", "Role", "role", "characterName")
_JOBS = {
    **dict.fromkeys(("director",), "directors"),
    **dict.fromkeys(("writer", "screenplay", "story", "screenwriter"), "writers"),
    **dict.fromkeys(("actor", "actress", "gueststar"), "actors"),
}
# Douban's lists end with the year, the countries and the genres, under no label.
_DOUBAN_TAIL = re.compile(
    r"(?<!\d)((?:18|19|20)\d\d)(?:\([^)]*\))?(?:[\s/]+\d{4}\([^)]*\))*[\s/]+([^\d:：]+)$"
)
_CUT_SHORT = re.compile(
    r"(?:^|(?<=/)|(?<=[^\x00-\u2e7f]) )[^/\u2e80-\u9fff]*(?:\.\.\.|…)\s*$|\s*主?(?:\.\.\.|…)\s*$"
)
_BOTH_SCRIPTS = re.compile(r"(?<=[\u2e80-\u9fff]) +[A-Za-zÀ-ž][^/]*")


def people(cell: Any, field: str) -> Credits:
    """A remark after a name is no part of it: "(novel)", "(voice)". But "(dir.)" marks a director."""
    if isinstance(cell := cells.structure(cell), str):
        cell = _without_remarks(cell)
    members = cells.items(cell)
    names = cells.names(members)
    if "(" in (joined := "".join(names)) or "（" in joined:
        names = tuple(dict.fromkeys(map(_without_remarks, names)))
    found = {field: names}
    if _MARK in (joined := "".join(names)):
        directors = tuple(name.replace(_MARK, "").strip() for name in names if _MARK in name)
        found[field] = tuple(name for name in names if _MARK not in name)
        found["directors"] = directors + found.get("directors", ())
    if field == "actors" and members and isinstance(members[0], dict):
        found["characters"] = cells.names([_first(member, _PART_KEYS) for member in members])
    return found


def is_crew(cell: Any) -> bool:
    return all(isinstance(member, dict) for member in cells.items(cell)) and any(crew(cell).values())


def crew(cell: Any) -> Credits:
    """TMDB and Jellyfin list everyone with their job. Plex's `Role` and schema.org's `creator` imply it."""
    members: dict[str, list[Any]] = {}
    for member in cells.items(cell):
        if not isinstance(member, dict):
            raise ValueError("no jobs")
        implied = "writers" if member.get("@type") == "Person" else "actors" if "tag" in member else None
        if field := implied or _JOBS.get(squeeze(str(_first(member, _JOB_KEYS)))):
            members.setdefault(field, []).append(member)
    return {name: names for field, some in members.items() for name, names in people(some, field).items()}


def is_info(cell: Any) -> bool:
    return isinstance(cell, str) and bool(scraped.LABEL.match(cell.lstrip())) and len(list(info(cell))) > 1


def info(cell: str) -> Iterator[tuple[str, str]]:
    """The fields and their cells in "导演: 林远舟 主演: 周明岚 ... 1993 / 中国大陆 / 剧情 爱情"."""
    cell = cell[:5000]
    if tail := _DOUBAN_TAIL.search(cell):
        words = re.split(r"[\s/]+", tail[2].strip())
        if genres := next((at for at, word in enumerate(words) if is_genre(word)), 0):
            cell = cell[: tail.start()]
            yield from [
                ("year", tail[1]),
                ("countries", "/".join(words[:genres])),
                ("genres", "|".join(words[genres:])),
            ]
    parts = scraped.LABEL.split(cell)
    for label, value in zip(parts[1::2], parts[2::2], strict=True):
        if field := next((name for name in MOVIES.names if MOVIES.place(name, label) is not None), None):
            if field in ("directors", "actors", "writers"):
                value = _BOTH_SCRIPTS.sub("", _CUT_SHORT.sub("", value))
            yield field, " ".join(value.split()).strip(" |/;,")


def _without_remarks(names: str) -> str:
    return _REMARK.sub(lambda remark: _MARK * bool(_DIRECTS.fullmatch(remark[1])), names)


def _first(member: Any, keys: tuple[str, ...]) -> Any:
    found = (member.get(key) for key in keys) if isinstance(member, dict) else ()
    return next((value for value in found if value and isinstance(value, str)), None)
