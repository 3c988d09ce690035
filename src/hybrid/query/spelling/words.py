"""What was meant by a word that the catalogue does not have?"""

import re
from collections.abc import Container
from operator import add

from hybrid.analysis.analyzer import phrases, whole
from hybrid.analysis.scripts import is_unspaced, katakana
from hybrid.analysis.wordlists import DECADES, LANGUAGES, MOODS, NUMBERS, SHORTHAND
from hybrid.query.intent import FILLER
from hybrid.query.model import QueryModel
from hybrid.query.spelling.titles import is_plausible

_GENERAL = FILLER | LANGUAGES | MOODS.keys() | NUMBERS.keys() | DECADES.keys()
_GLUED_NUMBER = re.compile(r"([a-z]{4,})(\d{1,4})|(\d{1,4})([a-z]{4,})")
_MOST_SLIPS = 4  # in one query
# The weight that a guess needs, by the length of the word. A title gives a word 5, and a plot 1.
_NEEDED = [0, 0, 0, 0, 100, 25, 8, 3, 0]
_NEEDED_ALONE = [0, 0, 0, 0, 400, 150, 60, 20, 8, 5, 0]
_MANY_WORDS = 25_000
_TO_FINISH = {3: 25, 4: 5, 5: 5}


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
        elif found[at] < 0 and not word.isascii() and model.speller.seen.probe([katakana(word)])[0] >= 0:
            spaced.append(katakana(word))
        else:
            spaced.append(word)
            if found[at] < 0 and word not in _GENERAL and not word.isdecimal() and not is_unspaced(word):
                unknown.add(word)
        at += 1
    return spaced, unknown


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
    found = [position for position in found if is_plausible(word, lexicon[position])][:5]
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
