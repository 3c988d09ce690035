"""Everything a query server holds: all that was learned, and nothing of the films' text."""

from dataclasses import dataclass, field
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from hybrid.analysis.analyzer import Analyzer, genre_term
from hybrid.analysis.vocabulary import Vocabulary
from hybrid.encoders.term_vectors import TermVectors
from hybrid.personal.similar import Similar
from hybrid.personal.taste import Taste
from hybrid.query.spelling.speller import Speller
from hybrid.ranking.query_log import QueryLog
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Hashes, Lookup
from hybrid.schema.columns import Column
from hybrid.schema.dataset import Synonym

_FEW_GENRES = 100  # well under the number that a build keeps, even if each has several spellings


@dataclass
class Norms:
    """What is usual in this catalogue, so that a film added live is measured like the rest."""

    field_lengths: list[float]
    most_votes: float
    usual_votes: float
    mean_rating: float
    rating_spread: float
    latest_year: float


@dataclass
class Model:
    ids: Lookup  # id -> doc id
    fingerprints: Hashes  # by doc id
    chinese: NDArray[np.uint8]  # JSON: the Chinese words in use, with jieba's counts
    synonyms: dict[str, list[Synonym]]  # by the phrase's stems; the phrase and its meanings are analysed
    genres: dict[str, str]  # key -> the catalogue's commonest spelling; the commonest genres only
    vocabulary: Vocabulary
    speller: Speller
    norms: Norms
    space: TermVectors
    ranker: Scorer
    memory: QueryLog | None = None
    taste: Taste = field(default_factory=Taste.blank)
    similar: Similar | None = None
    columns: list[Column] = field(default_factory=list)
    trained_queries: Lookup = field(default_factory=lambda: Lookup.of([]))  # of the judgments and clicks

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(lambda: msgspec.json.decode(self.chinese.data, type=dict[str, int]))

    @cached_property
    def genre_words(self) -> frozenset[str] | None:
        """The catalogue's genres as a query's words spell them, run together. None if there are many."""
        if len(self.genres) > _FEW_GENRES:
            return None
        return frozenset(genre_term(genre).removeprefix("genre:") for genre in self.genres.values())
