"""Rules for a confirmed order: parcels, short picks, and stopping it. They come in any order."""

from collections import Counter
from datetime import datetime

from andes.services.orders.domain import allocations, messages, rules, sold_orders
from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import UNCONFIRMED, Order
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.shipping import parcel_matching, parcel_tasks, parcels
from andes.services.orders.domain.shipping.parcel_matching import allocate
from andes.services.orders.domain.shipping.records import TaskKind
from andes.services.orders.domain.shipping.shipment import WMS, Mention, Notice, Shipment
from andes.shared.frozen import replace
from andes.shared.phrases import Name, phrase
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OmsSync, OrderStatus


def on_dispatch(order: Order, dispatch: events.DispatchStarted) -> Decision:
    if not order.takes_parcels:
        raise Impossible(phrase("a dispatch of an order that is not confirmed"))
    shipment_id, units = dispatch.shipment_id, parcel_matching.summed(dispatch.lines)
    mention = Mention(WMS, False, shipment_id)
    details = dispatch.carrier, dispatch.tracking_number, dispatch.occurred_at, dispatch.location_id
    notice = Notice(mention, shipment_id, *details)
    own = [shipment for shipment in order.shipments if shipment.mentions[0] == mention]
    if any(notice.at < shipment.revised_at for shipment in own):
        return Decision(order)
    match = parcel_matching.by_units(order, notice, units)
    if match.new - order.by_sku(order.open_units()) or parcel_matching.units_in(order, own) - units:
        raise Impossible(phrase("a parcel with more than the order has left, or less than it had before"))
    decision = parcels.record(Decision(order), notice, match)
    if shipment_id in order.deliveries and all(shipment.id != shipment_id for shipment in order.shipments):
        decision = _with_delivery(decision, shipment_id, order.deliveries[shipment_id])
    return parcels.conclude(order, decision)


def on_delivery(order: Order, delivery: events.DeliveryConfirmed) -> Decision:
    return parcels.delivered_if_complete(_with_delivery(Decision(order), delivery.shipment_id, delivery.occurred_at))


def _with_delivery(decision: Decision, wms_id: str, at: datetime) -> Decision:
    """Records a delivery from the WMS. If its parcel is not known yet, the delivery is kept under the WMS's id."""
    order, mention = decision.order, Mention(WMS, False, wms_id)
    known = parcel_matching.unless_failed([shipment for shipment in order.shipments if mention in shipment.mentions])
    arrived = [shipment.id for shipment in known] or [wms_id]
    deliveries = dict.fromkeys(arrived, at) | order.deliveries
    if wms_id not in arrived and all(shipment.id != wms_id for shipment in order.shipments):
        deliveries.pop(wms_id, None)
    return decision.with_order(replace(decision.order, deliveries=deliveries))


def request_cancellation(order: Order) -> Decision:
    """Nothing is released or refunded until the OMS agrees that it has stopped."""
    if order.cancellation_reason:
        return Decision(order)
    # An imported order may wait for stock while the OMS has it.
    if order.status is not OrderStatus.CONFIRMED and not (order.status in UNCONFIRMED and order.oms_order_id):
        raise Impossible(
            phrase(
                "only an order that has not shipped can be cancelled, and this one is {status}",
                status=Name(order.status),
            )
        )
    decision = Decision(replace(order, cancellation_requested=True))
    return decision.send(messages.cancel_in_oms(order))


def cancel_as_staff(order: Order, now: datetime) -> Decision:
    if order.status in UNCONFIRMED and not order.oms_order_id:
        return rules.cancel_unconfirmed(order, CancellationReason.CANCELLED_BY_RETAILER, now)
    return request_cancellation(order)


def retry_registration(order: Order) -> Decision:
    if order.is_imported:
        raise Impossible(phrase("the OMS had this order before it was imported"))
    if not order.is_being_served or order.cancellation_requested:
        raise Impossible(phrase("only a confirmed order that is not being cancelled can be registered again"))
    # A shipped order may be retried only if it still shows an earlier refusal, which nothing else would clear.
    if order.shipments and not order.oms_refusal:
        raise Impossible(phrase("this order has shipped, and the OMS has not refused it"))
    cancelled_by_oms = order.cancellations.keys() - order.cancellations_before_the_oms
    if cancelled_by_oms and order.oms_refusal and not order.oms_sequence:
        # The OMS has cancelled some units, so it has the order: a later attempt succeeded after the refused one.
        return Decision(replace(order, oms_sync=OmsSync.SYNCED, oms_refusal=None))
    if cancelled_by_oms:
        raise Impossible(phrase("part of this order has been refunded, and the OMS would ship that too"))
    decision = Decision(replace(order, oms_sync=OmsSync.RETRYING, oms_refusal=None))
    return decision.send(messages.register(order))


def on_cancellation_refused(order: Order) -> Decision:
    return Decision(replace(order, cancellation_requested=False, partner_asked_to_cancel=False))


def on_oms_cancelled(order: Order, now: datetime) -> Decision:
    is_news = not order.cancellation_requested and "rest" not in order.cancellations
    if is_news and order.parcels_under_way() and not order.open_units():
        order = parcel_tasks.opened(order, TaskKind.CANCELLED_AFTER_SHIPPING, "rest", now)
    decision = _cancel_units(Decision(order), "rest", order.open_units(), now)
    return decision.with_order(replace(decision.order, cancellation_requested=False, partner_asked_to_cancel=False))


def on_lines_cancelled(order: Order, event: events.OmsLinesCancelled, now: datetime) -> Decision:
    units: Counter[str] = Counter()
    for line in event.lines:
        units[line.line_id] += line.quantity
    return _cancel_units(Decision(order), event.cancellation_id, units, now, event.location_id)


def on_lines_released(order: Order, units: int) -> Decision:
    return Decision(replace(order, units_released=max(units, order.units_released)))


def _cancel_units(
    decision: Decision, name: str, units: Counter[str], now: datetime, store_id: str | None = None
) -> Decision:
    """`store_id` is the location that cannot find the units, if that is known."""
    order = decision.order
    is_in_oms = order.is_being_served or (order.is_imported and not order.cancellation_reason)
    if not is_in_oms or not units or name in order.cancellations:
        return decision
    standing = order.ordered_units() - order.cancelled_units()
    if order.by_sku(units) - order.by_sku(standing) or units.keys() - order.ordered_units().keys():
        raise Impossible(phrase("a cancellation of more than the order has left"))
    if order.by_sku(units) - order.by_sku(order.open_units()):
        in_wms = parcel_matching.units_in(order, (parcel for parcel in order.shipments if parcel.is_known_to_wms))
        gives_up_the_rest = order.by_sku(units) >= order.by_sku(standing) - in_wms
        if not order.open_units() or order.by_sku(units) != order.by_sku(standing) - in_wms:
            # Only a person can find out whether the units that have shipped will still arrive.
            order = parcel_tasks.opened(order, TaskKind.CANCELLED_AFTER_SHIPPING, name, now)
            decision = decision.with_order(order)
        if not order.open_units() or not gives_up_the_rest:
            return decision
        # The OMS cancelled all that it thinks is left, not knowing of the stores' parcels. Cancel what is really left.
        units = order.open_units()
    units = _not_yet_refunded(order, units)
    if units == standing and not order.shipments:
        if order.partner_asked_to_cancel:
            return rules.cancel(decision, CancellationReason.CANCELLED_BY_PARTNER, now)
        if order.pickup and order.pickup.overdue_at:
            return rules.cancel(decision, CancellationReason.NOT_COLLECTED, now)
        return rules.cancel(decision, CancellationReason.CANCELLED_BY_RETAILER, now)
    if order.status in UNCONFIRMED:
        return sold_orders.without_units(order, name, units, now)
    shipments = _reallocated(order, standing - units)
    if store_id:
        decision = decision.with_order(allocations.with_short_pick(order, store_id, order.by_sku(units)))
    decision = refunds.of_cancelled_units(decision, name, units, now)
    decision = decision.with_order(
        replace(decision.order, cancellations=order.cancellations | {name: dict(units)}, shipments=shipments)
    )
    return parcels.delivered_if_complete(decision)


def _not_yet_refunded(order: Order, named: Counter[str]) -> Counter[str]:
    """The units that a cancellation really means.

    A parcel names only SKUs, so we may have put its unit on another line than the OMS did. If the customer has
    since returned that line, the unit that the OMS cancels is the one still open on another line of the same SKU.
    """
    possible = named & (order.ordered_units() - order.cancelled_units() - order.returned_units() - order.failed_units())
    return possible + Counter(allocate(order, order.by_sku(named - possible), order.open_units() - possible))


def _reallocated(order: Order, standing: Counter[str]) -> tuple[Shipment, ...]:
    """Moves shipped units to another line of the same SKU, if the OMS cancels the line that we had assigned them to.

    Parcels still on their way move first, so that a line which the customer has returned stays delivered.
    """
    too_many, room = order.shipped_units() - standing, standing - order.shipped_units()
    shipments = {shipment.id: shipment for shipment in order.shipments}
    newest_first = order.shipments[::-1]
    for shipment in sorted(newest_first, key=lambda each: (bool(each.failure), each.id in order.deliveries)):
        if leaving := Counter(shipment.units) & too_many:
            arriving = Counter(allocate(order, order.by_sku(leaving), room))
            too_many, room = too_many - leaving, room - arriving
            shipments[shipment.id] = replace(shipment, units=dict(Counter(shipment.units) - leaving + arriving))
    return tuple(shipments.values())
