import json

from andes.adapters.kit import HttpSystem
from andes.runtime.faults import Unavailable
from tests.support.orders import order_body
from tests.support.waiting import Gate, eventually

MEMBER = {"name": "Ana", "customerId": "c1"}


async def test_a_segment_chooses_the_price_in_pricing_and_in_orders_until_it_is_left(layer):
    await layer.sell(A=9)
    await layer.set_price("A", "80", segment="gold")
    for segment, price, other in [({"segment": "gold"}, "80.00", "100.00"), ({}, "100.00", "80.00")]:
        await layer.control("PUT", "segments", {"items": [{"customerId": "c1", **segment}]})
        layer.clock.skip(minutes=15)
        assert (await layer.get("/v1/prices", sku="A", customerId="c1"))["items"][0]["unitPrice"] == price
        await layer.place(("A", 1, price), customer=MEMBER)
        assert (await layer.post_order(order_body(("A", 1, other), customer=MEMBER))).status_code == 422
    assert [event["data"]["fields"] for event in await layer.events("c1", "raw-record")] == [
        {"member_no": "c1", "tier_cd": "gold"},
        {"member_no": "c1"},
    ]
    assert "birth" not in json.dumps(await layer.events())


async def test_a_purchase_goes_out_once_through_an_outage_and_a_lost_reply(layer, monkeypatch):
    await layer.sell(A=9)
    await layer.outage("crm")
    order_id = await layer.registered(customer=MEMBER)
    await layer.registered()
    await layer.until(await layer.place(customer=MEMBER, token="tok_declined"), status="CANCELLED")
    lost_reply = Gate(monkeypatch, HttpSystem, "call", after=True, when=lambda _, __, path: "purchases" in path)
    await layer.outage("crm", down=False)
    await lost_reply.reached.wait()
    lost_reply.open(raising=Unavailable("the CRM"))
    await eventually(lambda: layer.database("crm").value("SELECT count(*) = 0 FROM jobs"))
    assert (await layer.get("/sandbox/crm-purchases", "operator"))["items"] == [
        {"orderId": order_id, "customerId": "c1", "total": {"amount": "100.00", "currency": "COP"}}
    ]
