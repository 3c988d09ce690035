"""The other ways to build hybrid search. Each gives ten titles for a query, with no re-ranking."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import bm25s
import faiss
import lancedb
import numpy as np
import onnxruntime
import orjson
import pyarrow
import Stemmer
from elasticsearch import Elasticsearch, JsonSerializer, helpers
from huggingface_hub import hf_hub_download
from lancedb.index import FTS, HnswSq
from tokenizers import Padding, Tokenizer

from bench.workspace import Workspace
from hybrid.ingest.load import load_dataset
from hybrid.schema.arrays import unit
from hybrid.schema.movie import Movie

Search = Callable[[str], list[str]]

_MODEL = "Xenova/all-MiniLM-L6-v2"
_DEPTH = 100  # of each retriever, where they are fused by hand
_BATCH = 32


class MiniLM:
    """int8 ONNX, mean-pooled. Texts are batched by length, as sentence-transformers does, to pad little."""

    def __init__(self) -> None:
        tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json"))
        tokenizer.padding = Padding()  # to the longest in the batch; the file would pad every query to 128
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(hf_hub_download(_MODEL, "onnx/model_quantized.onnx"))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        encodings = self._tokenizer.encode_batch(texts)
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return unit((self._session.run(None, inputs)[0] * mask[..., None]).sum(axis=1, dtype=np.float32))

    def encode_all(self, texts: Sequence[str]) -> np.ndarray:
        order = np.argsort([len(text) for text in texts], kind="stable")
        batches = (order[start : start + _BATCH] for start in range(0, len(order), _BATCH))
        return np.concatenate([self.encode([texts[at] for at in batch]) for batch in batches])[
            order.argsort()
        ]


minilm = cache(MiniLM)


def text_of(movie: Movie) -> str:
    return ". ".join(
        filter(None, [movie.title, ", ".join(movie.genres), movie.plot, ", ".join(movie.people)])
    )


@dataclass
class Corpus:
    movies: list[Movie]
    vectors: np.ndarray


def corpus_of(workspace: Workspace, name: str) -> Corpus:
    """The films' vectors are kept between runs, since only the queries are timed."""
    movies = sorted(load_dataset(workspace.catalogue(name)).movies, key=lambda movie: movie.id)
    texts = [text_of(movie) for movie in movies]
    path = workspace.cached(f"{name}-minilm.npy", lambda path: np.save(path, minilm().encode_all(texts)))
    return Corpus(movies, np.load(path))


def reciprocal_rank_fusion(*rankings: Iterable) -> list:
    scores = Counter()
    for ranking in rankings:
        for rank, film in enumerate(ranking, 61):
            scores[film] += 1 / rank
    return [film for film, _ in scores.most_common(10)]


def lance(workspace: Workspace, corpus: Corpus) -> Search:
    """LanceDB's hybrid query, on its own full-text and HNSW indexes, fused by its default RRF."""
    folder = Path(workspace.cleanup.enter_context(tempfile.TemporaryDirectory(dir=workspace.folder)))
    films = {
        "title": [movie.title for movie in corpus.movies],
        "text": [text_of(movie) for movie in corpus.movies],
        "vector": pyarrow.FixedSizeListArray.from_arrays(corpus.vectors.ravel(), corpus.vectors.shape[1]),
    }
    table = lancedb.connect(folder).create_table("films", pyarrow.table(films))
    table.create_index("text", config=FTS())
    table.create_index("vector", config=HnswSq())

    def search(query: str) -> list[str]:
        request = table.search(query_type="hybrid").vector(minilm().encode([query])[0]).text(query)
        return request.select(["title"]).limit(10).to_arrow()["title"].to_pylist()

    return search


def glued(corpus: Corpus) -> Search:
    """bm25s on its numba backend, and faiss's HNSW."""
    tokenizer = bm25s.tokenization.Tokenizer(stemmer=Stemmer.Stemmer("english"), stopwords="en")
    words = bm25s.BM25(backend="numba")
    texts = [text_of(movie) for movie in corpus.movies]
    words.index(tokenizer.tokenize(texts, return_as="tuple", show_progress=False), show_progress=False)
    graph = faiss.IndexHNSWFlat(corpus.vectors.shape[1], 32, faiss.METRIC_INNER_PRODUCT)
    graph.add(corpus.vectors)

    def search(query: str) -> list[str]:
        tokens = tokenizer.tokenize([query], update_vocab=False, show_progress=False)
        by_words, scores = words.retrieve(tokens, k=_DEPTH, show_progress=False)
        by_vector = graph.search(minilm().encode([query]), _DEPTH)[1]
        best = reciprocal_rank_fusion(by_words[scores > 0].tolist(), by_vector[by_vector >= 0].tolist())
        return [corpus.movies[film].title for film in best]

    return search


class OrjsonSerializer(JsonSerializer):
    """The client's own would be slow to write a vector."""

    def json_dumps(self, data: object) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)

    def json_loads(self, data: bytes) -> object:
        return orjson.loads(data)


class StockElasticsearch:
    """Text fields and a dense_vector with the server's defaults, merged to one segment."""

    def __init__(self, workspace: Workspace, name: str, corpus: Corpus) -> None:
        client = Elasticsearch(
            workspace.es, server_mode="serverless", serializer=OrjsonSerializer(), request_timeout=600
        )
        self._client = workspace.cleanup.enter_context(client)
        self._index = workspace.name(f"stock-{name}", workspace.es)
        fields = {field: {"type": "text"} for field in ("title", "genres", "plot", "people")}
        facets = {"genre": {"type": "keyword"}, "director": {"type": "keyword"}, "year": {"type": "integer"}}
        vector = {"type": "dense_vector", "dims": corpus.vectors.shape[1], "similarity": "dot_product"}
        # Elastic's tuning guide advises keeping vectors out of _source.
        mappings = {"_source": {"excludes": ["vector"]}, "properties": fields | facets | {"vector": vector}}
        client.indices.create(index=self._index, mappings=mappings, settings={"number_of_replicas": 0})
        workspace.cleanup.callback(client.indices.delete, index=self._index)
        documents = (
            {field: getattr(movie, field) for field in fields}
            | {"genre": movie.genres, "director": movie.directors, "year": movie.year, "vector": vector}
            for movie, vector in zip(corpus.movies, corpus.vectors, strict=True)
        )
        helpers.bulk(client, documents, index=self._index)
        client.indices.forcemerge(index=self._index, max_num_segments=1)
        client.indices.refresh(index=self._index)

    def _retrievers(self, query: str, k: int) -> tuple[dict, dict]:
        vector = minilm().encode([query])[0].tolist()
        return (
            {"multi_match": {"query": query, "fields": ["title^2", "genres", "plot", "people"]}},
            {"field": "vector", "query_vector": vector, "k": k, "num_candidates": _DEPTH},
        )

    def fused_in_the_client(self, query: str) -> list[str]:
        words, knn = self._retrievers(query, _DEPTH)
        common = {"size": _DEPTH, "_source": ["title"]}
        searches = [{}, {"query": words, **common}, {}, {"knn": knn, **common}]
        answers = self._client.msearch(index=self._index, searches=searches)["responses"]
        rankings = [
            {hit["_id"]: hit["_source"]["title"] for hit in answer["hits"]["hits"]} for answer in answers
        ]
        titles = rankings[0] | rankings[1]
        return [titles[film] for film in reciprocal_rank_fusion(*rankings)]

    def summed(self, query: str) -> list[str]:
        words, knn = self._retrievers(query, 10)
        answer = self._client.search(index=self._index, query=words, knn=knn, size=10, source=["title"])
        return [hit["_source"]["title"] for hit in answer["hits"]["hits"]]

    def faceted(self, request: tuple[str, str, int]) -> list[object]:
        """The summed query without one genre and from one year on, newest first."""
        words, knn = self._retrievers(request[0], 10)
        wanted = {
            "filter": {"range": {"year": {"gte": request[2]}}},
            "must_not": {"term": {"genre": request[1]}},
        }
        facets = {name: {"terms": {"field": name, "size": 250}} for name in ("genre", "director")}
        answer = self._client.search(
            index=self._index,
            query={"bool": wanted | {"must": words}},
            knn=knn | {"filter": {"bool": wanted}},
            sort=[{"year": "desc"}],
            aggs=facets | {"year": {"stats": {"field": "year"}}},
            size=10,
            source=["title"],
        )
        return [answer["aggregations"]]
