"""Which film's title was typed, or is being typed?"""

import numpy as np

from hybrid.analysis.fields import Field
from hybrid.query.parsed import WORD, Completion, ParsedQuery
from hybrid.ranking.scored import Scored, named
from hybrid.schema.arrays import Floats
from hybrid.schema.record import TITLE_BYTES
from hybrid.store.candidates import Candidates

_AS_WRITTEN = 0.25  # how much better known a film must be to win by an alias or a looser spelling
_NAMED_SHARE = 0.75  # of the words given, that a title must hold to be the one meant
_CHOSEN_TOO = 0.5  # of the votes for the most wanted film
_LEAD, _STARTS_SO = 0.5, 100.0
_TITLES = np.array([field <= Field.ALIAS for field in Field], np.float32)


def typed_film(query: ParsedQuery, candidates: Candidates, impacts: Floats, scores: Floats) -> int | None:
    """The film whose title was typed. Among equals it is the better known, then the higher scored."""
    for typed in query.titles:
        clauses = [query.whole_clauses[term] for term in typed.terms]
        films = _TITLES.dot(impacts[clauses[0]] + impacts[clauses[-1]]).nonzero()[0]
        if typed.year and len(films):
            apart = np.abs(candidates.number("year")[films] - typed.year)
            films = films[apart <= min(apart.min(), 1)]  # a festival and a release can be a year apart
        if typed.is_hint and query.votes and query.votes.is_for_this_query:
            # What people chose is better evidence than how a title starts, unless they chose this film too.
            wanted = query.votes.of(candidates.doc_ids)[0]
            films = films[wanted[films] >= _CHOSEN_TOO * wanted.max()]
        if len(films) > 1:
            claims = candidates.priors[films] + _AS_WRITTEN * impacts[clauses[0], Field.TITLE][films]
            films = films[np.lexsort((-scores[films], -claims * (not typed.is_hint)))]
        if len(films):
            return int(films[0])
    return None


def with_lead(scored: Scored, film: int | None) -> Scored:
    """Lift this film to the top, if it is not there."""
    if film is None or (gap := scored.scores[scored.scores.argmax()] - scored.scores[film]) == 0:
        return scored
    lift = np.zeros_like(scored.scores)
    lift[film] = gap + _LEAD
    return scored.plus(named("typed title", lift))


def named_film(query: ParsedQuery, candidates: Candidates, impacts: Floats, scores: Floats) -> int | None:
    """The film that a text names. A search always has a best guess, but here one would pass for the film."""
    if (film := typed_film(query, candidates, impacts, scores)) is not None or not len(candidates):
        return film
    shares = np.array([each.shares[WORD] for each in query.clauses])
    holds_enough = shares @ impacts[:, : Field.SERIES + 1].any(axis=1) >= _NAMED_SHARE
    return int(np.where(holds_enough, scores, -np.inf).argmax()) if holds_enough.any() else None


def by_start(completion: Completion, candidates: Candidates, impacts: Floats) -> Scored:
    """Half a title says little about which film is meant, so the better known leads."""
    is_live, start = impacts[completion.opening].any(axis=0), completion.start.encode()[:TITLE_BYTES]
    goes_on = is_live & np.array([title.startswith(start) for title in candidates.titles], bool)
    starts_so = impacts[completion.titles, : Field.ALIAS + 1].any(axis=0) | goes_on
    scores = _STARTS_SO * starts_so * (1 + 3 * candidates.priors)
    # A film added live is retrieved by its first letters, and is no match if the rest of its title differs.
    scores[is_live & ~goes_on & ~impacts[: completion.opening].any(axis=(0, 1))] = -np.inf
    return named("title starts so", scores)
