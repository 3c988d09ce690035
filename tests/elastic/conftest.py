from contextlib import closing

import pytest
from elastic.proxy import Proxy
from index.library import Library
from support import servers


@pytest.fixture
def proxy(es_url):
    with closing(Proxy(es_url)) as proxy:
        yield proxy


@pytest.fixture(scope="session")
def client(es_url):
    with servers.client(es_url) as client:
        yield client


@pytest.fixture
def library(index_name, es_url, proxy, tmp_path):
    """Reached through the proxy. Nothing is indexed yet."""
    return Library(index_name, proxy.url, tmp_path)


@pytest.fixture(scope="session")
def built_once(es_url, tmp_path_factory):
    library = Library(servers.unique_name(), es_url, tmp_path_factory.mktemp("built"))
    library.build()
    yield library
    servers.delete_indices(es_url, library.name)


@pytest.fixture
def built(built_once, proxy, tmp_path):
    """An index reached through the proxy. Tests share it, and must leave its films as they were."""
    return Library(built_once.name, proxy.url, tmp_path)
