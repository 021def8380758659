"""An export of order lines, sorted into orders."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from andes import money, vocabulary
from andes.spreadsheets.numbers import Numbers
from andes.spreadsheets.sheet import Sheet

COLUMNS = ("order", "sku", "quantity", "price")


class Line(NamedTuple):
    sku: str
    quantity: int
    price: Decimal


@dataclass
class TradingDay:
    currency: str
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    orders: dict[str, list[Line]] = field(default_factory=dict)

    def lines(self) -> Iterator[Line]:
        return (line for lines in self.orders.values() for line in lines)

    def prices(self) -> list[tuple[str, Decimal]]:
        return list(dict.fromkeys((line.sku, line.price) for line in self.lines()))

    def demand(self) -> Counter[str]:
        units: Counter[str] = Counter()
        for line in self.lines():
            units[line.sku] += line.quantity
        return units

    def digest(self) -> str:
        return hashlib.sha256(repr((self.currency, self.orders)).encode()).hexdigest()


def read(path: Path, currency: str, columns: str | None, encoding: str, decimal_mark: str | None) -> TradingDay:
    sheet = Sheet(path, COLUMNS, columns=columns, encoding=encoding)
    numbers = Numbers(sheet, ("quantity", "price"), decimal_mark, currency)
    day = TradingDay(currency)
    for row in sheet.rows():
        day.rows += 1
        order, sku = row.cells["order"], row.cells["sku"]
        if not sku:
            # A row of totals, or a note. Its other cells need not be numbers.
            day.skipped["code is no identifier"] += 1
            continue
        quantity, price = numbers.read(row, "quantity", counts=True), numbers.read(row, "price", currency)
        if quantity is None or price is None:
            continue
        if reason := _reason_to_skip(order, sku, quantity, price, currency):
            day.skipped[reason] += 1
        else:
            day.orders.setdefault(order, []).append(Line(sku, int(quantity), price))
    sheet.raise_faults()
    return day


def _reason_to_skip(order: str, sku: str, quantity: Decimal, price: Decimal, currency: str) -> str | None:
    reasons = {
        "quantity not above 0": quantity <= 0,
        "price not above 0": price <= 0,
        "too many decimals": quantity != int(quantity) or not money.fits(price, currency),
        "code is no identifier": not (vocabulary.is_identifier(order) and vocabulary.is_identifier(sku)),
        "quantity or price too large": quantity > vocabulary.MOST_UNITS_ON_A_LINE
        or not vocabulary.is_amount(f"{price:f}"),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)
