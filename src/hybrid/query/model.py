"""What the parser knows of a catalogue."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from hybrid.analysis.analyzer import Analyzer, genre_term
from hybrid.analysis.speller import Speller
from hybrid.analysis.vocabulary import Vocabulary
from hybrid.encoders.term_vectors import TermVectors
from hybrid.query.constraints.facts import CatalogFacts
from hybrid.query.constraints.reader import ConstraintReader
from hybrid.query.log import QueryLog
from hybrid.schema.dataset import Synonym

_FEW_GENRES = 100  # well under the number that a build keeps, even if each has several spellings


@dataclass(kw_only=True)
class QueryModel:
    chinese: NDArray[np.uint8]  # JSON: the Chinese words in use, with jieba's counts
    synonyms: dict[str, list[Synonym]]  # by the phrase's stems; the phrase and its meanings are analysed
    genres: dict[str, str]  # key -> the catalogue's commonest spelling; the commonest genres only
    vocabulary: Vocabulary
    speller: Speller
    space: TermVectors
    query_log: QueryLog | None = None
    facts: CatalogFacts | None = None  # format 1 has none

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(lambda: msgspec.json.decode(self.chinese.data, type=dict[str, int]))

    @cached_property
    def genre_words(self) -> frozenset[str] | None:
        """The catalogue's genres as a query's words spell them, run together. None if there are many."""
        if len(self.genres) > _FEW_GENRES:
            return None
        return frozenset(genre_term(genre).removeprefix("genre:") for genre in self.genres.values())

    @cached_property
    def constraints(self) -> ConstraintReader:
        facts = self.facts or CatalogFacts(genres=list(self.genres.values()))
        return ConstraintReader(facts, self.vocabulary, self.speller, self.analyzer)
