"""Reads one sheet of an .xlsx workbook into the text that a CSV file would hold."""

import json
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from andes.platform.spreadsheets.option_names import OptionNames
from andes.shared.errors import UserError

SUFFIXES = (".xlsx", ".xlsm")
# A formula that no spreadsheet has worked out yet, as in a workbook that a program wrote.
UNCALCULATED = "#UNCALCULATED"
MOST_UNPACKED_BYTES = 250_000_000
MOST_CELLS = 10_000_000
MOST_ROWS = 1_048_576
# Real workbooks shrink to about a tenth. One that shrinks far more was made to exhaust its reader.
_MOST_COMPRESSION = 100
_HARMLESS_BYTES = 5_000_000
_ROWS_IN_A_PAGE = 500
# A spreadsheet keeps no more digits of a number than these.
_DIGITS = 15


class TypedNumber(str):
    """The text of a cell that is typed as a number. Its point is certainly a decimal mark."""

    __slots__ = ()


class Worksheet:
    """Parsing a workbook is slow, and rows are read several times. So they are parsed once, and kept compressed."""

    def __init__(self, path: Path, name: str | None, option_names: OptionNames) -> None:
        self._path = path
        self._option_names = option_names
        self._pages: list[bytes] = []
        try:
            self._refuse_if_huge()
            with ExitStack() as self._open_files, warnings.catch_warnings():
                # The library warns of each feature that it would drop if it saved the workbook.
                warnings.filterwarnings("ignore", module="openpyxl")
                rows = self._within_limits(self._values(name))
                while page := list(islice(rows, _ROWS_IN_A_PAGE)):
                    self._pages.append(zlib.compress(json.dumps(page).encode(), 1))
        except UserError:
            raise
        except Exception as error:
            # The library has no error of its own for a damaged file, and raises whatever its parsers do.
            if isinstance(error, OSError) and error.strerror:
                raise UserError(f"Cannot read {path}: {error.strerror}.") from None
            raise UserError(
                f"{path} is not an .xlsx workbook, is damaged, or has a password. Save it again as .xlsx or as CSV."
            ) from error

    def rows(self) -> Iterator[list[str]]:
        """Every row from the first, so that they are numbered as the spreadsheet shows them."""
        for page in self._pages:
            yield from json.loads(zlib.decompress(page), object_hook=lambda cell: TypedNumber(cell["number"]))

    def _refuse_if_huge(self) -> None:
        # ZipFile never unpacks more than the size that an entry declares.
        with ZipFile(self._path) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
        plausible = max(_HARMLESS_BYTES, _MOST_COMPRESSION * self._path.stat().st_size)
        if unpacked > (most := min(plausible, MOST_UNPACKED_BYTES)):
            raise UserError(
                f"{self._path} unpacks to {unpacked:,} bytes, and the limit for a workbook of its size is {most:,}. "
                "Save the sheet as CSV."
            )

    def _within_limits(self, rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
        cells = characters = empty_rows = 0
        for number, row in enumerate(rows, 1):
            cells += len(row)
            # A workbook stores a repeated text once, so its size does not limit this.
            characters += sum(map(len, row))
            if number > MOST_ROWS or cells > MOST_CELLS or characters > MOST_UNPACKED_BYTES:
                raise UserError(
                    f"{self._path} has more than {MOST_ROWS:,} rows, {MOST_CELLS:,} cells or "
                    f"{MOST_UNPACKED_BYTES:,} characters. Save the sheet as CSV."
                )
            if any(row):
                # Empty rows are held back, since those at the end have only been formatted.
                yield from ([""] for _ in range(empty_rows))
                yield row
            empty_rows = 0 if any(row) else empty_rows + 1

    def _values(self, name: str | None) -> Iterator[list[Any]]:
        # The library gives either formulas or their results, so a sheet with formulas is read both ways.
        results = enumerate(self._cells(name, results=True))
        for number, row in enumerate(self._cells(name, results=False)):
            if any(cell.data_type == "f" for cell in row):
                saved = next(cells for at, cells in results if at == number)
                yield [
                    _result(result) if cell.data_type == "f" else _value(cell)
                    for cell, result in zip(row, saved, strict=True)
                ]
            else:
                yield [_value(cell) for cell in row]

    def _cells(self, name: str | None, *, results: bool) -> Iterator[tuple[Any, ...]]:
        # It is slow to import, and most files are CSV.
        from openpyxl import load_workbook

        file = self._open_files.enter_context(self._path.open("rb"))
        book = load_workbook(file, read_only=True, data_only=results, keep_links=False)
        sheets: list[Any] = self._open_files.enter_context(closing(book)).worksheets
        for sheet in sheets:
            # Some programs declare a smaller sheet than they write, which would cut it short.
            sheet.reset_dimensions()
        yield from self._chosen(sheets, name).iter_rows()

    def _chosen(self, sheets: list[Any], name: str | None) -> Any:
        if name is None:
            found = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_values(sheet)]
        else:
            found = [sheet for sheet in sheets if sheet.title.strip().casefold() == name.strip().casefold()]
        if len(found) == 1:
            return found[0]
        if name is None and not found:
            raise UserError(f"{self._path} is empty.")
        problem = "has several sheets" if name is None else f"has no sheet called {name!r}"
        titles = ", ".join(repr(sheet.title) for sheet in (found or sheets)[:30])
        raise UserError(f"{self._path} {problem}. Name one with {self._option_names.sheet}: {titles}.")


def _has_values(sheet: Any) -> bool:
    """Whether the sheet has any value in its first rows, which is where a header would be."""
    return any(row.count(None) < len(row) for row in islice(sheet.iter_rows(values_only=True), 1000))


def _result(cell: Any) -> str | dict[str, str]:
    """A formula whose result is empty text has the type `str`."""
    return UNCALCULATED if cell.value is None and cell.data_type != "str" else _value(cell)


def _value(cell: Any) -> str | dict[str, str]:
    match cell.value:
        case None:
            return ""
        case bool(flag):
            return str(flag).upper()
        case int(number) | float(number):
            return {"number": _number(number, cell.number_format)}
        case datetime() as moment:
            # Only its format tells a day from midnight, and a price that ends on a day lasts through it.
            shows_hours = "h" in re.sub(r'\[.*?\]|".*?"', "", cell.number_format.lower())
            return str(moment if shows_hours or moment.time() != time() else moment.date())
        case other:
            return str(other)


def _number(number: float, number_format: str) -> str:
    if abs(number) >= 10**_DIGITS:
        # Its last digits are lost. Written in this way, it is refused as a code.
        return f"{number:.{_DIGITS - 1}E}"
    # We round because float subtraction is inexact: 1026.1 - 1023.1 is just below 3. Adding 0 turns -0 into 0.
    text = f"{Decimal(f'{round(number, 8) + 0:.{_DIGITS}g}'):f}"
    # The format 0000 is how a sheet shows the code 0731.
    return text.zfill(len(number_format)) if set(number_format) == {"0"} else text
