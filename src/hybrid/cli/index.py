"""`hybrid index`."""

from typing import Annotated

from typer import Argument, Option

from hybrid.cli.options import DEFAULT_INDEX, Encoding, EsUrl, Fields, IndexName, pairs
from hybrid.cli.steps import steps
from hybrid.cli.summary import say_built, say_read
from hybrid.index.options import ROLES, Vectors, parse_options


def index(
    catalog: Annotated[
        str | None,
        Argument(
            metavar="[CATALOG]",
            help="A file of films, a MovieLens folder or zip, movielens:RELEASE, elasticsearch:INDEX or a "
            "database's URL.",
        ),
    ] = None,
    ratings: Annotated[
        str | None, Option(metavar="FILE", help="User, film, and optionally stars and time.")
    ] = None,
    tags: Annotated[str | None, Option(metavar="FILE", help="Film and tag.")] = None,
    judgments: Annotated[str | None, Option(metavar="FILE", help="Query, film and grade.")] = None,
    clicks: Annotated[str | None, Option(metavar="FILE", help="A click log, as JSON Lines.")] = None,
    synonyms: Annotated[str | None, Option(metavar="FILE", help="Synonyms, in Solr's format.")] = None,
    without: Annotated[
        list[str] | None, Option(metavar="INPUT", help=f"Drop the stored {', '.join(ROLES)}. Repeatable.")
    ] = None,
    sql: Annotated[str | None, Option(metavar="QUERY", help="What to read from the database.")] = None,
    encoding: Encoding = None,
    fields: Fields = None,
    types: Annotated[
        list[str] | None,
        Option(
            "--type",
            metavar="COLUMN=TYPE",
            help="keyword, number, date, boolean, nested or hidden. Repeatable.",
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            metavar="MODEL", help="auto (the default), none, multilingual, a Hugging Face name or a folder."
        ),
    ] = None,
    vectors: Annotated[Vectors | None, Option(help="Which vectors to index; fused at first.")] = None,
    seed: Annotated[
        int | None,
        Option(min=0, max=2**31 - 1, metavar="N", help="The same files and seed give the same index."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Build even if many films, or a field that most had, would be lost.")
    ] = False,
    discard_updates: Annotated[
        bool, Option("--discard-updates", help="Drop what `upsert` and `delete` changed.")
    ] = False,
    shards: Annotated[
        int | None, Option(min=1, metavar="N", help="Primary shards, on Elasticsearch.")
    ] = None,
    replicas: Annotated[int | None, Option(min=0, metavar="N", help="Copies of each shard.")] = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Learn from a catalogue and build the index. The old one serves until the new one is whole.

    An input or a setting that is left out is kept from the last build.
    """
    from hybrid.index.build import build
    from hybrid.store.connect import open_store

    given = {
        **{"catalog": catalog, "ratings": ratings, "tags": tags, "judgments": judgments, "clicks": clicks},
        **{"synonyms": synonyms, "without": without or [], "sql": sql, "encoding": encoding},
        **{"fields": pairs(fields, "--field"), "types": pairs(types, "--type")},
        **{"encoder": encoder, "vectors": vectors, "seed": seed, "shards": shards, "replicas": replicas},
        **{"force": force, "discard_updates": discard_updates},
    }
    options = parse_options(given, es)
    with steps() as progress:
        summary = build(open_store(name, es), options, es, progress)
    say_read(summary.files)
    say_built(name, summary)
