"""Typer validates every value with pydantic, whose import would take a fifth of a new process's query.

These classes leave text, and options that were not given, as they are.
"""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_TEXT = (str, list[str])


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _sparing(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _sparing(super().get_params(ctx))


def _sparing(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        vars(parameter).setdefault("get_runtime_param", _Conversion(parameter))
    return parameters


class _Conversion:
    def __init__(self, parameter: Any) -> None:
        self._validating = parameter.get_runtime_param
        self._is_text = parameter.type_descriptor.annotation in _TEXT

    def __call__(self) -> _Conversion:
        return self

    def coerce(self, value: Any, **where: Any) -> Any:
        if value is None or self._is_text:
            return list(value) if isinstance(value, tuple) else value
        return self._validating().coerce(value, **where)
