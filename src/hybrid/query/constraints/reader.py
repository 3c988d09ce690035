"""From a query's text to what it states. A known title wins, and a doubtful word stays a word."""

from msgspec.structs import replace

from hybrid.analysis.analyzer import Analyzer
from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.speller import Speller
from hybrid.analysis.vocabulary import Term, Vocabulary
from hybrid.query.constraints.catalog import Catalog, is_mostly_titles
from hybrid.query.constraints.doubt import is_meant
from hybrid.query.constraints.facts import CatalogFacts
from hybrid.query.constraints.meanings import RULES, meant
from hybrid.query.constraints.operators.alternatives import join_alternatives
from hybrid.query.constraints.operators.likeness import read_likeness
from hybrid.query.constraints.operators.negation import read_negations
from hybrid.query.constraints.operators.order import find_series, read_order
from hybrid.query.constraints.operators.roles import credited, read_roles
from hybrid.query.constraints.phrases import GLUE, NOUNS, WORDS, Sentence
from hybrid.query.constraints.stated import Boost, Constraint, Firmness, Stated
from hybrid.query.constraints.titles import is_excerpt, is_misspelt_title, is_unfinished_title, title_inside
from hybrid.query.constraints.wordings.grammar import grammar
from hybrid.query.constraints.wordings.tokens import tokenize
from hybrid.schema.filters import Equals

_MOST_TOKENS = 48
_MOST_WORDS = 6  # with more left over, the text describes a film
_IDLE = (GLUE - {"ask"}) | WORDS | {"genre", "film"}  # rules that are no reason to read a query
_OPTIONAL = frozenset({"sort", "good", "gems", "adults"})  # dropped where the catalogue cannot tell
_VAGUE_YEARS = ("new", "modern", "old", "classic")
_LEAST_CREDITS = 3  # for a bare surname to mean a person


class ConstraintReader:
    def __init__(
        self, facts: CatalogFacts, vocabulary: Vocabulary, speller: Speller, analyzer: Analyzer
    ) -> None:
        self._catalog = Catalog(facts, vocabulary, speller.titles, analyzer)
        self._idle = _IDLE - {"film"} if len(facts.kinds) > 1 else _IDLE

    def read(self, text: str) -> Stated | None:
        """None if the text is only words."""
        tokens = tokenize(text)
        wordings = grammar(chinese=has_han(text))
        if len(tokens) > _MOST_TOKENS or not wordings.may_match(tokens):
            return None
        if text.count(".") > max(text.count(" "), 2) and "..." not in text:
            return None  # a file's name, or an address
        sentence = Sentence(self._catalog, wordings, text, tokens)
        if all(phrase.rule in self._idle and len(phrase.meanings) < 2 for phrase in sentence.phrases):
            return None
        if title := title_inside(sentence):
            return None if title == text else Stated(title, [])
        if is_excerpt(sentence):
            return None
        is_unfinished = is_unfinished_title(sentence)
        if is_unfinished and sentence.phrases[-1].rule != "position":
            return None
        stated = _read(sentence)
        if stated and sentence.having("placed") and self._catalog.title_starting("".join(runs(stated.words))):
            return stated  # "john wick 3" begins a title, and is one slip from "john wick 2"
        return None if not stated or is_unfinished or is_misspelt_title(sentence, stated) else stated


def _read(sentence: Sentence) -> Stated | None:
    read_likeness(sentence)
    sentence.find_names()
    find_series(sentence)
    read_roles(sentence)
    read_negations(sentence)
    _settle_asking(sentence)
    terms = _settle_names(sentence)
    if len(terms) > _MOST_WORDS:
        return _audience_of_description(sentence)
    read_order(sentence, terms)
    _settle_wordings(sentence, terms)
    join_alternatives(sentence)

    has_reason = any(
        (each.constraint and (each.rule != "genre" or len(each.meanings) != 1)) or each.rule == "needless"
        for each in sentence.phrases
    )
    if not has_reason and sentence.having("genre"):
        return _without_asking(sentence)  # the ranker weighs a name and a genre well enough
    names = _settle_people(sentence, as_filters=has_reason)
    if not has_reason and not names:
        return _without_asking(sentence)
    constraints = [
        replace(phrase.constraint, text=sentence.typed(phrase.start, phrase.stop))
        for phrase in sentence.phrases
        if phrase.constraint
    ]
    return Stated(" ".join(filter(None, [*names, _words(sentence)])), constraints)


def _audience_of_description(sentence: Sentence) -> Stated | None:
    """However long the rest is, "for a 5 year old" at either end of it is a hard limit."""
    for phrase in sentence.having("audience"):
        is_at_an_end = not all(sentence.beside(phrase, step, GLUE | NOUNS | {"genre"}) for step in (-1, 1))
        if is_at_an_end and not phrase.is_weak and sentence.tokens[phrase.start] not in ("with", "my"):
            text = sentence.typed(phrase.start, phrase.stop)
            if constraint := meant(sentence.catalog, phrase.meanings, phrase.values):
                return Stated(sentence.text.replace(text, " ", 1).strip(), [replace(constraint, text=text)])
    return None


def _settle_asking(sentence: Sentence) -> None:
    """ "Play", "so" and "please" only ask at the ends of a query. An operator that took nothing is a word."""
    said = [phrase for phrase in sentence.phrases if phrase.rule not in GLUE]
    for phrase in sentence.phrases:
        if phrase.rule == "ask" and phrase.is_weak and said and phrase.start > said[0].start:
            if sentence.tokens[phrase.start] not in ("please", "pls", "plz", "thanks", "thank", "谢"):
                phrase.rule = "word"
        elif phrase.rule in ("role", "role_after", "like", "like_after", "not", "not_after"):
            neighbours = sentence.beside(phrase, -1), sentence.beside(phrase, 1)
            is_among_words = any(each and each.rule in WORDS for each in neighbours)
            is_glue = all(sentence.plain(at).rule != "word" for at in range(phrase.start, phrase.stop))
            phrase.rule = "word" if (is_among_words or phrase.rule == "not") and not is_glue else "glue"


def _settle_names(sentence: Sentence) -> list[Term | None]:
    """Gives the terms of the words that no wording took. A name beside a title is one of those words."""
    if not sentence.having(*WORDS):
        return []
    terms = sentence.catalog.terms(_words(sentence))
    is_title = (
        not all(terms) or is_mostly_titles(terms) or any(map(sentence.is_title, sentence.having("words")))
    )
    names = [each for each in sentence.phrases if each.person and (is_title or each.person.by_surname)]
    for phrase in names:
        phrase.rule, phrase.person = "words", None
    return sentence.catalog.terms(_words(sentence)) if names else terms


def _settle_wordings(sentence: Sentence, terms: list[Term | None]) -> None:
    """Gives each wording its constraint, or turns it back into words."""
    catalog = sentence.catalog
    is_dated = any(each.rule == "year" for each in sentence.phrases) or (
        not terms and sentence.having("period")
    )
    wordings = [each for each in sentence.phrases if each.rule in RULES and not each.constraint]
    for phrase in [each for each in wordings if not is_meant(sentence, each, terms)]:
        phrase.rule = "glue" if phrase.rule in NOUNS else "words"
    for phrase in wordings:
        if phrase.rule in _VAGUE_YEARS and is_dated:
            phrase.rule = "filler"  # "classic 80s horror"
        elif phrase.rule in RULES:
            phrase.constraint = meant(catalog, phrase.meanings, phrase.values)
            if phrase.rule == "mood" and phrase.constraint and sentence.having("genre"):
                phrase.constraint = _within_genre(phrase.constraint)
            if not phrase.constraint and phrase.rule not in NOUNS:
                phrase.rule = "needless" if phrase.rule in _OPTIONAL and not terms else "words"


def _within_genre(mood: Constraint) -> Constraint:
    """A sad cartoon need not be a drama."""
    return replace(mood, boost=Boost(words=mood.boost.words)) if mood.boost and mood.boost.words else mood


def _settle_people(sentence: Sentence, *, as_filters: bool) -> list[str]:
    """A name beside constraints filters. In "nolan movies" it is searched for, and his own films lead."""
    names = []
    is_sorted = any(each.constraint and each.constraint.sort for each in sentence.phrases)
    for phrase in sentence.having("person"):
        assert phrase.person
        is_asked = as_filters or (sentence.having("films") and not sentence.having(*WORDS))
        if not is_asked or (phrase.person.by_surname and sum(phrase.person.credits) < _LEAST_CREDITS):
            phrase.rule = "words"
            continue
        own, name = credited(phrase.person), phrase.person.name
        if is_sorted:  # no ranker will sink a film in which they only appear
            phrase.constraint = Constraint("", own, Firmness.CENTRAL)
        elif as_filters:
            phrase.constraint = Constraint("", Equals("person", [name]), Firmness.CENTRAL, Boost(own))
        else:
            phrase.constraint = Constraint("", boost=Boost(own))
            names.append(name)
    return names


def _words(sentence: Sentence) -> str:
    stretches = sentence.stretches(WORDS, between=frozenset({"glue", "and", "or"}))
    return " ".join(sentence.typed(each[0].start, each[-1].stop) for each in stretches)


def _without_asking(sentence: Sentence) -> Stated | None:
    said = [phrase for phrase in sentence.phrases if phrase.rule not in GLUE | NOUNS]
    if not said:
        return None if all(each.is_weak for each in sentence.having("ask")) else Stated("", [])
    if not any(each.stop <= said[0].start or each.start >= said[-1].stop for each in sentence.having("ask")):
        return None
    return Stated(sentence.typed(said[0].start, said[-1].stop), [])
