import json

import pytest
from support import servers


def ids(result):
    return [hit["id"] for hit in result.json()["hits"]]


def test_hits_go_to_stdout_and_remarks_to_stderr(on_sample):
    result = on_sample("query", "the", "matirx", "-k", 2)
    header, first, _ = result.stdout.splitlines()
    assert result.code == 0
    assert header.split() == ["#", "title", "year", "genres", "rating", "score", "id"]
    assert first.startswith("1  The Matrix  ") and " 1999 " in first and first.endswith(" 28")
    assert 'Showing results for "the matrix".' in result.stderr


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ("-k 3 --offset 2", {"k": 3, "offset": 2}),
        ("--genre comedy --genre family", {"genres": ["comedy", "family"]}),
        ("--year 1990..1999", {"year_min": 1990, "year_max": 1999}),
        ("--year 1995", {"year_min": 1995, "year_max": 1995}),
        ("--year 2010..", {"year_min": 2010}),
        ("--year ..1980", {"year_max": 1980}),
        ("--min-rating 3.9", {"min_rating": 3.9}),
        ("--person 周星驰", {"person": "周星驰"}),
        ("--where language=Chinese", {"where": {"language": "Chinese"}}),
        ("--user 2 --unseen", {"user": "2", "unseen": True}),
        ("--recent 21 --recent 22 --skipped 1", {"recent": ["21", "22"], "skipped": ["1"]}),
        ("--sort year", {"sort": "year"}),
        ("--mode bm25", {"mode": "bm25"}),
    ],
)
def test_an_option_is_the_requests_field(on_sample, sample_index, options, fields):
    expected = [hit.id for hit in sample_index.search("", **fields).hits]
    assert expected and expected != [hit.id for hit in sample_index.search("").hits]
    assert ids(on_sample("query", "", "--json", *options.split())) == expected


def test_explain_prints_parts_that_add_up(query):
    _, row, *parts = query("heist", "-k", 1, "--explain").stdout.splitlines()
    assert sum(float(part.split()[0]) for part in parts) == pytest.approx(float(row.split()[-2]), abs=0.02)


def test_details_and_facets_are_printed(query):
    text = query("alien", "-k", 1, "--details", "--facets", "--year", "1979", "--genre", "horror").stdout
    assert "Ridley Scott" in text and "cargo spaceship" in text and "English" in text
    assert "Horror 1" in text and "Decades: 1970s 1" in text


def test_finding_nothing_is_no_failure(on_sample):
    assert on_sample("query", "qzxvkj") == (0, "", "No films found.\n")


def test_similar_names_its_film_and_takes_filters(on_sample):
    assert "Films like Heat (1995, id 76)." in on_sample("similar", "heat").stderr
    hits = on_sample("similar", 76, "--year", "2000..", "-k", 4, "--json").json()["hits"]
    assert len(hits) == 4 and all(hit["year"] >= 2000 for hit in hits)
    assert on_sample("similar", "qzxvkj").code == 1


def test_the_server_can_be_named_in_the_environment(run_hybrid, elastic_sample, es_url, monkeypatch):
    monkeypatch.setenv("HYBRID_ES_URL", es_url)
    assert ids(run_hybrid("query", "alien", "--json", "--index", elastic_sample))[0] == "21"


def test_the_shown_request_runs_on_the_server(run_hybrid, elastic_sample, es_url):
    options = ["--genre", "crime", "--index", elastic_sample, "--es", es_url]
    first, *body = run_hybrid("query", "bank robbery", "--show-request", *options).stdout.splitlines()
    assert first == f"POST /{elastic_sample}/_msearch"
    with servers.client(es_url) as client:
        legs = client.msearch(index=elastic_sample, searches=list(map(json.loads, body)))["responses"]
    assert len(legs) == 2 and all(leg["hits"]["hits"] for leg in legs)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "TEXT"),
        (["x", "--year", "nineties"], "--year"),
        (["x", "--year", ".."], "--year"),
        (["x", "--year", "1999..1990"], "1990..1999"),
        (["x", "--where", "language"], "--where"),
        (["x", "--where", "a=1", "--where", "a=2"], "twice"),
        (["x", "--mode", "best"], "--mode"),
        (["x", "-k", "-1"], "k"),
        (["x", "-k", "1" * 30], "k"),
        (["x", "--min-rating", "nan"], "min_rating"),
        (["x" * 4001], "4000"),
        (["caf\udce9"], "UTF-8"),
        (["x", "--user", "\udce9"], "UTF-8"),
        (["x", "--batch", "-"], "--batch"),
        (["x", "--colour"], "--colour"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(query, args, cause):
    code, stdout, stderr = query(*args)
    assert (code, stdout) == (2, "")
    assert cause in stderr.splitlines()[-1]
