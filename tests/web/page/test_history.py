"""The address, Back and reload."""

from urllib.parse import quote

from playwright.sync_api import expect
from web.page.browsing import (
    box,
    button,
    cards,
    each_store_and_screen,
    listed,
    next_frame,
    search,
    settled,
    show_more,
    titles,
    top_of,
)
from web.serving import ODD_ID, ids


@each_store_and_screen
def test_a_long_list_keeps_its_place(visit, each_site, screen):
    page = visit(each_site, "?q=harbour", **screen)
    first = listed(page)
    longer = show_more(page)
    assert (len(set(longer)), longer[:24]) == (48, first)
    card = cards(page).nth(37)
    card.scroll_into_view_if_needed()
    next_frame(page)
    place = top_of(card)

    page.reload()
    assert (listed(page), top_of(card)) == (longer, place)
    page.keyboard.press("/")
    page.keyboard.insert_text("zebra")
    expect(titles(page).first).to_be_in_viewport()
    expect(titles(page).first).to_contain_text("Zebra")
    page.go_back()
    expect(cards(page)).to_have_count(48)
    assert (listed(page), top_of(card)) == (longer, place)


def test_back_goes_through_searches_and_not_keystrokes(visit, site):
    page = visit(site, clock=True)
    box(page).press_sequentially("tiger")
    page.clock.run_for(2000)
    for _ in "tiger":  # a pause ends a search, and so do Enter and typing over it
        page.keyboard.press("Backspace")
    box(page).press_sequentially("ghost")
    box(page).press("Enter")
    box(page).press_sequentially(" queen")
    box(page).fill("pilot")
    for earlier in ("ghost queen", "ghost", "tiger", ""):
        page.go_back()
        expect(box(page)).to_have_value(earlier)


def test_a_film_has_an_address_and_back_closes_it(visit, each_site):
    page = visit(each_site, "?q=silent thief")
    sheet = page.get_by_role("dialog")
    titles(page).first.dblclick()
    expect(sheet.locator("h2")).to_have_text("Silent Thief")
    shared = page.url
    page.go_back()
    expect(sheet).to_have_count(0)

    page.go_forward()
    similar = ids(each_site.http.get("/movies/1/similar?k=12"))
    expect(sheet.locator(".shelf li")).to_have_count(len(similar))
    assert listed(page, ".shelf li") == similar
    sheet.locator(".shelf a").first.click()
    button(sheet, "Close").click()
    expect(sheet).to_have_count(0)
    page.go_forward()  # closing went back past both films
    expect(page).to_have_url(shared)

    page.goto(f"{each_site.url}/?film={quote(ODD_ID)}")
    expect(sheet.locator("h2")).to_have_text("Slash and Burn")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{each_site.url}/")


def test_a_films_people_and_values_lead_to_their_films(visit, site):
    page = visit(site, "?q=silent&film=1")
    page.get_by_role("link", name="Ada Quill").click()
    assert set(listed(page)) == {"1", "2", "3"}
    titles(page).first.click()
    page.get_by_role("link", name="Japan").click()
    expect(page.locator("#status")).to_have_text("45 films")


def test_bad_parameters_are_ignored_with_a_notice(visit, site):
    bad = {"sort": "up", "decade": "199x", "rating": "NaN", "pages": "1e9", "view": "x", "constructor": "1"}
    bad |= {"where[nope]": "1", "min[added]": "2020-02-31", "max[genres]": "3", "where[subtitled]": "maybe"}
    page = visit(site, "?q=tiger&genre=Drama&" + "&".join(map("=".join, bad.items())))
    expect(page.get_by_text(f"is ignored: {', '.join(bad)}.")).to_be_visible()
    assert listed(page) == ids(site.http.get("/search?q=tiger&genres=Drama&k=24"))
    button(page, "Dismiss").click()
    expect(settled(page)).to_have_url(f"{site.url}/?q=tiger&genre=Drama")

    page.goto(f"{site.url}/?film=gone")
    expect(page.get_by_role("alert")).to_have_text("This film is not in the catalogue.")
    page.keyboard.press("Escape")
    assert search(page, "zebra")[0] == "e"
