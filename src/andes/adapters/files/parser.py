"""Checks a whole file, naming every bad row, and gives its rows in plain form."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from zoneinfo import ZoneInfo

from andes.adapters.files import active, validity
from andes.adapters.files.spellings import Notes, Spellings, StoreSpellings
from andes.platform.spreadsheets.codes import damage_to
from andes.platform.spreadsheets.numbers import Numbers
from andes.platform.spreadsheets.sheet import TOTAL, CellError, Ignored, Row, Sheet, plain_word
from andes.shared import money, vocabulary
from andes.shared.dates import DateOrder
from andes.shared.errors import UserError

_LOOKALIKES = {
    "channel": ("channel", "canal"),
    "segment": ("segment",),
    "correction": ("correc",),
    "safety_buffer": ("buffer", "safety", "seguridad"),
    "currency": ("currency", "moneda", "divisa"),
    "store": ("warehouse", "tienda", "bodega"),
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

    def sku(self) -> str:
        text = self._row.cells["sku"]
        if not vocabulary.is_sku(text):
            problem = f"{text[:70]!r} is not 1 to {vocabulary.MAX_SKU_LENGTH} printable characters"
            return self._bad("sku", problem if text else "it is empty")
        return self._bad("sku", damage) if (damage := damage_to(text)) else text

    def identifier(self, column: str, *, optional: bool = False) -> str:
        text = self._row.cells.get(column, "")
        if (optional and not text) or vocabulary.is_identifier(text):
            return text
        return self._bad(column, f"{text[:70]!r} is not 1 to 64 letters, digits, . _ : or -" if text else "it is empty")

    def store(self) -> str:
        """Reads the store, which the file may give by its id or by its name."""
        return self.text("store") if self._row.cells["store"] else self._bad("store", "it is empty")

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

    def units(self, column: str, *, round_down: bool = False) -> str:
        """With `round_down`, it gives the whole units that can be sold, which are none if the count is negative."""
        units = self._numbers.read(self._row, column, counts=True)
        if units is None:
            return ""
        if round_down and units < 0:
            return "0"
        if not 0 <= units <= _MOST_UNITS:
            return self._bad(column, f"{units:f} is not from 0 to {_MOST_UNITS:,}")
        if units != int(units) and not round_down:
            return self._bad(column, f"{units:f} is not a whole number")
        return str(int(units))

    def flag(self, column: str) -> str:
        if not (text := self.text(column)):
            return ""
        word = plain_word(text)
        if word in active.YES:
            return "t"
        return "" if word in ("", *active.NO) else self._bad(column, f"{word[:20]!r} is neither yes nor no")

    def _bad(self, column: str, problem: str) -> str:
        self._sheet.fault(self._row.line, column, problem)
        return ""


def _price(cells: Cells, is_off: bool) -> dict[str, str]:
    sku, scope = cells.sku(), {name: cells.identifier(name, optional=True) for name in ("channel", "segment")}
    if cells.flag("withdraw") or is_off:
        return {"sku": sku, **scope, "withdraw": "t"}
    currency = cells.currency()
    terms = {"price": cells.price(currency), "currency": currency, "correction": cells.flag("correction")}
    return {"sku": sku, **scope, **terms, "name": cells.text("name")}


def _count(cells: Cells, is_off: bool) -> dict[str, str]:
    return {
        "sku": cells.sku(),
        "store": cells.store(),
        "on_hand": "0" if is_off else cells.units("on_hand", round_down=True),
        "safety_buffer": cells.units("safety_buffer") if cells.text("safety_buffer") else "",
    }


@dataclass(frozen=True)
class FileLayout:
    required: tuple[str, ...]
    optional: tuple[str, ...]
    numbers: tuple[str, ...]
    # With the SKU, these columns say what a row is about.
    scope: tuple[str, ...]
    # Reads one row. Its second argument says whether the row is marked as inactive.
    read: Callable[[Cells, bool], dict[str, str]]
    # The error message for a second row about the same thing. It is filled in with the first row's number and the
    # second row's values.
    repeat: str
    # The column that an option of the same name can stand in for.
    suppliable: str
    allows_identical_rows: bool = False


KINDS = {
    "prices": FileLayout(
        required=("sku", "price", "currency"),
        optional=("channel", "segment", "name", "correction", *validity.COLUMNS, "withdraw"),
        numbers=("price",),
        scope=("channel", "segment"),
        read=_price,
        repeat="it contradicts row {first}, which is also about {sku!r} in the same channel and segment, "
        "and starts at the same time",
        suppliable="currency",
        allows_identical_rows=True,
    ),
    "stock": FileLayout(
        required=("sku", "store", "on_hand"),
        optional=("safety_buffer",),
        numbers=("on_hand", "safety_buffer"),
        scope=("store",),
        read=_count,
        repeat="row {first} also counts {sku!r} in the store {store!r}. The two may be bins or lots to add up, or one "
        "count given twice, so give one row with the total",
        suppliable="store",
    ),
}


class _FirstRows:
    """The first row about each subject. Subjects and contents are kept as hashes, so that they take little memory."""

    def __init__(self) -> None:
        self._lines: dict[int, int] = {}
        # By line.
        self._contents = array("q")

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, subject: int, line: int, content: int) -> tuple[int, int] | None:
        """Returns the line and content of an earlier row about the subject, if there is one."""
        if (first := self._lines.setdefault(subject, line)) != line:
            return first, self._contents[first]
        self._contents.extend(repeat(content, line + 1 - len(self._contents)))
        return None


class ImportFile:
    def __init__(
        self,
        path: Path,
        entity: str,
        columns: str | None,
        encoding: str,
        decimal_mark: str | None,
        known: Mapping[str, Collection[str]] | None = None,
        *,
        time_zone: ZoneInfo | None = None,
        date_order: DateOrder | None = None,
        sheet_name: str | None = None,
        supplied: str | None = None,
        store_names: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
    ) -> None:
        """`known` has Andes's stores, channels or segments, by column.

        `supplied` is the currency of every price, or the store of every count.
        """
        self._kind = kind = KINDS[entity]
        self._skip_bad_rows = skip_bad_rows
        if entity == "stock" and columns:
            # The other files call this column `quantity`, so either name will do.
            columns = re.sub(r"(?i)(^|,)\s*quantity\s*=", r"\1on_hand=", columns)
        self._sheet = sheet = Sheet(
            path,
            kind.required,
            (*kind.optional, active.COLUMN),
            columns=columns,
            encoding=encoding,
            sheet_name=sheet_name,
            supplied={kind.suppliable: supplied},
            quantity="on_hand" if entity == "stock" else None,
            skip_bad_rows=skip_bad_rows,
        )
        for column in (*kind.optional, kind.suppliable):
            sheet.refuse_lookalikes(column, _LOOKALIKES.get(column, ()))
        self._active = active.ActiveColumn(sheet)
        self._dates = validity.ValidityDates(sheet, time_zone, date_order) if entity == "prices" else None
        self._numbers = Numbers(sheet, kind.numbers, decimal_mark)
        known = known or {}
        self._spellings = {
            column: StoreSpellings(sheet, column, known.get(column), store_names or {})
            if column == "store"
            else Spellings(sheet, column, known.get(column))
            for column in kind.scope
        }
        # For each subject whose rows contradict each other, the numbers of two of those rows.
        self._contradictions: dict[int, tuple[int, int]] = {}
        # For each subject, how many rows there are of one unit each.
        self._units: Counter[int] = Counter()
        # The faults of the rows that are left out. They are known once `rows` has been read to its end.
        self.left_out: list[CellError] = []
        self._checked = False
        self._warnings = Notes()
        if skip_bad_rows or sheet.one_unit_a_row:
            self._survey()

    @property
    def ignored(self) -> Ignored:
        return self._sheet.ignored

    def new_stores(self) -> list[str]:
        return list(self._spellings["store"].added) if "store" in self._spellings else []

    def notes(self) -> list[str]:
        """How the stores, channels and segments of the rows so far were read, and which SKUs are doubtful."""
        groups = [*(spellings.notes for spellings in self._spellings.values()), self._warnings]
        return [note for notes in groups for note in notes.lines()]

    def rows(self) -> Iterator[dict[str, str]]:
        """Each distinct row. After the last, it raises if the file is refused, so apply nothing before then."""
        sheet = self._sheet
        sheet.clear_faults()
        first = _FirstRows()
        for line, subject, values in self._good_rows():
            other: int | None
            if pair := self._contradictions.get(subject):
                other = pair[1] if line == pair[0] else pair[0]
            elif (other := self._contradicted(first, line, subject, values)) is None:
                yield self._finished(line, subject, values)
            if other:
                sheet.fault(line, "sku", self._kind.repeat.format(first=other, **values))
        # Faults that differ from those of the first reading mean that the file has been edited since.
        if not self._skip_bad_rows or not first or (self._checked and sheet.faults != self.left_out):
            sheet.raise_faults()
        if not first:
            raise UserError(f"{sheet.path} has no rows under its header.")
        self.left_out, self._checked = sheet.faults, True

    def _survey(self) -> None:
        """Makes a first pass over the file, to find rows that contradict each other and to add up one-unit rows."""
        first = _FirstRows()
        for line, subject, values in self._good_rows():
            if other := self._contradicted(first, line, subject, values):
                self._contradictions.setdefault(subject, (other, line))
            if self._sheet.one_unit_a_row:
                self._units[subject] += int(values["on_hand"])

    def _good_rows(self) -> Iterator[tuple[int, int, dict[str, str]]]:
        """The line, subject and values of each row that has no fault of its own."""
        subject_of = itemgetter("sku", *self._kind.scope)
        for row in self._sheet.rows():
            if read := self._read(row):
                values, period_key = read
                yield row.line, hash((subject_of(values), period_key)), values

    def _contradicted(self, first: _FirstRows, line: int, subject: int, values: dict[str, str]) -> int | None:
        """The earlier row that this one contradicts. It is 0 if this one only repeats it, and None if there is none."""
        adds_up = self._sheet.one_unit_a_row
        content = hash(values["safety_buffer"] if adds_up else tuple(values.values()))
        if not (earlier := first.add(subject, line, content)):
            return None
        first_line, first_content = earlier
        return 0 if first_content == content and (adds_up or self._kind.allows_identical_rows) else first_line

    def _finished(self, line: int, subject: int, values: dict[str, str]) -> dict[str, str]:
        if not self._checked and TOTAL.fullmatch(values["sku"]):
            self._warnings.add(
                f"Warning: {values['sku']!r} in row {line} is read as a SKU, since other rows follow it."
            )
        for column, spellings in self._spellings.items():
            spellings.add(values[column])
        if self._sheet.one_unit_a_row:
            values["on_hand"] = str(self._units[subject])
        return {name: value for name, value in values.items() if value}

    def _read(self, row: Row) -> tuple[dict[str, str], str] | None:
        """The row's values, and the key of its period. None if it has a fault."""
        faults = self._sheet.fault_count
        values = self._kind.read(Cells(self._sheet, self._numbers, row), self._active.is_off(row))
        for column, spellings in self._spellings.items():
            values[column] = spellings.match(row, values[column])
        period = self._dates.read(row) if self._dates else None
        if self._sheet.fault_count > faults:
            return None
        return (values | validity.as_cells(period), period.key) if period else (values, "")
