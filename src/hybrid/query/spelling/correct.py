"""Corrects and finishes what was typed. A whole title is the safest guess, so it is tried before words."""

from itertools import accumulate
from typing import NamedTuple

from hybrid.analysis.analyzer import stem, whole
from hybrid.query.intent import TypedTitle, title_spans
from hybrid.query.model import QueryModel
from hybrid.query.spelling.titles import begun_title, misspelt_title, title_words
from hybrid.query.spelling.words import correct_words
from hybrid.query.tokens import Tokens

_LONG_WORD = 8  # letters
_WELL_KNOWN = 0.7  # a prior


class Correction(NamedTuple):
    words: list[str]
    titles: list[TypedTitle]  # the one that the words were taken from, if any
    is_correction: bool  # rather than the same title in another spelling, or finished


def correct(model: QueryModel, tokens: Tokens, unknown: set[str]) -> Correction | None:
    words, speller = tokens.words, model.speller
    if match := tokens.whole_match():
        # Pinyin, or words run together: the title's own words find its sequels too.
        if not unknown or (position := speller.titles.find(match[1:])) is None:
            return None
        year = next(typed.year for typed in tokens.typed if match in typed.terms)
        return _as_title(model, position, words, year, is_correction=False)
    if not unknown:
        return None if tokens.has_only_facts else _of_known_words(model, tokens)

    if (position := begun_title(speller, words, word_for_word=words[-1] not in unknown)) is not None:
        return _as_title(model, position, words, 0, is_correction=False)
    spans = title_spans(words)
    for span, year in spans[:1] + spans[1:][-1:]:  # the whole query, then its core
        if (position := misspelt_title(speller, span, unfinished=span is words)) is not None:
            return _as_title(model, position, span, year, is_correction=True)
    in_names = {word for _, start, stop in tokens.spans for word in words[start:stop]}
    doubted = {word for word in unknown - in_names if stem(word) not in tokens.known}
    corrected = correct_words(model, words, doubted)
    return Correction(corrected, [], is_correction=True) if corrected != words else None


def _of_known_words(model: QueryModel, tokens: Tokens) -> Correction | None:
    """Real words that no film puts side by side may be a title's: "home alo", "clockwork range"."""
    words = tokens.words
    if len(words) == 1:
        return _of_stray_word(model, tokens)
    strange = sum(phrase not in tokens.known for phrase in tokens.phrases or [""])
    if not 0 < strange <= 2:  # one wrong word is in two pairs at most
        return None
    if (position := begun_title(model.speller, words, word_for_word=True)) is not None:
        return _as_title(model, position, words, 0, is_correction=False)
    if not "".join(words).isascii():  # in Chinese, another character is another word
        return None
    unfinished = len(words[-1]) <= 2 and words[-1].isalpha()
    position = misspelt_title(model.speller, words, unfinished=unfinished, slips=1)
    return None if position is None else _as_title(model, position, words, 0, is_correction=True)


def _of_stray_word(model: QueryModel, tokens: Tokens) -> Correction | None:
    """Plots have slips too, so a long word in just one of them may still be a well-known title's."""
    words, term, speller = tokens.words, tokens.known.get(tokens.stems[0]), model.speller
    if not term or term.idf < model.vocabulary.rarest_idf or term.in_titles + term.in_people:
        return None
    is_long = len(words[0]) >= _LONG_WORD and words[0].isascii()
    position = misspelt_title(speller, words, unfinished=False, slips=1) if is_long else None
    if position is None or speller.titles.weights[position] < _WELL_KNOWN:
        return None
    return _as_title(model, position, words, 0, is_correction=True)


def _as_title(
    model: QueryModel, position: int, typed: list[str], year: int, is_correction: bool
) -> Correction:
    """The title's own words, but not those that were still to be typed: its sequels have others."""
    speller, spelling = model.speller, model.speller.titles[position]
    words = model.analyzer.words(speller.written[position].decode())
    own = title_words(speller, position, typed)
    if spelling.isascii() and "".join(own) == spelling and len(spelling) > len("".join(typed)) + 1:
        ends = accumulate(map(len, own))
        count = next(at for at, end in enumerate(ends, 1) if end >= len("".join(typed)) - is_correction)
        words = list(own[: max(count, len(typed))])
    return Correction(
        words + ([str(year)] if year else []), [TypedTitle((whole([spelling]),), year)], is_correction
    )
