"""A reservation's lines: what it has of each SKU at each location, and how releases and parcels change that."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from andes.shared.places import Place, by_sku

T = TypeVar("T")


class Line(NamedTuple):
    quantity: int
    shipped: int = 0
    # How many shipped units are no longer reserved, because the count on hand has gone down for them.
    consumed: int = 0
    released: int = 0
    # Why sourcing chose the location. Empty if it did not.
    reason: str = ""
    # Units that the order no longer needs, at a location that is not known: `to_release` were cancelled, and `to_move`
    # shipped from another location. Only their sums over all of the SKU's lines mean anything.
    to_release: int = 0
    to_move: int = 0

    @property
    def held(self) -> int:
        """The units that count as reserved in the stock level."""
        return self.quantity - self.consumed - self.released

    @property
    def unshipped(self) -> int:
        return self.quantity - self.shipped - self.released


Lines = Mapping[Place, Line]
NO_LINES: Lines = {}


class Departed(NamedTuple):
    """An order's units that have left one place. `settled` ones are already reflected in that place's count."""

    wms: int = 0
    wms_settled: int = 0
    # What only a store, a carrier or a file has reported.
    reported: int = 0
    reported_settled: int = 0
    # How many of the WMS's units of the SKU are known to be other units than the reported ones.
    apart: int = 0


def held(lines: Lines) -> Counter[Place]:
    return Counter({place: line.held for place, line in lines.items() if line.held})


def taken_again(lines: Lines) -> Lines:
    return {place: line._replace(released=0, to_release=0) for place, line in lines.items()}


def release_all(lines: Lines) -> Lines:
    return {place: line._replace(released=line.quantity - line.shipped, to_release=0) for place, line in lines.items()}


def release(lines: Lines, totals: Mapping[Place, int]) -> Lines:
    """Releases units until each SKU's released total matches `totals`, so that a repeated call frees no more.

    Units are freed first at the locations that `totals` names. If it names none, or those units have shipped or moved,
    they are freed only where the rest of the order cannot need them.
    """
    after, wanted = dict[Place, Line](), by_sku(totals)
    for sku, of_sku in _grouped_by_sku(lines).items():
        due = min(wanted[sku] - sum(line.released + line.to_release for line in of_sku.values()), _needed(of_sku))
        for place, line in of_sku.items():
            if (units := min(totals.get(place, 0) - line.released, due, line.unshipped)) > 0:
                of_sku[place], due = line._replace(released=line.released + units), due - units
        after |= _without_spare_units(of_sku, to_release=max(due, 0))
    return {place: after[place] for place in lines if after[place].quantity}


def ordered(lines: Lines) -> Counter[str]:
    """By SKU: the units that were reserved at first."""
    return by_sku({place: line.quantity - line.to_move for place, line in lines.items()})


def restored(lines: Lines, promised: Mapping[Place, int]) -> Lines:
    """Takes the lines again, with the units that an order was promised and that a backup does not have.

    Units are matched by SKU, since a parcel may have moved them to another location.
    """
    after = dict(taken_again(lines))
    missing = by_sku(promised) - ordered(lines)
    for place, quantity in promised.items():
        line = after.get(place, Line(0))
        if (units := min(missing[place.sku], quantity - line.quantity)) > 0:
            after[place] = line._replace(quantity=line.quantity + units)
            missing[place.sku] -= units
    return after


def ship(lines: Lines, departed: Mapping[Place, Departed]) -> Lines:
    """Marks departed units as shipped, so that no release frees them, and consumes those that counts now reflect.

    If units left from another location than the one reserved, the reservation moves there. Units that left after they
    were released are reserved again.
    """
    after, groups = dict(lines), _grouped_by_sku(lines)
    for sku, left in _grouped_by_sku(departed).items():
        of_sku, gone = groups[sku], _sure_to_have_left(left)
        if gone.total() >= sum(line.shipped for line in of_sku.values()):
            of_sku = _with_shipped(of_sku, gone)
        for place, line in of_sku.items():
            there = left.get(place, Departed())
            settled = max(there.wms_settled, min(there.wms_settled, there.apart) + there.reported_settled)
            after[place] = line._replace(consumed=max(line.consumed, min(settled, line.shipped)))
    return {place: line for place, line in after.items() if line.quantity}


def _sure_to_have_left(left: Mapping[Place, Departed]) -> Counter[Place]:
    """The fewest units of one SKU that must have left. The WMS and a store may both report the same units.

    Where they disagree on the location, the WMS wins.
    """
    gone = Counter({place: there.wms for place, there in left.items()})
    apart = max(there.apart for there in left.values())
    more = apart + sum(there.reported for there in left.values()) - gone.total()
    for place, there in left.items():
        if (units := min(more, there.reported)) > 0:
            gone[place] += units
            more -= units
    return +gone


def _with_shipped(lines: Lines, gone: Counter[Place]) -> dict[Place, Line]:
    """For one SKU. Each location ships its own units first, and then those that are still reserved elsewhere."""
    after = _with_room_for(gone, dict.fromkeys(gone, Line(0)) | dict(lines))
    for place, line in after.items():
        after[place] = line._replace(shipped=max(line.consumed, min(gone[place], line.quantity - line.released)))
    for place in gone:
        line = after[place]
        if (units := min(gone[place] - line.shipped, _needed(after))) > 0:
            after[place] = line._replace(
                quantity=line.quantity + units, shipped=line.shipped + units, to_move=line.to_move + units
            )
    return _without_spare_units(after)


def _with_room_for(gone: Counter[Place], lines: Lines) -> dict[Place, Line]:
    """For one SKU. Undoes releases if more units have left than the order still has, as after a late collection."""
    after = dict(lines)
    missing = gone.total() - sum(x.quantity - x.released - x.to_release - x.to_move for x in lines.values())
    for place, line in after.items():
        if (units := min(missing, line.to_release)) > 0:
            after[place], missing = line._replace(to_release=line.to_release - units), missing - units
    for place in sorted(after, key=lambda each: each not in gone):
        if (units := min(missing, after[place].released)) > 0:
            after[place], missing = after[place]._replace(released=after[place].released - units), missing - units
    return after


def _needed(lines: Lines) -> int:
    """For one SKU: how many units the order has still to ship."""
    return max(0, sum(line.unshipped - line.to_release - line.to_move for line in lines.values()))


def _without_spare_units(lines: Lines, to_release: int = 0) -> dict[Place, Line]:
    """Cancels `to_release` more units of one SKU, and frees those that no location can still be asked to ship.

    Any location may have to send all that the order still needs, so each keeps up to that many.
    """
    needed, after = _needed(lines) - to_release, {}
    to_release += sum(line.to_release for line in lines.values())
    to_move = sum(line.to_move for line in lines.values())
    for place, line in lines.items():
        spare = max(0, line.unshipped - needed)
        released = min(spare, to_release)
        moved = min(spare - released, to_move)
        to_release, to_move = to_release - released, to_move - moved
        after[place] = line._replace(
            quantity=line.quantity - moved, released=line.released + released, to_release=0, to_move=0
        )
    # A line with no units is not stored, so the sums are kept on the largest.
    largest = max(after, key=lambda place: after[place].quantity)
    return after | {largest: after[largest]._replace(to_release=to_release, to_move=to_move)}


def _grouped_by_sku(by_place: Mapping[Place, T]) -> dict[str, dict[Place, T]]:
    groups: dict[str, dict[Place, T]] = defaultdict(dict)
    for place, value in by_place.items():
        groups[place.sku][place] = value
    return groups
