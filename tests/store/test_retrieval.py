"""The contract of `Reader`, on both stores."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from rank_bm25 import BM25Okapi
from support.planted import (
    WIDTHS,
    Film,
    Oracle,
    axis,
    film,
    ids,
    random_aggregations,
    random_films,
    random_filter,
    random_text_retriever,
    random_vector,
)

from hybrid.schema.aggregations import Histogram
from hybrid.schema.arrays import unit
from hybrid.schema.filters import ALL, NONE, Cell, DocIds, Equals, Ids, Not, Range
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.movie import Movie
from hybrid.store.retrieval import K1, B, Retrieval, SortKey, TextRetriever, VectorRetriever

FILMS = random_films(400)
DECADES = {"decades": Histogram("year", 10)}
ORACLE = Oracle(FILMS)
AWKWARD = ["Case", "case", "霸王别姬", "a/b?c#d", 'q"\\*', "t:spider-man", "007"]
WHOLE = Movie(
    "whole",
    "<b>霸王别姬</b>",
    aliases=("Farewell My Concubine",),
    year=1993,
    genres=("剧情",),
    plot="Two\nlines",
    directors=("陈凯歌",),
    actors=("张国荣", "巩俐"),
    writers=("李碧华",),
    characters=("程蝶衣",),
    tags=("opera",),
    votes=2_000_000,
    rating=9.6,
    languages=("长" * 995,),
    extra={"a.b": [1, "two"], "": None, "nested": {"x": 1.5}},
)


@pytest.fixture(scope="module")
def reader(reader_of):
    return reader_of(FILMS, [("42", b"\x00\xfftaste"), ("张 三/?", b"other")])


@pytest.fixture(scope="module")
def odd_reader(reader_of):
    films = [
        film(text, doc_id, text, extra={"cell": f"{doc_id} {text}"}) for doc_id, text in enumerate(AWKWARD)
    ]
    return reader_of([*films, Film(WHOLE, len(films), [])])


def test_text_retriever_scores_filters_sorts_and_counts_as_specified(reader):
    """On Elasticsearch, this is what shows that the formula really is Lucene's."""
    rng = random.Random(1)
    for _ in range(150):
        wanted, counts = random_filter(rng, len(FILMS)), random_aggregations(rng, len(FILMS))
        request = Retrieval(wanted, random_text_retriever(rng), aggregations=counts)
        ORACLE.check(request, reader.retrieve(request))


def test_vector_retrievers_find_the_nearest_inside_the_filter(reader):
    rng = random.Random(2)
    for _ in range(60):
        text = rng.choice([None, random_text_retriever(rng), random_text_retriever(rng)])
        retrievers = [
            VectorRetriever(
                space,
                random_vector(rng, space),
                rng.choice([1, 20]),
                among_matches=bool(text) and rng.random() < 0.5,
                floor=rng.choice([None, 0.05, 0.4]),
                pre_filter=rng.choice([None, ALL, random_filter(rng, len(FILMS))]),
            )
            for space in rng.sample(list(WIDTHS), rng.randint(1, 3))
        ]
        request = Retrieval(
            random_filter(rng, len(FILMS)), text, retrievers, random_aggregations(rng, len(FILMS))
        )
        ORACLE.check(request, reader.retrieve(request))


def test_embeddings_are_searched_and_come_with_every_film_returned(reader_of, reader):
    vectors = unit(np.random.default_rng(0).standard_normal((60, 384), np.float32))
    vectors[::5] = 0
    films = [film(str(at), at, f"w{at % 4}", vectors={"embedding": own}) for at, own in enumerate(vectors)]
    query = unit(vectors[7] + 0.7 * vectors[13] + 0.5 * vectors[2])
    near = VectorRetriever("embedding", query, 10, floor=0.3)
    request = Retrieval(ALL, TextRetriever({"w1": 1}, 8), [near], embeddings=True)

    answer = reader_of(films).retrieve(request)

    assert ids(answer.vectors[0]) == ["7", "13", "2"]
    rows = list(map(int, ids(answer.text + answer.vectors[0])))
    np.testing.assert_allclose(answer.embeddings, vectors[rows], atol=0.002)
    assert reader.retrieve(Retrieval(ALL, request.text, embeddings=True)).embeddings is None


def test_bm25_is_rank_bm25s_but_for_the_idf(reader_of):
    films = random_films(200, lengths=range(1, 40))  # Lucene stores these lengths exactly
    theirs = BM25Okapi([each.words for each in films], k1=K1, b=B)
    for word in theirs.idf:
        frequency = sum(word in each.words for each in films)
        theirs.idf[word] = math.log(1 + (len(films) - frequency + 0.5) / (frequency + 0.5))
    words = ["w0", "w7", "w60"]

    answer = reader_of(films).retrieve(Retrieval(ALL, TextRetriever(dict.fromkeys(words, 1.0), len(films))))

    expected = {f"m{doc_id}": score for doc_id, score in enumerate(theirs.get_scores(words)) if score}
    assert dict(zip(ids(answer.text), answer.text_scores, strict=True)) == pytest.approx(expected, abs=1e-4)


def test_ties_go_to_the_lower_doc_id_and_the_count_stops_at_its_limit(reader_of):
    count = MAX_TOTAL + 20
    films = [film(f"m{count - doc_id}", doc_id, "same", year=1999) for doc_id in range(count)]
    for each in films[:300]:
        each.vectors = {"text": axis(0)}
    reader, in_order = reader_of(films), [each.movie.id for each in films]

    for retriever in (
        TextRetriever({"same": 1}, 30),
        TextRetriever({}, 30, match_all=True),
        TextRetriever({"same": 1}, 30, sort=[SortKey("year", True)]),
    ):
        answer = reader.retrieve(Retrieval(ALL, retriever, [VectorRetriever("text", axis(0), 30)]))
        assert ids(answer.text) == ids(answer.vectors[0]) == in_order[:30]
        assert answer.total == MAX_TOTAL
    deepest = reader.retrieve(Retrieval(ALL, TextRetriever({"same": 1}, MAX_TOTAL), aggregations=DECADES))
    assert ids(deepest.text) == in_order[:MAX_TOTAL]
    assert (deepest.total, deepest.aggregations["decades"].counts) == (count, {1990: count})
    assert reader.retrieve(Retrieval(ALL, TextRetriever({"same": 1}, 1), exact_total=True)).total == count


@pytest.mark.parametrize(
    "wanted",
    [NONE, Ids([]), Cell("no", "such"), Range("year", 2, 1), Range("year", 1e30), Equals("votes", [0.5])],
)
def test_a_filter_that_nothing_passes_finds_nothing(reader, wanted):
    text = TextRetriever({"w0": 1}, 5, match_all=True)
    answer = reader.retrieve(Retrieval(wanted, text, [VectorRetriever("text", axis(0), 5)], DECADES))
    assert (answer.text, answer.total, answer.vectors) == ([], 0, [[]])
    assert answer.aggregations["decades"].counts == {}


def test_a_request_without_retrievers_is_answered_with_nothing(reader):
    answer = reader.retrieve(Retrieval(ALL))
    assert (answer.text, answer.total, answer.vectors) == ([], 0, [])


def test_a_space_in_which_no_film_has_a_vector_finds_nothing(odd_reader):
    assert odd_reader.retrieve(
        Retrieval(ALL, None, [VectorRetriever("taste", axis(0, "taste"), 5)])
    ).vectors == [[]]


def test_thousands_of_seen_films_can_be_left_out(reader):
    wanted = Not(DocIds(np.arange(2, 30_000, dtype=np.int32)))
    assert ids(reader.retrieve(Retrieval(wanted, TextRetriever({}, 5, match_all=True))).text) == ["m0", "m1"]


@pytest.mark.parametrize("text", AWKWARD)
def test_terms_cells_and_ids_are_taken_exactly(odd_reader, text):
    everything = TextRetriever({}, 10, match_all=True)
    for request in (
        Retrieval(ALL, TextRetriever({text: 1}, 10)),
        Retrieval(Cell("cell", f"{AWKWARD.index(text)} {text}"), everything),
        Retrieval(Ids([text]), everything),
    ):
        assert ids(odd_reader.retrieve(request).text) == [text]
    assert list(odd_reader.movies([text])) == [text]


def test_a_long_keyword_filters_too(odd_reader):
    request = Retrieval(Equals("languages", ["长" * 995]), TextRetriever({}, 10, match_all=True))
    assert ids(odd_reader.retrieve(request).text) == ["whole"]


def test_a_film_comes_back_whole_and_unknown_ids_are_left_out(odd_reader):
    assert odd_reader.movies(["unknown", "whole", "", "whole"]) == {"whole": WHOLE}
    assert odd_reader.movies([]) == {}


def test_each_user_has_their_own_profile(reader, odd_reader):
    assert [reader.profile(user) for user in ("42", "张 三/?", "7", "")] == [
        b"\x00\xfftaste",
        b"other",
        None,
        None,
    ]
    assert odd_reader.profile("42") is None


def test_threads_can_share_a_reader(reader):
    rng = random.Random(3)
    near = [VectorRetriever("text", axis(1), 10)]
    requests = [
        Retrieval(random_filter(rng, len(FILMS)), random_text_retriever(rng), near) for _ in range(40)
    ]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.retrieve, requests)) == [reader.retrieve(request) for request in requests]
