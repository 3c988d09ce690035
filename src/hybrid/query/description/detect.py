"""Is this text a description? Titles, names, a few keywords and nonsense are not."""

import re
from itertools import chain, pairwise

from hybrid.analysis.analyzer import phrases, stem, whole
from hybrid.analysis.normalize import has_han
from hybrid.analysis.titles import without_article
from hybrid.analysis.wordlists import STOP
from hybrid.encoders.pretrained.encoder import Encoder
from hybrid.query.description.padding import EMPTY_WORDS, is_recollection
from hybrid.query.intent import ALL_CHATTER, typed_titles
from hybrid.query.model import QueryModel
from hybrid.query.tokens import Tokens, look_up

LONGEST_TITLE = 24  # words
_OFTEN_A_TITLE = 0.3  # the share of a word's films
_SLIPS = 2
_FEW = 6  # words
_SENTENCE, _LOOSE = 8, 4  # words; and telling ones outside any title, name or tag
_SHORT, _MOSTLY = 10, 0.6  # words; and a share of their pairs
# They make a sentence of a few words.
_STORY = frozenset(
    {"about", "where", "who", "whose", "which", "that", "his", "her", "their", "they", "must", "but", "gets"}
)
_LEAST_WORDS, _LEAST_CHARACTERS = 5, 8  # Chinese ones
_LEAST_PLAIN = 3  # ordinary words
_NAME = 0.8  # a word is a name if this share of its films have it in a title, or among their people
# Language comes to about five bytes a token. Random letters make two, and random Chinese characters three.
_BYTES_A_TOKEN = 3.4
_LETTERS = re.compile(r"[^\W\d_]+")


def is_long(text: str) -> bool:
    """Enough to be a description. Most queries stop here."""
    return len(text) >= _LEAST_CHARACTERS and (has_han(text) or len(text.split()) >= _LEAST_WORDS)


def is_description(model: QueryModel, encoder: Encoder | None, text: str, words: list[str]) -> bool:
    """The cheapest tests come first, and no title or name gets as far as the encoder's tokenizer."""
    content = [word for word in words if word not in EMPTY_WORDS and word.isalpha()]
    is_recalled = is_recollection(text)
    least = _LEAST_PLAIN - is_recalled
    if len(content) < least or sum(map(len, words)) < _LEAST_CHARACTERS:
        return False
    # Without an encoder, a few keywords are better served by the weights that training gave.
    if not encoder and len(words) <= _FEW and text.isascii() and not is_recalled and _STORY.isdisjoint(words):
        return False
    if len(words) <= LONGEST_TITLE and (
        _is_named(model, words, is_recalled=is_recalled) or _begins_a_title(model, words)
    ):
        return False

    known = model.vocabulary.find({*map(stem, content)})
    terms = [known.get(stem(word)) if len(word) > 1 else None for word in content]
    plain = sum(term is not None and term.in_titles + term.in_people < _NAME for term in terms)
    unknown = [word for word, term in zip(content, terms, strict=True) if not term]
    if plain >= least and 3 * plain >= len(unknown):
        return True
    # The catalogue is small, or in another language.
    if not encoder or not unknown or plain + len(unknown) < least:
        return False
    return _is_language(encoder, text)


def _is_named(model: QueryModel, words: list[str], *, is_recalled: bool) -> bool:
    """Whether it is a title, or mostly pairs of words from titles and names."""
    wholes = [term for title in typed_titles(words) for term in title.terms]
    joints = {
        (a, b): (pair[0], whole([a, b]))
        for a, b in pairwise(word for word in words if word not in ALL_CHATTER)
        if (pair := phrases([a[-1] if has_han(a) else a, b[0] if has_han(b) else b]))
    }
    known = model.vocabulary.find([*wholes, *chain(*joints.values())])
    if any(known[term].in_titles for term in wholes if term in known):
        return True
    if len(words) >= _SENTENCE and "".join(words).isascii() and _is_a_sentence(look_up(model, words)):
        return False
    names = {text for text, term in known.items() if term.in_titles + term.in_people > 0.5}
    named = [pair for pair, terms in joints.items() if not names.isdisjoint(terms)]
    if is_recalled or len(words) > _SHORT or _STORY.intersection(words):
        return len(named) >= _MOSTLY * len(joints)
    # Keywords, such as a title and what is wanted of it.
    if _holds_a_title(look_up(model, words)):
        return True
    in_titles = sum(term in known and known[term].in_titles > 0 for term, _ in joints.values())
    return 2 * max(len(named), in_titles) >= len(joints) or any(map(STOP.isdisjoint, named))


def _is_a_sentence(tokens: Tokens) -> bool:
    """Most pairs of its words are in some title, as "in love" is. But whole titles and names are few."""
    named = {at for _, start, stop in tokens.spans if stop - start > 1 for at in range(start, stop)}
    return sum(word not in EMPTY_WORDS for at, word in enumerate(tokens.words) if at not in named) >= _LOOSE


def _begins_a_title(model: QueryModel, words: list[str]) -> bool:
    start = "".join(without_article(words))
    return start.isascii() and bool(model.speller.titles.complete_near(start, _SLIPS))


def _holds_a_title(tokens: Tokens) -> bool:
    """A title of one word counts only at the start, and if it is not also an everyday word."""
    first = tokens.known.get(tokens.stems[0])
    return any(
        sum(word not in STOP for word in tokens.words[start:stop]) > 1
        or (start == 0 and (stop > 2 or (first is not None and first.in_titles > _OFTEN_A_TITLE)))
        for term, start, stop in tokens.spans
        if tokens.known[term].in_titles
    )


def _is_language(encoder: Encoder, text: str) -> bool:
    letters = " ".join(_LETTERS.findall(text))
    size = len(letters.encode())
    if not encoder.multilingual and size > 1.5 * len(letters):  # a script that it cannot read
        return False
    return size >= _BYTES_A_TOKEN * len(encoder.tokens(letters))
