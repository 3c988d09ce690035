"""Reads what release 0.2 stored, as if this release had stored it."""

from typing import Any

_RENAMED = {"serials": "doc_ids"}


def upgrade(header: Any) -> Any:
    """The header of a bundle, in today's names."""
    if not isinstance(header, dict):
        return header
    return {_RENAMED.get(name, name): upgrade(value) for name, value in header.items()}
