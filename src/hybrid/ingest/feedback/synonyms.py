"""Synonyms in Solr's format: `a, b, c` mean one another, and `a, b => c` are replaced by c."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing

from hybrid.ingest import cells
from hybrid.ingest.formats.text import Text
from hybrid.ingest.limits import MAX_SYNONYMS_IN_RULE
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import Rows, Source
from hybrid.schema.dataset import FileReport, Synonym

_ARROW = re.compile(r"(?<!\\)=>")
_PHRASE = re.compile(r"(?:\\.|[^,，、\\])+")


def read_synonyms(source: Source | Rows) -> tuple[str, FileReport]:
    """The text, without the lines that are no rule."""
    notes = Notes(source.name)
    if isinstance(source, Rows):
        lines = [f"{str(line).rstrip()}\n" for line in source.data]
    else:
        with source.open() as file, closing(Text(file, notes, source.encoding)) as text:
            lines = list(text.lines())
    rules = dict(_rules(lines, notes))
    if not rules and (problems := notes.problems()):
        raise notes.error(f"has no rule in Solr's format: {problems[0]}.")
    kept = "".join(line for number, line in enumerate(lines, 1) if number in rules or _is_remark(line))
    report = FileReport("synonyms", source.name, len(rules), warnings=notes.remarks + notes.problems())
    return kept.encode(errors="replace").decode(), report


def parse_synonyms(text: str) -> list[Synonym]:
    """As in Solr, the rules for one phrase add up. A line that is no rule is an error."""
    notes = Notes("the synonyms")
    notes.strict = True
    meanings: dict[str, dict[str, None]] = {}
    for _, (phrases, targets) in _rules(io.StringIO(text.removeprefix("\ufeff"), newline=None), notes):
        for phrase in phrases:
            meanings.setdefault(phrase, {}).update(dict.fromkeys(targets))
    return [
        Synonym(phrase, others, replaces=phrase not in meant)
        for phrase, meant in meanings.items()
        if (others := tuple(other for other in meant if other != phrase))
    ]


def _rules(lines: Iterable[str], notes: Notes) -> Iterator[tuple[int, tuple[list[str], list[str]]]]:
    for number, line in enumerate(lines, 1):
        if _is_remark(line):
            continue
        try:
            rule = _rule(line)
        except ValueError:
            notes.add("left out for being neither `a, b` nor `a => b`", number, line.strip())
            continue
        if max(map(len, rule)) > MAX_SYNONYMS_IN_RULE:
            raise notes.error(f"a rule lists at most {MAX_SYNONYMS_IN_RULE} phrases: split it.", number)
        yield number, rule


def _is_remark(line: str) -> bool:
    return line.isspace() or line.lstrip().startswith("#")


def _rule(line: str) -> tuple[list[str], list[str]]:
    sides = [_phrases(side) for side in _ARROW.split(line)]
    if len(sides) == 1 and len(sides[0]) > 1:
        return sides[0], sides[0]
    if len(sides) == 2 and all(sides):
        return sides[0], sides[1]
    raise ValueError(line)


def _phrases(side: str) -> list[str]:
    unescaped = (re.sub(r"\\(.)", r"\1", phrase) for phrase in _PHRASE.findall(side))
    return [phrase.lower() for phrase in map(cells.text, unescaped) if phrase]
