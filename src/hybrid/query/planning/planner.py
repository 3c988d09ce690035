"""Chooses the retrievers and their depths. A later page never deepens them, or pages would repeat films."""

from typing import NamedTuple

from hybrid.query.parsed import ParsedQuery, boosts_of
from hybrid.query.planning.matching import ANY_TERM, NAMED, Required, is_person, matches, strong_matches
from hybrid.query.planning.plan import Plan, Selection
from hybrid.schema.filters import ALL, NONE, AnyTerm, Ids, all_of, any_of
from hybrid.schema.messages import MAX_TOTAL
from hybrid.store.retrieval import Retrieval, TextRetriever, VectorRetriever


class Depth(NamedTuple):
    text: int
    vector: int
    prior_weight: float = 6.0  # against BM25, in choosing the text retriever's films
    reach: int = 0  # how many of the nearest films match, if more than are ranked


TOPIC = Depth(70, 35, reach=200)  # suits many films, and the ranker must choose
_BROAD = TOPIC._replace(prior_weight=30.0)  # a genre's films all match alike
# A title or a name means few films. Their words find them, and the ranker weighs how well known they are.
_NAME = Depth(40, 10, prior_weight=3.0)
_PREFIX = Depth(50, 0)
_DESCRIPTION = Depth(40, 70, reach=100)
_KNN_ALONE = 100
_LEAST_Z_SCORE = 0.75  # of a film that a description matches by its embedding alone


def plan_search(
    query: ParsedQuery, selection: Selection, taste: VectorRetriever | None = None, *, loosely: bool = False
) -> Plan:
    """`taste` finds what suits the person who asks. With `loosely`, any of the words makes a match."""
    depth, ids = _depth(query, selection), selection.ids
    match_all = query.browsing or ids is not None
    required = ANY_TERM if match_all or loosely else _required(query, selection)
    terms, wanted = boosts_of(query.clauses), required.filter(query)
    if selection.has_others and not match_all and selection.mode != "knn":
        pinned = Ids(selection.pinned) if selection.pinned else NONE
        match_all, wanted = True, any_of(all_of(AnyTerm([*terms]), wanted), pinned, selection.also)
    size = min(max(depth.text, selection.size), MAX_TOTAL)
    text = TextRetriever(terms, size, depth.prior_weight, match_all, selection.sort, wanted)
    vector = None if selection.sort else _vector(query, selection, taste, depth)
    own = selection.filter if ids is None else all_of(selection.filter, Ids(ids))
    retrieval = Retrieval(
        selection.stated if own is ALL else all_of(own, selection.stated),  # the same object is tested once
        text if selection.mode != "knn" or match_all or selection.sort else None,
        [vector] if vector else [],
        selection.aggregations,
        embeddings=query.embedding is not None and not selection.sort and selection.mode in ("ranked", "knn"),
    )
    order = "sorted" if selection.sort else selection.mode
    return Plan(
        query, retrieval, order, depth.text, required, depth.vector if vector and vector.reach else None
    )


def _required(query: ParsedQuery, selection: Selection) -> Required:
    if query.description:
        return ANY_TERM
    return strong_matches(query) if selection.sort else matches(query)


def _depth(query: ParsedQuery, selection: Selection) -> Depth:
    if query.completion:
        return _PREFIX._replace(text=max(_PREFIX.text, selection.size))
    if query.description:
        depth = _DESCRIPTION
    elif query.broad:
        depth = _BROAD
    else:
        depth = _NAME if selection.mode == "ranked" and query.topicality <= NAMED else TOPIC
    if selection.ids is not None:
        return depth._replace(
            text=len(selection.ids), vector=len(selection.ids) * (selection.mode == "fused")
        )
    return depth._replace(vector=_KNN_ALONE) if selection.mode == "knn" else depth


def _vector(
    query: ParsedQuery, selection: Selection, taste: VectorRetriever | None, depth: Depth
) -> VectorRetriever | None:
    if selection.mode == "bm25" or not depth.vector:
        return None
    if query.broad and selection.mode != "knn":
        # Every comedy is as close to "comedy" as the next, so only taste can tell them apart.
        return taste if selection.ids is None else None
    # These films may be all that matches, so the request's filter must not bring in others in their place.
    adds_matches = selection.mode != "knn" and selection.ids is None and not query.browsing
    pre_filter = selection.stated if adds_matches else None
    # Without a reach all are returned, and the pipeline counts them by their terms. A pin has none.
    reach = (depth.reach or depth.vector * selection.has_others) if adds_matches else 0
    size = max(depth.vector, min(selection.size, reach))
    if query.description and (embedding := query.embedding):
        floor = _LEAST_Z_SCORE * embedding.deviation
        return VectorRetriever(
            "embedding", embedding.vector, size, floor=floor, pre_filter=pre_filter, reach=reach
        )
    if query.vector is None or (selection.mode == "ranked" and is_person(query)):
        return None
    return VectorRetriever("text", query.vector, size, pre_filter=pre_filter, reach=reach)
