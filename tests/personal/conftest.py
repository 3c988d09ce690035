from contextlib import contextmanager

import pytest
from personal import clubs
from support import command, servers

import hybrid
from hybrid import sample


@contextmanager
def _indexed(es, *files):
    name = servers.unique_name()
    built = command.run("index", *files, *command.on(name, es))
    assert built.code == 0, built.stderr
    yield hybrid.open(name, es=es)
    if es:
        servers.delete_indices(es, name)


@pytest.fixture(scope="session")
def club_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clubs")
    return clubs.write_films(folder / "films.csv"), "--ratings", clubs.write_ratings(folder / "ratings.csv")


@pytest.fixture(scope="session")
def index(es, club_files):
    """The planted clubs, read-only."""
    with _indexed(es, *club_files) as opened:
        yield opened


@pytest.fixture(scope="session")
def unrated_index(es):
    """The demo's films, without ratings."""
    with _indexed(es, sample.FILMS) as opened:
        yield opened
