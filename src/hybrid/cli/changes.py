"""`hybrid upsert`, `delete`, `rate`, `forget`, `synonyms` and `rules`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hybrid
from hybrid.cli.options import DEFAULT_INDEX, Encoding, EsUrl, Fields, IndexName, pairs
from hybrid.cli.summary import say_read
from hybrid.cli.terminal import counted, say, show, show_json
from hybrid.errors import InputError, RequestError


def upsert(
    file: Annotated[str, Argument(metavar="FILE", help="Films, in any format that `index` reads.")],
    replace: Annotated[
        bool, Option("--replace", help="Replace each film whole, clearing the fields that are not given.")
    ] = False,
    fields: Fields = None,
    encoding: Encoding = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Add films, or change the fields given, without training."""
    writer = hybrid.open(name, es).writer
    patches, report = writer.read_films(file, pairs(fields, "--field"), encoding)
    say_read([report])
    done = writer.upsert(patches, replace=replace)
    say(f"Added {counted(done.added, 'film')} and {'replaced' if replace else 'changed'} {done.replaced:,}.")


def delete(
    ids: Annotated[list[str], Argument(metavar="ID...", help="The films' ids.")],
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Remove films from the live index."""
    done = hybrid.open(name, es).delete(ids)
    if done.unknown:
        say(f"Warning: {counted(len(done.unknown), 'id')} not in the index: {', '.join(done.unknown)}.")
    say(f"Deleted {counted(len(done.deleted), 'film')}.")


def rate(
    file: Annotated[str, Argument(metavar="FILE", help="User, film, and optionally stars and time.")],
    fields: Fields = None,
    encoding: Encoding = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Add ratings, which count at once."""
    count = hybrid.open(name, es).writer.rate(file, pairs(fields, "--field"), encoding)
    say(f"Added {counted(count, 'rating')}.")


def forget(
    user: Annotated[str, Argument(metavar="USER", help="The user's id.")],
    events: Annotated[
        Path | None,
        Option(metavar="FILE", exists=True, dir_okay=False, help="The click log that `serve` writes."),
    ] = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Erase a person's profile, ratings and events, for good."""
    done = hybrid.open(name, es).forget(user, events=events)
    say(f"Forgot the user, with {counted(done.ratings, 'rating')} and {counted(done.events, 'event')}.")


def synonyms(
    file: Annotated[str | None, Argument(metavar="[FILE]", help="Synonyms, in Solr's format.")] = None,
    encoding: Encoding = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Show the synonyms, or replace them."""
    from hybrid.ingest.load import load_synonyms

    index = hybrid.open(name, es)
    if file is None:
        show(*index.synonyms().splitlines())
        return
    text, report = load_synonyms(file, encoding)
    if report.warnings:
        raise InputError(f"{report.name}: {report.warnings[-1]}. Nothing was changed.")
    say(f"Set the synonyms of {counted(index.set_synonyms(text), 'phrase')}.")


def rules(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A JSON array of rules.")] = None,
    name: IndexName = DEFAULT_INDEX,
    es: EsUrl = None,
) -> None:
    """Show the rules that pin, bury and hide films, or replace them."""
    index = hybrid.open(name, es)
    if file is None:
        show_json(index.rules())
        return
    try:
        count = index.set_rules(json.loads(file.read_bytes()))
    except (ValueError, RecursionError, RequestError) as error:
        raise InputError(f"{file.name}: {str(error).rstrip('.')}.") from error
    say(f"Set {counted(count, 'rule')}.")
