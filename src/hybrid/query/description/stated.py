"""Which constraints hold in a description? Its dates and genres are guesses, and its "not" is story."""

import re

from hybrid.analysis.normalize import runs
from hybrid.query.constraints.stated import Constraint, Firmness, Stated
from hybrid.query.description.padding import EMPTY_WORDS, is_recollection
from hybrid.query.model import QueryModel
from hybrid.schema.filters import And, Equals, Filter, Not, Or, Range

_STORY = re.compile(r"\b(?:about an?|where|who|that|which)\b", re.IGNORECASE)
_LEAST_LEFT = 3  # telling words that no constraint took
_ALL_STORY = 9  # telling words
_WISH = re.compile(
    r"\b(?:no|not|nothing|without|except|like|similar|starring|directed|best|movies|films|shows|hours?|mins?|minutes|"
    r"rated|friendly|for (?:\w+ ){0,3}(?:\d|kid|child|famil|toddler|teen|year))|[^\x00-\u2fff]",
    re.IGNORECASE,
)
_FOR_AN_AUDIENCE = re.compile(r"\bfor\b|friendly|适合|给", re.IGNORECASE)
_UNTOLD = frozenset({"runtime", "countries", "languages", "certificate", "kind"})  # no plot gives these


def is_all_story(text: str) -> bool:
    """Long, and with no word that could start a wish. So the grammar, which is slow on it, is spared."""
    return not _WISH.search(text) and sum(word not in EMPTY_WORDS for word in runs(text)) >= _ALL_STORY


def tells_a_story(model: QueryModel, text: str, stated: Stated) -> bool:
    """Unlike a list of wishes, which leaves a word or two once its constraints are read."""
    if any(each.like or each.position for each in stated.constraints):
        return False
    left = sum(word not in EMPTY_WORDS and len(word) > 1 for word in model.analyzer.words(stated.words))
    return left >= _LEAST_LEFT - bool(_STORY.search(text)) or is_recollection(text)


def in_description(text: str, stated: Stated) -> Stated:
    """The others go back among the words, where they are soft evidence."""
    kept = [each for each in stated.constraints if _holds(text, each)]
    for each in kept:
        text = text.replace(each.text, " ", 1)
    return Stated(text, kept)


def _holds(text: str, constraint: Constraint) -> bool:
    if constraint.filter is None:
        return bool(constraint.sort) and text.startswith(constraint.text)
    columns = _columns(constraint.filter)
    if constraint.firmness < Firmness.HARD:
        return bool(columns) and columns <= _UNTOLD
    if isinstance(constraint.filter, Not):
        return bool(columns) and "year" not in columns
    return _FOR_AN_AUDIENCE.search(text) is not None


def _columns(test: Filter) -> set[str]:
    match test:
        case Equals(column) | Range(column):
            return {column}
        case Not(inner):
            return _columns(inner)
        case And(parts) | Or(parts):
            return {column for part in parts for column in _columns(part)}
    return set()
