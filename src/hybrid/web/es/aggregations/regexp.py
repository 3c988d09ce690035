"""Lucene's regular expressions, run by RE2, whose time no pattern can make more than linear."""

import re
from collections.abc import Sequence

from hybrid.errors import RequestError
from hybrid.web.es.dsl import unsupported

_TOKEN = re.compile(r"\\.|\[\^?(?:\\.|[^\]\\])+\]|[*+?]+|\{\d+(?:,\d*)?\}|.", re.DOTALL)
_LETTER = re.compile(r"([a-z\d])|\[([a-z])\2\]", re.IGNORECASE | re.ASCII)  # `[aA]` too


def matching(pattern: str, texts: Sequence[str]) -> list[bool]:
    """Whether the pattern matches the whole of each text."""
    import pyarrow as pa
    import pyarrow.compute as pc

    whole = f"(?s)^(?:{''.join(map(_in_re2, _TOKEN.findall(pattern)))})$"
    try:
        found: list[bool] = pc.match_substring_regex(pa.array([*texts, ""], pa.string()), whole).to_pylist()
    except pa.ArrowInvalid:
        raise RequestError(f"The pattern [{pattern}] is malformed or too large.") from None
    return found[:-1]  # with no text at all, the pattern would not have been checked


def required_letters(pattern: str) -> str:
    """The longest run of letters that every match has, in some letter case."""
    tokens, depth, letters = _TOKEN.findall(pattern), 0, []
    for token, following in zip(tokens, [*tokens[1:], "."], strict=False):
        depth += (token == "(") - (token == ")")
        if token == "|" and not depth:
            return ""
        letter = not depth and following[0] not in "*+?{" and _LETTER.fullmatch(token)
        letters.append(letter[1] or letter[2] if letter else " ")
    return max("".join(letters).split(), key=len, default="")


def _in_re2(token: str) -> str:
    if token in '"~&<@#':
        raise unsupported(token, "not as an operator of a pattern; put a backslash before it")
    if token[0] in "*+?":  # Lucene applies one after the other, so that `a+?` is `a*`
        return token[0] if len(set(token)) == 1 else "*"
    if token[0] == "\\" and len(token) == 2 and token[1] not in "dDsSwW":
        return rf"\x{{{ord(token[1]):x}}}"
    return f"\\{token}" if token in "^$" else token
