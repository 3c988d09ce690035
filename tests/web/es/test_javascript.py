"""The official JavaScript client, and the example page through Searchkit in a browser."""

import json
import shutil
import subprocess
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect
from support import ROOT
from web.es.films import FILMS, ODD_ID

NODE = Path(__file__).with_name("node")
EXAMPLE = ROOT / "docs" / "examples" / "instantsearch"


def test_the_official_client(embedded, node_project, tmp_path):
    (tmp_path / "node_modules").symlink_to(node_project / "node_modules")
    command = ["node", shutil.copy(NODE / "client.mjs", tmp_path), f"{embedded.url}/es", ODD_ID]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    answers = json.loads(done.stdout)
    assert answers["ping"] is True and answers["exists"] == [True, False]
    assert answers["search"]["hits"]["hits"][0]["_source"] == FILMS["f10"]
    assert answers["search"]["aggregations"]["genres"]["buckets"]
    assert answers["helper"][0]["title"] == "Crimson Harbour"
    assert answers["count"]["count"] == len(FILMS)
    assert answers["get"]["_source"] == FILMS[ODD_ID]
    assert [each.get("_source") for each in answers["mget"]["docs"]] == [{"title": "Silent Garden"}, None]
    assert [each["status"] for each in answers["msearch"]["responses"]] == [200, 404]
    assert answers["refused"]["status"] == 400 and "[script]" in answers["refused"]["error"]["reason"]


def test_the_example_pins_what_is_tested():
    tested, shown = (
        json.loads((each / "package.json").read_text())["dependencies"] for each in (NODE, EXAMPLE)
    )
    assert shown.items() <= tested.items()


@pytest.fixture
def site(embedded, node_project, page_origin, tmp_path):
    """The example on an origin of its own, with only its server's port changed."""
    shutil.copy(EXAMPLE / "index.html", tmp_path)
    (tmp_path / "app.js").write_text(
        (EXAMPLE / "app.js").read_text().replace("http://127.0.0.1:8000", embedded.url)
    )
    (tmp_path / "node_modules").symlink_to(node_project / "node_modules")
    address = "127.0.0.1", int(page_origin.rpartition(":")[2])
    with ThreadingHTTPServer(address, partial(SimpleHTTPRequestHandler, directory=tmp_path)) as files:
        Thread(target=files.serve_forever, daemon=True).start()
        yield page_origin
        files.shutdown()


def test_an_instantsearch_page(site, embedded, visit):
    page, outside = visit("about:blank"), []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith((site, embedded.url)), refuse)
    page.goto(site)
    titles, years = page.locator("#hits .ais-Highlight"), page.locator("#hits time")
    genres = Counter(genre for row in FILMS.values() for genre in row.get("genres", []))
    expect(titles).to_have_count(10)
    expect(page.locator("#genres li", has_text="Drama")).to_have_text(f"Drama{genres['Drama']}")

    page.fill("#search input", "crimsn harbour")
    expect(titles.first).to_have_text("Crimson Harbour")
    expect(titles.first.locator("mark")).to_have_text(["Crimson", "Harbour"])
    page.fill("#search input", "frozen orch")
    expect(titles.first).to_have_text("Frozen Orchard")
    page.fill("#search input", "zebra")
    expect(titles.first).to_have_text(FILMS[ODD_ID]["title"])
    page.fill("#search input", "")
    expect(page.locator("#genres li")).to_have_count(len(genres))

    page.locator("#genres li", has_text="Drama").locator("label").click()
    expect(page.locator("#genres .ais-RefinementList-item--selected")).to_have_count(1)
    page.fill("#genres input[type=search]", "com")
    expect(page.locator("#genres li")).to_have_text([f"Comedy{genres['Comedy']}"])
    page.locator("#genres li label").click()
    expect(page.locator("#genres .ais-RefinementList-item--selected")).to_have_count(2)
    page.select_option("#sort select", label="Newest")
    page.fill("#year .ais-RangeInput-input--min", "1980")
    page.fill("#year .ais-RangeInput-input--max", "2010")
    page.click("#year button")
    chosen = [row for row in FILMS.values() if {"Drama", "Comedy"} & {*row.get("genres", [])}]
    expected = sorted(
        (str(row["year"]) for row in chosen if 1980 <= row.get("year", 0) <= 2010), reverse=True
    )
    expect(years).to_have_text(expected[:10])
    page.locator("#pages").get_by_label("Page 2", exact=True).click()
    expect(years).to_have_text(expected[10:20])
    assert outside == []
