"""Catalogues that are not files: an Elasticsearch index, or an SQL query. Neither is written to."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, quote_plus

from hybrid.errors import HybridError, InputError, RequestError
from hybrid.ingest.source import Rows

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

type Request = Callable[[str, str, Any], Any]  # method, path and body -> the cluster's answer

ELASTICSEARCH = "elasticsearch:"
_URL = re.compile(r"[a-z][a-z\d]+(?:\+\w+)?://", re.IGNORECASE)
_PAGE = 1_000
_KEEP_ALIVE = "5m"


def rows(catalog: str, sql: str | None, request: Request | None) -> Rows | None:
    """None if the catalogue is no database."""
    if catalog.startswith(ELASTICSEARCH):
        index = catalog.removeprefix(ELASTICSEARCH)
        if not re.fullmatch(r"[^\s/\\@?#]+", index) or request is None or sql:
            raise RequestError("An existing index is read as `elasticsearch:INDEX --es URL`.")
        return Rows(catalog, _documents(index, request), key="_id")
    if not _URL.match(catalog):
        return None
    if catalog.lower().startswith(("http", "ftp", "s3:")):
        raise InputError("A web address is not read: download the file, and give its path.")
    try:
        from sqlalchemy import exc, make_url
    except ImportError:
        raise RequestError("A database is read through SQLAlchemy: pip install sqlalchemy.") from None
    try:
        url = make_url(catalog)
    except exc.ArgumentError, ValueError:
        raise RequestError(
            "The database's URL is malformed: write dialect://user:password@host/name."
        ) from None
    # A password may also be in the query, or spill into the host if it holds an @ that was not escaped.
    name = f"{url.drivername} database" + (
        f" {url.database}" if url.database and catalog.count("@") < 2 else ""
    )
    return Rows(name, _selected(url, sql, name, _secrets(catalog, url)))


def _documents(index: str, request: Request) -> Iterator[dict[str, Any]]:
    """A point in time sees each document once, whatever is written meanwhile."""
    opened = request("POST", f"/{quote(index, safe=',*')}/_pit?keep_alive={_KEEP_ALIVE}", None)
    pit = {"id": opened["id"], "keep_alive": _KEEP_ALIVE}
    search: dict[str, Any] = {"size": _PAGE, "pit": pit, "sort": ["_shard_doc"], "track_total_hits": False}
    try:
        while True:
            page = request("POST", "/_search?allow_partial_search_results=false", search)
            pit["id"] = page.get("pit_id", pit["id"])
            if page["timed_out"] or page["_shards"]["failed"]:
                raise InputError(
                    f"Only a part of the index {index!r} answered: try again when it is healthy."
                )
            if not (hits := page["hits"]["hits"]):
                return
            if "_source" not in hits[0]:
                raise InputError(
                    f"The index {index!r} does not keep its _source: index an export of its data."
                )
            yield from ({**hit["_source"], "_id": hit["_id"]} for hit in hits)
            search["search_after"] = hits[-1]["sort"]
    finally:
        with suppress(HybridError):  # it expires by itself
            request("DELETE", "/_pit", {"id": pit["id"]})


def _selected(url: URL, sql: str | None, name: str, secrets: list[str]) -> Iterator[Any]:
    from sqlalchemy import NullPool, create_engine, exc

    if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
        # Or a mistyped path would be created.
        url = url.set(database=f"file:{quote(url.database)}").update_query_dict({"mode": "ro", "uri": "true"})
    try:
        with create_engine(url, poolclass=NullPool).connect() as connection:  # rolled back, never committed
            options = {"yield_per": _PAGE, "no_parameters": True}  # a colon or a % in the query is text
            result = connection.exec_driver_sql(
                sql or _whole_table(connection, name), execution_options=options
            )
            if len(set(names := list(result.keys()))) < len(names):
                raise InputError("Two of the query's columns have one name: rename one with AS.")
            yield from result.mappings()
    except ImportError as error:
        raise RequestError(f"The {name} needs its driver: install {error.name}.") from None
    except (exc.SQLAlchemyError, ValueError, TypeError) as error:
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        for secret in secrets:
            cause = cause.replace(secret, "***")
        raise InputError(f"Cannot read the {name}: {cause.rstrip('.')}; check the URL and --sql.") from None


def _whole_table(connection: Connection, name: str) -> str:
    from sqlalchemy import inspect

    if len(tables := inspect(connection).get_table_names()) != 1:
        raise RequestError(
            f"Say what to read from the {name}, as in --sql 'select * from TABLE'. "
            f"Its tables: {', '.join(tables[:20]) or 'none'}."
        )
    return f"select * from {connection.dialect.identifier_preparer.quote(tables[0])}"


def _secrets(catalog: str, url: URL) -> list[str]:
    """All that a driver's message might repeat of a password, longest first."""
    written = catalog.partition("://")[2].rpartition("@")[0].partition(":")[2]
    found = [url.password or "", written, *written.split("@")]
    found += [
        value
        for key, values in url.normalized_query.items()
        if re.search("pass|pwd|secret|token|odbc", key, re.IGNORECASE)
        for value in values
    ]
    return sorted(
        {spelt for secret in found if secret for spelt in (secret, quote_plus(secret))}, key=len, reverse=True
    )
