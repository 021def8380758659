"""The values worth trying for a field of a decision: one from each range that its rules can tell apart.

Every value fits the field's schemas, so whatever is found with them can really happen. If a value is left out,
the search may miss a gap or an overlap between rules, but it never reports a false one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from itertools import islice, pairwise
from typing import Any

from andes.services.flows.language import pointers
from andes.services.flows.language.budget import Budget
from andes.services.flows.language.checks.draft import Draft, Part, each
from andes.services.flows.language.checks.updates import Paths, Writes
from andes.services.flows.language.conditions import instant, is_date, is_missing, kind
from andes.services.flows.language.pointers import Path
from andes.services.flows.language.scope import Scope
from andes.services.flows.language.shapes import Shape

_OTHER_TEXTS = (
    *("other", "another", "XX", "ZZ", "XXX", "ZZZ", "x", "0", "", "2000-01-01", "2000-01-01T00:00:00Z"),
    *("00000000-0000-4000-8000-000000000000", "someone@example.com", "https://example.com/"),
)
# The cost of checking a value against a schema, in steps of the search.
_STEPS_TO_FIT = 100


@dataclass
class Domain:
    """What is known of the values at a path when a decision is made."""

    # Fields that hold the same value, because an update has just copied it, share this.
    origin: Path
    shapes: list[Shape]
    may_be_missing: bool = False
    # Whether it can be missing although its parent is there.
    is_optional: bool = False
    # If this is set, only these values are tried. That happens when an update has just written a literal to the field,
    # or when we cannot be sure that any value is possible.
    only: list[Any] | None = None
    literals: list[Any] = field(default_factory=list)
    # Whether the field is compared with another field, in which case several values are tried from each range.
    is_linked: bool = False

    def values(self, budget: Budget) -> list[Any]:
        if self.only is not None:
            return self.only
        found: list[Any] = []
        for attempts in self._ranges():
            fitting = (value for value in attempts if budget.afford(_STEPS_TO_FIT) and self._fits(value))
            found += islice(fitting, 4 if self.is_linked else 1)
            if budget.is_spent:
                break
        return found

    def _fits(self, value: Any) -> bool:
        # An object is only tested for being there, and its fields have domains of their own.
        return kind(self.shapes[0]) == "object" or all(shape.fits(value) for shape in self.shapes)

    def _ranges(self) -> Iterator[Iterable[Any]]:
        shape = self.shapes[0]
        if options := next((each.options for each in self.shapes if each.options), None):
            yield from ([option] for option in options if option is not None)
        elif kind(shape) == "boolean":
            yield from ([True], [False])
        elif kind(shape) == "number":
            points = {*self.literals, *(bound for each in self.shapes for bound in each.bounds)} or {0}
            for numbers in _number_ranges(sorted(map(Decimal, points))):
                yield (spelled for number in numbers for spelled in _spellings(number, "decimal" in shape.types))
        elif kind(shape) == "object":
            yield [{}]
        elif kind(shape) == "array":
            items = list(dict.fromkeys(self.literals))
            if "decimal" in shape.items.types:
                items = [f"{Decimal(item):f}" for item in items]
            yield from ([chosen] for chosen in ([], *([item] for item in items), items))
        else:
            named = dict.fromkeys(self.literals)
            yield from ([text] for text in named)
            if is_date(shape):
                yield from ([near] for text in named for near in _dates_beside(text))
            yield (text for text in (*_OTHER_TEXTS, max(named, key=len, default="") + "x") if text not in named)


def _number_ranges(points: list[Decimal]) -> list[list[Decimal]]:
    """Each point, and a few round numbers from each range between them and beyond."""
    with localcontext(prec=200):
        first, last = points[0].to_integral_value(ROUND_CEILING), points[-1].to_integral_value(ROUND_FLOOR)
        ranges = [[first - 1, first - 2, first - 3]]
        for low, high in pairwise(points):
            above, below = low.to_integral_value(ROUND_FLOOR) + 1, high.to_integral_value(ROUND_CEILING) - 1
            tenth = Decimal("0.1")
            inside = (above, below, above + tenth, low + tenth, above + 1, low + tenth / 10, (low + high) / 2)
            ranges += [[low], [number for number in dict.fromkeys(inside) if low < number < high]]
        return [*ranges, [points[-1]], [last + 1, last + 2, last + 3]]


def _dates_beside(text: str) -> list[str]:
    """The day before and the day after a date, or the seconds on either side of a date-time."""
    moment = instant(text)
    if moment is None or not 1 < moment.year < 9999:
        return []
    if moment.tzinfo is None:
        return [(moment + timedelta(days=step)).date().isoformat() for step in (-1, 1)]
    return [(moment + timedelta(seconds=step)).isoformat() for step in (-1, 1)]


def _spellings(number: Decimal, as_text: bool) -> Iterator[Decimal | str]:
    if not as_text:
        yield number
        return
    yield f"{number:f}"
    if Decimal(with_cents := f"{number:.2f}") == number:
        yield with_cents


class Origins:
    """Traces each field of a decision back to the source of its value."""

    def __init__(self, draft: Draft, transition: Part, scope: Scope, writes: Writes) -> None:
        self._draft, self._scope, self._writes = draft, scope, writes
        self._updates = {pointers.parse(u["path"]): u["source"] for _, u in each(transition, "updates")}
        self._just_written = Paths(path for path in self._updates if len(path) < 64)

    def domain(self, path: Path) -> Domain:
        root, rest = self._scope.split(path)
        roots = [self._scope.roots[root]]
        if root != ("data",):
            return _domain(path, rest, roots)
        if target := self._just_written.containing(rest):
            return self._copied(path, self._updates[target], rest[len(target) :])
        initial = self._draft.initial_data
        if not rest or self._writes.targets.overlapping(rest) or initial is None:
            found = _domain(path, rest, roots)
            # Whether the field has been written by now depends on the states that the request went through, so we do
            # not claim that it can be missing.
            found.may_be_missing = False
            return found
        return _domain(path, rest, [*roots, initial] if initial.at(rest) else roots)

    def _copied(self, path: Path, source: Part, rest: Path) -> Domain:
        found = _domain(path, path[1:], [self._draft.data])
        if "value" in source:
            value = pointers.read(source["value"], rest)
            missing = is_missing(value)
            fitting = [value] if not missing and found.shapes[0].fits(value) else []
            return Domain(path, found.shapes, missing, missing, fitting)
        origin = (*pointers.parse(source["ref"]), *rest)
        if not self._scope.shape(origin) or (origin[0] == "data" and self._just_written.overlapping(origin[1:])):
            return Domain(path, found.shapes, only=[])
        copied = self.domain(origin)
        if kind(copied.shapes[0]) != kind(found.shapes[0]):
            return Domain(path, found.shapes, only=[])
        copied.shapes += found.shapes
        # If a caller leaves the source out, the target keeps a value that is not known here.
        copied.may_be_missing &= origin[0] == "results" and found.may_be_missing
        return copied


def _domain(origin: Path, path: Path, roots: list[Shape | None]) -> Domain:
    shapes = [root for root in roots if root]
    may_be_missing = is_optional = is_tied = False
    for step in path:
        is_tied |= any(shape.has_branches or shape.options is not None for shape in shapes)
        is_optional = all(step not in shape.required and "array" not in shape.types for shape in shapes)
        shapes = [child for shape in shapes if (child := shape.child(step))]
        is_optional |= all("null" in shape.types and shape.fits(None) for shape in shapes)
        may_be_missing |= is_optional
    # Where a schema ties fields to one another, values that fit one by one may not fit together.
    return Domain(origin, shapes, only=[]) if is_tied else Domain(origin, shapes, may_be_missing, is_optional)
