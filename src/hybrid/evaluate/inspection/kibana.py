"""Installs the data view, saved search and dashboard of mappings/kibana.json through Kibana's import API."""

import json
import os
from string import Template
from typing import Any
from urllib.parse import quote

import msgspec
import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, SSLError

from hybrid.errors import HybridError, RequestError
from hybrid.store.elastic.connection import authorization
from hybrid.store.elastic.mappings import mapping_file
from hybrid.store.elastic.names import Names

_SECONDS = 60.0


class _Failure(msgspec.Struct):
    id: str
    error: dict[str, Any]


class _Outcome(msgspec.Struct):
    success: bool
    errors: list[_Failure] = []


def saved_objects(name: str) -> list[dict[str, Any]]:
    """The objects for this index, as Kibana exports them. Their ids hold its name, so indexes can coexist."""
    template = Template(mapping_file("kibana.json").read_text(encoding="utf-8"))
    alias = Names(name).alias  # checked, and so free of anything JSON would have to escape
    objects: list[dict[str, Any]] = json.loads(template.substitute(index=alias), object_hook=_nested_as_text)
    return objects


def install(url: str, name: str) -> str:
    """Import the objects, replacing an earlier import's. Returns the dashboard's address."""
    base = _base(url)
    objects = saved_objects(name)
    response = _post(base, "".join(json.dumps(item) + "\n" for item in objects))
    if response.status in (401, 403):
        raise HybridError(
            f"Kibana at {base} answered {response.status}: set HYBRID_ES_API_KEY, or HYBRID_ES_USER and "
            "HYBRID_ES_PASSWORD, to an account that may manage saved objects."
        )
    try:
        outcome = msgspec.json.decode(response.data, type=_Outcome)
    except msgspec.DecodeError:
        raise HybridError(
            f"{base} did not take the import (HTTP {response.status}): "
            "check that this is Kibana's URL, with its base path, and that Kibana is ready."
        ) from None
    if not outcome.success:  # reported inside a 200
        causes = ", ".join(f"{failure.id}: {failure.error.get('type')}" for failure in outcome.errors)
        raise HybridError(f"Kibana rejected the import ({causes}): check that it is version 8.9 or later.")
    dashboard = next(item["id"] for item in objects if item["type"] == "dashboard")
    return f"{base}/app/dashboards#/view/{quote(dashboard)}"


def _nested_as_text(value: dict[str, Any]) -> dict[str, Any]:
    """Kibana keeps these attributes as JSON within a string. The file spells them out, to be readable."""
    return {
        key: json.dumps(item) if key.endswith("JSON") or key == "visState" else item
        for key, item in value.items()
    }


def _base(url: str) -> str:
    try:
        parts = urllib3.util.parse_url(url.strip())
    except LocationParseError:
        parts = urllib3.util.Url()
    if parts.scheme not in ("http", "https") or not parts.host or "@" in url:
        raise RequestError(
            "That is not a Kibana URL: write it as http://HOST:5601, with any credentials in HYBRID_ES_USER "
            "and HYBRID_ES_PASSWORD."
        )
    # An address copied from the browser goes on past the base path.
    path = (parts.path or "").partition("/app/")[0].rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{path}"


def _post(base: str, lines: str) -> urllib3.BaseHTTPResponse:
    try:
        with urllib3.PoolManager(ca_certs=os.environ.get("HYBRID_ES_CA_CERTS") or None) as http:
            return http.request(
                "POST",
                f"{base}/api/saved_objects/_import?overwrite=true",
                fields={"file": ("hybrid.ndjson", lines, "application/ndjson")},
                headers={"kbn-xsrf": "true", **authorization()},
                timeout=_SECONDS,
                retries=False,  # nor redirects, which would take the credentials along
            )
    except SSLError as error:
        raise HybridError(
            f"No TLS connection to {base} ({error}): check the URL, and set HYBRID_ES_CA_CERTS to the "
            "CA's file if the certificate is private."
        ) from None
    except HTTPError:
        raise HybridError(
            f"Cannot reach Kibana at {base}: check that it runs and that the URL is right."
        ) from None
