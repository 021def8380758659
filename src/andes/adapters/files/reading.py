"""Checks a whole file, naming every bad row, and gives its rows in plain form."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from andes import money, vocabulary
from andes.runtime.faults import Mistake
from andes.spreadsheets.numbers import Numbers
from andes.spreadsheets.sheet import Row, Sheet, plain_word

_YES = ("true", "t", "yes", "y", "1", "x", "si", "s", "verdadero")
_NO = ("", "false", "f", "no", "n", "0", "falso")
_LOOKALIKES = {
    "channel": ("channel", "canal"),
    "segment": ("segment",),
    "correction": ("correc",),
    "safety_buffer": ("buffer", "safety", "seguridad"),
}
_MOST_UNITS = 10**12


class Cells:
    """Reads one row. A bad cell is noted on the sheet, and reads as empty."""

    def __init__(self, sheet: Sheet, numbers: Numbers, row: Row) -> None:
        self._sheet = sheet
        self._numbers = numbers
        self._row = row

    def text(self, column: str) -> str:
        text = self._row.cells.get(column, "")
        return self._bad(column, "it holds a NUL") if "\0" in text else text

    def identifier(self, column: str, *, optional: bool = False) -> str:
        text = self._row.cells.get(column, "")
        if vocabulary.is_identifier(text) or (optional and not text):
            return text
        return self._bad(column, f"{text[:70]!r} is not 1 to 64 letters, digits, . _ : or -" if text else "it is empty")

    def currency(self) -> str:
        code = self.text("currency").upper()
        return code if code in money.DECIMALS else self._bad("currency", f"{code[:20]!r} is not an ISO 4217 code")

    def price(self, currency: str) -> str:
        price = self._numbers.read(self._row, "price", currency or None)
        if price is None or not currency:
            return ""
        if not money.fits(price, currency):
            return self._bad("price", f"{price:f} has more decimals than {currency}'s {money.DECIMALS[currency]}")
        text = money.text(price, currency)
        return (
            text
            if price > 0 and vocabulary.is_amount(text)
            else self._bad("price", f"{text} is not above 0, or is too large")
        )

    def units(self, column: str, *, optional: bool = False) -> str:
        if optional and not self.text(column):
            return ""
        units = self._numbers.read(self._row, column, counts=True)
        if units is None:
            return ""
        if units != int(units) or not 0 <= units <= _MOST_UNITS:
            return self._bad(column, f"{units:f} is not a whole number from 0 to {_MOST_UNITS:,}")
        return str(int(units))

    def flag(self, column: str) -> str:
        word = plain_word(self.text(column))
        return "t" if word in _YES else "" if word in _NO else self._bad(column, f"{word[:20]!r} is neither yes nor no")

    def _bad(self, column: str, problem: str) -> str:
        self._sheet.fault(self._row.line, column, problem)
        return ""


def _price(cells: Cells) -> dict[str, str]:
    sku, currency = cells.identifier("sku"), cells.currency()
    scope = {name: cells.identifier(name, optional=True) for name in ("channel", "segment")}
    terms = {"price": cells.price(currency), "currency": currency, "correction": cells.flag("correction")}
    return {"sku": sku, **scope, **terms, "name": cells.text("name")}


def _count(cells: Cells) -> dict[str, str]:
    place = {name: cells.identifier(name) for name in ("sku", "store")}
    return {**place, "on_hand": cells.units("on_hand"), "safety_buffer": cells.units("safety_buffer", optional=True)}


@dataclass(frozen=True)
class Kind:
    required: tuple[str, ...]
    optional: tuple[str, ...]
    numbers: tuple[str, ...]
    # The columns that say what a row is about.
    subject: tuple[str, ...]
    read: Callable[[Cells], dict[str, str]]


KINDS = {
    "prices": Kind(
        ("sku", "price", "currency"),
        ("channel", "segment", "name", "correction"),
        ("price",),
        ("sku", "channel", "segment"),
        _price,
    ),
    "stock": Kind(
        ("sku", "store", "on_hand"), ("safety_buffer",), ("on_hand", "safety_buffer"), ("sku", "store"), _count
    ),
}


class File:
    def __init__(self, path: Path, entity: str, columns: str | None, encoding: str, decimal_mark: str | None) -> None:
        self._kind = KINDS[entity]
        self._sheet = Sheet(path, self._kind.required, self._kind.optional, columns=columns, encoding=encoding)
        for column in self._kind.optional:
            self._sheet.refuse_lookalikes(column, _LOOKALIKES.get(column, ()))
        self._numbers = Numbers(self._sheet, self._kind.numbers, decimal_mark)

    def rows(self) -> Iterator[dict[str, str]]:
        """Each distinct row. After the last, it raises if any was bad, so nothing may be applied before then."""
        first: dict[int, tuple[int, int]] = {}
        for row in self._sheet.rows():
            faults = self._sheet.fault_count
            values = self._kind.read(Cells(self._sheet, self._numbers, row))
            if self._sheet.fault_count > faults:
                continue
            # Hashes, so that a million rows take little memory.
            subject, content = hash(tuple(values[name] for name in self._kind.subject)), hash(tuple(values.values()))
            line, earlier = first.setdefault(subject, (row.line, content))
            if line == row.line:
                yield {name: value for name, value in values.items() if value}
            elif earlier != content:
                self._sheet.fault(row.line, "sku", f"it contradicts row {line}, which is about the same thing")
        self._sheet.raise_faults()
        if not first:
            raise Mistake(f"{self._sheet.path} has no rows under its header.")
