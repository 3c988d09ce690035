"""What a rebuild does with live updates, on both stores."""

import pytest
from elasticsearch import Elasticsearch
from index.library import FILMS, NEWCOMER

from hybrid.errors import DamagedError
from hybrid.schema.movie import Movie


def counts(summary):
    return summary.updates_kept, summary.updates_overridden, summary.updates_discarded


def test_updates_last_until_their_rows_change(library):
    assert counts(library.build()) == (0, 0, 0)
    library.upsert(*(Movie(movie_id, "Live") for movie_id in ["1", "2", "3", "stays out", "gets a row"]))
    library.delete("4", "5")

    files = {"2": "Edited", "3": None, "5": "Edited", "gets a row": "From the Files"}
    expected = {
        "1": "Live",
        "2": "Edited",
        "5": "Edited",
        "6": "Cold Orbit",
        "stays out": "Live",
        "gets a row": "From the Files",
    }
    assert counts(library.build(files)) == (3, 4, 0)
    assert library.titles() == expected
    assert counts(library.build(files)) == (3, 0, 0)
    assert library.titles() == expected

    assert counts(library.build(discard_updates=True)) == (0, 0, 3)
    assert library.titles() == {movie_id: film[0] for movie_id, film in FILMS.items()}


def test_updates_made_while_a_build_runs_do_not_wait_and_are_kept(library):
    library.build()
    made = []

    def update_meanwhile(step):
        made.append(f"during {len(made)}")
        library.upsert(Movie(made[-1], step))
        if step.startswith("Switching"):
            library.delete("2")

    summary = library.build({"1": "Edited"}, progress=update_meanwhile)
    assert counts(summary) == (len(made) + 1, 0, 0)
    assert set(library.titles()) == {*FILMS, *made} - {"2"}


@pytest.mark.parametrize("files", [{}, {"1": "Second"}], ids=["the older files", "the newer files"])
def test_after_a_rollback_neither_builds_files_count_as_a_change(library, files):
    library.build()
    library.build({"1": "Second"})
    library.upsert(Movie("1", "Live"))
    library.rollback()
    assert counts(library.build(files)) == (1, 0, 0)
    assert library.titles()["1"] == "Live"


def test_a_rollback_undoes_the_discarding_of_updates(library):
    library.build()
    library.upsert(NEWCOMER)
    library.build(discard_updates=True)
    assert library.first("quillifer") is None
    library.rollback()
    assert counts(library.build()) == (1, 0, 0)
    assert library.first("quillifer") == "new"


def test_a_build_that_fails_takes_its_generation_with_it(library):
    live = library.build().generation

    def interrupt(step):
        if step.startswith("Switching"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        library.build({"1": "Edited"}, progress=interrupt)
    assert library.stored_generations() == {live}
    assert library.titles()["1"] == "Harbour Lights"


def test_a_rebuild_mends_a_damaged_model_and_keeps_the_updates(library):
    live = library.build().generation
    library.upsert(NEWCOMER)
    model = library.store.model_file(live)
    model.unlink()  # not in place, as this process has it mapped
    model.write_bytes(b"rot")
    if library.es:
        with Elasticsearch(library.es) as client:
            client.delete(index=f"{library.name}.hybrid-{live}-model", id="model:0")
    assert "hybrid index" in library.run("query", "harbour").stderr
    summary = library.build()
    assert (summary.updates_kept, library.first("quillifer")) == (1, "new")
    assert "damaged" in summary.notes[-1]


def test_updates_that_cannot_be_read_are_dropped_only_on_request(library):
    live = library.build().generation
    library.delete("1")
    if library.es:
        with Elasticsearch(library.es) as client:
            client.indices.delete(index=f"{library.name}.hybrid-{live}-model")
    else:
        for overlay in library.store.model_file(live).parent.glob("overlay-*"):
            overlay.write_bytes(b"rot")
    with pytest.raises(DamagedError, match="--discard-updates"):
        library.build()
    library.build(discard_updates=True)
    assert set(library.titles()) == set(FILMS)
