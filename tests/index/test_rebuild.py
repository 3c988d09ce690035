"""What a rebuild does with live updates, on both stores."""

import pytest
from index.library import FILMS, NEWCOMER
from support import servers

from hybrid.errors import DamagedError, InputError
from hybrid.schema.movie import Movie


def counts(summary):
    return summary.updates_kept, summary.updates_overridden, summary.updates_discarded


def test_a_change_lasts_until_its_cell_changes_and_a_deletion_holds(library):
    assert counts(library.build()) == (0, 0, 0)
    library.upsert(*(Movie(movie_id, "Live") for movie_id in ["1", "2", "3", "stays out", "gets a row"]))
    library.delete("4", "5")

    files = {"2": "Edited", "3": None, "5": "Edited", "gets a row": "From the Files"}
    expected = {
        "1": "Live",
        "2": "Edited",
        "6": "Cold Orbit",
        "stays out": "Live",
        "gets a row": "From the Files",
    }
    assert counts(library.build(files)) == (4, 3, 0)
    assert library.titles() == expected
    # The old cell comes back, and what it overrode does not.
    assert counts(library.build(files | {"2": FILMS["2"][0]})) == (4, 0, 0)
    assert library.titles() == expected | {"2": FILMS["2"][0]}

    assert counts(library.build(discard_updates=True)) == (0, 0, 4)
    assert library.titles() == {movie_id: film[0] for movie_id, film in FILMS.items()}


def test_a_catalogue_that_is_packed_for_its_size_gives_the_same_index(library, monkeypatch):
    def answers():
        index = library.open()
        found = [index.search(query).hits for query in ("", "ship", "robot rocket", "sequel 290")]
        return [[(hit.id, round(hit.score, 3)) for hit in hits] for hits in found], index.movie("x299")

    sequels = {f"x{number}": f"Sequel {number}" for number in range(300)}
    library.build(sequels)
    expected = answers()
    monkeypatch.setattr("hybrid.index.packed._LARGE", 0)
    library.build(sequels)
    assert answers() == expected
    library.build(catalog=None)
    assert answers() == expected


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


@pytest.mark.parametrize("es", [None])
def test_a_rollback_to_a_generation_that_was_removed_says_so(library):
    first = library.build().generation
    library.build()
    (library.files / first / "generation.json").unlink()
    with pytest.raises(DamagedError, match="is gone"):
        library.rollback()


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
        with servers.client(library.es) as client:
            client.delete(index=f"{library.name}.hybrid-{live}-model", id="model:0")
    assert "hybrid index" in library.run("query", "harbour").stderr
    summary = library.build()
    assert (summary.updates_kept, library.first("quillifer")) == (1, "new")


def test_updates_that_cannot_be_read_are_dropped_only_on_request(library):
    library.build()
    library.delete("1")
    if library.es:
        with servers.client(library.es) as client:
            client.indices.delete(index=f"{library.name}.hybrid-changes")
    else:
        (library.files / "changes" / "head").write_bytes(b"rot")
    with pytest.raises(DamagedError, match="--discard-updates"):
        library.build()
    library.build(discard_updates=True)
    assert set(library.titles()) == set(FILMS)


def test_a_rebuild_that_loses_much_is_refused_and_changes_nothing(library):
    live = library.build().generation
    library.upsert(NEWCOMER)
    before = library.titles()
    without_plots = [{"id": key, "title": film[0], "genres": film[1]} for key, film in FILMS.items()]
    for catalog, cause in [
        (
            library.catalogue({"5": None, "6": None}).rename(library.folder / "short.csv"),
            "lacks 2 of .* 6 films",
        ),
        ([{"title": "Too Many Requests", "status": 429}], "lacks 6 of"),
        (without_plots, "'plot' for 0 of"),
    ]:
        with pytest.raises(InputError, match=f"{cause}.*--force"):
            library.build(catalog=catalog, discard_updates=True)
    assert (library.stored_generations(), library.titles()) == ({live}, before)
    library.build(catalog=without_plots, force=True)
    assert (library.open().movie("1").plot, library.titles()) == ("", before)


def test_a_build_recovers_from_a_lost_alias_or_manifest(library):
    library.build()
    library.upsert(NEWCOMER)
    library.build({"1": "Mistake"}, discard_updates=True)
    live = library.rollback().live.name
    library.delete("2")
    before = library.titles()
    if library.es:  # as when a snapshot is restored without them
        with servers.client(library.es) as client:
            client.indices.delete_alias(index=f"{library.name}.hybrid-*", name="*")
    else:
        (library.files / "manifest.json").unlink()
    assert f"recovered {live}" in library.build(catalog=None).notes[-1]
    assert library.titles() == before
