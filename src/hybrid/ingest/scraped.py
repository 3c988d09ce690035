"""What a web page leaves in a cell: labels and HTML entities."""

import html
import re
from html.entities import html5
from typing import Any

LABEL = re.compile(
    r"([导導]演|主演|演[员員]|[编編][剧劇]|[类類]型|上映(?:[时時][间間]|日期)|年份|片[长長]|[时時][长長]|[评評]分|又名"
    r"|(?:制片|製片)?[国國]家(?:/地[区區])?|地[区區]|[语語]言|[标標][签籤]|官方[网網]站|IMDb(?:链接)?"
    r"|\b(?:(?:Director|Writer|Star|Actor|Genre|Language)s?|Starring|Cast|Directed by|Written by"
    r"|Votes|Rating|Year|Release Date|Runtime|Country))\s*[:：]\s*"
)
_ENTITY = re.compile(r"&(?:amp;)?([a-zA-Z]{2,8}\d{0,2}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")


def unlabelled(cell: Any) -> Any:
    """A scraper keeps the page's label with the value: "主演：周明岚"."""
    return (
        cell.lstrip()[label.end() :]
        if isinstance(cell, str) and (label := LABEL.match(cell.lstrip()))
        else cell
    )


def unescaped(cell: Any) -> Any:
    """Without HTML entities. Only whole ones: "R&B" and an address's "&copy=1" are text."""
    if isinstance(cell, str) and "&" in cell:
        return _ENTITY.sub(_character, cell)
    return cell


def _character(entity: re.Match[str]) -> str:
    """Scrapers often escape twice: "&amp;#39;"."""
    name = entity[1]
    known = name.startswith("#") or f"{name};" in html5
    return html.unescape(f"&{name};") if known else f"&{name};"
