"""Searches under the constraints that a text states."""

from collections.abc import Sequence

from msgspec.structs import replace

from hybrid.query.constraints.stated import Constraint, Firmness, Stated
from hybrid.query.constraints.understood import understood
from hybrid.query.parsed import ParsedQuery
from hybrid.query.parser import parse, with_votes
from hybrid.query.planning.plan import Selection
from hybrid.query.sorting import sort_of
from hybrid.schema.arrays import unit
from hybrid.schema.filters import ALL, all_of
from hybrid.search.pipeline import Pipeline, Results
from hybrid.search.similar import find_title, search_like
from hybrid.search.text import search_words
from hybrid.store.candidates import Candidates

_LIFT = 100.0  # more than the ranker gives


def search_stated(pipeline: Pipeline, text: str, stated: Stated, selection: Selection) -> Results | None:
    """None if the text names a film that is not there, and so is only words after all."""
    named = [find_title(pipeline, title) for each in stated.constraints for title in each.like]
    if not all(named):
        return None
    like = Candidates([film.records[0] for film in named if film]) if named else None

    def search(kept: Sequence[Constraint], selection: Selection) -> Results:
        results = _search(pipeline, stated.words, like, kept, selection)
        return replace(
            results, understood=[understood(each, relaxed=each not in kept) for each in stated.constraints]
        )

    def finds_any(kept: Sequence[Constraint]) -> bool:
        return bool(search(kept, Selection(size=0, mode=selection.mode)).total)

    kept = list(stated.constraints)
    results = search(kept, selection)
    if results.total or (selection.filter is not ALL and finds_any(kept)):
        return results
    # Of two that are as firm, the later is the afterthought.
    weak = [each for each in reversed(kept) if each.filter is not None and each.firmness < Firmness.HARD]
    for constraint in sorted(weak, key=lambda each: each.firmness):
        kept.remove(constraint)
        if finds_any(kept):
            return search(kept, selection)
    return results


def _search(
    pipeline: Pipeline, words: str, like: Candidates | None, kept: Sequence[Constraint], selection: Selection
) -> Results:
    boosts = [each.boost for each in kept if each.boost]
    mood = " ".join(boost.words for boost in boosts).strip()
    stated = all_of(*[each.filter for each in kept if each.filter is not None])
    sort = selection.sort or sort_of(
        next((each.sort for each in kept if each.sort), None), pipeline.reader.columns()
    )
    selection = replace(selection, stated=stated, sort=sort)

    def parsed(corrects: bool) -> ParsedQuery:
        query = with_votes(pipeline.model, parse(pipeline.model, words, corrects=corrects))
        return _in_mood(query, parse(pipeline.model, mood, corrects=False)) if mood else query

    def search(selection: Selection) -> Results:
        if like:
            return search_like(pipeline, like, selection, parsed(True))
        return search_words(pipeline, parsed, selection)

    results = search(selection)
    if (boosted := all_of(*[boost.filter for boost in boosts])) is not ALL and not sort and results.total:
        first = search(replace(selection, filter=all_of(selection.filter, boosted))).listing
        results = replace(results, listing=first.lifted("what was asked for", _LIFT).then(results.listing))
    return replace(results, stated=stated)


def _in_mood(query: ParsedQuery, mood: ParsedQuery) -> ParsedQuery:
    """A mood's words lift films by their meaning, and never decide which match."""
    if query.browsing:
        return replace(mood, words=(), titles=(), topicality=1.0, browsing=True)
    if mood.vector is None or query.vector is None:
        return query
    return replace(query, vector=unit(query.vector + mood.vector / 2), topicality=max(query.topicality, 0.5))
