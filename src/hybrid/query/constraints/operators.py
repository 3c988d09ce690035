"""Wordings that apply to the phrase beside them: "like …", "directed by …", "without …", "… or …"."""

from collections.abc import Iterator, Sequence

from hybrid.analysis.analyzer import whole
from hybrid.query.constraints.catalog import is_mostly_titles
from hybrid.query.constraints.meanings import RULES, meant, mood_filter
from hybrid.query.constraints.people import ROLES, Person
from hybrid.query.constraints.phrases import GLUE, NOUNS, WORDS, Phrase, Sentence
from hybrid.query.constraints.stated import Constraint, Firmness
from hybrid.schema.filters import AnyTerm, Equals, Filter, Not, Range, all_of, any_of

_LONGEST_TITLE = 16  # tokens
_MOST_LIKED = 5
_MAIN_ROLE = 0.3  # of the credits in a person's foremost role
_ONLY_GLUE = frozenset({"glue", "filler"})
_DESCRIBING = frozenset({"about", "where", "who", "whose", "when", "讲"})
_ALTERNATIVES = {
    "origin": "or and",
    "language": "or",
    "period": "or and",
    "year": "or",
    "certificate": "or and",
}
_ALTERNATIVES |= {"genre": "or", "mood": "or", "credit": "or"}


def _stated(sentence: Sentence, start: int, stop: int, rule: str, constraint: Constraint) -> Phrase:
    return sentence.put(Phrase(start, stop, rule, constraint=constraint))


def _pending(sentence: Sentence, *rules: str) -> Iterator[Phrase]:
    """Each phrase of these rules, unless one before it has taken it in."""
    return (phrase for phrase in sentence.having(*rules) if phrase in sentence.phrases)


def read_likeness(sentence: Sentence) -> None:
    """Comes first, since a title may hold any wording: "like No Country for Old Men, but funny"."""
    for phrase in _pending(sentence, "like"):
        before = sentence.beside(phrase, -1)
        is_sure = not phrase.is_weak or (before is not None and before.rule in NOUNS)
        if not is_sure and before and before.rule in WORDS:
            continue  # "some like it hot"
        if titles := _titles_from(sentence, phrase.stop, guess=is_sure):
            stop = titles[-1][1]
            stop = next((each.stop for each in sentence.having("like_after") if each.start == stop), stop)
            _liked(sentence, phrase.start, stop, titles)
    for phrase in _pending(sentence, "like_after", "like"):
        if phrase.rule == "like" and (phrase.is_weak or sentence.text.isascii()):
            continue  # only 类似 stands on either side
        for start in range(max(phrase.start - _LONGEST_TITLE, 0), phrase.start):
            if _is_liked_title(sentence, start, phrase.start, plainly=not phrase.is_weak):
                _liked(sentence, start, phrase.stop, [(start, phrase.start)])
                break


def _liked(sentence: Sentence, start: int, stop: int, titles: list[tuple[int, int]]) -> None:
    like = tuple(sentence.typed(*title) for title in titles)
    _stated(sentence, start, stop, "liked", Constraint("", like=like))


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


def credited(person: Person, role: str | None = None) -> Filter:
    """In this role, or else in those that the person is known for."""
    credits = dict(zip(ROLES, person.credits, strict=True))
    if role and credits[role]:
        return Equals(role, [person.name])
    # Someone who writes what they direct is not also asked for as a writer.
    least = _MAIN_ROLE * max(person.credits)
    roles = [role for role in ROLES[:2] if credits[role] >= least] or ROLES[2:]
    return any_of(*(Equals(role, [person.name]) for role in roles))


def read_roles(sentence: Sentence) -> None:
    for phrase in _pending(sentence, "role", "role_after"):
        step, people = 1 if phrase.rule == "role" else -1, []
        last = phrase
        while (other := sentence.beside(last, step)) and other.person:
            people.append(last := other)
        if not people and (other := sentence.beside(phrase, -step, _ONLY_GLUE)) and other.person:
            people = [] if phrase.is_weak else [other]  # "导演诺兰", "clint eastwood director"
        for named in people:
            assert named.person
            start, stop = named.start, named.stop
            if named is people[0]:
                start, stop = min(start, phrase.start), max(stop, phrase.stop)
            test = credited(named.person, phrase.argument)
            _stated(sentence, start, stop, "credit", Constraint("", test, Firmness.CENTRAL))


def read_negations(sentence: Sentence) -> None:
    for phrase in _pending(sentence, "not"):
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
        if (closing := sentence.beside(last, 1, _ONLY_GLUE)) and closing.rule == "not_after":
            last = closing
        if any(tests):
            _ruled_out(sentence, phrase.start, last.stop, any_of(*filter(None, tests)))
        elif tests:  # no film is known to have it, and searching for it would find just those that do
            sentence.put(Phrase(phrase.start, last.stop, "needless"))
    for phrase in _pending(sentence, "not_after"):
        other = sentence.beside(phrase, -1, _ONLY_GLUE | NOUNS)
        if other and other.rule not in WORDS and (test := _excluded(sentence, [other])):
            _ruled_out(sentence, other.start, phrase.stop, test)


def _ruled_out(sentence: Sentence, start: int, stop: int, test: Filter) -> None:
    _stated(sentence, start, stop, "negated", Constraint("", Not(test), Firmness.HARD))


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
    first = sentence.beside(after, 1, GLUE | {"role"})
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
        return mood_filter(catalog, first.argument)
    if first.rule in RULES:
        parts = [meant(catalog, phrase.meanings, phrase.values) for phrase in operand]
        if tests := [part.filter for part in parts if part and part.filter]:
            return all_of(*tests)
        if first.rule not in ("genre", "origin", "language"):
            return None
    return catalog.mentions(sentence.typed(first.start, operand[-1].stop))


def join_alternatives(sentence: Sentence) -> None:
    """ "Korean or Japanese". No film is from both the 80s and the 90s, so there "and" means "or" too."""
    at = 0
    while at < len(sentence.phrases):
        phrase = sentence.phrases[at]
        other = sentence.beside(phrase, 1) if phrase.constraint else None
        if other and (test := _joined(sentence, phrase, other)):
            assert phrase.constraint
            _stated(
                sentence,
                phrase.start,
                other.stop,
                other.rule,
                Constraint("", test, phrase.constraint.firmness),
            )
        else:
            at += 1


def _joined(sentence: Sentence, first: Phrase, second: Phrase) -> Filter | None:
    one, other = (phrase.constraint and phrase.constraint.filter for phrase in (first, second))
    kinds = {first.rule, second.rule}
    if not one or not other or not (len(kinds) == 1 or kinds in ({"year", "period"}, {"genre", "mood"})):
        return None
    between = {each.rule for each in sentence.phrases if first.stop <= each.start < second.start}
    said = "or" if "or" in between else "and"
    if said not in _ALTERNATIVES.get(second.rule, "").split():
        return None
    if said == "and" and isinstance(one, Range) and not (one.gte and one.lte):
        return None
    if isinstance(one, Equals) and isinstance(other, Equals) and one.column == other.column:
        return Equals(one.column, list(dict.fromkeys([*one.values, *other.values])))
    return any_of(one, other)
