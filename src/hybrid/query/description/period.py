"""When does the asker think that the film was made? A date in its story is no evidence of that."""

import re
from typing import Literal

from hybrid.analysis.wordlists import CHINESE_DIGITS, DECADES
from hybrid.query.parsed import Period

type Role = Literal["made", "seen", "before", "after"]

_FIRST_FILMS = 1900
_DATE = re.compile(
    r"(?:\b(?P<part>early|mid|late)(?:[- /]+(?:to[- ]|or )?(?P<other>mid|late))?[- ]*)?"
    r"(?<![a-z\d$.])(?:"
    rf"(?P<decade>(?:19|20|')?\d0)(?:'?s\b|(?= ?(?:[-/]|or|to) ?\d0'?s\b))|(?P<spelled>{'|'.join(DECADES)})\b"
    r"|(?P<chinese>(?:19|20)?\d0|[二三四五六七八九][十零〇])年代(?P<tail>[初中末])?"
    r"|(?P<year>(?:19|20)\d\d)(?:ish\b|年|(?![a-z\d])))",
    re.IGNORECASE,
)
_MAY_BE_DATED = re.compile(r"\d\d|ties|年")  # many times quicker
_PARTS = {"early": (0, 4), "mid": (3, 7), "late": (6, 9), "初": (0, 4), "中": (3, 7), "末": (6, 9)}
_AGE = re.compile(r"\b(?:his|her|their|my|aged?)\b[^,.]{0,14}$")
# Of these, the nearest before a date says what it is the date of.
_CUE = re.compile(
    r"\b(?:(?P<story>set|setting|takes? place|took place|taking place|based|during|travels?|back to|born)"
    r"|(?P<seen>saw|seen|seeing|watch\w*|rented|aired|caught|kid|child|tv)"
    r"|(?P<made>made|released?|came out|come out|filmed|produced|from|movie|film))\b"
    r"|(?P<story_zh>发生|背景|设定|讲)|(?P<seen_zh>看|小时候)|(?P<made_zh>上映|拍|电影|片)"
)
_BEFORE = re.compile(r"\b(?:before|pre|prior to|older than|no later than|not after|until)[- ](?:the )?$")
_AFTER = re.compile(r"\b(?:after|post|since|newer than)[- ](?:the )?$")
_OR_BEFORE = re.compile(r" ?(?:or|and) (?:earlier|older|before)|[以之]?前(?!后)")
_OR_AFTER = re.compile(r" ?(?:or|and) (?:later|newer|after)| onwards?|[以之]后")
_OF_A_FILM = re.compile(
    r"(?:左右|前后|[以之][前后])?(?:的?时候)?(?:(?P<seen>.{0,5}看)|的?.{0,4}(?:电影|片|上映|拍))"
)
_IN = re.compile(r"\b(?:in|of|it's|year)(?: the)? $")
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "few": 2, "couple": 2, "five": 5, "ten": 10, "twenty": 20}
_YEARS_AGO = re.compile(
    rf"\b(\d\d?|{'|'.join(_COUNTS)})(?:\+|ish| or so| of)? (year|decade)s? (?:ago|back)"
    r"|(\d\d?|[二三]?十)[多几]?年前"
)
_AGE_THEN = re.compile(r"\bi was (?:\w+ ){0,2}?(\d\d?)\b|(\d\d?)岁[的那时]")
_AGE_NOW = re.compile(r"\bi(?:'?m| am) (?:now |currently )?(\d\d)\b(?!%)|(?:现在|今年)我?(\d\d)岁")
_BORN = re.compile(r"\b(?:i was |\()born in (\d{4})|我是?(\d{4})年出?生")
_AS_A_CHILD = re.compile(r"\b(?:as|i was) (?:a )?(?:little )?(?:kid|child|little)\b|小时候")
_CHILD = 10  # years old


def split_dates(sentence: str, this_year: int) -> tuple[str, list[tuple[Role, int, int]]]:
    """The sentence without the dates that are the film's own, and those dates."""
    dates: list[tuple[Role, int, int]] = []
    previous: tuple[int, Role | None] = -99, None

    def take(match: re.Match[str]) -> str:
        nonlocal previous
        first, last = _years(match)
        goes_on = re.fullmatch(
            r"[\s,/?~–-]*(?:to|or|and|maybe|到|至|或)?\s*", sentence[previous[0] : match.start()]
        )
        role = previous[1] if previous[0] >= 0 and goes_on else _role(sentence, match)
        previous = match.end(), role
        if role is None or not _FIRST_FILMS <= first <= this_year:
            return match[0]
        dates.append((role, first, last))
        return " "

    return _DATE.sub(take, sentence) if _MAY_BE_DATED.search(sentence) else sentence, dates


def period_of(text: str, dates: list[tuple[Role, int, int]], this_year: int) -> Period | None:
    """Several guesses make one period that holds them all. When it was made outweighs when it was seen."""

    def span(role: Role) -> tuple[int, int] | None:
        found = [(first, last) for kind, first, last in dates if kind == role]
        return (min(first for first, _ in found), max(last for _, last in found)) if found else None

    made, seen, before, after = span("made"), span("seen"), span("before"), span("after")
    if made:
        return Period(made[0], max(made[1], before[1]) if before else made[1])
    if after:
        return Period(after[0], max(after[1], (before or seen or (0, this_year))[1]))
    if seen:
        return Period(*seen, seen=True)
    if last := before[1] if before else _year_seen(text.lower(), this_year):
        return Period(last, last, seen=True)
    return None


def _years(match: re.Match[str]) -> tuple[int, int]:
    if match["year"]:
        return int(match["year"]), int(match["year"])
    if match["spelled"]:
        start = DECADES[match["spelled"].lower()]
    else:
        start = int(
            (match["decade"] or match["chinese"]).lstrip("'").replace("十", "0").translate(CHINESE_DIGITS)
        )
        start += 0 if start > 100 else 1900 if start >= 30 else 2000
    parts = [_PARTS[part.lower()] for part in match.group("part", "other", "tail") if part] or [(0, 9)]
    return start + parts[0][0], start + parts[-1][1]


def _role(sentence: str, match: re.Match[str]) -> Role | None:
    """None for a date in the story, and for somebody's age."""
    left, right = (
        sentence[max(match.start() - 80, 0) : match.start()].lower(),
        sentence[match.end() :].lower(),
    )
    if _AGE.search(left) and len(match["decade"] or "") == 2:
        return None
    cue = [None, *(found.lastgroup for found in _CUE.finditer(left))][-1]
    if "年" in match[0]:
        if following := _OF_A_FILM.match(right):
            cue = "seen" if following["seen"] else "made"
        elif cue != "seen_zh":
            return None
    if cue and cue.startswith("story"):
        return None
    if _BEFORE.search(left) or _OR_BEFORE.match(right):
        return "before"
    if _AFTER.search(left) or _OR_AFTER.match(right):
        return "after"
    if cue:
        return "seen" if cue.startswith("seen") else "made"
    # "In 1950s Rome, a princess ..." is a story. "1950s, a princess in Rome" is a guess at the film's age.
    is_guess = not left.strip("[( ") or re.search(r"\b(?:i|maybe|probably|movie|film)\b", left + right[:40])
    return "made" if is_guess and not _IN.search(left) else None


def _year_seen(text: str, this_year: int) -> int:
    """From "ten years ago", or from the asker's age then and now. 0 if the text does not tell."""
    then, now, born = (_number(pattern.search(text)) for pattern in (_AGE_THEN, _AGE_NOW, _BORN))
    then = then or (_CHILD if _AS_A_CHILD.search(text) else 0)
    if then and (born or now > then):
        return (born or this_year - now) + then
    for match in _YEARS_AGO.finditer(text):
        if re.search(
            r"\b(?:i|saw|seen|watched|came out)\b|看", text[max(match.start() - 60, 0) : match.end() + 12]
        ):
            count = match[1] or match[3].replace("十", "0" if len(match[3]) > 1 else "10").translate(
                CHINESE_DIGITS
            )
            return this_year - (_COUNTS.get(count) or int(count)) * (10 if match[2] == "decade" else 1)
    return 0


def _number(match: re.Match[str] | None) -> int:
    return int(match[1] or match[2]) if match else 0
