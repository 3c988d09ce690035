"""Does personal ranking find what people went on to like?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from hybrid.evaluate.metrics import ndcg
from hybrid.personal.taste import BPR, Profile, Taste
from hybrid.schema.arrays import Floats, Ints
from hybrid.schema.dataset import Ratings
from hybrid.schema.messages import Request
from hybrid.search.searcher import Searcher
from hybrid.store.embedded.segment import Segment
from hybrid.store.protocol import Reader
from hybrid.training.taste.split import Case, genre_queries, questions
from hybrid.training.train import Trained

SYSTEMS = ("popularity", "BPR alone", "full ranker")
_K = 10
_MAX_SEARCHES = 8000


class RankingRow(Struct):
    """nDCG@10, or None where there was nobody to score."""

    name: str
    users: float | None
    visitors: float | None


class RankingTable(Struct):
    user_searches: int
    visitor_searches: int
    rows: list[RankingRow]


@dataclass
class _WithProfiles:
    films: Reader
    profiles: dict[str, bytes]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.films, name)

    def profile(self, user: str) -> bytes | None:
        return self.profiles.get(user)


def compare_rankings(trained: Trained, ratings: Ratings, cases: Sequence[Case], seed: int) -> RankingTable:
    """The full ranker gets a genre as the query's text. The other two are handed it as an exact filter."""
    model, films = trained.model, trained.films.whole()
    reader = _WithProfiles(Segment.of(films), dict(trained.profiles))
    searcher = Searcher(model, reader)
    movies, doc_ids = films.movies, films.doc_ids
    votes = np.bincount(ratings.films, minlength=len(movies)).astype(np.float32)
    factors = model.taste.films[model.taste.rated.find(doc_ids), BPR]
    searches = [(case, query, wanted) for case in cases for query, wanted in questions(case, movies)]
    genres = [genre_queries(movie) for movie in movies]
    in_genre = {
        query: doc_ids[[not query or query in own for own in genres]]
        for query in {query for _, query, _ in searches}
    }

    scores: dict[bool, list[list[float]]] = {False: [], True: []}
    for at in np.random.default_rng(seed).permutation(len(searches))[:_MAX_SEARCHES].tolist():
        case, query, wanted = searches[at]
        user = None if case.user is None else ratings.user_ids[case.user]
        stored = None if user is None else reader.profile(user)
        profile = Profile.decode(stored) if stored else None
        unseen = np.setdiff1d(in_genre[query], case.recent if profile is None else profile.doc_ids)
        request = Request(
            query=query, user=user, recent=[movies[film].id for film in case.recent.tolist()], unseen=True
        )
        found = [
            _best(unseen, votes[unseen]),
            _best(unseen, factors[unseen] @ _bpr_factors(model.taste, profile, case.recent)),
            model.ids.find(hit.id for hit in searcher.search(request).hits),
        ]
        grades = dict.fromkeys(wanted.tolist(), 1.0)
        scores[user is None].append([ndcg(films.tolist(), grades, _K) for films in found])

    users, visitors = (
        np.mean(own, axis=0).tolist() if own else [None] * len(SYSTEMS) for own in scores.values()
    )
    rows = [RankingRow(*row) for row in zip(SYSTEMS, users, visitors, strict=True)]
    return RankingTable(len(scores[False]), len(scores[True]), rows)


def _bpr_factors(taste: Taste, profile: Profile | None, recent: Ints) -> Floats:
    if profile is not None:
        return profile.factors
    factors: Floats = taste.films[taste.rated.find(recent), BPR].sum(axis=0)
    factors /= max(len(recent), 1)
    factors[0] = 1
    return factors


def _best(films: Ints, scores: Floats) -> Ints:
    return films[(-scores).argsort(kind="stable")[:_K]]
