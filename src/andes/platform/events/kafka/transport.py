"""The Kafka transport. It connects only when used, so a process starts and takes orders while Kafka is down."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta

import structlog

from andes.platform.events.kafka import client, publisher, topic_reader, topics
from andes.platform.events.kafka.client import Client
from andes.platform.events.kafka.member import Member
from andes.platform.events.kafka.partitioning import partitions_for
from andes.platform.events.transport import Apply, History, Lag, Message
from andes.platform.runtime.clock import Clock
from andes.platform.runtime.loops import in_background
from andes.platform.settings import Kafka
from andes_contracts.topics import FILE_CHANGES, PRICE_FILES, STOCK_FILES

log = structlog.get_logger()
_FIRST_CHECK = timedelta(seconds=5)
_CHECK_EVERY = timedelta(minutes=10)
# A member polls again only once all that it read is applied, and a file's batches take seconds. So these topics have a
# member of their own, and an order's events do not wait for them.
_OF_FILES = {topic.address for topic in (FILE_CHANGES, PRICE_FILES, STOCK_FILES)}


class KafkaTransport:
    def __init__(self, settings: Kafka, clock: Clock, producer: Client, admin: Client, reader: Client) -> None:
        self._settings = settings
        self._clock = clock
        self._producer = producer
        self._admin = admin
        self._reader = reader
        self._members: dict[tuple[str, bool], Member] = {}
        self._topics = set(topics.CANONICAL)

    async def publish(self, messages: Sequence[Message]) -> None:
        await publisher.publish(self._producer, self._settings, messages, self._clock.now())

    async def consume(self, group: str, topic: str, apply: Apply, history: History | None = None) -> None:
        self._topics.add(topic)
        member = self._members.setdefault((group, topic in _OF_FILES), Member(self._settings, self._clock, group))
        await member.feed(topic, apply, history)

    def read(self, topic: str) -> AsyncIterator[Sequence[Message]]:
        return topic_reader.read(self._settings, topic)

    async def lag(self, group: str, topic: str) -> Lag | None:
        reached = await self._admin.ask(topic_reader.committed, self._settings.group(group))
        return await self._reader.ask(topic_reader.lag, self._settings.prefix + topic, reached)

    async def watch_topics(self) -> None:
        """A weak topic stops nothing: an operator may have weakened it on purpose, to get through an outage."""
        await self._clock.sleep(_FIRST_CHECK)
        while True:
            for weakness in await topics.weaknesses(self._admin, self._settings, list(self._topics)):
                log.error("weak topic", alert=True, topic=weakness.topic, reason=str(weakness))
            await self._clock.sleep(_CHECK_EVERY)

    async def partitions_for(self, topic: str, keys: Sequence[str]) -> list[int]:
        return await partitions_for(self._producer, self._settings, topic, keys)


@asynccontextmanager
async def open_kafka(settings: Kafka, clock: Clock) -> AsyncIterator[KafkaTransport]:
    async with (
        publisher.producer(settings) as producer,
        client.admin(settings) as admin,
        # This reader only needs the oldest record that a group has not read, so it fetches as little as it can.
        topic_reader.reader(settings, max_partition_fetch_bytes=1) as reader,
    ):
        transport = KafkaTransport(settings, clock, producer, admin, reader)
        async with in_background({"Kafka topics": transport.watch_topics}, clock):
            yield transport
