import subprocess
import sys

from playwright.sync_api import expect
from web.serving import FILMS, KEY


def test_the_api_keeps_to_its_own_document(server, tmp_path):
    options = ["--checks", "all", "--max-examples", "10", "--seed", "0", "--no-color"]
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


def test_each_example_in_the_reference_works_and_none_writes(visit, locked_server):
    logged, asked = locked_server.events(), []
    page = visit(f"{locked_server.url}/docs")
    page.on("request", lambda request: asked.append(request.url))
    page.get_by_role("button", name="Authorize").first.click()
    page.get_by_role("dialog").or_(page.locator(".modal-ux")).get_by_role("textbox").fill(KEY)
    with page.expect_response("**/openapi.json"):
        page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close").last.click()
    for path, operations in locked_server.http.get("/openapi.json").json()["paths"].items():
        for operation in operations.values():
            section = page.locator(f"#operations-{operation['tags'][0]}-{operation['operationId']}")
            section.locator(".opblock-summary-control").click()
            expect(section.get_by_role("heading", name="Responses")).to_be_visible()
            if operation["tags"] == ["Changes"]:
                expect(section.get_by_role("button", name="Execute")).to_have_count(0)
            else:
                section.get_by_role("button", name="Execute").click()
                status = {"/events": "204", "/insights": "403"}.get(path, "200")
                expect(section.locator(".live-responses-table tbody .response-col_status")).to_contain_text(
                    status
                )
            section.locator(".opblock-summary-control").click()
    assert locked_server.events() == logged
    assert all(url.startswith((locked_server.url, "data:", "blob:")) for url in asked)
