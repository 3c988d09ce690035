from playwright.sync_api import expect
from web.page.browsing import button, each_store_and_screen, listed, settled, tick, titles
from web.page.films import HARBOURS, STUDIOS


def having(test):
    return {film["id"] for film in HARBOURS if test(film)}


def test_a_facet_used_on_the_empty_page_stays_in_view_and_ends_the_welcome(visit, site):
    page = visit(site, "")
    minimum = page.get_by_label("Minutes: minimum")
    minimum.press_sequentially("9")
    expect(page.locator(".welcome")).to_have_count(0)
    expect(minimum).to_be_in_viewport()


def test_the_catalogues_own_columns_are_facets(visit, each_site):
    page = visit(each_site, "?q=harbour&where[countries]=japan")
    page.get_by_role("checkbox", name="Japan 45", checked=True).click()
    names = ["Genre", "Decade", "Rating", "Minutes", "Country", "Studio name", "Price", "Subtitled", "Added"]
    expect(page.locator(".facet summary")).to_have_text(names)
    for name in names[5:]:
        tick(page, name)

    tick(page, STUDIOS[1])
    assert set(listed(page)) == having(lambda film: film["studio name"] == STUDIOS[1])
    expect(page.get_by_role("checkbox", name="Northlight 24")).to_be_visible()
    tick(page, STUDIOS[2])
    tick(page, "Yes")
    page.get_by_label("Price: maximum").press_sequentially("20.5")
    page.get_by_label("Added: minimum").fill("2020-03-15")
    expected = having(
        lambda film: (
            film["studio name"] in STUDIOS[1:]
            and film["subtitled"]
            and film["price"] <= 20.5
            and film["added"] >= "2020-03-15"
        )
    )
    assert set(listed(page)) == expected != set()
    page.reload()
    assert set(listed(page)) == expected


@each_store_and_screen
def test_a_typed_rating_and_a_click_both_apply_and_mean_what_is_shown(visit, each_site, screen):
    page = visit(each_site, "?q=harbour&decade=1960", **screen)
    tick(settled(page), "1970s")
    minimum = page.get_by_label("Rating: minimum")
    minimum.click()
    for character in "8.4":
        page.keyboard.type(character)
        settled(page)
    expect(minimum).to_be_focused()
    assert sorted(page.locator(".card .rating").all_inner_texts()) == ["★8.4", "★8.4", "★8.5"]

    page.get_by_label("Rating: maximum").press_sequentially("8.4")
    assert set(listed(page)) == {"1", "3"}
    tick(page, "Drama")
    expect(titles(page)).to_have_text(["Silent Thief"])
    button(page, "Drama").click()
    assert set(listed(page)) == {"1", "3"}
