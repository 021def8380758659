"""The policies that come with Andes, and the staff who start them."""

import json
from uuid import uuid4

from andes.sandbox import seed_data
from andes.services.orders.consumers import FlowCommandConsumer
from andes_sdk import verify_webhook
from tests.support.orders import order_body, paid_as
from tests.support.requests import TYPES, expect, waiting_flow
from tests.support.waiting import Gate, eventually
from tests.support.webhooks import subscribe

ADDRESS = {"line1": "Carrera 7 # 8-9", "line2": None, "city": "Cali", "country": "CO"}


async def outcome(desk, kind, client="shop", **data):
    return await desk.settled(expect(await desk.post(kind, data, client), 202)["requestId"], client)


async def test_a_partner_cancels_a_line_and_changes_the_address_until_the_order_ships(layer, desk):
    await layer.sell(A=10)
    order_id, one = await layer.registered(("A", 3)), [{"lineId": "1", "quantity": 1}]
    cancelled = await outcome(desk, "cancellation", orderId=order_id, lines=one)
    assert (cancelled["state"], cancelled["data"]["amount"], "refusal" in cancelled) == ("cancelled", "100.00", False)
    assert (await layer.available(), await desk.refunded(order_id)) == (8, "100.00")
    expect(await desk.post("cancellation", {"orderId": order_id, "lines": []}), 400, "VALIDATION_ERROR")

    for field, wrong in (("country", "Colombia"), ("line2", "4242 4242 4242 4242"), ("city", "")):
        reply = await desk.post("address-change", {"orderId": order_id, "address": ADDRESS | {field: wrong}})
        assert expect(reply, 400, "VALIDATION_ERROR")["errors"][0]["field"] == f"data.address.{field}"
    assert (await outcome(desk, "address-change", orderId=order_id, address=ADDRESS))["state"] == "changed"
    assert "Carrera 7" in json.dumps(await layer.oms_orders())

    await layer.ship(order_id)
    for kind, data in (("address-change", {"address": ADDRESS}), ("cancellation", {"lines": one})):
        assert (await outcome(desk, kind, orderId=order_id, **data))["refusal"]["code"] == "ALREADY_SHIPPED"
    assert await layer.broken() == set()


async def test_a_return_is_refused_after_thirty_days_and_free_goods_can_be_returned(layer, desk):
    await layer.sell(A=10)
    in_time, late = [await desk.delivered(("A", 1), days_ago=days) for days in (29, 30)]
    assert (await desk.settled(await desk.start_return(in_time)))["state"] == "refunded"
    refused = await desk.settled(await desk.start_return(late))
    assert (refused["state"], refused["data"]["refusal"]) == ("refused", "RETURN_WINDOW_CLOSED")
    assert refused["refusal"]["message"] == "The time for returning these items has passed."
    assert await desk.refunded(late) == "0.00"

    await layer.set_price("GIFT", "0.00")
    await layer.set_stock(GIFT=1)
    with_gift = await desk.delivered(("A", 1), ("GIFT", 1, "0.00"))
    returned = await desk.settled(await desk.start_return(with_gift, line="2"))
    assert (returned["state"], returned["data"]["amount"]) == ("refunded", "0.00")
    assert "limits" not in returned["data"]
    assert (await desk.settled(await desk.start_return(with_gift, line="2")))["refusal"]["code"] == "ALREADY_RETURNED"
    assert await layer.broken() == set()


async def test_many_returns_at_once_each_take_a_few_steps(layer, desk, monkeypatch):
    await layer.set_price("A", "20000.00")
    await layer.set_stock(A=20)
    order_id = await desk.delivered(("A", 12, "20000.00"))
    # Every return is priced before any is refunded.
    gate = Gate(monkeypatch, FlowCommandConsumer, "_answer")
    started = [await desk.start_return(order_id) for _ in range(12)]
    gate.open()
    ends = [await desk.settled(request_id) for request_id in started]
    assert (
        sorted((end["state"], end["sequence"]) for end in ends) == [("awaiting_photo", 4)] * 3 + [("refunded", 3)] * 9
    )
    assert await desk.refunded(order_id) == "180000.00"


async def test_a_return_waits_for_its_goods_and_for_its_partner_but_not_for_ever(layer, desk):
    async def reaches(request_id, state):
        await eventually(lambda: desk.read(request_id), lambda request: request["state"] == state)

    (order_id, awaited), (_, lost), (_, forgotten) = [await desk.costly_return() for _ in range(3)]
    for request_id in (awaited, lost):
        await desk.attach_photo(request_id)
        decided = await desk.send(request_id, "decide", "agent", approved=True, waitForGoods=True)
        assert expect(decided, 202)["state"] == "awaiting_goods"
    expect(await desk.send(awaited, "RETURN_RECEIVED"), 409, "INVALID_STATE")
    assert await desk.refunded(order_id) == "0.00"
    await layer.report(order_id, "RETURN_RECEIVED", {"COSTLY": 1})
    await reaches(awaited, "refunded")
    assert await desk.refunded(order_id) == "300000.00"

    await desk.settled(forgotten)
    layer.clock.skip(days=14)
    await reaches(forgotten, "expired")
    await reaches(lost, "review")
    refused = expect(await desk.send(lost, "decide", "agent", approved=False, note="It never came."), 202)
    assert refused["refusal"] == {"code": "DECLINED", "message": "It never came."}
    assert (await desk.read(lost, "support"))["refusal"]["message"] == "The retailer has declined this request."


async def test_staff_refund_a_shipping_charge_and_the_request_is_the_partners(layer, desk, endpoint):
    await layer.set_price("A", "100000.00")
    await layer.set_stock(A=10)
    secret = (await subscribe(layer, endpoint, "request.updated"))["secret"]
    body = paid_as(order_body(("A", 1, "100000.00"), charges=[{"type": "SHIPPING", "amount": "30000.00"}]), "CAPTURE")
    order_id = await layer.registered(("A", 1, "100000.00"), charges=body["charges"], payment=body["payment"])
    data, key = {"orderId": order_id, "amount": "30000", "reason": "It was late"}, uuid4()
    first, again = [await desk.post("goodwill-refund", data, "support", key) for _ in range(2)]
    request_id = expect(first, 202)["requestId"]
    assert (again.json()["requestId"], again.headers["idempotent-replayed"]) == (request_id, "true")

    seen = await desk.settled(request_id)
    assert (seen["state"], seen["type"], seen["startedByStaff"]) == ("refunded", "goodwill-refund", True)
    assert (seen["history"][0]["role"], "actor" in seen["history"][0]) == ("SUPPORT", False)
    assert await desk.refunded(order_id) == "30000.00"
    assert {verify_webhook(hook.body, hook.headers, secret).subject for hook in await endpoint.has(3)} == {request_id}
    expect(await layer.call("GET", f"/v1/requests/{request_id}", "flash"), 404, "NOT_FOUND")
    (entry,) = (await layer.get("/v1/admin/audit", "admin", requestId=request_id))["items"]
    assert (entry["operation"], entry["actor"], entry["roles"]) == ("START_REQUEST", "test", ["SUPPORT"])
    timeline = await layer.get(f"/v1/operations/orders/{order_id}", "support")
    assert "test started the goodwill-refund request, on version 1 of its flow." in [
        e["text"] for e in timeline["entries"]
    ]

    too_much = await outcome(desk, "goodwill-refund", "support", **data | {"amount": "100000.01"})
    assert too_much["refusal"]["code"] == "MORE_THAN_WAS_PAID"
    second = await outcome(desk, "goodwill-refund", "support", **data)
    assert (second["state"], second["data"]["reason"]) == ("review", "It was late")
    assert second["data"]["limits"]["COP"] == 50000
    assert (await desk.read(second["requestId"]))["data"].keys() == second["data"].keys() - {"limits"}
    # All the tokens so far are one person's.
    expect(await desk.send(second["requestId"], "decide", "agent", approved=True), 403, "SECOND_PERSON_NEEDED")
    path = f"/v1/tasks/{second['tasks'][0]['taskId']}/complete"
    expect(await layer.call("POST", path, "agent", json={"payload": {"approved": True}}), 403, "SECOND_PERSON_NEEDED")
    colleague = seed_data.CLIENTS["agent"] | {"sub": "colleague"}
    lists = [(await layer.get("/v1/tasks", person))["items"] for person in ("agent", colleague)]
    assert lists == [[], second["tasks"]]
    expect(await desk.send(second["requestId"], "decide", colleague, approved=True), 202)
    assert ((await desk.settled(second["requestId"]))["state"], await desk.refunded(order_id)) == (
        "refunded",
        "60000.00",
    )
    assert await layer.broken() == set()


async def test_only_the_roles_that_a_flow_names_can_start_it(layer, desk):
    async def startable(client):
        return [kind["type"] for kind in (await layer.get("/v1/request-types", client))["items"]]

    await layer.sell(A=10)
    about = {"orderId": await layer.registered(client="shop")}
    goodwill = about | {"amount": "5", "reason": "Late"}
    assert await startable("shop") == ["address-change", "cancellation", "return"]
    assert await startable("agent") == ["address-change", "cancellation", "goodwill-refund", "return"]
    expect(await desk.post("goodwill-refund", goodwill), 409, "NO_ACTIVE_FLOW")
    expect(await desk.post("staff-goodwill-refund", goodwill), 403, "ACCESS_DENIED")
    expect(await desk.post("cancellation", about, "editor"), 403, "ACCESS_DENIED")
    expect(await desk.post("cancellation", {"orderId": "ord_1"}, "operator"), 404, "NOT_FOUND")

    assert (await outcome(desk, "cancellation", "operator", **about))["state"] == "cancelled"
    assert (await layer.order(about["orderId"]))["cancellationReason"] == "CANCELLED_BY_RETAILER"

    await desk.activate((await layer.get(f"{TYPES}/staff-goodwill-refund", "admin"))["activeFlowId"])
    expect(await desk.post("goodwill-refund", goodwill), 403, "ACCESS_DENIED")
    await desk.active(waiting_flow())
    expect(await desk.post("goodwill-refund", {}, "operator"), 403, "ACCESS_DENIED")
    await desk.active(waiting_flow(startRoles=["OPERATOR"]))
    refusal = expect(await desk.post("goodwill-refund", {}, "operator"), 400, "VALIDATION_ERROR")
    assert refusal["errors"][0]["field"] == "data.orderId"
