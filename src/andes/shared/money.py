"""Exact amounts. Money is a Decimal inside Andes and a string outside it."""

from decimal import Decimal

from iso4217 import Currency

# Gold and the like are in ISO 4217 too, but have no minor unit and cannot be charged.
DECIMALS: dict[str, int] = {c.code: c.exponent for c in Currency if c.exponent is not None}


def fits(amount: Decimal, currency: str) -> bool:
    """Whether it is written with no more decimals than the currency has."""
    return -int(amount.as_tuple().exponent) <= DECIMALS[currency]


def smallest_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-DECIMALS[currency])


def padded(amount: Decimal, currency: str) -> str:
    """With at least the currency's decimals. It never rounds, so it can show another system's wrong amount."""
    return text(amount, currency) if currency in DECIMALS and fits(amount, currency) else f"{amount:f}"


def text(amount: Decimal, currency: str) -> str:
    return f"{amount:.{DECIMALS[currency]}f}"
