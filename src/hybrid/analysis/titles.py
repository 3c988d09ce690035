"""The ways people write a title."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hybrid.analysis.chinese import pinyin
from hybrid.analysis.normalize import elided, fold, has_han, runs
from hybrid.analysis.scripts import keystrokes
from hybrid.analysis.wordlists import ARTICLES, CHINESE_DIGITS, NUMBERS

# What parts a series from its episode: a colon, a dash, "Harry Potter and the", "狄仁杰之".
_BREAK = re.compile(r"[:：]| [-–—] |\band the\b|(?<=\w\w)之(?=\w\w)")
_SEQUEL_WORDS = frozenset({"part", "chapter", "episode", "vol", "volume"})
_NUMBERING = _SEQUEL_WORDS.union(NUMBERS)


def without_article(words: Sequence[str]) -> Sequence[str]:
    return words[1:] if len(words) > 1 and words[0] in ARTICLES else words


def in_digits(words: Sequence[str]) -> str:
    """One spelling for "Rocky II", "rocky two", "Rocky: Part 2" and "rocky2"."""
    if not _NUMBERING.isdisjoint(words):
        digits = [NUMBERS.get(word, word) if at or len(word) > 1 else word for at, word in enumerate(words)]
        words = [
            word
            for word, following in zip(digits, [*digits[1:], ""], strict=True)
            if not (word in _SEQUEL_WORDS and following.isdecimal())
        ]
    joined = "".join(words)
    return joined if joined.isascii() else joined.translate(CHINESE_DIGITS)


def spellings(title: str) -> list[str]:
    """The title run together, as written first, then the looser ways that still name it."""
    words = runs(title)
    if not words:  # a title of symbols alone, such as "$" or "+"
        return ["".join(fold(title).split())]
    short = without_article(words)
    found = ["".join(words), "".join(short), in_digits(words), in_digits(short)]
    if "and" in words:
        found.append("".join(word for word in words if word != "and"))
    if (bare := elided(title)) and words[0] == "l" + bare[0]:
        found.append("".join(words)[1:])
    if has_han(title):
        found.append("".join(runs(" ".join(pinyin(title)))))
        found += ["".join(half) for half in in_each_language(words) if " " in title]
    found.append(keystrokes(found[0]))
    return list(dict.fromkeys(filter(None, found)))


def in_each_language(words: Sequence[str]) -> list[Sequence[str]]:
    """The two halves of "绿皮书 Green Book", or nothing. A number belongs to the half that it follows."""
    turns = [at for at, word in enumerate(words) if not word.isdecimal()]
    turns = [after for before, after in pairwise(turns) if has_han(words[before]) != has_han(words[after])]
    halves = [words[: turns[0]], words[turns[0] :]] if len(turns) == 1 else []
    return halves if all(len("".join(half).encode()) > 3 for half in halves) else []


def parts(title: str) -> list[str]:
    """The series and the episode: "Toy Story 2" has "Toy Story", and "Alien: Covenant" has both words."""
    pieces = [piece.strip() for piece in _BREAK.split(title)]
    words = runs(pieces[0])
    if sequel_number(words[-2:]):
        pieces.append(" ".join(word for word in words[:-1] if word not in _SEQUEL_WORDS))
    return [piece for piece in pieces if piece and piece != title]


def initials(title: str) -> list[str]:
    words = runs(" ".join(pinyin(title)) if has_han(title) else title)
    forms = {"".join(word[0] for word in form) for form in (words, without_article(words))}
    return sorted(form for form in forms if 3 <= len(form) <= 8)


def sequel_number(words: Sequence[str]) -> int:
    """The first small number after the first word, or 0."""
    for word in words[1:]:
        number = NUMBERS.get(word, word)
        if word != "i" and number.isdecimal() and len(number) <= 2 and 0 < int(number) <= 12:
            return int(number)
    return 0
