"""Rules for what a store, a carrier or a file reports about an order's parcels."""

from collections import Counter
from datetime import datetime, timedelta

from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import parcel_matching, parcels
from andes.services.orders.domain.shipping.parcel_matching import Match
from andes.services.orders.domain.shipping.shipment import Failure, Mention, Notice
from andes.shared.frozen import replace
from andes.shared.phrases import Phrase, phrase
from andes_contracts import events

# How long a delivery with no lines waits for the dispatch that lists its units. Many systems send dispatches nightly.
WAIT_FOR_DISPATCH = timedelta(days=1)
_CLOCK_SKEW = timedelta(minutes=5)
_ARRIVALS = ("DELIVERED", "COLLECTED")


class ReportRefused(Impossible):
    def __init__(self, field: str, reason: Phrase, sku: str | None = None) -> None:
        super().__init__(reason)
        # The field of the event that is at fault and, if that is `lines`, the SKU.
        self.field = field
        self.sku = sku


def on_report(order: Order, report: events.FulfillmentReported) -> Decision:
    """Records a dispatch, a delivery or a collection on the order, or raises ReportRefused."""
    notice = notice_of(order, report)
    if units := units_of(order, report):
        match = _match_lines(order, notice, units)
    elif report.type == "DELIVERED":
        return parcels.conclude(order, _deliver(order, notice))
    else:
        match = _match_all(order, notice)
    return parcels.conclude(order, parcels.record(Decision(order), notice, match))


def notice_of(order: Order, report: events.FulfillmentReported) -> Notice:
    """Makes the report's notice. Raises ReportRefused if the order takes no parcels, or the time is in the future."""
    if not order.takes_parcels:
        raise ReportRefused(
            "orderId",
            phrase("the order is cancelled") if order.cancellation_reason else phrase("the order is not confirmed"),
        )
    mention = Mention(report.client, report.type in _ARRIVALS, report.shipment_id, report.type in tuple(Failure))
    details = report.carrier, report.tracking_number, _time_of(order, report), report.store_id
    return Notice(mention, report.event_id, *details)


def units_of(order: Order, report: events.FulfillmentReported) -> Counter[str]:
    """The report's units by SKU. Raises ReportRefused if the order does not have them."""
    units, skus = parcel_matching.summed(report.lines or ()), {line.id: line.sku for line in order.purchase.lines}
    for line in report.order_lines or ():
        if line.line_id not in skus:
            raise ReportRefused("lines", phrase("the order has no such line"))
        units[skus[line.line_id]] += line.quantity
    for sku in units - (order.purchase.units() - order.by_sku(order.cancelled_units())):
        reason = (
            phrase("the order has fewer units of this SKU")
            if sku in skus.values()
            else phrase("the order has no such SKU")
        )
        raise ReportRefused("lines", reason, sku)
    return units


def on_no_dispatch(order: Order) -> Decision:
    """Handles a delivery whose dispatch was never reported, by assuming that its parcel held the whole order."""
    if order.shipments or not order.early_deliveries or not order.is_being_served:
        return Decision(order)
    notice, *later = order.early_deliveries
    decision = Decision(replace(order, early_deliveries=tuple(later)))
    return parcels.conclude(order, parcels.record(decision, notice, _match_all(order, notice)))


def _time_of(order: Order, report: events.FulfillmentReported) -> datetime:
    """The report's time, or its arrival time if it predates the order: too early a time could resell shipped units."""
    if report.occurred_at and report.occurred_at > report.received_at + _CLOCK_SKEW:
        raise ReportRefused("occurredAt", phrase("this time is in the future; check its time zone"))
    if report.occurred_at is None or report.occurred_at < order.created_at - _CLOCK_SKEW:
        return report.received_at
    return max(report.occurred_at, order.created_at)


def _match_lines(order: Order, notice: Notice, units: Counter[str]) -> Match:
    match, unshipped = parcel_matching.by_units(order, notice, units), order.by_sku(order.open_units())
    for sku in match.new - unshipped:
        # This source has told of too many units in all. That is harmless if it only repeats itself under a new id.
        if not match.new & unshipped or any(order.by_sku(parcel.units) == units for parcel in order.shipments):
            return Match(match.known, Counter())
        raise ReportRefused(
            "lines",
            phrase("with the parcels reported before, only {count} of this SKU are left", count=unshipped[sku]),
            sku,
        )
    return match


def _match_all(order: Order, notice: Notice) -> Match:
    """Matches a dispatch or a collection that lists no lines."""
    if named := parcel_matching.named_by(order, notice):
        return parcel_matching.whole(parcel_matching.unless_failed(named))
    known, unshipped = parcel_matching.share_of(order, notice.store_id)
    if unshipped and not notice.mention.is_delivery:
        return parcel_matching.whole([], unshipped)
    known = [parcel for parcel in known if not parcel.failure] if unshipped else parcel_matching.unless_failed(known)
    return parcel_matching.whole([p for p in known if not parcel_matching.is_mentioned(p, notice)], unshipped)


def _deliver(order: Order, notice: Notice) -> Decision:
    """Records a delivery that lists no lines, or keeps it until its parcel is known."""
    decision = Decision(order)
    if arrived := parcel_matching.delivered_by(order, notice, was_early=False):
        return parcels.record(decision, notice, parcel_matching.whole(arrived))
    known, unshipped = parcel_matching.share_of(order, notice.store_id)
    if not known and (not notice.names_a_parcel or unshipped.total() == 1):
        return parcels.record(decision, notice, _match_all(order, notice))
    if not unshipped:
        return decision
    # The parcel is not known yet and may hold only part of the order, so the notice waits. Repeats are merged.
    waiting = {(x.mention, x.tracking_number, x.store_id): x for x in (*order.early_deliveries, notice)}
    return decision.with_order(replace(decision.order, early_deliveries=tuple(waiting.values())))
