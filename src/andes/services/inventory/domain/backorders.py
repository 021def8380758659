"""Rules for orders that are already sold: they take the units that exist, and wait in line for the rest."""

from collections import Counter
from collections.abc import Collection, Generator, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from andes.services.inventory.domain import availability, sourcing
from andes.services.inventory.domain.availability import Level
from andes.services.inventory.domain.lines import Line, Lines
from andes.services.inventory.domain.sourcing import Basket, Rank
from andes.shared.channels import Channels
from andes.shared.places import Place, by_sku


class Backorder(NamedTuple):
    order_id: str
    channel: str
    placed_at: datetime
    # The store that the order named. If there is none, it takes from its partner's pool.
    location_id: str | None
    # The basket holds only the units that are still missing.
    basket: Basket

    def may_keep(self, location_id: str) -> bool:
        """Whether the order may take over a hold's units at this location, which need not be one that ships."""
        return location_id == self.location_id if self.location_id else self.basket.allows(location_id)

    @property
    def may_have_to_move(self) -> bool:
        """Whether the order has a parcel limit, and so may have to change locations to use units that arrive."""
        return self.location_id is None and self.basket.most_locations is not None

    def lacking(self, units: Mapping[str, int]) -> "Backorder":
        return self._replace(basket=self.basket._replace(units=units))


class Shelves:
    """The levels that backorders may take from, and the ranks of the locations that ship."""

    def __init__(
        self,
        levels: Mapping[Place, Level],
        ranks: Mapping[str, Rank],
        channels: Channels,
        now: datetime,
        unlocked: Collection[Place] = (),
    ) -> None:
        """`unlocked` lists the levels that the caller has not locked. They are used to plan a move, but never taken."""
        self._levels = dict(levels)
        self._unlocked = unlocked
        self._ranks = ranks
        self._channels = channels
        self._now = now
        self._places: dict[str, list[Place]] = {}
        for place in levels:
            self._places.setdefault(place.sku, []).append(place)

    def on_offer(self, order: Backorder) -> dict[Place, int]:
        return {place: units for place, units in self._free_for(order).items() if place not in self._unlocked}

    def _free_for(self, order: Backorder) -> dict[Place, int]:
        """The free units of the missing SKUs, at the locations that the order may use.

        The safety buffer and the visible cap do not apply, since these units are already sold. A count that is too old
        or in doubt is skipped, since its units may not exist.
        """
        policy = self._channels[order.channel]
        return {
            place: level.unreserved
            for sku in order.basket.units
            for place in self._places.get(sku, ())
            if (level := self._levels[place]).unreserved > 0
            and self._may_use(order, place.location_id)
            and not availability.why_withheld(level.freshness, policy, self._now)
        }

    def take(self, order: Backorder, used: Collection[str]) -> Counter[Place]:
        """Takes what is on offer, first at the locations that the order already uses, and then by rank."""
        offered, missing, locations = self.on_offer(order), Counter(order.basket.units), set(used)
        most, taken = order.basket.most_locations, Counter[Place]()
        for place in sorted(offered, key=lambda at: (at.location_id not in used, self._rank(at), at.location_id)):
            has_room = most is None or len(locations | {place.location_id}) <= most
            if has_room and (units := min(missing[place.sku], offered[place])):
                taken[place] = units
                missing[place.sku] -= units
                locations.add(place.location_id)
                self._levels[place] = self._levels[place]._replace(unreserved=offered[place] - units)
        return taken

    def set_aside(self, order: Backorder, held: Mapping[Place, int]) -> Generator[int, None, Counter[Place]]:
        """Takes the free units that would let the whole order move to other locations, within its parcel limit.

        The move itself needs locks that the caller cannot take. So the order holds both its old and its new units until
        `lines_for` next runs.
        """
        whole = order.lacking(Counter(order.basket.units) + by_sku(held))
        taken = Counter[Place]()
        for place, line in (yield from self._source(whole, held)).items():
            if place not in self._unlocked and (units := line.quantity - held.get(place, 0)) > 0:
                taken[place], level = units, self._levels[place]
                self._levels[place] = level._replace(unreserved=level.unreserved - units)
        return taken

    def lines_for(self, order: Backorder, held: Mapping[Place, int]) -> Generator[int, None, Lines]:
        """Chooses all the lines that an order should have now.

        Here its basket is the whole order, of which it has `held`.
        """
        kept, missing = Counter[Place](), Counter(order.basket.units)
        # A store sale or a lower count may have taken some held units. The order then waits for those again.
        held = Counter(held) - Counter({at: max(0, -level.unreserved) for at, level in self._levels.items()})
        for place, units in _within_limit(held, order.basket.most_locations).items():
            kept[place] = min(units, missing[place.sku])
            missing[place.sku] -= kept[place]
        kept = +kept
        # If the pool can serve the whole order now, it is sourced like any other, even if that moves its units.
        if +missing and order.location_id is None and (lines := (yield from self._source(order, held))):
            return lines
        taken = self.take(order.lacking(+missing), {place.location_id for place in kept})
        return {place: Line(units) for place, units in (kept + taken).items()}

    def _source(self, order: Backorder, held: Mapping[Place, int]) -> Generator[int, None, Lines]:
        """The lines for the whole basket, from what the order has and what is free. Empty if that is not enough."""
        supply: dict[str, dict[str, int]] = {}
        for (sku, location_id), units in (Counter(held) + Counter(self._free_for(order))).items():
            if sku in order.basket.units:
                supply.setdefault(sku, {})[location_id] = units
        ranks = {at: self._rank(Place(sku, at)) for sku, there in supply.items() for at in there}
        return (yield from sourcing.choose(order.basket, ranks, supply)).lines

    def _may_use(self, order: Backorder, location_id: str) -> bool:
        if order.location_id:
            return location_id == order.location_id
        return location_id in self._ranks and order.basket.allows(location_id)

    def _rank(self, place: Place) -> Rank:
        return self._ranks.get(place.location_id, Rank(0, 0))


def _within_limit(held: Mapping[Place, int], most_locations: int | None) -> dict[Place, int]:
    """Keeps only the units at the `most_locations` locations that hold the most."""
    totals = Counter[str]()
    for place, units in held.items():
        totals[place.location_id] += units
    best = dict(totals.most_common(most_locations))
    return {place: units for place, units in held.items() if place.location_id in best}


class Assignment(NamedTuple):
    # The backorder after this assignment: its basket holds the units that are still missing.
    order: Backorder
    taken: Counter[Place]


def share_out(
    waiting: Iterable[Backorder], held: Mapping[str, Mapping[Place, int]], shelves: Shelves
) -> Generator[int, None, list[Assignment]]:
    """Serves the oldest order first. `held` has the units that each order already has."""
    assignments = []
    for order in sorted(waiting, key=lambda each: (each.placed_at, each.order_id)):
        its, missing = Counter(held[order.order_id]), Counter(order.basket.units)
        taken = shelves.take(order, {place.location_id for place in its})
        # Any units still on offer are at a location that would take the order over its parcel limit.
        if shelves.on_offer(rest := order.lacking(missing - by_sku(taken))):
            taken += yield from shelves.set_aside(rest, its + taken)
        if taken:
            assignments.append(Assignment(order.lacking(missing - by_sku(taken)), taken))
    return assignments
