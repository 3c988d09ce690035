"""Searches under the constraints that a text states."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from hybrid.analysis.analyzer import whole
from hybrid.analysis.fields import Field
from hybrid.analysis.normalize import runs
from hybrid.analysis.vocabulary import new_term_number
from hybrid.query.constraints.stated import Constraint, Firmness, Stated
from hybrid.query.constraints.understood import understood
from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import parse, with_votes
from hybrid.query.planning.matching import strong_matches
from hybrid.query.planning.plan import Selection
from hybrid.query.sorting import sort_of
from hybrid.schema.arrays import unit
from hybrid.schema.filters import ALL, Filter, all_of
from hybrid.schema.record import KEY_BYTES
from hybrid.search.listing import Listing
from hybrid.search.model import Model
from hybrid.search.pipeline import Pipeline, Results
from hybrid.search.scope import ScopedReader
from hybrid.search.scoped_constraints import stated_within
from hybrid.search.series import Series
from hybrid.search.similar import find_title, search_like
from hybrid.search.text import parse_text, search_words
from hybrid.store.candidates import Candidates
from hybrid.store.retrieval import Retrieval, TextRetriever

_LIFT = 100.0  # more than the ranker gives
_SERIES_DEPTH = 60
_IN_ORDER = "year:asc"


def search_stated(pipeline: Pipeline, text: str, stated: Stated, selection: Selection) -> Results | None:
    """None if the text names a film or a person that is not there, and so is only words after all."""
    if _is_new_title(pipeline, text):
        return None
    named = [find_title(pipeline, title) for each in stated.constraints for title in each.like]
    if not all(named):
        return None
    if isinstance(pipeline.reader, ScopedReader) and pipeline.reader.scope is not ALL:
        if not (seen := stated_within(pipeline.reader, stated)):
            return None
        stated = seen
    stated = _as_judged(pipeline.model, text, stated) if selection.mode == "ranked" else stated
    like = Candidates([film.records[0] for film in named if film]) if named else None
    search = _Search(pipeline, text, stated, like)
    if stated.words and not like and (results := search.in_series(selection)):
        return results
    if any(each.position for each in stated.constraints):
        return None
    kept, results = search.relaxing(selection)
    return replace(
        results, understood=[understood(each, relaxed=each not in kept) for each in stated.constraints]
    )


def _is_new_title(pipeline: Pipeline, text: str) -> bool:
    """A known title wins, and only the store knows those that were added live."""
    term = whole(runs(text))
    if pipeline.model.vocabulary.find([term]):
        return False
    found = pipeline.reader.retrieve(Retrieval(text=TextRetriever({term: 1.0}, size=1))).text
    return bool(found and Candidates(found).impacts([[new_term_number(term)]])[0, : Field.ALIAS + 1].any())


def _as_judged(model: Model, text: str, stated: Stated) -> Stated:
    """Where people have said which films this very query wants, "best" means those, and not the top rated."""
    kept = [each for each in stated.constraints if each.sort != "rating" or each.filter]
    if model.query_log and len(kept) < len(stated.constraints):
        votes = model.query_log.consult(model.analyzer.words(text))
        if votes and votes.wanted and votes.is_for_this_query:
            return Stated(stated.words, kept)
    return stated


class _Search(Struct, frozen=True):
    pipeline: Pipeline
    text: str
    stated: Stated
    like: Candidates | None

    def relaxing(self, selection: Selection) -> tuple[Sequence[Constraint], Results]:
        """Gives up as little as lets a film of the catalogue pass, whatever the request's own filters."""
        everything = self.stated.constraints
        results = self.run(everything, selection)
        if results.total or (selection.filter is not ALL and self._finds_any(everything, selection)):
            return everything, results
        # A sorted list holds only the films with every word. Of two filters that are as firm, the later is
        # the afterthought.
        sorts = [each for each in everything if each.sort and not each.filter and self.stated.words]
        weak = [each for each in reversed(everything) if each.filter and each.firmness < Firmness.HARD]
        weak = sorts + sorted(weak, key=lambda each: each.firmness)
        alone = [[each] for each in weak]
        together = [weak[:count] for count in range(2, len(weak) + 1)]
        for given_up in alone + together:
            kept = [each for each in everything if each not in given_up]
            if self._finds_any(kept, selection):
                return kept, self.run(kept, selection)
        return everything, results

    def _finds_any(self, kept: Sequence[Constraint], selection: Selection) -> bool:
        unlifted = [replace(each, boost=None) for each in kept]
        return bool(self.run(unlifted, Selection(size=0, sort=selection.sort, mode=selection.mode)).total)

    def run(self, kept: Sequence[Constraint], selection: Selection) -> Results:
        boosts = [each.boost for each in kept if each.boost]
        stated = all_of(*[each.filter for each in kept if each.filter])
        own_sort = next((each.sort for each in kept if each.sort), None)
        sort = selection.sort or sort_of(own_sort, self.pipeline.reader.columns())
        selection = replace(selection, stated=stated, sort=sort)
        mood = "" if sort else " ".join(boost.words for boost in boosts).strip()
        boosted = all_of(*[boost.filter for boost in boosts])
        has_lead = not sort and (boosted is not ALL or bool(self.like and self.stated.words))
        # Ranking by a mood's many words is slow, and matters little among the films that follow the lead.
        results = self._search(selection, "" if has_lead and not self.stated.words else mood)
        if has_lead and results.total:
            results = self._with_lead(results, selection, boosted, mood)
        return replace(results, stated=stated)

    def _with_lead(self, results: Results, selection: Selection, boosted: Filter, mood: str) -> Results:
        """The films that pass the boosts and have the words lead. A weak match is not lifted."""
        query = results.query
        strong = ALL if query.browsing or query.description else strong_matches(query).filter(query)
        lead = replace(selection, filter=all_of(selection.filter, boosted, strong), aggregations={})
        first = self._search(lead, mood).listing.lifted("what was asked for", _LIFT)
        return replace(results, listing=first.then(results.listing))

    def _search(self, selection: Selection, mood: str) -> Results:
        model = self.pipeline.model

        def parsed(corrects: bool) -> ParsedQuery:
            query = parse_text(model, self.stated.words, corrects=corrects)
            if mood:
                query = _in_mood(model, query, mood)
            if model.query_log and selection.mode == "ranked":  # which keeps queries as they were typed
                query = with_votes(model, replace(query, said=model.analyzer.words(self.text)))
            return query

        if self.like:
            return search_like(self.pipeline, self.like, selection, parsed(True))
        return search_words(self.pipeline, parsed, selection)

    def in_series(self, selection: Selection) -> Results | None:
        """The film at a position in a series leads, or all of its films do, in order."""
        constraints = self.stated.constraints
        order = next((each for each in constraints if each.position or each.sort == _IN_ORDER), None)
        if order is None or selection.sort:
            return None
        kept = [each for each in constraints if each is not order]
        # "Avatar 2" is ranked as typed: its number helps the ranker, also where the series has no such film.
        words = self.text if order.position and not kept else self.stated.words
        search = replace(self, stated=Stated(words, kept))
        results = search.run(kept, replace(selection, size=max(selection.size, _SERIES_DEPTH)))
        found = results.found
        if kept or selection.filter is not ALL:  # no filter changes which film is the third
            found = search.run([], Selection(_SERIES_DEPTH, mode=selection.mode)).found
        series = Series(self.pipeline.model, Candidates(found.text[:_SERIES_DEPTH]), self.stated.words)
        wanted = series.at(order.position) if order.position else series.in_order()
        passing = {record[:KEY_BYTES] for record in results.listing.records}
        if lead := [record for record in wanted if record[:KEY_BYTES] in passing]:
            scores = [_LIFT + len(lead) - place for place in range(len(lead))]
            listing = Listing.in_order(lead, scores, "place in the series").then(results.listing)
            return replace(results, listing=listing, understood=list(map(understood, constraints)))
        return results if order.position and not kept else None


def _in_mood(model: Model, query: ParsedQuery, words: str) -> ParsedQuery:
    """A mood's words lift films by their meaning, and never decide which match."""
    mood = parse(model, words, corrects=False)
    if query.browsing:
        return replace(mood, words=(), titles=(), topicality=1.0, browsing=True, embedding=model.embed(words))
    if mood.vector is None or query.vector is None:
        return query
    return replace(
        query,
        vector=unit(query.vector + np.float32(0.5) * mood.vector),
        topicality=max(query.topicality, 0.5),
    )
