"""Trains the ranker's taste side, on what people went on to like.

The signals are fitted without those likes. Otherwise the ranker would learn to trust a leak.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from hybrid.personal.person import DEPTH, Person, rated_films
from hybrid.personal.signals import SIGNALS
from hybrid.query.parser import parse
from hybrid.query.planning.plan import Selection
from hybrid.query.planning.planner import TOPIC, plan_search
from hybrid.ranking.personal import BROAD_WEIGHT
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Bools, Floats, Ints
from hybrid.schema.dataset import Ratings
from hybrid.schema.movie import Movie
from hybrid.search.pipeline import Pipeline
from hybrid.training import bpr
from hybrid.training.taste.fit import fit_taste
from hybrid.training.taste.split import Case, hold_out, questions, select

PRIOR = Scorer.of({name: weight for name, (weight, _) in SIGNALS.items()})
_MAX_RATINGS = 4_000_000  # to fit a fold's signals on
_FOLDS = 6
_VISITORS = 600  # to play in all; twice as many are played as known users
_QUESTIONS = 4  # for each case, at most
_MATCHES = 3000  # of each query, the best known that candidates can be drawn from
_HIDDEN_FROM, _UNITS = 1000, 16  # the hidden layer needs this many examples
_L2 = 60.0


class _Matches(NamedTuple):
    """The films that match one broad query, in recall order. They are the same for everyone."""

    doc_ids: Ints
    vectors: Floats
    scores: Floats  # from the ranker's text side, on the scale of its taste side


def taste_rankers(
    pipeline: Pipeline, movies: Sequence[Movie], text: Floats, ratings: Ratings, seed: int
) -> tuple[Scorer, Scorer, int]:
    """For users, for visitors, and how many searches they learned from. `text` holds the films' vectors."""
    random = np.random.default_rng(seed)
    matches: dict[str, _Matches] = {}
    of_users: list[bpr.Example] = []
    of_visitors: list[bpr.Example] = []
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
            examples = of_visitors if case.user is None else of_users
            asked = list(questions(case, movies))
            for at in random.permutation(len(asked))[:_QUESTIONS].tolist():
                query, wanted = asked[at]
                if query not in matches:
                    matches[query] = _match(pipeline, query)
                if query not in in_space:
                    in_space[query] = taste.vectors(matches[query].doc_ids)
                examples += _example(person, case, matches[query], in_space[query], wanted)
    return _fit(of_users, seed), _fit(of_visitors, seed), len(of_users) + len(of_visitors)


def _fit(examples: list[bpr.Example], seed: int) -> Scorer:
    units = _UNITS if len(examples) >= _HIDDEN_FROM else 0
    # All candidates: keeping as negatives only the films that the prior favours would teach its opposite.
    size = max((len(example.grades) for example in examples), default=0)
    return bpr.fit(examples, PRIOR, units=units, l2=_L2, epochs=8, hardest=size, seed=seed)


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
        earlier, cases = hold_out(ratings, turn[size : 3 * size], turn[:size])
        if cases and len(earlier.users):
            yield earlier, cases


def _match(pipeline: Pipeline, text: str) -> _Matches:
    plan = plan_search(parse(pipeline.model, text), Selection(_MATCHES))
    recall = pipeline.retrieve(replace(plan, depth=_MATCHES))
    return _Matches(recall.films.doc_ids, recall.films.vectors, pipeline.score(recall).scores / BROAD_WEIGHT)


def _example(
    person: Person, case: Case, matches: _Matches, in_space: Floats, wanted: Ints
) -> Iterator[bpr.Example]:
    """The candidates that the text and taste retrievers find for this person, if one is wanted."""
    if person.signals is None:
        return
    seen = case.recent if person.seen is None else person.seen
    unseen = (~_among(matches.doc_ids, seen)).nonzero()[0]
    suited = -(in_space @ person.signals.vector)[unseen]
    if len(unseen) > DEPTH:
        unseen = np.union1d(unseen[: TOPIC.text], unseen[suited.argpartition(DEPTH)[:DEPTH]])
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
