"""The catalogue, analysed once: every film's terms as numbers, field by field."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, chain, count, pairwise
from typing import Any

import msgspec
import numpy as np
from scipy import sparse

from hybrid.analysis.analyzer import Analyzer, handle, phrases, stems
from hybrid.analysis.chinese import standard_dictionary
from hybrid.analysis.fields import Field, FieldReader
from hybrid.analysis.normalize import fold, has_han, runs
from hybrid.analysis.vocabulary import IDF_STEP, MAX_TERMS, Vocabulary
from hybrid.errors import InputError
from hybrid.schema.arrays import Blobs, Floats, Ints, Longs, Lookup
from hybrid.schema.dataset import Synonym
from hybrid.schema.movie import Movie

Matrix = Any  # a scipy.sparse.csr_array; scipy has no type annotations
_READ, _COUNTED = 2000, 50_000  # films at a time, to bound the scratch memory
_PHRASE_SAMPLE = 10_000  # films that are read for frequent phrases


@dataclass
class Corpus:
    movies: Sequence[Movie]
    reader: FieldReader
    lookup: Lookup  # term -> number
    spellings: Blobs  # number -> term. A million films have several million, too many to keep as objects
    entries: Matrix  # (film, field) x term: how often it occurs, up to 255. Field f of film i is row 8i + f
    ends: Longs  # how many terms were read before each of those rows, and in all

    @classmethod
    def read(cls, movies: Sequence[Movie], reader: FieldReader) -> Corpus:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        ends, starts, columns, counts = array("q", [0]), array("i", [0]), array("i"), array("B")
        for chunk in batched(movies, _READ, strict=False):
            tokens, stops = array("i"), array("i", [0])
            for terms in chain.from_iterable(map(reader.read, chunk)):
                tokens.extend(map(numbers.__getitem__, terms))
                stops.append(len(tokens))
            if len(numbers) > MAX_TERMS:
                raise InputError(f"The catalogue has over {MAX_TERMS:,} distinct terms: split it in two.")
            ends.extend(map(ends[-1].__add__, stops[1:]))
            layout = np.ones(len(tokens), np.int32), np.frombuffer(tokens, np.int32), np.array(stops)
            found = sparse.csr_array(layout, (len(stops) - 1, len(numbers)))
            found.sum_duplicates()
            starts.frombytes((found.indptr[1:] + len(columns)).tobytes())
            columns.frombytes(found.indices.tobytes())
            counts.frombytes(found.data.clip(max=255).astype(np.uint8).tobytes())
        layout = np.frombuffer(counts, np.uint8), np.frombuffer(columns, np.int32), np.array(starts)
        entries = sparse.csr_array(layout, (len(ends) - 1, len(numbers)))
        spellings = Blobs.of(map(str.encode, numbers))
        return cls(movies, reader, Lookup.of(numbers), spellings, entries, np.frombuffer(ends, np.int64))

    def terms(self, numbers: Ints | Longs | None = None) -> list[str]:
        """These, or all."""
        wanted = range(len(self.lookup)) if numbers is None else numbers.tolist()
        return list(map(bytes.decode, self.spellings.take(wanted)))

    def rows(self, films: Longs, fields: Iterable[Field]) -> Matrix:
        """(film, field) x term, as floats."""
        return self.entries[(films[:, None] * len(Field) + np.array(list(fields))).ravel()].astype(np.float32)

    def counts(self, weights: Mapping[Field, float], films: Longs) -> Matrix:
        """film x term: the weighted sum of these fields."""
        rows = self.rows(films, weights)
        values = np.tile(np.array(list(weights.values()), np.float32), len(films))
        rows.data *= values.repeat(np.diff(rows.indptr))
        layout = rows.data, rows.indices, rows.indptr[:: len(weights)].copy()
        counts = sparse.csr_array(layout, (len(films), len(self.lookup)))
        counts.sum_duplicates()
        return counts

    def films_with(self, fields: Iterable[Field]) -> Floats:
        """For each term, how many films have it in any of these fields."""
        weights, found = dict.fromkeys(fields, 1.0), np.zeros(len(self.lookup), np.float32)
        for films in np.array_split(np.arange(len(self.movies)), len(self.movies) // _COUNTED + 1):
            found += np.bincount(self.counts(weights, films).indices, minlength=len(found))
        return found

    def vocabulary(self) -> Vocabulary:
        films = self.films_with(Field)
        idf = self._idf(films)
        names = self.films_with([Field.TITLE, Field.ALIAS, Field.SERIES, Field.CHARACTERS])
        facts = np.column_stack([idf, names / films, self.films_with([Field.PEOPLE]) / films])
        by_field = np.full((len(films) + 1, len(Field)), round(idf.max() / IDF_STEP), np.uint8)
        for field in Field:
            by_field[:-1, field] = np.rint(self._idf(np.maximum(self.films_with([field]), 1)) / IDF_STEP)
        return Vocabulary(self.lookup, facts, by_field, float(idf.max()))

    def _idf(self, films: Floats) -> Floats:
        return np.log1p((len(self.movies) - films + 0.5) / (films + 0.5))


def read_catalogue(
    movies: Sequence[Movie], wanted: Iterable[int] = (), synonyms: Sequence[Synonym] = ()
) -> tuple[Corpus, dict[str, int]]:
    """The corpus, and the part of the Chinese dictionary that it uses. `wanted` films get a handle."""
    meanings = {text for synonym in synonyms for text in (synonym.phrase, *synonym.meanings)}
    dictionary: dict[str, int] = {}

    def load_dictionary() -> dict[str, int]:
        names = {name for movie in movies for name in (*movie.people, *movie.genres) if has_han(name)}
        own = (run for name in sorted(names) for run in runs(name) if has_han(run))
        dictionary.update(standard_dictionary(_characters(movies), own))
        return dictionary

    analyzer = Analyzer(load_dictionary)
    used = _frequent_phrases(movies[:_PHRASE_SAMPLE], analyzer) | {handle(movies[at].id) for at in wanted}
    used |= {phrase for text in meanings for phrase in phrases(runs(text))}
    corpus = Corpus.read(movies, FieldReader(analyzer, used.__contains__))
    found = zip(dictionary, corpus.lookup.find(dictionary).tolist(), strict=True)
    return corpus, {word: dictionary[word] for word, number in found if number >= 0 or len(word) == 1}


def _characters(movies: Sequence[Movie]) -> str:
    """Those that the films are written in, folded."""
    found: set[str] = set()
    for film in map(msgspec.json.encode, movies):
        if not film.isascii():
            found.update(film.decode())
    return "".join(map(fold, found))


def _frequent_phrases(movies: Sequence[Movie], analyzer: Analyzer) -> set[str]:
    """The pairs of words in tags, and those that plots put together far more often than chance would."""
    tags = {tag for movie in movies for tag in movie.tags if not has_han(tag)}
    found = {phrase for tag in tags for phrase in phrases(analyzer.words(tag))}
    terms = stems(runs(" ".join(movie.plot for movie in movies if not has_han(movie.plot))))
    singles = Counter(terms)
    for (first, second), together in Counter(pairwise(terms)).items():
        if together >= 4 and together * len(terms) >= 30 * singles[first] * singles[second]:
            found.add(f"{first}_{second}")
    return found
