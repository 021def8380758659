"""An API error as a code, before the edge turns it into a message in the caller's language."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from andes.shared.phrases import Phrase
from andes_contracts.problems import Code, FieldCode


class FieldProblem(NamedTuple):
    field: str
    code: FieldCode
    # What the message's placeholders stand for. Never a submitted value.
    facts: Mapping[str, int | str | Phrase] = {}


class Problem(Exception):
    def __init__(
        self, code: Code, fields: Iterable[FieldProblem] = (), headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(code)
        self.code = code
        self.fields = list(fields)
        self.headers = dict(headers or {})


def invalid(field: str, code: FieldCode) -> Problem:
    return Problem(Code.VALIDATION_ERROR, [FieldProblem(field, code)])


def short_lines(skus: Iterable[str], available: Mapping[str, int]) -> Problem:
    """The error for lines that lack stock. `skus` are the request's lines, and `available` has each short SKU."""
    fields = (
        FieldProblem(f"lines[{n}].quantity", FieldCode.INSUFFICIENT_STOCK, {"available": available[sku]})
        for n, sku in enumerate(skus)
        if sku in available
    )
    return Problem(Code.INSUFFICIENT_STOCK, fields)


def refuse_if_any(fields: Iterable[FieldProblem], code: Code = Code.VALIDATION_ERROR) -> None:
    if found := list(fields):
        raise Problem(code, found)
