"""Is a query that sounds like a request a title after all? "No Country for Old Men" has no negation."""

from hybrid.analysis.analyzer import phrases
from hybrid.analysis.titles import in_digits
from hybrid.query.constraints.phrases import GLUE, WORDS, Phrase, Sentence
from hybrid.query.constraints.stated import Stated

_ENOUGH_TYPED = 0.6  # of a title, for it to win against a wording that reads well
_LETTERS_PER_SLIP = 8
_LONGEST_EXCERPT = 12


def _is_trailing(phrase: Phrase) -> bool:
    """May it follow a title, as "full movie" and "2010" do?"""
    return phrase.is_bare_year or phrase.rule in GLUE or phrase.rule == "film"


def title_inside(sentence: Sentence) -> str | None:
    """The query, less any asking before it, if that is a title with at most chatter and a year after it."""
    parts, count = sentence.phrases, len(sentence.tokens)
    starts, stops = [0], [count]
    for phrase in parts[:-1]:
        if phrase.rule not in GLUE and phrase.rule != "film":
            break
        starts.append(phrase.stop)
    for phrase in reversed(parts[1:]):
        if not _is_trailing(phrase):
            break
        stops.append(phrase.start)
    if count > 2 and parts[-1].rule == "year" and sentence.catalog.is_title(sentence.key(0, count - 1)):
        return sentence.text  # "ever after 1998"
    for start in starts:
        for stop in stops:
            inside = [phrase for phrase in parts if start <= phrase.start < stop]
            # There is a film called "Old", but "an old movie" does not ask for it.
            is_bare = len(inside) == 1 and inside[0].rule not in WORDS and stop - start < count
            is_dated = stop < count and parts[-1].rule == "period" and start == 0
            if inside and (is_dated or not is_bare) and _is_title(sentence, start, stop):
                is_asked = any(phrase.stop <= start for phrase in sentence.having("ask"))
                return sentence.typed(start, count) if is_asked else sentence.text
    return None


def _is_title(sentence: Sentence, start: int, stop: int) -> bool:
    keys = {sentence.key(start, stop), in_digits(sentence.tokens[start:stop])}
    return any(sentence.catalog.title_starting(key) == key for key in keys)


def is_unfinished_title(sentence: Sentence) -> bool:
    key = sentence.key(0, len(sentence.tokens))
    title = sentence.catalog.title_starting(key)
    if title is None:
        return False
    said = [phrase for phrase in sentence.phrases if phrase.rule not in GLUE]
    is_doubtful = len(said) < 2 and all(phrase.is_weak or phrase.rule == "films" for phrase in said)
    return is_doubtful or bool(sentence.having("word", "words")) or len(key) >= _ENOUGH_TYPED * len(title)


def is_excerpt(sentence: Sentence) -> bool:
    """Chinese titles are typed from anywhere within. Each pair of their characters is a term."""
    if sentence.text.isascii() or not 2 < len(sentence.tokens) <= _LONGEST_EXCERPT:
        return False
    pairs = phrases(sentence.tokens)
    known = sentence.catalog.vocabulary.find(pairs)
    return all(pair in known and known[pair].in_titles for pair in pairs) and not sentence.having(
        "genre", "films"
    )


def is_misspelt_title(sentence: Sentence, stated: Stated) -> bool:
    """Not if it names a genre or says "movies", and has no other words."""
    if not stated.words and sentence.having("genre", "films"):
        return False
    key = sentence.key(0, len(sentence.tokens))
    slips = min(len(key.encode()) // _LETTERS_PER_SLIP, 2 if key.isascii() else 1)
    return bool(slips and sentence.catalog.titles.near(key, slips))
