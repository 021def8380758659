"""Rules for cancelling some of an order's units, and for changing its address.

Only the OMS knows whether a change comes in time to stop a dispatch. It is asked about one change at a time, so that
the OMS and the order apply changes in the same sequence.
"""

from collections import Counter
from datetime import datetime

from andes.services.orders.domain import allocations, messages, rules, sold_orders
from andes.services.orders.domain.decision import CommandRefused, Decision
from andes.services.orders.domain.model import UNCONFIRMED, Order
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.services.orders.domain.shipping import fulfillment, parcel_tasks
from andes.services.orders.domain.shipping.records import TaskKind
from andes.shared.frozen import replace
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OmsSync, OrderStatus


def request(order: Order, change: OrderChange) -> Decision:
    """Queues the change, or raises CommandRefused. `follow_up` then applies it, or asks the OMS."""
    if order.change(change.id):
        return Decision(order)
    if code := _why_not(order, change):
        raise CommandRefused(code)
    return _put(Decision(order), change)


def follow_up(decision: Decision, now: datetime) -> Decision:
    """The saga calls this after every rule, since almost any of them can end a change's wait."""
    while (change := decision.order.open_change) and change.status is ChangeStatus.QUEUED:
        if (advanced := _advance(decision.order, change, now)) is None:
            break
        decision = decision.then(advanced)
    return _tell_oms_of_refunds(decision)


def on_lines_cancelled(order: Order, event: events.OmsLinesCancelled, now: datetime) -> Decision:
    """The OMS has agreed to a change, or has cancelled units by itself. Its log may repeat what it has agreed to."""
    change = order.change(event.cancellation_id)
    if change is None:
        return fulfillment.on_lines_cancelled(order, event, now)
    if change.oms_agreed:
        return Decision(order)
    change = replace(change, oms_agreed=True, oms_refusal=None, refusal=None)
    if order.by_sku(change.units) - order.by_sku(order.open_units()):
        # Some of the units have shipped, in a parcel that a store reported and the OMS did not know of.
        if order.by_sku(change.units) & order.by_sku(order.open_units()):
            # The OMS has also stopped units that the order still waits for, so nothing would ever ship them.
            order = parcel_tasks.opened(order, TaskKind.CANCELLED_AFTER_SHIPPING, change.id, now)
        return _end(Decision(order), change, ChangeStatus.REFUSED, now, refusal="ALREADY_SHIPPED")
    if order.cancellation_reason:
        return _end(Decision(order), change, ChangeStatus.DONE, now)
    if _ends_the_order(order, change):
        return _cancelled(order, rules.cancel(Decision(order), _reason(change), now), change, now)
    for store_id, units in change.at_stores.items():
        order = allocations.with_short_pick(order, store_id, order.by_sku(units))
    lines = [events.LineQuantity(line_id=line_id, quantity=units) for line_id, units in change.units.items()]
    as_asked = events.OmsLinesCancelled(order_id=order.id, cancellation_id=change.id, lines=lines)
    return _cancelled(order, fulfillment.on_lines_cancelled(order, as_asked, now), change, now)


def on_address_changed(order: Order, event: events.OmsAddressChanged, now: datetime) -> Decision:
    """Completes a change of address that the OMS has accepted, or has it undone if it came too late.

    A parcel that the WMS has reported meanwhile left after the OMS accepted, so it has the new address. But the OMS
    does not know of parcels that stores report, so those left with the old one.
    """
    change = order.asked_change
    if change is None or change.id_for_oms != event.change_id:
        return Decision(order)
    if change.is_being_undone:
        return _end(Decision(order), change, ChangeStatus.REFUSED, now, refusal="ALREADY_SHIPPED")
    # An imported order's change cannot be undone, because Andes never had its old address.
    if any(not parcel.is_known_to_wms for parcel in order.shipments) and not order.is_imported:
        change = replace(change, is_being_undone=True)
        return _put(Decision(order), change).send(messages.change_in_oms(order, change))
    return _done(Decision(order), replace(change, oms_agreed=True), now)


def on_refused(order: Order, event: events.OmsChangeRefused, now: datetime) -> Decision:
    change = order.asked_change
    if change is None or change.id_for_oms != event.change_id:
        return Decision(order)
    if change.is_being_undone:
        # The OMS refused to undo the change, so the order takes the new address too.
        return _done(Decision(order), replace(change, oms_agreed=True), now)
    code = _why_not(order, change) or ("ALREADY_SHIPPED" if event.refusal_code == "SHIPPED" else "OMS_REFUSED")
    change = replace(change, oms_agreed=False, oms_refusal=event.refusal_code)
    return _end(Decision(order), change, ChangeStatus.REFUSED, now, refusal=code)


def _why_not(order: Order, change: OrderChange) -> str | None:
    units, ordered = Counter(change.units), order.ordered_units()
    if order.cancellation_reason:
        return "ALREADY_CANCELLED"
    if change.is_of_address:
        if order.purchase.fulfillment_type != "DELIVERY":
            return "NOT_A_DELIVERY"
        return "ALREADY_SHIPPED" if order.shipments else None
    if units.keys() - ordered.keys():
        return "NO_SUCH_LINE"
    if units - ordered:
        return "MORE_THAN_WAS_ORDERED"
    if units - (ordered - order.cancelled_units()):
        return "ALREADY_CANCELLED"
    return "ALREADY_SHIPPED" if units - order.open_units() else None


def _advance(order: Order, change: OrderChange, now: datetime) -> Decision | None:
    """Takes a queued change one step further, or returns None if it must go on waiting."""
    if code := _why_not(order, change):
        return _end(Decision(order), change, ChangeStatus.REFUSED, now, refusal=code)
    if order.status in UNCONFIRMED and not order.oms_order_id:
        return _without_the_oms(order, change, now)
    if order.oms_refusal:
        # The OMS has refused to register the order, so it cannot be asked about a change until an operator retries.
        return _end(Decision(order), change, ChangeStatus.REFUSED, now, refusal="OMS_REFUSED")
    if order.oms_sync is not OmsSync.SYNCED or order.cancellation_requested:
        return None
    # Name the locations, or the OMS could cancel a unit at one location while we release a unit at another.
    change = replace(change, status=ChangeStatus.ASKED, at_stores=allocations.to_cancel(order, change.units))
    return _put(Decision(order), change).send(messages.change_in_oms(order, change))


def _without_the_oms(order: Order, change: OrderChange, now: datetime) -> Decision | None:
    """Applies a change to an order that the OMS does not have yet, or returns None if the change must wait."""
    if change.is_of_address:
        return _done(Decision(order), change, now)
    if _ends_the_order(order, change):
        return _cancelled(order, rules.cancel_unconfirmed(order, _reason(change), now), change, now)
    if order.status is OrderStatus.AWAITING_STOCK:
        return _cancelled(order, sold_orders.without_units(order, change.id, Counter(change.units), now), change, now)
    # The charge is under way for the whole amount, and cannot be made smaller.
    return None


def _ends_the_order(order: Order, change: OrderChange) -> bool:
    return not order.shipments and Counter(change.units) == order.open_units()


def _reason(change: OrderChange) -> CancellationReason:
    return CancellationReason.CANCELLED_BY_RETAILER if change.by_retailer else CancellationReason.CANCELLED_BY_PARTNER


def _cancelled(before: Order, decision: Decision, change: OrderChange, now: datetime) -> Decision:
    """Marks the change as done, with the amount and the refund that `decision` gave for its units."""
    order = decision.order
    amount = order.balance.owed - before.balance.owed + before.uncollected - order.uncollected
    refund_id = order.refunds[-1].id if len(order.refunds) > len(before.refunds) else None
    return _done(decision, replace(change, amount=amount, refund_id=refund_id), now)


def _done(decision: Decision, change: OrderChange, now: datetime) -> Decision:
    decision = _end(decision, change, ChangeStatus.DONE, now)
    return decision if decision.order.cancellation_reason else decision.announce(messages.changed(decision, change))


def _end(
    decision: Decision, change: OrderChange, status: ChangeStatus, now: datetime, refusal: str | None = None
) -> Decision:
    return _put(decision, replace(change, status=status, decided_at=now, refusal=refusal or change.refusal))


def _put(decision: Decision, change: OrderChange) -> Decision:
    by_id = {each.id: each for each in (*decision.order.changes, change)}
    return decision.with_order(replace(decision.order, changes=tuple(by_id.values())))


def _tell_oms_of_refunds(decision: Decision) -> Decision:
    """Tells the OMS of requests' refunds once it has the order. A goodwill refund can be granted before that."""
    for refund in decision.order.refunds:
        if refund.is_news_to_oms and decision.order.oms_order_id:
            decision = refunds.put(decision, replace(refund, is_news_to_oms=False))
            decision = decision.send(messages.record_in_oms(decision.order, refund))
    return decision
