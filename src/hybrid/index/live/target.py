"""One generation, open for changes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from hybrid.index import sources
from hybrid.index.live import profiles
from hybrid.index.live.edits import edited
from hybrid.index.live.records import Changes, Rating, retired
from hybrid.ingest.load import extend_columns
from hybrid.schema.movie import Movie
from hybrid.search.model import Model
from hybrid.store import bundle
from hybrid.store.protocol import Generation, Store, Write
from hybrid.training import documents


class Target:
    """Whoever changes it must hold the write lock."""

    def __init__(self, store: Store, generation: Generation) -> None:
        bundle.check_format(generation.format)
        self.store, self.generation, self.name = store, generation, generation.name
        self.reader = store.reader(generation.name)

    @cached_property
    def model(self) -> Model:
        return bundle.load(Model, self.store.model_file(self.name))

    def write_films(self, movies: Mapping[str, Movie | None], log: Mapping[str, bytes | None] = {}) -> None:
        """None deletes. Films are encoded by the generation's own model, so its vectors lie in one space."""
        films = None
        if present := [movie for movie in movies.values() if movie]:
            columns = self.reader.columns()
            columns = columns.extended(extend_columns(list(columns.source), present))
            films = replace(documents.encode(self.model, present), columns=columns)
        deleted = [movie_id for movie_id, movie in movies.items() if movie is None]
        self.store.apply(self.name, Write(log=log, films=films, deleted=deleted))

    def write_ratings(
        self, by_user: Mapping[str, Mapping[str, Rating]], log: Mapping[str, bytes] = {}
    ) -> None:
        extended = {}
        for user, ratings in by_user.items():
            ids = sorted(ratings, key=lambda movie_id: ratings[movie_id].time)
            half_stars = np.array([round(2 * ratings[movie_id].stars) for movie_id in ids], np.uint8)
            doc_ids = documents.doc_ids_of(self.model, ids)
            extended[user] = profiles.extended(self.reader.profile(user), doc_ids, half_stars)
        self.store.apply(self.name, Write(log=log, profiles=extended))

    def replay(self, changes: Changes) -> Changes:
        """Apply those of the changes that hold here, and give them. To apply one twice changes nothing."""
        changes = changes.without(retired(self.store, self.name))
        before = self.reader.movies(list(changes.films))
        after = {key: edited(key, before.get(key), edits) for key, edits in changes.films.items()}
        if differing := {key: movie for key, movie in after.items() if movie != before.get(key)}:
            self.write_films(differing)
        if rated := {name: user.ratings for name, user in changes.users.items() if user.ratings}:
            self.write_ratings(rated)
        return changes


def erase(store: Store, generation: str, users: set[str]) -> int:
    """Remove all that a generation holds of these users. Gives the number of their ratings in its sources."""
    store.erase_profiles(generation, sorted(users))
    clicks = store.source(generation, "clicks", sources.Clicks)
    if clicks and (other_clicks := clicks.without(users)) is not clicks:
        store.replace_source(generation, "clicks", other_clicks)
    rated = store.source(generation, "ratings", sources.Rated)
    if rated is None or (others := rated.without(users)) is rated:
        return 0
    store.replace_source(generation, "ratings", others)
    return len(rated) - len(others)
