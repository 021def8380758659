"""Decides which of an order's known parcels a notice is about, so that no unit is counted twice.

The WMS, a store and a carrier may each report the same parcel, under their own ids. So each parcel records which
sources have mentioned it. A second notice from one source is about new units, but a notice from another source may be
about the same ones.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from andes.services.orders.domain import allocations
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping.shipment import WMS, Notice, Shipment
from andes.shared.frozen import replace
from andes.shared.places import by_location
from andes_contracts import events


class Match(NamedTuple):
    # By the id of a known parcel: its units that the notice is about, by line id.
    known: dict[str, dict[str, int]]
    # By SKU: the notice's units that are in no known parcel.
    new: Counter[str]


class Share(NamedTuple):
    """The part of an order that a notice with no lines can be about."""

    parcels: list[Shipment]
    # The units that have not shipped, by SKU.
    unshipped: Counter[str]


def share_of(order: Order, store_id: str | None) -> Share:
    """The part of the order that a store's notice can mean: its own allocation, or any part if it has none."""
    everything = Share(list(order.shipments), order.by_sku(order.open_units()))
    if store_id is None or len(order.store_ids) == 1:
        return everything
    origins, unshipped, _ = allocations.standing(order)
    parcels = [parcel for parcel in order.shipments if store_id in by_location(origins[parcel.id])]
    if any(allocation.store_id == store_id for allocation in order.allocations):
        own = Share(parcels, by_location(unshipped).get(store_id, Counter()))
        return own if own.parcels or own.unshipped else Share(everything.parcels, Counter())
    return Share(parcels or everything.parcels, everything.unshipped)


def allocate(order: Order, by_sku: Mapping[str, int], room: Counter[str]) -> dict[str, int]:
    """Spreads units by SKU over the order's lines, in order, giving each line at most its `room`."""
    left, units = Counter(by_sku), {}
    for line in order.purchase.lines:
        if taken := min(left[line.sku], room[line.id]):
            units[line.id] = taken
            left[line.sku] -= taken
    return units


def summed(lines: Iterable[events.ShippedItem]) -> Counter[str]:
    units: Counter[str] = Counter()
    for line in lines:
        units[line.sku] += line.quantity
    return units


def units_in(order: Order, parcels: Iterable[Shipment]) -> Counter[str]:
    """The quantity of each SKU in these parcels."""
    return order.by_sku(sum((Counter(parcel.units) for parcel in parcels), Counter()))


def whole(parcels: Iterable[Shipment], new: Mapping[str, int] | None = None) -> Match:
    return Match({parcel.id: parcel.units for parcel in parcels}, Counter(new))


def unless_failed(parcels: Sequence[Shipment]) -> list[Shipment]:
    """Leaves out failed parcels, unless all have failed.

    A delivery is matched to a failed one only as a last resort.
    """
    return [parcel for parcel in parcels if not parcel.failure] or list(parcels)


def named_by(order: Order, notice: Notice) -> list[Shipment]:
    """The parcels that have the notice's shipment id or tracking number."""

    def is_named(parcel: Shipment) -> bool:
        ids = {parcel.id, *(mention.shipment_id for mention in parcel.mentions)} - {None}
        is_tracked = notice.tracking_number is not None and notice.tracking_number == parcel.tracking_number
        return is_tracked or (notice.mention.shipment_id in ids and not is_another_stores(parcel))

    def is_another_stores(parcel: Shipment) -> bool:
        """Two stores of a split order may each number their parcels from 1."""
        stores = {parcel.store_id, notice.store_id}
        return notice.mention.source != WMS and len(stores) > 1 and stores <= {x.store_id for x in order.allocations}

    return [parcel for parcel in order.shipments if is_named(parcel) and not _has_another_id(parcel, notice)]


def is_mentioned(parcel: Shipment, notice: Notice) -> bool:
    """Whether the notice's source has said the same of this parcel before: that it left, arrived or failed."""
    said = replace(notice.mention, shipment_id=None)
    return any(replace(mention, shipment_id=None) == said for mention in parcel.mentions)


def is_plainly_another(parcel: Shipment, notice: Notice) -> bool:
    numbers = {parcel.tracking_number, notice.tracking_number} - {None}
    return len(numbers) > 1 or _has_another_id(parcel, notice) or _left_elsewhere(parcel, notice)


def _left_elsewhere(parcel: Shipment, notice: Notice) -> bool:
    """Whether a dispatch names another store than the parcel's. A delivery's store may be just the pickup point."""
    stores = {parcel.store_id, notice.store_id} - {None}
    return len(stores) > 1 and notice.mention.is_dispatch


def _has_another_id(parcel: Shipment, notice: Notice) -> bool:
    """Whether the notice's source knows this parcel by another id, in which case it means another parcel."""
    source, given = notice.mention.source, notice.mention.shipment_id
    return given is not None and any(m.source == source and m.shipment_id not in (None, given) for m in parcel.mentions)


def by_units(order: Order, notice: Notice, units: Counter[str]) -> Match:
    """Looks for a notice's units, which are by SKU, in the likeliest parcels first."""

    def take(match: Match, parcels: Iterable[Shipment]) -> Match:
        known, missing = dict(match.known), match.new
        for parcel in parcels:
            if parcel.id not in known and (found := allocate(order, missing, Counter(parcel.units))):
                known[parcel.id], missing = found, missing - order.by_sku(found)
        return Match(known, missing)

    def is_alike(parcel: Shipment) -> bool:
        return order.by_sku(parcel.units) == units

    named = sorted(named_by(order, notice), key=lambda each: (not is_mentioned(each, notice), bool(each.failure)))
    unmentioned = sorted(
        (parcel for parcel in order.shipments if not is_mentioned(parcel, notice)),
        key=lambda parcel: (parcel.store_id != notice.store_id and notice.store_id is not None, not is_alike(parcel)),
    )
    possible = [parcel for parcel in unmentioned if not is_plainly_another(parcel, notice)]
    if notice.mention.is_delivery:
        own = share_of(order, notice.store_id).parcels
        possible = sorted((parcel for parcel in possible if parcel in own), key=lambda parcel: bool(parcel.failure))
    else:
        # A dispatch is of a new parcel, unless a known one still lacks its dispatch or has exactly these units.
        possible = [p for p in possible if not p.has_dispatch or (is_alike(p) and not named)]
    match = take(Match({}, units), [*named, *possible])
    # The order has too few units left for these to be new, so they are in a parcel that another source told of.
    too_many = match.new - order.by_sku(order.open_units())
    return take(match, [parcel for parcel in unmentioned if order.by_sku(parcel.units) & too_many])


def delivered_by(order: Order, notice: Notice, *, was_early: bool) -> list[Shipment]:
    """The parcels that a delivery with no lines is about. There are none if their dispatch is still to come."""
    if named := named_by(order, notice):
        return unless_failed(named)
    share = share_of(order, notice.store_id)
    unmentioned = [parcel for parcel in share.parcels if not is_mentioned(parcel, notice)]
    possible = [parcel for parcel in unmentioned if not is_plainly_another(parcel, notice)]
    if not possible and not share.unshipped:
        # No more parcels will ship, so the delivery must mean a known one, even if its ids differ.
        possible = unmentioned
    possible = unless_failed(possible)
    left_before = [parcel for parcel in possible if parcel.dispatched_at <= notice.at]
    if was_early and not notice.names_a_parcel:
        # The early notice may have been only a repeat, so it is not applied to a parcel that left after it.
        return left_before
    # A dispatch that gave no time has the time at which we heard of it, which can be after its delivery.
    return left_before or possible
