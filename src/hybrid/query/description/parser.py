"""From a description to what it asks for: its telling words, its meaning, and a period."""

import math
import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from itertools import pairwise
from operator import add

from hybrid.analysis.analyzer import phrases, stem, whole
from hybrid.analysis.normalize import has_han, runs
from hybrid.analysis.vocabulary import Term
from hybrid.encoders.pretrained.spread import QueryEmbedding
from hybrid.query.description.detect import LONGEST_TITLE
from hybrid.query.description.padding import EMPTY_WORDS, sentences, without_padding
from hybrid.query.description.period import period_of, split_dates
from hybrid.query.intent import fact_terms, typed_titles
from hybrid.query.model import QueryModel
from hybrid.query.parsed import Clause, Description, ParsedQuery, clause
from hybrid.query.parser import MAX_WORDS
from hybrid.query.synonyms import expand
from hybrid.query.weights import whole_clauses

type Embed = Callable[[str], QueryEmbedding | None]

_PROPER_NOUN = re.compile(r"(?<=[^.!?] )[A-Z][a-z]+")
_GENRE_BOOST, _PERSON_BOOST, _SYNONYM_BOOST = 0.5, 1.0, 0.8
_RARITY = 1.5  # the power of IDF; between the 1 of BM25 and the 2 of a TF-IDF cosine
_LONG = 20  # words


def parse_description(
    model: QueryModel, text: str, said: list[str], embed: Embed, *, literal: bool
) -> ParsedQuery:
    this_year = date.today().year
    parts = [(sentence, []) if literal else split_dates(sentence, this_year) for sentence in sentences(text)]
    dates = [each for _, own in parts for each in own]
    content = " ".join(filter(None, (without_padding(sentence) for sentence, _ in parts))) or text
    expansion = expand(model, model.analyzer.words(content))
    words = expansion.words
    telling = [word for word in words if word not in EMPTY_WORDS]

    counts = Counter([*map(stem, telling), *_unknown_names(telling)])
    pairs = [a + b for a, b in pairwise(words)]
    genres = {*fact_terms(telling + pairs, model.genre_words).values()}
    names = [
        whole([name])
        for name in (*pairs, *map(add, pairs, words[2:], strict=False), *filter(has_han, telling))
    ]
    # A film that was added live may have this for its title.
    titles = typed_titles(said)[:1] if len(said) <= LONGEST_TITLE else []
    known = model.vocabulary.find({*counts, *genres, *names, *expansion.terms})

    synonyms = {stem(word): dict.fromkeys(also, _SYNONYM_BOOST) for word, also in expansion.also.items()}
    clauses = _word_clauses(counts, synonyms, known, model.vocabulary.rarest_idf)
    asked = [
        [clause({term: boost}, known, known[term].idf, 0, 0, 0) for term in sorted(terms)]
        for terms, boost in (
            ({term for term in genres if term in known and term.startswith("genre:")}, _GENRE_BOOST),
            ({term for term in names if term in known and known[term].in_people > 0.5}, _PERSON_BOOST),
        )
    ]
    wholes = whole_clauses({}, titles, known)
    people_at = len(clauses) + len(asked[0])
    wholes_at = people_at + len(asked[1])
    proper = {stem(word) for word in runs(" ".join(_PROPER_NOUN.findall(content)))}
    is_foreign = 2 * sum(term in known for term in counts) < len(counts)
    # An encoder's time goes by the token, and a long text loses little with its small words.
    gist = " ".join(telling) if len(words) > _LONG and not is_foreign and not has_han(content) else content
    return ParsedQuery(
        words=telling,
        said=said[:MAX_WORDS],
        known=known,
        clauses=[*clauses, *asked[0], *asked[1], *wholes.values()],
        word_clauses=len(clauses),
        whole_clauses={term: at for at, term in enumerate(wholes, wholes_at)},
        titles=titles,
        topicality=1.0,
        vector=model.space.embed([known[term].number for term in counts if term in known]),
        embedding=embed(gist),
        description=Description(
            proper_nouns=[at for at, term in enumerate(counts) if term in proper],
            genres=range(len(clauses), people_at),
            people=range(people_at, wholes_at),
            period=None if literal else period_of(text, dates, this_year),
            is_foreign=is_foreign,
        ),
    )


def _unknown_names(words: list[str]) -> list[str]:
    """A Chinese name that is in no dictionary is cut into characters, and only their pairs can find it."""
    return [term for pair in pairwise(words) if len(pair[0] + pair[1]) == 2 for term in phrases(pair)]


def _word_clauses(
    counts: Counter[str], synonyms: dict[str, dict[str, float]], known: dict[str, Term], rarest_idf: float
) -> list[Clause]:
    """The shares have length 1, so a long text and a short one give their best film about the same sum."""
    boosts = {term: 1 + math.log(count) for term, count in counts.items()}
    weights = {term: boost * known[term].idf ** _RARITY for term, boost in boosts.items() if term in known}
    rarest = rarest_idf**_RARITY
    length = max(math.hypot(*weights.values()), rarest)
    return [
        clause(synonyms.get(term, {}) | {term: boost}, known, weights.get(term, rarest) / length, 0, 0, 0)
        for term, boost in boosts.items()
    ]
