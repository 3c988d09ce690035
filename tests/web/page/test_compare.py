import re

from playwright.sync_api import expect
from web.page.browsing import listed
from web.serving import ids

from hybrid.ranking.feature_table import FEATURES


def test_each_mode_has_the_whole_page_of_results_in_plain_chinese(visit, each_site):
    page = visit(each_site, "?q=harbour&user=u1&view=compare", locale="zh-CN")
    expect(page.locator(".stage h2")).to_have_text(["只看字面", "只看含义", "字面加含义", "最终排序"])
    for mode in ("bm25", "knn", "fused", "ranked"):
        answer = each_site.http.get(f"/search?q=harbour&user=u1&k=24&explain=true&mode={mode}")
        assert listed(page, f"[data-mode={mode}] li") == ids(answer)
        sizes = [
            abs(part["value"])
            for hit in answer.json()["hits"]
            for part in sorted(hit["explanation"], key=lambda part: -part["value"])
        ]
        fills = page.locator(f"[data-mode={mode}] .fill")
        widths = fills.evaluate_all("fills => fills.map(fill => fill.getBoundingClientRect().width)")
        scale = max(widths, default=0) / max(sizes, default=1)
        assert all(abs(width - scale * size) <= 1 for width, size in zip(widths, sizes, strict=True))
    assert len(ids(answer)) == 24

    labels = page.locator(".stage header, .stage .label").all_text_contents()
    assert not re.search("[A-Za-z]|其他因素", re.sub("《.*?》", "", " ".join(labels)))
    translate = "names => import('./static/words/reasons.js').then(words => names.map(words.reasonName))"
    assert "其他因素" not in page.evaluate(translate, [feature.part for feature in FEATURES])
