"""The facts about each (description, film) that the ranker weighs. For any other query they are zero.

A description has none of the other features, so what short queries teach the ranker cannot spoil it.
"""

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.query.parsed import WORD, Description, ParsedQuery, Period
from hybrid.ranking.feature_table import AT
from hybrid.schema.arrays import Floats
from hybrid.store.candidates import Candidates

_SEEN_LATER = 0.15  # people see old films, so a year before one was seen counts this much of a year after
_MOST_YEARS = 30
_WIDELY_SEEN = 0.7  # a prior; past it, more fame makes a film no likelier to be half remembered


def fill(
    rows: Floats,
    query: ParsedQuery,
    told: Description,
    films: Candidates,
    impacts: Floats,
    meanings: Floats | None,
) -> None:
    """`rows` is features x films."""
    shares = np.array([each.shares[WORD] for each in query.clauses], np.float32)
    words, weights = impacts[: query.word_clauses], shares[: query.word_clauses]
    # A word counts once, however many fields have it, and only a little more for being repeated.
    found = words.max(axis=1)
    rows[AT["described words"]] = weights.dot(np.sign(found) + found) / 2
    # Whoever describes a film does not know its title, so that a word is there is mostly chance.
    rows[AT["described words in the title"]] = weights.dot(words[:, Field.TITLE])
    proper = told.proper_nouns
    rows[AT["described characters"]] = weights[proper].dot(words[proper, Field.CHARACTERS])
    rows[AT["described genres"]] = shares[told.genres].dot(impacts[told.genres, Field.FACTS])
    rows[AT["described people"]] = np.sign(impacts[told.people, Field.PEOPLE].sum(axis=0))
    if meanings is not None:
        rows[AT["described meaning"]] = meanings
    if query.vector is not None and not told.is_foreign:
        rows[AT["described topics"]] = films.vectors.dot(query.vector)
    if told.period:
        rows[AT["years from the period described"]] = _years_outside(told.period, films.number("year"))
    rows[AT["described and widely seen"]] = np.minimum(films.priors, _WIDELY_SEEN)
    # With no words in common the evidence is weaker, and the prior should decide more.
    rows[AT["described and famous"]] = told.is_foreign * np.maximum(films.priors - _WIDELY_SEEN, 0)
    rows[AT["described and stuffed"]] = films.number("stuffed")
    if query.votes and query.votes.is_for_this_query:
        rows[AT["described so before"]] = query.votes.of(films.doc_ids)[0]


def _years_outside(period: Period, years: Floats) -> Floats:
    """On a log scale. A film with no year is taken to be a little outside."""
    earlier = np.maximum(period.first - years, 0) * (_SEEN_LATER if period.seen else 1)
    apart: Floats = np.log1p(np.minimum(earlier + np.maximum(years - period.last, 0), _MOST_YEARS))
    apart[years == 0] = 1
    return apart
