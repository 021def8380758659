"""Closed orders do not slow the open ones. PostgreSQL counts the rows that each query reads, so nothing is timed."""

from contextlib import asynccontextmanager
from datetime import timedelta

from andes.platform.admin.gauges import exposition
from andes.platform.db.database import Database
from andes.services.orders.repository.search import SearchRepository
from andes.services.payments.repository import PaymentRepository
from tests.support.history import as_admin, copy_order
from tests.support.requests import Desk
from tests.support.waiting import eventually

CLOSED = 2000
WITH_HISTORY = ("orders", "inventory", "payments", "flows")
# A connection counts what it reads of each table and index, until it next hands its counts to the server.
READ_MOST_OF = f"""
    SELECT relname FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND pg_stat_get_xact_tuples_returned(oid) > {CLOSED // 2}"""


def watch_for_scans(monkeypatch):
    """Returns a set that gains each table or index of which one query or transaction reads half the history."""
    scanned, borrow = set(), Database._connection

    @asynccontextmanager
    async def watched(database, **options):
        async with borrow(database, **options) as connection:
            if database.name in WITH_HISTORY:
                await connection.execute("SELECT pg_stat_force_next_flush()")
            yield connection
            if database.name in WITH_HISTORY:
                scanned.update(name for (name,) in await connection.fetch(READ_MOST_OF))

    monkeypatch.setattr(Database, "_connection", watched)
    return scanned


async def add_history(layer, at):
    """Each of its orders has had a request, a dispute and a refund in the gateway's dashboard."""
    desk, inventory = Desk(layer), layer.database("inventory")
    original = await desk.delivered()
    await desk.settled(await desk.start("cancellation", orderId=original))
    await eventually(lambda: inventory.value("SELECT status = 'CONSUMED' FROM reservations"))
    await layer.until(original, status="DELIVERED")
    copies = await copy_order(layer, original, CLOSED, at)
    await layer.database("orders").execute(
        """UPDATE orders SET disputes = '[{"status": "WON"}]', outside_refunds = '[{}]' WHERE id = ANY ($1)""", copies
    )
    await layer.database("payments").execute(
        "INSERT INTO disputes (order_id, dispute_id, attempt, amount, status, opened_at, changed_at) "
        "SELECT unnest($1::text[]), 'dp_1', 1, 100, 'WON', $2, $2",
        *(copies, at),
    )
    for database in WITH_HISTORY:
        async with as_admin(layer, database) as connection:
            await connection.execute("VACUUM ANALYZE")
    return copies


async def test_a_partner_finds_its_updated_orders_without_reading_the_others(layer, monkeypatch):
    await layer.sell(A=10)
    closed = await copy_order(layer, await layer.registered(), CLOSED, layer.clock.now() - timedelta(days=30))
    since, updated = layer.clock.now(), [closed[0], closed[500], *closed[-400:]]
    async with as_admin(layer, "orders") as connection:
        await connection.execute("UPDATE orders SET updated_at = $2 WHERE id = ANY ($1)", updated, since)
        await connection.execute("VACUUM ANALYZE")
    scanned = watch_for_scans(monkeypatch)

    async def listed(after):
        found, query = [], {"updatedSince": after.isoformat(), "limit": 20}
        while query.get("cursor", "the first page"):
            page = await layer.get("/v1/orders", **query)
            found += [order["orderId"] for order in page["items"]]
            query["cursor"] = page.get("nextCursor")
        return found

    assert await listed(since) == updated[::-1]
    assert (await listed(since - timedelta(days=365)))[1:] == closed[::-1]
    assert scanned == set()


async def test_no_routine_work_reads_the_closed_orders_and_retention_reads_a_page_at_a_time(
    kept_for_a_year, layer, staff, monkeypatch
):
    monkeypatch.setattr("andes.services.operations.retention._PAUSE", timedelta(0))
    monkeypatch.setattr("andes.platform.crypto.keyrings.columns.MOST_COUNTED", 100)
    orders = layer.database("orders")
    await layer.sell(A=10)
    closed = await add_history(layer, layer.clock.now() - timedelta(days=365, minutes=-30))
    scanned = watch_for_scans(monkeypatch)

    disputed = await layer.registered()
    await layer.control("POST", "disputes", {"orderId": disputed})
    await layer.until(disputed, lambda order: order["disputes"])
    await layer.until(await Desk(layer).delivered(), status="DELIVERED")
    await staff.get(f"orders/{disputed}")

    async def concerns():
        return {item["kind"]: item["count"] for item in (await staff.get("overview"))["attention"]}

    await eventually(concerns, lambda found: found.get("OPEN_DISPUTES") == found.get("DISPUTED_WILL_SHIP") == 1)
    assert await staff.found("disputes", status="OPEN") == [disputed]
    await exposition(layer.process.hosts)
    assert (await staff.get("stock", sku="A", channel="misspelt"))["unknownChannel"]
    keys = {ring["name"]: [key["values"] for key in ring["keys"]] for ring in (await staff.get("keyrings"))["items"]}
    assert (keys["orders"], keys["flows"]) == ([100], [100])
    assert len(await PaymentRepository(layer.database("payments")).open_disputes("stripe")) == 1
    assert list(await SearchRepository(orders).with_oms_ids([closed[0], "unknown"])) == [closed[0]]
    assert scanned == set()

    # Every timer runs now, and the whole history is past its retention.
    layer.clock.skip(hours=1)
    erased = "SELECT count(*) FROM staff_actions WHERE action = 'ERASE' AND outcome = 'DONE'"
    await eventually(lambda: layer.database("operations").value(erased), lambda count: count == CLOSED, patience=300)
    assert scanned == set()

    # This does read every order, which shows that a scan would have been noticed.
    async def count_kept():
        return await orders.value("SELECT count(personal_data) FROM orders"), "orders" in scanned

    await eventually(count_kept, lambda seen: seen == (3, True))
    assert await layer.database("flows").value("SELECT count(content) FROM requests") == 1
