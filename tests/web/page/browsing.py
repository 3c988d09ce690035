"""What a person does on the page, and sees there."""

import pytest
from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}

# The width of the screen has no bearing on the store, so two of the four pairs cover both.
each_store_and_screen = pytest.mark.parametrize(
    ("each_site", "screen"),
    [("site", DESKTOP), pytest.param("elastic_site", PHONE, marks=pytest.mark.elasticsearch)],
    ids=["embedded-desktop", "elastic-phone"],
    indirect=True,
)


def box(page):
    return page.get_by_role("searchbox")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def cards(page):
    return page.locator("#results > li")


def titles(page):
    return page.locator("#results .title")


def settled(page):
    """The page has the answer to the last thing that was asked."""
    expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
    return page


def listed(page, items="#results > li"):
    return settled(page).locator(items).evaluate_all("items => items.map(item => item.dataset.id)")


def search(page, text):
    box(page).fill(text)
    box(page).press("Enter")
    return listed(page)


def show_more(page):
    button(page, "Show more").click()
    return listed(page)


def tick(page, value):
    """On a phone, the filters must be unfolded first."""
    if not page.locator("#filters").is_visible():
        button(page, "Filters").click()
    page.locator("#filters").get_by_text(value, exact=True).click()


def enter_key(page, key):
    page.locator("input[type=password]").fill(key)
    page.keyboard.press("Enter")


def top_of(element):
    return round(element.bounding_box()["y"])


def next_frame(page):
    """By then the page has been told of any scrolling."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
