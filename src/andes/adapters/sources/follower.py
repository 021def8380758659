"""Runs a source for an adapter: polls it, reports its progress, and reads it for reconciliation."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from datetime import datetime

from andes.adapters.kit import Feed, held_reads, repository
from andes.adapters.sources import snapshot
from andes.adapters.sources.port import POLL_LOCK, Progress, RowSource, Sinks, StateSink, Subject
from andes.adapters.sources.settings import SourceSettings
from andes.adapters.sources.snapshot import Snapshot
from andes.platform.db.database import Database, Queries
from andes.shared.errors import UserError


class Follower:
    def __init__(
        self,
        settings: SourceSettings,
        source: RowSource,
        sinks: Sinks,
        feed: Feed,
        report: Callable[[datetime], Awaitable[None]],
    ) -> None:
        """`report` publishes the progress of `feed`."""
        self._host = feed.host
        self._settings = settings
        self._source = source
        self._sinks = sinks
        self._feed = feed
        self._report = report
        self._has_noted_source = False

    def start(self) -> None:
        async def poll(urgent: bool) -> None:
            await self.poll(urgent)

        self._host.poll("source", self._settings.poll_interval, poll)
        self._source.start(self._sinks)

    async def poll(self, urgent: bool) -> Progress:
        async with self._host.database.advisory_lock(POLL_LOCK):
            if not self._has_noted_source:
                await note_source(self._host.database, self._settings.source)
                self._has_noted_source = True
            progress = await self._source.poll(self._sinks, urgent)
            if progress.as_of and (progress.found_rows or urgent or self._feed.progress_is_due):
                await self._report(progress.as_of)
        return progress

    async def catch_up(self) -> None:
        """Polls, so that reconciliation does not report a change which only waits for the next poll."""
        progress = await self.poll(urgent=True)
        if progress.outdated:
            raise UserError(progress.outdated)
        if progress.as_of is None:
            raise await self._nothing_to_compare()

    @asynccontextmanager
    async def snapshot(self, sink: StateSink) -> AsyncIterator[Snapshot]:
        """The source's rows, for reconciliation. It raises UserError if a repair would be a mass withdrawal."""
        selection = sink.selection
        async with snapshot.taken(selection, self._source.rows(selection), sink.subjects()) as rows:
            if not await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                raise await self._nothing_to_compare()
            yield rows

    async def republish(self, sink: StateSink, subjects: Collection[Subject]) -> None:
        if subjects:
            async with self._host.database.advisory_lock(POLL_LOCK):
                await self._source.republish(sink, subjects)

    async def _nothing_to_compare(self) -> UserError:
        if await held_reads.listing(self._host.database):
            return UserError("a mass withdrawal is held; see `andes adapter held`")
        return UserError(f"{self._settings.SYSTEM}'s rows have not all been read yet")


async def note_source(
    database: Database, source: str, on_change: Callable[[Queries], Awaitable[None]] | None = None
) -> None:
    """Forgets how far any other source had got. If it is chosen again, it must start over."""
    if (last := await repository.cursor(database, "source")) != source:
        async with database.transaction() as tx:
            if last:
                await repository.delete_cursors_matching(tx, f"^(horizon|mirror |{held_reads.CURSOR_PREFIX})")
                if on_change:
                    await on_change(tx)
            await repository.move_cursor(tx, "source", source)
