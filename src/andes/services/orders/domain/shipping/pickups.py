"""Rules for an order that waits at a store for its customer."""

from datetime import datetime, timedelta

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import Collection, Collector
from andes.services.orders.domain.shipping import fulfillment, parcel_tasks
from andes.services.orders.domain.shipping.records import Pickup, TaskKind
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.shared.frozen import replace
from andes.shared.phrases import phrase
from andes_contracts import events
from andes_contracts.enums import OrderStatus

# The type of the report that ends the wait.
NOT_COLLECTED = "NOT_COLLECTED"


def on_ready(order: Order, at: datetime, pickup_time: timedelta) -> Decision:
    """Starts the time to collect. A repeated report, or one that comes after the collection, is ignored."""
    if order.purchase.fulfillment_type != "PICKUP":
        raise ReportRefused("type", phrase("the order is to be delivered, not picked up"))
    if order.pickup or not _awaits_customer(order):
        return Decision(order)
    decision = Decision(replace(order, pickup=Pickup(at, at + pickup_time)))
    return decision.announce(events.OrderReadyForPickup(**decision.next_header(), collect_by=at + pickup_time))


def on_not_collected(order: Order, at: datetime) -> Decision:
    """Asks the OMS to cancel the order. If any of it has left, that is not possible, and `follow_up` tells staff."""
    if order.pickup is None or not _awaits_customer(order):
        raise ReportRefused("orderId", phrase("the order is not waiting to be collected"))
    order = replace(order, pickup=replace(order.pickup, overdue_at=order.pickup.overdue_at or at))
    return fulfillment.request_cancellation(order) if order.status is OrderStatus.CONFIRMED else Decision(order)


def follow_up(order: Order, now: datetime) -> Order:
    """Opens a task for staff if an overdue pickup is not being cancelled, and closes it once the order has ended."""
    if not order.pickup or not order.pickup.overdue_at:
        return order
    if not _awaits_customer(order):
        return parcel_tasks.closed(order, parcel_tasks.open_of(order, TaskKind.NOT_COLLECTED), now)
    return order if order.cancellation_requested else parcel_tasks.opened(order, TaskKind.NOT_COLLECTED, "", now)


def with_debt_settled(order: Order, at: datetime, *, was_paid: bool) -> Order:
    """Records that staff have collected or written off the price of goods handed over after a cancellation."""
    pickup, debt = order.pickup, order.debt
    assert pickup is not None
    if not was_paid:
        return replace(order, pickup=replace(pickup, written_off=pickup.written_off + debt))
    collections = (*order.collections, Collection(debt, at, Collector.STAFF))
    return replace(order, pickup=replace(pickup, repaid=pickup.repaid + debt), collections=collections)


def _awaits_customer(order: Order) -> bool:
    """Whether any goods may still be collected. A dispatched parcel counts, since it may be waiting at the store."""
    return order.is_being_served and bool(order.open_units() or order.parcels_under_way())
