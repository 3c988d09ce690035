"""Elasticsearch's own search API, translated. What would change an answer and is not supported is refused."""

from hybrid.web.es.routes import router

__all__ = ["router"]
