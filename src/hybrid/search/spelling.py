"""What was meant by words that the catalogue does not have?"""

from collections.abc import Container

from hybrid.model.model import Model
from hybrid.text.analyzer import stem
from hybrid.text.normalize import has_han, runs
from hybrid.text.wordlists import CHATTER, DECADES, MOODS, NUMBERS, STOP

_GENERAL = STOP | CHATTER | MOODS.keys() | NUMBERS.keys() | DECADES.keys()


def respace(model: Model, words: list[str]) -> tuple[list[str], set[str]]:
    """Join and part words as titles do ("bat man", "spiderman"). Also gives the words never seen."""
    joined = [a + b for a, b in zip(words, words[1:], strict=False)]  # noqa: RUF007
    found = model.speller.seen.find(words + joined).tolist()
    cuts, spaced, strange = model.speller.cuts, [], set()
    at = 0
    while at < len(words):
        word = words[at]
        if at < len(joined) and found[len(words) + at] >= 0 and cuts[found[len(words) + at]] < 0:
            spaced.append(joined[at])
            at += 1
        elif found[at] >= 0 and (cut := cuts[found[at]]) > 0:
            spaced += [word[:cut], word[cut:]]
        else:
            spaced.append(word)
            if found[at] < 0 and word not in _GENERAL and not word.isdecimal() and not has_han(word):
                strange.add(word)
        at += 1
    return spaced, strange


def written_title(model: Model, position: int) -> str:
    return model.speller.written[position].decode()


def finish_title(model: Model, words: list[str], last_word_only: bool) -> int | None:
    """The title that these words begin. One that needs only its last word finished is preferred."""
    typed, titles = "".join(words), model.speller.titles
    found = titles.complete(typed, 8)
    for position in found:
        missing = len(titles[position]) - len(typed)
        last = runs(written_title(model, position))[-1:]
        if last and last[0].startswith(words[-1]) and len(last[0]) == len(words[-1]) + missing:
            return position
    return found[0] if found and not last_word_only else None


def mend_title(model: Model, words: list[str]) -> int | None:
    """The title that these words misspell. A different number is another film, not a slip."""
    typed, titles = "".join(words), model.speller.titles
    if len(typed) < 4:
        return None
    for edits in range(1, 3 if len(typed) >= 10 else 2):
        for position in titles.near(typed, edits):
            if _digits(titles[position]) == _digits(typed) and _plausible(typed, titles[position]):
                return position
    return None


def mend_words(model: Model, words: list[str], strange: Container[str]) -> list[str]:
    # With no sound word beside it, a short strange word is more likely nonsense than a slip.
    shortest = 4 if any(word not in strange and word not in STOP for word in words) else 6
    mended = [
        _mend_word(model, word) if word in strange and len(word) >= shortest else word for word in words
    ]
    last = words[-1]
    if last in strange and len(last) >= 3 and (found := model.speller.words.complete(last, 1)):
        weights, finished = model.speller.words.weights, found[0]
        near = model.speller.words.complete(mended[-1], 1) if mended[-1] != last else []
        if not near or weights[finished] >= weights[near[0]]:
            mended[-1] = model.speller.words[finished]
    return mended


def _mend_word(model: Model, word: str) -> str:
    lexicon = model.speller.words
    for edits in range(1, 3 if len(word) >= 9 else 2):
        for position in lexicon.near(word, edits):
            if _plausible(word, lexicon[position]) and stem(lexicon[position]) != stem(word):
                return lexicon[position]
    return word


def _plausible(typed: str, meant: str) -> bool:
    """People seldom miss the first letter, and a short word with another one is simply another word."""
    return typed[0] == meant[0] or len(typed) >= 7 or sorted(typed) == sorted(meant)


def _digits(text: str) -> list[str]:
    return [char for char in text if char.isdecimal()]
