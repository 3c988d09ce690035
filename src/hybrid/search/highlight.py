"""Where do a query's words stand in a text?"""

import re

from hybrid.analysis.analyzer import stem
from hybrid.analysis.normalize import HAN, fold, has_han, runs
from hybrid.query.intent import FILLER

_PIECE = re.compile(rf"[{HAN}]+|(?:[^\W_{HAN}]|[\u0300-\u036f]|['’](?=\w))+")


def highlight(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Spans of code points, in order, that never touch or overlap."""
    wanted = {stem(word) for word in [word for word in words if word not in FILLER] or words}
    chinese = [word for word in wanted if has_han(word)]
    found = []
    for piece in _PIECE.finditer(text):
        if has_han(piece[0]):
            folded = fold(piece[0])  # character for character, so positions hold
            matches = (match for word in chinese for match in re.finditer(re.escape(word), folded))
            found += [(piece.start() + match.start(), piece.start() + match.end()) for match in matches]
        elif not wanted.isdisjoint(map(stem, runs(piece[0]))):
            found.append(piece.span())
    spans: list[tuple[int, int]] = []
    for start, stop in sorted(found):
        if spans and start <= spans[-1][1]:
            start, stop = spans[-1][0], max(stop, spans.pop()[1])
        spans.append((start, stop))
    return spans
