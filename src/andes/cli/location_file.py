"""Reads a file of locations, naming every bad row."""

import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from andes.adapters.files import active
from andes.adapters.files.parser import Cells
from andes.adapters.files.spellings import Spellings
from andes.platform.spreadsheets.codes import damage_to
from andes.platform.spreadsheets.numbers import Numbers
from andes.platform.spreadsheets.sheet import Row, Sheet, plain_word
from andes.shared import vocabulary
from andes.shared.errors import UserError
from andes_contracts import load_spec
from andes_contracts.rpc.andes.operations import v1

_SCHEMAS = load_spec("openapi")["components"]["schemas"]
_FIELDS = _SCHEMAS["LocationSetting"]["properties"]
MOST_ROWS: int = _SCHEMAS["LocationSettings"]["properties"]["items"]["maxItems"]
_LONGEST_NAME = _SCHEMAS["Label"]["maxLength"]
_REQUIRED = ("name", "type", "ships", "pickup")
# A file of stock calls the id `store`, and the API calls it `storeId`. Either will do.
_ID_COLUMNS = ("store_id", "store")
# Each optional column, with words that would show it under another header.
_OPTIONAL = {
    "latitude": ("lat",),
    "longitude": ("lon", "lng"),
    "priority": ("prior",),
    "sale_lag_seconds": ("lag", "delay", "retraso"),
}
# Degrees are never written with a thousands mark, so a point and a comma both mean the decimal mark.
_DEGREES = re.compile(r"[-+]?[0-9]{1,3}([.,][0-9]+)?")


class LocationFile:
    """Raises a UserError if any row is bad. `known` has Andes's store ids, or is None if it could not be asked."""

    def __init__(
        self,
        path: Path,
        columns: str | None,
        encoding: str,
        decimal_mark: str | None,
        known: Collection[str] | None,
        *,
        sheet_name: str | None = None,
        skip_bad_rows: bool = False,
    ) -> None:
        self._sheet = sheet = Sheet(
            path,
            _REQUIRED,
            (*_ID_COLUMNS, *_OPTIONAL, active.COLUMN),
            columns=columns,
            encoding=encoding,
            sheet_name=sheet_name,
            codes=_ID_COLUMNS,
            skip_bad_rows=skip_bad_rows,
        )
        for column, words in _OPTIONAL.items():
            sheet.refuse_lookalikes(column, words)
        self._active = active.ActiveColumn(sheet)
        rows = list(islice(sheet.rows(), MOST_ROWS + 1))
        if len(rows) > MOST_ROWS:
            raise UserError(f"{path} has more than {MOST_ROWS:,} rows. Split it.")
        if not rows:
            sheet.raise_faults()
            raise UserError(f"{path} has no rows under its header.")
        self._id_column = next((column for column in _ID_COLUMNS if column in rows[0].cells), "")
        if not self._id_column:
            raise UserError(f"{path} has no column called 'store_id'. Name yours with --columns store_id=HEADER")
        if ("latitude" in rows[0].cells) != ("longitude" in rows[0].cells):
            raise UserError(f"{path} must have both of the columns 'latitude' and 'longitude', or neither.")
        self._numbers = Numbers(sheet, ("priority", "sale_lag_seconds"), decimal_mark)
        self._spellings = Spellings(sheet, self._id_column, known)
        self.locations = self._distinct(rows)
        if not skip_bad_rows or not self.locations:
            sheet.raise_faults()
        for location in self.locations:
            self._spellings.add(location.store_id)
        self.notes = self._spellings.notes.lines()
        self.ignored, self.left_out = sheet.ignored, sheet.faults

    def _distinct(self, rows: list[Row]) -> list[v1.Location]:
        """The locations of the good rows, without any that two rows disagree about."""
        by_id: dict[str, dict[int, v1.Location]] = {}
        for row in rows:
            faults = self._sheet.fault_count
            location = self._read(row)
            if self._sheet.fault_count == faults:
                by_id.setdefault(location.store_id, {})[row.line] = location
        agreed = []
        for by_line in by_id.values():
            first_line, first = next(iter(by_line.items()))
            if differing := next((line for line, location in by_line.items() if location != first), None):
                for line, location in by_line.items():
                    other = differing if location == first else first_line
                    self._sheet.fault(
                        line, self._id_column, f"it contradicts row {other}, which is about the same location"
                    )
            else:
                agreed.append(first)
        return agreed

    def _read(self, row: Row) -> v1.Location:
        cells = Cells(self._sheet, self._numbers, row)
        priority = self._whole_number(row, "priority", _FIELDS["priority"]["maximum"])
        is_on = not self._active.is_off(row)
        return v1.Location(
            store_id=self._spellings.match(row, cells.identifier(self._id_column)),
            name=self._name(row),
            type=self._type(row),
            latitude=self._degrees(row, "latitude", _SCHEMAS["Latitude"]["maximum"]),
            longitude=self._degrees(row, "longitude", _SCHEMAS["Longitude"]["maximum"]),
            ships=self._flag(row, cells, "ships") and is_on,
            pickup=self._flag(row, cells, "pickup") and is_on,
            priority=_FIELDS["priority"]["default"] if priority is None else priority,
            sale_lag_seconds=self._whole_number(row, "sale_lag_seconds", _FIELDS["saleLagSeconds"]["maximum"]),
        )

    def _name(self, row: Row) -> str:
        name = " ".join(row.cells["name"].split())
        if not name:
            self._sheet.fault(row.line, "name", "it is empty")
        elif len(name) > _LONGEST_NAME or not vocabulary.is_printable(name):
            self._sheet.fault(row.line, "name", f"{name[:40]!r} is not up to {_LONGEST_NAME} printable characters")
        elif damage := damage_to(name):
            self._sheet.fault(row.line, "name", damage)
        return name

    def _type(self, row: Row) -> str:
        text, types = row.cells["type"], _FIELDS["type"]["enum"]
        if (word := plain_word(text).upper()) not in types:
            self._sheet.fault(row.line, "type", f"{text[:40]!r} is not {' or '.join(types)}")
        return word

    def _flag(self, row: Row, cells: Cells, column: str) -> bool:
        text = row.cells[column]
        # A tick has no letters, so it would otherwise be read as an empty cell, which means no.
        if text and not plain_word(text):
            self._sheet.fault(row.line, column, f"{text[:20]!r} is neither yes nor no")
        return bool(cells.flag(column))

    def _degrees(self, row: Row, column: str, most: int) -> float | None:
        text = row.cells.get(column, "").replace("\u2212", "-")
        if not text:
            if row.cells.get("latitude") or row.cells.get("longitude"):
                self._sheet.fault(row.line, column, "it is empty; give both coordinates, or neither")
        elif _DEGREES.fullmatch(text) and abs(degrees := float(text.replace(",", "."))) <= most:
            return degrees
        else:
            self._sheet.fault(row.line, column, f"{text[:40]!r} is not a number of degrees from -{most} to {most}")
        return None

    def _whole_number(self, row: Row, column: str, most: int) -> int | None:
        number = self._numbers.read(row, column, counts=True) if row.cells.get(column) else None
        if number is not None and (number != int(number) or not 0 <= number <= most):
            self._sheet.fault(row.line, column, f"{number:f} is not a whole number from 0 to {most:,}")
        return None if number is None else int(number)
