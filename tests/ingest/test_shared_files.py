"""Files in the layouts of real ones that were once misread."""

import json

import msgspec
from ingest.films import load_movies

from hybrid.errors import InputError


def test_every_file_gives_the_expected_film(shared):
    folder, wrong = shared / "files", {}
    cases = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    for name, case in cases.items():
        pairs = list(zip(case.get("options", [])[::2], case.get("options", [])[1::2], strict=True))
        options = {
            "fields": dict(value.split("=") for option, value in pairs if option == "--field"),
            "encoding": dict(pairs).get("--encoding"),
        }
        for given in ({}, options):
            try:
                movies, _ = load_movies(folder / name, **given)
            except InputError as error:
                wrong[name] = str(error)
                continue
            (film,) = [movie for movie in movies if _plain(case["query"]) in _plain(movie.title)]
            read = {field: json.loads(msgspec.json.encode(getattr(film, field))) for field in case["expect"]}
            if (len(movies), read) != (case["films"], case["expect"]):
                wrong[name] = len(movies), read
    assert cases and not wrong, wrong


def _plain(title):
    return title.lower().replace("é", "e")
