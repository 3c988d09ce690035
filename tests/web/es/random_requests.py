"""Seeded random requests over the synthetic catalogue's columns."""

from web.es.films import DIRECTORS, FILMS, GENRES, NOUNS, REGIONS, STUDIOS, WORDS

DATES = [
    "2022",
    "2022-06",
    "2021-03-01",
    "2022-10-01T18:00:00Z",
    "2022-01-15||+2M/M",
    1654041600000,
    "now-1d",
]
NUMBERS = {
    "year": range(1968, 2023),
    "vote_average": [each / 4 for each in range(8, 40)],
    "vote_count": range(0, 5000, 250),
    "screens": range(-6, 41),
    "box.gross": range(0, 50_000_000, 1_000_000),
}
KEYWORDS = {
    "genres.keyword": GENRES,
    "director.keyword": DIRECTORS,
    "title.keyword": [row["title"] for row in FILMS.values()],
    "studio": STUDIOS,
    "box.currency": ["EUR", "USD"],
}
VALUES = NUMBERS | KEYWORDS | {"restored": [True, False], "added": DATES[:5]}


def some(rng, **options):
    return {name: value for name, value in options.items() if rng.random() < 0.4}


def query(rng, depth=3):
    if depth and rng.random() < 0.6:
        parts = {
            occur: [query(rng, depth - 1) for _ in range(rng.randint(0, 4 if occur == "should" else 1))]
            for occur in rng.sample(["filter", "must_not", "should"], rng.randint(0, 3))
        }
        if rng.random() < 0.3:
            parts["must"] = _test(rng)
        if parts.get("should"):
            parts |= some(rng, minimum_should_match=rng.choice([0, 1, 2, "2", -1, "50%", "-25%", 5]))
        return {"bool": parts}
    return _test(rng) if rng.random() < 0.85 else {"bool": {rng.choice(["filter", "must_not"]): _match(rng)}}


def _test(rng):
    name = rng.choice(list(VALUES))
    ordered, values = rng.choice([*NUMBERS.items(), ("added", DATES), ("studio", STUDIOS)])
    offer = [
        {"term": {"offers.region": rng.choice(REGIONS)}},
        {"range": {"offers.price": {"lt": rng.randint(1, 6)}}},
    ]
    bounds = some(rng, **{rng.choice(sides): rng.choice(values) for sides in (["gt", "gte"], ["lt", "lte"])})
    return rng.choice(
        [
            {"term": {name: rng.choice(VALUES[name])}},
            {"term": {name: {"value": rng.choice(VALUES[name]), "boost": 2}}},
            {"terms": {name: rng.choices(VALUES[name], k=rng.randint(0, 4))}},
            *[{"range": {ordered: bounds}}] * 3,
            {"exists": {"field": rng.choice([*VALUES, "box", "overview"])}},
            {"ids": {"values": [*rng.sample(list(FILMS), 30), "unknown"]}},
            {
                "nested": {
                    "path": "offers",
                    "query": {"bool": {rng.choice(["must", "should", "must_not"]): offer}},
                }
            },
            {"match": {"year": rng.choice(NUMBERS["year"])}},
            {"match_all": {}},
        ]
    )


def _match(rng):
    words = " ".join(rng.sample(WORDS, 2))
    return rng.choice(
        [
            {"match": {"overview": words}},
            {"match": {"overview": {"query": words, "operator": "and"}}},
            {"match_phrase": {"overview": f"meets a {rng.choice(WORDS)}"}},
            {"match": {"title": rng.choice(NOUNS).lower()}},
            {"match": {"genres": " ".join(rng.sample(GENRES, 2))}},
            {"match": {"director": rng.choice(DIRECTORS).split()[1]}},
            {"match": {"studio": rng.choice(STUDIOS)}},
            {"multi_match": {"query": f"{rng.choice(NOUNS)} spy", "fields": ["title^2", "overview"]}},
        ]
    )


def sort(rng):
    """It ends with the title, since the two break ties differently."""
    names = rng.sample([name for name in VALUES if name != "title.keyword"], rng.randint(0, 2))
    orders = ["asc", "desc", {"order": "desc"}, {"order": "asc", "missing": "_last"}]
    return [{name: rng.choice(orders)} for name in [*names, "title.keyword"]]


def aggregations(rng, depth=1):
    return {f"a{number}": _aggregation(rng, depth) for number in range(rng.randint(1, 3))}


def _aggregation(rng, depth):
    name, values = rng.choice(list(NUMBERS.items()))
    keyword, words = rng.choice(list(KEYWORDS.items()))
    low, middle, high = sorted(rng.sample(values, 3))
    order = {rng.choice(["_count", "_key"]): rng.choice(["asc", "desc"])}
    counting = some(rng, size=rng.randint(1, 30), order=order, min_doc_count=rng.randint(1, 4))
    counting["shard_size"] = 1000  # or what Elasticsearch reports of the other values depends on it
    choices = [rng.sample(words, 2), "([a-zA-Z]+ )+?[mM][aA].*", "[A-C].*", ".*(er|a)", "Am?ber|Drama"]
    steps = {"interval": (values[1] - values[0]) * rng.choice([1, 2.5, 10])}
    steps |= some(rng, min_doc_count=rng.randint(0, 2), offset=0.5, extended_bounds={"min": low, "max": high})
    ranges = [{"from": middle}, {"to": low, "key": "low"}, {"from": low, "to": high}]
    held = some(rng, aggs=aggregations(rng, depth - 1)) if depth else {}
    return rng.choice(
        [
            {"terms": {"field": rng.choice(list(VALUES))} | counting},
            {"terms": {"field": keyword, rng.choice(["include", "exclude"]): rng.choice(choices)} | counting},
            {"histogram": {"field": name} | steps | some(rng, keyed=True)},
            {"range": {"field": name, "ranges": ranges} | some(rng, keyed=True)} | held,
            {rng.choice(["stats", "min", "max", "avg", "sum"]): {"field": name}},
            {rng.choice(["min", "max"]): {"field": "added"}, "meta": {"unit": "day"}},
            {"filter": query(rng, 1)} | held,
        ]
    )


def search(rng):
    sources = [
        False,
        ["title", "box.gross"],
        "vote_*",
        {"excludes": ["offers.price", "o*w"]},
        ["*.region", "box"],
    ]
    return {"query": query(rng), "sort": sort(rng), "aggs": aggregations(rng)} | some(
        rng,
        post_filter=query(rng, 1),
        size=rng.choice([0, 3, 200]),
        _source=rng.choice(sources),
        track_total_hits=rng.choice([True, False, 20]),
        **{"from": rng.randint(0, 12)},
    )
