"""Reserves, confirms, releases and expires stock.

Every unit is reserved through `decide_batch`, except for sold orders that are short of stock, which use `backorder`.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from andes.platform.db.database import Transaction
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.jobs import NewJob
from andes.platform.telemetry import trace
from andes.platform.telemetry.trace import Trace
from andes.services.inventory import pacing
from andes.services.inventory.backorders import Backorders
from andes.services.inventory.domain import holds as hold_rules
from andes.services.inventory.domain import lines as line_rules
from andes.services.inventory.domain import reservations as rules
from andes.services.inventory.domain.backorders import Backorder
from andes.services.inventory.domain.batch import Batch, Outcome, Request, Reserved, Search, needs_lines
from andes.services.inventory.domain.holds import Takeover
from andes.services.inventory.domain.reservations import Move, ReservationUpdate, Status, StockAction
from andes.services.inventory.repository.holds import HoldRepository
from andes.services.inventory.repository.locations import LocationRepository
from andes.services.inventory.repository.reservations import Effects, ReservationRepository
from andes.shared.channels import Channels
from andes.shared.places import Place, by_sku
from andes_contracts.events import ReservationChanged

# A request for more lines than this gets a transaction of its own, so that no other has to wait for it.
_MOST_LINES_IN_A_SHARED_BATCH = 200


class NotConfirmed(Exception):
    """Only a confirmed reservation can be released in part."""


class Reservations:
    def __init__(
        self,
        host: Host,
        repository: ReservationRepository,
        holds: HoldRepository,
        locations: LocationRepository,
        channels: Channels,
        backorders: Backorders,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._repository = repository
        self._holds = holds
        self._locations = locations
        self._channels = channels
        self._backorders = backorders

    async def decide(self, request: Request) -> Outcome:
        """Requests that arrive together share a transaction."""
        wanted, call = request.wanted, (request, trace.current())
        if len(wanted.basket.units if isinstance(wanted, Search) else wanted) > _MOST_LINES_IN_A_SHARED_BATCH:
            async with self._database.transaction(by_index=True) as tx:
                (outcome,) = await self.decide_batch(tx, [call])
            return outcome
        work = self._decide_searches if isinstance(wanted, Search) else self.decide_batch
        return await self._database.batched_transaction(work, call)

    async def _decide_searches(self, tx: Transaction, calls: list[tuple[Request, Trace]]) -> list[Outcome]:
        """Wraps `decide_batch` so that searches, which are slow, are batched apart from other requests."""
        return await self.decide_batch(tx, calls)

    async def decide_batch(self, tx: Transaction, calls: list[tuple[Request, Trace]]) -> list[Outcome]:
        """Locks the levels, decides each call in turn, and then writes each level once, however many calls want it."""
        batch = await self._lock(tx, [request for request, _ in calls])
        reservations, lines, holds = dict(batch.reservations), dict(batch.lines), dict(batch.holds)
        now = self._clock.now()
        outcomes = [await pacing.finish(batch.decide(request, now)) for request, _ in calls]

        changes = [
            ReservationUpdate(before, batch.reservations[key], lines.get(key, {}), batch.lines.get(key, {}))
            for key, before in reservations.items()
        ]
        await self._save(tx, changes, {request.order_id: following for request, following in calls})
        await self._holds.save(tx, [hold for key, hold in batch.holds.items() if hold != holds[key]])
        return outcomes

    async def _lock(self, tx: Transaction, requests: list[Request]) -> Batch:
        hold_ids = {request.takeover.hold_id for request in requests if request.takeover}
        channels = dict.fromkeys(hold_ids, "") | {request.order_id: request.channel for request in requests}
        reservations = await self._repository.lock_or_start(tx, channels, self._clock.now())
        with_lines = {request.order_id for request in requests if needs_lines(request, reservations[request.order_id])}
        lines = await self._repository.lines(tx, with_lines | hold_ids)
        batch = Batch(self._channels, reservations, lines, await self._holds.find_locked(tx, hold_ids))

        places = {place for request in requests for place in batch.places_to_lock(request)}
        batch.levels = await self._repository.lock_levels(tx, places)
        if uncounted := _location_ids(places) - _location_ids(batch.levels):
            batch.unknown_locations = await self._locations.unknown(tx, uncounted)
        return batch

    async def backorder(self, order: Backorder, takeover: Takeover | None, *, confirm: bool) -> Reserved:
        """Reserves as much of a sold order's basket as exists, and backorders the rest."""
        order_id, policy, now = order.order_id, self._channels[order.channel], self._clock.now()
        hold_ids = [takeover.hold_id] if takeover else []
        order = order._replace(
            basket=order.basket._replace(most_locations=order.basket.most_locations or policy.max_parcels)
        )
        async with self._database.transaction(by_index=True) as tx:
            given = await self._repository.lock(tx, hold_ids) if hold_ids else {}
            (before,) = (await self._repository.lock_or_start(tx, {order_id: order.channel}, now)).values()
            frozen = await self._backorders.freeze(tx, order, hold_ids)
            stored = await self._repository.lines(tx, [order_id, *hold_ids])
            lines, changes = stored[order_id], []
            held = line_rules.held(lines)
            if not rules.may_be_backordered(before.status, lines):
                return Reserved(before, lines)
            if before.status is Status.CONFIRMED:
                # A call that was delayed must not ask again for units that have been cancelled since.
                most = by_sku(held) + Counter(await self._backorders.missing(tx, order_id))
                order = order.lacking(Counter(order.basket.units) & most)
            if takeover and given:
                hold = (await self._holds.find_locked(tx, hold_ids)).get(takeover.hold_id)
                if hold and not hold_rules.why_refused(hold, takeover):
                    await self._holds.save(tx, [hold._replace(open_until=None, used_by=takeover.external_order_id)])
                    donor, its = given[hold.id], stored[hold.id]
                    changes.append(
                        ReservationUpdate(
                            donor, replace(donor, status=Status.RELEASED), its, line_rules.release_all(its)
                        )
                    )
                    held.update({at: n for at, n in line_rules.held(its).items() if order.may_keep(at.location_id)})
            status = Status.CONFIRMED if confirm or before.status is Status.CONFIRMED else Status.HELD
            after = replace(before, status=status, expires_at=now + policy.reservation_time)
            chosen = await self._backorders.join(tx, order, held, frozen)
            chosen = {at: x._replace(reason=x.reason or lines.get(at, x).reason) for at, x in chosen.items()}
            await self._save(tx, [*changes, ReservationUpdate(before, after, lines, chosen)])
        return Reserved(after, chosen)

    async def release(self, order_id: str, totals: Mapping[Place, int]) -> Reserved:
        async with self._database.transaction(by_index=True) as tx:
            return await self.release_in(tx, order_id, totals)

    async def release_in(self, tx: Transaction, order_id: str, totals: Mapping[Place, int]) -> Reserved:
        """Releases up to these totals, or all that has not shipped if there are none."""
        (before,) = (await self._repository.lock_or_start(tx, {order_id: ""}, self._clock.now())).values()
        if totals and before.status not in (Status.CONFIRMED, Status.CONSUMED, Status.RELEASED):
            raise NotConfirmed
        status, stock = rules.on_release(before.status)
        change = ReservationUpdate(before, replace(before, status=status))
        if before.status and stock is StockAction.GIVE_BACK:
            if not totals:
                await self._backorders.withdraw(tx, order_id)
            (lines,) = (await self._repository.lines(tx, [order_id])).values()
            left = line_rules.release(lines, totals) if totals else line_rules.release_all(lines)
            change = ReservationUpdate(
                before, replace(before, status=rules.after_release(left, before.status)), lines, left
            )
        await self._save(tx, [change])
        return Reserved(change.after, change.lines_after)

    async def expire_if_due(self, order_id: str) -> None:
        async with self._database.transaction(by_index=True) as tx:
            before = (await self._repository.lock(tx, [order_id])).get(order_id)
            if before and before.status:
                is_due = before.expires_at <= self._clock.now()
                status, stock = rules.on_expiry(before.status) if is_due else Move(before.status)
                if stock is StockAction.GIVE_BACK:
                    await self._backorders.withdraw(tx, order_id)
                lines = (await self._repository.lines(tx, [order_id]))[order_id]
                left = line_rules.release_all(lines) if stock is StockAction.GIVE_BACK else lines
                await self._save(tx, [ReservationUpdate(before, replace(before, status=status), lines, left)])

    async def _save(
        self, tx: Transaction, changes: Sequence[ReservationUpdate], traces: Mapping[str, Trace] = {}
    ) -> None:
        """Stores each reservation with its expiry timer, and publishes status changes, except those of holds."""
        now, timers, without_timer, events = self._clock.now(), [], [], []
        for before, after, *_ in changes:
            following = traces.get(after.order_id) or trace.current()
            if after.status is Status.HELD:
                timers.append(NewJob(after.order_id, after.expires_at, following))
            elif before.status is Status.HELD:
                without_timer.append(after.order_id)
            if after.status and after.status is not before.status and not after.is_hold:
                changed = ReservationChanged(order_id=after.order_id, status=after.status.name)
                events.append(NewEvent(changed, now, following))
        await self._repository.save(tx, changes, Effects(events, timers, without_timer))
        await self._backorders.serve(tx, rules.freed_places(changes))


def _location_ids(places: Collection[Place]) -> set[str]:
    return {place.location_id for place in places}
