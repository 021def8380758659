"""Reads `159.900,00` and `159,900.00` alike, and never guesses what `1,800` means."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache

from andes.runtime.faults import Mistake
from andes.spreadsheets.sheet import Row, Sheet

_SIGNS = {"GBP": "£", "EUR": "€", "JPY": "¥", "PEN": "S/", "BRL": "R$", "INR": "₹"}
_FORMS = {
    mark: re.compile(
        r"(?P<whole>[0-9]{0,30}|[1-9][0-9]{0,2}"
        rf"(?P<gap>[{other}' \xa0\u202f\u2019])[0-9]{{3}}(?:(?P=gap)[0-9]{{3}}){{0,8}})"
        rf"(?:[{mark}](?P<fraction>[0-9]{{1,30}}))?"
        # An exponent never comes with grouping.
        r"(?(gap)|(?:(?<=[0-9])[eE](?P<exponent>[-+]?[0-9]{1,2}))?)"
    )
    for mark, other in (".,", ",.")
}
_EXACT = Context(prec=100)
_NEGATIVE = re.compile(r"[-\u2212](.*)|\((.*)\)|(.*)-")


@lru_cache(maxsize=4096)
def _readings(text: str, currency: str | None) -> dict[str, Decimal]:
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
            readings[mark] = Decimal(f"{value.normalize(_EXACT):f}")
    return readings


class Numbers:
    """A value that fits both marks is read by the column's other values or, failing those, the file's."""

    def __init__(
        self, sheet: Sheet, columns: Sequence[str], decimal_mark: str | None, currency: str | None = None
    ) -> None:
        if decimal_mark not in (None, *_FORMS):
            raise Mistake("--decimal must be . or ,")
        self._sheet = sheet
        self._stated = decimal_mark
        self._evidence: dict[str, set[str]] = {column: set() for column in columns}
        self._has_bare_integers: set[str] = set()
        for row in sheet.rows(note_faults=False) if decimal_mark is None else ():
            for column, marks in self._evidence.items():
                readings = _readings(row.cells.get(column, ""), currency or row.cells.get("currency", "").upper())
                if len(readings) == 1:
                    marks.update(readings)
                elif row.cells.get(column, "").isdecimal():
                    self._has_bare_integers.add(column)

    def read(self, row: Row, column: str, currency: str | None = None, *, counts: bool = False) -> Decimal | None:
        """Without trailing zeros. None, with a fault noted on the sheet, if it is not clearly one number."""
        text = row.cells[column]
        readings = _readings(text, currency)
        if self._stated:
            readings = {mark: value for mark, value in readings.items() if mark == self._stated}
        if len(set(readings.values())) > 1:
            marks = self._evidence[column] or set().union(*self._evidence.values())
            if counts and not marks:
                marks = self._mark_of_a_count(column, readings)
            if len(marks) != 1:
                meanings = " or ".join(f"{value:f}" for value in readings.values())
                self._sheet.fault(
                    row.line, column, f"{text!r} is ambiguous: {meanings}. Say which with --decimal . or --decimal ,"
                )
                return None
            return readings[next(iter(marks))]
        if not readings:
            self._sheet.fault(row.line, column, f"{text[:40]!r} is not a number" if text else "it is empty")
        return next(iter(readings.values()), None)

    def _mark_of_a_count(self, column: str, readings: dict[str, Decimal]) -> set[str]:
        """`1.200` units between semicolons is 1200, unless the column may be written with three decimals throughout."""
        usual, small = {";": ",", ",": "."}.get(self._sheet.separator, ""), min(readings.values())
        is_grouped = readings.get(usual, small) != small
        return {usual} if is_grouped and (small != int(small) or column in self._has_bare_integers) else set()
