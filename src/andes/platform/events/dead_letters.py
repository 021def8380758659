"""Messages that could not be handled, kept until an operator replays or discards them."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import datetime

import structlog
from asyncpg import Record

from andes.platform.db.database import Database, Queries, columns
from andes.platform.events.transport import Message
from andes.platform.telemetry.logs import describe, explain
from andes.shared.phrase_wire import phrase_bytes

log = structlog.get_logger()


async def add(queries: Queries, message: Message, error: Exception, now: datetime) -> None:
    reason = describe(error)
    # The digest keeps a message that is delivered twice from becoming two letters.
    await queries.execute(
        """
        INSERT INTO dead_letters (topic, key, payload, digest, partition, partitions, reason, phrase, created_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING
        """,
        *(message.topic, message.key, message.payload, _digest(message)),
        *(message.partition, message.partitions, reason, phrase_bytes(explain(error)), now),
    )
    log.error("dead letter", alert=True, topic=message.topic, key=message.key, reason=reason)


async def listing(
    database: Database,
    limit: int | None = None,
    only_id: int | None = None,
    *,
    whole: bool = False,
    containing: str | None = None,
) -> list[Record]:
    """The phrase and the payload are NULL unless `whole` is set, since there can be very many letters."""
    return await database.fetch(
        """
        SELECT id, topic, key, reason, created_at,
            CASE WHEN $3 THEN phrase END AS phrase, CASE WHEN $3 THEN payload END AS payload
        FROM dead_letters
        WHERE NOT discarded AND ($2::bigint IS NULL OR id = $2) AND ($4::bytea IS NULL OR position($4 IN payload) > 0)
        ORDER BY id LIMIT $1
        """,
        *(limit, only_id, whole, containing.encode() if containing else None),
    )


async def topic_of(database: Database, letter_id: int) -> str | None:
    topic: str | None = await database.value(
        "SELECT topic FROM dead_letters WHERE id = $1 AND NOT discarded", letter_id
    )
    return topic


async def take(queries: Queries, letter_id: int) -> Message | None:
    row = await queries.row(
        "DELETE FROM dead_letters WHERE id = $1 RETURNING topic, key, payload, partition, partitions", letter_id
    )
    return Message(*row) if row else None


async def discard(database: Database, letter_id: int, *, of_feed: bool) -> None:
    """Deletes a dead letter, or only hides it if a feed still needs it.

    A feed's dead letter is the only record that its SKU's last price or count is out of date. So it is kept until a
    later message about that SKU replaces it.
    """
    async with database.transaction() as tx:
        is_needed = await tx.value(
            "UPDATE dead_letters SET discarded = true WHERE id = $1 "
            "RETURNING key IS NOT NULL AND holds_back AND NOT superseded",
            letter_id,
        )
        if not (of_feed and is_needed):
            await take(tx, letter_id)


async def supersede(queries: Queries, topic: str, handled: Collection[str]) -> None:
    """Notes that later messages with these keys were handled, and deletes the discarded letters that they replace."""
    await queries.execute(
        """
        WITH replaced AS (DELETE FROM dead_letters WHERE topic = $1 AND key = ANY ($2::text[]) AND discarded)
        UPDATE dead_letters SET superseded = true
        WHERE topic = $1 AND key = ANY ($2::text[]) AND NOT discarded AND NOT superseded
        """,
        *(topic, list(handled)),
    )


async def take_unreported(queries: Queries, topic: str, limit: int) -> list[tuple[int, Message]]:
    """Marks some letters as reported, and returns them."""
    rows = await queries.fetch(
        """
        UPDATE dead_letters SET reported = true WHERE id = ANY (ARRAY(
            SELECT id FROM dead_letters WHERE topic = $1 AND holds_back AND NOT reported LIMIT $2))
        RETURNING id, key, payload
        """,
        *(topic, limit),
    )
    return [(letter_id, Message(topic, key, payload)) for letter_id, key, payload in rows]


async def stop_holding_back(queries: Queries, letter_ids: Collection[int]) -> None:
    await queries.execute(
        """
        WITH unneeded AS (DELETE FROM dead_letters WHERE id = ANY ($1::bigint[]) AND discarded)
        UPDATE dead_letters SET holds_back = false WHERE id = ANY ($1::bigint[]) AND NOT discarded
        """,
        list(letter_ids),
    )


async def forget(queries: Queries, messages: Sequence[Message]) -> None:
    await queries.execute(
        """
        DELETE FROM dead_letters
        WHERE (topic, partition, digest) IN (SELECT * FROM unnest($1::text[], $2::int[], $3::bytea[]))
        """,
        *columns((message.topic, message.partition, _digest(message)) for message in messages),
    )


async def keys(queries: Queries, topic: str, limit: int) -> list[str]:
    """The keys that the feed's progress does not cover, since they have dead letters, discarded or not."""
    rows = await queries.fetch(
        "SELECT DISTINCT key FROM dead_letters WHERE topic = $1 AND holds_back AND key IS NOT NULL LIMIT $2",
        topic,
        limit,
    )
    return [row["key"] for row in rows]


async def with_keys(queries: Queries, topic: str, wanted: Collection[str]) -> list[tuple[int, Message]]:
    rows = await queries.fetch(
        "SELECT id, key, payload FROM dead_letters WHERE topic = $1 AND key = ANY ($2::text[])", topic, list(wanted)
    )
    return [(letter_id, Message(topic, key, payload)) for letter_id, key, payload in rows]


async def count(queries: Queries, topic: str) -> int:
    return int(await queries.value("SELECT count(*) FROM dead_letters WHERE topic = $1 AND NOT discarded", topic))


async def counts(queries: Queries) -> dict[str, int]:
    rows = await queries.fetch("SELECT topic, count(*) FROM dead_letters WHERE NOT discarded GROUP BY topic")
    return {row["topic"]: row["count"] for row in rows}


def _digest(message: Message) -> bytes:
    return hashlib.sha256(message.payload).digest()
