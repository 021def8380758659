"""Searches a decision for values that match two rules, or none.

Each field gets a finite list of values, and a condition becomes a union of boxes, each of which allows some values of
every field. A box is one integer: a bit for each value, and a spare bit above each field's. Two boxes intersect by
`&`, and adding the full box carries into every spare bit exactly when no field is empty.

Whatever is found is confirmed by the runtime's own evaluation, so a search that runs out of budget can only miss.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from andes.services.flows.language import pointers
from andes.services.flows.language.budget import Budget
from andes.services.flows.language.checks.domains import Domain, Origins
from andes.services.flows.language.conditions import Comparison, Condition, Exists, Junction, is_missing, kind, number
from andes.services.flows.language.pointers import ABSENT, Path
from andes.services.flows.language.scope import Constant, Reference

Witness = dict[Path, Any]
_MAX_BOXES = 2000
_MAX_OVERLAPS_OF_A_RULE = 3
_MIRRORED = {"lt": "gt", "lte": "gte", "gt": "lt", "gte": "lte"}
# The cost of making or evaluating one test, in steps of the search.
_STEPS_FOR_A_TEST = 40


class _OutOfBudget(Exception):
    pass


class _Field:
    """A field's part of a box: a bit for each of its values, then one for being missing, then a spare bit."""

    def __init__(self, domain: Domain, shift: int, budget: Budget) -> None:
        self.domain, self.shift = domain, shift
        self.values = domain.values(budget)
        self.keys = self.values
        if kind(domain.shapes[0]) in ("number", "string", "boolean"):
            is_numeric = kind(domain.shapes[0]) == "number"
            by_key = {number(value) if is_numeric else value: value for value in self.values}
            self.keys = sorted(by_key)
            self.values = [by_key[key] for key in self.keys]
        count = len(self.values)
        self.present = ((1 << count) - 1) << shift
        self.all = self.present | (domain.may_be_missing << (shift + count))
        self.span = ((2 << count) - 1) << shift
        self.spare = 2 << (shift + count)

    def matching(self, op: str, key: Any) -> int:
        below, up_to = (((1 << find(self.keys, key)) - 1) << self.shift for find in (bisect_left, bisect_right))
        chosen = {"lt": below, "lte": up_to, "gt": ~up_to, "gte": ~below, "eq": up_to ^ below, "ne": ~(up_to ^ below)}
        return chosen[op] & self.present

    def containing(self, key: Any, is_numeric: bool) -> int:
        holders = (n for n, items in enumerate(self.values) if key in (number(items) if is_numeric else items))
        return sum(1 << index for index in holders) << self.shift

    def first(self, box: int) -> Any:
        bits = (box & self.present) >> self.shift
        return self.values[(bits & -bits).bit_length() - 1] if bits else ABSENT


class Coverage:
    def __init__(self, rules: Mapping[int, Condition], origins: Origins, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self._tests = {index: list(_tests(rule)) for index, rule in rules.items()}
        self._fields: dict[Path, _Field] = {}
        self._boxes: dict[int, list[int]] = {}
        self._full = self._spans = self._spares = 0
        self._toll = 1
        try:
            self._lay_out(origins)
            for index, rule in rules.items():
                self._boxes[index] = self._union(rule, is_wanted=True)
        except _OutOfBudget:
            pass

    def overlaps(self) -> Iterator[tuple[int, int, Witness]]:
        try:
            for later in self._boxes:
                yield from islice(self._overlaps_of(later), _MAX_OVERLAPS_OF_A_RULE)
        except _OutOfBudget:
            return

    def gap(self) -> Witness | None:
        """Finds values that no rule matches, by subtracting each box from the whole space until a piece is left."""
        fields = list(dict.fromkeys(self._fields.values()))
        waiting = [(self._full, [box for boxes in self._boxes.values() for box in boxes])]
        try:
            while waiting:
                piece, boxes = waiting.pop()
                self._spend(len(boxes) + 3 * len(fields) + 10)
                if not self._is_inhabited(piece):
                    continue
                touching = self._touching(piece, boxes)
                if not touching and (witness := self._confirmed(piece, self._rules, matching=False)):
                    return witness
                if touching and not any(piece & box == piece for box in touching):
                    taken, others = touching[0], touching[1:]
                    for field in fields:
                        if piece & field.all & ~taken:
                            waiting.append((piece & ~(taken & field.all), others))
                            piece &= taken | ~field.all
        except _OutOfBudget:
            pass
        return None

    def _overlaps_of(self, later: int) -> Iterator[tuple[int, int, Witness]]:
        mine = self._boxes[later]
        for earlier, theirs in self._boxes.items():
            if earlier == later:
                return
            self._spend((len(mine) + 1) * (len(theirs) + 4))
            shared = (box & other for box in mine for other in self._touching(box, theirs))
            for box in shared:
                if witness := self._confirmed(box, (earlier, later), matching=True):
                    yield earlier, later, witness
                    break

    def _lay_out(self, origins: Origins) -> None:
        by_origin: dict[Path, Domain] = {}
        domains: dict[Path, Domain] = {}
        links = []
        for test in (test for tests in self._tests.values() for test in tests):
            self._spend(_STEPS_FOR_A_TEST)
            paths = _paths(test)
            for path in paths:
                if path not in domains:
                    domain = origins.domain(path)
                    domains[path] = by_origin.setdefault(domain.origin, domain)
                    if domains[path] is not domain:
                        domains[path].shapes += domain.shapes
            if len(paths) == 2:
                links.append((domains[paths[0]], domains[paths[1]]))
            elif isinstance(test, Comparison):
                domains[paths[0]].literals += _literals(test)
        # The links are followed forwards and then backwards, so that a literal spreads along a chain of comparisons.
        for one, other in (*links, *reversed(links)):
            self._spend(len(one.literals) + len(other.literals))
            shared = list(dict.fromkeys((*one.literals, *other.literals, *_options(one), *_options(other))))
            one.literals, other.literals = shared, shared
            one.is_linked = other.is_linked = True
        fields = {}
        for origin, domain in by_origin.items():
            field = fields[origin] = _Field(domain, self._spares.bit_length(), self._budget)
            self._full |= field.all
            self._spans |= field.span
            self._spares |= field.spare
            self._toll = 1 + self._spares.bit_length() // 2000
            self._spend(_STEPS_FOR_A_TEST)
        self._fields = {path: fields[domain.origin] for path, domain in domains.items()}

    def _union(self, condition: Condition, *, is_wanted: bool) -> list[int]:
        """Returns the boxes in which the condition equals `is_wanted`. Past a limit, some are left out."""
        if not isinstance(condition, Junction):
            return [box for box in self._test_boxes(condition, is_wanted) if self._is_inhabited(box)]
        is_wanted ^= condition.op == "not"
        unions = [self._union(part, is_wanted=is_wanted) for part in condition.parts]
        if (condition.op == "and") != is_wanted:
            return self._merged([box for union in unions for box in union])
        boxes = [self._full]
        for union in unions:
            self._spend(3 * len(boxes) * len(union))
            boxes = list({box & other: None for box in boxes for other in self._touching(box, union)})[:_MAX_BOXES]
        return boxes

    def _merged(self, boxes: list[int]) -> list[int]:
        """Joins the boxes that narrow the same single field."""
        joined: dict[int, int] = {}
        others = []
        self._spend(3 * len(boxes))
        for box in boxes:
            narrowed = ((self._full ^ box) + self._spans) & self._spares
            if narrowed.bit_count() > 1:
                others.append(box)
            else:
                joined[narrowed] = joined.get(narrowed, 0) | box
        return [*joined.values(), *others][:_MAX_BOXES]

    def _test_boxes(self, test: Comparison | Exists, is_wanted: bool) -> Iterator[int]:
        def box(field: _Field, bits: int) -> int:
            self._spend(_STEPS_FOR_A_TEST)
            return self._full & (~field.all | (bits if is_wanted else ~bits))

        fields = [self._fields[path] for path in _paths(test)]
        field = fields[-1]
        if isinstance(test, Exists):
            yield box(field, field.present)
        elif isinstance(test.right, Constant):
            keys = _literals(test)
            self._spend(10 * len(keys))
            yield box(field, sum(field.matching("eq" if test.op == "in" else test.op, key) for key in keys))
        elif isinstance(test.left, Constant):
            yield box(field, self._beside(test, _literals(test)[0], field))
        else:
            left = fields[0]
            for index, key in enumerate(left.keys):
                yield box(field, self._beside(test, key, field)) & (~left.all | 1 << (left.shift + index))
            if not is_wanted:
                yield self._full & ~left.present

    def _beside(self, test: Comparison, left: Any, right: _Field) -> int:
        """The values of the right-hand field that pass the test, given the left-hand value."""
        if test.op != "in":
            return right.matching(_MIRRORED.get(test.op, test.op), left)
        self._spend(5 * sum(len(items) + 1 for items in right.values))
        return right.containing(left, test.is_numeric)

    def _confirmed(self, box: int, rules: Iterable[int], *, matching: bool) -> Witness | None:
        tests = [test for index in rules for test in self._tests[index]]
        paths = list(dict.fromkeys(path for test in tests for path in _paths(test)))
        self._spend(_STEPS_FOR_A_TEST * len(tests) + len(paths) ** 2 // 10)
        values: dict[str, Any] = {}
        for path in sorted(paths, key=len):
            values = pointers.written(values, path, self._fields[path].first(box))
        witness = {path: pointers.read(values, path) for path in paths}
        for path, value in witness.items():
            field, has_parent = self._fields[path], not is_missing(pointers.read(values, path[:-1]))
            if is_missing(value) and has_parent and not field.domain.is_optional:
                return None
            # An example cannot give both a whole array and one of its items.
            if isinstance(value, dict) and kind(field.domain.shapes[0]) == "array":
                return None
        return witness if all(self._rules[index].holds(values) == matching for index in rules) else None

    def _touching(self, box: int, others: list[int]) -> list[int]:
        spans, spares = self._spans, self._spares
        return [other for other in others if ((box & other) + spans) & spares == spares]

    def _is_inhabited(self, box: int) -> bool:
        return (box + self._spans) & self._spares == self._spares

    def _spend(self, steps: int) -> None:
        if not self._budget.afford(steps * self._toll):
            raise _OutOfBudget


def _tests(condition: Condition) -> Iterator[Comparison | Exists]:
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from _tests(part)
    else:
        yield condition


def _paths(test: Comparison | Exists) -> list[Path]:
    if isinstance(test, Exists):
        return [test.path]
    return [side.path for side in (test.left, test.right) if isinstance(side, Reference)]


def _literals(test: Comparison) -> list[Any]:
    if isinstance(test.right, Constant):
        return sorted(test.right.value) if test.op == "in" else [test.right.value]
    assert isinstance(test.left, Constant)
    return [number(test.left.value) if test.is_numeric else test.left.value]


def _options(domain: Domain) -> list[Any]:
    """Returns the values of a field that allows only a few. A field that is compared with it is tried at them too."""
    shape = domain.shapes[0]
    fitting = [value for value in domain.only or shape.options or () if value is not None and shape.fits(value)]
    return [] if kind(shape) == "array" else number(fitting) if kind(shape) == "number" else fitting
