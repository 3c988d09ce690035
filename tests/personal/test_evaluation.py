from collections import Counter

import numpy as np
import pytest
from personal.clubs import write_ratings

from hybrid.errors import InputError
from hybrid.evaluate.ratings.evaluation import evaluate_ratings
from hybrid.evaluate.ratings.similar import IDEAS, mean_position
from hybrid.evaluate.ratings.split import split_by_time
from hybrid.ingest.load import load_dataset


@pytest.fixture(scope="module")
def dataset(club_files):
    return load_dataset(club_files[0], ratings=club_files[2])


@pytest.mark.parametrize("seed", range(3))
def test_nothing_scored_reaches_training(dataset, seed):
    split, whole = split_by_time(dataset, seed), dataset.ratings
    names = [movie.id for movie in split.dataset.movies]
    times = {
        (user, dataset.movies[film].id): time
        for user, film, time in zip(whole.users, whole.films, whole.times, strict=True)
    }
    earlier = [
        (user, names[film]) for user, film in zip(split.ratings.users, split.ratings.films, strict=True)
    ]
    assert len(earlier) + split.held_out == len(times)
    for case in split.cases:
        if case.user is not None:
            last = max(times[key] for key in earlier if key[0] == case.user)
            assert all(times[case.user, names[film]] > last for film in case.wanted)
    visitors = sum(case.user is None for case in split.cases)
    assert len(set(split.ratings.users.tolist())) == len(whole.user_ids) - visitors < len(whole.user_ids)
    votes = Counter(film for _, film in earlier)
    assert [movie.votes or 0 for movie in split.dataset.movies] == [votes[name] for name in names]
    assert [votes[name] for name in names] == sorted((votes[name] for name in names), reverse=True)


def test_mean_position_skips_the_film_itself_and_shares_ties():
    vectors = np.array([[1, 0], [0.9, 0], [0.5, 0], [0.5, 0], [0, 1]], np.float32)
    none = np.zeros(5, np.float32)
    assert mean_position(vectors, none, np.array([[0, 1]])) == 1
    assert mean_position(vectors, none, np.array([[0, 2], [0, 4]])) == (2.5 + 4) / 2
    assert mean_position(vectors, none, np.zeros((0, 2), int)) is None


def test_the_report_finds_the_planted_taste(dataset):
    report = evaluate_ratings(dataset)
    popularity, bpr, full = report.ranking.rows
    assert min(bpr.users, full.users) > popularity.users + 0.1
    assert min(bpr.visitors, full.visitors) > popularity.visitors + 0.1
    rows = {row.name: row for row in report.similar.rows}
    assert {f"without {idea}" for idea in IDEAS} < set(rows)
    assert rows["everything"].rated < rows["without sessions"].rated


def test_too_few_ratings_are_refused(club_files, tmp_path):
    few = write_ratings(tmp_path / "few.csv", [("ann", "owl1", 5, 1_600_000_000)])
    with pytest.raises(InputError, match="Too few ratings"):
        evaluate_ratings(load_dataset(club_files[0], ratings=few))
    with pytest.raises(InputError, match="--ratings"):
        evaluate_ratings(load_dataset(club_files[0]))
