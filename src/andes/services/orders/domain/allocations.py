"""Rules for where an order's units are reserved, and which of them have left or were cancelled at each location."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from andes.services.orders.domain.model import Allocation, Order
from andes.services.orders.domain.purchase import Purchase
from andes.shared.frozen import replace
from andes.shared.places import Place, by_sku, likeliest_origins


class Reserved(NamedTuple):
    """Units that inventory has reserved."""

    place: Place
    quantity: int
    reason: str | None = None


class Standing(NamedTuple):
    """What has become of an order's allocations."""

    # By shipment id: where the parcel's units left from.
    origins: dict[str, Counter[Place]]
    # The most units that each place may still have to ship. The sum can exceed what the order needs, if units of a
    # split SKU were cancelled or shipped from elsewhere and no report said which place's units they were.
    unshipped: Counter[Place]
    # Units that were cancelled without naming a location are under the location "".
    cancelled: Counter[Place]


def of_lines(purchase: Purchase, reserved: Iterable[Reserved]) -> tuple[Allocation, ...]:
    """Spreads reserved units, which are by SKU, over the order's lines. Lines that share a SKU are filled in order."""
    left: dict[str, list[Reserved]] = defaultdict(list)
    for units in reserved:
        left[units.place.sku].append(units)
    allocations = []
    for line in purchase.lines:
        missing, stock = line.quantity, left[line.sku]
        while missing and stock:
            first = stock.pop(0)
            taken = min(missing, first.quantity)
            allocations.append(Allocation(line.id, first.place.location_id, taken, first.reason))
            missing -= taken
            if taken < first.quantity:
                stock.insert(0, first._replace(quantity=first.quantity - taken))
    return tuple(allocations)


def moved_to(order: Order, reserved: Sequence[Reserved]) -> Order:
    """The order with the allocations that inventory now has for it, if it was sourced again."""
    if Counter({units.place: units.quantity for units in reserved}) == by_place(order):
        return order
    return replace(order, allocations=of_lines(order.purchase, (units._replace(reason="AGAIN") for units in reserved)))


def at_one_store(purchase: Purchase, store_id: str) -> tuple[Allocation, ...]:
    return tuple(Allocation(line.id, store_id, line.quantity) for line in purchase.lines)


def by_place(order: Order) -> Counter[Place]:
    units: Counter[Place] = Counter()
    for allocation, place in _with_places(order):
        units[place] += allocation.quantity
    return units


def standing(order: Order) -> Standing:
    """Works out what has shipped or been cancelled at each place. A parcel with no location gets the likeliest."""
    cancelled: Counter[Place] = Counter()
    for allocation, place in _with_places(order):
        cancelled[place] += allocation.not_found
    unshipped, origins = by_place(order) - cancelled, {}
    for parcel in sorted(order.shipments, key=lambda each: each.store_id is None):
        units = order.by_sku(parcel.units)
        if parcel.store_id is None:
            origins[parcel.id] = likeliest_origins(units, unshipped)
        else:
            origins[parcel.id] = Counter({Place(sku, parcel.store_id): quantity for sku, quantity in units.items()})
        unshipped -= origins[parcel.id]
    unplaced = (order.by_sku(order.cancelled_units()) - by_sku(cancelled)) & _spare_units(order)
    cancelled += Counter({Place(sku, ""): quantity for sku, quantity in unplaced.items()})
    needed = order.by_sku(order.open_units())
    return Standing(origins, unshipped & Counter({place: needed[place.sku] for place in unshipped}), cancelled)


def with_short_pick(order: Order, store_id: str, units: Counter[str]) -> Order:
    """Notes that a location cannot find these units, which are by SKU, so that they are released there."""
    missing = Counter({Place(sku, store_id): quantity for sku, quantity in units.items()}) & standing(order).unshipped
    allocations = []
    for allocation, place in _with_places(order):
        here = min(missing[place], allocation.quantity - allocation.not_found)
        allocations.append(replace(allocation, not_found=allocation.not_found + here))
        missing[place] -= here
    return replace(order, allocations=tuple(allocations))


def to_cancel(order: Order, units: Mapping[str, int]) -> dict[str, dict[str, int]]:
    """Chooses where a split order gives up these units of its lines: at its least preferred locations first."""
    if len({allocation.store_id for allocation in order.allocations}) < 2:
        return {}
    wanted, unshipped, chosen = Counter(units), standing(order).unshipped, defaultdict[str, dict[str, int]](dict)
    for allocation, place in reversed(_with_places(order)):
        if here := min(wanted[allocation.line_id], allocation.quantity - allocation.not_found, unshipped[place]):
            chosen[allocation.store_id][allocation.line_id] = here
            wanted[allocation.line_id] -= here
            unshipped[place] -= here
    return dict(chosen)


def _with_places(order: Order) -> list[tuple[Allocation, Place]]:
    skus = {line.id: line.sku for line in order.purchase.lines}
    return [(allocation, Place(skus[allocation.line_id], allocation.store_id)) for allocation in order.allocations]


def _spare_units(order: Order) -> Counter[str]:
    """The reserved units that the order no longer needs, by SKU. Units that a sold order never got are left out."""
    reserved: Counter[str] = Counter()
    for allocation, place in _with_places(order):
        reserved[place.sku] += allocation.quantity - allocation.not_found
    return reserved - order.by_sku(order.ordered_units() - order.cancelled_units())
