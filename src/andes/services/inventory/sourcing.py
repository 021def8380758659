"""Reserves a basket at the best locations of a partner's pool.

Locking every level that the basket could use would make orders queue for each other. So the choice is first made from
an unlocked reading, and the transaction that reserves checks it. Only if others have taken those units meanwhile is
the pool locked, and the choice made again inside the transaction.
"""

from collections.abc import Awaitable, Callable, Mapping
from itertools import product

from andes.platform.host import Host
from andes.services.inventory import pacing
from andes.services.inventory.domain import availability, pools, refusals, sourcing
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain.batch import Outcome, Request, Search
from andes.services.inventory.domain.locations import Location
from andes.services.inventory.domain.pools import LevelGroup
from andes.services.inventory.domain.refusals import POOL, Refusal
from andes.services.inventory.domain.sourcing import Basket
from andes.services.inventory.repository.pools import PoolRepository
from andes.services.inventory.repository.reservations import ReservationRepository
from andes.shared.channels import ChannelPolicy, Channels
from andes.shared.places import Place

# A larger basket is read in parts of this size, and locks the pool only for the SKUs that others compete for.
_ORDINARY_SKUS = 50

# Decides a request in one transaction.
Decide = Callable[[Request], Awaitable[Outcome]]


class Sourcing:
    def __init__(
        self, host: Host, repository: PoolRepository, reservations: ReservationRepository, channels: Channels
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._pools = repository
        self._reservations = reservations
        self._channels = channels

    async def reserve(self, request: Request, basket: Basket, decide: Decide) -> Outcome:
        """Chooses locations for the basket, and reserves them through `decide`. It chooses again if it loses a race."""
        policy = self._channels[request.channel]
        basket = basket._replace(most_locations=basket.most_locations or policy.max_parcels)
        held = await self._held_for(request, basket)
        locations, supply = await self._read(basket, policy)
        pool = [each for each in locations if each.ships and basket.allows(each.id)]
        not_shipping = {each.id for each in locations if not each.ships}
        held = {place: units for place, units in held.items() if place.location_id not in not_shipping}
        ranks = sourcing.rank(pool, basket.near, also={place.location_id for place in held})
        for (sku, location_id), units in held.items():
            supply[sku][location_id] = supply[sku].get(location_id, 0) + units
        choice = await pacing.finish(sourcing.choose(basket, ranks, supply, held))

        capped = refusals.over_the_cap({Place(sku, POOL): units for sku, units in basket.units.items()}, policy)
        refusal = refusals.for_stock(capped | {Place(sku, POOL): n for sku, n in choice.short.items()}, policy)
        outcome = await decide(request._replace(wanted=refusal or choice.lines))
        # A hold and the pool were not read at the same moment, so a shortage in their sum is not yet certain.
        if capped or (refusal and not request.donor_id):
            return outcome

        is_large = len(basket.units) > _ORDINARY_SKUS and choice.lines and not basket.most_locations
        contested = set[str]()
        while newly_short := _short_skus(outcome) - contested:
            contested |= newly_short if is_large else {*newly_short, *basket.units}
            places = {*map(Place._make, product(contested, (location.id for location in pool))), *choice.lines, *held}
            outcome = await decide(request._replace(wanted=Search(basket, ranks, places)))
        return outcome

    async def _held_for(self, request: Request, basket: Basket) -> Mapping[Place, int]:
        """What the request's hold has of the basket. A hold may be at a location that only a count has named."""
        if request.donor_id is None:
            return {}
        (lines,) = (await self._reservations.lines(self._database, [request.donor_id])).values()
        return {
            place: units
            for place, units in line_rules.held(lines).items()
            if place.sku in basket.units and basket.allows(place.location_id)
        }

    async def _read(self, basket: Basket, policy: ChannelPolicy) -> tuple[list[Location], dict[str, dict[str, int]]]:
        """Every location, and what the channel may take in the pool."""
        skus, now, supply = list(basket.units), self._clock.now(), {}

        def is_withheld(group: LevelGroup) -> str | None:
            return availability.why_withheld(group.freshness, policy, now)

        locations, groups = await self._pools.find(skus[:_ORDINARY_SKUS])
        pool = {each.id for each in locations if each.ships and basket.allows(each.id)}
        for start in range(0, len(skus), _ORDINARY_SKUS):
            part = skus[start : start + _ORDINARY_SKUS]
            groups = await self._pools.level_groups(part) if start else groups
            for sku in part:
                on_sale = pools.units_on_sale(sku, groups.get(sku, ()), policy, is_withheld)
                supply[sku] = on_sale if on_sale.keys() <= pool else {at: on_sale[at] for at in on_sale.keys() & pool}
        return locations, supply


def _short_skus(outcome: Outcome) -> set[str]:
    return {place.sku for place in outcome.shortages} if isinstance(outcome, Refusal) else set()
