"""Words such as "first", "latest" and "3": a place in a series, an order, or only words."""

from hybrid.analysis.vocabulary import Term
from hybrid.query.constraints.catalog import is_mostly_titles
from hybrid.query.constraints.meanings import meant
from hybrid.query.constraints.phrases import GLUE, NOUNS, WORDS, Phrase, Sentence
from hybrid.query.constraints.stated import EARLIEST, LATEST, Constraint
from hybrid.query.constraints.wordings.grammar import Meaning

_LONGEST_SERIES = 30
_NAMING = 0.1  # most films with "bond" have it in their plots alone
_ENDS = {"first": EARLIEST, "latest": LATEST, "last": LATEST, "new": LATEST}
# With a person, "new" and "old" count from their own films and not from the catalogue's.
_SORTS = {"first": "year:asc", "latest": "year:desc", "last": "year:desc"}
_PERSONAL_SORTS = _SORTS | {"new": "year:desc", "old": "year:asc", "classic": "rating"}


def find_series(sentence: Sentence) -> None:
    """In "scary movie 4" and "the last scary movie", a series is named by what is else a request."""
    order = sentence.having("position", "ordinal", *_SORTS)
    order += [each for each in sentence.having("sort") if each.argument == "year:asc"]
    rest = [each for each in sentence.phrases if each not in order and each.rule not in GLUE | {"films"}]
    if order and len(rest) > 1:
        start, stop = rest[0].start, rest[-1].stop
        if sentence.catalog.is_series(sentence.key(start, stop)):
            sentence.put(Phrase(start, stop, "words"))


def read_order(sentence: Sentence, terms: list[Term | None]) -> None:
    """`terms` are those of the words that no wording took."""
    for phrase in sentence.having("position", "ordinal", *_PERSONAL_SORTS):
        if phrase.rule == "ordinal" and phrase.argument == 1:
            phrase.rule = "first"
        is_numbered = phrase.rule in ("position", "ordinal")
        sorts = _PERSONAL_SORTS if sentence.having("person", "credit") else _SORTS
        if (is_numbered or phrase.rule in _ENDS) and _names_series(sentence, phrase, terms):
            position = int(phrase.argument) if is_numbered else _ENDS[phrase.rule]
            phrase.rule, phrase.constraint = "placed", Constraint("", position=position)
        elif phrase.rule in sorts and _asks_for_order(sentence, phrase, terms):
            phrase.constraint = meant(sentence.catalog, [Meaning("sort", (sorts[phrase.rule],))], ())
            phrase.rule = "sorted" if phrase.constraint else "words"
        elif is_numbered or phrase.rule in _SORTS:
            is_count = (
                phrase.rule == "position"
                and not terms
                and sentence.having("films")
                and sentence.beside(phrase, 1)
            )
            phrase.rule = "filler" if is_count else "word"  # "5 good comedies"
            terms += [] if is_count else [None]


def _is_plural(sentence: Sentence) -> bool:
    return any(sentence.tokens[each.start].endswith("s") for each in sentence.having("films"))


def _names_series(sentence: Sentence, phrase: Phrase, terms: list[Term | None]) -> bool:
    runs = sentence.stretches(WORDS, between=GLUE)
    if len(runs) != 1 or _is_plural(sentence) or sentence.having("placed"):
        return False
    if phrase.rule in ("position", "ordinal") and phrase.argument not in range(1, _LONGEST_SERIES):
        return False
    if phrase.rule == "position" and (
        phrase.start < runs[0][-1].stop or sentence.beside(phrase, 1, GLUE | NOUNS)
    ):
        return False  # "3 idiots"
    key = sentence.key(runs[0][0].start, runs[0][-1].stop)
    if sentence.catalog.is_title(key) or (len(terms) > 1 and sentence.catalog.title_starting(key)):
        return True
    return len(terms) <= 2 and is_mostly_titles(terms, _NAMING)


def _asks_for_order(sentence: Sentence, phrase: Phrase, terms: list[Term | None]) -> bool:
    if sentence.having("person", "credit"):
        return not terms
    if phrase.rule == "latest":
        return all(terms)
    return (
        bool(sentence.having("films", "genre"))
        and (not terms or _is_plural(sentence))
        and phrase.rule == "first"
    )
