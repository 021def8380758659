"""A vetted JSON Schema: what it says of the values at each path, and whether a value fits it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

import jsonschema_rs

from andes.services.flows.language import keywords, pointers
from andes.services.flows.language.budget import metered
from andes.services.flows.language.pointers import Path
from andes.services.flows.language.schema_violations import SchemaViolation, describe
from andes.shared import strict_json
from andes.shared.phrases import phrase
from andes_contracts.problems import FieldCode

MAX_VALUES = 50_000
# This is more than an error reply can list, so the reply can always tell when its list is incomplete.
_MAX_VIOLATIONS = 6000
# The library collects all errors before it returns any. A value that could have more than this gets no details.
_MOST_ERRORS_TO_RISK = 60_000
# The cost of checking one value against one branch of a schema.
_STEPS_FOR_A_VALUE = 40
_DECIMAL = re.compile(r"-?[0-9]{1,37}(\.[0-9]{1,37})?")
_TYPES = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object", type(None): "null"}
_BRANCHING = frozenset({"allOf", "anyOf", "oneOf", "not", "if", "contains", "dependentSchemas", "dependentRequired"})


def is_decimal(text: str) -> bool:
    return bool(_DECIMAL.fullmatch(text))


def type_of(value: Any) -> str:
    if isinstance(value, Decimal):
        return "integer" if value == value.to_integral_value() else "number"
    return _TYPES[type(value)]


def weigh(value: Any, most: int) -> int:
    """Counts the values inside a JSON value, with long text counting as several. It stops once past `most`."""
    weight, waiting = 0, [value]
    while waiting and weight <= most:
        part = waiting.pop()
        weight += 1 + (len(part) // 64 if isinstance(part, str) else 0)
        if isinstance(part, dict):
            weight += sum(map(len, part)) // 64
            waiting.extend(part.values())
        elif isinstance(part, list):
            waiting.extend(part)
    return weight


def _cost(tree: Any) -> tuple[int, int]:
    """Upper bounds on how many subschemas one value is checked against, and how many fields they can require."""
    if not isinstance(tree, dict):
        return 1, 0
    branches = [
        *(part for name in keywords.SCHEMA_LISTS for part in tree.get(name, ())),
        *(tree[name] for name in ("not", "if", "then", "else", "contains", "propertyNames") if name in tree),
        *tree.get("dependentSchemas", {}).values(),
        *({"required": names} for names in tree.get("dependentRequired", {}).values()),
    ]
    children = [*tree.get("properties", {}).values(), tree.get("items"), tree.get("additionalProperties")]
    beside, below = [_cost(part) for part in branches], [_cost(part) for part in children]
    schemas = max(count for count, _ in below) + sum(count for count, _ in beside)
    required = max(len(tree.get("required", ())), *(count for _, count in below)) + sum(count for _, count in beside)
    return schemas, required


class Shape:
    """An immutable schema with no `$ref` left in it. `schemas.Reader.read` makes one."""

    def __init__(self, tree: Mapping[str, Any] | bool) -> None:
        self._is_nothing = tree is False
        self._tree: Mapping[str, Any] = {"not": {}} if tree is False else {} if tree is True else tree
        self._declared: dict[str, Shape] = {}

    @cached_property
    def types(self) -> frozenset[str]:
        """JSON Schema's types, with "decimal" for a string of that format. Empty when the schema does not say."""
        stated = self._tree.get("type") or [type_of(option) for option in self.options or ()]
        names = [stated] if isinstance(stated, str) else stated
        return frozenset("decimal" if name == "string" and self.format == "decimal" else name for name in names)

    @property
    def format(self) -> str | None:
        return self._tree.get("format")

    @cached_property
    def options(self) -> tuple[Any, ...] | None:
        if "const" in self._tree:
            return (self._tree["const"],)
        return tuple(self._tree["enum"]) if "enum" in self._tree else None

    @property
    def bounds(self) -> list[Decimal]:
        names = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
        return [Decimal(self._tree[name]) for name in names if name in self._tree]

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(name for name, tree in self._tree.get("properties", {}).items() if tree is not False)

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(self._tree.get("required", ()))

    @property
    def is_object(self) -> bool:
        return self._tree.get("type") in ("object", ["object"])

    @property
    def is_closed(self) -> bool:
        return self._tree.get("additionalProperties") is False

    @property
    def has_branches(self) -> bool:
        """Whether the schema has keywords, such as `anyOf` or `if`, that can make its fields depend on each other."""
        return not _BRANCHING.isdisjoint(self._tree)

    @cached_property
    def items(self) -> "Shape":
        return Shape(self._tree.get("items", True))

    def field(self, name: str) -> "Shape | None":
        """A field that the schema declares, by name or as any key of a map."""
        tree = self._tree.get("properties", {}).get(name)
        if tree is False or not self._may_be("object"):
            return None
        if tree is not None and name not in self._declared:
            self._declared[name] = Shape(tree)
        return self._declared.get(name, self._others)

    def child(self, step: str) -> "Shape | None":
        if not (pointers.is_index(step) and self._may_be("array")):
            return self.field(step)
        # If it may also be an object, nothing is known of what the step finds.
        return None if self._may_be("object") else self.items

    def at(self, path: Path) -> "Shape | None":
        shape: Shape | None = self
        for step in path:
            shape = shape and shape.child(step)
        return shape

    def admits(self, path: Path) -> bool:
        """False only if no value that fits can hold anything at the path."""
        if not path:
            return not self._is_nothing
        if self._may_be("array") and pointers.is_index(path[0]) and self.items.admits(path[1:]):
            return True
        if declared := self.field(path[0]):
            return declared.admits(path[1:])
        return self._may_be("object") and not self.is_closed and path[0] not in self._tree.get("properties", {})

    def fits(self, value: Any) -> bool:
        with metered() as budget:
            # A keyword fails when the budget runs out. Under `not` that would look like a fit, so check it afterwards.
            steps = weigh(value, MAX_VALUES) * _STEPS_FOR_A_VALUE * self._costs[0]
            return budget.afford(steps) and self._validator.is_valid(value) and not budget.is_spent

    def violations(self, value: Any) -> list[SchemaViolation]:
        weight = weigh(value, MAX_VALUES)
        if weight > MAX_VALUES:
            return [
                SchemaViolation(
                    (),
                    FieldCode.TOO_LONG,
                    phrase("holds more than {limit} values", limit=MAX_VALUES),
                    {"limit": MAX_VALUES},
                )
            ]
        with metered() as budget:
            if self.fits(value):
                return []
            if budget.is_spent:
                return [
                    SchemaViolation((), FieldCode.INVALID, phrase("is too large to check against so costly a schema"))
                ]
            if weight * sum(self._costs) > _MOST_ERRORS_TO_RISK:
                return [SchemaViolation((), FieldCode.INVALID, phrase("does not fit its schema"))]
            found = (violation for error in self._validator.iter_errors(value) for violation in describe(error, value))
            return list(islice(found, _MAX_VIOLATIONS))

    def document(self) -> dict[str, Any]:
        """A copy of the schema, with each `$ref` replaced by its target."""
        copy: dict[str, Any] = strict_json.decode(strict_json.encode(self._tree).encode())
        return copy

    @cached_property
    def _costs(self) -> tuple[int, int]:
        return _cost(self._tree)

    @cached_property
    def _others(self) -> "Shape | None":
        tree = self._tree.get("additionalProperties")
        return Shape(tree) if isinstance(tree, dict) else None

    def _may_be(self, name: str) -> bool:
        return not self._is_nothing and (not self.types or name in self.types)

    @cached_property
    def _validator(self) -> jsonschema_rs.Draft202012Validator:
        return keywords.validator(self._tree, formats={"decimal": is_decimal})


EMPTY = Shape({"type": "object", "properties": {}, "additionalProperties": False})
REFUSAL = Shape({"type": "object", "required": ["code"], "properties": {"code": {"type": "string"}}})
