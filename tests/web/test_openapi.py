import subprocess
import sys

from playwright.sync_api import expect
from web.serving import FILMS, KEY


def test_the_api_keeps_to_its_own_document(server, tmp_path):
    options = [
        "--checks",
        "all",
        "--max-examples",
        "10",
        "--phases",
        "coverage,fuzzing",
        "--seed",
        "0",
        "--no-color",
    ]
    # No schema can say which strings are KQL or name a column; Litestar's own OPTIONS lists too few methods.
    options += ["--exclude-checks", "positive_data_acceptance,allow_header_conformance"]
    options += ["--exclude-tag", "Changes", "--exclude-path", "/insights"]
    run = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_document_names_films_only_to_those_who_may_see_them(locked_server):
    def names_a_film(**options):
        text = locked_server.http.get("/openapi.json", **options).text
        return any(film["title"] in text for film in FILMS)

    assert names_a_film() and not names_a_film(headers={"Authorization": ""})


def test_each_example_works_and_none_writes(locked_server):
    logged = locked_server.events()
    for path, operations in locked_server.http.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            if {} in operation.get("security", [{}]):  # it needs no admin key
                given = {
                    each["name"]: each["example"]
                    for each in operation.get("parameters", [])
                    if "example" in each
                }
                body = (
                    operation.get("requestBody", {})
                    .get("content", {})
                    .get("application/json", {})
                    .get("example")
                )
                url = path.format(id=given.pop("id", None))
                answer = locked_server.http.request(method, url, params=given, json=body)
                assert answer.is_success and '"hits":[]' not in answer.text, path
    assert locked_server.events() == logged


def test_the_reference_can_be_tried_in_a_browser_but_not_to_change_the_index(visit, locked_server):
    def opened(name):
        section = page.locator(f"#operations-{name}")
        section.locator(".opblock-summary-control").click()
        expect(section.locator(".responses-wrapper")).to_be_visible()
        return section

    page, logged = visit(f"{locked_server.url}/docs"), locked_server.events()
    page.locator("button.authorize").click()
    page.locator(".modal-ux input").fill(KEY)
    with page.expect_response("**/openapi.json"):
        page.locator(".modal-ux button.authorize").click()
    page.locator(".close-modal").click()
    with page.expect_response("**/events") as posted:
        opened("Events-record").locator("button.execute").click()
    assert (posted.value.status, len(posted.value.request.post_data_json["shown"])) == (204, 3)
    assert locked_server.events() == logged
    expect(opened("Changes-deleteMovie").locator("button.execute")).to_have_count(0)
