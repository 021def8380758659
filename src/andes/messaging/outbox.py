"""An event is written with its change, in one transaction, and relayed afterwards."""

import asyncio
import time
from datetime import datetime

from andes.messaging import envelope
from andes.messaging.transport import Lag, Message, Transport
from andes.runtime.clock import Alarm, Clock
from andes.runtime.loops import POLL
from andes.storage.database import Database, Transaction, Write
from andes_contracts.base import Model

BATCH = 500
# Relays take turns, so that one cannot overtake another. A commit lost in a crash only brings repeats.
_TAKE_TURN = "SET LOCAL synchronous_commit = off; SELECT pg_advisory_xact_lock(hashtext('andes relay'))"
_APPEND = Write("""
    INSERT INTO outbox (topic, key, payload, created_at)
    SELECT * FROM unnest({}::text[], {}::text[], {}::bytea[], {}::timestamptz[])""")


def emit(tx: Transaction, now: datetime, *events: Model) -> None:
    """The caller holds the lock on what the events are about, which keeps each key's events in order."""
    for event in events:
        message = envelope.encode(event, tx.database.name, now)
        tx.defer(_APPEND, (message.topic, message.key, message.payload, now))
    if events:
        tx.wake_after_commit("outbox", now)


class Relay:
    def __init__(self, database: Database, transport: Transport, clock: Clock) -> None:
        self._database = database
        self._transport = transport
        self._alarm = Alarm(clock)
        self._has_news = False
        database.listeners["outbox"] = self._wake

    def _wake(self, _written_at: datetime) -> None:
        self._has_news = True
        self._alarm.ring()

    async def run(self) -> None:
        while True:
            # An empty outbox, as it mostly is when polled, costs one query.
            if self._has_news or await lag(self._database):
                self._has_news, began = False, time.monotonic()
                events = await self.drain()
                await asyncio.sleep(_rest_after(events, time.monotonic() - began))
            await self._alarm.wait(POLL)

    async def drain(self) -> int:
        events = 0
        while (relayed := await self._relay_batch()) == BATCH:
            events += relayed
        return events + relayed

    async def _relay_batch(self) -> int:
        async with self._database.transaction(first=_TAKE_TURN) as tx:
            # Rows are deleted, not passed by a cursor, so one that commits late is found next time.
            rows = await tx.fetch(
                """
                WITH taken AS (
                    DELETE FROM outbox WHERE id = ANY (ARRAY(SELECT id FROM outbox ORDER BY id LIMIT $1))
                    RETURNING id, topic, key, payload
                )
                SELECT topic, key, payload FROM taken ORDER BY id
                """,
                BATCH,
            )
            if rows:
                await self._transport.publish([Message(*row) for row in rows])
        return len(rows)


def _rest_after(events: int, seconds: float) -> float:
    """Events that wait travel together, and every later step then shares its statements among more orders.

    So a steady stream earns a short rest, and a slow turn, which means a busy machine, a longer one.
    """
    return max(min(0.005 * events, 0.12), min(4 * seconds, 0.25))


async def lag(database: Database) -> Lag | None:
    """Counted by ids, which is quick however many wait, and too high after a rollback."""
    row = await database.row("SELECT (SELECT max(id) FROM outbox) - id + 1, created_at FROM outbox ORDER BY id LIMIT 1")
    return Lag(*row) if row else None
