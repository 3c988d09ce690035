"""Collects the catalogue's spellings."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hybrid.analysis.genres import genre_key
from hybrid.analysis.lexicon import Lexicon
from hybrid.analysis.normalize import elided, has_han, runs
from hybrid.analysis.speller import Speller
from hybrid.analysis.titles import spellings
from hybrid.analysis.wordlists import STOP
from hybrid.schema.arrays import Blobs, Floats, Lookup
from hybrid.schema.movie import Movie

_LONGEST_TITLE = 200
_MOST_GENRES = 500  # spellings
_LIKELY = 2  # a word is worth correcting to from this weight: one title, name or tag, or two plots


def learn_speller(movies: Sequence[Movie], priors: Floats) -> Speller:
    counts: Counter[str] = Counter()
    title_words: Counter[str] = Counter()
    title_pairs: Counter[tuple[str, str]] = Counter()
    titles: dict[str, tuple[float, str]] = {}
    for movie, prior in zip(movies, priors.tolist(), strict=True):
        names = set(runs(" ".join([*movie.people, *movie.characters, *movie.genres, *movie.tags])))
        counts.update([*names, *names, *{*runs(movie.plot), *elided(movie.plot)}])
        for title in movie.title, *movie.aliases:
            words = runs(title)
            title_words.update(words + elided(title))
            title_pairs.update(pairwise(words))
            for spelling in spellings(title):  # films come best known first, so the first one stays
                titles.setdefault(spelling[:_LONGEST_TITLE], (prior, title[:_LONGEST_TITLE]))

    for word, count in title_words.items():
        counts[word] += 5 * count
    latin = {word: counts[word] for word in sorted(counts) if not has_han(word)}
    cuts = dict.fromkeys(latin, 0) | {word: -1 for word in title_words if word in latin and len(word) > 4}
    for (first, second), count in title_pairs.items():
        joined = first + second
        if has_han(joined):
            continue
        is_word = counts[joined] > 5 * count or (joined in counts and (first in STOP or second in STOP))
        if not is_word and count > title_words[joined]:
            cuts[joined] = len(first)
        elif title_words[joined] <= 2 * count:  # titles write it both ways, so leave it as typed
            cuts[joined] = 0
    return Speller(
        Lookup.of(cuts),
        np.array(list(cuts.values()), np.int32),
        Lexicon.of({word: count for word, count in latin.items() if count >= _LIKELY and word.isalpha()}),
        Lexicon.of({spelling: prior for spelling, (prior, _) in titles.items()}),
        Blobs.of([titles[spelling][1].encode() for spelling in sorted(titles)]),
    )


def genre_spellings(movies: Sequence[Movie]) -> dict[str, str]:
    counts = Counter(genre for movie in movies for genre in movie.genres)
    return {genre_key(genre): genre for genre, _ in reversed(counts.most_common(_MOST_GENRES))}
