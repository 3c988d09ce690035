"""From a request's options to the filter that every leg applies."""

from collections.abc import Sequence

from hybrid.analysis.labels import label
from hybrid.schema.arrays import Ints
from hybrid.schema.messages import Options
from hybrid.store.retrieval import Filter


def filter_of(
    options: Options,
    ids: Sequence[str] | None = None,
    *,
    seen: Ints | None = None,
    without: str | None = None,
) -> Filter:
    """`seen` holds the doc ids of what the user has rated, and `without` is an id to leave out."""
    labels = [label("genre", genre) for genre in options.genres]
    labels += [label(column, value) for column, value in options.where.items()]
    if options.person:
        labels.append(label("person", options.person))
    return Filter(
        labels=labels,
        year_min=options.year_min,
        year_max=options.year_max,
        min_rating=options.min_rating,
        ids=ids,
        without_ids=(options.recent if options.unseen else []) + ([] if without is None else [without]),
        without_doc_ids=seen if options.unseen else None,
    )
