"""Packs what the ranker knows of each film into its record."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
import numpy as np

from hybrid.analysis.analyzer import stems
from hybrid.analysis.fields import Field
from hybrid.analysis.normalize import runs
from hybrid.analysis.titles import sequel_number, without_article
from hybrid.analysis.vocabulary import new_term_number
from hybrid.query.intent import ALL_CHATTER
from hybrid.schema import record
from hybrid.schema.arrays import Blobs, Floats, Ints, Longs, unit
from hybrid.schema.movie import Movie
from hybrid.schema.visible import visible
from hybrid.search.model import Model, Norms
from hybrid.training.corpus import Corpus

# BM25's k1 and b for each field. With k1 = 0 a term is simply there or not.
_K1 = np.array([0, 0, 0, 0.5, 0.5, 1.2, 0, 1.2], np.float32)
_B = np.array([0, 0, 0, 0, 0.3, 0.4, 0, 0.7], np.float32)
_USUAL_TITLE = 3  # words
_USUAL_VARIETY = 0.55  # nearly every real plot has a larger share of distinct terms
_SHOWN = [name for name in record.StoredFields.__struct_fields__ if name != "digest"]
_CHUNK = 20_000  # films packed at a time, to bound the scratch memory


def measure_norms(corpus: Corpus) -> Norms:
    lengths = np.diff(corpus.ends).reshape(-1, len(Field))
    years, ratings, votes = (own[own != 0] if own.any() else np.ones(1) for own in _numbers(corpus.movies))
    return Norms(
        field_lengths=np.maximum(lengths.sum(axis=0) / np.maximum((lengths > 0).sum(axis=0), 1), 1).tolist(),
        most_votes=float(votes.max()),
        usual_votes=float(np.median(votes)),
        mean_rating=float(ratings.mean()),
        rating_spread=float(ratings.std()) or 1.0,
        latest_year=float(np.quantile(years, 0.99)),
    )


def _numbers(movies: Iterable[Movie]) -> np.ndarray:
    """The years, the ratings and the votes. What is unknown is 0."""
    return np.fromiter(((m.year or 0, m.rating or 0, m.votes or 0) for m in movies), (float, 3)).T


def priors(movies: Sequence[Movie], norms: Norms | None = None) -> Floats:
    """Without `norms`, these are the whole catalogue."""
    votes = np.array([movie.votes or 0 for movie in movies], np.float64)
    most = norms.most_votes if norms else votes.max(initial=1)
    known: Floats = np.minimum(np.log1p(votes) / np.log1p(most), 1).astype(np.float32)
    return known


class Packer:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self._hidden = [column for column in model.columns if column.hidden]
        self._corpus, self._norms, self._vocabulary = corpus, model.norms, model.vocabulary
        # The model's number for each of the corpus's terms.
        self._numbers = np.empty(len(corpus.lookup), np.int32)
        self._numbers[corpus.lookup.positions] = model.vocabulary.lookup.find_hashes(corpus.lookup.hashes)
        new = (self._numbers < 0).nonzero()[0]
        self._numbers[new] = list(map(new_term_number, corpus.terms(new)))

    def pack(self, films: Longs, doc_ids: Ints, vectors: Floats, similar: Floats | None) -> Blobs:
        return Blobs.of(self._records(films, doc_ids, vectors, similar))

    def _records(
        self, films: Longs, doc_ids: Ints, vectors: Floats, similar: Floats | None
    ) -> Iterator[bytes]:
        for start in range(0, len(films), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            movies = [self._corpus.movies[film] for film in films[chunk].tolist()]
            stored = [
                _stored_fields(
                    visible(movie, self._hidden) if self._hidden else movie, record.digest_of(movie)
                )
                for movie in movies
            ]
            headers = self._headers(movies, vectors[chunk], self._stuffing(films[chunk]))
            headers["doc_id"] = doc_ids[chunk]
            if similar is not None:
                headers["session"] = np.rint(127 * unit(similar[chunk, : record.SESSION_DIMENSIONS]))
            headers["terms_at"] = [record.HEADER.itemsize + len(fields) for fields in stored]
            heads = headers.view(f"V{record.HEADER.itemsize}").tolist()
            yield from map(b"".join, zip(heads, stored, self._entries(films[chunk]), strict=True))

    def _headers(self, movies: list[Movie], vectors: Floats, stuffing: np.ndarray) -> np.ndarray:
        norms, headers = self._norms, np.zeros(len(movies), record.HEADER)
        titles = [without_article(runs(movie.title)) for movie in movies]
        years, ratings, votes = _numbers(movies)
        lengths = np.array([len(words) for words in titles])
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
        sure = np.where(votes > 0, votes / (votes + norms.usual_votes), 0.5) * (ratings > 0)
        quality = np.clip((ratings - norms.mean_rating) / norms.rating_spread, -4, 4) * sure
        numbers = {
            "year": years,
            "rating": ratings,
            "votes": votes,
            "sequel": [sequel_number(words) for words in titles],
            "title_idf": [self._title_idf(movie.title) for movie in movies],
            "title_norm": 2.2 / (1.3 + 0.9 * lengths / _USUAL_TITLE),  # BM25's, for a word that occurs once
            "scale": scales,
            "prior": priors(movies, norms),
            "quality": quality,
            "recency": np.exp(np.minimum(years - norms.latest_year, 0) / 15),
            "unliked": np.maximum((votes == 0) * (norms.most_votes > 1), np.clip(-quality - 1, 0, 1)),
            "stuffed": stuffing,
            "length": np.log1p(lengths),
        }
        headers["numbers"] = np.column_stack([numbers[name] for name in record.NUMBERS])
        headers["title"] = ["".join(words).encode()[: record.TITLE_BYTES] for words in titles]
        headers["vector"] = np.rint(vectors / scales[:, None])
        return headers

    def _stuffing(self, films: Longs) -> np.ndarray:
        """0 for ordinary prose, rising to 1 for a title or plot that only repeats a few words."""
        rows = films[:, None] * len(Field) + np.array([Field.TITLE, Field.PLOT])
        starts, ends = self._corpus.entries.indptr, self._corpus.ends
        distinct = (starts[rows + 1] - starts[rows] + 4) / (ends[rows + 1] - ends[rows] + 4)
        stuffing: np.ndarray = np.clip((_USUAL_VARIETY - distinct.min(axis=1)) / 0.4, 0, 1)
        return stuffing

    def _title_idf(self, title: str) -> float:
        words = [word for word in self._corpus.reader.analyzer.words(title) if word not in ALL_CHATTER]
        known, rarest = self._vocabulary.find(terms := stems(words)), self._vocabulary.rarest_idf
        return sum(known[term].idf if term in known else rarest for term in terms) or 1.0

    def _entries(self, films: Longs) -> list[bytes]:
        rows = (films[:, None] * len(Field) + np.arange(len(Field))).ravel()
        entries = self._corpus.entries[rows]
        sizes = np.diff(entries.indptr)
        fields = (rows % len(Field)).repeat(sizes)
        lengths = (self._corpus.ends[rows + 1] - self._corpus.ends[rows]).repeat(sizes)
        k1, b = _K1[fields], _B[fields]
        damping = k1 * (1 - b + b * lengths / np.array(self._norms.field_lengths)[fields])
        impacts = np.clip(
            np.rint(entries.data * (k1 + 1) / (entries.data + damping) / record.IMPACT_STEP), 1, 7
        )
        numbers = self._numbers[entries.indices].astype(np.int64)
        packed = numbers << record.TERM_SHIFT | fields << 3 | impacts.astype(np.int64)
        ends = entries.indptr[:: len(Field)].astype(np.int64) * record.ENTRY.itemsize
        return Blobs(packed.astype(record.ENTRY).view(np.uint8), ends).take(range(len(films)))


def _stored_fields(movie: Movie, digest: int) -> bytes:
    fields = record.StoredFields(*[getattr(movie, name) for name in _SHOWN])
    fields.digest = digest
    packed = msgspec.json.encode(fields)
    return packed + b" " * (-len(packed) % record.ENTRY.itemsize)
