"""What a click log may teach: little from any one person, and nothing that only a few have typed."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from hybrid.analysis.query_keys import query_key
from hybrid.schema.dataset import Impression

FEWEST_PEOPLE = 3  # who must have typed a query
_MOST_QUERIES, _MOST_FOR_ONE_FILM = 200, 3  # of one person's, that count


def anonymised(log: Sequence[Impression]) -> list[Impression]:
    """A page that may not teach its query loses it, and still tells which films go together."""
    key_of = cache(query_key)
    counted: dict[tuple[object, str], int] = {}  # by person and query: the one page that speaks for them
    queries: Counter[object] = Counter()
    votes: Counter[tuple[object, int]] = Counter()
    # A person's pages with a click come first, and of those the latest.
    for at in sorted(range(len(log)), key=lambda at: (not _chosen(log[at]), -at)):
        page = log[at]
        person, key = page.user or (page.visitor, page.visitor or at), key_of(page.query)
        films = [(person, film) for film in _chosen(page)]
        is_spent = queries[person] >= _MOST_QUERIES or any(votes[it] >= _MOST_FOR_ONE_FILM for it in films)
        if key and (person, key) not in counted and not is_spent:
            counted[person, key] = at
            queries[person] += 1
            votes.update(films)
    people = Counter(key for _, key in counted)
    kept = {at for (_, key), at in counted.items() if people[key] >= FEWEST_PEOPLE}
    return [
        page if at in kept else page._replace(query="", shown=page.clicked)
        for at, page in enumerate(log)
        if at in kept or _chosen(page)
    ]


def _chosen(page: Impression) -> set[int]:
    return {*page.clicked} if page.watched is None else {*page.clicked, page.watched}
