"""Kibana's query language (KQL), read into the filter tree."""

from hybrid.query.kql.binding import parse_kql, quoted

__all__ = ["parse_kql", "quoted"]
