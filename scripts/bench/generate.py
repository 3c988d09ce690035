"""Synthetic data in the layouts and proportions of MovieLens and MSRD, from a fixed seed."""

import csv
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.csv

_TITLE_AND_YEAR = re.compile(r"(.*?)\s*(\(\d{4}\))?\s*", re.DOTALL)
_WORD = re.compile(r"[\w']+")
_PEOPLE_A_FILM = 2  # distinct ones in the whole catalogue
_RATINGS_A_USER, _FEWEST, _MOST = 160, 20, 5000
_TASTES = 20


def _read(source: Path) -> list[list[str]]:
    with source.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def _random_words(words: list[str], rng: random.Random) -> Callable[[], str]:
    """Words keep their frequencies, but half of those seen only once are spliced into new ones, because a
    real vocabulary grows with its catalogue.
    """
    frequency = Counter(words)

    def word() -> str:
        chosen = rng.choice(words)
        if frequency[chosen] > 1 or rng.random() < 0.5:
            return chosen
        return chosen[: len(chosen) // 2 + 1] + rng.choice(words)[-3:].lower()

    return word


def write_films(source: Path, count: int, path: Path) -> None:
    """The real films, then made-up ones: a real film's length of title, year and genres, in random words."""
    rng, real = random.Random(0), _read(source)
    titles = [_TITLE_AND_YEAR.fullmatch(title).groups("") for _, title, _ in real]
    names = [_WORD.findall(name) for name, _ in titles]
    word = _random_words([word for name in names for word in name], rng)
    first_id = max(int(row[0]) for row in real) + 1
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerows([["movieId", "title", "genres"], *real[:count]])
        for number in range(count - len(real)):
            like = rng.randrange(len(real))
            name = " ".join(word() for _ in range(max(len(names[like]), 1)))
            writer.writerow([first_id + number, f"{name} {titles[like][1]}".strip(), real[like][2]])


def write_described_films(source: Path, count: int, path: Path) -> None:
    """The same with plots and people. A made-up film has a real one's tags and characters, half the plots
    of two, and as many people, whose first and last names are mixed.
    """
    with gzip.open(source, "rt", encoding="utf-8") as file:
        rng, real = random.Random(0), [json.loads(line) for line in file]
    word = _random_words([word for film in real for word in _WORD.findall(film["title"])], rng)
    names = [name.split() for film in real for name in film["actors"] if name.strip()]
    people = [f"{rng.choice(names)[0]} {rng.choice(names)[-1]}" for _ in range(_PEOPLE_A_FILM * count)]
    plots = [(film["overview"] or "").split() for film in real]

    def made_up(number: int) -> dict:
        like, (opening, ending) = rng.choice(real), rng.sample(plots, 2)
        return like | {
            "id": f"made-{number}",
            "title": " ".join(word() for _ in like["title"].split()),
            "overview": " ".join([*opening[: len(opening) // 2], word(), *ending[len(ending) // 2 :]]),
            "director": rng.choice(people),
            "actors": rng.choices(people, k=len(like["actors"])),
            "votes": rng.randrange(100),
        }

    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            print(json.dumps(real[number] if number < len(real) else made_up(number)), file=file)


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
