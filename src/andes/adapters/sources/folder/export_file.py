"""Reads the rows and the export time of one file. These functions block, so call them in a thread."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

import structlog

from andes.adapters.sources import values
from andes.adapters.sources.port import Selection, SourceRow
from andes.adapters.sources.settings import FolderSettings
from andes.platform.spreadsheets import workbook
from andes.platform.spreadsheets.codes import damage_to
from andes.platform.spreadsheets.numbers import Numbers
from andes.platform.spreadsheets.option_names import OptionNames
from andes.platform.spreadsheets.sheet import MissingColumns, Row, Sheet
from andes.shared import dates
from andes.shared.errors import UserError

log = structlog.get_logger()

# An extra field that we add to a row when a file of changes marks it as deleted.
DELETED = "(deleted)"
_ROWS_AT_ONCE = 500
_SETTING_NAMES = OptionNames(encoding="folder.encoding", sheet="folder.sheet", decimal='folder.decimal = "{mark}"')


def in_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """Converts to UTC. In the hour that repeats when clocks go back, it takes the earlier, less fresh, time."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def export_time(path: Path, selection: Selection, folder: FolderSettings, zone: ZoneInfo) -> datetime | None:
    """The earliest time in the column `exported_at`. None if the file has no rows."""
    column, earliest = selection.origin.exported_at or "", None
    columns = {"exported_at": column, **selection.columns}
    with _naming_the_setting(path, selection.setting, columns):
        sheet = _sheet(path, selection, columns, folder)
        for row in sheet.rows():
            if len(meanings := set(dates.readings(row.cells[column]).values())) == 1:
                moment = min(meanings.pop().moments(zone, is_end=False))
                earliest = min(moment, earliest or moment)
            else:
                sheet.fault(row.line, column, "it is not clearly one time; write it like 2026-11-10 03:00:00")
        sheet.raise_faults()
    return earliest


def pages(path: Path, selection: Selection, folder: FolderSettings) -> Generator[list[SourceRow], None, None]:
    """After the last page, it raises UserError if any row was bad. So use no page before the end."""
    columns = {**selection.columns, **selection.origin.mapped("deleted")}
    with _naming_the_setting(path, selection.setting, columns):
        sheet = _sheet(path, selection, columns, folder)
        also = selection.also
        titles = sheet.read_lookalikes(lambda title: title if also and also(title) else None)
        numbers = Numbers(sheet, [*selection.counts, *selection.amounts], folder.decimal)
        rows = (_source_row(row, selection, sheet, numbers, titles) for row in sheet.rows())
        while page := list(islice(rows, _ROWS_AT_ONCE)):
            yield page
        sheet.raise_faults()
        if sheet.ignored.lines():
            log.info(
                "rows of a file were ignored", file=path.name, empty=sheet.ignored.empty, totals=sheet.ignored.totals
            )


def _source_row(row: Row, selection: Selection, sheet: Sheet, numbers: Numbers, titles: dict[str, str]) -> SourceRow:
    """Converts a file's row. An empty cell becomes a null, and is translated as a null in a table would be."""
    fields = values.row_of((titles.get(name, name), str(cell) or None) for name, cell in row.cells.items())
    if damage := damage_to(fields.get(selection.keys[0], "")):
        sheet.fault(row.line, selection.keys[0], damage)
    for column in (*selection.counts, *selection.amounts):
        if column in fields:
            is_count = column in selection.counts
            number = numbers.read(row, column, selection.currency_of(fields), counts=is_count)
            fields[column] = f"{number or 0:f}"
    if flag := selection.origin.deleted:
        value = row.cells[flag.column]
        if value not in (*flag.yes, *flag.no):
            sheet.fault(row.line, flag.column, f"{value[:40]!r} is in neither deleted.yes nor deleted.no")
        if value in flag.yes:
            fields[DELETED] = "t"
    return fields


def _sheet(path: Path, selection: Selection, columns: dict[str, str], folder: FolderSettings) -> Sheet:
    titles = list(dict.fromkeys(columns.values()))
    # The folder may hold both workbooks and CSV files.
    name = folder.sheet if path.suffix.lower() in workbook.SUFFIXES else None
    return Sheet(
        path, titles, encoding=folder.encoding, sheet_name=name, codes=selection.keys[:1], option_names=_SETTING_NAMES
    )


@contextmanager
def _naming_the_setting(path: Path, setting: str, columns: dict[str, str]) -> Iterator[None]:
    """Starts each error with the setting to correct. `columns` has the mapped columns, by the key that names each."""
    try:
        yield
    except UserError as error:
        key = "files"
        if isinstance(error, MissingColumns):
            key = next(key for key, column in columns.items() if column in error.columns)
        # We read a temporary copy of the file, whose folder means nothing to the user.
        raise UserError(f"{setting}.{key}: {str(error).replace(str(path), path.name)}") from None
