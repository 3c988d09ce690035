"""What is ruled out, and how far does a negation reach?"""

from collections.abc import Sequence

from hybrid.analysis.analyzer import whole
from hybrid.query.constraints.catalog import is_mostly_titles
from hybrid.query.constraints.meanings import RULES, meant, mood_filter
from hybrid.query.constraints.phrases import FILLERS, GLUE, NOUNS, WORDS, Phrase, Sentence
from hybrid.query.constraints.stated import Constraint, Firmness
from hybrid.schema.filters import AnyTerm, Equals, Filter, Not, all_of, any_of

_DESCRIBING = frozenset({"about", "where", "who", "whose", "when", "讲"})
_CLOSING = ("的不要", "的不看", "的不想看")  # with nothing after them, they rule out what came before


def read_negations(sentence: Sentence) -> None:
    for phrase in sentence.pending("not"):
        if sentence.tokens[phrase.start] == "-" and sentence.tokens[phrase.start + 1].isdecimal():
            continue  # "5-10 years ago"
        tests, last = [], phrase
        topics = not phrase.is_weak and _may_negate_topics(sentence, phrase)
        while operand := _operand(sentence, last, topics=topics):
            if last is not phrase and not _is_listed(sentence, last, operand[0]):
                break
            test = _excluded(sentence, operand)
            if test is None and not any(each.rule in WORDS or each.rule in RULES for each in operand):
                break
            tests.append(test)
            last = operand[-1]
            if (noun := sentence.beside(last, 1, frozenset())) and noun.rule in NOUNS:
                last = noun
        if (closing := sentence.beside(last, 1, FILLERS)) and closing.rule == "not_after":
            last = closing
        if any(tests):
            _ruled_out(sentence, phrase.start, last.stop, any_of(*filter(None, tests)))
        elif tests:  # no film is known to have it, and searching for it would find just those that do
            sentence.put(Phrase(phrase.start, last.stop, "needless"))
        elif sentence.typed(max(phrase.start - 1, 0), phrase.stop) in _CLOSING:
            phrase.rule = "not_after"
    for phrase in sentence.pending("not_after"):
        if not (other := sentence.beside(phrase, -1, FILLERS | NOUNS)):
            continue
        operand = next((run for run in sentence.stretches(WORDS) if other in run), [other])
        # Words count only as a clause of their own: "科幻片，漫威的就算了".
        is_clear = other.rule not in WORDS or sentence.pauses_before(operand[0].start)
        if is_clear and (test := _excluded(sentence, operand)):
            _ruled_out(sentence, operand[0].start, phrase.stop, test)


def _ruled_out(sentence: Sentence, start: int, stop: int, test: Filter) -> None:
    sentence.state(start, stop, "negated", Constraint("", Not(test), Firmness.HARD))


def _may_negate_topics(sentence: Sentence, negation: Phrase) -> bool:
    """ "War films without Nazis" rules something out. "A man without a past" describes a film."""
    before = sentence.beside(negation, -1)
    if before is None or before.rule == "not":
        return any(
            each.rule in RULES and each.rule != "film" and not each.is_weak for each in sentence.phrases
        )
    is_word = before.rule in WORDS or (before.person and before.person.by_surname)
    if not is_word or sentence.pauses_before(negation.start) or "but" in sentence.tokens:
        return True
    if not _DESCRIBING.isdisjoint(sentence.tokens[: negation.start]):
        return bool(sentence.having("films")) and sentence.tokens[negation.start] in (
            "not",
            "except",
            "excluding",
        )
    if sentence.having("films", "genre"):
        return True
    terms = sentence.catalog.terms(sentence.typed(before.start, before.stop))
    return is_mostly_titles(terms) and sentence.tokens[negation.start] != "no"  # "kimi no na wa"


def _operand(sentence: Sentence, after: Phrase, *, topics: bool) -> Sequence[Phrase]:
    """One phrase, or several words or genres in a row: "romantic comedy", "time travel"."""
    first = _next(sentence, after)
    if first is None or (first.rule in ("word", "words") and not topics):
        return ()
    if first.rule not in WORDS | {"genre"}:
        return [first] if first.rule in RULES or first.rule in ("person", "credit", "liked") else ()
    found = [first]
    for phrase in sentence.phrases[sentence.phrases.index(first) + 1 :]:
        if phrase.rule != first.rule or sentence.pauses_before(phrase.start):
            break
        # "Non-horror comedies" asks for the second genre.
        if first.rule == "genre" and sentence.tokens[after.start] in ("non", "非", "-"):
            break
        found.append(phrase)
    return found


def _next(sentence: Sentence, after: Phrase) -> Phrase | None:
    """In "I don't want anything scary" and "no movies with Tom Hanks", the noun is not what is ruled out."""
    skipped = GLUE | {"role"}
    first = sentence.beside(after, 1, skipped)
    if first is None or first.rule not in NOUNS or first.argument == "series":
        return first
    second = sentence.beside(first, 1, skipped)
    goes_on = second and second.rule not in NOUNS and not sentence.pauses_before(first.stop)
    return second if goes_on else first


def _is_listed(sentence: Sentence, last: Phrase, following: Phrase) -> bool:
    """A negation reaches on to the next phrase in "no horror or gore", but not in "no horror, short"."""
    join = sentence.beside(last, 1, frozenset())
    if join and join.rule == "or":
        return True
    if sentence.text.count("、") or (join and join.rule == "and"):
        return following.rule in {"genre", "person", *WORDS} or following.rule == last.rule
    closing = sentence.beside(following, 1, frozenset())
    return sentence.pauses_before(following.start) and closing is not None and closing.rule == "or"


def _excluded(sentence: Sentence, operand: Sequence[Phrase]) -> Filter | None:
    catalog, first = sentence.catalog, operand[0]
    if first.person:
        return Equals("person", [first.person.name])
    if first.constraint and first.constraint.like:
        return AnyTerm([whole(catalog.analyzer.words(title)) for title in first.constraint.like])
    if first.constraint:
        return first.constraint.filter
    if first.rule in ("mood", "subject"):
        # A thriller without gore is still to be a thriller.
        return mood_filter(catalog, first.argument, [each.argument for each in sentence.having("genre")])
    if first.rule == "genre" and len(operand) == len(first.meanings) == 1 and sentence.having("audience"):
        return catalog.genre(first.argument, exactly=True)  # what stands in for cartoons is children's films
    if first.rule in RULES:
        parts = [meant(catalog, phrase.meanings, phrase.values) for phrase in operand]
        if tests := [part.filter for part in parts if part and part.filter]:
            return all_of(*tests)
        if first.rule not in ("genre", "origin", "language"):
            return None
    return catalog.mentions(sentence.typed(first.start, operand[-1].stop))
