import pytest
from support import servers
from support.planted import lazily

from hybrid.store.connect import open_store


def _publish(store, films, profiles=(), model=None):
    generation = store.create(lazily(films), model or {}, profiles, {"films": len(films)})
    store.switch(generation.name)
    return generation.name


@pytest.fixture(scope="session")
def publish():
    """`publish(store, films)` makes them live and gives the generation's name."""
    return _publish


@pytest.fixture
def store(index_name, es):
    return open_store(index_name, es)


@pytest.fixture(scope="module")
def reader_of(es):
    """`reader_of(films)` stores them under a name of their own."""
    names = []

    def reader_of(films, profiles=()):
        names.append(servers.unique_name())
        store = open_store(names[-1], es)
        return store.reader(_publish(store, films, profiles))

    yield reader_of
    for name in names if es else ():
        servers.delete_indices(es, name)
