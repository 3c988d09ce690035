"""`movielens:NAME`, against a local server."""

import hashlib
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hybrid.errors import InputError, RequestError
from hybrid.ingest.load import load_dataset


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The folder that is served; it holds ml-tiny.zip."""
    (folder := tmp_path / "site").mkdir()
    with zipfile.ZipFile(folder / "ml-tiny.zip", "w") as archive:
        archive.writestr("ml-tiny/movies.csv", "movieId,title,genres\n1,Heat (1995),Crime\n")
        archive.writestr("ml-tiny/ratings.csv", "userId,movieId,rating,timestamp\n1,1,4.5,10\n")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("HYBRID_MOVIELENS_URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    yield folder
    server.shutdown()
    server.server_close()


def publish(site, form="{}  ml-tiny.zip\n"):
    (site / "ml-tiny.zip.md5").write_text(
        form.format(hashlib.md5((site / "ml-tiny.zip").read_bytes()).hexdigest())
    )


@pytest.mark.parametrize("form", ["{}  ml-tiny.zip\n", "MD5 (ml-tiny.zip) = {}\n"])
def test_a_release_is_downloaded_once(site, form):
    publish(site, form)
    first = load_dataset("movielens:ml-tiny").movies
    assert [(movie.title, movie.rating) for movie in first] == [("Heat", 4.5)]
    (site / "ml-tiny.zip").unlink()
    assert load_dataset("movielens:ml-tiny").movies == first


def test_a_changed_download_is_refused_and_not_kept(site, tmp_path):
    publish(site)
    with zipfile.ZipFile(site / "ml-tiny.zip", "a") as archive:
        archive.writestr("ml-tiny/tags.csv", "movieId,tag\n1,spam\n")
    with pytest.raises(InputError, match="does not match its published checksum"):
        load_dataset("movielens:ml-tiny")
    assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == []


def test_there_is_no_download_without_a_checksum(site):
    with pytest.raises(InputError, match=r"There is no .*ml-tiny\.zip\.md5: try ml-latest-small"):
        load_dataset("movielens:ml-tiny")
    publish(site, "<html>Sign in to the network</html>")
    with pytest.raises(InputError, match="holds no checksum"):
        load_dataset("movielens:ml-tiny")


def test_a_name_is_not_a_path(site):
    with pytest.raises(RequestError, match="not the name of a MovieLens release"):
        load_dataset("movielens:../ml-tiny")
