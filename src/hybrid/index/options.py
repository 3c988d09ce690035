"""What a build is given, and the settings that it passes on to the next."""

from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from hybrid.errors import RequestError

Role = Literal["ratings", "tags", "judgments", "clicks", "synonyms"]
ROLES: tuple[Role, ...] = get_args(Role)
Vectors = Literal["fused", "word2vec", "doc2vec"]


class Settings(Struct, frozen=True):
    """They stand in a generation's `about`."""

    vectors: Vectors = "fused"
    seed: int = 0
    encoder: str | None = None
    fields: dict[str, str] = {}
    types: dict[str, str] = {}
    shards: int | None = None
    replicas: int | None = None
    source_index: str | None = None  # the Elasticsearch index that the films were once read from


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """An input is a path, a table or an iterable of dicts. What is None is kept from the live generation."""

    catalog: Any = None
    ratings: Any = None
    tags: Any = None
    judgments: Any = None
    clicks: Any = None
    synonyms: Any = None
    sql: str | None = None
    encoding: str | None = None
    fields: dict[str, str] = {}
    types: dict[str, str] = {}
    vectors: Vectors | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    encoder: str | None = None
    shards: Annotated[int, Meta(ge=1)] | None = None
    replicas: Annotated[int, Meta(ge=0)] | None = None
    without: frozenset[Role] = frozenset()
    force: bool = False
    discard_updates: bool = False

    def over(self, kept: Settings) -> Settings:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        # A column that is named anew no longer feeds the field that it did.
        fields = {
            field: column for field, column in kept.fields.items() if column not in self.fields.values()
        }
        given |= {"fields": fields | self.fields, "types": kept.types | self.types}
        if isinstance(self.catalog, str) and self.catalog.startswith("elasticsearch:"):
            given["source_index"] = self.catalog.removeprefix("elasticsearch:")
        return msgspec.convert(asdict(kept) | given, Settings)


def parse_options(given: dict[str, Any], es: str | None) -> Options:
    if isinstance(role := given.get("without"), str):
        given = given | {"without": [role]}
    if isinstance(encoder := given.get("encoder"), str | Path):
        folder = Path(encoder).expanduser()  # the next build may start from another
        is_folder = encoder not in ("auto", "none", "multilingual") and folder.is_dir()
        given = given | {"encoder": str(folder.resolve() if is_folder else encoder)}
    try:
        options = msgspec.convert(given, Options)
    except msgspec.ValidationError as error:
        raise RequestError(f"Bad option: {error}.") from error
    inputs = [role for role in ROLES if getattr(options, role) is not None]
    if not es and (options.shards, options.replicas) != (None, None):
        raise RequestError("Shards and replicas apply only to Elasticsearch: add --es URL or leave them out.")
    if both := options.without.intersection(inputs):
        raise RequestError(f"The {min(both)} are both given and dropped: leave out one of the two options.")
    if options.catalog is None and (options.sql or (not inputs and (options.fields or options.encoding))):
        raise RequestError("--sql, --field and --encoding say how to read an input: name it too.")
    return options
