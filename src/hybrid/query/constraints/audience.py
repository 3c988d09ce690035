"""Which films suit a viewer of some age? By the certificate where a film has one, and else by its genres."""

from hybrid.query.constraints.catalog import Catalog
from hybrid.query.constraints.stated import Boost, Constraint, Firmness
from hybrid.query.constraints.wordings.certificates import certificate_key, is_unrated, least_age
from hybrid.schema.filters import ALL, NONE, Equals, Exists, Filter, Not, all_of, any_of

_TEENAGER, _ADULT = 13, 18
_NEVER = ("horror", "情色", "erotic", "adult")
_NOT_FOR_CHILDREN = (*_NEVER, "thriller", "crime", "war")


def audience(catalog: Catalog, age: float) -> Constraint | None:
    if age >= _ADULT:
        return adults(catalog)
    certificates = catalog.facts.certificates
    suitable = [name for name in certificates if (least := least_age(name)) is not None and least <= age]
    unrated = list(filter(is_unrated, certificates))
    by_genre = _by_genre(catalog, age)
    if by_genre is not NONE and certificates:
        # Not by naming the unsuitable ones, since a film added live may bring a new certificate.
        has_none = any_of(Not(Exists("certificate")), Equals("certificate", unrated) if unrated else NONE)
        by_genre = all_of(by_genre, has_none)
    test = any_of(Equals("certificate", suitable) if suitable else NONE, by_genre)
    # A mild certificate does not make a film one for children.
    made_for = catalog.genre("children", "family") if suitable and age < _TEENAGER else None
    return Constraint("", test, Firmness.HARD, Boost(made_for) if made_for else None)


def _by_genre(catalog: Catalog, age: float) -> Filter:
    # In Chinese catalogues 家庭 marks films about a family, most of which are for adults.
    family = () if catalog.is_chinese else ("family",)
    found: list[Filter | None] = [catalog.genre("children", *family, exactly=True)]
    if age >= _TEENAGER:
        found.append(catalog.genre("animation", "adventure", "fantasy", "teen", exactly=True))
    elif catalog.is_chinese or not found[0]:
        animated = catalog.genre("animation", exactly=True)
        gentle = catalog.genre("comedy", "adventure", "family", "fantasy", exactly=True)
        found.append(all_of(animated, gentle) if animated and gentle else None)
    if not any(found):
        return NONE
    harsh = catalog.genre(*(_NEVER if age >= _TEENAGER else _NOT_FOR_CHILDREN), exactly=True)
    return all_of(any_of(*filter(None, found)), Not(harsh) if harsh else ALL)


def adults(catalog: Catalog) -> Constraint | None:
    childish = catalog.genre("children", *(() if catalog.is_chinese else ("family",)), exactly=True)
    return Constraint("", Not(childish)) if childish else None


def certificate(catalog: Catalog, comparison: str, typed: str | int) -> Constraint | None:
    """A ceiling is an audience, and as hard a limit."""
    certificates, name = catalog.facts.certificates, str(typed)
    if not certificates:
        return None
    if comparison == "in" or (limit := least_age(name)) is None:
        found = [each for each in certificates if certificate_key(each) == certificate_key(name)]
        return Constraint("", Equals("certificate", found or [name.upper()]), Firmness.CENTRAL)
    ages = {each: age for each in certificates if (age := least_age(each)) is not None}
    found = [each for each, age in ages.items() if (age <= limit if comparison == "lte" else age >= limit)]
    firmness = Firmness.HARD if comparison == "lte" else Firmness.PLAIN
    return Constraint("", Equals("certificate", found or [name.upper()]), firmness)
