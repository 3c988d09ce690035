"""General knowledge that any catalogue's spellings are looked up in: countries, languages and moods."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hybrid.analysis.normalize import runs


class Named(NamedTuple):
    """A country or a language, or a group of them."""

    codes: list[str]  # a group has one, made of its members' first codes: "JP+KR"
    names: list[str]
    chinese: list[str]
    adjectives: list[str]  # of a country
    countries: str = ""  # of a language


class Mood(NamedTuple):
    genres: list[str]
    other_genres: list[str]  # that speak against it
    words: list[str]


def lines(file: str) -> list[str]:
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and line[0] != "#"]


def items(cell: str) -> list[str]:
    cell = cell.strip(" ,")
    return cell.split(", ") if cell else []


def _rows(file: str) -> Iterator[list[str]]:
    return (line.split("|") for line in lines(file))


@cache
def countries() -> dict[str, Named]:
    return {
        codes.split()[0]: Named(codes.split(), items(names), items(chinese), items(adjectives))
        for codes, names, adjectives, chinese in _rows("countries.txt")
    }


@cache
def languages() -> dict[str, Named]:
    return {
        codes.split()[0]: Named(codes.split(), items(names), items(chinese), [], home.strip())
        for codes, names, chinese, home in _rows("languages.txt")
    }


@cache
def moods() -> dict[str, Mood]:
    return {
        name.strip(): Mood(genres.split(), others.split(), items(words))
        for name, genres, others, words in _rows("moods.txt")
    }


def spelled(table: dict[str, Named], group: str, values: Iterable[str]) -> list[str]:
    """Those of a catalogue's values that name a member of the group, by any code or name."""
    members = [table[code] for code in group.split("+")]
    known = {_key(name) for row in members for name in (*row.codes, *row.names, *row.chinese)}
    # "en-US" is English, and "中国香港 Hong Kong" is given in both languages.
    return [value for value in values if not known.isdisjoint(_keys(value))]


def _key(name: str) -> str:
    return " ".join(sorted(runs(name)))


@cache
def _keys(value: str) -> set[str]:
    keys = {_key(value), _key(value.partition("(")[0])}
    if not value.isascii() or value[2:3] in ("-", "_"):
        keys.update(runs(value)[:1])
    return keys
