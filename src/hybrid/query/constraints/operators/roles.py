"""Who is to have directed the film, acted in it or written it?"""

from hybrid.query.constraints.people import ROLES, Person
from hybrid.query.constraints.phrases import FILLERS, Sentence
from hybrid.query.constraints.stated import Constraint, Firmness
from hybrid.schema.filters import Equals, Filter, any_of

_MAIN_ROLE = 0.3  # of the credits in a person's foremost role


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
    for phrase in sentence.pending("role", "role_after"):
        step, people = 1 if phrase.rule == "role" else -1, []
        last = phrase
        while (other := sentence.beside(last, step)) and other.person:
            people.append(last := other)
        if not people and (other := sentence.beside(phrase, -step, FILLERS)) and other.person:
            people = [] if phrase.is_weak else [other]  # "导演诺兰", "clint eastwood director"
        for named in people:
            assert named.person
            start, stop = named.start, named.stop
            if named is people[0]:
                start, stop = min(start, phrase.start), max(stop, phrase.stop)
            test = credited(named.person, phrase.argument)
            sentence.state(start, stop, "credit", Constraint("", test, Firmness.CENTRAL))
