"""The box, and what the page makes of its answers."""

import re

import pytest
from playwright.sync_api import expect
from web.page.browsing import PHONE, box, button, cards, listed, search, settled, tick, titles
from web.page.films import POSTERS
from web.serving import MARKUP, ids

IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="2" height="3"><rect width="2" height="3"/></svg>'


def test_results_follow_typing(visit, site):
    page = visit(site)
    box(page).press_sequentially("golden tiger")
    expect(titles(page).first).to_have_text("Golden Tiger")
    expect(cards(page).first.locator(".plot mark")).to_have_text("tiger")
    search(page, "zebra")
    expect(titles(page).first.locator("mark")).to_have_text("Zebra")  # after two surrogate pairs
    search(page, "captian")
    expect(page.locator("#status")).to_contain_text("results for captain")


def test_what_was_understood_can_be_removed_or_taken_literally(visit, each_site):
    page = visit(each_site, "?q=harbour, no horror and under 2 hours")
    expect(page.locator(".understood")).to_have_text(["no horror", "under 2 hours"])
    button(page, "no horror").click()
    expect(box(page)).to_have_value("harbour and under 2 hours")
    button(page, "Search literally").click()
    asked = {"query": "harbour and under 2 hours", "literal": True, "k": 24}
    assert listed(page) == ids(each_site.http.post("/search", json=asked))
    expect(page.locator(".understood")).to_have_count(0)
    page.get_by_role("button", name="Searching literally").click()
    button(page, "under 2 hours").click()
    expect(box(page)).to_have_value("harbour")

    assert search(page, "harbour under 20 minutes")
    expect(page.get_by_text('given up: "under 20 minutes"')).to_be_visible()


@pytest.mark.parametrize("locale", ["en-GB", "zh-CN"])
def test_every_example_finds_films(visit, site, locale):
    page = visit(site, locale=locale)
    examples = page.locator(".examples a")
    expect(examples.first).to_be_visible()
    queries = examples.all_inner_texts()
    assert queries
    assert all(ids(site.http.get("/search", params={"q": query})) for query in queries)
    examples.first.click()
    expect(box(page)).to_have_value(queries[0])


def test_the_box_grows_with_a_description(visit, site, screen):
    page = visit(site, **screen)
    one_line = box(page).bounding_box()["height"]
    description = "I saw it long ago: a sailor comes into a foggy harbour and meets a tiger. " * 12
    box(page).fill(description)
    assert listed(page)
    assert 4 * one_line < box(page).bounding_box()["height"] < screen["viewport"]["height"] / 3
    like = cards(page).first.locator(".like")
    like.click()  # it would miss if the box changed its height as the focus left
    expect(like).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(box(page)).to_have_value(description)


def test_each_way_of_finding_nothing_has_its_hint(visit, site):
    page = visit(site, "?q=qzxvqzxv")
    expect(page.locator(".nothing")).to_contain_text("Check the spelling")
    expect(page.locator(".nothing")).not_to_contain_text("filter")
    search(page, "zebra")
    page.get_by_label("Rating: minimum").fill("9.9")
    expect(page.locator(".nothing")).to_contain_text("within your filters")
    button(page, "Clear filters").click()
    expect(titles(page).first).to_contain_text("Zebra")


def test_posters_load_lazily_with_no_referrer_over_a_drawn_cover(visit, site):
    page, images = visit(site, "health", **PHONE), []

    def answer(route):
        images.append(route.request)
        route.fulfill(content_type="image/svg+xml", body="" if "missing" in route.request.url else IMAGE)

    page.route(re.compile("^https://"), answer)
    page.goto(f"{site.url}/?q=harbour&sort=year:asc&pages=3")
    expect(cards(page).first.locator("img")).to_have_js_property("naturalWidth", 2)
    expect(cards(page).nth(1).locator("img")).to_have_count(0)
    expect(cards(page).nth(1).locator(".poster")).to_have_attribute("data-title", "Silent Pilot")
    expect(cards(page).nth(2).locator("img")).to_have_js_property("naturalWidth", 2)
    asked = {request.url for request in images}
    assert {"https://image.tmdb.org/t/p/w342/one.jpg", f"{POSTERS}/3.jpg"} <= asked
    assert f"{POSTERS}/60.jpg" not in asked
    assert not any(request.headers.get("referer") for request in images)


def test_markup_stays_text_everywhere(visit, site):
    page = visit(site, "?q=gambit&user=<b>me</b>&<i>odd</i>=1")
    expect(page.get_by_text("<i>odd</i>")).to_be_visible()
    expect(titles(page).first).to_have_text(MARKUP)
    button(page, f"Like: {MARKUP}").click()
    tick(page, "<i>Noir</i>")
    button(settled(page), "Compare").click()
    page.locator("[data-mode=bm25] a").first.click()
    expect(page.locator(".story")).to_have_text("<script>window.ran=1</script>")
    assert page.locator("body :is(b, i, script, [onerror])").count() == 0
    assert page.evaluate("window.ran") is None


def test_chinese_is_searched_only_once_the_input_method_has_it(chromium_only, visit, site):
    page = settled(visit(site, locale="zh-CN"))
    input_method = page.context.new_cdp_session(page)
    for spelt in ("b", "ba'w", "ba'wang"):
        input_method.send("Input.imeSetComposition", {"text": spelt, "selectionStart": 1, "selectionEnd": 1})
        expect(box(page)).to_have_value(spelt)
        assert page.evaluate("location.search") == ""
    input_method.send("Input.insertText", {"text": "霸王别姬"})
    expect(page.locator("#results h2[lang=zh]").first).to_have_text("霸王别姬")
    expect(page).to_have_title("霸王别姬 · hybrid")


def test_an_android_keyboard_searches_before_the_word_is_committed(chromium_only, visit, site):
    page = settled(visit(site, user_agent="Mozilla/5.0 (Linux; Android 15)", **PHONE))
    composing = {"text": "zebra", "selectionStart": 5, "selectionEnd": 5}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    expect(titles(page).first).to_contain_text("Zebra")
