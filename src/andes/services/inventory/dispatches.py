"""Applies parcels to reservations. Shipped units stay reserved until their location's count reflects the dispatch."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Undeliverable
from andes.platform.events.outbox import NewEvent
from andes.platform.runtime.clock import Clock
from andes.platform.telemetry import trace
from andes.services.inventory.backorders import Backorders
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain import reservations as rules
from andes.services.inventory.domain.lines import Lines
from andes.services.inventory.domain.reservations import Reservation, ReservationUpdate
from andes.services.inventory.repository.dispatches import DispatchRepository, Origins
from andes.services.inventory.repository.reservations import Effects, ReservationRepository
from andes.shared.phrases import phrase
from andes.shared.places import Place, by_sku, has_one_possible_origin, likeliest_origins
from andes_contracts.events import DispatchStarted, ReportedStockChanged, ReservationChanged, ShippedItem


class Dispatches:
    def __init__(
        self, clock: Clock, repository: DispatchRepository, reservations: ReservationRepository, backorders: Backorders
    ) -> None:
        self._clock = clock
        self._repository = repository
        self._reservations = reservations
        self._backorders = backorders

    async def record(self, tx: Transaction, dispatches: Sequence[DispatchStarted | ReportedStockChanged]) -> None:
        reservations = await self._reservations.lock(tx, {dispatch.order_id for dispatch in dispatches})
        lines = await self._reservations.lines(tx, reservations)
        for dispatch in dispatches:
            if dispatch.order_id not in reservations:
                raise Undeliverable(phrase("a dispatch of an order that has no reservation"))
            if isinstance(dispatch, DispatchStarted):
                await self._add_wms_parcel(tx, dispatch, lines[dispatch.order_id])
            else:
                await self._replace_reported_parcels(tx, dispatch, lines[dispatch.order_id])
        await self._update_lines(tx, reservations, lines)
        await self._repository.schedule_consumption(tx, self._clock.now())

    async def consume(self, tx: Transaction, order_ids: Sequence[str]) -> int:
        """Stops reserving the shipped units that counts now reflect. Returns how many reservations it found."""
        reservations = await self._reservations.lock(tx, order_ids)
        await self._repository.settle(tx, list(reservations))
        await self._update_lines(tx, reservations, await self._reservations.lines(tx, reservations))
        return len(reservations)

    async def _add_wms_parcel(self, tx: Transaction, dispatch: DispatchStarted, lines: Lines) -> None:
        """Records the parcel's units that are new, up to what the order has. A parcel may gain units later."""
        fresh, room = _summed(dispatch.lines), _standing(lines)
        left_in_all = line_rules.ordered(lines)
        for shipment_id, place, units in await self._repository.wms_parcels(tx, dispatch.order_id):
            room[place] -= units
            left_in_all[place.sku] -= units
            fresh[place.sku] -= units if shipment_id == dispatch.shipment_id else 0
        new = fresh & left_in_all
        is_guessed = dispatch.location_id is None and not has_one_possible_origin(new, _standing(lines))
        if new - by_sku(+room):
            # Some of these units were released before they left.
            room.update({place: line.released for place, line in lines.items()})
        origins = Origins(_origins(new, dispatch.location_id, +room), is_guessed)
        await self._repository.add_wms_parcel(tx, dispatch, origins)

    async def _replace_reported_parcels(self, tx: Transaction, reported: ReportedStockChanged, lines: Lines) -> None:
        parcels = []
        for parcel in reported.parcels:
            units = _origins(_summed(parcel.lines), parcel.location_id, _standing(lines))
            parcels.append((parcel.left_at, Origins(units, bool(parcel.location_is_guessed))))
        await self._repository.replace_reported_parcels(tx, reported.order_id, parcels, _summed(reported.wms_lines))

    async def _update_lines(
        self, tx: Transaction, reservations: Mapping[str, Reservation], lines: Mapping[str, Lines]
    ) -> None:
        departed, changes = await self._repository.departed(tx, list(reservations)), []
        for order_id, before in reservations.items():
            shipped = line_rules.ship(lines[order_id], departed.get(order_id, {}))
            status = rules.after_dispatch(shipped, before.status)
            changes.append(ReservationUpdate(before, replace(before, status=status), lines[order_id], shipped))
        changed = [change.after for change in changes if change.after != change.before]
        news = [ReservationChanged(order_id=x.order_id, status=x.status.name) for x in changed if x.status]
        events = [NewEvent(event, self._clock.now(), trace.current()) for event in news]
        await self._reservations.save(tx, changes, Effects(events), may_exceed_stock=True)
        await self._backorders.serve(tx, rules.freed_places(changes))
        moved_to = {place for change in changes for place, old, new in change.changed_lines() if new.held > old.held}
        await self._repository.note_shortfalls(tx, moved_to, self._clock.now())


def _origins(units: Mapping[str, int], location_id: str | None, unshipped: Mapping[Place, int]) -> Mapping[Place, int]:
    if location_id is None:
        return likeliest_origins(units, unshipped)
    return {Place(sku, location_id): quantity for sku, quantity in units.items()}


def _standing(lines: Lines) -> Counter[Place]:
    return Counter({place: line.quantity - line.released for place, line in lines.items()})


def _summed(lines: Iterable[ShippedItem]) -> Counter[str]:
    units: Counter[str] = Counter()
    for line in lines:
        units[line.sku] += line.quantity
    return units
