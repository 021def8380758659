"""The gRPC service that holds stock for orders, and the timer that lets it go."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from grpclib import GRPCError
from grpclib import Status as Rpc

from andes.channels import Channels
from andes.hosting import Host
from andes.inventory import rules, store
from andes.inventory.rules import Move, Place, Status, Stock
from andes.messaging.outbox import emit
from andes.storage import jobs
from andes.storage.database import Transaction
from andes_contracts.events import ReservationChanged
from andes_contracts.rpc.andes.inventory import v1

EXPIRY = "expiry"


class _Short(Exception):
    """Rolls the transaction back, and carries the reply."""

    def __init__(self, reply: v1.Reservation) -> None:
        self.reply = reply


class Reservations(v1.InventoryServiceBase):
    def __init__(self, host: Host, channels: Channels) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels

    async def reserve(self, message: v1.ReserveRequest) -> v1.Reservation:
        if not message.lines or any(line.quantity <= 0 for line in message.lines):
            raise GRPCError(Rpc.INVALID_ARGUMENT, "at least one line is needed, each with a quantity above 0")
        wanted = _summed(message.lines)
        try:
            async with self._database.transaction() as tx:
                now = self._clock.now()
                reservation = await store.lock_or_start(tx, message.order_id, message.channel, now)
                expires_at = now + self._channels[reservation.channel].reservation_time
                move = rules.on_reserve(reservation.status)
                return await self._apply(tx, reservation, move, expires_at, None if reservation.status else wanted)
        except _Short as short:
            return short.reply

    async def confirm(self, message: v1.ConfirmRequest) -> v1.Reservation:
        try:
            async with self._database.transaction() as tx:
                reservation = await store.find(tx, message.order_id, lock=True)
                if reservation is None or reservation.status is None:
                    raise GRPCError(Rpc.NOT_FOUND)
                return await self._apply(tx, reservation, rules.on_confirm(reservation.status))
        except _Short as short:
            short.reply.status = v1.ReservationStatus.EXPIRED
            return short.reply

    async def release(self, message: v1.ReleaseRequest) -> v1.Reservation:
        async with self._database.transaction() as tx:
            reservation = await store.lock_or_start(tx, message.order_id, "", self._clock.now())
            if message.lines and reservation.status not in (Status.CONFIRMED, Status.CONSUMED, Status.RELEASED):
                raise GRPCError(Rpc.FAILED_PRECONDITION, "only a confirmed reservation can be released in part")
            move = rules.on_release(reservation.status)
            if reservation.status and move.stock is Stock.GIVE_BACK:
                left = await store.give_back(tx, message.order_id, _summed(message.lines))
                move = Move(rules.after_release(*left, reservation.status))
            return await self._apply(tx, reservation, move)

    async def get_reservation(self, message: v1.GetReservationRequest) -> v1.Reservation:
        reservation = await store.find(self._database, message.order_id, lock=False)
        if reservation is None or reservation.status is None:
            raise GRPCError(Rpc.NOT_FOUND)
        reply = _reply(reservation.order_id, reservation.status, reservation.expires_at)
        reply.lines = [v1.Line(**dict(row.items())) for row in await store.lines(self._database, message.order_id)]
        return reply

    async def expire(self, job: jobs.Job) -> None:
        async with self._database.transaction() as tx:
            reservation = await store.find(tx, job.key, lock=True)
            if reservation and reservation.status:
                time_is_up = reservation.expires_at <= self._clock.now()
                move = rules.on_time_up(reservation.status) if time_is_up else Move(reservation.status)
                await self._apply(tx, reservation, move)

    async def _apply(
        self,
        tx: Transaction,
        reservation: store.Reservation,
        move: Move,
        hold_until: datetime | None = None,
        wanted: Mapping[Place, int] | None = None,
    ) -> v1.Reservation:
        order_id = reservation.order_id
        if move.stock is Stock.TAKE:
            await self._take(tx, reservation, wanted)
        elif move.stock is Stock.GIVE_BACK:
            await store.give_back(tx, order_id)
        expires_at = hold_until if hold_until and move.status is Status.HELD else reservation.expires_at
        store.save(tx, order_id, move.status, expires_at)
        if move.status is Status.HELD:
            jobs.schedule(tx, EXPIRY, order_id, expires_at)
        else:
            jobs.drop(tx, EXPIRY, order_id)
        if move.status is not reservation.status:
            emit(tx, self._clock.now(), ReservationChanged(order_id=order_id, status=move.status.name))
        return _reply(order_id, move.status, expires_at)

    async def _take(self, tx: Transaction, reservation: store.Reservation, wanted: Mapping[Place, int] | None) -> None:
        if wanted is None:
            earlier = await store.lines(tx, reservation.order_id)
            wanted = {Place(line["sku"], line["location_id"]): line["quantity"] for line in earlier}
        policy = self._channels[reservation.channel]
        if short := await store.take(tx, reservation.order_id, wanted, policy):
            shortages = [v1.Shortage(*place, policy.visible(free)) for place, free in short.items()]
            raise _Short(v1.Reservation(reservation.order_id, v1.ReservationStatus.REFUSED, shortages=shortages))


def _summed(lines: list[v1.Line]) -> Counter[Place]:
    units: Counter[Place] = Counter()
    for line in lines:
        units[Place(line.sku, line.location_id)] += line.quantity
    return units


def _reply(order_id: str, status: Status, expires_at: datetime) -> v1.Reservation:
    return v1.Reservation(order_id, v1.ReservationStatus[status.name], expires_at)
