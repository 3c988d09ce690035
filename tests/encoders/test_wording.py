"""What is read out of a description's wording."""

import random

import pytest

from hybrid.query.description.padding import sentences, without_padding
from hybrid.query.description.period import period_of, split_dates
from hybrid.query.parsed import Period


def period(text):
    return period_of(text, [date for each in sentences(text) for date in split_dates(each, 2026)[1]], 2026)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1990s sports movie about a coach", Period(1990, 1999)),
        ("late 90's or early 2000s, a spider eats its young", Period(1996, 2004)),
        ("a film from the eighties", Period(1980, 1989)),
        ("80/90s thriller", Period(1980, 1999)),
        ("It came out after 2015", Period(2015, 2026)),
        ("saw it around 2005", Period(2005, 2005, seen=True)),
        ("I watched it as a kid in the 90s", Period(1990, 1999, seen=True)),
        ("The movie is definitely pre-2010", Period(2010, 2010, seen=True)),
        ("I saw it about ten years ago", Period(2016, 2016, seen=True)),
        ("I was about 8 and I'm 30 now", Period(2004, 2004, seen=True)),
        ("I was born in 1995 and saw it as a kid", Period(2005, 2005, seen=True)),
        ("A movie from 2012 that is set in the 1950s", Period(2012, 2012)),
        ("九十年代的电影，一个男人被困在同一天", Period(1990, 1999)),
        ("大概2005年左右看的", Period(2005, 2005, seen=True)),
        ("十年前看过", Period(2016, 2016, seen=True)),
        ("In 1950s Rome, a princess runs away", None),
        ("a man in his 30s travels back to 1955", None),
        ("a movie about the year 2049", None),
        ("Twenty years ago a girl vanished", None),
        ("1922年的春天，作家来到纽约", None),
    ],
)
def test_only_the_films_own_date_makes_a_period(text, expected):
    assert period(text) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I think it was a movie about a dog who talks", "a dog who talks"),
        ("I saw this as a kid, maybe", ""),
        ("It has been driving me crazy for years, thanks in advance!", ""),
        ("A kid finds a map", "A kid finds a map"),
        ("我记得小时候看过一部电影讲的是一只会说话的狗", "一只会说话的狗"),
    ],
)
def test_padding_is_dropped_and_the_story_kept(sentence, expected):
    assert without_padding(sentence) == expected


def test_any_jumble_gives_an_ordered_period_or_none():
    pieces = (
        "I saw in the late early mid 90s '00s 1999 2003 - / or before after 十 年前 年代 八十 看 8 岁时 ago"
    )
    rng, pieces = random.Random(0), pieces.split()
    for _ in range(2000):
        found = period(rng.choice(["", " "]).join(rng.choices(pieces, k=8)))
        assert found is None or 1900 <= found.first <= found.last
