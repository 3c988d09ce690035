"""Writes the vectors of films and words as TensorBoard's projector loads them: TSV files and a config."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hybrid.errors import InputError
from hybrid.schema.arrays import Floats
from hybrid.schema.filters import DocIds, Not
from hybrid.schema.messages import MAX_TOTAL
from hybrid.schema.record import stored_fields
from hybrid.search.model import Model
from hybrid.search.searcher import Searcher
from hybrid.store.candidates import Candidates
from hybrid.store.protocol import Reader
from hybrid.store.retrieval import Retrieval, TextRetriever

MAX_POINTS = 100_000  # the projector shows no more

_CONFIG = "projector_config.pbtxt"
_MARK = "# Written by hybrid export-vectors.\n"
_ENTRY = (
    'embeddings {{\n  tensor_name: "{0}"\n  tensor_path: "{0}.tsv"\n  metadata_path: "{0}-labels.tsv"\n}}\n'
)


class _Points(NamedTuple):
    header: Sequence[str]
    labels: list[Sequence[object]]
    vectors: Floats


def export(searcher: Searcher, folder: Path, limit: int = MAX_POINTS) -> dict[str, int]:
    """Write the best-known films and the commonest words, up to `limit` of each. Returns how many."""
    _check_ours(folder)
    kinds = {"films": _films(searcher.reader, limit), "words": _words(searcher.model, limit)}
    folder.mkdir(parents=True, exist_ok=True)
    # First, so that an export that is cut short is still known as ours.
    entries = "".join(_ENTRY.format(kind) for kind, points in kinds.items() if points.labels)
    (folder / _CONFIG).write_text(_MARK + entries, encoding="utf-8")
    for kind, points in kinds.items():
        np.savetxt(folder / f"{kind}.tsv", points.vectors, fmt="%.4g", delimiter="\t")
        lines = ("\t".join(map(_cell, row)) + "\n" for row in [points.header, *points.labels])
        (folder / f"{kind}-labels.tsv").write_text("".join(lines), encoding="utf-8")
    return {kind: len(points.labels) for kind, points in kinds.items()}


def _check_ours(folder: Path) -> None:
    config = folder / _CONFIG
    if config.is_file() and config.read_bytes().startswith(_MARK.rstrip().encode()):
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already holds something else: name a new or empty folder.")


def _films(reader: Reader, limit: int) -> _Points:
    films = Candidates(list(_best_known(reader, limit)))
    placed = np.flatnonzero(films.vectors.any(axis=1))  # a film with no known word has no vector
    stored = [stored_fields(films.records[at]) for at in placed.tolist()]
    labels: list[Sequence[object]] = [
        (film.title, film.year, next(iter(film.genres), None), ", ".join(film.genres), film.id)
        for film in stored
    ]
    return _Points(("title", "year", "genre", "genres", "id"), labels, films.vectors[placed])


def _best_known(reader: Reader, limit: int) -> Iterator[bytes]:
    """A store returns only so many films at once, so each round leaves out those of the rounds before."""
    seen = np.zeros(0, np.int32)
    while len(seen) < limit:
        retriever = TextRetriever(
            {}, size=min(limit - len(seen), MAX_TOTAL), prior_weight=1.0, match_all=True
        )
        records = reader.retrieve(Retrieval(Not(DocIds(seen)), retriever)).text
        yield from records
        if len(records) < retriever.size:
            return
        seen = np.concatenate([seen, Candidates(records).doc_ids])


def _words(model: Model, limit: int) -> _Points:
    space = model.space
    terms = [term.decode() for term in space.terms.take(range(len(space.terms)))]
    idf = model.vocabulary.facts[model.vocabulary.lookup.find(terms), 0]
    placed = np.flatnonzero(space.vectors.any(axis=1))
    rows = placed[idf[placed].argsort(kind="stable")][:limit]
    labels: list[Sequence[object]] = [(terms[row], f"{idf[row]:.2f}") for row in rows.tolist()]
    return _Points(("term", "idf"), labels, space.vectors[rows].astype(np.float32))


def _cell(value: object) -> str:
    """The format has no quoting, so a tab or line break becomes a space.

    An apostrophe goes before what a spreadsheet would run as a formula, even from inside quotes.
    """
    text = "".join(char if char.isprintable() else " " for char in ("" if value is None else str(value)))
    return f"'{text}" if text.lstrip(' "').startswith(("=", "+", "-", "@")) else text
