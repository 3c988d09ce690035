"""No Kibana runs here. The objects are checked against its export format and our mapping, and the call
against a stand-in that follows its import API's documentation."""

import json
import threading
from base64 import b64encode
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import ROOT, servers
from support.command import run
from support.servers import free_port

FIELDS = json.loads((ROOT / "mappings" / "films.json").read_bytes())["mappings"]["properties"]
ENVELOPE = {"type", "id", "attributes", "references", "coreMigrationVersion", "typeMigrationVersion"}
ATTRIBUTES = {
    "index-pattern": {"title", "name", "fieldFormatMap", "sourceFilters"},
    "search": {"title", "description", "columns", "sort", "kibanaSavedObjectMeta"},
    "visualization": {"title", "visState", "uiStateJSON", "savedSearchRefName", "kibanaSavedObjectMeta"},
    "dashboard": {
        "title",
        "description",
        "timeRestore",
        "optionsJSON",
        "panelsJSON",
        "kibanaSavedObjectMeta",
    },
}


def printed(name="films"):
    return [json.loads(line) for line in run("kibana", "--print", "--index", name).stdout.splitlines()]


def attributes(kind, name="films"):
    return [item["attributes"] for item in printed(name) if item["type"] == kind]


def references_used(item):
    own = item["attributes"]
    source = json.loads(own.get("kibanaSavedObjectMeta", {}).get("searchSourceJSON", "{}"))
    panels = json.loads(own.get("panelsJSON", "[]"))
    names = {f"{panel['panelIndex']}:{panel['panelRefName']}" for panel in panels}
    return (names | {source.get("indexRefName"), own.get("savedSearchRefName")}) - {None}


def test_the_objects_have_the_export_format_and_refer_only_to_each_other():
    objects = printed()
    known = {(item["type"], item["id"]) for item in objects}
    assert len(known) == len(objects) and {kind for kind, _ in known} == set(ATTRIBUTES)
    for item in objects:
        assert set(item) == ENVELOPE and set(item["attributes"]) == ATTRIBUTES[item["type"]]
        assert item["typeMigrationVersion"].startswith("8.")  # files import only into later versions
        assert {(link["type"], link["id"]) for link in item["references"]} <= known
        assert {link["name"] for link in item["references"]} == references_used(item)
    assert not {item["id"] for item in printed("other")} & {item["id"] for item in objects}


def test_every_field_is_in_the_mapping_with_a_type_that_serves():
    numeric = {name for name, field in FIELDS.items() if field.get("type") in ("integer", "long", "double")}
    keywords = {name for name, field in FIELDS.items() if field.get("type") == "keyword"}
    [view], [search] = attributes("index-pattern"), attributes("search")
    assert set(json.loads(view["fieldFormatMap"])) <= numeric
    assert set(search["columns"]) <= set(FIELDS) and {name for name, _ in search["sort"]} <= numeric
    aggregations = [one for own in attributes("visualization") for one in json.loads(own["visState"])["aggs"]]
    used = {(one["type"], one["params"]["field"]) for one in aggregations if one["type"] != "count"}
    assert used and all(field in (keywords if kind == "terms" else numeric) for kind, field in used)


def test_the_saved_search_finds_readable_documents(elastic_sample, es_url):
    [view], [search] = attributes("index-pattern", elastic_sample), attributes("search")
    with servers.client(es_url) as client:
        found = client.search(
            index=view["title"], query={"match": {"title": "psycho"}}, fields=search["columns"]
        )
    [shown] = [hit["fields"] for hit in found["hits"]["hits"]]
    assert set(shown) == set(search["columns"])
    assert (shown["title"], shown["year"], shown["genres"][0]) == (["Psycho"], [1960], "Horror")


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.headers, body))
        status, answer = self.server.answer
        self.send_response(status)
        self.send_header("Location", "/login")
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def kibana():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.url, server.calls = f"http://127.0.0.1:{server.server_port}", []
        server.answer = 200, '{"success": true, "successCount": 5}'
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("path", ["/s/team", "/s/team/", "/s/team/app/home#/"])
def test_install_posts_the_objects_as_a_file(kibana, path):
    result = run("kibana", "--url", kibana.url + path, "--index", "films")
    assert result[:2] == (0, f"{kibana.url}/s/team/app/dashboards#/view/hybrid-films-dashboard\n")
    [(target, headers, body)] = kibana.calls
    assert target == "/s/team/api/saved_objects/_import?overwrite=true"
    assert headers["kbn-xsrf"] and "Authorization" not in headers
    [part] = message_from_bytes(
        f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body
    ).get_payload()
    assert part.get_param("name", header="Content-Disposition") == "file"
    assert part.get_filename().endswith(".ndjson")
    assert list(map(json.loads, part.get_payload().splitlines())) == printed()


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"API_KEY": "s3cret=="}, "ApiKey s3cret=="),
        ({"API_KEY": "id:s3cret"}, f"ApiKey {b64encode(b'id:s3cret').decode()}"),
        ({"USER": "me", "PASSWORD": "s3cret"}, f"Basic {b64encode(b'me:s3cret').decode()}"),
    ],
)
def test_credentials_are_sent_and_never_shown(kibana, monkeypatch, settings, header):
    for name, value in settings.items():
        monkeypatch.setenv(f"HYBRID_ES_{name}", value)
    kibana.answer = 401, '{"message": "s3cret is wrong"}'
    code, _, stderr = run("kibana", "--url", kibana.url)
    assert kibana.calls[0][1]["Authorization"] == header
    assert code == 1 and "HYBRID_ES_API_KEY" in stderr and "s3cret" not in stderr


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, '{"success": false, "errors": [{"id": "a", "error": {"type": "conflict"}}]}'), "a: conflict"),
        ((200, "<html>Welcome</html>"), "Kibana's URL"),
        ((302, ""), "HTTP 302"),
        ((503, "Kibana server is not ready yet"), "HTTP 503"),
    ],
)
def test_anything_but_success_is_a_failure(kibana, answer, cause):
    kibana.answer = answer
    code, stdout, stderr = run("kibana", "--url", kibana.url)
    assert (code, stdout, len(kibana.calls)) == (1, "", 1) and cause in stderr


def test_a_wrong_address_is_one_sentence():
    port = free_port()
    for url, status, cause in [
        (f"http://127.0.0.1:{port}", 1, "Cannot reach Kibana"),
        (f"127.0.0.1:{port}", 2, "not a Kibana URL"),
        (f"http://me:s3cret@127.0.0.1:{port}", 2, "HYBRID_ES_PASSWORD"),
    ]:
        code, _, stderr = run("kibana", "--url", url)
        assert (code, stderr.count("\n")) == (status, 1) and cause in stderr and "s3cret" not in stderr
