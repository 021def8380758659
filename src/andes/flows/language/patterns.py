"""Editors' regular expressions, on an engine that never backtracks, with a budget for the text that they read.

Linear time still means the pattern's size times the text's length, so each match is charged that much.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NamedTuple

import jsonschema_rs

MAX_LENGTH = 500
# In KiB of compiled pattern, times characters matched.
_ALLOWANCE = 8_000_000
_SIZES_IN_KIB = (4, 32, 256, 2048)


class Budget:
    """Work that may still be done. It counts steps and not time, so a definition gets the same verdict everywhere."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def afford(self, steps: int) -> bool:
        self.left -= steps
        return not self.is_spent

    @property
    def is_spent(self) -> bool:
        return self.left < 0


class Compiled(NamedTuple):
    validator: jsonschema_rs.Draft202012Validator
    kib: int


_budget: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def metered() -> Iterator[Budget]:
    """Every match inside shares one budget, that of the outermost block."""
    budget = _budget.get(None) or Budget(_ALLOWANCE)
    token = _budget.set(budget)
    try:
        yield budget
    finally:
        _budget.reset(token)


@lru_cache(maxsize=128)
def compiled(pattern: str) -> Compiled | None:
    """None if it is too large, or is not a pattern that can be matched without backtracking."""
    for kib in _SIZES_IN_KIB if len(pattern) <= MAX_LENGTH else ():
        options = jsonschema_rs.RegexOptions(size_limit=kib * 1024)
        try:
            return Compiled(jsonschema_rs.Draft202012Validator({"pattern": pattern}, pattern_options=options), kib)
        except jsonschema_rs.ValidationError:
            continue
    return None


class Keyword:
    """Takes the place of JSON Schema's `pattern`."""

    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]) -> None:
        pattern = compiled(value)
        assert pattern is not None
        self._source, self._pattern = value, pattern

    def validate(self, instance: Any) -> None:
        if isinstance(instance, str) and not (
            _budget.get().afford((len(instance) + 1) * self._pattern.kib) and self._pattern.validator.is_valid(instance)
        ):
            raise ValueError(self._source)
