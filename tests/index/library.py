"""A small catalogue and the commands that act on its index."""

import csv
import multiprocessing
import os
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

import msgspec
from support import command, servers

import hybrid
from hybrid.api.index import Index
from hybrid.errors import NotFoundError
from hybrid.index import generations
from hybrid.index.build import build
from hybrid.index.options import parse_options
from hybrid.schema.movie import Movie
from hybrid.store.connect import home, open_store

FILMS = {
    "1": ("Harbour Lights", "Drama", "A fisherman waits in the harbour for a ship lost in a storm."),
    "2": ("Storm at Sea", "Drama", "A ship and her sailors fight a storm far from any harbour."),
    "3": ("The Last Sailor", "Drama", "An old sailor takes his ship to sea once more."),
    "4": ("Red Planet", "Science Fiction", "An astronaut flies a rocket to a planet of robots."),
    "5": ("Robot Summer", "Science Fiction", "A robot builds a rocket to follow an astronaut into orbit."),
    "6": ("Cold Orbit", "Science Fiction", "An astronaut and a robot drift in orbit around a planet."),
}
NEWCOMER = Movie(
    "new",
    "Quillifer Rising",
    year=2031,
    genres=("Science Fiction",),
    plot="An astronaut and a robot steal a rocket.",
)
# Ann likes the sea and Bob likes space.
RATINGS = [
    {"user": user, "film": film, "stars": 5 if (film < "4") == (user == "ann@example.org") else 1}
    for user in ("ann@example.org", "bob@example.org")
    for film in ("1", "2", "4", "5")
]

# Children are forked from a clean process that has done the slow imports once.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["hybrid.index.build", "hybrid.ingest.load", "hybrid.store.elastic.store", "gensim.models", "pytest"]
)


@dataclass
class Library:
    name: str
    es: str | None
    folder: Path

    @property
    def store(self):
        return open_store(self.name, self.es)

    @property
    def files(self):
        """The folder of an embedded index."""
        return home() / "indexes" / self.name

    def catalogue(self, titles=None):
        """`titles` retitles a film, adds one, or with None leaves one out."""
        path = self.folder / f"films-{os.getpid()}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = csv.writer(file)
            rows.writerow(["id", "title", "genres", "plot"])
            for movie_id, title in ({key: film[0] for key, film in FILMS.items()} | (titles or {})).items():
                if title is not None:
                    rows.writerow([movie_id, title, *FILMS.get(movie_id, FILMS["1"])[1:]])
        return path

    def build(self, titles=None, store=None, progress=lambda step: None, **options):
        """`catalog=None` retrains on what is stored."""
        options = parse_options({"catalog": self.catalogue(titles)} | options, self.es)
        return build(store or self.store, options, self.es, progress)

    def upsert(self, *films, store=None, **options):
        return Index(store or self.store).upsert(msgspec.to_builtins(films), **options)

    def delete(self, *ids, store=None):
        return Index(store or self.store).delete(ids)

    def rollback(self, store=None):
        return generations.rollback(store or self.store)

    def run(self, *args):
        return command.run(*args, *command.on(self.name, self.es))

    def open(self):
        return hybrid.open(self.name, es=self.es)

    def first(self, query):
        return next((hit.id for hit in self.open().search(query).hits), None)

    def titles(self):
        """Of every film that a search can reach, which must be the films that can be fetched."""
        index = self.open()
        titles = {hit.id: hit.title for hit in index.search("", k=100).hits}
        for movie_id in {*FILMS, NEWCOMER.id, *titles}:
            try:
                assert index.movie(movie_id).title == titles.get(movie_id)
            except NotFoundError:
                assert movie_id not in titles
        return titles

    def stored_bytes(self):
        """All that someone who can read the store can read."""
        if not self.es:
            return b"".join(path.read_bytes() for path in self.files.rglob("*") if path.is_file())
        with servers.client(self.es) as client:
            client.indices.refresh(index=f"{self.name}.hybrid-*")
            hits = client.search(index=f"{self.name}.hybrid-*", size=1000)["hits"]["hits"]
            mappings = client.indices.get_mapping(index=f"{self.name}.hybrid-*").body
        blobs = [b64decode(hit["_source"].get("data", "")) for hit in hits]
        return b"".join([msgspec.json.encode([hits, mappings]), *blobs])

    def stored_generations(self):
        """Whatever takes up room, finished or not."""
        if not self.es:
            return {path.name for path in self.files.glob("0*")}
        with servers.client(self.es) as client:
            indices = client.indices.get_alias(index=f"{self.name}.hybrid-0*").body
        return {index.partition(".hybrid-")[2].rpartition("-")[0] for index in indices}


def start(function, *args):
    """Run a function in a process of its own, with this one's HYBRID_ settings."""
    settings = {name: value for name, value in os.environ.items() if name.startswith("HYBRID_")}
    process = PROCESSES.Process(target=_call, args=[settings, function, *args], daemon=True)
    process.start()
    return process


def finish(process):
    process.join(120)
    return process.exitcode


def _call(settings, function, *args):
    for name in [name for name in os.environ if name.startswith("HYBRID_")]:
        del os.environ[name]
    os.environ.update(settings)
    function(*args)
