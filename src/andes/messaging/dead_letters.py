"""Messages that could not be handled, kept until an operator replays or discards them."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime

import structlog
from asyncpg import Record

from andes.messaging.transport import Message
from andes.storage.database import Database, Queries, columns

log = structlog.get_logger()


async def add(queries: Queries, message: Message, reason: str, now: datetime) -> None:
    # The digest keeps a message that is delivered twice from becoming two letters.
    await queries.execute(
        """
        INSERT INTO dead_letters (topic, key, payload, digest, partition, partitions, reason, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING
        """,
        *(message.topic, message.key, message.payload, _digest(message)),
        *(message.partition, message.partitions, reason, now),
    )
    log.error("dead letter", alert=True, topic=message.topic, key=message.key, reason=reason)


async def listing(database: Database, limit: int | None = None) -> list[Record]:
    return await database.fetch(
        "SELECT id, topic, key, reason, created_at FROM dead_letters ORDER BY id LIMIT $1", limit
    )


async def topic_of(database: Database, letter_id: int) -> str | None:
    topic: str | None = await database.value("SELECT topic FROM dead_letters WHERE id = $1", letter_id)
    return topic


async def take(queries: Queries, letter_id: int) -> Message | None:
    row = await queries.row(
        "DELETE FROM dead_letters WHERE id = $1 RETURNING topic, key, payload, partition, partitions", letter_id
    )
    return Message(*row) if row else None


async def forget(queries: Queries, messages: Sequence[Message]) -> None:
    await queries.execute(
        """
        DELETE FROM dead_letters
        WHERE (topic, partition, digest) IN (SELECT * FROM unnest($1::text[], $2::int[], $3::bytea[]))
        """,
        *columns((message.topic, message.partition, _digest(message)) for message in messages),
    )


async def keys(queries: Queries, topic: str, limit: int) -> list[str]:
    rows = await queries.fetch(
        "SELECT DISTINCT key FROM dead_letters WHERE topic = $1 AND key IS NOT NULL LIMIT $2", topic, limit
    )
    return [row["key"] for row in rows]


async def with_keys(queries: Queries, topic: str, wanted: Collection[str]) -> list[tuple[int, Message]]:
    rows = await queries.fetch(
        "SELECT id, key, payload FROM dead_letters WHERE topic = $1 AND key = ANY ($2::text[])", topic, list(wanted)
    )
    return [(letter_id, Message(topic, key, payload)) for letter_id, key, payload in rows]


async def count(queries: Queries, topic: str) -> int:
    return int(await queries.value("SELECT count(*) FROM dead_letters WHERE topic = $1", topic))


async def counts(queries: Queries) -> dict[str, int]:
    rows = await queries.fetch("SELECT topic, count(*) FROM dead_letters GROUP BY topic")
    return {row["topic"]: row["count"] for row in rows}


def _digest(message: Message) -> bytes:
    return hashlib.sha256(message.payload).digest()
