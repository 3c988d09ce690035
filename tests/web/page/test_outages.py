"""A server that is slow, or goes and comes back."""

import re

from playwright.sync_api import expect
from web.page.browsing import box, button, listed, settled, titles


def test_a_slow_search_shows_waiting_times_out_and_recovers(visit, site):
    page = visit(site, "?q=tiger", clock=True)
    before, held = listed(page), []
    page.route("**/search", lambda route: held.append(route), times=1)
    box(page).fill("zebra")
    with page.expect_request("**/search"):
        page.clock.run_for(100)
    expect(page.get_by_role("progressbar")).to_be_visible()

    page.clock.run_for(10_000)
    expect(page.get_by_role("alert")).to_contain_text("taking too long")
    assert listed(page) == before
    page.clock.run_for(3000)
    expect(titles(page).first).to_contain_text("Zebra")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_list_and_the_sheet_outlast_a_stopped_server(visit, site):
    page = visit(site, "?q=tiger", clock=True)
    before, api = listed(page), re.compile("/(search|movies)")
    page.route(api, lambda route: route.abort())
    page.get_by_label("Sort by").select_option("year")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert listed(page) == before

    title = titles(page).first.inner_text()
    titles(page).first.click()
    sheet = page.get_by_role("dialog")
    expect(sheet.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute(api)
    page.clock.run_for(3000)
    expect(sheet.locator("h2")).to_have_text(title)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_late_answer_is_never_shown(visit, site):
    page, held = settled(visit(site, "?q=tiger")), []
    page.route("**/search", lambda route: held.append(route), times=1)
    with page.expect_request("**/search"):
        box(page).fill("zebra")
    box(page).fill("slash")
    expect(titles(page).first).to_have_text("Slash and Burn")
    held[0].fulfill(json=site.http.get("/search?q=zebra").json())
    page.evaluate("fetch('health').then(answer => answer.json())")  # a later round trip than the held one
    assert titles(page).first.inner_text() == "Slash and Burn"


def test_a_page_that_opens_during_an_outage_recovers(visit, site):
    page = settled(visit(site, "?q=zebra", clock=True))
    page.route("**/columns", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"), times=1)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("cannot answer just now")
    button(page, "Try again").click()
    expect(titles(page).first).to_contain_text("Zebra")
