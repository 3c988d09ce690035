"""Japanese, Korean and the scripts without spaces, as people type them."""

import re
import unicodedata
from functools import cache

from hybrid.analysis.normalize import HAN

_UNSPACED = "\u0e00-\u0eff"  # Thai and Lao
_HAS_UNSPACED = re.compile(f"[{HAN}{_UNSPACED}]")
_VOWEL_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ece"
_CHARACTER = re.compile(f".[{_VOWEL_MARKS}]*")
_HANGUL = re.compile("[\u1100-\u11ff\uac00-\ud7a3]+")
_TO_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
_TWO_KEYS = {"WA": "O-A", "WAE": "O-AE", "OE": "O-I", "WEO": "U-EO", "WE": "U-E", "WI": "U-I", "YI": "EU-I"}


def is_unspaced(text: str) -> bool:
    """Whether it is written without spaces between its words."""
    return not text.isascii() and _HAS_UNSPACED.search(text) is not None


def characters(word: str) -> list[str]:
    """Each with the marks that stand over or under it."""
    return _CHARACTER.findall(word)


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def keystrokes(text: str) -> str:
    """One spelling for both kana, and Hangul key by key, so that half a syllable begins the whole."""
    if text.isascii():
        return text
    return _HANGUL.sub(lambda run: "".join(map(_keys, unicodedata.normalize("NFD", run[0]))), katakana(text))


@cache
def _keys(jamo: str) -> str:
    """Until a vowel comes, a keyboard cannot tell a syllable's last consonant from the next's first."""
    _, kind, name = unicodedata.name(jamo).split(" ", 2)
    kind, name = ("JUNGSEONG", _TWO_KEYS.get(name, name)) if kind == "JUNGSEONG" else ("CHOSEONG", name)
    try:
        return "".join(unicodedata.lookup(f"HANGUL {kind} {key}") for key in name.split("-"))
    except KeyError:  # a letter of old Korean
        return jamo
