"""Polls a database: for the rows stamped since the last poll's horizon or, without `updated_at`, for all of them."""

from collections.abc import AsyncIterator, Collection
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import structlog

from andes.adapters.kit import held_reads, repository
from andes.adapters.sources import snapshot, times
from andes.adapters.sources.port import (
    POLL_LOCK,
    Groups,
    Progress,
    ReadTimes,
    Selection,
    Sink,
    Sinks,
    SourceRow,
    StateSink,
    Subject,
)
from andes.adapters.sources.query.activity import Activity, Watcher
from andes.adapters.sources.query.horizon import Horizon, advance, unread_since
from andes.adapters.sources.query.reader import QueryReader
from andes.adapters.sources.query.sweeper import Sweeper
from andes.adapters.sources.settings import SourceSettings
from andes.platform.host import Host

_LONG_TRANSACTION = timedelta(minutes=1)
log = structlog.get_logger()


class QuerySource:
    def __init__(self, host: Host, settings: SourceSettings, reader: QueryReader, unposted: Selection | None) -> None:
        self._host = host
        self._database = host.database
        self._settings = settings
        self._reader = reader
        self._unposted = unposted
        self._watcher = Watcher(settings, reader.database, host.clock)
        self._is_held_back = False

    def start(self, sinks: Sinks) -> None:
        async def sweep() -> None:
            for sink in swept:
                await self.sweep(sink)

        if swept := [sink for sink in sinks.states if sink.selection.origin.updated_at]:
            sweeper = Sweeper(self._host, self._settings, self._watcher, sweep)
            self._host.loops[f"{self._host.name} sweep"] = sweeper.run

    def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        return self._reader.rows(selection)

    async def look_up(self, selection: Selection, examples: Collection[SourceRow]) -> Groups:
        return await self._reader.look_up(selection, examples)

    async def aclose(self) -> None:
        await self._reader.aclose()

    async def poll(self, sinks: Sinks, urgent: bool) -> Progress:
        others = [sink for sink in sinks.others if not sink.selection.is_detail]
        mapped = repr([(sink.selection.origin.place, sink.selection.names) for sink in (*sinks.states, *others)])
        last, activity = await self._last_horizon(), await self._watcher.activity()
        margin = self._settings.margin(wide=self._settings.has_stamps and not activity.is_watched)
        horizon = advance(last, activity, margin, mapped)
        self._alert_if_held_back(horizon, horizon.time + margin, activity)
        as_of = horizon.complete_until(await self._unposted_since(activity.now))
        timer = _Timer(self._host, activity, unread_since(last, horizon), horizon.time)
        held, found = await held_reads.listing(self._database), False
        for state in sinks.states:
            hold = held.get(state.selection.entity)
            if timer.since and state.selection.origin.updated_at:
                found |= await self._read_changes(state, timer, timer.since)
                # The sweeper tries a held read again, unless somebody is waiting for it.
                if not (hold and (urgent or hold.is_released)):
                    continue
            found = True
            await self._read_whole(state, timer)
        for sink in others:
            found |= await self._read_records(sink, timer)
        await repository.move_cursor(self._database, "horizon", horizon.model_dump(mode="json"))
        if found:
            held = await held_reads.listing(self._database)
        return Progress(None if held else as_of, found)

    async def republish(self, sink: StateSink, subjects: Collection[Subject]) -> None:
        timer = _Timer(self._host, await self._watcher.activity())
        examples = [*map(sink.selection.row_about, subjects), *await sink.spellings(subjects)]
        found = await self._reader.look_up(sink.selection, examples, trimmed=True)
        groups = {subject: found.get(subject, []) for subject in subjects}
        await sink.publish(groups, timer.reading()._replace(is_repair=True))

    async def sweep(self, sink: StateSink) -> None:
        """Polling goes on during a sweep, so a subject that differs in its snapshot is read again before it is used."""
        selection = sink.selection
        async with snapshot.taken(selection, self._reader.rows(selection), sink.subjects()) as rows:
            if not await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                return
            async for page in rows.pages_and_missing(self._settings.page_size):
                if suspects := await sink.differing(page):
                    await self._publish_swept(sink, suspects)
        await held_reads.clear(self._database, selection.entity)

    async def _publish_swept(self, sink: StateSink, suspects: Groups) -> None:
        async with self._database.advisory_lock(POLL_LOCK):
            last = await self._last_horizon()
            timer = _Timer(self._host, await self._watcher.activity(), last.time if last else None)
            found = await self._read_again(sink, suspects)
            # A subject is withdrawn only if both reads lack it. Otherwise it went a moment ago, perhaps with the rest
            # of its table, and the next sweep will judge that.
            gone: Groups = {subject: [] for subject, rows in suspects.items() if not rows}
            await sink.publish(gone | found, timer.reading())

    async def _read_whole(self, sink: StateSink, timer: "_Timer") -> None:
        selection = sink.selection
        async with snapshot.taken(selection, self._reader.rows(selection), sink.subjects()) as rows:
            if await held_reads.admit(self._host, selection.entity, rows.missing, rows.known):
                async for page in rows.pages_and_missing(self._settings.page_size):
                    await sink.publish(page, timer.reading())
                await held_reads.clear(self._database, selection.entity)

    async def _read_changes(self, sink: StateSink, timer: "_Timer", since: datetime) -> bool:
        """Returns whether there was anything to read."""
        selection, found = sink.selection, False
        async with snapshot.taken(selection, self._reader.changed(selection, since, timer.reading().now)) as rows:
            async for page in rows.pages(self._settings.page_size):
                found = True
                if suspects := await sink.differing(page):
                    await sink.publish(suspects | await self._read_again(sink, suspects), timer.reading())
        return found

    async def _read_records(self, sink: Sink, timer: "_Timer") -> bool:
        """Reads rows such as parcels, which are never withdrawn when they disappear from their table."""
        selection, found = sink.selection, False
        if timer.since and selection.origin.updated_at:
            pages = self._reader.changed(selection, timer.since, timer.reading().now)
        else:
            pages = self._reader.rows(selection)
        async with snapshot.taken(selection, pages) as rows:
            async for page in rows.pages(self._settings.page_size):
                found = True
                await sink.publish(page, timer.reading())
        return found

    async def _read_again(self, sink: StateSink, suspects: Groups) -> Groups:
        """All the rows that these subjects have now, of which a poll reads only those that changed."""
        selection = sink.selection
        examples = [*(row for rows in suspects.values() for row in rows), *await sink.spellings(suspects)]
        # A row whose key is null cannot be looked up. It cannot be translated either, so it is taken as it was read.
        keyless = {subject: rows for subject, rows in suspects.items() if not all(subject[: len(selection.keys)])}
        return await self._reader.look_up(selection, examples) | keyless

    async def _last_horizon(self) -> Horizon | None:
        stored = await repository.cursor(self._database, "horizon")
        return Horizon.model_validate(stored) if stored else None

    async def _unposted_since(self, now: datetime) -> datetime | None:
        """When the oldest movement that waits to be posted was made."""
        waiting = await self._reader.earliest(self._unposted) if self._unposted else None
        return times.moment_of(waiting, self._settings.time_zone or ZoneInfo("UTC"), None, now)[0] if waiting else None

    def _alert_if_held_back(self, horizon: Horizon, oldest: datetime, activity: Activity) -> None:
        is_long = activity.is_watched and activity.now - oldest > _LONG_TRANSACTION
        is_held_back = horizon.has_unknown_transaction or is_long
        if is_held_back and not self._is_held_back:
            since, prepared = "unknown" if horizon.has_unknown_transaction else str(oldest), list(horizon.prepared)[:10]
            details = log.bind(since=since, prepared=prepared)
            if self._host.name == "wms":
                details.error("an open transaction in the WMS holds its feeds back", alert=True)
            else:
                details.error("an open transaction in the ERP holds its feeds back", alert=True)
        self._is_held_back = is_held_back


class _Timer:
    """Dates the rows that are read from now on."""

    def __init__(
        self, host: Host, activity: Activity, since: datetime | None = None, horizon: datetime | None = None
    ) -> None:
        self.since = since
        self._clock = host.clock
        self._horizon = horizon
        self._at = min(activity.rows_as_of, host.clock.now())
        self._clock_offset = activity.now - host.clock.now()

    def reading(self) -> ReadTimes:
        # `now` moves on, because a row that changes during a long read must not be taken to come from the future.
        return ReadTimes(self._at, self._clock.now() + self._clock_offset, self.since, self._horizon)
