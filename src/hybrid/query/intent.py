"""What do the words ask for, besides themselves? Genres, years and a whole title."""

import re
from collections.abc import Sequence

from msgspec import Struct

from hybrid.analysis import titles
from hybrid.analysis.analyzer import genre_term, whole
from hybrid.analysis.genres import SPELLINGS
from hybrid.analysis.scripts import keystrokes
from hybrid.analysis.wordlists import ARTICLES, CHATTER, CHINESE_CHATTER, DECADES, LANGUAGES, MOODS, STOP

ALL_CHATTER = CHATTER | CHINESE_CHATTER
FILLER = STOP | ALL_CHATTER | {"年"}
_ASKING = frozenset({"want", "wanna", "find", "show", "see"}) | LANGUAGES  # filler beside chatter
_YEARS = {str(year): year for year in range(1880, 2100)}
_SPARE = FILLER.union(_ASKING, _YEARS)  # may stand beside a title
_FAMILIAR_FACTS = frozenset([*SPELLINGS, *MOODS, *DECADES])
_MOST_SPANS = 24
_DECADE = re.compile(r"(19|20)?(\d0)(?:s|年代)")
_CHINESE_DECADE = re.compile("([二三四五六七八九])[十零〇]年代")


class TypedTitle(Struct, frozen=True, gc=False):
    """A way to read the whole query as one title."""

    terms: tuple[str, ...]  # the title as typed, then in digits if that differs
    year: int = 0
    is_hint: bool = False  # only begun, and of several films the ranker knows best which is meant


def year_of(word: str) -> int:
    return _YEARS.get(word, 0)


def fact_term(text: str) -> str:
    """The year, decade or genre that a word or two would name, if the catalogue has it."""
    if text in _YEARS:
        return f"year:{text}"
    if text[0].isdecimal() and (match := _DECADE.fullmatch(text)):
        century = match[1] or ("19" if match[2] >= "30" else "20")
        return f"decade:{century}{match[2]}"
    if text[-1] == "代" and (match := _CHINESE_DECADE.fullmatch(text)):
        return f"decade:19{'零一二三四五六七八九'.index(match[1])}0"
    if text in DECADES:
        return f"decade:{DECADES[text]}"
    return genre_term(MOODS.get(text, text))


def fact_terms(texts: list[str], genres: frozenset[str] | None) -> dict[str, str]:
    """The same for several, less the plain words that cannot name any. `genres` are the catalogue's own."""
    return {
        text: fact_term(text)
        for text in texts
        if genres is None
        or text in genres
        or text in _FAMILIAR_FACTS
        or not (text.isalpha() and text.isascii())
    }


def without_chatter(words: Sequence[str]) -> Sequence[str]:
    """Chatter stands at the ends of a query; in the middle the same word is part of a title."""
    if ALL_CHATTER.isdisjoint(words):
        return words
    kept = [at for at, word in enumerate(words) if word not in ALL_CHATTER]
    return words[kept[0] : kept[-1] + 1] if kept else words


def title_spans(words: list[str]) -> list[tuple[list[str], int]]:
    """The stretches, longest first, that leave over only chatter and a year; and that year."""
    found = [(words, 0)]
    if words[0] not in _SPARE and words[-1] not in _SPARE:
        return found
    needed = [at for at, word in enumerate(words) if word not in _SPARE]
    first, last = (needed[0], needed[-1] + 1) if needed else (len(words), 0)
    spans = [(a - b, a, b) for a in range(first + 1) for b in range(max(last, a + 1), len(words) + 1)]
    for _, start, stop in sorted(spans)[1:_MOST_SPANS]:
        rest = words[:start] + words[stop:]
        loose = [word for word in rest if word not in _YEARS and word != "年"]
        if not loose or not ALL_CHATTER.isdisjoint(loose) or (loose == words[:1] and loose[0] in ARTICLES):
            found.append((words[start:stop], max(map(year_of, rest))))
    return found


def typed_titles(words: list[str]) -> list[TypedTitle]:
    found = []
    for span, year in title_spans(words):
        if span is words or not ALL_CHATTER.issuperset(span):
            written, loose = whole(span), whole([titles.in_digits(span)])
            terms = (written,) if loose == written else (written, loose)
            found.append(TypedTitle(terms, year))
            if not written.isascii():
                found.append(TypedTitle((keystrokes(written),), year))
                found += [TypedTitle((whole(half),), year) for half in titles.in_each_language(span)]
    return found if len(found) < 2 else list(dict.fromkeys(found))
