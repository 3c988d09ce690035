"""Which title do these words begin, or misspell?"""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from hybrid.analysis.lexicon import prefix_distance
from hybrid.analysis.normalize import runs
from hybrid.analysis.scripts import keystrokes
from hybrid.analysis.speller import Speller
from hybrid.analysis.titles import without_article

_COMPARED = 8  # of the titles that begin alike
# On the scale of the priors: how much less known a film may be, and still be the one meant.
_FIRST_OF_SERIES, _FINISHED, _SECOND_SLIP = 0.15, 0.12, 0.3
_FEWEST_LETTERS = 7  # with spaces: from here a slip in an unfinished title can be told from nonsense
_KNOWN = 0.5  # the prior that a film needs to be guessed from one word with a slip in it


def title_words(speller: Speller, position: int, typed: Sequence[str]) -> Sequence[str]:
    """As the catalogue writes them, with the article only if one was typed."""
    words = runs(speller.written[position].decode())
    return (
        words
        if speller.titles[position] == "".join(words) or typed[0] == words[0]
        else without_article(words)
    )


def begun_title(speller: Speller, words: Sequence[str], *, word_for_word: bool) -> int | None:
    """The best-known title that starts so. One more letter of it never gives another, so it keeps leading."""
    titles, typed = speller.titles, " ".join(words)
    found = titles.complete(keystrokes("".join(words)), _COMPARED)
    if word_for_word and typed.isascii():
        aligned = [at for at in found if " ".join(title_words(speller, at, words)).startswith(typed)]
        found = aligned or found * (len(words) > 2)  # "e t the" is still "E.T. the"
    if not found:
        return None
    # "Toy Story 3" cannot be typed without passing "Toy Story", so that one leads until then.
    best, least = titles[found[0]], titles.weights[found[0]] - _FIRST_OF_SERIES
    return min(at for at in found if best.startswith(titles[at]) and titles.weights[at] >= least)


def misspelt_title(speller: Speller, words: Sequence[str], *, unfinished: bool, slips: int = 2) -> int | None:
    """A different number is another film, not a slip. With `unfinished`, the title may go on."""
    typed, titles = "".join(words), speller.titles
    if len(typed) < 4:
        return None
    most = slips if len(typed) >= 10 else 1
    whole = next(
        filter(None, (_sound(speller, typed, titles.near(typed, n)) for n in range(1, most + 1))), []
    )
    claims = {at: _FINISHED - _SECOND_SLIP * OSA.distance(typed, titles[at]) for at in whole[:1]}
    if unfinished and len(typed) + len(words) > _FEWEST_LETTERS and typed.isascii():
        spaced = " ".join(words)
        for at in _sound(speller, typed, titles.complete_near(typed, most)):
            edits = prefix_distance(spaced, " ".join(title_words(speller, at, words)), most)
            is_sequel = any(
                titles[at].startswith(titles[it]) and len(typed) <= len(titles[it]) for it in whole[:1]
            )
            if edits <= most and not is_sequel and (len(words) > 1 or titles.weights[at] >= _KNOWN):
                claims.setdefault(at, -_SECOND_SLIP * max(edits, 1))
    return max(claims, key=lambda at: claims[at] + titles.weights[at], default=None)


def is_plausible(typed: str, meant: str) -> bool:
    """People seldom miss the first letter, and a short word with another one is simply another word."""
    return typed[0] == meant[0] or len(typed) >= 7 or sorted(typed) == sorted(meant)


def _sound(speller: Speller, typed: str, positions: list[int]) -> list[int]:
    digits = [*filter(str.isdecimal, typed)]
    return [
        at
        for at in positions
        for meant in [speller.titles[at][: len(typed) + 1]]
        if [*filter(str.isdecimal, meant)] == digits and is_plausible(typed, meant)
    ]
