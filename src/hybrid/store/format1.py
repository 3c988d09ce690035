"""All that is known of format 1, which release 0.2 wrote.

It has no checksums and no sources. Its profiles are keyed by the users' own ids. Its live updates are whole
films, kept in the generation and not in the index's log.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from hybrid.errors import RequestError
from hybrid.schema.dataset import Synonym
from hybrid.schema.movie import Movie
from hybrid.store.protocol import Generation

VERSION = 1
# The fields that its films have. Their other columns are under `extra`.
FIELDS = (
    *("title", "aliases", "year", "genres", "plot", "directors", "actors", "writers", "characters", "tags"),
    *("votes", "rating"),
)
OVERLAY_POINTER = "overlay"  # in an embedded generation: the number of its file of live updates, or 0

type Updates = dict[str, Movie | None]  # by id; None is a deletion


# Its rankers kept their weights by position. After a colon stands a feature's usual value, at which it is
# held now that it is gone.
_TEXT_FEATURES = """
    words in title, words in alias, words in series, words in people, words in characters, words in tags,
    words in facts, words in plot, phrases in title, phrases in alias, phrases in series, phrases in people,
    phrases in characters, phrases in tags, phrases in facts, phrases in plot, whole in title, whole in alias,
    whole in series, whole in people, whole in characters, whole in tags, whole in facts, whole in plot,
    BM25 in title: 0.2, BM25 in alias, BM25 in series, BM25 in people: 0.1, BM25 in characters: 0.2,
    BM25 in tags: 0.2, BM25 in facts: 0.1, BM25 in plot: 0.3, BM25, BM25 against the best, BM25 place,
    first word: 0.5, last word: 0.5, words counted alike: 0.5, words anywhere, words in names, title covered,
    title and query cover each other, title spelled alike, title holds the query, title starts with the query,
    title holds every character, wording for a topic, years apart, genre and year asked of a person,
    same sequel, other sequel, cosine, cosine for a topic, prior, quality, recency, unliked, stuffed,
    title length: 1.3, wanted by similar queries, passed over by similar queries, verdict of similar queries,
    met by similar queries: 0.3, nearest query's likeness, cosine to the leader,
    title starts like the leader's, words that the leader lacks, words of the leader's title,
    behind the leader: 2.5, places behind the leader: 2.8, fewer words than the best: 0.4,
    fewer title words than the best: 0.5, less known than the leader: 0.2, newer than the leader,
    query weight: 0.7, films were given, query length: 0.7, query names a title: 0.4,
    query names a person: 0.1, query has a number: 0.2, leader's title covered: 0.9, leader's lead: 1.5
"""
_TASTE_FEATURES = """
    bpr, als, als lately, genres, era, popularity, likes, mean stars, earliness, als cosine, follows, year,
    newer, older, mainstream, visitor
"""


def _upgrade_model(model: dict[str, Any]) -> None:
    model["ranker"] |= _named(_TEXT_FEATURES)
    if model["taste"]["example_users"]:
        model["taste_ranker"] = model["visitor_ranker"] = model["taste"]["scorer"] | _named(_TASTE_FEATURES)
    if log := model["memory"]:
        model["query_log"] = log | {"doc_ids": log["serials"]}


def _named(features: str) -> dict[str, Any]:
    entries = [entry.strip().partition(": ") for entry in features.split(",")]
    return {"features": [name for name, _, _ in entries], "usual": [float(it or 0) for *_, it in entries]}


def upgrade(header: Any) -> Any:
    """The header of a bundle, in today's names."""
    match header:
        case {"ranker": _, "speller": _}:
            _upgrade_model(header)
        case {"attributes": attributes} | {"segment": {"attributes": attributes}}:
            attributes["doc_ids"] = attributes["serials"]
    return header


def check_size(header: Any, size: int) -> None:
    """Without a checksum, a file that was cut short shows only by an array that ends after it."""
    match header:
        case [str(dtype), list(shape), int(offset)] if dtype[:1] in ("<", "|"):
            if offset + np.dtype(dtype).itemsize * math.prod(shape) > size:
                raise ValueError("its end is missing")
        case dict():
            for value in header.values():
                check_size(value, size)


def overlay_name(pointer: bytes) -> str | None:
    """Raises ValueError if the pointer is no number."""
    return f"overlay-{number}" if (number := int(pointer)) else None


@dataclass
class _Films:
    movies: list[Movie]


@dataclass
class EmbeddedUpdates:
    """The part of an overlay's file that says what was changed."""

    films: _Films | None
    deleted: list[str]

    def by_id(self) -> Updates:
        return _updates(self.deleted, self.films.movies if self.films else [])


def elastic_updates(
    scan: Callable[[str, dict[str, Any]], Iterable[dict[str, Any]]], films_index: str, model_index: str
) -> Updates:
    """A film that was deleted and then added again has both marks, and the film's own is the later."""
    deleted = [mark["id"] for mark in scan(model_index, {"kind": "deleted"})]
    return _updates(
        deleted, [msgspec.convert(film, Movie) for film in scan(films_index, {"updated_live": True})]
    )


def _updates(deleted: Iterable[str], upserted: Iterable[Movie]) -> Updates:
    return dict.fromkeys(deleted) | {movie.id: movie for movie in upserted}


def check_inputs(generation: Generation, settled: Collection[str]) -> None:
    """Stop a rebuild that would silently lose an input. `settled` are the roles given again or dropped."""
    files: Iterable[Mapping[str, Any]] = generation.about["files"]
    for file in files:
        if (role := file["role"]) not in settled:
            advice = (
                "as CATALOG" if role == "catalogue" else f"with --{role}, or drop it with --without {role}"
            )
            raise RequestError(
                f"The index was built from {file['name']} ({role}) by a release that did not store it: "
                f"give it once more, {advice}."
            )


def catalogue_fields(generation: Generation) -> set[str]:
    """The fields of its films that no other input can have filled."""
    folded = {"ratings": ("votes", "rating"), "tags": ("tags",)}
    return set(FIELDS).difference(*(folded.get(file["role"], ()) for file in generation.about["files"]))


def synonyms_text(analysed: Iterable[Iterable[Synonym]]) -> str:
    """In Solr's format, from its model's, as the file was not stored."""
    return "".join(
        f"{phrase} => {', '.join(meanings if replaces else (phrase, *meanings))}\n"
        for synonyms in analysed
        for phrase, meanings, replaces in synonyms
    )
