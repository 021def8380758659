"""Each topic is one partition, whose positions have no holes and follow the order of commits."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from operator import itemgetter

import asyncpg
import structlog

from andes.platform.db.database import Database, columns, open_database
from andes.platform.events.log.session import CHANNEL, Session
from andes.platform.events.transport import Apply, History, Lag, Message
from andes.platform.runtime.clock import Alarm, Clock
from andes.platform.runtime.loops import POLL, RETRY_PAUSE, every, in_background
from andes.shared.errors import Unavailable

log = structlog.get_logger()
BATCH = 500


class PostgresLog:
    def __init__(self, database: Database, session: Session, clock: Clock) -> None:
        self._database = database
        self._session = session
        self._clock = clock

    async def publish(self, messages: Sequence[Message]) -> None:
        # A topic's row stays locked until the commit, so no reader sees position 8 before 7. The readers plan
        # by index, and doing the same here spares the shared connections from changing their settings back and forth.
        await self._database.fetch_by_index(
            f"""
            WITH batch AS (
                SELECT *, row_number() OVER (PARTITION BY topic ORDER BY n DESC) - 1 AS from_the_end
                FROM unnest($1::text[], $2::text[], $3::bytea[]) WITH ORDINALITY AS m (topic, key, payload, n)
            ), heads AS (
                INSERT INTO topics SELECT topic, count(*) FROM batch GROUP BY topic ORDER BY topic
                ON CONFLICT (topic) DO UPDATE SET last_position = topics.last_position + excluded.last_position
                RETURNING topic, last_position, pg_notify('{CHANNEL}', topic)::text
            )
            INSERT INTO entries (topic, position, key, payload, appended_at)
            SELECT topic, last_position - from_the_end, key, payload, $4 FROM batch JOIN heads USING (topic)
            """,
            *columns((message.topic, message.key, message.payload) for message in messages),
            self._clock.now(),
        )

    async def consume(self, group: str, topic: str, apply: Apply, history: History | None = None) -> None:
        alarm = Alarm(self._clock)
        async with self._session.sole_reader(group, topic, alarm) as connection:
            await self._session.save()
            position = await self._database.value(
                "SELECT position FROM groups WHERE name = $1 AND topic = $2", group, topic
            )
            while not connection.is_closed():
                rows = await self._database.batched(_pages, (topic, position or 0))
                if rows:
                    if position and (missed := rows[0]["position"] - position - 1):
                        log.error("messages were pruned unread", alert=True, group=group, topic=topic, missed=missed)
                    await apply(_messages(topic, rows))
                    position = rows[-1]["position"]
                    self._session.move(connection, group, topic, position)
                if len(rows) < BATCH:
                    await alarm.wait(POLL)

    async def lag(self, group: str, topic: str) -> Lag | None:
        await self._session.save()
        row = await self._database.row(
            """
            SELECT last_position - position + 1, appended_at FROM entries JOIN topics USING (topic)
            WHERE topic = $2 AND position > coalesce((SELECT position FROM groups WHERE name = $1 AND topic = $2), 0)
            ORDER BY position LIMIT 1
            """,
            *(group, topic),
        )
        return Lag(*row) if row else None

    async def partitions_for(self, topic: str, keys: Sequence[str]) -> list[int]:
        return [0] * len(keys)

    async def read(self, topic: str) -> AsyncIterator[Sequence[Message]]:
        end = await self._database.value("SELECT last_position FROM topics WHERE topic = $1", topic) or 0
        position = 0
        while position < end and (rows := await self._database.batched(_pages, (topic, position))):
            yield _messages(topic, rows)
            position = rows[-1]["position"]

    async def prune(self, retention: timedelta) -> None:
        await self._database.prune("entries", "appended_at < $1", self._clock.now() - retention)


async def _pages(database: Database, places: list[tuple[str, int]]) -> list[list[asyncpg.Record]]:
    """Returns a page of entries after each position, in one query for all the readers that woke together."""
    pages: dict[tuple[str, int], list[asyncpg.Record]] = {place: [] for place in places}
    rows = await database.fetch_by_index(
        """
        SELECT page.*, asked.* FROM unnest($1::text[], $2::bigint[]) AS asked (topic, after), LATERAL (
            SELECT position, key, payload FROM entries
            WHERE topic = asked.topic AND position > after ORDER BY position LIMIT $3) AS page
        """,
        *(*columns(pages), BATCH),
    )
    for row in sorted(rows, key=itemgetter(0)):
        pages[row[3:]].append(row)
    return [pages[place] for place in places]


def _messages(topic: str, page: list[asyncpg.Record]) -> list[Message]:
    return [Message(topic, row["key"], row["payload"]) for row in page]


@asynccontextmanager
async def open_log(dsn: str, clock: Clock, retention: timedelta = timedelta(days=7)) -> AsyncIterator[PostgresLog]:
    session = Session(dsn, clock)
    async with open_database("events", dsn) as database:
        transport = PostgresLog(database, session, clock)
        pruning = every(min(retention / 4, timedelta(minutes=10)), clock, lambda: transport.prune(retention))
        loops = {"events pruning": pruning, "events positions": session.keep_saving}
        try:
            async with in_background(loops, clock):
                yield transport
        finally:
            with suppress(Unavailable, TimeoutError):
                await asyncio.wait_for(session.save(), RETRY_PAUSE.total_seconds())
            session.close()
