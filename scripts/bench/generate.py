"""Synthetic data in MovieLens's layout and proportions, from a fixed seed."""

import csv
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv

_TITLE_AND_YEAR = re.compile(r"(.*?)\s*(\(\d{4}\))?\s*", re.DOTALL)
_RATINGS_A_USER, _FEWEST, _MOST = 160, 20, 5000
_TASTES = 20


def _read(source: Path) -> list[list[str]]:
    with source.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def write_films(source: Path, count: int, path: Path) -> None:
    """The real films, then made-up ones: a real film's length of title, year and genres, with random words.

    Words keep their frequencies, but half of those seen only once are spliced into new ones, because a real
    vocabulary grows with its catalogue.
    """
    rng, real = random.Random(0), _read(source)
    titles = [_TITLE_AND_YEAR.fullmatch(title).groups("") for _, title, _ in real]
    names = [re.findall(r"[\w']+", name) for name, _ in titles]
    words = [word for name in names for word in name]
    frequency = Counter(words)

    def word() -> str:
        chosen = rng.choice(words)
        if frequency[chosen] > 1 or rng.random() < 0.5:
            return chosen
        return chosen[: len(chosen) // 2 + 1] + rng.choice(words)[-3:].lower()

    first_id = max(int(row[0]) for row in real) + 1
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([["movieId", "title", "genres"], *real[:count]])
        for number in range(count - len(real)):
            like = rng.randrange(len(real))
            name = " ".join(word() for _ in range(max(len(names[like]), 1)))
            writer.writerow([first_id + number, f"{name} {titles[like][1]}".strip(), real[like][2]])


def write_ratings(source: Path, users: int, path: Path) -> None:
    """160 ratings a user on average, long-tailed in both users and films, with no (user, film) twice.

    Each user has one of twenty tastes, and picks its films more often and rates them higher.
    """
    rng = np.random.default_rng(0)
    ids = np.array([int(row[0]) for row in _read(source)])
    film_taste = rng.integers(_TASTES, size=len(ids))
    popularity = 1 / (np.arange(len(ids)) + 200.0) ** 1.6
    chances = [(popularity * np.where(film_taste == taste, 10, 1)).cumsum() for taste in range(_TASTES)]
    activity = np.minimum(rng.lognormal(sigma=1.2, size=users), _MOST / _RATINGS_A_USER)
    counts = _FEWEST + rng.multinomial(users * (_RATINGS_A_USER - _FEWEST), activity / activity.sum())
    films = np.concatenate(
        [_distinct(chances[user % _TASTES], count, rng) for user, count in enumerate(counts)]
    )
    raters = np.arange(users).repeat(counts)
    stars = rng.normal(3.3 + 0.9 * (film_taste[films] == raters % _TASTES))
    table = {
        "userId": raters + 1,
        "movieId": ids[films],
        "rating": np.clip((2 * stars).round() / 2, 0.5, 5),
        # Most ratings follow one another by a minute or so; now and then a user comes back days later.
        "timestamp": 1_000_000_000
        + np.where(rng.random(len(films)) < 0.03, 300_000, 60).cumsum() % 700_000_000,
    }
    pyarrow.csv.write_csv(pyarrow.table(table), path)


def _distinct(chances: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    films = np.empty(0, np.int64)
    while len(films) < count:
        films = np.union1d(films, chances.searchsorted(rng.random(count - len(films)) * chances[-1]))
    return rng.permutation(films)
