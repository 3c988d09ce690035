"""The API key, the admin key, and other sites' pages."""

from playwright.sync_api import expect
from web.page.browsing import box, button, cards, enter_key, listed, titles
from web.serving import ADMIN_KEY, KEY, bearer, ids, token


def test_the_key_prompt_can_be_dismissed_and_called_back(visit, locked_site):
    page = visit(locked_site, "?q=zebra")
    prompt = page.get_by_role("dialog")
    expect(prompt).to_be_visible()
    page.keyboard.press("Escape")
    box(page).fill("zebra crossing")
    expect(prompt).to_have_count(0)
    button(page, "Enter the key").click()
    button(prompt, "Cancel").click()
    button(page, "Enter the key").click()

    enter_key(page, "wrong")
    expect(prompt.get_by_text("That key was not accepted.")).to_be_visible()
    enter_key(page, KEY)
    expect(titles(page).first).to_contain_text("Zebra")
    page.reload()
    expect(titles(page).first).to_contain_text("Zebra")
    expect(page.locator(".pin")).to_have_count(0)

    button(page, "Forget the key").click()
    expect(prompt).to_be_visible()
    expect(cards(page)).to_have_count(0)
    enter_key(page, token(filter="year < 1963"))
    expect(prompt).to_have_count(0)
    box(page).fill("harbour")
    assert set(listed(page)) == {"1", "2"}


def test_the_admin_sees_insights_and_pins_and_hides_films(visit, each_site):
    http, admin = each_site.http, bearer(ADMIN_KEY)
    campaign = {"query": "zebra", "pin": ["e"], "until": "2999-01-01"}
    http.put("/rules", json=[campaign], headers=admin).raise_for_status()
    http.post("/events", json={"query": "dancer", "shown": ["8"], "clicked": []}).raise_for_status()
    page = visit(each_site)
    button(page, "Admin").click()
    enter_key(page, ADMIN_KEY)
    button(page, "Insights").click()
    page.get_by_role("region", name="Never clicked").get_by_role("link", name="dancer").click()

    before = listed(page)
    names = titles(page).all_inner_texts()
    button(page, f"Pin: {names[3]}").click()
    expect(titles(page).first).to_have_text(names[3])
    expect(button(page, f"Pin: {names[3]}")).to_have_attribute("aria-pressed", "true")
    button(page, f"Hide: {names[0]}").click()
    expect(button(page, names[0])).to_be_visible()
    expect(titles(page).nth(1)).to_have_text(names[1])
    rule = {"query": "dancer", "pin": [before[3]], "hide": [before[0]]}
    assert http.get("/rules", headers=admin).json() == [campaign, rule]
    assert listed(page) == ids(http.get("/search?q=Dancer&k=24"))

    button(page, names[0]).click()
    button(page, f"Pin: {names[3]}").click()
    expect(titles(page)).to_have_text(names)
    assert http.get("/rules", headers=admin).json() == [campaign]


def test_another_sites_page_can_neither_read_nor_post(visit, site, locked_site):
    page = visit(locked_site, "health")  # another origin, and a page with no policy of its own
    outcome = page.evaluate(
        """async url => {
            const body = JSON.stringify({query: "forged", shown: ["1"], clicked: ["1"]});
            await fetch(`${url}/events`, {method: "POST", mode: "no-cors", body}).catch(() => {});
            return fetch(`${url}/search?q=harbour`).then(() => "read", () => "blocked");
        }""",
        site.url,
    )
    assert outcome == "blocked"
    assert 'route="/events",status="403"' in site.http.get("/metrics").text
    assert "forged" not in site.log.read_text()
