"""Limits and forms that the contract states, for code that checks a value before sending it."""

import re

from andes_contracts import load_spec

_SCHEMAS = load_spec("partner")["components"]["schemas"]
_IDENTIFIER = re.compile(_SCHEMAS["Identifier"]["pattern"])
_AMOUNT = re.compile(_SCHEMAS["Amount"]["pattern"])
MOST_UNITS_ON_A_LINE: int = _SCHEMAS["LineRequest"]["properties"]["quantity"]["maximum"]


def is_identifier(text: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(text))


def is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text))
