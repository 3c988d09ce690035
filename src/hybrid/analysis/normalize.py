"""Removes the differences that never change a word: case, accents, width, punctuation and script."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN = re.compile(f"[{HAN}]")
# Japanese has no spaces, but a word ends where katakana does.
_KATAKANA = "\u30a1-\u30fa\u30fc"
# Indian scripts, Thai and Lao write vowels as marks, which to `re` are no part of a word.
_MARKS = "".join(char for char in map(chr, range(0x900, 0xF00)) if unicodedata.category(char)[0] == "M")
_RUN = re.compile(
    rf"[{HAN}]+|[{_KATAKANA}]{{1,64}}|[^\W_{HAN}{_KATAKANA}](?:[^\W_{HAN}{_KATAKANA}]|[{_MARKS}]){{0,63}}"
)
_ASCII_RUN = re.compile("[a-z0-9]{1,64}")
_ACRONYM = re.compile(r"\b[a-z](?:\.[a-z]\b)+")
_ACCENT = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652]")  # with Hebrew and Arabic vowels
_ELISION = re.compile(r"\b(?:[cdjlmnst]|qu|un|[dns]?[aeu]ll)['’]([^\W\d_]{3,})", re.IGNORECASE)
# Marks that would turn into letters ("Rocky™"), and invisible ones that would cut a word in two.
_NOT_TEXT = re.compile("[™℠\u00ad\u200d\u2060\ufeff]")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Folds(dict[int, str]):
    """A `str.translate` table that fills itself. Folding by character lets a part match its whole."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if _HAN.match(char):
            folded = str(_simplifier().convert(char))
        else:
            folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", char)))
        self[code] = folded
        return folded


# Letters that Unicode does not decompose, and variant characters that OpenCC leaves apart.
_SPELLED = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
_VARIANTS = {"妳": "你", "著": "着", "牠": "它", "麽": "么", "’": "'", "‘": "'", "ʼ": "'", "`": "'"}
_FOLDS = _Folds({ord(char): folded for char, folded in (_SPELLED | _VARIANTS).items()})


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", _NOT_TEXT.sub("", text)).casefold().translate(_FOLDS)


def runs(text: str) -> list[str]:
    """Folded words, and unbroken stretches of Chinese. "Ocean's" is "oceans" and "E.T." is "et"."""
    text = fold(text).replace("'", "").replace("&", " and ")
    if "." in text:
        text = _ACRONYM.sub(lambda match: match[0].replace(".", ""), text)
    return (_ASCII_RUN if text.isascii() else _RUN).findall(text)


def elided(text: str) -> list[str]:
    """The words that stand behind an elision: "adieu" in "L'Adieu", which `runs` gives as "ladieu"."""
    return runs(" ".join(_ELISION.findall(text))) if "'" in text or "’" in text else []
