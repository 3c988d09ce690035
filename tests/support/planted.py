"""Storable films with known answers, and the store protocol written out in plain Python to check against."""

import math
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import ge, le
from operator import gt as above
from operator import lt as below

import numpy as np
from pytest import approx

from hybrid.schema import filters as tree
from hybrid.schema.aggregations import Buckets, Count, Counted, Histogram, Stats, Summary, Terms
from hybrid.schema.arrays import Blobs, Rows, unit
from hybrid.schema.columns import Column, Columns
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.store.documents import Documents, LazyDocuments
from hybrid.store.retrieval import SortKey, TextRetriever

WIDTHS = {"text": 16, "taste": 7, "similar": 8}
GENRES = ["Drama", "Comedy", "Noodles", "面条"]
WORDS = [f"w{rank}" for rank in range(300)]
REGIONS = ["DE", "FR", "US"]
OFFERS = (Column("offers", "nested"), Column("offers.region", "keyword"), Column("offers.price", "number"))
KEYWORDS, NUMBERS = (
    ["genres", "actors", "extra.offers.region"],
    ["year", "rating", "votes", "extra.offers.price"],
)


@dataclass
class Film:
    movie: Movie
    doc_id: int
    words: list[str]
    prior: float = 0.0
    vectors: dict = field(default_factory=dict)

    @property
    def record(self):
        return b"\x00\xff" + self.movie.id.encode()  # not UTF-8, as real records are not


def film(movie_id, doc_id, text, *, prior=0.0, vectors=None, **facts):
    return Film(Movie(movie_id, text, **facts), doc_id, text.split(), prior, vectors or {})


def ids(records):
    return [record[2:].decode() for record in records]


def axis(number, space="text"):
    return np.eye(WIDTHS[space], dtype=np.float32)[number]


def pack(films, columns=OFFERS):
    widths = WIDTHS | {space: len(vector) for each in films for space, vector in each.vectors.items()}
    terms, numbers, counts, ends = {}, [], [], [0]
    for each in films:
        for word, count in Counter(each.words).items():
            numbers.append(terms.setdefault(word, len(terms)))
            counts.append(count)
        ends.append(len(numbers))
    return Documents(
        movies=[each.movie for each in films],
        doc_ids=np.array([each.doc_id for each in films], np.int32),
        priors=np.array([each.prior for each in films], np.float32),
        terms=list(terms),
        counts=Rows(np.array(ends, np.int64), np.array(numbers, np.int32), np.array(counts, np.float32)),
        records=Blobs.of([each.record for each in films]),
        vectors={
            space: np.array([each.vectors.get(space, np.zeros(width)) for each in films], np.float32)
            for space, width in widths.items()
        },
        columns=Columns(columns),
    )


def lazily(films, columns=OFFERS, typed=True):
    """As a build hands them to a store."""
    schema = Columns(columns) if typed else Columns(typed=False)

    def take(rows):
        return replace(pack(films[rows.start : rows.stop], columns), columns=schema)

    return LazyDocuments(len(films), pack(films, columns).vectors, schema, take)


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
        offers = [
            {"region": rng.choice(REGIONS), "price": rng.choice([None, 0, 2.99, 3.5, 12])}
            for _ in range(rng.randint(0, 3))
        ]
        films.append(
            film(
                f"m{doc_id}",
                doc_id,
                " ".join(rng.choices(WORDS, cum_weights=shares, k=rng.choice(lengths))),
                prior=1 - math.log1p(doc_id) / math.log1p(count),
                vectors={space: random_vector(rng, space) for space in WIDTHS if rng.random() < 0.8},
                genres=genres,
                actors=(f"P {doc_id % 50}", f"P {doc_id % 7}"),
                extra={"offers": offers},
                year=rng.choice([None, *range(1985, 2005)]),
                rating=rng.choice([None, 2.5, 3.3, 3.7, 4.1]),
                votes=rng.choice([None, 7, 900, 2**24, 2**24 + 1]),
            )
        )
    return films


def random_filter(rng, count, depth=2):
    if depth == 2 and rng.random() < 0.3:
        return tree.ALL
    if depth and rng.random() < 0.5:
        parts = [random_filter(rng, count, depth - 1) for _ in range(2)]
        return rng.choice([tree.And(parts), tree.Or(parts), tree.Not(parts[0])])
    region = tree.Equals("extra.offers.region", [rng.choice(REGIONS).lower()])
    cheap = tree.Range("extra.offers.price", lt=3.5)
    return rng.choice(
        [
            tree.Equals("genres", rng.sample(GENRES, rng.choice([1, 2]))),
            tree.Equals("votes", [7, 2**24 + 1]),
            tree.Range("year", rng.randint(1985, 1995), rng.randint(1995, 2005)),
            tree.Range("rating", **{rng.choice(["gte", "gt", "lte", "lt"]): rng.choice([3.3, 3.7])}),
            tree.Exists(rng.choice(KEYWORDS + NUMBERS)),
            tree.Ids([f"m{doc_id}" for doc_id in rng.sample(range(count + 5), 60)]),
            tree.DocIds(np.array(rng.sample(range(count + 5), 50), np.int32)),
            tree.And([region, cheap]),
            tree.Nested("extra.offers", tree.And([rng.choice([region, tree.Not(region)]), cheap])),
        ]
    )


def random_text_retriever(rng):
    words = rng.sample(WORDS[:8], rng.randint(0, 2)) + rng.sample([*WORDS, "unseen"], rng.randint(0, 4))
    clauses = [tree.AnyTerm(rng.sample([*words, "w9", "w30"], rng.randint(1, 2))) for _ in range(2)]
    columns = rng.sample(KEYWORDS + NUMBERS, rng.choice([0, 0, 0, 0, 1, 2]))
    return TextRetriever(
        {word: rng.choice([0.3, 1.0, 2.5]) for word in words},
        size=rng.choice([0, 1, 10, 80]),
        prior_weight=rng.choice([0.0, 3.0]),
        match_all=rng.random() < 0.2,
        sort=[SortKey(column, rng.random() < 0.5) for column in columns],
        required=rng.choice([tree.ALL, tree.ALL, tree.And(clauses), tree.Or(clauses)]),
    )


def random_aggregations(rng, count):
    column, order = rng.choice(KEYWORDS + NUMBERS), rng.choice(["count", "count", "value"])
    own = {
        "terms": Terms(column, rng.choice([2, 100]), order, rng.random() < 0.7),
        "a[>]": Stats(rng.choice(NUMBERS)),
        "steps": Histogram(
            rng.choice(["year", "extra.offers.price"]), rng.choice([2, 10]), rng.choice([0, 1])
        ),
    }
    return rng.choice([{}, own | {"all": Count(), "some": Count(random_filter(rng, count), own)}])


def stored_length(length):
    """Lucene's SmallFloat.intToByte4, and back."""
    if length < 24:
        return length
    shift = max((length - 24).bit_length() - 4, 0)
    return 24 + ((length - 24) >> shift << shift)


def values(film, column, offer=None):
    if column.startswith("extra."):
        offers = [offer] if offer else film.movie.extra.get("offers", [])
        own = [each[column.rpartition(".")[2]] for each in offers]
    else:
        own = getattr(film.movie, column)
    return [value for value in (own if isinstance(own, tuple | list) else [own]) if value is not None]


def _key(value):
    return value.lower() if isinstance(value, str) else value


def passes(film, wanted, offer=None):
    match wanted:
        case tree.And(parts):
            return all(passes(film, part, offer) for part in parts)
        case tree.Or(parts):
            return any(passes(film, part, offer) for part in parts)
        case tree.Not(inner):
            return not passes(film, inner, offer)
        case tree.Nested(_, inner):
            return any(passes(film, inner, each) for each in film.movie.extra.get("offers", []))
        case tree.Ids(ids):
            return film.movie.id in ids
        case tree.DocIds(doc_ids):
            return film.doc_id in doc_ids.tolist()
        case tree.AnyTerm(terms):
            return any(term in film.words for term in terms)
        case tree.Equals(column, given):
            return any(_key(own) == _key(value) for own in values(film, column, offer) for value in given)
        case tree.Range(column, gte, lte, gt, lt):
            bounds = [(ge, gte), (le, lte), (above, gt), (below, lt)]
            own = values(film, column, offer)
            return any(all(at is None or holds(value, at) for holds, at in bounds) for value in own)
    return bool(values(film, wanted.column, offer))


def aggregate(wanted, films):
    if isinstance(wanted, Count):
        films = [film for film in films if passes(film, wanted.filter)]
        return Counted(
            len(films), {name: aggregate(each, films) for name, each in wanted.aggregations.items()}
        )
    by_film = [values(film, wanted.column) for film in films]
    if isinstance(wanted, Stats):
        every = [value for own in by_film for value in own]
        return Summary(len(every), min(every, default=None), max(every, default=None), approx(sum(every)))
    if isinstance(wanted, Histogram):
        by_film = [[value - (value - wanted.offset) % wanted.interval for value in own] for own in by_film]
        return Buckets(dict(sorted(Counter(round(step) for own in by_film for step in set(own)).items())))
    counts = sorted(
        Counter(value for own in by_film for value in set(own)).items(), key=lambda at: _key(at[0])
    )
    counts.sort(key=lambda at: at[1] if wanted.order == "count" else _key(at[0]), reverse=wanted.descending)
    return Buckets(dict(counts[: wanted.size]), sum(count for _, count in counts[wanted.size :]))


def sort_value(film, key):
    return (max if key.descending else min)(map(_key, values(film, key.column)), default=None)


class Oracle:
    def __init__(self, films):
        self.films = films
        self.frequency = Counter(word for film in films for word in set(film.words))
        self.count = sum(bool(film.words) for film in films)
        self.mean_length = sum(len(film.words) for film in films) / self.count

    def matches(self, wanted, retriever=None):
        everything = retriever is None or retriever.match_all
        having = (
            film for film in self.films if everything or not retriever.terms.keys().isdisjoint(film.words)
        )
        wanted = tree.all_of(wanted, retriever.required if retriever else tree.ALL)
        return [film for film in having if passes(film, wanted)]

    def score(self, film, retriever):
        score = retriever.prior_weight * film.prior
        norm = 1.2 * (0.25 + 0.75 * stored_length(len(film.words)) / self.mean_length)
        for word, boost in retriever.terms.items():
            times, frequency = film.words.count(word), self.frequency[word]
            idf = math.log(1 + (self.count - frequency + 0.5) / (frequency + 0.5))
            score += boost * idf * 2.2 * times / (times + norm)
        return score

    def check_text(self, request, answer):
        retriever = request.text
        matches = self.matches(request.filter, retriever)
        is_exact = request.exact_total or request.aggregations
        assert answer.total == (len(matches) if is_exact else min(len(matches), MAX_TOTAL))
        if retriever.sort:
            matches.sort(key=lambda film: film.doc_id)
            for key in reversed(retriever.sort):
                known = [film for film in matches if sort_value(film, key) is not None]
                known.sort(key=lambda film, key=key: sort_value(film, key), reverse=key.descending)
                matches = known + [film for film in matches if sort_value(film, key) is None]
            first = matches[: retriever.size]
            assert ids(answer.text) == [film.movie.id for film in first]
            assert answer.sort_values == [
                tuple(sort_value(film, key) for key in retriever.sort) for film in first
            ]
            assert answer.text_scores == [0] * len(answer.text)
        else:
            scores = {film.movie.id: self.score(film, retriever) for film in matches}
            best = _check_best(answer.text, scores, retriever.size)
            np.testing.assert_allclose(answer.text_scores, best, atol=1e-4)

    def check_vectors(self, request, answer):
        for retriever, records in zip(request.vectors, answer.vectors, strict=True):
            first = request.filter if retriever.pre_filter is None else retriever.pre_filter
            films = self.matches(first, request.text if retriever.among_matches else None)
            scored = [
                (film.vectors[retriever.space] @ retriever.vector, film)
                for film in films
                if retriever.space in film.vectors
            ]
            scores = {
                film.movie.id: score
                for score, film in sorted(scored, key=lambda at: -at[0])[: retriever.size]
                if (retriever.floor is None or score >= retriever.floor) and passes(film, request.filter)
            }
            _check_best(records, scores, retriever.size)

    def check_aggregations(self, request, answer):
        found = {movie_id for records in answer.vectors for movie_id in ids(records)}
        found.update(
            film.movie.id for film in (self.matches(request.filter, request.text) if request.text else ())
        )
        expected = aggregate(
            Count(aggregations=request.aggregations), [f for f in self.films if f.movie.id in found]
        )
        assert answer.aggregations == expected.aggregations
        for name, result in answer.aggregations.items():
            if isinstance(result, Buckets):
                assert list(result.counts) == list(expected.aggregations[name].counts)

    def check(self, request, answer):
        if request.text:
            self.check_text(request, answer)
        self.check_vectors(request, answer)
        self.check_aggregations(request, answer)


def _check_best(records, scores, size):
    """Films whose scores differ only by rounding may come in either order."""
    best = sorted(scores.values(), reverse=True)[:size]
    assert len(set(records)) == len(records)
    np.testing.assert_allclose([scores[movie_id] for movie_id in ids(records)], best, atol=1e-4)
    return best
