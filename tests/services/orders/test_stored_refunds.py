"""Refunds as version 1 stored them, which forgot a failure and could refund a returned line again."""

import json
from decimal import Decimal

import asyncpg
from pydantic import TypeAdapter

from andes.platform.db.alembic_runner import upgrade
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.domain.refunding import arrears, refund_audit
from andes.services.orders.repository.rows import WHOLE_IF_REFUNDED, from_json
from tests.support.orders import NOW, an_order, order_body

INSERT = """
    INSERT INTO orders (id, partner_id, external_order_id, purchase, refunds, cancellations, units_released, trace,
        created_at, reservation_expires_at, updated_at, waiting_since, status, payment_status, void_requested, oms_sync,
        oms_sequence, cancellation_requested, shipments, deliveries, sequence)
    VALUES ($1, 'shop', $1, $2, $3, $4, $5, '{}', now(), now(), now(), now(), 'DISPATCHED', 'APPROVED', false, 'SYNCED',
        0, false, '[]', '{}', 1)
"""
SHORT_PICK = {"7": {"1": 1}}
# For each order: the prices of its two lines of one SKU, its refunds, and its cancellations.
STORED = {
    "forgotten": ((90, 10), [("rf_lines_7", 90, "FAILED", {"1": 1})], SHORT_PICK),
    "retried": ((90, 10), [("rf_req_A_1_0_0", 30, "FAILED", {}), ("rf_req_A_1_0_1", 30, "SUCCEEDED", {})], {}),
    "reassessed": (
        (90, 10),
        [("rf_req_A_1_0_0", 90, "FAILED", {"1": 1}), ("rf_req_A_3_0_0", 90, "SUCCEEDED", {"1": 1})],
        {},
    ),
    "cancelled": (
        (90, 10),
        [("rf_lines_7", 90, "FAILED", {"1": 1}), ("rf_cancellation", 150, "SUCCEEDED", {"1": 1, "2": 1, "3": 1})],
        SHORT_PICK,
    ),
    "twins": (
        (40, 40),
        [("rf_req_A_1_0_0", 40, "SUCCEEDED", {"1": 1}), ("rf_lines_7", 40, "SUCCEEDED", {})],
        SHORT_PICK,
    ),
    "overpaid": (
        (90, 10),
        [("rf_req_A_1_0_0", 90, "SUCCEEDED", {"1": 1}), ("rf_lines_7", 60, "SUCCEEDED", {})],
        SHORT_PICK,
    ),
}


async def test_only_what_is_really_owed_or_wrong_shows_after_the_upgrade(cluster):
    _, server = cluster
    await server.create_databases(["scratch"])
    connection = await asyncpg.connect(dsn := server.dsn("scratch"))
    try:
        await connection.execute("DROP OWNED BY scratch")
        await upgrade(dsn, ["andes.services.orders"], "0004")
        for name, (prices, refunds, cancellations) in STORED.items():
            body = order_body(*(("A", 1, str(price)) for price in prices), ("B", 1, "50"))
            purchase = TypeAdapter(Purchase).dump_json(an_order(body).purchase).decode()
            stored = [
                {"id": key, "amount": str(amount), "status": status, "units": units, "created_at": NOW.isoformat()}
                for key, amount, status, units in refunds
            ]
            documents = purchase, json.dumps(stored), json.dumps(cancellations)
            await connection.execute(INSERT, name, *documents, len(cancellations))
        await upgrade(dsn, ["andes.services.orders"])
        rows = await connection.fetch(f"SELECT waiting_for, {WHOLE_IF_REFUNDED} FROM orders")
    finally:
        await connection.close()

    orders = {(order := from_json(document)).id: order for _, document in rows}
    assert [waiting_for for waiting_for, _ in rows] == [order.waiting_for for order in orders.values()]
    assert {name: order.balance.unpaid for name, order in orders.items() if order.balance.unpaid} == {
        "forgotten": Decimal(90)
    }
    assert {
        name: faults for name, order in orders.items() if (faults := list(map(str, refund_audit.faults(order))))
    } == {"overpaid": ["has rf_lines_7 of 60.00 COP, but its units come to 10.00 COP"]}
    assert list(refund_audit.faults(arrears.settle(orders["overpaid"], None, NOW).order)) == []
