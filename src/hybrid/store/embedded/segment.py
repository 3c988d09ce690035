"""A fixed set of films, searchable in memory or straight from a mapped file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.catalog.movie import Movie
from hybrid.model.arrays import Bools, Floats, Longs, Lookup, Rows
from hybrid.store.protocol import K1, MAX_TOTAL, B, Films, Filter, Recall, Recalled


def _best(rows: Longs, scores: Floats, size: int) -> tuple[Longs, Floats]:
    if 0 < size < len(rows):
        kept = (scores >= np.partition(scores, -size)[-size]).nonzero()[0]
        rows, scores = rows[kept], scores[kept]
    order = (-scores).argsort(kind="stable")[:size]
    return rows[order], scores[order]


@dataclass
class Segment:
    films: Films
    terms: Lookup
    postings: Rows
    ids: Lookup
    labels: dict[str, list[int]]
    columns: dict[str, Floats]
    has_vector: dict[str, Bools]

    @classmethod
    def of(cls, films: Films, exact: bool = False) -> Self:
        counts = films.counts
        rows = np.arange(len(counts), dtype=np.int32).repeat(np.diff(counts.ends))
        lengths = np.bincount(rows, counts.values, len(counts)).astype(np.int64)
        size = max(np.count_nonzero(lengths), 1)
        shift = np.maximum(np.frexp(np.maximum(lengths - 24, 0))[1] - 4, 0)
        stored = np.where(lengths < 24, lengths, 24 + ((lengths - 24) >> shift << shift))
        norms = K1 * (1 - B + B * stored / max(lengths.sum() / size, 1))
        frequency = np.bincount(counts.columns, minlength=len(films.terms))
        idf = np.log1p((size - frequency + 0.5) / (frequency + 0.5))
        scores = (K1 + 1) * idf[counts.columns] * counts.values / (counts.values + norms[rows])
        order = counts.columns.argsort(kind="stable")
        postings = Rows(np.append(0, frequency.cumsum()), rows[order], scores[order].astype(np.float32))
        labels: dict[str, list[int]] = {}
        for row, own in enumerate(films.labels):
            for label in own:
                labels.setdefault(label, []).append(row)
        columns = {
            key: np.array([getattr(movie, key) for movie in films.movies], np.float32)
            for key in ("year", "rating", "votes")
        }
        ids = Lookup.of(movie.id for movie in films.movies)
        has_vector = {str(space): vectors.any(axis=1) for space, vectors in films.vectors.items()}
        return cls(films, Lookup.of(films.terms), postings, ids, labels, columns, has_vector)

    def _allowed(self, wanted: Filter) -> Bools:
        allowed = np.ones(len(self.ids), bool)
        for label in wanted.labels:
            has = np.zeros_like(allowed)
            has[self.labels.get(label, [])] = True
            allowed &= has
        if wanted.year_min is not None:
            allowed &= self.columns["year"] >= wanted.year_min
        if wanted.year_max is not None:
            allowed &= self.columns["year"] <= wanted.year_max
        if wanted.min_rating is not None:
            allowed &= self.columns["rating"] >= wanted.min_rating
        if wanted.ids is not None:
            allowed &= np.isin(np.arange(len(allowed)), self.ids.find(wanted.ids))
        if wanted.without_ids:
            allowed &= ~np.isin(np.arange(len(allowed)), self.ids.find(wanted.without_ids))
        if wanted.without_serials is not None:
            allowed &= ~np.isin(self.films.serials, wanted.without_serials)
        return allowed

    def recall(self, request: Recall) -> Recalled:
        allowed = matches = self._allowed(request.filter)
        answer = Recalled([], [], 0, [])
        if leg := request.text:
            scores = np.zeros(len(allowed), np.float32)
            for term, boost in zip(self.terms.find(leg.terms).tolist(), leg.terms.values(), strict=True):
                if term >= 0:
                    span = slice(self.postings.ends[term], self.postings.ends[term + 1])
                    np.add.at(scores, self.postings.columns[span], self.postings.values[span] * boost)
            matches = allowed if leg.match_all else allowed & (scores > 0)
            rows = matches.nonzero()[0]
            if leg.sort:
                top, _ = _best(rows, np.nan_to_num(self.columns[leg.sort][rows], nan=-1), leg.size)
                scores = np.zeros(len(top), np.float32)
            else:
                top, scores = _best(rows, scores[rows] + leg.prior_weight * self.films.priors[rows], leg.size)
            answer.text, answer.text_scores = self.films.records.take(top.tolist()), scores.tolist()
            answer.total = min(len(rows), MAX_TOTAL)
            if leg.facets:
                movies = [self.films.movies[row] for row in rows]
                answer.genres = dict(Counter(genre for movie in movies for genre in movie.genres))
                answer.decades = dict(Counter(movie.year // 10 * 10 for movie in movies if movie.year))
        for near in request.vectors:
            if near.space not in self.has_vector:
                answer.vectors.append([])
                continue
            rows = ((matches if near.among_matches else allowed) & self.has_vector[near.space]).nonzero()[0]
            top, _ = _best(rows, (self.films.vectors[near.space] @ near.vector)[rows], near.size)
            answer.vectors.append(self.films.records.take(top.tolist()))
        return answer

    def movies(self, ids: Sequence[str]) -> dict[str, Movie]:
        rows = self.ids.find(ids).tolist()
        return {movie_id: self.films.movies[row] for movie_id, row in zip(ids, rows, strict=True) if row >= 0}

    def profile(self, user: str) -> bytes | None:
        return None
