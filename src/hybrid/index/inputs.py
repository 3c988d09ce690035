"""Gathers a build's sources: each is read from what was given, or else kept from the live generation."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from hybrid import sample
from hybrid.index.options import ROLES, Options, Role
from hybrid.index.previous import Previous
from hybrid.index.pseudonyms import pseudonym
from hybrid.index.sources import Catalogue, Clicks, Judgments, Rated, Sources, Synonyms, Tags
from hybrid.ingest import load
from hybrid.schema.dataset import FileReport
from hybrid.schema.movie import Movie
from hybrid.store.connect import requester

_EXAMPLE_USERS = 12
_OF_RATINGS = ("scale", "example_users")  # what `about` says of them


class Inputs:
    def __init__(self, options: Options, previous: Previous, es: str | None) -> None:
        """Reads the catalogue. The other inputs name films, and so wait for `read_others`."""
        self._options, self._previous = options, previous
        self.reports: list[FileReport] = []  # of what was read
        self.notes: list[str] = []
        self.about: dict[str, Any] = {"files": []}
        self._given: dict[str, Any] = {role: getattr(options, role) for role in ROLES}
        if options.catalog is None:
            previous.check_inputs(set())
            self.catalogue: Catalogue = self._keep("catalogue")
            self.movies = list(self.catalogue)
        else:
            self._read_catalogue(es)
            given = {role for role in ROLES if self._given[role] is not None}
            previous.check_inputs({"catalogue", *given, *options.without})
        self.sources = Sources(self.catalogue)

    def read_others(self, movies: list[Movie], forgotten: set[str]) -> None:
        for role in ROLES:
            if role in self._options.without:
                continue
            given = self._given[role]
            source = self._keep(role) if given is None else self._read(role, given, movies)
            if isinstance(source, Rated | Clicks):
                source = source.without(forgotten)
            setattr(self.sources, role, source)

    def _read_catalogue(self, es: str | None) -> None:
        options, kept = self._options, self._previous.settings
        found = load.read_catalog(
            options.catalog,
            fields=options.fields,
            types=options.types,
            encoding=options.encoding,
            sql=options.sql,
            request=requester(es) if es else None,
            kept_fields=options.over(kept).fields,
            kept_types=kept.types,
        )
        self.movies, self.catalogue = found.movies, Catalogue.of(found.movies, found.columns)
        for report in found.files:
            self._report(report)
        for role, beside in {"ratings": found.ratings, "tags": found.tags}.items():
            if self._given[role] is None:
                self._given[role] = beside

    def _keep(self, role: str) -> Any:
        if files := self._previous.files(role):
            self.about["files"] += files
            self.notes.append(f"Kept {files[0]['name']} ({role}) from the last build.")
        if role == "ratings":
            self.about |= {key: value for key, value in self._previous.about.items() if key in _OF_RATINGS}
        return self._previous.source(role)

    def _read(self, role: Role, given: Any, movies: list[Movie]) -> object:
        options, ids = self._options, [movie.id for movie in movies]
        reading = (
            given,
            movies,
            options.fields,
            options.encoding,
            options.over(self._previous.settings).fields,
        )
        source: object
        match role:
            case "ratings":
                rated = load.load_rated(*reading)
                users, report = rated.ratings.user_ids, rated.report
                source = Rated(ids, replace(rated.ratings, user_ids=list(map(pseudonym, users))), rated.means)
                self.about["scale"] = rated.scale
                if isinstance(given, str | Path) and Path(given) == sample.RATINGS:  # they are nobody
                    self.about["example_users"] = users[:_EXAMPLE_USERS]
            case "tags":
                tags, report = load.load_tags(*reading)
                source = Tags({ids[film]: own for film, own in tags.items()})
            case "judgments":
                judged, report = load.load_judgments(*reading)
                source = Judgments(ids, judged)
            case "clicks":
                clicks, report = load.load_clicks(*reading)
                hidden = [
                    each._replace(
                        user=each.user and pseudonym(each.user),
                        visitor=each.visitor and pseudonym(each.visitor),
                    )
                    for each in clicks
                ]
                source = Clicks(ids, hidden)
            case "synonyms":
                text, report = load.load_synonyms(given, options.encoding)
                source = Synonyms(text)
        self._report(report)
        return source

    def _report(self, report: FileReport) -> None:
        self.reports.append(report)
        self.about["files"].append({"role": report.role, "name": report.name, "rows": report.rows})
