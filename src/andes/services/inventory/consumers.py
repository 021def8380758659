"""The handlers of the events that bring stock counts and dispatches."""

import structlog

from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Event
from andes.platform.runtime.clock import Clock
from andes.services.inventory.backorders import Backorders
from andes.services.inventory.dispatches import Dispatches
from andes.services.inventory.domain.counts import CLOCK_SKEW, is_doubtful
from andes.services.inventory.file_counts import apply_file_counts
from andes.services.inventory.repository.counts import CountRepository
from andes.services.inventory.repository.dispatches import DispatchRepository
from andes.services.inventory.repository.file_counts import FileCountRepository
from andes.services.inventory.stock_counts import Change, apply_counts
from andes.services.inventory.store_sales import StoreSales
from andes_contracts.events import (
    DispatchStarted,
    ReportedStockChanged,
    StockBatchImported,
    StockFeedProgressed,
    StockLevelChanged,
)
from andes_contracts.topics import FulfillmentData, StockLevelsData

log = structlog.get_logger()


class StockLevelConsumer:
    def __init__(
        self,
        clock: Clock,
        counts: CountRepository,
        files: FileCountRepository,
        dispatches: DispatchRepository,
        sales: StoreSales,
        backorders: Backorders,
    ) -> None:
        self._clock = clock
        self._counts = counts
        self._files = files
        self._dispatches = dispatches
        self._sales = sales
        self._backorders = backorders

    async def handle(self, tx: Transaction, events: list[Event[StockLevelsData]]) -> None:
        now, progressed_feeds, changes = self._clock.now(), set[str](), list[Change]()
        await self._counts.lock_all_counts(tx)
        for event in events:
            if isinstance(event.data, StockFeedProgressed):
                marker = event.data
                await self._counts.save_progress(tx, marker, event.message, now)
                if marker.interval_seconds is not None:
                    await self._counts.save_interval(tx, marker.feed, marker.interval_seconds)
                progressed_feeds.add(marker.feed)
            elif isinstance(event.data, Change):
                changes.append(event.data)
        levels = [change for change in changes if isinstance(change, StockLevelChanged)]
        if from_feeds := {level.sku for level in levels if level.feed}:
            await self._counts.supersede_dead_letters(tx, from_feeds)
        caught_up = [place for feed in progressed_feeds for place in await self._counts.caught_up_with(tx, feed)]
        if progressed_feeds:
            # These are locked together with the rest, since locking levels in two rounds could deadlock with an order.
            caught_up += await self._sales.due_places(tx, now)
            caught_up += await self._backorders.due_places(tx)
        counted = await apply_counts(self._counts, tx, changes, caught_up, now)
        await self._sales.review(tx, counted)
        await self._backorders.serve(tx, counted)
        if doubtful := [level.sku for level in levels if is_doubtful(level, now)]:
            log.error("counts with a doubtful time", alert=True, count=len(doubtful), skus=doubtful[:10])
        await self._dispatches.schedule_consumption(tx, now)

    async def handle_file(self, tx: Transaction, events: list[Event[StockBatchImported]]) -> None:
        """Applies one batch of a file. Two in one transaction would lock levels twice, and could deadlock."""
        (event,), now = events, self._clock.now()
        await self._counts.lock_all_counts(tx)
        counted = await apply_file_counts(self._files, self._counts, tx, event.data, now)
        if event.data.as_of > now + CLOCK_SKEW:
            skus = event.data.rows.skus
            log.error("counts with a doubtful time", alert=True, count=len(skus), skus=skus[:10])
        # Even a count that is unchanged may now show a sale or a dispatch, or be fresh enough for a backorder.
        await self._sales.review(tx, await self._files.places_with_sales(tx, event.data.rows))
        await self._backorders.serve(tx, counted)
        await self._dispatches.schedule_consumption(tx, now)


class FulfillmentConsumer:
    def __init__(self, dispatches: Dispatches) -> None:
        self._dispatches = dispatches

    async def handle(self, tx: Transaction, events: list[Event[FulfillmentData]]) -> None:
        if parcels := [
            event.data for event in events if isinstance(event.data, DispatchStarted | ReportedStockChanged)
        ]:
            await self._dispatches.record(tx, parcels)
