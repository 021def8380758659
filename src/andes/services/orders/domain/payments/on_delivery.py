"""Rules for the ON_DELIVERY mode: the OMS is told how much to collect, and each delivered parcel pays its share."""

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import parcel_amounts
from andes.services.orders.domain.payments.payment import Collection, Collector
from andes.shared.frozen import replace
from andes_contracts import events


def follow_up(before: Order, decision: Decision) -> Decision:
    if decision.order.amount_revision > before.amount_revision:
        decision = decision.send(messages.change_amount(decision.order))
    return decision.with_order(_with_deliveries_paid(decision.order))


def on_amount_changed(order: Order, event: events.OmsAmountChanged) -> Decision:
    return Decision(replace(order, oms_amount_revision=max(order.oms_amount_revision, event.revision)))


def _with_deliveries_paid(order: Order) -> Order:
    """Records what delivered parcels have collected. It compares totals, since a paid parcel can later be split."""
    amounts = parcel_amounts.to_collect(order)
    delivered = [parcel_id for parcel_id in order.deliveries if parcel_id in amounts]
    more = sum(amounts[parcel_id] for parcel_id in delivered) - order.collected
    if more <= 0:
        return order
    known = {collection.reference for collection in order.collections}
    parcel_id = max(delivered, key=lambda each: (each not in known, order.deliveries[each]))
    collection = Collection(
        more, order.deliveries[parcel_id], Collector.COURIER, order.payment_method, reference=parcel_id
    )
    return replace(order, collections=(*order.collections, collection))
