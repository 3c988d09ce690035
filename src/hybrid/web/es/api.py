"""The endpoints. Each is a function of one request, and is called with the films that its caller may see."""
# ruff: noqa: RUF012  (a `Shape` copies its defaults)

from dataclasses import dataclass
from importlib.metadata import version
from time import perf_counter
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hybrid.api.reader import IndexReader
from hybrid.errors import RequestError
from hybrid.schema.messages import MAX_IDS
from hybrid.web.caller import Caller
from hybrid.web.es.dsl import Json, Shape, listed, read
from hybrid.web.es.failures import NoSuchIndexError, failure
from hybrid.web.es.hits.rows import row_of
from hybrid.web.es.hits.source import Picker, Wanted, fits
from hybrid.web.es.request import HARMLESS, read_object, read_parameters, read_search, take_source
from hybrid.web.es.search import SHARDS, search

MAX_SEARCHES = 50
_VERSIONS = {"_version": 1, "_seq_no": 0, "_primary_term": 1}  # nothing is written here, so none is kept


class Document(Shape, kw_only=True):
    id: str | int = msgspec.field(name="_id")
    _index: str | None = None
    _source: Wanted | None = None


class Documents(Shape, kw_only=True):
    ids: Annotated[list[str | int], Meta(max_length=MAX_IDS)] = []
    docs: Annotated[list[Document], Meta(max_length=MAX_IDS)] = []


class Header(Shape, kw_only=True):
    index: str | list[str] | None = None


class Counting(Shape, kw_only=True):
    query: Any = None
    ext: Any = None


@dataclass(slots=True)
class Api:
    reader: IndexReader
    caller: Caller
    target: str  # the index as the path names it
    parameters: dict[str, str]
    body: bytes

    def info(self) -> Json:
        # The version of the API that is spoken.
        about = {"number": "9.0.0", "build_flavor": "default", "hybrid": version("hybrid")}
        return {
            "name": "hybrid",
            "cluster_name": "hybrid",
            "version": about,
            "tagline": "You Know, for Search",
        }

    def index(self) -> Json:
        """It is how clients ask whether the index exists."""
        return {self._index(self.target): {}}

    def search(self) -> Json:
        return self._search(self.target, read_object(self.body))

    def count(self) -> Json:
        body = read_object(self.body)
        read("count", body, Counting)
        total = self._search(self.target, body | {"size": 0, "track_total_hits": True})["hits"]["total"]
        return {"count": total if isinstance(total, int) else total["value"], "_shards": SHARDS}

    def msearch(self) -> Json:
        started, lines = perf_counter(), self.body.rstrip().split(b"\n")
        if len(lines) % 2 or len(lines) > 2 * MAX_SEARCHES:
            raise RequestError(
                f"[_msearch] takes 1 to {MAX_SEARCHES} searches, each a header line and a body line."
            )
        responses = list(map(self._one_of_several, lines[::2], lines[1::2], strict=True))
        return {"took": round((perf_counter() - started) * 1000), "responses": responses}

    def mget(self) -> Json:
        asked = read("mget", read_object(self.body), Documents)
        if not (documents := asked.docs + [Document(id=each) for each in asked.ids]):
            raise RequestError("[_mget] needs [ids] or [docs].")
        return {"docs": self.documents(documents)}

    def documents(self, asked: list[Document]) -> list[Json]:
        source = take_source(self.parameters)
        read_parameters(self.parameters, Shape)
        ids = [str(each.id) for each in asked]
        movies, columns = self.reader.ask(lambda it: (it.reader.movies(ids), it.reader.columns()))
        found = []
        for movie_id, each in zip(ids, asked, strict=True):
            document: Json = {"_index": self._index(each._index or self.target), "_id": movie_id}
            document |= _VERSIONS | {"found": True} if movie_id in movies else {"found": False}
            wanted = next(it for it in (each._source, source, True) if it is not None)
            if movie_id in movies and wanted is not False:
                document["_source"] = Picker(wanted).pick(row_of(movies[movie_id], columns))
            found.append(document)
        return found

    def _one_of_several(self, header: bytes, body: bytes) -> Json:
        try:
            given = {name: value for name, value in read_object(header).items() if name not in HARMLESS}
            target = ",".join(listed(read("header", given, Header).index)) or self.target
            return self._search(target, read_object(body)) | {"status": 200}
        except RequestError as error:
            return failure(400, str(error))
        except NoSuchIndexError as error:
            return failure(404, str(error))

    def _search(self, target: str, given: Json) -> Json:
        index, (body, style) = self._index(target), read_search(given, self.parameters)
        return self.reader.ask(lambda searcher: search(searcher, self.caller, index, body, style))

    def _index(self, target: str) -> str:
        """The name that hits carry. Films of another index would be missing, so each name must be ours."""
        names = self.reader.names()
        if target in names:
            return target
        for pattern in target.replace("_all", "*", target == "_all").split(","):
            if not (fitting := [name for name in names if fits(name, pattern) or fits(pattern, name)]):
                raise NoSuchIndexError(pattern)
        return fitting[-1]
