"""Rules for parcels that are lost or returned to the sender. Their units are refunded, and still count as shipped.

Inventory is not told: units that come back go on sale again when their location counts them.
"""

from collections import Counter
from datetime import datetime

from andes.services.orders.domain import messages, rules
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import parcel_amounts
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.shipping import failure_matching, parcel_tasks, parcels
from andes.services.orders.domain.shipping.parcel_matching import Match
from andes.services.orders.domain.shipping.records import FailureReport, TaskKind
from andes.services.orders.domain.shipping.shipment import Shipment
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OrderStatus, PaymentMode


def on_report(order: Order, report: FailureReport, now: datetime) -> Decision:
    found = failure_matching.find(order, report)
    if isinstance(found, TaskKind):
        subject = f"{report.notice.mention.source}/{report.notice.event_id}"
        return Decision(parcel_tasks.opened(order, found, subject, now, report))
    return record(Decision(order), report, found, now)


def retry_early_reports(decision: Decision, now: datetime) -> Decision:
    """Applies the failures that were reported before their parcel's dispatch, once that dispatch is known."""
    for task in parcel_tasks.open_of(decision.order, TaskKind.UNKNOWN_PARCEL):
        assert task.report is not None
        if isinstance(found := failure_matching.find(decision.order, task.report), Match):
            decision = decision.with_order(parcel_tasks.closed(decision.order, [task], now))
            decision = record(decision, task.report, found, now)
    return decision


def record(decision: Decision, report: FailureReport, match: Match, now: datetime) -> Decision:
    """Marks the matched units as failed and refunds them, unless they have already failed or arrived."""
    before, notice = decision.order, report.notice
    order, under_way = before, {parcel.id for parcel in before.parcels_under_way()}
    for parcel in before.shipments:
        delivered_at = None if parcel.failure else before.deliveries.get(parcel.id)
        # A failure after the delivery needs staff. One dated before it is ignored, since the parcel was found.
        if parcel.id in match.known and delivered_at and delivered_at <= notice.at:
            order = parcel_tasks.opened(order, TaskKind.FAILED_AFTER_DELIVERY, parcel.id, now, report)
    known = {parcel_id: units for parcel_id, units in match.known.items() if parcel_id in under_way}
    decision = parcels.record(decision.with_order(order), notice, Match(known, match.new))
    failing = [parcel for parcel in decision.order.parcels_under_way() if notice.mention in parcel.mentions]
    for parcel in failing:
        decision = _give_up(decision, replace(parcel, failure=report.failure, failed_at=notice.at), now)
    if failing:
        # This says which parcel an earlier, unclear report meant.
        answered = parcel_tasks.open_of(decision.order, TaskKind.WHICH_PARCEL)[:1]
        decision = decision.with_order(parcel_tasks.closed(decision.order, answered, now))
    return parcels.conclude(before, decision)


def cancel_if_nothing_arrived(decision: Decision, now: datetime) -> Decision:
    """Cancels an order whose parcels all failed, and refunds its charges. Its units have left, so none is released."""
    if not _has_failed_whole(decision.order):
        return decision
    decision = rules.cancel(decision, CancellationReason.UNDELIVERED, now)
    decision = decision.with_order(replace(decision.order, status=OrderStatus.CANCELLED))
    return decision.announce(events.OrderCancelled(**decision.next_header(), reason=CancellationReason.UNDELIVERED))


def _give_up(decision: Decision, failed: Shipment, now: datetime) -> Decision:
    before = decision.order
    after = replace(before, shipments=tuple(failed if x.id == failed.id else x for x in before.shipments))
    decision = decision.announce(
        events.OrderParcelFailed(**decision.next_header(), shipment=messages.shipment_of(after, failed))
    )
    # A cancelled order is already refunded, and one that fails whole gets a single refund below. An order with
    # cancelled units is refunded by parcel, so that a restore gives the same refunds however soon those were released.
    if not before.cancellation_reason and (before.cancellations or not _has_failed_whole(after)):
        decision = _refund(decision, failed, now)
    return cancel_if_nothing_arrived(decision.with_order(replace(decision.order, shipments=after.shipments)), now)


def _refund(decision: Decision, parcel: Shipment, now: datetime) -> Decision:
    """Refunds a failed parcel. Call it before the order records the failure, which changes the units' worth."""
    order, units = decision.order, Counter(parcel.units)
    name = f"failed_{1 + sum(each.failure is not None for each in order.shipments)}"
    if order.purchase.payment_mode is not PaymentMode.ON_DELIVERY:
        return refunds.of_cancelled_units(decision, name, units, now)
    uncollected = min(parcel_amounts.to_collect(order)[parcel.id], order.uncollected)
    return refunds.of_unpaid_parcel(decision, name, units, uncollected, now)


def _has_failed_whole(order: Order) -> bool:
    """Whether every parcel has failed. It also waits for cancelled units to be released, as nothing does that later."""
    if order.status is not OrderStatus.DISPATCHED or order.cancellation_reason:
        return False
    has_failed = all(parcel.failure and parcel.id not in order.deliveries for parcel in order.shipments)
    return has_failed and not order.open_units() and order.units_released >= order.cancelled_units().total()
