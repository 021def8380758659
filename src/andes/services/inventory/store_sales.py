"""Subtracts the sales that tills report, until a count shows them or staff clear them."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from enum import Enum, auto

import structlog

from andes.platform.db.database import Transaction
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.telemetry import trace
from andes.platform.telemetry.trace import Trace
from andes.services.inventory.backorders import Backorders
from andes.services.inventory.domain import store_sales as rules
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.domain.locations import Location
from andes.services.inventory.domain.store_sales import Sale, SaleKey, SaleStatus
from andes.services.inventory.repository.store_sales import SaleRepository
from andes_contracts.events import SoldItem, StoreSaleCleared, StoreSaleRecorded

log = structlog.get_logger()


class SaleOutcome(Enum):
    NEW = auto()
    REPEAT = auto()
    # The store has used this id for a sale of other units.
    ID_REUSED = auto()


class StoreSales:
    def __init__(self, host: Host, repository: SaleRepository, default_lag: timedelta, backorders: Backorders) -> None:
        self._database = host.database
        self._clock = host.clock
        self._repository = repository
        self._default_lag = default_lag
        self._backorders = backorders

    async def report(self, sale: Sale) -> SaleOutcome:
        return await self._database.batched_transaction(self._report_batch, (sale, trace.current()))

    async def _report_batch(self, tx: Transaction, reports: list[tuple[Sale, Trace]]) -> list[SaleOutcome]:
        outcomes = await self.record(tx, [sale for sale, _ in reports])
        # The event log keeps each sale, so that a restored database can record it again.
        new = [report for report, outcome in zip(reports, outcomes, strict=True) if outcome is SaleOutcome.NEW]
        await self._repository.publish(tx, [NewEvent(_event(sale), self._clock.now(), its) for sale, its in new])
        return outcomes

    async def record(self, tx: Transaction, sales: Sequence[Sale]) -> list[SaleOutcome]:
        await self._repository.lock_all_counts(tx)
        known, outcomes, new = await self._repository.known_units(tx, {sale.key for sale in sales}), [], []
        for sale in sales:
            if sale.key in known:
                outcomes.append(SaleOutcome.REPEAT if known[sale.key] == sale.units else SaleOutcome.ID_REUSED)
            else:
                known[sale.key] = sale.units
                outcomes.append(SaleOutcome.NEW)
                new.append(sale)
        if new:
            await self._subtract(tx, new)
        return outcomes

    async def _subtract(self, tx: Transaction, sales: list[Sale]) -> None:
        lags = await self._repository.lags(tx, {sale.key.location_id for sale in sales})
        lines = [x for sale in sales for x in rules.lines_of(sale, lags.get(sale.key.location_id, self._default_lag))]
        places = {line.place for line in lines}
        counts = await self._repository.lock_levels(tx, places)
        await self._repository.add(tx, [x._replace(status=rules.status_under(counts.get(x.place), x)) for x in lines])
        await self._repository.update_levels(tx, places)
        if short := await self._repository.mark_if_promised(tx, lines):
            named = [f"{sku} at {location_id}" for sku, location_id in short[:10]]
            tx.after_commit(lambda: log.error("a till sold units that orders were promised", alert=True, levels=named))

    async def due_places(self, tx: Transaction, now: datetime) -> list[Place]:
        """The levels to `review` after a feed has reported its progress."""
        return await self._repository.due_places(tx, now)

    async def review(self, tx: Transaction, places: Collection[Place]) -> None:
        """Judges the sales at these levels by their counts as they are now. The caller holds the lock on all counts."""
        if not places or not (lines := await self._repository.lines_in_doubt(tx, places)):
            return
        counts = await self._repository.lock_levels(tx, {line.place for line in lines})
        judged = [(line, rules.status_under(counts[line.place], line)) for line in lines]
        await self._repository.set_statuses(tx, [x._replace(status=now) for x, now in judged if now is not x.status])
        # Even if no status has changed, a level that has just had its first count has yet to subtract its sales.
        await self._repository.update_levels(tx, counts)

    async def apply_lags(self, tx: Transaction, locations: Collection[Location]) -> None:
        """A location's new lag also applies to its sales that are still subtracted.

        Orders that wait for stock then get what that frees, and what a location has brought into their pool.
        """
        lags = {
            each.id: self._default_lag if each.sale_lag_seconds is None else timedelta(seconds=each.sale_lag_seconds)
            for each in locations
        }
        if lags:
            await self._repository.lock_all_counts(tx)
            places = {*await self._repository.set_lags(tx, lags), *await self._backorders.awaited_at(tx, lags)}
            if places:
                await self._repository.lock_levels(tx, places)
                await self.review(tx, places)
                await self._backorders.serve(tx, places)

    async def clear(self, location_id: str, sale_id: str | None) -> int:
        """Stops subtracting one sale, or all of a location's that are older than `REPORTED_AFTER`. Returns how many."""
        async with self._database.transaction(by_index=True) as tx:
            keys, now = await self.clear_within(tx, location_id, sale_id), self._clock.now()
            events = [StoreSaleCleared(store_id=key.location_id, sale_id=key.sale_id) for key in sorted(keys)]
            await self._repository.publish(tx, [NewEvent(event, now, trace.current()) for event in events])
        return len(keys)

    async def clear_within(self, tx: Transaction, location_id: str, sale_id: str | None) -> set[SaleKey]:
        await self._repository.lock_all_counts(tx)
        overdue = self._clock.now() - rules.REPORTED_AFTER
        lines = await self._repository.subtracted_lines(tx, location_id, sale_id=sale_id, sold_before=overdue)
        if places := {line.place for line in lines}:
            await self._repository.lock_levels(tx, places)
            await self._repository.set_statuses(tx, [line._replace(status=SaleStatus.CLEARED) for line in lines])
            await self._repository.update_levels(tx, places)
            await self._backorders.serve(tx, places)
        return {line.key for line in lines}

    async def prune(self, now: datetime) -> None:
        async with self._database.transaction(by_index=True) as tx:
            await self._repository.lock_all_counts(tx)
            await self._repository.unmark_where_stock_suffices(tx)
        await self._repository.prune(now - rules.REMEMBERED_FOR)


def _event(sale: Sale) -> StoreSaleRecorded:
    lines = [SoldItem(sku=sku, quantity=units) for sku, units in sale.units.items()]
    return StoreSaleRecorded(store_id=sale.key.location_id, sale_id=sale.key.sale_id, sold_at=sale.sold_at, lines=lines)
