"""Finds a file's header and separator, and reads its rows as text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from andes.platform.spreadsheets import workbook
from andes.platform.spreadsheets.csv_file import CsvFile
from andes.platform.spreadsheets.option_names import COMMAND_LINE, OptionNames
from andes.shared.errors import UserError

LINES_ABOVE_HEADER = 100
MOST_FAULTS_SHOWN = 1000
# How an export keeps a spreadsheet from dropping leading zeros, or from seeing a formula: ="0731", '0731 or '-1.
_FORCED_TEXT = re.compile(r'="(.*)"|\'([-+=@0-9][^\s\']*)')
TOTAL = re.compile(r"(grand? |sub-?)?total(s|es| general)? ?:?|suma?( total)? ?:?", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class CellError(NamedTuple):
    line: int
    # As the file's header has it. Empty when the whole row is at fault.
    column: str
    problem: str

    def __str__(self) -> str:
        return f"row {self.line}{self.column and f', column {self.column}'}: {self.problem}"


class MissingColumns(UserError):
    """The file's header lacks required columns. `columns` has their names, as the caller gave them."""

    def __init__(self, message: str, columns: Sequence[str]) -> None:
        super().__init__(message)
        self.columns = columns


@dataclass(frozen=True)
class _Header:
    separator: str
    line: int
    titles: list[str]


@dataclass
class Ignored:
    """Counts the rows that were skipped because they are empty or hold only totals."""

    empty: int = 0
    totals: int = 0

    def lines(self) -> list[str]:
        counts = {"with nothing in the columns that are read": self.empty, "of totals": self.totals}
        return [f"Ignored {count:,} row{'s' * (count != 1)} {what}." for what, count in counts.items() if count]


def parse_columns(option: str | None, known: Sequence[str]) -> dict[str, str]:
    """Reads `--columns sku=StockCode,price=UnitPrice`."""
    renames = {}
    for pair in filter(str.strip, (option or "").split(",")):
        name, _, title = (part.strip() for part in pair.partition("="))
        matching = [column for column in known if plain_word(column) == plain_word(name)]
        if not matching or not title:
            raise UserError(f"--columns: {pair.strip()!r} must be NAME=HEADER, with NAME one of {', '.join(known)}.")
        renames[matching[0]] = title
    return renames


class Sheet:
    """Rows are read from a CSV file each time that they are asked for, so its size costs no memory."""

    def __init__(
        self,
        path: Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        *,
        columns: str | None = None,
        encoding: str = "utf-8",
        sheet_name: str | None = None,
        supplied: Mapping[str, str | None] | None = None,
        quantity: str | None = None,
        codes: Sequence[str] = (),
        skip_bad_rows: bool = False,
        option_names: OptionNames = COMMAND_LINE,
    ) -> None:
        """Finds the header.

        `supplied` has each column that an option can stand in for, with that option's value or None.
        `quantity` is the column that is 1 in every row if `--columns` rules it out.
        `codes` are the columns that say what a row is about, by default the first. A row of totals has no code.
        With `skip_bad_rows`, every fault is kept, so that each row that is left out can be named.
        """
        self.path = path
        self.option_names = option_names
        self.faults: list[CellError] = []
        self.fault_count = 0
        self.ignored = Ignored()
        self._skip_bad_rows = skip_bad_rows
        self._codes = codes or required[:1]
        self._file = _open(path, encoding, sheet_name, option_names)
        renames = parse_columns(columns, [*required, *optional])
        self._absent = {name for name, title in renames.items() if title == "-"}
        self._supplied = {name: value.strip() for name, value in (supplied or {}).items() if value}
        self.one_unit_a_row = quantity in self._absent
        if quantity and self.one_unit_a_row:
            self._supplied[quantity] = "1"
        needed = [name for name in required if name not in self._supplied]
        if ruled_out := [name for name in needed if name in self._absent]:
            way_out = f" Give one for every row with --{ruled_out[0]}." * (ruled_out[0] in (supplied or {}))
            raise UserError(f"--columns: the file must have a column for {ruled_out[0]}.{way_out}")
        titles = {name: renames.get(name, name) for name in (*required, *optional) if name not in self._absent}
        hints = {name: f" If it has no {name}, give one with --{name}." for name in supplied or {}}
        if quantity:
            hints[quantity] = " If each row is one unit, pass --columns quantity=-"
        self._header = self._find_header({n: titles[n] for n in titles if n in needed or n in renames}, hints)
        keys = [plain_word(title) for title in self._header.titles]
        self._positions = {
            name: keys.index(plain_word(title)) for name, title in titles.items() if plain_word(title) in keys
        }
        self._mapped = list(self._positions.values())
        for name in self._positions:
            if keys.count(plain_word(titles[name])) > 1:
                raise UserError(f"{path}: the header has more than one column called {titles[name]!r}.")

    def refuse_lookalikes(self, column: str, words: Sequence[str]) -> None:
        """Refuses a header that looks like an optional column under another name.

        It is for a column that changes what a row means, and so must not be silently ignored.
        """
        if column in self._positions or column in self._absent:
            return
        for position, title in enumerate(self._header.titles):
            if position not in self._positions.values() and any(word in plain_word(title) for word in words):
                raise UserError(
                    f"{self.path}: is {title!r} the {column}? Say so with --columns '{column}={title}', "
                    f"or say that the file has none with --columns {column}=-"
                )

    def read_lookalikes(self, column_like: Callable[[str], str | None]) -> dict[str, str]:
        """Also reads each unused column whose header looks like an optional one, unless `--columns` rules that out.

        Returns the optional column that each looks like, by its key in a row's `cells`.
        """
        found = {}
        used = set(self._positions.values())
        for position, title in enumerate(self._header.titles):
            if position not in used and (column := column_like(title)) and column not in self._absent:
                found[key := f"column {position}"] = column
                self._positions[key] = position
        return found

    def rows(self, *, note_faults: bool = True) -> Iterator[Row]:
        """Skips repeats of the header, and counts in `ignored` the empty rows and the totals that close the file.

        An optional column that the file lacks is not in `cells`.
        """
        ignored = Ignored()
        # They are held back until we know whether any other row follows them.
        totals: list[Row] = []
        positions = list(self._positions.items())
        for line, cells in self._lines(note_faults):
            if not any(map(cells.__getitem__, self._mapped)):
                ignored.empty += 1
                continue
            row = Row(line, {name: cells[position] for name, position in positions})
            if self._is_total(row, cells):
                totals.append(row)
                continue
            for each in (*totals, row):
                if self._is_calculated(each, note_faults):
                    yield self._with_supplied(each)
            totals.clear()
        ignored.totals = len(totals)
        self.ignored = ignored

    def has(self, column: str) -> bool:
        return column in self._positions

    def title(self, column: str) -> str:
        """The column's name as the file's header has it."""
        return self._header.titles[self._positions[column]] if column in self._positions else column

    def fault(self, line: int, column: str, problem: str) -> None:
        self.fault_count += 1
        if self._skip_bad_rows or len(self.faults) < MOST_FAULTS_SHOWN:
            self.faults.append(CellError(line, self.title(column), problem))

    def clear_faults(self) -> None:
        self.faults, self.fault_count = [], 0

    def raise_faults(self) -> None:
        if shown := self.faults[:MOST_FAULTS_SHOWN]:
            more = self.fault_count - len(shown)
            lines = [f"{self.path} cannot be used:", *map(str, shown), *[f"and {more} more"] * bool(more)]
            raise UserError("\n  ".join(lines))

    def _lines(self, note_faults: bool) -> Iterator[tuple[int, list[str]]]:
        """The rows under the header, each with a cell for every column."""
        header = self._header
        if isinstance(self._file, CsvFile):
            lines = self._file.rows_after(header.line, header.separator)
        else:
            lines = islice(enumerate(self._file.rows(), 1), header.line, None)
        width = len(header.titles)
        for line, raw in lines:
            cells = _clean_all(raw) if header.separator else [_clean(cell) for cell in raw]
            # In a workbook, a cell beside the table is only a note. In CSV, it shows that the cells have shifted.
            if header.separator and any(cells[width:]):
                if note_faults:
                    self.fault(
                        line, "", f"it has more cells than the header's {width}; quote any that hold a separator"
                    )
            elif cells and cells != header.titles:
                yield line, cells + [""] * (width - len(cells))

    def _is_total(self, row: Row, cells: list[str]) -> bool:
        for column in self._codes:
            if (code := row.cells.get(column)) and not TOTAL.fullmatch(code):
                return False
        return any(map(TOTAL.fullmatch, cells))

    def _is_calculated(self, row: Row, note_faults: bool) -> bool:
        if workbook.UNCALCULATED not in row.cells.values():
            return True
        if note_faults:
            column = next(name for name, text in row.cells.items() if text == workbook.UNCALCULATED)
            self.fault(row.line, column, "its formula has no result. Open the workbook in a spreadsheet, and save it")
        return False

    def _with_supplied(self, row: Row) -> Row:
        for column, value in self._supplied.items():
            own = row.cells.get(column)
            if own and own.casefold() != value.casefold():
                raise UserError(
                    f"{self.path}, row {row.line}: its {column} is {own[:40]!r}, but the command gives {value!r}. "
                    f"Leave that option out, or ignore the file's column with --columns {column}=-"
                )
            row.cells[column] = value
        return row

    def _find_header(self, wanted: dict[str, str], hints: dict[str, str]) -> _Header:
        """`wanted` has the titles that the file must have, by column."""
        if isinstance(self._file, CsvFile):
            first_rows = self._file.first_rows(LINES_ABOVE_HEADER)
        else:
            first_rows = [(n, "", row) for n, row in enumerate(islice(self._file.rows(), LINES_ABOVE_HEADER), 1)]
        candidates = [_Header(separator, line, list(map(_clean, row))) for line, separator, row in first_rows]

        def missing(header: _Header) -> list[str]:
            keys = set(map(plain_word, header.titles))
            return [name for name, title in wanted.items() if plain_word(title) not in keys]

        best = min(candidates, key=lambda h: (len(missing(h)), -sum(map(bool, h.titles))), default=None)
        if best is None or not any(best.titles):
            raise UserError(f"{self.path} is empty.")
        if lacking := missing(best):
            message = (
                f"{self.path} has no column called {', '.join(repr(wanted[name]) for name in lacking)}. "
                f"Row {best.line} has: {', '.join(map(repr, best.titles[:30]))}."
            )
            if option := self.option_names.columns:
                message += f" Name yours with {option} NAME=HEADER,…{''.join(hints.get(name, '') for name in lacking)}"
            raise MissingColumns(message, lacking)
        return best


def _open(path: Path, encoding: str, sheet_name: str | None, option_names: OptionNames) -> CsvFile | workbook.Worksheet:
    suffix = path.suffix.lower()
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a regular file.")
    if suffix in workbook.SUFFIXES:
        return workbook.Worksheet(path, sheet_name, option_names)
    if suffix in (".xlsb", ".ods", ".numbers"):
        raise UserError(f"{path}: Andes cannot read {suffix} files. Save it as .xlsx or as CSV.")
    if sheet_name is not None:
        raise UserError(f"{option_names.sheet} is for an .xlsx workbook, and {path} is not one.")
    return CsvFile(path, encoding, option_names)


def _clean_all(cells: list[str]) -> list[str]:
    """Cleans a row of a CSV file. Most need only their padding removed, which is much quicker."""
    text = "".join(cells)
    is_plain = text.isascii() and "=" not in text and "'" not in text
    return list(map(str.strip if is_plain else _clean, cells))


def _clean(cell: str) -> str:
    if isinstance(cell, workbook.TypedNumber):
        return cell
    cell = unicodedata.normalize("NFC", cell.strip())
    forced = cell.startswith(("=", "'")) and _FORCED_TEXT.fullmatch(cell)
    return (forced[2] or forced[1]).strip() if forced else cell


def plain_word(title: str) -> str:
    """Equal for titles that differ only in case, accents, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))
