"""Searches for words."""

from collections.abc import Callable

from msgspec.structs import replace

from hybrid.encoders.pretrained.spread import QueryEmbedding
from hybrid.query.constraints.stated import Stated
from hybrid.query.description.detect import is_description, is_long
from hybrid.query.description.parser import parse_description
from hybrid.query.description.stated import in_description, is_all_story, tells_a_story
from hybrid.query.parsed import WHOLE, ParsedQuery
from hybrid.query.parser import parse as parse_keywords
from hybrid.query.planning.matching import ANY_TERM, strong_matches
from hybrid.query.planning.plan import Plan, Selection
from hybrid.query.planning.planner import plan_search
from hybrid.schema.filters import ALL
from hybrid.schema.record import all_stored_fields
from hybrid.search.model import Model
from hybrid.search.pipeline import Pipeline, Results
from hybrid.search.scope import ScopedReader
from hybrid.store.retrieval import Retrieval

_NAMED_TAG = 0.25  # of its films have it for a title or a person
_TOPICAL = 0.5
_NAME_SHARE = 1 / 3  # of a query
_SORTED = 20  # of the films that best fit a description


def read_stated(model: Model, text: str) -> Stated | None:
    """The text's constraints, or None if it is only words."""
    if not is_long(text):
        return model.constraints.read(text)
    stated = None if is_all_story(text) else model.constraints.read(text)
    if stated and tells_a_story(model, text, stated):
        told = in_description(text, stated)
        if is_description(model, model.encoder, told.words, model.analyzer.words(told.words)):
            return told if told.constraints else None
    return stated


def parse_text(model: Model, text: str, *, corrects: bool = True, literal: bool = False) -> ParsedQuery:
    """As a description if it is one, or else as keywords. With `literal`, a date in it is only a word."""
    if is_long(text) and is_description(model, model.encoder, text, words := model.analyzer.words(text)):
        return parse_description(model, text, words, model.embed, literal=literal)
    query = parse_keywords(model, text, corrects=corrects)
    embedding = _of_topic(model, query, text) if model.spread and not query.broad else None
    return replace(query, embedding=embedding) if embedding else query


def _of_topic(model: Model, query: ParsedQuery, text: str) -> QueryEmbedding | None:
    """A tag's own films say what it means. Any other topic is encoded, and a title or a name is not."""
    wholes = {
        term: query.known[term] for title in query.titles for term in title.terms if term in query.known
    }
    named = max([term.in_titles + term.in_people for term in wholes.values()], default=0)
    if model.spread and named < _NAMED_TAG and (tag := model.spread.of_tag(wholes)):
        return tag
    if named or query.topicality < _TOPICAL or query.sequel or _holds_a_name(query):
        return None
    return model.embed(query.corrected or text)


def _holds_a_name(query: ParsedQuery) -> bool:
    """As "transformers toys" does. Its stems are common in plots, so it would pass for a topic."""
    return any(
        term.in_titles + term.in_people > 0.5 and query.clauses[at].shares[WHOLE] > _NAME_SHARE
        for text, at in query.whole_clauses.items()
        if (term := query.known.get(text))
    )


def search_words(pipeline: Pipeline, parse: Callable[[bool], ParsedQuery], selection: Selection) -> Results:
    """`parse(corrects)` gives the query, with its spelling corrected or as it was typed."""
    query = parse(True)
    if query.description and selection.sort and selection.ids is None:
        # No film has all of its words, so its strong matches are those that the ranker puts first.
        best = pipeline.run(plan_search(query, Selection(stated=selection.stated, mode=selection.mode)))
        ids = [film.id for film in all_stored_fields(best.listing.records[:_SORTED])]
        selection = replace(selection, ids=[*ids, *selection.pinned])
    # A correction comes from the whole catalogue, and must not give away a film outside the scope.
    if query.is_rewritten and isinstance(pipeline.reader, ScopedReader) and not _is_found(pipeline, query):
        query = parse(False)
    recall = pipeline.retrieve(plan_for(pipeline, query, selection))
    if query.uncorrected is not None and recall.impacts[query.uncorrected].any():
        recall = pipeline.retrieve(plan_for(pipeline, parse(False), selection))
    elif (
        query.broad
        and recall.plan.required != ANY_TERM
        and not any_film(pipeline, recall.plan, selection, recall.total)
    ):
        recall = pipeline.retrieve(plan_for(pipeline, query, selection, loosely=True))
    return pipeline.rank(recall)


def plan_for(pipeline: Pipeline, query: ParsedQuery, selection: Selection, *, loosely: bool = False) -> Plan:
    taste = pipeline.person.retriever if pipeline.person and query.broad else None
    return plan_search(query, selection, taste, loosely=loosely)


def any_film(pipeline: Pipeline, plan: Plan, selection: Selection, total: int) -> bool:
    """Whether the text matches any film, whatever the request's own filter. `total` is with that filter."""
    if total or selection.filter is ALL or plan.retrieval.text is None:
        return bool(total)
    text = replace(plan.retrieval.text, size=0)
    return bool(pipeline.reader.retrieve(Retrieval(selection.stated, text)).total)


def _is_found(pipeline: Pipeline, query: ParsedQuery) -> bool:
    strong = Selection(size=0, filter=strong_matches(query).filter(query), mode="bm25")
    return bool(pipeline.reader.retrieve(plan_search(query, strong).retrieval).total)
