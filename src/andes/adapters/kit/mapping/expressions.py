"""JMESPath expressions, with exact numbers, and a check of the names that they use."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, Self

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from jmespath.functions import Functions, signature
from jmespath.visitor import TreeInterpreter
from pydantic_core import CoreSchema, core_schema

from andes.adapters.kit.mapping.errors import MappingError
from andes.shared import money

Node = Mapping[str, Any]


class _Functions(Functions):
    """Adds three functions, and replaces the two that would turn money into a float."""

    @signature({"types": []})
    def _func_to_number(self, value: object) -> Decimal | None:
        return number(value)

    @signature({"types": []})
    def _func_to_string(self, value: object) -> str | None:
        return text(value)

    @signature({"types": []}, {"types": ["string"]})
    def _func_to_minor_units(self, amount: object, currency: str) -> int | None:
        exact = number(amount)
        return None if exact is None else int(exact.scaleb(_decimals(currency)))

    @signature({"types": []}, {"types": ["string"]})
    def _func_from_minor_units(self, units: object, currency: str) -> Decimal | None:
        exact = number(units)
        return None if exact is None else exact.scaleb(-_decimals(currency))

    @signature({"types": ["object"]}, {"types": []})
    def _func_lookup(self, table: Mapping[str, object], key: object) -> object:
        return table.get(text(key) or "")


# The library's `search` would make a new interpreter for each call, which costs more than most expressions do.
_INTERPRETER = TreeInterpreter(jmespath.Options(custom_functions=_Functions()))


def text(value: object) -> str | None:
    """A single value as JSON writes it, without quotes."""
    if isinstance(value, list | dict):
        raise MappingError("gives a list or an object, where one value is needed")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        return f"{value:f}"
    return None if value is None else str(value)


def number(value: object) -> Decimal | None:
    try:
        exact = Decimal(str(value))
    except InvalidOperation:
        return None
    return exact if exact.is_finite() else None


def is_true(value: object) -> bool:
    """Whether JMESPath counts the value as true. Unlike Python, it counts 0 as true."""
    return value is not False and value not in (None, "", [], {})


def _decimals(currency: str) -> int:
    if currency.upper() not in money.DECIMALS:
        raise MappingError("gives a currency that is not in ISO 4217")
    return money.DECIMALS[currency.upper()]


class Expression:
    """As a type in a settings section, it is compiled and checked when the configuration is read."""

    def __init__(self, source: str) -> None:
        self.source = source
        try:
            self._compiled = jmespath.compile(source)
        except JMESPathError:
            raise MappingError(f"{source!r} is not a JMESPath expression") from None
        self.check(None, set())
        self._names = _names_in_path(self._compiled.parsed)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __call__(self, data: object) -> Any:
        if self._names:
            # Most expressions are plain paths, which need no interpreter.
            for name in self._names:
                data = data.get(name) if isinstance(data, dict) else None
            return data
        try:
            return _INTERPRETER.visit(self._compiled.parsed, data)
        except JMESPathTypeError as error:
            # The library's own message quotes the value, which may be personal data.
            raise MappingError(f"{error.function_name}() is given {error.actual_type}, which it cannot take") from None
        except TypeError:
            raise MappingError("compares values of different types") from None

    def check(self, example: object, used: set[str]) -> object:
        """Refuses a name that the example lacks, adds the others to `used`, and returns an example of the result.

        JMESPath itself gives null for a misspelt name. None stands for data of which nothing is known.
        """
        return _follow(self._compiled.parsed, example, used)

    def is_absent_from(self, data: object) -> bool:
        """Whether this is a plain path such as `a.b` that the data lacks, as opposed to one that holds null."""
        for step in _steps(self._compiled.parsed):
            if step["type"] != "field":
                return False
            if not isinstance(data, dict) or step["value"] not in data:
                return True
            data = data[step["value"]]
        return False


def _steps(root: Node) -> list[Node]:
    return list(root["children"]) if root["type"] == "subexpression" else [root]


def _names_in_path(root: Node) -> list[str]:
    """The names in a plain path such as `a.b`. Any other expression has none."""
    steps = _steps(root)
    return [step["value"] for step in steps] if all(step["type"] == "field" for step in steps) else []


def _follow(node: Node, example: object, used: set[str]) -> object:
    children = node["children"]
    match node["type"]:
        case "field":
            used.add(node["value"])
            return _field(example, node["value"])
        case "subexpression" | "index_expression" | "pipe" | "flatten":
            for child in children:
                example = _follow(child, example, used)
            return example
        case "identity" | "current" | "slice":
            return example
        case "index":
            return _element(example)
        case "projection" | "filter_projection" | "value_projection":
            element = _element(_follow(children[0], example, used))
            result, *_condition = [_follow(child, element, used) for child in children[1:]]
            return [result]
        case "expref":
            example = None
        case "function_expression":
            _check_function(node["value"], len(children))
    for child in children:
        _follow(child, example, used)
    return None


def _field(example: object, name: str) -> object:
    if example is None:
        return None
    if not isinstance(example, dict):
        raise MappingError(f"there is no {name!r} in a list or a single value")
    if name not in example:
        raise MappingError(f"there is no {name!r}. There are: {', '.join(example)}")
    return example[name]


def _element(example: object) -> object:
    return example[0] if isinstance(example, list) and example else None


def _check_function(name: str, arguments: int) -> None:
    if name not in _Functions.FUNCTION_TABLE:
        raise MappingError(f"there is no function {name}()")
    parameters = _Functions.FUNCTION_TABLE[name]["signature"]
    if arguments < len(parameters) or (arguments > len(parameters) and not parameters[-1].get("variadic")):
        raise MappingError(f"{name}() takes {len(parameters)} arguments")
