"""Reads the wordings' files, and finds their wordings in a text.

A file has rules, each followed by its wordings, indented and parted by commas:

    runtime lte:                      the rule and its arguments; see meanings.py
        (within|at most) <length> [long], <length> or less
    sort? rating:                     "?" marks wordings that are as likely to be words of a title
        best, top
    origin KR + kind series:          one wording can say two things
        kdrama
    <length> minutes 30:              a way to fill a slot; see values.py
        half an hour

(a|b) is a choice, [a|b] is optional, and <name> is a slot. Wordings are indexed by their first token, and
compiled to a trie only when a query has that token, so a process pays for few of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, product
from typing import Any, NamedTuple

from hybrid.analysis.normalize import fold
from hybrid.analysis.wordlists import ENGLISH_STOP
from hybrid.query.constraints.wordings import certificates, numerals, tables
from hybrid.query.constraints.wordings.values import VALUES

_TOP = ""  # the slot that whole wordings fill
_ANY_DIGITS = "0"
_NUMERALS = {"<number>": numerals.numbers, "<digit>": numerals.digits}
_SINGLE_WORDS = ("glue", "or", "and")
_GROUP = re.compile(r"([(\[].*?[)\]])")
_SLOT = re.compile(r"(<\w+>)")
_SYMBOL = re.compile(r"<\w+>|[a-z]+|\d+|[<>]=|[^ ]")


class Meaning(NamedTuple):
    rule: str
    arguments: tuple[Any, ...] = ()


class Match(NamedTuple):
    stop: int
    meanings: tuple[Meaning, ...]
    is_weak: bool
    values: tuple[Any, ...]  # of its slots


class _Node:
    __slots__ = ("ends", "slots", "tokens")

    def __init__(self) -> None:
        self.tokens: dict[str, _Node] = {}
        self.slots: dict[str, _Node] = {}
        self.ends: list[tuple[tuple[Meaning, ...], bool]] = []


class Grammar:
    def __init__(self, *, chinese: bool) -> None:
        # By slot, then by first symbol: each wording with its rule.
        self._wordings: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
        self.single_words = dict.fromkeys(ENGLISH_STOP, "glue")
        files = ["english.txt", "chinese.txt"] if chinese else ["english.txt"]
        for slot, rule, wording in chain(*map(_file_wordings, files), _table_wordings(chinese)):
            if rule in _SINGLE_WORDS:
                self.single_words[wording] = rule
            else:
                for first in _firsts(wording):
                    self._wordings[slot][first].append((rule, wording))
        self.starts = cache(self._starts)
        self.root = cache(self._root)

    def may_match(self, tokens: Sequence[str]) -> bool:
        return not self.starts(_TOP).isdisjoint(tokens) or not "".join(tokens).isalpha()

    def _starts(self, slot: str) -> frozenset[str]:
        """The tokens that a slot can start with."""
        if slot in _NUMERALS:
            return numerals.NUMBER_WORDS | {_ANY_DIGITS}
        firsts = self._wordings[slot]
        return frozenset(firsts).union(*map(self.starts, filter(_SLOT.match, firsts)))

    def _root(self, slot: str, token: str) -> _Node:
        root, by_first = _Node(), self._wordings[slot]
        either = {token, _ANY_DIGITS} if token.isdecimal() else {token}
        inner = [name for name in by_first if name[-1] == ">" != name[0] and either & self.starts(name)]
        for first in token, *inner:
            for rule, wording in by_first.get(first, ()):
                meaning = _parse_rule(rule)
                for symbols in _expand(wording):
                    if symbols[0] == first:
                        _insert(root, symbols).ends.append(meaning)
        return root


@cache
def grammar(*, chinese: bool) -> Grammar:
    """Chinese queries borrow English words, so the Chinese grammar has both."""
    return Grammar(chinese=chinese)


class Matcher:
    """Matches one text."""

    def __init__(self, grammar: Grammar, tokens: Sequence[str]) -> None:
        self._grammar, self._tokens = grammar, tokens
        self._filled: dict[tuple[str, int], list[tuple[int, Any]]] = {}

    def longest(self, at: int) -> Match | None:
        """Of two that are as long, the one that is not weak."""
        best = None
        for match in self._matches(_TOP, at):
            if best is None or (match.stop, best.is_weak) > (best.stop, match.is_weak):
                best = match
        return best

    def _matches(self, slot: str, at: int) -> list[Match]:
        token, starts = self._tokens[at], self._grammar.starts(slot)
        if token not in starts:
            if not token[0].isdecimal() or _ANY_DIGITS not in starts:
                return []
            token = _ANY_DIGITS
        found: list[Match] = []
        self._walk(self._grammar.root(slot, token), at, (), found)
        return found

    def _walk(self, node: _Node, at: int, values: tuple[Any, ...], found: list[Match]) -> None:
        for meanings, is_weak in node.ends:
            found.append(Match(at, meanings, is_weak, values))
        if at < len(self._tokens):
            if following := node.tokens.get(self._tokens[at]):
                self._walk(following, at + 1, values, found)
            for slot, following in node.slots.items():
                for stop, value in self._fill(slot, at):
                    self._walk(following, stop, (*values, value), found)

    def _fill(self, slot: str, at: int) -> list[tuple[int, Any]]:
        filled = self._filled.get((slot, at))
        if filled is None:
            filled = self._filled[slot, at] = []
            if slot in _NUMERALS:
                filled += _NUMERALS[slot](self._tokens, at)
            else:
                for stop, [(rule, arguments)], _, values in self._matches(slot, at):
                    if (value := VALUES[rule](*arguments, *values)) is not None:
                        filled.append((stop, value))
        return filled


def _file_wordings(file: str) -> Iterator[tuple[str, str, str]]:
    slot = rule = ""
    for line in tables.lines(file):
        if line[0] == " ":
            yield from ((slot, rule, wording) for wording in tables.items(line))
        elif line[0] == "<":
            slot, _, rule = line[:-1].partition(" ")
        else:
            slot, rule = _TOP, line[:-1]


def _table_wordings(chinese: bool) -> Iterator[tuple[str, str, str]]:
    for slot, table in ("<country>", tables.countries()), ("<language>", tables.languages()):
        for code, row in table.items():
            for name in row.names + row.chinese if chinese else row.names:
                yield slot, f"same {code}", fold(name).replace("'", "")
            for adjective in row.adjectives:
                yield "<demonym>", f"same {code}", adjective.lower()
    for name in certificates.UNMISTAKABLE:
        yield "<named_certificate>", f"same {name.replace(' ', '')}", name
    for name in certificates.SHORT:
        yield "<certificate>", f"same {name}", name
    yield "<certificate>", "same", "<named_certificate>"


def _choices(piece: str) -> list[str]:
    if piece[0] == "(":
        return piece[1:-1].split("|")
    return [*piece[1:-1].split("|"), ""] if piece[0] == "[" else [piece]


def _firsts(wording: str) -> set[str]:
    if wording[0] not in "([":
        return {_first_symbol(wording)}
    stop = wording.index(")" if wording[0] == "(" else "]") + 1
    firsts = set(map(_first_symbol, wording[1 : stop - 1].split("|")))
    return firsts | _firsts(wording[stop + 1 :]) if wording[0] == "[" else firsts


def _first_symbol(text: str) -> str:
    word = text.partition(" ")[0]
    return word if word.isascii() else _SYMBOL.findall(word)[0]


@cache
def _expand(wording: str) -> list[list[str]]:
    pieces = [_choices(piece) for piece in _GROUP.split(wording) if piece.strip()]
    return [_SYMBOL.findall(" ".join(choice)) for choice in product(*pieces)]


def _insert(node: _Node, symbols: list[str]) -> _Node:
    for symbol in symbols:
        edges = node.slots if _SLOT.match(symbol) else node.tokens
        node = edges.get(symbol) or edges.setdefault(symbol, _Node())
    return node


@cache
def _parse_rule(text: str) -> tuple[tuple[Meaning, ...], bool]:
    meanings = []
    for part in text.replace("?", "").split(" + "):
        rule, *arguments = part.split()
        meanings.append(Meaning(rule, tuple(int(each) if each.isdecimal() else each for each in arguments)))
    return tuple(meanings), "?" in text
