"""Scores the candidates with the BPR-trained text ranker."""

from hybrid.query.parsed import ParsedQuery
from hybrid.ranking.feature_table import FEATURES
from hybrid.ranking.features import features
from hybrid.ranking.scored import Scored
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats
from hybrid.store.candidates import Candidates

_PARTS = [feature.part for feature in FEATURES] + ["baseline"]


def by_ranker(
    ranker: Scorer, query: ParsedQuery, films: Candidates, impacts: Floats, meanings: Floats | None = None
) -> Scored:
    found = features(query, films, impacts, meanings)

    def parts(film: int) -> list[tuple[str, float]]:
        return list(zip(_PARTS, ranker.parts(found[film : film + 1])[0].tolist(), strict=True))

    return Scored(ranker.score(found), parts)
