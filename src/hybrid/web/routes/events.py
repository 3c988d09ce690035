"""The click log: adding to it, and what it says."""

import msgspec
from anyio import to_thread
from litestar import Router, get, post
from litestar.datastructures import State
from litestar.exceptions import NotFoundException, PermissionDeniedException
from litestar.params import JSONBody

from hybrid.api.reader import IndexReader
from hybrid.evaluate.insights import Insights, read_insights
from hybrid.index import events
from hybrid.web import metrics
from hybrid.web.binding import Call
from hybrid.web.caller import Caller, Role


class Event(events.Event, kw_only=True):
    """One list of results, and what the person did with it."""

    dry_run: bool = False


@post("/events", status_code=204, needs=Role.TOKEN)
async def record(request: Call, state: State, data: JSONBody[Event]) -> None:
    """Log what was shown and clicked, for `hybrid index --clicks`"""
    if not state.logging:
        raise NotFoundException("This server keeps no click log: it was started with --no-events.")
    caller = request.caller
    event = _attributed(data, caller)
    if caller.scope and not await caller.read(lambda reader: _sees_all(reader, event)):
        raise PermissionDeniedException("With a token, an event may name only films inside its filter.")
    if not data.dry_run:
        await to_thread.run_sync(state.log.append, event)
        metrics.events.inc()


@get("/insights", needs=Role.ADMIN)
async def insights(state: State) -> Insights:
    """What people searched for and clicked"""
    return await to_thread.run_sync(read_insights, state.log.path)


def _attributed(event: Event, caller: Caller) -> Event:
    """Training caps what one person can teach, so a token's bearer cannot choose to be many."""
    user = caller.acting_as(event.user)
    visitor = None if user else caller.token_digest or event.visitor or events.ANONYMOUS
    return msgspec.structs.replace(event, user=user, visitor=visitor)


def _sees_all(reader: IndexReader, event: Event) -> bool:
    named = {*event.shown, *event.clicked, *([event.watched] if event.watched else [])}
    return reader.ask(lambda searcher: searcher.movies(list(named))).keys() == named


router = Router("/", route_handlers=[record, insights], tags=["Events"])
