"""Parcels, short picks and cancellations, through the real adapters."""

import asyncio
from decimal import Decimal
from itertools import permutations

import pytest
from grpclib import GRPCError

from andes.adapters.oms.client import OmsClient
from andes.sandbox.simulators.oms import CLOSED_STORE
from andes.services.orders.domain import rules
from andes.services.orders.domain.decision import Impossible
from andes.services.orders.domain.model import Step
from andes.services.orders.domain.shipping import fulfillment
from andes_contracts import events
from andes_contracts.rpc.andes.operations import v1
from tests.support.orders import NOW, a_paid_order, order_body
from tests.support.process import ANDES, run
from tests.support.waiting import Gate, eventually
from tests.support.webhooks import subscribe


@pytest.fixture
def repairs(layer):
    return v1.OrderRepairServiceStub(layer.process.channel("operations", "orders"))


def refunds(amounts):
    return lambda order: [(r["amount"], r["status"]) for r in order["refunds"]] == [(a, "SUCCEEDED") for a in amounts]


async def test_an_order_in_two_parcels_is_dispatched_then_delivered_and_its_partner_hears(layer, endpoint):
    await layer.sell(A=10, B=10)
    await subscribe(layer, endpoint, "order.dispatched", "order.delivered")
    order_id = await layer.registered(("A", 3), ("B", 1))
    await layer.ship(order_id, A=2)
    await layer.control("POST", "deliveries", {"orderId": order_id})
    order = await layer.order(order_id)
    assert (order["status"], [line["shipped"] for line in order["lines"]]) == ("DISPATCHED", [2, 0])
    await layer.ship(order_id)
    await layer.control("POST", "deliveries", {"orderId": order_id})

    order, heard = await layer.order(order_id), [request.event["data"] for request in await endpoint.has(3)]
    assert [event["status"] for event in heard] == ["DISPATCHED", "DISPATCHED", "DELIVERED"]
    assert [e["shipment"]["trackingNumber"] for e in heard[:2]] == [s["trackingNumber"] for s in order["shipments"]]
    assert all("deliveredAt" in shipment for shipment in order["shipments"])
    assert (await layer.call("POST", "/sandbox/dispatches", "operator", json={"orderId": order_id})).status_code == 409
    await eventually(lambda: layer.database("inventory").value("SELECT status = 'CONSUMED' FROM reservations"))
    assert (await layer.available("A"), await layer.available("B"), await layer.broken()) == (7, 9, set())


async def test_a_short_pick_is_released_and_refunded_and_the_rest_is_delivered(layer):
    await layer.sell(A=10)
    order_id = await layer.registered(("A", 5))
    await layer.ship(order_id, A=2)
    await layer.control("POST", "deliveries", {"orderId": order_id})
    await layer.control("POST", "short-picks", {"orderId": order_id, "lines": [{"sku": "A", "quantity": 1}]})
    assert (await layer.until(order_id, refunds(["100.00"])))["status"] == "DISPATCHED"
    await layer.control("POST", "short-picks", {"orderId": order_id})

    (line,) = (await layer.until(order_id, refunds(["100.00", "200.00"]), status="DELIVERED"))["lines"]
    assert (line["shipped"], line["cancelled"], line["refunded"]) == (2, 3, 3)
    await eventually(layer.available, lambda units: units == 8)
    assert ((await layer.charges())[0]["refunded"], await layer.broken()) == ("300.00", set())


async def test_nothing_is_released_or_refunded_until_the_oms_agrees_to_stop(layer):
    await layer.sell(A=1)
    order_id = await layer.registered()
    await layer.outage("oms")
    assert (await run(ANDES, "order", "cancel", order_id, "--data", layer.folder.path)).returncode == 0
    await eventually(lambda: layer.database("oms").value("SELECT max(failures) > 0 FROM jobs"))
    order = await layer.order(order_id)
    assert (order["status"], order["refunds"], await layer.available()) == ("CONFIRMED", [], 0)
    await layer.outage("oms", down=False)
    await layer.until(order_id, refunds(["100.00"]), status="CANCELLED", cancellationReason="CANCELLED_BY_RETAILER")
    assert (await layer.available(), (await layer.oms_orders())[0]["status"], await layer.broken()) == (
        1,
        "CANCELLED",
        set(),
    )


async def test_a_cancellation_that_races_a_dispatch_ends_in_one_of_the_two(layer, repairs, monkeypatch):
    await layer.sell(A=2)
    shipped, stopped = await layer.registered(), await layer.registered()
    gate = Gate(monkeypatch, OmsClient, "cancel", calls=1)
    await repairs.cancel_order(v1.OrderRequest(shipped))
    await gate.reached.wait()
    await layer.ship(shipped)
    gate.open()
    await repairs.cancel_order(v1.OrderRequest(stopped))
    await layer.until(stopped, refunds(["100.00"]), status="CANCELLED")
    await eventually(lambda: layer.database("orders").value("SELECT count(waiting_for) = 0 FROM orders"))
    assert (await layer.order(shipped))["refunds"] == []
    assert (await layer.call("POST", "/sandbox/dispatches", "operator", json={"orderId": stopped})).status_code == 409
    with pytest.raises(GRPCError, match="this one is DISPATCHED"):
        await repairs.cancel_order(v1.OrderRequest(shipped))


async def test_a_registration_already_on_its_way_cannot_land_after_the_cancellation(layer, repairs, monkeypatch):
    await layer.sell(A=1)
    gate = Gate(monkeypatch, OmsClient, "register")
    order_id = await layer.place()
    await gate.reached.wait()
    await repairs.cancel_order(v1.OrderRequest(order_id))
    await layer.until(order_id, refunds(["100.00"]), status="CANCELLED")
    gate.open()
    await eventually(lambda: layer.database("oms").value("SELECT count(*) = 0 FROM jobs"))
    assert await layer.oms_orders() == []


async def test_an_operator_retries_or_cancels_an_order_that_the_oms_refused(layer, repairs, monkeypatch):
    await layer.sell(A=1)
    await layer.set_stock(CLOSED_STORE, A=2)
    retried, cancelled = await asyncio.gather(*(layer.place(store=CLOSED_STORE) for _ in range(2)))
    await eventually(lambda: layer.database("orders").value("SELECT bool_and(waiting_for = 'OPERATOR') FROM orders"))
    monkeypatch.setattr("andes.sandbox.simulators.oms.CLOSED_STORE", "another")
    await repairs.retry_registration(v1.OrderRequest(retried))
    await repairs.cancel_order(v1.OrderRequest(cancelled))
    await layer.until(retried, omsSync="SYNCED")
    await layer.until(cancelled, refunds(["100.00"]), status="CANCELLED")
    assert await layer.broken() == set()


async def test_a_refusal_in_the_oms_log_waits_for_an_operator_once(layer, repairs):
    await layer.sell(A=1)
    order_id = await layer.registered()
    entry = f'{{"ext_ref": "{order_id}", "stat": "99", "err_cd": "Bad address: Calle 10"}}'
    await layer.database("sandbox").execute("INSERT INTO oms_status_log (entry) VALUES ($1)", entry)
    await layer.catch_up("oms")
    assert await layer.broken() == {"nothing-stuck"}
    await layer.publish(events.OmsOrderRegistered(order_id=order_id, oms_order_id="SO-1"))
    assert await layer.broken() == {"nothing-stuck"}
    await repairs.retry_registration(v1.OrderRequest(order_id))
    await layer.until(order_id, omsSync="SYNCED")
    (refusal,) = await layer.events(order_id, "oms-order-refused")
    await layer.publish(events.OmsOrderRefused.model_validate(refusal["data"]))
    assert await layer.broken() == set()
    assert "Calle" not in str(await layer.events())


async def test_the_oms_cancelling_the_rest_before_a_parcel_is_heard_of_refunds_only_the_rest(layer, repairs):
    await layer.sell(A=5)
    order_id = await layer.registered(("A", 5))
    entry = f'{{"ext_ref": "{order_id}", "stat": "90", "items": [{{"line_ref": "1", "qty": 3}}]}}'
    await layer.database("sandbox").execute("INSERT INTO oms_status_log (entry) VALUES ($1)", entry)
    await layer.catch_up("oms")
    with pytest.raises(GRPCError, match="has been refunded"):
        await repairs.retry_registration(v1.OrderRequest(order_id))
    await layer.ship(order_id, A=2)
    await layer.until(order_id, refunds(["300.00"]), status="DISPATCHED")


def confirmed(body):
    return a_paid_order(body)


def short_pick(name, line_id, units):
    lines = [events.LineQuantity(line_id=line_id, quantity=units)]
    event = events.OmsLinesCancelled(order_id="ord_1", cancellation_id=name, lines=lines)
    return lambda order: fulfillment.on_lines_cancelled(order, event, NOW)


def test_in_any_order_and_twice_over_the_events_end_the_same_and_no_status_moves_back():
    def dispatch(parcel):
        line, times = events.ShippedItem(sku="A", quantity=1), {"occurred_at": NOW, "posted_by": NOW}
        event = events.DispatchStarted(order_id="ord_1", shipment_id=parcel, lines=[line], **times)
        return lambda order: fulfillment.on_dispatch(order, event)

    def delivery(parcel):
        event = events.DeliveryConfirmed(order_id="ord_1", shipment_id=parcel, occurred_at=NOW)
        return lambda order: fulfillment.on_delivery(order, event)

    ranks = ["CONFIRMED", "DISPATCHED", "DELIVERED"]
    for history in permutations(
        [dispatch("p1"), dispatch("p2"), delivery("p1"), delivery("p2"), short_pick("c", "1", 1)]
    ):
        order, statuses = confirmed(order_body(("A", 1, "70"), ("A", 2, "100"))), []
        for rule in history * 2:
            order = rule(order).order
            statuses.append(ranks.index(order.status))
        assert statuses == sorted(statuses)
        assert statuses.index(2) == 4
        assert (order.shipped_units(), [refund.amount for refund in order.refunds]) == ({"2": 2}, [70])


def test_a_shipped_order_can_be_registered_again_only_to_clear_a_refusal():
    order = confirmed(order_body(("A", 2)))
    lines = [events.ShippedItem(sku="A", quantity=2)]
    parcel = events.DispatchStarted(order_id=order.id, shipment_id="SH-1", lines=lines, occurred_at=NOW, posted_by=NOW)
    shipped = fulfillment.on_dispatch(order, parcel).order
    with pytest.raises(Impossible, match="has shipped"):
        fulfillment.retry_registration(shipped)

    refused = rules.on_oms_refused(shipped, events.OmsOrderRefused(order_id=order.id, refusal_code="CLOSED")).order
    assert refused.waiting_for is Step.OPERATOR
    assert fulfillment.retry_registration(refused).order.waiting_for is Step.OMS


def test_units_refunded_one_by_one_come_to_exactly_what_was_paid_for_them():
    body = order_body(("A", 3), ("B", 1), charges=[{"type": "SHIPPING", "amount": "5"}])
    body["lines"][0]["discount"], body["payment"]["amount"] = "200", "205"
    order = confirmed(body)
    for name, line_id in enumerate("1112"):
        order = short_pick(str(name), line_id, 1)(order).order
    assert [refund.amount for refund in order.refunds] == [Decimal("33.33"), Decimal("33.33"), Decimal("33.34"), 105]
    assert order.cancellation_reason == "CANCELLED_BY_RETAILER"
