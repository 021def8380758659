"""Finds the cheapest set of locations that together have a whole basket.

This is weighted set cover, which no known method always solves quickly. So a greedy choice comes first, and a branch
and bound search then improves on it until it has proved the best, or has spent its budget of steps.

Locations are numbered from the cheapest, and a set of them is an int with one bit for each.
"""

import heapq
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

# A step is one look at one SKU, at one location or for a set of them. The few passes over the input are not counted.
BUDGET = 600_000
# Pruning by the units that each location would add is skipped at a branch where it would cost more steps than this.
_MOST_STEPS_FOR_GAINS = 2_000

# By SKU.
Units = Mapping[str, int]


class _Branch(NamedTuple):
    chosen: tuple[int, ...]
    cost: int
    missing: Units
    # The locations that may still be added.
    allowed: int


class SetCover:
    """`stock` and `costs` are by location. The locations must together have all that is wanted."""

    def __init__(self, wanted: Units, stock: Sequence[Units], costs: Sequence[int], budget: int = BUDGET) -> None:
        self._wanted = wanted
        self._stock = stock
        # Each location also costs more than all of `costs` together, so that fewer locations are always cheaper.
        self._base_cost = sum(costs) + 1
        self._costs = [self._base_cost + cost for cost in costs]
        self._budget = budget
        # For each SKU: the locations that have it, with their units.
        self._holders: dict[str, list[tuple[int, int]]] = {sku: [] for sku in wanted}
        # For each SKU: the distinct quantities in stock, ascending, and for each the locations that have at least that
        # many.
        self._having: dict[str, tuple[list[int], list[int]]] = {}
        # Only a set that costs this or less is still of interest.
        self._limit = 0
        self.best: tuple[int, ...] = ()
        self.steps = 0
        self.is_optimal = True

    def search(self, most: int | None = None) -> Iterator[int]:
        """Yields the size of each small piece of work once it is done, so that the caller can let other work run.

        Afterwards `best` has more than `most` locations only if no smaller set was found.
        """
        yield from self._choose_greedily()
        yield from self._drop_needless()
        yield from self._index_by_sku()
        # Fewer locations matter most, so they have the first claim on the budget.
        size = len(self.best) - 1 if most is None else min(most, len(self.best) - 1)
        self._limit = (size + 1) * self._base_cost - 1
        yield from self._explore(for_fewer=True)
        if most is None or len(self.best) <= most:
            self._limit = sum(self._costs[location] for location in self.best) - 1
            yield from self._explore(for_fewer=False)

    def _spend(self, steps: int) -> bool:
        """Whether the budget allows these steps. Once it has refused some, it refuses all."""
        self.is_optimal = self.is_optimal and self.steps + steps <= self._budget
        self.steps += steps if self.is_optimal else 0
        return self.is_optimal

    def _choose_greedily(self) -> Iterator[int]:
        """Takes the location that adds the most units, again and again. This ends even if the budget is spent."""
        missing, chosen, queue = dict(self._wanted), [], []
        for location, stock in enumerate(self._stock):
            queue.append((-_gain(stock, missing), location))
            yield len(stock)
        heapq.heapify(queue)
        while missing:
            _, location = heapq.heappop(queue)
            stock = self._stock[location]
            # A location's gain can only shrink, so if its new gain still beats the others' old gains, it is the best.
            fresh = (-_gain(stock, missing), location)
            if fresh[0] and queue and fresh > queue[0] and self._spend(len(stock)):
                heapq.heappush(queue, fresh)
            elif fresh[0]:
                chosen.append(location)
                missing = _without(missing, stock)
            yield len(stock)
        self.best = tuple(chosen)

    def _drop_needless(self) -> Iterator[int]:
        """Drops each chosen location whose units the other chosen ones can supply, the most expensive first."""
        spare = Counter({sku: -units for sku, units in self._wanted.items()})
        for location in self.best:
            spare.update(self._stock[location])
            yield len(self._stock[location])
        for location in sorted(self.best, reverse=True):
            if all(units <= spare[sku] for sku, units in self._stock[location].items()):
                spare.subtract(self._stock[location])
                self.best = tuple(other for other in self.best if other != location)
            yield len(self._stock[location])

    def _index_by_sku(self) -> Iterator[int]:
        for location, stock in enumerate(self._stock):
            for sku, units in stock.items():
                self._holders[sku].append((location, units))
            yield len(stock)
        for sku, holders in self._holders.items():
            exactly = dict.fromkeys(sorted({units for _, units in holders}), 0)
            for location, units in holders:
                exactly[units] |= 1 << location
            at_least = list(accumulate(reversed(exactly.values()), initial=0))
            self._having[sku] = list(exactly), at_least[::-1]
            yield len(holders)

    def _explore(self, *, for_fewer: bool) -> Iterator[int]:
        """Walks the branches depth first. Each whole set that it finds lowers the limit for the next."""
        path = [iter([_Branch((), 0, self._wanted, (1 << len(self._stock)) - 1)])]
        while path and self.is_optimal:
            before = self.steps
            if (branch := next(path[-1], None)) is None:
                path.pop()
            elif branch.missing:
                path.append(self._branches(branch))
            else:
                self.best = branch.chosen
                self._limit = (len(self.best) * self._base_cost if for_fewer else branch.cost) - 1
            yield self.steps - before

    def _branches(self, branch: _Branch) -> Iterator[_Branch]:
        """Yields a branch for each location to add next. Later branches exclude it, so no set is visited twice."""
        chosen, cost, missing, allowed = branch
        slots = self._affordable(allowed, self._limit - cost)
        if not slots or not self._spend(len(missing) + slots):
            return
        if slots > 2:
            allowed = self._large_enough(missing, allowed, slots)
        # Any set that fits has a location with at least 1/slots of each SKU, so only such locations need be tried.
        shares = [allowed & self._have(sku, -(-units // slots)) for sku, units in missing.items()]
        options = min(shares, key=int.bit_count)
        if slots == 1:
            for share in shares:
                options &= share
        for location in _members(options):
            if cost + self._costs[location] > self._limit or not self._spend(len(missing)):
                return
            allowed &= ~(1 << location)
            rest = _without(missing, self._stock[location])
            yield _Branch((*chosen, location), cost + self._costs[location], rest, allowed)

    def _affordable(self, allowed: int, left: int) -> int:
        """How many of these locations can be added at most."""
        for count, location in enumerate(_members(allowed)):
            if (left := left - self._costs[location]) < 0:
                return count
        return allowed.bit_count()

    def _large_enough(self, missing: Units, allowed: int, slots: int) -> int:
        """Leaves out the locations that add too few units, even if the other slots go to those that add the most."""
        steps = sum(len(self._holders[sku]) for sku in missing)
        if steps > _MOST_STEPS_FOR_GAINS or not self._spend(steps):
            return allowed
        gains = dict.fromkeys(_members(allowed), 0)
        for sku, wanted in missing.items():
            for location, units in self._holders[sku]:
                if location in gains:
                    gains[location] += min(units, wanted)
        least = max(1, sum(missing.values()) - sum(heapq.nlargest(slots - 1, gains.values())))
        return sum(1 << location for location, gain in gains.items() if gain >= least)

    def _have(self, sku: str, units: int) -> int:
        """The locations that have at least these units."""
        quantities, locations = self._having[sku]
        return locations[bisect_left(quantities, units)]


def _gain(stock: Units, missing: Units) -> int:
    return sum(min(units, missing[sku]) for sku, units in stock.items() if sku in missing)


def _without(missing: Units, stock: Units) -> dict[str, int]:
    return {sku: left for sku, units in missing.items() if (left := units - stock.get(sku, 0)) > 0}


def _members(locations: int) -> Iterator[int]:
    """Yields the locations in a bit set, cheapest first."""
    while locations:
        lowest = locations & -locations
        yield lowest.bit_length() - 1
        locations ^= lowest
