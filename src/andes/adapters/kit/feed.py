"""One kind of row from a system: published raw first, then translated from the raw topic."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from andes.adapters.kit import rejections, repository
from andes.adapters.kit.fields import Fields
from andes.platform.db.database import Transaction
from andes.platform.events import dead_letters, feed_batches
from andes.platform.events.batch_events import CopySkippingConsumer
from andes.platform.events.envelope import Event
from andes.platform.events.outbox import emit, emit_encoded
from andes.platform.host import Host
from andes.platform.runtime.loops import paced
from andes.shared import vocabulary
from andes.shared.phrases import Phrase
from andes.shared.row_names import stock_row
from andes_contracts import topics
from andes_contracts.base import Model
from andes_contracts.events import RawProgress, RawRecord, StockFeedProgressed

# With more SKUs than this set aside, the feed as a whole no longer counts as progressing.
MOST_HELD_BACK = 1000
HEARTBEAT = timedelta(seconds=5)
_LONGEST_KEY = 200
CLOCK_SKEW = timedelta(seconds=5)

# Raising Undeliverable, or anything else, sets the row aside as a dead letter.
Translate = Callable[[Fields], Iterable[Model]]
# Makes a feed's progress event from the time that it has reached, and the keys that this time does not cover.
Progressed = Callable[[datetime, list[str] | None], Model]


class Row(NamedTuple):
    key: str
    fields: Mapping[str, object]
    changed_at: datetime
    deleted: bool = False
    doubtful_time: bool = False
    # Identifies a row across its changes. Once a later state of the row is translated, an earlier state's dead letter
    # is dropped.
    id: str | None = None

    def as_record(self, system: str, entity: str, allowed: Collection[str], sequence: int) -> RawRecord:
        return RawRecord(
            system=system,
            entity=entity,
            key=vocabulary.normalize(self.key.replace("\0", ""))[:_LONGEST_KEY],
            fields={name: str(self.fields[name]) for name in allowed if self.fields.get(name) is not None},
            row=self.id,
            deleted=self.deleted,
            changed_at=self.changed_at,
            doubtful_time=self.doubtful_time,
            sequence=sequence,
        )


class Rows(NamedTuple):
    """One page of a system's log of changes."""

    rows: list[Row]
    # Anything that JSON can hold.
    cursor: Any
    has_more: bool = False


class Feed:
    def __init__(
        self,
        host: Host,
        entity: str,
        allowed: Collection[str],
        translate: Translate,
        progressed: Progressed | None = None,
        *,
        location: str | None = None,
        name_row: Callable[[Fields], Phrase | None] | None = None,
    ) -> None:
        """Only the `allowed` fields of a row are let in: the rest may be names and addresses.

        A feed of counts names its `location` field. A count that cannot be translated then stops the sale of its
        SKU at that location alone. `name_row` tells staff which row a dead letter is, if its location does not.
        """
        self.host = host
        self.entity = entity
        self.topic = replace(topics.RAW, address=topics.RAW.address.format(system=host.name, entity=entity))
        self._allowed = allowed
        self._translate = translate
        self._progressed = progressed
        self._location = location
        self._sequence = 0
        self._progress_due = host.clock.now()
        self._name_row = name_row or (lambda row: stock_row(row.optional(location)))
        host.row_namers[self.topic.address] = lambda record: self._name_row(Fields(record))
        host.consume(self.topic, self._on_raw, kind=CopySkippingConsumer)
        if progressed:
            host.feed_topics.add(self.topic.address)

    async def publish(self, tx: Transaction, rows: Iterable[Row]) -> None:
        now = self.host.clock.now()
        # The sequence starts from the clock, so that it keeps growing across restarts.
        self._sequence = max(self._sequence, int(now.timestamp() * 1_000_000))
        records = []
        async for row in paced(rows):
            self._sequence += 1
            if row.changed_at.tzinfo and row.changed_at > now + CLOCK_SKEW:
                # A time in the future is replaced now. If the row were translated again later, that time could have
                # passed, and would be believed.
                row = row._replace(changed_at=now, doubtful_time=True)
            records.append(row.as_record(self.host.name, self.entity, self._allowed, self._sequence))
        await self._emit(tx, now, records)

    async def _emit(self, tx: Transaction, now: datetime, events: Sequence[Model]) -> None:
        """Only products, prices and counts go in batches. They are many, and applying one twice does no harm."""
        if self.topic.address in self.host.feed_topics:
            await emit_encoded(tx, now, feed_batches.encode(events, self.host.name, now))
        else:
            await emit(tx, now, *events)

    @property
    def progress_is_due(self) -> bool:
        return self.host.clock.now() >= self._progress_due

    async def publish_progress(self, tx: Transaction, as_of: datetime, every: timedelta | None = None) -> None:
        """`every` is how often the system is read. A slow feed's counts are allowed to grow older."""
        now, seconds = self.host.clock.now(), every.total_seconds() if every else None
        self._progress_due = now + HEARTBEAT
        await emit(
            tx, now, RawProgress(system=self.host.name, entity=self.entity, as_of=as_of, interval_seconds=seconds)
        )

    def follow(self, fetch: Callable[[Any], Awaitable[Rows]], every: timedelta) -> None:
        """Polls a log of changes. `fetch` gets the last cursor, or None. A page and its cursor commit together."""

        async def poll(urgent: bool) -> None:
            database, started = self.host.database, self.host.clock.now()
            async with database.advisory_lock(self.entity):
                cursor, has_more = await repository.cursor(database, self.entity), True
                while has_more:
                    rows, after, has_more = await fetch(cursor)
                    progress = self._progressed and not has_more and (urgent or self.progress_is_due)
                    if rows or after != cursor or progress:
                        async with database.transaction() as tx:
                            await self.publish(tx, rows)
                            await repository.move_cursor(tx, self.entity, after)
                            if progress:
                                await self.publish_progress(tx, started, every)
                    cursor = after

        self.host.poll(self.entity, every, poll)

    async def _on_raw(self, tx: Transaction, events: list[Event[topics.RawData]]) -> None:
        now = self.host.clock.now()
        records = [event.data for event in events if isinstance(event.data, RawRecord)]
        if records:
            translated: list[Model] = []
            async for record in paced(await self._ready(tx, records)):
                translated += self._translate(Fields(record))
            await self._emit(tx, now, translated)
            await self._drop_outdated_letters(tx, records)
        # A raw topic should have one partition. With more, a marker would not cover the rows on the others, so it is
        # ignored.
        markers = [e.data for e in events if isinstance(e.data, RawProgress) and e.message.partitions == 1]
        if markers and self._progressed:
            await self._pass_on_progress(tx, max(markers, key=lambda marker: marker.as_of), self._progressed)

    async def _pass_on_progress(self, tx: Transaction, marker: RawProgress, progressed: Progressed) -> None:
        now, kind = self.host.clock.now(), progressed(marker.as_of, None)
        stock_feed = kind.feed if isinstance(kind, StockFeedProgressed) else None
        await rejections.report(tx, self.topic, stock_feed, self._location, now)
        held_back = await self._held_back(tx)
        if len(held_back) <= MOST_HELD_BACK:
            event = progressed(marker.as_of, held_back or None)
            if isinstance(event, StockFeedProgressed) and event.interval_seconds is None:
                event = event.model_copy(update={"interval_seconds": marker.interval_seconds})
            await emit(tx, now, event)

    async def _drop_outdated_letters(self, tx: Transaction, records: list[RawRecord]) -> None:
        if not (letters := await dead_letters.with_keys(tx, self.topic.address, {record.key for record in records})):
            return
        if self._progressed and (keys := {record.key for record in records if not self._row_of(record)}):
            # These rows have no id, so only the key tells which earlier row each one replaces.
            await dead_letters.supersede(tx, self.topic.address, keys)
        newest = {row: record.sequence for record in records if (row := self._row_of(record))}
        for letter_id, message in letters:
            old = rejections.record_in(self.topic, message)
            if old and old.sequence < newest.get(self._row_of(old) or "", 0):
                await dead_letters.take(tx, letter_id)

    async def _held_back(self, tx: Transaction) -> list[str]:
        """The keys that the feed's progress marker must not vouch for, because their rows are dead letters."""
        return await dead_letters.keys(tx, self.topic.address, MOST_HELD_BACK + 1)

    def _row_of(self, record: RawRecord) -> str | None:
        """The row's id, which is the same for every state of that row."""
        return record.row

    async def _ready(self, tx: Transaction, records: list[RawRecord]) -> list[RawRecord]:
        """Returns the records that can be translated now. Override it if rows must first be looked up, or must wait."""
        return records
