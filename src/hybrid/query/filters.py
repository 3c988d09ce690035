"""From a request's fields to the filter tree."""

from contextlib import suppress

from hybrid.analysis.labels import LOOSE_COLUMNS, is_negated
from hybrid.errors import RequestError
from hybrid.query.kql import parse_kql
from hybrid.query.kql.values import equals, has_genre
from hybrid.schema.columns import ALSO_EXTRA, BUILT_IN, Columns
from hybrid.schema.filters import Cell, Equals, Filter, Not, Range, all_of, any_of
from hybrid.schema.messages import Options


def filter_of(options: Options, columns: Columns) -> Filter:
    filters = list(map(_genre, options.genres))
    filters += [_where(name, text, columns) for name, text in options.where.items()]
    if options.person:
        filters.append(Equals("person", [options.person]))
    if options.year_min is not None or options.year_max is not None:
        filters.append(Range("year", options.year_min, options.year_max))
    if options.min_rating is not None:
        filters.append(Range("rating", options.min_rating))
    if options.filter:
        filters.append(parse_kql(options.filter, columns))
    return all_of(*filters)


def _genre(genre: str) -> Filter:
    return Not(has_genre(genre.lstrip()[1:])) if is_negated(genre) else has_genre(genre)


def _where(name: str, text: str, columns: Columns) -> Filter:
    """A column of the catalogue's own matches by its text as well as by its type: "90 min" or 90."""
    field = columns.get(name, source_first=True)
    if not columns.typed:
        is_field = field and (field.path in LOOSE_COLUMNS or field.path == "year")
        return equals(field, text) if field and is_field else Cell(name, text)
    column = columns.column(name) or (field.column if field else None)
    if column and column.type != "nested":
        is_cell = column.path not in BUILT_IN or column.field in ALSO_EXTRA
    else:  # an object, or a list of them, goes by its "name"
        is_cell = columns.column(f"{name}.name") is not None
    if not is_cell:
        return equals(field or columns.find(name), text)
    tests: list[Filter] = [Cell(column.name if column else name, text)]
    for each in dict.fromkeys(filter(None, [field, field and columns.get(name)])):
        with suppress(RequestError):
            tests.append(equals(each, text))
    return any_of(*tests)
