"""A planted world: two clubs of viewers, each with its own films, which no word or genre tells apart."""

import csv
import random

CLUBS = {"owl": "Vera Night", "lark": "Sam Morning"}  # and each club's director
SIZE, FANS = 24, 40
HIDDEN = "owl0"  # the owls' favourite, which the user "owl0" has not rated
PANNED = "owl23"  # every owl has seen it, and hated it
_WORDS = """harbour winter silent golden river stone paper glass iron velvet summer hollow garden letter
window station island mirror candle forest bridge shadow thunder meadow lantern orchard compass feather marble
canyon ribbon saddle tunnel violet walnut anchor basket cellar desert engine falcon glacier hammer jacket
kettle ladder magnet needle oyster pepper quarry rabbit"""
_TITLES = _WORDS.title().split()  # no two share a word


def _film(club, number):
    return {
        "id": f"{club}{number}",
        "title": _TITLES[2 * number + (club == "lark")],
        "year": 1990 + number % 20,
        "genres": "Comedy" if number % 3 == 1 else "Drama",
        "directors": CLUBS[club] if number % 2 else "",
    }


# Each club also has two films that nobody has rated; "owl25" and "lark25" have its director.
FILMS = {film["id"]: film for film in (_film(club, number) for club in CLUBS for number in range(SIZE + 2))}


def ratings():
    rng = random.Random(1)
    for club in CLUBS:
        for fan in range(FANS):
            numbers = rng.sample(range(1, SIZE - 1), 12) + [0] * (fan > 0) + [SIZE - 1]
            rng.shuffle(numbers)
            for turn, number in enumerate(numbers):
                stars = 1 if number == SIZE - 1 else rng.choice([4, 5])
                yield f"{club}{fan}", f"{club}{number}", stars, 1_600_000_000 + fan * 100_000 + turn * 60


def write_films(path, films=None):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(FILMS[HIDDEN]))
        writer.writeheader()
        writer.writerows(films or FILMS.values())
    return path


def write_ratings(path, rows=None):
    rows = list(ratings() if rows is None else rows)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["user", "movie_id", "rating", "timestamp"][: len(rows[0])], *rows])
    return path


def ids(response):
    return [hit.id for hit in response.hits]


def clubs(response):
    return {hit.id.rstrip("0123456789") for hit in response.hits}
