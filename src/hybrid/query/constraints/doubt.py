"""Is a wording a request, or only words? "Dark" is one in "dark films", and not in "dark city"."""

from collections.abc import Sequence

from hybrid.analysis.analyzer import phrases
from hybrid.analysis.vocabulary import Term
from hybrid.query.constraints.catalog import is_mostly_titles
from hybrid.query.constraints.meanings import RULES
from hybrid.query.constraints.phrases import NOUNS, WORDS, Phrase, Sentence

_NEAR_NOUN = 2  # tokens, as in "a funny time travel movie"


def is_meant(sentence: Sentence, phrase: Phrase, terms: Sequence[Term | None]) -> bool:
    """`terms` are those of the words that no wording took, with None for one that no film has."""
    names_title = is_mostly_titles(terms)
    if phrase.is_bare_year:  # "Dune 2021" and "Her 2013" are titles
        others = [each for each in sentence.phrases if each is not phrase]
        is_listing = any(each.rule in RULES or each.constraint for each in others)
        return is_listing and (not terms or (sentence.is_plural and all(terms) and not names_title))
    if phrase.rule == "audience" and phrase.is_weak and _is_a_subject(sentence, phrase, bool(terms)):
        return False
    if not terms:
        return True
    before, after = (sentence.beside(phrase, step, frozenset()) for step in (-1, 1))
    if phrase.rule == "genre":
        return sentence.is_plural or not (after and after.rule == "word")  # "music teacher"
    if phrase.rule in NOUNS:
        return phrase.rule == "films" or not names_title  # "the office show"
    if not phrase.is_weak:
        return True
    words = [each for each in (before, after) if each and each.rule in WORDS]
    if (not sentence.is_plural or phrase.rule in ("mood", "good")) and _is_in_title(sentence, phrase, words):
        return False
    if sentence.is_plural or not all(terms):
        return sentence.is_plural
    if words and phrase.stop - phrase.start == 1 and not sentence.tokens[phrase.start].isascii():
        return False  # one character of a longer word
    if _is_request(sentence, phrase):
        return phrase.rule == "sort" or not names_title
    is_adjective = phrase.rule in ("origin", "period", "sort") and after is not None
    return is_adjective and len(terms) <= 2 and not names_title  # "korean zombie"


def _is_a_subject(sentence: Sentence, children: Phrase, has_words: bool) -> bool:
    """As in "a movie about kids" and "a kid with a magic belt". "Kids movies" are for them."""
    if sentence.tokens[children.start - 1 : children.start] == ["about"]:
        return True
    after = sentence.beside(children, 1, frozenset())
    return has_words and (after is None or after.rule not in {*RULES, *WORDS})


def _is_request(sentence: Sentence, phrase: Phrase) -> bool:
    """Does anything else in the query plainly ask for a kind of film?"""
    return any(
        each.constraint or (each.rule in RULES and not each.is_weak)
        for each in sentence.phrases
        if each.rule != "film" or 0 <= each.start - phrase.stop <= _NEAR_NOUN
    )


def _is_in_title(sentence: Sentence, phrase: Phrase, neighbours: Sequence[Phrase]) -> bool:
    """Together with a word beside it, as in "shades darker"."""
    joints = [max(each.start, phrase.start) for each in neighbours]
    pairs = [pair for at in joints for pair in phrases(sentence.tokens[at - 1 : at + 1])]
    return is_mostly_titles(list(sentence.catalog.vocabulary.find(pairs).values()))
