"""The one chain from text to terms, for films and queries alike.

A term is one of:

    run  星际                 a word's stem
    time_travel  星_际        a phrase: two stems, or two Chinese characters, side by side
    =toystory2               a whole title, name or tag, run together
    ^lotr  ^功                a title's initials, or one Chinese character of it
    <toy                     how a title begins, for suggesting a film that was added live
    genre:comedy  year:1995  decade:1990
    #2f9c01ab                one film, for recalling what past queries wanted
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from threading import Lock

import Stemmer
from xxhash import xxh3_64_hexdigest

from hybrid.analysis.chinese import Segmenter
from hybrid.analysis.genres import genre_key
from hybrid.analysis.normalize import fold, has_han, runs
from hybrid.analysis.scripts import characters, is_unspaced
from hybrid.analysis.wordlists import ENGLISH_STOP, NUMBERS, STOP

LONGEST_WHOLE = 201  # characters of such a term
_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = Lock()  # a stemmer has state


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Numbers become digits, except the numerals that are more often letters ("I", "V", "X")."""
    if len(word) > 1 and word in NUMBERS:
        return NUMBERS[word]
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


def stems(words: Iterable[str]) -> list[str]:
    return [stem(word) for word in words if word not in STOP]


def phrases(words: Sequence[str]) -> list[str]:
    """Chinese and Thai pair up by character, so that any part of a title matches however it was cut."""
    if not "".join(words).isascii():
        words = [piece for word in words for piece in (characters(word) if is_unspaced(word) else [word])]
    return [
        f"{stem(a)}_{stem(b)}" for a, b in pairwise(words) if a not in ENGLISH_STOP or b not in ENGLISH_STOP
    ]


def whole(words: Iterable[str]) -> str:
    return ("=" + "".join(words))[:LONGEST_WHOLE]


def opening(words: Iterable[str]) -> str:
    """Three letters, or one Chinese character."""
    return "<" + "".join(words).encode()[:3].decode(errors="ignore")


def handle(movie_id: str) -> str:
    return f"#{xxh3_64_hexdigest(movie_id.encode())}"


def genre_term(genre: str) -> str:
    return "genre:" + "".join(fold(genre_key(genre)).split())[:200]


class Analyzer:
    def __init__(self, dictionary: Callable[[], Mapping[str, int]]) -> None:
        """`dictionary` gives the Chinese words and their counts, and is called only if there is Chinese."""
        self._dictionary = dictionary

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self._dictionary())

    def words(self, text: str) -> list[str]:
        found = runs(text)
        if not has_han(text):
            return found
        return [word for run in found for word in (self._segmenter.cut(run) if has_han(run) else [run])]
