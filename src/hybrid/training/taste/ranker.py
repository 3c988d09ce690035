"""Trains the ranker's taste side, on what people went on to like.

The signals are fitted without those likes. Otherwise the ranker would learn to trust a leak.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hybrid.personal.person import BROAD_WEIGHT, LEG_SIZE, Person, rated_films
from hybrid.query.depth import OPEN
from hybrid.query.parser import understand
from hybrid.ranking import ranker
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Bools, Floats, Ints
from hybrid.schema.dataset import Ratings
from hybrid.schema.messages import Request
from hybrid.schema.movie import Movie
from hybrid.search.searcher import Searcher
from hybrid.store.candidates import Candidates
from hybrid.training import bpr
from hybrid.training.taste.fit import PRIOR, fit_taste
from hybrid.training.taste.split import Case, hold_out, questions, select

_MAX_RATINGS = 4_000_000  # to fit a fold's signals on
_FOLDS = 6
_VISITORS = 600  # to play in all; twice as many are played as known users
_QUESTIONS = 4  # for each case, at most
_MATCHES = 3000  # of each query, the best known that a pool can be drawn from
_HIDDEN_FROM, _UNITS = 1000, 16  # the hidden layer needs this many examples
_L2 = 60.0


class _Matches(NamedTuple):
    """The films that match one broad query, in recall order. They are the same for everyone."""

    doc_ids: Ints
    vectors: Floats
    scores: Floats  # from the ranker's text side, on the scale of its taste side


def taste_scorer(
    searcher: Searcher, movies: Sequence[Movie], text: Floats, ratings: Ratings, seed: int
) -> tuple[Scorer, int]:
    """The scorer, and how many searches it learned from. `text` holds each film's text vector."""
    random = np.random.default_rng(seed)
    matches: dict[str, _Matches] = {}
    examples: list[bpr.Example] = []
    for earlier, cases in _folds(ratings, random):
        taste, profiles = fit_taste(movies, text, earlier, seed)
        in_space: dict[str, Floats] = {}
        for case in cases:
            recent = case.recent[taste.rated.find(case.recent) > 0]
            person = Person(
                taste,
                None if case.user is None else profiles[case.user],
                rated_films(taste, recent) if len(recent) else None,
            )
            asked = list(questions(case, movies))
            for at in random.permutation(len(asked))[:_QUESTIONS].tolist():
                query, wanted = asked[at]
                if query not in matches:
                    matches[query] = _match(searcher, query)
                if query not in in_space:
                    in_space[query] = taste.vectors(matches[query].doc_ids)
                examples += _example(person, case, matches[query], in_space[query], wanted)
    units = _UNITS if len(examples) >= _HIDDEN_FROM else 0
    # Whole pools: keeping as negatives only the films that the prior favours would teach its opposite.
    size = max((len(example.grades) for example in examples), default=0)
    return bpr.fit(examples, PRIOR, units=units, l2=_L2, epochs=8, hardest=size, seed=seed), len(examples)


def _folds(ratings: Ratings, random: np.random.Generator) -> Iterator[tuple[Ratings, list[Case]]]:
    """A fold plays a sixth of the users as visitors, and hides the latest ratings of a third.

    With few users it takes six folds to play them all. With many, one fold holds enough cases.
    """
    users = random.permutation(len(ratings.user_ids))
    if len(ratings.users) > _MAX_RATINGS:
        users = users[: 1 + len(users) * _MAX_RATINGS // len(ratings.users)]
        ratings = select(ratings, np.isin(ratings.users, users))
    size = min(math.ceil(len(users) / _FOLDS), _VISITORS)
    for start in range(0, min(len(users), _VISITORS), size):
        turn = np.roll(users, -start).tolist()
        earlier, cases = hold_out(ratings, turn[size : 3 * size], turn[:size], recents=(2, 5, 15))
        if cases and len(earlier.users):
            yield earlier, cases


def _match(searcher: Searcher, text: str) -> _Matches:
    query = understand(searcher.model, text)
    pool = Candidates(searcher.reader.retrieve(searcher.plan(query, Request(query=text, k=_MATCHES))).text)
    scores = ranker.by_ranker(searcher.model, query, pool, pool.impacts(query)).scores
    return _Matches(pool.doc_ids, pool.vectors, scores / BROAD_WEIGHT)


def _example(
    person: Person, case: Case, matches: _Matches, in_space: Floats, wanted: Ints
) -> Iterator[bpr.Example]:
    """The pool that the text leg and the taste leg recall for this person, if it holds a wanted film."""
    if person.signals is None:
        return
    seen = case.recent if person.seen is None else person.seen
    unseen = (~_among(matches.doc_ids, seen)).nonzero()[0]
    suited = -(in_space @ person.signals.vector)[unseen]
    if len(unseen) > LEG_SIZE:
        unseen = np.union1d(unseen[: OPEN.text], unseen[suited.argpartition(LEG_SIZE)[:LEG_SIZE]])
    doc_ids, vectors = matches.doc_ids[unseen], matches.vectors[unseen]
    grades = _among(doc_ids, wanted)
    if grades.any():
        offsets = sum(person.reactions(doc_ids, vectors).values(), matches.scores[unseen])
        yield bpr.Example(person.signals.features(doc_ids), grades.astype(np.float32), offsets)


def _among(doc_ids: Ints, others: Ints) -> Bools:
    """`np.isin`, which on arrays this small takes five times as long."""
    marks = np.zeros(others.max() + 2, bool)
    marks[others] = True
    return marks.take(doc_ids, mode="clip")
