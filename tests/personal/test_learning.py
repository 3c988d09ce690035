from dataclasses import replace

import numpy as np
import pytest

from hybrid.ingest.load import load_dataset
from hybrid.personal.taste import RatedFilms
from hybrid.schema.dataset import Impression, Ratings
from hybrid.schema.movie import Movie
from hybrid.store import bundle
from hybrid.training.taste import eges, follows
from hybrid.training.taste.factors import bpr_loss, fit_bpr
from hybrid.training.taste.pairs import Pairs, PairSource, Recipe
from hybrid.training.taste.sessions import GAP, find_sessions
from hybrid.training.train import train


def ratings_of(rows):
    """From (user, film, stars, time), in order."""
    users, films, stars, times = np.array(rows, float).T
    user_ids = [str(user) for user in range(int(users.max()) + 1)]
    return Ratings(user_ids, users.astype("i4"), films.astype("i4"), stars.astype("f4"), times.astype("i8"))


def assert_gradient(value, array, slope):
    numeric = np.zeros_like(array)
    for at in zip(*np.isfinite(array).nonzero(), strict=True):
        for step in (1e-6, -1e-6):
            array[at] += step
            numeric[at] += value() / (2 * step)
            array[at] -= step
    np.testing.assert_allclose(slope, numeric, atol=1e-5)


def test_the_bpr_gradient_matches_finite_differences():
    factors = list(np.random.default_rng(0).normal(size=(3, 5, 4)))
    for array, slope in zip(factors, bpr_loss(*factors)[1], strict=True):
        assert_gradient(lambda: bpr_loss(*factors)[0], array, slope)


def test_the_eges_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    parts = eges.Parts(random.normal(size=(6, 3, 4)), random.normal(size=(6, 3)))
    parts.logits[2, 0] = -np.inf
    pairs = Pairs(*(random.integers(6, size=size) for size in (5, 5, (2, 5), 4)))
    worth = random.random((2, 5))
    for array, slope in zip(parts, eges.loss(parts, pairs, worth)[1], strict=True):
        assert_gradient(lambda: eges.loss(parts, pairs, worth)[0], array, slope)


def test_a_low_rating_counts_for_more_than_no_rating():
    # Films 1 to 6 are each liked by most users. Every fifth user leaves out film 6, or rates it low.
    def score_of_last(stars):
        rows = [(user, film, 5, 0) for user in range(50) for film in range(1, 7) if user % 5 or film < 6]
        rows += [(user, 6, stars, 0) for user in range(0, 50, 5)]
        users, films = fit_bpr(ratings_of(sorted(rows)), count=200, seed=0)
        return films[6] @ users[0] - films[1] @ users[0]

    assert score_of_last(stars=1) < score_of_last(stars=3) - 0.5


def test_followers_match_a_count_by_hand():
    random = np.random.default_rng(0)
    rows = [(user, film, 5, 0) for user in range(12) for film in random.permutation(60)[: 5 * user + 1] + 1]
    worth = random.random(len(rows), np.float32)
    expected = np.zeros((61, 61))
    for at, (user, film, *_) in enumerate(rows):
        for near, (other_user, other, *_) in enumerate(rows):
            if other_user == user and 0 < abs(step := near - at) <= 40:
                expected[film, other] += worth[at] * worth[near] * np.exp(-abs(step) / 20) / (1 + (step < 0))
    mass = np.bincount([film for _, film, *_ in rows], worth, 61) + 5
    found = np.zeros_like(expected)
    followers, weights = follows.fit_follows(ratings_of(rows), worth, 61, seed=0)
    np.add.at(found, (np.arange(61)[:, None], followers), weights)
    np.testing.assert_allclose(found, expected / mass[:, None] ** 0.75 / mass**0.25, atol=1e-5)


def test_sessions_split_at_gaps_and_end_in_the_film_finally_chosen():
    day = 4 * GAP
    rows = [(0, 1, 5, 0), (0, 2, 5, 1), (0, 3, 4, 2), (0, 9, 2, 3)]  # the latest of the best rated
    rows += [(0, 4, 4, day), (0, 5, 5, day + 1), (0, 6, 4, 2 * day)]  # a lone film joins the last session
    rows += [(1, 7, 5, 0)]  # and alone it is none
    clicks = [
        Impression("a", (1, 2, 3), (1, 2), watched=1),
        Impression("b", (3, 4), (3,)),
        Impression("c", (5, 6), (5,), user="ann", time=10),
        Impression("d", (7, 8), (), user="ann", watched=8, time=20),
    ]
    sessions = find_sessions(ratings_of(rows), clicks)
    films = [part.tolist() for part in np.split(sessions.films, sessions.ends[1:-1])]
    assert films == [[1, 2, 3], [4, 5, 6], [1, 2], [5, 8]]
    assert sessions.finals.tolist() == [2, 5, 1, 8]


def test_pairs_come_from_sessions_walks_and_final_films():
    movies = [Movie(str(film), "", genres=("Horror" if film % 2 else "Musical",)) for film in range(6)]
    rows = [(0, 0, 4, 0), (0, 1, 5, 0), (0, 2, 4, 0), (0, 5, 1, 0), (1, 2, 5, 0), (1, 3, 5, 0)]
    ratings = ratings_of([*rows, (2, 4, 5, 0), (2, 5, 5, 0)])
    source = PairSource(find_sessions(ratings, []), RatedFilms.of(np.arange(6)), movies, ratings)

    def from_first_film(**weights):
        pairs = source.draw(2000, replace(Recipe(final_film=0, walks=0), **weights), np.random.default_rng(0))
        own = pairs.anchors == 1  # a film's row is its number plus one
        return [set((rows[own] - 1).tolist()) - {-1} for rows in (pairs.partners, *pairs.hard)]

    assert from_first_film() == [{1, 2}, {2, 4}, {5}]
    assert from_first_film(final_film=1)[0] == {1}
    assert from_first_film(walks=1)[0] == {1, 2, 3}


@pytest.mark.parametrize(("seed", "same"), [(0, True), (1, False)])
def test_the_same_files_and_seed_give_the_same_model(club_files, seed, same):
    dataset = load_dataset(club_files[0], ratings=club_files[2])
    first, second = train(dataset, seed=0), train(dataset, seed=seed)
    assert (b"".join(bundle.pieces(first.model)) == b"".join(bundle.pieces(second.model))) == same
    assert (list(first.profiles) == list(second.profiles)) == same
