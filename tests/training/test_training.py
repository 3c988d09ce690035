"""What training promises, shown on planted answers."""

import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from support.command import on

import hybrid
from hybrid import sample
from hybrid.schema.dataset import Impression
from hybrid.training.ranker.click_model import weigh_clicks

WORDS = [a + b + c for a in "bdfgklmnprstvz" for b in ("alo", "enu", "iro", "ova") for c in "kmrt"]


@pytest.fixture
def build(run_hybrid, index_name):
    def index(*arguments, name=index_name):
        built = run_hybrid("index", *arguments, *on(name, None))
        assert built.code == 0, built.stderr
        return hybrid.open(name), built.stderr

    return index


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def remakes(tmp_path):
    """Each title twice. The original is the better known, and the planted wish is for the remake."""
    films = [
        {"id": f"{word}-{kind}", "title": f"The {word} Affair", "year": year, "votes": votes}
        for word in WORDS
        for kind, year, votes in (("old", 1950, 900), ("new", 2020, 300))
    ]
    return write(tmp_path / "films.jsonl", films)


def share_of_remakes(index, words):
    return np.mean([index.search(word).hits[0].id == f"{word}-new" for word in words])


def clicks(words, chance, times):
    """A log in which the original is always on top, and lower places are seldom looked at."""
    rng = random.Random(0)
    for word in words * times:
        shown = [f"{word}-old", *(f"{other}-old" for other in rng.sample(WORDS, 3) if other != word)]
        shown.insert(rng.randint(1, 2), f"{word}-new")
        clicked = [film for at, film in enumerate(shown) if rng.random() < chance(film) / (1 + at)]
        yield {"query": word, "shown": shown, "clicked": clicked}


def test_judgments_teach_a_preference_that_carries_over_to_other_queries(build, remakes, tmp_path):
    judged = [{"query": word, "id": f"{word}-new", "grade": 1} for word in WORDS[:180]]
    assert share_of_remakes(build(remakes)[0], WORDS[180:]) < 0.2
    index, summary = build(remakes, "--judgments", write(tmp_path / "judgments.jsonl", judged))
    assert "The ranker learned from the judgments" in summary
    assert share_of_remakes(index, WORDS[180:]) > 0.9


def test_a_few_judgments_settle_their_own_queries_and_no_others(build, remakes, tmp_path):
    judged = [{"query": word, "id": f"{word}-new", "grade": 1} for word in WORDS[:20]]
    index, summary = build(remakes, "--judgments", write(tmp_path / "judgments.jsonl", judged))
    assert "too few to check" in summary
    assert share_of_remakes(index, WORDS[:20]) == 1
    assert share_of_remakes(index, WORDS[20:60]) < 0.2


def test_a_judgment_says_what_best_means_for_its_own_query(build, tmp_path):
    films = [
        {"id": word, "title": f"The {word} Affair", "genres": ["Western"], "rating": 9 - at, "votes": 500}
        for at, word in enumerate(WORDS[:6])
    ]
    judged = write(tmp_path / "judged.jsonl", [{"query": "best westerns", "id": WORDS[3], "grade": 1}])
    index, _ = build(write(tmp_path / "films.jsonl", films), "--judgments", judged)
    assert index.search("best westerns").hits[0].id == WORDS[3]
    assert index.search("top rated western").hits[0].id == WORDS[0]


def test_clicks_teach_it_too_though_the_wanted_film_is_never_on_top(build, remakes, tmp_path):
    log = clicks(WORDS[:180], lambda film: 0.9 if film.endswith("new") else 0.1, times=8)
    index, summary = build(remakes, "--clicks", write(tmp_path / "clicks.jsonl", log))
    assert "The ranker learned from the clicks" in summary, summary
    assert share_of_remakes(index, WORDS[180:]) > 0.9


@pytest.mark.parametrize(("queries", "said"), [(30, "too few to check"), (220, "no clear gain")])
def test_a_log_of_blind_clicks_changes_nothing(build, remakes, tmp_path, index_name, queries, said):
    log = write(tmp_path / "clicks.jsonl", clicks(WORDS[:queries], lambda film: 0.4, times=3))
    (plain, _), (index, summary) = build(remakes, name=f"{index_name}-plain"), build(remakes, "--clicks", log)
    assert said in summary
    for word in WORDS[::8]:
        assert [hit.id for hit in index.search(word, k=2).hits] == [
            hit.id for hit in plain.search(word, k=2).hits
        ]


def test_position_bias_is_estimated_from_the_log():
    rng, looks, log = random.Random(0), [1.0, 0.6, 0.4, 0.2, 0.1], []
    for query in list(range(300)) * 12:
        shown = rng.sample(range(5), 5)
        chances = [
            look * (0.9 if film == query % 5 else 0.1) for look, film in zip(looks, shown, strict=True)
        ]
        clicked = [film for film, chance in zip(shown, chances, strict=True) if rng.random() < chance]
        log.append(Impression(f"q{query}", tuple(shown), tuple(clicked)))
    assert weigh_clicks(log)[1] == pytest.approx(looks, abs=0.07)


@pytest.mark.parametrize(("repeats", "pannings"), [(1, 0), (2, 0), (15, 0), (2, 20)])
def test_a_stuffed_film_that_nobody_likes_ranks_below_the_real_one(build, tmp_path, repeats, pannings):
    stuffing = "submarine war captain cold war drama " * repeats
    films = [
        {"id": word, "title": word, "plot": f"A story of {word}.", "genres": ["Drama"]} for word in WORDS[:40]
    ]
    films += [
        {
            "id": "real",
            "title": "Silent Depths",
            "plot": "A submarine captain in the cold war.",
            "genres": ["Drama"],
        },
        {
            "id": "stuffed",
            "title": "Best Ever",
            "plot": stuffing,
            "tags": stuffing.split(),
            "genres": ["Drama"],
        },
    ]
    rng = random.Random(0)
    ratings = [
        {"user": user, "id": film, "rating": 5}
        for user in range(60)
        for film in ["real", *rng.sample(WORDS[:40], 6)]
    ]
    ratings += [{"user": user, "id": "stuffed", "rating": 1} for user in range(pannings)]
    index, _ = build(write(tmp_path / "f.jsonl", films), "--ratings", write(tmp_path / "r.jsonl", ratings))
    for query in "submarine", "submarine war drama", "cold war submarine captain":
        found = [hit.id for hit in index.search(query, k=50).hits]
        assert (found[0], "stuffed" in found) == ("real", True), query


def model_bytes(store):
    return store.model_file(store.live().name).read_bytes()


@pytest.mark.slow
def test_the_same_files_and_seed_give_the_same_model(build, index_name, embedded_sample):
    def built(name, seed):
        files = sample.FILMS, "--ratings", sample.RATINGS, "--judgments", sample.JUDGMENTS
        return model_bytes(build(*files, "--seed", seed, name=f"{index_name}-{name}")[0].store)

    assert model_bytes(hybrid.open(embedded_sample).store) == built("same", 0) != built("other", 1)


def test_the_model_does_not_depend_on_the_order_of_sets(index_name):
    films = [
        {
            "id": name,
            "title": f"{name}的一生",
            "plot": "A quiet life.",
            "actors": [name, "Ann Lee"],
            "tags": [name],
        }
        for name in ["许娜京", "驹场孝", "高桥李依", "金淑媛", "若菜光"]
    ]
    models = set()
    for seed in "12":
        script = f"import hybrid; hybrid.build({films!r}, {index_name + seed!r}, encoder='none')"
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        models.add(model_bytes(hybrid.open(index_name + seed).store))
    assert len(models) == 1
