"""Splits the lines of a CSV file into cells."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from andes.platform.spreadsheets.option_names import OptionNames
from andes.shared.errors import UserError

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
_LONGEST_HEADER_LINE = 1 << 16


class CsvFile:
    def __init__(self, path: Path, encoding: str, option_names: OptionNames) -> None:
        self._path = path
        self._encoding = encoding
        self._option_names = option_names

    def first_rows(self, count: int) -> list[tuple[int, str, list[str]]]:
        """The number, separator and cells of each of the first lines, split by each separator that it could have."""
        with self._opened() as file:
            lines = list(islice(iter(lambda: file.readline(_LONGEST_HEADER_LINE), ""), count))
        return [
            (number, separator, next(_reader([line], separator), []))
            for number, line in enumerate(lines, 1)
            for separator in SEPARATORS
        ]

    def rows_after(self, header_line: int, separator: str) -> Iterator[tuple[int, list[str]]]:
        """Each row, with the line on which it starts."""
        with self._opened() as file:
            reader = _reader(islice(file, header_line, None), separator, strict=True)
            line = header_line + 1
            try:
                for cells in reader:
                    yield line, cells
                    line = header_line + reader.line_num + 1
            except csv.Error as error:
                raise UserError(
                    f"{self._path}, row {line}: a quote is out of place or never closed ({error})."
                ) from None

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        try:
            with self._path.open(encoding=self._encoding, newline="") as file:
                yield file
        except OSError as error:
            raise UserError(f"Cannot read {self._path}: {error.strerror}.") from None
        except UnicodeError:
            raise UserError(
                f"{self._path} is not {self._encoding} text. Save it as .xlsx or as CSV in UTF-8, or name its "
                f"encoding with {self._option_names.encoding}, such as cp1252 or utf-16."
            ) from None
        except LookupError as error:
            if type(error) is not LookupError:
                raise
            raise UserError(
                f"{self._option_names.encoding}: there is no text encoding called {self._encoding!r}."
            ) from None


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> "Reader":
    return csv.reader(
        (line.removeprefix("\ufeff") for line in lines), delimiter=separator, skipinitialspace=True, strict=strict
    )
