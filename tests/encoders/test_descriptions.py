"""Finding a film by what happens in it."""

import os
import random
import string
import subprocess
import sys

import pytest

import hybrid
from hybrid.encoders.pretrained.encoder import Encoder

LOOP = "the one where a man relives the same day over and over"
DOLL = "an evil toy comes to life and kills people"


def titles(index, query, **options):
    return [hit.title for hit in index.search(query, **options).hits]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        (LOOP, "Tomorrow Again"),
        ("a rodent who secretly cooks French food", "Small Kitchen"),
        ("I saw this as a kid, maybe. A huge ship goes down in freezing seas. Please help!", "Cold Crossing"),
        ("a spaceman is left behind and does not give up before he is rescued", "Red Harvest"),
        ("movie where Odile Marsh is up to something", "The Vault"),
    ],
)
def test_a_description_needs_no_word_of_the_plot(described, query, title):
    assert titles(described, query)[0] == title


@pytest.mark.parametrize("mode", ["knn", "fused"])
def test_the_earlier_stages_use_the_encoder(described, mode):
    assert titles(described, "a rodent who secretly cooks French food", mode=mode)[0] == "Small Kitchen"


def test_the_end_of_the_longest_query_is_read(described):
    ending = "Burglars steal the money of a Las Vegas gambling hall."
    padding = "I have been trying to remember the name of this movie for years. "
    assert titles(described, padding * ((4000 - len(ending)) // len(padding)) + ending)[0] == "The Vault"


@pytest.mark.parametrize(
    ("when", "title"),
    [
        ("I saw it around 2005.", "Porcelain"),
        ("I watched it as a kid in the 90s.", "Porcelain"),
        ("It came out in the late 2010s.", "Bisque"),
        ("It is set in 1988, and was made after 2015.", "Bisque"),
    ],
)
def test_a_remembered_date_chooses_between_films_and_excludes_neither(described, when, title):
    found = titles(described, f"{DOLL}. {when}")
    assert found[0] == title and set(found[:2]) == {"Porcelain", "Bisque"}


def test_a_wrong_date_does_not_lose_the_film(described):
    assert titles(described, "90s movie about a sheriff who hunts a shark")[0] == "Deep Water"


def test_a_plain_refusal_still_filters(described):
    assert {"Porcelain", "Bisque"}.isdisjoint(titles(described, "a doll that murders a family, no horror"))


def test_the_explanation_names_the_encoder_and_the_period(described):
    for hit in described.search(f"{DOLL}, from the 1970s", explain=True, k=2).hits:
        parts = {part.name: part.value for part in hit.explanation}
        assert parts["pretrained encoder"] > 0 > parts["remembered period"]
        assert sum(parts.values()) == pytest.approx(hit.score, abs=1e-3)


def test_a_literal_description_has_no_period(described):
    (hit,) = described.search(f"{DOLL}, from the 1970s", explain=True, k=1, literal=True).hits
    assert "remembered period" not in {part.name for part in hit.explanation}


def test_a_tag_means_what_its_films_share_without_running_the_encoder(described, monkeypatch):
    monkeypatch.setattr(Encoder, "tokens", lambda *_: pytest.fail("the encoder was used"))
    for hit in described.search("gruesome", explain=True, k=3).hits:
        assert {part.name: part.value for part in hit.explanation}["pretrained encoder"] > 0


def test_counts_filters_and_sorts_agree(described):
    found = described.search(DOLL, facets=["genres"], k=50)
    assert found.total == len(found.hits) < 10
    for genre, count in found.facets["genres"].items():
        assert described.search(DOLL, genres=[genre]).total == count
    by_year = described.search(DOLL, sort="year:desc", k=50).hits
    assert [hit.year for hit in by_year] == sorted((hit.year for hit in found.hits), reverse=True)


def test_nonsense_finds_nothing(described):
    rng = random.Random(0)
    for _ in range(10):
        words = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(6, 10))) for _ in range(8))
        assert not titles(described, " ".join(words))
        assert not titles(described, "".join(chr(rng.randrange(0x4E00, 0x9FA5)) for _ in range(20)))


@pytest.mark.parametrize(
    "query",
    [
        "deep water",
        "odile marsh",
        "the night of the long grey winter wolves",
        "the night of the long grey winter wo",
        "the night of the lnog grey winter wolves",
        "watch the night of the long grey winter wolves online free",
    ],
)
def test_a_title_or_a_name_never_touches_the_encoder(described, query, monkeypatch):
    monkeypatch.setattr(Encoder, "tokens", lambda *_: pytest.fail("the encoder was used"))
    assert titles(described, query)


def test_a_title_whose_word_is_common_in_plots_is_no_topic(films, es, index_name, monkeypatch):
    others = [film | {"plot": f"{film['plot']} It transforms a quiet town."} for film in films]
    title = {"id": "t", "title": "Transformers", "plot": "Robots fight in a town."}
    index = hybrid.build([*others, title], index_name, es, encoder="auto")
    encoded, tokens = [], Encoder.tokens
    monkeypatch.setattr(Encoder, "tokens", lambda self, text: encoded.append(text) or tokens(self, text))
    for query in "transformers 4", "transformers town":
        assert "Transformers" in titles(index, query)
    assert not encoded
    assert titles(index, "quiet town") and "quiet town" in encoded


def test_a_new_machine_answers_offline_and_loads_the_model_only_for_a_description(described, es, tmp_path):
    script = f"""
import sys, hybrid
index = hybrid.open({described.store.name!r}, {es!r})
assert index.search("deep water").hits and not {{"onnxruntime", "tokenizers"}} & set(sys.modules)
assert index.search({LOOP!r}).hits[0].title == "Tomorrow Again" and "huggingface_hub" not in sys.modules
"""
    home = {"HYBRID_HOME": str(tmp_path)} if es else {}
    environment = os.environ | home | {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_a_live_film_is_encoded_even_in_a_catalogue_of_one(films, es, index_name):
    index = hybrid.build(films[:1], index_name, es, encoder="auto")
    assert titles(index, LOOP) == ["Tomorrow Again"]
    index.upsert([{"id": "new", "title": "Fangs", "plot": "A count leaves his coffin to drink blood."}])
    assert titles(index, "an old vampire who preys on young women")[0] == "Fangs"


def test_a_description_is_found_by_its_words_without_an_encoder(films, es, index_name):
    index = hybrid.build(films, index_name, es, encoder="none")
    assert titles(index, "I think there was a possessed doll in a family, I saw it in 1990")[0] == "Porcelain"


def test_labels_of_short_queries_leave_descriptions_alone(films, described, es, index_name):
    words = [(word, film["id"]) for film in films for word in film["plot"].lower().split()]
    judgments = [
        {"query": f"{word} {ending}", "film": film, "grade": 1} for word, film in words for ending in "xy"
    ]
    trained = hybrid.build(films, index_name, es, encoder="auto", judgments=judgments)
    assert titles(trained, DOLL) == titles(described, DOLL)
