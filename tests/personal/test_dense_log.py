"""Where every user has rated much of a small catalogue, matrix factorisation is at its best."""

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from support import servers

import hybrid
from hybrid.evaluate.metrics import ndcg

FILMS, RECENT = 600, 5


def test_a_visitor_is_served_better_than_by_als(shared):
    folder = shared / "data/ml-latest-small"
    ratings = pd.read_csv(folder / "ratings.csv").sort_values(["userId", "timestamp"])
    ratings = ratings[ratings.movieId.isin(ratings.movieId.value_counts().index[:FILMS])]
    films = pd.read_csv(folder / "movies.csv").set_index("movieId").loc[ratings.movieId.unique()]
    index = hybrid.build(films.reset_index(), servers.unique_name(), ratings=ratings[ratings.userId % 4 > 0])

    likes = ratings[ratings.rating >= 4].assign(film=lambda rows: films.index.get_indexer(rows.movieId))
    known, visitors = likes[likes.userId % 4 > 0], likes[likes.userId % 4 == 0]
    peers = [AlternatingLeastSquares(size, regularization=10, alpha=2, random_state=0) for size in (8, 32)]
    for peer in peers:
        peer.fit(sparse.csr_matrix((np.ones(len(known)), (known.userId, known.film))), show_progress=False)

    ids, scores = films.index.astype(str), []
    for _, own in visitors.groupby("userId").film:
        recent, later = own.to_numpy()[:RECENT], dict.fromkeys(ids[own[RECENT:]], 1.0)
        if later:
            row = sparse.csr_matrix(
                (np.ones(RECENT), recent, [0, RECENT]), (1, peers[0].item_factors.shape[0])
            )
            found = [[hit.id for hit in index.search("", recent=list(ids[recent]), unseen=True).hits]]
            found += [list(ids[peer.recommend(0, row, recalculate_user=True)[0]]) for peer in peers]
            scores.append([ndcg(each, later, 10) for each in found])
    ours, *theirs = np.mean(scores, axis=0)
    assert ours > max(theirs)
