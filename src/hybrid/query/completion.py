"""Search as you type: the titles and words that a text may be the start of."""

from msgspec.structs import replace

from hybrid.analysis.analyzer import opening, stem, whole
from hybrid.analysis.normalize import runs
from hybrid.analysis.scripts import keystrokes
from hybrid.analysis.titles import without_article
from hybrid.query.model import QueryModel
from hybrid.query.parsed import Completion, ParsedQuery, clause
from hybrid.query.parser import parse

_MOST_TITLES, _LAST_WORDS = 20, 3
_TITLE_BOOST, _ENDING_BOOST = 4.0, 0.7


def parse_prefix(model: QueryModel, text: str, corrects: bool) -> ParsedQuery:
    speller, words, query = model.speller, runs(text), parse(model, text, corrects=corrects)
    found = speller.titles.complete(keystrokes("".join(words)), _MOST_TITLES) if words else []
    titles = [whole([speller.titles[position]]) for position in found]
    found = speller.words.complete(words[-1], _LAST_WORDS) if words and not text[-1].isspace() else []
    endings = [speller.words[position] for position in found]
    terms = [stem(ending) for ending in endings] + [whole([*words[-2:-1], ending]) for ending in endings]
    known = {**query.known, **model.vocabulary.find(titles + terms)}
    start, first = "".join(without_article(words)), len(query.clauses)
    clauses = [
        *query.clauses,
        clause(dict.fromkeys(titles, _TITLE_BOOST), known),
        clause({term: _ENDING_BOOST for term in terms if term in known}, known, 0.5, 0, 0.5, 0),
        clause({opening([start]): _TITLE_BOOST} if start else {}, known),
    ]
    return replace(
        query,
        known=known,
        clauses=clauses,
        corrected=None if titles else query.corrected,
        browsing=not text.strip(),
        completion=Completion(start, endings, titles=first, opening=first + 2),
    )
