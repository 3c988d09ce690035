"""How does who is asking change the scores?"""

import numpy as np

from hybrid.personal.person import Person
from hybrid.personal.signals import SIGNALS
from hybrid.ranking.scored import Scored, named
from hybrid.ranking.scorer import Scorer
from hybrid.schema.arrays import Floats
from hybrid.store.candidates import Candidates

# Against the text score. When a query says what is wanted, taste only reorders the films that fit.
BROAD_WEIGHT, _NARROW_WEIGHT = 2.0, 0.4

_PARTS = {
    "taste": "people with your taste",
    "follows": "what people go on to like",
    "genres": "the genres you favour",
    "period": "the period you favour",
    "popularity": "how widely it is liked",
    "rating": "how well people rate it",
}
# signals, then what centres the scores, x parts
_TO_PARTS = np.array([part for _, part in SIGNALS.values()] + ["taste"])[:, None] == np.array(list(_PARTS))


def by_taste(ranker: Scorer | None, person: Person, films: Candidates, *, broad: bool) -> Scored:
    """What to add to each film's score. Taste is measured against the average candidate."""
    weight, signals = BROAD_WEIGHT if broad else _NARROW_WEIGHT, person.signals
    reactions = person.reactions(films.doc_ids, films.vectors)
    nothing = np.zeros(len(films), np.float32)
    reacted = Scored(
        weight * sum(reactions.values(), nothing),
        lambda film: [(name, weight * float(part[film])) for name, part in reactions.items()],
    )
    if not (ranker and signals and len(films)):
        return reacted
    features = signals.features(films.doc_ids)
    scores = ranker.score(features)
    shares: list[list[float]] = []  # worked out when first asked for

    def parts(film: int) -> list[tuple[str, float]]:
        if not shares:
            shares.extend((weight * _shares(ranker, features)).tolist())
        found = dict(zip(_PARTS.values(), shares[film], strict=True))
        if found[_PARTS["follows"]] > 0 and (source := person.lead_to(films.doc_ids[film])):
            found[f"liked by people who liked {source}"] = found.pop(_PARTS["follows"])
        return list(found.items())

    return reacted.plus(Scored(weight * (scores - scores.sum() / len(scores)), parts))


def _shares(scorer: Scorer, features: Floats) -> Floats:
    """films x parts: what each adds on the way from the average candidate to this one.

    Each hidden unit's change is split among the signals that caused it, so a row adds up to the score.
    """
    usual = features.mean(axis=0)
    before, after = (films @ scorer.hidden + scorer.bias for films in (usual, features))
    passed = (np.maximum(after, 0) - np.maximum(before, 0)) / np.where(after == before, 1, after - before)
    shares = (features - usual) * (scorer.linear + (passed * scorer.output) @ scorer.hidden.T)
    parts: Floats = np.column_stack([shares, np.full(len(shares), -shares.sum(axis=1).mean())]) @ _TO_PARTS
    return parts


def kept_to_query(taste: Scored, impacts: Floats) -> Scored:
    """Taste must not lift a 2010s drama over the 90s comedy that was asked for. `impacts` are its words'."""
    if len(impacts) < 2 or not len(taste.scores):
        return taste
    missing = np.count_nonzero(impacts.sum(axis=1) == 0, axis=0)
    penalty = (missing.min() - missing).astype(np.float32) * np.ptp(taste.scores)
    return taste.plus(named("genre and year", penalty))
