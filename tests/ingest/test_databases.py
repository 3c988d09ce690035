"""Catalogues in SQLite, PostgreSQL and Elasticsearch."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine
from support import command, servers, unavailable

from hybrid.errors import HybridError, InputError, RequestError
from hybrid.ingest.catalog.source_rows import source_row
from hybrid.ingest.load import read_catalog

PASSWORD = "open-sesame"


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "my films.db")) as database, database:
        database.execute("create table films (film_id integer, name text, year integer, note text)")
        database.execute("insert into films values (1, 'Up', 2009, null), (2, 'Heat: 100%', 1995, 'long')")
    return path


def test_sqlite(sqlite):
    movies, columns, *_ = read_catalog(f"sqlite:///{sqlite}")
    assert source_row(movies[0], columns) == {"film_id": 1, "name": "Up", "year": 2009, "note": None}
    chosen = read_catalog(
        f"sqlite:///{sqlite}", sql="select * from films where name like '% :x%' or year < 2000"
    )
    assert [(movie.id, movie.title) for movie in chosen.movies] == [("2", "Heat: 100%")]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select * from movies", "no such table: movies"),
        ("delete from films", "readonly database"),
        ("select name, name from films", "have one name"),
        ("select * from films where year = 0", "is empty"),
    ],
)
def test_a_query_that_gives_no_films_says_why(sqlite, sql, message):
    with pytest.raises(InputError, match=message):
        read_catalog(f"sqlite:///{sqlite}", sql=sql)
    assert len(read_catalog(f"sqlite:///{sqlite}").movies) == 2


def test_a_database_is_named_by_its_url(sqlite):
    with pytest.raises(InputError, match="unable to open"):
        read_catalog(f"sqlite:///{sqlite}x", sql="select 1")
    assert list(sqlite.parent.iterdir()) == [sqlite]
    with pytest.raises(InputError, match="is a database: index sqlite:///"):
        read_catalog(sqlite)
    with pytest.raises(RequestError, match="--sql needs a database's URL"):
        read_catalog(sqlite, sql="select 1")


@pytest.fixture(scope="module")
def postgresql():
    """A server of this test's own, as host:port/database."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        unavailable("No PostgreSQL: install the postgresql package.")
    programs, port = Path(found).parent, servers.free_port()
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)

        def run(program, *args):
            words = [programs / program, "-D", f"{folder}/data", *args]
            subprocess.run(words, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

        run("initdb", "-U", "ann", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off")
        try:
            yield f"127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def test_postgresql(postgresql):
    url = f"postgresql+psycopg://ann:{PASSWORD}@{postgresql}"
    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql(
            """create table films as select 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid as id, 'Up' as title,
            8.3::numeric as rating, array['Family'] as genres, date '2009-05-29' as released, true as hd,
            interval '96 minutes' as duration, '[{"region": "DE"}]'::jsonb as offers"""
        )
    (movie,), columns, files, *_ = read_catalog(url, sql="select * from films where title like 'U%'")
    assert (movie.id[:8], movie.rating, movie.genres) == ("a0eebc99", 8.3, ("Family",))
    assert (movie.year, movie.released, movie.runtime) == (2009, "2009-05-29", 96)
    assert {("hd", "boolean"), ("offers", "nested")} <= {(column.name, column.type) for column in columns}
    assert PASSWORD not in repr(files)
    with pytest.raises(InputError):
        read_catalog(url, sql="delete from films returning *")
    assert len(read_catalog(url).movies) == 1


@pytest.mark.parametrize(
    "url",
    [
        "postgresql+psycopg://ann:{}x@{}",
        "postgresql+psycopg://ann@{1}?password={0}x",
        "postgresql+psycopg://ann:{}@127.0.0.1:port/{}",
        "postgresql+nodriver://ann:{}@{}",
        "mysql+mysqldb://ann:{}@{}",
        "https://ann:{}@{}",
    ],
)
def test_no_failure_shows_the_password(postgresql, url):
    with pytest.raises(HybridError) as failure:
        read_catalog(url.format(PASSWORD, postgresql), sql="select 1")
    assert PASSWORD not in "".join(traceback.format_exception(failure.value))


@pytest.fixture
def read_index(es_url, index_name):
    """Saves documents by their `_id`, and reads the index as a catalogue."""
    with servers.client(es_url) as server:

        def request(method, path, body):
            headers = {"accept": "application/json", "content-type": "application/json"}
            return server.perform_request(method, path, headers=headers, body=body).body

        def read(documents):
            lines = [line for key, row in documents.items() for line in ({"index": {"_id": key}}, row)]
            assert not server.bulk(index=index_name, operations=lines, refresh=True)["errors"]
            return read_catalog(f"elasticsearch:{index_name}", request=request)

        yield read


def test_an_index_is_read_whole_under_its_own_ids(read_index):
    documents = {
        f"f{n}": {"name": f"Film {n}", "imdb": {"rating": 7.5}, "imdb_id": None} for n in range(2_100)
    }
    movies, columns, *_ = read_index(documents)
    assert {movie.id: source_row(movie, columns) for movie in movies} == documents
    assert (movies[0].title, movies[0].rating) == ("Film 0", 7.5)


def test_an_id_column_beats_the_documents_id(read_index):
    (movie,), columns, *_ = read_index({"x": {"movie_id": 7, "title": "Up"}})
    assert (movie.id, source_row(movie, columns)) == ("7", {"movie_id": 7, "title": "Up"})


def test_the_command_indexes_an_existing_index(read_index, run_hybrid, es_url, index_name):
    read_index({"a": {"title": "Up", "year": 2009}, "b": {"title": "Heat", "year": 1995}})
    where = command.on(f"{index_name}-search", es_url)
    built = run_hybrid("index", f"elasticsearch:{index_name}", *where)
    assert built.code == 0 and "id <- _id" in built.stderr, built.stderr
    assert json.loads(run_hybrid("query", "heat", "--json", *where).stdout)["hits"][0]["id"] == "b"
    missing = run_hybrid("index", f"elasticsearch:{index_name}-gone", *where)
    assert missing.code and f"{index_name}-gone" in missing.stderr and "Traceback" not in missing.stderr
