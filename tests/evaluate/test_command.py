"""`hybrid eval`, on both stores."""

from html.parser import HTMLParser
from statistics import fmean
from urllib.parse import unquote

import pytest
import pytrec_eval
from support.command import on

import hybrid
from hybrid import sample
from hybrid.errors import StoreError
from hybrid.evaluate.evaluation import evaluate_index
from hybrid.evaluate.metrics import ndcg
from hybrid.evaluate.snapshot import Snapshot
from hybrid.query.planning.planner import TOPIC

MODES = ["rank-bm25", "bm25", "knn", "fused", "ranked"]
KINDS = ["word-sum", "doc2vec", "fused-vectors", "tuned", "tuned-and-fused", "as-indexed"]
NEW = [
    ("last robbery", "the heist", 2),
    ("last robbery", "film 1", 1),
    ("功夫", "功 夫", 1),
    ("xqzjw", "film 2", 1),
]


@pytest.fixture
def evaluate(lottery, run_hybrid):
    return lambda judgments, *options: run_hybrid(
        "eval", "--judgments", judgments, *options, *lottery.options
    )


def systems(report):
    return {system["name"]: system for system in report["judgments"]["systems"]}


def test_queries_that_were_trained_on_are_counted_and_left_out(lottery, evaluate, judgments_file):
    known = [(query.upper(), film, 1) for query, film in list(lottery.wanted.items())[:5]]
    given = judgments_file(*NEW, *known)

    report = evaluate(given, "--json").json()["judgments"]

    assert report["queries"] == {
        "given": 8,
        "without_relevant": 0,
        "overlapping": 5,
        "scored": 3,
        "retrained_on": None,
    }
    assert set(report["per_query"]) == {"last robbery", "功夫", "xqzjw"}
    assert "trained on: 5 of 8, left out" in evaluate(given).stdout


def test_the_file_that_was_indexed_is_held_out_and_not_remembered(lottery, evaluate, es):
    index = hybrid.open(lottery.name, es)
    generation = index.store.live(fresh=True).name

    report = evaluate(lottery.judgments, "--json").json()

    counts, held_out = report["judgments"]["queries"], report["judgments"]["per_query"]
    assert (counts["overlapping"], counts["scored"], counts["retrained_on"]) == (160, 40, 120)
    assert "Held out 40" in " ".join(report["judgments"]["notes"])
    remembered = fmean(
        ndcg([hit.id for hit in index.search(query).hits], {lottery.wanted[query]: 1}) for query in held_out
    )
    assert systems(report)["ranked"]["ndcg"] < 0.5 < remembered
    assert index.store.live(fresh=True).name == generation


def test_an_unanswered_query_counts_as_zero(evaluate, judgments_file):
    given = judgments_file(("功夫", "功 夫", 1), ("xqzjw", "film 2", 1), ("xqzjw " * 200, "film 2", 1))

    report = evaluate(given, "--json").json()

    for name in ("rank-bm25", "bm25", "fused", "ranked"):
        system = systems(report)[name]
        assert [system["ndcg"], system["mrr"], system["recall"]] == pytest.approx([1 / 3] * 3)
        assert (system["unanswered"], system["mean_position"]) == (2, pytest.approx((1 + 101 + 101) / 3))
    assert report["judgments"]["legs"]["neither"] == 2
    assert [miss["found"] for miss in report["judgments"]["worst"]] == [[], []]


def test_the_trec_files_give_the_figures_of_the_report(lottery, evaluate, judgments_file, tmp_path, es):
    pairs = [(f"{word} film", film, 1) for word, film in list(lottery.wanted.items())[:20]]
    folder = tmp_path / "new" / "runs"

    report = evaluate(judgments_file(*NEW, *pairs), "--trec", folder, "--json").json()

    def read(name, parse):
        return parse((folder / name).read_text("utf-8").splitlines())

    qrels = read("judgments.qrels", pytrec_eval.parse_qrel)
    assert set(map(unquote, qrels)) == set(report["judgments"]["per_query"])
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10", "recip_rank"})
    assert list(systems(report)) == MODES
    for name, system in systems(report).items():
        theirs = evaluator.evaluate(read(f"{name}.run", pytrec_eval.parse_run)).values()
        assert system["ndcg"] == pytest.approx(sum(one["ndcg_cut_10"] for one in theirs) / len(qrels))
        assert system["mrr"] == pytest.approx(sum(one["recip_rank"] for one in theirs) / len(qrels))
    query = pairs[0][0]
    listed = read("ranked.run", pytrec_eval.parse_run)[query.replace(" ", "%20")]
    assert [*map(unquote, listed)][:10] == [
        hit.id for hit in hybrid.open(lottery.name, es).search(query).hits
    ]


def test_the_legs_counts_are_those_of_their_own_results(lottery, evaluate, judgments_file, es):
    index, films = hybrid.open(lottery.name, es), [f"film {number}" for number in range(200)]
    query = " ".join(list(lottery.wanted)[:3])
    bm25, knn = (
        {hit.id for hit in index.search(query, mode=mode, k=k).hits}
        for mode, k in (("bm25", TOPIC.text), ("knn", TOPIC.vector))
    )
    explained = index.search(query, k=200, explain=True).hits
    ranked = {hit.id for hit in explained if hit.explanation[0].name != "recall order"}

    report = evaluate(judgments_file(*((query, film, 1) for film in films)), "--json").json()

    bm25, knn = bm25 & set(films), knn & set(films)
    legs = report["judgments"]["legs"]
    assert (legs["only_bm25"], legs["only_knn"], legs["both"]) == (
        len(bm25 - knn),
        len(knn - bm25),
        len(bm25 & knn),
    )
    assert systems(report)["fused"]["recall"] == len(bm25 | knn) / len(films)
    assert systems(report)["ranked"]["recall"] == len(ranked & set(films)) / len(films)


def test_each_kind_of_vectors_orders_the_judged_films(lottery, evaluate, judgments_file, tmp_path):
    rows = [(f"{word} please", film, 1) for word, film in list(lottery.wanted.items())[:30]]
    rows += [(query, film, 0) for query, _, _ in rows for film in ("the heist", "功 夫", "markup")]

    found = systems(evaluate(judgments_file(*rows), "--vectors", "--trec", tmp_path, "--json").json())

    assert list(found) == MODES + KINDS
    for kind in KINDS:
        assert found[kind]["ndcg"] > 0.8  # at random it would be 0.64
        assert len((tmp_path / f"{kind}.run").read_text("utf-8").splitlines()) == len(rows)
    for kind in KINDS[1:]:
        assert found[kind]["lift"]["difference"] == pytest.approx(
            found[kind]["ndcg"] - found["word-sum"]["ndcg"]
        )


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text.append(data)


def test_the_html_report_stands_alone_and_users_text_stays_text(evaluate, judgments_file, tmp_path):
    query = '"><img src=x onerror=alert(2)>'

    done = evaluate(
        judgments_file(*NEW, (query, "markup", 1), (query, "film 7", 3)), "--html", tmp_path / "r.html"
    )

    page = Page((tmp_path / "r.html").read_text("utf-8"))
    assert page.tags.count("svg") == 4
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert query in page.text
    assert any("<script>alert(1)</script>" in text for text in page.text)
    assert "\x1b" not in done.stdout
    row = next(line.split() for line in done.stdout.splitlines() if line.startswith("ranked"))
    assert set(row[:4]) <= set(page.text)


def test_one_query_is_enough_for_every_output(evaluate, judgments_file, tmp_path):
    done = evaluate(judgments_file(("xqzjw", "film 2", 1)), "--html", tmp_path / "r.html", "--trec", tmp_path)
    assert done.code == 0, done.stderr
    assert "(nothing)" in done.stdout
    assert (tmp_path / "ranked.run").read_text() == ""


def test_live_updates_are_scored_too(run_hybrid, judgments_file, tmp_path, index_name, es):
    films, added = tmp_path / "films.csv", tmp_path / "added.csv"
    films.write_text("id,title\n1,Heat\n2,Alien\n3,Up\n4,Jaws\n")
    added.write_text("id,title\n5,Zyzzyva\n")
    for command in (["index", films], ["upsert", added], ["delete", "1"]):
        assert run_hybrid(*command, *on(index_name, es)).code == 0
    given = judgments_file(("zyzzyva", "5", 1), ("heat", "1", 1))

    done = run_hybrid("eval", "--judgments", given, "--vectors", "--json", *on(index_name, es))

    scores = done.json()["judgments"]["per_query"]
    assert list(scores) == ["zyzzyva"]
    assert scores["zyzzyva"]["rank-bm25"] == scores["zyzzyva"]["ranked"] == 1
    assert "Warning" in done.stderr


def test_an_index_that_is_replaced_in_mid_run_gets_a_sentence(
    run_hybrid, judgments_file, tmp_path, index_name
):
    films = tmp_path / "films.csv"
    films.write_text("id,title\n1,Heat\n2,Alien\n")

    def build():
        assert run_hybrid("index", films, "--index", index_name).code == 0

    def rebuild_twice(step):
        if step == "Running the baseline":
            build()
            build()

    build()
    options = {"ratings": None, "fields": {}, "limit": None, "vectors": False, "worst": 0, "seed": 0}
    given = judgments_file(("heat", "1", 1))
    with pytest.raises(StoreError, match="run this again"):
        evaluate_index(
            hybrid.open(index_name), index_name, judgments=given, progress=rebuild_twice, **options
        )


def test_columns_can_be_named(evaluate, tmp_path):
    given = tmp_path / "given.csv"
    given.write_text("typed,id,grade\nheat,the heist,1\n")
    assert "--field judgments.query" in evaluate(given).stderr
    assert (
        evaluate(given, "--field", "judgments.query=typed", "--json").json()["judgments"]["queries"]["scored"]
        == 1
    )


def test_an_input_is_never_overwritten(evaluate, judgments_file):
    given = judgments_file(*NEW)
    before = given.read_bytes()
    done = evaluate(given, "--html", given)
    assert (done.code, given.read_bytes()) == (2, before)


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [
        ([], 2, "Give --judgments"),
        (["--ratings", sample.RATINGS, "--vectors"], 2, "give --judgments"),
        (["--judgments", sample.JUDGMENTS, "--index", "never-built"], 1, "hybrid index"),
    ],
)
def test_a_wrong_call_gets_one_sentence(run_hybrid, options, code, advice):
    done = run_hybrid("eval", *options)
    assert (done.code, done.stdout) == (code, "")
    assert advice in done.stderr.splitlines()[-1]


def test_ratings_are_scored_in_every_output(run_hybrid, sample_name, es, tmp_path):
    done = run_hybrid(
        "eval", "--ratings", sample.RATINGS, "--html", tmp_path / "r.html", *on(sample_name, es)
    )

    assert done.code == 0, done.stderr
    rows = [line.rsplit(maxsplit=2) for line in done.stdout.splitlines()]
    users = {row[0]: row[1] for row in rows if row and row[0] in ("popularity", "BPR alone", "full ranker")}
    assert float(users["full ranker"]) > float(users["popularity"])
    assert "without random walks" in done.stdout
    page = Page((tmp_path / "r.html").read_text("utf-8"))
    assert page.tags.count("svg") == 4
    assert users["BPR alone"] in page.text


def test_films_lose_what_later_ratings_and_tags_gave_them(run_hybrid, tmp_path, index_name):
    (tmp_path / "movies.csv").write_text("movieId,title,genres\n1,Heat (1995),Crime\n2,Up (2009),Comedy\n")
    (tmp_path / "ratings.csv").write_text("userId,movieId,rating,timestamp\n1,1,5,1000000000\n")
    (tmp_path / "tags.csv").write_text("userId,movieId,tag,timestamp\n1,1,heist,1000000000\n")
    assert run_hybrid("index", tmp_path, "--index", index_name).code == 0

    snapshot = Snapshot.of(hybrid.open(index_name))

    stored, stripped = snapshot.movies[0], snapshot.with_ratings(None).movies[0]
    assert (stored.votes, stored.rating, stored.tags) == (1, 5, ("heist",))
    assert (stripped.title, stripped.votes, stripped.rating, stripped.tags) == ("Heat", None, None, ())
