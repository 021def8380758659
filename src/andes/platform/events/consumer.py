"""Applies a topic's events once each, and sets aside those that can never be applied."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from opentelemetry.trace import SpanKind

from andes.platform.db.database import Database, Transaction, columns
from andes.platform.events import dead_letters, envelope, feed_batches
from andes.platform.events.envelope import Event, Undeliverable
from andes.platform.events.partitions_read import PartitionsRead
from andes.platform.events.stalls import StallWatch
from andes.platform.events.transport import Message, Transport
from andes.platform.runtime.clock import Clock
from andes.platform.runtime.loops import paced
from andes.platform.telemetry import metrics, spans
from andes.platform.telemetry.logs import explain
from andes.shared.errors import Unavailable
from andes.shared.phrases import Phrase, phrase
from andes_contracts.base import Model
from andes_contracts.topics import Topic

Data = TypeVar("Data", bound=Model)

# A handler touches only its own database. Anything slow or outside is a job that it schedules.
Handler = Callable[[Transaction, list[Event[Data]]], Awaitable[None]]
# Says whether the handler needs an event. One that it does not need is skipped, and costs no write to the inbox.
Wanted = Callable[[Data], bool]


class Consumer(Generic[Data]):
    def __init__(
        self,
        database: Database,
        transport: Transport,
        clock: Clock,
        topic: Topic[Data],
        handler: Handler[Data],
        wanted: Wanted[Data] | None = None,
    ) -> None:
        self._database = database
        self._transport = transport
        self._clock = clock
        self._topic = topic
        self._handler = handler
        self._wanted = wanted
        self._stalls = StallWatch(clock, database.name)
        self._handled = metrics.EVENTS.labels(database.name, topic.address)

    async def run(self) -> None:
        group, topic = self._database.name, self._topic.address
        with self._stalls.attempt(topic):
            await self._transport.consume(group, topic, self.apply, PartitionsRead(self._database, topic))

    async def apply(self, messages: Sequence[Message], *, again: bool = False) -> None:
        """Hands the messages to the handler, and makes a dead letter of each one that fails.

        It raises only Unavailable, so the transport retries through an outage and moves past any other failure. With
        `again`, it also applies the messages that were applied before, and clears the dead letters of those that now
        succeed.
        """
        # This consumer gets the rows of a feed's batch from their copies.
        await self._apply([message for message in messages if not feed_batches.is_batch(message)], again=again)

    async def _apply(self, messages: Sequence[Message], *, again: bool) -> None:
        try:
            events = await self._wanted_events(messages)
            if events or again:
                async with self._database.transaction(by_index=True) as tx:
                    if again:
                        await dead_letters.forget(tx, messages)
                    await self._handle(tx, events, again=again)
        except Unavailable:
            raise
        except Exception as error:
            if len(messages) == 1:
                await self._set_aside(messages[0], error, again=again)
                return
            # We retry each half in turn. That finds the failing message while the others keep their order and are still
            # applied in batches.
            middle = len(messages) // 2
            await self._apply(messages[:middle], again=again)
            await self._apply(messages[middle:], again=again)

    async def _set_aside(self, message: Message, error: Exception, *, again: bool) -> None:
        await dead_letters.add(self._database, message, error, self._clock.now())

    async def replay(self, letter_id: int) -> Phrase | None:
        """Handles a dead letter again. Returns the reason if it still fails."""
        try:
            async with self._database.transaction() as tx:
                if message := await dead_letters.take(tx, letter_id):
                    await self._handle(tx, await self._wanted_events([message]), again=True)
        except Unavailable:
            raise
        except Exception as error:
            return explain(error)
        return None

    def data_in(self, message: Message) -> Data | None:
        """What a dead letter says, if it can be decoded."""
        try:
            return envelope.decode(self._topic, message).data
        except Undeliverable:
            return None

    async def _wanted_events(self, messages: Sequence[Message]) -> list[Event[Data]]:
        events = [envelope.decode(self._topic, message) async for message in paced(messages)]
        return [event for event in events if self._wanted is None or self._wanted(event.data)]

    async def _handle(self, tx: Transaction, events: list[Event[Data]], *, again: bool) -> None:
        if fresh := events if again else await self._drop_repeats(tx, events):
            await self._handle_in_spans(tx, fresh)
            tx.after_commit(lambda: self._handled.inc(len(fresh)))

    async def _handle_in_spans(self, tx: Transaction, events: list[Event[Data]]) -> None:
        """A batch mixes traces, so each event has a span of its own, as long as the batch."""
        topic, started = self._topic.address, []
        for index, event in enumerate(events):
            if spans.is_recorded(event.trace):
                attributes = {
                    "messaging.destination.name": topic,
                    "messaging.destination.partition.id": str(event.message.partition),
                    "messaging.consumer.group.name": self._database.name,
                    "andes.event": type(event.data).__name__,
                }
                span, onward = spans.start(f"process {topic}", SpanKind.CONSUMER, event.trace, attributes)
                started.append(span)
                events[index] = replace(event, trace=onward)
        with spans.ending(*started):
            await self._handler(tx, list(feed_batches.unpacked(events)))

    async def _drop_repeats(self, tx: Transaction, events: list[Event[Data]]) -> list[Event[Data]]:
        # An event with no key is delivered once on each partition. The handler needs every copy, so those events bypass
        # the inbox.
        keyed = [(event.source, event.id) for event in events if event.message.key is not None]
        if not keyed:
            return events
        if any("\0" in source + event_id for source, event_id in keyed):
            raise Undeliverable(phrase("NUL in the event's identity"))
        rows = await tx.fetch(
            """
            INSERT INTO inbox (source, id, received_at) SELECT *, $3 FROM unnest($1::text[], $2::text[])
            ON CONFLICT DO NOTHING RETURNING source, id
            """,
            *columns(keyed),
            self._clock.now(),
        )
        unseen = {(row["source"], row["id"]): True for row in rows}
        return [e for e in events if e.message.key is None or unseen.pop((e.source, e.id), False)]
