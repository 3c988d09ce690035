"""XML, as Kodi and Plex export it: each child of the root is a row."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from hybrid.ingest.formats import records
from hybrid.ingest.formats.grid import Batch
from hybrid.ingest.formats.text import Text
from hybrid.ingest.limits import MAX_NESTING, MAX_XML_BYTES
from hybrid.ingest.notes import Notes

_ADVICE = "give its films as CSV or JSON"


def batches(text: Text, notes: Notes) -> Iterator[Batch]:
    if text.size > MAX_XML_BYTES:
        raise notes.error(f"is over {MAX_XML_BYTES // 10**6:,} MB of XML: {_ADVICE}.")
    document = text.read().lstrip()
    if "<html" in document[:1000].lower():
        raise notes.error(f"is a web page, not a table: {_ADVICE}.")
    if "<!ENTITY" in document:  # a few of them can stand for gigabytes
        raise notes.error(f"is XML that declares entities, which are not read: {_ADVICE}.")
    try:
        rows = _rows(fromstring(document), notes)
        values = [_value(row, 0) for row in rows]
    except ParseError as error:
        raise notes.error(f"the XML is broken ({error}): mend it.", error.position[0]) from error
    except (RecursionError, UnicodeError) as error:
        raise notes.error(
            f"is XML that is not all text, or nests deeper than {MAX_NESTING} levels."
        ) from error
    if not any(isinstance(value, dict) for value in values):
        raise notes.error(f"is XML that holds no table: {_ADVICE}.")
    notes.unit = "item"
    return records.batches(enumerate(values, 1), notes)


def _rows(root: Element, notes: Notes) -> list[Element]:
    """Kodi's .nfo is one film. Elsewhere the rows are the commonest records, under any wrappers."""
    if root.find("{*}title") is not None and _name(root.tag) in ("movie", "tvshow", "film"):
        return [root]
    if root.tag == "rss":  # its channel has a title too
        return root.findall("channel/item")
    kinds = Counter(child.tag for child in root if len(child) or child.attrib)
    if (
        len(root) == 1
        and len(root[0])
        and all(len(row) or row.attrib for row in root[0])
        and not root[0].attrib
    ):
        return _rows(root[0], notes)
    titled = [
        tag
        for tag in kinds
        if any(row.find("{*}title") is not None or row.get("title") for row in root.findall(tag)[:1])
    ]
    wanted = titled or [tag for tag, _ in kinds.most_common(1)]
    if others := [f"<{_name(tag)}>" for tag in kinds if tag not in wanted]:
        notes.remarks.append(f"not read: {', '.join(others[:8])}")
    return [child for child in root if child.tag in wanted]


def _value(element: Element, depth: int) -> Any:
    """Text; or else attributes and children by name, those that repeat as a list."""
    if depth > MAX_NESTING:
        raise RecursionError
    if text := (element.text or "").strip():
        return "".join(element.itertext()).strip() if len(element) else text
    found: dict[str, list[Any]] = {_name(key): [value] for key, value in element.attrib.items()}
    for child in element:
        if (value := _value(child, depth + 1)) is not None:
            found.setdefault(_name(child.tag), []).append(value)
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()} or None


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
