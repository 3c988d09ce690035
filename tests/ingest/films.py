"""Loading, without the raw cells that only `source_row` reads."""

from hybrid.ingest import load


def load_dataset(*args, **options):
    dataset = load.load_dataset(*args, **options)
    _forget_cells(dataset.movies)
    return dataset


def load_movies(data, fields={}, **options):  # noqa: B006
    catalog = load.read_catalog(data, fields=fields, **options)
    _forget_cells(catalog.movies)
    return catalog.movies, catalog.files[0]


def _forget_cells(movies):
    for movie in movies:
        movie.source = {}
