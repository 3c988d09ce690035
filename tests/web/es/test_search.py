"""The official Python client, with a text to rank by."""

import pytest
from elasticsearch import NotFoundError
from elasticsearch.dsl import Document, MultiSearch, Q, Search
from web.es.films import FILMS, ODD_ID
from web.serving import ids

TEXT = "crimsn harbour"
FIELDS = ["title^3", "title.ngram", "overview"]
DRAMA = {"term": {"genres.keyword": "Drama"}}


def found(response):
    return [hit["_id"] for hit in response["hits"]["hits"]]


def everything(client, query, **options):
    return found(client.search(index="films", query=query, size=200, **options))


def having(test):
    return {film for film, row in FILMS.items() if test(row)}


def says(row, word):
    return word in f"{row['title']} {row.get('overview')}".lower()


@pytest.mark.parametrize(
    "query",
    [
        {"match": {"title": TEXT}},
        {"match": {"overview": {"query": TEXT, "fuzziness": "AUTO"}}},
        {"match_phrase": {"title": TEXT}},
        {"match_bool_prefix": {"title": TEXT}},
        {"multi_match": {"query": TEXT, "fields": FIELDS, "type": "cross_fields"}},
        {"simple_query_string": {"query": f'"{TEXT}"'}},
        {"bool": {"must": {"bool": {"should": [{"match": {name: TEXT}} for name in ("title", "studio")]}}}},
        {"bool": {"should": [{"match": {"title": TEXT}}, {"term": {"title.keyword": TEXT}}]}},
        {"bool": {"must": {"match": {"title": TEXT}}, "should": [DRAMA, {"match": {"title": "tiger"}}]}},
    ],
    ids=str,
)
def test_a_text_is_ranked_as_by_search(embedded, client, query):
    native = embedded.http.get("/search", params={"q": TEXT, "k": 5, "offset": 2}).json()
    answer = client.search(index="films", query=query, size=5, from_=2)
    hits = [(hit["_id"], hit["_score"]) for hit in answer["hits"]["hits"]]
    assert hits == [(hit["id"], hit["score"]) for hit in native["hits"]] != []
    assert answer["hits"]["total"] == {"value": native["total"], "relation": "eq"}
    assert client.count(index="films", query=query)["count"] == native["total"]
    assert answer["ext"]["hybrid"]["corrected"] == "crimson harbour"


def test_a_search_in_the_url(embedded, client):
    for text in TEXT, f'title:"{TEXT}"':
        assert found(client.search(index="films", q=text)) == ids(embedded.http.get(f"/search?q={TEXT}"))
    assert {*found(client.search(q="studio:Dune", size=200))} == having(
        lambda row: row.get("studio") == "Dune"
    )
    url = "/es/fil*/_search?q=*:*&sort=year:desc,_id&size=1&_source=year&rest_total_hits_as_int=true"
    hits = embedded.http.get(url).json()["hits"]
    assert hits["total"] == len(FILMS)
    assert hits["hits"][0]["_source"] == {"year": max(row.get("year", 0) for row in FILMS.values())}


def test_every_other_clause_still_decides_which_films_come_back(client):
    tiger, pilot = ({"match": {"title": word}} for word in ("tiger", "pilot"))
    tigers, dramas = {*everything(client, tiger)}, having(lambda row: "Drama" in row.get("genres", []))
    for other in DRAMA, {"match": {"genres": "drama"}}:
        assert {*everything(client, {"bool": {"must": [other, tiger]}})} == tigers & dramas != tigers
    named = having(lambda row: says(row, "tiger"))
    assert {*everything(client, {"bool": {"should": [tiger, DRAMA]}})} == named | dramas
    assert {*everything(client, {"bool": {"should": [tiger, pilot]}})} == named | having(
        lambda row: says(row, "pilot")
    )
    assert everything(client, {"match": {"title": ""}}) == []

    spies = having(lambda row: says(row, "spy"))
    both = {"multi_match": {"query": "tiger spy", "fields": FIELDS, "operator": "and"}}
    assert {*everything(client, both)} == named & spies != set()
    assert {*everything(client, {"simple_query_string": {"query": "tiger -spy"}})} == tigers - spies


@pytest.mark.parametrize(
    "query",
    [
        {"multi_match": {"query": "Cobalt", "fields": ["title", "studio", "year"]}},
        {"multi_match": {"query": "Cobalt", "fields": ["title", "studio"], "operator": "and"}},
        {"bool": {"should": [{"match": {"title": "Cobalt"}}, {"term": {"studio": "Cobalt"}}]}},
        {"bool": {"should": [{"match": {"title": "Cobalt"}}, {"match": {"studio": "Cobalt"}}]}},
    ],
    ids=str,
)
def test_a_text_also_finds_the_films_that_have_it_in_another_column(client, query):
    wanted = having(lambda row: row.get("studio") == "Cobalt")
    assert {*everything(client, query)} == wanted
    assert client.count(index="films", query=query)["count"] == len(wanted)


def test_a_name_beside_another_text_is_looked_for_in_its_own_field(client):
    must = [{"match": {field: "Ada Quill"}} for field in ("director", "genres")]
    assert everything(client, must[0]) != [] == everything(client, {"bool": {"must": must}})


def test_ids_groups_and_years_mean_what_they_do_to_elasticsearch(embedded, client):
    assert everything(client, {"match": {"_id": "f1"}}) == ["f1"]
    assert {*found(client.search(q="_exists_:studio", size=200))} == having(lambda row: "studio" in row)
    tigers = {*everything(client, {"match": {"title": "tiger"}})}
    left = tigers - having(lambda row: says(row, "spy") or says(row, "ghost"))
    assert {*everything(client, {"simple_query_string": {"query": "tiger -(spy | ghost)"}})} == left != tigers
    since = {"range": {"added": {"gte": 2023, "format": "yyyy"}}}
    assert {*everything(client, since)} == having(lambda row: row.get("added", "") >= "2023")
    assert embedded.http.get("/es/films/_count?rest_total_hits_as_int=true").json()["count"] == len(FILMS)


def test_a_text_that_is_not_required_only_leads(client):
    listed = everything(client, {"bool": {"filter": DRAMA, "should": {"match": {"title": "tiger"}}}})
    assert sorted(listed) == sorted(having(lambda row: "Drama" in row.get("genres", [])))
    assert "Tiger" in FILMS[listed[0]]["title"]


@pytest.mark.parametrize(
    "query", [{"match": {"overview": "sailor"}}, {"more_like_this": {"like": {"_id": "f1"}}}]
)
def test_a_post_filter_narrows_the_hits_to_what_was_counted(client, query):
    aggs = {"genres": {"terms": {"field": "genres"}}, "all": {"filter": {"match_all": {}}}}
    answer = client.search(index="films", query=query, post_filter=DRAMA, aggs=aggs, size=200)
    counts = {each["key"]: each["doc_count"] for each in answer["aggregations"]["genres"]["buckets"]}
    assert counts["Drama"] == len(found(answer)) == answer["hits"]["total"]["value"]
    assert counts["Drama"] < answer["aggregations"]["all"]["doc_count"] == len(everything(client, query))


def test_more_like_this_is_similar(embedded, client):
    def like(film):
        return {"more_like_this": {"like": [{"_index": "films", "_id": film}], "min_term_freq": 1}}

    assert everything(client, like("f1"))[:10] == ids(embedded.http.get("/movies/f1/similar"))
    assert everything(client, like("Silent Garden")) == []


def test_the_fields_that_the_dsl_lacks(embedded, client):
    fields = {"recent": ["f1", "f11"], "unseen": True, "filter": "year > 1980", "user": "42"}
    answer = client.search(index="films", q="garden", ext={"hybrid": fields}, explain=True)
    assert found(answer) == ids(embedded.http.post("/search", json={"query": "garden", **fields}))
    assert answer["ext"]["hybrid"]["user_known"] is False
    first = answer["hits"]["hits"][0]
    assert sum(part["value"] for part in first["_explanation"]["details"]) == pytest.approx(
        first["_score"], 1e-4
    )


def test_highlights(client):
    def marked(text, **highlight):
        return client.search(index="films", q=text, highlight=highlight, source=False)["hits"]["hits"][0][
            "highlight"
        ]

    assert marked("zebra", fields={"ti*": {}}) == {"title": ["<em>Zebra</em> <b>& Sons</b>"]}
    escaped = marked(
        "zebra", fields=[{"title": {"pre_tags": ["<i>"], "post_tags": ["</i>"]}}], encoder="html"
    )
    assert escaped == {"title": ["<i>Zebra</i> &lt;b&gt;&amp; Sons&lt;&#x2F;b&gt;"]}
    cut = marked("foggy meets", fields={"overview": {"fragment_size": 5}})
    assert cut == {"overview": ["<em>meets</em>", "<em>foggy</em>"]}
    assert (
        marked("zebra", fields={"director": {"no_match_size": 1}})["director"][0] in FILMS[ODD_ID]["director"]
    )


def test_the_dsl_module(client):
    class Film(Document):
        class Index:
            name = "films"

    search = Film.search(using=client).query("multi_match", query="harbour", fields=FIELDS)
    search = search.filter("range", year={"gte": 1980}).exclude(Q(DRAMA)).sort("-year").highlight("title")
    search.aggs.bucket("studios", "terms", field="studio")
    answer = search[:3].execute()
    passing = having(lambda row: says(row, "harbour") and "Drama" not in row.get("genres", []))
    years = sorted((year for film in passing if (year := FILMS[film].get("year", 0)) >= 1980), reverse=True)
    assert answer.success() and [hit.year for hit in answer] == years[:3] and search.count() == len(years)
    assert isinstance(answer[0], Film) and "<em>Harbour</em>" in answer[0].meta.highlight.title[0]
    assert answer.aggregations.studios.buckets[0].doc_count > 0
    several = MultiSearch(using=client, index="films").add(Search().query("match", title=TEXT)).add(Search())
    assert [len(each) for each in several.execute()] == [10, 10]
    assert Film.get(ODD_ID, using=client).to_dict() == FILMS[ODD_ID]


def test_what_an_application_asks_as_it_starts(client):
    assert client.ping() and client.info()["version"]["number"]
    assert client.indices.exists(index="films") and not client.indices.exists(index="books")
    with pytest.raises(NotFoundError, match="index_not_found_exception"):
        client.search(index="films,books")
    with pytest.raises(NotFoundError) as missing:
        client.get(index="films", id="unknown")
    assert missing.value.body == {"_index": "films", "_id": "unknown", "found": False}
    typed = client.search(index="films", aggs={"a": {"terms": {"field": "studio"}}}, typed_keys=True)
    assert list(typed["aggregations"]) == ["sterms#a"]
