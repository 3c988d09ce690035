"""By keyboard alone, and by axe's rules."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from web.page.browsing import DESKTOP, PHONE, box, button, cards, enter_key, listed, settled, titles
from web.serving import ADMIN_KEY, ids


def tab_to(page, element, key="Tab"):
    for _ in range(40):
        page.keyboard.press(key)
        if element.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"{key} never reaches {element}.")


def test_the_keyboard_is_enough(visit, site, screen):
    page = visit(site, **screen)
    press = page.keyboard.press
    expect(box(page)).to_be_focused()
    page.keyboard.insert_text("harbour, no horror")
    films = listed(page)
    for key in ("ArrowDown", "ArrowRight", "l"):
        press(key)
    expect(cards(page).nth(1).locator(".like")).to_have_attribute("aria-pressed", "true")
    assert listed(page)[:2] == films[:2]
    press("Enter")
    expect(page.get_by_role("dialog").locator("h2")).to_have_text(titles(page).nth(1).inner_text())
    press("Escape")
    expect(titles(page).nth(1)).to_be_focused()

    tab_to(page, button(page, "Show more"), "ArrowDown")
    press("Enter")
    expect(titles(page).nth(24)).to_be_focused()

    press("/")
    if screen is PHONE:
        tab_to(page, button(page, "Filters"))
        press("Enter")
    drama = page.get_by_role("checkbox", name="Drama")
    tab_to(page, drama)
    press("Space")
    asked = {"query": "harbour, no horror", "genres": ["Drama"], "recent": films[1:2], "k": 24}
    assert listed(page) == ids(site.http.post("/search", json=asked))
    expect(drama).to_be_focused()
    tab_to(page, button(page, "no horror"))
    press("Enter")
    expect(box(page)).to_have_value("harbour")
    expect(button(settled(page), "Drama")).to_be_focused()


@pytest.mark.parametrize(
    ("screen", "theme", "locale"), [(DESKTOP, "light", "en-GB"), (PHONE, "dark", "zh-CN")]
)
def test_every_state_fits_the_screen_and_passes_axe(visit, site, screen, theme, locale):
    page = visit(
        site,
        "?genre=Comedy&decade=1960",
        color_scheme=theme,
        locale=locale,
        reduced_motion="reduce",
        **screen,
    )

    def check(shows):
        expect(page.locator(shows).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["viewport"]["width"], shows
        found = Axe().run(page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == [], shows

    check(".asked .chip")
    page.goto(site.url)
    check(".examples a")
    page.goto(f"{site.url}/?q=tiger, no horror, under 20 minutes&user=nobody&rating=5&odd=1")
    cards(page).first.locator(".like").click()
    cards(settled(page)).nth(1).locator(".skip").click()
    if screen is PHONE:
        page.locator(".unfold").click()
    settled(page)
    check(".relaxed")
    titles(page).first.click()
    check(".shelf")
    page.keyboard.press("Escape")
    page.locator(".switch button").last.click()
    check(".stage li")
    page.locator("footer button").click()
    enter_key(page, "wrong")
    check(".wrong")
    enter_key(page, ADMIN_KEY)
    page.locator(".switch button").nth(2).click()
    check(".totals")
    box(page).fill("qzxvqzxv")
    check(".nothing")
