"""Applies each of a folder's files once, in the order of their export times."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import structlog

from andes.adapters.kit import held_reads, repository
from andes.adapters.kit.repository import Seen
from andes.adapters.sources import snapshot, times
from andes.adapters.sources.folder.export_file import DELETED
from andes.adapters.sources.folder.filesystem import FolderEntry
from andes.adapters.sources.folder.reader import FolderReader, files_of
from andes.adapters.sources.mirror import Bookmark, MirroredSource
from andes.adapters.sources.port import Groups, Progress, Selection, Sink, Sinks, SourceRow, StateSink, Subject
from andes.adapters.sources.repository import MirrorChange, Overwrite
from andes.adapters.sources.settings import SourceSettings
from andes.platform.host import Host
from andes.shared.errors import UserError
from andes.shared.vocabulary import normalize

log = structlog.get_logger()
_DAILY = timedelta(days=1)


class FolderBookmark(Bookmark):
    # This time is part of each applied file's id. It is reset when the source starts over, so files are read again.
    started_at: datetime | None = None
    # The snapshot that is held as a mass withdrawal. We note it so as not to read it again at each poll.
    held: FolderEntry | None = None
    # Whether the last snapshot that was applied ended with a line break.
    ends_with_line_break: bool = False


class _Export(NamedTuple):
    at: datetime
    file: FolderEntry


class FolderSource(MirroredSource):
    def __init__(self, host: Host, settings: SourceSettings, reader: FolderReader) -> None:
        super().__init__(host, settings)
        self._reader = reader
        self._has_snapshots = reader.settings.contains == "snapshots"
        # The entity and file of each refusal. A refused file is not tried again until it changes, or the process
        # restarts.
        self._refused: set[tuple[str, FolderEntry]] = set()
        # The names of the refused files that kept the last poll from being up to date.
        self._left_out: set[str] = set()

    async def aclose(self) -> None:
        await self._reader.aclose()

    async def poll(self, sinks: Sinks, urgent: bool) -> Progress:
        files, reached, found = await self._reader.complete_files(), [], False
        self._left_out.clear()
        for state in sinks.states:
            bookmark, has_read = await self._read(state, files, state if self._has_snapshots else None)
            if self._has_snapshots:
                await self._mirror.publish(state, bookmark)
            else:
                await self._mirror.publish_guarded(state, bookmark)
            reached.append(bookmark.at and bookmark.at - self._settings.margin())
            found |= has_read
        for sink in sinks.others:
            bookmark, _ = await self._read(sink, files, None)
            await self._mirror.publish(sink, bookmark)
        as_of = await self._earliest(reached)
        if self._left_out:
            return Progress(as_of, found, f"the file {min(self._left_out)} cannot be used; its alert says why")
        every = self._reader.settings.export_seconds
        return Progress(as_of, found, self._outdated(as_of, 3 * (timedelta(seconds=every) if every else _DAILY)))

    async def _read(self, sink: Sink, files: Sequence[FolderEntry], guarded: StateSink | None) -> tuple[Bookmark, bool]:
        """Writes the new files to the copy. Returns how far it has got, and whether there was any.

        `guarded` is the sink again, if a file withdraws what it leaves out.
        """
        selection = sink.selection
        settings = self._reader.settings.model_dump_json(include={"contains", "encoding", "decimal"})
        bookmark = await self._mirror.bookmark(selection, FolderBookmark, f"{settings} {self._settings.time_zone}")
        bookmark.started_at = bookmark.started_at or self._host.clock.now()
        exports, has_read = await self._new_exports(selection, bookmark, files_of(selection, files)), False
        if guarded:
            # Only the newest snapshot matters.
            newest = [export for export in exports[-1:] if bookmark.at is None or export.at >= bookmark.at]
            await self._remember(selection, bookmark, exports[: len(exports) - len(newest)])
            exports = newest
        for export in exports:
            if (selection.entity, export.file) in self._refused:
                self._left_out.add(export.file.name)
                break
            try:
                if guarded and not await self._write_snapshot(guarded, export, bookmark):
                    break
                if not guarded:
                    await self._write_rows(selection, export)
            except UserError as error:
                self._refuse(selection, export.file, error)
                self._left_out.add(export.file.name)
                break
            bookmark.at, has_read = max(export.at, bookmark.at or export.at), True
            await self._remember(selection, bookmark, [export])
            if not selection.is_state:
                # A parcel with no time of its own is dated by its file.
                await self._mirror.publish(sink, bookmark)
        return bookmark, has_read

    async def _new_exports(
        self, selection: Selection, bookmark: FolderBookmark, files: list[FolderEntry]
    ) -> list[_Export]:
        """Returns the files that have not been applied yet, oldest first."""
        by_id = {_id_of(selection, bookmark, file): file for file in files}
        read = await repository.seen(self._database, _files_entity(selection), by_id) if by_id else {}
        exports, is_complete = [], True
        for file in (file for file_id, file in by_id.items() if file_id not in read):
            try:
                if (selection.entity, file) in self._refused and selection.origin.exported_at:
                    is_complete = False
                elif at := await self._reader.export_time(selection, file):
                    exports.append(_Export(at, file))
                elif self._has_snapshots and selection.is_state:
                    raise UserError(f"{selection.setting}.exported_at: {file.name} has no rows, and so no export time.")
                else:
                    await self._remember(selection, bookmark, [_Export(self._host.clock.now(), file)])
            except UserError as error:
                self._refuse(selection, file, error)
                is_complete = False
        # A file of changes that has no usable time may be the next one, so the others wait for it.
        if not is_complete and not self._has_snapshots:
            return []
        return sorted(export for export in exports if not self._is_from_the_future(selection, export))

    async def _write_snapshot(self, sink: StateSink, export: _Export, bookmark: FolderBookmark) -> bool:
        """Writes a snapshot to the mirror. Returns False if it is held as a mass withdrawal."""
        selection = sink.selection
        hold = (await held_reads.listing(self._database)).get(selection.entity)
        if hold and not hold.is_released and bookmark.held == export.file:
            return False
        known = (sink.subjects(), self._mirror.subjects(selection))
        async with snapshot.taken(selection, self._reader.rows_in(selection, export.file), *known) as rows:
            if not await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                bookmark.held = export.file
                await self._mirror.save(self._database, selection, bookmark)
                return False
            has_ending = await self._reader.ends_with_line_break(export.file)
            is_released = hold and hold.is_released
            if rows.missing and bookmark.ends_with_line_break and not (has_ending or is_released):
                # The file may have been cut short. Too few rows are missing for a mass withdrawal, but its last row may
                # have lost the end of its price.
                raise UserError(
                    f"{selection.setting}.files: {export.file.name} seems to be cut short. It lacks rows that the last "
                    "file had, and the line break at its end. Export it again or, if it is whole, add that line break."
                )
            bookmark.ends_with_line_break = has_ending
            async for page in rows.pages_and_missing(self._settings.page_size):
                await self._mirror.write(self._database, selection, _whole(page, export.at), Overwrite.IF_DIFFERENT)
        await held_reads.clear(self._database, selection.entity)
        return True

    async def _write_rows(self, selection: Selection, export: _Export) -> None:
        """Writes a file's rows to the mirror, and leaves alone the rows that the file does not mention."""
        pages = self._reader.rows_in(selection, export.file)
        # One transaction, so that a file which contradicts itself leaves nothing behind.
        async with snapshot.taken(selection, pages) as rows, self._database.transaction() as tx:
            async for page in rows.pages(self._settings.page_size):
                changes = _whole(page, export.at) if self._has_snapshots else _by_part(selection, page, export)
                await self._mirror.write(tx, selection, changes, Overwrite.UNLESS_OLDER)

    async def _remember(self, selection: Selection, bookmark: FolderBookmark, exports: Sequence[_Export]) -> None:
        if exports:
            read = {_id_of(selection, bookmark, file): Seen(file.name, {}, at) for at, file in exports}
            async with self._database.transaction() as tx:
                await repository.remember(tx, _files_entity(selection), read)
                await self._mirror.save(tx, selection, bookmark)

    def _is_from_the_future(self, selection: Selection, export: _Export) -> bool:
        if export.at <= self._host.clock.now() + times.CLOCK_SKEW:
            return False
        # The file stays refused. If it were accepted once its time came, its old figures would be taken for fresh ones.
        error = UserError(
            f"{self._settings.SETTING}.time_zone: the export time of {export.file.name} is in the future."
        )
        self._refuse(selection, export.file, error)
        return True

    def _refuse(self, selection: Selection, file: FolderEntry, error: UserError) -> None:
        if (selection.entity, file) not in self._refused:
            self._refused.add((selection.entity, file))
            log.error("a file cannot be used", alert=True, adapter=self._host.name, file=file.name, error=error)


def _files_entity(selection: Selection) -> str:
    return f"{selection.entity} files"


def _id_of(selection: Selection, bookmark: FolderBookmark, file: FolderEntry) -> bytes:
    """A name with no time in it may be used again, so each version of such a file counts as a file."""
    version = file.name
    if selection.origin.exported_at:
        # The hash of this text is stored. If its wording changed, every file would be applied a second time.
        version = f"File(name={file.name!r}, size={file.size!r}, modified={file.modified!r})"
    return repository.row_id([str(bookmark.started_at and bookmark.started_at.timestamp()), version])


def _whole(groups: Groups, at: datetime) -> list[MirrorChange]:
    return [MirrorChange(repository.row_id(subject), subject, rows, at) for subject, rows in groups.items()]


def _by_part(selection: Selection, groups: Groups, export: _Export) -> list[MirrorChange]:
    """A file of changes replaces only the bins, or the dated prices, that it names."""
    parts: dict[tuple[Subject, tuple[str, ...]], list[SourceRow]] = {}
    for subject, rows in groups.items():
        for row in rows:
            parts.setdefault((subject, tuple(normalize(row.get(name, "")) for name in selection.parts)), []).append(row)
    changes = []
    for (subject, part), rows in parts.items():
        latest = _latest(rows, selection.origin.updated_at)
        kept = [row for row in latest if DELETED not in row]
        if kept and kept != latest:
            raise UserError(
                f"{selection.setting}.deleted: {export.file.name} both deletes and keeps {subject[0]!r}. "
                "Map updated_at to say which came last."
            )
        changes.append(MirrorChange(repository.row_id([*subject, *part]), subject, kept, export.at))
    return changes


def _latest(rows: list[SourceRow], updated_at: str | None) -> list[SourceRow]:
    """Returns the rows with the latest `updated_at`, or all of them if their times cannot be compared."""
    stamps = [stamp for row in rows if (stamp := times.parse(row.get(updated_at or "", "")))]
    if len(stamps) < len(rows) or len({stamp.tzinfo is None for stamp in stamps}) > 1:
        return rows
    return [row for row, stamp in zip(rows, stamps, strict=True) if stamp == max(stamps)]
