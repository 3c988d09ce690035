"""Constraints of which one is enough."""

from hybrid.query.constraints.phrases import Phrase, Sentence
from hybrid.query.constraints.stated import Constraint
from hybrid.schema.filters import Equals, Filter, Range, any_of

_ALTERNATIVES = {
    "origin": "or and",
    "language": "or",
    "period": "or and",
    "year": "or",
    "certificate": "or and",
}
_ALTERNATIVES |= {"genre": "or", "mood": "or", "credit": "or"}


def join_alternatives(sentence: Sentence) -> None:
    """ "Korean or Japanese". No film is from both the 80s and the 90s, so there "and" means "or" too."""
    at = 0
    while at < len(sentence.phrases):
        phrase = sentence.phrases[at]
        other = sentence.beside(phrase, 1) if phrase.constraint else None
        if other and (test := _joined(sentence, phrase, other)):
            assert phrase.constraint
            sentence.state(
                phrase.start,
                other.stop,
                other.rule,
                Constraint("", test, phrase.constraint.firmness),
            )
        else:
            at += 1


def _joined(sentence: Sentence, first: Phrase, second: Phrase) -> Filter | None:
    one, other = (phrase.constraint and phrase.constraint.filter for phrase in (first, second))
    kinds = {first.rule, second.rule}
    if not one or not other or not (len(kinds) == 1 or kinds in ({"year", "period"}, {"genre", "mood"})):
        return None
    between = {each.rule for each in sentence.phrases if first.stop <= each.start < second.start}
    said = "or" if "or" in between else "and"
    if said not in _ALTERNATIVES.get(second.rule, "").split():
        return None
    if said == "and" and isinstance(one, Range) and not (one.gte and one.lte):
        return None
    if isinstance(one, Equals) and isinstance(other, Equals) and one.column == other.column:
        return Equals(one.column, list(dict.fromkeys([*one.values, *other.values])))
    return any_of(one, other)
