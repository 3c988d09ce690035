"""The search page and the API's reference, in a real Chromium."""

import re

from playwright.sync_api import expect
from web.serving import KEY, MARKUP, eventually, ids

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def titles(page):
    return page.locator("#results .title")


def listed(page, within="#results"):
    return page.locator(f"{within} li").evaluate_all("items => items.map(item => item.dataset.id)")


def expect_ranking(page, server, **request):
    expected = ids(server.http.post("/search", json={"k": 12, **request}))
    eventually(lambda: listed(page) == expected, 20)
    return expected


def searches_of(page):
    """A list that grows by each query that the page sends."""
    queries = []
    page.on(
        "request", lambda sent: sent.url.endswith("/search") and queries.append(sent.post_data_json["query"])
    )
    return queries


def test_results_follow_typing_and_all_comes_from_this_server(visit, server):
    page = visit(server.url)
    page.get_by_role("searchbox").press_sequentially("harbour tiger")
    expect(titles(page).first).to_have_text("Harbour Tiger")
    expect(page.locator(".card").first.locator(".plot mark")).to_have_text("tiger")
    page.get_by_role("searchbox").fill("qzxvqzxv")
    expect(page.get_by_text("No film matches")).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert all(url.startswith(server.url) for url in loaded)


def test_titles_are_suggested_when_nothing_matches(visit, server):
    page = visit(f"{server.url}/?q=ze&genre=Crime")
    expect(page.locator("#suggestions")).to_have_text("🎬𠮷 Zebra Crossing")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(titles(page).first).to_contain_text("Zebra")


def test_highlights_count_code_points(visit, server):
    page = visit(f"{server.url}/?q=zebra")
    expect(titles(page).first).to_have_text("🎬𠮷 Zebra Crossing")
    expect(titles(page).first.locator("mark")).to_have_text("Zebra")


def test_a_correction_is_shown(visit, server):
    expect(visit(f"{server.url}/?q=captian").get_by_role("status")).to_contain_text("results for captain")


def test_markup_stays_text_everywhere(visit, server):
    page = visit(f"{server.url}/?q=gambit")
    expect(titles(page).first).to_have_text(MARKUP)
    page.get_by_role("button", name=f"Like: {MARKUP}").click()
    expect(page.locator(".chip")).to_have_text(MARKUP)
    page.get_by_role("button", name="Compare").click()
    page.locator("[data-mode=bm25] .title").first.click()
    expect(page.locator("#film-title")).to_have_text(MARKUP)
    expect(page.locator(".story")).to_have_text("<script>window.ran=1</script>")
    assert page.locator("body :is(b, i, script, [onerror])").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_late_answer_is_never_shown(visit, server):
    page, held = visit(server.url), []
    page.route(
        "**/search",
        lambda route: held.append(route) if "zebra" in route.request.post_data else route.continue_(),
    )
    page.get_by_role("searchbox").fill("zebra")
    eventually(lambda: page.title() and held)
    page.get_by_role("searchbox").fill("slash")
    expect(titles(page).first).to_have_text("Slash and Burn")
    held[0].fulfill(json=server.http.get("/search?q=zebra").json())
    page.evaluate("fetch('health').then(answer => answer.json())")  # a later round trip than the held one
    assert titles(page).first.text_content() == "Slash and Burn"


def test_facets_sorting_paging_and_the_way_back(visit, server):
    page = visit(f"{server.url}/?q=harbour")
    expect(titles(page)).to_have_count(12)
    page.get_by_role("button", name="Show more").click()
    expect_ranking(page, server, query="harbour", k=24)
    page.get_by_role("button", name="Crime 7").click()
    page.get_by_role("button", name="1980s 2").click()
    page.get_by_label("Sort by").select_option("year")
    expect(titles(page)).to_have_text(["Harbour Ghost", "Harbour Widow"])
    page.reload()
    expect(titles(page)).to_have_text(["Harbour Ghost", "Harbour Widow"])
    page.get_by_role("button", name="Remove: 1980s").click()
    expect(titles(page)).to_have_count(7)
    page.go_back()
    expect(titles(page)).to_have_count(2)


def test_a_user_a_like_and_a_skip_each_rerank_at_once(visit, server):
    page = visit(f"{server.url}/?q=harbour")
    rankings = [expect_ranking(page, server, query="harbour")]
    user = page.locator("#users option").first.get_attribute("value")
    page.get_by_label("Viewing as").fill(user)
    rankings.append(expect_ranking(page, server, query="harbour", user=user))
    page.get_by_label("Viewing as").fill("")
    liked = expect_ranking(page, server, query="harbour")[5]
    page.locator(f"[data-id='{liked}'] .like").click()
    rankings.append(expect_ranking(page, server, query="harbour", recent=[liked]))
    skipped = next(movie_id for movie_id in rankings[-1] if movie_id != liked)
    page.locator(f"[data-id='{skipped}'] .skip").click()
    rankings.append(expect_ranking(page, server, query="harbour", recent=[liked], skipped=[skipped]))
    assert len(set(map(tuple, rankings))) == 4


def test_a_film_leads_to_similar_films_its_people_and_its_columns(visit, server):
    page = visit(f"{server.url}/?q=harbour+lights")
    page.get_by_role("button", name="Similar: Harbour Lights").click()
    similar = ids(server.http.get("/movies/1/similar?k=12"))
    expect(page.locator(".shelf li")).to_have_count(len(similar))
    assert listed(page, ".shelf") == similar != []
    page.get_by_role("button", name="Ada Quill").click()
    expect_ranking(page, server, query="", person="Ada Quill")
    titles(page).first.click()
    page.get_by_role("button", name="Japan").click()
    expect_ranking(page, server, query="", where={"country": "Japan"})


def test_the_comparison_draws_each_stage_and_each_part(visit, server):
    page = visit(f"{server.url}/?q=harbour+ghost&view=compare")
    expect(page.locator(".stage h2")).to_have_text(["BM25", "kNN", "Fused", "Ranked"])
    for mode in ("bm25", "knn", "fused", "ranked"):
        answer = server.http.get(f"/search?q=harbour+ghost&k=8&explain=true&mode={mode}")
        assert listed(page, f"[data-mode={mode}]") == ids(answer)
        explanations = [hit["explanation"] for hit in answer.json()["hits"]]
        parts = [part for parts in explanations for part in sorted(parts, key=lambda part: -part["value"])]
        expect(page.locator(f"[data-mode={mode}] dt")).to_have_text([part["name"] for part in parts])
        bars = page.locator(f"[data-mode={mode}] .fill")
        widths = bars.evaluate_all("bars => bars.map(bar => bar.getBoundingClientRect().width)")
        scale = max(widths) / max(abs(part["value"]) for part in parts)
        assert all(
            abs(width - scale * abs(part["value"])) <= 1 for width, part in zip(widths, parts, strict=True)
        )


def test_the_keyboard_is_enough(visit, server):
    page = visit(server.url)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("harbour")
    second = expect_ranking(page, server, query="harbour")[1]
    card = page.locator(f".card[data-id='{second}']")
    for key in ("ArrowDown", "ArrowDown", "l"):
        page.keyboard.press(key)
    expect(card.locator(".like")).to_have_attribute("aria-pressed", "true")
    expect(card.locator(".title")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(card.locator(".title")).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_chinese_is_searched_only_once_the_input_method_has_it(visit, server):
    page = visit(server.url, locale="zh-CN")
    expect(page.get_by_role("status")).to_contain_text("24 部电影")
    queries, input_method = searches_of(page), page.context.new_cdp_session(page)
    for spelt in ("b", "ba'w", "ba'wang"):
        input_method.send("Input.imeSetComposition", {"text": spelt, "selectionStart": 1, "selectionEnd": 1})
    input_method.send("Input.insertText", {"text": "霸王别姬"})
    expect(page.locator("#results h2[lang=zh]").first).to_have_text("霸王别姬")
    expect(page).to_have_title("霸王别姬 · hybrid")
    eventually(lambda: page.title() and queries)
    assert queries == ["霸王别姬"]
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("button", name="Compare")).to_be_visible()


def test_an_android_keyboard_searches_before_the_word_is_committed(visit, server):
    page = visit(server.url, user_agent="Mozilla/5.0 (Linux; Android 15)", **PHONE)
    expect(titles(page).first).to_be_visible()
    composing = {"text": "zebra", "selectionStart": 5, "selectionEnd": 5}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composing)
    expect(titles(page).first).to_contain_text("Zebra")


def test_it_fits_a_phone(visit, server):
    page = visit(server.url, **PHONE)
    for step, shows in [
        ("Filters", ".facet"),
        ("Compare", ".stage"),
        ("Results", ".card"),
        ("Similar:", ".shelf"),
    ]:
        page.get_by_role("button", name=step).first.tap()
        expect(page.locator(shows).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_was_shown_and_clicked_is_logged(visit, server):
    page = visit(f"{server.url}/?q=foggy+port&user=u3")
    shown = expect_ranking(page, server, query="foggy port", user="u3")

    def logged():
        return [event for event in server.events() if event["query"] == "foggy port"]

    (seen,) = eventually(logged)
    titles(page).nth(2).click()
    (click,) = eventually(lambda: logged()[1:])
    assert (seen["shown"], seen["clicked"], seen["user"]) == (shown, [], "u3")
    assert click == seen | {"clicked": [shown[2]], "time": click["time"]}


def test_a_failure_is_shown_and_the_page_recovers(visit, server):
    page = visit(server.url)
    page.route("**/search", lambda route: route.abort())
    page.get_by_role("searchbox").fill("zebra")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator("#results")).to_be_hidden()
    page.unroute("**/search")
    expect(titles(page).first).to_be_visible()


def test_the_page_asks_for_the_key(visit, locked_server):
    page = visit(f"{locked_server.url}/?q=zebra")
    field = page.locator("input[type=password]")
    field.fill("wrong")
    field.press("Enter")
    expect(page.get_by_text("That key was not accepted.")).to_be_visible()
    field.fill(KEY)
    field.press("Enter")
    expect(titles(page).first).to_contain_text("Zebra")
    page.reload()
    expect(titles(page).first).to_contain_text("Zebra")


def test_another_sites_page_can_neither_read_nor_post(visit, server, locked_server):
    page = visit(f"{locked_server.url}/health")  # another origin, and a page with no policy of its own
    outcome = page.evaluate(
        """async url => {
            const body = JSON.stringify({query: "forged", shown: ["1"], clicked: ["1"]});
            await fetch(`${url}/events`, {method: "POST", mode: "no-cors", body}).catch(() => {});
            return fetch(`${url}/search?q=harbour`).then(() => "read", () => "blocked");
        }""",
        server.url,
    )
    assert outcome == "blocked"
    assert 'route="/events",status="403"' in server.http.get("/metrics").text
    assert "forged" not in server.log.read_text()


def test_the_reference_lists_every_operation_and_can_try_each(visit, server):
    page = visit(f"{server.url}/docs")
    for path, operations in server.http.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            section = page.locator(f"#{operation['operationId']}")
            expect(section.get_by_role("heading")).to_have_text(f"{method.upper()} {path}")
            section.get_by_role("button", name="Send").click()
            expect(section.locator("pre")).to_have_text(re.compile("^20[04] "))
