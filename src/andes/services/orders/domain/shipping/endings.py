"""Ends an order once its last unit is delivered, cancelled or lost, or when staff say what became of it."""

from datetime import datetime

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import failed_parcels, parcel_matching, parcel_tasks, parcels, pickups
from andes.services.orders.domain.shipping.records import FailureReport, TaskKind
from andes.services.orders.domain.shipping.reported_parcels import ReportRefused
from andes.services.orders.domain.shipping.shipment import Failure, Notice
from andes.shared.frozen import replace
from andes.shared.phrases import phrase


def follow_up(decision: Decision, now: datetime) -> Decision:
    """The saga calls this after every rule, so the rules for deliveries and cancellations need not know of failures."""
    if not decision.order.shipments and not decision.order.pickup:
        return decision
    decision = failed_parcels.retry_early_reports(decision, now)
    decision = failed_parcels.cancel_if_nothing_arrived(decision, now)
    order = pickups.follow_up(decision.order, now)
    for parcel in order.shipments:
        if parcel.failure and parcel.id in order.deliveries:
            order = parcel_tasks.opened(order, TaskKind.DELIVERED_AFTER_REFUND, parcel.id, now)
    return decision.with_order(order)


def as_staff(order: Order, notice: Notice, failure: Failure | None, now: datetime) -> Decision:
    """Records staff's word that a parcel arrived or failed. If they name none, it applies to all outstanding units."""
    named, under_way = notice.mention.shipment_id, order.parcels_under_way()
    if named:
        match = parcel_matching.whole(parcel for parcel in under_way if parcel.id == named)
    else:
        order = replace(order, early_deliveries=())
        match = parcel_matching.whole(under_way, order.by_sku(order.open_units()))
    if not order.is_being_served or not (match.known or match.new):
        reason = (
            phrase("no parcel with this id is on its way")
            if named
            else phrase("all of the order's units have reached their end")
        )
        raise ReportRefused("orderId", reason)
    if failure:
        decision = failed_parcels.record(Decision(order), FailureReport(failure, notice), match, now)
    else:
        decision = parcels.conclude(order, parcels.record(Decision(order), notice, match))
    order = decision.order
    if order.open_units() or order.parcels_under_way():
        return decision
    answered = parcel_tasks.open_of(order, *parcel_tasks.QUESTIONS)
    return decision.with_order(parcel_tasks.closed(order, answered, now))


def close_tasks(order: Order, now: datetime) -> Decision:
    if not order.open_tasks():
        raise ReportRefused("orderId", phrase("the order has no open task"))
    return Decision(parcel_tasks.closed(order, order.open_tasks(), now))
