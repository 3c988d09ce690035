"""`hybrid rollback`, `drop` and `info`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from hybrid.cli.options import DEFAULT_INDEX, AsJson, EsUrl, IndexName
from hybrid.cli.terminal import counted, say, show, show_json, table
from hybrid.errors import RequestError
from hybrid.store.connect import open_store

if TYPE_CHECKING:
    from hybrid.index.info import Info


def rollback(name: IndexName = DEFAULT_INDEX, es: EsUrl = None) -> None:
    """Return to the previous generation, keeping live updates."""
    from hybrid.index import generations

    done = generations.rollback(open_store(name, es))
    say(
        f"Rolled back from generation {done.left.name} to {done.live.name}; "
        f"{counted(done.updates_kept, 'live update')} kept."
    )


def drop(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Remove the index, with its stored inputs and live changes."""
    store = open_store(name, es)
    if not yes:
        if not sys.stdin.isatty():
            raise RequestError(f'Nothing can bring the index "{name}" back: add --yes to drop it.')
        typer.confirm(f'Remove the index "{name}" for good?', abort=True, err=True)
    store.drop()
    say(f'Dropped the index "{name}".')


def info(as_json: AsJson = False, name: IndexName = DEFAULT_INDEX, es: EsUrl = None) -> None:
    """Show what is live and what it was built from, and check the stored files."""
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
        ("encoder", about.get("encoder_model") or "none"),
        ("vectors", f"{about['vectors']}, seed {about['seed']}"),
        *((name, str(about[name])) for name in ("shards", "replicas") if about.get(name) is not None),
        *(
            (kind[:-1], f"{key}={value}")
            for kind in ("fields", "types")
            for key, value in about.get(kind, {}).items()
        ),
        ("live updates", f"{found.upserted:,} upserted, {found.deleted:,} deleted"),
        ("live ratings", f"{found.rated:,}; {counted(found.forgotten, 'user')} forgotten"),
        ("rollback to", found.previous.name if found.previous else "nothing"),
    ]
