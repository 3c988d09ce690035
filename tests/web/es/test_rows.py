"""`_source` is the film's row as it is now."""

import json

from web.serving import FILMS

import hybrid
from hybrid.schema.record import digest_of, stored_fields
from hybrid.store.candidates import fetch
from hybrid.web.es.hits.rows import rows_of


def test_a_row_that_was_kept_is_not_shown_once_its_film_changes(es, index_name):
    index = hybrid.build(FILMS[4:], name=index_name, es=es)

    def row():
        reader = index.searcher().reader
        film = stored_fields(fetch(reader, ["1"]).records[0])
        assert film.digest == digest_of(reader.movies(["1"])["1"])  # or no row would ever be found again
        return json.loads(rows_of([film], reader)["1"])

    assert row() == row() == FILMS[4]
    plot = FILMS[4]["plot"].replace(".", "!")  # which changes none of its terms
    index.upsert([{"id": "1", "plot": plot}])
    assert row() == FILMS[4] | {"plot": plot}
