"""A live change and the files disagree about a film: which one wins in a rebuild?"""

from collections.abc import Iterable, Mapping, Sequence

from hybrid.index.live.edits import EXISTS, changed_cells, is_deletion
from hybrid.index.live.records import Edits
from hybrid.schema.movie import Movie


def overridden(
    films: Mapping[str, Edits], earlier: Sequence[Iterable[Movie]], now: Iterable[Movie]
) -> dict[str, set[int]]:
    """By film, the stamps of the edits to cells that have changed in the files. A deletion always holds.

    After a rollback there are two earlier catalogues, and a cell that matches either has not changed.
    """
    if not films or not earlier:
        return {}
    *before, rows = ({movie.id: movie for movie in each if movie.id in films} for each in (*earlier, now))
    found = {}
    for movie_id, edits in films.items():
        cells = set.intersection(*(_changed(edits, old.get(movie_id), rows.get(movie_id)) for old in before))
        if cells and not is_deletion(edits):
            found[movie_id] = {edits[cell].stamp for cell in cells}
    return found


def _changed(edits: Edits, old: Movie | None, new: Movie | None) -> set[str]:
    if old and not new:
        return set(edits)
    return edits.keys() & (changed_cells(old, new) | ({EXISTS} if new and not old else set()))
