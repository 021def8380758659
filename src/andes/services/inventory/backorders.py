"""Gives units to the sold orders that wait for them, in the very transaction that counts or frees those units."""

from collections.abc import Collection, Mapping

from andes.platform.db.database import Transaction
from andes.platform.runtime.clock import Clock
from andes.services.inventory import pacing
from andes.services.inventory.domain import backorders as rules
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain import sourcing
from andes.services.inventory.domain.backorders import Assignment, Backorder, Shelves
from andes.services.inventory.domain.lines import Lines
from andes.services.inventory.domain.locations import Coordinates
from andes.services.inventory.repository.backorders import BackorderRepository
from andes.services.inventory.repository.locations import LocationRepository
from andes.services.inventory.repository.reservations import ReservationRepository
from andes.shared.caller import ANY_STORE
from andes.shared.channels import Channels
from andes.shared.places import Place, by_sku


class Backorders:
    def __init__(
        self,
        clock: Clock,
        repository: BackorderRepository,
        reservations: ReservationRepository,
        locations: LocationRepository,
        channels: Channels,
    ) -> None:
        self._clock = clock
        self._repository = repository
        self._reservations = reservations
        self._locations = locations
        self._channels = channels

    async def serve(self, tx: Transaction, places: Collection[Place]) -> None:
        """Gives free units at these places to the waiting orders. The caller must have locked the levels."""
        if assignments := await self._plan(tx, places, lock=True):
            await self._repository.assign(tx, assignments, self._clock.now())

    async def due_places(self, tx: Transaction) -> set[Place]:
        """The levels to `serve` after a feed's progress, which can make an old count fit to sell again."""
        assignments = await self._plan(tx, await self._repository.awaited_and_free(tx), lock=False)
        return {place for _, taken in assignments for place in taken}

    async def awaited_at(self, tx: Transaction, location_ids: Collection[str]) -> list[Place]:
        """The levels to `serve` after these locations have changed, since they may have joined a pool."""
        return await self._repository.awaited_at(tx, location_ids)

    async def withdraw(self, tx: Transaction, order_id: str) -> None:
        """Removes an order's backorder, if it has one. Call it before reading the lines of its reservation."""
        if order := await self._repository.find(tx, order_id):
            await self._repository.freeze(tx, [order_id], order.basket.units)
            await self._repository.delete(tx, order_id)

    async def freeze(self, tx: Transaction, order: Backorder, hold_ids: Collection[str]) -> list[Place]:
        return await self._repository.freeze(tx, [order.order_id, *hold_ids], order.basket.units)

    async def missing(self, tx: Transaction, order_id: str) -> Mapping[str, int]:
        order = await self._repository.find(tx, order_id)
        return order.basket.units if order else {}

    async def join(self, tx: Transaction, order: Backorder, held: Mapping[Place, int], frozen: list[Place]) -> Lines:
        """Returns the lines that the order can have now, for the caller to save, and backorders the missing units."""
        shelves = await self._shelves(tx, frozen, order.basket.near)
        lines = await pacing.finish(shelves.lines_for(order, held))
        have = by_sku(line_rules.held(lines))
        missing = {sku: units - have[sku] for sku, units in order.basket.units.items() if units > have[sku]}
        await self._repository.save(tx, order.lacking(missing))
        return lines

    async def _plan(self, tx: Transaction, places: Collection[Place], *, lock: bool) -> list[Assignment]:
        if not places or not (waiting := await self._repository.lacking(tx, {at.sku for at in places}, lock=lock)):
            return []
        lines = await self._reservations.lines(tx, [order.order_id for order in waiting])
        held = {order_id: line_rules.held(its) for order_id, its in lines.items()}
        movable = {sku for x in waiting if x.may_have_to_move for sku in (*x.basket.units, *by_sku(held[x.order_id]))}
        skus = movable | {sku for order in waiting for sku in order.basket.units}
        here = {place for place in places if place.sku in skus}
        elsewhere = set(await self._repository.with_free_units(tx, movable)) - here if movable else set()
        return await pacing.finish(rules.share_out(waiting, held, await self._shelves(tx, here, unlocked=elsewhere)))

    async def _shelves(
        self,
        tx: Transaction,
        places: Collection[Place],
        near: Coordinates | None = None,
        unlocked: Collection[Place] = (),
    ) -> Shelves:
        ranks = sourcing.rank(await self._locations.pool(tx, [ANY_STORE]), near)
        levels = await self._reservations.read_levels(tx, [*places, *unlocked])
        return Shelves(levels, ranks, self._channels, self._clock.now(), unlocked)
