from datetime import timedelta

import pytest

from andes.platform.jobs import Job
from andes.platform.settings import Retention, validated
from andes.services.operations.audit import Audit
from andes.services.operations.repository.audit import AuditRepository
from andes.services.operations.repository.reports import ReportRepository
from andes.services.operations.retention import RetentionJobs
from andes.services.orders.repository.erasure import ErasureRepository
from andes.shared.errors import Unavailable, UserError
from tests.support.history import copy_order
from tests.support.requests import Desk, expect, waiting_flow
from tests.support.waiting import Gate, eventually

LAURA = {"customerId": "cus_8f3a21", "name": "Laura Gómez"}
ADDRESS = {"line1": "Calle 1", "city": "Bogotá", "country": "CO"}


@pytest.fixture
def small_pages(monkeypatch):
    """The orders that must be kept then fill whole pages."""
    monkeypatch.setattr("andes.services.operations.retention.PAGE_SIZE", 2)


async def age(layer, table, days, *ids):
    database = layer.database("orders" if table == "orders" else "flows")
    then = layer.clock.now() - timedelta(days=days)
    await database.execute(f"UPDATE {table} SET updated_at = $1 WHERE id = ANY ($2)", then, ids)


async def holding_data(layer):
    """The orders and requests that hold data, or None during a sweep."""
    if not await layer.database("operations").fetch("SELECT FROM jobs WHERE kind = 'retention'"):
        orders = await layer.database("orders").fetch("SELECT id FROM orders WHERE personal_data IS NOT NULL")
        requests = await layer.database("flows").fetch("SELECT id FROM requests WHERE content IS NOT NULL")
        return {row["id"] for row in (*orders, *requests)}
    return None


async def sweep(layer, until_kept):
    layer.clock.skip(hours=1)
    await eventually(lambda: holding_data(layer), lambda ids: ids == until_kept)


async def refused_move(desk, order_id, code, **changes):
    request_id = await desk.start("address-change", orderId=order_id, address=ADDRESS | changes)
    assert (await desk.settled(request_id))["refusal"]["code"] == code
    return request_id


async def test_old_data_is_erased_once_nothing_needs_it_and_again_if_it_comes_back(
    kept_for_a_year, small_pages, layer, staff
):
    desk, orders = Desk(layer), layer.database("orders")
    await layer.sell(A=9)
    returning, open_return = await desk.costly_return()
    await desk.attach_photo(open_return)
    old, recent, disputed, asked_lately = [await desk.delivered(customer=LAURA) for _ in range(4)]
    unshipped = await layer.registered()
    await layer.control("POST", "disputes", {"orderId": disputed})
    await layer.until(disputed, lambda order: order["disputes"])
    of_old = await refused_move(desk, old, "UNKNOWN_COUNTRY", country="ZZ")
    late = await refused_move(desk, asked_lately, "INCOMPLETE_ADDRESS", city="  ")
    of_unshipped = await refused_move(desk, unshipped, "INCOMPLETE_ADDRESS", line1=" ")
    await desk.active(waiting_flow())
    orderless, still_waiting = [await desk.start("goodwill-refund", share=1) for _ in range(2)]
    expect(await desk.send(orderless, "close"), 202)
    await desk.settled(orderless)
    backup = await orders.value("SELECT personal_data FROM orders WHERE id = $1", old)
    await age(layer, "orders", 400, returning, disputed, asked_lately, unshipped)
    await age(layer, "orders", 366, old)
    await age(layer, "orders", 364, recent)
    await age(layer, "requests", 366, open_return, of_old, of_unshipped, orderless, still_waiting)

    kept = {returning, open_return, recent, disputed, asked_lately, late, unshipped, of_unshipped, still_waiting}
    await sweep(layer, kept)
    assert await orders.value("SELECT purchase ->> 'customer_id' FROM orders WHERE id = $1", old) is None
    assert (await staff.get("audit"))["items"] == []
    (row,) = (await staff.get("audit", subject=old))["items"]
    assert (row["actor"], row["action"], row["subject"], row["outcome"]) == ("(retention)", "ERASE", old, "DONE")
    said = [entry["text"] for entry in (await staff.get(f"orders/{old}"))["entries"]]
    assert "The personal data was erased, because its retention period had ended." in said
    entry = (await layer.get("/v1/admin/audit", "operator", requestId=orderless))["items"][0]
    assert (entry["operation"], entry["actor"]) == ("ERASE_REQUEST", "(retention)")

    await orders.execute("UPDATE orders SET personal_data = $2 WHERE id = $1", old, backup)
    after_erasure = await refused_move(desk, old, "UNKNOWN_COUNTRY", country="ZZ")
    expect(await desk.send(open_return, "decide", "agent", approved=False, note="No"), 202)
    assert (await desk.settled(open_return))["status"] == "COMPLETED"
    await age(layer, "requests", 366, open_return, after_erasure)
    await sweep(layer, kept - {returning, open_return})
    assert await layer.database("flows").value("SELECT count(*) FROM documents") == 0


async def test_a_sweep_outlives_a_stalled_replica_a_late_dispute_and_a_failure_halfway(
    kept_for_a_year, small_pages, layer, monkeypatch
):
    desk, orders, operations = Desk(layer), layer.database("orders"), layer.database("operations")
    await layer.sell(A=9)
    original = await desk.delivered()
    its_request = await refused_move(desk, original, "UNKNOWN_COUNTRY", country="ZZ")
    await layer.until(original, status="DELIVERED")
    # They all expire at the same moment, so only their ids tell the pages apart.
    old = await copy_order(layer, original, 7, layer.clock.now() - timedelta(days=365, minutes=-30))

    def gate(name, order_id, **options):
        return Gate(monkeypatch, ErasureRepository, name, when=lambda *given: order_id in given[2], calls=1, **options)

    stalled, overtaken = gate("lock_unerased", old[0]), gate("lock_unerased", old[2])
    failing = gate("erase", old[5], after=True)
    layer.clock.skip(hours=1)

    await eventually(stalled.reached.is_set)
    with layer.inspector() as inspector:
        audit = Audit(AuditRepository(operations), layer.clock)
        replica = RetentionJobs(ReportRepository(operations), inspector, audit, layer.clock, 365)
        await replica.sweep_page(Job("orders", None, 0))
    stalled.open()

    await eventually(overtaken.reached.is_set)
    await orders.execute("""UPDATE orders SET disputes = '[{"status": "OPEN"}]' WHERE id = $1""", old[2])
    overtaken.open()

    await eventually(failing.reached.is_set)
    failing.open(raising=Unavailable("the orders database"))

    # No time is skipped here, so it is the same sweep that goes on to the end.
    await eventually(lambda: holding_data(layer), lambda ids: ids == {original, its_request, old[2]})
    done = await operations.fetch("SELECT subject FROM staff_actions WHERE outcome = 'DONE' ORDER BY subject")
    assert [order_id for (order_id,) in done] == [*old[:2], *old[3:]]


def test_nothing_is_erased_by_default():
    assert Retention().personal_data_days is None


@pytest.mark.parametrize(
    ("days", "advice"),
    [(179, "at least 180 days"), (0, "leave this out"), ("2y", "integer"), (365.5, "integer"), (10**9, "36500")],
)
def test_a_time_that_is_too_short_or_malformed_is_refused(days, advice):
    with pytest.raises(UserError, match=rf"retention\.personal_data_days: .*{advice}"):
        validated(Retention, {"personal_data_days": days}, "retention")
