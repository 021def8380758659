"""Chooses where a basket ships from: the fewest locations, then the lowest priorities, then the shortest distance."""

from collections.abc import Collection, Generator, Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from andes.services.inventory.domain.lines import Line, Lines
from andes.services.inventory.domain.locations import Coordinates, Location, distance_km
from andes.services.inventory.domain.set_cover import BUDGET, SetCover
from andes.shared.caller import ANY_STORE
from andes.shared.places import Place

# A location with no coordinates counts as farther than any place on earth.
_UNKNOWN_DISTANCE_KM = 20_100

# For each SKU, the units that may be taken at each location that has any.
Supply = Mapping[str, Mapping[str, int]]


class Basket(NamedTuple):
    # By SKU.
    units: Mapping[str, int]
    # The stores of the partner's token.
    stores: frozenset[str]
    near: Coordinates | None = None
    most_locations: int | None = None

    def allows(self, location_id: str) -> bool:
        return ANY_STORE in self.stores or location_id in self.stores


class Rank(NamedTuple):
    """Lower is preferred."""

    priority: int
    metres: int


class Reason(StrEnum):
    """Why a location was chosen. See SourcingReason in inventory.proto."""

    ONLY_ONE = "ONLY_ONE"
    PRIORITY = "PRIORITY"
    DISTANCE = "DISTANCE"
    TIE = "TIE"
    BEST_FOUND = "BEST_FOUND"
    HOLD = "HOLD"


class Choice(NamedTuple):
    # The preferred locations come first. There are none if any SKU is short.
    lines: Lines
    # For each SKU that is short, the units that can be had.
    short: Mapping[str, int] = {}
    steps: int = 0


def rank(pool: Iterable[Location], near: Coordinates | None, also: Collection[str] = ()) -> dict[str, Rank]:
    """Ranks the pool's locations by priority and distance. Locations in `also` that are not in the pool come last."""

    def km(location: Location) -> float:
        if near is None:
            return 0
        return distance_km(near, location.coordinates) if location.coordinates else _UNKNOWN_DISTANCE_KM

    ranks = {location.id: Rank(location.priority, round(km(location) * 1000)) for location in pool}
    last = Rank(max((priority for priority, _ in ranks.values()), default=0) + 1, 0)
    return dict.fromkeys(also, last) | ranks


def choose(
    basket: Basket, ranks: Mapping[str, Rank], supply: Supply, held: Collection[Place] = (), budget: int = BUDGET
) -> Generator[int, None, Choice]:
    """Yields the size of each small piece of work once it is done, and returns the choice.

    `held` is where a hold has units, which are part of `supply`. A SKU stays there if those places have enough.
    """
    there: dict[str, dict[str, int]] = {}
    for sku, location_id in held:
        if units := supply.get(sku, {}).get(location_id):
            there.setdefault(sku, {})[location_id] = units
    if enough := {sku: units for sku, units in there.items() if sum(units.values()) >= basket.units.get(sku, 0)}:
        choice = yield from _choose(basket, ranks, {**supply, **enough}, budget)
        if not choice.short:
            kept = {location_id for units in there.values() for location_id in units}
            lines = {
                place: line._replace(reason=Reason.HOLD) if place.location_id in kept else line
                for place, line in choice.lines.items()
            }
            return choice._replace(lines=lines)
    return (yield from _choose(basket, ranks, supply, budget))


def _choose(basket: Basket, ranks: Mapping[str, Rank], supply: Supply, budget: int) -> Generator[int, None, Choice]:
    wanted, preferred = basket.units, sorted(ranks, key=lambda location_id: (ranks[location_id], location_id))
    if short := _short(wanted, {sku: sum(supply.get(sku, {}).values()) for sku in wanted}):
        return Choice({}, short)

    steps, is_optimal = 0, True
    if not (chosen := _having(wanted, preferred, supply)[:1]):
        stock: dict[str, dict[str, int]] = {location_id: {} for location_id in preferred}
        for sku, most in wanted.items():
            for location_id, units in supply[sku].items():
                stock[location_id][sku] = min(units, most)
            yield len(supply[sku])
        cover = SetCover(wanted, list(stock.values()), _costs([ranks[each] for each in preferred]), budget)
        yield from cover.search(basket.most_locations)
        steps, is_optimal = cover.steps, cover.is_optimal
        if len(allowed := cover.best[: basket.most_locations]) < len(cover.best):
            there = {sku: sum(stock[preferred[number]].get(sku, 0) for number in allowed) for sku in wanted}
            return Choice({}, _short(wanted, there), steps)
        chosen = [preferred[number] for number in sorted(cover.best)]

    shares: dict[str, dict[str, int]] = {location_id: {} for location_id in chosen}
    for sku, units in wanted.items():
        for location_id, share in _split(units, chosen, supply[sku]).items():
            shares[location_id][sku] = share
        yield len(chosen)
    lines: dict[Place, Line] = {}
    others = [location_id for location_id in preferred if location_id not in shares]
    for location_id, units_there in shares.items():
        rivals = [ranks[other] for other in _having(units_there, others, supply)]
        reason = _reason(ranks[location_id], rivals) if is_optimal else Reason.BEST_FOUND
        lines |= {Place(sku, location_id): Line(units, reason=reason) for sku, units in units_there.items()}
        yield len(units_there)
    return Choice(lines, {}, steps)


def _short(wanted: Mapping[str, int], there: Mapping[str, int]) -> dict[str, int]:
    return {sku: there[sku] for sku, units in wanted.items() if there[sku] < units}


def _having(wanted: Mapping[str, int], location_ids: list[str], supply: Supply) -> list[str]:
    """Those of these locations that each have all that is wanted."""
    for sku, units in wanted.items():
        location_ids = [location_id for location_id in location_ids if supply[sku].get(location_id, 0) >= units]
    return location_ids


def _costs(ranks: list[Rank]) -> list[int]:
    """Turns ranks into costs, in which one point of priority outweighs all of the distances together."""
    point, lowest = sum(metres for _, metres in ranks) + 1, min(priority for priority, _ in ranks)
    return [(priority - lowest) * point + metres for priority, metres in ranks]


def _split(units: int, chosen: list[str], supply: Mapping[str, int]) -> dict[str, int]:
    """A SKU is split only if none of the chosen locations has all of it."""
    whole = [location_id for location_id in chosen if supply.get(location_id, 0) >= units]
    shares = {}
    for location_id in whole or chosen:
        if share := min(units, supply.get(location_id, 0)):
            shares[location_id] = share
            units -= share
    return shares


def _reason(chosen: Rank, rivals: list[Rank]) -> Reason:
    """`rivals` are the other locations that could have shipped the same units, best first."""
    if not rivals:
        return Reason.ONLY_ONE
    if chosen.priority < rivals[0].priority:
        return Reason.PRIORITY
    return Reason.DISTANCE if chosen.metres < rivals[0].metres else Reason.TIE
