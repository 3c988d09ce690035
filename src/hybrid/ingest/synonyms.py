"""Synonyms in Solr's format: `a, b, c` mean one another, and `a, b => c` are replaced by c."""

import re
from contextlib import closing

from hybrid.ingest import cells
from hybrid.ingest.formats.text import Text
from hybrid.ingest.limits import MAX_SYNONYMS_IN_RULE
from hybrid.ingest.notes import Notes
from hybrid.ingest.source import Source
from hybrid.schema.dataset import FileReport, Synonym

_ARROW = re.compile(r"(?<!\\)=>")
_PHRASE = re.compile(r"(?:\\.|[^,，、\\])+")


def read_synonyms(source: Source) -> tuple[list[Synonym], FileReport]:
    """As in Solr, the rules for one phrase add up."""
    notes, rules = Notes(source.name), 0
    meanings: dict[str, dict[str, None]] = {}
    with source.open() as file, closing(Text(file, notes)) as text:
        for number, line in enumerate(text.lines(), 1):
            if line.isspace() or line.lstrip().startswith("#"):
                continue
            try:
                phrases, targets = _rule(line)
            except ValueError:
                notes.add("left out for being neither `a, b` nor `a => b`", number, line.strip())
                continue
            if max(len(phrases), len(targets)) > MAX_SYNONYMS_IN_RULE:
                raise notes.error(f"a rule lists at most {MAX_SYNONYMS_IN_RULE} phrases: split it.", number)
            rules += 1
            for phrase in phrases:
                meanings.setdefault(phrase, {}).update(dict.fromkeys(targets))
    if not rules and (problems := notes.problems()):
        raise notes.error(f"has no rule in Solr's format: {problems[0]}.")
    synonyms = [
        Synonym(phrase, others, replaces=phrase not in meant)
        for phrase, meant in meanings.items()
        if (others := tuple(other for other in meant if other != phrase))
    ]
    return synonyms, FileReport("synonyms", source.name, rules, warnings=notes.remarks + notes.problems())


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
