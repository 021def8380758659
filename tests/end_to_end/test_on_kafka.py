"""One installation's life: it starts on the log, moves to Kafka, and trades through outages."""

import asyncio
import json
from uuid import uuid4

import pytest

from andes.platform.db.database import open_database
from andes.platform.runtime.clock import Clock
from andes.sandbox import postgres
from andes.sandbox.simulators.wms import system as wms
from andes_contracts.models import StockSetting
from andes_contracts.topics import STOCK_LEVELS
from tests.support.installation import TWO_GROUPS, Installation
from tests.support.kafka import Kafka, port
from tests.support.orders import order_body
from tests.support.waiting import eventually

SKUS = [f"{'PIÑA #/' * 7}{number}" for number in range(2000)]


@pytest.mark.interop
@pytest.mark.timeout(600)
async def test_an_installation_moves_to_kafka_and_takes_orders_while_it_is_down(tmp_path):
    async with (
        Kafka(tmp_path / "kafka", port(15), port(16)) as kafka,
        Installation(tmp_path, TWO_GROUPS) as installation,
    ):
        simulators, layer, inventory = installation.simulators, installation.of("orders"), installation.of("inventory")
        on_kafka = {"ANDES_KAFKA": json.dumps({"brokers": [kafka.address], "replicas": 1, "min_in_sync": 1})}
        await installation.start()
        await simulators.sell(A=10, **dict.fromkeys(SKUS, 1))
        before = await layer.registered(("A", 1))

        # With inventory down the answer is 503, and the warehouse's new count waits on the log.
        inventory.kill()
        body, key = order_body(("A", 1)), uuid4()
        refusal = await layer.post_order(body, key=key)
        assert (refusal.status_code, refusal.json()["code"]) == (503, "DEPENDENCY_UNAVAILABLE")
        await count_in_the_wms(installation, "A", 20)
        await eventually(lambda: counts_on_the_log(installation, "A"), lambda counts: 20 in counts)

        too_soon = await installation.command("serve", "inventory", "--port", str(port(17)), **on_kafka)
        assert "has not moved to Kafka yet" in too_soon.stderr
        migrated = await installation.command("migrate", **on_kafka)
        assert "Kafka: migrated" in migrated.stdout, migrated.stderr

        # The new inventory starts with Kafka down. The old process goes on accepting orders, into its outbox.
        kafka.kill()
        inventory.environment |= on_kafka
        await inventory.start()
        accepted = await layer.post_order(body, key=key)
        assert accepted.status_code == 202
        layer.kill()
        layer.environment |= on_kafka
        await layer.start()
        waiting = [accepted.json()["orderId"], await layer.place(("A", 1))]
        waiting.append(await layer.place(*((sku, 1) for sku in SKUS)))
        assert [(await layer.order(order_id))["status"] for order_id in waiting] == ["PENDING_PAYMENT"] * 3

        await kafka.start()
        await asyncio.gather(*(layer.until(order_id, status="CONFIRMED", omsSync="SYNCED") for order_id in waiting))
        assert sorted(charge["orderId"] for charge in await simulators.charges()) == sorted([before, *waiting])
        await eventually(lambda: inventory.available("A"), lambda units: units == 17)

        # A slow seller stays fresh only if the feed's progress has come on all six partitions.
        known = (await inventory.stock(SKUS[0]))["asOf"]
        await eventually(lambda: inventory.stock(SKUS[0]), lambda stock: stock["asOf"] > known and not stock["stale"])
        await simulators.ship(before)
        await layer.until(before, status="DISPATCHED")
        await eventually(lambda: inventory.available("A"), lambda units: units == 17)

        (file := tmp_path / "stock.csv").write_text("sku,store,on_hand\nFILED,BOG-01,4\n")
        imported = await installation.command("import", "stock", file, "--as-of", "now", **on_kafka)
        assert imported.returncode == 0, imported.stderr
        assert await inventory.available("FILED") == 4
        checked = await installation.command("check")
        assert checked.returncode == 0, checked.stdout


async def count_in_the_wms(installation, sku, units):
    """The control would wait for inventory."""
    async with open_database("wms", installation.systems.dsn(wms.DATABASE, postgres.ADMIN)) as database:
        await wms.Wms(database, Clock()).set_stock([StockSetting(sku=sku, store_id="BOG-01", on_hand=units)])


async def counts_on_the_log(installation, sku):
    async with open_database("events", installation.postgres.dsn("events")) as log:
        rows = await log.fetch("SELECT payload FROM entries WHERE topic = $1 AND key = $2", STOCK_LEVELS.address, sku)
    events = [json.loads(payload) for (payload,) in rows]
    return [event["data"]["onHand"] for event in events if event["type"] == "andes.stock-level-changed.v1"]
