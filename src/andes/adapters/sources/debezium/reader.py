"""Reads Debezium's topics. It joins no consumer group: how far we have got is stored with what we have read."""

import json
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, NamedTuple

from kafka import KafkaConsumer, TopicPartition

from andes.adapters.kit import Protection
from andes.adapters.sources.debezium import events
from andes.adapters.sources.debezium.events import ChangeEvent, Heartbeat, Unreadable
from andes.adapters.sources.port import Selection, SourceRow
from andes.adapters.sources.settings import SourceSettings
from andes.platform.events.kafka import topic_reader
from andes.platform.settings import Kafka, required
from andes.shared.errors import UserError

# The end of a partition may hold a tombstone, or the marker of a Kafka transaction.
_LAST_RECORDS = 4


class Fault(NamedTuple):
    """A message that cannot be read."""

    written_at: datetime
    problem: str


class TopicBatch(NamedTuple):
    items: list[ChangeEvent | Fault]
    # Kafka's time for its first record.
    begins_at: datetime | None
    next_offset: int


class DebeziumReader:
    def __init__(self, settings: SourceSettings, protection: Protection) -> None:
        self._setting = f"{settings.SETTING}.debezium"
        self._settings = required(settings.debezium, self._setting)
        self._protection = protection
        kafka = Kafka(brokers=self._settings.brokers, tls=self._settings.tls, sasl=self._settings.sasl)
        self._consumer = topic_reader.reader(kafka)

    async def rows(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        """The last state of each row that the topic still holds."""
        with closing(sqlite3.connect("")) as file:
            file.execute("CREATE TABLE rows (id BLOB PRIMARY KEY, fields TEXT)")
            for partition, offsets in (await self.offsets(selection)).items():
                async for batch in self.batches(selection, partition, offsets):
                    for item in batch.items:
                        if isinstance(item, Fault):
                            raise UserError(item.problem)
                        file.execute("REPLACE INTO rows VALUES (?, ?)", (item.id, item.row and json.dumps(item.row)))
            rows = file.execute("SELECT fields FROM rows WHERE typeof(fields) = 'text'")
            while page := rows.fetchmany(topic_reader.BATCH):
                yield [json.loads(fields) for (fields,) in page]

    async def offsets(self, selection: Selection) -> dict[int, range]:
        """Returns the range of offsets that each partition holds now."""
        return await self._offsets(selection.origin.topic, f"{selection.setting}.topic")

    async def batches(self, selection: Selection, partition: int, offsets: range) -> AsyncIterator[TopicBatch]:
        has_checked_columns = False
        while offsets:
            records = await self._records(selection.origin.topic, partition, offsets)
            items = [item for record in records if (item := _decoded(record, selection))]
            lacks = {name for item in items if isinstance(item, ChangeEvent) for name in item.lacks}
            if lacks and not has_checked_columns:
                await self._require_columns(selection, lacks)
                has_checked_columns = True
            offsets = range(records[-1].offset + 1 if records else offsets.stop, offsets.stop)
            yield TopicBatch(items, _time_of(records[0]) if records else None, offsets.start)

    async def heartbeat(self) -> Heartbeat | None:
        """Returns the connector's latest heartbeat, if there is one."""
        key = f"{self._setting}.heartbeat_topic"
        try:
            records = await self._last_records(self._settings.heartbeat_topic, key)
            beats = [beat for record in records if (beat := events.decode_heartbeat(record.value))]
        except Unreadable as error:
            raise UserError(f"{key}: its last message cannot be read: {error}.") from None
        return max(beats, key=lambda beat: beat.sent_at, default=None)

    async def aclose(self) -> None:
        await self._consumer.__aexit__()

    async def _require_columns(self, selection: Selection, lacks: set[str]) -> None:
        """Checks the mapped columns against the newest event, since an older one may be from before one was added."""
        records = await self._last_records(selection.origin.topic, f"{selection.setting}.topic")
        items = (_decoded(record, selection) for record in sorted(records, key=_time_of, reverse=True))
        newest = next((item for item in items if isinstance(item, ChangeEvent) and item.row is not None), None)
        for key, name in selection.columns.items():
            if name in (newest.lacks if newest else lacks):
                raise UserError(f"{selection.setting}.{key}: the events of {selection.origin.topic} have no {name}.")

    async def _last_records(self, topic: str, key: str) -> list[Any]:
        ends = {partition: offsets[-_LAST_RECORDS:] for partition, offsets in (await self._offsets(topic, key)).items()}
        return [record for number, end in ends.items() if end for record in await self._records(topic, number, end)]

    async def _offsets(self, topic: str, key: str) -> dict[int, range]:
        def held(consumer: KafkaConsumer) -> topic_reader.Stretches:
            return topic_reader.held(consumer, topic) if consumer.partitions_for_topic(topic) else {}

        async with self._protection.call():
            stretches = await self._consumer.call(held)
        if not stretches:
            raise UserError(f"{key}: Kafka has no topic {topic} that we may read.")
        return {partition.partition: offsets for partition, offsets in stretches.items()}

    async def _records(self, topic: str, partition: int, offsets: range) -> list[Any]:
        """Fetches the first batch of records within these offsets."""
        async with self._protection.call():
            place = TopicPartition(topic, partition)
            records = await self._consumer.call(topic_reader.fetch, place, offsets, topic_reader.BATCH)
        return [record for record in records if record.offset in offsets]


def _decoded(record: Any, selection: Selection) -> ChangeEvent | Fault | None:
    try:
        return events.decode(record.key, record.value, _time_of(record), selection)
    except Unreadable as error:
        where = f"offset {record.offset} in partition {record.partition} of {record.topic}"
        return Fault(_time_of(record), f"{selection.setting}.topic: the message at {where} cannot be read: {error}.")


def _time_of(record: Any) -> datetime:
    return datetime.fromtimestamp(record.timestamp / 1000, UTC)
