# Generated from specs/ by `nox -s generate`. Do not edit.
from decimal import Decimal

from .types import Unset


def decimal_text(value: Decimal | Unset) -> str | Unset:
    if isinstance(value, Unset):
        return value
    if isinstance(value, float):
        raise TypeError("Money cannot be a float, which is not exact. Use Decimal('10.50').")
    return f"{Decimal(value):f}"
