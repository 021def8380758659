"""Finds a selection's files in the folder, and reads them."""

from collections.abc import AsyncIterator, Generator, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from andes.adapters.kit import Protection
from andes.adapters.sources import threads
from andes.adapters.sources.file_names import FilePattern
from andes.adapters.sources.folder import export_file
from andes.adapters.sources.folder.filesystem import ExportFolder, FolderEntry
from andes.adapters.sources.port import Selection, SourceRow
from andes.adapters.sources.settings import SourceSettings
from andes.platform.settings import required
from andes.shared.errors import UserError


class FolderReader:
    def __init__(self, settings: SourceSettings, protection: Protection) -> None:
        self.settings = required(settings.folder, f"{settings.SETTING}.folder")
        self._system = settings.SYSTEM
        self._zone = settings.time_zone or ZoneInfo("UTC")
        self._folder = ExportFolder(settings, self.settings)
        self._protection = protection

    async def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        """Yields pages of the rows in the newest complete file."""
        files = files_of(selection, await self.complete_files())
        dated = [(at, file) for file in files if (at := await self.export_time(selection, file))]
        if not dated and selection.is_state:
            raise UserError(
                f"{selection.setting}.files: the folder has no complete file like {selection.origin.files}."
            )
        if dated:
            async for page in self.rows_in(selection, max(dated)[1]):
                yield [row for row in page if export_file.DELETED not in row]

    async def complete_files(self) -> list[FolderEntry]:
        async with self._protection.call():
            return await threads.call(self._system, self._folder.complete_files)

    async def export_time(self, selection: Selection, file: FolderEntry) -> datetime | None:
        """None for a file that gives its time in a column, and has no rows."""

        def from_column() -> datetime | None:
            with self._copied(file) as path:
                return export_file.export_time(path, selection, self.settings, self._zone)

        if selection.origin.exported_at:
            return await threads.call(self._system, from_column)
        try:
            return export_file.in_utc(FilePattern(selection.origin.files).time_in(file.name), self._zone)
        except (ValueError, OverflowError):
            raise UserError(f"{selection.setting}.files: the time in the name {file.name} does not exist.") from None

    async def ends_with_line_break(self, file: FolderEntry) -> bool:
        async with self._protection.call():
            return await threads.call(self._system, lambda: self._folder.ends_with_line_break(file))

    def rows_in(self, selection: Selection, file: FolderEntry) -> AsyncIterator[list[SourceRow]]:
        """After the last page, it raises UserError if any row was bad."""

        def pages() -> Generator[list[SourceRow], None, None]:
            with self._copied(file) as path:
                yield from export_file.pages(path, selection, self.settings)

        return threads.iterate(self._system, pages())

    async def aclose(self) -> None:
        """There is nothing to close, since each call opens and closes its own connection."""

    @contextmanager
    def _copied(self, file: FolderEntry) -> Iterator[Path]:
        """Makes a temporary copy, because a file is read more than once and must not change in between."""
        with TemporaryDirectory() as folder:
            self._folder.copy(file, path := Path(folder, file.name))
            yield path


def files_of(selection: Selection, files: Sequence[FolderEntry]) -> list[FolderEntry]:
    pattern = FilePattern(selection.origin.files)
    return [file for file in files if pattern.matches(file.name)]
