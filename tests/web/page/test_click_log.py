"""The log says what was seen and chosen, and nothing else."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect
from web.page.browsing import box, button, cards, each_store_and_screen, listed, settled, tick, titles
from web.serving import eventually


@pytest.fixture
def user():
    """Tells this test's events from the others'."""
    return uuid4().hex


def linger(page):
    settled(page).clock.run_for(2000)


def events_of(page, server, user, count):
    """The page sends its events in order, so a wrong one comes before the last that is expected."""

    def logged():
        page.title()  # lets Playwright pass on the page's requests
        events = [event for event in server.events() if event.get("user") == user]
        return len(events) >= count and events

    return eventually(logged)


@each_store_and_screen
def test_it_has_the_films_in_sight_the_filters_and_the_choices(visit, each_site, screen, user):
    page = visit(each_site, f"?q=harbour&genre=Drama&user={user}", clock=True, **screen)
    films = listed(page)
    linger(page)
    titles(page).nth(1).click()
    seen, opened = events_of(page, each_site, user, 2)
    assert 2 <= len(seen["shown"]) < len(films)
    assert (seen["shown"], seen["clicked"]) == (films[: len(seen["shown"])], [])
    assert (seen["query"], seen["filters"]) == ("harbour", {"filter": "genres:Drama"})
    assert (opened["search_id"], opened["clicked"]) == (seen["search_id"], [films[1]])

    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    cards(page).last.scroll_into_view_if_needed()
    linger(page)
    assert events_of(page, each_site, user, 3)[-1]["shown"] == films


def test_a_list_that_is_hidden_or_redrawn_is_not_logged(visit, site, user):
    page = visit(site, f"?q=tiger&view=compare&user={user}", clock=True)
    linger(page)
    for address in ("q=tiger&film=1", "q=tiger&sort=year", "q=ghost"):
        page.goto(f"{site.url}/?{address}&user={user}")
        linger(page)
    events_of(page, site, user, 1)

    for name in ("中文", "English", "Compare", "Results"):
        button(page, name).click()
        linger(page)
    page.reload()
    linger(page)
    for text in ("q", "qzxv", "qzxvqzxv"):
        box(page).fill(text)
        page.clock.run_for(100)
        settled(page)
    linger(page)
    events = events_of(page, site, user, 2)
    assert [(event["query"], bool(event["shown"])) for event in events] == [
        ("ghost", True),
        ("qzxvqzxv", False),
    ]


def test_a_like_that_is_undone_leaves_the_log(visit, site, user):
    page = visit(site, f"?q=harbour&user={user}", clock=True)
    films, like = listed(page), cards(page).nth(2).locator(".like")
    for count, clicked in enumerate([[films[2]], [], [films[2]]], start=1):
        like.click()
        assert events_of(settled(page), site, user, count)[-1]["clicked"] == clicked

    tick(page, "Horror")  # another search, and then a reload
    page.reload()
    page.locator(".taste .chip").click()
    events = events_of(page, site, user, 4)
    assert (events[-1]["clicked"], events[-1]["shown"][:3]) == ([], films[:3])
    assert len({event["search_id"] for event in events}) == 1


def test_an_event_that_failed_is_sent_again(visit, site, user):
    page = visit(site, f"?q=harbour&user={user}", clock=True)
    films = listed(page)
    page.route("**/events", lambda route: route.fulfill(status=503, json={"error": "Down."}), times=1)
    with page.expect_response("**/events"):
        cards(page).first.locator(".like").click()
    settled(page)
    eventually(lambda: page.clock.run_for(1000) or user in site.log.read_text())
    assert events_of(page, site, user, 1)[0]["clicked"] == films[:1]
