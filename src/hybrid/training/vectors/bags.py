"""Films as weighted bags of the terms that have vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.schema.arrays import Longs
from hybrid.training.corpus import Corpus, Matrix

_BODY = {
    Field.TITLE: 3,
    Field.ALIAS: 1,
    Field.SERIES: 2,
    Field.PEOPLE: 0.5,
    Field.CHARACTERS: 1,
    Field.FACTS: 2,
    Field.PLOT: 1,
}


@dataclass
class Bags:
    """Each is film x chosen term. Tags stand apart so that training can hide them."""

    body: Matrix
    tags: Matrix
    genres: Matrix

    @classmethod
    def of(cls, corpus: Corpus, terms: Longs, films: Longs) -> Self:
        body, tags, genres = (
            corpus.counts(weights, films)[:, terms] for weights in (_BODY, {Field.TAGS: 1}, {Field.FACTS: 1})
        )
        is_genre = np.array([term.startswith("genre:") for term in corpus.terms(terms)], bool)
        genres.data *= is_genre[genres.indices]
        for counts in body, tags:
            np.log2(counts.data + 1, out=counts.data)
        return cls(body, tags, genres)
