"""From a request's fields to the filter tree."""

from hybrid.schema.filters import Equals, Filter, Range, all_of
from hybrid.schema.messages import Options


def filter_of(options: Options) -> Filter:
    filters: list[Filter] = [Equals("genres", [genre]) for genre in options.genres]
    filters += [Equals(column, [value]) for column, value in options.where.items()]
    if options.person:
        filters.append(Equals("person", [options.person]))
    if options.year_min is not None or options.year_max is not None:
        filters.append(Range("year", options.year_min, options.year_max))
    if options.min_rating is not None:
        filters.append(Range("rating", options.min_rating))
    return all_of(*filters)
