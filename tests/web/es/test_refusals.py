"""What is not supported, or past a limit, is refused by name."""

import json
import random
from functools import partial, reduce

import pytest
from elasticsearch import AuthenticationException, AuthorizationException, BadRequestError, Elasticsearch
from web.es import random_requests
from web.serving import KEY, token

TEXT = {"match": {"title": "tiger"}}
YEAR = {"term": {"year": 1990}}


def nested(depth):
    return reduce(lambda inner, _: {"bool": {"must_not": inner}}, range(depth), YEAR)


def counting(**aggregation):
    return {"aggs": {"a": aggregation}}


REFUSED = {
    "function_score": {"query": {"function_score": {"query": TEXT}}},
    "regexp": {"query": {"bool": {"must": TEXT, "should": {"regexp": {"title": "t.*"}}}}},
    "geo_distance": {"post_filter": {"geo_distance": {}}},
    "fuzziness": {"query": {"bool": {"filter": {"match": {"title": {"query": "tigr", "fuzziness": 1}}}}}},
    "time_zone": {"query": {"range": {"added": {"gte": "2022-01-01", "time_zone": "+02:00"}}}},
    "format": {"query": {"range": {"added": {"gte": "01/02/2022", "format": "dd/MM/yyyy"}}}},
    "unlike": {"query": {"more_like_this": {"like": {"_id": "f1"}, "unlike": {"_id": "f2"}}}},
    "more_like_this": {
        "query": {"bool": {"must": [TEXT, *[{"more_like_this": {"like": {"_id": it}}} for it in "ab"]]}}
    },
    "keys of [offers]": {"query": {"nested": {"path": "offers", "query": YEAR}}},
    "match, term": {"query": TEXT | YEAR},
    "yaer": {"query": {"term": {"yaer": 1990}}},
    "soon": {"query": {"range": {"year": {"gte": "soon"}}}},
    **{
        name: {name: {}}
        for name in ("knn", "collapse", "min_score", "search_after", "suggest", "rescore", "pit")
    },
    "_first": {"sort": {"year": {"missing": "_first"}}},
    "mode": {"sort": {"screens": {"mode": "avg"}}},
    "_script": {"sort": {"_script": {}}},
    "highlight_query": {"highlight": {"highlight_query": TEXT}},
    "cardinality": counting(cardinality={"field": "year"}),
    "missing": counting(terms={"field": "studio", "missing": "none"}),
    "under [terms]": counting(terms={"field": "studio"}, aggs={"b": {"max": {"field": "year"}}}),
    "malformed": counting(terms={"field": "studio", "include": "(a"}),
    "ext.hybrid.k": {"ext": {"hybrid": {"k": 3}}},
    "size": {"size": 1001},
    "Result window": {"from": 9999, "size": 2},
    "operators deep": {"query": nested(25)},
    "levels deep": {"query": nested(200)},
    "400 tests": {"query": {"bool": {"must_not": [YEAR] * 401}}},
    "objects": {"query": {"bool": {"should": [TEXT] * 2000}}},
    "words": {"post_filter": {"match": {"overview": "spy " * 33}}},
    "ways": {"query": {"bool": {"should": [YEAR] * 40, "minimum_should_match": 20}}},
    "buckets": counting(histogram={"field": "year", "interval": 1e-6}),
    "ranges": counting(range={"field": "year", "ranges": [{"to": 1}] * 101}),
}


@pytest.mark.parametrize("named", REFUSED)
def test_a_refusal_names_its_cause(client, named):
    with pytest.raises(BadRequestError) as refusal:
        client.search(index="films", body=REFUSED[named])
    body = refusal.value.body
    assert body["status"] == 400 and named in body["error"]["root_cause"][0]["reason"]


def test_nor_is_anything_written_or_passed_on(client):
    for call in [
        lambda: client.index(index="films", id="f1", document={"title": "Changed"}),
        lambda: client.delete(index="films", id="f1"),
        lambda: client.cluster.health(),
        lambda: client.search(index="films", scroll="1m"),
        lambda: client.search(index="films", q="title:tiger AND year:[1990 TO 2000]"),
        *(partial(client.search, q=text) for text in ("tiger !spy", "/ti.*/", "tiger^2", "a -(b (c))")),
        lambda: client.msearch(index="films", searches=[{}, {}] * 51),
    ]:
        with pytest.raises(BadRequestError):
            call()


def test_a_value_of_the_wrong_kind_never_fails_the_server(client):
    rng = random.Random(0)
    odd = [None, "", "*", -1, 1e308, 10**30, "nan", True, [], [[]], {}, {"": {}}, "_id", "offers", "overview"]

    def spoil(value):
        if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
            return rng.choice(odd)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = spoil(value[key])
        return value

    statuses = set()
    for _ in range(6):
        bodies = [spoil(json.loads(json.dumps(random_requests.search(rng)))) for _ in range(50)]
        lines = "".join(f"{{}}\n{json.dumps(body)}\n" for body in bodies)
        statuses |= {each["status"] for each in client.msearch(index="films", body=lines)["responses"]}
    assert statuses == {200, 400}


def test_keys_and_tokens_go_as_an_api_key(locked_server):
    def connect(credential):
        return Elasticsearch(f"{locked_server.url}/es", api_key=credential, request_timeout=60)

    assert connect(KEY).count()["count"] == connect(("any id", KEY)).count()["count"] == 24
    bearer = connect(token(filter="country:France", user="u1"))
    assert bearer.count()["count"] == 5
    assert bearer.search(q="harbour")["ext"]["hybrid"]["user_known"] is True
    with pytest.raises(AuthorizationException, match="security_exception"):
        bearer.search(ext={"hybrid": {"user": "u2"}})
    with pytest.raises(AuthenticationException, match="security_exception"):
        connect("wrong").search()
