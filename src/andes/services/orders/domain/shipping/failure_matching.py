"""Decides which parcel a loss or a return to the sender is about. Money follows from that, so it never guesses."""

from collections import Counter

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping import parcel_matching
from andes.services.orders.domain.shipping.parcel_matching import Match
from andes.services.orders.domain.shipping.records import FailureReport, TaskKind
from andes.services.orders.domain.shipping.shipment import Notice, Shipment


def find(order: Order, report: FailureReport) -> Match | TaskKind:
    """Returns the units that the report means, even if they have failed or arrived, or a task for staff if unclear."""
    notice, units = report.notice, Counter(report.units)
    if named := parcel_matching.named_by(order, notice):
        return _among(order, named, units) if units else parcel_matching.whole(named)
    known, unshipped = parcel_matching.share_of(order, notice.store_id)
    holding = [parcel for parcel in known if not units or order.by_sku(parcel.units) & units]
    possible = [parcel for parcel in holding if not parcel_matching.is_plainly_another(parcel, notice)]
    if not possible and not (unshipped & units if units else unshipped):
        # No more parcels will ship, so the report must mean a known one, even if its ids differ.
        possible = holding
    if units:
        return _with_lines(order, possible, units, unshipped)
    return _without_lines(order, notice, possible, unshipped)


def _without_lines(order: Order, notice: Notice, possible: list[Shipment], unshipped: Counter[str]) -> Match | TaskKind:
    if not possible and unshipped.total() == 1:
        return parcel_matching.whole([], unshipped)
    not_delivered = [parcel for parcel in possible if parcel.failure or parcel.id not in order.deliveries]
    if not possible or (unshipped and (notice.names_a_parcel or not not_delivered)):
        return TaskKind.UNKNOWN_PARCEL
    # If one parcel has failed and another is on its way, this may be news of the second or a repeat about the first.
    if len(not_delivered) > 1 and not all(parcel.failure for parcel in not_delivered):
        return TaskKind.WHICH_PARCEL
    return parcel_matching.whole(not_delivered or possible)


def _with_lines(
    order: Order, possible: list[Shipment], units: Counter[str], unshipped: Counter[str]
) -> Match | TaskKind:
    not_delivered = [parcel for parcel in possible if parcel.failure or parcel.id not in order.deliveries]
    alike = [parcel for parcel in not_delivered if order.by_sku(parcel.units) == units]
    candidates = alike or not_delivered
    for sku, quantity in units.items():
        holding = [parcel for parcel in candidates if sku in order.by_sku(parcel.units)]
        is_a_choice = len(holding) > 1 and quantity < parcel_matching.units_in(order, holding)[sku]
        if is_a_choice and not all(parcel.failure for parcel in holding):
            return TaskKind.WHICH_PARCEL
    match = _take(order, candidates, units)
    if not match.new:
        return match
    if not match.new & unshipped:
        return _among(order, possible, units)
    # The units are in no parcel that is on its way. They may be in one whose dispatch has not been reported yet.
    could_have_arrived = parcel_matching.units_in(order, (x for x in possible if x not in not_delivered)) & match.new
    return TaskKind.UNKNOWN_PARCEL if could_have_arrived or match.new - unshipped else match


def _among(order: Order, parcels: list[Shipment], units: Counter[str]) -> Match | TaskKind:
    """Matches the units within these parcels. Failed ones come first, so that a repeated report refunds nothing."""
    in_turn = sorted(parcels, key=lambda parcel: (not parcel.failure, parcel.id in order.deliveries))
    match = _take(order, in_turn, units)
    return TaskKind.WHICH_PARCEL if match.new else match


def _take(order: Order, parcels: list[Shipment], units: Counter[str]) -> Match:
    known, missing = {}, units
    for parcel in parcels:
        if found := parcel_matching.allocate(order, missing, Counter(parcel.units)):
            known[parcel.id], missing = found, missing - order.by_sku(found)
    return Match(known, missing)
