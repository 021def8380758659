"""A whole read of the ERP or the WMS travels in batches, with the guarantees that single rows have."""

from andes.platform.events import feed_batches
from andes.platform.events.outbox import emit_encoded
from andes_contracts import topics
from andes_contracts.events import PriceChanged
from tests.support.stock import Mirror, level

ROWS = 3 * feed_batches.FEWEST_ROWS
SKUS = [f"S{n:03}" for n in range(ROWS)]
SERIES = f"FROM generate_series(0, {ROWS - 1}) n, concat('S', lpad(n::text, 3, '0')) sku"
CATALOGUE = f"""
    INSERT INTO item_master (item_no, stat_cd) SELECT sku, 'A' {SERIES};
    INSERT INTO price_list SELECT sku, '', '', n + 1, 'COP', 'N', 1 {SERIES};"""


async def letters(layer):
    with layer.inspector() as inspector:
        return sorted((letter.service, letter.topic, letter.key) for letter in await inspector.dead_letters())


async def priced(layer, service):
    rows = await layer.database(service).fetch("SELECT sku FROM price_versions JOIN products USING (sku) ORDER BY sku")
    return [sku for (sku,) in rows]


async def stale(layer, *skus):
    layer.clock.skip(minutes=1)
    await layer.catch_up("erp")
    return [item["sku"] for item in (await layer.get("/v1/prices", sku=list(skus)))["items"] if item["stale"]]


async def send(layer, adapter, changes):
    """As the adapter's mapper would."""
    now = layer.clock.now()
    async with layer.database(adapter).transaction() as tx:
        await emit_encoded(tx, now, feed_batches.encode(changes, adapter, now))
    await layer.catch_up(adapter)


async def test_counts_reach_inventory_in_one_event_and_other_consumers_singly(layer):
    await layer.in_system(
        "wms", f"INSERT INTO stk_bal SELECT sku, 'BOG-01', n + 1, timezone('America/Bogota', now()) {SERIES}"
    )
    await layer.catch_up("wms")
    expected = {sku: n + 1 for n, sku in enumerate(SKUS)}
    assert await Mirror(layer).read() == expected
    assert [await layer.database(name).value("SELECT count(*) FROM inbox") for name in ("wms", "inventory")] == [1, 1]
    counts = [event["data"] for event in await layer.events(kind="stock-level-changed")]
    assert [(count["sku"], count["onHand"]) for count in counts] == list(expected.items())
    assert [event["data"]["key"] for event in await layer.events(kind="raw-record")] == SKUS


async def test_products_and_prices_reach_both_pricebooks_in_one_event_each(layer):
    await layer.in_system("erp", CATALOGUE)
    await layer.catch_up("erp")
    for service in ("pricing", "orders"):
        assert await priced(layer, service) == SKUS
        assert await layer.database(service).value("SELECT count(*) FROM inbox") == 2
    for kind in ("product-changed", "price-changed"):
        assert [event["data"]["sku"] for event in await layer.events(kind=kind)] == SKUS


async def test_a_row_that_cannot_be_translated_is_set_aside_alone_until_it_is_corrected(layer):
    await layer.in_system("erp", CATALOGUE + "UPDATE price_list SET ccy = 'PESO' WHERE item_no = 'S007'")
    await layer.catch_up("erp")
    assert await letters(layer) == [("erp", "raw.erp.prices", "S007")]
    assert await priced(layer, "orders") == [sku for sku in SKUS if sku != "S007"]
    assert (await layer.events(kind="price-feed-progressed"))[-1]["data"]["heldBack"] == ["S007"]
    # Translating again makes no second letter of the same row.
    host = layer.process.hosts["erp"]
    async for messages in host.transport.read("raw.erp.prices"):
        await host.consumers["raw.erp.prices"].apply([message for message in messages if message.key], again=True)
    assert await letters(layer) == [("erp", "raw.erp.prices", "S007")]
    await layer.in_system("erp", "UPDATE price_list SET ccy = 'COP' WHERE item_no = 'S007'")
    await layer.catch_up("erp")
    assert (await letters(layer), await priced(layer, "orders")) == ([], SKUS)


async def test_a_row_that_a_service_refuses_is_set_aside_alone_and_only_its_price_turns_stale(layer):
    await layer.in_system("erp", CATALOGUE)
    await layer.catch_up("erp")
    terms = {"currency": "COP", "price_version": "v2", "correction": False, "sequence": 0}
    prices = {sku: "7.001" if sku == "S007" else "7.00" for sku in SKUS}
    now = layer.clock.now()
    await send(layer, "erp", [PriceChanged(sku=s, unit_price=p, changed_at=now, **terms) for s, p in prices.items()])
    assert await letters(layer) == [(service, topics.PRICES.address, "S007") for service in ("orders", "pricing")]
    assert await layer.database("orders").value("SELECT count(*) FROM price_versions WHERE version = 'v2'") == ROWS - 1
    assert await stale(layer, "S000", "S007", "S008") == ["S007"]


async def test_a_change_that_follows_a_batch_is_applied_after_it_and_an_older_one_loses(layer):
    """A count with a doubtful time can only lower the figure, so it would be lost if it came before the batch."""
    batch = [level(layer, 100, seconds=-10, sku=sku, sequence=1) for sku in SKUS]
    doubtful = level(layer, 3, sku="S001", sequence=2, doubtful_time=True)
    await layer.publish(level(layer, 5, sku="S002", sequence=2))
    now = layer.clock.now()
    async with layer.database("wms").transaction() as tx:
        for changes in (batch, [doubtful]):
            await emit_encoded(tx, now, feed_batches.encode(changes, "wms", now))
    await layer.catch_up("wms")
    assert await Mirror(layer).read() == dict.fromkeys(SKUS, 100) | {"S001": 3, "S002": 5}
