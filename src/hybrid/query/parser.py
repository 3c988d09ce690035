"""From the words of a query to what they ask for."""

from msgspec.structs import replace

from hybrid.analysis.analyzer import stem, whole
from hybrid.analysis.fields import Field
from hybrid.analysis.normalize import fold, has_han
from hybrid.query.file_names import title_in
from hybrid.query.intent import TypedTitle
from hybrid.query.model import QueryModel
from hybrid.query.parsed import Clause, ParsedQuery, clause
from hybrid.query.spelling.correct import correct
from hybrid.query.spelling.titles import begun_title
from hybrid.query.spelling.words import respace
from hybrid.query.synonyms import expand
from hybrid.query.tokens import is_gibberish, look_up, only_new_terms
from hybrid.query.weights import weigh, whole_clauses

MAX_WORDS = 32  # the rest of a longer query is not read
_WANTED_BOOST, _BEGUN_BOOST = 3.0, 2.0
_FOR_A_TOPIC, _FOR_A_TAG = 0.8, 3.0


def parse(model: QueryModel, text: str, *, corrects: bool = True, as_title: bool = False) -> ParsedQuery:
    """`as_title` says that the text names a film, even if it is also a genre."""
    said = model.analyzer.words(title_in(text))[:MAX_WORDS]
    if not said:
        return _without_words(model, "".join(fold(text).split()))
    expansion = expand(model, said)
    words, unknown = respace(model, expansion.words)
    tokens = as_typed = look_up(model, words, [*expansion.terms, *map("^{}".format, unknown)])
    if unknown:
        unknown -= {word for word, fact in zip(words, tokens.facts, strict=True) if fact}
        unknown -= {word for word in unknown if f"^{word}" in tokens.known or word in expansion.also}

    correction = correct(model, tokens, unknown) if corrects else None
    if correction is None:
        if has_han(text) and is_gibberish(tokens, text):
            tokens = only_new_terms(tokens)
        query = replace(weigh(model, tokens, expansion, as_title), said=said)
        return query if as_title or not corrects else _with_begun_title(model, query)

    tokens = look_up(
        model, correction.words[:MAX_WORDS], [*expansion.terms, *(it.terms[0] for it in correction.titles)]
    )
    typed = list(dict.fromkeys(as_typed.typed + correction.titles + tokens.typed))
    tokens = replace(tokens, typed=typed, known=tokens.known | as_typed.known)
    query = weigh(model, tokens, expansion, as_title or bool(correction.titles))
    doubted = {stem(word): 1.0 for word in sorted(unknown) if stem(word) not in tokens.known}
    gap = "" if has_han("".join(correction.words)) else " "
    return replace(
        query,
        said=said,
        is_rewritten=True,
        corrected=gap.join(correction.words) if correction.is_correction else None,
        clauses=[*query.clauses, clause(doubted, {})] if doubted else query.clauses,
        uncorrected=len(query.clauses) if doubted else None,
    )


def _with_begun_title(model: QueryModel, query: ParsedQuery) -> ParsedQuery:
    """A film that led while its title was half typed stays there when the letters make words."""
    if (query.broad and not query.browsing) or len("".join(query.words).encode()) < 3:
        return query
    position = begun_title(model.speller, query.words, word_for_word=True)
    if position is None or model.speller.titles.weights[position] < _prior_needed(model, query):
        return query
    term = whole([model.speller.titles[position]])
    if term in query.whole_clauses:
        return query
    known = {**query.known, **model.vocabulary.find([term])}
    return replace(
        query,
        known=known,
        titles=[*query.titles, TypedTitle((term,), is_hint=model.query_log is not None)],
        whole_clauses={**query.whole_clauses, term: len(query.clauses)},
        clauses=[*query.clauses, clause({term: _BEGUN_BOOST}, known)],
    )


def _prior_needed(model: QueryModel, query: ParsedQuery) -> float:
    """The more the words look like a topic, the better known a film must be to lead by its start."""
    whole_query = query.known.get(whole(query.words))
    is_tag = whole_query is not None and model.vocabulary.recurs_in(Field.TAGS, whole_query.number)
    return query.topicality * (_FOR_A_TAG if is_tag else _FOR_A_TOPIC)


def with_votes(model: QueryModel, query: ParsedQuery, hidden: list[int] | None = None) -> ParsedQuery:
    """Take in the votes of similar past queries, but for those `hidden`, and ask for what they wanted."""
    if not model.query_log or not (votes := model.query_log.consult(query.said, hidden)):
        return query
    handles = dict(votes.wanted)
    wanted = Clause(dict.fromkeys(handles, _WANTED_BOOST), list(handles.values()))
    return replace(query, votes=votes, clauses=[*query.clauses, wanted])


def _without_words(model: QueryModel, symbols: str) -> ParsedQuery:
    if not symbols:
        return ParsedQuery(browsing=True, broad=True)
    term = whole([symbols])
    titles, known = [TypedTitle((term,))], model.vocabulary.find([term])
    clauses = [*whole_clauses({}, titles, known).values()]
    return ParsedQuery(known=known, clauses=clauses, whole_clauses={term: 0}, titles=titles)
