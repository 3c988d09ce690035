"""Build a generation and make it live.

Builds take turns under the "build" lock. The "write" lock is taken only to catch up with the live changes
and switch, so they go on while a build trains. Until that switch nothing that serves is touched.
"""

import gc
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from msgspec.structs import asdict

from hybrid.encoders.pretrained.choice import choose_encoder
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.errors import DamagedError, HybridError
from hybrid.index import carry, guard
from hybrid.index.dataset import join, with_added
from hybrid.index.generations import publish, recover
from hybrid.index.inputs import Inputs
from hybrid.index.live.edits import is_deletion
from hybrid.index.options import ROLES, Options
from hybrid.index.packed import is_large, packed
from hybrid.index.previous import Previous
from hybrid.index.sources import Catalogue
from hybrid.ingest.catalog.inference import check_types
from hybrid.ingest.load import check_inputs
from hybrid.schema.dataset import Dataset, FileReport
from hybrid.store.bundle import check_format
from hybrid.store.protocol import Store
from hybrid.training.train import train


@dataclass(frozen=True)
class Summary:
    generation: str
    films: int  # in the files, before live changes
    files: list[FileReport]  # those that were read
    notes: list[str]  # sentences on what was learned and decided
    updates_kept: int  # films, as are the two below
    updates_overridden: int  # a cell that was changed live has changed in the files too
    updates_discarded: int


def build(
    store: Store, options: Options, es: str | None = None, progress: Callable[[str], None] = lambda step: None
) -> Summary:
    """If this fails or is killed, the old generation still serves. `es` is where to read a source index."""
    check_inputs(*(getattr(options, role) for role in ROLES))
    if options.catalog is None and not store.found():
        store.live(fresh=True)  # a mistyped name must fail before its lock is created
    progress("Taking the build lock")
    with store.lock("build"):
        notes = []
        if recovered := recover(store):
            notes.append(f"The pointer to the live generation was lost; recovered {recovered.name}.")
        if options.catalog is None:
            store.live(fresh=True)
        for generation in store.generations():
            check_format(generation.format)
        return _Build(store, options, notes, progress).run(es)


class _Build:
    def __init__(
        self, store: Store, options: Options, notes: list[str], progress: Callable[[str], None]
    ) -> None:
        self.store, self.options, self.notes, self.progress = store, options, notes, progress
        self.previous = previous = Previous(store, discard_updates=options.discard_updates)
        self.settings = options.over(previous.settings)
        self.in_force = previous.logged.without(previous.retired)
        self.retired = set(previous.retired)
        self.overridden: dict[str, set[int]] = {}

    def run(self, es: str | None) -> Summary:
        store, options, settings = self.store, self.options, self.settings
        self.progress("Reading the files")
        inputs = Inputs(options, self.previous, es)
        if options.catalog is not None:
            self._compare_catalogues(inputs)
        if options.discard_updates:
            self.retired |= self.in_force.film_stamps()
        films, size = self.in_force.without(self.retired).films, len(inputs.movies)
        inputs.read_others(with_added(inputs.movies, films), self.in_force.forgotten)
        self._retire_others(inputs)
        changes = self.in_force.without(self.retired)
        dataset = join(inputs.movies, inputs.catalogue.columns, inputs.sources, changes, settings.types)
        check_types(options.types, dataset.columns)  # those of earlier builds need not fit
        inputs.movies.clear()  # or packing the films would free none of them
        if is_large(dataset.movies):
            dataset.movies = packed(dataset.movies)
            gc.collect()  # empties Python's free lists, whose few objects would hold on to the memory

        encoder = self._choose_encoder(dataset)
        trained = train(
            dataset, vectors=settings.vectors, seed=settings.seed, encoder=encoder, progress=self.progress
        )
        if self.previous.log_is_damaged:
            store.clear_log()
        _remove_unpublished(store)
        try:
            self.progress("Writing the films and the model")
            new = store.create(
                trained.films,
                trained.model,
                trained.profiles,
                self._about(inputs, size, encoder),
                {role: source for role, source in vars(inputs.sources).items() if source is not None},
                shards=settings.shards,
                replicas=settings.replicas,
            )
            self.progress("Switching to the new generation")
            kept = publish(store, new, self.previous.logged, self.retired)
        except BaseException:
            # Give the space back now if the store allows it; otherwise the next build does.
            with suppress(HybridError, OSError):
                _remove_unpublished(store)
            raise
        return Summary(
            generation=new.name,
            films=size,
            files=inputs.reports,
            notes=[*inputs.notes, *trained.notes, *self.notes],
            updates_kept=len(kept.films),
            updates_overridden=len(self.overridden),
            updates_discarded=len(self.in_force.films) if options.discard_updates else 0,
        )

    def _compare_catalogues(self, inputs: Inputs) -> None:
        films, earlier = self.in_force.films, self.previous.catalogues()
        if not self.options.force:
            self._check_losses(inputs, earlier[0] if earlier else None)
        if films and not self.options.discard_updates:
            self.overridden = carry.overridden(films, earlier, inputs.movies)
            self.retired.update(*self.overridden.values())
            if not earlier:
                self.notes.append("There is no copy of the last catalogue, so no row overrode a live update.")

    def _check_losses(self, inputs: Inputs, earlier: Catalogue | None) -> None:
        old, fields = (
            (earlier, guard.watched(earlier.columns, inputs.catalogue.columns))
            if earlier
            else self.previous.format1_films()
        )
        deleted = {movie_id for movie_id, edits in self.in_force.films.items() if is_deletion(edits)}
        guard.check_losses(inputs.reports[0].name, old, inputs.movies, deleted, fields)

    def _retire_others(self, inputs: Inputs) -> None:
        """As with a cell, synonyms that were set live hold until the file changes."""
        options = self.options
        if "ratings" in options.without:
            self.retired |= self.in_force.rating_stamps()
        if synonyms := self.in_force.synonyms:
            is_overridden = "synonyms" in options.without
            with suppress(DamagedError):
                if options.synonyms is not None and inputs.sources.synonyms != self.previous.source(
                    "synonyms"
                ):
                    is_overridden = True
                    self.notes.append(
                        "The synonyms' file has changed, and replaces those that were set live."
                    )
            if is_overridden:
                self.retired.add(synonyms.stamp)

    def _choose_encoder(self, dataset: Dataset) -> Encoder | None:
        """The live model holds its encoder, so a rebuild needs no network."""
        setting = self.settings.encoder or os.environ.get("HYBRID_ENCODER") or "auto"
        model = (
            self.previous.model() if setting != "none" and self.previous.about.get("encoder_model") else None
        )
        encoder, notes = choose_encoder(
            setting, dataset.movies, model.encoder if model else None, self.progress
        )
        self.notes += notes
        return encoder

    def _about(self, inputs: Inputs, size: int, encoder: Encoder | None) -> dict[str, Any]:
        return {
            "built": datetime.now(UTC).isoformat(timespec="seconds"),
            "release": version("hybrid"),
            "films": size,
            "encoder_model": encoder and encoder.name,
            **inputs.about,
            **asdict(self.settings),
        }


def _remove_unpublished(store: Store) -> None:
    store.keep_only([generation.name for generation in store.generations()])
