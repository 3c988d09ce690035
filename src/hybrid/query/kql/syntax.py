"""What a KQL text says, before its names are looked up."""

import re
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from hybrid.errors import RequestError
from hybrid.schema.messages import MAX_FILTER_LENGTH

MAX_DEPTH = 20  # operators within operators; Elasticsearch refuses a query 30 deep

_GRAMMAR = r"""
?start: any{test}
?test: "(" any{test} ")"
     | literal ":" "{" any{test} "}" -> within
     | literal COMPARISON literal -> compare
     | literal ":" value -> match
     | literal
?value: "(" any{value} ")" | literal
?any{x}: all{x} (_OR all{x})*
?all{x}: negated{x} (_AND negated{x})*
?negated{x}: _NOT negated{x} -> none
           | x
literal: QUOTED | UNQUOTED

_OR.2: /or(?![^\s()"{}])/i
_AND.2: /and(?![^\s()"{}])/i
_NOT.2: /not(?![^\s()"{}])/i
COMPARISON: /[<>]=?/
QUOTED: /"(?:[^"\\]|\\.)*"/s
UNQUOTED: WORD (/\s+(?!(?i:or|and|not)(?![^\s()"{}]))/ WORD)*
WORD: /(?:T\d\d:\d\d(?::\d\d[.\d]*)?(?:[+-]\d\d:\d\d)?|[^\s\\():<>"{}]|\\.)++/
%ignore /\s+/
"""
_PART = re.compile(r"\\u[0-9a-fA-F]{4}|\\.|\*|[^\\*]+", re.DOTALL)
_ESCAPES = {"t": "\t", "r": "\r", "n": "\n"}


class Literal(Struct, frozen=True):
    pieces: tuple[str, ...]  # more than one if there are wildcards between them
    is_quoted: bool
    depth: int = 0

    @property
    def text(self) -> str:
        return "*".join(self.pieces)


class Node(Struct, frozen=True):
    operator: str  # "or", "and", "not", "{", ":" or a comparison
    operands: tuple[Node | Literal, ...]
    name: Literal | None = None  # what stands before the operator, unless that is logical
    depth: int = 0


def _node(operator: str, *operands: Node | Literal, name: Literal | None = None) -> Node:
    depth = max(operand.depth for operand in operands) + 1
    if depth > MAX_DEPTH:
        raise RequestError(f"The filter is nested more than {MAX_DEPTH} deep: simplify it.")
    return Node(operator, operands, name, depth)


def _literal(source: str) -> Literal:
    is_quoted, pieces = source.startswith('"'), [""]
    for part in _PART.findall(source[1:-1] if is_quoted else source):
        if part == "*" and not is_quoted:
            pieces.append("")
        elif part.startswith("\\"):
            pieces[-1] += chr(int(part[2:], 16)) if len(part) > 2 else _ESCAPES.get(part[1], part[1])
        else:
            pieces[-1] += part
    # As in JSON, two escapes may make one character.
    whole = (piece.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for piece in pieces)
    return Literal(tuple(whole), is_quoted)


@cache
def _parser() -> Any:
    from lark import Lark, Transformer, v_args

    @v_args(inline=True)
    class Builder(Transformer[str, Node | Literal]):
        def any(self, *operands: Node | Literal) -> Node:
            return _node("or", *operands)

        def all(self, *operands: Node | Literal) -> Node:
            return _node("and", *operands)

        def none(self, operand: Node | Literal) -> Node:
            return _node("not", operand)

        def within(self, name: Literal, inner: Node | Literal) -> Node:
            return _node("{", inner, name=name)

        def match(self, name: Literal, values: Node | Literal) -> Node:
            return _node(":", values, name=name)

        def compare(self, name: Literal, comparison: str, value: Literal) -> Node:
            return _node(str(comparison), value, name=name)

        def literal(self, source: str) -> Literal:
            return _literal(source)

    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=Builder())


@lru_cache(maxsize=256)
def parse(text: str) -> Node | Literal:
    from lark import UnexpectedInput, UnexpectedToken

    if len(text) > MAX_FILTER_LENGTH:
        raise RequestError(f"The filter is longer than {MAX_FILTER_LENGTH:,} characters: shorten it.")
    try:
        syntax: Node | Literal = _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise RequestError(
                f"The filter ends too soon, after {text[-30:]!r}: add the value or bracket that it lacks."
            ) from None
        at = error.pos_in_stream or 0
        raise RequestError(
            f"The filter has bad syntax at character {at + 1}, {text[at : at + 20]!r}: join tests with "
            '`and` or `or`, and quote a value that has those words or any of \\():<>"{}.'
        ) from None
    return syntax
