"""Viewing sessions: what one person liked or clicked in one sitting (Grbovic and Cheng, KDD 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.personal.taste import LIKED
from hybrid.schema.arrays import Floats, Ints, Longs
from hybrid.schema.dataset import Impression, Ratings

GAP = 6 * 3600  # seconds of silence that end a session
_CLICKED, _WATCHED = 1.0, 10.0  # to compare with stars, when choosing the film that a session led to

Events = tuple[Ints, Ints, Floats, Longs]  # owners, films, strengths and times; by owner, then time


@dataclass
class Sessions:
    """Sessions of two films or more, end to end."""

    films: Ints
    ends: Longs  # starts with 0
    owners: Ints  # a position in `Ratings.user_ids`; past its end for someone known only from clicks
    finals: Ints  # the film finally watched, else the latest of the best rated


def find_sessions(ratings: Ratings | None, clicks: Sequence[Impression]) -> Sessions:
    events = [_click_events(clicks, len(ratings.user_ids) if ratings else 0)]
    if ratings:
        liked = ratings.stars >= LIKED
        events.insert(
            0, (ratings.users[liked], ratings.films[liked], ratings.stars[liked], ratings.times[liked])
        )
    owners, films, strengths, times = (np.concatenate(column) for column in zip(*events, strict=True))

    new_owner = np.diff(owners, prepend=-1) != 0
    starts = new_owner | (np.diff(times, prepend=0) > GAP)
    # Someone who watches one film a night still has a taste, so a lone film joins their previous session.
    starts &= new_owner | ~np.append(starts, True)[1:]
    sizes = np.diff(starts.nonzero()[0], append=len(starts))
    kept = (sizes > 1).repeat(sizes)
    owners, films, strengths, sizes = owners[kept], films[kept], strengths[kept], sizes[sizes > 1]
    ends = np.append(0, sizes.cumsum())
    strongest = strengths == np.maximum.reduceat(strengths, ends[:-1]).repeat(sizes)
    finals = np.maximum.reduceat(np.arange(len(films)) * strongest, ends[:-1])
    return Sessions(films, ends, owners[ends[:-1]], films[finals])


def _click_events(clicks: Sequence[Impression], first_owner: int) -> Events:
    """A page shown to nobody in particular is a session of its own."""
    owners: dict[str | int, int] = {}
    events: dict[tuple[int, int], tuple[float, int]] = {}
    for number, page in enumerate(clicks):
        owner = owners.setdefault(page.user or number, first_owner + len(owners))
        for film in page.clicked:
            events.setdefault((owner, film), (_CLICKED, page.time))
        if page.watched is not None:
            events[owner, page.watched] = _WATCHED, page.time
    table = np.array([(*key, *value) for key, value in events.items() if key[1] >= 0]).reshape(-1, 4)
    who, films, strengths, times = table[np.lexsort((table[:, 3], table[:, 0]))].T
    return who.astype(np.int32), films.astype(np.int32), strengths.astype(np.float32), times.astype(np.int64)
