"""The embedded store and its disk: other people's folders, kills, failed writes and damage."""

import errno
import itertools
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.planted import film, ids, lazily, pack

from hybrid.errors import DamagedError, MissingIndexError, RequestError, StoreError
from hybrid.schema.filters import ALL
from hybrid.store import bundle
from hybrid.store.embedded.segment import Segment
from hybrid.store.embedded.store import EmbeddedStore
from hybrid.store.protocol import Write
from hybrid.store.retrieval import Retrieval, TextRetriever

OLD, NEW = [film("old", 0, "old")], [film("new", 0, "new")]


@pytest.fixture
def store(tmp_path):
    return EmbeddedStore("movies", tmp_path)


def served(store):
    reader = store.reader(store.live().name)
    return ids(reader.retrieve(Retrieval(ALL, TextRetriever({}, 100, match_all=True))).text)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "name", ["", ".", "..", "/", "../x", "a/b", "a\\b", "c:", "~", "x\n", "x\0", "x" * 61]
)
def test_a_name_that_is_not_a_plain_folder_name_is_refused(tmp_path, name):
    with pytest.raises(RequestError, match="cannot name an index"):
        EmbeddedStore(name, tmp_path)


@pytest.mark.parametrize("name", ["m", "电影", "My_films-2.0"])
def test_ordinary_names_work(tmp_path, publish, name):
    publish(EmbeddedStore(name, tmp_path), OLD)
    assert served(EmbeddedStore(name, tmp_path)) == ["old"]


@pytest.mark.parametrize("kind", ["folder", "file", "link", "link to empty", "broken link"])
def test_what_hybrid_did_not_make_is_left_alone(store, publish, tmp_path, kind):
    theirs = tmp_path / "theirs" if "link" in kind else store.folder
    store.folder.parent.mkdir()
    if kind == "file":
        theirs.write_text("precious")
    elif kind == "link to empty":
        theirs.mkdir()
    elif kind != "broken link":
        (theirs / "000001-0123456789ab").mkdir(parents=True)
        (theirs / "manifest.json").write_text("precious")
    if "link" in kind:
        store.folder.symlink_to(theirs)
    before = contents(tmp_path)

    for change in (lambda: publish(store, OLD), lambda: store.keep_only([])):
        with pytest.raises(StoreError, match="not made by hybrid"):
            change()
    with pytest.raises(MissingIndexError):
        store.live()
    assert contents(tmp_path) == before


def test_cleaning_up_spares_the_live_generation_and_strangers(store, publish, tmp_path):
    publish(store, OLD)
    for folder in (store.folder / "notes", tmp_path / "elsewhere"):
        folder.mkdir()
        (folder / "generation.json").write_text("precious")
    (store.folder / "000009-0123456789ab").symlink_to(tmp_path / "elsewhere")
    before = contents(tmp_path)
    store.keep_only([])
    assert contents(tmp_path) == before


def fail_at_step(step, patch, failure):
    """Make the step'th call that changes the disk, or waits for it, fail before it acts."""
    calls = itertools.count()

    def failing(real):
        return lambda *args, **options: failure() if next(calls) == step else real(*args, **options)

    for name in ("fsync", "replace", "unlink", "rmdir"):
        patch.setattr(os, name, failing(getattr(os, name)))


def killed_at(step, change):
    if (child := os.fork()) == 0:
        try:
            fail_at_step(step, pytest.MonkeyPatch(), lambda: os.kill(os.getpid(), signal.SIGKILL))
            change()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


def out_of_space_at(step, change):
    failures = []

    def failure():
        failures.append(step)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        fail_at_step(step, patch, failure)
        try:
            change()
        except StoreError as error:
            assert "No space left" in str(error)
    return bool(failures)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("interrupted_at", [killed_at, out_of_space_at])
@pytest.mark.parametrize("operation", ["build", "update"])
def test_a_change_that_stops_at_any_step_is_whole_or_absent(
    tmp_path, publish, operation, interrupted_at, monkeypatch
):
    monkeypatch.setattr("hybrid.store.embedded.disk.LEASE", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # a kill loses nothing that the kernel has

    def change():
        with store.lock("build"):
            if operation == "build":
                store.keep_only([publish(store, NEW)])
            else:
                store.apply(store.live().name, Write(films=pack(NEW), deleted=["old", "extra"]))

    outcomes = set()
    for step in itertools.count():
        store = EmbeddedStore(f"step{step}", tmp_path)
        store.apply(publish(store, OLD), Write(films=pack([film("extra", 1, "extra")])))
        if not interrupted_at(step, change):
            break
        outcomes.add(tuple(served(store)))
        change()
        assert served(store) == ["new"]
        assert len(list(store.folder.glob("0*"))) == 1
        assert not list(store.folder.rglob("*.draft"))
    assert outcomes == {("old", "extra"), ("new",)}


def test_writers_lose_nothing_and_readers_never_fail_meanwhile(store, publish, tmp_path):
    generation = publish(store, OLD)

    def add(doc_id):
        EmbeddedStore("movies", tmp_path).apply(
            generation, Write(films=pack([film(str(doc_id), doc_id, "x")]))
        )

    with ThreadPoolExecutor(3) as pool:
        writes, counts = [pool.submit(add, doc_id) for doc_id in range(1, 13)], []
        while not all(write.done() for write in writes):
            counts.append(len(served(store)))
    assert [write.result() for write in writes] == [None] * 12
    assert counts == sorted(counts)
    assert served(store) == ["old", *map(str, range(1, 13))]


def test_a_reader_that_has_just_looked_sees_each_change(store, publish, monkeypatch):
    monkeypatch.setattr("hybrid.store.embedded.disk.LEASE", 0.3)  # far longer than a write takes
    generation = publish(store, OLD)
    reader, request = store.reader(generation), Retrieval(ALL, TextRetriever({}, 100, match_all=True))
    for doc_id in range(1, 5):
        assert [reader.retrieve(request).total for _ in range(2)] == [doc_id] * 2
        store.apply(generation, Write(films=pack([film(str(doc_id), doc_id, "x")])))
        assert reader.retrieve(request).total == doc_id + 1
    assert served(store) != ["new"]
    publish(store, NEW)
    assert served(store) == ["new"]


def test_a_later_format_asks_for_an_upgrade(store, publish, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bundle, "FORMAT_VERSION", bundle.FORMAT_VERSION + 1)
        publish(store, OLD)
    with pytest.raises(StoreError, match="upgrade hybrid"):
        served(store)


def test_many_writes_keep_few_levels_and_lose_nothing(store, publish, monkeypatch):
    monkeypatch.setattr("hybrid.store.embedded.disk.LEASE", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for constant in ("_SMALLEST", "_GROWTH"):
        monkeypatch.setattr(f"hybrid.store.embedded.levels.{constant}", 3)
    generation, rng = publish(store, OLD), random.Random(1)
    reader, titles, log = store.reader(generation), {"old": "old"}, {}
    for number in range(120):
        key = str(doc_id := rng.randint(1, 60))
        if rng.random() < 0.8:
            titles[key], log[key] = f"w{number}", b"%d" % number
            write = Write(log={key: log[key]}, films=pack([film(key, doc_id, titles[key])]))
        else:
            titles.pop(key, None), log.pop(key, None)
            write = Write(log={key: None}, deleted=[key])
        store.apply(generation, write)
        assert sorted((movie.id, movie.title) for movie in reader.all_movies()) == sorted(titles.items())
        assert store.log() == log == store.log(list(map(str, range(61))))
        assert len(list(store.folder.glob("changes/level-*"))) <= 2 * 3
    assert set(served(EmbeddedStore("movies", store.folder.parents[1]))) == set(titles)


def test_every_file_is_private_and_any_damage_to_one_is_named(store, tmp_path):
    generation = store.create(lazily(OLD), {"a": 1}, [("ann", b"x")], {}, {"tags": {"b": 2}}).name
    store.switch(generation)
    many = [film(str(doc_id), doc_id, "x") for doc_id in range(1, 40)]
    store.apply(generation, Write(log={each.movie.id: b"x" for each in many}, films=pack(many)))
    assert not any(path.stat().st_mode & 0o077 for path in [store.folder, *store.folder.rglob("*")])

    files, rng = {path: data for path, data in contents(store.folder).items() if data}, random.Random(0)
    assert len(files) == 10
    for path, data in files.items():
        places = [8, len(data) - 1, *rng.choices(range(len(data)), k=10)]
        flipped = [data[:at] + bytes([data[at] ^ rng.choice([1, 3, 64])]) + data[at + 1 :] for at in places]
        for damaged in [b"", data[: len(data) // 2], *flipped]:
            path.write_bytes(damaged)
            with pytest.raises(DamagedError, match=f"({path.name}|changes) is damaged"):
                EmbeddedStore("movies", tmp_path).verify()
        path.unlink()
        with pytest.raises(StoreError):
            EmbeddedStore("movies", tmp_path).verify()
        path.write_bytes(data)


def test_an_intact_file_that_cannot_be_decoded_is_not_called_damaged(tmp_path):
    bundle.save({"unknown": 1}, tmp_path / "model")
    with pytest.raises(StoreError, match=r"intact.*rebuild") as caught:
        bundle.load(Segment, tmp_path / "model")
    assert not isinstance(caught.value, DamagedError)
