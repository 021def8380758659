"""A feed's batches keep the order that their rows would have had singly, on any number of partitions."""

import json
from collections import defaultdict
from zlib import crc32

import pytest

from andes.platform.db.database import open_database
from andes.platform.events import envelope, feed_batches
from andes.platform.events.copies import is_copy
from andes.platform.events.kafka import cutover
from andes.platform.events.kafka.transport import open_kafka
from andes.platform.events.outbox import Relay, emit_encoded
from andes.platform.events.transport import LARGEST_BATCH_BYTES
from andes_contracts.events import PriceChanged, PriceFeedProgressed, PriceWithdrawn, ProductChanged
from andes_contracts.topics import PRICES
from tests.support.orders import NOW


class Partitions:
    """A transport that keeps what is published, by partition."""

    def __init__(self, count):
        self.partitions = [[] for _ in range(count)]

    async def partitions_for(self, topic, keys):
        return [crc32(key.encode()) % len(self.partitions) for key in keys]

    async def publish(self, messages):
        for message in messages:
            numbers = await self.partitions_for("", [message.key]) if message.key else range(len(self.partitions))
            for number in numbers:
                self.partitions[number].append(message)


def price(number, sequence=0):
    terms = {"unit_price": "1.00", "currency": "COP", "price_version": "v1", "correction": False}
    return PriceChanged(sku=f"Ñ{number}", changed_at=NOW, sequence=sequence, **terms)


CHANGES = [
    *(price(n % 400, n) for n in range(620)),
    PriceWithdrawn(sku="Ñ7", price_version="v2", changed_at=NOW, sequence=700),
    PriceFeedProgressed(as_of=NOW),
    *(price(n, 800) for n in range(60)),
]


async def relay(database, clock, transport, messages):
    async with database.transaction() as tx:
        await emit_encoded(tx, clock.now(), messages)
    await Relay(database, transport, clock).drain()


def as_andes_reads(messages):
    events = (envelope.decode(PRICES, message) for message in messages if not is_copy(message))
    return [event.data for event in feed_batches.unpacked(events)]


def as_others_read(messages):
    return [envelope.decode(PRICES, message).data for message in messages if not feed_batches.is_batch(message)]


@pytest.mark.parametrize("count", [1, 5])
async def test_each_partition_has_its_rows_and_the_progress_in_the_order_of_single_events(
    database, clock, event_contract, count
):
    batched, single = Partitions(count), Partitions(count)
    await relay(database, clock, batched, feed_batches.encode(CHANGES, "erp", NOW))
    await single.publish([envelope.encode(change, "erp", NOW) for change in CHANGES])
    for messages, expected in zip(batched.partitions, single.partitions, strict=True):
        assert as_andes_reads(messages) == as_others_read(messages) == as_others_read(expected)
        batches = list(filter(feed_batches.is_batch, messages))
        assert len(batches) == 3
        assert [copy for batch in batches for copy in feed_batches.copies_of(batch)] == list(filter(is_copy, messages))
    keyed = [message for messages in batched.partitions for message in messages if message.key]
    assert len({json.loads(message.payload)["id"] for message in keyed}) == len(keyed)
    await event_contract.check([(each.topic, each.key, each.payload) for each in batched.partitions[0][-3:]])


async def test_a_batch_that_is_published_again_repeats_its_ids_only_for_the_same_rows():
    async def rows_by_id(partitions):
        published = await feed_batches.for_publishing(batch, Partitions(partitions).partitions_for)
        events = [json.loads(message.payload) for message in published]
        return {event["id"]: event["data"] for event in events}

    (batch,) = feed_batches.encode(map(price, range(60)), "erp", NOW)
    first, regrouped = await rows_by_id(2), await rows_by_id(3)
    assert await rows_by_id(2) == first
    assert not first.keys() & regrouped.keys()


async def test_long_rows_make_smaller_batches_and_the_relay_takes_them_all(database, clock):
    terms = {"name": "x" * 4000, "active": True, "changed_at": NOW, "sequence": 0}
    products, transport = [ProductChanged(sku=str(n), **terms) for n in range(500)], Partitions(1)
    await relay(database, clock, transport, feed_batches.encode(products, "erp", NOW))
    (messages,) = transport.partitions
    assert as_andes_reads(messages) == products
    assert LARGEST_BATCH_BYTES / 4 < max(len(message.payload) for message in messages) < LARGEST_BATCH_BYTES * 1.01


@pytest.mark.interop
async def test_on_kafka_a_batch_shares_its_partition_with_each_of_its_rows(database, clock, kafka):
    async with open_kafka(kafka, clock) as on_kafka:
        await relay(database, clock, on_kafka, feed_batches.encode(CHANGES, "erp", NOW))
        await require_order_on_each_partition(on_kafka)


@pytest.mark.interop
async def test_a_batch_that_moves_from_the_log_to_kafka_is_split_again(database, dsns, transport, clock, kafka):
    await relay(database, clock, transport, feed_batches.encode(CHANGES, "erp", NOW))
    async with open_database("events", dsns["events"]) as log:
        try:
            await cutover.move(log, kafka, clock)
        finally:
            await log.execute("ALTER TABLE entries DROP CONSTRAINT IF EXISTS moved_to_kafka")
    async with open_kafka(kafka, clock) as on_kafka:
        await require_order_on_each_partition(on_kafka)


async def require_order_on_each_partition(transport):
    partitions = defaultdict(list)
    async for messages in transport.read(PRICES.address):
        for message in messages:
            partitions[message.partition].append(message)
    assert len(partitions) == 3
    for messages in partitions.values():
        skus = {message.key for message in messages if not feed_batches.is_batch(message)}
        expected = [change for change in CHANGES if getattr(change, "sku", None) in skus]
        assert as_andes_reads(messages) == as_others_read(messages) == expected
        assert sum(map(feed_batches.is_batch, messages)) == 3
