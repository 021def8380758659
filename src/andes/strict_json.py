"""The one decoder for JSON from outside: exact decimals, and nothing that two parsers could read differently."""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from andes_contracts.problems import FieldCode

MAX_DEPTH = 64
MAX_DIGITS = 37
_FORBIDDEN = re.compile("[\x00\ud800-\udfff]")
# In valid UTF-8 and valid JSON, a forbidden character can only be written as an escape.
_MAY_BE_FORBIDDEN = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")


class BadJson(ValueError):
    def __init__(self, code: FieldCode) -> None:
        super().__init__(code)
        self.code = code


def decode(document: bytes) -> Any:
    try:
        text = document.decode()
        value = _DECODER.decode(text)
    except RecursionError:
        raise BadJson(FieldCode.TOO_DEEP) from None
    except (UnicodeDecodeError, json.JSONDecodeError):
        raise BadJson(FieldCode.MALFORMED_JSON) from None
    if text.count("{") + text.count("[") > MAX_DEPTH or _MAY_BE_FORBIDDEN.search(text):
        _inspect(value, MAX_DEPTH)
    return value


def _inspect(value: object, levels_left: int) -> None:
    if isinstance(value, str):
        if _FORBIDDEN.search(value):
            raise BadJson(FieldCode.FORBIDDEN_CHARACTER)
    elif isinstance(value, list | dict):
        if not levels_left:
            raise BadJson(FieldCode.TOO_DEEP)
        for child in value if isinstance(value, list) else (*value, *value.values()):
            _inspect(child, levels_left - 1)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise BadJson(FieldCode.DUPLICATE_KEY)
    return result


def _integer(text: str) -> int:
    if len(text.removeprefix("-")) > MAX_DIGITS:
        raise BadJson(FieldCode.NUMBER_TOO_LONG)
    return int(text)


def _decimal(text: str) -> Decimal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise BadJson(FieldCode.NUMBER_TOO_LONG) from None
    # Counted as if written out in full, so that 1e999999 cannot pass as short.
    _, digits, exponent = number.as_tuple()
    if max(len(digits) + max(int(exponent), 0), -int(exponent)) > MAX_DIGITS:
        raise BadJson(FieldCode.NUMBER_TOO_LONG)
    # 1e0 is no more an integer than 1.0 is, but a Decimal with no exponent would pass for one.
    return number if exponent else Decimal(f"{number}.0")


def _constant(_: str) -> NoReturn:
    raise BadJson(FieldCode.MALFORMED_JSON)


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_integer, parse_float=_decimal, parse_constant=_constant
)
