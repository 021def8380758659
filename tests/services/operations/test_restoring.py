"""A database goes back to a backup, though orders were taken, charged, shipped and refunded since."""

from collections import Counter
from types import SimpleNamespace

import pytest
from grpclib import GRPCError

from andes.sandbox import configuration
from andes.services.operations.restore import settle
from andes_contracts.rpc.andes.operations.v1 import RecoverRequest, RecoveryServiceStub
from tests.services.operations.conftest import Staff
from tests.support.databases import DATABASES
from tests.support.orders import order_body
from tests.support.process import ANDES, run
from tests.support.stores import set_locations
from tests.support.waiting import eventually
from tests.support.webhooks import subscribe

ON_HAND = 20
LEDGER_SUMS = "SELECT order_id, gateway, sum(amount) FROM ledger_entries GROUP BY 1, 2 ORDER BY 1, 2"


async def idle(layer):
    with layer.inspector() as inspector:
        await settle(inspector)


async def challenged(layer, **options):
    order_id = await layer.place(token="tok_3ds", **options)
    return (await layer.until(order_id, lambda order: "nextAction" in order["payment"]))["orderId"]


async def refunded(layer, order_id, amount):
    await layer.until(order_id, lambda order: order["payment"]["refunded"] == amount)


async def a_day_with_a_backup(layer, backups, names, endpoint):
    await layer.sell(A=ON_HAND)
    await subscribe(layer, endpoint)
    await set_locations(layer, BOG_01={})
    day = SimpleNamespace(body=order_body(("A", 3)))
    # The retry of this order must be recognised, though the store that Andes chose is not in its request.
    del day.body["fulfillment"]["storeId"]
    day.delivered_since, day.cancelled_since = await layer.registered(("A", 2)), await layer.registered()
    await layer.outage("gateway")
    day.charged_since = await layer.place(("A", 2))
    await eventually(lambda: layer.database("payments").value("SELECT count(*) = 3 FROM attempts"))
    day.since = layer.clock.now()
    await backups.take(names)
    await layer.outage("gateway", False)

    await layer.until(day.charged_since, omsSync="SYNCED")
    await layer.ship(day.charged_since)
    await layer.ship(day.delivered_since)
    await layer.control("POST", "deliveries", {"orderId": day.delivered_since})
    await Staff(layer).post("erasures", 200, orderId=day.delivered_since, reason="Asked for")
    await Staff(layer).post(f"orders/{day.cancelled_since}/cancel", 202)
    await refunded(layer, day.cancelled_since, "100.00")
    day.new = (await layer.post_order(day.body)).json()["orderId"]
    await layer.until(day.new, omsSync="SYNCED")
    await layer.control("POST", "short-picks", {"orderId": day.new, "lines": [{"sku": "A", "quantity": 1}]})
    await refunded(layer, day.new, "100.00")
    await layer.ship(day.new, A=1)
    day.declined, day.undecided = await layer.place(token="tok_declined"), await challenged(layer)
    await layer.until(day.declined, status="CANCELLED")
    # Five have shipped, and two are kept: one for the new order, and one while its customer decides.
    await eventually(layer.available, lambda units: units == ON_HAND - 7)
    await idle(layer)
    day.cursor = (await layer.get("/v1/stock/changes"))["nextCursor"]
    day.orders = {o["orderId"]: await state(layer, o["orderId"]) for o in (await layer.get("/v1/orders"))["items"]}
    day.charges = await layer.charges()
    return day


async def state(layer, order_id):
    order = await layer.order(order_id)
    lines = [
        [line[name] for name in ("sku", "quantity", "shipped", "cancelled", "refunded")] for line in order["lines"]
    ]
    return order["status"], order["total"], order["payment"], order["omsSync"], order["shipments"], lines


async def recover(layer, names, day):
    # The gateway has forgotten its idempotency keys, so they cannot be what prevents a second charge.
    await layer.database("sandbox").execute("DELETE FROM gateway_keys")
    assert (await layer.post_order(order_body())).status_code == 503
    assert await Staff(layer).found(q=day.charged_since) == [day.charged_since]
    return await run(ANDES, "recover", *names, "--since", day.since.isoformat(), "--data", layer.folder.path)


@pytest.mark.parametrize(
    "names",
    [
        ["orders", "inventory", "payments"],
        *(pytest.param([name], marks=pytest.mark.interop) for name in ("orders", "inventory", "payments", "webhooks")),
    ],
    ids=" ".join,
)
async def test_restored_databases_catch_up_from_the_log_and_the_gateway(started, backups, endpoint, names):
    async with started() as layer:
        day = await a_day_with_a_backup(layer, backups, names, endpoint)
        recovery = RecoveryServiceStub(layer.process.channel("operations", "operations"))
        with pytest.raises(GRPCError, match="ANDES_RECOVERING"):
            await anext(recovery.recover(RecoverRequest(names, day.since)))
    told = {request.event["id"] for request in endpoint.received}
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await recover(layer, names, day)
    assert done.returncode == 0, done.stdout + done.stderr

    async with started() as layer:
        if "orders" in names:
            assert f"{day.new} (shop's {day.body['externalOrderId']}) is recovered, as DISPATCHED" in done.stdout
            for order_id in (day.declined, day.undecided):
                assert any(line.startswith("LOSS") and order_id in line for line in done.stdout.splitlines())
                assert (await layer.order(order_id))["status"] == "CANCELLED"
                del day.orders[order_id]
            day.charges = [charge for charge in day.charges if charge["orderId"] != day.undecided]
        assert {order_id: await state(layer, order_id) for order_id in day.orders} == day.orders
        assert await layer.charges() == day.charges
        assert (await Staff(layer).get(f"orders/{day.delivered_since}"))["erased"]

        retried = await layer.post_order(day.body)
        assert (retried.status_code, retried.json()["orderId"]) == (200, day.new)
        left = ON_HAND - 7 + ("orders" in names)
        assert [item["available"] for item in (await layer.get("/v1/stock/changes", cursor=day.cursor))["items"]] == (
            [left] if names != ["payments"] and names != ["webhooks"] else []
        )
        assert (await layer.post_order(order_body(("A", left + 1)))).status_code == 409
        assert await layer.available() == left

        await layer.ship(day.new)
        await idle(layer)
        news = {r.event["id"]: (r.event["subject"], r.event["type"]) for r in endpoint.received}
        expected = [(day.new, "order.dispatched"), *[(day.undecided, "order.cancelled")] * ("orders" in names)]
        assert Counter(news[event_id] for event_id in news.keys() - told) == Counter(expected)
        assert await layer.broken() == set()


@pytest.mark.interop
@pytest.mark.parametrize("names", [["orders"], ["orders", "payments"]], ids=" ".join)
async def test_failed_and_outside_refunds_and_what_staff_did_about_them_outlive_a_restore(started, backups, names):
    async def short_pick(order_id):
        await layer.control("POST", "short-picks", {"orderId": order_id, "lines": [{"sku": "A", "quantity": 1}]})

    async def money(order_id):
        order = await layer.order(order_id)
        return order["payment"], {
            (r["refundId"], r.get("goodwill")) for r in order["refunds"] if r["status"] != "FAILED"
        }

    async with started() as layer:
        await layer.sell(A=ON_HAND)
        tokens = ["tok_refund_fails_once", "tok_refund_fails_once", "tok_visa", "tok_visa"]
        retried, settled, gifted, refunded_later = orders = [await layer.registered(("A", 3), token=t) for t in tokens]
        day = SimpleNamespace(since=layer.clock.now(), charged_since=retried)
        await backups.take(names)
        await layer.control("POST", "gateway-refunds", {"orderId": gifted, "amount": "30"})
        for order_id in orders:
            await short_pick(order_id)
        for order_id in (retried, settled):
            await layer.until(order_id, lambda order: "owed" in order["payment"])
        for order_id in (gifted, refunded_later):
            await refunded(layer, order_id, "100.00")
        await Staff(layer).post(f"orders/{retried}/retry", 202)
        await Staff(layer).post(f"orders/{settled}/settle", 204, reason="Cash")
        await Staff(layer).post(f"orders/{gifted}/goodwill", 204, reason="Late")
        await layer.control("POST", "gateway-refunds", {"orderId": refunded_later, "amount": "40"})
        await refunded(layer, refunded_later, "140.00")
        await layer.ship(refunded_later)
        for order_id, amount in ((retried, "100.00"), (settled, "100.00"), (gifted, "130.00")):
            await refunded(layer, order_id, amount)
        await idle(layer)
        before = [await money(order_id) for order_id in orders], await layer.charges()
        entered = await layer.database("orders").fetch(LEDGER_SUMS)
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await recover(layer, names, day)
    assert done.returncode == 0, done.stdout + done.stderr
    async with started() as layer:
        assert ([await money(order_id) for order_id in orders], await layer.charges()) == before
        assert await layer.database("orders").fetch(LEDGER_SUMS) == entered


@pytest.mark.interop
async def test_when_the_log_went_back_too_the_lost_orders_are_named_and_nothing_is_charged_again(
    started, backups, endpoint
):
    names = [name for name in DATABASES if name not in configuration.SIMULATORS]
    async with started() as layer:
        day = await a_day_with_a_backup(layer, backups, names, endpoint)
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await recover(layer, [name for name in names if name != "events"], day)
    print(done.stdout)
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"{day.new} was charged 200.00 COP, but there is no such order" in done.stdout
    assert f"{day.new} is in the OMS, but there is no such order here" in done.stdout
    assert f"{day.cancelled_since} is CONFIRMED here, but CANCELLED in the OMS" in done.stdout
    assert day.charged_since not in done.stdout

    async with started() as layer:
        assert await layer.charges() == day.charges
        for order_id in (day.charged_since, day.delivered_since):
            assert await state(layer, order_id) == day.orders[order_id]


@pytest.mark.interop
async def test_a_loss_a_no_show_and_what_staff_did_about_them_are_replayed(started, backups):
    names, pickup = ["orders", "inventory"], {"type": "PICKUP", "storeId": "BOG-01"}
    async with started() as layer:
        await layer.sell(A=ON_HAND)
        lost, absent = await layer.registered(("A", 2)), await layer.registered(fulfillment=pickup)
        since = layer.clock.now()
        await backups.take(names)

        await layer.report(lost, units={"A": 1}, shipmentId="P1")
        await layer.report(lost, "LOST", shipmentId="P1")
        await Staff(layer).post(f"orders/{lost}/end", 204, outcome="LOST", reason="Claim 1")
        await refunded(layer, lost, "200.00")
        await layer.report(absent, "READY_FOR_PICKUP")
        await Staff(layer).post(f"orders/{absent}/end", 204, outcome="NOT_COLLECTED", reason="They rang")
        await refunded(layer, absent, "100.00")
        await layer.report(absent, "COLLECTED")
        await Staff(layer).post(f"orders/{absent}/settle", 204, reason="Paid at the till")
        await idle(layer)
        before = [await state(layer, lost), await state(layer, absent), await layer.charges()]
    await backups.restore(names)
    async with started(recovering=True) as layer:
        done = await run(ANDES, "recover", *names, "--since", since.isoformat(), "--data", layer.folder.path)
    assert done.returncode == 0, done.stdout + done.stderr

    async with started() as layer:
        await idle(layer)
        assert [await state(layer, lost), await state(layer, absent), await layer.charges()] == before
        assert (await layer.available(), await layer.broken()) == (ON_HAND - 3, set())
