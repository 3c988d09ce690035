"""Which titles is the film to be like?"""

from hybrid.query.constraints.phrases import NOUNS, WORDS, Sentence
from hybrid.query.constraints.stated import Constraint

_LONGEST_TITLE = 16  # tokens
_MOST_LIKED = 5


def read_likeness(sentence: Sentence) -> None:
    """Comes first, since a title may hold any wording: "like No Country for Old Men, but funny"."""
    for phrase in sentence.pending("like"):
        before = sentence.beside(phrase, -1)
        is_sure = not phrase.is_weak or (before is not None and before.rule in NOUNS)
        if not is_sure and before and before.rule in WORDS:
            continue  # "some like it hot"
        if titles := _titles_from(sentence, phrase.stop, guess=is_sure):
            stop = titles[-1][1]
            stop = next((each.stop for each in sentence.having("like_after") if each.start == stop), stop)
            _liked(sentence, phrase.start, stop, titles)
    for phrase in sentence.pending("like_after", "like"):
        if phrase.rule == "like" and (phrase.is_weak or sentence.text.isascii()):
            continue  # only 类似 stands on either side
        for start in range(max(phrase.start - _LONGEST_TITLE, 0), phrase.start):
            if _is_liked_title(sentence, start, phrase.start, plainly=not phrase.is_weak):
                _liked(sentence, start, phrase.stop, [(start, phrase.start)])
                break


def _liked(sentence: Sentence, start: int, stop: int, titles: list[tuple[int, int]]) -> None:
    like = tuple(sentence.typed(*title) for title in titles)
    sentence.state(start, stop, "liked", Constraint("", like=like))


def _is_liked_title(sentence: Sentence, start: int, stop: int, *, plainly: bool) -> bool:
    """Unless likeness is plainly asked for, "horror" and "it" are no titles."""
    inside = [phrase for phrase in sentence.phrases if phrase.start < stop and phrase.stop > start]
    if not plainly and len(inside) == 1 and inside[0].rule not in WORDS:
        return False
    return sentence.catalog.is_title(sentence.key(start, stop))


def _titles_from(sentence: Sentence, start: int, *, guess: bool) -> list[tuple[int, int]]:
    """One title, or several with "and", "or" or commas. `guess` takes words that are no known title too."""
    titles: list[tuple[int, int]] = []
    while len(titles) < _MOST_LIKED and (stop := _title_stop(sentence, start, guess=guess, first=not titles)):
        if stop < len(sentence.tokens) and sentence.tokens[stop].isdecimal():
            years = [
                each for each in sentence.having("period") if each.start == stop and each.stop == stop + 1
            ]
            stop += len(years)  # "like Dune 1984"
        titles.append((start, stop))
        joins = [each for each in sentence.having("and", "or") if each.start == stop]
        if not joins and not (stop < len(sentence.tokens) and sentence.pauses_before(stop)):
            break
        start = stop + len(joins)
    return titles


def _title_stop(sentence: Sentence, start: int, *, guess: bool, first: bool) -> int:
    following = [phrase for phrase in sentence.phrases if phrase.stop > start]
    word_starts = {phrase.start for phrase in following if phrase.rule == "word"}
    for stop in range(min(start + _LONGEST_TITLE, len(sentence.tokens)), start, -1):
        is_cut = stop in word_starts and not sentence.pauses_before(stop)
        if not is_cut and _is_liked_title(sentence, start, stop, plainly=guess and first):
            return stop
    stop = 0
    for phrase in following if guess and first else ():
        if phrase.rule not in WORDS | {"glue", "position"} or sentence.tokens[phrase.start] in ("but", "的"):
            break
        if stop and sentence.pauses_before(phrase.start):
            break
        stop = stop if phrase.rule == "glue" else phrase.stop
    return stop
