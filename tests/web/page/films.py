"""A synthetic catalogue with every kind of column, and more harbours than two pages hold."""

from itertools import product

from web.serving import MARKUP, ODD_ID

POSTERS = "https://posters.test"
ADDRESSES = {1: "/one.jpg", 2: f"{POSTERS}/missing.jpg", 3: f"{POSTERS}/3.jpg", 60: f"{POSTERS}/60.jpg"}
ADJECTIVES = ["Silent", "Golden", "Broken", "Hidden", "Lonely", "Frozen"]
NOUNS = ["Thief", "Pilot", "Widow", "Captain", "Ghost", "Queen", "Doctor", "Dancer", "Tiger", "Orphan"]
STUDIOS = ["Northlight", 'Say "When" \\ Sons', "and"]

HARBOURS = [
    {
        "id": str(number),
        "title": f"{adjective} {noun}",
        "year": 1960 + number,
        "genres": [["Comedy"], ["Drama"], ["Horror"]][number % 3],
        "plot": f"A sailor meets the {noun.lower()} in a foggy harbour.",
        "directors": ["Ada Quill" if number < 4 else "Bo Marsh"],
        "rating": {1: 8.36, 2: 8.34, 3: 8.44, 4: 8.46}.get(number, 5 + number % 3),
        "votes": 100 * number,
        "runtime": 80 + number,
        "country": "France" if number % 4 == 0 else "Japan",
        "studio name": STUDIOS[number % 5 % 3],
        "price": number / 2,
        "subtitled": number % 2 == 0,
        "added": f"2020-{1 + number % 12:02}-15",
        "tagline": f"Voyage number {number}",
        "poster": ADDRESSES.get(number),
    }
    for number, (adjective, noun) in enumerate(product(ADJECTIVES, NOUNS), start=1)
]
FILMS = [
    *HARBOURS,
    {"id": "m", "title": MARKUP, "plot": "<script>window.ran=1</script>", "genres": ["<i>Noir</i>"]},
    {"id": "e", "title": "🎬𠮷 Zebra Crossing", "genres": ["Comedy"], "year": 2011},
    {"id": ODD_ID, "title": "Slash and Burn", "genres": ["Drama"], "year": 1984},
    {"id": "z", "title": "霸王别姬", "genres": ["Drama"], "year": 1993, "plot": "两位京剧演员的悲欢。"},
]
RATINGS = [
    {"user": f"u{user}", "film": str(film), "stars": 5}
    for user in range(30)
    for film in range(5 + user % 2, 61, 2)
    if (user + film) % 5
]
