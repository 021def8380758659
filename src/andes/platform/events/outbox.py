"""An event is written with its change, in one transaction, and relayed afterwards."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from andes.platform.db.database import Database, Statement, Transaction, columns
from andes.platform.events import envelope, feed_batches
from andes.platform.events.transport import Lag, Message, Transport
from andes.platform.runtime.clock import Alarm, Clock
from andes.platform.runtime.loops import POLL, paced
from andes.platform.runtime.throttle import Throttle
from andes.platform.telemetry import trace
from andes.platform.telemetry.trace import Trace
from andes_contracts.base import Model

BATCH = 500
# A turn of the relay also ends at this size, since one event may hold a thousand rows.
BATCH_BYTES = 1_000_000
# An event that can wait goes out with the next one that cannot, or after this long.
LONGEST_WAIT = timedelta(milliseconds=250)
_AT_ONCE, _SOON = "outbox", "outbox, soon"
# Only one relay runs at a time, so that events are published in order. Its commit need not wait for the disk: if a
# crash loses it, the events are only published again.
_TAKE_TURN = "SET LOCAL synchronous_commit = off; SELECT pg_advisory_xact_lock(hashtext('andes relay'))"
_APPEND = """
    INSERT INTO outbox (topic, key, payload, created_at)
    SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[], $4::timestamptz[])"""


class NewEvent(NamedTuple):
    data: Model
    time: datetime
    trace: Trace


async def emit(tx: Transaction, now: datetime, *events: Model) -> None:
    """Writes events to the outbox, in the caller's transaction.

    The caller must hold the lock on what the events are about. That is what keeps each key's events in order.
    """
    await emit_all(tx, [NewEvent(event, now, trace.current()) for event in events])


async def emit_all(tx: Transaction, events: Sequence[NewEvent]) -> None:
    """Like `emit`, for a batch about many orders, in which each event belongs to its own order's trace."""
    await tx.write(await appending(tx.database.name, events))


async def emit_encoded(tx: Transaction, now: datetime, messages: Iterable[Message]) -> None:
    """Like `emit`, for a caller that has encoded its events, as it must to know their size."""
    if rows := [(message.topic, message.key, message.payload, now) async for message in paced(messages)]:
        await tx.write(Statement(_APPEND, columns(rows), wakes=(_AT_ONCE, now)))


async def appending(source: str, events: Sequence[NewEvent], *, can_wait: bool = False) -> Statement | None:
    """The statement of `emit_all`, for a caller that has more to write with it. `source` is the service's name.

    With `can_wait`, the events share a later turn of the relay, which keeps it out of the way of a saga's next step.
    """
    rows = []
    async for event in paced(events):
        with trace.following(event.trace):
            message = envelope.encode(event.data, source, event.time)
        rows.append((message.topic, message.key, message.payload, event.time))
    return Statement(_APPEND, columns(rows), wakes=(_SOON if can_wait else _AT_ONCE, events[0].time)) if rows else None


class Relay:
    def __init__(self, database: Database, transport: Transport, clock: Clock) -> None:
        self._database = database
        self._transport = transport
        self._alarm = Alarm(clock)
        self._throttle = Throttle()
        self._has_news = False
        database.listeners[_AT_ONCE] = lambda _: self._wake(clock.now())
        database.listeners[_SOON] = lambda _: self._wake(clock.now() + LONGEST_WAIT)

    def _wake(self, due: datetime) -> None:
        self._has_news = True
        self._alarm.set(due)

    async def run(self) -> None:
        while True:
            # A poll mostly finds the outbox empty, and then need not take the relays' lock.
            if self._has_news or await lag(self._database):
                self._has_news = False
                # Events that are published together stay together in every consumer and job that follows. So this is
                # the one place where a busy process needs to gather its work.
                async with self._throttle.batch():
                    await self.drain()
            await self._alarm.wait(POLL)

    async def drain(self) -> None:
        while await self._relay_batch():
            pass

    async def _relay_batch(self) -> bool:
        """Returns whether the batch was full, so that more may be waiting."""
        async with self._database.transaction(by_index=True, first=_TAKE_TURN) as tx:
            # We delete the rows that we publish. A cursor would skip a row with a lower id that commits late.
            rows = await tx.fetch(
                """
                WITH oldest AS (
                    SELECT id, sum(length(payload)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - length(payload)
                        AS bytes_before
                    FROM outbox ORDER BY id LIMIT $1
                ), taken AS (
                    DELETE FROM outbox WHERE id = ANY (ARRAY(SELECT id FROM oldest WHERE bytes_before < $2))
                    RETURNING id, topic, key, payload
                )
                SELECT topic, key, payload FROM taken ORDER BY id
                """,
                *(BATCH, BATCH_BYTES),
            )
            messages = []
            for row in rows:
                if feed_batches.is_batch(message := Message(*row)):
                    messages += await feed_batches.for_publishing(message, self._transport.partitions_for)
                else:
                    messages.append(message)
            if messages:
                await self._transport.publish(messages)
        return len(rows) == BATCH or sum(len(row["payload"]) for row in rows) >= BATCH_BYTES


async def lag(database: Database) -> Lag | None:
    """Estimates the outbox's backlog from its ids. That is quick at any size, but too high after a rollback."""
    sql = "SELECT (SELECT max(id) FROM outbox) - id + 1, created_at FROM outbox ORDER BY id LIMIT 1"
    rows = await database.fetch_by_index(sql)
    return Lag(*rows[0]) if rows else None
