"""Rebuilds reservations from the orders after a restore, since gRPC calls made them and no event replays them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from andes.platform.db.database import Transaction
from andes.platform.host import Host
from andes.platform.jobs import NewJob
from andes.platform.telemetry import trace
from andes.services.inventory.backorders import Backorders
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain.lines import Lines
from andes.services.inventory.domain.reservations import ReservationUpdate, Status, after_release
from andes.services.inventory.repository.holds import HoldRepository
from andes.services.inventory.repository.reservations import Effects, ReservationRepository
from andes.services.inventory.reservations import Reservations
from andes.shared.places import Place
from andes_contracts.rpc.andes.operations import v1


class StockRecovery(v1.StockRecoveryServiceBase):
    def __init__(
        self,
        host: Host,
        repository: ReservationRepository,
        holds: HoldRepository,
        reservations: Reservations,
        backorders: Backorders,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._repository = repository
        self._holds = holds
        self._reservations = reservations
        self._backorders = backorders

    async def keep_promises(self, message: v1.Promises) -> v1.Done:
        async with self._database.transaction() as tx:
            # An order may have taken over any of the backup's holds since, and its units would then be reserved twice.
            for hold_id in await self._holds.end_all(tx, self._clock.now()):
                await self._reservations.release_in(tx, hold_id, {})
            for promise in message.promises:
                await self._restore(tx, promise, self._clock.now())
        return v1.Done()

    async def _restore(self, tx: Transaction, promise: v1.Promise, now: datetime) -> None:
        order_id, status, expires_at = promise.order_id, Status[promise.status], promise.expires_at or now
        (known,) = (await self._repository.lock_or_start(tx, {order_id: promise.channel}, now)).values()
        if known.status in (Status.RELEASED, Status.CONSUMED) or (known.status, status) == (
            Status.CONFIRMED,
            Status.HELD,
        ):
            # The reservation is already further along than the restored order, so it is left alone.
            return
        if status is Status.HELD and expires_at <= now:
            # Its units may have been sold again since, so a confirmation must reserve them again.
            status = Status.EXPIRED
        # An order that still waits for stock asks for it again as soon as work resumes.
        await self._backorders.withdraw(tx, order_id)
        (before,) = (await self._repository.lines(tx, [order_id])).values()
        promised = {Place(x.sku, x.location_id): x.quantity for x in promise.lines}
        # An order that was not confirmed at the backup may have been sourced again since. One that waited for stock may
        # have been given other units by the replayed counts than those that it really got.
        may_have_moved = known.status is not Status.CONFIRMED or promise.is_sold
        lines = line_rules.restored(_still_valid(before, promised) if may_have_moved else before, promised)
        if status in (Status.RELEASED, Status.EXPIRED):
            lines = line_rules.release_all(lines)
        else:
            lines = line_rules.release(lines, {Place(x.sku, x.location_id): x.released for x in promise.lines})
        if status in (Status.CONFIRMED, Status.RELEASED):
            status = after_release(lines, Status.CONFIRMED)
        after = replace(known, status=status, expires_at=expires_at)
        if status is Status.HELD:
            effects = Effects(expiry_timers=[NewJob(order_id, expires_at, trace.current())])
        else:
            effects = Effects(without_timer=[order_id])
        await self._repository.save(
            tx, [ReservationUpdate(known, after, before, lines)], effects, may_exceed_stock=True
        )


def _still_valid(lines: Lines, promised: Mapping[Place, int]) -> Lines:
    """No lines, if they have units that the order was not promised. Lines from which units have left are facts."""
    if not promised or any(line.shipped for line in lines.values()):
        return lines
    has_others = any(line.quantity > promised.get(place, 0) for place, line in lines.items())
    return line_rules.NO_LINES if has_others else lines
