"""What the tests run in other processes."""

import itertools
import os
import resource
import signal
import sys

from hybrid.schema.movie import Movie


class Doomed:
    """A store whose process gets `kill -9` just before, or just after, one of its methods."""

    def __init__(self, store, moment):
        self._store, self._moment = store, moment

    def __getattr__(self, name):
        if not callable(getattr(self._store, name)):
            return getattr(self._store, name)

        def call(*args, **options):
            self.reach(f"before {name}")
            result = getattr(self._store, name)(*args, **options)
            self.reach(f"after {name}")
            return result

        return call

    def reach(self, moment):
        if moment == self._moment:
            os.kill(os.getpid(), signal.SIGKILL)


def die(library, moment, action, *args):
    store = Doomed(library.store, moment)
    options = {"progress": store.reach} if action == "build" else {}
    getattr(library, action)(*args, store=store, **options)


def act(library, action, *args):
    getattr(library, action)(*args)


def upsert_one_by_one(library, ids):
    for movie_id in ids:
        library.upsert(Movie(movie_id, f"Film {movie_id}"))


def run_without_room(library, errors, *args):
    """The kernel refuses this process any file over 1 KB, as a full disk would."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))
    result = library.run(*args)
    errors.write_text(result.stderr[-900:])
    sys.exit(result.code)


def hold_lock(library, purpose, held):
    with library.store.lock(purpose):
        held.set()
        signal.pause()


def write_until_killed(library, first, acknowledged):
    """Each number is sent once all of its writes have returned."""
    index = library.open()
    for number in itertools.count(first):
        index.upsert([{"id": f"n{number}", "title": f"Film {number}"}, {"id": "1", "votes": number + 1}])
        index.rate([{"user": f"u{number}", "film": f"n{number}"}])
        index.upsert([{"id": f"gone{number}", "title": "Gone"}])
        index.delete([f"gone{number}"])
        index.set_rules([{"query": str(number), "pin": ["1"]}])
        acknowledged.send(number)
