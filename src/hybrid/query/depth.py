"""How many films does each leg give the pool? Never more for a later page, or pages would repeat films."""

from typing import NamedTuple

from hybrid.query.parsed import Query
from hybrid.schema.messages import Request


class Depth(NamedTuple):
    text: int
    vector: int
    prior_weight: float = 6.0  # against BM25, in choosing the text leg's films


OPEN = Depth(70, 35)  # a topic suits many films, and the ranker must choose
BROAD = OPEN._replace(prior_weight=30.0)  # a genre's films all match alike
# A title or a name means few films. Their words find them, and the ranker weighs how well known they are.
NAMED = Depth(40, 10, prior_weight=3.0)
_KNN_ALONE = 100
_TOPICAL = 0.3


def depth_of(query: Query, request: Request) -> Depth:
    if query.broad:
        depth = BROAD
    else:
        depth = NAMED if request.mode == "ranked" and query.topicality <= _TOPICAL else OPEN
    if request.ids is not None:
        return depth._replace(text=len(request.ids), vector=max(len(request.ids), 1))
    return depth._replace(vector=_KNN_ALONE) if request.mode == "knn" else depth
