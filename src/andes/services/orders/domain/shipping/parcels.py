"""Records parcels on an order, from any source, and makes the events for partners and for inventory."""

from collections import Counter
from collections.abc import Mapping
from itertools import count

from andes.services.orders.domain import allocations, messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import parcel_matching
from andes.services.orders.domain.shipping.parcel_matching import Match
from andes.services.orders.domain.shipping.shipment import WMS, Notice, Shipment
from andes.shared.frozen import replace
from andes.shared.places import by_location, has_one_possible_origin
from andes_contracts import events
from andes_contracts.enums import OrderStatus


def record(decision: Decision, notice: Notice, match: Match) -> Decision:
    """Stores what a notice says. The caller has checked that the order has the match's new units left to ship."""
    order, news = decision.order, list[str]()
    for parcel in decision.order.shipments:
        if units := match.known.get(parcel.id):
            order, part = _split(order, parcel, units, notice)
            updated = _updated(part, notice)
            order = _put(order, updated, notice)
            details = (part.carrier, part.tracking_number), (updated.carrier, updated.tracking_number)
            if _is_own(parcel, notice) and details[0] != details[1]:
                news.append(part.id)
    if match.new:
        parcel = _with_new_units(order, notice, match.new)
        status = order.status if order.cancellation_reason else OrderStatus.DISPATCHED
        order = replace(_put(order, parcel, notice), status=status)
        news.append(parcel.id)
    decision = decision.with_order(order)
    for parcel in order.shipments:
        if parcel.id in news:
            decision = decision.announce(
                events.OrderDispatched(**decision.next_header(), shipment=messages.shipment_of(order, parcel))
            )
    return decision


def conclude(before: Order, decision: Decision) -> Decision:
    """Applies deliveries that waited for their parcel, and tells inventory. Call it after adding any parcel."""
    for notice in decision.order.early_deliveries:
        if arrived := parcel_matching.delivered_by(decision.order, notice, was_early=True):
            still_early = tuple(other for other in decision.order.early_deliveries if other != notice)
            decision = decision.with_order(replace(decision.order, early_deliveries=still_early))
            decision = record(decision, notice, parcel_matching.whole(arrived))
    has_reports = any(not parcel.is_known_to_wms for parcel in (*before.shipments, *decision.order.shipments))
    if has_reports and (reported := _for_inventory(decision.order)) != _for_inventory(before):
        decision = decision.send(reported)
    return delivered_if_complete(decision)


def delivered_if_complete(decision: Decision) -> Decision:
    order = decision.order
    arrived = not order.parcels_under_way() and any(shipment.id in order.deliveries for shipment in order.shipments)
    if order.status is OrderStatus.DISPATCHED and arrived and not order.open_units():
        decision = decision.with_order(replace(decision.order, status=OrderStatus.DELIVERED))
        return decision.announce(events.OrderDelivered(**decision.next_header()))
    return decision


def _is_own(parcel: Shipment, notice: Notice) -> bool:
    """Whether the notice comes from the source that first told of the parcel, which alone may revise it."""
    return parcel.mentions[0].source == notice.mention.source and notice.mention.is_dispatch


def _split(order: Order, parcel: Shipment, units: dict[str, int], notice: Notice) -> tuple[Order, Shipment]:
    """Splits the units that a notice is about into a parcel of their own, since they may arrive separately."""
    if units == parcel.units or parcel_matching.is_mentioned(parcel, notice):
        return order, parcel
    part = replace(parcel, id=_unused_id(order, notice), units=units)
    rest = replace(parcel, units=dict(Counter(parcel.units) - Counter(units)))
    deliveries = {part.id: order.deliveries[parcel.id]} if parcel.id in order.deliveries else {}
    shipments = (*(rest if other.id == parcel.id else other for other in order.shipments), part)
    return replace(order, shipments=shipments, deliveries=order.deliveries | deliveries), part


def _updated(parcel: Shipment, notice: Notice) -> Shipment:
    is_revision = _is_own(parcel, notice) and notice.at >= parcel.revised_at
    first, second = (notice, parcel) if is_revision else (parcel, notice)
    # Until its dispatch is reported, we know only that a parcel left no later than it arrived.
    is_first_dispatch = notice.mention.is_dispatch and not parcel.has_dispatch
    return replace(
        parcel,
        carrier=first.carrier or second.carrier,
        tracking_number=first.tracking_number or second.tracking_number,
        dispatched_at=min(parcel.dispatched_at, notice.at) if is_first_dispatch else parcel.dispatched_at,
        revised_at=notice.at if is_revision else parcel.revised_at,
        mentions=tuple(dict.fromkeys((*parcel.mentions, notice.mention))),
        store_id=_origin(parcel, notice),
    )


def _origin(parcel: Shipment, notice: Notice) -> str | None:
    """The store that the parcel left from.

    Only a dispatch can say, and the WMS's first report wins, as in inventory.
    """
    if parcel.is_known_to_wms or not notice.mention.is_dispatch:
        return parcel.store_id
    if notice.mention.source == WMS or not parcel.has_dispatch:
        return notice.store_id or parcel.store_id
    return parcel.store_id or notice.store_id


def _with_new_units(order: Order, notice: Notice, by_sku: Counter[str]) -> Shipment:
    units = parcel_matching.allocate(order, by_sku, order.open_units())
    for parcel in parcel_matching.named_by(order, notice):
        # A parcel that others have mentioned cannot grow, because they did not mean these units.
        if parcel.mentions == (notice.mention,):
            # Use the later time, or inventory would trust a count from before the added units left.
            left_at = parcel.dispatched_at if parcel.is_known_to_wms else max(parcel.dispatched_at, notice.at)
            return replace(parcel, units=dict(Counter(parcel.units) + Counter(units)), dispatched_at=left_at)
    details = notice.carrier, notice.tracking_number, notice.at, notice.at
    return Shipment(_unused_id(order, notice), units, *details, mentions=(notice.mention,), store_id=notice.store_id)


def _put(order: Order, parcel: Shipment, notice: Notice) -> Order:
    shipments = {other.id: other for other in order.shipments} | {parcel.id: parcel}
    deliveries = {parcel.id: notice.at} if notice.mention.is_delivery else {}
    return replace(order, shipments=tuple(shipments.values()), deliveries=deliveries | order.deliveries)


def _unused_id(order: Order, notice: Notice) -> str:
    used, wanted = {parcel.id for parcel in order.shipments}, notice.mention.shipment_id or notice.event_id
    return next(name for n in count(1) if (name := wanted if n == 1 else f"{wanted}-{n}") not in used)


def _for_inventory(order: Order) -> events.ReportedStockChanged:
    def items(units: Mapping[str, int]) -> list[events.ShippedItem]:
        return [events.ShippedItem(sku=sku, quantity=quantity) for sku, quantity in units.items()]

    def is_guessed(parcel: Shipment) -> bool:
        return parcel.store_id is None and not has_one_possible_origin(order.by_sku(parcel.units), reserved)

    origins, reserved = allocations.standing(order).origins, allocations.by_place(order)
    return events.ReportedStockChanged(
        order_id=order.id,
        parcels=[
            events.ReportedParcel(
                left_at=parcel.dispatched_at,
                location_id=location_id,
                location_is_guessed=is_guessed(parcel) or None,
                lines=items(units),
            )
            for parcel in order.shipments
            if not parcel.is_known_to_wms
            for location_id, units in by_location(origins[parcel.id]).items()
        ],
        wms_lines=items(parcel_matching.units_in(order, (x for x in order.shipments if x.is_known_to_wms))),
    )
