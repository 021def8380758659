"""Keeps a copy of a system's rows, for the sources that are told of changes and cannot ask for a row again.

A change names one row, but a sink needs all the rows of its subject, such as every bin of a SKU. So changes are written
to the copy first, and each subject that they touched is published from there. A crash between the two loses nothing.
"""

from collections.abc import AsyncIterator, Collection, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from pydantic import BaseModel

from andes.adapters.kit import held_reads
from andes.adapters.kit import repository as kit_repository
from andes.adapters.sources import repository, snapshot
from andes.adapters.sources.port import Groups, ReadTimes, Selection, Sink, Sinks, SourceRow, StateSink, Subject
from andes.adapters.sources.repository import MirrorChange, Overwrite
from andes.adapters.sources.settings import SourceSettings
from andes.platform.db.database import Queries
from andes.platform.host import Host

_ROWS_AT_ONCE = 500


class Bookmark(BaseModel):
    """How far a source has got with one selection. Each source adds fields of its own."""

    # A hash of the mapping and settings that the rows were read with. If it changes, the source starts over.
    mapped: str
    # The time up to which the copy is current, and what that time was when the copy was last published.
    at: datetime | None = None
    published_at: datetime | None = None


B = TypeVar("B", bound=Bookmark)


class Mirror:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._database = host.database
        self._clock = host.clock

    async def bookmark(self, selection: Selection, kind: type[B], settings: str = "") -> B:
        """Empties the copy if the mapping has changed, or `settings`, which stands for anything else that matters."""
        mapped = kit_repository.row_id([repr((selection.columns, selection.origin.model_dump())), settings]).hex()
        stored = await kit_repository.cursor(self._database, f"mirror {selection.entity}")
        if stored and stored["mapped"] == mapped:
            return kind.model_validate(stored)
        await repository.clear(self._database, selection.entity)
        await held_reads.clear(self._database, selection.entity)
        await self.save(self._database, selection, bookmark := kind(mapped=mapped))
        return bookmark

    async def save(self, queries: Queries, selection: Selection, bookmark: Bookmark) -> None:
        await kit_repository.move_cursor(queries, f"mirror {selection.entity}", bookmark.model_dump(mode="json"))

    async def write(
        self, tx: Queries, selection: Selection, changes: Collection[MirrorChange], when: Overwrite
    ) -> None:
        """Each id may come only once. A deleted row stays as a tombstone, so that a late file cannot bring it back."""
        await repository.write(tx, selection.entity, changes, when)

    async def publish(self, sink: Sink, bookmark: Bookmark) -> bool:
        """Gives the sink each subject that has changed. Returns whether there was any."""
        selection, found = sink.selection, False
        while changed := await repository.unpublished_subjects(self._database, selection.entity, _ROWS_AT_ONCE):
            found = True
            await sink.publish(await self.groups(selection, set(changed.values())), self.reading(bookmark))
            await repository.mark_published(self._database, selection.entity, changed.keys())
        if bookmark.published_at != bookmark.at:
            bookmark.published_at = bookmark.at
            await self.save(self._database, selection, bookmark)
        return found

    async def publish_whole(self, sink: StateSink, bookmark: Bookmark, written_from: datetime | None = None) -> bool:
        """Publishes the whole copy, and withdraws what it lacks. Returns False if that is held as a mass withdrawal."""
        selection = sink.selection
        async with snapshot.taken(selection, self.rows(selection, written_from), sink.subjects()) as rows:
            if not await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                return False
            async for page in rows.pages_and_missing(_ROWS_AT_ONCE):
                await sink.publish(page, self.reading(bookmark))
        await held_reads.clear(self._database, selection.entity)
        return True

    async def publish_guarded(self, sink: StateSink, bookmark: Bookmark) -> bool:
        """Like `publish`, unless the guard holds the deletions: a table may be reloaded by deleting all its rows.

        Reconciliation holds the copy too if it lacks many rows, as it may after a change of source or mapping.
        """
        is_held = sink.selection.entity in await held_reads.listing(self._database)
        if is_held or await self._may_withdraw_many(sink.selection):
            if not await self.publish_whole(sink, bookmark):
                return False
            await self.publish(sink, bookmark)
            return True
        return await self.publish(sink, bookmark)

    async def _may_withdraw_many(self, selection: Selection) -> bool:
        """Cheaply estimates whether publishing would be a mass withdrawal. It may say yes when the answer is no."""
        emptied = await repository.count_emptied_subjects(self._database, selection.entity)
        if not held_reads.is_mass_withdrawal(emptied, emptied):
            return False
        published = await repository.count_published_subjects(self._database, selection.entity)
        return held_reads.is_mass_withdrawal(emptied, emptied + published)

    def reading(self, bookmark: Bookmark) -> ReadTimes:
        now = self._clock.now()
        return ReadTimes(min(bookmark.at or now, now), now, bookmark.published_at)

    async def groups(self, selection: Selection, subjects: Collection[Subject]) -> Groups:
        return await repository.rows_by_subject(self._database, selection.entity, subjects)

    async def rows_by_id(self, selection: Selection, ids: Sequence[bytes]) -> dict[bytes, SourceRow]:
        return await repository.rows_by_id(self._database, selection.entity, ids)

    def rows(self, selection: Selection, written_from: datetime | None = None) -> AsyncIterator[list[SourceRow]]:
        return repository.pages(self._database, selection.entity, written_from, _ROWS_AT_ONCE)

    async def subjects(self, selection: Selection) -> AsyncIterator[list[Subject]]:
        async for page in self.rows(selection):
            yield list(map(selection.subject_of, page))

    async def has_rows_before(self, selection: Selection, moment: datetime) -> bool:
        return await repository.has_rows_before(self._database, selection.entity, moment)

    async def delete_rows_before(self, selection: Selection, moment: datetime) -> None:
        await repository.delete_rows_before(self._database, selection.entity, moment)


class MirroredSource:
    """What `debezium` and `folder` have in common: every question but `poll` is answered from the copy."""

    def __init__(self, host: Host, settings: SourceSettings) -> None:
        self._host = host
        self._database = host.database
        self._settings = settings
        self._mirror = Mirror(host)

    def start(self, sinks: Sinks) -> None:
        """A mirrored source has no background work besides its polls."""

    def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        return self._mirror.rows(selection)

    async def look_up(self, selection: Selection, examples: Collection[SourceRow]) -> Groups:
        groups = await self._mirror.groups(selection, set(map(selection.subject_of, examples)))
        return {subject: rows for subject, rows in groups.items() if rows}

    async def republish(self, sink: StateSink, subjects: Collection[Subject]) -> None:
        if stored := await kit_repository.cursor(self._database, f"mirror {sink.selection.entity}"):
            reading = self._mirror.reading(Bookmark.model_validate(stored))._replace(is_repair=True)
            await sink.publish(await self._mirror.groups(sink.selection, subjects), reading)

    async def _earliest(self, reached: Sequence[datetime | None]) -> datetime | None:
        """The source's progress, given that of each table."""
        if None in reached or await held_reads.listing(self._database):
            return None
        return min(filter(None, reached))

    def _outdated(self, as_of: datetime | None, limit: timedelta) -> str | None:
        """Says why the copy is too old for reconciliation, if it is.

        A copy that no longer gets changes still agrees with our figures, so a comparison with it would prove nothing.
        """
        if as_of is None or self._host.clock.now() - as_of <= limit + self._settings.margin():
            return None
        return f"we know {self._settings.SYSTEM}'s rows only as of {as_of.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
