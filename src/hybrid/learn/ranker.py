"""Trains the text ranker: first on the catalogue, then on labels if held-out queries say that they help."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import sparse

from hybrid.learn import bpr
from hybrid.learn.clicks import Labelled
from hybrid.model.arrays import Bools, Rows
from hybrid.model.memory import Memory
from hybrid.model.scorer import Scorer
from hybrid.search.features import FROM_MEMORY, PRIOR, features
from hybrid.search.query import Query
from hybrid.search.searcher import Searcher
from hybrid.search.understand import understand

_MAX_QUERIES = 12_000  # to build examples from; more add time and little else
_MIN_QUERIES = 100  # below this, held-out queries cannot tell a gain from luck
_HIDDEN_FROM, _UNITS = 1_000, 48  # the hidden layer needs this many queries
_HELD_OUT = 0.15
_NEW_FILM_SHARE = 0.35  # how often training pretends that no past query wanted the film
_CATALOGUE_L2, _LABEL_L2 = 300.0, 3.0


class Verdict(NamedTuple):
    ranker: Scorer
    memory: Memory | None
    queries: list[tuple[Query, Labelled]]  # those that the vectors may be tuned on
    note: str


def catalogue_ranker(searcher: Searcher, made_up: Sequence[Labelled], seed: int) -> Scorer:
    """Made-up queries are only roughly like real ones, so they move the hand-set weights only a little."""
    examples = []
    for labelled in made_up:
        example, _ = _example(searcher, understand(searcher.model, labelled.query), labelled)
        examples.append(example)
    return bpr.fit(examples, Scorer.of(PRIOR.tolist()), l2=_CATALOGUE_L2, seed=seed)


def label_ranker(searcher: Searcher, labels: Sequence[Labelled], source: str, seed: int) -> Verdict:
    """`searcher` has the ranker to beat, and `source` names the labels in the note."""
    model, random = searcher.model, np.random.default_rng(seed)
    queries = [(understand(model, labelled.query), labelled) for labelled in labels]
    memory = _remember(queries, len(model.vocabulary.lookup))
    # Judgments are taken at their word for the queries they name. Clicks must prove themselves.
    judged = [pair for pair in queries if pair[1].others_trust == 1]
    fallback = _remember(judged, len(model.vocabulary.lookup)) if judged else None
    if len(queries) < _MIN_QUERIES:
        note = f"{len(queries):,} queries from {source} are too few to check a ranker on, so its weights stay"
        return Verdict(model.ranker, fallback, [], f"{note} as the catalogue set them.")

    examples, checks = _examples(Searcher(replace(model, memory=memory), searcher.reader), queries, random)
    held_out = max(int(len(examples) * _HELD_OUT), _MIN_QUERIES // 2)
    units = _UNITS if len(examples) >= _HIDDEN_FROM else 0
    trained = bpr.fit(examples[held_out:], model.ranker, units=units, l2=_LABEL_L2, seed=seed)
    before = np.array([bpr.ndcg(model.ranker, _forgetful(check)) for check in checks[:held_out]])
    after = np.array([bpr.ndcg(trained, check) for check in checks[:held_out]])
    figures = f"nDCG@10 on {held_out:,} held-out queries went from {before.mean():.3f} to {after.mean():.3f}"
    if (after - before).mean() <= 1.65 * (after - before).std() / held_out**0.5:
        note = f"The ranker does not use {source}: {figures}, which is no clear gain."
        return Verdict(model.ranker, fallback, [], note)
    return Verdict(trained, memory, queries, f"The ranker learned from {source}: {figures}.")


def _examples(
    searcher: Searcher, queries: list[tuple[Query, Labelled]], random: Generator
) -> tuple[list[bpr.Example], list[bpr.Example]]:
    """Shuffled examples, and the same cut down to the films that a fair check may count.

    Features are out of fold: a query never votes for itself, and often no query that wanted its film does.
    """
    wanted_by: dict[int, list[int]] = {}
    for at, (_, labelled) in enumerate(queries):
        for film, grade in labelled.grades.items():
            if grade >= 0.5:
                wanted_by.setdefault(film, []).append(at)
    examples, checks = [], []
    for at in random.permutation(len(queries))[:_MAX_QUERIES].tolist():
        query, labelled = queries[at]
        hidden = np.zeros(len(queries), bool)
        hidden[at] = True
        if random.random() < _NEW_FILM_SHARE:
            hidden[
                wanted_by.get(max(labelled.grades, key=lambda film: (labelled.grades[film], -film)), [])
            ] = True
        example, graded = _example(searcher, query, labelled, hidden)
        examples.append(example)
        # Against unshown films any log would seem to help: the model would learn what was shown.
        counted = graded | (labelled.others_trust == 1)
        checks.append(
            example if counted.all() else bpr.Example(example.features[counted], example.grades[counted])
        )
    return examples, checks


def _example(
    searcher: Searcher, query: Query, labelled: Labelled, hidden: Bools | None = None
) -> tuple[bpr.Example, Bools]:
    """The pool that the product's own recall gives, and which of its films have a label."""
    pool = searcher.pool(query)
    serials = pool.serials.tolist()
    grades = np.array([labelled.grades.get(serial, -1) for serial in serials], np.float32)
    trust = np.array([labelled.trust.get(serial, 1) for serial in serials], np.float32)
    trust[grades < 0] = labelled.others_trust
    found = features(searcher.model, query, pool, pool.impacts(query), hidden)
    return bpr.Example(found, np.maximum(grades, 0), trust=trust), grades >= 0


def _forgetful(example: bpr.Example) -> bpr.Example:
    """The example as a model without past queries sees it."""
    return example._replace(features=example.features * ~FROM_MEMORY)


def _remember(queries: list[tuple[Query, Labelled]], terms: int) -> Memory:
    nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
    asked = [query.asked() or nothing for query, _ in queries]
    ends = np.cumsum([0, *(len(numbers) for numbers, _ in asked)])
    numbers, weights = (np.concatenate(side) for side in zip(*asked, strict=True))
    postings = sparse.csr_array((weights, numbers, ends), (len(asked), terms)).tocsc()
    grades = [labelled.grades for _, labelled in queries]
    return Memory(
        Rows(postings.indptr.astype(np.int64), postings.indices.astype(np.int32), postings.data),
        Rows(
            np.cumsum([0, *map(len, grades)]),
            np.array([film for graded in grades for film in graded], np.int32),
            np.array([grade for graded in grades for grade in graded.values()], np.float32),
        ),
    )
