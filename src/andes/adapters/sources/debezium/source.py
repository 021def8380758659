"""Follows Debezium's topics, and reports progress up to the time of the connector's latest heartbeat."""

from datetime import datetime, timedelta

import structlog

from andes.adapters.kit import held_reads
from andes.adapters.sources import times
from andes.adapters.sources.debezium.bookmark import TopicBookmark
from andes.adapters.sources.debezium.events import UNCHANGED, ChangeEvent
from andes.adapters.sources.debezium.reader import DebeziumReader, Fault
from andes.adapters.sources.mirror import MirroredSource
from andes.adapters.sources.port import Progress, Selection, Sink, Sinks, StateSink
from andes.adapters.sources.repository import MirrorChange, Overwrite
from andes.adapters.sources.settings import SourceSettings
from andes.platform.host import Host

log = structlog.get_logger()
_OUTDATED_AFTER = timedelta(minutes=5)


class DebeziumSource(MirroredSource):
    def __init__(self, host: Host, settings: SourceSettings, reader: DebeziumReader) -> None:
        super().__init__(host, settings)
        self._reader = reader

    async def aclose(self) -> None:
        await self._reader.aclose()

    async def poll(self, sinks: Sinks, urgent: bool) -> Progress:
        # The heartbeat is read first, so that the topics are then read past all that was sent before it.
        heartbeat = await self._reader.heartbeat()
        margin = self._settings.margin(wide=heartbeat is not None and heartbeat.log_read_until is None)
        # All that was sent before this time has reached the topics.
        sent_until = heartbeat.sent_at - margin if heartbeat else None
        # Every topic is read to its end before any is published, so that a transaction is seldom seen in part.
        everything: list[Sink] = [*sinks.states, *sinks.others]
        bookmarks = {sink.selection.entity: await self._catch_up(sink.selection) for sink in everything}
        states, found = {state.selection.entity: state for state in sinks.states}, False
        for sink in everything:
            entity, bookmark = sink.selection.entity, bookmarks[sink.selection.entity]
            if bookmark.snapshot_has_ended(sent_until):
                await self._finish_snapshot(sink.selection, states.get(entity), bookmark, sent_until)
            if bookmark.snapshot_reached is None and entity in states:
                found |= await self._mirror.publish_guarded(states[entity], bookmark)
            elif bookmark.snapshot_reached is None:
                found |= await self._mirror.publish(sink, bookmark)
        reached = [bookmarks[entity].reached(heartbeat, margin) if heartbeat else None for entity in states]
        as_of = await self._earliest(reached)
        return Progress(as_of, found, self._outdated(as_of, _OUTDATED_AFTER))

    async def _catch_up(self, selection: Selection) -> TopicBookmark:
        bookmark = await self._mirror.bookmark(selection, TopicBookmark)
        for partition, held in (await self._reader.offsets(selection)).items():
            start = bookmark.offsets.get(partition, 0)
            # Kafka has deleted messages that we had not read, or the topic was made anew.
            if has_gap := not held.start <= start <= held.stop:
                start = held.start
            async for batch in self._reader.batches(selection, partition, range(start, held.stop)):
                if has_gap:
                    # The next snapshot's first row may be the very first message, sent a moment before it was stored.
                    self._note_gap(selection, bookmark, (batch.begins_at or self._host.clock.now()) - times.CLOCK_SKEW)
                    has_gap = False
                for fault in (item for item in batch.items if isinstance(item, Fault)):
                    self._note_gap(selection, bookmark, fault.written_at, fault.problem)
                bookmark.offsets[partition] = batch.next_offset
                await self._write(selection, bookmark, [item for item in batch.items if isinstance(item, ChangeEvent)])
            if has_gap:
                self._note_gap(selection, bookmark, self._host.clock.now() - times.CLOCK_SKEW)
                bookmark.offsets[partition] = start
                await self._mirror.save(self._database, selection, bookmark)
        return bookmark

    async def _write(self, selection: Selection, bookmark: TopicBookmark, events: list[ChangeEvent]) -> None:
        partial = [event.id for event in events if event.row and UNCHANGED in event.row.values()]
        earlier = await self._mirror.rows_by_id(selection, partial) if partial else {}
        changes = {}
        for event in events:
            bookmark.note(event)
            if event.row is not None:
                before = earlier.get(event.id, {})
                row = {name: before.get(name, "") if text == UNCHANGED else text for name, text in event.row.items()}
                changes[event.id] = MirrorChange(event.id, selection.subject_of(row), [row], event.sent_at)
                earlier[event.id] = row
            elif event.op == "d":
                changes[event.id] = MirrorChange(event.id, None, [], event.sent_at)
        async with self._database.transaction() as tx:
            await self._mirror.write(tx, selection, changes.values(), Overwrite.ALWAYS)
            await self._mirror.save(tx, selection, bookmark)

    async def _finish_snapshot(
        self,
        selection: Selection,
        sink: StateSink | None,
        bookmark: TopicBookmark,
        sent_until: datetime | None,
    ) -> None:
        """Withdraws the rows that a finished snapshot lacks.

        Debezium sends no event for a row that was deleted while it was not running, so only the row's absence shows it.
        """
        if start := bookmark.snapshot_start:
            has_all_rows = sent_until and bookmark.snapshot_reached and sent_until >= bookmark.snapshot_reached
            if not has_all_rows and await self._mirror.has_rows_before(selection, start):
                # Some of its rows may still be on their way to another partition.
                return
            if sink and not await self._withdraw_missing(sink, bookmark, start):
                return
            await self._mirror.delete_rows_before(selection, start)
        bookmark.finish_snapshot()
        await self._mirror.save(self._database, selection, bookmark)

    async def _withdraw_missing(self, sink: StateSink, bookmark: TopicBookmark, start: datetime) -> bool:
        """Returns False if the snapshot is held as a mass withdrawal."""
        selection = sink.selection
        hold = (await held_reads.listing(self._database)).get(selection.entity)
        if hold and not hold.is_released and bookmark.held_offsets == bookmark.offsets:
            return False
        if await self._mirror.publish_whole(sink, bookmark, start):
            return True
        bookmark.held_offsets = dict(bookmark.offsets)
        await self._mirror.save(self._database, selection, bookmark)
        return False

    def _note_gap(self, selection: Selection, bookmark: TopicBookmark, at: datetime, problem: str = "") -> None:
        if bookmark.gap_at is None:
            problem = problem or f"{selection.setting}.topic: Kafka no longer has messages that we had not read."
            log.error("changes from Debezium were lost", alert=True, adapter=self._host.name, problem=problem)
        bookmark.note_gap(at)
