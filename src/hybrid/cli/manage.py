"""`hybrid upsert`, `delete`, `rollback` and `info`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from hybrid.cli.options import DEFAULT_INDEX, AsJson, EsUrl, Fields, IndexName, pairs
from hybrid.cli.summary import say_read
from hybrid.cli.terminal import counted, say, show, show_json, table
from hybrid.store.connect import open_store

if TYPE_CHECKING:
    from hybrid.index.info import Info


def upsert(
    file: Annotated[str, Argument(metavar="FILE", help="Films, in any format that `index` reads.")],
    fields: Fields = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Add or replace films, without training."""
    from hybrid.index import updates
    from hybrid.ingest.load import load_movies

    movies, report = load_movies(file, pairs(fields, "--field"))
    say_read([report])
    done = updates.upsert(open_store(name, es), movies)
    say(f"Added {counted(done.added, 'film')} and replaced {done.replaced:,}.")


def delete(
    ids: Annotated[list[str], Argument(metavar="ID...", help="The films' ids.")],
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Remove films from the live index."""
    from hybrid.index import updates

    done = updates.delete(open_store(name, es), ids)
    if done.unknown:
        say(f"Warning: {counted(len(done.unknown), 'id')} not in the index: {', '.join(done.unknown)}.")
    say(f"Deleted {counted(len(done.deleted), 'film')}.")


def rollback(name: IndexName = DEFAULT_INDEX, es: EsUrl = None) -> None:
    """Return to the previous generation, keeping live updates."""
    from hybrid.index import updates

    done = updates.rollback(open_store(name, es))
    say(
        f"Rolled back from generation {done.left.name} to {done.live.name}; "
        f"{counted(done.updates_kept, 'live update')} kept."
    )


def info(as_json: AsJson = False, name: IndexName = DEFAULT_INDEX, es: EsUrl = None) -> None:
    """Show what is live and what it was built from."""
    from hybrid.index.info import describe

    found = describe(open_store(name, es))
    store = "elasticsearch" if es else "embedded"  # not the URL, which may hold a password
    if as_json:
        show_json({"index": name, "store": store, **vars(found)})
    else:
        show(*table([("index", name), ("store", store), *_facts(found)]))


def _facts(found: Info) -> list[tuple[str, str]]:
    about = found.live.about
    return [
        ("generation", found.live.name),
        ("format version", str(found.live.format)),
        ("built", f"{about['built']}, by hybrid {about['release']}"),
        *((file["role"], f"{file['name']} ({counted(file['rows'], 'row')})") for file in about["files"]),
        ("films", f"{about['films']:,} when built"),
        ("vectors", f"{about['vectors']}, seed {about['seed']}"),
        ("live updates", f"{found.upserted:,} upserted, {found.deleted:,} deleted"),
        ("rollback to", found.previous.name if found.previous else "nothing"),
    ]
