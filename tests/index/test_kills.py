"""`kill -9` and a full disk, with real processes, on both stores."""

import random
import signal
import time

from index import children
from index.library import NEWCOMER, PROCESSES, finish, start

from hybrid.schema.movie import Movie

KILLED = -signal.SIGKILL


def test_a_killed_build_leaves_a_whole_index_and_the_next_one_cleans_up(library):
    library.build()
    library.upsert(NEWCOMER, Movie("1", "Live"))
    before = library.titles()
    for moment in ["Learning vectors", "after create", "before switch"]:
        assert finish(start(children.die, library, moment, "build", {"1": "Edited"})) == KILLED
        assert library.titles() == before, moment
        assert len(library.stored_generations()) <= 2

    # The killed builds had read the edited row, but were never live: it still counts as a change.
    assert finish(start(children.die, library, "after switch", "build", {"1": "Edited"})) == KILLED
    assert library.titles() == before | {"1": "Edited"}

    previous = library.store.live().name
    summary = library.build({"1": "Edited"})
    assert (summary.updates_kept, summary.updates_overridden) == (1, 0)
    assert library.stored_generations() == {previous, summary.generation}


def test_a_killed_first_build_leaves_no_index(library):
    assert finish(start(children.die, library, "after create", "build")) == KILLED
    assert "hybrid index" in library.run("query", "harbour").stderr
    assert library.stored_generations() != (after := {library.build().generation})
    assert library.stored_generations() == after


def test_a_killed_update_or_rollback_is_made_whole_or_not_at_all(library):
    library.build({"1": "Older"})
    library.build()
    expected = library.titles()
    for action, last_call, change in [
        (("upsert", NEWCOMER), "apply", lambda: expected.update(new=NEWCOMER.title)),
        (("delete", "2"), "apply", lambda: expected.pop("2")),
        (("rollback",), "switch", lambda: expected.update({"1": "Older"})),
    ]:
        assert finish(start(children.die, library, f"before {last_call}", *action)) == KILLED
        assert library.titles() == expected, action
        assert finish(start(children.die, library, f"after {last_call}", *action)) == KILLED
        change()
        assert library.titles() == expected, action
    assert library.build({"1": "Older"}).updates_kept == 2
    assert library.titles() == expected


def test_without_room_on_this_machine_a_build_fails_cleanly(library, tmp_path):
    live = library.build().generation
    errors, catalogue = tmp_path / "stderr", library.catalogue({"1": "Edited"})
    assert finish(start(children.run_without_room, library, errors, "index", catalogue)) == 1
    assert "File too large" in errors.read_text()
    assert library.stored_generations() == {live}
    assert library.titles()["1"] == "Harbour Lights"
    library.build({"1": "Edited"})
    assert library.titles()["1"] == "Edited"


def test_a_kill_during_mixed_writes_loses_nothing_acknowledged(library):
    library.build()
    done, rng = [], random.Random(0)
    for first in (0, 1000, 2000):
        ours, theirs = PROCESSES.Pipe(duplex=False)
        writer = start(children.write_until_killed, library, first, theirs)
        assert ours.poll(60)
        time.sleep(rng.uniform(0, 0.1))
        writer.kill()
        assert finish(writer) == KILLED
        while ours.poll():
            done.append(ours.recv())

    for rebuilt in (False, True):
        if rebuilt:
            library.build(catalog=None)
        index, titles = library.open(), library.titles()
        assert index.movie("1").votes > done[-1] <= int(index.rules()[0].query)
        for number in done:
            assert f"n{number}" in titles and f"gone{number}" not in titles
            assert index.searcher().reader.profile(f"u{number}")
