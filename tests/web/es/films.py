"""A synthetic catalogue with a column of every type, as an application might keep it in Elasticsearch."""

import random

GENRES = ["Action", "Comedy", "Crime", "Drama", "Horror", "Romance", "Western"]
DIRECTORS = ["Ada Quill", "Bo Marsh", "Cy Okafor", "Di Lindqvist", "Ed Tanaka", "Flo Marsh"]
STUDIOS = ["Amber", "Birch", "Cobalt", "Dune", "Ember"]
REGIONS = ["DE", "FR", "US"]
ADJECTIVES = [
    "Silent",
    "Crimson",
    "Frozen",
    "Hidden",
    "Broken",
    "Golden",
    "The Last",
    "Distant",
    "Wild",
    "Iron",
]
NOUNS = ["Harbour", "Garden", "Mirror", "Pilot", "Winter", "Robot", "Tiger", "Widow", "Captain", "Orchard"]
WORDS = ["sailor", "thief", "doctor", "dancer", "spy", "queen", "farmer", "ghost"]
ODD_ID = "a/b c?#%中"

_TEXT = {"type": "text", "fields": {"keyword": {"type": "keyword"}}}
MAPPINGS = {
    "properties": {
        **dict.fromkeys(["title", "overview", "genres", "director"], _TEXT),
        **{name: {"type": "long"} for name in ("year", "vote_count", "screens")},
        "vote_average": {"type": "double"},
        "studio": {"type": "keyword"},
        "restored": {"type": "boolean"},
        "added": {"type": "date"},
        "box": {"properties": {"gross": {"type": "long"}, "currency": {"type": "keyword"}}},
        "offers": {
            "type": "nested",
            "properties": {"region": {"type": "keyword"}, "price": {"type": "double"}},
        },
    }
}


def _film(rng, title):
    row = {
        "overview": "A {} meets a {} in a foggy port.".format(*rng.sample(WORDS, 2)),
        "genres": rng.sample(GENRES, rng.randint(1, 3)),
        "director": rng.choice(DIRECTORS),
        "year": rng.randint(1970, 2020),
        "vote_average": rng.randint(8, 38) / 4,
        "vote_count": rng.randint(1, 5000),
        "studio": rng.choice(STUDIOS),
        "screens": rng.sample(range(-5, 40), rng.randint(1, 3)),
        "restored": rng.random() < 0.4,
        "added": f"{rng.randint(2021, 2023)}-{rng.randint(1, 12):02}-01T{rng.choice(['00', '18'])}:00:00Z",
        "box": {"gross": rng.randint(1, 50) * 10**6, "currency": rng.choice(["EUR", "USD"])},
        "offers": [{"region": each, "price": rng.randint(2, 12) / 2} for each in rng.sample(REGIONS, 2)],
    }
    return {"title": title} | {name: cell for name, cell in row.items() if rng.random() < 0.9}


_rng = random.Random(0)
_titles = [f"{adjective} {noun}" for adjective in ADJECTIVES for noun in NOUNS]
FILMS = {f"f{number}": _film(_rng, title) for number, title in enumerate(_titles)}
FILMS[ODD_ID] = _film(_rng, "Zebra <b>& Sons</b>")
