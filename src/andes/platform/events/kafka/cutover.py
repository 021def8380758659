"""Moves an installation's events from the PostgreSQL log to Kafka.

It can be stopped at any point and run again, at the cost of a few repeated events.
"""

from functools import partial

from kafka import KafkaAdminClient, OffsetAndMetadata, errors

from andes.platform.db.database import Database
from andes.platform.events import feed_batches
from andes.platform.events.kafka import client, publisher, topic_reader
from andes.platform.events.kafka.client import Client
from andes.platform.events.kafka.partitioning import partitions_for
from andes.platform.events.transport import Message
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Kafka
from andes.shared.errors import UserError

# The log's own record of how far it has been copied. No service or adapter can have this name.
_COPIER = "to Kafka"
_CLOSED = "moved_to_kafka"
_UNCOPIED = f"""
    SELECT topic, coalesce(position, 0) AS copied, last_position FROM topics
    LEFT JOIN (SELECT topic, position FROM groups WHERE name = '{_COPIER}') AS copier USING (topic)
    WHERE coalesce(position, 0) < last_position ORDER BY topic"""


async def is_closed(events: Database) -> bool:
    return bool(await events.value("SELECT count(*) FROM pg_constraint WHERE conname = $1", _CLOSED))


async def is_done(events: Database) -> bool:
    return await is_closed(events) and not await events.fetch(_UNCOPIED)


async def topics_held(events: Database) -> list[str]:
    return [topic for (topic,) in await events.fetch("SELECT topic FROM topics")]


async def move(events: Database, settings: Kafka, clock: Clock) -> int:
    """Copies every entry, and starts each group where it had got to. Returns how many were copied."""
    async with (
        events.advisory_lock(_COPIER),
        publisher.producer(settings) as producer,
        client.admin(settings) as admin,
        topic_reader.reader(settings) as reader,
    ):
        # A process that still runs on the log now keeps its events in its outbox, for its successor to publish.
        if not await is_closed(events):
            await events.execute(f"ALTER TABLE entries ADD CONSTRAINT {_CLOSED} CHECK (false) NOT VALID")
        copied = 0
        for topic, position, last in await events.fetch(_UNCOPIED):
            groups = await events.fetch("SELECT name, position FROM groups WHERE topic = $1", topic)
            places = {group["name"]: group["position"] for group in groups}
            for stop in sorted({place for place in (*places.values(), last) if place > position}):
                while rows := await events.fetch(
                    """
                    SELECT position, key, payload FROM entries WHERE topic = $1 AND position > $2 AND position <= $3
                    ORDER BY position LIMIT $4
                    """,
                    *(topic, position, stop, topic_reader.BATCH),
                ):
                    messages = [Message(topic, key, payload) for _, key, payload in rows]
                    messages = await feed_batches.repartitioned(messages, partial(partitions_for, producer, settings))
                    await publisher.publish(producer, settings, messages, clock.now())
                    position, copied = rows[-1]["position"], copied + len(rows)
                    if position < stop:
                        await _record(events, topic, position)
                for group in (group for group, place in places.items() if place == stop):
                    await _start_at_the_end(admin, reader, settings.group(group), settings.prefix + topic)
                await _record(events, topic, stop)
        return copied


async def _record(events: Database, topic: str, position: int) -> None:
    await events.execute(
        "INSERT INTO groups (name, topic, position) VALUES ($1, $2, $3) "
        "ON CONFLICT (name, topic) DO UPDATE SET position = $3",
        *(_COPIER, topic, position),
    )


async def _start_at_the_end(admin: Client, reader: Client, group: str, name: str) -> None:
    await admin.ask(_set_offsets, group, await reader.call(topic_reader.held, name))


def _set_offsets(admin: KafkaAdminClient, group: str, held: topic_reader.Stretches) -> None:
    ends = {partition: OffsetAndMetadata(stretch.stop, "", -1) for partition, stretch in held.items()}
    for error in admin.alter_group_offsets(group, ends).values():
        if error is errors.UnknownMemberIdError:
            raise UserError(f"The group {group} already reads from Kafka. Stop its processes until the log has moved.")
        if error is not errors.NoError:
            raise error()
