"""What was meant by words that the catalogue does not have?"""

import re
from collections.abc import Container
from operator import add
from typing import NamedTuple

from hybrid.analysis.analyzer import phrases, stem, whole
from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.wordlists import DECADES, LANGUAGES, MOODS, NUMBERS, SHORTHAND
from hybrid.query.intent import FILLER, TypedTitle, title_spans
from hybrid.query.model import QueryModel
from hybrid.query.tokens import Tokens

_GENERAL = FILLER | LANGUAGES | MOODS.keys() | NUMBERS.keys() | DECADES.keys()
_GLUED_NUMBER = re.compile(r"([a-z]{4,})(\d{1,4})|(\d{1,4})([a-z]{4,})")
_MOST_SLIPS = 4  # in one query
# The weight that a guess needs, by the length of the word. A title gives a word 5, and a plot 1.
_NEEDED = [0, 0, 0, 0, 100, 25, 8, 3, 0]
_NEEDED_ALONE = [0, 0, 0, 0, 400, 150, 60, 20, 8, 5, 0]
_MANY_WORDS = 25_000
_TO_FINISH = {3: 25, 4: 5, 5: 5}


class Correction(NamedTuple):
    words: list[str]
    titles: list[TypedTitle]  # the one that the words were taken from, if any
    is_correction: bool  # rather than the same title in another spelling, or finished


def respace(model: QueryModel, words: list[str]) -> tuple[list[str], set[str]]:
    """Join and part words as titles do ("bat man", "spiderman"). Also gives the words never seen."""
    joined = list(map(add, words, words[1:], strict=False))
    found = model.speller.seen.probe(words + joined)
    spaced: list[str] = []
    cuts, unknown, at = model.speller.cuts.data, set(), 0
    while at < len(words):
        word = words[at]
        if at < len(joined) and joined[at] in SHORTHAND:
            spaced += SHORTHAND[joined[at]]
            at += 1
        elif word in SHORTHAND:
            spaced += SHORTHAND[word]
        elif at < len(joined) and found[len(words) + at] >= 0 and cuts[found[len(words) + at]] < 0:
            spaced.append(joined[at])
            at += 1
        elif found[at] >= 0 and (cut := cuts[found[at]]) > 0:
            spaced += [word[:cut], word[cut:]]
        else:
            spaced.append(word)
            if found[at] < 0 and word not in _GENERAL and not word.isdecimal() and not has_han(word):
                unknown.add(word)
        at += 1
    return spaced, unknown


def correct(model: QueryModel, tokens: Tokens, unknown: set[str]) -> Correction | None:
    """A whole title is the safest guess, so it is tried before single words."""
    words, known = tokens.words, tokens.known
    if match := tokens.whole_match():
        # Pinyin, or words run together: the title's own words find its sequels too.
        position = finish_title(model, [match[1:]], last_word_only=False) if unknown else None
        if position is None or model.speller.titles[position] != match[1:]:
            return None
        year = next(typed.year for typed in tokens.typed if match in typed.terms)
        return _as_title(model, position, year, is_correction=False)
    if tokens.has_only_facts:
        return None
    if not unknown:
        if len(words) < 2 or (tokens.phrases and tokens.phrases[-1] in known):
            return None
        position = finish_title(model, words, last_word_only=True)
        return None if position is None else _as_title(model, position, 0, is_correction=False)

    if words[-1] in unknown and (position := finish_title(model, words, last_word_only=False)) is not None:
        return _as_title(model, position, 0, is_correction=False)
    spans = title_spans(words)
    for span, year in spans[:1] + spans[1:][-1:]:  # the whole query, then its core
        if (position := correct_title(model, span)) is not None:
            return _as_title(model, position, year, is_correction=True)
    in_names = {word for _, start, stop in tokens.spans for word in words[start:stop]}
    corrected = correct_words(model, words, {word for word in unknown - in_names if stem(word) not in known})
    return Correction(corrected, [], is_correction=True) if corrected != words else None


def _as_title(model: QueryModel, position: int, year: int, is_correction: bool) -> Correction:
    words = model.analyzer.words(written_title(model, position)) + ([str(year)] if year else [])
    return Correction(words, [TypedTitle((whole([model.speller.titles[position]]),), year)], is_correction)


def written_title(model: QueryModel, position: int) -> str:
    return model.speller.written[position].decode()


def finish_title(model: QueryModel, words: list[str], last_word_only: bool) -> int | None:
    """The title that these words begin. One that needs only its last word finished is preferred."""
    typed, titles = "".join(words), model.speller.titles
    found = titles.complete(typed, 8)
    for position in found:
        missing = len(titles[position]) - len(typed)
        last = runs(written_title(model, position))[-1:]
        if last and last[0].startswith(words[-1]) and len(last[0]) == len(words[-1]) + missing:
            return position
    return found[0] if found and not last_word_only else None


def correct_title(model: QueryModel, words: list[str]) -> int | None:
    """The title that these words misspell. A different number is another film, not a slip."""
    typed, titles = "".join(words), model.speller.titles
    if len(typed) < 4:
        return None
    for edits in range(1, 3 if len(typed) >= 10 else 2):
        for position in titles.near(typed, edits):
            if _digits(titles[position]) == _digits(typed) and _plausible(typed, titles[position]):
                return position
    return None


def correct_words(model: QueryModel, words: list[str], unknown: Container[str]) -> list[str]:
    corrected = list(words)
    # With no sound word beside it, a unknown word is more likely nonsense than a slip.
    is_alone = all(word in unknown or word in FILLER for word in words)
    for at in [at for at, word in enumerate(words) if word in unknown][:_MOST_SLIPS]:
        corrected[at] = _correct_word(model, corrected, at, _NEEDED_ALONE if is_alone else _NEEDED)
    return " ".join(corrected).split()


def _correct_word(model: QueryModel, words: list[str], at: int, needs: list[int]) -> str:
    """Most unknown words are not slips: "hindi" is not "hinds". So a guess needs support."""
    word, lexicon = words[at], model.speller.words
    if parts := _GLUED_NUMBER.fullmatch(word):
        return " ".join(filter(None, parts.groups()))
    found = lexicon.near(word, 2 if len(word) >= 10 else 1) if len(word) >= 4 else []
    found = [position for position in found if _plausible(word, lexicon[position])][:5]
    finished = lexicon.complete(word, 3) if at == len(words) - 1 and len(word) >= 3 else []

    # The best support is a neighbour with which the guess makes a known phrase or name.
    beside = [words[max(at - 1, 0) : at], words[at + 1 : at + 2]]
    supports = {
        term: lexicon[position]
        for position in reversed(found + finished)
        for pair in ([*beside[0], lexicon[position]], [lexicon[position], *beside[1]])
        if len(pair) == 2 and FILLER.isdisjoint(pair)
        for term in (whole(pair), *phrases(pair))
    }
    if known := model.vocabulary.find(list(supports)[::-1]):
        return supports[next(iter(known))]
    # Otherwise the shorter the word, the commoner the guess must be. Among few words, luck finds few.
    needed = needs[min(len(word), len(needs) - 1)] * min(len(lexicon.weights) / _MANY_WORDS, 1)
    likely = [position for position in found if lexicon.weights[position] >= needed]
    likely += [position for position in finished if lexicon.weights[position] >= _TO_FINISH.get(len(word), 0)]
    return lexicon[max(likely, key=lambda position: float(lexicon.weights[position]))] if likely else word


def _plausible(typed: str, meant: str) -> bool:
    """People seldom miss the first letter, and a short word with another one is simply another word."""
    return typed[0] == meant[0] or len(typed) >= 7 or sorted(typed) == sorted(meant)


def _digits(text: str) -> list[str]:
    return [char for char in text if char.isdecimal()]
