"""Checks that each expression is small, and compares only values of the same type."""

from collections.abc import Iterator
from typing import Any

from andes.services.flows.language.checks import operands
from andes.services.flows.language.checks.draft import Draft, Part
from andes.services.flows.language.conditions import DATE_FORMATS, NUMERIC, ORDERING, is_date, kind
from andes.services.flows.language.pointers import Place
from andes.services.flows.language.report import Code, quoted
from andes.services.flows.language.scope import Scope
from andes.services.flows.language.shapes import Shape, is_decimal, type_of
from andes.shared.phrases import Phrase, phrase

MAX_OPERATORS = 200
MAX_DEPTH = 12
MAX_OPTIONS = 1000
_ANY_DATE: dict[str | None, Shape] = {name: Shape({"type": "string", "format": name}) for name in DATE_FORMATS}


def check(draft: Draft, expression: Part, place: Place, scope: Scope) -> bool:
    """Reports the expression's errors to the draft, and returns whether the expression can be evaluated."""
    nodes = list(_nodes(expression, place))
    if len(nodes) > MAX_OPERATORS or any(len(at) - len(place) >= 2 * MAX_DEPTH for at, _ in nodes):
        message = phrase(
            "Use at most {limit} operators, nested at most {depth} deep. Split it into more rules.",
            limit=MAX_OPERATORS,
            depth=MAX_DEPTH,
        )
        draft.add(place, Code.EXPRESSION_TOO_LARGE, message)
        return False
    verdicts = [_check_test(draft, node, at, scope) for at, node in nodes if node["op"] not in ("and", "or", "not")]
    return all(verdicts)


def _nodes(expression: Part, place: Place) -> Iterator[tuple[Place, Part]]:
    yield place, expression
    if expression["op"] in ("and", "or", "not"):
        for index, part in enumerate(expression["args"]):
            yield from _nodes(part, (*place, "args", index))


def _check_test(draft: Draft, test: Part, place: Place, scope: Scope) -> bool:
    op, args = test["op"], test["args"]

    def refuse(message: Phrase) -> bool:
        draft.add(place, Code.EXPRESSION_TYPE, message)
        return False

    found = {
        index: operands.resolve(draft, arg["ref"], (*place, "args", index, "ref"), scope)
        for index, arg in enumerate(args)
        if "ref" in arg
    }
    shapes = {index: shape for index, shape in found.items() if shape}
    if not found:
        return refuse(phrase('"{op}" of literals alone never changes. Make an argument a "ref".', op=op))
    if len(shapes) < len(found) or op == "exists":
        return len(shapes) == len(found)
    if op == "in":
        if not (kind(shapes[1]) == "array" if 1 in shapes else isinstance(args[1]["value"], list)):
            return refuse(phrase('The second argument of "in" must be an array. To compare with one value, use "eq".'))
        if 1 in shapes:
            shapes[1] = shapes[1].items
    for index, shape in shapes.items():
        name = quoted(args[index]["ref"])
        if kind(shape) not in ("number", "string", "boolean"):
            return refuse(
                phrase(
                    'Only numbers, strings and booleans compare. Give {name} one such "type", or use "exists".',
                    name=name,
                )
            )
        if op in ORDERING and kind(shape) != "number" and not is_date(shape):
            advice = phrase('Make {name} a number, or a string of format "decimal", "date" or "date-time".', name=name)
            return refuse(phrase('"{op}" compares numbers or dates. {advice}', op=op, advice=advice))
    if len(shapes) == 2:
        kinds = [shape.format if op in ORDERING and is_date(shape) else kind(shape) for shape in shapes.values()]
        return kinds[0] == kinds[1] or refuse(
            phrase("This compares a {one} with a {other}. Make them alike.", one=kinds[0] or "", other=kinds[1] or "")
        )
    ((index, shape),) = shapes.items()
    at, literal = (*place, "args", 1 - index, "value"), args[1 - index]["value"]
    if op in ORDERING and is_date(shape):
        return _check_date(draft, literal, at, shape)
    if op != "in" or index == 1:
        return _check_literal(draft, literal, at, shape, must_fit=op not in ORDERING)
    if len(literal) > MAX_OPTIONS:
        draft.add(at, Code.EXPRESSION_TOO_LARGE, phrase("List at most {limit} values.", limit=MAX_OPTIONS))
        return False
    verdicts = [_check_literal(draft, item, (*at, n), shape, must_fit=True) for n, item in enumerate(literal)]
    return all(verdicts)


def _check_date(draft: Draft, value: Any, place: Place, shape: Shape) -> bool:
    if _ANY_DATE[shape.format].fits(value):
        return True
    example = "2026-03-01" if shape.format == "date" else "2026-03-01T00:00:00-05:00"
    message = phrase(
        '{value} cannot be compared with a {format}. Write one, such as "{example}".',
        value=quoted(value),
        format=shape.format or "",
        example=example,
    )
    draft.add(place, Code.EXPRESSION_TYPE, message)
    return False


def _check_literal(draft: Draft, value: Any, place: Place, shape: Shape, *, must_fit: bool) -> bool:
    spells_decimal = "decimal" in shape.types and isinstance(value, str) and is_decimal(value)
    wanted = kind(shape) or ""
    if wanted != ("number" if type_of(value) in NUMERIC or spells_decimal else type_of(value)):
        advice = (
            phrase('To test for a missing value, use "exists".')
            if value is None
            else phrase("Write a {type}.", type=wanted)
        )
        draft.add(
            place,
            Code.EXPRESSION_TYPE,
            phrase(
                "{value} cannot be compared with a {type}. {advice}",
                value=quoted(value),
                type=wanted,
                advice=advice,
            ),
        )
        return False
    # A decimal string has many spellings, of which its schema may allow only some, so it is not checked against that.
    if must_fit and "decimal" not in shape.types:
        operands.check_literal(draft, value, place, shape)
    return True
