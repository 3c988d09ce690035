"""One page of a list, as hits."""

import msgspec

from hybrid.schema.record import stored_fields
from hybrid.search.pipeline import Results
from hybrid.store.protocol import Reader
from hybrid.web.es.dsl import Json
from hybrid.web.es.hits.highlight import Highlighter
from hybrid.web.es.hits.rows import rows_of
from hybrid.web.es.hits.sorting import Sort
from hybrid.web.es.hits.source import Picker
from hybrid.web.es.request import Body


def hits_of(results: Results, body: Body, sort: Sort, reader: Reader, index: str) -> list[Json]:
    listing, columns = results.listing, reader.columns()
    places = range(body.offset, min(body.offset + body.size, len(listing.records)))
    films = [stored_fields(listing.records[place]) for place in places]
    needs_rows = body._source is not False or body.highlight is not None
    rows = rows_of(films, reader) if needs_rows else {}
    picker = Picker(body._source)
    highlighter = body.highlight and Highlighter(body.highlight, columns.public, _words(results))
    hits = []
    for place, film in zip(places, films, strict=True):
        score = listing.scores[place]
        hit: Json = {
            "_index": index,
            "_id": film.id,
            "_score": score if sort.has_score or body.track_scores else None,
        }
        if needs_rows and film.id not in rows:
            continue  # deleted this moment
        if body._source is True and not highlighter:
            hit["_source"] = msgspec.Raw(rows[film.id])
        elif needs_rows:
            row = msgspec.json.decode(rows[film.id])
            if body._source is not False:
                hit["_source"] = picker.pick(row)
            if highlighter and (fragments := highlighter.of(row)):
                hit["highlight"] = fragments
        if not sort.is_by_score:
            hit["sort"] = sort.values(results.found.sort_values[place] if sort.keys else (), score)
        if body.explain:
            parts = [_explanation(name, value, []) for name, value in listing.parts(place) if value]
            hit["_explanation"] = _explanation("sum of:", score, parts)
        hits.append(hit)
    return hits


def _words(results: Results) -> list[str]:
    query = results.query
    return [*query.words, *(query.completion.endings if query.completion else ())]


def _explanation(description: str, value: float, details: list[Json]) -> Json:
    return {"value": value, "description": description, "details": details}
