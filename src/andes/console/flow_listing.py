"""A flow's definition as text to read and edit, with each error on its line."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from andes.services.flows.language.report import Error
from andes.services.flows.language.source import MAX_BYTES, Source
from andes.shared import strict_json

_WIDTH = 88
# A published definition has its keys sorted. These say what a thing is, so they come first.
_LEADING = (
    *("schemaVersion", "key", "id", "title", "description", "startRoles", "staffOnlyData", "type"),
    *("from", "event", "after", "system", "handler", "op", "when"),
)


class NumberedLine(NamedTuple):
    number: int
    text: str
    errors: list[Error]


@dataclass(frozen=True)
class Listing:
    text: str
    lines: list[NumberedLine]

    @property
    def errors(self) -> list[Error]:
        return [error for line in self.lines for error in line.errors]

    @property
    def excerpts(self) -> list[list[NumberedLine]]:
        """Each line that has an error, with its neighbours."""
        return [
            [near if near is line else near._replace(errors=[]) for near in self.lines[max(n - 1, 0) : n + 2]]
            for n, line in enumerate(self.lines)
            if line.errors
        ]


def text_of(value: Any) -> str:
    text = _laid_out(value, "")
    return text if len(text.encode()) <= MAX_BYTES else strict_json.encode(value)


def listing_of(text: str, errors: Iterable[Error] = (), source: Source | None = None) -> Listing:
    source, by_line = source or Source(text.encode()), defaultdict(list)
    for error in errors:
        by_line[source.position(error)[0]].append(error)
    return Listing(text, [NumberedLine(n, line, by_line.get(n, [])) for n, line in enumerate(text.split("\n"), 1)])


def _laid_out(value: Any, margin: str) -> str:
    """What fits on one line stays on one."""
    inner = f"{margin}  "
    if isinstance(value, Mapping):
        keys = [*(key for key in _LEADING if key in value), *(key for key in value if key not in _LEADING)]
        brackets, items = "{}", [f"{strict_json.encode(key)}: {_laid_out(value[key], inner)}" for key in keys]
    elif isinstance(value, list):
        brackets, items = "[]", [_laid_out(item, inner) for item in value]
    else:
        return strict_json.encode(value)
    line = ", ".join(items)
    if not items or (len(margin) + len(line) <= _WIDTH and "\n" not in line):
        return f"{brackets[0]}{line}{brackets[1]}"
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}{brackets[1]}"
