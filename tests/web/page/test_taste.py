"""Likes, skips and users."""

from playwright.sync_api import expect
from web.page.browsing import cards, each_store_and_screen, listed, settled, top_of
from web.serving import ids


@each_store_and_screen
def test_a_like_or_a_skip_reranks_only_what_follows(visit, each_site, screen):
    page = visit(each_site, "?q=harbour&pages=2", **screen)
    before = listed(page)
    for place, name in (26, "like"), (29, "skip"):
        card = cards(page).nth(place)
        card.locator(f".{name}").hover()
        top = top_of(card)
        card.locator(f".{name}").dblclick()
        after = listed(page)
        expect(card.locator(f".{name}")).to_have_attribute("aria-pressed", "true")
        assert (len(set(after)), after[: place + 1], top_of(card)) == (48, before[: place + 1], top)
        before = after
    expect(page.get_by_role("dialog")).to_have_count(0)

    asked = {"query": "harbour", "k": 48, "recent": [after[26]], "skipped": [after[29]]}
    reranked = [film for film in ids(each_site.http.post("/search", json=asked)) if film not in after[:30]]
    assert after[30:] == reranked[:18]
    page.reload()
    assert listed(page) == after


def test_each_user_has_their_own_likes_and_an_unknown_one_is_told(visit, site):
    page = visit(site, "?q=harbour&user=u1")
    title = cards(page).first.locator(".title").inner_text()
    cards(page).first.locator(".like").click()
    expect(page.locator(".taste .chip")).to_have_text([title])

    page.get_by_label("Viewing as").fill("u2")
    assert listed(page) == ids(site.http.get("/search?q=harbour&user=u2&k=24"))
    expect(page.locator(".taste, .like[aria-pressed=true], .notice")).to_have_count(0)
    page.get_by_label("Viewing as").fill("nobody")
    expect(page.get_by_text("User nobody is unknown")).to_be_visible()
    page.get_by_label("Viewing as").fill("u1")
    expect(settled(page).locator(".taste .chip")).to_have_text([title])
