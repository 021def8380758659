"""Orders that a marketplace has already sold."""

from tests.support.console import Person
from tests.support.orders import order_body
from tests.support.pools import free, lines, parts, post_hold, stock_up
from tests.support.stores import till_sells
from tests.support.waiting import eventually
from tests.support.webhooks import subscribe


async def sell(layer, *lines, status="AWAITING_STOCK", **options):
    reply = await layer.post_order(order_body(*lines, token=None, **options), "reseller")
    assert (reply.status_code, reply.json().get("status")) == (202, status), reply.text
    return reply.json()["orderId"]


async def until(layer, order_id, holds=None, **fields):
    return await layer.until(order_id, holds, client="reseller", **fields)


async def listed(layer, what):
    return [item["orderId"] for item in (await layer.get(f"/v1/operations/{what}", "operator"))["items"]]


async def test_waiting_orders_take_units_oldest_first_before_any_channel_sees_them(layer):
    await layer.sell(A=1)
    # This records every figure that is ever committed.
    await layer.database("inventory").execute("""
        CREATE TABLE shown (units bigint);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO shown SELECT on_hand - reserved FROM stock_levels WHERE sku = 'A'; RETURN NULL; END $$;
        CREATE CONSTRAINT TRIGGER noting AFTER UPDATE ON stock_levels INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION note()""")
    first, second = await sell(layer, ("A", 3, "80.00")), await sell(layer, ("A", 2))
    third = await sell(layer, ("A", 1))
    assert await listed(layer, "waiting-orders") == [first, second, third]
    assert await listed(layer, "price-differences") == [first]
    assert (await layer.oms_orders(), await layer.broken()) == ([], set())

    await layer.set_stock(A=4)
    order = await until(layer, first, status="CONFIRMED", omsSync="SYNCED")
    assert (parts(order), order["lines"][0]["listPrice"]) == ([("1", "BOG-01", 3)], "100.00")
    await until(layer, second, lambda order: parts(order) == [("1", "BOG-01", 1)], status="AWAITING_STOCK")

    assert (await layer.call("POST", f"/v1/operations/orders/{second}/cancel", "operator")).status_code == 202
    order = await until(layer, second, status="CANCELLED")
    assert [(refund["status"], refund["amount"]) for refund in order["refunds"]] == [("DUE", "200.00")]
    await until(layer, third, status="CONFIRMED", omsSync="SYNCED")
    assert await layer.database("inventory").value("SELECT max(units) FROM shown") == 0
    timeline = await layer.get(f"/v1/operations/orders/{first}", "operator")
    assert "Sold 3 units of A for 240.00 COP. Each is listed at 100.00 COP." in [x["text"] for x in timeline["entries"]]
    assert await layer.broken() == set()


async def test_a_sourced_order_takes_from_a_new_location_and_goes_on_without_its_missing_units(layer):
    await stock_up(layer, X={"A": 1})
    await layer.set_stock("Y", A=1, NEW=1)
    order_id = await sell(layer, ("A", 3), ("NEW", 1), store=None)
    await layer.control("PUT", "locations", {"items": [{"storeId": "Y"}]})
    assert (await free(layer), await free(layer, "NEW")) == ({"X": 0, "Y": 0}, {"Y": 0})

    path = f"/v1/orders/{order_id}/cancel-missing-units"
    assert (await layer.call("POST", path, "shop")).status_code == 404
    assert [(await layer.call("POST", path, "reseller")).status_code for _ in range(2)] == [202, 202]
    order = await until(layer, order_id, status="CONFIRMED", omsSync="SYNCED")
    assert [(refund["status"], refund["amount"]) for refund in order["refunds"]] == [("DUE", "200.00")]
    (in_oms,) = await layer.oms_orders()
    assert parts(order) == parts(in_oms) == [("1", "X", 1), ("1", "Y", 1)]
    assert [(line["sku"], line["quantity"]) for line in in_oms["lines"]] == [("A", 2)]
    await eventually(lambda: free(layer, "NEW"), lambda found: found == {"Y": 1})
    await layer.ship(order_id)
    await layer.control("POST", "deliveries", {"orderId": order_id})
    await until(layer, order_id, status="DELIVERED")
    assert await layer.broken() == set()


async def test_a_waiting_order_is_not_confirmed_with_units_that_a_till_has_sold_meanwhile(layer):
    await stock_up(layer, X={"A": 2}, Y={"A": 0})
    order_id = await sell(layer, ("A", 3), store=None)
    await till_sells(layer, {"A": 1}, storeId="X")
    await layer.set_stock("Y", A=1)
    await until(layer, order_id, lambda x: parts(x) == [("1", "X", 1), ("1", "Y", 1)], status="AWAITING_STOCK")
    await layer.set_stock("Y", A=2)
    order = await until(layer, order_id, status="CONFIRMED")
    assert (parts(order), await free(layer)) == ([("1", "X", 1), ("1", "Y", 2)], {"X": 0, "Y": 0})


async def test_a_sold_order_takes_over_its_hold_and_fills_when_another_expires(layer, endpoint):
    await layer.sell(A=3)
    await subscribe(layer, endpoint, "order.awaiting_stock", client="reseller")
    assert (await post_hold(layer, {"storeId": "BOG-01", "lines": lines(A=1)})).status_code == 201
    hold = (await post_hold(layer, {"storeId": "BOG-01", "lines": lines(A=2)}, "reseller")).json()
    order_id = await sell(layer, ("A", 3, "80.00"), holdId=hold["holdId"])
    await until(layer, order_id, lambda order: parts(order) == [("1", "BOG-01", 2)])
    (told,) = await endpoint.has(1)
    assert (told.event["type"], told.event["data"]["status"]) == ("order.awaiting_stock", "AWAITING_STOCK")

    async with Person(layer.url) as person:
        home = (await person.open(layer.sandbox.issuer.staff.link_for("operator"))).path.split("/")[1]
        for name in ("waiting-orders", "price-differences"):
            assert f"/{home}/orders/{order_id}" in (await person.open(f"/{home}/repairs/{name}")).links, person.page
        assert "Cancel missing units" in (await person.open(f"/{home}/orders/{order_id}")).buttons, person.page

    layer.clock.skip(minutes=31)
    await layer.catch_up("wms")
    order = await until(layer, order_id, status="CONFIRMED", omsSync="SYNCED")
    assert (parts(order), await free(layer), await layer.broken()) == ([("1", "BOG-01", 3)], {"BOG-01": 0}, set())
