"""Which queries may be scored? Never one that the model was trained on."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from msgspec import Struct

from hybrid.analysis.query_keys import are_among, query_key
from hybrid.errors import InputError
from hybrid.evaluate.metrics import relevant
from hybrid.schema.arrays import Lookup, hash_text
from hybrid.schema.dataset import Judged

# New queries are scored on the index itself if there are this many, or they are this share of all.
_ENOUGH, _ENOUGH_SHARE = 100, 0.1
_HELD_OUT_SHARE = 0.25


class Counts(Struct):
    given: int
    without_relevant: int  # no film of the index has a grade above 0, so there is nothing to find
    overlapping: int  # of the others, those that the index was trained on
    scored: int
    retrained_on: int | None  # None: the index itself was scored


class Split(NamedTuple):
    test: list[Judged]
    train: list[Judged] | None  # what to train a model on, if the index's own cannot be scored
    counts: Counts
    notes: list[str]


def split(given: Sequence[Judged], trained: Lookup, limit: int | None, seed: int) -> Split:
    """At most `limit` queries are scored. The choice depends on the seed, not on the file's order."""
    usable = [judged for judged in given if relevant(judged.grades)]
    if not usable:
        raise InputError(
            "No judgment gives a film of this index a grade above 0, so there is nothing to find."
        )
    usable.sort(key=lambda judged: (hash_text(f"{seed} {query_key(judged.query)}"), judged.query))
    new = list(compress(usable, ~are_among((judged.query for judged in usable), trained)))

    train = None
    if len(new) >= min(_ENOUGH, _ENOUGH_SHARE * len(usable)):
        test = new[:limit]
    else:
        test = usable[: max(round(_HELD_OUT_SHARE * len(usable)), 1)][:limit]
        held_out = {query_key(judged.query) for judged in test}
        train = [judged for judged in usable if query_key(judged.query) not in held_out]
    counts = Counts(
        given=len(given),
        without_relevant=len(given) - len(usable),
        overlapping=len(usable) - len(new),
        scored=len(test),
        retrained_on=None if train is None else len(train),
    )
    return Split(sorted(test, key=lambda judged: judged.query), train, counts, _notes(counts, seed))


def _notes(counts: Counts, seed: int) -> list[str]:
    usable = counts.given - counts.without_relevant
    notes = []
    if counts.without_relevant:
        notes.append(f"Left out, for having no relevant film: {counts.without_relevant:,} of the queries.")
    overlap = f"Overlap with the queries that the index was trained on: {counts.overlapping:,} of {usable:,}"
    if counts.retrained_on is not None:
        return [
            *notes,
            f"{overlap}, so the index itself cannot be scored.",
            f"Held out {counts.scored:,} at random (seed {seed}) and scored a model trained in memory "
            f"on the other {counts.retrained_on:,}. The index is unchanged.",
        ]
    notes.append(f"{overlap}, left out." if counts.overlapping else f"{overlap}.")
    if counts.scored < (new := usable - counts.overlapping):
        notes.append(f"Scored a random {counts.scored:,} of {new:,} (seed {seed}); --queries 0 scores all.")
    return notes
