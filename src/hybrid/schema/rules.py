"""An operator's say in one query's results."""

from msgspec import Struct, field


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    query: str
    pin: tuple[str, ...] = ()  # these ids lead, in this order
    bury: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    start: str | None = field(name="from", default=None)  # ISO 8601
    until: str | None = None
