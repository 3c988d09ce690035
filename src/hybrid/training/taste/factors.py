"""User and film factors: by BPR (Rendle et al., UAI 2009) and by ALS (Hu et al., ICDM 2008).

In both, `ratings.films` holds rows of the taste model, of which there are `count`.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import threadpool_limits

from hybrid.personal.taste import ALS, BPR, DISLIKED, LIKED
from hybrid.schema.arrays import Floats
from hybrid.schema.dataset import Ratings
from hybrid.training.taste.sampling import Adagrad, Groups

_L2 = 0.04
_DISLIKE_SHARE = 0.1  # of the negatives; more than this teaches that well-known films are bad
_BATCH = 8192
_EPOCHS = 30
_MIN_STEPS, _MAX_STEPS = 60, 5000


def bpr_loss(users: Floats, liked: Floats, other: Floats) -> tuple[float, list[Floats]]:
    """The summed loss of (user, liked film, other film) triples, and its gradient for each argument."""
    gap = liked - other
    margins = np.einsum("ij,ij->i", users, gap)
    pull = expit(-margins)[:, None]
    size = sum(float(np.vdot(factors, factors)) for factors in (users, liked, other))
    along = pull * users
    slopes = [_L2 * users - pull * gap, _L2 * liked - along, _L2 * other + along]
    return float(np.logaddexp(0, -margins).sum()) + _L2 / 2 * size, slopes


def fit_bpr(ratings: Ratings, count: int, seed: int) -> tuple[Floats, Floats]:
    """The users' factors and the films'.

    Written here because implicit's BPR takes no explicit negatives, and its threads race.
    """
    random = np.random.default_rng(seed)
    users = 0.05 * random.standard_normal((len(ratings.user_ids), BPR.stop), np.float32)
    films = 0.05 * random.standard_normal((count, BPR.stop), np.float32)
    users[:, 0], films[0] = 1, 0
    likes = (ratings.stars >= LIKED).nonzero()[0]
    if not len(likes):
        return users, np.zeros_like(films)
    low = ratings.stars <= DISLIKED
    dislikes = Groups.of(ratings.users[low], ratings.films[low], len(users))
    train_users, train_films = Adagrad(users, 0.1), Adagrad(films, 0.1)
    steps = int(np.clip(_EPOCHS * len(likes) // _BATCH, _MIN_STEPS, _MAX_STEPS))
    size = min(_BATCH, len(likes) + 64)
    for _ in range(steps):
        at = likes[np.sort(random.integers(len(likes), size=size))]
        who, liked = ratings.users[at], ratings.films[at]
        disliked = dislikes.draw(who, random)
        explicit = (disliked >= 0) & (random.random(size) < _DISLIKE_SHARE)
        other = np.where(explicit, disliked, random.integers(1, count, size))
        _, (by_user, by_liked, by_other) = bpr_loss(users[who], films[liked], films[other])
        by_user[:, 0] = 0
        train_users.step_repeated(who, by_user)
        train_films.step_repeated(np.concatenate([liked, other]), np.concatenate([by_liked, by_other]))
    return users, films


def fit_als(ratings: Ratings, count: int, seed: int) -> Floats:
    """The films' factors Y, times (Y'Y + L2) ** -1/2. Folding a person in then needs no solver.

    The longest has length 1, whatever the amount of data.
    """
    from implicit.cpu.als import AlternatingLeastSquares  # slow to import, and many builds have no ratings

    size = ALS.stop - ALS.start
    liked = ratings.stars >= LIKED
    if not liked.any():
        return np.zeros((count, size), np.float32)
    likes = sparse.csr_matrix(
        (np.ones(liked.sum(), np.float32), (ratings.users[liked], ratings.films[liked])),
        (len(ratings.user_ids), count),
    )
    l2 = min(20.0, 0.1 * likes.nnz**0.5)  # the full amount would shrink a small file's factors to nothing
    with threadpool_limits(1, "blas"):  # implicit's own threads each solve whole rows, so they do not race
        als = AlternatingLeastSquares(size, l2, alpha=2.0, iterations=8, random_state=seed)
        als.fit(likes, show_progress=False)
    factors = als.item_factors.astype(np.float64)
    whitened = factors @ np.linalg.cholesky(np.linalg.inv(factors.T @ factors + l2 * np.eye(size)))
    return np.asarray(whitened / (np.linalg.norm(whitened, axis=1).max() + 1e-12), np.float32)
