"""Cuts a text into what wordings are made of: words, numbers, signs and single Chinese characters."""

import re
from functools import cache

from hybrid.analysis.normalize import HAN, fold

# A hyphen counts only in a range ("1995-2000", "80s-90s") and as a minus ("comedy -romance").
_REST = r"\d{1,9}(?:\.\d{1,9})?|[<>]=?|[+/&]|(?:(?<=[\ds年岁])|(?<=[\ds年岁] ))-(?= ?\d)|(?<!\S)-(?=[a-z])"
_ASCII_TOKEN = re.compile(rf"[a-z]+(?:'[a-z]+)*|{_REST}")
_DASHES = str.maketrans("–—−~〜", "-----")


@cache
def _any_token() -> re.Pattern[str]:
    letters = rf"[^\W\d_{HAN}]+"
    return re.compile(rf"[{HAN}]|{letters}(?:'{letters})*|{_REST}")


def _prepared(text: str) -> tuple[re.Pattern[str], str]:
    """The folded text keeps each character's place."""
    if text.isascii():
        return _ASCII_TOKEN, text.lower()
    folded = fold(text)
    if len(folded) != len(text):
        folded = "".join(each if len(each := fold(char)) == 1 else char for char in text)
    return _any_token(), folded.translate(_DASHES)


def tokenize(text: str) -> list[str]:
    pattern, folded = _prepared(text)
    tokens = pattern.findall(folded)
    if "'" in folded or "&" in folded:
        return [token.replace("'", "").replace("&", "and") for token in tokens]
    return tokens


def places(text: str) -> list[tuple[int, int]]:
    """Where each token starts and stops."""
    pattern, folded = _prepared(text)
    return [match.span() for match in pattern.finditer(folded)]
