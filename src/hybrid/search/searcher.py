"""Answers requests from one generation: parse, plan, retrieve, rank, respond."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter

from msgspec import structs

from hybrid.errors import NotFoundError
from hybrid.personal.person import load_person
from hybrid.query.completion import parse_prefix
from hybrid.query.external_ids import external_id
from hybrid.query.facets import facets_from, facets_of
from hybrid.query.filters import filter_of
from hybrid.query.kql import parse_kql
from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import with_votes
from hybrid.query.planning.plan import Plan, Selection
from hybrid.query.planning.planner import plan_search
from hybrid.query.sorting import sort_of
from hybrid.query.synonyms import analyse_synonyms
from hybrid.schema.dataset import Synonym
from hybrid.schema.filters import ALL, DocIds, Filter, Ids, Not, all_of
from hybrid.schema.messages import Facets, Options, Request, Response
from hybrid.schema.movie import Movie
from hybrid.schema.rules import Rule
from hybrid.schema.visible import visible
from hybrid.search.constrained import search_stated
from hybrid.search.model import Model
from hybrid.search.pipeline import Pipeline, Results
from hybrid.search.response import respond
from hybrid.search.rules import Rules, search_under
from hybrid.search.scope import ScopedReader
from hybrid.search.similar import find_title, search_like
from hybrid.search.text import parse_text, plan_for, read_stated, search_words
from hybrid.store.candidates import fetch
from hybrid.store.protocol import Reader


@dataclass(frozen=True)
class Searcher:
    model: Model
    reader: Reader
    rules: Rules = field(default_factory=Rules)

    def curated(self, synonyms: Sequence[Synonym] | None, rules: Sequence[Rule]) -> Searcher:
        """With these rules, and with these synonyms in place of the model's unless they are None."""
        model = self.model
        if synonyms is not None:
            model = replace(model, synonyms=analyse_synonyms(synonyms, model.analyzer))
        return Searcher(model, self.reader, Rules(rules))

    def within(self, kql: str | None) -> Searcher:
        """It knows only the films that pass this filter, and no hidden column."""
        scope = parse_kql(kql, self.reader.columns()) if kql else ALL
        return Searcher(self.model, ScopedReader(self.reader, scope), self.rules)

    def search(self, request: Request) -> Response:
        started = perf_counter()
        return self._respond(self.results(request, self.select(request)), request, started)

    def suggest(self, request: Request) -> Response:
        started = perf_counter()
        parse = partial(parse_prefix, self.model, request.query)
        results = self._run(
            request, self.select(request), lambda pipeline, it: search_words(pipeline, parse, it)
        )
        return self._respond(results, request, started)

    def similar(self, id_or_title: str, options: Options) -> Response:
        started = perf_counter()
        return self._respond(
            self.similar_results(id_or_title, options, self.select(options)), options, started
        )

    def movies(self, ids: Sequence[str], kql: str | None = None) -> dict[str, Movie]:
        """Those that pass the filter, as a response may show them."""
        columns = self.reader.columns()
        reader = ScopedReader(self.reader, parse_kql(kql, columns)) if kql else self.reader
        return {movie_id: visible(movie, columns.source) for movie_id, movie in reader.movies(ids).items()}

    def select(self, options: Options) -> Selection:
        """Binds the request's filters, sort and facets to the catalogue's columns."""
        columns = self.reader.columns()
        mode, ids = (options.mode, options.ids) if isinstance(options, Request) else ("ranked", None)
        return Selection(
            options.offset + options.k,
            filter_of(options, columns),
            sort=sort_of(options.sort, columns),
            aggregations=facets_of(options.facets, columns.public),
            mode=mode,
            ids=ids,
        )

    def results(self, request: Request, selection: Selection) -> Results:
        return self._run(request, selection, partial(self._search, request))

    def similar_results(self, id_or_title: str, options: Options, selection: Selection) -> Results:
        """An id wins over a title that is spelled the same."""

        def search(pipeline: Pipeline, selection: Selection) -> Results:
            if film := fetch(self.reader, [id_or_title]) or find_title(pipeline, id_or_title):
                return search_like(pipeline, film, selection)
            raise NotFoundError(f"No film has the id or title {id_or_title!r}: search for it to find its id.")

        return self._run(options, selection, search)

    def plan(self, request: Request) -> Plan:
        """For the request's words."""
        pipeline, selection = self._for_person(request, self.select(request))
        return plan_for(pipeline, self._parse(request, corrects=True), selection)

    def _run(
        self, options: Options, selection: Selection, search: Callable[[Pipeline, Selection], Results]
    ) -> Results:
        pipeline, selection = self._for_person(options, selection)
        if isinstance(options, Request) and (rule := self.rules.in_force(options.query)):
            results = search_under(rule, self.reader, selection, partial(search, pipeline))
        else:
            results = search(pipeline, selection)
        if options.user is None:
            return results
        return structs.replace(
            results, user_known=pipeline.person is not None and pipeline.person.seen is not None
        )

    def _for_person(self, options: Options, selection: Selection) -> tuple[Pipeline, Selection]:
        model, reader = self.model, self.reader
        person = load_person(model.taste, model.ids, reader, options, scoped=isinstance(reader, ScopedReader))
        if options.unseen:
            seen: list[Filter] = [Ids(options.recent)] if options.recent else []
            seen += [DocIds(person.seen)] if person and person.seen is not None else []
            selection = structs.replace(selection, filter=all_of(selection.filter, *map(Not, seen)))
        return Pipeline(model, reader, person), selection

    def _search(self, request: Request, pipeline: Pipeline, selection: Selection) -> Results:
        if film := external_id(request.query, self.reader.columns().public):
            return pipeline.run(
                plan_search(ParsedQuery(browsing=True, broad=True), structs.replace(selection, stated=film))
            )
        stated = (
            None if request.literal or request.ids is not None else read_stated(self.model, request.query)
        )
        if stated and (results := search_stated(pipeline, request.query, stated, selection)):
            return results
        return search_words(pipeline, partial(self._parse, request), selection)

    def _parse(self, request: Request, corrects: bool) -> ParsedQuery:
        query = parse_text(self.model, request.query, corrects=corrects, literal=request.literal)
        if request.ids is not None:
            query = structs.replace(query, is_rerank=True)
        return with_votes(self.model, query) if request.mode == "ranked" else query

    def _respond(self, results: Results, options: Options, started: float) -> Response:
        highlights = isinstance(options, Request) and options.highlight
        response = respond(results, options, started, self.movies, highlights=highlights)
        if options.facets:
            response.facets = Facets(
                facets_from(options.facets, results.found.aggregations, self.reader.columns().public)
            )
        return response
