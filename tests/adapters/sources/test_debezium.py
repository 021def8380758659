"""Debezium's encodings, and what happens when its topics cannot be trusted. test_mariadb.py runs the real one."""

import json
from datetime import timedelta
from decimal import Decimal

import pytest
from kafka import TopicPartition

from andes.adapters.erp.mapping import ErpSettings, Prices
from andes.adapters.sources.debezium import events
from andes.adapters.sources.debezium.bookmark import TopicBookmark
from andes.adapters.sources.debezium.events import ChangeEvent, Heartbeat, Unreadable
from andes.adapters.sources.factory import open_reader
from andes.shared.errors import UserError
from tests.support.debezium import DECIMAL, Topics, message
from tests.support.erp import settled
from tests.support.orders import NOW
from tests.support.sources import PRICES, PRODUCTS, use_adapters

SELECTION = Prices(topic="prices", **PRICES).selection
KEY = b'{"id": 1}'
MAPPING = {"products": PRODUCTS | {"topic": "prices", "name": "name"}, "prices": PRICES | {"topic": "prices"}}


def named(name):
    return {"type": "int64", "name": f"io.debezium.{name}"}


@pytest.mark.parametrize(
    ("schema", "value", "text"),
    [
        (DECIMAL, "B88=", "19.99"),
        (DECIMAL, "/w==", "-0.01"),
        (DECIMAL, 19.99, "19.99"),
        (named("data.VariableScaleDecimal"), {"scale": 3, "value": "B88="}, "1.999"),
        ({"type": "double"}, 19.99, "19.99"),
        ({"type": "string"}, "19.99", "19.99"),
        ({"type": "boolean"}, True, "t"),
        (named("time.Date"), 20454, "2026-01-01"),
        (named("time.Timestamp"), 1_767_225_600_250, "2026-01-01 00:00:00.25"),
        (named("time.MicroTimestamp"), 1_767_225_600_000_001, "2026-01-01 00:00:00.000001"),
        (named("time.NanoTimestamp"), 1_767_225_601_000_000_000, "2026-01-01 00:00:01"),
        (named("time.MicroTimestamp"), 9_223_372_036_825_200_000, "9999-12-31 23:59:59.999999"),
        (named("time.ZonedTimestamp"), "2026-01-01T05:00:00Z", "2026-01-01T05:00:00Z"),
        (named("time.IsoTimestamp"), "2026-01-01T05:00:00Z", "2026-01-01T05:00:00"),
    ],
)
def test_each_encoding_gives_the_value_that_the_database_has(schema, value, text):
    payload = {"op": "c", "after": {"amount": value, "buyer": "Bea"}, "source": {"ts_ms": 1}, "ts_ms": 1}
    raw = message({"amount": schema, "buyer": {"type": "string"}}, payload)
    assert events.decode(KEY, raw, NOW, SELECTION).row == {"amount": text}


@pytest.mark.parametrize(
    ("key", "value", "says"),
    [
        (KEY, b"\0\0\0\0\1\xff", "not JSON"),
        (KEY, b'{"op": "c", "after": {"amount": "1234"}}', "schemas.enable"),
        (KEY, b'{"schema": {}, "payload": {"amount": 5}}', "do not flatten"),
        (None, None, "primary key"),
    ],
)
def test_a_message_that_could_be_misread_is_not_read(key, value, says):
    with pytest.raises(Unreadable, match=says):
        events.decode(key, value, NOW, SELECTION)


def test_debeziums_own_heartbeat_does_not_vouch_for_a_backlog():
    beat = json.dumps({"schema": {}, "payload": {"ts_ms": int(NOW.timestamp() * 1000)}}).encode()
    heartbeat, margin, bookmark = events.decode_heartbeat(beat), timedelta(seconds=30), TopicBookmark(mapped="")
    assert (heartbeat, bookmark.reached(heartbeat, margin)) == (Heartbeat(NOW, None), NOW - margin)
    bookmark.note(ChangeEvent("u", b"1", {}, NOW - timedelta(hours=2), NOW))
    assert bookmark.reached(heartbeat, margin) == NOW - timedelta(hours=2) - margin


@pytest.fixture
def topics(monkeypatch, clock):
    topics = Topics(monkeypatch, clock, "prices")
    use_adapters(monkeypatch, erp=topics.settings | MAPPING | {"margin_seconds": 0})
    return topics


def row(sku, amount, name="A name"):
    return {"code": sku, "amount": Decimal(amount), "name": name}


@pytest.mark.parametrize(
    ("prices", "says"),
    [
        ({"price": "amt"}, "prices.price: the events of prices have no amt"),
        ({"topic": "x"}, "prices.topic: Kafka has no"),
    ],
)
async def test_a_mistake_in_the_mapping_names_its_key(topics, clock, prices, says):
    topics.snapshot("prices", {1: row("A", 1)})
    settings = ErpSettings.model_validate(topics.settings | MAPPING | {"prices": MAPPING["prices"] | prices})
    reader = open_reader(settings, clock)
    with pytest.raises(UserError, match=says):
        await anext(reader.rows(settings.prices.selection))
    await reader.aclose()


async def test_lost_messages_keep_prices_stale_until_a_whole_new_snapshot(topics, layer, logs):
    async def later():
        layer.clock.skip(minutes=2)
        topics.beat()
        return await settled(layer, "ABC")

    topics.snapshot("prices", {1: row("A", 1), 2: row("B", 2)})
    topics.send("prices", "u", 2, row("C", 3, events.UNCHANGED))
    assert await later() == {"A": "1", "C": "3"}
    assert [product["name"] for product in (await layer.get("/v1/products"))["items"]] == ["A name"] * 2

    topics.send("prices", "d", 1, row("A", 1))
    partitions = [TopicPartition("prices", number) for number in (0, 1)]
    topics.oldest |= topics.end_offsets(partitions)
    assert await later() == {"A": "1 stale", "C": "3 stale"}
    assert "changes from Debezium were lost" in logs.getvalue()

    topics.send("prices", "r", 3, row("B", 4), "first")
    assert await settled(layer, "ABC") == {"A": "1 stale", "C": "3 stale"}
    topics.send("prices", "r", 2, row("C", 5), "last")
    assert await later() == {"B": "4", "C": "5"}

    # A compacted topic keeps only the tombstone of a deletion.
    topics.append("prices", 3, None)
    assert await later() == {"C": "5"}


async def test_a_table_that_is_emptied_row_by_row_to_be_reloaded_stays_on_sale(topics, layer):
    async def after(op, amount):
        for key, each in rows.items():
            topics.send("prices", op, key, each | {"amount": Decimal(amount)})
        layer.clock.skip(minutes=2)
        topics.beat()
        return await settled(layer)

    rows = {key: row(sku, 1) for key, sku in enumerate(["A", *map(str, range(24))])}
    assert await after("c", 1) == {"A": "1"}
    assert await after("d", 1) == {"A": "1 stale"}
    assert await after("c", 2) == {"A": "2"}
