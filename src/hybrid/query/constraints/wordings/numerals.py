"""Numbers, in digits and in words."""

from collections.abc import Iterator, Sequence

from hybrid.analysis.wordlists import NUMBERS

_TENS = dict(
    zip(
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"],
        range(20, 100, 10),
        strict=True,
    )
)
_ENGLISH = {word: int(number) for word, number in NUMBERS.items() if len(word) > 1} | _TENS
_DIGITS = {char: number for number, char in enumerate("零一二三四五六七八九")} | {"两": 2, "〇": 0, "俩": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}
NUMBER_WORDS = frozenset([*_ENGLISH, *_DIGITS, "十"])


def numbers(tokens: Sequence[str], at: int) -> Iterator[tuple[int, float]]:
    """Each number that starts here, after where it stops."""
    token = tokens[at]
    if token[0].isdecimal():
        yield at + 1, float(token)
    elif token in _ENGLISH:
        yield at + 1, _ENGLISH[token]
        following = tokens[at + 1] if at + 1 < len(tokens) else ""
        if token in _TENS and _ENGLISH.get(following, 10) < 10:
            yield at + 2, _TENS[token] + _ENGLISH[following]
    else:
        yield from _chinese(tokens, at)


def digits(tokens: Sequence[str], at: int) -> Iterator[tuple[int, float]]:
    """One Chinese digit, as in 八九十年代 and 五六岁."""
    if tokens[at] in _DIGITS:
        yield at + 1, _DIGITS[tokens[at]]


def _chinese(tokens: Sequence[str], start: int) -> Iterator[tuple[int, float]]:
    """Both 一百二十 and 一九九四."""
    total = pending = 0
    for stop, char in enumerate(tokens[start : start + 6], start + 1):
        if char in _DIGITS:
            pending = pending * 10 + _DIGITS[char]
        elif char in _UNITS and pending < 10:
            total, pending = total + (pending or 1) * _UNITS[char], 0
        else:
            return
        yield stop, total + pending
