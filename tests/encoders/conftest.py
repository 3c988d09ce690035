"""A small invented catalogue, indexed once on each store with the English encoder."""

import pytest
from huggingface_hub import constants
from support import servers

import hybrid

_FILMS = [
    ("Tomorrow Again", 1993, "Comedy", "A sour weatherman wakes each morning to one unchanging date."),
    ("Deep Water", 1975, "Thriller", "A sheriff hunts the shark that is eating the bathers of his island."),
    ("Red Harvest", 2015, "Sci-Fi", "A stranded astronaut grows potatoes to stay alive on Mars."),
    ("The Vault", 2001, "Crime", "Eleven thieves plan to rob three casinos in a single night."),
    ("Porcelain", 1988, "Horror", "A possessed doll murders the members of a family one by one."),
    ("Bisque", 2019, "Horror", "A possessed doll murders the members of a family one by one."),
    ("Small Kitchen", 2007, "Animation", "A rat with a fine palate becomes the chef of a Paris restaurant."),
    ("Southpaw Serenade", 1976, "Drama", "An unknown boxer is given a shot at the world champion."),
    ("The Night of the Long Grey Winter Wolves", 1964, "Western", "Ranchers guard their cattle in a storm."),
    ("Cold Crossing", 1997, "Romance", "Two lovers meet on a liner that strikes an iceberg and sinks."),
]


@pytest.fixture(scope="session")
def films():
    films = [
        {"id": str(at), "title": title, "year": year, "genres": [genre], "plot": plot}
        | {"actors": [f"Player Number{at}"], "tags": ["gruesome" if at in (1, 4, 5) else "gentle"]}
        for at, (title, year, genre, plot) in enumerate(_FILMS)
    ]
    films[3]["actors"] = ["Odile Marsh"]
    return films


@pytest.fixture(scope="session")
def described(films, es):
    name = servers.unique_name()
    yield hybrid.build(films, name, es, encoder="auto")
    if es:
        servers.delete_indices(es, name)


@pytest.fixture
def go_offline(monkeypatch, tmp_path):
    """Call it to become a machine with no network and no downloaded model."""

    def go():
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))

    return go
