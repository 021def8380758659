"""For testing an adapter with no system and no database."""

from collections.abc import Collection, Mapping
from typing import Any

from andes.adapters.kit.feed import Row
from andes.adapters.kit.fields import Fields


class Canned:
    """Stands in for an HttpSystem: it gives these replies in turn, and notes what was asked."""

    def __init__(self, *replies: object) -> None:
        self._replies = iter(replies)
        self.calls: list[tuple[str, str, object]] = []

    async def call(
        self, method: str, path: str, *, query: Mapping[str, object] | None = None, body: object = None, **_: object
    ) -> tuple[int, Any]:
        self.calls.append((method, path, query or body))
        return 200, next(self._replies)


def let_in(row: Row, allowed: Collection[str]) -> Fields:
    """The row as a translation gets it from the raw topic."""
    return Fields(row.as_record("test", "test", allowed, 0))
