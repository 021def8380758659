"""A process's place in one consumer group. It reads several of that group's topics, with two threads in all."""

import asyncio
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from datetime import timedelta
from functools import partial
from typing import Any

import structlog
from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition, errors

from andes.platform.events.kafka import client
from andes.platform.events.kafka.client import Client
from andes.platform.events.kafka.topic_reader import BATCH, as_messages, partitions_of
from andes.platform.events.stalls import StallWatch
from andes.platform.events.transport import Apply, History, Message
from andes.platform.runtime.clock import Clock
from andes.platform.runtime.loops import Backoff, in_background
from andes.platform.settings import Kafka
from andes.shared.errors import Unavailable, UserError

log = structlog.get_logger()
Offsets = dict[TopicPartition, OffsetAndMetadata]
# By topic: the messages, and the offsets to commit once they are applied.
Batches = dict[str, tuple[list[Message], Offsets]]

# A poll cannot be interrupted, so stopping can take this long.
_POLL_MS = 1000
# Small, so that a backlog of prices does not keep an order's events waiting.
_FETCH_BYTES = 256 * 1024
# After this many failed attempts, we give up the partitions so that another replica can try.
_ATTEMPTS = 4
_BACKOFF = Backoff(longest=timedelta(seconds=1))


class Member:
    def __init__(self, settings: Kafka, clock: Clock, group: str) -> None:
        self._settings = settings
        self._clock = clock
        self._group = group
        self._wanted: dict[str, Apply] = {}
        self._reading: dict[str, Apply] = {}
        self._histories: dict[str, History] = {}
        # The partitions that this process has already recorded in their topic's `History`.
        self._recorded: set[TopicPartition] = set()
        self._stalls = StallWatch(clock, group)
        self._running = AsyncExitStack()
        self._turn = asyncio.Lock()

    async def feed(self, topic: str, apply: Apply, history: History | None) -> None:
        """Reads the group's topics and applies their messages, until it is cancelled."""
        if history:
            self._histories[self._settings.prefix + topic] = history
        self._wanted[topic] = apply
        try:
            await self._rejoin()
            await asyncio.Event().wait()
        finally:
            del self._wanted[topic]
            await self._rejoin()

    async def _rejoin(self) -> None:
        async with self._turn:
            if self._reading == self._wanted:
                return
            self._reading = {}
            await self._running.aclose()
            self._reading = dict(self._wanted)
            if self._reading:
                loop = {f"{self._group} on Kafka": partial(self._run, self._reading)}
                await self._running.enter_async_context(in_background(loop, self._clock))

    async def _run(self, handlers: Mapping[str, Apply]) -> None:
        with self._stalls.attempt(*handlers):
            await self._read(handlers)

    async def _read(self, handlers: Mapping[str, Apply]) -> None:
        """The group rebalances only during a poll, and all that was applied is committed before the next."""
        session_ms = self._settings.session_seconds * 1000
        async with client.consumer(
            self._settings,
            group_id=self._settings.group(self._group),
            auto_offset_reset="none",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=session_ms // 5,
            max_poll_interval_ms=120_000,
            # All that was fetched is taken at once. A partition with records left over would miss the next fetch.
            max_poll_records=sys.maxsize,
            max_partition_fetch_bytes=_FETCH_BYTES,
            fetch_max_bytes=4 * _FETCH_BYTES,
            fetch_max_wait_ms=2000,
        ) as consumer:
            await consumer.call(self._subscribe, list(handlers))
            applied: Offsets = {}
            while True:
                batches, without_offset = await consumer.call(self._commit_and_poll, applied)
                await self._record(applied)
                if without_offset:
                    await self._start_from_the_oldest(consumer, without_offset)
                applying = (self._apply(handlers[topic], messages) for topic, (messages, _) in batches.items())
                outcomes = await asyncio.gather(*applying, return_exceptions=True)
                applied = {}
                for (_, offsets), failure in zip(batches.values(), outcomes, strict=True):
                    applied |= {} if failure else offsets
                if failure := next(filter(None, outcomes), None):
                    await consumer.call(_commit, applied)
                    raise failure

    async def _apply(self, apply: Apply, messages: Sequence[Message]) -> None:
        for start in range(0, len(messages), BATCH):
            await self._apply_patiently(apply, messages[start : start + BATCH])

    async def _apply_patiently(self, apply: Apply, messages: Sequence[Message]) -> None:
        for attempt in range(1, _ATTEMPTS):
            try:
                return await apply(messages)
            except Unavailable:
                await self._clock.sleep(_BACKOFF.after(attempt))
        return await apply(messages)

    async def _start_from_the_oldest(self, consumer: Client, partitions: Collection[TopicPartition]) -> None:
        """Starts at the oldest message, so that we miss nothing that Kafka still holds.

        This applies both to a new group and to one whose offsets have expired.
        """
        for topic, history, numbers in self._by_topic(partitions):
            if gone := await history.among(numbers):
                log.error("a group's offsets are gone", alert=True, group=self._group, topic=topic, partitions=gone)
        await consumer.call(_seek_and_commit_oldest, partitions)
        await self._record(partitions)

    async def _record(self, committed: Collection[TopicPartition]) -> None:
        for _, history, numbers in self._by_topic(set(committed) - self._recorded):
            await history.add(numbers)
        self._recorded.update(committed)

    def _by_topic(self, partitions: Collection[TopicPartition]) -> Iterator[tuple[str, History, list[int]]]:
        for topic in self._histories.keys() & {each.topic for each in partitions}:
            yield topic, self._histories[topic], [each.partition for each in partitions if each.topic == topic]

    def _subscribe(self, consumer: KafkaConsumer, topics: list[str]) -> None:
        names = [self._settings.prefix + topic for topic in topics]
        # A member that joins before it knows its topics' partitions makes the group rebalance twice.
        for name in names:
            partitions_of(consumer, name)
        consumer.subscribe(names)

    def _commit_and_poll(self, consumer: KafkaConsumer, applied: Offsets) -> tuple[Batches, set[TopicPartition]]:
        """Returns what was read, or else the partitions for which Kafka has no offset of this group's."""
        _commit(consumer, applied)
        try:
            polled = self._poll(consumer)
        except errors.NoOffsetForPartitionError as error:
            return {}, set(error.args[0])
        batches: Batches = {}
        for partition, records in polled.items():
            topic = partition.topic.removeprefix(self._settings.prefix)
            messages, offsets = batches.setdefault(topic, ([], {}))
            messages += as_messages(consumer, topic, records)
            offsets[partition] = OffsetAndMetadata(records[-1].offset + 1, "", records[-1].leader_epoch)
        return batches, set()

    def _poll(self, consumer: KafkaConsumer) -> Mapping[TopicPartition, list[Any]]:
        try:
            return dict(consumer.poll(_POLL_MS))
        except (errors.UnsupportedCodecError, errors.CorruptRecordError) as error:
            raise UserError(f"Kafka holds a record that cannot be read: {type(error).__name__}.") from None
        except errors.OffsetOutOfRangeError as error:
            for partition, oldest in consumer.beginning_offsets(list(error.args[0])).items():
                self._pass_gap(consumer, partition, oldest, missed=oldest - error.args[0][partition])
        except errors.LogTruncationError as error:
            for partition, oldest in consumer.beginning_offsets(list(error.divergent_offsets)).items():
                diverged = error.divergent_offsets[partition]
                self._pass_gap(consumer, partition, diverged.offset if diverged else oldest, missed=0)
        return {}

    def _pass_gap(self, consumer: KafkaConsumer, partition: TopicPartition, to: int, missed: int) -> None:
        where = {"group": self._group, "topic": partition.topic, "partition": partition.partition}
        if missed > 0:
            log.error("messages were pruned unread", alert=True, missed=missed, **where)
        else:
            log.error("Kafka has lost messages", alert=True, **where)
        consumer.seek(partition, to)
        _commit(consumer, {partition: OffsetAndMetadata(to, "", -1)})


def _seek_and_commit_oldest(consumer: KafkaConsumer, partitions: Collection[TopicPartition]) -> None:
    """Committing gives even an empty partition an offset, so that a missing one means that Kafka has dropped it."""
    oldest = consumer.beginning_offsets(list(partitions))
    for partition, offset in oldest.items():
        consumer.seek(partition, offset)
    _commit(consumer, {partition: OffsetAndMetadata(offset, "", -1) for partition, offset in oldest.items()})


def _commit(consumer: KafkaConsumer, offsets: Offsets) -> None:
    if offsets:
        consumer.commit(offsets)
