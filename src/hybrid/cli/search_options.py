"""The filters and output options that `query` and `similar` share."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer import Option

from hybrid.cli.options import pairs

_YEARS = re.compile(r"(?P<first>\d{1,4})?(?P<range>(?:\.\.|-)(?P<last>\d{1,4})?)?")


def _repeated(name: str, metavar: str, text: str) -> Any:
    return Option(name, metavar=metavar, help=f"{text} Repeatable.")


def request_fields(
    k: Annotated[
        int | None, Option("-k", metavar="N", help="How many films to return; 10 by default.")
    ] = None,
    offset: Annotated[int | None, Option(metavar="N", help="How many films to skip, for paging.")] = None,
    genres: Annotated[list[str] | None, _repeated("--genre", "GENRE", "Only films of this genre.")] = None,
    year: Annotated[
        str | None, Option(metavar="YEARS", help="Only films of 1995, 1990..1999, 1990.. or ..1999.")
    ] = None,
    min_rating: Annotated[float | None, Option(metavar="R", help="Only films rated at least this.")] = None,
    person: Annotated[
        str | None, Option(metavar="NAME", help="Only this actor's, director's or writer's.")
    ] = None,
    where: Annotated[
        list[str] | None, _repeated("--where", "COLUMN=VALUE", "Only films with this value.")
    ] = None,
    kql: Annotated[
        str | None, Option("--filter", metavar="KQL", help="Only films that pass this filter.")
    ] = None,
    user: Annotated[str | None, Option(metavar="ID", help="Rank for this user from the ratings.")] = None,
    recent: Annotated[list[str] | None, _repeated("--recent", "ID", "A film just liked.")] = None,
    skipped: Annotated[list[str] | None, _repeated("--skipped", "ID", "A film just passed over.")] = None,
    unseen: Annotated[bool, Option("--unseen", help="Leave out the user's rated and recent films.")] = False,
    sort: Annotated[
        str | None, Option(metavar="ORDER", help="year, rating or votes; or COLUMN:asc or COLUMN:desc.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show each score as named parts.")] = False,
    facets: Annotated[bool, Option("--facets", help="Count the matches by genre and decade.")] = False,
    facet: Annotated[
        list[str] | None, _repeated("--facet", "COLUMN", "Count the matches by this column.")
    ] = None,
    details: Annotated[bool, Option("--details", help="Show aliases, plot, people and tags.")] = False,
) -> dict[str, Any]:
    """The fields of a request that these options set."""
    fields = {
        "k": k,
        "offset": offset,
        "genres": genres or None,
        **_year_bounds(year),
        "min_rating": min_rating,
        "person": person,
        "where": pairs(where, "--where") or None,
        "filter": kql,
        "user": user,
        "recent": recent or None,
        "skipped": skipped or None,
        "unseen": unseen or None,
        "sort": sort,
        "explain": explain or None,
        "facets": facet or facets or None,
        "details": details or None,
    }
    return {name: value for name, value in fields.items() if value is not None}


def with_search_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `request_fields`, in the place of its parameter `fields`."""
    shared = inspect.signature(request_fields).parameters

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        fields = request_fields(**{name: values.pop(name) for name in shared})
        command(fields=fields, **values)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for parameter in (shared.values() if own.name == "fields" else [own])
    ]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _year_bounds(text: str | None) -> dict[str, int | None]:
    if text is None:
        return {}
    match = _YEARS.fullmatch(text.strip())
    if not match or not (match["first"] or match["last"]):
        raise typer.BadParameter("write it as 1995, 1990..1999, 1990.. or ..1999.", param_hint="--year")
    first, last = (int(year) if year else None for year in match.group("first", "last"))
    if first is not None and last is not None and first > last:
        raise typer.BadParameter(f"put the earlier year first, as in {last}..{first}.", param_hint="--year")
    return {"year_min": first, "year_max": last if match["range"] else first}
