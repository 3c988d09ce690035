"""How many films does each leg give the pool? Never more for a later page, or pages would repeat films."""

from typing import NamedTuple

from hybrid.search.messages import Request
from hybrid.search.query import Query


class Depth(NamedTuple):
    text: int
    vector: int


NAMED = Depth(40, 10)  # the films that a title or a name means are few, and lead the text leg
OPEN = Depth(70, 35)  # a topic or a genre suits many, and the ranker must choose
_KNN_ALONE = Depth(OPEN.text, 100)
_TOPICAL = 0.3
PRIOR_WEIGHT, BROAD_PRIOR_WEIGHT = 6.0, 30.0  # against BM25, in choosing the text leg's films


def depth_of(query: Query, request: Request) -> Depth:
    if request.ids is not None:
        return Depth(len(request.ids), max(len(request.ids), 1))
    if request.mode == "knn":
        return _KNN_ALONE
    return OPEN if query.broad or query.topicality > _TOPICAL else NAMED
