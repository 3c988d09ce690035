"""What the slots of a wording stand for. Each function is a rule of the wordings' files.

It takes the rule's arguments and then the values of the wording's own slots. None rejects the match.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

_YEARS = range(1888, 2040)  # later ones are in titles and plots: "Blade Runner 2049"
_LONGEST_FILM = 600  # minutes
_PARTS = {"early": (0, 4), "middle": (3, 7), "late": (5, 9), "early-middle": (0, 6), "middle-late": (4, 9)}


class Span(NamedTuple):
    """Years or minutes, both ends included."""

    low: float
    high: float
    from_now: bool = False  # the years count from the present one, which is 0


def year_number(number: float) -> float | None:
    return number if number in _YEARS else None


def two_digit_year(number: float) -> Span | None:
    """98年. Smaller numbers are more often a count of years."""
    return Span(1900 + number, 1900 + number) if 60 <= number < 100 else None


def decade_number(number: float) -> Span | None:
    if number < 100:
        number += 1900 if number >= 30 else 2000
    is_decade = number % 10 == 0 and number in _YEARS and number != 1900  # the 1900s are a century too
    return Span(number, number + 9) if is_decade else None


def two_decades(first: float, second: float) -> Span | None:
    """八九十年代."""
    return Span(1890 + second, 1909 + second) if second == 10 * first + 10 else None


def part(name: str, decade: Span) -> Span:
    low, high = _PARTS[name]
    return Span(decade.low + low, decade.low + high)


def century(number: float) -> Span | None:
    return Span(100 * number - 100, 100 * number - 1) if number in (20, 21) else None


def year_range(first: Span, last: Span) -> Span | None:
    if first.from_now or last.from_now:
        return None
    return Span(min(first.low, last.low), max(first.high, last.high))


def short_range(year: float, ending: float) -> Span | None:
    """1995-99."""
    last = year - year % 100 + ending
    return Span(year, last) if ending < 100 and last > year else None


def minutes(count: float) -> Span | None:
    return Span(count, count) if 0 < count <= _LONGEST_FILM else None


def hours(count: float, extra: float = 0) -> Span | None:
    return minutes(60 * count + extra) if extra < 60 else None


def length_range(first: Span | float, last: Span) -> Span | None:
    """In "1 to 2 hours" and "90 to 120 minutes", the first number has no unit of its own."""
    low = first.low if isinstance(first, Span) else first * 60 if first < 5 else first
    return Span(low, last.high) if low < last.high else None


VALUES: dict[str, Callable[..., Any]] = {
    rule.__name__: rule
    for rule in (
        *(year_number, two_digit_year, decade_number, two_decades, part, century, year_range, short_range),
        *(minutes, hours, length_range),
    )
} | {
    "same": lambda value: value,
    "first": lambda *values: values[0],
    "last": lambda *values: values[-1],
    "least": min,
    "year": lambda year: Span(year, year),
    "years": Span,
    "ago": lambda years: Span(-years, -years, from_now=True),
    "past": lambda years: Span(-years, 0, from_now=True),
    "decade_digit": lambda digit: decade_number(10 * digit),  # 九几年
    "many_minutes": lambda count: minutes(count) if count > 10 else None,  # 八分 is a rating
    "hours_and_half": lambda count: hours(count, 30),
    "score": lambda score, out_of=None: score if out_of is None else 10 * score / out_of if out_of else None,
}
