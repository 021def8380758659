"""Records the arrival of goods that a customer has sent back, and tells flows, where the return may wait for it."""

from collections import Counter

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping.records import Receipt
from andes.services.orders.domain.shipping.shipment import Notice
from andes.shared.frozen import replace
from andes_contracts import events


def on_received(order: Order, notice: Notice, units: Counter[str]) -> Decision:
    """`units` are by SKU. The order need not show them as delivered, since that report may be late."""
    received = sum((Counter(receipt.units) for receipt in order.receipts), Counter[str]())
    new = units & (order.by_sku(order.ordered_units() - order.cancelled_units()) - received)
    if (units and not new) or any(_is_repeat(receipt, notice, units) for receipt in order.receipts):
        return Decision(order)
    return Decision(replace(order, receipts=(*order.receipts, Receipt(notice, dict(new))))).send(
        events.ReturnReceived(
            order_id=order.id,
            receipt_id=f"{notice.mention.source}/{notice.event_id}",
            received_at=notice.at,
            goods=[events.QuotedGoods(sku=sku, quantity=quantity) for sku, quantity in new.items()] or None,
        )
    )


def _is_repeat(receipt: Receipt, notice: Notice, units: Counter[str]) -> bool:
    """Whether the report repeats this receipt. The units must be equal too, as one parcel may be reported in parts."""
    earlier = receipt.notice
    same_id = notice.mention.shipment_id and notice.mention.shipment_id == earlier.mention.shipment_id
    same_number = notice.tracking_number and notice.tracking_number == earlier.tracking_number
    return bool(same_id or same_number) and receipt.units == units
