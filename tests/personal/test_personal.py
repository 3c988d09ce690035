import pytest
from personal.clubs import FILMS, HIDDEN, PANNED, clubs, ids, ratings, write_films, write_ratings
from support.command import on

import hybrid

ALIEN, TOY_STORY = "21", "1"  # in the demo's sample


def rated_by(user):
    return {film for who, film, *_ in ratings() if who == user}


def place(response, movie_id):
    return ids(response).index(movie_id)


@pytest.mark.parametrize("query", ["", "drama"])
def test_a_fan_gets_the_favourite_hidden_from_them(index, query):
    found = index.search(query, user="owl0", unseen=True, k=4)
    assert ids(found)[0] == HIDDEN
    assert clubs(found) == {"owl"}
    assert clubs(index.search(query, user="lark0", unseen=True, k=4)) == {"lark"}


def test_a_film_that_like_minded_people_hated_sinks(index):
    found = index.search("", recent=["owl1", "owl2", "owl3"], unseen=True, k=50)
    liked = [place(found, f"owl{number}") for number in range(4, 23)]
    assert max(liked) < place(found, PANNED)


def test_unseen_leaves_out_what_was_rated_and_the_recent_films(index):
    found = index.search("", user="owl0", recent=["lark3", "lark24"], unseen=True, k=100)
    assert set(ids(found)) == set(FILMS) - rated_by("owl0") - {"lark3", "lark24"}
    assert found.total == len(found.hits)
    assert index.search("", user="owl0", k=100).total == len(FILMS)


@pytest.mark.parametrize("mode", ["fused", "bm25", "knn"])
def test_unseen_holds_in_every_mode(index, mode):
    found = index.search("drama", user="owl0", unseen=True, mode=mode, k=100)
    assert found.hits
    assert not set(ids(found)) & rated_by("owl0")


@pytest.mark.parametrize(
    "nobody", [{"user": "stranger"}, {"user": ""}, {"recent": ["no"], "skipped": ["no"]}]
)
@pytest.mark.parametrize("query", ["", "comedy", "garden"])
def test_someone_unknown_gets_the_anonymous_ranking(index, query, nobody):
    assert index.search(query, unseen=True, **nobody).hits == index.search(query).hits


def test_a_typed_title_leads_for_everyone(index):
    for movie_id in [PANNED, "lark5", "lark24"]:
        found = index.search(FILMS[movie_id]["title"], user="owl1", recent=["owl2"], skipped=[movie_id])
        assert ids(found)[0] == movie_id


def test_taste_does_not_outweigh_what_was_asked_for(index):
    assert clubs(index.search("sam morning", user="owl1", k=10)) == {"lark"}
    found = index.search("2000s comedy", user="owl1", k=4)
    assert all(hit.year >= 2000 and hit.genres == ["Comedy"] for hit in found.hits)


def test_recent_likes_steer_a_visitor_at_once(index):
    for club in ("owl", "lark"):
        assert clubs(index.search("drama", recent=[f"{club}4"], unseen=True, k=5)) == {club}


def test_recent_likes_move_a_known_user(index):
    def gap(**fields):
        hits = index.search("", user="owl0", k=100, **fields).hits
        scores = {hit.id: hit.score for hit in hits}
        return scores["lark0"] - scores[HIDDEN]

    assert gap() < gap(recent=["lark1"]) < gap(recent=["lark1", "lark2", "lark3", "lark4"])


@pytest.mark.parametrize("who", [{}, {"user": "owl0"}])
def test_a_skipped_film_sinks(index, who):
    first = ids(index.search("drama", **who))[0]
    assert first not in ids(index.search("drama", skipped=[first], **who))


def test_without_ratings_recent_and_skipped_act_through_the_text(unrated_index):
    def animated(**fields):
        hits = unrated_index.search("adventure", unseen=True, **fields).hits
        return sum("Animation" in hit.genres for hit in hits)

    assert animated(skipped=[TOY_STORY]) < animated() < animated(recent=[TOY_STORY])
    assert unrated_index.search("", recent=[ALIEN], unseen=True).hits[0].title == "Aliens"
    assert unrated_index.search("comedy", user="1").hits == unrated_index.search("comedy").hits
    assert unrated_index.users() == []


def test_the_taste_retriever_finds_films_that_popularity_would_not(sample_index):
    anonymous = ids(sample_index.search("", k=80))
    kung_fu_fan = ids(sample_index.search("", user="7", k=20))
    assert set(kung_fu_fan) - set(anonymous)


def test_pages_neither_repeat_nor_drop_a_film(sample_index):
    pages = [sample_index.search("", user="7", unseen=True, k=40, offset=at) for at in range(0, 320, 40)]
    found = [movie_id for page in pages for movie_id in ids(page)]
    assert len(set(found)) == len(found) == pages[0].total


def test_the_parts_add_up_and_name_a_liked_film(index):
    found = index.search("drama", user="owl0", recent=["owl24"], skipped=["lark2"], explain=True, k=30)
    for hit in found.hits:
        assert sum(part.value for part in hit.explanation) == pytest.approx(hit.score, abs=1e-3)
    liked = {f"liked by people who liked {FILMS[film]['title']}" for film in rated_by("owl0") - {PANNED}}
    assert liked & {part.name for part in found.hits[place(found, HIDDEN)].explanation}


def test_a_response_says_whether_the_user_is_known_and_no_real_one_is_listed(index):
    known = [index.search("", user=user).user_known for user in ("owl0", "stranger", None)]
    assert (known, index.users()) == ([True, False, None], [])


def test_the_longest_lists_are_taken(index):
    many = [f"owl{number % 30}" for number in range(1000)]
    assert clubs(index.search("", user="lark1", recent=many, skipped=many[:3], unseen=True)) == {"lark"}


@pytest.mark.parametrize(
    "rows",
    [
        [("ann", "owl1", 5, 1_600_000_000)],
        [(user, film, 1, time) for user, film, _, time in ratings()][:60],
        [(user, film) for user, film, *_ in ratings()][:60],
        [(f"user{number}", "owl1", 5, 1_600_000_000) for number in range(30)],
        [("ann", film, 5, 1_600_000_000) for film in FILMS],
    ],
    ids=["one rating", "only dislikes", "no stars or times", "one film", "one user"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_odd_ratings_still_give_finite_scores(run_hybrid, tmp_path, index_name, rows):
    files = write_films(tmp_path / "films.csv"), "--ratings", write_ratings(tmp_path / "ratings.csv", rows)
    built = run_hybrid("index", *files, *on(index_name, None))
    assert built.code == 0, built.stderr
    index = hybrid.open(index_name)
    for found in (index.search("drama", user=rows[0][0], recent=["owl1"]), index.similar("owl1")):
        assert len(found.hits) == 10
        assert all(abs(hit.score) < 100 for hit in found.hits)
