"""What do the words ask for, besides themselves? Genres, years, a whole title, films like another."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hybrid.text import titles
from hybrid.text.analyzer import genre_term, whole
from hybrid.text.normalize import fold
from hybrid.text.wordlists import ARTICLES, CHATTER, CHINESE_CHATTER, DECADES, LANGUAGES, MOODS, STOP

ALL_CHATTER = CHATTER | CHINESE_CHATTER
FILLER = STOP | ALL_CHATTER | {"年"}
_ASKING = frozenset({"want", "wanna", "find", "show", "see"}) | LANGUAGES  # filler beside chatter
_YEAR = re.compile(r"(18[89]|19\d|20\d)\d")
_DECADE = re.compile(r"(19|20)?(\d0)(?:s|年代)")
_CHINESE_DECADE = re.compile("([二三四五六七八九])[十零〇]年代")
_LIKE = re.compile(
    r"(?:\b(?:movies?|films?|something|anything|more|others?) like|\bsimilar to) (.+)"
    r"|(?:类似于?|相似于)(.+)|(?:像|和|跟|与)(.+?)(?:一样|类似|相似|差不多|这样|那样)"
)


class Typed(NamedTuple):
    """A way to read the whole query as one title."""

    terms: tuple[str, ...]  # the title as typed, then in looser spellings
    year: int = 0


def year_of(word: str) -> int:
    return int(word) if len(word) == 4 and _YEAR.fullmatch(word) else 0


@lru_cache(maxsize=1 << 14)
def fact_term(text: str) -> str:
    """The year, decade or genre that a word or two would name, if the catalogue has it."""
    if year := year_of(text):
        return f"year:{year}"
    if text[0].isdecimal() and (match := _DECADE.fullmatch(text)):
        century = match[1] or ("19" if match[2] >= "30" else "20")
        return f"decade:{century}{match[2]}"
    if text[-1] == "代" and (match := _CHINESE_DECADE.fullmatch(text)):
        return f"decade:19{'零一二三四五六七八九'.index(match[1])}0"
    if text in DECADES:
        return f"decade:{DECADES[text]}"
    return genre_term(MOODS.get(text, text))


def without_chatter(words: list[str]) -> list[str]:
    """Chatter stands at the ends of a query; in the middle the same word is part of a title."""
    kept = [at for at, word in enumerate(words) if word not in ALL_CHATTER]
    return words[kept[0] : kept[-1] + 1] if kept else words


def title_spans(words: list[str]) -> Iterator[tuple[list[str], int]]:
    """The stretches, longest first, that leave over only chatter and a year; and that year."""
    spare = [word in FILLER or word in _ASKING or bool(year_of(word)) for word in words]
    if not spare[0] and not spare[-1]:
        yield words, 0
        return
    first = spare.index(False) if False in spare else len(words)
    last = len(words) - spare[::-1].index(False) if False in spare else 0
    spans = [(a, b) for a in range(first + 1) for b in range(max(last, a + 1), len(words) + 1)]
    for start, stop in sorted(spans, key=lambda span: span[0] - span[1])[:24]:
        rest = words[:start] + words[stop:]
        year = max(map(year_of, rest), default=0)
        loose = [word for word in rest if not year_of(word) and word != "年"]
        if not loose or not ALL_CHATTER.isdisjoint(loose) or (loose == words[:1] and loose[0] in ARTICLES):
            yield words[start:stop], year


def typed_titles(words: list[str]) -> list[Typed]:
    return [
        Typed(tuple(dict.fromkeys([whole(span), whole([titles.in_digits(span)])])), year)
        for span, year in title_spans(words)
        if len(span) == len(words) or not ALL_CHATTER.issuperset(span)
    ]


def liked_title(text: str) -> str | None:
    """ "Heat", from "movies like Heat"."""
    match = _LIKE.search(fold(text))
    return match[match.lastindex] if match and match.lastindex else None
