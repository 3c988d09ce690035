"""Without a text to rank by, the answer is the one that Elasticsearch itself gives for the same films."""

import json
import random

import pytest
from support import servers
from web.es import random_requests
from web.es.films import FILMS, ODD_ID

UNKNOWN = {2**63 - 1, -(2**63), 2**31 - 1, -(2**31), "Infinity", "-Infinity", None}  # as a sort's value


@pytest.fixture(scope="module")
def cluster(es_url):
    with servers.client(es_url) as cluster:
        yield cluster


@pytest.fixture(params=["embedded", "elastic"])
def ours(request, source):
    """A client, and the name that it knows the films by."""
    if request.param == "embedded":
        return request.getfixturevalue("client"), "films"
    return request.getfixturevalue("dropped_in"), source


def comparable(response):
    assert "error" not in response, response
    hits = response["hits"]
    for hit in hits["hits"]:
        del hit["_index"]
        hit["sort"] = [
            None if each in UNKNOWN else str(float(each) if not isinstance(each, str) else each).lower()
            for each in hit["sort"]
        ]
    rounded = json.loads(
        json.dumps(response.get("aggregations")), parse_float=lambda text: round(float(text), 6)
    )
    return {"hits": hits, "aggregations": rounded}


@pytest.mark.parametrize("seed", range(4))
def test_random_filters_sorts_and_aggregations(cluster, source, ours, seed):
    rng, (client, index) = random.Random(seed), ours
    bodies = [random_requests.search(rng) for _ in range(40)]
    searches = [line for body in bodies for line in ({}, body)]
    expected = cluster.msearch(index=source, searches=searches)["responses"]
    answered = client.msearch(index=index, searches=searches)["responses"]
    assert sum(0 < len(each["hits"]["hits"]) < len(FILMS) for each in expected) > 15
    for body, theirs, own in zip(bodies, expected, answered, strict=True):
        assert comparable(own) == comparable(theirs), json.dumps(body)


def test_documents_and_counts(cluster, source, dropped_in):
    def documents(client):
        found = client.mget(index=source, ids=[*FILMS, "unknown"])["docs"]
        found.append(client.get(index=source, id=ODD_ID, source_includes=["title", "box.*"]).body)
        return [each | {"_seq_no": 0} for each in found]

    assert documents(dropped_in) == documents(cluster)
    query = {"range": {"year": {"gte": 2000}}}
    assert dropped_in.count(index=source, query=query).body == cluster.count(index=source, query=query).body


def test_highlights_are_escaped_alike(cluster, source, dropped_in):
    for encoder in ("html", "default"):
        highlight = {
            "fields": {"title": {"number_of_fragments": 0}},
            "encoder": encoder,
            "pre_tags": ["["],
            "post_tags": ["]"],
        }
        theirs, own = (
            each.search(index=source, query={"match": {"title": "zebra"}}, highlight=highlight)["hits"][
                "hits"
            ][0]
            for each in (cluster, dropped_in)
        )
        assert (own["_index"], own["highlight"]) == (source, theirs["highlight"])


def test_the_same_request_forgives_a_slip(cluster, source, dropped_in):
    query = {"match": {"title": "crimsn harbuor"}}
    assert cluster.search(index=source, query=query)["hits"]["hits"] == []
    assert (
        dropped_in.search(index=source, query=query)["hits"]["hits"][0]["_source"]["title"]
        == "Crimson Harbour"
    )
