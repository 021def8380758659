"""Reads `159.900,00` and `159,900.00` alike, and never guesses what `1,800` means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Context, Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from andes.platform.spreadsheets.sheet import Row, Sheet
from andes.platform.spreadsheets.workbook import TypedNumber
from andes.shared.errors import UserError

_SIGNS = {"GBP": "£", "EUR": "€", "JPY": "¥", "PEN": "S/", "BRL": "R$", "INR": "₹"}
_FORMS = {
    mark: re.compile(
        # Latin America marks millions with an apostrophe, as in 1'500.000.
        rf"(?P<whole>[0-9]{{0,30}}|[1-9][0-9]{{0,2}}(?:['\u2019][0-9]{{3}}(?=[{other}]))?"
        rf"(?P<gap>[{other}' \xa0\u202f\u2019])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}}){{0,8}})"
        rf"(?:[{mark}](?P<fraction>[0-9]{{1,30}}))?"
        # An exponent never comes with grouping.
        r"(?(gap)|(?:(?<=[0-9])[eE](?P<exponent>[-+]?[0-9]{1,2}))?)"
    )
    for mark, other in (".,", ",.")
}
# Most numbers are like 12 or 9.50. With fewer than three digits after it, a mark cannot separate thousands.
_PLAIN = re.compile(r"[0-9]{1,30}(?:(?P<mark>[.,])[0-9]{1,2})?")
_EXACT = Context(prec=100)
_NEGATIVE = re.compile(r"[-\u2212](.*)|\((.*)\)|(.*)-")


class _Reading(NamedTuple):
    value: Decimal
    # The digits after the decimal mark, as they are written.
    fraction: str
    # Whether the other of `.` and `,` separates its thousands.
    grouped: bool


@dataclass
class _Style:
    """What a column's unambiguous numbers show about its format. Each field holds the decimal marks seen."""

    marks: set[str] = field(default_factory=set)
    # Seen in a number like 1,234.50, whose thousands are separated by the other mark.
    with_grouping: set[str] = field(default_factory=set)
    # Seen in a number like 0.500.
    with_three_decimals: set[str] = field(default_factory=set)

    def learn(self, mark: str, reading: _Reading) -> None:
        self.marks.add(mark)
        if reading.grouped:
            self.with_grouping.add(mark)
        if len(reading.fraction) >= 3:
            self.with_three_decimals.add(mark)


@lru_cache(maxsize=4096)
def _readings(text: str, currency: str | None) -> dict[str, _Reading]:
    """What the text means under each decimal mark that it fits."""
    if currency:
        for sign in (currency, _SIGNS.get(currency, "$")):
            text = text.replace(sign, "", 1)
    text = text.strip()
    negative = _NEGATIVE.fullmatch(text)
    digits = (next(filter(None, negative.groups()), "") if negative else text.removeprefix("+")).strip()
    readings = {}
    for mark, form in _FORMS.items():
        if digits and (match := form.fullmatch(digits)):
            whole = re.sub("[^0-9]", "", match["whole"])
            value = Decimal(f"{'-' if negative else ''}0{whole}.{match['fraction'] or 0}e{match['exponent'] or 0}")
            plain = Decimal(f"{value.normalize(_EXACT):f}")
            readings[mark] = _Reading(plain, match["fraction"] or "", match["gap"] in (".", ","))
    return readings


class Numbers:
    """A value that fits both marks, such as `15.000`, is read by the others of its column and currency, or refused.

    Each currency may come from another system, so one says nothing about the next. Nor does the file's separator.
    """

    def __init__(
        self, sheet: Sheet, columns: Sequence[str], decimal_mark: str | None, currency: str | None = None
    ) -> None:
        if decimal_mark not in (None, *_FORMS):
            raise UserError("--decimal must be . or ,")
        self._sheet = sheet
        self._columns = columns
        self._stated = decimal_mark
        self._currency = currency

    @cached_property
    def _styles(self) -> dict[tuple[str, str], _Style]:
        """The style of each column and currency. This reads the whole file, so only an ambiguous number asks."""
        styles: dict[tuple[str, str], _Style] = defaultdict(_Style)
        for row in self._sheet.rows(note_faults=False):
            for column in self._columns:
                text = row.cells.get(column, "")
                readings = _readings(text, self._currency or _currency_of(row))
                # A typed number says nothing about how the cells that are text were written.
                if len(readings) == 1 and not isinstance(text, TypedNumber):
                    styles[column, _currency_of(row)].learn(*next(iter(readings.items())))
        return styles

    def read(self, row: Row, column: str, currency: str | None = None, *, counts: bool = False) -> Decimal | None:
        """Returns a cell's number, without trailing zeros.

        If the cell is not clearly one number, it notes the fault on the sheet and returns None.
        """
        text = row.cells[column]
        if isinstance(text, TypedNumber):
            return Decimal(text)
        if (plain := _PLAIN.fullmatch(text)) and self._stated in (None, plain["mark"] or self._stated):
            return Decimal(text.replace(",", ".").rstrip("0") if plain["mark"] else text)
        readings = _readings(text, currency)
        values = [reading.value for reading in readings.values()]
        if not readings:
            problem = f"{text[:40]!r} is not a number" if text else "it is empty"
        elif self._stated:
            if self._stated in readings:
                return readings[self._stated].value
            problem = f"{text[:40]!r} is not a number with {self._option_for(self._stated)}"
        elif len(set(values)) == 1:
            return values[0]
        elif mark := self._settled_mark(row, column, readings, counts):
            return readings[mark].value
        else:
            problem = (
                f"{text!r} is ambiguous: {values[0]:f} or {values[1]:f}. "
                "Write it with no thousands mark, or name the file's decimal mark with "
                f"{self._option_for('.')} or {self._option_for(',')}"
            )
        self._sheet.fault(row.line, column, problem)
        return None

    def _option_for(self, mark: str) -> str:
        return self._sheet.option_names.decimal.format(mark=mark)

    def _settled_mark(self, row: Row, column: str, readings: dict[str, _Reading], counts: bool) -> str | None:
        style = self._styles[column, _currency_of(row)]
        if len(style.marks) == 1:
            (mark,) = style.marks
            # Someone who writes 9.50 would not write fifteen as 15.000. So a reading with trailing zeros needs stronger
            # evidence from the column.
            padded = readings[mark].fraction.endswith("0")
            return mark if not padded or mark in style.with_grouping | style.with_three_decimals else None
        if counts and not style.marks:
            # Whole counts show no mark themselves. 1.200 is 1200 if another column has thousands as in 159.900,00.
            others = [self._styles[name, _currency_of(row)] for name in self._columns]
            marks = {mark for other in others for mark in other.marks}
            if len(marks) == 1 and any(other.with_grouping for other in others):
                (mark,) = marks
                return mark if readings[mark].grouped else None
        return None


def _currency_of(row: Row) -> str:
    return row.cells.get("currency", "").upper()
