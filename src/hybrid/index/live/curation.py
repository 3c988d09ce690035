"""The synonyms and the rules that hold in a generation."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec

from hybrid.errors import RequestError
from hybrid.index.live.records import RULES, SYNONYMS, Synonyms, retired
from hybrid.schema.rules import Rule
from hybrid.store.protocol import Store

KEYS = SYNONYMS, RULES


def live_synonyms(store: Store, generation: str, records: Mapping[str, bytes]) -> Synonyms | None:
    """None if those of the generation's build hold."""
    synonyms = msgspec.json.decode(records[SYNONYMS], type=Synonyms) if SYNONYMS in records else None
    return synonyms if synonyms and synonyms.stamp not in retired(store, generation) else None


def live_rules(records: Mapping[str, bytes]) -> list[Rule]:
    return msgspec.json.decode(records.get(RULES, b"[]"), type=list[Rule])


def parse_rules(given: Any) -> list[Rule]:
    """From rules or their JSON objects, in which an id may be a number."""
    if not isinstance(given, list | tuple):
        raise RequestError('The rules must be a list, such as [{"query": "heist", "pin": ["862"]}].')
    rules = []
    for number, rule in enumerate(given, 1):
        try:
            rules.append(_checked(msgspec.json.decode(msgspec.json.encode(rule))))
        except (msgspec.ValidationError, ValueError, TypeError) as error:
            raise RequestError(f"Rule {number} is wrong: {error}.") from error
    return rules


def _checked(fields: Any) -> Rule:
    for name in ("pin", "bury", "hide") if isinstance(fields, dict) else ():
        if isinstance(ids := fields.get(name), list):
            fields[name] = [str(each) if type(each) is int else each for each in ids]
    rule = msgspec.convert(fields, Rule)
    if not rule.query.strip():
        raise ValueError("its query is empty")
    for date in filter(None, (rule.start, rule.until)):
        datetime.fromisoformat(date)
    return rule
