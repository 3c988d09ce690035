"""Chinese words and pinyin. The libraries are slow to load, so each is imported on first use."""

import re
import warnings
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from hybrid.analysis.wordlists import CHINESE_CHATTER

_CHATTER = re.compile("(" + "|".join(sorted(CHINESE_CHATTER, key=lambda word: (-len(word), word))) + ")")
_TOTAL = 60_101_967  # the sum of jieba's word counts, kept so that a smaller dictionary cuts the same way
_NAME_COUNT = 20_000  # enough for a name to win against the common words inside it


def _tokenizer() -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba

    return jieba.Tokenizer()


def standard_dictionary(characters: str, names: Iterable[str]) -> dict[str, int]:
    """With their counts: jieba's single characters, its words that are made of these, and these names."""
    entry = re.compile(rf"^(.|[{re.escape(characters)}]+) (\d+)", re.MULTILINE)
    with _tokenizer().get_dict_file() as file:
        counts = {word: int(count) for word, count in entry.findall(file.read().decode())}
    return counts | {name: max(counts.get(name, 0), _NAME_COUNT) for name in names if len(name) > 1}


class Segmenter:
    """Cuts with jieba, by a given dictionary.

    An index keeps only the words its catalogue uses: they cut its text exactly as the whole dictionary
    does, and load in a tenth of the time.
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts

    @cached_property
    def _jieba(self) -> Any:
        tokenizer = _tokenizer()
        prefixes = {word[:end]: 0 for word in self._counts for end in range(1, len(word))}
        tokenizer.FREQ, tokenizer.total, tokenizer.initialized = {**prefixes, **self._counts}, _TOTAL, True
        return tokenizer

    def cut(self, run: str) -> list[str]:
        words: list[str] = []
        for piece in _CHATTER.split(run):
            # Guessing at unknown words (HMM) would cut a name one way in a plot and another in a query.
            words += [piece] if piece in CHINESE_CHATTER else self._jieba.cut(piece, HMM=False)
        return words


def pinyin(text: str) -> list[str]:
    """Toneless syllables, with ü as v. What is not Chinese is passed through."""
    from pypinyin import lazy_pinyin

    return lazy_pinyin(text)
