"""Storable films with known answers, and the store protocol written out in plain Python to check against."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from hybrid.schema.arrays import Blobs, Rows, unit
from hybrid.schema.filters import Filter
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents
from hybrid.store.retrieval import TextRetriever

WIDTHS = {"text": 16, "taste": 7, "similar": 8}
GENRES = ["Drama", "Comedy", "Sci-Fi", "动画"]
WORDS = [f"w{rank}" for rank in range(300)]


@dataclass
class Film:
    movie: Movie
    doc_id: int
    words: list[str]
    prior: float = 0.0
    labels: list[str] = field(default_factory=list)
    vectors: dict = field(default_factory=dict)

    @property
    def record(self):
        return b"\x00\xff" + self.movie.id.encode()  # not UTF-8, as real records are not


def film(movie_id, doc_id, text, *, prior=0.0, labels=(), vectors=None, **facts):
    return Film(Movie(movie_id, text, **facts), doc_id, text.split(), prior, list(labels), vectors or {})


def ids(records):
    return [record[2:].decode() for record in records]


def axis(number, space="text"):
    return np.eye(WIDTHS[space], dtype=np.float32)[number]


def pack(films):
    terms, columns, counts, ends = {}, [], [], [0]
    for each in films:
        for word, count in Counter(each.words).items():
            columns.append(terms.setdefault(word, len(terms)))
            counts.append(count)
        ends.append(len(columns))
    return Documents(
        movies=[each.movie for each in films],
        doc_ids=np.array([each.doc_id for each in films], np.int32),
        priors=np.array([each.prior for each in films], np.float32),
        terms=list(terms),
        counts=Rows(np.array(ends, np.int64), np.array(columns, np.int32), np.array(counts, np.float32)),
        labels=[each.labels for each in films],
        records=Blobs.of([each.record for each in films]),
        vectors={
            space: np.array([each.vectors.get(space, np.zeros(width)) for each in films], np.float32)
            for space, width in WIDTHS.items()
        },
    )


def random_vector(rng, space):
    vector = np.array([rng.gauss(0, 1) for _ in range(WIDTHS[space])], np.float32)
    return vector * rng.uniform(0.2, 2) if space == "taste" else unit(vector)


def random_films(count, seed=0, lengths=(0, 1, 3, 8, 30, 41, 57, 200)):
    """Words follow Zipf's law, and the default lengths lie on both sides of where Lucene starts to round."""
    rng = random.Random(seed)
    shares = list(accumulate(1 / (rank + 1) for rank in range(len(WORDS))))
    films = []
    for doc_id in range(count):
        genres = tuple(rng.sample(GENRES, rng.randint(0, 2)))
        films.append(
            film(
                f"m{doc_id}",
                doc_id,
                " ".join(rng.choices(WORDS, cum_weights=shares, k=rng.choice(lengths))),
                prior=1 - math.log1p(doc_id) / math.log1p(count),
                labels=[*(f"genre:{genre}" for genre in genres), f"person:P {doc_id % 50}"],
                vectors={space: random_vector(rng, space) for space in WIDTHS if rng.random() < 0.8},
                genres=genres,
                year=rng.choice([None, *range(1985, 2005)]),
                rating=rng.choice([None, 2.5, 3.3, 3.7, 4.1]),
                votes=rng.choice([None, 7, 900, 2**24, 2**24 + 1]),
            )
        )
    return films


def random_filter(rng, count):
    choices = {
        "labels": [f"genre:{genre}" for genre in rng.sample(GENRES, rng.choice([1, 1, 2]))],
        "year_min": rng.randint(1985, 1995),
        "year_max": rng.randint(1995, 2005),
        "min_rating": rng.choice([3.3, 3.7]),
        "ids": [f"m{doc_id}" for doc_id in rng.sample(range(count + 5), 60)],
        "without_ids": [f"m{doc_id}" for doc_id in rng.sample(range(40), 10)] + ["unknown"],
        "without_doc_ids": np.array(rng.sample(range(count + 5), 50), np.int32),
    }
    return Filter(**{name: value for name, value in choices.items() if rng.random() < 0.17})


def random_text_leg(rng):
    words = rng.sample(WORDS[:8], rng.randint(0, 2)) + rng.sample([*WORDS, "unseen"], rng.randint(0, 4))
    return TextRetriever(
        {word: rng.choice([0.3, 1.0, 2.5]) for word in words},
        size=rng.choice([0, 1, 10, 80]),
        prior_weight=rng.choice([0.0, 3.0]),
        match_all=rng.random() < 0.2,
        sort=rng.choice([None] * 6 + ["year", "rating", "votes"]),
        facets=rng.random() < 0.3,
    )


def stored_length(length):
    """Lucene's SmallFloat.intToByte4, and back."""
    if length < 24:
        return length
    shift = max((length - 24).bit_length() - 4, 0)
    return 24 + ((length - 24) >> shift << shift)


def passes(film, wanted):
    movie = film.movie
    return (
        all(label in film.labels for label in wanted.labels)
        and (wanted.year_min is None or (movie.year is not None and movie.year >= wanted.year_min))
        and (wanted.year_max is None or (movie.year is not None and movie.year <= wanted.year_max))
        and (wanted.min_rating is None or (movie.rating is not None and movie.rating >= wanted.min_rating))
        and (wanted.ids is None or movie.id in wanted.ids)
        and movie.id not in wanted.without_ids
        and (wanted.without_doc_ids is None or film.doc_id not in wanted.without_doc_ids)
    )


class Oracle:
    def __init__(self, films):
        self.films = films
        self.frequency = Counter(word for film in films for word in set(film.words))
        self.count = sum(bool(film.words) for film in films)
        self.mean_length = sum(len(film.words) for film in films) / self.count

    def matches(self, wanted, leg=None):
        everything = leg is None or leg.match_all
        having = (film for film in self.films if everything or not leg.terms.keys().isdisjoint(film.words))
        return [film for film in having if passes(film, wanted)]

    def score(self, film, leg):
        score = leg.prior_weight * film.prior
        norm = 1.2 * (0.25 + 0.75 * stored_length(len(film.words)) / self.mean_length)
        for word, boost in leg.terms.items():
            times, frequency = film.words.count(word), self.frequency[word]
            idf = math.log(1 + (self.count - frequency + 0.5) / (frequency + 0.5))
            score += boost * idf * 2.2 * times / (times + norm)
        return score

    def check_text(self, request, answer):
        leg = request.text
        matches = self.matches(request.filter, leg)
        assert answer.total == min(len(matches), MAX_TOTAL)
        if leg.sort:
            matches.sort(key=lambda film: (-(getattr(film.movie, leg.sort) or -1), film.doc_id))
            assert ids(answer.text) == [film.movie.id for film in matches[: leg.size]]
            assert answer.text_scores == [0] * len(answer.text)
        else:
            scores = {film.movie.id: self.score(film, leg) for film in matches}
            best = _check_best(answer.text, scores, leg.size)
            np.testing.assert_allclose(answer.text_scores, best, atol=1e-4)
        if leg.facets:
            assert answer.genres == Counter(genre for film in matches for genre in film.movie.genres)
            assert answer.decades == Counter(
                film.movie.year // 10 * 10 for film in matches if film.movie.year
            )

    def check_vectors(self, request, answer):
        for leg, records in zip(request.vectors, answer.vectors, strict=True):
            films = self.matches(request.filter, request.text if leg.among_matches else None)
            having = [film for film in films if leg.space in film.vectors]
            scores = {film.movie.id: film.vectors[leg.space] @ leg.vector for film in having}
            if leg.floor is not None:
                scores = {movie_id: score for movie_id, score in scores.items() if score >= leg.floor}
            _check_best(records, scores, leg.size)


def _check_best(records, scores, size):
    """Films whose scores differ only by rounding may come in either order."""
    best = sorted(scores.values(), reverse=True)[:size]
    assert len(set(records)) == len(records)
    np.testing.assert_allclose([scores[movie_id] for movie_id in ids(records)], best, atol=1e-4)
    return best
