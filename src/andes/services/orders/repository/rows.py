"""Reads rows of the orders table as orders, and holds the pieces of SQL that several repositories share."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from asyncpg import Record
from pydantic import TypeAdapter

from andes.services.orders.domain.model import Allocation, Order
from andes.services.orders.domain.payments.payment import (
    AttemptRecord,
    Authorization,
    Booked,
    Collection,
    SurplusPayment,
)
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.domain.refunding.balance import Dispute, OutsideRefund, Refund
from andes.services.orders.domain.requests.order_change import OrderChange
from andes.services.orders.domain.shipping.records import ParcelTask, Pickup, Receipt
from andes.services.orders.domain.shipping.shipment import Notice, Shipment
from andes.shared.payment_gateway import Voucher

ORDER = TypeAdapter(Order)
CHANGES = TypeAdapter(tuple[OrderChange, ...])
_DOCUMENTS: dict[str, TypeAdapter[Any]] = {
    "purchase": TypeAdapter(Purchase),
    "allocations": TypeAdapter(tuple[Allocation, ...]),
    "shipments": TypeAdapter(tuple[Shipment, ...]),
    "changes": CHANGES,
    "cancellations": TypeAdapter(dict[str, dict[str, int]]),
    "deliveries": TypeAdapter(dict[str, datetime]),
    "early_deliveries": TypeAdapter(tuple[Notice, ...]),
    "pickup": TypeAdapter(Pickup),
    "receipts": TypeAdapter(tuple[Receipt, ...]),
    "parcel_tasks": TypeAdapter(tuple[ParcelTask, ...]),
    "voucher": TypeAdapter(Voucher),
    "attempts": TypeAdapter(tuple[AttemptRecord, ...]),
    "payment_authorization": TypeAdapter(Authorization),
    "collections": TypeAdapter(tuple[Collection, ...]),
    "surplus_payments": TypeAdapter(tuple[SurplusPayment, ...]),
    "refunds": TypeAdapter(tuple[Refund, ...]),
    "outside_refunds": TypeAdapter(tuple[OutsideRefund, ...]),
    "disputes": TypeAdapter(tuple[Dispute, ...]),
    "booked": TypeAdapter(dict[str, Booked]),
}
STORED = [field.name for field in fields(Order)]
SELECT_ORDERS = f"SELECT {', '.join(STORED)}, trace FROM orders"


def to_order(row: Record) -> Order:
    values = dict(row.items())
    for name, adapter in _DOCUMENTS.items():
        # Most of these columns are empty, which is the field's default, so they need no parsing.
        if (text := values.pop(name)) not in ("[]", "{}", None):
            values[name] = adapter.validate_json(text)
    return ORDER.validate_python(values)


# Selects the whole order only if it has an authorisation, a refund, a dispute, a debt or the like. Queries that list
# many orders use it to skip parsing the rest.
WHOLE_IF_REFUNDED = """
    CASE WHEN refunds <> '[]' OR outside_refunds <> '[]' OR cancellations <> '{}' OR disputes <> '[]'
        OR payment_authorization IS NOT NULL OR surplus_payments <> '[]' OR waiting_for IN ('DEBT', 'PARCEL_TASK')
        OR (status = 'CANCELLED' AND shipments <> '[]')
    THEN to_jsonb(orders) - 'personal_data' - 'sealed_token' - 'booked' END"""


def from_json(document: str) -> Order:
    return ORDER.validate_json(document)


# Lists the partners by jumping from each to the next in an index. They are few, so a query across all of them can
# then use an index that starts with the partner.
PARTNERS = """
    RECURSIVE partners (partner_id) AS (
        SELECT min(partner_id) FROM orders
        UNION ALL
        SELECT (SELECT min(partner_id) FROM orders WHERE partner_id > partners.partner_id)
        FROM partners WHERE partner_id IS NOT NULL
    )"""


# Put this in the query's text, not in a parameter, or PostgreSQL will not use the partial index.
HAS_OPEN_DISPUTE = """disputes @> '[{"status": "OPEN"}]'"""

# The moment from which a waiting order counts as late. A customer who may still pay is not late.
DUE = "CASE waiting_for WHEN 'PAYMENT' THEN reservation_expires_at ELSE waiting_since END"
