"""Which films match? The query alone decides, and a filter only narrows them."""

from collections.abc import Sequence

from msgspec import Struct

from hybrid.query.parsed import PHRASE, ParsedQuery
from hybrid.schema.filters import AnyTerm, Filter, Or, all_of

NAMED = 0.3  # up to this topicality, a query means certain films or people
_RARE = 3.5  # the IDF of a word that one film in 33 has


class Required(Struct, frozen=True):
    """A film has a term of the query, and satisfies `every` one of these clauses or `any` of those."""

    every: Sequence[int] = ()
    any: Sequence[int] = ()

    def filter(self, query: ParsedQuery) -> Filter:
        every = all_of(*[AnyTerm([*query.clauses[at].boosts]) for at in self.every])
        instead = [term for at in self.any for term in query.clauses[at].boosts]
        return Or([every, AnyTerm(instead)]) if instead else every

    def is_met(self, has: Sequence[bool]) -> bool:
        """By a film that has these of the query's clauses."""
        return any(has) and (all(has[at] for at in self.every) or any(has[at] for at in self.any))


ANY_TERM = Required()


def matches(query: ParsedQuery) -> Required:
    """Half of a name is no match, nor is a common word of a title or a tag. Otherwise any word will do."""
    if query.word_clauses < 2 or query.completion:
        return ANY_TERM
    if query.broad:
        return Required(range(query.word_clauses), _alternatives(query))
    if is_person(query):
        return Required(_not_facts(query), _alternatives(query))
    if _is_whole(query) and (words := _not_facts(query)):
        return Required(
            words, [at for at in words if _is_rare(query, at)] + _phrases(query) + _alternatives(query)
        )
    return ANY_TERM


def strong_matches(query: ParsedQuery) -> Required:
    """For a list that no ranker orders: the films of the people or series named, or with every word."""
    in_names = {at for _, words in query.names for at in words}
    words = [at for at in range(query.word_clauses) if at not in in_names]
    every = [own for own, _ in query.names] + ([at for at in words if _is_known(query, at)] or words)
    if query.topicality <= NAMED and not query.names and _is_whole(query):
        every += [at for at in _phrases(query) if _is_known(query, at)]
    return Required(every, _typed(query) if every else ())


def is_person(query: ParsedQuery) -> bool:
    """Whether the query is one person's name, but for genres and years."""
    return any(list(words) == _not_facts(query) for _, words in query.names)


def _is_rare(query: ParsedQuery, clause: int) -> bool:
    return all(query.known[term].idf > _RARE for term in query.clauses[clause].boosts if term in query.known)


def _phrases(query: ParsedQuery) -> list[int]:
    return [at for at, each in enumerate(query.clauses) if each.shares[PHRASE]]


def _is_known(query: ParsedQuery, clause: int) -> bool:
    return not query.known.keys().isdisjoint(query.clauses[clause].boosts)


def _is_whole(query: ParsedQuery) -> bool:
    return any(term in query.known for title in query.titles for term in title.terms)


def _not_facts(query: ParsedQuery) -> list[int]:
    """Only the terms of genres, years and decades have a colon."""
    return [at for at in range(query.word_clauses) if ":" not in "".join(query.clauses[at].boosts)]


def _typed(query: ParsedQuery) -> list[int]:
    return [query.whole_clauses[term] for title in query.titles for term in title.terms]


def _alternatives(query: ParsedQuery) -> list[int]:
    """The whole title, and what the parser added: the words uncorrected, and what past queries wanted."""
    added = [at for at, each in enumerate(query.clauses) if not any(each.shares)]
    return _typed(query) + added
