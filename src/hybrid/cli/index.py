"""`hybrid index`."""

from typing import Annotated, Literal

from typer import Argument, Option

from hybrid.cli.options import DEFAULT_INDEX, EsUrl, Fields, IndexName, pairs
from hybrid.cli.summary import say_built, say_read
from hybrid.cli.terminal import stopwatch


def index(
    catalog: Annotated[
        str,
        Argument(metavar="CATALOG", help="A file of films, a MovieLens folder or zip, or movielens:RELEASE."),
    ],
    ratings: Annotated[
        str | None, Option(metavar="FILE", help="User, film, and optionally stars and time.")
    ] = None,
    tags: Annotated[str | None, Option(metavar="FILE", help="Film and tag.")] = None,
    judgments: Annotated[str | None, Option(metavar="FILE", help="Query, film and grade.")] = None,
    clicks: Annotated[str | None, Option(metavar="FILE", help="A click log, as JSON Lines.")] = None,
    synonyms: Annotated[str | None, Option(metavar="FILE", help="Synonyms, in Solr's format.")] = None,
    fields: Fields = None,
    vectors: Annotated[
        Literal["fused", "word2vec", "doc2vec"], Option(help="Which vectors to index.")
    ] = "fused",
    seed: Annotated[
        int, Option(min=0, max=2**31 - 1, metavar="N", help="The same files and seed give the same index.")
    ] = 0,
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
    """Learn from a catalogue and build the index. The old one serves until the new one is whole."""
    from hybrid.index.build import build
    from hybrid.ingest.load import load_dataset
    from hybrid.store.connect import open_store

    columns = pairs(fields, "--field")
    store = open_store(name, es, shards=shards, replicas=replicas)
    progress = stopwatch()
    progress("Reading the files")
    dataset = load_dataset(
        catalog,
        ratings=ratings,
        tags=tags,
        judgments=judgments,
        clicks=clicks,
        synonyms=synonyms,
        fields=columns,
    )
    summary = build(
        store, dataset, vectors=vectors, seed=seed, discard_updates=discard_updates, progress=progress
    )
    progress("Done")
    say_read(dataset.files)
    say_built(name, summary)
